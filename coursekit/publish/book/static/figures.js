// A figure that would shrink too far is shown panel by panel. plots/layout.py says where they lie.
"use strict";

addEventListener("DOMContentLoaded", () => {
  const SMALLEST = 9.2; // pixels of a label, even if the figure must then scroll
  const COMFORTABLE = 11;

  for (const image of document.querySelectorAll(/** @type {"img"} */ ("img[data-layout]"))) {
    /** @type {{label: number, panels: number[][]}} */
    const { label, panels } = JSON.parse(image.dataset.layout ?? "");
    const [width, height] = ["width", "height"].map((name) => Number(image.getAttribute(name)));
    const stack = Object.assign(document.createElement("span"), { className: "panels" });
    stack.role = "img";
    stack.ariaLabel = image.alt;
    const whole = image.closest("a") ?? image;
    whole.after(stack);

    const fill = (/** @type {number} */ scale) =>
      stack.replaceChildren(
        ...panels.map(([left, top, across, down]) => {
          const panel = document.createElement("span");
          const copy = Object.assign(new Image(), { loading: "lazy", alt: "", src: image.src });
          const px = (/** @type {number} */ length) => `${length * scale}px`;
          Object.assign(panel.style, { width: px(Math.floor(across - 1)), height: px(down) });
          Object.assign(copy.style, { width: px(width), height: px(height) });
          copy.style.margin = `${px(-top)} 0 0 ${px(-left)}`;
          panel.append(copy);
          return panel;
        }),
      );

    let room = 0;
    new ResizeObserver(() => {
      const now = whole.closest("div, course-explorer")?.clientWidth ?? 0;
      if (!now || now === room) return;
      room = now;
      const fits = (label * room) / width >= (panels.length > 1 ? COMFORTABLE : SMALLEST);
      const widest = Math.max(...panels.map((panel) => panel[2]));
      requestAnimationFrame(() => {
        stack.hidden = fits || room >= width;
        whole.hidden = !stack.hidden;
        if (stack.hidden) stack.replaceChildren();
        else fill(Math.min(1, Math.max(room / widest, SMALLEST / label)));
        markScrolling(stack);
      });
    }).observe(whole.closest("div") ?? document.body);

    new MutationObserver(() => {
      for (const copy of stack.querySelectorAll("img")) copy.src = image.src;
    }).observe(image, { attributeFilter: ["src"] });
  }
});

// Makes each slide fit. Only the browser knows how large its fonts are.
"use strict";

// biome-ignore lint/correctness/noUnusedVariables: deck.js calls it
function fitSlides() {
  const LEGIBLE = 20; // pixels, of text and of a figure's labels
  const SMALLEST = 8;
  const sizeOf = (/** @type {Element} */ element) => parseFloat(getComputedStyle(element).fontSize);

  /** Whether a larger share of the slide would bring a figure's labels up to size. @param {Element} body */
  const crowdsFigure = (body) =>
    [...body.querySelectorAll(/** @type {"img"} */ ("img[data-layout]"))].some((image) => {
      const { label = Infinity } = JSON.parse(image.dataset.layout ?? "");
      const tall = image.clientHeight / image.naturalHeight;
      return tall < image.clientWidth / image.naturalWidth && tall * label < LEGIBLE;
    });

  /** Give whether it fits at this size or above. @param {HTMLElement} body @param {number} least */
  function shrink(body, least) {
    const parts = [...body.querySelectorAll(/** @type {"span"} */ (".math, table, .output pre"))];
    for (let size = sizeOf(body); ; body.style.fontSize = `${--size}px`) {
      // What is too wide shrinks alone, and leaves the text around it as it is.
      for (const part of parts) {
        part.style.fontSize = "";
        const room = (part.closest("li, p, .rest") ?? body).clientWidth;
        const drawn = part.matches(".math") ? part.querySelector("svg") : null;
        const width = drawn?.getBoundingClientRect().width ?? part.scrollWidth;
        if (width > room) part.style.fontSize = `${(0.98 * sizeOf(part) * room) / width}px`;
      }
      const fits = body.scrollHeight <= body.clientHeight;
      if (size <= least || (fits && (size <= LEGIBLE || !crowdsFigure(body)))) return fits;
    }
  }

  /** Half of the steps. Or, of a lone question, its answer in steps. @param {HTMLElement} body */
  function lastSteps(body) {
    const steps = [...body.querySelectorAll(":scope > .step")];
    const answer = body.querySelector(".step > .answer");
    if (steps.length > 1 || !answer) return steps.slice(Math.ceil(steps.length / 2));
    answer.remove();
    return [...answer.children].map((block) => {
      const step = Object.assign(document.createElement("div"), { className: "step fragment" });
      step.append(block);
      return step;
    });
  }

  /** A slide that is too full passes its last steps on to a new one. @param {HTMLElement} slide */
  function fit(slide) {
    const body = /** @type {HTMLElement} */ (slide.querySelector(".body"));
    if (shrink(body, LEGIBLE)) return;
    const moved = lastSteps(body);
    if (!moved.length) return void shrink(body, SMALLEST);
    body.style.fontSize = "";
    const more = /** @type {HTMLElement} */ (slide.cloneNode(true));
    moved[0].classList.remove("fragment");
    more.querySelector(".body")?.replaceChildren(...moved);
    slide.after(more);
    fit(slide);
    fit(more);
  }

  const slides = () => document.querySelectorAll(/** @type {"section"} */ (".slides > section"));
  slides().forEach(fit);
  slides().forEach((slide, k) => {
    slide.querySelector("footer > :last-child")?.replaceChildren(`${k + 1}`);
  });
}

// Keeps the keys, the focus and the speaker's window in step with the slide that the room sees.
"use strict";

/** @param {any} Reveal */
// biome-ignore lint/correctness/noUnusedVariables: deck.js calls it
function lecture(Reveal) {
  // A control keeps the keys that it needs. All others go to the deck, whatever has the focus.
  addEventListener(
    "keydown",
    (event) => {
      const { target, key, ctrlKey, metaKey, altKey } = event;
      if (!(target instanceof HTMLElement && target.closest(".sheet"))) return;
      const isOwn = key === " " && target.matches("button, .plane");
      if (ctrlKey || metaKey || altKey || isOwn || !/^(Page.*|Escape|[ .bfos])$/i.test(key)) return;
      event.stopPropagation();
      event.preventDefault();
      target.blur();
      Reveal.triggerKey(event.keyCode);
    },
    { capture: true },
  );

  // Or Tab would lead to the controls of a slide that nobody sees.
  const confine = () => {
    for (const slide of Reveal.getSlides()) {
      slide.querySelector(".sheet").inert = slide !== Reveal.getCurrentSlide();
    }
  };
  Reveal.on("slidechanged", confine);
  confine();

  // The speaker's previews are copies of the deck. They talk with the room's, which opened them.
  const controls = [
    ...document.querySelectorAll(/** @type {"input"} */ ("course-explorer :is(input, select)")),
  ];
  /** @type {any[]} */
  const playgrounds = [...document.querySelectorAll(".playground")];
  const room = location.search.includes("receiver") ? parent.opener : null;
  /** @type {Set<Window>} */
  const others = new Set(room ? [room] : []);
  let isFollowing = false;
  const tell = (/** @type {object} */ change, to = others) => {
    for (const other of isFollowing ? [] : to) {
      other.postMessage(JSON.stringify({ namespace: "coursekit", ...change }), "*");
    }
  };
  const values = () => ({ values: controls.map((control) => control.value) });
  addEventListener("input", () => tell(values()));
  addEventListener("played", (event) => {
    const { state, scene } = /** @type {CustomEvent} */ (event).detail;
    if (!scene) tell({ playground: playgrounds.indexOf(event.target), state });
  });
  addEventListener("message", ({ data, source }) => {
    const sender = /** @type {Window} */ (source);
    const isOurs = sender === room || sender?.parent?.opener === window;
    if (!isOurs || !`${data}`.startsWith('{"namespace":"coursekit"')) return;
    const change = JSON.parse(data);
    if (!others.has(sender)) tell(values(), new Set([sender]));
    others.add(sender);
    isFollowing = true;
    controls.forEach((control, k) => {
      if ((change.values?.[k] ?? control.value) === control.value) return;
      control.value = change.values[k];
      control.dispatchEvent(new Event("input", { bubbles: true }));
    });
    playgrounds[change.playground]?.playground.change(change.state);
    isFollowing = false;
  });
  tell({});
}

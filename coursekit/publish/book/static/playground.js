// Connects the playground of coursekit/explore/playgrounds to the book's Python and memory.
"use strict";

/**
 * Fill the page's next empty place. Modules run in the order in which they stand.
 * @param {typeof import("../../../explore/playgrounds/playground.js").mount} mount
 * @param {import("../../../explore/playgrounds/playground.js").Setup} setup
 * @param {import("../../../explore/playgrounds/playground.js").Shown} shown
 */
// biome-ignore lint/correctness/noUnusedVariables: the page calls it
async function startPlayground(mount, setup, shown) {
  const place = /** @type {Element} */ (document.querySelector(".playground:has(> noscript)"));
  const name = `playground ${[...document.querySelectorAll(".playground")].indexOf(place)}`;
  const remembers = typeof memory !== "undefined"; // a deck starts afresh for each lecture
  const playground = mount(place, setup, shown, {
    ask: (task, state) => python.call(`coursekit.explore.playgrounds.fitting:${task}`, [state]),
    waiting: () =>
      python.loaded ? "Fitting…" : "Loading Python, about 20 MB. It will fit on your own machine.",
    keep(now) {
      if (remembers) memory.update(name, { scene: null, validated: null, ...now });
      place.dispatchEvent(new CustomEvent("played", { bubbles: true, detail: now }));
    },
  });
  Object.assign(place, { playground });
  if (location.protocol === "file:") {
    playground.freeze(
      "This playground stands still, because it needs Python, which browsers do not allow in a " +
        "page opened from a disk. To use it, run “python -m http.server” in the book’s folder, " +
        "and open the address that it prints.",
    );
  } else if (remembers) {
    await memory.ready;
    const kept = memory.get(name);
    if (kept.validated) playground.show(kept);
    else if (kept.state) playground.change(kept.state);
  }
}

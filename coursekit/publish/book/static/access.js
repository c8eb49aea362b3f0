// What Sphinx and the theme leave out, for those who use a keyboard, a phone or a screen reader.
"use strict";

for (const caption of document.querySelectorAll(".caption[role=heading]")) caption.ariaLevel = "2";

/**
 * Whatever scrolls sideways says so. Tab stops there, so that the arrow keys can move it.
 * @param {Element} box
 */
function markScrolling(box) {
  const canScroll = /auto|scroll/.test(getComputedStyle(box).overflowX);
  if (box.classList.toggle("scrolls", canScroll && box.scrollWidth > box.clientWidth + 1)) {
    box.setAttribute("tabindex", "0");
  } else {
    box.removeAttribute("tabindex");
  }
}

const SCROLLERS = "pre, .problem table, .table-wrapper, .output";
const scrollers = new ResizeObserver((entries) =>
  requestAnimationFrame(() => {
    for (const { target } of entries) markScrolling(target);
  }),
);

/** Formulas widen a table from within, and a problem brings new ones. */
function watchScrollers() {
  scrollers.disconnect();
  for (const box of document.querySelectorAll(SCROLLERS)) {
    markScrolling(box);
    scrollers.observe(box);
  }
}
watchScrollers();

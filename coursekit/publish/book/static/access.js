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

const scrollers = new ResizeObserver((entries) =>
  requestAnimationFrame(() => {
    for (const { target } of entries) markScrolling(target);
  }),
);
for (const box of document.querySelectorAll("pre, .problem table, .table-wrapper, .output")) {
  scrollers.observe(box);
}

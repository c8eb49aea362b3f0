// MathJax's settings. Its menu is off, because some entries there fetch code from another host.
"use strict";

/** A formula shrinks to fit. If it scrolled, its visible part could pass for the whole. */
function fitFormulas() {
  const formulas = [...document.querySelectorAll(/** @type {"span"} */ ("article mjx-math"))];
  for (const formula of formulas) formula.style.fontSize = "";
  const shares = formulas.map((formula) => {
    const room = formula.closest("p, li, summary, div")?.clientWidth ?? 0;
    return room / formula.offsetWidth;
  });
  formulas.forEach((formula, i) => {
    if (shares[i] > 0 && shares[i] < 1) formula.style.fontSize = `${98 * shares[i]}%`;
  });
  watchScrollers();
}

/** @type {any} MathJax replaces this object by itself */
var MathJax = {
  options: { enableMenu: false },
  startup: {
    elements: [".math"],
    pageReady: () => MathJax.startup.defaultPageReady().then(fitFormulas),
  },
};

/**
 * Typeset the formulas that a script has put into this element.
 * @param {Element} element
 */
// biome-ignore lint/correctness/noUnusedVariables: the page's other scripts use it
async function typeset(element) {
  await MathJax.startup.promise;
  await MathJax.typesetPromise([...element.querySelectorAll(".math")]);
  fitFormulas();
}

addEventListener("resize", fitFormulas);
addEventListener("toggle", fitFormulas, { capture: true }); // what is folded may have no width

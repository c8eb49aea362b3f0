// Starts a deck once its formulas are drawn; templates/deck.html is the markup.
"use strict";

{
  const libraries = /** @type {any} */ (window);
  const RELATIONS = /[=<>≤≥≈⟹⟺]/;

  /** @param {string} selector */
  const all = (selector) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);

  /** Whether a row of a formula states a relation, and is not just the rest of a long line. */
  const isStep = (/** @type {Element} */ row) =>
    [...row.querySelectorAll(':scope > g > [data-mml-node="mo"] > [data-c]')].some((sign) =>
      RELATIONS.test(String.fromCodePoint(Number(`0x${sign.getAttribute("data-c")}`))),
    );

  /** Let a formula of several rows appear one relation at a time. */
  const rowByRow = (/** @type {Element} */ table) => {
    let step = table;
    for (const row of [...table.children].slice(1)) {
      if (isStep(row)) {
        step = document.createElementNS(table.namespaceURI, "g");
        step.classList.add("fragment");
        table.append(step);
      }
      step.append(row);
    }
  };

  const start = async () => {
    all('.step .formula [data-mml-node="math"] > [data-mml-node="mtable"]').forEach(rowByRow);
    // The speaker's window has none of the styles that hide these.
    for (const copy of all(".notes mjx-assistive-mml")) copy.remove();
    for (const image of all("img")) image.removeAttribute("loading"); // or it might not be printed
    await Promise.allSettled([...document.images].map((image) => image.decode()));
    fitSlides();
    await libraries.Reveal.initialize({
      width: 1280,
      height: 720,
      margin: 0,
      maxScale: 4,
      center: false,
      controls: false,
      hash: true,
      // The speaker's window counts from 0 in the addresses of its two previews.
      hashOneBasedIndex: !location.search.includes("receiver"),
      transition: "none",
      scrollActivationWidth: null,
      pdfSeparateFragments: false,
      plugins: [libraries.RevealNotes],
    });
    lecture(libraries.Reveal);
  };

  libraries.MathJax = {
    // Some entries of the menu would fetch code from another host.
    options: { enableMenu: false, ignoreHtmlClass: "reveal", processHtmlClass: "math" },
    startup: { pageReady: () => libraries.MathJax.startup.defaultPageReady().then(start) },
  };
}

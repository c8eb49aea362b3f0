// The search page. It finds sections, and shows the sentence of each that fits best.
"use strict";

const SECTIONS_A_PAGE = 3;
const TITLE_WEIGHT = 10; // a word in a heading counts as much as so many sentences
const WORD = /[\p{L}\p{N}]+/gu;

// Where British and American spelling part. Each stands for a pattern that fits both.
const SPELLINGS = [
  [/(?<=\p{L}{3})ou?r/gu, "ou?r"],
  [/(?<=\p{L}{2}[iy])[sz]/gu, "[sz]"],
  [/(?<=^(?:cen|me|centime))t(?:er|re?)/g, "t(?:er|re?)"],
  [/^gr[ae]y/g, "gr[ae]y"],
];
const SHORT = 4; // letters. A shorter stem begins too many other words: "ROC" is no "rock"

/**
 * For each word of the query, a pattern for the words that have its stem.
 * @param {string} query
 */
function patternsFor(query) {
  const words = query.toLowerCase().match(WORD) ?? [];
  const telling = words.filter((word) => !stopwords.has(word));
  return (telling.length ? telling : words).map((word) => {
    const stem = new Stemmer().stemWord(word.replace(/(?<=...i)s(?=e|ing|ation)/, "z"));
    const start = word.startsWith(stem) ? stem : stem.replace(/[ie]$/, ""); // as in "penalti"
    const either = SPELLINGS.reduce((text, [from, to]) => text.replace(from, `${to}`), start);
    const ending = start.length < SHORT ? "(?:e?s|e|ie[sd]|y|.?ed|.?ing)?(?!\\p{L})" : "\\p{L}*";
    return new RegExp(`(?<![\\p{L}\\p{N}])${either}${ending}`, "iu");
  });
}

/**
 * @param {Section} section
 * @param {RegExp[]} patterns
 */
function rate(section, patterns) {
  const hits = (/** @type {string} */ text) => patterns.filter((p) => p.test(text)).length;
  const lines = section.sentences.some(hits)
    ? section.sentences
    : [...section.sentences, ...section.code];
  const counts = lines.map(hits);
  const whole = [section.title, ...section.sentences, ...section.code].join(" ");
  const weight = (/** @type {number} */ count) => (count / patterns.length) ** 3;
  const score = counts.reduce(
    (sum, n) => sum + weight(n),
    TITLE_WEIGHT * weight(hits(section.title)),
  );
  return {
    ...section,
    score: hits(whole) === patterns.length ? score : 0,
    excerpt: lines[counts.indexOf(Math.max(...counts))] ?? "",
  };
}

/**
 * An element that holds the text, with its formulas set apart and the query's words marked.
 * @param {string} tag
 * @param {string} text
 * @param {RegExp[]} patterns
 */
function marked(tag, text, patterns, properties = {}) {
  const element = Object.assign(document.createElement(tag), properties);
  const special = new RegExp(
    `(\\\\\\(.*?\\\\\\)|${patterns.map((p) => p.source).join("|")})`,
    "iu",
  );
  text.split(special).forEach((piece, i) => {
    const isFormula = piece.startsWith("\\(");
    const part = document.createElement(i % 2 && !isFormula ? "mark" : "span");
    element.append(Object.assign(part, { textContent: piece, className: isFormula ? "math" : "" }));
  });
  return element;
}

/**
 * The pages that match: lessons, sheets, the manual and the reference, each with its best first.
 * @param {RegExp[]} patterns
 */
function search(patterns) {
  const kinds = pages.map((page) => page.kind);
  return pages
    .map((page) => {
      const sections = page.sections.map((s) => rate(s, patterns)).filter((s) => s.score);
      const top = sections.sort((a, b) => b.score - a.score).slice(0, SECTIONS_A_PAGE);
      const score = top.reduce((sum, section) => sum + section.score, 0);
      // A section explains, and a problem only practises.
      const late = (/** @type {Section} */ section) => Number(section.id.startsWith("problem-"));
      const best = sections.sort((a, b) => late(a) - late(b)).slice(0, SECTIONS_A_PAGE);
      return { ...page, best, score };
    })
    .filter((page) => page.score)
    .sort((a, b) => kinds.indexOf(a.kind) - kinds.indexOf(b.kind) || b.score - a.score);
}

document.addEventListener("DOMContentLoaded", () => {
  const query = new URLSearchParams(location.search).get("q") ?? "";
  for (const box of document.querySelectorAll("input[name=q]")) box.setAttribute("value", query);
  const patterns = patternsFor(query);
  const found = patterns.length ? search(patterns) : [];
  const results = /** @type {HTMLElement} */ (document.getElementById("search-results"));
  for (const { address, kind, title, best } of found) {
    const heading = document.createElement("h2");
    heading.append(marked("a", title, patterns, { href: address }), marked("small", kind, [/$^/]));
    results.append(heading);
    for (const section of best) {
      const line = marked("p", section.excerpt, patterns);
      const link = marked("a", section.title, patterns, { href: `${address}#${section.id}` });
      line.prepend(link, document.createElement("br"));
      results.append(line);
    }
  }
  const count = found.length === 1 ? "One page has" : `${found.length || "No"} pages have`;
  const said = patterns.length ? `${count} “${query}”.` : "Type a word into the search box.";
  document.getElementById("search-count")?.replaceChildren(said);
  typeset(results);
});

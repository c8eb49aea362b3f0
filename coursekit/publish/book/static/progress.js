// The reader's place in a page, how far they are in the contents, and "Continue".
"use strict";

/** The link to a page in the sidebar. @param {string} page */
function linkTo(page) {
  const links = document.querySelectorAll(/** @type {"a"} */ (".sidebar-tree .toctree-l1 > a"));
  return [...links].find((link) => memory.pageOf(link.href) === page);
}

/** @param {string} page */
function titleOf(page) {
  return linkTo(page)?.firstChild?.textContent ?? page;
}

/** Whether the reader has said so, or has been through half of it. @param {string} page */
function hasRead(page) {
  const { read, seen = [], sections = Infinity } = memory.get("place", page);
  return read ?? 2 * seen.length >= sections;
}

/**
 * Record how many of this page's tasks are done, for the contents to show.
 * @param {number} done
 * @param {number} tasks
 */
// biome-ignore lint/correctness/noUnusedVariables: the page's other scripts use it
function tally(done, tasks) {
  const old = memory.get("done");
  if ((old.done ?? 0) !== done || (done && old.tasks !== tasks)) {
    memory.update("done", { done, tasks });
  }
}

memory.ready.then(() => {
  const GLANCE = 1500; // ms. A section that only scrolls past has not been read

  function showProgress() {
    for (const link of document.querySelectorAll(/** @type {"a"} */ (".toctree-l1 > a"))) {
      const page = memory.pageOf(link.href);
      const { done, tasks } = memory.get("done", page);
      const isLesson = page.startsWith("notebooks/");
      const isComplete = isLesson ? hasRead(page) : done > 0 && done === tasks;
      const parts = [done ? `${done}/${tasks}` : "", isComplete ? "✓" : ""].filter(Boolean);
      link.querySelector(".progress")?.remove();
      if (!parts.length) continue;
      const words = [done && `${done} of ${tasks} done`, isLesson && isComplete && "read"];
      const mark = Object.assign(document.createElement("span"), {
        className: "progress",
        textContent: parts.join(" "),
        title: words.filter(Boolean).join(", "),
      });
      link.append(mark);
    }
  }
  showProgress();
  for (const type of ["remembered", "storage", "pageshow"]) addEventListener(type, showProgress);

  const [start, review] = document.querySelectorAll(/** @type {"a"} */ (".way-in a"));
  const places = memory
    .entries()
    .filter(([page, id]) => id === "#place" && linkTo(page))
    .map(([page]) => ({ ...memory.get("place", page), page }));
  const [last] = places.filter((p) => p.visited).sort((a, b) => b.visited - a.visited);
  if (start && last) {
    start.href = `${linkTo(last.page)?.href}#${encodeURIComponent(last.section ?? "")}`;
    start.textContent = `Continue: ${titleOf(last.page)}`;
  }
  if (review) review.hidden = !places.some(({ page }) => hasRead(page));

  if (!/^(notebooks|exercises)\//.test(memory.here)) return;
  const sections = [...document.querySelectorAll("article > section > section[id]")];
  let before = "";
  setInterval(() => {
    if (document.hidden) return;
    const inView = sections.filter((section) => {
      const { top, bottom } = section.getBoundingClientRect();
      return top < 0.7 * innerHeight && bottom > 0.3 * innerHeight;
    });
    const ids = inView.map((section) => section.id);
    if (`#${ids}` === before) return;
    before = `#${ids}`;
    const seen = [...new Set([...(memory.get("place").seen ?? []), ...ids])];
    const place = { section: ids[0] ?? "", visited: Date.now() };
    memory.update("place", { ...place, seen, sections: sections.length });
  }, GLANCE);
});

// One file that holds all that memory.js keeps, and the reminder to save it.
"use strict";

/**
 * Hand the reader a file.
 * @param {string} name
 * @param {unknown} content as JSON
 */
function download(name, content, type = "application/json") {
  const blob = new Blob([`${JSON.stringify(content, null, 1)}\n`], { type });
  Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(blob),
    download: name,
  }).click();
}

memory.ready.then(() => {
  const FORMAT = 1;
  const LARGEST = 20e6; // bytes. A browser keeps far less
  const said = /** @type {HTMLElement} */ (document.querySelector(".keeping [role=status]"));
  const title = document.querySelector(".sidebar-brand-text")?.textContent ?? "";
  const work = () => memory.entries().filter(([, id]) => Memory.isWork(id));
  const digest = () => digestOf(work());
  const isUnsaved = () => work().length > 0 && memory.get("saved", "index").digest !== digest();

  function save() {
    const entries = memory.entries().filter(([, id]) => id !== "#saved");
    const day = new Date(today() * 864e5).toISOString().slice(0, 10);
    download(`my-work-${day}.json`, {
      coursekit: "work",
      format: FORMAT,
      book: title,
      day,
      entries,
    });
    memory.update("saved", { digest: digest() }, "index");
    document.querySelector(".reminder")?.remove();
    said.textContent = "Your work is saved, among your downloads.";
  }

  /** Add a file's work to what is here. No answer is replaced unasked. @param {File} file */
  async function restore(file) {
    const saved = Memory.parsed(file.size < LARGEST ? await file.text() : "");
    /** @type {string[][]} */
    const entries = saved.entries;
    const isEntry = (/** @type {unknown} */ e) =>
      Array.isArray(e) &&
      e.length === 3 &&
      e.every((part) => typeof part === "string") &&
      Memory.NAME.test(`${e[0]}.ipynb ${e[1]}`);
    if (saved.format > FORMAT && saved.coursekit === "work") {
      return `${file.name} is from a newer version of the book.`;
    }
    if (saved.coursekit !== "work" || !Array.isArray(entries) || !entries.every(isEntry)) {
      return `${file.name} is not a whole file from “Save my work”. Nothing has changed.`;
    }
    if (saved.book !== title && !confirm(`This is work on “${saved.book}”. Restore it here?`)) {
      return "Nothing has changed.";
    }
    const differs = (/** @type {string[]} */ [page, id, text]) =>
      !id.startsWith("#") && (memory.text(id, page) || text) !== text;
    const names = entries.filter(differs).map(([page, id]) => `${titleOf(page)}: ${id}`);
    const replaces =
      names.length > 0 &&
      confirm(
        `The file, saved on ${saved.day}, has other answers than this browser:\n` +
          `${names.slice(0, 8).join("\n")}${names.length > 8 ? "\n…" : ""}\n\n` +
          "OK takes the file’s, after saving this browser’s work as a file of its own.\n" +
          "Cancel keeps those that are here, and restores the rest.",
      );
    if (replaces) save();
    for (const [page, id, text] of entries) {
      const stays = id.startsWith("#")
        ? Memory.parsed(memory.text(id, page)).at > Memory.parsed(text).at
        : !replaces && differs([page, id, text]);
      if (!stays && !memory.keepText(id, text, page)) {
        return "This browser would not keep all of it. Keep the file.";
      }
    }
    if (JSON.stringify(work()) === JSON.stringify(entries.filter(([, id]) => Memory.isWork(id)))) {
      memory.update("saved", { digest: digest() }, "index");
    }
    history.replaceState("restored", "");
    location.reload();
    return "Restored.";
  }

  if (history.state === "restored") {
    history.replaceState(null, "");
    said.textContent = "Your work has been restored.";
  }
  if (isUnsaved() && memory.get("saved", "index").snoozed !== today()) {
    const reminder = Object.assign(document.createElement("p"), { className: "reminder buttons" });
    reminder.innerHTML =
      "You have work that is only in this browser, which may delete it after a week away. " +
      '<button class="save-work">Save my work</button> <button>Not today</button>';
    reminder.lastElementChild?.addEventListener("click", () => {
      memory.update("saved", { snoozed: today() }, "index");
      reminder.remove();
    });
    document.querySelector("article")?.prepend(reminder);
  }
  document.addEventListener("click", ({ target }) => {
    if (!(target instanceof Element)) return;
    if (target.matches(".save-work")) save();
    if (!target.matches(".restore-work")) return;
    const chooser = Object.assign(document.createElement("input"), { type: "file" });
    chooser.onchange = async () => {
      if (chooser.files?.[0]) said.textContent = await restore(chooser.files[0]);
    };
    chooser.click();
  });
});

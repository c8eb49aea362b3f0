// A sheet that is worked in the page. templates/sheet.html is the markup.
"use strict";

const SECONDS = 60; // room for a slow phone, when a check searches for the line at fault
const NO_ID = "To see your problem here, type your id above, and click “Show my problems”.";
const HIDDEN = "Hidden tests run only when your sheet is graded, so this is not your mark.";

/**
 * @typedef {{text: string, html?: string, failed: boolean}} Result
 * @typedef {{cell_type: string, source: string[]}} Cell
 * @typedef {{name: string, key: string, folder: string, notebook: {cells: Cell[]}, given: number[]}} Sheet
 */

document.addEventListener("DOMContentLoaded", async () => {
  const data = document.getElementById("sheet-data");
  if (!data) return;
  /** @type {Sheet} */
  const { name, key: lastingName, folder, notebook, given } = JSON.parse(data.textContent ?? "");
  const boxes = [...document.querySelectorAll(/** @type {"div"} */ (".answer"))];
  const areas = new Map(boxes.map((box) => [Number(box.dataset.cell), part(box, "textarea")]));
  const statements = [...document.querySelectorAll(/** @type {"div"} */ (".personal"))];
  const sourceOf = (/** @type {number} */ i) =>
    areas.get(i)?.value ?? notebook.cells[i].source.join("");

  /**
   * @template {keyof HTMLElementTagNameMap} Tag
   * @param {Element} box
   * @param {Tag} tag
   */
  function part(box, tag, rest = "") {
    return /** @type {HTMLElementTagNameMap[Tag]} */ (box.querySelector(tag + rest));
  }

  /**
   * Keep the answer in the browser's storage, and the same in every tab.
   * @param {HTMLElement} box
   */
  function keep(box) {
    const area = part(box, "textarea");
    // The format's version, this book among others on the host, and the answer's lasting id.
    const key = `coursekit 1 ${new URL(lastingName, location.href).pathname} ${box.dataset.id}`;
    const attempt = (/** @type {() => void} */ action) => {
      try {
        action();
        part(box, "p", ".unsaved").hidden = true;
      } catch {
        part(box, "p", ".unsaved").hidden = false;
      }
      const lines = area.value.split("\n");
      box.querySelector(".numbers")?.replaceChildren(lines.map((_, i) => i + 1).join("\n"));
      area.rows = Math.max(lines.length + 1, box.dataset.tests ? 3 : 6);
      if (box.dataset.tests) part(box, "pre", ".verdict").classList.add("outdated");
      if (!("isId" in box.dataset)) return;
      for (const one of statements) one.textContent = NO_ID; // or they would be another id's
    };
    const restore = () =>
      attempt(() => {
        area.value = localStorage.getItem(key) ?? area.value;
      });
    restore();
    addEventListener("storage", (event) => event.key === key && restore());
    addEventListener("pageshow", (event) => event.persisted && restore());
    area.addEventListener("input", () => attempt(() => localStorage.setItem(key, area.value)));
  }

  /**
   * Run the sheet down to this answer and its tests, and say how those two did.
   * @param {HTMLElement} box
   */
  async function runTo(box) {
    const own = Number(box.dataset.cell);
    /** @type {number[]} */
    const tests = JSON.parse(box.dataset.tests ?? "");
    const hasHidden = "hasHidden" in box.dataset;
    const sources = notebook.cells.map((_, i) => sourceOf(i));
    await python.call("coursekit.publish.book.browser.sheet:restart", [folder]);
    let [text, told] = ["", ""];
    for (let i = 0; i <= Math.max(own, ...tests); i++) {
      if (given.includes(i)) {
        await python.call("coursekit.publish.book.browser.sheet:prepare", [sources[i]]);
      } else if (i === own || tests.includes(i)) {
        const result = await run(i, sources[i], own);
        text += result.text;
        if (result.failed) return { text: text.trimEnd(), passed: false };
        if (i !== own) told += result.text;
      } else if (areas.has(i) && notebook.cells[i].cell_type === "code") {
        await run(i, sources[i], own);
      }
    }
    // A check marks its verdict. A plain assertion that holds says nothing.
    const marks = [...told.matchAll(/^[✓✗○]/gm)].map(([mark]) => mark);
    const lines = [text.trimEnd()];
    if (!tests.length) lines.push("It runs. It has no test here.");
    else if (!marks.length) lines.push(hasHidden ? "The visible test passes." : "✓ It passes.");
    if (hasHidden) lines.push(HIDDEN);
    const passed = tests.length > 0 && !hasHidden && marks.every((mark) => mark === "✓");
    return { text: lines.filter(Boolean).join("\n"), passed };
  }

  /**
   * State each problem with the numbers of the id in this box.
   * @param {HTMLElement} box
   */
  async function showProblems(box) {
    const own = Number(box.dataset.cell);
    const typed = sourceOf(own);
    await python.call("coursekit.publish.book.browser.sheet:restart", [folder]);
    const { text, failed } = await run(own, typed, own);
    for (const statement of failed ? [] : statements) {
      const i = Number(statement.dataset.cell);
      const result = await run(i, sourceOf(i), own);
      if (sourceOf(own) !== typed) break;
      if (result.html) statement.innerHTML = result.html;
      else statement.textContent = result.text;
      await typeset(statement);
    }
    return { text: text.trimEnd(), passed: false };
  }

  /**
   * @param {number} i the cell to run
   * @param {string} source
   * @param {number} own the cell that is being checked
   * @returns {Promise<Result>}
   */
  async function run(i, source, own) {
    try {
      return await python.call("coursekit.publish.book.browser.sheet:run", [source], SECONDS);
    } catch (error) {
      const where = i < own ? `an earlier answer, “${areas.get(i)?.ariaLabel}”` : "this answer";
      const { message } = /** @type {Error} */ (error);
      throw new Error(
        error instanceof Python.Stopped
          ? `${message} Does a loop in ${where} never end? Your text is unchanged.`
          : `Python broke down in ${where}: ${message}`,
      );
    }
  }

  /** @type {Promise<unknown>} one check at a time, since all share one Python */
  let queue = Promise.resolve();

  /** @param {HTMLElement} box */
  function check(box) {
    if (box.classList.contains("busy")) return;
    const [verdict, stop] = [part(box, "pre", ".verdict"), part(box, "button", ".stop")];
    box.classList.add("busy");
    verdict.className = "verdict";
    verdict.textContent = "Waiting for another check…";
    verdict.scrollIntoView({ block: "nearest" });
    queue = queue.then(async () => {
      verdict.textContent = python.loaded ? "Checking…" : "Loading Python, about 20 MB…";
      stop.hidden = false;
      const running = "isId" in box.dataset ? showProblems(box) : runTo(box);
      const { text, passed } = await running.catch((e) => ({ text: e.message, passed: false }));
      verdict.textContent = text;
      verdict.classList.toggle("passed", passed);
      if (box.contains(document.activeElement)) verdict.scrollIntoView({ block: "nearest" });
      if (document.activeElement === stop) part(box, "button", ".check").focus();
      stop.hidden = true;
      box.classList.remove("busy");
    });
  }

  function download() {
    const cells = notebook.cells.map((cell, i) =>
      // An unanswered question keeps its placeholder, by which a grader knows it.
      areas.get(i)?.value.trim() ? { ...cell, source: sourceOf(i).split(/(?<=\n)/) } : cell,
    );
    const text = `${JSON.stringify({ ...notebook, cells }, null, 1)}\n`;
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([text], { type: "application/x-ipynb+json" }));
    link.download = name;
    link.click();
  }

  // On file://, Chromium can give a page that asks too soon a storage that keeps nothing.
  // Once it has answered this question, it gives the real one.
  const controls = document.querySelectorAll(".answer :is(textarea, button), .download");
  for (const control of controls) control.toggleAttribute("disabled", true);
  await navigator.storage?.persisted().catch(() => {});
  for (const control of controls) control.toggleAttribute("disabled", false);

  for (const box of boxes) {
    keep(box);
    if (!box.dataset.tests) continue; // a written answer
    const area = part(box, "textarea");
    editPython(area);
    area.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && (event.shiftKey || event.ctrlKey || event.metaKey)) {
        event.preventDefault();
        check(box);
      }
    });
    part(box, "button", ".check").onclick = () => check(box);
    part(box, "button", ".stop").onclick = () => python.stop();
    part(box, "button", ".reset").onclick = () => {
      if (confirm("Replace your code by the blank version?")) {
        typeOver(area, 0, area.value.length, area.defaultValue);
      }
    };
  }
  for (const button of document.querySelectorAll(".download")) {
    button.addEventListener("click", download);
  }
});

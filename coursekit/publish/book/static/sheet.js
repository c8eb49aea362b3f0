// A sheet that is worked in the page. templates/sheet.html is the markup.
"use strict";

const SECONDS = 60; // room for a slow phone, when a check searches for the line at fault
const DEFINITION = /^(?:def|class|(?:from|import) .*?)\s*\b(\w+)\s*(?:[(:]|$)|^(\w+)\s*=/gm;
const NO_ID = "To see your problem here, type your id above, and click “Show my problems”.";
const HIDDEN = "Hidden tests run only when your sheet is graded, so this is not your mark.";

/**
 * @typedef {{text: string, html?: string, failed: boolean}} Result
 * @typedef {{cell_type: string, source: string[]}} Cell
 * @typedef {{name: string, folder: string, notebook: {cells: Cell[]}, given: number[]}} Sheet
 */

document.addEventListener("DOMContentLoaded", async () => {
  const data = document.getElementById("sheet-data");
  if (!data) return;
  /** @type {Sheet} */
  const { name, folder, notebook, given } = JSON.parse(data.textContent ?? "");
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

  /** @type {Map<HTMLElement, object>} this visit's verdicts, in case that the browser keeps none */
  const fresh = new Map();
  const idBox = boxes.find((box) => "isId" in box.dataset);
  const tested = (/** @type {HTMLElement} */ box) => JSON.parse(box.dataset.tests ?? "[]");
  const tasks = boxes.filter((box) => box !== idBox && box.dataset.tests !== "[]");

  /** All that a verdict depends on: the answer, its helpers, its tests, and the id. @param {HTMLElement} box */
  function basis(box) {
    const cells = [Number(box.dataset.cell), ...tested(box)];
    if (idBox && box.matches(".personal + .answer")) cells.push(Number(idBox.dataset.cell));
    for (const [i, area] of [...areas].reverse()) {
      const words = new Set(cells.flatMap((k) => sourceOf(k).match(/\w+/g) ?? []));
      const defined = [...area.value.matchAll(DEFINITION)].map((found) => found[1] ?? found[2]);
      if (i < cells[0] && defined.some((word) => words.has(word))) cells.push(i);
    }
    return digestOf(cells.map(sourceOf));
  }

  /** Show each verdict that is kept, and the total. */
  function showVerdicts() {
    for (const box of boxes.filter((one) => one.dataset.tests && !one.matches(".busy"))) {
      const { text = "", passed, of } = fresh.get(box) ?? memory.get(`verdict ${box.dataset.id}`);
      const verdict = part(box, "pre", ".verdict");
      const isCurrent = of === basis(box);
      const words = isCurrent ? text : text.replace(/^✓ /gm, "");
      if (verdict.textContent !== words) verdict.textContent = words;
      verdict.classList.toggle("passed", Boolean(passed) && isCurrent);
      verdict.classList.toggle("outdated", !isCurrent);
    }
    const written = tasks.filter((box) => !box.dataset.tests);
    const counts = [
      [
        tasks.filter((box) => box.querySelector(".passed")),
        tasks.length - written.length,
        "checks passed",
      ],
      [
        written.filter((box) => part(box, "textarea").value.trim()),
        written.length,
        "written answers given",
      ],
    ].map(([done, all, what]) => ({ done: /** @type {unknown[]} */ (done).length, all, what }));
    const said = counts.filter(({ all }) => all).map((c) => `${c.done} of ${c.all} ${c.what}`);
    for (const total of document.querySelectorAll(".total"))
      total.textContent = `${said.join(", ")}.`;
    if (document.querySelector(".total")) tally(counts[0].done + counts[1].done, tasks.length);
  }

  /**
   * Keep the answer in the browser's storage, and the same in every tab.
   * @param {HTMLElement} box
   */
  function keep(box) {
    const [area, id] = [part(box, "textarea"), box.dataset.id ?? ""];
    const changed = () => {
      const lines = area.value.split("\n");
      box.querySelector(".numbers")?.replaceChildren(lines.map((_, i) => i + 1).join("\n"));
      area.rows = Math.max(lines.length + 1, box.dataset.tests ? 3 : 6);
      // Or the statements would be those of another id.
      if (box === idBox) for (const one of statements) one.textContent = NO_ID;
      showVerdicts();
    };
    const restore = () => {
      area.value = memory.text(id) ?? area.value;
      changed();
    };
    area.value = memory.text(id) ?? area.value;
    queueMicrotask(changed); // once every answer is back, so that the total is never too low
    addEventListener("storage", (event) => event.key === memory.key(id) && restore());
    addEventListener("pageshow", (event) => event.persisted && restore());
    area.addEventListener("input", () => {
      part(box, "p", ".unsaved").hidden = memory.keepText(id, area.value);
      changed();
    });
    box.querySelectorAll("input").forEach((item, k) => {
      item.checked = memory.get(`ticks ${id}`)[k] ?? false;
      item.onchange = () => memory.update(`ticks ${id}`, { [k]: item.checked });
    });
  }

  /**
   * Run the sheet down to this answer and its tests, and say how those two did.
   * @param {HTMLElement} box
   */
  async function runTo(box) {
    const own = Number(box.dataset.cell);
    /** @type {number[]} */
    const tests = tested(box);
    const hasHidden = "hasHidden" in box.dataset;
    const sources = notebook.cells.map((_, i) => sourceOf(i));
    let [text, told, earlier] = ["", "", ""];
    for (let i = 0; i <= Math.max(own, ...tests); i++) {
      if (given.includes(i)) {
        await python.call("coursekit.publish.book.browser.sheet:prepare", [sources[i]]);
      } else if (i === own || tests.includes(i)) {
        const result = await run(i, sources[i], own);
        text += result.text;
        if (result.failed) return { text: (earlier + text).trimEnd(), passed: false };
        if (tests.includes(i)) told += result.text;
      } else if (areas.has(i) && notebook.cells[i].cell_type === "code") {
        const { failed, text: why } = await run(i, sources[i], own);
        if (failed && !why.includes("NotImplementedError")) {
          earlier += `An earlier answer, “${areas.get(i)?.ariaLabel}”, does not run:\n${why}\n`;
        }
      }
    }
    // A check marks its verdict. A plain assertion that holds says nothing.
    const marks = [...told.matchAll(/^[✓✗○]/gm)].map(([mark]) => mark);
    const lines = [text.trimEnd()];
    if (!tests.length) lines.push("It runs. It has no test here.");
    else if (!marks.length) lines.push(hasHidden ? "The visible test passes." : "✓ It passes.");
    if (hasHidden) lines.push(HIDDEN);
    const passed = tests.length > 0 && marks.every((mark) => mark === "✓");
    return { text: (passed ? "" : earlier) + lines.filter(Boolean).join("\n"), passed };
  }

  /**
   * State each problem with the numbers of the id in this box.
   * @param {HTMLElement} box
   */
  async function showProblems(box) {
    const own = Number(box.dataset.cell);
    const typed = sourceOf(own);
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

  /** @type {Set<HTMLElement>} those whose check has not yet read their text */
  const waiting = new Set();

  /** @param {HTMLElement} box */
  function check(box) {
    if (waiting.has(box)) return;
    const [verdict, stop] = [part(box, "pre", ".verdict"), part(box, "button", ".stop")];
    waiting.add(box);
    box.classList.add("busy");
    verdict.className = "verdict";
    verdict.textContent = "Waiting for another check…";
    verdict.scrollIntoView({ block: "nearest" });
    queue = queue.then(async () => {
      verdict.textContent = python.loaded ? "Checking…" : "Loading Python, about 20 MB…";
      stop.hidden = false;
      let [of, isVerdict] = [basis(box), true];
      const { text, passed } = await python
        .call("coursekit.publish.book.browser.sheet:restart", [folder])
        .finally(() => waiting.delete(box))
        .then(() => {
          of = basis(box); // as it stands now: the reader may have typed on while Python loaded
          return box === idBox ? showProblems(box) : runTo(box);
        })
        .catch((error) => {
          isVerdict = false;
          return { text: error.message, passed: false };
        });
      fresh.set(box, { text, passed, of });
      if (isVerdict) memory.update(`verdict ${box.dataset.id}`, { text, passed, of });
      if (document.activeElement === stop) part(box, "button", ".check").focus();
      stop.hidden = true;
      box.classList.toggle("busy", waiting.has(box));
      showVerdicts();
      if (box.contains(document.activeElement)) verdict.scrollIntoView({ block: "nearest" });
    });
  }

  function downloadSheet() {
    const cells = notebook.cells.map((cell, i) =>
      // An unanswered question keeps its placeholder, by which a grader knows it.
      areas.get(i)?.value.trim() ? { ...cell, source: sourceOf(i).split(/(?<=\n)/) } : cell,
    );
    download(name, { ...notebook, cells }, "application/x-ipynb+json");
  }

  const controls = document.querySelectorAll(".answer :is(textarea, button), button.download");
  for (const control of controls) control.toggleAttribute("disabled", true);
  await memory.ready;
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
  addEventListener("storage", ({ key }) => {
    if (!key?.startsWith(memory.key("#verdict "))) return;
    fresh.clear();
    showVerdicts();
  });
  for (const button of document.querySelectorAll("button.download")) {
    button.addEventListener("click", downloadSheet);
  }
});

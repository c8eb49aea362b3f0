// A marker's page. Each edit goes to the browser's storage at once, as a row of marks-NAME.csv.
export {};

/**
 * @typedef {{student: string, exercise: string}} Key
 * @typedef {Key & {version: string, earlier: string, settled: boolean}} Answer
 * @typedef {Key & {mark: number | null, comment: string, rubric: string[],
 *   by_rubric: number | null, version: string, saved: number}} Row
 * @typedef {{out_of: number, start: number, items: {points: number, text: string}[],
 *   secret: boolean}} Rubric
 */

/** @type {(id: string) => any} */
const byId = (id) => document.getElementById(id);
/** @type {{store: string, file: string, tick: string, rubrics: Record<string, Rubric>,
 *   answers: Answer[], rows: Row[]}} */
const { store, file, tick, rubrics, answers, rows: handedIn } = JSON.parse(byId("data").text);
const MOST_REUSED = 12;
// What each part of a version stands for, in the order of marking/versions.py.
const WEIGHTS = "the rubric's points";
const PARTS = [
  "the answer",
  "the student's other text or files",
  "the question or its model answer",
  "the rubric",
  WEIGHTS,
  "the question's points",
];

/** @type {(key: Key) => string} */
const idOf = (key) => `${key.student} ${key.exercise}`;
const rows = new Map(handedIn.map((row) => [idOf(row), row]));
const lastHandedIn = Math.max(0, ...handedIn.map((row) => row.saved));
let at = -1;
let lastSaved = lastHandedIn;

/** @type {(action: (storage: Storage) => void) => void} */
function withStorage(action) {
  try {
    action(localStorage);
  } catch {
    byId("forgetful").hidden = false;
    window.onbeforeunload = (event) => unsaved() && event.preventDefault();
  }
}

/** Take in what this browser has kept, in this tab or another. The later edit prevails. */
function recall() {
  withStorage((storage) => {
    for (const name of Object.keys(storage).filter((name) => name.startsWith(`${store} row `))) {
      const row = JSON.parse(storage[name]);
      if (row.saved > (rows.get(idOf(row))?.saved ?? -1)) rows.set(idOf(row), row);
    }
    lastSaved = Math.max(lastSaved, Number(storage[`${store} saved`] ?? 0));
  });
}

/** @type {(rubric: Rubric, ticked: string[]) => number} */
function byRubric({ start, items, out_of }, ticked) {
  const points = items.filter((item) => ticked.includes(item.text)).map((item) => item.points);
  const total = points.reduce((sum, one) => sum + one, start);
  return Number(Math.min(Math.max(total, 0), out_of).toFixed(6));
}

/** What has changed since the mark was given. @type {(row: Row, answer: Answer) => string[]} */
function changes(row, answer) {
  if (row.mark === null) return [];
  const rubric = rubrics[row.exercise];
  const [given, earlier, now] = [row.version || answer.version, answer.earlier, answer.version].map(
    (version) => version.split("-"),
  );
  const found = PARTS.filter((_, k) => (given[k] ?? earlier[k]) !== now[k]);
  if (found.length) return found;
  if (row.rubric.some((text) => !rubric.items.some((item) => item.text === text)))
    return ["the rubric"];
  return [null, byRubric(rubric, row.rubric)].includes(row.by_rubric) ? [] : [WEIGHTS];
}

/** The answer's row. A mark made only of ticks follows their points. @type {(a: Answer) => Row} */
function rowOf(answer) {
  const { student, exercise, version } = answer;
  const empty = { mark: null, comment: "", rubric: [], by_rubric: null, saved: 0 };
  const row = rows.get(idOf(answer)) ?? { student, exercise, version, ...empty };
  if (row.mark !== row.by_rubric || changes(row, answer).join() !== WEIGHTS) return row;
  const mark = byRubric(rubrics[exercise], row.rubric);
  return { ...row, mark, by_rubric: mark, version };
}

/** @type {(answer: Answer) => string} */
function warningAbout(answer) {
  if (answer.settled) return "Somebody else has already marked this answer.";
  const what = changes(rowOf(answer), answer).join(", ");
  const remedy = "Mark it again, or press Enter in the mark to confirm it.";
  return what && `Changed since you marked it: ${what}. ${remedy}`;
}

/** @type {(answer: Answer) => boolean} */
const isDone = (answer) => answer.settled || (rowOf(answer).mark !== null && !warningAbout(answer));
const unsaved = () => [...rows.values()].filter((row) => row.saved > lastSaved).length;

/** @type {(change: Partial<Row>) => void} */
function edit(change) {
  const before = rowOf(answers[at]);
  // Later than any edit that we know of, even if this computer's clock is behind.
  const saved = Math.max(Date.now(), before.saved + 1, lastSaved + 1);
  const version = "mark" in change ? answers[at].version : before.version;
  const row = { ...before, ...change, version, saved };
  rows.set(idOf(row), row);
  withStorage((storage) => storage.setItem(`${store} row ${idOf(row)}`, JSON.stringify(row)));
  showProgress();
}

/** @type {() => HTMLInputElement[]} */
const boxes = () =>
  [...document.querySelectorAll("[data-exercise]:not([hidden]) input")].map(
    (box) => /** @type {HTMLInputElement} */ (box),
  );

/** @type {(noneApplies?: boolean) => void} */
function markByTicks(noneApplies = false) {
  const rubric = rubrics[answers[at].exercise];
  const ticked = noneApplies ? [] : rubric.items.filter((_, k) => boxes()[k].checked);
  const texts = ticked.map((item) => item.text);
  const mark = texts.length || noneApplies ? byRubric(rubric, texts) : null;
  edit({ rubric: texts, mark, by_rubric: texts.length ? mark : null });
  showEntry();
}

/** Take the mark in the field, and say whether it is one. The ticks stay whatever it is. */
function markByTyping(isTyping = false) {
  const typed = byId("mark").value.trim().replace(",", ".");
  const rubric = rubrics[answers[at].exercise];
  const isMark = /^(\d+\.?\d*|\.\d+)$/.test(typed) && Number(typed) <= rubric.out_of;
  const texts = rubric.items.filter((_, k) => boxes()[k].checked).map((item) => item.text);
  const mark = isMark ? Number(typed) : null;
  // Enter on the sum of the ticks types nothing, so that mark is still made only of ticks.
  const isSum = mark === rowOf(answers[at]).by_rubric && mark === byRubric(rubric, texts);
  edit({ mark, rubric: texts, by_rubric: isSum && !isTyping ? mark : null });
  if (typed && !isMark) warn(`That is no mark. Type a number from 0 to ${rubric.out_of}.`);
  return isMark || !typed;
}

/** A warning that is met keeps its room until the next answer. @type {(text: string) => void} */
function warn(text) {
  if (text) Object.assign(byId("warning"), { textContent: text, hidden: false });
  byId("warning").style.visibility = text ? "" : "hidden";
}

/** Whether the student would not learn why points are lost, as in marking/reasons.py.
 * @type {(row: Row) => boolean} */
function lacksReason({ exercise, mark, comment, rubric: ticked }) {
  const rubric = rubrics[exercise];
  if (mark === null || mark >= rubric.out_of || comment.trim()) return false;
  const isShown = rubric.items.some(({ points, text }) =>
    ticked.includes(text) ? points < 0 : points > 0 && !rubric.secret,
  );
  return !isShown || mark !== byRubric(rubric, ticked);
}

function showProgress() {
  const done = `${answers.filter(isDone).length} of ${answers.length} marked`;
  byId("progress").textContent = unsaved() ? `${done}, ${unsaved()} not yet saved` : done;
  answers.forEach((answer, k) => {
    const label = `${k + 1}. ${answer.exercise}${isDone(answer) ? " ✓" : ""}`;
    if (byId("jump")[k]?.text !== label) byId("jump")[k] = new Option(label);
  });
  byId("jump").selectedIndex = at;
  if (!answers.length) return;
  warn(warningAbout(answers[at]));
  byId("ask").style.visibility = lacksReason(rowOf(answers[at])) ? "" : "hidden";
}

function showEntry() {
  const row = rowOf(answers[at]);
  const { items, out_of } = rubrics[row.exercise];
  boxes().forEach((box, k) => {
    box.checked = row.rubric.includes(items[k].text);
  });
  byId("mark").value = row.mark ?? "";
  byId("out-of").textContent = out_of;
  byId("none").hidden = !items.length;
  byId("comment").value = row.comment;
  byId("reuse").replaceChildren(...earlierComments(row).map(reuseButton));
}

/** Each line of the marker's comments on this question, commonest first. @param {Row} row */
function earlierComments(row) {
  const counts = new Map();
  for (const other of rows.values())
    for (const line of other.exercise === row.exercise ? other.comment.split("\n") : [])
      if (line.trim() && !row.comment.includes(line)) counts.set(line, (counts.get(line) ?? 0) + 1);
  return [...counts.keys()].sort((a, b) => counts.get(b) - counts.get(a)).slice(0, MOST_REUSED);
}

/** @param {string} line */
function reuseButton(line) {
  const onclick = () => {
    edit({ comment: `${rowOf(answers[at]).comment}\n${line}`.trim() });
    showEntry();
  };
  return Object.assign(document.createElement("button"), { textContent: line, onclick });
}

/** @param {number} position */
function go(position) {
  at = Math.min(Math.max(position, 0), answers.length - 1);
  const answer = answers[at];
  withStorage((storage) => storage.setItem(`${store} at`, idOf(answer)));
  /** @type {HTMLElement | null} */ (document.activeElement)?.blur();
  for (const part of document.querySelectorAll("[data-exercise]"))
    part.toggleAttribute("hidden", part.getAttribute("data-exercise") !== answer.exercise);
  const pieces = [byId(idOf(answer)), byId(answer.student)].filter(Boolean);
  byId("answer").replaceChildren(...pieces.map((piece) => piece.content.cloneNode(true)));
  byId("student").textContent = answer.student;
  byId("warning").hidden = true;
  showEntry();
  showProgress();
  scrollTo(0, 0);
}

function goToUnmarked() {
  const open = answers.flatMap((answer, k) => (isDone(answer) ? [] : [k]));
  go(open.find((k) => k > at) ?? open[0] ?? at);
}

/** Every row is saved, also those of answers that have since gone to somebody else. */
function save() {
  recall();
  const table = [...rows.values()].map((row) => [
    row.student,
    row.exercise,
    row.mark,
    row.comment.replace(/^\s*[=+@-]/, "'$&"), // or a spreadsheet would run it
    row.rubric.map((text) => `${tick} ${text}`).join("\n"),
    row.by_rubric,
    row.version,
    `t${row.saved}`, // the letter keeps a spreadsheet from rounding it
  ]);
  const header = "student exercise mark comment rubric by_rubric version saved".split(" ");
  const lines = [header, ...table].map((cells) =>
    cells.map((cell) => `"${String(cell ?? "").replaceAll('"', '""')}"`).join(","),
  );
  const href = URL.createObjectURL(
    new Blob([`\ufeff${lines.join("\r\n")}\r\n`], { type: "text/csv" }),
  );
  Object.assign(document.createElement("a"), { href, download: file }).click();
  lastSaved = Math.max(lastSaved, ...[...rows.values()].map((row) => row.saved));
  withStorage((storage) => storage.setItem(`${store} saved`, String(lastSaved)));
  showProgress();
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const field = /** @type {HTMLElement} */ (event.target);
  const held = event.ctrlKey || event.metaKey;
  /** @type {Record<string, (() => unknown) | false>} */
  let actions = {};
  if (field.id === "mark" || field.id === "comment") {
    const goOn = () => (field.id === "comment" || markByTyping()) && go(at + 1);
    actions = { escape: () => field.blur(), enter: (held || field.id === "mark") && goOn };
  } else if (!held && !event.altKey && field.id !== "jump") {
    actions = {
      ...Object.fromEntries(boxes().map((box, k) => [k + 1, () => box.click()])),
      0: () => markByTicks(true),
      arrowright: () => go(at + 1),
      enter: !field.matches("button, summary, a") && (() => go(at + 1)),
      arrowleft: () => go(at - 1),
      u: goToUnmarked,
      m: () => byId("mark").select(),
      c: () => byId("comment").focus(),
    };
  }
  const action = actions[event.key.toLowerCase()];
  if (action) {
    event.preventDefault();
    action();
  }
}

// On file://, Chromium can give a page that asks too soon a storage that keeps nothing.
// Once it has answered this question, it gives the real one.
await navigator.storage?.persisted().catch(() => {});
recall();
byId("save").onclick = save;
if (answers.length) {
  byId("previous").onclick = () => go(at - 1);
  byId("next").onclick = () => go(at + 1);
  byId("open").onclick = goToUnmarked;
  byId("none").onclick = () => markByTicks(true);
  byId("jump").onchange = () => go(byId("jump").selectedIndex);
  byId("mark").oninput = () => markByTyping(true);
  byId("comment").oninput = () => edit({ comment: byId("comment").value });
  for (const box of document.querySelectorAll(".item input"))
    box.addEventListener("change", () => markByTicks());
  addEventListener("keydown", onKey);
  addEventListener("storage", (event) => {
    if (event.key?.startsWith(`${store} row `)) {
      recall();
      showEntry();
      showProgress();
    }
  });
  withStorage((storage) => {
    at = answers.findIndex((answer) => idOf(answer) === storage[`${store} at`]);
  });
  if (at < 0) goToUnmarked();
  else go(at);
}

// The problems to work by hand. templates/problem.html is the markup.
"use strict";

/**
 * @typedef {object} Attempt a problem as it stands
 * @property {string} seed
 * @property {string[]} typed
 * @property {([boolean, string] | null)[]} verdicts
 */

/**
 * Bring a form to life.
 * @param {HTMLFormElement} form
 * @param {object} owner
 * @param {(knew: boolean) => void} owner.settle told of an error, a look at the solution, or success
 * @param {(attempt: Attempt) => void} [owner.keep] told of every change
 */
function workProblem(form, { settle, keep }) {
  const part = (/** @type {string} */ name) =>
    /** @type {HTMLElement} */ (form.querySelector(name));
  const inputs = [...form.querySelectorAll("input")];
  const places = form.querySelectorAll("label + .verdict");
  let seed = part(".seed").textContent ?? "";
  /** @type {Attempt["verdicts"]} */
  let verdicts = [];
  let asked = 0;

  function showVerdicts() {
    places.forEach((place, k) => {
      const [right, message] = verdicts[k] ?? [false, ""];
      place.textContent = verdicts[k] ? `${right ? "✓" : "✗"} ${message}` : "";
      place.classList.toggle("passed", right);
    });
  }

  function changed() {
    showVerdicts();
    keep?.({ seed, typed: inputs.map((input) => input.value), verdicts });
  }

  /**
   * Calls wait their turn, so that none is lost while Python loads.
   * @param {string} name a function of browser/problems.py
   * @param {unknown[]} rest its arguments, after the problem's id
   * @param {(result: any) => void} show
   */
  async function ask(name, rest, show) {
    asked++;
    form.classList.add("busy");
    part(".note").textContent = python.loaded ? "" : "Loading Python, about 20 MB…";
    try {
      const values = [form.dataset.name, ...rest];
      show(await python.call(`coursekit.publish.book.browser.problems:${name}`, values));
      part(".note").textContent = "";
    } catch (error) {
      part(".note").textContent = /** @type {Error} */ (error).message;
    }
    form.classList.toggle("busy", --asked > 0);
  }

  /** @param {{seed: string, statement: string, solution: string, parts: {shape: string}[]}} problem */
  function state(problem) {
    part(".seed").textContent = seed = problem.seed;
    part(".statement").innerHTML = problem.statement;
    part(".solution").innerHTML = problem.solution;
    inputs.forEach((input, k) => {
      input.placeholder = problem.parts[k].shape;
    });
    form.classList.remove("unstated");
    typeset(form);
  }

  function renew() {
    if (!keep) form.classList.add("unstated");
    ask("renewed", [seed], (problem) => {
      state(problem);
      for (const input of inputs) input.value = "";
      verdicts = [];
      changed();
    });
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const [typed, judged] = [inputs.map((input) => input.value), seed];
    const started = typed.some((text) => text.trim());
    ask("judge", [seed, typed], (/** @type {[boolean, string][]} */ results) => {
      if (judged !== seed) return;
      verdicts = results.map((result, k) =>
        inputs[k].value !== typed[k] || (started && !typed[k].trim()) ? null : result,
      );
      changed();
      if (started && verdicts.some((verdict) => verdict?.[0] === false)) settle(false);
      else if (verdicts.every((verdict) => verdict?.[0])) settle(true);
      places[inputs.indexOf(/** @type {any} */ (document.activeElement))]?.scrollIntoView({
        block: "nearest",
      });
    });
  });

  inputs.forEach((input, k) => {
    input.addEventListener("input", () => {
      verdicts[k] = null;
      changed();
    });
  });
  part(".solution").addEventListener("click", ({ target }) => {
    const isSolved = inputs.every((_, k) => verdicts[k]?.[0]);
    if (!isSolved && target instanceof Element && target.closest("summary")) settle(false);
  });

  for (const way of form.querySelectorAll(/** @type {"button"} */ (".ways button"))) {
    way.addEventListener("click", () => {
      const other = /** @type {HTMLElement} */ (document.getElementById(`problem-${way.value}`));
      form.hidden = true;
      other.hidden = false;
      other.querySelector(/** @type {"button"} */ (".ways [aria-pressed=true]"))?.focus();
      typeset(other);
    });
  }

  for (const choice of form.querySelectorAll(".choices button")) {
    choice.addEventListener("click", () => {
      const text = choice.textContent ?? "";
      const several = choice.closest(".several");
      // A second click takes the step out again.
      const chosen = new Set(several ? inputs[0].value.toUpperCase().split(" ") : []);
      if (!chosen.delete(text)) chosen.add(text);
      inputs[0].value = [...chosen].filter(Boolean).join(" ");
      inputs[0].dispatchEvent(new Event("input"));
      if (!several) form.requestSubmit();
    });
  }
  form.querySelector(".renew")?.addEventListener("click", renew);

  /** Only Python can state other numbers, so that waits until they are in sight. @param {Attempt} attempt */
  function resume(attempt) {
    inputs.forEach((input, k) => {
      input.value = attempt.typed?.[k] ?? "";
    });
    verdicts = Array.from(attempt.verdicts ?? []);
    showVerdicts();
    if (attempt.seed === seed) return;
    part(".seed").textContent = seed = attempt.seed;
    form.classList.add("unstated");
    const sight = new IntersectionObserver((entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      sight.disconnect();
      ask("shown", [seed], state);
    });
    sight.observe(form);
  }

  return { renew, resume };
}

memory.ready.then(() => {
  const forms = [...document.querySelectorAll(/** @type {"form"} */ ("article form.problem"))];
  const tasks = forms.filter((form) => form.querySelector("input"));
  const record = (/** @type {HTMLElement} */ form) => memory.get(`problem ${form.dataset.name}`);

  function showTicks() {
    for (const form of tasks) {
      form.classList.toggle("solved", Object.keys(record(form).solved ?? {}).length > 0);
    }
    tally(tasks.filter((form) => form.matches(".solved")).length, tasks.length);
  }

  for (const form of forms) {
    const name = form.dataset.name ?? "";
    const { resume } = workProblem(form, {
      settle: (knew) => tasks.includes(form) && schedule(memory.here, name, knew),
      keep(attempt) {
        const solved = { ...record(form).solved, [attempt.seed]: attempt.typed };
        if (!attempt.typed.every((_, k) => attempt.verdicts[k]?.[0])) delete solved[attempt.seed];
        memory.update(`problem ${name}`, { ...attempt, solved });
        showTicks();
      },
    });
    if (record(form).seed) resume(record(form));
  }
  if (tasks.length && !document.querySelector(".total")) showTicks();
});

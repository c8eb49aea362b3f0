// Asks the day's cards. templates/review.html holds them all, and memory.js schedules them.
"use strict";

memory.ready.then(() => {
  const MINUTES = { question: 1, problem: 4 };
  const DAILY = 8; // minutes
  const place = document.getElementById("review-card");
  if (!place) return;
  const [state, more, list] = ["state", "more", "lessons"].map(
    (name) => /** @type {HTMLElement} */ (document.getElementById(`review-${name}`)),
  );
  const cards = [...document.querySelectorAll(/** @type {"template"} */ ("template.card"))]
    .map((template) => {
      const { page = "", id = "", kind } = template.dataset;
      return { template, page, id, kind: /** @type {"question" | "problem"} */ (kind) };
    })
    .filter(({ kind }) => kind === "question" || location.protocol !== "file:");
  /** @typedef {typeof cards[0]} Card */
  const record = (/** @type {Card} */ card) => memory.get(`review ${card.id}`, card.page);
  const spent = () => {
    const { day, minutes } = memory.get("reviewed", "index");
    return day === today() ? minutes : 0;
  };
  let allowed = DAILY;

  /** What was missed comes first, then what has waited longest, and then what is new. */
  function waiting() {
    const rank = (/** @type {Card} */ card) => {
      const { due, streak } = record(card);
      // New cards take turns by lesson, so that a day mixes its topics.
      const turn = cards.filter(({ page }) => page === card.page).indexOf(card);
      return due === undefined ? 2e6 + turn : (streak ? 1e6 : 0) + due;
    };
    return cards
      .filter((card) => record(card).due <= today() || (hasRead(card.page) && !record(card).due))
      .map((card) => ({ card, rank: rank(card) }))
      .sort((a, b) => a.rank - b.rank)
      .map(({ card }) => card);
  }

  const next = () => {
    const due = waiting();
    const left = allowed - spent();
    // Half of a day's time is for questions, or else a long problem would leave room for none.
    const wanted = left > MINUTES.problem ? "question" : "problem";
    const fitting = due.filter(({ kind }) => MINUTES[kind] <= left);
    const missed = fitting.find((card) => record(card).streak === 0);
    const card = missed ?? fitting.find(({ kind }) => kind === wanted) ?? fitting[0];
    place.replaceChildren();
    more.hidden = Boolean(card) || !due.length;
    if (card) {
      state.textContent = `Minutes left today: about ${left}.`;
      ask(card);
    } else if (due.length) {
      state.textContent = "That is enough for today. Come back tomorrow.";
    } else if (cards.some((one) => record(one).due)) {
      const days = Math.min(...cards.map((one) => record(one).due ?? Infinity)) - today();
      state.textContent = `Nothing is waiting. Come back ${days > 1 ? `in ${days} days` : "tomorrow"}.`;
    } else {
      state.textContent = "Read a lesson first, or tick below those that you have read elsewhere.";
      list.toggleAttribute("open", true);
    }
  };

  /** @param {Card} card */
  const ask = (card) => {
    place.append(card.template.content.cloneNode(true));
    place.querySelector(".origin")?.replaceChildren(titleOf(card.page));
    let isSettled = false;
    const settle = (/** @type {boolean} */ knew) => {
      if (isSettled) return;
      isSettled = true;
      schedule(card.page, card.id, knew);
      memory.update("reviewed", { day: today(), minutes: spent() + MINUTES[card.kind] }, "index");
      place.querySelector(".next")?.replaceChildren("Next");
    };
    const on = (/** @type {string} */ name, /** @type {() => void} */ action) =>
      place.querySelector(name)?.addEventListener("click", () => {
        action();
        next();
        place.focus();
      });
    on(".knew", () => settle(true));
    on(".missed", () => settle(false));
    on(".next", () => {
      if (!isSettled) memory.update(`review ${card.id}`, { due: today() + 1 }, card.page);
    });
    const form = place.querySelector("form");
    if (form) workProblem(form, { settle }).renew();
    else typeset(place);
  };

  more.onclick = () => {
    allowed = spent() + DAILY;
    next();
  };
  for (const box of list.querySelectorAll("input")) {
    box.nextElementSibling?.replaceChildren(titleOf(box.value));
    box.checked = hasRead(box.value);
    box.onchange = () => {
      memory.update("place", { read: box.checked }, box.value);
      next();
    };
  }
  next();
});

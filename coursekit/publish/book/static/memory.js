// What the book remembers of its reader. docs/formats.md describes the keys, and the saved file.
"use strict";

class Memory {
  /** The top of this book, which may share its host with others. */
  root = new URL("..", /** @type {HTMLScriptElement} */ (document.currentScript).src);
  here = this.pageOf(location.href);
  #prefix = `coursekit 1 ${this.root.pathname}`;

  /** On file://, Chromium can give a page that asks too soon a storage that keeps nothing. */
  ready = Promise.all([
    navigator.storage?.persisted().catch(() => {}),
    new Promise((resolve) => addEventListener("DOMContentLoaded", resolve)),
  ]);

  /** A page's name, such as "notebooks/02_perceptron". @param {string} address */
  pageOf(address) {
    const path = new URL(address, location.href).pathname.slice(this.root.pathname.length);
    return path.replace(/\.html$/, "") || "index";
  }

  /** What was typed into an answer. @param {string} id @param {string} page */
  text(id, page = this.here) {
    try {
      return localStorage.getItem(this.key(id, page));
    } catch {
      return null;
    }
  }

  /** @param {string} id @param {string} page */
  key(id, page = this.here) {
    return `${this.#prefix}${page}.ipynb ${id}`;
  }

  /** Give whether the browser took it. @param {string} id @param {string} text */
  keepText(id, text, page = this.here) {
    try {
      localStorage.setItem(this.key(id, page), text);
    } catch {
      return false;
    }
    if (Memory.isWork(id)) this.#askToPersist();
    dispatchEvent(new Event("remembered"));
    return true;
  }

  /** A record, or {} if there is none. @param {string} name @returns {any} */
  get(name, page = this.here) {
    return Memory.parsed(this.text(`#${name}`, page));
  }

  /** Change some fields of a record. @param {string} name @param {object} fields */
  update(name, fields, page = this.here) {
    const record = { ...this.get(name, page), ...fields, at: Date.now() };
    return this.keepText(`#${name}`, JSON.stringify(record), page);
  }

  /** All that is kept, as [page, id, text]. */
  entries() {
    try {
      return Object.keys(localStorage)
        .sort()
        .flatMap((key) => {
          const found = Memory.NAME.exec(key.slice(this.#prefix.length));
          const isOurs = found && key.startsWith(this.#prefix);
          return isOurs ? [[found[1], found[2], localStorage.getItem(key) ?? ""]] : [];
        });
    } catch {
      return [];
    }
  }

  #asked = false;

  /** Safari deletes a site's storage after a week without a visit, unless it grants this. */
  #askToPersist() {
    if (!this.#asked) navigator.storage?.persist?.().catch(() => {});
    this.#asked = true;
  }

  static NAME = /^(index|(?:notebooks|exercises)\/[^ ]+)\.ipynb (.+)$/;

  /** Whether its loss would hurt, unlike that of a reader's place. @param {string} id */
  static isWork(id) {
    return /^(?!#)|^#(problem|review|playground) /.test(id);
  }

  /** @param {string | null} text */
  static parsed(text) {
    try {
      return { ...JSON.parse(text ?? "") };
    } catch {
      return {};
    }
  }
}

const memory = new Memory();

/** A number that changes when the value does. @param {unknown} value */
// biome-ignore lint/correctness/noUnusedVariables: the page's other scripts use it
function digestOf(value) {
  let sum = 0;
  for (const c of JSON.stringify(value)) sum = Math.imul(sum ^ c.charCodeAt(0), 16777619);
  return sum;
}

/** The number of the reader's own day. */
function today() {
  return Math.floor((Date.now() / 6e4 - new Date().getTimezoneOffset()) / 1440);
}

/**
 * Say when a card of the review is to be asked again. Only a day's first verdict counts.
 * @param {string} page
 * @param {string} id
 * @param {boolean} knew
 */
// biome-ignore lint/correctness/noUnusedVariables: the page's other scripts use it
function schedule(page, id, knew) {
  const DAYS = [1, 3, 7, 16, 35, 80];
  const { streak = 0, day, due = 0 } = memory.get(`review ${id}`, page);
  if (day === today() || (knew && due > today())) return;
  const now = knew ? Math.min(streak + 1, DAYS.length - 1) : 0;
  memory.update(`review ${id}`, { streak: now, day: today(), due: today() + DAYS[now] }, page);
}

// Calls Python functions in a worker, which is loaded at the first call:
//
//     const verdict = await python.call("coursekit.publish.book.browser.problems:judge", [name, seed, 0, "3/4"]);
//
// Arguments and results are JSON; a NumPy array comes back as nested lists. Calls run one after
// another. A call that fails, takes too long or is stopped throws an Error that is fit for the
// reader, and the next call gets a new Python.
"use strict";

class Python {
  static Stopped = class extends Error {};

  #address = new URL("worker.js", /** @type {HTMLScriptElement} */ (document.currentScript).src);
  /** @type {Worker | null} */
  #worker = null;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  /** @type {(error: Error) => void} */
  #abandon = () => {};

  static STALL = 15e3; // ms without a byte, after which the reader may start again
  static MEGABYTES = 18; // of what worker.js counts

  /** Whether a call would start without the wait for Python to load. */
  loaded = false;

  /**
   * @param {string} name "package.module:function", such as those in browser/
   * @param {unknown[]} values its arguments
   * @param {number} seconds how long it may run, not counting the time to load Python
   * @returns {Promise<any>}
   */
  call(name, values = [], seconds = 30) {
    const result = this.#queue.then(async () => {
      const worker = this.#worker ?? (await this.#load());
      worker.postMessage({ name, json: JSON.stringify(values) });
      const timer = setTimeout(() => this.stop(`Stopped after ${seconds} seconds.`), seconds * 1e3);
      return this.#reply(worker).finally(() => clearTimeout(timer));
    });
    this.#queue = result.catch(() => {
      this.#worker?.terminate();
      this.#worker = null;
      this.loaded = false;
    });
    return result;
  }

  /** End the call that is running, if there is one. */
  stop(message = "Stopped.") {
    this.#abandon(new Python.Stopped(message));
  }

  async #load() {
    if (location.protocol === "file:") {
      throw new Error(
        "Python cannot start, because browsers do not allow it in a page opened from a disk. " +
          "Run “python -m http.server” in the book’s folder, and open the address that it prints.",
      );
    }
    const bar = Object.assign(document.createElement("p"), { className: "loading buttons" });
    bar.innerHTML = "<span></span> <progress></progress> <button hidden>Try again</button>";
    const [words, meter, retry] = /** @type {any} */ (bar.children);
    const again = new Error();
    retry.onclick = () => this.#abandon(again);
    let stall = 0;
    const show = (bytes = 0) => {
      meter.value = bytes / 1e6 / Python.MEGABYTES;
      meter.ariaLabel = words.textContent = `Loading Python: ${Math.round(bytes / 1e6)} MB so far`;
      retry.hidden = true;
      clearTimeout(stall);
      stall = setTimeout(() => {
        words.textContent += ". Nothing more is arriving.";
        retry.hidden = false;
      }, Python.STALL);
    };
    document.body.append(bar);
    try {
      while (!this.loaded) {
        show();
        this.#worker?.terminate();
        this.#worker = new Worker(this.#address, { type: "module" });
        this.loaded = await this.#reply(this.#worker, show).catch((error) => {
          if (error !== again) throw error;
          return false;
        });
      }
    } catch (error) {
      if (error instanceof Python.Stopped) throw new Error("Stopped while Python was loading.");
      const why = /** @type {Error} */ (error).message.replace(/\.$/, "");
      throw new Error(`Python could not be loaded: ${why}. Your next click tries again.`);
    } finally {
      clearTimeout(stall);
      bar.remove();
    }
    return /** @type {Worker} */ (this.#worker);
  }

  /** @param {Worker} worker @param {(bytes: number) => void} arrived @returns {Promise<any>} */
  #reply(worker, arrived = () => {}) {
    return new Promise((resolve, reject) => {
      this.#abandon = reject;
      worker.onmessage = ({ data }) => {
        if ("bytes" in data) arrived(data.bytes);
        else if ("json" in data) resolve(JSON.parse(data.json));
        else reject(new Error(data.error));
      };
      worker.onerror = (event) => reject(new Error(event.message ?? "is the connection down?"));
    });
  }
}

// biome-ignore lint/correctness/noUnusedVariables: the page's other scripts use it
const python = new Python();

// The playground: draws, and takes the mouse, a finger and the keys. Python does all the fitting.
// Jupyter enters by the default export, as anywidget asks, and a web page by `mount`.

/**
 * @typedef {number[]} Point x₁ and x₂, and for a sample the number of its class
 * @typedef {{points: Point[], unit: number, [control: string]: any}} State
 * @typedef {{regions: Point[][][], margins: Point[][], rings: Point[], crosses: Point[],
 *   used: string[], code: string, training: string, caption: string}} Scene
 * @typedef {{state: State, scene: Scene, validated: string}} Shown
 * @typedef {{label: string, values: any[], texts: string[] | null}} Control
 * @typedef {{controls: Record<string, Control>, shapes: Record<string, Point[]>, reach: number[],
 *   classes: string[], colors: string[], limit: number}} Setup
 * @typedef {object} Host
 * @property {(task: "scene" | "cross_validated", state: State) => Promise<any>} ask
 * @property {() => string} waiting what to say when an answer is slow to come
 * @property {(now: Partial<Shown>) => void} [keep] told of each change, and of its answers
 */

const SQUARE = 66; // of the grid, in the picture's own pixels
const BORDER = { left: 44, bottom: 40, other: 8 };
const MARKERS = ["M-5.5 0a5.5 5.5 0 1 0 11 0a5.5 5.5 0 1 0-11 0", "M0-7 7 5H-7Z", "M-5-5H5V5H-5Z"];
const RING = "M-10 0a10 10 0 1 0 20 0a10 10 0 1 0-20 0";
const CROSS = "M-7-7 7 7M7-7-7 7";
const SIGHT = "M-18 0H-8M18 0H8M0-18V-8M0 18V8";
const GRIP = { mouse: 10, finger: 20 }; // screen pixels within which a press takes a point
const REST = 250; // ms without a change, before the cross-validation starts
const SLOW = 700; // ms without an answer, before we say why
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const KEYS =
  "Arrows move the sight, finely with Shift. Enter adds a point, or picks one up and drops it. " +
  "Delete removes it. N and P go to the next and previous point. 1, 2 and 3 choose the class.";
const POINTER = "Click or tap to add a point, and drag to move one. A right click removes one.";

/**
 * @param {string} tag "svg:" comes before the name of one of SVG's
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 * @returns {any}
 */
function make(tag, attributes = {}, ...children) {
  const node = tag.startsWith("svg:")
    ? document.createElementNS("http://www.w3.org/2000/svg", tag.slice(4))
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, `${value}`);
  node.append(...children);
  return node;
}

/** The picture, and the way between its pixels and the plane's coordinates. */
class Plane {
  unit = 1;

  /** @param {Setup} setup */
  constructor({ reach, colors }) {
    this.reach = reach;
    this.colors = colors;
    const [width, height] = reach.map((lines) => 2 * lines * SQUARE);
    const { left, bottom, other } = BORDER;
    /** @param {string} name */
    const layer = (name) => make("svg:g", { class: name });
    this.axes = layer("axes");
    this.fit = layer("fit");
    this.points = layer("points");
    this.sight = layer("sight");
    this.area = make("svg:rect", { class: "area", width, height });
    /** @type {SVGSVGElement} */
    this.node = make(
      "svg:svg",
      { viewBox: [-left, -other, width + left + other, height + bottom + other].join(" ") },
      this.axes,
      make("svg:svg", { width, height }, this.fit), // which clips it
      this.area,
      this.points,
      this.sight,
    );
  }

  /** @param {Point} point */
  pixel([x1, x2]) {
    return [(this.reach[0] + x1 / this.unit) * SQUARE, (this.reach[1] - x2 / this.unit) * SQUARE];
  }

  /** The nearest place in the plane that has two decimals. @param {Point} point */
  snapped(point) {
    return this.reach.map((lines, j) => {
      const edge = lines * this.unit;
      return Math.round(100 * Math.max(-edge, Math.min(edge, point[j]))) / 100;
    });
  }

  /** The place under a pointer, and a screen pixel's length there. @param {Touch | MouseEvent} at */
  under({ clientX, clientY }) {
    const { x, y, width, height } = this.area.getBoundingClientRect();
    const size = (2 * this.reach[0] * this.unit) / width;
    return { place: [(clientX - x - width / 2) * size, (y + height / 2 - clientY) * size], size };
  }

  /** @param {Point} point @param {string} d @param {Record<string, string>} look */
  mark(point, d, look) {
    return make("svg:path", { d, transform: `translate(${this.pixel(point)})`, ...look });
  }

  /** @param {State} state */
  drawPoints({ points, unit }) {
    if (unit !== this.unit || !this.axes.firstChild) this.drawAxes(unit);
    this.points.replaceChildren(
      ...points.map((point) =>
        this.mark(point, MARKERS[point[2]], { fill: this.colors[point[2]] }),
      ),
    );
  }

  /** @param {number} unit */
  drawAxes(unit) {
    this.unit = unit;
    const [width, height] = this.reach.map((lines) => 2 * lines * SQUARE);
    /** @param {number} x @param {number} y @param {string | number} words */
    const text = (x, y, words) => make("svg:text", { x, y }, `${words}`.replace("-", "−"));
    this.axes.replaceChildren(text(width / 2, height + 31, "x₁"), text(-32, height / 2, "x₂"));
    this.reach.forEach((lines, j) => {
      for (let i = -lines; i <= lines; i++) {
        const [x, y] = this.pixel([i * unit, i * unit]);
        const d = j ? `M0 ${y}H${width}` : `M${x} 0V${height}`;
        this.axes.append(
          make("svg:path", { d, class: i ? "" : "zero" }),
          j ? text(-14, y, i * unit) : text(x, height + 14, i * unit),
        );
      }
    });
  }

  /** @param {Scene} scene */
  drawFit({ regions, margins, rings, crosses }) {
    /** @param {Point[][]} loops @param {Record<string, string>} look */
    const path = (loops, look) => {
      const d = loops.map((loop) => `M${loop.map((point) => this.pixel(point)).join(" ")}Z`);
      return make("svg:path", { d: d.join(""), ...look });
    };
    this.fit.replaceChildren(
      ...regions.map((loops, k) => path(loops, { class: "region", fill: this.colors[k] })),
      path(margins, { class: "margin" }),
      ...rings.map((point) => this.mark(point, RING, { class: "ring" })),
      ...crosses.map((point) => this.mark(point, CROSS, { class: "cross" })),
    );
  }
}

/** The controls beside the plane, and the figures below them. */
class Panel {
  /** @param {Setup} setup @param {Playground} owner */
  constructor(setup, owner) {
    this.controls = setup.controls;
    /** @param {string} label @param {Node[]} parts */
    const row = (label, ...parts) => make("label", {}, make("span", {}, label), ...parts);
    /** @param {string[]} texts */
    const menu = (texts) => make("select", {}, ...texts.map((text) => new Option(text)));

    const group = `tool-${Math.random()}`;
    /** @type {HTMLInputElement[]} one for each class, and the last removes */
    this.tools = [];
    const tools = [...setup.classes, "remove"].map((name, k) => {
      const look = MARKERS[k] ? { d: MARKERS[k], fill: setup.colors[k] } : { d: CROSS, class: "x" };
      this.tools.push(make("input", { type: "radio", name: group }));
      const icon = make(
        "svg:svg",
        { viewBox: "-9 -9 18 18" },
        make("svg:path", /** @type {{}} */ (look)),
      );
      return make("label", {}, this.tools[k], icon, name);
    });
    this.tools[0].checked = true;

    this.shape = menu(["your points", ...Object.keys(setup.shapes)]);
    this.shape.options[0].disabled = true;
    this.shape.onchange = () => owner.replace(setup.shapes[this.shape.value]);
    this.shapes = Object.values(setup.shapes).map((points) => `${points}`);
    this.undo = make("button", { type: "button" }, "Undo");
    this.undo.onclick = () => owner.undo();

    /** @type {Record<string, any>} */
    this.inputs = {};
    const rows = Object.entries(setup.controls).map(([name, { label, values, texts }]) => {
      const input = texts ? menu(texts) : make("input", { type: "range", max: values.length - 1 });
      input.oninput = () => owner.change({ [name]: values[input.selectedIndex ?? input.value] });
      input.setAttribute("aria-label", label);
      this.inputs[name] = input;
      return row(label, input, ...(texts ? [] : [make("span", { "aria-hidden": "true" })]));
    });
    this.shape.setAttribute("aria-label", "Points");
    this.training = make("dd", { class: "training" });
    this.validated = make("dd", { class: "validated" });
    this.code = make("code");
    this.fields = make(
      "fieldset",
      { "aria-label": "Settings" },
      make("div", { class: "tools", role: "radiogroup", "aria-label": "A click adds" }, ...tools),
      make("div", { class: "start" }, row("Points", this.shape), this.undo),
      ...rows,
    );
    const scores = [make("dt", {}, "Training accuracy"), this.training];
    scores.push(make("dt", {}, "Cross-validated"), this.validated);
    this.node = make("div", { class: "panel" }, this.fields, make("dl", {}, ...scores), this.code);
  }

  get tool() {
    return this.tools.findIndex((input) => input.checked);
  }

  /** @param {State} state */
  showState(state) {
    this.shape.selectedIndex = 1 + this.shapes.indexOf(`${state.points}`);
    for (const [name, input] of Object.entries(this.inputs)) {
      const { values, texts } = this.controls[name];
      input[texts ? "selectedIndex" : "value"] = values.indexOf(state[name]);
      if (!texts) input.ariaValueText = input.nextSibling.textContent = `${state[name]}`;
    }
  }

  /** @param {Scene} scene */
  showScene({ used, training, code }) {
    for (const [name, input] of Object.entries(this.inputs)) input.disabled = !used.includes(name);
    this.training.textContent = training;
    this.code.textContent = code;
  }
}

class Playground {
  /** @type {State[]} */
  #history = [];
  #held = -1; // the point that is being moved
  #dragging = false;
  #sight = [0, 0];
  #asking = false;
  #resting = 0;

  /** @param {Setup} setup @param {Shown} shown @param {Host} host */
  constructor(setup, shown, host) {
    this.setup = setup;
    this.host = host;
    this.state = shown.state;
    this.scene = shown.scene;
    this.plane = new Plane(setup);
    this.panel = new Panel(setup, this);
    this.caption = make("p", { class: "caption", role: "status" });
    this.spoken = make("span", { class: "spoken", role: "status" });
    this.plane.node.setAttribute("aria-hidden", "true");
    /** @type {HTMLElement} */
    this.surface = make(
      "div",
      { class: "plane", tabindex: 0, role: "application", "aria-label": `The plane. ${KEYS}` },
      this.plane.node,
    );
    const hints = [
      make("span", { class: "pointer" }, POINTER),
      make("span", { class: "keys" }, KEYS),
    ];
    this.hint = make("p", { class: "hint" }, ...hints, this.spoken);
    const picture = make("div", { class: "picture" }, this.surface, this.caption);
    /** @type {HTMLElement} */
    this.node = make("div", { class: "ck-playground" }, picture, this.panel.node);
    this.panel.node.append(this.hint);
    this.show(shown);
    this.#listen();
  }

  /** Take over a state that has been fitted already. @param {Shown} shown */
  show({ state, scene, validated }) {
    this.state = state;
    this.#held = -1;
    this.#showState();
    this.#showScene(scene);
    this.panel.validated.textContent = validated;
  }

  /** Leave the picture as it is, and say why. @param {string} reason */
  freeze(reason) {
    this.surface.inert = this.panel.fields.disabled = true;
    this.hint.remove();
    this.node.prepend(make("p", { class: "frozen" }, reason));
  }

  /** @param {Partial<State>} changes */
  change(changes) {
    this.state = { ...this.state, ...changes };
    this.#showState();
    this.panel.validated.textContent = "…";
    this.host.keep?.({ state: this.state });
    this.#follow();
  }

  /** @param {Point[]} points */
  replace(points) {
    this.#remember();
    this.#held = -1;
    this.change({ points, unit: 1 });
  }

  undo() {
    const { points, unit } = this.#history.pop() ?? this.state;
    this.#held = -1;
    this.change({ points, unit });
  }

  #remember() {
    if (this.#history.at(-1)?.points !== this.state.points) this.#history.push(this.state);
  }

  #showState() {
    this.plane.drawPoints(this.state);
    this.panel.showState(this.state);
    this.panel.undo.ariaDisabled = `${!this.#history.length}`; // `disabled` would lose the focus
  }

  /** @param {Scene} scene */
  #showScene(scene) {
    this.scene = scene;
    this.plane.drawFit(scene);
    this.panel.showScene(scene);
    this.caption.textContent = scene.caption;
    this.node.classList.remove("stale");
  }

  /** @param {string} reason why the fit in the picture is not that of the points */
  #showStale(reason) {
    this.node.classList.add("stale");
    this.caption.textContent = reason;
    this.panel.training.textContent = this.panel.validated.textContent = "…";
  }

  /** Ask one question at a time, always about the newest state, so that a drag builds no queue. */
  async #follow() {
    clearTimeout(this.#resting);
    if (this.#asking) return;
    this.#asking = true;
    this.node.ariaBusy = "true";
    for (let asked; asked !== this.state; ) {
      asked = this.state;
      const slow = setTimeout(() => this.#showStale(this.host.waiting()), SLOW);
      try {
        this.#showScene(await this.host.ask("scene", asked));
      } catch (error) {
        this.#showStale(/** @type {Error} */ (error).message);
      }
      clearTimeout(slow);
    }
    this.#asking = false;
    this.node.ariaBusy = "false";
    if (!this.node.matches(".stale")) this.#resting = setTimeout(() => this.#validate(), REST);
  }

  /** Five more fits would make a drag stutter, so they wait for its end. */
  async #validate() {
    if (this.#dragging) {
      this.#resting = setTimeout(() => this.#validate(), REST);
      return;
    }
    const asked = this.state;
    const text = await this.host.ask("cross_validated", asked).catch((error) => {
      this.caption.textContent = `The cross-validation failed. ${error.message}`;
      return "–";
    });
    if (asked !== this.state) return;
    this.panel.validated.textContent = text;
    this.host.keep?.({ state: asked, scene: this.scene, validated: text });
  }

  /** The number of the nearest point, or −1. @param {Point} place @param {number} within */
  #nearest([x1, x2], within) {
    const distances = this.state.points.map((point) => Math.hypot(point[0] - x1, point[1] - x2));
    return distances.indexOf(Math.min(within, ...distances));
  }

  /** @param {Touch | MouseEvent} at @param {number} grip */
  #pointUnder(at, grip) {
    const { place, size } = this.plane.under(at);
    return this.#nearest(place, grip * size);
  }

  /** Use the tool at a place, where point i lies or none. @param {Point} place @param {number} i */
  #press(place, i) {
    const { points } = this.state;
    const { tool } = this.panel;
    if (tool === this.setup.classes.length) return this.#remove(i);
    if (i < 0 && points.length >= this.setup.limit) {
      this.caption.textContent = `The playground holds at most ${this.setup.limit} points.`;
      return;
    }
    this.#remember();
    this.#held = i < 0 ? points.length : i;
    if (i < 0) this.change({ points: [...points, [...this.plane.snapped(place), tool]] });
  }

  /** @param {Point} place */
  #move(place) {
    const { points } = this.state;
    if (this.#held < 0) return;
    const moved = [...this.plane.snapped(place), points[this.#held][2]];
    this.change({ points: points.with(this.#held, moved) });
  }

  /** @param {number} i */
  #remove(i) {
    if (i < 0) return;
    this.#remember();
    this.#held = -1;
    this.change({ points: this.state.points.toSpliced(i, 1) });
  }

  #listen() {
    const { surface, plane } = this;
    let tap = false; // a finger is down on no point: a tap, unless it turns into a scroll
    let offset = [0, 0]; // from the pointer to the point that it holds, which so does not jump
    /** @param {PointerEvent} event */
    const press = (event) => {
      const { place } = plane.under(event);
      const i = this.#pointUnder(event, event.pointerType === "touch" ? GRIP.finger : GRIP.mouse);
      offset = place.map((x, j) => (i < 0 ? 0 : this.state.points[i][j] - x));
      if (i >= 0 || event.target === plane.area) this.#press(place, i);
    };
    surface.onpointerdown = (event) => {
      if (event.button || event.ctrlKey || !event.isPrimary) return;
      this.#held = -1;
      tap = event.pointerType === "touch" && this.#pointUnder(event, GRIP.finger) < 0;
      if (tap) return;
      press(event);
      surface.setPointerCapture(event.pointerId);
      this.#dragging = true;
    };
    surface.onpointermove = (event) => {
      if (!this.#dragging || !event.isPrimary) return;
      this.#move(plane.under(event).place.map((x, j) => x + offset[j]));
    };
    surface.onpointerup = surface.onpointercancel = (event) => {
      if (!event.isPrimary) return;
      if (tap && event.type === "pointerup") press(event);
      tap = this.#dragging = false;
      this.#held = -1;
    };
    // A finger on a point drags it. Anywhere else it must still scroll the page.
    surface.addEventListener("touchstart", (event) => this.#held < 0 || event.preventDefault(), {
      passive: false,
    });
    surface.oncontextmenu = (event) => {
      const i = this.#pointUnder(event, GRIP.mouse);
      if (i < 0) return;
      event.preventDefault();
      event.stopPropagation();
      if (this.#held < 0) this.#remove(i); // a finger that rests on its point also gets here
    };
    surface.onfocus = () => this.#aim(this.#sight);
    surface.onkeydown = (event) => {
      if (isPlain(event) && this.#key(event)) event.preventDefault();
    };
    // JupyterLab would take 1 for "make this cell a heading", and X for "cut it".
    this.node.onkeydown = (event) => {
      if (isPlain(event) && event.key !== "Escape") event.stopPropagation();
    };
  }

  /** Act on a key, and say whether it was one of ours. @param {KeyboardEvent} event */
  #key({ key, shiftKey }) {
    const { points, unit } = this.state;
    const i = this.#sighted();
    let place = this.#sight;
    if (key in ARROWS) {
      place = place.map((x, j) => x + ARROWS[key][j] * unit * (shiftKey ? 0.01 : 0.1));
      this.#move(place);
    } else if (key === "Enter" || key === " ") {
      const picking = this.#held < 0;
      if (picking) this.#press(place, i);
      if (!picking || i < 0) this.#held = -1;
    } else if (key === "Delete" || key === "Backspace") {
      this.#remove(i);
    } else if (/^[np]$/i.test(key)) {
      this.#held = -1;
      place = points.at(/n/i.test(key) ? (i + 1) % points.length : Math.max(i, 0) - 1) ?? place;
    } else if (/^[123]$/.test(key)) {
      this.panel.tools[Number(key) - 1].checked = true;
    } else return false;
    this.#aim(place);
    return true;
  }

  /** The point that is held, or else the one in the sight, or −1. */
  #sighted() {
    return this.#held < 0 ? this.#nearest(this.#sight, 0.05 * this.state.unit) : this.#held;
  }

  /** Put the sight at a place, and tell a screen reader what is there. @param {Point} place */
  #aim(place) {
    this.#sight = this.plane.snapped(place);
    const holding = this.#held >= 0;
    this.plane.sight.replaceChildren(
      this.plane.mark(this.#sight, SIGHT + (holding ? RING : ""), {}),
    );
    const name = this.setup.classes[this.state.points[this.#sighted()]?.[2]];
    const what = name ? `${holding ? "holding " : ""}one of the ${name}` : "no point";
    this.spoken.textContent = `At ${this.#sight.join(", ")}: ${what}.`;
  }
}

/** Ctrl+S and Shift+Enter, for example, are not ours. @param {KeyboardEvent} event */
function isPlain({ ctrlKey, metaKey, altKey, shiftKey, key }) {
  return !(ctrlKey || metaKey || altKey || (shiftKey && key === "Enter"));
}

/** @param {Element} el @param {Setup} setup @param {Shown} shown @param {Host} host */
export function mount(el, setup, shown, host) {
  const playground = new Playground(setup, shown, host);
  el.replaceChildren(playground.node);
  return playground;
}

export default {
  /** @param {{model: any, el: HTMLElement}} view */
  render({ model, el }) {
    const view = Math.random();
    /** @type {Map<number, (reply: any) => void>} */
    const open = new Map();
    const playground = mount(el, model.get("setup"), model.get("shown"), {
      ask: (task, state) =>
        new Promise((resolve, reject) => {
          const id = Math.random();
          open.set(id, ({ answer, error }) => (error ? reject(new Error(error)) : resolve(answer)));
          try {
            model.send({ id, view, task, state });
          } catch {
            reject(new Error("The kernel was restarted. Run this cell again."));
          }
        }),
      waiting: () => "Waiting for the kernel. If it was restarted, run this cell again.",
    });
    model.on("msg:custom", (/** @type {{id: number}} */ reply) => {
      open.get(reply.id)?.(reply);
      open.delete(reply.id);
    });
    // The same playground may be displayed twice.
    model.on("change:shown", () => {
      if (model.get("shown").view !== view) playground.show(model.get("shown"));
    });
  },
};

// What scrolls during an action, and through what.
Bridge.Scrolls = class {
  static #SETTLING_MS = 40;
  /** @type {Map<Element, string>} Scroll events never come in a hidden tab, so the likely scrollers are compared as well. */
  #offsets = new Map();
  /** @type {Map<Element, Link.Trace>} Who last asked each to scroll. */
  #asked = new Map();
  /** @type {Set<Link.Trace>} */
  #told = new Set();
  #lastMoved = -Infinity;

  /** @param {Element} element */
  static #offset(element) {
    return `${Math.round(element.scrollLeft)},${Math.round(element.scrollTop)}`;
  }

  /** @param {Element | null} inner */
  watch(inner) {
    for (const element of Bridge.dom.lineage(inner))
      if (!this.#offsets.has(element)) this.#offsets.set(element, Bridge.Scrolls.#offset(element));
  }

  /** A script asks an element to scroll, or all that are around it. @param {Element} element @param {boolean} reveals */
  noteAsked(element, reveals) {
    const trace = Bridge.tracker.trace();
    for (const scroller of reveals ? Bridge.dom.lineage(element) : [element]) this.#asked.set(scroller, trace);
  }

  /** With no script's asking, it is the browser's answer to what has just run. @param {Element} element @param {Link.Trace} [step] */
  noteMoved(element, step) {
    const { tracker, changes, log } = Bridge;
    const isOwn = changes.scrollsItself(element === document.scrollingElement ? document : element);
    const trace = this.#asked.get(element) ?? step ?? (isOwn ? tracker.rooted('page') : tracker.justAfter());
    // A smooth scroll goes on after the code that began it.
    this.#asked.set(element, trace);
    if (trace.through[0] === 'input') this.#lastMoved = performance.now();
    if (!this.#told.has(trace)) log.add({ kind: 'scrolled' }, trace);
    this.#told.add(trace);
  }

  /** @param {Link.Trace} [step] The step of input that has just gone out. */
  sample(step) {
    for (const [element, before] of this.#offsets) {
      const now = Bridge.Scrolls.#offset(element);
      if (now === before) continue;
      this.#offsets.set(element, now);
      if (step?.through[0] === 'input' && this.#asked.get(element)?.through[0] === 'page') this.#asked.delete(element);
      this.noteMoved(element, step);
    }
  }

  /** @param {Element} element */
  hear(element) {
    if (this.#offsets.has(element)) this.sample();
    else this.noteMoved(element);
  }

  get hasMoved() {
    return this.#told.size > 0;
  }

  get isMoving() {
    return performance.now() - this.#lastMoved < Bridge.Scrolls.#SETTLING_MS;
  }
};

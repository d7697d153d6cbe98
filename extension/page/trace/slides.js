// Panels that an input moves onto the screen or off it. Their rows are the same in either place.
Bridge.Slides = class {
  static #MOST = 40;
  /** @type {Map<Element, boolean>} Whether each was on the screen when it was first measured. */
  #before = new Map();
  #batches = 0;

  /** A panel that jumps is known only if it was measured beforehand. */
  constructor() {
    this.#measure([...document.querySelectorAll('aside,nav,dialog,[role=dialog]')].slice(0, Bridge.Slides.#MOST / 2));
  }

  /** How much of it is on the screen, from 0 to 1. @param {Element} element */
  static #share(element) {
    const { left, right, top, bottom, width, height } = Bridge.dom.box(element);
    /** @type {(from: number, to: number, size: number, room: number) => number} */
    const along = (from, to, size, room) => Math.max(Math.min(to, room) - Math.max(from, 0), 0) / Math.min(size, room);
    // What is in the flow goes up and down with whatever grows above it.
    const isLifted = /fixed|absolute/.test(getComputedStyle(element).position);
    return along(left, right, width, innerWidth) * (isLifted ? along(top, bottom, height, innerHeight) : 1);
  }

  /** @param {Element[]} elements */
  #measure(elements) {
    for (const element of elements) {
      if (this.#before.has(element) || this.#before.size >= Bridge.Slides.#MOST) continue;
      const share = Bridge.Slides.#share(element);
      if (share < 0.2 || share > 0.8) this.#before.set(element, share > 0.8);
    }
  }

  /** The input has just restyled these, so what they animate is still where it was. @param {Element[]} elements */
  hear(elements) {
    if (!elements.length || ++this.#batches > 5) return;
    const animated = document
      .getAnimations()
      .flatMap(({ effect }) => (effect instanceof KeyframeEffect && effect.target) || []);
    this.#measure([...animated, ...elements.slice(0, 5)]);
  }

  /** @returns {Link.Slide | undefined} */
  now() {
    const { dom, rows, changes } = Bridge;
    for (const [element, wasOn] of this.#before) {
      const share = Bridge.Slides.#share(element);
      const row = (wasOn ? share < 0.2 : share > 0.8) && rows.nodes().find((node) => dom.contains(element, node));
      if (row) return { traces: changes.tracesOf(element), id: dom.idOf(row), cameIn: !wasOn };
    }
    return undefined;
  }
};

// Whatever a walk reads that can change without a mutation: styles, boxes, shadow roots, values, focus. If nothing has
// mutated and each of these reads the same again, a new walk would give the same rows, and takes several times longer.
Bridge.ReadCache = (() => {
  const PROPERTIES =
    'backgroundClip backgroundColor content contentVisibility cursor display fontSize opacity overflow overflowX overflowY pointerEvents position scale textDecorationLine textShadow transform transitionDuration transitionProperty verticalAlign visibility webkitTextFillColor webkitTextStrokeWidth';

  /** A computed style that notes what is read of it. */
  class NotedStyle {
    /** @param {CSSStyleDeclaration} live @param {unknown[]} log */
    constructor(live, log) {
      this.live = live;
      this.log = log;
    }
  }
  for (const property of PROPERTIES.split(' ')) {
    Object.defineProperty(NotedStyle.prototype, property, {
      get() {
        const value = this.live[property];
        this.log.push(this.live, property, value);
        return value;
      },
    });
  }

  /** @type {(a: unknown, b: unknown) => boolean} */
  const isSame = (a, b) => a === b || (Array.isArray(a) && Array.isArray(b) && Bridge.dom.isSameList(a, b));

  /** @type {(a: DOMRect, b: DOMRect) => boolean} */
  const isSameBox = (a, b) => a.x === b.x && a.y === b.y && a.width === b.width && a.height === b.height;

  return class {
    /** @type {any[]} A style, a property and its value; then the next three. */
    #styles = [];
    /** @type {[Element, DOMRect][]} */
    #boxes = [];
    /** @type {Element[]} */
    #shadowless = [];
    /** @type {[(reading: Reading) => unknown, unknown][]} */
    #probes = [];

    /** @param {Reading} reading */
    constructor(reading) {
      this.reading = reading;
    }

    /** @type {(element: Element, pseudo?: string) => Style} */
    styleOf = (element, pseudo) => /** @type {any} */ (new NotedStyle(getComputedStyle(element, pseudo), this.#styles));

    /** @param {Element} element */
    box(element) {
      const box = Bridge.dom.box(element);
      this.#boxes.push([element, box]);
      return box;
    }

    /** A shadow root can come, but never go. @param {Element} element @param {string} tag */
    shadow(element, tag) {
      if (!Bridge.dom.mayHost(element, tag)) return null;
      const root = Bridge.dom.shadowOfHost(element);
      if (!root) this.#shadowless.push(element);
      return root;
    }

    /**
     * Any other read. Its result is compared by identity, or an array's item by item.
     * @template T @param {(reading: Reading) => T} read @returns {T}
     */
    probe(read) {
      const result = read(this.reading);
      this.#probes.push([read, result]);
      return result;
    }

    /** @param {Reading} fresh Has entered the same roots. */
    holds(fresh) {
      const styles = this.#styles;
      for (let at = 0; at < styles.length; at += 3) if (styles[at][styles[at + 1]] !== styles[at + 2]) return false;
      return (
        this.#boxes.every(([element, box]) => isSameBox(Bridge.dom.box(element), box)) &&
        this.#shadowless.every((element) => !Bridge.dom.shadowOfHost(element)) &&
        this.#probes.every(([read, result]) => isSame(read(fresh), result))
      );
    }
  };
})();

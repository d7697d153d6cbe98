// Whatever a walk reads that can change without a mutation: styles, boxes, shadow roots, values, focus. If nothing has
// mutated and each of these reads the same again, a new walk would give the same rows, and takes several times longer.
Bridge.ReadCache = (() => {
  /** Each has a function of its own, since a look-up by a variable name takes twice as long. @type {Record<string, (style: CSSStyleDeclaration) => string>} */
  const READERS = {
    backgroundClip: (style) => style.backgroundClip,
    backgroundColor: (style) => style.backgroundColor,
    content: (style) => style.content,
    contentVisibility: (style) => style.contentVisibility,
    cursor: (style) => style.cursor,
    display: (style) => style.display,
    fontSize: (style) => style.fontSize,
    opacity: (style) => style.opacity,
    overflow: (style) => style.overflow,
    overflowX: (style) => style.overflowX,
    overflowY: (style) => style.overflowY,
    pointerEvents: (style) => style.pointerEvents,
    position: (style) => style.position,
    scale: (style) => style.scale,
    textDecorationLine: (style) => style.textDecorationLine,
    textShadow: (style) => style.textShadow,
    transform: (style) => style.transform,
    transitionDuration: (style) => style.transitionDuration,
    transitionProperty: (style) => style.transitionProperty,
    verticalAlign: (style) => style.verticalAlign,
    visibility: (style) => style.visibility,
    webkitTextFillColor: (style) => style.webkitTextFillColor,
    webkitTextStrokeWidth: (style) => style.webkitTextStrokeWidth,
  };

  /** A computed style that notes what is read of it. */
  class NotedStyle {
    /** @param {CSSStyleDeclaration} live @param {unknown[]} log */
    constructor(live, log) {
      this.live = live;
      this.log = log;
    }
  }
  for (const [property, read] of Object.entries(READERS)) {
    Object.defineProperty(NotedStyle.prototype, property, {
      get() {
        const value = read(this.live);
        this.log.push(this.live, read, value);
        return value;
      },
    });
  }

  /** @type {(a: unknown, b: unknown) => boolean} */
  const isSame = (a, b) => a === b || (Array.isArray(a) && Array.isArray(b) && Bridge.dom.isSameList(a, b));

  /** @type {(a: DOMRect, b: DOMRect) => boolean} */
  const isSameBox = (a, b) => a.x === b.x && a.y === b.y && a.width === b.width && a.height === b.height;

  return class {
    /** @type {any[]} A style, a reader and its value; then the next three. */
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

    get #logs() {
      return /** @type {unknown[][]} */ ([this.#styles, this.#boxes, this.#shadowless, this.#probes]);
    }

    /** How far each log has come. Two marks bound the reads of one part of the page. */
    mark() {
      return [this.#styles.length, this.#boxes.length, this.#shadowless.length, this.#probes.length];
    }

    /** @param {Reading} fresh Has entered the same roots. */
    holds(fresh, from = [0, 0, 0, 0], to = this.mark()) {
      const [styles, boxes, shadowless, probes] = [this.#styles, this.#boxes, this.#shadowless, this.#probes];
      for (let at = from[0]; at < to[0]; at += 3) if (styles[at + 1](styles[at]) !== styles[at + 2]) return false;
      for (let at = from[1]; at < to[1]; at++) if (!isSameBox(Bridge.dom.box(boxes[at][0]), boxes[at][1])) return false;
      for (let at = from[2]; at < to[2]; at++) if (Bridge.dom.shadowOfHost(shadowless[at])) return false;
      for (let at = from[3]; at < to[3]; at++) if (!isSame(probes[at][0](fresh), probes[at][1])) return false;
      return true;
    }

    /** Takes another cache's reads as its own. @param {this} other @param {number[]} from @param {number[]} to */
    copy(other, from, to) {
      const theirs = other.#logs;
      for (const [kind, log] of this.#logs.entries())
        for (let at = from[kind]; at < to[kind]; at++) log.push(theirs[kind][at]);
    }

    release() {
      for (const log of this.#logs) log.length = 0;
    }
  };
})();

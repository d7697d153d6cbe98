// An element that the walk is inside of: what its children inherit, and which of them comes next.
Bridge.Place = class {
  /**
   * @param {any} outer The place around it, or null.
   * @param {Element} element @param {Style} style @param {string} display @param {ReadCache} cache
   */
  constructor(outer, element, style, display, cache) {
    this.cache = cache;
    this.outer = outer;
    this.element = element;
    this.style = style;
    this.display = display;
    /** @type {number} */
    this.depth = outer ? outer.depth : 0;
    /** @type {Bounds} What the viewport and the clipping ancestors leave visible. */
    this.bounds = outer ? outer.bounds : Bridge.visibility.viewport();
    /** @type {Element | null} An ancestor that clips its content to nothing. */
    this.collapsed = outer ? outer.collapsed : null;
    /** @type {boolean} Whether anything in here can be in the viewport. Boxes are measured only then. */
    this.onScreen = outer?.onScreen === true;
    /** @type {boolean} */ this.inView = outer?.inView === true;
    /** @type {boolean} */ this.clipped = outer?.clipped === true;
    /** @type {string} The cursor that the element would inherit. */
    this.cursor = outer ? outer.cursor : 'auto';
    /** @type {boolean} */ this.inControl = outer?.inControl === true;
    /** @type {boolean} */ this.disabled = outer?.disabled === true;
    /** @type {boolean} */ this.verbatim = outer?.verbatim === true;
    /** @type {boolean} */ this.faded = outer?.faded === true;
    /** @type {boolean} */ this.struck = outer?.struck === true;
    /** @type {boolean} It is in a layer over the page. */ this.floats = outer?.floats === true;
    /** @type {boolean} It is a row of a list or a table, or in one. */ this.inRow = outer?.inRow === true;
    /** @type {boolean} It, or an element around it, has changed since the last walk. */
    this.restyled = outer?.restyled === true;
    /** @type {{ start: Parameters<Parts['keep']>[0], stamp: number } | undefined} Set for a block that may be kept for the next walk. */
    this.part = undefined;
    /** A sibling has its tag and class. */
    this.repeated = false;
    this.scrolls = false;
    this.isBlock = false;
    /** @type {Attributes} */ this.attributes = {};
    /** How many rows and texts there were before its own. */
    this.firstRow = 0;
    this.firstText = 0;
    this.visible = true;
    this.generates = false;
    /** It is in a control, and holds something that is kept from screen readers. */
    this.hidesText = false;
    /** @type {boolean | undefined} */ this.legible = undefined;
    /** @type {Opened | null} */ this.opened = null;
    /** @type {DOMRect | null} */ this.rect = null;
    /** @type {Node | null} */ this.child = null;
    /** @type {Node[] | null} The children, where they are not simply the element's own. */
    this.listed = null;
    this.index = 0;
  }

  /** All that its children inherit. */
  legacy() {
    const { top, left, bottom, right } = this.bounds;
    const { depth, collapsed, onScreen, inView, clipped, cursor, disabled, faded, struck, floats, inRow, repeated } =
      this;
    return [
      top,
      left,
      bottom,
      right,
      depth,
      collapsed,
      onScreen,
      inView,
      clipped,
      cursor,
      disabled,
      faded,
      struck,
      floats,
      inRow,
      repeated,
    ];
  }

  box() {
    this.rect ??= this.cache.box(this.element);
    return this.rect;
  }

  /** @param {string} tag */
  open(tag) {
    const { element, cache } = this;
    if (tag === 'slot' || tag === 'details') {
      this.listed = cache.probe(({ enter }) => Bridge.dom.children(element, tag, enter));
      return;
    }
    const root = cache.shadow(element, tag);
    if (root) cache.reading.enter(root);
    this.child = Bridge.dom.firstChild(root ?? this.element);
  }

  next() {
    if (this.listed) return this.listed[this.index++] ?? null;
    const { child } = this;
    if (child) this.child = Bridge.dom.nextSibling(child);
    return child;
  }
};

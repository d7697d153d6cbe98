// Where the rows of a reading are, and how their tables number them. host/src/page/grid makes tables of that.
Bridge.placement = (() => {
  const { dom, scrollers } = Bridge;
  const CELL = /^(cell|gridcell|columnheader|rowheader)$/;

  /** How far all around an element is scrolled, and the nearest panes that move it. @typedef {{ x: number, y: number, down?: Element, across?: Element }} Scrolled */

  /** @type {(element: Element, name: string) => number | undefined} */
  function numberAt(element, name) {
    const number = Number(dom.attribute(element, name));
    return Number.isInteger(number) && number > 0 && number < 2 ** 31 ? number : undefined;
  }

  /** A number for its tag and first class, so that no word of the page is in it. @type {(element: Element) => number} */
  const kindOf = (element) =>
    [...`${dom.tag(element)} ${dom.attribute(element, 'class')?.split(' ', 1)[0].slice(0, 80)}`].reduce(
      (hash, letter) => (Math.imul(hash, 31) + letter.charCodeAt(0)) >>> 0,
      0,
    );

  class Survey {
    /** @type {Map<Element, Scrolled>} */
    #inside = new Map();
    /** @type {Map<Element, Link.Pane>} */
    panes = new Map();

    /** @param {Element} element @param {{ x: number, y: number }} origin */
    #addPane(element, { x, y }) {
      const [top, left, width, height, scrollWidth, scrollHeight] = /** @type {const} */ ([
        'scrollTop',
        'scrollLeft',
        'clientWidth',
        'clientHeight',
        'scrollWidth',
        'scrollHeight',
      ]).map((name) => dom.measure(element, name));
      const down = { start: y, offset: top, size: height, length: scrollHeight };
      const across = { start: x, offset: left, size: width, length: scrollWidth };
      this.panes.set(element, { id: dom.idOf(element), down, across });
    }

    /** What holds for an element's children. @param {Element | null} element @returns {Scrolled} */
    inside(element) {
      const unknown = [];
      for (let at = element; at && !this.#inside.has(at); at = dom.parent(at)) unknown.push(at);
      for (const one of unknown.reverse()) this.#inside.set(one, this.#enter(one));
      if (element) return /** @type {Scrolled} */ (this.#inside.get(element));
      const page = scrollers.page();
      this.#addPane(page, { x: 0, y: 0 });
      return { x: scrollX, y: scrollY, down: scrollers.canScroll(page) ? page : undefined };
    }

    /** A pinned column stays where it is. @param {Element} element @param {CSSStyleDeclaration} style @returns {Scrolled} */
    around(element, style = getComputedStyle(element)) {
      const outer = this.inside(dom.parent(element));
      const isPinned = style.position === 'sticky' && (style.left !== 'auto' || style.right !== 'auto');
      return isPinned ? { ...outer, across: undefined } : outer;
    }

    /** @param {Element} element @returns {Scrolled} */
    #enter(element) {
      const style = getComputedStyle(element);
      const outer = this.around(element, style);
      if (style.overflow === 'visible' || element === scrollers.page() || element === document.documentElement)
        return outer;
      const isWide = dom.measure(element, 'scrollWidth') > dom.measure(element, 'clientWidth') + 1;
      const [scrollsDown, scrollsAcross] = [
        scrollers.canScroll(element),
        isWide && /auto|scroll/.test(style.overflowX),
      ];
      const { left, top } = dom.box(element);
      if (scrollsDown || scrollsAcross) this.#addPane(element, { x: left + outer.x, y: top + outer.y });
      return {
        x: outer.x + dom.measure(element, 'scrollLeft'),
        y: outer.y + dom.measure(element, 'scrollTop'),
        down: scrollsDown ? element : outer.down,
        across: scrollsAcross ? element : outer.across,
      };
    }

    /** @param {Row} row @returns {Link.Place} */
    place({ node, role }) {
      const [element, isCell] = [dom.elementOf(node), CELL.test(role)];
      // A text that is all of its element stands for that.
      const isWhole = node === element || !element.firstElementChild;
      const hasBox = isWhole && getComputedStyle(element).display !== 'contents';
      const { left, top, width, height } = hasBox ? dom.box(element) : dom.rangeOf(node).getBoundingClientRect();
      const style = getComputedStyle(element);
      const { x, y, down, across } = this.around(element, style);
      const isNative = element instanceof HTMLTableCellElement;
      const section = role === 'row' ? dom.tag(element.parentElement ?? element) : '';
      return {
        id: dom.idOf(node),
        x: Math.round(left + x),
        y: Math.round(top + y),
        width: Math.round(width),
        height: Math.round(height),
        parent: dom.idOf((isWhole && dom.parent(element)) || element),
        kind: isCell ? 0 : kindOf(element),
        isBold: Number(style.fontWeight) >= 600 || undefined,
        isReversed: style.direction === 'rtl' || undefined,
        section: section === 'thead' ? 'head' : section === 'tfoot' ? 'foot' : undefined,
        row: numberAt(element, 'aria-rowindex') ?? numberAt(element, 'aria-posinset'),
        column: numberAt(element, 'aria-colindex'),
        rowSpan: isNative ? element.rowSpan : numberAt(element, 'aria-rowspan'),
        columnSpan: isNative ? element.colSpan : numberAt(element, 'aria-colspan'),
        rowCount: numberAt(element, 'aria-rowcount') ?? numberAt(element, 'aria-setsize'),
        columnCount: numberAt(element, 'aria-colcount'),
        down: down && dom.idOf(down),
        across: across && dom.idOf(across),
      };
    }
  }

  /** @type {(rows: Row[]) => Link.Layout} */
  function of(rows) {
    const survey = new Survey();
    const places = rows.filter(({ role, depth }, at) => {
      // Most of a large table's texts are alone in their cells.
      const isAlone = CELL.test(rows[at - 1]?.role) && rows[at - 1].depth < depth && !(rows[at + 1]?.depth >= depth);
      return role !== '' || !isAlone;
    });
    return { places: places.map((row) => survey.place(row)), panes: [...survey.panes.values()] };
  }

  return { of };
})();

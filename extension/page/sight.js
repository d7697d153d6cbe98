// What a person could see of an element: hidden, faded or clipped away, and in or out of the viewport.
Bridge.sight = (() => {
  const { box, tag: tagOf } = Bridge.dom;

  /** @type {() => Bounds} */
  const viewport = () => ({ top: 0, left: 0, bottom: innerHeight, right: innerWidth });

  /** @type {(a: Bounds, b: Bounds) => boolean} */
  const overlaps = (a, b) => a.bottom >= b.top && a.top <= b.bottom && a.right >= b.left && a.left <= b.right;

  /** @type {(a: Bounds, b: Bounds) => Bounds} */
  const intersection = (a, b) => ({
    top: Math.max(a.top, b.top),
    left: Math.max(a.left, b.left),
    bottom: Math.min(a.bottom, b.bottom),
    right: Math.min(a.right, b.right),
  });

  /** @type {(element: Element) => boolean} */
  function isShown(element) {
    const { width, height } = box(element);
    return width > 0 && height > 0 && element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
  }

  /**
   * A styled checkbox, radio or file button is an unseen input behind a visible label.
   * @type {(element: Element, labels: Iterable<Element> | null | undefined) => Element | undefined}
   */
  function standIn(element, labels) {
    if (!(element instanceof HTMLInputElement) || !/^(checkbox|radio|file)$/.test(element.type)) return undefined;
    return [...(labels ?? [])].find(isShown);
  }

  /**
   * A transparent element still counts if hovering reveals it, or if it is a field laid over its own drawing.
   * @type {(element: Element, style: CSSStyleDeclaration, reading: Reading) => boolean}
   */
  function isUsableWhileFaded(element, style, reading) {
    if (reading.sheets.revealed.has(element)) return true;
    if (style.pointerEvents === 'none') return false;
    if (reading.sheets.opaque && /opacity|all/.test(style.transitionProperty) && style.transitionDuration !== '0s') return true;
    return /^(input|select|textarea)$/.test(tagOf(element)) && (box(element).width > 0 || element === reading.focused);
  }

  /**
   * Narrows `place` by the element's own clipping. Returns whether the element can be scrolled.
   * @type {(element: Element, style: CSSStyleDeclaration, place: Place) => boolean}
   */
  function clip(element, style, place) {
    const { overflow } = style;
    if (overflow === 'visible' || element === document.documentElement) return false;
    if (element === document.body && getComputedStyle(document.documentElement).overflow === 'visible') return false;
    const rect = box(element);
    if ((rect.width === 0 && style.overflowX !== 'visible') || (rect.height === 0 && style.overflowY !== 'visible')) {
      place.collapsed = element;
    }
    place.bounds = intersection(place.bounds, rect);
    place.clipped = true;
    if (!/auto|scroll/.test(overflow)) return false;
    return element.scrollHeight > element.clientHeight + 4 || element.scrollWidth > element.clientWidth + 4;
  }

  /**
   * Positioned elements can leave the box that clips their parent.
   * @type {(element: Element, style: CSSStyleDeclaration, place: Place) => void}
   */
  function escapeClip(element, style, place) {
    const { position } = style;
    if (position === 'fixed') Object.assign(place, { bounds: viewport(), collapsed: null, clipped: false });
    if (position !== 'absolute' || !place.collapsed || !(element instanceof HTMLElement)) return;
    if (!Bridge.dom.contains(place.collapsed, element.offsetParent)) Object.assign(place, { bounds: viewport(), collapsed: null });
  }

  return { viewport, overlaps, intersection, isShown, standIn, isUsableWhileFaded, clip, escapeClip };
})();

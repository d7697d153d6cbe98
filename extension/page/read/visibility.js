// What a person could see of an element: hidden, faded or clipped away, and in or out of the viewport.
Bridge.visibility = (() => {
  const { box, tag: tagOf } = Bridge.dom;
  /** A table that reuses its rows may draw them out of order, but keeps no more than this many. */
  const MOST_RECYCLED = 200;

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

  /** @type {(bounds: Bounds) => number} */
  const areaOf = ({ left, top, right, bottom }) => Math.max(right - left, 0) * Math.max(bottom - top, 0);
  /** How much of `part` lies within `whole`. @type {(part: Bounds, whole: Bounds) => number} */
  const shareIn = (part, whole) => areaOf(intersection(part, whole)) / areaOf(part);

  /** @type {(element: Element) => boolean} */
  function isShown(element) {
    const { width, height } = box(element);
    return width > 0 && height > 0 && element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
  }

  /** A canvas, or part of an SVG that is too large for an icon. @type {(element: Element) => boolean} */
  function isDrawing(element) {
    const { width, height } = box(Bridge.dom.lineage(element).findLast((outer) => tagOf(outer) === 'svg') ?? element);
    return tagOf(element) === 'canvas' || (element instanceof SVGElement && Math.min(width, height) > 200);
  }

  /**
   * A styled checkbox, radio or file button is an unseen input behind a visible label, and so is an editor's textarea.
   * @type {(element: Element, labels: Iterable<Element> | null | undefined) => Element | undefined}
   */
  function standIn(element, labels) {
    if (!(element instanceof HTMLInputElement) || !/^(checkbox|radio|file)$/.test(element.type))
      return Bridge.drawnEditor.of(element);
    return [...(labels ?? [])].find(isShown);
  }

  /**
   * A transparent element still counts if hovering reveals it, or if it is a field laid over its own drawing.
   * @type {(element: Element, style: Style, reading: { sheets: SheetFacts, focused: Element | null }) => boolean}
   */
  function isUsableWhileFaded(element, style, reading) {
    if (reading.sheets.revealed.has(element)) return true;
    if (style.pointerEvents === 'none') return false;
    if (reading.sheets.opaque && /opacity|all/.test(style.transitionProperty) && style.transitionDuration !== '0s')
      return true;
    return /^(input|select|textarea)$/.test(tagOf(element)) && (box(element).width > 0 || element === reading.focused);
  }

  /**
   * A field that is put far off the page to catch bots or autofill. One that is meant for screen readers has a label,
   * and can be reached by Tab.
   * @type {(field: Element, reading: Reading) => boolean}
   */
  function isDecoy(field, { labels, focused }) {
    const isLabelled = labels.has(field) || field.matches('[aria-label], [aria-labelledby], [title], [placeholder]');
    if (field === focused || (isLabelled && !field.matches('[tabindex^="-"]'))) return false;
    const { right, bottom } = box(field);
    return (right + scrollX < 0 || bottom + scrollY < 0) && Bridge.dom.lineage(field).slice(0, 3).some(isPutFarOff);
  }

  /** @type {(element: Element) => boolean} */
  function isPutFarOff(element) {
    const { position, left, top } = getComputedStyle(element);
    return /absolute|fixed/.test(position) && [left, top].some((edge) => Number.parseFloat(edge) <= -999);
  }

  /**
   * Narrows a place by its element's own clipping. Returns whether the element can be scrolled.
   * @type {(place: Place) => boolean}
   */
  function clip(place) {
    const { element, style, cache } = place;
    const { overflow } = style;
    if (overflow === 'visible' || element === document.documentElement) return false;
    if (element === document.body && cache.styleOf(document.documentElement).overflow === 'visible') return false;
    const rect = place.box();
    if ((rect.width === 0 && style.overflowX !== 'visible') || (rect.height === 0 && style.overflowY !== 'visible')) {
      place.collapsed = element;
    }
    place.bounds = intersection(place.bounds, rect);
    place.clipped = true;
    if (!/auto|scroll/.test(overflow)) return false;
    return cache.probe(
      () => element.scrollHeight > element.clientHeight + 4 || element.scrollWidth > element.clientWidth + 4,
    );
  }

  /**
   * Positioned elements can leave the box that clips their parent, or be in view when their parent is not.
   * @type {(place: Place, measures: boolean) => void}
   */
  function leaveParent(place, measures) {
    const { element, collapsed, cache } = place;
    const { position } = place.style;
    if (position === 'sticky' && place.display === 'table-row') place.onScreen = measures;
    if (position !== 'fixed' && position !== 'absolute') return;
    place.onScreen = measures;
    const isOutside =
      collapsed &&
      element instanceof HTMLElement &&
      !Bridge.dom.contains(
        collapsed,
        cache.probe(() => element.offsetParent),
      );
    if (position === 'fixed' || isOutside)
      Object.assign(place, { bounds: viewport(), collapsed: null, clipped: false });
  }

  /**
   * Spares measuring what is inside a block that lies out of view. Content can overflow downwards, so a block above
   * counts only if it does not.
   * @type {(place: Place, bounds: Bounds) => void}
   */
  function noteOffScreen(place, bounds) {
    const [{ element, cache, clipped }, below] = [place, bounds.bottom + innerHeight];
    // The answer outlasts a shift of the page, which its box would not.
    const side = cache.probe(() => {
      const { top, bottom, height } = box(element);
      const isAbove = bottom < bounds.top && height > 0 && (clipped || top + element.scrollHeight < bounds.top);
      return top > below ? 'below' : isAbove && 'above';
    });
    place.onScreen = !side;
    // The later rows of a long table lie lower still.
    if (side === 'below' && place.display === 'table-row' && place.outer.element.childElementCount > MOST_RECYCLED)
      place.outer.onScreen = false;
  }

  /** @type {(node: Node, place: Place) => boolean} */
  function isTextInView(node, place) {
    const rect = place.box();
    const isVague = rect.height === 0 || (rect.height > innerHeight / 2 && overlaps(rect, place.bounds));
    const { bounds, cache } = place;
    return isVague
      ? cache.probe(() => overlaps(Bridge.dom.rangeOf(node).getBoundingClientRect(), bounds))
      : overlaps(rect, bounds);
  }

  /** @type {(style: Style) => boolean} */
  function isScaledToNothing({ transform, scale }) {
    return (
      (transform !== 'none' && /^matrix\((0, 0,|[^,]*, [^,]*, 0, 0,)/.test(transform)) ||
      (scale !== 'none' && /(^| )0( |$)/.test(scale))
    );
  }

  return {
    viewport,
    overlaps,
    intersection,
    areaOf,
    shareIn,
    isShown,
    isDrawing,
    standIn,
    isUsableWhileFaded,
    isDecoy,
    clip,
    leaveParent,
    noteOffScreen,
    isTextInView,
    isScaledToNothing,
  };
})();

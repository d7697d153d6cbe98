// How far an element's content reaches beyond it, and which of the elements inside do that.
Bridge.overflow = (() => {
  const { dom } = Bridge;
  const MOST_NAMED = 5;

  /** @type {(element: Element) => boolean} */
  const isRoot = (element) => element === document.documentElement;
  /** The root's scrolling is the viewport's, which another element may stand for. @type {(element: Element) => Element} */
  const scrollerOf = (element) => (isRoot(element) ? Bridge.scrollers.page() : element);

  /** How far a box reaches beyond an element, on the side to which its content flows. @type {(outer: Element) => (box: Bounds) => number} */
  function beyond(outer) {
    const [scroller, style] = [scrollerOf(outer), getComputedStyle(outer)];
    const edge = isRoot(outer) ? 0 : dom.box(outer).left + Number.parseFloat(style.borderLeftWidth);
    const left = edge - dom.measure(scroller, 'scrollLeft');
    const right = left + dom.measure(scroller, 'clientWidth');
    const isLeftward = getComputedStyle(isRoot(outer) ? (document.body ?? outer) : outer).direction === 'rtl';
    return (box) => (box.right > box.left ? Math.round(isLeftward ? left - box.left : box.right - right) : 0);
  }

  /**
   * The outermost ones. One whose text alone sticks out counts too. What is fixed makes nothing scroll, and is often
   * meant to lie outside, so it counts only for the page, and only if it begins in view.
   * @type {(outer: Element, overflows: boolean) => [Element, number][]}
   */
  function stickingOut(outer, overflows) {
    const reach = beyond(outer);
    /** @type {[Element, boolean][]} Each with whether what sticks out of it counts. */
    const open = [[outer, overflows]];
    /** @type {Map<Element, number>} */
    const found = new Map();
    for (const [element, counts] of open)
      for (const child of dom.children(element, dom.tag(element), () => {})) {
        if (child instanceof Text && counts && element !== outer) {
          const pixels = reach(dom.rangeOf(child).getBoundingClientRect());
          if (pixels > (found.get(element) ?? 0)) found.set(element, pixels);
        }
        if (!(child instanceof Element) || dom.injected.has(child)) continue;
        const [{ display, position, overflowX, visibility }, box] = [getComputedStyle(child), dom.box(child)];
        const isFixed = position === 'fixed';
        const isInView = () => isRoot(outer) && visibility === 'visible' && reach(box) < box.width - 1;
        if (display === 'none' || (isFixed && !isInView())) continue;
        if (reach(box) <= 0 && (overflowX === 'visible' || child === document.body))
          open.push([child, counts || isFixed]);
        else if (reach(box) > 0 && (counts || isFixed)) found.set(child, reach(box));
      }
    // Generated content has no box to ask, so the innermost element that it widens stands for it.
    /** @type {(element: Element) => number} */
    const contentReach = (element) => {
      const { left, top, bottom } = dom.box(element);
      return reach({ left, top, bottom, right: left + dom.measure(element, 'scrollWidth') });
    };
    const [widened] =
      (overflows && !found.size && open.slice(1).findLast(([element]) => contentReach(element) > 0)) || [];
    if (widened) found.set(widened, contentReach(widened));
    return [...found].sort((a, b) => b[1] - a[1]).slice(0, MOST_NAMED);
  }

  /** @type {(element: Element) => Pick<Link.Styled, 'isRoot' | 'inner' | 'overflow' | 'stickingOut' | 'beyondParent'>} */
  function of(element) {
    const scroller = scrollerOf(element);
    const [width, height] = [dom.measure(scroller, 'clientWidth'), dom.measure(scroller, 'clientHeight')];
    const measured = Math.max(dom.measure(scroller, 'scrollWidth') - width, 0);
    const found = measured || isRoot(element) ? stickingOut(element, measured > 1) : [];
    // A phone's scaling rounds the page's width up.
    const farthest = found[0]?.[1] ?? 0;
    const across = Math.abs(measured - farthest) <= 1 ? farthest : measured;
    const parent = dom.lineage(dom.parent(element)).find((outer) => dom.measure(outer, 'clientWidth') > 0);
    const isFixed = getComputedStyle(element).position === 'fixed';
    return {
      isRoot: isRoot(element),
      inner: [width, height],
      overflow: [across, Math.max(dom.measure(scroller, 'scrollHeight') - height, 0)],
      stickingOut: found.map(([inner, pixels]) => [Bridge.selector.describe(inner), pixels]),
      beyondParent: parent && !isFixed ? beyond(parent)(dom.box(element)) : 0,
    };
  }

  return { of };
})();

// Which elements really scroll.
Bridge.scrollers = (() => {
  const { dom } = Bridge;
  const page = () => document.scrollingElement ?? document.documentElement;

  /** @type {(element: Element) => boolean} */
  function canScroll(element) {
    if (element.scrollHeight <= element.clientHeight + 1) return false;
    if (element !== page())
      return element !== document.body || !isPageOverflow()
        ? /auto|scroll/.test(getComputedStyle(element).overflowY)
        : false;
    const source = isPageOverflow() ? document.body : document.documentElement;
    return !source || !/hidden|clip/.test(getComputedStyle(source).overflowY);
  }

  /** The body's overflow belongs to the viewport, unless the root has one of its own. */
  const isPageOverflow = () => getComputedStyle(document.documentElement).overflowY === 'visible';

  /** @type {(inner: Node | null) => Element} */
  const around = (inner) => dom.lineage(inner).find(canScroll) ?? page();

  /** What a wheel would move over most of the viewport. */
  function main() {
    /** @type {Map<Element, number>} */
    const votes = new Map();
    const spots = [0.5, 0.3, 0.7, 0.1, 0.9];
    const hits = spots.flatMap((down) => spots.map((across) => dom.hit(innerWidth * across, innerHeight * down)));
    const dialog = dom.closest(hits[0], 'dialog,[role=dialog]');
    for (const hit of hits) {
      const scroller = (!dialog || dom.contains(dialog, hit)) && dom.lineage(hit).find(canScroll);
      if (scroller) votes.set(scroller, (votes.get(scroller) ?? 0) + 1);
    }
    const [best] = [...votes].sort((a, b) => b[1] - a[1]);
    return (
      best?.[0] ??
      (canScroll(page())
        ? page()
        : ([...document.querySelectorAll('*')].find((any) => canScroll(any) && Bridge.visibility.isShown(any)) ??
          page()))
    );
  }

  /** The scrolling panes around a node, which show it only in part. @type {(node: Node) => Element[]} */
  const panesAround = (node) =>
    dom.lineage(dom.parent(node)).filter((outer) => outer !== document.scrollingElement && canScroll(outer));

  return { page, canScroll, around, panesAround, main };
})();

// Scrolling whatever really scrolls.
Bridge.scroll = (() => {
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
  const scrollerOf = (inner) => dom.lineage(inner).find(canScroll) ?? page();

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
        : ([...document.querySelectorAll('*')].find((any) => canScroll(any) && Bridge.sight.isShown(any)) ?? page()))
    );
  }

  /** @type {(scroller: Element, way: string | number) => void} */
  function move(scroller, way) {
    const screen = Math.min(scroller.clientHeight, innerHeight) * 0.85;
    const distances = { up: -screen, down: screen, top: -scroller.scrollHeight, bottom: scroller.scrollHeight };
    scroller.scrollBy({ top: typeof way === 'number' ? way : Reflect.get(distances, way), behavior: 'instant' });
  }

  /** @type {(node: Node | null, way: string | number | null, hand: Hand) => Promise<object>} */
  async function scroll(node, way, hand) {
    const scroller = node ? scrollerOf(node) : main();
    Bridge.witness.current()?.watchScroll(node ? dom.elementOf(node) : scroller);
    await hand.step(() => {
      if (way !== null) move(scroller, way);
      else if (node) dom.elementOf(node).scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
      // A hidden tab is sent no scroll events, and lists that draw only their visible rows need one.
      if (document.hidden)
        (scroller === page() ? document : scroller).dispatchEvent(
          new Event('scroll', { bubbles: scroller === page() }),
        );
    });
    await dom.nextFrame();
    const range = scroller.scrollHeight - scroller.clientHeight;
    const isInView =
      !!node &&
      way === null &&
      Bridge.sight.isShown(dom.elementOf(node)) &&
      Bridge.sight.overlaps(dom.box(dom.elementOf(node)), Bridge.sight.viewport());
    return { isInView, scroll: { top: Math.round(Math.abs(scroller.scrollTop)), range } };
  }

  return { canScroll, scrollerOf, main, move, scroll };
})();

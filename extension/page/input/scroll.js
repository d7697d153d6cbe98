// Scrolling a page or a pane.
Bridge.scroll = (() => {
  const { dom, scrollers, visibility } = Bridge;

  /** @type {(scroller: Element, distance: Link.ScrollDistance) => void} */
  function move(scroller, distance) {
    const screen = Math.min(scroller.clientHeight, innerHeight) * 0.85;
    const distances = { up: -screen, down: screen, top: -scroller.scrollHeight, bottom: scroller.scrollHeight };
    scroller.scrollBy({
      top: typeof distance === 'string' ? distances[distance] : distance.pixels,
      behavior: 'instant',
    });
  }

  /** @type {(node: Node | null, distance: Link.ScrollDistance | null, pacer: Pacer) => Promise<Link.ScrollPosition>} */
  async function scroll(node, distance, pacer) {
    const scroller = node ? scrollers.around(node) : scrollers.main();
    Bridge.watch.current()?.scrolls.watch(node ? dom.elementOf(node) : scroller);
    await pacer.step(() => {
      if (distance) move(scroller, distance);
      else if (node) dom.elementOf(node).scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
      // A hidden tab is sent no scroll events, and lists that draw only their visible rows need one.
      if (document.hidden)
        (scroller === scrollers.page() ? document : scroller).dispatchEvent(
          new Event('scroll', { bubbles: scroller === scrollers.page() }),
        );
    });
    await dom.nextFrame();
    const range = scroller.scrollHeight - scroller.clientHeight;
    const showsTarget =
      !!node &&
      !distance &&
      visibility.isShown(dom.elementOf(node)) &&
      visibility.overlaps(dom.box(dom.elementOf(node)), visibility.viewport());
    return { top: Math.round(Math.abs(scroller.scrollTop)), range, showsTarget };
  }

  return { move, scroll };
})();

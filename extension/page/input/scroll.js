// Scrolling a page or a pane.
Bridge.scroll = (() => {
  const { dom, scrollers, visibility } = Bridge;
  const MOST_FRAMES = 12;

  /** @type {(scroller: Element, distance: Link.ScrollDistance) => void} */
  function move(scroller, distance) {
    const screen = Math.min(scroller.clientHeight, innerHeight) * 0.85;
    const distances = { up: -screen, down: screen, top: -scroller.scrollHeight, bottom: scroller.scrollHeight };
    scroller.scrollBy({
      top: typeof distance === 'string' ? distances[distance] : distance.pixels,
      behavior: 'instant',
    });
  }

  /** A hidden tab is sent no scroll events, and lists that draw only their visible rows need one. @type {(scroller: Element) => void} */
  function announce(scroller) {
    const isPage = scroller === scrollers.page();
    if (document.hidden) (isPage ? document : scroller).dispatchEvent(new Event('scroll', { bubbles: isPage }));
  }

  /** Returns after a frame in which the page has drawn nothing more. @type {(pane: Element, to: GestureOf<'seek'>, pacer: Pacer) => Promise<void>} */
  async function seek(pane, { top, left }, pacer) {
    let hasChanged = true;
    const observer = new MutationObserver(() => {
      hasChanged = true;
    });
    observer.observe(pane, { childList: true, characterData: true, subtree: true });
    try {
      await pacer.step(() => {
        pane.scrollTo({ top: top ?? undefined, left: left ?? undefined, behavior: 'instant' });
        announce(pane);
      });
      for (let frame = 0; frame < MOST_FRAMES && hasChanged; frame++) {
        hasChanged = frame === 0;
        await dom.nextFrame();
      }
    } finally {
      observer.disconnect();
    }
  }

  /** @type {(node: Node | null, distance: Link.ScrollDistance | null, pacer: Pacer) => Promise<Link.ScrollPosition>} */
  async function scroll(node, distance, pacer) {
    const scroller = node ? scrollers.around(node) : scrollers.main();
    Bridge.watch.current()?.scrolls.watch(node ? dom.elementOf(node) : scroller);
    await pacer.step(() => {
      if (distance) move(scroller, distance);
      else if (node) dom.elementOf(node).scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
      announce(scroller);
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

  return { move, scroll, seek };
})();

// The page's part in a screenshot: where things are, and hiding what must not be in the picture.
Bridge.screenshot = (() => {
  const { dom } = Bridge;
  const HIDDEN_MS = 15_000;
  /** @type {Animation[]} */
  let animations = [];
  /** @type {Node[]} */
  let hidden = [];
  let hiddenUntil = 0;

  /** @type {(node: Node) => Bounds} */
  function boundsOf(node) {
    const { left, top, right, bottom } =
      node instanceof Element ? dom.box(node) : dom.rangeOf(node).getBoundingClientRect();
    return { left, top, right, bottom };
  }

  /**
   * The part of a node that the panes around it let through.
   * @type {(node: Node) => Bounds}
   */
  const exposedBounds = (node) =>
    Bridge.scrollers
      .panesAround(node)
      .reduce((bounds, pane) => Bridge.visibility.intersection(bounds, dom.box(pane)), boundsOf(node));

  /** A picture may have another site's frame as it was before the hiding, so a blank covers shadows and blurs too. @type {(node: Node) => Bounds} */
  function blankOf(node) {
    const element = dom.elementOf(node);
    const blurs = dom.lineage(element).map((outer) => getComputedStyle(outer).filter.match(/blur\(.*?\)/));
    const lengths = `${getComputedStyle(element).textShadow} ${blurs}`.match(/[\d.]+(?=px)/g) ?? [];
    const [reach, { left, top, right, bottom }] = [3 * Math.max(0, ...lengths.map(Number)), boundsOf(node)];
    const pad = right > left ? reach : 0;
    return { left: left - pad, top: top - pad, right: right + pad, bottom: bottom + pad };
  }

  function show() {
    for (const animation of animations) animation.cancel();
    animations = [];
    hiddenUntil = 0;
  }

  /**
   * An animation hides an element without touching the DOM, follows it if it moves, and ends by itself.
   * @type {(nodes: Node[]) => Promise<void>}
   */
  async function hide(nodes) {
    show();
    hidden = nodes;
    animations = nodes.map((node) => dom.elementOf(node).animate({ opacity: [0, 0] }, HIDDEN_MS));
    hiddenUntil = performance.now() + HIDDEN_MS;
    await dom.nextFrame();
  }

  /** Also those in shadow trees. */
  function* everyElement() {
    /** @type {(Document | ShadowRoot)[]} */
    const roots = [document];
    for (const root of roots) {
      for (const element of root.querySelectorAll('*')) {
        const inner = dom.shadow(element);
        if (inner) roots.push(inner);
        yield element;
      }
    }
  }

  /** @type {(element: Element) => Point} */
  const offsetOf = (element) => ({ x: dom.measure(element, 'scrollLeft'), y: dom.measure(element, 'scrollTop') });

  /** The page, if it is scrolled, and each pane that is. @type {() => ScrolledPane[]} */
  const scrolled = () =>
    [...everyElement()].flatMap((element) => {
      const { x, y } = offsetOf(element);
      return x || y ? { id: dom.idOf(element), x, y } : [];
    });

  /** Whether the page, or a pane that carries what is at a point, is not as it was. @type {(point: Point | null, earlier: ScrolledPane[]) => boolean} */
  function hasScrolled(point, earlier) {
    const around = point ? dom.lineage(dom.hit(point.x, point.y)) : [];
    const fixed = around.findIndex((element) => getComputedStyle(element).position === 'fixed');
    // A field is the same target however its text has moved.
    const panes = around.slice(0, fixed + 1 || undefined).filter((element) => !Bridge.states.isTextField(element));
    return [...panes, Bridge.scrollers.page()].some((pane) => {
      const { x, y } = offsetOf(pane);
      const own = earlier.filter(({ id }) => id === dom.idOf(pane));
      // A pane that was drawn anew may have been put back where it was.
      return !(own.length ? own : [{ x: 0, y: 0 }, ...earlier]).some((was) => was.x === x && was.y === y);
    });
  }

  /** @type {(args: PageCalls['measure']['args']) => Layout} */
  function measure({ ids, frames, withPanes }) {
    const page = Bridge.scrollers.page();
    /** @type {<T>(list: number[], describe: (node: Node) => T) => [number, T][]} */
    const each = (list, describe) =>
      list.flatMap((id) => {
        const node = dom.byId(id);
        return node?.isConnected ? [[id, describe(node)]] : [];
      });
    return {
      width: innerWidth,
      height: innerHeight,
      pageWidth: page.scrollWidth,
      pageHeight: page.scrollHeight,
      scrollX,
      scrollY,
      scrolled: withPanes ? scrolled() : [],
      ratio: devicePixelRatio,
      hidden: document.hidden,
      blanks: hidden.map(blankOf),
      boxes: each(ids, exposedBounds),
      frames: each(frames, (node) => ({ ...Bridge.frames.originOf(dom.elementOf(node)), bounds: boundsOf(node) })),
    };
  }

  /** @type {(node: Node) => boolean} */
  const isSmall = (node) => !dom.childNodes(node).some((inner) => inner instanceof Element && inner.firstElementChild);

  /** @type {(element: Element) => boolean} */
  function showsSecret(element) {
    const { isSecret, isSpelledOut, mask } = Bridge.secrets;
    if (Bridge.states.isTextField(element))
      return !!element.value && (isSecret(element, element.value) || mask(element.value) !== element.value);
    if (element instanceof HTMLSelectElement) return [...element.options].some(({ label }) => mask(label) !== label);
    const parts = dom.childNodes(element);
    return (
      parts.some((node) => node instanceof Text && mask(node.data) !== node.data) ||
      (parts.length < 50 && parts.every(isSmall) && isSpelledOut(parts.map((part) => part.textContent ?? '')))
    );
  }

  /**
   * Every frame element and secret field, whether or not a reading reports it: `aria-hidden` hides nothing from a camera.
   * @type {() => { frames: Element[], fields: Element[] }}
   */
  function sensitive() {
    /** @type {Element[]} */ const frames = [];
    /** @type {Element[]} */ const fields = [];
    // A PDF's viewer is a frame, which shows only that file.
    for (const element of Bridge.files.isPdf() ? [] : everyElement()) {
      if (dom.isFrame(element)) frames.push(element);
      else if (showsSecret(element)) fields.push(element);
    }
    return { frames, fields };
  }

  return { hide, show, measure, hasScrolled, sensitive, isHiding: () => performance.now() < hiddenUntil };
})();

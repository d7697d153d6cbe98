// Finding a point at which input reaches a target, scrolling if need be.
Bridge.aim = (() => {
  const { dom, visibility, states } = Bridge;
  /** @type {ScrollLogicalPosition[]} Later ones get out from under a sticky header or footer. */
  const ALIGNMENTS = ['center', 'end', 'start'];
  const SPOTS = [
    [0.5, 0.5],
    [0.2, 0.5],
    [0.8, 0.5],
    [0.5, 0.15],
    [0.5, 0.85],
  ];
  const CONTROL = 'a[href],button,input,select,textarea,[role=button],[role=link],[role=checkbox],[role=menuitem]';

  /**
   * Points in each visible fragment: a link that wraps has nothing at its bounding box's centre.
   * @type {(node: Node) => Point[]}
   */
  function pointsOf(node) {
    let rects = node instanceof Element ? [...Element.prototype.getClientRects.call(node)] : [];
    if (!rects.some(({ width, height }) => width && height)) rects = [...dom.rangeOf(node).getClientRects()];
    let bounds = visibility.viewport();
    const shown = (/** @type {Bounds} */ rect) => rect.right - rect.left >= 1 && rect.bottom - rect.top >= 1;
    // A long target in a scrolling pane shows only in part.
    const [pane] = Bridge.scrollers.panesAround(node);
    if (pane && rects.some((rect) => shown(visibility.intersection(rect, dom.box(pane)))))
      bounds = visibility.intersection(bounds, dom.box(pane));
    const parts = rects
      .slice(0, 8)
      .map((rect) => visibility.intersection(rect, bounds))
      .filter(shown);
    return SPOTS.flatMap(([across, down]) =>
      parts.map(({ left, right, top, bottom }) => ({
        x: left + (right - left) * across,
        y: top + (bottom - top) * down,
      })),
    );
  }

  /** @type {(element: Element, hit: Element) => boolean} */
  function reaches(element, hit) {
    if (dom.contains(Bridge.drawnEditor.of(element) ?? element, hit)) return true;
    const label = dom.closest(hit, 'label');
    if (label instanceof HTMLLabelElement && label.control === element)
      return !dom.contains(label, dom.closest(hit, CONTROL) ?? null);
    const isPage = (/** @type {Element} */ outer) => outer === document.body || outer === document.documentElement;
    if (!dom.matches(element, CONTROL))
      return !isPage(hit) && dom.contains(hit, element) && getComputedStyle(element).pointerEvents === 'none';
    // A field often lies under its own placeholder or drawing, within one small wrapper.
    if (!dom.matches(element, 'input,select,textarea')) return false;
    const tallest = dom.box(element).height + 48;
    const wrapper = dom
      .lineage(element)
      .slice(1, 4)
      .find((outer) => dom.contains(outer, hit));
    const isOtherControl = !!wrapper && dom.contains(wrapper, dom.closest(hit, CONTROL) ?? null);
    return (
      !!wrapper &&
      !isPage(wrapper) &&
      !isOtherControl &&
      Math.max(dom.box(wrapper).height, dom.box(hit).height) <= tallest
    );
  }

  /**
   * Tries the page as it stands, then each way of scrolling. A refusal leaves the page scrolled as it was.
   * @type {(element: Element, points: () => Point[], scrolls: (() => void)[]) => Promise<Reached>}
   */
  async function reach(element, points, scrolls) {
    const offsets = dom.lineage(element).map((outer) => ({ outer, left: outer.scrollLeft, top: outer.scrollTop }));
    /** @type {Element | undefined} */
    let cover;
    const attempt = () => {
      const hits = points().map((point) => ({ point, hit: dom.hit(point.x, point.y) }));
      const good = hits.filter(({ hit }) => hit && reaches(element, hit));
      cover = hits[0]?.hit ?? cover;
      // The middle of a row or card may be one of its own buttons.
      const isInnerControl = (/** @type {Element | null} */ hit) => {
        const control = dom.closest(hit, CONTROL);
        return !!control && control !== element && dom.contains(element, control);
      };
      return (good.find(({ hit }) => !isInnerControl(hit)) ?? good[0])?.point;
    };
    const here = attempt();
    if (here) return { ...here, scrolled: false };
    for (const scroll of scrolls) {
      scroll();
      if (!attempt()) continue;
      // Scroll handlers may move things.
      await dom.nextFrame();
      const point = attempt();
      if (point) return { ...point, scrolled: true };
    }
    for (const { outer, left, top } of offsets) outer.scrollTo({ left, top, behavior: 'instant' });
    if (!element.isConnected) throw new dom.Refusal('stale_ref', 'is no longer on the page');
    if (!cover) throw new dom.Refusal('not_visible', 'cannot be brought into view');
    const text = document
      .createTreeWalker(cover, NodeFilter.SHOW_TEXT, (node) => (/\S/.test(node.nodeValue ?? '') ? 1 : 3))
      .nextNode();
    throw new dom.Refusal('covered', 'is covered', {
      cover: { doc: dom.doc, lineage: dom.lineage(cover).map(dom.idOf), text: text && dom.idOf(text) },
    });
  }

  /** @type {(element: Element) => (() => void)[]} */
  const alignmentsOf = (element) =>
    ALIGNMENTS.map(
      (block) => () =>
        Element.prototype.scrollIntoView.call(element, { block, inline: 'nearest', behavior: 'instant' }),
    );

  /** @type {(node: Node) => Promise<Reached>} */
  function at(node) {
    const element = dom.elementOf(node);
    const label =
      visibility.isShown(element) && dom.box(element).width > 2
        ? Bridge.drawnEditor.of(element)
        : visibility.standIn(element, Reflect.get(element, 'labels'));
    const style = getComputedStyle(element);
    const isRendered = style.display === 'contents' || element.checkVisibility({ visibilityProperty: true });
    if (!label && !isRendered) throw new dom.Refusal('not_visible', 'is not visible');
    return reach(element, () => pointsOf(label ?? node), alignmentsOf(label ?? element));
  }

  /**
   * Carries a point in a child frame out into this document, checking that nothing here covers it.
   * @type {(frame: Element, inner: Point) => Promise<Reached>}
   */
  function through(frame, inner) {
    const point = () => {
      const { x, y, scale } = Bridge.frames.originOf(frame);
      return { x: x + inner.x * scale, y: y + inner.y * scale };
    };
    const centre = () =>
      Bridge.scrollers.around(dom.parent(frame)).scrollBy({ top: point().y - innerHeight / 2, behavior: 'instant' });
    return reach(frame, () => [point()], [centre, ...alignmentsOf(frame)]);
  }

  /** @type {(element: Element) => void} */
  function requireEnabled(element) {
    const control = dom.closest(element, CONTROL) ?? element;
    if (states.isDisabled(control)) throw new dom.Refusal('disabled', 'is disabled');
  }

  return { at, through, reaches, requireEnabled };
})();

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

  /** @type {(element: Element) => Element} */
  const controlOf = (element) => dom.closest(element, CONTROL) ?? element;

  /** @type {(element: Element, hit: Element | null) => Element | undefined} */
  const innerControl = (element, hit) =>
    [dom.closest(hit, CONTROL)].find((control) => control && control !== element && dom.contains(element, control));

  /** @type {(element: Element) => boolean} */
  function isIcon(element) {
    const { textIndent, fontSize, overflow } = getComputedStyle(element);
    return Math.abs(Number.parseFloat(textIndent)) >= 50 || fontSize === '0px' || overflow === 'hidden';
  }

  /** The texts of an element that are in none of its controls. @type {(element: Element) => Text[]} */
  const ownTexts = (element) =>
    Bridge.words.textsOf(element).filter((text) => /\S/.test(text.data) && !innerControl(element, dom.parent(text)));

  /**
   * Points in each visible fragment: a link that wraps has nothing at its bounding box's centre.
   * @type {(node: Node, words?: Range) => Point[]}
   */
  function pointsOf(node, words) {
    const [element, hasArea] = [dom.elementOf(node), (/** @type {DOMRect} */ { width, height }) => width && height];
    const boxes = [...Element.prototype.getClientRects.call(element)].filter(hasArea);
    let rects = node === element && !words ? boxes : [];
    if (!rects.length) rects = [...(words ?? dom.rangeOf(node)).getClientRects()];
    // An icon's label is often indented out of its box.
    if (
      boxes.length &&
      !rects.filter(hasArea).some((rect) => visibility.overlaps(rect, dom.box(element))) &&
      isIcon(element)
    )
      rects = boxes;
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
      // The middle of a backdrop is its dialog, and that of a row or card may be one of its own buttons.
      const bare = getComputedStyle(element).position === 'fixed' ? good.find(({ hit }) => hit === element) : undefined;
      return (bare ?? good.find(({ hit }) => !innerControl(element, hit)) ?? good[0])?.point;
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
    if (!cover) throw new dom.Refusal('not_visible', 'cannot be brought into view', { isOutOfReach: true });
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

  /** @type {(node: Node, words?: Range) => Promise<Reached>} */
  async function asItStands(node, words) {
    const element = dom.elementOf(node);
    const label =
      visibility.isShown(element) && dom.box(element).width > 2
        ? Bridge.drawnEditor.of(element)
        : visibility.standIn(element, Reflect.get(element, 'labels'));
    const style = getComputedStyle(element);
    const isRendered = style.display === 'contents' || element.checkVisibility({ visibilityProperty: true });
    if (!label && !isRendered) throw new dom.Refusal('not_visible', 'is not visible');
    const holds = node === element && !label && !words && Element.prototype.querySelector.call(element, CONTROL);
    const more = holds ? ownTexts(element).slice(0, 3) : [];
    const points = () => [
      ...pointsOf(label ?? node, label ? undefined : words),
      ...more.flatMap((text) => pointsOf(text)),
    ];
    return reach(element, points, alignmentsOf(label ?? (words ? dom.elementOf(words.startContainer) : element)));
  }

  /** A row's actions may come into reach only under the pointer. @type {(node: Node, words?: Range) => Promise<Reached>} */
  async function at(node, words) {
    try {
      return await asItStands(node, words);
    } catch (refusal) {
      const { reached, undo } = Bridge.hover.rest(dom.elementOf(node));
      const isShown = reached.some((outer) => dom.contains(outer, node));
      const point = isShown && (await asItStands(node, words).catch(() => null));
      if (point) return { ...point, scrolled: true };
      undo();
      throw refusal;
    }
  }

  /** A click on a control inside the target is one on the target only if that has nothing else. @type {(element: Element, point: Point) => void} */
  function requireOwnPoint(element, { x, y }) {
    const inner = innerControl(element, dom.hit(x, y));
    const others = inner ? [...Element.prototype.querySelectorAll.call(element, CONTROL)] : [];
    if (
      inner &&
      others.some((other) => !dom.contains(inner, other) && !dom.contains(other, inner) && visibility.isShown(other))
    )
      throw new dom.Refusal('wrong_target', 'is filled by controls of its own; name one of them');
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
    const control = controlOf(element);
    if (states.isDisabled(control) && !Bridge.autofill.isAwaitedBy(control))
      throw new dom.Refusal('disabled', 'is disabled');
  }

  return { at, pointsOf, through, reaches, controlOf, innerControl, requireOwnPoint, requireEnabled };
})();

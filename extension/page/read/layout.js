// What a page says by its layout alone: layers over it, empty cells, small blocks, and lists that draw only some rows.
Bridge.layout = (() => {
  const { dom, roles, visibility, Outline } = Bridge;
  const LARGEST_BLOCK = 12;
  const ROWS_COMPARED = 30;
  /** Where panels lie on a backdrop, as shares of the viewport. */
  const SPOTS = [
    [0.05, 0.5],
    [0.95, 0.5],
    [0.5, 0.2],
    [0.5, 0.95],
  ];

  /** @type {(element: Element) => number} */
  const shareOfView = (element) => visibility.shareIn(visibility.viewport(), dom.box(element));

  /** @type {(element: Element) => boolean} */
  const isBackdrop = (element) =>
    /(^rgba\(.*,|\/) 0\.\d+\)$/.test(getComputedStyle(element).backgroundColor) && shareOfView(element) > 0.9;

  /** The layer that is on top at a spot. A frame around the whole app is none. @type {(across: number, down: number) => Element | undefined} */
  function layerAt(across, down) {
    const [x, y] = [innerWidth * across, innerHeight * down];
    const isLayer = (/** @type {Element} */ outer) => {
      const { position } = getComputedStyle(outer);
      if (position === 'absolute') return isBackdrop(outer);
      if (position !== 'fixed' || Element.prototype.querySelector.call(outer, 'main, [role=main]')) return false;
      const isBeneath = (/** @type {Element} */ other) =>
        !dom.contains(other, outer) &&
        !dom.contains(outer, other) &&
        (isBackdrop(other) || /\S/.test(other.textContent));
      return isBackdrop(outer) || document.elementsFromPoint(x, y).some(isBeneath);
    };
    return dom.lineage(dom.hit(x, y)).findLast((outer) => !dom.matches(outer, 'html, body, main') && isLayer(outer));
  }

  /** What lies over the middle of the page, and whatever else lies on its backdrop. @type {() => Element[]} */
  function overlays() {
    const middle = layerAt(0.5, 0.5);
    if (!middle) return [];
    const others = shareOfView(middle) > 0.9 ? SPOTS.flatMap(([across, down]) => layerAt(across, down) ?? []) : [];
    return [...new Set([middle, ...others])];
  }

  /** @type {(element?: Element) => boolean} */
  const hasText = (element) => !!element && /\S/.test(element.textContent);

  /** Whether a like row, or the header, has something in an element's column. @type {(cell: Element, row: Element) => boolean} */
  function isFilledElsewhere(cell, row) {
    const [list, column] = [row.parentElement, Array.prototype.indexOf.call(row.children, cell)];
    const others = [list?.previousElementSibling, row.previousElementSibling, row.nextElementSibling];
    for (let other = list?.firstElementChild; other && others.length < ROWS_COMPARED; other = other.nextElementSibling)
      others.push(other);
    return others.some(
      (other) => other?.childElementCount === row.childElementCount && hasText(other.children[column]),
    );
  }

  /** Reports an empty element that holds a column open in a table of `div`s. @type {(place: Place, outline: Outline) => void} */
  function addEmptyCell(place, outline) {
    const { element, outer, cache } = place;
    const beside = element.previousElementSibling ?? element.nextElementSibling;
    if (!beside || !outer || !place.isBlock) return;
    // A grid may hold all its cells itself, with no element for a row.
    const isInGrid =
      !outer.repeated &&
      outer.display === 'grid' &&
      outer.element.childElementCount >= 6 &&
      outline.texts > outer.firstText;
    const isCell = isInGrid
      ? dom.tag(beside) === dom.tag(element) && !element.firstElementChild
      : outer.repeated && cache.probe(() => isFilledElsewhere(element, outer.element));
    if (isCell && place.box().width > 0 && place.box().left !== cache.box(beside).left)
      outline.element(
        element,
        place.depth,
        'cell',
        '',
        (outer.inView ? Outline.IN_VIEW : 0) | (isInGrid ? Outline.REPEATED : 0),
      );
  }

  /** Reports a block of a few words and controls, since its words say what those controls are about. @type {(place: Place, outline: Outline) => void} */
  function addSmallBlock({ element, firstRow, depth }, outline) {
    const count = outline.rows.length - firstRow;
    if (count < 2 || count > LARGEST_BLOCK || element === document.body || element === document.documentElement) return;
    const inner = outline.rows.slice(firstRow);
    const isControl = (/** @type {Row} */ row) =>
      row.flags & Outline.CLICKABLE || (roles.CONTROLS.has(row.role) && (row.role !== 'link' || row === inner.at(-1)));
    const isPart = (/** @type {Row} */ row) => row.role !== 'row' && row.role !== 'listitem' && row.role !== 'main';
    const own = inner.filter((row) => row.depth === depth);
    if (
      own.length > 1 &&
      inner.some(isControl) &&
      own.every(isPart) &&
      inner.some(({ role }) => role === '' || role === 'heading')
    )
      outline.wrap(element, firstRow);
  }

  /** Whether a list has more rows than it has drawn: it says so, or most of its pane is empty. @type {(place: Place, outline: Outline) => boolean} */
  function isVirtualized({ element, attributes, scrolls, firstRow, cache }, { rows }) {
    const inner = () => rows.slice(firstRow + 1);
    const total = Number(attributes['aria-rowcount']);
    if (total && (total < 0 || total > inner().filter(({ role }) => role === 'row').length + 1)) return true;
    if (!scrolls || rows.length - firstRow < 6) return false;
    const height = cache.probe(() => dom.measure(element, 'scrollHeight'));
    if (height < 3 * cache.box(element).height) return false;
    const texts = inner().filter(({ name }) => name);
    const samples = [0, 0.25, 0.5, 0.75, 1].flatMap((share) => texts[Math.floor(share * (texts.length - 1))] ?? []);
    const boxes = samples.map(({ node }) => cache.box(dom.elementOf(node)));
    return (
      texts.length > 4 &&
      Math.max(...boxes.map(({ bottom }) => bottom)) - Math.min(...boxes.map(({ top }) => top)) < height / 2
    );
  }

  return { overlays, addEmptyCell, addSmallBlock, isVirtualized };
})();

// What a page says by its layout alone: layers over it, empty cells, small blocks, and lists that draw only some rows.
Bridge.layout = (() => {
  const { dom, roles, visibility, Outline } = Bridge;
  const LARGEST_BLOCK = 12;
  const ROWS_COMPARED = 30;
  const HEADER = '[role=columnheader], thead th';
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

  /** Whether a layer takes every click on the page under it. */
  const isModal = () => [layerAt(0.02, 0.02), layerAt(0.98, 0.98)].every((layer) => layer && shareOfView(layer) > 0.9);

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

  /** A row with pinned columns may be several elements of one number. @type {(rows: Row[]) => number} */
  const countRows = (rows) =>
    new Set(rows.map(({ node }) => dom.attribute(dom.elementOf(node), 'aria-rowindex') ?? node)).size;

  /** Marks a list that draws only some of its rows. It reuses their elements, so they are ranked as they are drawn. @type {(place: Place, row: Row, outline: Outline) => void} */
  function noteVirtualized(place, row, outline) {
    if (!isVirtualized(place, outline)) return;
    const first = place.firstRow + 1;
    const inner = outline.rows.slice(first);
    const headers = inner.filter(({ role, node }) => role === 'row' && dom.elementOf(node).querySelector(HEADER));
    const total = Number(place.attributes['aria-rowcount']) - countRows(headers);
    row.extra = {
      ...row.extra,
      virtualized: true,
      rowCount: total > 0 && total < 2 ** 31 ? Math.floor(total) : undefined,
    };
    const items = [...inner.entries()].flatMap(([at, { node, role, flags }]) => {
      const isItem = /^(row|listitem|option|treeitem)$/.test(role) || flags & Outline.REPEATED || role === '';
      const element = dom.elementOf(node);
      const isLoose =
        isItem &&
        place.cache.styleOf(element).position === 'absolute' &&
        dom.isAlike(element, element.nextElementSibling ?? element.previousElementSibling);
      return isLoose ? [{ at, top: place.cache.box(element).top }] : [];
    });
    const ranked = items.toSorted((a, b) => a.top - b.top);
    if (ranked.every((item, rank) => item === items[rank])) return;
    for (const [rank, { at }] of ranked.entries()) outline.amend(first + at, { extra: { ...inner[at].extra, rank } });
  }

  /** Whether a list has more rows than it has drawn: it says so, or most of its pane is empty. @type {(place: Place, outline: Outline) => boolean} */
  function isVirtualized({ element, attributes, scrolls, firstRow, cache }, { rows }) {
    const inner = () => rows.slice(firstRow + 1);
    const total = Number(attributes['aria-rowcount']);
    if (total && (total < 0 || total > countRows(inner().filter(({ role }) => role === 'row')) + 1)) return true;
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

  return { overlays, isModal, addEmptyCell, addSmallBlock, noteVirtualized };
})();

// Names an element by its content where its role allows, and drops the rows that the name then stands for.
Bridge.naming = (() => {
  const { dom, names, roles, cues, Outline } = Bridge;
  const LONGEST_NAME = 1000;
  const LONGEST_CLICKABLE_NAME = 80;
  const MOST_ROWS = 40;
  /** What is inside these does not belong to the name of the item that holds them. */
  const SUBMENUS = new Set(['group', 'menu', 'listbox', 'dialog', 'tooltip']);
  const UNNAMED = new Set(['row', 'cell', 'gridcell', 'columnheader', 'rowheader', 'listitem', 'code']);

  /** @type {(row: Row) => boolean} */
  const isControl = (row) => roles.CONTROLS.has(row.role) || !!(row.flags & Outline.CLICKABLE);
  /** An icon that only its looks tell of is no part of a name. @type {(row: Row) => boolean} */
  const isSaid = (row) => (row.role === '' || (row.role === 'img' && !row.extra)) && !isControl(row);

  /** A name less each picture's text that its words already say. @type {(name: string, inner: Row[]) => string} */
  function withoutRepeats(name, inner) {
    const pictures = inner.filter((row) => row.role === 'img' && row.name && !row.extra);
    const words = pictures.length
      ? inner.map((row) => (row.role === 'img' ? '' : names.tidy(row.name).toLowerCase()))
      : [];
    const repeats = pictures.filter((row) => words.includes(row.name.toLowerCase()));
    return repeats.reduce((rest, row) => rest.replace(` ${row.name} `, ' '), name);
  }

  /** @type {(opened: Opened, outline: Outline, keepsText: boolean) => void} */
  function nameByContent({ row, index, from }, outline, keepsText) {
    const inner = outline.rows.slice(index, index + MOST_ROWS);
    // Something to click that holds controls is a row or a card, and reads better as its lines.
    if (row.role === 'clickable' && inner.some(isControl)) return;
    const longest = row.role === 'clickable' ? LONGEST_CLICKABLE_NAME : LONGEST_NAME;
    const content = Outline.masked(names.tidy(withoutRepeats(outline.spoken.slice(from).join(''), inner)));
    const fits = content.length <= longest && inner.length < MOST_ROWS;
    const first = () => inner.find((other) => other.role !== 'img' && /[\p{L}\d]/u.test(other.name))?.name;
    if (content) row.name = fits ? content : names.tidy(first() ?? content).slice(0, longest);
    const isIcon = !content && inner.every((other) => other.role === 'img' && !isControl(other));
    if (isIcon) row.name = inner.find((other) => other.name)?.name ?? '';
    const isAllSaid = fits && !content.includes(Bridge.masker.MASK) && inner.every(isSaid);
    if (isIcon || (isAllSaid && !keepsText)) outline.rows.length = index;
  }

  /** A title or a placeholder; or else, for a control, what may hint at its purpose. @type {(place: Place, opened: Opened, outline: Outline) => void} */
  function nameByLastResort(place, { row, index }, outline) {
    const { element, attributes, cache } = place;
    row.name = cache.reading.survey.name(element, names.lastResort(attributes), () => []);
    if (row.name && Bridge.states.isTextField(element)) row.extra = { ...row.extra, unlabelled: true };
    if (row.name || !isControl(row)) return;
    // An empty link to itself is only a place to jump to.
    const isAnchor =
      row.role === 'link' &&
      !element.childElementCount &&
      dom.attribute(element, 'href') === `#${element.id || attributes.name}`;
    const isHolder = outline.rows.length > index && row.role === 'clickable';
    if (isAnchor) outline.rows.length = index - 1;
    else if (isHolder) return;
    else if (cache.reading.survey.clipsTextOf(element)) row.extra = { ...row.extra, note: 'its text is out of view' };
    else row.extra = { ...row.extra, clues: names.clues(element), colour: cues.colourOf(place, true) };
  }

  /** `keepsText`: a table has to tell written words from a name. @type {(place: Place, opened: Opened, outline: Outline, keepsText: boolean) => void} */
  function close(place, opened, outline, keepsText) {
    const { row, index, from } = opened;
    outline.endRun();
    const wasGiven = row.name !== '';
    if (opened.names) outline.naming--;
    if (opened.names && !wasGiven) {
      const only = !keepsText && outline.rows.length === index + 1 && outline.naming === 0 && outline.rows[index];
      if (only && only.role === '' && only.name.length <= LONGEST_CLICKABLE_NAME && only.name.trim()) {
        // The usual case: a control around one short text. The name is masked with all others.
        row.name = only.extra ? names.tidy(only.name) : only.name.trim();
        outline.rows.length = index;
        outline.spoken.length = 0;
        return;
      }
      nameByContent(opened, outline, keepsText);
    }
    if (!row.name && row.role !== 'generic' && !UNNAMED.has(row.role)) nameByLastResort(place, opened, outline);
    const speaksItsName = row.name && (wasGiven || outline.spoken.length === from);
    if (!outline.naming || speaksItsName || SUBMENUS.has(row.role)) outline.spoken.length = outline.naming ? from : 0;
    if (outline.naming && speaksItsName && !SUBMENUS.has(row.role)) outline.spoken.push(` ${row.name} `);
  }

  return { LONGEST_NAME, LONGEST_CLICKABLE_NAME, UNNAMED, close };
})();

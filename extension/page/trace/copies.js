// Masks what a page copies. That may be a secret which it never shows, so the words at the button have to tell.
Bridge.copies = (() => {
  const { dom, secrets, secretNames: names } = Bridge;
  const LONGEST_LABEL = 100;
  const TALLEST_ROW = 100;
  const PASSWORD = new RegExp(`${names.PASSWORD}|\\b(${names.DIGITS})\\b`, 'i');
  const TOKEN = new RegExp(`${names.TOKEN}|\\bkey\\b`, 'i');

  /** A control's names, and the text of its row. @type {(control: Element | null | undefined) => string} */
  function wordsAt(control) {
    const around = dom.lineage(control ?? null).slice(0, 4);
    const small = around.filter(
      (outer) => outer.textContent.trim().length <= LONGEST_LABEL && dom.box(outer).height <= TALLEST_ROW,
    );
    const row = small.slice(0, small.findIndex((outer) => outer.textContent !== control?.textContent) + 1 || 4);
    const own = row.flatMap((outer) => ['aria-label', 'title', 'id'].map((name) => dom.attribute(outer, name)));
    return names.wordsOf([...own, row.at(-1)?.textContent, control && Bridge.purposes.columnOf(control)].join(' '));
  }

  /** @type {(text: string, control: Element | null | undefined) => Excerpt} */
  function masked(text, control) {
    const [selected, word, label] = [Bridge.selection.now(), text.trim(), wordsAt(control)];
    const part = selected.isEmpty ? { around: '' } : selected.told();
    const isPassword = /^\S+$/.test(word) && !URL.canParse(word) && PASSWORD.test(label);
    if (isPassword && control) secrets.remember(control, word);
    else if (Bridge.tokens.isOpaque(word) && !URL.canParse(word) && TOKEN.test(label)) secrets.rememberToken(word);
    return { text: isPassword || !part ? Bridge.masker.MASK : secrets.mask(text), around: part?.around ?? '' };
  }

  return { masked };
})();

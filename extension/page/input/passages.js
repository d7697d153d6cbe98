// One passage of a field, an editor or a page: finding it, selecting it, and putting another text in its place.
Bridge.passages = (() => {
  const { dom, codeEditor, editing, fill, secrets, states } = Bridge;
  const { MASK } = Bridge.masker;
  const BLANK = '\ufffc';
  const LINES_TOLD = 10;
  /** @typedef {{ text: string, from: number, to: number, select(from: number, to: number): Promise<void> }} Passage */
  /** @type {(() => PageContents) | undefined} Tells how the last one stands now. */
  let check;

  /** The text with its secrets blanked, so that a match cannot confirm a guess at one. @type {(text: string) => string} */
  function withoutSecrets(text) {
    const [first, ...rest] = secrets.mask(text).replaceAll(` (${secrets.HINT})`, '').split(MASK);
    if (!rest.length) return text;
    let clean = text.startsWith(first) ? first : '';
    for (const [at, piece] of rest.entries()) {
      const start = at === rest.length - 1 ? text.lastIndexOf(piece) : text.indexOf(piece, clean.length + 1);
      if (start >= clean.length) clean += text.slice(clean.length, start).replace(/[^\n]/g, BLANK) + piece;
    }
    return clean.padEnd(text.length, BLANK);
  }

  /** An edit may take away the label or the shape by which a secret is known. @type {(field: Element, text: string) => void} */
  function keepSecrets(field, text) {
    const revealed = Bridge.tokens.maskPasswords(text);
    for (const { index, 0: blanks } of withoutSecrets(text).matchAll(/\ufffc+/g)) {
      const secret = text.slice(index, index + blanks.length);
      if (revealed.includes(secret)) secrets.rememberToken(secret);
      else secrets.remember(field, secret);
    }
  }

  /** @type {(clean: string, at: number) => Link.NumberedLine} */
  function lineAt(clean, at) {
    const before = clean.slice(0, at).split('\n');
    const [start, rest] = [before[before.length - 1], clean.slice(at).split('\n', 1)[0]];
    return { number: before.length, column: start.length, text: (start + rest).replace(/\ufffc+/g, MASK) };
  }

  /** A refusal up to which only the caret has moved. @type {(code: Link.Code, message: string, lines?: Link.NumberedLine[]) => Error} */
  const refusal = (code, message, lines) => new dom.Refusal(code, message, { noInputSent: true, lines });

  /**
   * In markup, spaces and line breaks are layout. Words to highlight may be named as they are drawn, in another case.
   * @type {(text: string, words: string, options: { isMarkup: boolean, isLoose: boolean, occurrence?: number | null }) => [number, number]}
   */
  function match(text, words, { isMarkup, isLoose, occurrence }) {
    const [clean, literal] = [
      withoutSecrets(text),
      words.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replaceAll(BLANK, '(?!)'),
    ];
    const pattern = isMarkup ? literal.replace(/\s+/g, '\\s+') : literal;
    const exact = [...clean.matchAll(new RegExp(pattern, 'g'))];
    const found = isLoose && (occurrence || !exact.length) ? [...clean.matchAll(new RegExp(pattern, 'gi'))] : exact;
    const lines = found.slice(0, LINES_TOLD).map(({ index }) => lineAt(clean, index));
    if (found.length > 1 && !occurrence) throw refusal('ambiguous', `has that text ${found.length} times`, lines);
    const one = found[(occurrence ?? 1) - 1];
    if (!one)
      throw refusal('not_found', found.length ? `has that text only ${found.length} times` : 'does not have that text');
    return [one.index, one.index + one[0].length];
  }

  /** @type {(range: Range, pacer: Pacer) => Promise<void>} */
  async function selectRange({ startContainer, startOffset, endContainer, endOffset }, pacer) {
    const element = dom.elementOf(startContainer);
    const receiver = (states.isEditor(element) && editing.fieldOf(element)) || Bridge.focus.focusableAround(element);
    await pacer.step(() => Bridge.focus.moveTo(receiver), 'focus');
    // An editor puts its own selection back as it gets the focus.
    await dom.nextFrame();
    await pacer.step(() => {
      element.scrollIntoView({ block: 'nearest', behavior: 'instant' });
      getSelection()?.setBaseAndExtent(startContainer, startOffset, endContainer, endOffset);
    });
    await dom.nextFrame();
  }

  /** @type {(aimed: Aimed, words: string, isLoose: boolean) => Promise<Passage>} */
  async function find({ node, input, pacer }, words, isLoose) {
    /** @type {(text: string, isMarkup: boolean, select: Passage['select']) => Passage} */
    const within = (text, isMarkup, select) => {
      const [from, to] = match(text, words, { isMarkup, isLoose, occurrence: input.target.occurrence });
      if (node instanceof Element && states.takesText(node)) keepSecrets(node, text);
      return { text, from, to, select };
    };
    if (node instanceof Element && editing.isPlain(node)) {
      if (secrets.isSecret(node, node.value))
        throw refusal('wrong_target', 'holds a secret, which can only be filled whole');
      return within(node.value, false, async (from, to) => {
        const isWhole = to - from === node.value.length;
        if (node.selectionStart === null && !isWhole) throw refusal('wrong_target', 'can only be selected whole');
        await pacer.step(() => Bridge.focus.moveTo(node), 'focus');
        await pacer.step(() => (isWhole ? node.select() : node.setSelectionRange(from, to)));
      });
    }
    if (node instanceof Element && codeEditor.is(node)) {
      const text = await codeEditor.read(node, pacer);
      return within(text, false, async (from, to) => {
        if (!(await codeEditor.select(text, from, to, pacer)))
          throw refusal('unsupported', 'does not let the arrow keys reach that text; unfold it, or fill the whole');
      });
    }
    const { text, rangeOf } = Bridge.words.flatten(node);
    return within(text, true, (from, to) => selectRange(rangeOf(from, to), pacer));
  }

  /** @type {(text: string) => string} */
  const squeezed = (text) => Bridge.masker.withoutInvisible(text).replace(/\s+/g, ' ').trim();

  /** @type {(text: string, at: number, holds: boolean) => PageContents} */
  const told = (text, at, holds) => ({
    kind: 'passage',
    holds,
    line: text.trim().includes('\n') ? lineAt(withoutSecrets(text), at) : undefined,
  });

  /** @type {(aimed: Aimed, words: string) => Promise<void>} */
  async function highlight(aimed, words) {
    const { element, pacer } = aimed;
    const { text, from, to, select } = await find(aimed, words, true);
    await select(from, to);
    // A page's own toolbar for a selection comes up with the button of the mouse.
    const end = dom.elementOf(getSelection()?.focusNode ?? element);
    if (!states.takesText(element) && !dom.closest(end, 'a, button, [role=button]'))
      await pacer.step(() => Bridge.pointer.send(end, 'mouseup', Bridge.pointer.initAt(dom.box(end))));
    const selected = () => {
      if (codeEditor.is(element)) return codeEditor.selected();
      if (!editing.isPlain(element)) return getSelection()?.rangeCount ? String(getSelection()?.getRangeAt(0)) : '';
      return dom.focused() === element
        ? element.value.slice(element.selectionStart ?? 0, element.selectionEnd ?? undefined)
        : '';
    };
    const bare = (/** @type {string} */ part) => part.replace(/\s/g, '');
    check = () => told(states.takesText(element) ? text : '', from, bare(selected()) === bare(text.slice(from, to)));
  }

  /** How much two texts share at their beginnings and their ends, in whole words. @type {(old: string, next: string) => [number, number]} */
  function shared(old, next) {
    const [ours, theirs] = [old, next].map((text) => text.split(/(?=\s)|(?<=\s)/));
    let [head, tail] = [0, 0];
    // One word stays, to carry its formatting over.
    const hasMore = () => ours.length > 1 && theirs.length > 1;
    while (hasMore() && ours[0] === theirs[0]) head += ours.shift() ? (theirs.shift()?.length ?? 0) : 0;
    while (hasMore() && ours.at(-1) === theirs.at(-1)) tail += ours.pop() ? (theirs.pop()?.length ?? 0) : 0;
    return [head, tail];
  }

  /**
   * Puts the new text in before the selected one goes. A link that is emptied is dropped, and so in Firefox is the space
   * beside any such element. Text at a link's very end would land outside it.
   * @type {(field: HTMLElement, text: string, span: [number, number], next: string, isInLink: boolean, pacer: Pacer) => Promise<void>}
   */
  async function addThenDelete(field, text, [from, to], next, isInLink, pacer) {
    const last = [...new Intl.Segmenter().segment(text.slice(from, to))].at(-1)?.index;
    const at = isInLink && last ? from + last : to;
    const select = (/** @type {number} */ start, /** @type {number} */ end) =>
      selectRange(Bridge.words.flatten(field).rangeOf(start, end), pacer);
    if (at < to) await select(from, at);
    await pacer.step(() => getSelection()?.collapseToEnd()).then(dom.nextFrame);
    await fill.overwrite(field, next, pacer);
    await dom.nextFrame();
    const spaced = (/** @type {string} */ part) => part.replace(/\s/g, ' ');
    const expected = at < to ? text.slice(0, at) + next + text.slice(at, to) : text.slice(0, to);
    if (!spaced(Bridge.words.flatten(field).text).startsWith(spaced(expected))) return;
    for (const [start, end] of [
      [at + next.length, to + next.length],
      [from, at],
    ].filter(([start, end]) => start < end)) {
      await select(start, end);
      await fill.overwrite(field, '', pacer);
      await dom.nextFrame();
    }
  }

  /** With trusted input it only selects the passage. @type {(aimed: Aimed, old: string, next: string) => Promise<void>} */
  async function replace(aimed, old, next) {
    const [field, { input, pacer }] = [/** @type {HTMLElement} */ (aimed.element), aimed];
    const { text, from, to, select } = await find(aimed, old, false);
    const [wanted, isCode] = [text.slice(0, from) + next + text.slice(to), codeEditor.is(field)];
    const isMarkup = !isCode && !editing.isPlain(field);
    if (editing.isPlain(field) && field.maxLength >= 0 && wanted.length > field.maxLength)
      throw refusal('bad_value', `takes at most ${field.maxLength} characters`);
    check = () => {
      const now = isMarkup
        ? Bridge.words.flatten(field).text
        : (codeEditor.textOf(field) ?? states.rawValue(field) ?? '');
      return told(now, from, isMarkup ? squeezed(now) === squeezed(wanted) : now === wanted);
    };
    if (input.trusted) return select(from, to);
    if (editing.isPlain(field)) return fill.fill(field, wanted, pacer);
    const [head, tail] = isMarkup ? shared(text.slice(from, to), next) : [0, 0];
    await select(from + head, to - tail);
    const middle = next.slice(head, next.length - tail);
    const isInLink = !!dom.closest(dom.elementOf(getSelection()?.anchorNode ?? field), 'a[href]');
    if (isMarkup && (isInLink || !chrome.dom) && /^.+$/.test(middle))
      await addThenDelete(field, text, [from + head, to - tail], middle, isInLink, pacer);
    else await fill.overwrite(field, middle, pacer);
    await fill.finish(field, pacer, from + next.length);
  }

  function forget() {
    check = undefined;
    codeEditor.forget();
  }

  return { highlight, replace, forget, readBack: () => check?.() };
})();

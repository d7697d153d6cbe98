// Editors that keep most of their text out of the document. None has an interface that every build exposes, but all
// answer arrow keys and a copy. So a copy reads their text, and its length tells where the selection has got to.
Bridge.codeEditor = (() => {
  const { dom, keys } = Bridge;
  const CODES = { ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40, PageUp: 33, PageDown: 34 };
  /** From this many lines on, the way is made in pages. */
  const FAR = 60;
  /** A key takes longer the more is selected, so a long way is made in stages of this many lines. */
  const STAGE = /(?:.*\n){1,250}/y;
  const MOST_ROUNDS = 60;
  /** @type {{ field: Element, text: string } | undefined} The text as it was last read. */
  let known;

  /** CodeMirror 6 is an ordinary editable element, but draws only the lines near the view. @type {(field: Element) => boolean} */
  const is = (field) => !!Bridge.drawnEditor.of(field) || dom.matches(field, '.cm-content');

  const selected = () => String(Bridge.tracker.ask('selected') ?? '').replaceAll('\r\n', '\n');

  /** @type {(pacer: Pacer, key: keyof CODES, times?: number, shiftKey?: boolean) => Promise<void>} */
  async function press(pacer, key, times = 1, shiftKey = false) {
    const stroke = { key, code: key, keyCode: CODES[key], modifiers: { shiftKey } };
    for (let left = times; left > 0; left -= 50)
      await pacer.step(() => {
        for (let count = Math.min(left, 50); count; count--) keys.tap(stroke);
      });
    await dom.nextFrame();
  }

  /** Leaves the caret at the beginning. @type {(field: Element, pacer: Pacer) => Promise<string>} */
  async function read(field, pacer) {
    await pacer.step(() => Bridge.focus.moveTo(field), 'focus');
    await keys.stroke(Bridge.bindings.selectAll(), pacer);
    await dom.nextFrame();
    const copy = await pacer.step(selected);
    await press(pacer, 'ArrowLeft');
    // With nothing to select, an editor copies an empty line.
    known = { field, text: copy === '\n' ? '' : copy };
    return known.text;
  }

  /** @type {(text: string) => number} */
  const linesIn = (text) => text.split('\n').length - 1;

  /**
   * Extends the selection from the caret at `from` to `to`. Wrapped and folded lines make a key's step uncertain, so
   * each round measures. Returns whether it got there.
   * @type {(text: string, from: number, to: number, pacer: Pacer) => Promise<boolean>}
   */
  async function extend(text, from, to, pacer) {
    let [at, linesPerPage, hasOvershot] = [from, 0, false];
    for (let round = 0; at !== to && round < MOST_ROUNDS; round++) {
      const [isForward, way] = [at < to, text.slice(Math.min(at, to), Math.max(at, to))];
      const lines = linesIn(way);
      hasOvershot ||= !isForward && lines === 0;
      if (lines > FAR && isForward)
        await press(pacer, 'PageDown', Math.floor(lines / (linesPerPage || lines) / 2) || 1, true);
      else if (lines && !hasOvershot && round < MOST_ROUNDS / 2)
        await press(pacer, isForward ? 'ArrowDown' : 'ArrowUp', lines, true);
      else
        await press(pacer, isForward ? 'ArrowRight' : 'ArrowLeft', [...new Intl.Segmenter().segment(way)].length, true);
      const copy = await pacer.step(selected);
      if (!text.startsWith(copy, from)) return false;
      if (lines > FAR) linesPerPage ||= linesIn(copy);
      at = from + copy.length;
    }
    return at === to;
  }

  /** Puts the caret at a place in the text that `read` has just given. @type {(text: string, at: number, pacer: Pacer) => Promise<boolean>} */
  async function moveTo(text, at, pacer) {
    for (let [from, to, isThere] = [0, 0, true]; from < Math.min(at, text.length); from = to) {
      STAGE.lastIndex = from;
      to = at >= text.length || !STAGE.test(text) ? at : Math.min(STAGE.lastIndex, at);
      if (to >= text.length) await keys.stroke(Bridge.bindings.selectAll(), pacer);
      else isThere = await extend(text, from, to, pacer);
      await press(pacer, 'ArrowRight');
      if (!isThere) return false;
    }
    return true;
  }

  /** @type {(text: string, from: number, to: number, pacer: Pacer) => Promise<boolean>} */
  const select = async (text, from, to, pacer) => (await moveTo(text, from, pacer)) && extend(text, from, to, pacer);

  /** The text as it was last read, unless the editor has drawn something else since. @type {(field: Element) => string | undefined} */
  function textOf(field) {
    if (known?.field !== field) return undefined;
    const bare = (/** @type {string} */ text) => text.replace(/[\s\p{Default_Ignorable_Code_Point}…]/gu, '');
    const [whole, drawn] = [bare(known.text), Bridge.states.rawValue(field) ?? ''];
    return drawn.split('\n').every((line) => whole.includes(bare(line))) ? known.text : undefined;
  }

  function forget() {
    known = undefined;
  }

  return { is, read, moveTo, select, selected, textOf, forget };
})();

// What is selected, and whether its text may be told: a part of a secret would not be known for one.
Bridge.selection = (() => {
  const { dom, secrets, states } = Bridge;
  const LONGEST = 1 << 20;

  /** @type {(text: Text) => Element | undefined} */
  const blockAround = (text) => dom.lineage(text).find((outer) => getComputedStyle(outer).display !== 'inline');

  /** `sources` are the texts at its ends. @type {(text: string, sources: string[]) => Excerpt | undefined} */
  function excerpt(text, sources) {
    const around = sources.filter((source) => !text.includes(source.trim())).join('\n');
    return around.length <= LONGEST && secrets.mask(around) === around
      ? { text: secrets.mask(text), around }
      : undefined;
  }

  /** @type {(range: Range, text: string) => Excerpt | undefined} */
  function ofRange(range, text) {
    if ([...Bridge.rows.masked()].some((node) => node.isConnected && range.intersectsNode(node))) return undefined;
    const ends = [range.startContainer, range.endContainer].filter((end) => end instanceof Text);
    const blocks = ends.map(blockAround);
    return excerpt(
      text,
      blocks.map((block) => block?.textContent ?? ''),
    );
  }

  /** Where the caret or the selection is, and how much it holds. `told` gives its text, unless that is secret. */
  function now() {
    const field = dom.focused();
    // An editor that draws its own text keeps its selection in an edit context.
    const holder = field && (states.isTextField(field) ? field : Reflect.get(field, 'editContext'));
    if (field && holder) {
      const value = String(holder.value ?? holder.text);
      // A field for a number or an address keeps its offsets to itself.
      const untold = holder.selectionEnd === null && String(getSelection()) === value ? value.length : 0;
      const [start, end] = [holder.selectionStart ?? 0, holder.selectionEnd ?? untold].sort((a, b) => a - b);
      const isSecret = secrets.isSecret(field, holder.value ?? '');
      const told = () => (isSecret ? undefined : excerpt(value.slice(start, end), [value]));
      return {
        place: `${start},${end}`,
        characters: isSecret ? 0 : end - start,
        editable: true,
        isEmpty: start === end,
        told,
      };
    }
    const selection = getSelection();
    const { anchorNode, anchorOffset, focusNode, focusOffset } = selection ?? {};
    const text = String(selection).trim();
    return {
      place: `${anchorNode && dom.idOf(anchorNode)},${anchorOffset},${focusNode && dom.idOf(focusNode)},${focusOffset}`,
      characters: text.length,
      editable: !!field && states.isEditor(field),
      isEmpty: !text,
      told: () => (selection?.rangeCount ? ofRange(selection.getRangeAt(0), text) : undefined),
    };
  }

  return { now, blockAround };
})();

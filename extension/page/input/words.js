// Finds some words among the text of a node, since a run of text may be several things to click.
Bridge.words = (() => {
  const { dom } = Bridge;

  /** @type {(node: Node, most?: number) => Text[]} */
  function textsOf(node, most = 2000) {
    if (node instanceof Text)
      return (Bridge.Outline.joined.get(node) ?? [node])
        .filter((part) => part instanceof Text)
        .filter((part) => part.isConnected);
    const walker = document.createTreeWalker(node, NodeFilter.SHOW_TEXT);
    const texts = [];
    while (texts.length < most && walker.nextNode()) texts.push(/** @type {Text} */ (walker.currentNode));
    return texts.filter((text) => dom.parent(text)?.checkVisibility({ visibilityProperty: true }));
  }

  /**
   * Words that are all of an element's text come before whole words, and those before a part of one.
   * @type {(node: Node, words: string) => { text: Text, range: Range } | undefined}
   */
  function find(node, words) {
    const texts = textsOf(node);
    const wanted = [...words.replace(/\s/g, '')].map((letter) => letter.replace(/[\\^$.*+?()[\]{}|/]/, '\\$&'));
    const whole = texts.map(({ data }) => data).join('');
    const starts = [0];
    for (const { data } of texts) starts.push(starts[starts.length - 1] + data.length);
    /** @type {(at: number) => [Text, number]} */
    const placeOf = (at) => {
      const index = starts.findLastIndex((start) => start <= at);
      return [texts[index], at - starts[index]];
    };
    const matches = [
      ...whole.matchAll(new RegExp(wanted.join('[\\s\\p{Default_Ignorable_Code_Point}]*'), 'giu')),
    ].slice(0, 50);
    const found = matches.map(({ index, 0: { length } }) => {
      const [[text, from], [last, to]] = [placeOf(index), placeOf(index + length - 1)];
      const range = document.createRange();
      range.setStart(text, from);
      range.setEnd(last, to + 1);
      const around = [text.data.slice(0, from), last.data.slice(to + 1)];
      const isWord = !/[\p{L}\p{N}]$/u.test(around[0]) && !/^[\p{L}\p{N}]/u.test(around[1]);
      return { text, range, fit: Number(isWord) + Number(!/[\p{L}\p{N}]/u.test(around.join(''))) };
    });
    const best = found.filter(({ fit }) => found.every((other) => other.fit <= fit));
    const holders = new Set((best.length ? best.map(({ text }) => text) : texts).map(dom.parent));
    if (node instanceof Text && holders.size > 1)
      throw new dom.Refusal('ambiguous', 'cannot be told from the words around it; name it by css= or by X,Y');
    return best[0];
  }

  /** @type {(text: Text) => Element | undefined} */
  const blockOf = (text) =>
    dom.lineage(text).find((outer) => !/^(inline|contents)/.test(getComputedStyle(outer).display));

  /** A node's text as one string, with a line for each block, and the way from places in it to the document and back. @param {Node} node */
  function flatten(node) {
    const texts = textsOf(node, Infinity);
    /** @type {number[]} */
    const starts = [];
    let text = '';
    for (const [at, part] of texts.entries()) {
      const gap = document.createRange();
      gap.setStartAfter(texts[at - 1] ?? part);
      gap.setEndBefore(part);
      if (at && (blockOf(part) !== blockOf(texts[at - 1]) || gap.cloneContents().querySelector('br'))) text += '\n';
      starts.push(text.length);
      const keepsLines = getComputedStyle(dom.elementOf(part)).whiteSpaceCollapse !== 'collapse';
      text += part.data.replace(keepsLines ? /\xa0/g : /[\xa0\n\t]/g, ' ');
    }
    /** @type {(from: number, to: number) => Range} */
    function rangeOf(from, to) {
      const range = document.createRange();
      const [first, last] = [from, Math.max(to - 1, from)].map((at) => starts.findLastIndex((start) => start <= at));
      range.setStart(texts[first], Math.min(from - starts[first], texts[first].length));
      range.setEnd(texts[last], Math.min(to - starts[last], texts[last].length));
      return range;
    }
    return { text, rangeOf, offsetOf: (/** @type {Text} */ part) => starts[texts.indexOf(part)] ?? 0 };
  }

  return { find, textsOf, flatten };
})();

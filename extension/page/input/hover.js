// Stands in for CSS :hover, which only a real pointer sets: a sheet of ours repeats the rules that show or hide things.
Bridge.hover = (() => {
  const { dom, sheets } = Bridge;
  /** It matches every element, and weighs as much as `:hover`. */
  const ANY = ':nth-child(n)';
  /** @type {{ sheet: HTMLStyleElement, reached: Element[] } | null} */
  let current = null;

  /** Puts one sheet in another's place, with no transition to wait for. @type {(next: typeof current) => void} */
  function swap(next) {
    const reached = [...(current?.reached ?? []), ...(next?.reached ?? [])];
    current?.sheet.remove();
    current = next;
    if (next) (document.head ?? document.documentElement).append(next.sheet);
    for (const element of reached.slice(0, 500))
      for (const animation of element.getAnimations()) if (animation instanceof CSSTransition) animation.finish();
  }

  /** @type {(hovered: string) => typeof current} */
  function sheetFor(hovered) {
    const rules = sheets.hoverRules().flatMap(({ selector, declarations }) => {
      const rewritten = selector.replace(/:not\(:hover\)|(?<!\\):hover\b/g, () => hovered);
      const reached = [...document.querySelectorAll(`:is(${rewritten})`)];
      return reached.length ? [{ text: `${rewritten} { ${declarations} }`, reached }] : [];
    });
    if (!rules.length) return null;
    const sheet = Object.assign(document.createElement('style'), {
      textContent: rules.map(({ text }) => text).join('\n'),
    });
    dom.injected.add(sheet);
    return { sheet, reached: rules.flatMap(({ reached }) => reached) };
  }

  /** The page is not marked, so each element is named by its place. @type {(element: Element) => string} */
  function pathsTo(element) {
    const lineage = dom.lineage(element).filter((outer) => Node.prototype.getRootNode.call(outer) === document);
    const steps = lineage.reverse().map((inner, depth) => {
      const siblings = depth ? [...lineage[depth - 1].querySelectorAll(':scope > *')] : [];
      return depth ? `:nth-child(${siblings.indexOf(inner) + 1})` : ':root';
    });
    return `:where(${steps.map((_, depth) => steps.slice(0, depth + 1).join('>'))})${ANY}`;
  }

  /** Rests the pointer on an element. Returns what it has restyled, and what takes it back. @param {Element} element */
  function rest(element) {
    const before = current;
    swap(sheetFor(pathsTo(element)));
    return { reached: [...(before?.reached ?? []), ...(current?.reached ?? [])], undo: () => swap(before) };
  }

  /** The pointer goes to an element. Tells whether it thereby leaves what it had shown. @type {(element?: Element) => boolean} */
  function leaveFor(element) {
    if (!current || (element && current.reached.some((outer) => dom.contains(outer, element)))) return false;
    swap(null);
    return true;
  }

  /** @type {<T>(read: () => T) => T} */
  function everywhere(read) {
    const before = current;
    swap(sheetFor(ANY));
    try {
      return read();
    } finally {
      swap(before);
    }
  }

  return { rest, leaveFor, everywhere };
})();

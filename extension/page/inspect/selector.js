// Naming an element for a developer: a short selector that matches it alone, and where it lies.
Bridge.selector = (() => {
  const { dom } = Bridge;
  /** Frameworks make up ids such as `:r1:`, which the next build does not have. */
  const PLAIN = /^[a-z][\w-]{0,39}$/i;

  /** @type {(element: Element) => string} */
  function ownPart(element) {
    const [id, testId] = ['id', 'data-testid'].map((name) => dom.attribute(element, name) ?? '');
    if (PLAIN.test(id)) return `#${id}`;
    if (PLAIN.test(testId)) return `[data-testid=${testId}]`;
    const classes = (dom.attribute(element, 'class') ?? '').split(/\s+/).filter((name) => PLAIN.test(name));
    return [CSS.escape(dom.tag(element)), ...classes.slice(0, 2)].join('.');
  }

  /** It holds within the element's own document or shadow tree. @type {(element: Element) => string} */
  function of(element) {
    const root = /** @type {Document | ShadowRoot} */ (Node.prototype.getRootNode.call(element));
    const parts = [];
    /** @type {Node | null} */
    let at = element;
    while (at instanceof Element) {
      /** @type {[string, Node | null]} */
      const [own, parent] = [ownPart(at), Reflect.get(Node.prototype, 'parentNode', at)];
      const siblings = dom.childNodes(parent ?? root).filter((node) => node instanceof Element);
      const hasTwin = siblings.filter((sibling) => dom.matches(sibling, own)).length > 1;
      parts.unshift(hasTwin ? `${own}:nth-child(${siblings.indexOf(at) + 1})` : own);
      if (root.querySelectorAll(parts.join(' > ')).length === 1) break;
      at = parent;
    }
    return parts.join(' > ');
  }

  /** @type {(element: Element) => Link.Selected} */
  function describe(element) {
    const { left, top, width, height } = dom.box(element);
    const bounds = /** @type {Link.Selected['bounds']} */ (
      [left, top, width, height].map((px) => Math.round(px * 10) / 10)
    );
    return { key: { doc: dom.doc, id: dom.idOf(element) }, selector: of(element), bounds };
  }

  return { describe };
})();

// CSS selectors, over every root that the last reading entered.
Bridge.query = (() => {
  const { dom } = Bridge;

  /** @type {(selector: string) => Element[]} */
  const all = (selector) => [...Bridge.rows.roots()].flatMap((root) => [...root.querySelectorAll(selector)]);

  /** An agent's selector. Each match is its id and those of its ancestors. @type {(selector: string) => number[][]} */
  function matches(selector) {
    // A selector can test a value attribute letter by letter.
    const probesValue = /\[[^\]]*(value|\\)/i.test(selector);
    if (
      probesValue &&
      all('input[value]').some((field) => Bridge.secrets.isSecret(field, dom.attribute(field, 'value') ?? ''))
    )
      throw new dom.Refusal('unsupported', 'tests values on a page that has secret fields');
    /** @type {Element[]} */
    let found;
    try {
      found = all(selector).filter((element) => !dom.injected.has(element));
    } catch {
      throw new dom.Refusal('bad_value', 'is not a valid selector');
    }
    const shown = found.filter((element) => element.checkVisibility({ visibilityProperty: true }));
    return (shown.length ? shown : found).slice(0, 1000).map((element) => dom.lineage(element).map(dom.idOf));
  }

  /** The ids of the last reading's rows inside a node. @type {(outer: Node) => number[]} */
  const inside = (outer) =>
    Bridge.rows
      .nodes()
      .filter((node) => (Bridge.Outline.joined.get(node) ?? [node]).some((part) => dom.contains(outer, part)))
      .map(dom.idOf);

  /** @type {(id: number, orHidden: boolean) => boolean} */
  function isDetached(id, orHidden) {
    const own = dom.byId(id);
    const node = own && (dom.standsFor.get(own) ?? own);
    return !node?.isConnected || (orHidden && !dom.elementOf(node).checkVisibility({ visibilityProperty: true }));
  }

  /** @type {(selectors?: Link.CaptchaSelectors | null) => Pick<Link.DocReport, 'widgets' | 'solved'>} */
  function captchas(selectors) {
    if (!selectors) return { widgets: [], solved: false };
    const find = (/** @type {string} */ selector) =>
      [...Bridge.rows.roots()].flatMap((root) => Bridge.lookup.all(root, selector));
    const boxes = find(selectors.widgets).filter(Bridge.visibility.isShown).slice(0, 20).map(dom.box);
    return {
      widgets: boxes.map(({ width, height }) => [Math.round(width), Math.round(height)]),
      solved: find(selectors.solved).some((field) => Reflect.get(field, 'value')),
    };
  }

  return { all, matches, inside, isDetached, captchas };
})();

// Searches by tag and attributes, which on a large page take milliseconds each. Only a mutation can change what one
// finds, so it is made again only if something that has mutated could be a new match.
Bridge.lookup = (() => {
  const { dom, mutations } = Bridge;
  const MOST_CHANGES = 100;
  /** @type {Map<Document | ShadowRoot, Map<string, Element[]>>} */
  const results = new Map();
  /** @type {Set<Element>} Those that were added, or whose attributes have changed, since the last search. */
  const changed = new Set();

  function forget() {
    results.clear();
    changed.clear();
  }

  mutations.subscribe((records) => {
    for (const { type, target, addedNodes } of results.size ? records : [])
      for (const node of type === 'attributes' ? [target] : addedNodes)
        if (dom.nodeType(node) === 1) changed.add(/** @type {Element} */ (node));
    if (changed.size > MOST_CHANGES) forget();
  });

  function dropOutdated() {
    const elements = [...changed];
    changed.clear();
    for (const [root, searches] of results) {
      if (!root.isConnected) results.delete(root);
      const own = elements.filter((element) => Node.prototype.getRootNode.call(element) === root);
      for (const selector of searches.keys())
        if (own.some((one) => dom.matches(one, selector) || Element.prototype.querySelector.call(one, selector)))
          searches.delete(selector);
    }
  }

  /** The selector may test nothing but an element's own tag and attributes. @type {(root: Document | ShadowRoot, selector: string) => Element[]} */
  function all(root, selector) {
    mutations.observe(root);
    mutations.flush();
    if (changed.size) dropOutdated();
    const searches = results.get(root) ?? new Map();
    const isStillMatch = (/** @type {Element} */ one) =>
      Node.prototype.getRootNode.call(one) === root && dom.matches(one, selector);
    const found = searches.get(selector)?.filter(isStillMatch) ?? [...root.querySelectorAll(selector)];
    results.set(root, searches.set(selector, found));
    return found;
  }

  return { all, forget };
})();

// What earlier surveys found harmless, kept until something near it changes: judging a whole page takes as long as
// walking it. What was left out or masked is never taken from here.
Bridge.surveyMemo = (() => {
  const { dom } = Bridge;
  /** An element is drawn, paints a box, or has a root that was surveyed; a text is seen. */
  const [DRAWN, PAINTS, HOSTS, SEEN] = [1, 2, 4, 8];
  const MOST_CHANGES = 200;
  /** @type {WeakMap<Node, number>} */
  let flags = new WeakMap();
  /** @type {WeakSet<Node>} What has no blur or dots. A page often lifts those under the pointer or the focus. */
  let clear = new WeakSet();
  /** @type {unknown[]} */
  let attention = [];
  /** @type {Set<Node>} */
  const changed = new Set();
  /** @type {unknown[]} */
  let conditions = [];

  /** @type {(node: Node, flag: number) => boolean} */
  const has = (node, flag) => ((flags.get(node) ?? 0) & flag) !== 0;
  /** @type {(node: Node, flag: number) => void} */
  const add = (node, flag) => void flags.set(node, (flags.get(node) ?? 0) | flag);

  function forget() {
    [flags, clear] = [new WeakMap(), new WeakSet()];
    changed.clear();
  }

  Bridge.mutations.subscribe((records) => {
    for (const { type, target } of records) {
      // A change can cover its siblings, or restyle them.
      changed.add(type === 'childList' ? target : (dom.parent(target) ?? target));
      const root = Node.prototype.getRootNode.call(target);
      if (root instanceof ShadowRoot) changed.add(root.host);
    }
    if (changed.size > MOST_CHANGES) forget();
  });

  /** @param {Node} top */
  function forgetUnder(top) {
    if (top === document || top === document.documentElement || top === document.body) return forget();
    const walker = document.createTreeWalker(top, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
    for (let node = /** @type {Node | null} */ (top); node; node = walker.nextNode()) {
      flags.delete(node);
      clear.delete(node);
    }
  }

  /** Comes before a root's survey. `styling` is its sheets and its frame's setting. @type {(root: Document | ShadowRoot, styling: unknown[]) => void} */
  function refresh(root, styling) {
    if (root instanceof ShadowRoot) {
      if (!has(root.host, HOSTS)) forgetUnder(root);
      return add(root.host, HOSTS);
    }
    Bridge.mutations.flush();
    // These can restyle any part without a mutation.
    const checked = Bridge.lookup.all(root, 'input').filter((box) => dom.matches(box, ':checked'));
    const now = [innerWidth, innerHeight, document.URL, ...styling, ...checked];
    const attended = [dom.focused(), dom.hovered()];
    if (!dom.isSameList(now, conditions)) forget();
    if (!dom.isSameList(attended, attention)) clear = new WeakSet();
    [conditions, attention] = [now, attended];
    for (const node of changed) forgetUnder(node);
    changed.clear();
  }

  return { DRAWN, PAINTS, SEEN, clear: () => clear, has, add, refresh, forget };
})();

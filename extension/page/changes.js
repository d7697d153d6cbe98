// From the first touch of a document: what changed, and whether an input or the page itself changed it.
// Grades are those of causes.js. The host decides what they are worth.
Bridge.changes = (() => {
  const { dom } = Bridge;
  /** @typedef {{ grade: number, at: number, site: Node }} Mark */
  /** @type {WeakMap<Node, Mark>} Nodes that were added, removed or altered. */
  const marks = new WeakMap();
  /** @type {WeakMap<Node, Mark>} Elements whose text changed somewhere inside. */
  const within = new WeakMap();
  /** @type {WeakMap<Node, { count: number, at: number }>} How often the page changed a place by itself. */
  const unprompted = new WeakMap();
  /** @type {Map<Element, string>} Setting a value leaves no mutation, so values are sampled. */
  let values = new Map();
  /** @type {WeakSet<Node>} */
  let observed = new WeakSet();
  let since = 0;
  /** Counts batches of changes. */
  let clock = 0;
  let actionFrom = Infinity;
  let lastSelfRestyle = -1;

  /** @type {(map: WeakMap<Node, Mark>, node: Node, mark: Mark) => void} */
  function put(map, node, mark) {
    const old = map.get(node);
    map.set(node, old && old.at >= actionFrom && old.grade > mark.grade ? { ...old, at: mark.at } : mark);
  }

  /** @type {(site: Node, weight?: number) => void} */
  function noteUnprompted(site, weight = 1) {
    const old = unprompted.get(site);
    if (document.readyState === 'complete' && old?.at !== clock)
      unprompted.set(site, { count: (old?.count ?? 0) + weight, at: clock });
  }

  /** @type {(node: Node) => boolean} */
  const bearsText = (node) =>
    node instanceof Element ? node.hasChildNodes() || dom.tag(node) === 'img' : /\S/.test(node.nodeValue ?? '');

  /** @type {(added: NodeList, removed: NodeList) => boolean} */
  const isRedrawnAlike = (added, removed) =>
    added.length > 0 &&
    added.length === removed.length &&
    [...added].every((node, at) => node.isEqualNode(removed[at]));

  /** @type {(records: MutationRecord[]) => void} */
  function note(records) {
    const relevant = records.filter(({ addedNodes, removedNodes }) => !dom.own.has(addedNodes[0] ?? removedNodes[0]));
    if (!relevant.length) return;
    Bridge.rows.forget();
    clock++;
    const grade = actionFrom === Infinity ? 0 : (Bridge.tracker.ask('grade') ?? 2);
    for (const { type, target, attributeName, addedNodes, removedNodes } of relevant) {
      const mark = { grade, at: clock, site: type === 'characterData' ? (dom.parent(target) ?? target) : target };
      // Drawing the same again is no change, so whoever made the original stays its maker.
      if (isRedrawnAlike(addedNodes, removedNodes))
        for (const [at, node] of addedNodes.entries()) marks.set(node, marks.get(removedNodes[at]) ?? mark);
      else if (grade === 0) noteUnprompted(mark.site);
      const nodes = type === 'childList' ? [...addedNodes, ...removedNodes] : [target];
      for (const node of nodes) put(marks, node, mark);
      if (attributeName && grade === 0) lastSelfRestyle = clock;
      const renames = attributeName ? /^(aria-label|alt|title|role|value)$/.test(attributeName) : nodes.some(bearsText);
      for (let at = renames ? target : null; at && within.get(at)?.at !== clock; at = dom.parent(at))
        put(within, at, mark);
    }
  }

  const observer = new MutationObserver(note);
  // Old values are costly to keep for every attribute, so `type` has an observer of its own.
  const typeObserver = new MutationObserver((records) => {
    for (const { target, oldValue } of records) {
      if (oldValue?.toLowerCase() === 'password' && target instanceof Element) Bridge.purposes.passwords.add(target);
    }
  });
  const noteScroll = (/** @type {Event} */ { target }) => {
    if (actionFrom === Infinity && target instanceof Node) scrolledAt.set(target, performance.now());
  };
  /** @type {WeakMap<Node, number>} */
  const scrolledAt = new WeakMap();

  /** @type {(root: Document | ShadowRoot) => void} */
  function observe(root) {
    if (observed.has(root)) return;
    observed.add(root);
    if (root === document) since = performance.now();
    observer.observe(root, { subtree: true, childList: true, characterData: true, attributes: true });
    typeObserver.observe(root, { subtree: true, attributeFilter: ['type'], attributeOldValue: true });
    addEventListener('scroll', noteScroll, { capture: true, passive: true });
  }

  function rest() {
    observer.disconnect();
    Bridge.rows.forget();
    removeEventListener('scroll', noteScroll, true);
    observed = new WeakSet();
    values = new Map();
  }

  /** @type {(field: Element) => string} */
  const fieldValue = (field) => `${Reflect.get(field, 'checked')} ${Reflect.get(field, 'value')}`;

  /** @type {(grade: number, fields?: Iterable<Element>) => void} */
  function sampleValues(grade, fields = values.keys()) {
    for (const field of fields) {
      const value = fieldValue(field);
      if (value === (values.get(field) ?? value)) continue;
      values.set(field, value);
      put(marks, field, { grade, at: ++clock, site: field });
      if (grade === 0) noteUnprompted(field, 2);
    }
  }

  /**
   * Called at each reading. Returns the moment, for `blame` and `changedSince`.
   * @type {(roots: Iterable<Document | ShadowRoot>) => number}
   */
  function checkpoint(roots) {
    sampleValues(actionFrom === Infinity ? 0 : 1);
    const fields = [...roots].flatMap((root) => [...root.querySelectorAll('input,textarea,select')]);
    values = new Map(fields.slice(0, 2000).map((field) => [field, fieldValue(field)]));
    return clock;
  }

  function beginAction() {
    note(observer.takeRecords());
    sampleValues(0);
    actionFrom = ++clock;
    for (const animation of document.getAnimations()) {
      const target =
        animation.effect instanceof KeyframeEffect && animation.playState === 'running' && animation.effect.target;
      if (target) marks.set(target, { grade: 0, at: clock, site: target });
    }
  }

  function endAction() {
    actionFrom = Infinity;
  }

  /**
   * Who changed a node since a reading: the grade, and whether the page often changes that place by itself.
   * @type {(node: Node, inside: boolean, from: number) => [number, boolean]}
   */
  function blame(node, inside, from) {
    const recent = (/** @type {Mark | undefined} */ mark) => (mark && mark.at > from ? mark : undefined);
    /** @type {(part: Node) => Mark | undefined} */
    const nearest = (part) => [part, ...dom.lineage(part)].map((at) => recent(marks.get(at))).find(Boolean);
    const parts = Bridge.Outline.joined.get(node) ?? [node];
    const direct = inside
      ? [recent(within.get(node))]
      : parts.map((part) => (part instanceof Text ? recent(marks.get(part)) : undefined));
    const found = (direct.some(Boolean) ? direct : parts.map(nearest)).flatMap((mark) => mark ?? []);
    const [mark] = found.sort((a, b) => b.grade - a.grade);
    // No mutation on the way up: a selector elsewhere, such as a checked box's sibling, did it.
    if (!mark) return [lastSelfRestyle > from ? 1 : 2, false];
    return [mark.grade, (unprompted.get(mark.site)?.count ?? 0) >= 2];
  }

  return {
    observe,
    rest,
    catchUp: () => note(observer.takeRecords()),
    checkpoint,
    sampleValues,
    beginAction,
    endAction,
    blame,
    clock: () => clock,
    watchedMs: () => performance.now() - since,
    /** @type {(node: Node, from: number) => boolean} */
    changedSince: (node, from) => (within.get(node)?.at ?? -1) > from,
    /** @type {(node: Node) => boolean} */
    scrollsItself: (node) => performance.now() - (scrolledAt.get(node) ?? -Infinity) < 3000,
  };
})();

// From the first touch of a document: what changed, and whether an input or the page itself changed it.
// The host decides what each cause is worth.
Bridge.changes = (() => {
  const { dom, Cause } = Bridge;
  /** @typedef {{ cause: Link.Cause, at: number, place: Node }} Mark */
  /** @type {WeakMap<Node, Mark>} Nodes that were added, removed or altered. */
  const marks = new WeakMap();
  /** @type {WeakMap<Node, Mark>} Elements whose text changed somewhere inside. */
  const within = new WeakMap();
  /** @type {WeakMap<Node, { count: number, at: number }>} How often the page changed a place by itself. */
  const unprompted = new WeakMap();
  /** @type {Map<Element, string>} Setting a value leaves no mutation, so values are sampled. */
  let values = new Map();
  /** Counts batches of changes. */
  let clock = 0;
  let actionFrom = Infinity;
  let lastSelfRestyle = -1;

  /** @type {(map: WeakMap<Node, Mark>, node: Node, mark: Mark) => void} */
  function put(map, node, mark) {
    const old = map.get(node);
    map.set(node, old && old.at >= actionFrom && old.cause > mark.cause ? { ...old, at: mark.at } : mark);
  }

  /** @type {(place: Node, weight?: number) => void} */
  function noteUnprompted(place, weight = 1) {
    const old = unprompted.get(place);
    if (document.readyState === 'complete' && old?.at !== clock)
      unprompted.set(place, { count: (old?.count ?? 0) + weight, at: clock });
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
    clock++;
    const cause = actionFrom === Infinity ? Cause.Page : (Bridge.tracker.ask('cause') ?? Cause.FollowUp);
    for (const { type, target, attributeName, addedNodes, removedNodes } of records) {
      const mark = { cause, at: clock, place: type === 'characterData' ? (dom.parent(target) ?? target) : target };
      // Drawing the same again is no change, so whoever made the original stays its maker.
      if (isRedrawnAlike(addedNodes, removedNodes))
        for (const [at, node] of addedNodes.entries()) marks.set(node, marks.get(removedNodes[at]) ?? mark);
      else if (cause === Cause.Page) noteUnprompted(mark.place);
      const nodes = type === 'childList' ? [...addedNodes, ...removedNodes] : [target];
      for (const node of nodes) put(marks, node, mark);
      if (attributeName && cause === Cause.Page) lastSelfRestyle = clock;
      const renames = attributeName ? /^(aria-label|alt|title|role|value)$/.test(attributeName) : nodes.some(bearsText);
      for (let at = renames ? target : null; at && within.get(at)?.at !== clock; at = dom.parent(at))
        put(within, at, mark);
    }
  }

  Bridge.mutations.subscribe(note);

  const noteScroll = (/** @type {Event} */ { target }) => {
    if (actionFrom === Infinity && target instanceof Node) scrolledAt.set(target, performance.now());
  };
  /** @type {WeakMap<Node, number>} */
  const scrolledAt = new WeakMap();

  function forget() {
    removeEventListener('scroll', noteScroll, true);
    values = new Map();
  }

  /** @type {(field: Element) => string} */
  const fieldValue = (field) => `${Reflect.get(field, 'checked')} ${Reflect.get(field, 'value')}`;

  /** @type {(cause: Link.Cause, fields?: Iterable<Element>) => void} */
  function sampleValues(cause, fields = values.keys()) {
    for (const field of fields) {
      const value = fieldValue(field);
      if (value === (values.get(field) ?? value)) continue;
      values.set(field, value);
      put(marks, field, { cause, at: ++clock, place: field });
      if (cause === Cause.Page) noteUnprompted(field, 2);
    }
  }

  /**
   * Called at each reading. Returns the moment, for `attribute` and `changedSince`.
   * @type {(roots: Iterable<Document | ShadowRoot>) => number}
   */
  function checkpoint(roots) {
    addEventListener('scroll', noteScroll, { capture: true, passive: true });
    sampleValues(actionFrom === Infinity ? Cause.Page : Cause.Coincident);
    const fields = [...roots].flatMap((root) => [...root.querySelectorAll('input,textarea,select')]);
    values = new Map(fields.slice(0, 2000).map((field) => [field, fieldValue(field)]));
    return clock;
  }

  function beginAction() {
    Bridge.mutations.flush();
    sampleValues(Cause.Page);
    actionFrom = ++clock;
    for (const animation of document.getAnimations()) {
      const target =
        animation.effect instanceof KeyframeEffect && animation.playState === 'running' && animation.effect.target;
      if (target) marks.set(target, { cause: Cause.Page, at: clock, place: target });
    }
  }

  function endAction() {
    actionFrom = Infinity;
  }

  /**
   * Who changed a node since a reading.
   * @type {(node: Node, inside: boolean, from: number) => Link.Attribution}
   */
  function attribute(node, inside, from) {
    const recent = (/** @type {Mark | undefined} */ mark) => (mark && mark.at > from ? mark : undefined);
    /** @type {(part: Node) => Mark | undefined} */
    const nearest = (part) => [part, ...dom.lineage(part)].map((at) => recent(marks.get(at))).find(Boolean);
    const parts = Bridge.Outline.joined.get(node) ?? [node];
    const direct = inside
      ? [recent(within.get(node))]
      : parts.map((part) => (part instanceof Text ? recent(marks.get(part)) : undefined));
    const found = (direct.some(Boolean) ? direct : parts.map(nearest)).flatMap((mark) => mark ?? []);
    const [mark] = found.sort((a, b) => b.cause - a.cause);
    // No mutation on the way up: a selector elsewhere, such as a checked box's sibling, did it.
    if (!mark) return { cause: lastSelfRestyle > from ? Cause.Coincident : Cause.FollowUp, selfUpdating: false };
    return { cause: mark.cause, selfUpdating: (unprompted.get(mark.place)?.count ?? 0) >= 2 };
  }

  return {
    forget,
    checkpoint,
    sampleValues,
    beginAction,
    endAction,
    attribute,
    clock: () => clock,
    /** @type {(node: Node, from: number) => boolean} */
    changedSince: (node, from) => (within.get(node)?.at ?? -1) > from,
    /** @type {(node: Node) => boolean} */
    scrollsItself: (node) => performance.now() - (scrolledAt.get(node) ?? -Infinity) < 3000,
  };
})();

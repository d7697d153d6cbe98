// From the first touch of a document: what changed, and through what. The host decides what each trace is worth.
Bridge.changes = (() => {
  const { dom, log, tracker } = Bridge;
  /** @typedef {{ traces: Link.Trace[], at: number, place: Node }} Mark */
  /** @type {WeakMap<Node, Mark>} Nodes that were added, removed or altered. */
  const marks = new WeakMap();
  /** @type {WeakMap<Node, Mark>} Elements whose text changed somewhere inside. */
  const within = new WeakMap();
  /** @type {WeakMap<Node, { count: number, at: number }>} How often the page changed a place by itself. */
  const unprompted = new WeakMap();
  /** @type {WeakMap<Node, number>} */
  const scrolledAt = new WeakMap();
  /** @type {Map<Element, string>} Setting a value leaves no mutation, so values are sampled. */
  let values = new Map();
  /** @type {Map<Link.Trace, { clock: number, at: number }>} The last change through each trace that is not yet in the log. */
  const news = new Map();
  /** Counts batches of changes. */
  let clock = 0;
  let actionFrom = Infinity;
  /** The clock at the latest reading, and at the one before the action. */
  let [readAt, from] = [0, 0];
  /** The clock when anything but the input last changed an attribute. */
  let lastOtherRestyle = -1;
  /** @type {Link.Trace | undefined} The input's latest change. */
  let lastOfInput;
  /** @type {{ onRestyle(elements: Element[]): void }} Hears of the attributes that the input changes. */
  const hooks = { onRestyle() {} };

  /** Within one action a node keeps the traces of all its changes. @type {(map: WeakMap<Node, Mark>, node: Node, mark: Mark) => void} */
  function put(map, node, mark) {
    const old = map.get(node);
    const others = old && old.at >= actionFrom ? old.traces.filter((trace) => !mark.traces.includes(trace)) : [];
    map.set(node, others.length ? { ...mark, traces: [...others, ...mark.traces] } : mark);
  }

  /** @type {(place: Node, weight?: number) => void} */
  function noteUnprompted(place, weight = 1) {
    const old = unprompted.get(place);
    if (document.readyState === 'complete' && old?.at !== clock)
      unprompted.set(place, { count: (old?.count ?? 0) + weight, at: clock });
  }

  /** Begins a batch. Tells whether the page made it by itself. @type {(trace: Link.Trace) => boolean} */
  function tick(trace) {
    const isEarlier = trace.action !== tracker.rooted('page').action;
    const isOfInput = trace.through[0] === 'input' && !isEarlier;
    clock++;
    if (actionFrom === Infinity) return true;
    news.set(trace, { clock, at: Date.now() });
    if (isOfInput) lastOfInput = trace;
    return isEarlier || /^(page|person|pointerMove)$/.test(trace.through[0]);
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
    const trace = actionFrom === Infinity ? tracker.rooted('page') : tracker.trace();
    const [traces, isOwn] = [[trace], tick(trace)];
    for (const { type, target, attributeName, addedNodes, removedNodes } of records) {
      const mark = { traces, at: clock, place: type === 'characterData' ? (dom.parent(target) ?? target) : target };
      // Drawing the same again is no change, so whoever made the original stays its maker.
      if (isRedrawnAlike(addedNodes, removedNodes))
        for (const [at, node] of addedNodes.entries()) marks.set(node, marks.get(removedNodes[at]) ?? mark);
      else if (isOwn) noteUnprompted(mark.place);
      const nodes = type === 'childList' ? [...addedNodes, ...removedNodes] : [target];
      for (const node of nodes) put(marks, node, mark);
      if (attributeName && trace !== lastOfInput) lastOtherRestyle = clock;
      const renames = attributeName ? /^(aria-label|alt|title|role|value)$/.test(attributeName) : nodes.some(bearsText);
      for (let at = renames ? target : null; at && within.get(at)?.at !== clock; at = dom.parent(at))
        put(within, at, mark);
    }
    if (trace !== lastOfInput) return;
    hooks.onRestyle(
      records.flatMap(({ attributeName, target }) => (attributeName && target instanceof Element ? target : [])),
    );
    if (trace.through.length > 1) log.stir();
  }

  Bridge.mutations.subscribe(note);

  const noteScroll = (/** @type {Event} */ { target }) => {
    if (actionFrom === Infinity && target instanceof Node) scrolledAt.set(target, performance.now());
  };

  function forget() {
    removeEventListener('scroll', noteScroll, true);
    values = new Map();
  }

  /** Says through what elements have changed that show no mutation. @type {(elements: Element[], trace: Link.Trace) => void} */
  function mark(elements, trace) {
    for (const place of elements) put(marks, place, { traces: [trace], at: clock, place });
  }

  /** The same, as a change of its own. @type {(elements: Element[], trace: Link.Trace, weight?: number) => void} */
  function touch(elements, trace, weight = 1) {
    if (elements.length && tick(trace)) for (const element of elements) noteUnprompted(element, weight);
    mark(elements, trace);
  }

  /** @type {(field: Element) => string} */
  const fieldValue = (field) => `${Reflect.get(field, 'checked')} ${Reflect.get(field, 'value')}`;

  /** @type {(trace: Link.Trace, fields?: Iterable<Element>) => void} */
  function sampleValues(trace, fields = values.keys()) {
    for (const field of fields) {
      const value = fieldValue(field);
      if (value === (values.get(field) ?? value)) continue;
      values.set(field, value);
      touch([field], trace, 2);
    }
  }

  /**
   * Called at each reading. Returns the moment, for `changedSince`.
   * @type {(roots: Iterable<Document | ShadowRoot>) => number}
   */
  function checkpoint(roots) {
    addEventListener('scroll', noteScroll, { capture: true, passive: true });
    if (actionFrom === Infinity) sampleValues(tracker.rooted('page'));
    else log.hooks.survey();
    const fields = [...roots].flatMap((root) => Bridge.lookup.all(root, 'input,textarea,select'));
    values = new Map(fields.slice(0, 2000).map((field) => [field, fieldValue(field)]));
    readAt = clock;
    return clock;
  }

  function beginAction() {
    sampleValues(tracker.rooted('page'));
    [actionFrom, from, lastOfInput] = [++clock, readAt, undefined];
    news.clear();
    for (const { effect, playState } of document.getAnimations())
      if (effect instanceof KeyframeEffect && playState === 'running' && effect.target)
        mark([effect.target], tracker.rooted('page'));
  }

  function endAction() {
    actionFrom = Infinity;
  }

  /** @type {(found: Mark | undefined) => Mark | undefined} */
  const recent = (found) => (found && found.at > from ? found : undefined);

  /** The mark of a node, or of the nearest around it that has one. @type {(node: Node, known: Map<Node, Mark | undefined>) => Mark | undefined} */
  function nearest(node, known) {
    const trail = [];
    let at = /** @type {Node | null} */ (node);
    for (; at && !known.has(at) && !recent(marks.get(at)); at = dom.parent(at)) trail.push(at);
    const found = at ? (known.get(at) ?? recent(marks.get(at))) : undefined;
    for (const passed of trail) known.set(passed, found);
    return found;
  }

  /** @type {(found: Mark) => boolean} */
  const isSelfUpdating = ({ place }) => (unprompted.get(place)?.count ?? 0) >= 2;

  /** Through what each row has changed since the reading before the action. @type {(rows: Iterable<Node>) => Link.ChangeTraces[]} */
  function marksOf(rows) {
    /** @type {Map<string, Link.ChangeTraces>} */
    const groups = new Map();
    /** @type {Map<Mark, Link.ChangeTraces>} */
    const byMark = new Map();
    /** @type {(found: Mark[]) => Link.ChangeTraces} */
    function groupOf(found) {
      const known = found.length === 1 && byMark.get(found[0]);
      if (known) return known;
      const [traces, selfUpdating] = [[...new Set(found.flatMap((one) => one.traces))], found.every(isSelfUpdating)];
      const key = JSON.stringify([traces, selfUpdating]);
      const group = groups.get(key) ?? { traces, selfUpdating, nodes: [], reworded: [] };
      groups.set(key, group);
      if (found.length === 1) byMark.set(found[0], group);
      return group;
    }
    const known = new Map();
    for (const node of rows) {
      const parts = Bridge.Outline.joined.get(node) ?? [node];
      const direct = parts.flatMap((part) => (part instanceof Text && recent(marks.get(part))) || []);
      const found = direct.length ? direct : parts.flatMap((part) => nearest(part, known) ?? []);
      const inside = recent(within.get(node));
      if (found.length) groupOf([...new Set(found)]).nodes.push(dom.idOf(node));
      if (inside) groupOf([inside]).reworded.push(dom.idOf(node));
    }
    return [...groups.values()];
  }

  /** With no mutation on the way up, a selector elsewhere did it. @type {(hover?: Link.Trace) => Link.Trace} */
  function unmarked(hover) {
    const trace = lastOtherRestyle > from ? undefined : (lastOfInput ?? hover);
    return trace ? tracker.via(trace, 'style') : tracker.rooted('unknown');
  }

  /** @type {(element: Element) => Link.Trace[]} */
  function tracesOf(element) {
    const found = nearest(element, new Map());
    const isRestless = found && isSelfUpdating(found) && found.traces.some(({ through }) => through[0] === 'page');
    return isRestless ? [] : (found?.traces ?? [unmarked()]);
  }

  function takeNews() {
    const taken = [...news];
    news.clear();
    return taken;
  }

  return {
    hooks,
    ...{ forget, checkpoint, sampleValues, beginAction, endAction, mark, touch, marksOf, unmarked, tracesOf, takeNews },
    /** @type {(node: Node, since: number) => boolean} */
    changedSince: (node, since) => (within.get(node)?.at ?? -1) > since,
    /** @type {(node: Node) => boolean} */
    scrollsItself: (node) => performance.now() - (scrolledAt.get(node) ?? -Infinity) < 3000,
  };
})();

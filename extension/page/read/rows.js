// A document's rows: those of the last walk if its read cache proves them still true, else those of a new one,
// which takes over the parts of the last that have not changed.
Bridge.rows = (() => {
  /** @typedef {{ rows: string, modal: boolean, cut?: string, unseen: number, frames: [Element, FrameSetting][], masked: Set<Node>, roots: Set<Document | ShadowRoot> }} Walked */
  /** @type {{ kind: string, walked: Walked, cache: ReadCache } | null} The last walk, until anything mutates. */
  let last = null;
  /** @type {{ kind: string, parts: Parts } | null} The parts of the last walk, until too much mutates. */
  let kept = null;
  /** @type {Set<Document | ShadowRoot>} Those of the last walk. */
  let roots = new Set();
  /** @type {Row[]} */
  let rows = [];
  /** @type {Set<Node>} */
  let maskedNodes = new Set();

  Bridge.mutations.subscribe((records) => {
    last = null;
    if (!kept?.parts.hear(records)) kept = null;
  });

  /** @type {(kind: string) => Walked | null} */
  function unchanged(kind) {
    Bridge.mutations.flush();
    if (last?.kind !== kind) return null;
    const { walked, cache } = last;
    const fresh = new Bridge.Reading(undefined, cache.reading.survey);
    for (const root of walked.roots) fresh.enter(root);
    return cache.holds(fresh) ? walked : null;
  }

  /** @type {(options: PageCalls['read']['args']) => Walked} */
  function read(options) {
    const kind = JSON.stringify([...[options.hrefs, options.viewport, options.prose].map(Boolean), options.setting]);
    const reused = unchanged(kind);
    if (reused) return reused;
    const known = Bridge.secrets.revision();
    const earlier = kept?.kind === kind ? kept.parts : undefined;
    [last, kept] = [null, null];
    let walk = new Bridge.Walk(options).run(earlier);
    // A secret that the walk came upon may stand in what it had read before.
    if (Bridge.secrets.revision() !== known) walk = new Bridge.Walk(options).run();
    const { outline, reading, cache } = walk;
    const { survey } = reading;
    cache.probe((now) => now.fingerprint());
    cache.probe(Bridge.secrets.revision);
    cache.probe(() => survey.recheck());
    /** @type {Set<Node>} */
    const masked = new Set(survey.obscured);
    /** @type {Walked} */
    const walked = {
      rows: outline.serialize(masked),
      modal: walk.overlays.length > 0 && cache.probe(Bridge.layout.isModal),
      cut: outline.cut,
      unseen: survey.met.size,
      frames: walk.frames.map((frame) => [frame, survey.judge.settingOf(frame)]),
      masked,
      roots: reading.roots,
    };
    last = { kind, walked, cache };
    kept = { kind, parts: walk.parts };
    ({ roots, masked: maskedNodes } = walked);
    ({ rows } = outline);
    return walked;
  }

  function forget() {
    [last, kept] = [null, null];
    Bridge.surveyMemo.forget();
    Bridge.lookup.forget();
    [roots, rows, maskedNodes] = [new Set(), [], new Set()];
  }

  /** The nodes of the rows that only one of two walks has. A part that was taken over has not changed. @type {(earlier: Row[]) => Set<Node>} */
  const nodesRedone = (earlier) =>
    new Set(earlier === rows ? [] : [...new Set(earlier).symmetricDifference(new Set(rows))].map(({ node }) => node));

  return {
    read,
    forget,
    nodesRedone,
    roots: () => roots,
    masked: () => maskedNodes,
    last: () => rows,
    nodes: () => rows.map(({ node }) => node),
  };
})();

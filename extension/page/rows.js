// A document's rows: those of the last walk if its ledger proves them still true, else those of a new one.
Bridge.rows = (() => {
  /** @typedef {{ rows: string, cut?: string, frames: Element[], masked: Set<Node>, roots: Set<Document | ShadowRoot> }} Walked */
  /** @type {{ kind: string, walked: Walked, ledger: Ledger } | null} The last walk, until anything mutates. */
  let last = null;

  /** @type {(kind: string) => Walked | null} */
  function unchanged(kind) {
    Bridge.changes.catchUp();
    if (last?.kind !== kind) return null;
    const { walked, ledger } = last;
    const fresh = new Bridge.Reading();
    for (const root of walked.roots) fresh.enter(root);
    return ledger.holds(fresh) ? walked : null;
  }

  /** @type {(options: ReadOptions) => Walked} */
  function read(options) {
    const kind = [options.hrefs, options.viewport, options.prose].map(Boolean).join();
    const reused = unchanged(kind);
    if (reused) return reused;
    const known = new Set(Bridge.secrets.known());
    let walk = new Bridge.Walk(options).run();
    // A secret that the walk came upon may stand in what it had read before.
    if (Bridge.secrets.known().some((secret) => !known.has(secret))) walk = new Bridge.Walk(options).run();
    const { outline, frames, reading, ledger } = walk;
    ledger.probe((now) => now.fingerprint());
    ledger.probe(Bridge.secrets.known);
    /** @type {Set<Node>} */
    const masked = new Set();
    const walked = { rows: outline.serialize(masked), cut: outline.cut, frames, masked, roots: reading.roots };
    last = { kind, walked, ledger };
    return walked;
  }

  function forget() {
    last = null;
  }

  return { read, forget };
})();

// The small blocks of one walk, each with its rows and its reads. The next walk takes a block over if nothing in it has
// mutated, it inherits the same, and each of its reads comes out the same.
Bridge.Parts = (() => {
  const { dom } = Bridge;
  /** A change costs a new walk of its whole part. */
  const MOST_ROWS = 200;
  const MOST_CHANGES = 5000;
  /** A part keeps the walk that made it in memory, so now and then all are made anew. */
  const MOST_GENERATIONS = 16;

  /**
   * @typedef {{ element: Element, context: unknown[], firstRow: number, texts: number, from: number[] }} Start
   * @typedef {{ element: Element, context: unknown[], firstRow: number, texts: number, from: number[], to: number[], rows: Row[] }} Part
   */

  /** @type {<T>(one: Iterable<T>, other: Iterable<T>) => Set<T>} */
  const difference = (one, other) => new Set(one).symmetricDifference(new Set(other));

  return class Parts {
    /** @type {Part[]} In the order of the page. */
    #parts = [];
    /** @type {Map<Element, Part>} Those of the walk before. */
    #earlier = new Map();
    /** @type {ReadCache | undefined} */
    #earlierCache;
    #generation = 0;
    /** @type {Set<Node>} What has changed since this walk, or has other children. */
    #touched = new Set();
    /** @type {Set<Node>} The same, where all that is inside may read differently too. */
    #restyled = new Set();
    /** @type {Set<Node>} What this walk may not take over. */
    #stale = new Set();
    /** @type {Set<Node>} */
    #staleInside = new Set();
    /** @type {ReturnType<Reading['facts']> | undefined} */
    #facts;
    #substitutes = 0;

    /** @param {ReadCache} cache @param {Outline} outline */
    constructor(cache, outline) {
      this.cache = cache;
      this.outline = outline;
    }

    /** Returns whether the parts are still worth keeping. @param {MutationRecord[]} records */
    hear(records) {
      for (const { type, target, addedNodes } of records) {
        this.#touched.add(target instanceof ShadowRoot ? target.host : target);
        if (type === 'attributes') this.#restyled.add(target);
        // It may have changed while it was out of the page, where nobody observed it.
        for (const node of addedNodes) this.#restyled.add(node);
      }
      return this.#touched.size + this.#restyled.size < MOST_CHANGES;
    }

    /** Comes before this walk's first element. @param {Parts} earlier @param {unknown[]} conditions */
    follow(earlier, conditions) {
      const { reading } = this.cache;
      for (const root of earlier.cache.reading.roots) if (root.isConnected) reading.enter(root);
      const [now, then] = [reading.facts(conditions), earlier.#facts];
      if (!then || earlier.#generation >= MOST_GENERATIONS || !dom.isSameList(now.shared, then.shared)) return;
      this.#generation = earlier.#generation + 1;
      this.#earlierCache = earlier.cache;
      for (const part of earlier.#parts) this.#earlier.set(part.element, part);
      this.#staleInside = earlier.#restyled;
      for (const node of earlier.#touched) this.#spoil(node);
      for (const [at, members] of now.sets.entries())
        for (const node of difference(members, then.sets[at])) this.#spoil(node);
    }

    /** @param {Node} node */
    #spoil(node) {
      for (let at = /** @type {Node | null} */ (node); at && !this.#stale.has(at); at = dom.parent(at))
        this.#stale.add(at);
    }

    /** @param {Element} element */
    isRestyled(element) {
      return this.#staleInside.has(element);
    }

    /** Adds an element's earlier rows to the outline, if they are still true. @param {Element} element @param {() => unknown[]} context */
    takeOver(element, context) {
      const [part, earlier, { cache, outline }] = [this.#earlier.get(element), this.#earlierCache, this];
      if (!part || !earlier) return false;
      const { substitutes, omitted } = cache.reading.survey;
      if (this.#substitutes !== substitutes.size + omitted.size)
        for (const node of [...substitutes.keys(), ...omitted.keys()]) this.#spoil(node);
      this.#substitutes = substitutes.size + omitted.size;
      const roots = cache.reading.roots.size;
      if (this.#stale.has(element) || !dom.isSameList(part.context, context())) return false;
      if (!earlier.holds(cache.reading, part.from, part.to) || cache.reading.roots.size !== roots) return false;
      const [from, firstRow] = [cache.mark(), outline.rows.length];
      cache.copy(earlier, part.from, part.to);
      outline.append(part.rows, part.texts);
      this.#parts.push({ ...part, firstRow, from, to: cache.mark() });
      return true;
    }

    /** Keeps a block that has just ended, in place of the parts inside it. @param {Start} start */
    keep({ element, context, firstRow, texts, from }) {
      const { rows, texts: textsNow } = this.outline;
      // What an element without text says depends on its siblings.
      if (rows.length - firstRow > MOST_ROWS || rows.length === firstRow || textsNow === texts) return;
      while ((this.#parts.at(-1)?.firstRow ?? -1) >= firstRow) this.#parts.pop();
      const own = { rows: rows.slice(firstRow), texts: textsNow - texts, to: this.cache.mark() };
      this.#parts.push({ element, context, firstRow, from, ...own });
    }

    /** Comes after this walk's last element. @param {unknown[]} conditions */
    finish(conditions) {
      this.#facts = this.outline.cut ? undefined : this.cache.reading.facts(conditions);
      this.#earlierCache?.release();
      [this.#earlier, this.#earlierCache, this.#stale, this.#staleInside] = [
        new Map(),
        undefined,
        new Set(),
        new Set(),
      ];
    }
  };
})();

// The rows that a walk produces, and the runs of text between them. host/src/page/reading.rs reads this format.
Bridge.Outline = class {
  static IN_VIEW = 1;
  static STARTS_BLOCK = 2;
  static REPEATED = 4;
  static CLICKABLE = 8;
  static FLOATS = 16;
  /** Stands on both sides of struck-out text. It is no character, so a page's own tildes stay its own. */
  static STRUCK = '\ufdd0';
  static MOST_NODES = 200_000;
  static MOST_TEXT = 1 << 20;
  static MOST_TEXT_IN_ALL = 8 << 20;
  /** @type {WeakMap<Node, Node[]>} The nodes whose text was joined to the first one's. */
  static joined = new WeakMap();

  /** @type {Row[]} */
  rows = [];
  /** @type {string[]} The text met inside elements that take their name from it. */
  spoken = [];
  /** How many such elements are open. */
  naming = 0;
  /** @type {string | undefined} Which limit cut the page short. */
  cut;
  /** How many texts have been added. */
  texts = 0;
  /** The flags that each new row gets. */
  inherited = 0;
  #characters = 0;
  #startsBlock = true;
  /** @type {{ row: Row, nodes: Node[], verbatim: boolean } | null} */
  #run = null;
  #gap = false;

  get full() {
    if (this.rows.length >= Bridge.Outline.MOST_NODES) this.cut = '200,000 nodes';
    else if (this.#characters > Bridge.Outline.MOST_TEXT_IN_ALL) this.cut = '8 MiB of text';
    return this.cut !== undefined;
  }

  /** @param {Node} node @param {number} depth @param {string} role @param {string} name @param {number} flags */
  #push(node, depth, role, name, flags) {
    /** @type {Row} */
    const row = {
      node,
      depth,
      role,
      name,
      flags: flags | this.inherited | (this.#startsBlock ? Bridge.Outline.STARTS_BLOCK : 0),
    };
    this.#startsBlock = false;
    this.rows.push(row);
    return row;
  }

  /** @param {Node} node @param {number} depth @param {string} role @param {string} name @param {number} flags */
  element(node, depth, role, name, flags) {
    this.endRun();
    return this.#push(node, depth, role, name, flags);
  }

  /** @param {Node} node @param {string} text @param {number} depth @param {boolean} inView @param {boolean} verbatim */
  text(node, text, depth, inView, verbatim) {
    if (this.naming) this.spoken.push(text);
    this.texts++;
    this.#characters += Math.min(text.length, Bridge.Outline.MOST_TEXT);
    this.#run ??= { row: this.#push(node, depth, '', this.#gap ? ' ' : '', 0), nodes: [], verbatim };
    this.#run.row.name += text;
    this.#run.row.flags |= inView ? Bridge.Outline.IN_VIEW : 0;
    this.#run.nodes.push(node);
  }

  /** Puts a row around those from this place on. @param {Node} node @param {number} first */
  wrap(node, first) {
    this.endRun();
    const { depth, flags } = this.rows[first];
    for (let at = first; at < this.rows.length; at++) this.amend(at, { depth: this.rows[at].depth + 1 });
    this.rows.splice(first, 0, {
      node,
      depth,
      role: 'generic',
      name: '',
      flags: flags & ~Bridge.Outline.REPEATED & ~Bridge.Outline.CLICKABLE,
    });
  }

  /** Changes a row whose element has ended. A later walk may take that row over as it was. @param {number} at @param {Partial<Row>} changes */
  amend(at, changes) {
    this.rows[at] = { ...this.rows[at], ...changes, line: undefined };
  }

  /** Adds a block that an earlier walk made. @param {Row[]} rows @param {number} texts */
  append(rows, texts) {
    this.endBlock();
    this.rows.push(...rows);
    this.texts += texts;
    for (const { name } of rows) this.#characters += name.length;
  }

  /** The last character of the text that is being written. */
  get lastCharacter() {
    const name = this.#run?.row.name ?? '';
    return name.at(name.endsWith(Bridge.Outline.STRUCK) ? -2 : -1) ?? '';
  }

  space() {
    if (this.naming) this.spoken.push(' ');
    if (this.#run) this.#run.row.name += ' ';
    else this.#gap = true;
  }

  endBlock() {
    if (this.naming) this.spoken.push(' ');
    this.endRun();
    this.#startsBlock = true;
  }

  endRun() {
    this.#gap = false;
    if (!this.#run) return;
    const { row, nodes, verbatim } = this.#run;
    this.#run = null;
    if (row.name.length > Bridge.Outline.MOST_TEXT) {
      row.name = row.name.slice(0, Bridge.Outline.MOST_TEXT);
      row.extra = { note: 'cut at the limit of 1 MiB for a text' };
    }
    if (verbatim) row.extra = { ...row.extra, verbatim };
    else row.name = row.name.replace(/\s{2,}|[^\S ]/g, ' ');
    if (nodes.length > 1) {
      row.name = row.name.replace(/(\[secret\])(\s*\[secret\])+/g, '$1');
      // The nodes of the previous reading stay, so that the removal of one can be traced to this run.
      const before = Bridge.Outline.joined.get(row.node)?.slice(0, nodes.length + 8) ?? [];
      Bridge.Outline.joined.set(row.node, before.length ? [...new Set([...nodes, ...before])] : nodes);
    }
  }

  /** Marks may split a secret, so a text that has one loses them. @param {string} text */
  static masked(text) {
    const unmarked = text.includes(Bridge.Outline.STRUCK) ? text.replaceAll(Bridge.Outline.STRUCK, '') : text;
    const clean = Bridge.secrets.mask(unmarked);
    return clean === unmarked ? text : clean;
  }

  /** @param {Set<Node>} masked */
  #maskSpelledOut(masked) {
    const { isPiece, isSpelledOut } = Bridge.secrets;
    /** @type {number[]} */
    let pieces = [];
    for (let place = 0; place <= this.rows.length; place++) {
      const row = this.rows.at(place);
      if (row?.role === '' && isPiece(row.name)) pieces.push(place);
      else if (row?.role !== 'generic' && pieces.length) {
        for (const at of isSpelledOut(pieces.map((piece) => this.rows[piece].name)) ? pieces : []) {
          this.amend(at, { name: at === pieces[0] ? Bridge.masker.MASK : '' });
          masked.add(this.rows[at].node);
        }
        pieces = [];
      }
    }
  }

  /**
   * A JSON array with a line for each row: depth, id, role, name, flags, and rarer facts.
   * @param {Set<Node>} masked Receives the nodes whose text held a secret.
   */
  serialize(masked) {
    this.endRun();
    this.#maskSpelledOut(masked);
    const lines = this.rows.map((row) => {
      const { node, depth, role, name, flags, extra } = row;
      if (!row.line) {
        const clean = Bridge.Outline.masked(name);
        row.isMasked = clean !== name;
        row.line = Bridge.Outline.json([depth, Bridge.dom.idOf(node), role, clean, flags, ...(extra ? [extra] : [])]);
      }
      if (row.isMasked) for (const part of Bridge.Outline.joined.get(node) ?? [node]) masked.add(part);
      if (name === Bridge.masker.MASK || extra?.secret || extra?.value?.includes(Bridge.masker.MASK)) masked.add(node);
      return row.line;
    });
    return `[${lines.join(',\n')}]`;
  }

  /**
   * JSON without lone surrogates, which the host's parser would refuse.
   * @param {unknown} value
   */
  static json(value) {
    const json = JSON.stringify(value);
    if (!json.includes('\\ud')) return json;
    return JSON.stringify(value, (_, part) => (typeof part === 'string' ? part.toWellFormed() : part));
  }
};

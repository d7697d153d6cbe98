// The one entry that the worker calls. Each answer names its document and origin, for the gate to check.
Bridge.call = (() => {
  const { dom, changes, input, witness, photo } = Bridge;
  const IDLE_MS = 5 * 60_000;
  /** @type {Set<Document | ShadowRoot>} */
  let roots = new Set();
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let idle;

  /** An address of its own decides; `about:blank` and `srcdoc` inherit, even when sandboxed. */
  function originOfDocument() {
    if (location.protocol !== 'about:') return location.origin;
    return self.origin === 'null' ? (location.ancestorOrigins?.[0] ?? 'null') : self.origin;
  }

  function release() {
    input.cancel();
    witness.end();
    changes.rest();
    photo.unveil();
    Bridge.presence.clear();
    roots = new Set();
  }

  /** @type {(selector: string) => Element[]} */
  const queryAll = (selector) => [...roots].flatMap((root) => [...root.querySelectorAll(selector)]);

  /** @type {(selector: string) => number[][]} */
  function query(selector) {
    // A selector can test a value attribute letter by letter.
    const probesValue = /\[[^\]]*(value|\\)/i.test(selector);
    if (
      probesValue &&
      queryAll('input[value]').some((field) => Bridge.secrets.isSecret(field, dom.attribute(field, 'value') ?? ''))
    ) {
      throw new dom.Refusal('unsupported', 'tests values on a page that has secret fields');
    }
    /** @type {Element[]} */
    let found;
    try {
      found = queryAll(selector).filter((element) => !dom.own.has(element));
    } catch {
      throw new dom.Refusal('bad_value', 'is not a valid selector');
    }
    const shown = found.filter((element) => element.checkVisibility({ visibilityProperty: true }));
    return (shown.length ? shown : found).slice(0, 1000).map((element) => dom.lineage(element).map(dom.idOf));
  }

  /** @type {(options: ReadOptions) => object} */
  function read(options) {
    if (document.contentType === 'application/pdf') throw new dom.Refusal('unreadable', 'shows a PDF');
    const walked = Bridge.rows.read(options);
    ({ roots } = walked);
    const widgets = (options.widgets ? queryAll(options.widgets) : []).filter(Bridge.sight.isShown).slice(0, 20);
    return {
      bulk: walked.rows,
      url: Bridge.secrets.scrub(location.href.slice(0, 4000)),
      title: Bridge.secrets.scrub(document.title.slice(0, 300)),
      loading: document.readyState === 'loading',
      cut: walked.cut,
      clock: changes.checkpoint(roots),
      widgets: widgets.map((widget) => [Math.round(dom.box(widget).width), Math.round(dom.box(widget).height)]),
      solved: !!options.solved && queryAll(options.solved).some((field) => Reflect.get(field, 'value')),
      frames: walked.frames.map(Bridge.frames.describe),
    };
  }

  /** @type {(element: Element | null, point?: Point) => object} */
  function frameOrTarget(element, point) {
    if (!dom.isFrame(element)) return { isTarget: !!element && input.isTarget(element) };
    const { x, y, scale } = Bridge.aim.originOf(element);
    return {
      frame: Bridge.frames.describe(element),
      inner: point && { x: (point.x - x) / scale, y: (point.y - y) / scale },
    };
  }

  /** @type {Record<string, (args: any) => unknown>} */
  const operations = {
    read,
    release,
    ping: () => ({ height: innerHeight, scrollX, scrollY, hidden: document.hidden }),
    query: ({ selector }) => ({ matches: query(selector) }),
    prepare: input.prepare,
    through: ({ id, point }) => Bridge.aim.through(dom.elementOf(dom.living(id)), point),
    originOf: ({ id }) => Bridge.aim.originOf(dom.elementOf(dom.living(id))),
    at: ({ point }) => frameOrTarget(dom.hit(point.x, point.y), point),
    focused: () => frameOrTarget(Bridge.focus.holder()),
    stage: Bridge.upload.stage,
    input: input.send,
    finishFill: input.finishFill,
    arm(options) {
      witness.begin(options, roots);
      if (options.isRoot) Bridge.presence.label(`Agent “${options.agent}” is working here`);
    },
    async pulse({ frame, text }) {
      if (frame) await dom.nextFrame();
      return { ...witness.current()?.pulse(), after: input.readBack(text) };
    },
    blame: ({ nodes, since }) => ({
      grades: nodes.map((/** @type {[number, boolean]} */ [id, inside]) => {
        const node = dom.byId(id);
        return node ? changes.blame(node, inside, since) : [1, false];
      }),
    }),
    disarm() {
      input.cancel();
      witness.end();
    },
    retrace({ way }) {
      history.go(way === 'back' ? -1 : 1);
      return { alone: history.length === 1 };
    },
    label: ({ text }) => Bridge.presence.label(text),
    scrub({ texts }) {
      Bridge.secrets.survey(document);
      return { texts: texts.map(Bridge.secrets.scrubTraffic) };
    },
    unlabel: Bridge.presence.clear,
    post: ({ nonces }) => Bridge.frames.post(nonces),
    survey: () => ({ frames: photo.sensitive().frames.map(Bridge.frames.describe) }),
    veil: ({ ids }) =>
      photo.veil([
        ...photo.sensitive().fields,
        ...Bridge.rows.read({}).masked,
        ...ids.flatMap((/** @type {number} */ id) => dom.byId(id) ?? []),
      ]),
    measure: ({ ids, frames }) => photo.measure(ids, frames),
    unveil: photo.unveil,
  };

  /** @type {(name: string, json: string, doc: number | null) => Promise<PageAnswer>} */
  return async (name, json, doc) => {
    const answer = { doc: Bridge.tracker.doc, origin: originOfDocument() };
    try {
      if (doc !== null && doc !== answer.doc)
        throw new dom.Refusal('stale_ref', 'was on a page that has since been left', { untouched: true });
      clearTimeout(idle);
      if (name !== 'release') idle = setTimeout(release, IDLE_MS);
      const { bulk, ...result } = /** @type {{ bulk?: string }} */ ((await operations[name](JSON.parse(json))) ?? {});
      return { ...answer, result: Bridge.Outline.json(result), bulk, secrets: Bridge.secrets.distinct() };
    } catch (error) {
      const { code = 'internal', message, facts = {} } = /** @type {InstanceType<typeof dom.Refusal>} */ (error);
      return {
        ...answer,
        refusal: { code: typeof code === 'string' ? code : 'internal', message: String(message).toWellFormed(), facts },
      };
    }
  };
})();

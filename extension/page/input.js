// Checking a target, sending one input to it, and reading the result back.
Bridge.input = (() => {
  const { dom, editing, choices, states } = Bridge;
  const RENDER_HOPS = 20;
  /** @type {{ cancelled: boolean } | null} */
  let running = null;
  /** @type {Element | null} The field or box that the last input was meant to change. */
  let written = null;
  /** @type {string | undefined} A full field ignores typing, and must not confirm a guess at what it already held. */
  let heldBefore;

  /** @type {(input: Input) => Node} */
  function nodeOf({ id, point }) {
    const node = id ? dom.living(id) : point ? dom.hit(point.x, point.y) : Bridge.focus.holder();
    if (!node) throw new dom.Refusal('not_visible', 'is outside the viewport');
    return node;
  }

  /**
   * The node that input really goes to. Throws if the action cannot work on it.
   * @type {(input: Input) => Node}
   */
  function subjectOf(input) {
    const node = nodeOf(input);
    const element = dom.elementOf(node);
    switch (input.kind) {
      case 'fill':
      case 'type':
      case 'paste': {
        const field = editing.fieldOf(element);
        if (field) editing.requireWritable(field, input);
        else if (dom.closest(element, '[role=textbox]')) throw new dom.Refusal('read_only', 'is read-only');
        else if (input.kind === 'fill') throw new dom.Refusal('wrong_target', 'is not a text field');
        else Bridge.aim.requireEnabled(element);
        return field ?? node;
      }
      case 'select':
      case 'check': {
        const control = input.kind === 'select' ? choices.selectOf(element) : choices.checkableOf(element);
        Bridge.aim.requireEnabled(control);
        if (dom.attribute(control, 'aria-readonly') === 'true') throw new dom.Refusal('read_only', 'is read-only');
        return control;
      }
      case 'upload': {
        const field = Bridge.upload.inputOf(element);
        if (field) Bridge.upload.requireRoom(field, input.files.length);
        else Bridge.aim.requireEnabled(element);
        return node;
      }
      case 'hover':
      case 'scroll':
        return node;
      default:
        if (input.kind === 'click' && dom.closest(element, 'select:not([multiple],[size])'))
          throw new dom.Refusal('wrong_target', 'opens a native list; use select');
        if (input.id || input.point) Bridge.aim.requireEnabled(element);
        return node;
    }
  }

  /** @type {(input: Input, node: Node) => boolean} */
  const needsPoint = (input, node) =>
    !!input.id &&
    input.kind !== 'scroll' &&
    !(
      input.kind === 'upload' &&
      !Bridge.sight.isShown(dom.elementOf(node)) &&
      Bridge.upload.inputOf(dom.elementOf(node))
    );

  /**
   * A code's boxes hold one character each, and count as one field.
   * @type {(field: Element) => string | undefined}
   */
  function heldBy(field) {
    if (Reflect.get(field, 'maxLength') !== 1) return states.rawValue(field);
    const groups = dom.lineage(field).map((outer) => [...outer.querySelectorAll('input[maxlength="1"]')]);
    return (groups.find((boxes) => boxes.length > 1) ?? [field]).map(states.rawValue).join('');
  }

  /**
   * What the field holds. A secret is compared here, since it may not leave.
   * @type {(element: Element | null, text: string | undefined) => object | undefined}
   */
  function contents(element, text) {
    if (!element?.isConnected) return undefined;
    if (element instanceof HTMLSelectElement) return choices.describe(element);
    const value = states.isTextField(element) || states.isEditor(element) ? states.rawValue(element) : undefined;
    if (value === undefined)
      return { checked: choices.isChecked(element), radio: dom.matches(element, '[type=radio],[role=radio]') };
    const wanted = text ?? '';
    if (!Bridge.secrets.isSecret(element, value) && Bridge.secrets.scrub(value) === value) return { value };
    const bare = (/** @type {string} */ digits) => (/^[\d -]+$/.test(digits) ? digits.replace(/\D/g, '') : digits);
    const held = heldBy(element) ?? '';
    return {
      secret: {
        equals: bare(held) === bare(wanted),
        endsWith: held !== heldBefore && bare(held).endsWith(bare(wanted)),
      },
    };
  }

  /**
   * Everything short of input: the checks, and scrolling the target into reach.
   * @type {(input: Input) => Promise<object>}
   */
  async function prepare(input) {
    const node = subjectOf(input);
    const place = needsPoint(input, node)
      ? await Bridge.aim.at(node)
      : input.point && { ...input.point, scrolled: false };
    const holds = ['fill', 'type', 'paste', 'select', 'check'].includes(input.kind) && node instanceof Element;
    const isField = holds && (input.kind === 'select' || input.kind === 'check' || editing.fieldOf(node) === node);
    // Noted before the input, since the page may leave without answering that.
    if (isField && /password|card|code/.test(Bridge.purposes.purpose(node) ?? ''))
      Bridge.secrets.remember(node, input.text.replace(/[\n\t]$/, ''));
    // Comparing a secret with text that was not entered would let an agent guess it.
    const before = isField ? contents(node, undefined) : undefined;
    return {
      place,
      before,
      plain: input.html ? Bridge.markup.plainText(input.text) : undefined,
      canvas: Bridge.sight.isDrawing(dom.elementOf(node)),
    };
  }

  /** Paces the events of one input, and stops it for good once it is late or cancelled. */
  class Hand {
    cancelled = false;
    began = false;

    /** @param {Input} input */
    constructor({ startBy, expires }) {
      this.startBy = startBy;
      this.expires = expires;
    }

    /** @template T @param {() => T} events @param {number} [grade] @returns {Promise<T>} */
    async step(events, grade) {
      const result = await this.withinTask(events, grade);
      await dom.nextTask();
      return result;
    }

    /** No timer runs between this and the next step. @template T @param {() => T} events @returns {Promise<T>} */
    async withinTask(events, grade = 4) {
      // The id goes when the extension is reloaded or removed.
      if (this.cancelled || !chrome.runtime?.id)
        throw new dom.Refusal('cancelled', 'was not reached before the action was cancelled');
      if (Date.now() > (this.began ? this.expires : this.startBy))
        throw new dom.Refusal('timeout', 'was not reached in time');
      this.began = true;
      // A value that changed between two events may be a clock's doing.
      Bridge.changes.sampleValues(Math.min(grade, 1));
      const [turns, witness] = [Bridge.tracker.ask('input', grade), Bridge.witness.current()];
      if (witness) witness.turns = turns;
      const result = events();
      // Frameworks render in microtasks, among which no timer can run.
      for (let hop = 0; hop < RENDER_HOPS; hop++) await null;
      Bridge.changes.sampleValues(grade);
      return result;
    }
  }

  /** @type {(element: Element, hand: Hand) => Promise<void>} */
  async function focusOn(element, hand) {
    const field = editing.fieldOf(element);
    if (field === element) await editing.enter(field, hand);
    else if (!Bridge.focus.isNothing(element))
      await hand.step(() => Bridge.focus.moveTo(Bridge.focus.focusableAround(element)));
  }

  /** @type {(input: Input, node: Node, point: Point, hand: Hand) => Promise<object | void>} */
  async function synthesize(input, node, point, hand) {
    const element = dom.elementOf(node);
    switch (input.kind) {
      case 'click':
      case 'check':
        return Bridge.pointer.click(element, point, input, hand);
      case 'hover':
        return Bridge.pointer.hover(element, point, hand);
      case 'drag':
        return Bridge.drag.drag(element, point, input, hand);
      case 'scroll':
        return Bridge.scroll.scroll(input.id ? node : null, input.way, hand);
      case 'select':
        return choices.select(element, input.picks, hand);
      case 'upload':
        return Bridge.upload.upload(element, point, input.files, hand);
      case 'fill':
        return editing.fill(/** @type {HTMLElement} */ (element), input.text, hand);
      case 'paste':
        await focusOn(element, hand);
        return editing.paste(element, input.text, input.html, hand);
      default:
        await focusOn(element, hand);
        for (const stroke of input.strokes) await Bridge.keys.stroke(stroke, hand);
    }
  }

  /**
   * The page's part in trusted input, before the worker sends the events: focus, selection, and a drag's end.
   * @type {(input: Input, node: Node, point: Point, hand: Hand) => Promise<object>}
   */
  async function readyForTrusted(input, node, point, hand) {
    const element = dom.elementOf(node);
    if (input.kind === 'fill') await editing.selectContents(/** @type {HTMLElement} */ (element), hand);
    else if (['type', 'press', 'paste'].includes(input.kind)) await focusOn(element, hand);
    return { point, end: input.kind === 'drag' ? Bridge.drag.destination(point, input) : undefined };
  }

  /** @type {(input: Input, work: (hand: Hand) => Promise<object | void>) => Promise<object>} */
  async function withHand(input, work) {
    const hand = new Hand(input);
    running = hand;
    // A worker that dies cannot call off a long input, but this port closes with it.
    const lifeline =
      input.strokes.length > 1 || input.kind === 'drag' ? chrome.runtime.connect({ name: 'lifeline' }) : null;
    lifeline?.onDisconnect.addListener(() => {
      hand.cancelled = true;
    });
    try {
      return (await work(hand)) ?? {};
    } catch (error) {
      // Only an untouched page may be reported as a refusal.
      if (error instanceof dom.Refusal) Object.assign(error.facts, { untouched: !hand.began });
      throw error;
    } finally {
      lifeline?.disconnect();
    }
  }

  /** @type {(input: Input) => Promise<object>} */
  const send = (input) =>
    withHand(input, async (hand) => {
      const node = subjectOf(input);
      const point = needsPoint(input, node) ? await Bridge.aim.at(node) : (input.point ?? { x: 0, y: 0 });
      const altered = input.unchanged.some((id) => Bridge.changes.changedSince(dom.living(id), input.since));
      if (altered) throw new dom.Refusal('stale_ref', 'has just changed', { again: true });
      written = dom.elementOf(node);
      heldBefore = heldBy(written);
      Bridge.witness.current()?.aimAt(written);
      if (input.id || input.point) Bridge.presence.mark(point);
      return (input.trusted ? readyForTrusted : synthesize)(input, node, point, hand);
    });

  return {
    prepare,
    send,
    /** @type {(input: Input) => Promise<object>} */
    finishFill: (input) => withHand(input, (hand) => editing.finish(/** @type {HTMLElement} */ (written), hand)),
    /** @type {(text?: string) => object | undefined} */
    readBack: (text) => contents(written, text),
    /** @type {(hit: Element) => boolean} */
    isTarget: (hit) => !!written && Bridge.aim.reaches(written, hit),
    cancel() {
      if (running) running.cancelled = true;
    },
  };
})();

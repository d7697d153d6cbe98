// Checking a target, sending one input to it, and reading the result back.
Bridge.input = (() => {
  const { dom, contents } = Bridge;
  const SEARCH =
    'search, [role^=search], [type=search], [name=q], input:is([name*=search i], [aria-label*=search i], [placeholder*=search i])';
  /** @type {Pacer | undefined} */
  let running;
  /** @type {{ element: Element, inner?: Element, heldBefore?: string } | undefined} The target of the last input, and any control in it that was aimed at. */
  let last;

  /** @type {WeakSet<Element>} The forms in which agents have entered text. */
  const enteredForms = new WeakSet();

  /** @type {(element: Element) => Element | undefined} */
  const formOf = (element) =>
    [Reflect.get(element, 'form')].find((form) => form instanceof HTMLFormElement) ?? dom.closest(element, 'form');

  /** The verb, the node that it really goes to, and a point at which the pointer reaches that. @param {Link.Input} input */
  async function locate(input) {
    const { id, point, words } = input.target;
    globalThis.bridgeHold?.stepAside(false);
    const whole = id ? dom.living(id) : point ? dom.hit(point.x, point.y) : Bridge.focus.keyTarget();
    if (!whole) throw new dom.Refusal('not_visible', 'is outside the viewport');
    const part = words ? Bridge.words.find(whole, words) : undefined;
    const named = part && whole instanceof Text ? part.text : whole;
    const verb = Bridge.playback.verbFor(input) ?? /** @type {Verb<Link.Gesture>} */ (Bridge.verbs[input.gesture.kind]);
    const node = verb.resolve(named, input, input.gesture);
    const element = dom.elementOf(node);
    if (!id || verb.needsPoint?.(element) === false) return { verb, node, element };
    const range = node === named ? part?.range : undefined;
    const hasLeft = Bridge.hover.leaveFor(element);
    const reached = await Bridge.aim.at(node, range);
    if (input.gesture.kind === 'click' && !range) Bridge.aim.requireOwnPoint(element, reached);
    return { verb, node, element, reached: { ...reached, scrolled: reached.scrolled || hasLeft } };
  }

  /** Everything short of input: the checks, and scrolling the target into reach. @type {PageHandlers['prepare']} */
  async function prepare(input) {
    const { gesture } = input;
    Bridge.passages.forget();
    const { verb, node, element, reached } = await locate(input);
    const isWritten = node === element && !!verb.writesTo?.(element);
    const [isForSecret, form] = [/password|card|code/.test(Bridge.purposes.purpose(element) ?? ''), formOf(element)];
    const isSecret = isForSecret || input.secretFor.length > 0;
    // A message or a search would carry it to where it is not known for a secret.
    if (isSecret && !isForSecret && !(isWritten && dom.tag(element) === 'input' && !dom.closest(element, SEARCH)))
      throw new dom.Refusal('wrong_target', 'is no field for signing in, so it takes no secret');
    const [text, held] = ['text' in gesture ? gesture.text : '', (isWritten && contents.heldBy(element)) || ''];
    // Noted before the input, since the page may leave without answering that.
    if (isWritten && text && isSecret) Bridge.secrets.rememberEntered(element, text.replace(/[\n\t]$/, ''));
    else if (isWritten && text) Bridge.secrets.isToken(element, text);
    return {
      reached,
      // Comparing a secret with text that was not entered would let an agent guess it.
      before: isWritten && element.isConnected ? contents.of(element, '', last?.heldBefore) : undefined,
      plain: 'html' in gesture && gesture.html ? Bridge.markup.plainText(gesture.text) : undefined,
      holdsMore: held
        ? held !== text && held !== Bridge.masker.withoutInvisible(held)
        : dom.matches(element, ':autofill'),
      onCanvas: Bridge.visibility.isDrawing(element),
      aim: {
        target: dom.idOf(element),
        form: form ? dom.idOf(form) : undefined,
        isSecret,
        password: Bridge.autofill.usedBy(element, input),
      },
    };
  }

  /** @type {<T>(deadlines: Deadlines, work: (pacer: Pacer) => Promise<T>) => Promise<T>} */
  async function paced(deadlines, work) {
    const pacer = new Bridge.Pacer(deadlines);
    running = pacer;
    try {
      return await work(pacer);
    } catch (error) {
      if (error instanceof dom.Refusal) error.facts.noInputSent ??= !pacer.began;
      throw error;
    }
  }

  /** @type {PageHandlers['sendInput']} */
  const send = ({ input, isHeld, password, ...deadlines }) =>
    paced(deadlines, async (pacer) => {
      const { gesture, target, unchanged } = input;
      if (isHeld && !globalThis.bridgeHold)
        throw new dom.Refusal('unsupported', 'is in a frame whose writes cannot be held');
      const { verb, node, element, reached } = await locate(input);
      const { x, y } = reached ?? target.point ?? { x: 0, y: 0 };
      const point = { x, y };
      // The browser may have filled a password in since the target was checked.
      const isNewlyFilled = ![undefined, password].includes(Bridge.autofill.usedBy(element, input)?.field);
      if (isNewlyFilled || unchanged?.nodes.some((id) => Bridge.changes.changedSince(dom.living(id), unchanged.since)))
        throw new dom.Refusal('stale_ref', 'has just changed', { targetChanged: true });
      last = { element, inner: Bridge.aim.innerControl(element, dom.hit(x, y)), heldBefore: contents.heldBy(element) };
      Bridge.watch.current()?.aimAt(element, gesture.kind);
      Bridge.typing.aim('text' in gesture ? element : null);
      const form =
        ('text' in gesture || (gesture.kind === 'press' && gesture.stroke.key.length === 1)) && formOf(element);
      if (form) enteredForms.add(form);
      Bridge.person.keepPlace();
      if (reached || target.point) Bridge.presence.mark(point);
      const aimed = { input, node, element, point, pacer };
      if (input.trusted) return { result: {}, point, path: (await verb.ready?.(aimed, gesture)) ?? undefined };
      return { result: (await verb.send(aimed, gesture)) ?? {}, point };
    });

  return {
    prepare,
    send,
    /** @type {PageHandlers['leaveField']} */
    leaveField: (deadlines) =>
      paced(deadlines, (pacer) => Bridge.fill.finish(/** @type {HTMLElement} */ (last?.element), pacer)),
    /** @type {(entered: string) => PageContents | undefined} */
    readBack: (entered) =>
      last?.element.isConnected
        ? (Bridge.passages.readBack() ?? contents.of(last.element, entered, last.heldBefore, Bridge.typing.boxes()))
        : undefined,
    /** @type {(hit: Element) => boolean} */
    isTarget: (hit) =>
      !!last &&
      Bridge.aim.reaches(last.element, hit) &&
      [undefined, last.inner].includes(Bridge.aim.innerControl(last.element, hit)),
    /** @type {(form: Element) => boolean} */
    hasEntryIn: (form) => enteredForms.has(form),
    cancel() {
      if (running) running.cancelled = true;
    },
  };
})();

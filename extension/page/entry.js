// The one function that the worker calls in a page. calls.d.ts lists the calls.
Bridge.call = (() => {
  const {
    dom,
    changes,
    frames,
    hover,
    input,
    leaving,
    log,
    person,
    presence,
    query,
    rows,
    screenshot,
    tracker,
    watch,
  } = Bridge;
  const IDLE_MS = 5 * 60_000;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let idle;
  /** @type {chrome.runtime.Port | undefined} A worker that dies cannot release the page, but this closes with it. */
  let lifeline;

  function engage() {
    clearTimeout(idle);
    idle = setTimeout(release, IDLE_MS);
    tracker.invite();
    if (lifeline) return;
    lifeline = chrome.runtime.connect({ name: 'lifeline' });
    lifeline.onDisconnect.addListener(onWorkerGone);
    person.listen(() => {
      watch.interrupt();
      hover.leaveFor();
      if (chrome.runtime?.id) lifeline?.postMessage({ person: true });
    });
    log.hooks.post = (facts) => void (chrome.runtime?.id && lifeline?.postMessage({ doc: dom.doc, facts }));
    addEventListener('pagehide', onPageHide);
  }

  /** The browser starts a dead worker only for an event, and the agent that was at work here needs one. */
  function onWorkerGone() {
    release();
    if (chrome.runtime?.id) chrome.runtime.sendMessage({ wake: true }).catch(() => {});
  }

  /** The worker forgets a page that goes into the back-forward cache. @param {PageTransitionEvent} event */
  function onPageHide(event) {
    log.post();
    if (event.isTrusted && event.persisted) release();
  }

  /** Many menus close when their page hears that it is hidden, which the worker is about to cause. Nor does it hear of its return. */
  function hush() {
    const once = { capture: true, once: true };
    const swallow = (/** @type {Event} */ event) => {
      event.stopImmediatePropagation();
      if (document.hidden) addEventListener('visibilitychange', swallow, once);
    };
    if (!document.hidden) addEventListener('visibilitychange', swallow, { ...once, signal: AbortSignal.timeout(1000) });
  }

  function unwatch() {
    input.cancel();
    person.announce(null);
    watch.rest();
  }

  function showSecrets() {
    screenshot.show();
    Bridge.printing.end();
  }

  function unlabel() {
    presence.clear();
    Bridge.picker.end();
  }

  /** Leaves the page as it was found. */
  function release() {
    clearTimeout(idle);
    unwatch();
    watch.end();
    hover.leaveFor();
    log.forget();
    person.stop();
    tracker.uninstall();
    Bridge.mutations.disconnect();
    changes.forget();
    rows.forget();
    Bridge.passages.forget();
    Bridge.upload.forget();
    showSecrets();
    unlabel();
    removeEventListener('pagehide', onPageHide);
    if (chrome.runtime?.id) lifeline?.disconnect();
    lifeline = undefined;
  }

  /** @type {Record<TidyCall, () => void>} */
  const tidying = {
    release,
    unwatch,
    park: () => watch.park(IDLE_MS),
    interrupt: watch.interrupt,
    hush,
    untrack: tracker.uninstall,
    unlabel,
    showSecrets,
  };

  /** @type {(id: number) => Element} */
  const elementById = (id) => dom.elementOf(dom.living(id));

  /** @type {PageHandlers} */
  const handlers = {
    async read(options) {
      const tools = Bridge.tools.context() && (await Bridge.tools.own())?.length;
      if (Bridge.files.isPdf()) throw new dom.Refusal('unreadable', 'shows a PDF', { isPdf: true });
      const walked = options.hovered ? hover.everywhere(() => rows.read(options)) : rows.read(options);
      return {
        rows: walked.rows,
        url: location.href.slice(0, 4000),
        title: document.title.slice(0, 300),
        loading: document.readyState === 'loading',
        hidden: document.hidden,
        tools,
        modal: walked.modal,
        cut: walked.cut,
        unseen: walked.unseen,
        layout: options.layout ? Bridge.placement.of(rows.last()) : undefined,
        clock: changes.checkpoint(walked.roots),
        ...query.captchas(options.captcha),
        frames: walked.frames.map(([frame, setting]) => ({ ...frames.describe(frame), setting })),
      };
    },
    query: ({ selector }) => ({ matches: query.matches(selector) }),
    inside: ({ id }) => ({ ids: query.inside(dom.living(id)) }),
    detached: ({ ids, orHidden }) => ({ ids: ids.filter((id) => query.isDetached(id, orHidden)) }),
    tools: Bridge.tools.list,
    environment: Bridge.styles.environment,
    styles: Bridge.styles.of,
    awaitPick: Bridge.picker.awaitPick,
    pickAt: Bridge.picker.pickAt,
    source: Bridge.files.source,
    blob: Bridge.files.blob,
    ping: () => ({}),
    compareScroll: ({ point, earlier }) => ({ hasScrolled: screenshot.hasScrolled(point, earlier), width: innerWidth }),
    async awaitFrames() {
      await dom.nextFrame().then(dom.nextFrame);
      return { hidden: document.hidden };
    },
    activation: () => ({
      isActive: navigator.userActivation.isActive,
      isInFrame: dom.isFrame(dom.focused()),
      hasFocus: document.hasFocus(),
      isPausedInField: !!person.pausedIn(),
    }),
    askToLeave({ to }) {
      const stays = leaving.keepsDocument(to);
      return { stays, objects: !stays && leaving.objects() };
    },
    learnSecrets: () => Bridge.secrets.learn(document),
    label: ({ text }) => presence.label(text),
    notice: ({ text }) => presence.notice(text),
    traverse({ way }) {
      history.go(way === 'back' ? -1 : 1);
      return { hasHistory: history.length > 1 };
    },

    receiver({ point, announces = null }) {
      if (point) globalThis.bridgeHold?.stepAside(false);
      const element = point ? dom.hit(point.x, point.y) : Bridge.focus.keyTarget();
      // A document that holds the pointer captured still gets the moves over its frames.
      person.announce(dom.isFrame(element) ? announces && 'other' : announces);
      if (!dom.isFrame(element)) return { isTarget: !!element && input.isTarget(element) };
      return { frame: frames.describe(element), point: point && frames.inward(element, point) };
    },
    frameOrigin: ({ id }) => frames.originOf(elementById(id)),
    postNonces: ({ nonces }) => frames.post(nonces),

    listFrames() {
      const drawn = screenshot.sensitive().frames.filter((frame) => frame.checkVisibility());
      return { frames: drawn.map(frames.describe) };
    },
    hideSecrets({ shown, print }) {
      presence.clear();
      globalThis.bridgeHold?.stepAside(true);
      const find = () => {
        const { masked } = rows.read({ hrefs: false, prose: false, viewport: false, hovered: false, layout: false });
        const { fields, frames: all } = screenshot.sensitive();
        return [...fields, ...masked, ...all.filter((frame) => !shown.includes(dom.idOf(frame)))];
      };
      return print ? Bridge.printing.begin(print, find) : screenshot.hide(find());
    },
    endPrint: Bridge.printing.finish,
    measure: screenshot.measure,

    prepare: input.prepare,
    reachThrough({ id, point }) {
      globalThis.bridgeHold?.stepAside(false);
      return Bridge.aim.through(elementById(id), point);
    },
    awaitFiles: Bridge.upload.awaitFiles,
    watch(args) {
      watch.begin(args);
      Bridge.links.follow(args);
      if (args.label) presence.label(args.label);
    },
    sendInput: input.send,
    autofillState: () => dom.nextFrame().then(() => ({ isLocked: Bridge.autofill.isLocked() })),
    beforeKey({ stroke }) {
      Bridge.typing.beforeKey(stroke?.key ?? '');
      return { commands: stroke ? Bridge.bindings.commandsFor(stroke) : [] };
    },
    leaveField: input.leaveField,
    async survey({ known, looks, afterFrame, entered }) {
      person.announce(null);
      tracker.ask('sent');
      if (afterFrame) await dom.nextFrame();
      if (globalThis.bridgeHold) await globalThis.bridgeHold.settle();
      const current = watch.current();
      current?.survey();
      const impact = looks ? current?.impact() : undefined;
      const contents = impact && entered !== undefined ? input.readBack(entered) : undefined;
      return { facts: log.after(known), links: Bridge.links.take(), impact, contents };
    },
  };

  /** @type {(call: PageCall) => Promise<Pick<PageAnswer, 'result' | 'rows' | 'refusal'>>} */
  async function run({ name, args, doc = dom.doc, reveals = false }) {
    if (doc !== dom.doc) return {};
    try {
      if (name in tidying) return Reflect.get(tidying, name)() ?? {};
      engage();
      Bridge.secrets.setReveals(reveals);
      const { rows, ...result } = (await Reflect.get(handlers, name)(JSON.parse(args))) ?? {};
      return { rows, result: Bridge.Outline.json(result) };
    } catch (error) {
      const { code, facts } =
        error instanceof dom.Refusal ? error : { code: /** @type {const} */ ('internal'), facts: {} };
      return { refusal: { code, facts, message: String(/** @type {Error} */ (error).message).toWellFormed() } };
    }
  }

  /** @type {(call: PageCall) => Promise<PageAnswer>} */
  return async (call) => ({
    ...(await run(call)),
    doc: dom.doc,
    isTracked: tracker.isInstalled(),
    secrets: Bridge.secrets.known(),
    entered: Bridge.secrets.entered(),
    tokens: Bridge.secrets.tokens(),
  });
})();

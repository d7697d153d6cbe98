/**
 * Follows an input through the page's own timers, requests and messages, so that a change can be traced to it.
 * This one function runs in the page's world, and so refers to nothing outside itself. A page can mislead it only
 * about its own behaviour. It wraps dialogs until it is uninstalled, and all else only while an action runs.
 * @param {string} channel The event by which tracker.js expects to be handed the bus.
 * @param {typeof Bridge.Cause} Cause
 */
export function trackCauses(channel, Cause) {
  const page = /** @type {any} */ (window);
  const {
    setTimeout: startTimer,
    clearTimeout: stopTimer,
    queueMicrotask: microtask,
    MessageChannel: Channel,
  } = window;
  const { parse, stringify } = JSON;
  const postToPort = MessagePort.prototype.postMessage;
  const now = performance.now.bind(performance);
  const FOLLOW_UPS =
    /^(finish|hashchange|popstate|toggle|close|cancel|scrollend|select|selectionchange|success|complete|play|pause|fullscreenchange)$/;
  const PRESSES =
    'pointerdown mousedown pointerup mouseup click dblclick auxclick contextmenu keydown keypress keyup beforeinput input dragstart dragover drop dragend wheel'.split(
      ' ',
    );
  const MOVES = ['pointerover', 'pointerout', 'pointermove', 'mouseover', 'mouseout', 'mousemove'];
  const UNKNOWN = -1;
  /** @typedef {Link.Cause | typeof UNKNOWN} Traced */
  const SHORT = 1000;
  /** How long an answer to a message, or a timer that cannot be followed, is expected. */
  const PROMPT = 400;

  // Events in a shadow tree leave `window.event` alone, so a question does not hide the event being handled.
  const host = document.createElementNS('http://www.w3.org/1999/xhtml', 'div');
  const bus = host.attachShadow({ mode: 'open' }).appendChild(host.cloneNode());
  /** @type {(message: object) => void} */
  const tell = (message) => void bus.dispatchEvent(new CustomEvent('tell', { detail: stringify(message) }));

  const fresh = (/** @type {TrackerQuestions['arm']['argument']} */ options) => ({
    options,
    /** @type {Set<unknown>} */ pending: new Set(),
    /** @type {string[]} */ caused: [],
    /** @type {string[]} */ uncaused: [],
    /** @type {string[]} */ doubtful: [],
    /** @type {Link.Dialog[]} */ dialogs: [],
    /** @type {Link.BlockedPopup[]} */ popups: [],
    /** @type {string[]} */ errors: [],
    /** @type {(() => void)[]} */ undo: [],
    /** @type {WeakMap<object, Link.Cause>} */ requestCauses: new WeakMap(),
    /** @type {Event | null} */ event: null,
    /** @type {string | undefined} */ diverted: undefined,
    /** @type {Element | null} */ captor: null,
    /** @type {PerformanceObserver | null} */ resources: null,
    /** How often code that descends from the input has run. */
    turns: 0,
    firstCause: Infinity,
    lastCause: -Infinity,
    lastLoad: -Infinity,
    /** @type {Traced} */ port: UNKNOWN,
    timersMade: 0,
    defaulting: 0,
    messaged: false,
    untraceable: false,
    selfNavigated: false,
    /** All of the input has been sent, so any further move of the pointer is the person's. */
    isSent: false,
    /** The person has given input, so from then on nothing is guessed. */
    isInterrupted: false,
  });
  /** @type {ReturnType<typeof fresh> | null} */
  let run = null;
  /** @type {Traced} */
  let held = UNKNOWN;
  let lastHold = 0;
  /** @type {(() => void)[]} */
  const unwrapDialogs = [];

  function noteCause() {
    if (run)
      Object.assign(run, { turns: run.turns + 1, firstCause: Math.min(run.firstCause, now()), lastCause: now() });
  }

  /**
   * Has the action wait a moment for something that may never come. Returns what ends the wait sooner.
   * @type {(state: NonNullable<typeof run>) => () => void}
   */
  function expectBriefly(state) {
    const end = () => void state.pending.delete(end);
    state.pending.add(end);
    state.timersMade++;
    startTimer(end, PROMPT);
    return end;
  }

  /**
   * Keeps a cause through this task's microtasks, which is where frameworks render.
   * @type {(cause: Traced, done?: () => void) => void}
   */
  function hold(cause, done) {
    const mine = ++lastHold;
    held = cause;
    if (cause >= Cause.FollowUp) noteCause();
    let hops = 100;
    const hop = () => {
      if (mine === lastHold && --hops) return microtask(hop);
      if (mine === lastHold) held = UNKNOWN;
      done?.();
    };
    microtask(hop);
  }

  /** @type {(then: () => void) => void} */
  function afterQueuedMessages(then) {
    const { port1, port2 } = new Channel();
    port1.onmessage = () => {
      port1.close();
      then();
    };
    postToPort.call(port2, 0, {});
  }

  /** A script or request that started right after the input, unseen by the wrappers, has arrived. */
  const noteLoads = (/** @type {PerformanceEntryList} */ entries) => {
    for (const { name, startTime, initiatorType } of /** @type {PerformanceResourceTiming[]} */ (entries)) {
      const isNew = run && ![run.caused, run.uncaused, run.doubtful].some((list) => list.includes(name));
      const isPrompt = run && startTime >= run.firstCause && Math.abs(startTime - run.lastCause) < 100;
      if (run && isNew && isPrompt && /script|fetch|other/.test(initiatorType)) run.lastLoad = now();
    }
  };

  /** @returns {Traced} */
  function traced() {
    if (!run) return Cause.Page;
    if (run.event?.eventPhase)
      return MOVES.includes(run.event.type) && (!run.options.movesAreInput || run.isSent) ? Cause.Page : Cause.Input;
    if (held !== UNKNOWN) return held;
    const { event } = window;
    if (run.lastCause < 0 && event?.type !== 'message') return Cause.Page;
    if (event?.target && run.requestCauses.has(event.target)) return run.requestCauses.get(event.target) ?? Cause.Page;
    if (event?.target instanceof MessagePort && run.port !== UNKNOWN) return run.port;
    if (run.isInterrupted || (event instanceof MouseEvent && event.isTrusted && !run.options.trusted))
      return Cause.Page;
    if (event instanceof MessageEvent) {
      // Another window may be answering this one, or telling of an input that it got itself.
      const isAnswer = event.source && (run.lastCause < 0 || now() - run.lastCause < PROMPT);
      return run.messaged || isAnswer ? Cause.FollowUp : UNKNOWN;
    }
    if (run.defaulting) return run.event?.type === 'mousedown' ? Cause.Focus : Cause.FollowUp;
    if (event instanceof AnimationEvent || event instanceof TransitionEvent) {
      const began = event.timeStamp - event.elapsedTime * 1000;
      // Its clock is the frame's, which can be a little behind.
      if (event.type.endsWith('end')) return began > run.firstCause - 50 ? Cause.FollowUp : Cause.Page;
    }
    if (event && (FOLLOW_UPS.test(event.type) || event.target instanceof FileReader)) return Cause.FollowUp;
    noteLoads(run.resources?.takeRecords() ?? []);
    return now() - run.lastLoad < 100 ? Cause.FollowUp : UNKNOWN;
  }

  /** @returns {Link.Cause} */
  function causeNow() {
    const known = traced();
    if (known !== UNKNOWN) return known;
    if (!run) return Cause.Page;
    const since = now() - run.lastCause;
    if (run.untraceable && since < SHORT) return Cause.FollowUp;
    return since < 100 ? Cause.Coincident : Cause.Page;
  }

  /**
   * Timer ids are consecutive, so a gap shows timers made through a `setTimeout` that the page kept from before.
   * @type {(cause: Link.Cause) => number | undefined}
   */
  function input(cause) {
    const probe = () => {
      const id = Number(startTimer(() => {}));
      stopTimer(id);
      return id - (run ? ++run.timersMade : 0);
    };
    const before = probe();
    hold(cause, () => {
      if (!run || !cause || probe() === before) return;
      run.untraceable = true;
      expectBriefly(run);
    });
    return run?.turns;
  }

  /** @typedef {(original: (...args: any[]) => any, self: any, args: any[]) => any} Around */
  /** @type {(owner: any, name: string, around: Around) => () => void} */
  function wrap(owner, name, around) {
    const original = owner?.[name];
    if (typeof original !== 'function') return () => {};
    const wrapper = new Proxy(original, {
      apply: (target, self, args) => around((...given) => Reflect.apply(target, self, given), self, args),
    });
    owner[name] = wrapper;
    return () => {
      if (owner[name] === wrapper) owner[name] = original;
    };
  }

  /** @type {(owner: any, names: string, around: Around) => void} */
  function wrapForRun(owner, names, around) {
    const current = run;
    for (const name of names.split(' ')) {
      current?.undo.push(
        wrap(owner, name, (original, self, args) =>
          run === current ? around(original, self, args) : original(...args),
        ),
      );
    }
  }

  /** @type {(state: NonNullable<typeof run>) => void} */
  function followTimers(state) {
    /** @type {(kind: string, isAwaited: (delay: number) => boolean) => Around} */
    const scheduling =
      (kind, isAwaited) =>
      (original, _, [callback, ...rest]) => {
        if (kind === 'timer') state.timersMade++;
        const inherited = traced();
        if (typeof callback !== 'function' || inherited === UNKNOWN) return original(callback, ...rest);
        const id = original(
          /** @this {unknown} @param {unknown[]} args */
          function (...args) {
            state.pending.delete(kind + id);
            if (run === state) hold(inherited);
            return callback.apply(this, args);
          },
          ...rest,
        );
        if (inherited >= Cause.FollowUp && isAwaited(Number(rest[0]) || 0)) state.pending.add(kind + id);
        return id;
      };
    /** @type {(kind: string) => Around} */
    const cancelling = (kind) => (original, _, args) => {
      state.pending.delete(kind + args[0]);
      return original(...args);
    };
    wrapForRun(
      window,
      'setTimeout setInterval',
      scheduling('timer', (delay) => delay <= SHORT),
    );
    wrapForRun(window, 'clearTimeout clearInterval', cancelling('timer'));
    wrapForRun(
      window,
      'requestAnimationFrame',
      scheduling('frame', () => !document.hidden),
    );
    wrapForRun(window, 'cancelAnimationFrame', cancelling('frame'));
    wrapForRun(
      window,
      'requestIdleCallback',
      scheduling('idle', () => false),
    );
  }

  /** @type {(state: NonNullable<typeof run>) => void} */
  function followRequests(state) {
    /** @type {(address: unknown) => void} */
    function noteRequest(address) {
      const list = [state.uncaused, state.doubtful][causeNow()] ?? state.caused;
      try {
        if (list.length < 200)
          list.push(new URL(address instanceof Request ? address.url : String(address), document.baseURI).href);
      } catch {
        // The page's own call reports the bad address.
      }
    }
    /** @type {Around} */
    function continuing(original, _, args) {
      const inherited = traced();
      const result = original(...args);
      if (inherited < Cause.FollowUp || !(result instanceof Promise)) return result;
      state.pending.add(result);
      return result.finally(() => {
        state.pending.delete(result);
        if (run === state) hold(inherited);
      });
    }
    wrapForRun(window, 'fetch', (original, self, args) => {
      noteRequest(args[0]);
      return continuing(original, self, args);
    });
    for (const kind of [Response, Blob])
      wrapForRun(kind.prototype, 'json text blob arrayBuffer bytes formData', continuing);
    wrapForRun(ReadableStreamDefaultReader.prototype, 'read', continuing);
    wrapForRun(page.Clipboard?.prototype, 'write writeText', continuing);
    wrapForRun(
      page.SubtleCrypto?.prototype,
      'digest encrypt decrypt sign verify importKey deriveBits deriveKey',
      continuing,
    );
    wrapForRun(page.Scheduler?.prototype, 'yield', continuing);
    wrapForRun(URL, 'createObjectURL', (original, _, args) => {
      const address = original(...args);
      noteRequest(address);
      return address;
    });
    // A link that is made only to be clicked is in no tree, where a listener could hear it.
    wrapForRun(HTMLElement.prototype, 'click', (original, element, args) => {
      if (element instanceof HTMLAnchorElement && element.hasAttribute('download')) noteRequest(element.href);
      return original(...args);
    });
    wrapForRun(XMLHttpRequest.prototype, 'open', (original, _, args) => {
      noteRequest(args[1]);
      return original(...args);
    });
    wrapForRun(XMLHttpRequest.prototype, 'send', (original, request, args) => {
      const known = traced();
      const inherited = known === UNKNOWN ? Cause.Page : known;
      state.requestCauses.set(request, inherited);
      if (inherited >= Cause.FollowUp) state.pending.add(request);
      request.addEventListener('loadend', () => state.pending.delete(request) && hold(inherited), { once: true });
      return original(...args);
    });
    state.resources = new PerformanceObserver((list) => noteLoads(list.getEntries()));
    state.resources.observe({ type: 'resource' });
    state.undo.push(() => state.resources?.disconnect());
  }

  /** @type {(state: NonNullable<typeof run>) => void} */
  function followMessages(state) {
    /** @type {Around} */
    const sending = (original, receiver, args) => {
      if (traced() >= Cause.FollowUp) {
        state.messaged = true;
        receiver.addEventListener('message', expectBriefly(state), { once: true });
      }
      return original(...args);
    };
    wrapForRun(WebSocket.prototype, 'send', sending);
    wrapForRun(Worker.prototype, 'postMessage', sending);
    wrapForRun(document, 'startViewTransition', (original, _, args) => {
      if (traced() >= Cause.FollowUp) state.untraceable = true;
      return original(...args);
    });
    // Schedulers, React's among them, yield by posting to themselves.
    let posts = 0;
    wrapForRun(MessagePort.prototype, 'postMessage', (original, _, args) => {
      const inherited = traced();
      original(...args);
      if (inherited < Cause.FollowUp) return;
      const mine = ++posts;
      state.port = inherited;
      noteCause();
      state.pending.add('port');
      afterQueuedMessages(() => {
        if (mine !== posts) return;
        state.port = UNKNOWN;
        state.turns++;
        state.pending.delete('port');
      });
    });
    wrapForRun(History.prototype, 'pushState replaceState', (original, _, args) => {
      state.selfNavigated = causeNow() === Cause.Page;
      return original(...args);
    });
  }

  /**
   * Notes or supplies what the browser withholds from untrusted input.
   * @type {(state: NonNullable<typeof run>) => void}
   */
  function followActivation(state) {
    wrapForRun(window, 'open', (original, _, args) => {
      // With `noopener` the answer is null even if the window opens.
      const goesUnseen = /noopener|noreferrer/i.test(String(args[2])) && navigator.userActivation.isActive;
      const [address, caused] = [
        (args[0] && URL.parse(String(args[0]), document.baseURI)?.href) || '',
        causeNow() !== Cause.Page,
      ];
      // A window with a name or a size is one that the page means to talk to.
      const isPlainTab = /^(_blank)?$/i.test(String(args[1] ?? '')) && !String(args[2] ?? '').includes('=');
      const isOfInput = navigator.userActivation.isActive && !state.isInterrupted && causeNow() >= Cause.FollowUp;
      if (state.options.divertsWindows && isOfInput && isPlainTab && /^https?:/.test(address)) {
        state.diverted ??= address;
        return goesUnseen ? null : { closed: false, focus() {}, blur() {}, close() {}, postMessage() {} };
      }
      const opened = original(...args);
      if (!opened && !goesUnseen && state.popups.length < (caused ? 20 : 10))
        state.popups.push({ address: address.slice(0, 2000), caused });
      return opened;
    });
    if (state.options.interceptPickers) {
      wrapForRun(HTMLInputElement.prototype, 'click showPicker', (original, field, args) =>
        field.type === 'file' && !state.isInterrupted
          ? void bus.dispatchEvent(new FocusEvent('picker', { relatedTarget: field }))
          : original(...args),
      );
    }
    if (state.options.trusted) return;
    /** @type {(name: string, fake: (element: Element) => unknown) => void} */
    const fakeCapture = (name, fake) =>
      wrapForRun(Element.prototype, name, (original, element, args) =>
        state.isInterrupted ? original(...args) : fake(element),
      );
    fakeCapture('setPointerCapture', (captor) => void Object.assign(state, { captor }));
    fakeCapture('releasePointerCapture', () => void Object.assign(state, { captor: null }));
    fakeCapture('hasPointerCapture', (element) => state.captor === element);
  }

  /** @type {(state: NonNullable<typeof run>) => void} */
  function followErrors(state) {
    const listener = (/** @type {any} */ { message, reason }) =>
      state.errors.length < 5 && state.errors.push(String(message ?? reason).slice(0, 500));
    for (const type of ['error', 'unhandledrejection']) {
      addEventListener(type, listener);
      state.undo.push(() => removeEventListener(type, listener));
    }
  }

  /** @type {(state: NonNullable<typeof run>) => void} */
  function followTrustedEvents(state) {
    const listener = (/** @type {Event} */ event) => {
      if (!event.isTrusted || state.isInterrupted) return;
      state.event = event;
      if (!traced()) return;
      noteCause();
      // The browser's default action follows the listeners, in the same task.
      state.defaulting++;
      afterQueuedMessages(() => state.defaulting--);
    };
    for (const type of [...PRESSES, ...MOVES]) {
      addEventListener(type, listener, { capture: true, passive: true });
      state.undo.push(() => removeEventListener(type, listener, true));
    }
  }

  /** @type {(kind: Link.DialogKind) => () => void} */
  function wrapDialog(kind) {
    return wrap(window, kind, (original, _, args) => {
      // The page may have kept the wrapper.
      if (!unwrapDialogs.length) return original(...args);
      const text = String(args[0] ?? '').slice(0, 500);
      // A message from elsewhere may answer the input, but only a guess says so.
      const isMessage = window.event instanceof MessageEvent && !(window.event.target instanceof MessagePort);
      if (run && traced() >= (isMessage ? Cause.Input : Cause.FollowUp)) {
        const accepted = kind === 'alert' || run.options.acceptDialogs;
        if (run.dialogs.length < 10) run.dialogs.push({ kind, text, accepted });
        if (kind === 'prompt') return accepted ? String(args[1] ?? '') : null;
        return kind === 'confirm' ? accepted : undefined;
      }
      // A dialog stops every script in the page, so the worker has to hear of it first.
      tell({ dialog: { kind, text } });
      try {
        return original(...args);
      } finally {
        tell({ dialog: null });
      }
    });
  }

  function disarm() {
    for (const undo of run?.undo.reverse() ?? []) undo();
    run = null;
  }

  /** @type {{ [Q in keyof TrackerQuestions]: (argument: TrackerQuestions[Q]['argument']) => TrackerQuestions[Q]['answer'] }} */
  const answers = {
    cause: causeNow,
    input,
    disarm,
    uninstall() {
      disarm();
      for (const unwrap of unwrapDialogs.splice(0)) unwrap();
    },
    paste(formats) {
      let target = document.activeElement;
      while (target?.shadowRoot?.activeElement) target = target.shadowRoot.activeElement;
      const event = new ClipboardEvent('paste', {
        bubbles: true,
        cancelable: true,
        composed: true,
        clipboardData: new DataTransfer(),
      });
      for (const [type, data] of formats) event.clipboardData?.setData(type, data);
      return (target ?? document).dispatchEvent(event);
    },
    sent: () => void Object.assign(run ?? {}, { isSent: true }),
    interrupt: () => void Object.assign(run ?? {}, { isInterrupted: true }),
    captured: () => !!run?.captor,
    arm(options) {
      disarm();
      run = fresh(options);
      for (const follow of [followTimers, followRequests, followMessages, followActivation, followErrors]) follow(run);
      if (options.trusted) followTrustedEvents(run);
    },
    report() {
      if (!run) return undefined;
      const { pending, caused, uncaused, doubtful, messaged, dialogs, popups, errors, selfNavigated, lastCause } = run;
      return {
        timers: pending.size,
        turns: run.turns,
        diverted: run.diverted,
        caused,
        uncaused,
        doubtful,
        messaged,
        dialogs,
        popups,
        errors,
        selfNavigated,
        quietMs: Math.min(now() - lastCause, 1e6),
      };
    },
  };
  bus.addEventListener('ask', (event) => {
    const [question, argument] = parse(/** @type {CustomEvent} */ (event).detail);
    tell({ answer: Reflect.get(answers, question)(argument) });
  });
  // Firefox hides from a page whatever an extension put into a DataTransfer, so the page's own world fills it.
  bus.addEventListener('transfer', (event) => {
    const dataTransfer = new DataTransfer();
    const { files } = /** @type {HTMLInputElement} */ (/** @type {FocusEvent} */ (event).relatedTarget);
    for (const file of files ?? []) dataTransfer.items.add(file);
    bus.dispatchEvent(new DragEvent('filled', { dataTransfer }));
  });
  const isWanted = !dispatchEvent(new FocusEvent(channel, { relatedTarget: host, cancelable: true }));
  if (isWanted) unwrapDialogs.push(wrapDialog('alert'), wrapDialog('confirm'), wrapDialog('prompt'));
}

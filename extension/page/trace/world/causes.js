/**
 * Follows an input through the page's own timers and events, so that whatever happens has a trace. The other files
 * here follow the rest with its kit. Each is one function that runs in the page's world, and so refers to nothing
 * outside itself. A page can mislead them only about its own behaviour.
 * @param {string} channel The event by which tracker.js expects to be handed the bus.
 */
export function trackCauses(channel) {
  const { setTimeout: startTimer, clearTimeout: stopTimer, MessageChannel: Channel } = window;
  const { requestAnimationFrame: startFrame, cancelAnimationFrame: stopFrame } = window;
  const { parse, stringify } = JSON;
  const postToPort = MessagePort.prototype.postMessage;
  const now = performance.now.bind(performance);
  const FOLLOW_UPS = /^(hashchange|popstate|toggle|close|cancel|scrollend|select|selectionchange|fullscreenchange)$/;
  const PRESSES =
    'pointerdown mousedown pointerup mouseup click dblclick auxclick contextmenu keydown keypress keyup beforeinput input dragstart dragover drop dragend wheel';
  const MOVES = 'pointerover pointerout pointermove mouseover mouseout mousemove'.split(' ');

  // Events in a shadow tree leave `window.event` alone, so a question does not hide the event being handled.
  const host = document.createElementNS('http://www.w3.org/1999/xhtml', 'div');
  const bus = host.attachShadow({ mode: 'open' }).appendChild(host.cloneNode());
  /** @type {TrackerKit['tell']} */
  const tell = (message) => void bus.dispatchEvent(new CustomEvent('tell', { detail: stringify(message) }));

  /** @type {Run} The latest action. */
  let run;
  /** @type {Link.Trace | undefined} */
  let held;
  let lastHold = 0;
  let made = 0;
  /** @type {(() => void)[] | null} What takes the wrappers off, while they are on. */
  let undo = null;
  /** @type {TrackerKit['sources']} */
  const sources = new WeakMap();

  /** @type {TrackerKit['rooted']} */
  const rooted = (root) => ({ action: run.options.action, through: [root] });
  /** @type {TrackerKit['via']} */
  const via = (trace, link) =>
    trace.through.includes(link) ? trace : { action: trace.action, through: [...trace.through, link] };
  /** @type {TrackerKit['descends']} */
  const descends = (trace) => trace?.through[0] === 'input' || trace?.through[0] === 'focus';
  /** @type {TrackerKit['isOurs']} */
  const isOurs = (trace) => descends(trace) && trace?.action === run.options.action;
  const sinceRan = () => now() - run.ranAt;

  /** @type {(trace: Link.Trace) => void} */
  function noteTurn(trace) {
    if (!isOurs(trace)) return;
    Object.assign(run, { last: trace, ranAt: now(), turns: run.turns + 1 });
    run.firstRanAt = Math.min(run.firstRanAt, run.ranAt);
  }

  /** @type {TrackerKit['noteCode']} */
  function noteCode(trace) {
    if (!trace || !isOurs(trace)) return;
    noteTurn(trace);
    if (run.isActive && !run.hasNews) tell({ stirs: true });
    run.hasNews = true;
  }

  /** @type {TrackerKit['expect']} */
  function expect(key, delay) {
    const { pending, isActive } = run;
    pending.set(key, delay);
    return () => void (pending.delete(key) && isActive && !pending.size && tell({ stirs: true }));
  }

  /** Keeps a trace through this task's microtasks, which is where frameworks render. @type {(trace: Link.Trace) => Promise<void>} */
  async function hold(trace) {
    const mine = ++lastHold;
    held = trace;
    // Only `await` is sure to use the browser's own queue: zone.js replaces the functions for it.
    for (let hops = 100; hops && mine === lastHold; hops--) await null;
    if (mine === lastHold) held = undefined;
  }

  /** @type {TrackerKit['resume']} */
  function resume(trace) {
    if (!undo) return;
    noteCode(trace);
    hold(trace);
  }

  /** @type {TrackerKit['afterQueuedMessages']} */
  function afterQueuedMessages(then) {
    const { port1, port2 } = new Channel();
    port1.onmessage = () => {
      port1.close();
      then();
    };
    postToPort.call(port2, 0, {});
  }

  /** When the animation began whose end an event tells of. @type {(event: Event) => number | undefined} */
  function beginningOf(event) {
    if (event.target instanceof Animation) return Number(event.target.startTime ?? now());
    const isOfStyle = event instanceof AnimationEvent || event instanceof TransitionEvent;
    return isOfStyle && event.type.endsWith('end') ? event.timeStamp - event.elapsedTime * 1000 : undefined;
  }

  /** @type {(event: Event) => boolean} */
  function followsInput({ type, target, timeStamp }) {
    if (/^(play|pause)$/.test(type)) return timeStamp - run.ranAt < run.options.spans.justAfter;
    return target instanceof FileReader || (FOLLOW_UPS.test(type) && (target === window || target instanceof Node));
  }

  /** What the event that is being handled says of running code, while an action lasts. @type {(event: Event | undefined) => Link.Trace | undefined} */
  function inferred(event) {
    const { last, options } = run;
    if (event instanceof MessageEvent) {
      // Another window may be answering this one, or telling of an input that it got itself.
      const isAnswer = event.source && (!last || sinceRan() < options.spans.answer);
      return isAnswer ? via(last ?? rooted('input'), 'message') : undefined;
    }
    if (!last) return rooted('page');
    if (run.defaulting) return run.event?.type === 'mousedown' ? rooted('focus') : via(rooted('input'), 'event');
    const began = event && beginningOf(event);
    // An animation's clock is the frame's, which can be a little behind.
    if (began !== undefined) return began + 50 > run.firstRanAt ? via(last, 'event') : rooted('page');
    if (event && followsInput(event)) return via(last, 'event');
    return kit.hasJustLoaded() ? via(last, 'load') : undefined;
  }

  /** @type {TrackerKit['known']} */
  function known() {
    if (!undo) return undefined;
    if (run.event?.eventPhase) {
      const isMove = MOVES.includes(run.event.type);
      return rooted(isMove && run.isSent ? 'person' : isMove && !run.options.movesAreInput ? 'pointerMove' : 'input');
    }
    if (held) return held;
    const { event } = window;
    const source = (event?.target instanceof IDBRequest && event.target.transaction) || event?.target;
    const sourced = event && source && sources.get(source)?.(event);
    if (sourced) return sourced;
    if (event?.target instanceof MessagePort && run.port) return run.port;
    if (event instanceof MouseEvent && event.isTrusted && !(run.isActive && run.options.trusted))
      return rooted('person');
    if (run.isInterrupted) return rooted(event instanceof UIEvent && event.isTrusted ? 'person' : 'page');
    if (run.isCalling && run.isActive && !(event instanceof MessageEvent)) return via(rooted('input'), 'event');
    return run.isActive ? inferred(event) : undefined;
  }

  /** @type {TrackerKit['trace']} */
  function trace() {
    const [found, { kept, options }] = [known(), run];
    if (found) return found;
    // A message comes from elsewhere, whatever timers were set here.
    const mayBeKept = kept && !(window.event instanceof MessageEvent);
    if (mayBeKept && sinceRan() < options.spans.keptTimer) return via(kept, 'keptTimer');
    const span = mayBeKept ? options.spans.afterKeptTimer : options.spans.justAfter;
    return rooted(sinceRan() < span ? 'unknown' : 'page');
  }

  /** The ids of timers and of frames are consecutive, so a gap shows those made through a function that the page kept. */
  function unseenTimers() {
    const [timer, frame] = [Number(startTimer(() => {})), Number(startFrame(() => {}))];
    stopTimer(timer);
    stopFrame(frame);
    made += 2;
    return timer + frame - made;
  }

  /** @type {TrackerKit['expectUntraced']} */
  function expectUntraced(trace) {
    run.kept = trace;
    noteCode(trace);
    made++;
    startTimer(expect({}, 0), run.options.spans.answer);
  }

  /** One step of synthetic input is about to go out. @type {TrackerAnswers['input']} */
  function input(root) {
    if (!undo) return 0;
    const [before, trace] = [unseenTimers(), rooted(root)];
    noteTurn(trace);
    (async () => {
      await hold(trace);
      if (isOurs(trace) && unseenTimers() !== before) expectUntraced(trace);
    })();
    return run.turns;
  }

  /** @type {TrackerKit['replace']} */
  function replace(owner, name, handler) {
    const original = owner?.[name];
    if (typeof original !== 'function') return () => {};
    const wrapper = new Proxy(original, handler);
    owner[name] = wrapper;
    return () => {
      try {
        if (owner[name] === wrapper) owner[name] = original;
      } catch {
        // It is a frame that has gone to another origin.
      }
    };
  }

  /** @type {TrackerKit['wrap']} */
  function wrap(owner, names, around) {
    const stay = undo;
    /** @type {ProxyHandler<any>} The page may keep a wrapper after it has been taken off. */
    const handler = {
      apply: (target, self, args) =>
        stay === undo
          ? around((...given) => Reflect.apply(target, self, given), self, args)
          : Reflect.apply(target, self, args),
    };
    for (const name of names.split(' ')) stay?.push(replace(owner, name, handler));
  }

  /** @type {TrackerKit['wrapAccessor']} */
  function wrapAccessor(owner, name, half, around) {
    const original = Object.getOwnPropertyDescriptor(owner, name) ?? {};
    const wrapped = { ...original };
    wrap(wrapped, half, around);
    Reflect.defineProperty(owner, name, wrapped);
    undo?.push(() => Reflect.defineProperty(owner, name, original));
  }

  /** @type {TrackerKit['listen']} */
  function listen(target, types, listener) {
    for (const type of types.split(' ')) {
      target.addEventListener(type, listener, { capture: true, passive: true });
      undo?.push(() => target.removeEventListener(type, listener, true));
    }
  }

  function followTimers() {
    // A loop that an action began, such as an autosave, goes on to carry the person's work.
    const isPersons = () => run.isInterrupted && !run.isActive;
    /** @type {(kind: string, isAwaited?: () => boolean, repeats?: boolean) => Around} */
    const scheduling =
      (kind, isAwaited = () => true, repeats = false) =>
      (original, _, [callback, ...rest]) => {
        if (kind !== 'idle') made++;
        const [inherited, delay] = [known(), kind === 'timer' ? Math.max(Number(rest[0]) || 0, 0) : 0];
        if (typeof callback !== 'function' || !inherited || isPersons()) return original(callback, ...rest);
        const draws = repeats && delay <= run.options.spans.frameInterval;
        const id = original(
          /** @this {unknown} @param {unknown[]} args */
          function (...args) {
            if (!draws) run.pending.delete(kind + id);
            if (!repeats || !isPersons()) resume(via(inherited, 'timer'));
            return callback.apply(this, args);
          },
          ...rest,
        );
        if (isOurs(inherited) && isAwaited()) run.pending.set(kind + id, delay);
        noteCode(inherited);
        return id;
      };
    /** @type {(kind: string) => Around} */
    const cancelling = (kind) => (original, _, args) => {
      run.pending.delete(kind + args[0]);
      return original(...args);
    };
    wrap(window, 'setTimeout', scheduling('timer'));
    wrap(window, 'setInterval', scheduling('timer', undefined, true));
    wrap(window, 'clearTimeout clearInterval', cancelling('timer'));
    wrap(
      window,
      'requestAnimationFrame',
      scheduling('frame', () => !document.hidden),
    );
    wrap(window, 'cancelAnimationFrame', cancelling('frame'));
    wrap(
      window,
      'requestIdleCallback',
      scheduling('idle', () => false),
    );
  }

  function followTrustedEvents() {
    listen(window, `${PRESSES} ${MOVES.join(' ')}`, (event) => {
      const state = run;
      if (!event.isTrusted || !state.isActive || !state.options.trusted || state.isInterrupted) return;
      state.event = event;
      if (!isOurs(known())) return;
      noteTurn(rooted('input'));
      // The browser's default action follows the listeners, in the same task.
      state.defaulting++;
      afterQueuedMessages(() => state.defaulting--);
    });
  }

  function disarm() {
    for (const step of undo?.reverse() ?? []) step();
    undo = null;
    if (run) run.isActive = false;
  }

  /** @type {TrackerKit} */
  const kit = {
    ...{ bus, tell, sources, rooted, via, descends, isOurs, known, trace, sinceRan, noteCode, resume },
    ...{ expect, expectUntraced, afterQueuedMessages, replace, wrap, wrapAccessor, listen },
    run: () => run,
    note: (what, through = trace()) => tell({ fact: { what, trace: through } }),
    onDisarm: (step) => void undo?.push(step),
    hasJustLoaded: () => false,
    rejections: new WeakSet(),
    followers: new Map(),
    uninstallers: [],
    answers: {
      trace: () => (undo ? trace() : undefined),
      input,
      disarm,
      uninstall() {
        disarm();
        for (const step of kit.uninstallers.splice(0)) step();
      },
      calling: (isCalling) => void Object.assign(run ?? {}, { isCalling }),
      sent: () => void Object.assign(run ?? {}, { isSent: true }),
      interrupt: () => void Object.assign(run ?? {}, { isInterrupted: true }),
      resume: () => void Object.assign(run ?? {}, { resumedAt: now() }),
      continue: (trace) => void (isOurs(trace) && resume(via(trace, 'request'))),
      rest: () => void Object.assign(run ?? {}, { isActive: false }),
      arm(options) {
        const counts = { turns: 0, defaulting: 0, ranAt: -Infinity, firstRanAt: Infinity };
        run = { options, pending: new Map(), isActive: true, ...counts };
        if (undo) return;
        undo = [];
        for (const follow of [followTimers, followTrustedEvents, ...kit.followers.values()]) follow(kit);
      },
      justAfter: () => (undo && !run.isInterrupted && sinceRan() < run.options.spans.prompt ? run.last : undefined),
      diverted: () => run?.diverted,
      report() {
        if (!undo) return undefined;
        const { pending, turns, last, hasNews } = run;
        run.hasNews = false;
        const timerMs = pending.size ? [...pending.values()].reduce((a, b) => Math.min(a, b)) : undefined;
        return { turns, last, hasNews, timerMs, quietMs: Math.min(sinceRan(), 1e6) };
      },
    },
  };
  bus.addEventListener('ask', (event) => {
    const [question, argument] = parse(/** @type {CustomEvent} */ (event).detail);
    tell({ answer: Reflect.get(kit.answers, question)?.(argument) });
  });
  const isWanted = !dispatchEvent(new FocusEvent(channel, { relatedTarget: host, cancelable: true }));
  dispatchEvent(new CustomEvent(`${channel}kit`, { detail: isWanted ? kit : null }));
}

// Carries a document's held writes to the worker, and its rulings back. Whatever breaks on the way, nothing is sent.
(() => {
  const CHANNEL = 'browser-bridge-hold';
  /** A dead worker is started again by the next connection. */
  const RECONNECT_MS = 200;
  const SETTLE_MS = 500;
  if (globalThis.bridgeHold) return;
  const { forms, label } = Hold;
  const stop = new AbortController();
  const { signal } = stop;
  /** @type {chrome.runtime.Port | undefined} */
  let port;
  /** @type {Node | null | undefined} */
  let bus;
  /** @type {HoldMode | undefined} */
  let mode;
  /** @type {Map<number, { trace?: Link.Trace, logged: PromiseWithResolvers<void>, settle?: (ruling: Ruling) => void }>} A form's id is negative. */
  const open = new Map();
  /** @type {Map<number, Link.Trace>} Those that are on their way. */
  const sent = new Map();
  let lastForm = 0;

  /** @type {(message: ToRelay) => void} */
  const down = (message) => void bus?.dispatchEvent(new CustomEvent('down', { detail: JSON.stringify(message) }));

  /** @type {(id: number) => void} */
  function close(id) {
    open.get(id)?.logged.resolve();
    open.delete(id);
  }

  /** @type {(ruling: Ruling) => void} */
  function rule(ruling) {
    const { settle = down, trace } = open.get(ruling.id) ?? {};
    if (trace && ruling.go && ruling.id > 0) sent.set(ruling.id, trace);
    close(ruling.id);
    if (ruling.wasAsked) globalThis.Bridge?.tracker?.ask('resume');
    settle(ruling);
  }

  const showLabel = () => label.show(mode?.label, () => post({ takeBack: true }));

  function end() {
    stop.abort();
    globalThis.bridgeHold = undefined;
    mode = undefined;
    showLabel();
  }

  /** @type {(message: ToRelay) => void} */
  function hear(message) {
    if ('go' in message) return rule(message);
    if ('isLogged' in message) return open.get(message.id)?.logged.resolve();
    mode = message.mode ?? undefined;
    down(message);
    showLabel();
    if (mode) return;
    for (const id of [...open.keys()]) rule({ id, go: true });
    port?.disconnect();
    end();
  }

  function hangUp() {
    port = undefined;
    for (const id of [...open.keys()]) rule({ id, go: false });
  }

  function connect() {
    if (port || signal.aborted || !chrome.runtime?.id) return port;
    port = chrome.runtime.connect({ name: 'hold' });
    port.onMessage.addListener(hear);
    port.onDisconnect.addListener(() => {
      void chrome.runtime?.lastError;
      hangUp();
      setTimeout(connect, RECONNECT_MS);
    });
    return port;
  }

  /** @type {(message: FromRelay) => void} */
  const post = (message) => connect()?.postMessage(message);

  /** @type {(id: number, settle?: (ruling: Ruling) => void) => void} */
  function begin(id, settle) {
    const told = globalThis.Bridge?.tracker?.ask('trace');
    open.set(id, {
      trace: told && Bridge.log.traceOf(told.action, told.through),
      logged: Promise.withResolvers(),
      settle,
    });
  }

  /** @type {(id: number, write: unknown) => void} */
  const postWrite = (id, write) =>
    post({
      id,
      write,
      trace: open.get(id)?.trace,
      isPersons:
        !!globalThis.Bridge?.person?.isAtWork() || (mode?.phase === 'returned' && navigator.userActivation.isActive),
    });

  /** @type {(id: number) => void} */
  function finish(id) {
    const trace = sent.get(id);
    if (sent.delete(id) && trace) globalThis.Bridge?.tracker?.ask('continue', trace);
    close(id);
    post({ done: id });
  }

  /** @type {(event: Event) => void} */
  function hearPage(event) {
    // The extension has been reloaded. The page's world notices that nobody answers.
    if (!chrome.runtime?.id) return end();
    event.preventDefault();
    const { begin: begun, done, id, write, socket } = JSON.parse(/** @type {CustomEvent} */ (event).detail);
    if (begun > 0) begin(begun);
    if (done > 0) finish(done);
    if (id > 0 && !open.has(id)) down({ id, go: false });
    else if (id > 0 && write) postWrite(id, write);
    else if (id > 0) post({ id, socket: String(socket) });
  }

  /** @type {(event: Event) => void} */
  function accept(event) {
    event.preventDefault();
    bus = /** @type {Element} */ (/** @type {FocusEvent} */ (event).relatedTarget).shadowRoot?.firstChild;
    bus?.addEventListener('up', hearPage, { signal });
    if (mode) down({ mode });
  }

  forms.watch(
    {
      // The worker decides about each form for another origin, since it may carry an agent's text.
      isHeld: (method, url) =>
        new URL(url).origin !== location.origin ||
        (method === 'POST' && (!mode || mode.all || mode.unsent.includes(`POST ${url.split(/[?#]/)[0]}`))),
      ask(write, settle) {
        const id = --lastForm;
        begin(id, settle);
        postWrite(id, write);
        return () => finish(id);
      },
    },
    signal,
  );

  /** @type {(type: string, listener: (event: any) => unknown) => void} */
  const on = (type, listener) => addEventListener(type, listener, { capture: true, signal });
  for (const type of ['pointerdown', 'keydown'])
    on(type, ({ isTrusted }) => isTrusted && mode?.phase === 'released' && post({ person: true }));
  on('DOMContentLoaded', showLabel);
  on('pageshow', ({ isTrusted, persisted }) => {
    // The guard forgot this page when it was left, and the page has not forgotten what it failed to send.
    if (isTrusted && persisted && (mode?.sockets || mode?.unsent.length)) location.reload();
    else if (isTrusted && persisted) {
      port?.disconnect();
      hangUp();
      connect();
    }
  });
  on(`${CHANNEL}-bus`, accept);

  globalThis.bridgeHold = {
    // A verdict must not come before word of a write that is held.
    settle: () =>
      Promise.race([
        Promise.all([...open.values()].map(({ logged }) => logged.promise)),
        new Promise((done) => void (open.size && setTimeout(done, SETTLE_MS))),
      ]),
    stepAside: label.stepAside,
  };
  connect();
  dispatchEvent(new CustomEvent(`${CHANNEL}-call`));
})();

// Holds a WebSocket's messages, in their order. No network rule sees those, so this is all that does.
(() => {
  const EVENTS = ['open', 'message', 'error', 'close'];

  /** @param {HoldKit} kit */
  function install(kit) {
    const { prototype } = WebSocket;
    const { send, close } = prototype;
    /** @type {WeakMap<WebSocket, Promise<unknown>>} The last of a socket's messages that wait. */
    const queues = new WeakMap();
    /** @type {WeakMap<WebSocket, { socket?: WebSocket, isClosed?: boolean }>} */
    const standIns = new WeakMap();

    /** @type {(socket: WebSocket, turn: Promise<unknown> | undefined, step: (ruling: unknown) => void) => void} */
    function enqueue(socket, turn, step) {
      const queued = Promise.all([turn, queues.get(socket)]).then(([ruling]) => {
        if (queues.get(socket) === queued) queues.delete(socket);
        step(ruling);
      });
      queues.set(socket, queued);
    }

    /** A socket must wait for its pass, but its page needs it at once. @type {(url: string, kind: Function, connect: () => WebSocket) => WebSocket} */
    function standIn(url, kind, connect) {
      const made = Object.setPrototypeOf(new EventTarget(), kind.prototype);
      /** @type {{ socket?: WebSocket, isClosed?: boolean }} */
      const state = {};
      const unopened = () => ({
        url,
        readyState: state.isClosed ? 3 : 0,
        protocol: '',
        extensions: '',
        bufferedAmount: 0,
      });
      let binaryType = /** @type {BinaryType} */ ('blob');
      for (const name of Object.keys(unopened()))
        Object.defineProperty(made, name, { get: () => Reflect.get(state.socket ?? unopened(), name) });
      Object.defineProperty(made, 'binaryType', {
        get: () => binaryType,
        set(type) {
          binaryType = type;
          if (state.socket) state.socket.binaryType = type;
        },
      });
      for (const type of EVENTS) {
        Object.defineProperty(made, `on${type}`, { value: null, writable: true });
        made.addEventListener(type, (/** @type {Event} */ event) => made[`on${type}`]?.(event));
      }
      standIns.set(made, state);
      const ticket = kit.begin();
      ticket.ask({ socket: url }).then((mark) => {
        state.isClosed ||= mark === null;
        if (state.isClosed) ticket.end();
        if (state.isClosed) return made.dispatchEvent(new CloseEvent('close', { code: 1006 }));
        state.socket = Object.assign(connect(), { binaryType });
        for (const type of EVENTS)
          state.socket.addEventListener(type, (event) => {
            if (type !== 'message') ticket.end();
            made.dispatchEvent(Reflect.construct(event.constructor, [type, event]));
          });
      });
      return made;
    }

    kit.replace(window, 'WebSocket', {
      construct(target, args, kind) {
        const url = URL.parse(String(args[0]), document.baseURI)?.href.replace(/^http/, 'ws') ?? '';
        const needsPass = kit.mode().sockets && kit.isHeld('WebSocket', url);
        return needsPass
          ? standIn(url, kind, () => Reflect.construct(target, args))
          : Reflect.construct(target, args, kind);
      },
    });

    kit.wrap(prototype, 'send', (_, /** @type {WebSocket} */ self, [data]) => {
      const socket = standIns.get(self)?.socket ?? self;
      if (standIns.has(socket)) throw new DOMException('Still in CONNECTING state.', 'InvalidStateError');
      const isHeld = socket.readyState === WebSocket.OPEN && kit.isHeld('WebSocket', socket.url);
      if (!isHeld && !queues.has(socket)) return send.call(socket, data);
      const isBytes = data instanceof ArrayBuffer || ArrayBuffer.isView(data) || data instanceof Blob;
      const [copy, ticket] = [isBytes ? new Blob([/** @type {BlobPart} */ (data)]) : String(data), kit.begin()];
      const closed = new AbortController();
      const turn = new Promise((resolve) => {
        socket.addEventListener('close', () => resolve(null), { signal: closed.signal });
        kit
          .describe(copy)
          .then((body) => ticket.ask({ write: { kind: 'message', method: 'WebSocket', url: socket.url, ...body } }))
          .then(resolve);
      }).finally(() => {
        closed.abort();
        ticket.end();
      });
      enqueue(socket, turn, (mark) => mark !== null && send.call(socket, copy));
    });

    kit.wrap(prototype, 'close', (_, /** @type {WebSocket} */ self, args) => {
      const socket = standIns.get(self)?.socket ?? self;
      if (standIns.has(socket)) Object.assign(standIns.get(socket) ?? {}, { isClosed: true });
      else if (queues.has(socket)) enqueue(socket, undefined, () => Reflect.apply(close, socket, args));
      else Reflect.apply(close, socket, args);
    });
  }

  const join = (/** @type {any} */ { detail: kit }) => kit.add('sockets', kit.holdsAny, () => install(kit));
  addEventListener('browser-bridge-hold-kit', join, { once: true });
  dispatchEvent(new CustomEvent('browser-bridge-hold-call'));
})();

// Holds `fetch`, `XMLHttpRequest` and beacons. Each body is copied at once, so what is approved is what is sent.
(() => {
  const OVERRIDE = /^x-(http-)?method(-override)?$/i;
  const SETTINGS =
    'method headers signal keepalive mode credentials cache redirect referrer referrerPolicy integrity'.split(' ');
  const BEACON_MS = 30_000;
  /** No blob has this address, so a request for it fails as one without a network does. */
  const NOWHERE = 'blob:null/declined';

  /** @type {(address: unknown) => string} */
  const resolved = (address) => URL.parse(String(address), document.baseURI)?.href.split('#')[0] ?? '';

  /** A wrapper of the page's may go by how an address is written. @type {(written: unknown, url: string) => string} */
  const asWritten = (written, url) => (resolved(written) === url ? String(written).split('#')[0] : url);

  /** @type {(original: Function) => boolean} */
  const isPatched = (original) => !Function.prototype.toString.call(original).includes('[native code]');

  /** The same call as it is now, for a mark to be added. @type {(request: Request, args: Parameters<typeof fetch>) => (body: ArrayBuffer, mark: string) => Parameters<typeof fetch>} */
  function copyOfCall(request, [input, init = {}]) {
    const url = resolved(request.url);
    if (input instanceof Request || init.body instanceof ReadableStream) {
      const settings = Object.fromEntries(SETTINGS.map((name) => [name, Reflect.get(request, name)]));
      return (body, mark) => [new Request(url + mark, { ...settings, body: body.byteLength ? body : null })];
    }
    const headers =
      init.headers instanceof Headers ? new Headers(init.headers) : JSON.parse(JSON.stringify(init.headers ?? {}));
    const copy = { ...init, method: request.method, headers, body: copyOf(init.body)[0] };
    return (_, mark) => [asWritten(input, url) + mark, copy];
  }

  /** @type {(kit: HoldKit, original: typeof fetch, args: Parameters<typeof fetch>, isPatched: boolean) => Promise<Response>} */
  async function heldFetch(kit, original, args, isPatched) {
    const request = new Request(...args);
    const { method, headers, signal, keepalive } = request;
    const [callWith, ticket] = [copyOfCall(request, args), kit.begin()];
    try {
      const body = await request.arrayBuffer();
      const described = await kit.describe(body, headers.get('content-type') ?? '');
      const override = [...headers].find(([name]) => OVERRIDE.test(name))?.[1];
      /** @type {Write} */
      const write = {
        kind: keepalive ? 'beacon' : 'request',
        method,
        url: resolved(request.url),
        override,
        isPatched,
        ...described,
      };
      signal.throwIfAborted();
      const mark = await new Promise((resolve, reject) => {
        signal.addEventListener('abort', () => reject(signal.reason));
        ticket.ask({ write }).then(resolve);
      });
      if (mark === null) throw new TypeError('Failed to fetch');
      return await original(...callWith(body, mark));
    } finally {
      ticket.end();
    }
  }

  /** A body as it is now, and the same for the prompt. @type {(body: any) => [any, Promise<[Blob | string, string]>]} */
  function copyOf(body) {
    if (body === undefined || body === null) return [null, Promise.resolve(['', ''])];
    let copy = body instanceof Blob ? body : String(body);
    if (body instanceof URLSearchParams) copy = /** @type {any} */ (new URLSearchParams(body));
    if (body instanceof ArrayBuffer || ArrayBuffer.isView(body)) copy = new Blob([/** @type {BlobPart} */ (body)]);
    if (body instanceof Document)
      return [body.cloneNode(true), Promise.resolve([new XMLSerializer().serializeToString(body), ''])];
    if (body instanceof FormData) {
      const form = new FormData();
      for (const [name, value] of body) form.append(name, value);
      copy = /** @type {any} */ (form);
    }
    if (typeof copy === 'string') return [copy, Promise.resolve([copy, ''])];
    const encoded = new Response(copy);
    return [copy, encoded.blob().then((blob) => [blob, encoded.headers.get('content-type') ?? ''])];
  }

  /** @param {HoldKit} kit */
  function holdXhr(kit) {
    const { open, send, setRequestHeader } = XMLHttpRequest.prototype;
    /** @type {WeakMap<XMLHttpRequest, { args: any[], url: string, headers: Field[], ticket?: Ticket }>} */
    const opened = new WeakMap();

    /** Opening it again fires no event, but forgets its headers. @type {(request: XMLHttpRequest, address: string, body: any) => void} */
    function sendTo(request, address, body) {
      const { args: [method, , ...rest] = [], headers = [] } = opened.get(request) ?? {};
      opened.delete(request);
      Reflect.apply(open, request, [method, address, ...rest]);
      for (const header of headers) setRequestHeader.apply(request, header);
      send.call(request, body);
    }

    kit.wrap(XMLHttpRequest.prototype, 'open', (original, request, args) => {
      opened.get(request)?.ticket?.end();
      opened.set(request, { args, url: resolved(args[1]), headers: [] });
      return original(...args);
    });
    kit.wrap(XMLHttpRequest.prototype, 'setRequestHeader', (original, request, args) => {
      if (opened.get(request)?.ticket) throw new DOMException('The request has been sent.', 'InvalidStateError');
      original(...args);
      opened.get(request)?.headers.push([String(args[0]), String(args[1])]);
    });
    kit.wrap(XMLHttpRequest.prototype, 'abort', (original, request) => {
      const { ticket } = opened.get(request) ?? {};
      ticket?.end();
      // Only a request that has been sent tells its page that it was aborted.
      if (ticket) sendTo(request, NOWHERE, null);
      original();
    });
    kit.wrap(XMLHttpRequest.prototype, 'send', (original, /** @type {XMLHttpRequest} */ request, args) => {
      const state = opened.get(request);
      const method = String(state?.args[0]).toUpperCase();
      // A synchronous one cannot wait, so it is left to the rules.
      if (!state || (state.args.length > 2 && !state.args[2]) || !kit.isHeld(method, state.url))
        return original(...args);
      if (state.ticket) throw new DOMException('The request has been sent.', 'InvalidStateError');
      const [[body, encoding], ticket] = [copyOf(args[0]), kit.begin()];
      const header = (/** @type {RegExp} */ pattern) => state.headers.find(([name]) => pattern.test(name))?.[1];
      state.ticket = ticket;
      encoding.then(async ([bytes, type]) => {
        const described = await kit.describe(
          bytes,
          /^multipart/.test(type) ? type : (header(/^content-type$/i) ?? type),
        );
        if (opened.get(request) !== state) return;
        const mark = await ticket.ask({
          write: {
            kind: 'request',
            method,
            url: state.url,
            override: header(OVERRIDE),
            isPatched: [open, send].some(isPatched),
            ...described,
          },
        });
        if (opened.get(request) !== state) return;
        request.addEventListener('loadend', ticket.end, { once: true });
        sendTo(request, mark === null ? NOWHERE : asWritten(state.args[1], state.url) + mark, body);
      });
    });
  }

  /** @param {HoldKit} kit */
  function install(kit) {
    const isFetchPatched = isPatched(fetch);
    kit.wrap(window, 'fetch', (original, _, args) => {
      const request = args[0] instanceof Request ? args[0] : undefined;
      const method = String(args[1]?.method ?? request?.method ?? 'GET').toUpperCase();
      return kit.isHeld(method, resolved(request?.url ?? args[0]))
        ? heldFetch(kit, original, /** @type {any} */ (args), isFetchPatched)
        : original(...args);
    });
    holdXhr(kit);
    kit.wrap(Navigator.prototype, 'sendBeacon', (original, _, args) => {
      const url = resolved(args[0]);
      if (!kit.isHeld('POST', url)) return original(...args);
      const [[body, encoding], ticket] = [copyOf(args[1]), kit.begin()];
      encoding.then(async ([bytes, type]) => {
        const mark = await ticket.ask({
          write: { kind: 'beacon', method: 'POST', url, ...(await kit.describe(bytes, type)) },
        });
        if (mark !== null) original(url + mark, body);
        // Nothing tells a page when its beacon has gone.
        setTimeout(ticket.end, BEACON_MS);
      });
      return true;
    });
  }

  const join = (/** @type {any} */ { detail: kit }) => kit.add('requests', kit.holdsAny, () => install(kit));
  addEventListener('browser-bridge-hold-kit', join, { once: true });
  dispatchEvent(new CustomEvent('browser-bridge-hold-call'));
})();

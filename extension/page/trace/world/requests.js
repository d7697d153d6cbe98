/**
 * Tells of the page's requests as the page sees them, and carries a trace to the code that continues them.
 * @param {string} channel
 */
export function trackRequests(channel) {
  const page = /** @type {any} */ (window);
  const { parse } = JSON;
  const now = performance.now.bind(performance);

  /** @param {TrackerKit} kit */
  function follow(kit) {
    const { wrap, via, isOurs } = kit;
    /** @type {Map<string, number>} A body does not leave the page, only its place among the recent ones. */
    const bodies = new Map();
    /** @type {Set<string>} */
    const seen = new Set();
    let loadedAt = -Infinity;

    /** @type {(body: unknown) => string | undefined} */
    function textOf(body) {
      if (body instanceof FormData || body instanceof URLSearchParams)
        return [...body].map(([name, value]) => `${name}=${value instanceof File ? value.name : value}`).join('&');
      return typeof body === 'string' || body === null || body === undefined ? (body ?? '') : undefined;
    }

    /** @type {(text: string | undefined) => number | undefined} */
    function numberOf(text) {
      if (text === undefined || text.length > 1e6) return undefined;
      if (bodies.size > 50) bodies.clear();
      if (!bodies.has(text)) bodies.set(text, ++count);
      return bodies.get(text);
    }

    /** One that cannot be read may be a mutation too. @type {(url: string, text: string | undefined) => boolean} */
    function mayMutate(url, text = '') {
      const isGraphql =
        /graphql|\bgql\b/i.test(url) || /"(query"\s*:\s*"[^"]*\{|operationName"|persistedQuery")/.test(text);
      return isGraphql && (/(\b|\\[nrt])mutation\b/.test(text) || !/"query"\s*:/.test(text));
    }

    /** @type {(answer: unknown) => string | undefined} */
    function complaintIn(answer) {
      try {
        const results = [typeof answer === 'string' ? parse(answer) : answer].flat();
        const error = results.flatMap((result) => (Array.isArray(result?.errors) ? result.errors : []))[0];
        return error && String(error.message ?? error);
      } catch {
        return undefined;
      }
    }

    /**
     * Notes a request, and returns what notes its answer.
     * @param {unknown} address @param {string} verb @param {string | undefined} text
     */
    function begin(address, verb, text, { opaque = false, keepalive = false } = {}) {
      const [trace, id, method] = [kit.trace(), ++count, verb.toUpperCase()];
      const url = URL.parse(String(address), document.baseURI)?.href.split('#')[0] ?? '';
      const isWrite = !/^(GET|HEAD|OPTIONS)$/.test(method);
      const isTold = /^https?:/.test(url) && (isWrite || !!kit.run().isActive);
      if (seen.size > 500) seen.clear();
      seen.add(url);
      kit.noteCode(trace);
      if (isTold) kit.note({ kind: 'fetch', id, method, url, body: numberOf(text), opaque, keepalive }, trace);
      return {
        trace: via(trace, 'request'),
        isMutation: isTold && isWrite && !/^(page|person)$/.test(trace.through[0]) && mayMutate(url, text),
        /** @type {(status?: number, more?: { complaint?: string, aborted?: boolean }) => void} */
        end: (status, more) =>
          void (isTold && kit.note({ kind: 'fetched', id, status, aborted: false, ...more }, kit.rooted('page'))),
      };
    }

    /** What continues a promise has this trace. It may not be the page's own kind of promise, as under zone.js. @type {(result: any, trace?: Link.Trace, isAwaited?: boolean) => any} */
    function continued(result, trace, isAwaited = true) {
      if (!trace || typeof result?.finally !== 'function') return result;
      const end = isAwaited && isOurs(trace) ? kit.expect(result, 0) : undefined;
      return result.finally(() => {
        kit.resume(via(trace, 'request'));
        end?.();
      });
    }

    wrap(window, 'fetch', (original, _, args) => {
      const result = original(...args);
      const [input, init] = [args[0], args[1] ?? {}];
      const request = input instanceof Request ? input : undefined;
      const setting = (/** @type {'method' | 'mode' | 'keepalive'} */ name) => init[name] ?? request?.[name];
      const text = request?.body && init.body === undefined ? undefined : textOf(init.body);
      const manner = { opaque: setting('mode') === 'no-cors', keepalive: !!setting('keepalive') };
      const { trace, isMutation, end } = begin(request?.url ?? input, String(setting('method') ?? 'GET'), text, manner);
      const noted = result.then(
        (/** @type {Response} */ response) => {
          if (!isMutation || !response.ok || /event-stream|multipart/.test(response.headers.get('content-type') ?? ''))
            end(response.status);
          else
            readText.call(response.clone()).then(
              (body) => end(response.status, { complaint: complaintIn(body) }),
              () => end(response.status),
            );
          return response;
        },
        (/** @type {Error} */ error) => {
          end(undefined, { aborted: error?.name === 'AbortError' || !!(init.signal ?? request?.signal)?.aborted });
          if (error instanceof Object) kit.rejections.add(error);
          throw error;
        },
      );
      return continued(noted, trace, false);
    });

    /** @type {Around} */
    const continuing = (original, _, args) => continued(original(...args), kit.known());
    for (const kind of [Response, Blob]) wrap(kind.prototype, 'json text blob arrayBuffer bytes formData', continuing);
    wrap(ReadableStreamDefaultReader.prototype, 'read', continuing);
    wrap(page.Clipboard?.prototype, 'write writeText', continuing);
    wrap(page.SubtleCrypto?.prototype, 'digest encrypt decrypt sign verify importKey deriveBits deriveKey', continuing);
    wrap(page.Permissions?.prototype, 'query', continuing);
    wrap(page.Cache?.prototype, 'match put add addAll delete keys', continuing);
    wrap(page.CacheStorage?.prototype, 'open match delete keys', continuing);
    wrap(page.Scheduler?.prototype, 'yield', continuing);
    if (page.ReadableStream.prototype.values)
      wrap(Object.getPrototypeOf(new page.ReadableStream().values()), 'next', continuing);

    /** @type {WeakMap<XMLHttpRequest, [string, unknown]>} */
    const opened = new WeakMap();
    wrap(XMLHttpRequest.prototype, 'open', (original, request, args) => {
      opened.set(request, [String(args[0]), args[1]]);
      return original(...args);
    });
    wrap(XMLHttpRequest.prototype, 'send', (original, /** @type {XMLHttpRequest} */ request, args) => {
      const [method, address] = opened.get(request) ?? ['GET', 'about:'];
      const { trace, isMutation, end } = begin(address, method, textOf(args[0]));
      let aborted = false;
      const noteAbort = () => {
        aborted = true;
      };
      kit.sources.set(request, () => trace);
      request.addEventListener('abort', noteAbort, { once: true });
      const finish = () => {
        const complaint = isMutation ? complaintIn(request.response) : undefined;
        end(request.status || undefined, { complaint, aborted });
        kit.resume(trace);
      };
      request.addEventListener('loadend', finish, { once: true });
      return original(...args);
    });

    /** @type {Around} */
    const storing = (original, _, args) => {
      const [work, trace] = [original(...args), kit.known()];
      if (!trace || !kit.descends(trace)) return work;
      kit.sources.set(work, () => via(trace, 'request'));
      const end = isOurs(trace) ? kit.expect(work, 0) : undefined;
      for (const type of work instanceof IDBRequest ? ['success', 'error'] : ['complete', 'abort'])
        work.addEventListener(type, () => {
          kit.noteCode(trace);
          end?.();
        });
      return work;
    };
    wrap(IDBFactory.prototype, 'open', storing);
    wrap(IDBDatabase.prototype, 'transaction', storing);

    kit.onDisarm(
      kit.replace(window, 'EventSource', {
        construct(target, args, kind) {
          const source = /** @type {EventSource} */ (Reflect.construct(target, args, kind));
          const { trace } = begin(args[0], 'GET', '');
          kit.sources.set(source, () => {
            kit.noteCode(trace);
            return trace;
          });
          return source;
        },
      }),
    );

    // A script or a request that started right after the action's code, unseen by the wrappers, has arrived.
    const noteLoads = (/** @type {PerformanceEntryList} */ entries) => {
      const { firstRanAt, ranAt, options } = kit.run();
      for (const { name, startTime, initiatorType } of /** @type {PerformanceResourceTiming[]} */ (entries)) {
        const isPrompt = startTime >= firstRanAt && Math.abs(startTime - ranAt) < options.spans.justAfter;
        if (isPrompt && !seen.has(name) && /script|fetch|other/.test(initiatorType)) loadedAt = now();
      }
    };
    const resources = new PerformanceObserver((list) => noteLoads(list.getEntries()));
    resources.observe({ type: 'resource' });
    kit.onDisarm(() => resources.disconnect());
    kit.hasJustLoaded = () => {
      noteLoads(resources.takeRecords());
      return loadedAt >= kit.run().firstRanAt && now() - loadedAt < kit.run().options.spans.justAfter;
    };
  }

  const readText = Response.prototype.text;
  let count = 0;
  const join = (/** @type {any} */ { detail: kit }) => kit?.followers.set('requests', follow);
  addEventListener(`${channel}kit`, join, { once: true });
}

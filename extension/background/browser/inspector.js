// Recording a tab's console messages and requests through the debugger. Each is judged by its own document's origin.
import '../access/masking.js';
import { allows } from '../access/gate.js';
import { format, show, stackOf } from './console-text.js';
import { command, holdDebugger, onEvent, onWorkerEvent } from './debugger.js';
import { setUpWorkers, workerOf } from './workers.js';

const MOST_ENTRIES = 500;
const MOST_SCRIPTS = 10_000;
const LONGEST_TEXT = 2000;
const LONGEST_BODY = 1 << 20;

/** @typedef {import('./console-text.js').StackFrame} StackFrame */
/** @typedef {import('./workers.js').PageWorker} PageWorker */
/** @typedef {{ number: number, url: string, mapUrl: string, load: number, map?: Link.ScriptMap }} MappedScript */
/** @typedef {{ origin: string, at: number, load: number, serial: number, sites: (StackFrame & { script?: MappedScript })[] }} Entry */
/** @typedef {Entry & Omit<Link.NetworkEntry, 'stamp' | 'mocked'> & { finalUrl: string, began: number, arrived: number, worker?: PageWorker }} Recorded */

/** These two can hold an address with a token in it. @type {(name: string) => boolean} */
const isSecretHeader = (name) => Bridge.secretNames.HEADER.test(name) || /^(location|referer)$/i.test(name);

/** @type {Map<number, Inspection>} */
const inspections = new Map();
/** Beginning with the time, it goes on rising across the worker's restarts. */
let serial = Date.now() * 1000;

class Inspection {
  /** @type {Map<number, { id: number, origin: string, uniqueId: string, auxData?: { isDefault: boolean, frameId: string } }>} */
  contexts = new Map();
  /** @type {(Entry & { level: string, text: string })[]} */
  messages = [];
  /** @type {Map<string, Recorded>} */
  requests = new Map();
  /** @type {Set<string>} A mock may answer before the request is heard of. */
  mocked = new Set();
  /** @type {Required<Link.Load>[]} */
  loads = [];
  dropped = { messages: 0, requests: 0 };
  /** @type {[{ text: string }, any[]][]} The messages from before recording began, with their arguments. */
  replayed = [];
  beganAt = 0;
  /** @type {(() => void) | undefined} */
  letGo;
  /** @type {Map<string, MappedScript>} This page's, by their addresses. */
  #scripts = new Map();
  #lastScript = 0;
  #lastRequest = 0;

  get load() {
    return this.loads.at(-1)?.number ?? 0;
  }

  /** @param {string} method @param {any} params */
  hear(method, params) {
    if (method === 'Runtime.executionContextCreated') this.contexts.set(params.context.id, params.context);
    else if (method === 'Runtime.executionContextDestroyed') this.contexts.delete(params.executionContextId);
    else if (method === 'Runtime.executionContextsCleared') this.contexts.clear();
    else if (method === 'Page.frameNavigated' && !params.frame.parentId) this.#noteLoad(params.frame);
    else this.hearCode(method, params);
  }

  /** What a page and its workers both tell. @param {string} method @param {any} params @param {PageWorker} [worker] */
  hearCode(method, params, worker) {
    const context = this.contexts.get(params.executionContextId ?? params.exceptionDetails?.executionContextId);
    const origin = worker?.url ?? (context?.auxData?.isDefault ? context.origin : '');
    if (method === 'Runtime.consoleAPICalled') {
      const { type, args, stackTrace } = params;
      const message = this.#log(
        origin,
        params.timestamp,
        type === 'assert' ? 'error' : type,
        format(args),
        stackOf(args, stackTrace),
      );
      if (message && !worker && !this.beganAt) this.replayed.push([message, args]);
    } else if (method === 'Runtime.exceptionThrown') {
      const { exception, text, stackTrace, url = '', lineNumber, columnNumber } = params.exceptionDetails;
      const stack = stackOf([exception], stackTrace ?? { callFrames: [{ url, lineNumber, columnNumber }] });
      this.#log(origin, params.timestamp, 'error', exception ? show(exception) : text, stack);
    } else if (method === 'Debugger.scriptParsed') this.#noteScript(params);
    else if (method.startsWith('Network.')) this.#request(method, params, worker);
  }

  /** @param {{ url: string, sourceMapURL?: string }} script */
  #noteScript({ url, sourceMapURL: mapUrl }) {
    if (mapUrl && this.#scripts.size < MOST_SCRIPTS)
      this.#scripts.set(url, { number: ++this.#lastScript, url, mapUrl, load: this.load });
  }

  /** @param {{ url: string, unreachableUrl?: string, loaderId: string }} frame */
  #noteLoad({ url, unreachableUrl = url, loaderId }) {
    const load = { number: this.load + 1, at: Date.now(), url: unreachableUrl.slice(0, LONGEST_TEXT) };
    this.loads = [...this.loads.slice(-MOST_ENTRIES), load];
    this.#scripts.clear();
    // A page's own request comes before the page.
    Object.assign(this.requests.get(loaderId) ?? {}, { load: this.load });
  }

  /** Each place keeps the script as it ran, since the file may be edited later. @type {(entry: Entry) => Entry['sites']} */
  bind({ sites, load }) {
    for (const site of load === this.load ? sites : []) site.script ??= this.#scripts.get(site.url);
    return sites;
  }

  /** @type {(origin: string, at: number, sites: StackFrame[]) => Entry} */
  #entry(origin, at, sites) {
    const entry = { origin, at: Math.round(at), load: this.load, serial: ++serial, sites };
    this.bind(entry);
    return entry;
  }

  /** @param {string} origin @param {number} at @param {string} level @param {string} text @param {StackFrame[]} stack */
  #log(origin, at, level, text, stack) {
    if (!allows(origin, 'inspect')) return undefined;
    this.messages.push({ ...this.#entry(origin, at, stack), level, text: text.slice(0, LONGEST_TEXT) });
    this.dropped.messages += this.messages.splice(0, this.messages.length - MOST_ENTRIES).length;
    return this.messages.at(-1);
  }

  /** A development server sends a request for each module, which must not push this page's calls and failures out. */
  #makeRoom() {
    const isSpare = (/** @type {Recorded} */ { load, kind, status, error }) =>
      load < this.load || (!/^(fetch|xhr|document)$/.test(kind) && !error && (status ?? 400) < 400);
    const all = [...this.requests];
    const [id] = all.find(([, request]) => isSpare(request)) ?? all[0];
    this.requests.delete(id);
    this.mocked.delete(id);
    this.dropped.requests++;
  }

  /** @param {any} params */
  #begin({ requestId, request: { url, method }, documentURL, type, initiator, timestamp }) {
    if (!allows(documentURL, 'inspect') || !/^https?:/.test(url)) return;
    if (this.requests.size >= MOST_ENTRIES) this.#makeRoom();
    this.requests.set(requestId, {
      ...this.#entry(documentURL, Date.now(), stackOf([], initiator?.stack)),
      ...{ number: ++this.#lastRequest, method, url: url.slice(0, LONGEST_TEXT), finalUrl: url, began: timestamp },
      ...{ kind: String(type).toLowerCase(), arrived: 0, headers: [] },
    });
  }

  /** @param {string} method @param {any} params @param {PageWorker} [worker] */
  #request(method, params, worker) {
    const { requestId, request, response, errorText, corsErrorStatus, timestamp } = params;
    const known = this.requests.get(requestId);
    if (!known) return void (method === 'Network.requestWillBeSent' && this.#begin(params));
    if (request) known.finalUrl = request.url;
    known.worker = worker ?? known.worker;
    if (response) {
      const headers = Object.entries(response.headers).filter(([name]) => !isSecretHeader(name));
      Object.assign(known, { status: response.status, headers: headers.slice(0, 40) });
      // A body that the page never reads does not arrive.
      const [, length] = headers.find(([name]) => /^content-length$/i.test(name)) ?? [];
      known.size = Number.isSafeInteger(Number(length)) ? Math.abs(Number(length)) : undefined;
    }
    if (method === 'Network.dataReceived') known.arrived += params.dataLength;
    // The browser says the same of a body that is empty, or that the page has no use for.
    if (errorText && !(params.canceled && known.status))
      known.error = corsErrorStatus ? `CORS:${corsErrorStatus.corsError}` : errorText;
    if (known.error || method === 'Network.loadingFinished') known.size = known.status ? known.arrived : undefined;
    if (response || errorText || method === 'Network.loadingFinished')
      Object.assign(known, { durationMs: Math.max(Math.round((timestamp - known.began) * 1000), 0), serial: ++serial });
  }
}

onEvent((tabId, method, params) =>
  method === 'detached' ? inspections.delete(tabId) : inspections.get(tabId)?.hear(method, params),
);

onWorkerEvent((tabId, sessionId, method, params) => {
  const worker = workerOf(tabId, sessionId);
  if (worker) inspections.get(tabId)?.hearCode(method, params, worker);
});

/** @type {(tab: Tab) => Promise<Inspection>} */
export async function inspectionOf(tab) {
  const inspection = inspections.get(tab.tabId) ?? new Inspection();
  inspections.set(tab.tabId, inspection);
  // This replays the contexts, and the messages that the page has logged so far.
  await command(tab, 'Runtime.enable');
  return inspection;
}

/** @type {(tab: Tab, requestId: string) => void} */
export const noteMocked = ({ tabId }, requestId) => void inspections.get(tabId)?.mocked.add(requestId);

/** The browser replays a message without what its objects hold. @type {(tab: Tab, inspection: Inspection) => Promise<unknown>} */
function fillInReplayed(tab, inspection) {
  /** @type {(value: any) => Promise<any>} */
  async function previewed(value) {
    if (value.type !== 'object' || !value.objectId || value.preview) return value;
    const call = {
      objectId: value.objectId,
      functionDeclaration: 'function () { return this; }',
      generatePreview: true,
    };
    return (await command(tab, 'Runtime.callFunctionOn', call).catch(() => null))?.result ?? value;
  }
  return Promise.all(
    inspection.replayed
      .splice(0)
      .slice(-MOST_ENTRIES)
      .map(async ([message, args]) => {
        message.text = format(await Promise.all(args.map(previewed))).slice(0, LONGEST_TEXT);
      }),
  );
}

/** The script debugger tells of source maps and of who awaited a call. It must never halt the page. @type {(target: Tab | PageWorker) => Promise<unknown>} */
const beginRecording = (target) =>
  Promise.all([
    command(target, 'Network.enable', { maxTotalBufferSize: 16 << 20, maxResourceBufferSize: 4 << 20 }),
    command(target, 'Debugger.enable', { maxScriptsCacheSize: 0 }),
    command(target, 'Debugger.setSkipAllPauses', { skip: true }),
    command(target, 'Debugger.setBreakpointsActive', { active: false }),
    command(target, 'Debugger.setAsyncCallStackDepth', { maxDepth: 4 }),
    command(target, 'Runtime.enable'),
  ]);

/**
 * Starts recording if need be. That keeps the debugger until the tab is released.
 * @type {(tab: Tab, job: Job) => Promise<{ inspection: Inspection, began: boolean }>}
 */
export async function record(tab, job) {
  const letGo = await holdDebugger(tab, 'inspect', job, { lasts: true });
  const inspection = await inspectionOf(tab).catch((error) => {
    letGo();
    throw error;
  });
  const began = !inspection.letGo;
  inspection.letGo?.();
  inspection.letGo = letGo;
  inspection.beganAt ||= Date.now();
  if (began)
    await Promise.all([
      beginRecording(tab),
      setUpWorkers(tab, 'recording', beginRecording),
      fillInReplayed(tab, inspection),
    ]);
  return { inspection, began };
}

/** @type {(tab: Tab, requestId: string, request: Recorded, job: Job) => Promise<{ sent?: string, received: string }>} */
export async function bodiesOf(tab, requestId, { url, finalUrl, worker }, job) {
  // A page can load from another site what it could never read itself.
  job.require(url, 'inspect', { isKnown: true });
  job.require(finalUrl, 'inspect');
  const { postData } = await command(worker ?? tab, 'Network.getRequestPostData', { requestId }).catch(() => ({}));
  const { body, base64Encoded } = await command(worker ?? tab, 'Network.getResponseBody', { requestId }).catch(
    () => ({}),
  );
  const received = base64Encoded
    ? '(not text)'
    : (body ?? '(not kept: it failed, the page never read it, or the buffer is full)');
  return { sent: postData?.slice(0, LONGEST_BODY) || undefined, received: received.slice(0, LONGEST_BODY) };
}

// Console messages, requests and scripts, through the debugger. Each is judged by its own document's origin.
import { command, hold, onEvent } from './debugger.js';
import { askRoot } from './frames.js';
import { allows, demand } from './gate.js';
import { ask } from './page.js';
import { beforehand, Refusal } from './refusal.js';
import { admit, tabById } from './tabs.js';
import { normalTabOffer } from './workbench/pages.js';

const MOST_ENTRIES = 500;
const LONGEST_TEXT = 2000;
const LONGEST_BODY = 1 << 20;
const SECRET_HEADER = /cookie|auth|token|secret|key|session|csrf|xsrf|signature|credential|^(location|referer)$/i;

/** @type {Map<number, Inspection>} */
const inspections = new Map();

/** @type {(value: any) => string} */
function show(value) {
  const parts =
    value.subtype !== 'error' &&
    value.preview?.properties.map((/** @type {any} */ part) => `${part.name}: ${part.value}`);
  return parts ? `{${parts.join(', ')}}` : String(value.description ?? value.value ?? value.type);
}

class Inspection {
  /** @type {Map<number, { origin: string, uniqueId: string, auxData?: { isDefault: boolean, frameId: string } }>} */
  contexts = new Map();
  /** @type {{ origin: string, level: string, text: string, source: string }[]} */
  messages = [];
  /** @type {Map<string, any>} */
  requests = new Map();
  count = 0;
  /** @type {(() => void) | undefined} */
  letGo;

  /** @param {string} method @param {any} params */
  hear(method, params) {
    if (method === 'Runtime.executionContextCreated') this.contexts.set(params.context.id, params.context);
    else if (method === 'Runtime.executionContextDestroyed') this.contexts.delete(params.executionContextId);
    else if (method === 'Runtime.executionContextsCleared') this.contexts.clear();
    else if (method === 'Runtime.consoleAPICalled')
      this.#log(params, params.type === 'assert' ? 'error' : params.type, params.args.map(show).join(' '));
    else if (method === 'Runtime.exceptionThrown') {
      const { exception, text } = params.exceptionDetails;
      this.#log(params.exceptionDetails, 'error', exception ? show(exception) : text);
    } else if (method.startsWith('Network.')) this.#request(method, params);
  }

  /** @param {any} event @param {string} level @param {string} text */
  #log({ executionContextId, stackTrace }, level, text) {
    const context = this.contexts.get(executionContextId);
    if (!context?.auxData?.isDefault || !allows(context.origin, 'inspect')) return;
    const [frame] = stackTrace?.callFrames ?? [];
    const source = frame?.url ? `${frame.url.split(/[?#]/)[0].slice(0, 300)}:${frame.lineNumber + 1}` : '';
    this.messages.push({ origin: context.origin, level, text: text.slice(0, LONGEST_TEXT), source });
    this.messages.splice(0, this.messages.length - MOST_ENTRIES);
  }

  /** @param {string} method @param {any} params */
  #request(method, { requestId, request, response, documentURL, type, errorText }) {
    const known = this.requests.get(requestId);
    if (known && request) known.finalUrl = request.url;
    else if (method === 'Network.requestWillBeSent' && allows(documentURL, 'inspect') && /^https?:/.test(request.url)) {
      const { url, method: verb } = request;
      this.requests.set(requestId, {
        number: ++this.count,
        origin: documentURL,
        url: url.slice(0, LONGEST_TEXT),
        finalUrl: url,
        method: verb,
        kind: String(type).toLowerCase(),
      });
      if (this.requests.size > MOST_ENTRIES) this.requests.delete(this.requests.keys().next().value ?? '');
    }
    if (known && response)
      Object.assign(known, {
        status: response.status,
        headers: Object.entries(response.headers)
          .filter(([name]) => !SECRET_HEADER.test(name))
          .slice(0, 40),
      });
    if (known && errorText) known.error = errorText;
  }
}

onEvent((tabId, method, params) =>
  method === 'detached' ? inspections.delete(tabId) : inspections.get(tabId)?.hear(method, params),
);

/** @type {(tab: Tab) => Promise<Inspection>} */
async function inspectionOf(tab) {
  const known = inspections.get(tab.tabId);
  const inspection = known ?? new Inspection();
  inspections.set(tab.tabId, inspection);
  // This replays the contexts, and the messages that the page has logged so far.
  await command(tab, 'Runtime.enable');
  return inspection;
}

/**
 * The debugger sees the workbench's tab as a whole, the extension's own page included.
 * @type {(id: string) => Tab}
 */
function inspectable(id) {
  const tab = tabById(id);
  if (tab.embedded) throw new Refusal('unsupported', 'pages of the workbench cannot be inspected', normalTabOffer());
  return tab;
}

/** Recording keeps the debugger until the tab is released. @type {(id: string, signal: AbortSignal) => Promise<[Doc, Inspection, boolean]>} */
async function record(id, signal) {
  const tab = inspectable(id);
  await admit(tab, 'inspect');
  const [root] = await askRoot(tab, 'ping', {}, signal);
  root.used.add('inspect');
  const letGo = await hold(tab, signal);
  const inspection = await inspectionOf(tab).catch((error) => {
    letGo();
    throw error;
  });
  const began = !inspection.letGo;
  inspection.letGo?.();
  inspection.letGo = letGo;
  if (began) await command(tab, 'Network.enable', { maxTotalBufferSize: 16 << 20, maxResourceBufferSize: 4 << 20 });
  return [root, inspection, began];
}

/** The page knows what its secret fields held. @type {(root: Doc, texts: string[], signal: AbortSignal) => Promise<string[]>} */
const scrub = async (root, texts, signal) => (await ask(root, 'scrub', { texts }, 'inspect', signal)).texts;

/** @type {(root: Doc, requestId: string, signal: AbortSignal) => Promise<object>} */
async function bodies(root, requestId, signal) {
  const { postData = '' } = await command(root.tab, 'Network.getRequestPostData', { requestId }).catch(() => ({}));
  const { body = '(not kept: the page never read it, or the buffer is full)', base64Encoded } = await command(
    root.tab,
    'Network.getResponseBody',
    {
      requestId,
    },
  ).catch(() => ({}));
  const [sent, received] = await scrub(
    root,
    [postData, base64Encoded ? '(not text)' : body].map((text) => text.slice(0, LONGEST_BODY)),
    signal,
  );
  return { sent: sent || undefined, received };
}

/** @type {Record<string, (args: any, job: Job) => Promise<unknown>>} */
export const inspecting = {
  async console({ tab }, { signal }) {
    const [root, { messages }, began] = await record(tab, signal);
    const granted = messages.filter(({ origin }) => allows(origin, 'inspect'));
    const texts = await scrub(
      root,
      granted.map(({ text }) => text),
      signal,
    );
    return { began, entries: granted.map(({ level, source }, at) => ({ level, source, text: texts[at] })) };
  },

  async network({ tab, body }, { signal }) {
    const [root, { requests }, began] = await record(tab, signal);
    const granted = [...requests].filter(
      ([, own]) => allows(own.origin, 'inspect') && (own.kind !== 'document' || allows(own.finalUrl, 'inspect')),
    );
    /** @type {(own: any, url: string) => object} */
    const summary = ({ number, method, kind, status, error }, url) => ({ number, method, kind, status, error, url });
    const urls = await scrub(
      root,
      granted.map(([, own]) => own.url),
      signal,
    );
    if (body === null) return { began, entries: granted.map(([, own], at) => summary(own, urls[at])) };
    const at = granted.findIndex(([, own]) => own.number === body);
    if (at < 0) throw new Refusal('not_found', `no request has the number ${body}`, `bridge-client network ${tab}`);
    const [requestId, own] = granted[at];
    // A page can load from another site what it could never read itself.
    demand(own.url, 'inspect', true);
    demand(own.finalUrl, 'inspect');
    return {
      began,
      entries: [{ ...summary(own, urls[at]), headers: own.headers, ...(await bodies(root, requestId, signal)) }],
    };
  },

  async eval({ tab: id, script }, { signal, expires }) {
    let letGo = () => {};
    try {
      const [tab, context] = await beforehand(async () => {
        const own = inspectable(id);
        await admit(own, 'script');
        (await askRoot(own, 'ping', {}, signal))[0].used.add('script');
        letGo = await hold(own, signal);
        const { contexts } = await inspectionOf(own);
        const { frameTree } = await command(own, 'Page.getFrameTree');
        const top = [...contexts.values()].findLast(
          ({ auxData }) => auxData?.isDefault && auxData.frameId === frameTree.frame.id,
        );
        demand(top?.origin, 'script');
        signal.throwIfAborted();
        return /** @type {const} */ ([own, top]);
      });
      // The context's unique id keeps the script out of any page that comes after this one.
      const params = {
        uniqueContextId: context?.uniqueId,
        returnByValue: true,
        awaitPromise: true,
        timeout: expires - Date.now(),
      };
      const { result, exceptionDetails } = await command(
        tab,
        'Runtime.evaluate',
        { ...params, expression: script, replMode: /\bawait\b/.test(script) },
        expires - Date.now(),
      );
      demand(context?.origin, 'script', true);
      if (exceptionDetails)
        return {
          thrown: show(exceptionDetails.exception ?? { value: exceptionDetails.text })
            .split('\n')[0]
            .toWellFormed(),
        };
      return { value: result.unserializableValue ?? result.value };
    } finally {
      letGo();
    }
  },
};

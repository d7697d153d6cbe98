// Console messages, requests and scripts, through the debugger. Each is judged by its own document's origin.
import '../access/masking.js';
import { allows } from '../access/gate.js';
import { command, holdDebugger, onEvent } from './debugger.js';

const MOST_ENTRIES = 500;
const LONGEST_TEXT = 2000;
const LONGEST_BODY = 1 << 20;

/** @typedef {Link.NetworkEntry & { origin: string, finalUrl: string }} Recorded */

/** These two can hold an address with a token in it. @type {(name: string) => boolean} */
const isSecretHeader = (name) => Bridge.secretNames.HEADER.test(name) || /^(location|referer)$/i.test(name);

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
  /** @type {(Link.ConsoleEntry & { origin: string })[]} */
  messages = [];
  /** @type {Map<string, Recorded>} */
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
        headers: [],
      });
      if (this.requests.size > MOST_ENTRIES) this.requests.delete(this.requests.keys().next().value ?? '');
    }
    if (known && response)
      Object.assign(known, {
        status: response.status,
        headers: Object.entries(response.headers)
          .filter(([name]) => !isSecretHeader(name))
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
 * Starts recording if need be. That keeps the debugger until the tab is released.
 * @type {(tab: Tab, job: Job) => Promise<{ inspection: Inspection, began: boolean }>}
 */
export async function record(tab, job) {
  const letGo = await holdDebugger(tab, 'inspect', job);
  const inspection = await inspectionOf(tab).catch((error) => {
    letGo();
    throw error;
  });
  const began = !inspection.letGo;
  inspection.letGo?.();
  inspection.letGo = letGo;
  if (began) await command(tab, 'Network.enable', { maxTotalBufferSize: 16 << 20, maxResourceBufferSize: 4 << 20 });
  return { inspection, began };
}

/** @type {(tab: Tab, requestId: string, request: Recorded, job: Job) => Promise<{ sent?: string, received: string }>} */
export async function bodiesOf(tab, requestId, { url, finalUrl }, job) {
  // A page can load from another site what it could never read itself.
  job.require(url, 'inspect', { isKnown: true });
  job.require(finalUrl, 'inspect');
  const { postData } = await command(tab, 'Network.getRequestPostData', { requestId }).catch(() => ({}));
  const { body, base64Encoded } = await command(tab, 'Network.getResponseBody', { requestId }).catch(() => ({}));
  const received = base64Encoded ? '(not text)' : (body ?? '(not kept: the page never read it, or the buffer is full)');
  return { sent: postData?.slice(0, LONGEST_BODY) || undefined, received: received.slice(0, LONGEST_BODY) };
}

/** Admits the top document for a script, and returns what runs one there. @type {(tab: Tab, job: Job) => Promise<(script: string) => Promise<Link.Evaluated>>} */
export async function prepareEvaluation(tab, job) {
  job.ended.promise.then(await holdDebugger(tab, 'script', job));
  const { contexts } = await inspectionOf(tab);
  const { frameTree } = await command(tab, 'Page.getFrameTree');
  const top = [...contexts.values()].findLast(
    ({ auxData }) => auxData?.isDefault && auxData.frameId === frameTree.frame.id,
  );
  job.require(top?.origin, 'script');
  return async (expression) => {
    const timeout = job.expires - Date.now();
    // The context's unique id keeps the script out of any page that comes after this one.
    const params = { expression, uniqueContextId: top?.uniqueId, returnByValue: true, awaitPromise: true, timeout };
    const { result, exceptionDetails } = await command(
      tab,
      'Runtime.evaluate',
      { ...params, replMode: /\bawait\b/.test(expression) },
      timeout,
    );
    if (!exceptionDetails) return { value: result.unserializableValue ?? result.value };
    return { thrown: show(exceptionDetails.exception ?? { value: exceptionDetails.text }).split('\n')[0] };
  };
}

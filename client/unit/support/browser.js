// A stand-in for the browser's extension interfaces, with one tab and a page that answers every call.
import 'fake-indexeddb/auto';

export const ORIGIN = 'https://app.shop.test';
/** Stands in everything that the page tells, so that a test can see whether any of it got out. */
export const CONTENT = 'Quarterly figures';
export const DOC = 7;
export const EXTENSION = 'chrome-extension://bridge/';

const INPUT =
  /^(page\.(sendInput|traverse)|tabs\.(create|remove|reload|goBack)|Runtime\.evaluate|Emulation\.setScrollbars|Fetch\.enable|Input\.)/;
const TIDYING = /^(release|untrack|unwatch|interrupt|hush|unlabel|showSecrets)$/;

export const browser = {
  /** The calls that the worker has made, as `tabs.get`, `page.read` or `Runtime.evaluate`. */
  calls: [],
  /** Those that could change a page. */
  inputs: [],
  /** Runs while each call is under way. */
  onCall: () => {},
  url: `${ORIGIN}/`,
  /** What the page's secret fields hold, and the text that it shows. */
  secrets: [],
  text: CONTENT,
  /** The addresses of the extension's windows. */
  windows: [],
  readPolicy: async () => ({}),
  toHost: () => {},
};

function createEvent() {
  const listeners = new Set();
  return {
    addListener: (listener) => listeners.add(listener),
    removeListener: (listener) => listeners.delete(listener),
    fire: (...args) => [...listeners].map((listener) => listener(...args)),
  };
}

/** Any `on…` member is an event, and any other that is not given a call that does nothing. */
const lenient = (members = {}) =>
  new Proxy(members, {
    get(target, name) {
      target[name] ??= /^on[A-Z]/.test(name) ? createEvent() : async () => {};
      return target[name];
    },
  });

async function record(name, answer, isInput = INPUT.test(name)) {
  browser.calls.push(name);
  if (isInput) browser.inputs.push(name);
  await browser.onCall(name);
  return answer;
}

const tab = () => ({ id: 1, windowId: 1, active: true, status: 'complete', url: browser.url, title: browser.text });

let factsTold = 0;

function pageResult(name) {
  const { text } = browser;
  const layout = { width: 80, height: 60, pageWidth: 80, pageHeight: 60, scrollX: 0, scrollY: 0, ratio: 1 };
  return {
    read: { url: browser.url, title: text, rows: JSON.stringify([[0, 1, 'heading', text, 0]]), frames: [] },
    listFrames: { frames: [] },
    source: { url: browser.url, mime: browser.mime },
    measure: { ...layout, hidden: true, blanks: [], boxes: [], frames: [], scrolled: [] },
    prepare: { before: { kind: 'text', value: text, comparison: { equals: false, endsWith: false } } },
    sendInput: { result: {} },
    traverse: { hasHistory: true },
    endPrint: { wasHidden: true },
    styles: { element: { selector: text } },
    awaitPick: { element: { selector: text } },
    tools: { tools: [{ name: 'tool', description: text }] },
    survey: {
      facts: [{ number: ++factsTold, at: 0, trace: { through: [] }, what: { kind: 'dialog', dialog: { text } } }],
      impact: { validation: [{ id: 1, message: text }] },
      links: [],
    },
  }[name];
}

async function executeScript({ args: [call] = [], target }) {
  if (!call?.name || TIDYING.test(call.name)) return [];
  if (call.origin !== new URL(browser.url).origin) return [{ result: new URL(browser.url).origin }];
  const result = JSON.stringify(pageResult(call.name) ?? {});
  browser.lastTarget = target;
  return record(`page.${call.name}`, [
    { result: { doc: DOC, isTracked: true, secrets: browser.secrets, entered: [], tokens: [], result } },
  ]);
}

function sendCommand(_target, method) {
  const emit = (name, params) => chrome.debugger.onEvent.fire({ tabId: 1 }, name, params);
  if (method === 'Runtime.enable') {
    const context = { id: 1, origin: ORIGIN, auxData: { isDefault: true, frameId: 'top' } };
    emit('Runtime.executionContextCreated', { context });
    emit('Runtime.consoleAPICalled', { executionContextId: 1, type: 'log', args: [{ value: browser.text }] });
  }
  if (method === 'Network.enable') {
    const request = { url: `${ORIGIN}/api?q=${browser.text}`, method: 'GET' };
    emit('Network.requestWillBeSent', { requestId: '1', documentURL: browser.url, type: 'Fetch', request });
  }
  const answers = {
    'Page.getFrameTree': { frameTree: { frame: { id: 'top' } } },
    'Runtime.evaluate': { result: { value: { [browser.text]: browser.text } } },
  };
  return record(method, answers[method] ?? { data: '' });
}

export const hostPort = lenient({ postMessage: (message) => browser.toHost(message) });

globalThis.chrome = {
  ...Object.fromEntries('action alarms commands downloads idle webRequest'.split(' ').map((name) => [name, lenient()])),
  runtime: lenient({
    id: 'bridge',
    getURL: (path) => EXTENSION + path,
    getManifest: () => ({ version: '0' }),
    connectNative: () => hostPort,
  }),
  storage: lenient({ session: lenient({ get: async () => ({}) }), managed: { get: () => browser.readPolicy() } }),
  declarativeNetRequest: lenient({
    getSessionRules: async () => [],
    isRegexSupported: async () => ({ isSupported: true }),
  }),
  permissions: lenient({ contains: async () => true }),
  scripting: lenient({ executeScript }),
  debugger: lenient({ getTargets: async () => [], attach: () => record('debugger.attach'), sendCommand }),
  webNavigation: lenient({
    getFrame: () => record('webNavigation.getFrame', { url: browser.url, documentId: 'first' }),
  }),
  tabs: lenient({
    get: () => record('tabs.get', tab()),
    query: () => record('tabs.query', [tab()]),
    create: async ({ url }) => (url.startsWith(EXTENSION) ? { id: 3 } : record('tabs.create', { id: 2 })),
    update: (_id, { url }) => record('tabs.update', tab(), !!url),
    sendMessage: () => record('page.piece', true),
    reload: () => record('tabs.reload'),
    goBack: () => record('tabs.goBack'),
    remove: async (id) => id < 100 && record('tabs.remove'),
    getZoom: async () => 1,
  }),
  windows: lenient({
    get: async () => ({ id: 2 }),
    async create({ url }) {
      if (!url.startsWith('/ui/')) return record('tabs.create', { id: 2, tabs: [{ id: 2 }] });
      const id = 100 + browser.windows.push(url);
      return { id, tabs: [{ id, windowId: id }] };
    },
  }),
};

globalThis.fetch = () => record('fetch', new Response('%PDF-', { headers: { 'content-type': browser.mime } }));

// What a worker has and Node 20 lacks.
Promise.withResolvers ??= () => {
  const parts = {};
  parts.promise = new Promise((resolve, reject) => Object.assign(parts, { resolve, reject }));
  return parts;
};
globalThis.navigator ??= {};
globalThis.createImageBitmap = async () => ({ close() {} });
globalThis.OffscreenCanvas = class {
  getContext = () => lenient();
  convertToBlob = async () => new Blob();
};
globalThis.FileReader = class {
  result = 'data:,pixels';
  readAsDataURL = () => this.onload();
};

// The worker's long timers must not keep a finished test running.
const { setTimeout: startTimer } = globalThis;
globalThis.setTimeout = (run, ms, ...args) => {
  const timer = startTimer(run, ms, ...args);
  return ms >= 3000 ? timer.unref() : timer;
};

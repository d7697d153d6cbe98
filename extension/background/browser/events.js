// The browser's request and navigation events, listened to only while an agent is at work.

const REST_MS = 60_000;
const FILTER = { urls: ['http://*/*', 'https://*/*'] };

/** @typedef {(event: BrowserEvent) => void} Subscriber */
/** @type {Set<Subscriber>} */
const subscribers = new Set();
/** @type {[event: any, kind: BrowserEvent['kind'], ...extra: unknown[]][]} */
const SOURCES = [
  [chrome.webRequest.onBeforeRequest, 'request', FILTER],
  [chrome.webRequest.onHeadersReceived, 'headers', FILTER, ['responseHeaders']],
  [chrome.webRequest.onAuthRequired, 'auth', FILTER],
  [chrome.webRequest.onCompleted, 'finished', FILTER],
  [chrome.webRequest.onErrorOccurred, 'failed', FILTER],
  [chrome.webNavigation.onBeforeNavigate, 'leaving'],
  [chrome.webNavigation.onCommitted, 'committed'],
  [chrome.webNavigation.onDOMContentLoaded, 'parsed'],
  [chrome.webNavigation.onCompleted, 'loaded'],
  [chrome.webNavigation.onErrorOccurred, 'unloadable'],
  [chrome.webNavigation.onHistoryStateUpdated, 'moved'],
  [chrome.webNavigation.onReferenceFragmentUpdated, 'moved'],
  [chrome.webNavigation.onCreatedNavigationTarget, 'spawned'],
  [chrome.downloads.onCreated, 'download'],
];
const listeners = SOURCES.map(([, kind]) => (/** @type {unknown} */ details) => {
  for (const subscriber of subscribers) subscriber(/** @type {BrowserEvent} */ ({ kind, details }));
});
/** @type {ReturnType<typeof setTimeout> | undefined} */
let resting;
/** @type {Set<Subscriber>} The subscribers for whose sake the listeners stay. */
const keepers = new Set();

function rest() {
  if (keepers.size) return;
  resting = undefined;
  for (const [at, [event]] of SOURCES.entries()) event.removeListener(listeners[at]);
}

export function keepListening() {
  if (resting === undefined)
    for (const [at, [event, , ...extra]] of SOURCES.entries()) event.addListener(listeners[at], ...extra);
  clearTimeout(resting);
  resting = setTimeout(rest, REST_MS);
}

/**
 * Hears events while others have a use for them.
 * @type {(subscriber: Subscriber) => void}
 */
export const overhear = (subscriber) => void subscribers.add(subscriber);

/**
 * Hears every event until the returned function is called.
 * @type {(subscriber: Subscriber) => () => void}
 */
export function subscribe(subscriber) {
  keepListening();
  subscribers.add(subscriber);
  keepers.add(subscriber);
  return () => {
    subscribers.delete(subscriber);
    keepers.delete(subscriber);
    keepListening();
  };
}

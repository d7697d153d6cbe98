// The port to the host. Native messaging is known here alone.

export const HOST = 'io.github.browser_bridge';
const FIRST_RETRY_MS = 100;
/** The worker may die during a longer pause, or with its whole process. The alarm then starts it again. */
const LONGEST_RETRY_MS = 10_000;
const ALARM = 'reconnect';

/** @typedef {Link.CallMessage | Link.HostNotice} HostMessage */

/** @type {chrome.runtime.Port | null} */
let port = null;
let retryMs = FIRST_RETRY_MS;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let retry;
/** @type {{ opened: () => void, received: (message: HostMessage) => void, closed: (reason: string) => void } | undefined} */
let handlers;

/**
 * Messages over 1 MiB arrive as consecutive pieces of their JSON text.
 * @type {(deliver: (message: HostMessage) => void) => (message: HostMessage | { chunk: string, last: boolean }) => void}
 */
function joiningChunks(deliver) {
  /** @type {string[]} */
  let pieces = [];
  return (message) => {
    if (!('chunk' in message)) return deliver(message);
    pieces.push(message.chunk);
    if (!message.last) return;
    const whole = pieces.join('');
    pieces = [];
    deliver(JSON.parse(whole));
  };
}

export function connect() {
  if (port || !handlers) return;
  clearTimeout(retry);
  const { opened, received, closed } = handlers;
  const connected = chrome.runtime.connectNative(HOST);
  port = connected;
  connected.onMessage.addListener(joiningChunks(received));
  connected.onDisconnect.addListener(() => {
    port = null;
    closed(chrome.runtime.lastError?.message ?? Reflect.get(connected, 'error')?.message ?? '');
    retry = setTimeout(connect, retryMs);
    retryMs = Math.min(retryMs * 2, LONGEST_RETRY_MS);
  });
  opened();
}

/** A host that merely starts may still fail each time, so the back-off ends only once one is serving. */
export function markHealthy() {
  retryMs = FIRST_RETRY_MS;
}

/** @type {(given: NonNullable<typeof handlers>) => void} */
export function start(given) {
  handlers = given;
  chrome.alarms.create(ALARM, { periodInMinutes: 0.5 });
  connect();
}

/**
 * Throws only if the message is too large. Without a host it goes nowhere.
 * @type {(message: object) => void}
 */
export function send(message) {
  try {
    port?.postMessage(message);
  } catch (error) {
    if (!/disconnected/.test(String(error))) throw error;
  }
}

// Everything that differs between browsers.

export const isFirefox = chrome.runtime.getURL('').startsWith('moz-');

/** @type {() => Promise<{ browser: string, version: string }>} */
export async function identify() {
  if (isFirefox)
    return { browser: 'firefox', version: (await Reflect.get(chrome.runtime, 'getBrowserInfo')()).version };
  /** @type {{ brand: string, version: string }[]} */
  const brands = Reflect.get(navigator, 'userAgentData')?.brands ?? [];
  const own = brands.find(({ brand }) => !/^(Chromium|Not.*Brand)$/.test(brand));
  const { brand = 'Chromium', version = '' } = own ?? brands.find((entry) => entry.brand === 'Chromium') ?? {};
  return { browser: brand.replace(/^(Google|Microsoft) /, '').toLowerCase(), version };
}

export const hasWorkbench = !isFirefox;

/** Firefox has none. */
export const debuggerApi = /** @type {typeof chrome.debugger} */ (Reflect.get(chrome, 'debugger'));
export const hasDebugger = !!debuggerApi;

/**
 * Firefox can photograph any part of any tab. Chromium needs the debugger for that.
 * @type {((tabId: number, options: object) => Promise<string>) | undefined}
 */
export const captureTab = isFirefox ? Reflect.get(chrome.tabs, 'captureTab') : undefined;

/**
 * The origin of the document that made a request.
 * @type {(details: { initiator?: string, originUrl?: string }) => string}
 */
export const initiatorOf = (details) => details.initiator ?? details.originUrl ?? '';

/** @type {(error: string) => boolean} */
export const wasAborted = (error) => /ERR_ABORTED|NS_BINDING_ABORTED|2152398850/.test(error);

/**
 * Chromium starts a dead worker only for an event, so an unseen page stands by to send one.
 * @type {(isOn: boolean) => void}
 */
export function standWatch(isOn) {
  /** @type {typeof chrome.offscreen | undefined} */
  const offscreen = Reflect.get(chrome, 'offscreen');
  const justification = 'Restarts the service worker, which holds the line to the native host.';
  // No listed reason fits, and this one is the nearest.
  const page = { url: '/ui/watchdog.html', reasons: [/** @type {const} */ ('WORKERS')], justification };
  (isOn ? offscreen?.createDocument(page) : offscreen?.closeDocument())?.catch(() => {});
}

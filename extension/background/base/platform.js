// Everything that differs between browsers.

export const isFirefox = chrome.runtime.getURL('').startsWith('moz-');

/** @type {() => Promise<{ browser: string, version: string }>} */
export async function identify() {
  if (isFirefox)
    return { browser: 'firefox', version: (await Reflect.get(chrome.runtime, 'getBrowserInfo')()).version };
  /** @type {{ brand: string, version: string }[]} */
  const brands = Reflect.get(navigator, 'userAgentData')?.brands ?? [];
  const branded = brands.find(({ brand }) => !/^(Chromium|Not.*Brand)$/.test(brand));
  const { brand = 'Chromium', version = '' } = branded ?? brands.find((entry) => entry.brand === 'Chromium') ?? {};
  return { browser: brand.replace(/^(Google|Microsoft) /, '').toLowerCase(), version };
}

export const hasWorkbench = !isFirefox;

export const hasDebugger = 'debugger' in chrome;

/**
 * The origin of the document that made a request.
 * @type {(details: { initiator?: string, originUrl?: string }) => string}
 */
export const initiatorOf = (details) => details.initiator ?? details.originUrl ?? '';

/** The kinds of load that come from the browser's own controls. */
export const FROM_TOOLBAR = /^(typed|generated|keyword|keyword_generated|auto_bookmark)$/;

/** @type {(method: string) => boolean} */
export const isWriteMethod = (method) => !/^(GET|HEAD|OPTIONS)$/.test(method);

/** @type {(error: string) => boolean} */
export const wasAborted = (error) => /ERR_ABORTED|NS_BINDING_ABORTED|2152398850/.test(error);

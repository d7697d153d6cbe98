// What `bridge launch` tells that launch's own copy of the extension.

/** @type {{ token?: string, grants: Grant[], headless?: boolean }} */
export const launch = { grants: [] };

export async function loadLaunch() {
  // Where the file is missing, Chromium fails the request, and Firefox only its body.
  const reading = fetch(chrome.runtime.getURL('launch.json')).then((response) => response.json());
  Object.assign(launch, await reading.catch(() => ({})));
}

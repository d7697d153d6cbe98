// The administrator's policy. One that cannot be read or understood closes every site.
import { PERMISSIONS } from './calls.js';
import { normalize } from './sites.js';
import { announceChange } from './store.js';

/** @type {Policy} */
let current = { denied: [], forbidden: [] };
export const policy = () => current;

/** A site, or a browser's match pattern. A pattern's path is dropped, so its whole site is denied. @param {string} entry */
const deniedSite = (entry) =>
  normalize(
    entry
      .trim()
      .replace(/^<all_urls>$/, '*')
      .replace(/^\*:\/\//, '')
      .replace('[*.]', '*.')
      .replace(/:\*(?=\/|$)/, ''),
  );

/** @type {(managed: Record<string, unknown>) => Policy} */
function parse(managed) {
  // Firefox does not hold a policy to its schema, so a list may be a single text.
  const listed = (/** @type {string} */ key) =>
    [managed[key] ?? []]
      .flat()
      .map(String)
      .filter((entry) => entry.trim());
  const [sites, forbidden] = [
    listed('deniedSites'),
    listed('forbiddenPermissions').map((name) => name.trim().toLowerCase()),
  ];
  const [fault] = [
    ...sites.filter((entry) => !deniedSite(entry)).map((entry) => `${JSON.stringify(entry)} is not a site`),
    ...forbidden
      .filter((name) => ![...PERMISSIONS, 'debugger'].includes(name))
      .map((name) => `${JSON.stringify(name)} is not a permission`),
  ];
  const problem = fault && `the administrator's policy is not understood: ${fault}`;
  return { denied: sites.flatMap((entry) => deniedSite(entry) ?? []), forbidden, problem };
}

export async function loadPolicy() {
  try {
    current = parse(await chrome.storage.managed.get(null));
  } catch (error) {
    // Firefox has no other way to say that there is no policy.
    const isAbsent = /Managed storage manifest not found/.test(String(error));
    current = {
      denied: [],
      forbidden: [],
      problem: isAbsent ? undefined : "the administrator's policy cannot be read",
    };
  }
  announceChange();
}

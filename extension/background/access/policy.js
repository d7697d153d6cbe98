// The administrator's policy. One that cannot be read or understood closes every site.
import { PERMISSIONS } from './calls.js';
import { normalize } from './sites.js';
import { announceChange } from './store.js';

/** @type {Policy} */
let current = { denied: [], capped: [], forbidden: [] };
export const policy = () => current;

/** A list in one text, or a range of addresses: read as a site with a path, all but its first site would stay open. */
const SEVERAL_SITES = /[\s,;]|^[\d.]+\/\d+$|\]\/\d+$/;

/** A site, or a browser's match pattern. A pattern's path is dropped, so the entry holds for its whole site. @param {string} entry */
function siteIn(entry) {
  const site = entry
    .replace(/^<all_urls>$/, '*')
    .replace(/^\*:\/\//, '')
    .replace('[*.]', '*.')
    .replace(/:\*(?=\/|$)/, '');
  return SEVERAL_SITES.test(site) ? null : normalize(site);
}

/** @type {(managed: Record<string, unknown>) => Policy} */
function parse({ deniedSites, proposeOnlySites, forbiddenPermissions, ...unknown }) {
  // Firefox does not hold a policy to its schema, so a list may be a single text, and a key misspelt.
  const listed = (/** @type {unknown} */ list) => [list ?? []].flat().flatMap((entry) => String(entry).trim() || []);
  const [denied, capped] = [listed(deniedSites), listed(proposeOnlySites)];
  const forbidden = listed(forbiddenPermissions).map((name) => name.toLowerCase());
  const [fault] = [
    ...Object.keys(unknown).map((key) => `${JSON.stringify(key)} is not a setting`),
    ...[...denied, ...capped]
      .filter((entry) => !siteIn(entry))
      .map((entry) => `${JSON.stringify(entry)} is not a site`),
    ...forbidden
      .filter((name) => ![...PERMISSIONS, 'debugger'].includes(name))
      .map((name) => `${JSON.stringify(name)} is not a permission`),
  ];
  const problem = fault && `the administrator's policy is not understood: ${fault}`;
  const sites = (/** @type {string[]} */ entries) => entries.flatMap((entry) => siteIn(entry) ?? []);
  return { denied: sites(denied), capped: sites(capped), forbidden, problem };
}

export async function loadPolicy() {
  try {
    current = parse(await chrome.storage.managed.get(null));
  } catch (error) {
    // Firefox has no other way to say that there is no policy.
    const isAbsent = /Managed storage manifest not found/.test(String(error));
    current = {
      denied: [],
      capped: [],
      forbidden: [],
      problem: isAbsent ? undefined : "the administrator's policy cannot be read",
    };
  }
  announceChange();
}

// Decides what agents may do, from the grants, the deny list, the settings and the policy.
import { Refusal } from '../base/refusal.js';
import { grants } from './grants.js';
import { policy } from './policy.js';
import { denialCovers, grantCovers, originsOf, siteOf, typicalOrigin, webOrigin } from './sites.js';
import { settings } from './store.js';

/** Why no agent may do anything, if that is so. */
export function halt() {
  const [{ stopped, enabled }, { problem }] = [settings(), policy()];
  if (stopped)
    return new Refusal(
      'stopped',
      'the user stopped all agents',
      'ask the user to press Resume in the Browser Bridge popup',
    );
  if (!enabled)
    return new Refusal(
      'stopped',
      'control of this browser is switched off',
      'ask the user to switch it on in the Browser Bridge settings',
    );
  return problem ? new Refusal('not_granted', problem, 'only an administrator can lift this') : undefined;
}

export function requireRunning() {
  const refusal = halt();
  if (refusal) throw refusal;
}

/** The administrator's entry that caps a site at `propose`. @type {(origin: URL) => string | undefined} */
export const capOn = (origin) => policy().capped.find((site) => denialCovers(site, origin));

/**
 * The rule that forbids a permission whatever is granted. `entry` is the part that would give the site away.
 * @type {(origin: URL, permission: string) => { rule: string, entry?: string } | undefined}
 */
export function prohibition(origin, permission) {
  const forbidden = policy().forbidden.find((one) => one === permission || (one === 'act' && permission === 'propose'));
  if (forbidden) return { rule: `the administrator's policy forbids the permission ${forbidden}` };
  if (permission === 'script' && capOn(origin))
    return {
      rule: "the administrator's policy has each change approved, and so forbids scripts, on",
      entry: capOn(origin),
    };
  const byPolicy = policy().denied.find((site) => denialCovers(site, origin));
  if (byPolicy) return { rule: "the administrator's policy denies", entry: byPolicy };
  const byUser = settings().denied.find((site) => denialCovers(site, origin));
  return byUser ? { rule: "the user's deny list has", entry: byUser } : undefined;
}

/** @type {(origin: URL, permission: Permission, tab?: Tab) => boolean} */
const isGiven = (origin, permission, tab) =>
  !prohibition(origin, permission) &&
  grants().some(
    (grant) =>
      grant.permissions.includes(permission) &&
      grantCovers(grant.site, origin) &&
      [undefined, tab?.id].includes(grant.tab),
  );

/**
 * Whether it would be allowed if agents were running. `propose` allows what `act` does, and guard/ holds its writes.
 * @type {(origin: URL, permission: Permission, tab?: Tab) => boolean}
 */
export const isCovered = (origin, permission, tab) =>
  isGiven(origin, permission, tab) || (permission === 'act' && isGiven(origin, 'propose', tab));

/** What becomes of writes where agents may give input. @type {(address: string | undefined, tab?: Tab) => 'act' | 'propose' | undefined} */
export function levelOf(address, tab) {
  const origin = webOrigin(address);
  if (!origin || !isCovered(origin, 'act', tab)) return undefined;
  return isGiven(origin, 'act', tab) && !capOn(origin) ? 'act' : 'propose';
}

/** Without a tab, one that is shared does not count. @type {(address: string | undefined, permission: Permission, tab?: Tab) => boolean} */
export function allows(address, permission, tab) {
  const origin = webOrigin(address);
  return !!origin && !halt() && isCovered(origin, permission, tab);
}

/**
 * Throws unless the permission is granted. The site is named only if the agent may read it or knows it already.
 * @type {(address: string | undefined, permission: Permission, options?: { isKnown?: boolean, tab?: Tab }) => void}
 */
export function requirePermission(address, permission, { isKnown = false, tab } = {}) {
  requireRunning();
  if (allows(address, permission, tab)) return;
  const origin = webOrigin(address);
  const site = origin && (isKnown || allows(address, 'read', tab)) ? siteOf(origin) : undefined;
  const { rule, entry } = (origin && prohibition(origin, permission)) ?? {};
  /** @type {(message: string, ...next: Link.Phrase[]) => Refusal} */
  const refusal = (message, ...next) => Object.assign(new Refusal('not_granted', message, next), { site });
  if (rule)
    throw refusal(
      entry ? `${rule} ${site ? entry : 'this site'}` : rule,
      'only the user or an administrator can lift this',
    );
  if (site) throw refusal(`no grant gives ${permission} on ${site}`, { kind: 'request', site, permission });
  throw refusal(
    'no grant covers that page',
    { kind: 'request' },
    ', or ask the user to allow the site in the Browser Bridge popup',
  );
}

/** Whether one grant opens all of a site. @type {(site: string, permission: Permission) => boolean} */
export const isGranted = (site, permission) =>
  !prohibition(typicalOrigin(site), permission) &&
  grants().some(
    (grant) =>
      !grant.tab &&
      grant.permissions.includes(permission) &&
      originsOf(site, grant.site).every((origin) => !grantCovers(site, origin) || grantCovers(grant.site, origin)),
  );

export const allowsDebugger = () => settings().debugger && !policy().forbidden.includes('debugger');

/** Refuses a document that is of none of a secret's sites. @type {(sites: string[] | undefined, address: string) => void} */
export function requireSecretsSite(sites, address) {
  const origin = new URL(address);
  if (!sites?.length || sites.some((site) => grantCovers(site, origin))) return;
  const message = `that secret is for ${sites.join(', ')}, and the field is on ${siteOf(origin)}`;
  throw new Refusal('not_granted', message, 'tell the user; only they can offer it for another site');
}

/** Refuses a key that would paste the user's clipboard, wherever in a call's arguments it stands. @type {(part: any) => void} */
export function requireNoPaste(part) {
  if (!part || typeof part !== 'object') return;
  const { key, code, keyCode, modifiers } = part;
  const isV = key === 'v' || key === 'V' || code === 'KeyV' || keyCode === 86;
  const isInsert = key === 'Insert' || code === 'Insert' || keyCode === 45;
  if (key === 'Paste' || (isV && (modifiers?.ctrlKey || modifiers?.metaKey)) || (isInsert && modifiers?.shiftKey))
    throw new Refusal('unsupported', "that chord would read the user's clipboard", 'use paste with the text');
  Object.values(part).forEach(requireNoPaste);
}

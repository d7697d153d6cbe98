// Decides what agents may do. Every page operation asks here before it starts and before its result leaves.
import { Refusal } from './refusal.js';
import { session } from './session.js';
import { denialCovers, grantCovers, includes, normalize, sampleOf, siteOf, webOrigin } from './sites.js';
import { load, save } from './store.js';

/** @type {Permission[]} */
export const PERMISSIONS = ['read', 'act', 'upload', 'inspect', 'script'];
const HOUR = 3_600_000;

/** @type {Stored} */
let stored;
/** @type {Grant[]} From `bridge launch --allow`, in that launch's own copy of the extension. */
let launchGrants = [];
/** @type {Policy} */
let policy = { denied: [], forbidden: [] };
/** @type {string | undefined} How `bridge launch` knows its own browser. */
let token;
/** @type {(() => void)[]} */
const listeners = [];

/** @type {(listener: () => void) => void} */
export const onChange = (listener) => void listeners.push(listener);

function announce() {
  for (const listener of listeners) listener();
  awaitExpiry();
}

/** @type {ReturnType<typeof setTimeout> | undefined} */
let expiry;

/** A grant that runs out ends work just as a revoked one does. */
function awaitExpiry() {
  clearTimeout(expiry);
  const next = Math.min(...grants().map(({ until = Infinity }) => until));
  if (next < Infinity) expiry = setTimeout(announce, next - Date.now() + 1);
}

async function loadPolicy() {
  /** @type {Record<string, unknown>} */
  const managed = await chrome.storage.managed.get(null).catch(() => ({}));
  // Firefox does not hold a policy to its schema, so a list may be a single text.
  const listed = (/** @type {string} */ key) => [managed[key] ?? []].flat().map(String);
  policy = {
    denied: listed('deniedSites').flatMap((site) => normalize(site) ?? []),
    forbidden: listed('forbiddenPermissions').map((permission) => permission.trim().toLowerCase()),
  };
}

export async function openGate() {
  // Where the file is missing, Chromium fails the request, and Firefox only its body.
  const launch = fetch(chrome.runtime.getURL('launch.json'))
    .then((response) => response.json())
    .catch(() => null);
  [stored] = await Promise.all([load(), loadPolicy()]);
  token = (await launch)?.token;
  launchGrants = (await launch)?.grants ?? [];
  awaitExpiry();
  chrome.storage.onChanged.addListener((_, area) => area === 'managed' && loadPolicy().then(announce));
}

/** @type {(grant: Grant) => boolean} */
const isCurrent = ({ span, until = 0, run }) =>
  span === 'always' || (span === 'hour' ? Date.now() < until : run === session.run);

/** @type {() => Grant[]} */
export const grants = () =>
  [
    ...stored.grants.filter(isCurrent),
    ...launchGrants.map((own) => ({
      ...own,
      permissions: own.permissions.filter((one) => session.launchKept[own.site]?.includes(one) ?? true),
    })),
  ].filter((own) => own.permissions.length);
/** @type {() => Readonly<Stored>} */
export const settings = () => stored;
export const managed = () => policy;
export const launchToken = () => token;

export function requireRunning() {
  if (stored.stopped)
    throw new Refusal(
      'stopped',
      'the user stopped all agents',
      'ask the user to press Resume in the Browser Bridge popup',
    );
  if (!stored.enabled)
    throw new Refusal(
      'stopped',
      'control of this browser is switched off',
      'ask the user to switch it on in the Browser Bridge settings',
    );
}

/**
 * The rule that forbids a permission whatever is granted. `entry` is the part that would give the site away.
 * @type {(origin: URL, permission: string) => { rule: string, entry?: string } | undefined}
 */
export function prohibition(origin, permission) {
  if (policy.forbidden.includes(permission))
    return { rule: `the administrator's policy forbids the permission ${permission}` };
  const byPolicy = policy.denied.find((site) => denialCovers(site, origin));
  if (byPolicy) return { rule: "the administrator's policy denies", entry: byPolicy };
  const byUser = stored.denied.find((site) => denialCovers(site, origin));
  return byUser ? { rule: "the user's deny list has", entry: byUser } : undefined;
}

/** @type {(address: string | undefined, permission: Permission) => boolean} */
export function allows(address, permission) {
  const origin = webOrigin(address);
  if (!origin || stored.stopped || !stored.enabled || prohibition(origin, permission)) return false;
  return grants().some((grant) => grant.permissions.includes(permission) && grantCovers(grant.site, origin));
}

/**
 * Throws unless the permission is granted. The site is named only if the agent may know it.
 * @type {(address: string | undefined, permission: Permission, known?: boolean) => void}
 */
export function demand(address, permission, known = false) {
  requireRunning();
  if (allows(address, permission)) return;
  const origin = webOrigin(address);
  const site = origin && (known || allows(address, 'read')) ? siteOf(origin) : undefined;
  const forbidden = origin && prohibition(origin, permission);
  const facts = { untouched: true, site };
  if (forbidden) {
    const entry = forbidden.entry ? ` ${site ? forbidden.entry : 'this site'}` : '';
    throw new Refusal('not_granted', forbidden.rule + entry, 'only the user or an administrator can lift this', facts);
  }
  if (!site) {
    const next = 'bridge-client request SITE, or ask the user to allow the site in the Browser Bridge popup';
    throw new Refusal('not_granted', 'no grant covers that page', next, facts);
  }
  const asked = permission === 'read' || permission === 'act' ? '' : ` --permission ${permission}`;
  throw new Refusal(
    'not_granted',
    `no grant gives ${permission} on ${site}`,
    `bridge-client request ${site}${asked} --reason "…"`,
    facts,
  );
}

export const allowsDebugger = () => stored.debugger && !policy.forbidden.includes('debugger');

/** @type {(site: string, permissions: Permission[]) => boolean} */
export const isGranted = (site, permissions) =>
  permissions.every(
    (permission) =>
      !prohibition(sampleOf(site), permission) &&
      grants().some((grant) => grant.permissions.includes(permission) && includes(grant.site, site)),
  );

/**
 * The only writer. A change holds at once, before it is saved.
 * @type {(changes: Partial<Stored>) => Promise<void>}
 */
export async function update(changes) {
  stored = { ...stored, ...changes };
  stored.grants = stored.grants.filter(isCurrent);
  announce();
  await save(stored);
}

/**
 * Widens access: only for a click in the extension's own pages.
 * @type {(site: string, permissions: Permission[], span: Span) => Promise<void>}
 */
export function grant(site, permissions, span) {
  // Merging into an hour's grant would renew permissions that the user was not shown.
  const merges = (/** @type {Grant} */ other) =>
    span !== 'hour' || other.permissions.every((one) => permissions.includes(one));
  const same = stored.grants.find(
    (other) => isCurrent(other) && other.site === site && other.span === span && merges(other),
  );
  const all = PERMISSIONS.filter(
    (permission) => permissions.includes(permission) || same?.permissions.includes(permission),
  );
  const ends = span === 'hour' ? { until: Date.now() + HOUR } : span === 'session' ? { run: session.run } : {};
  return update({
    grants: [...stored.grants.filter((other) => other !== same), { site, permissions: all, span, ...ends }],
  });
}

/**
 * Keeps of one grant only the permissions listed.
 * @type {(site: string, span: string, kept: Permission[]) => Promise<void>}
 */
export function narrow(site, span, kept) {
  if (span === 'launch')
    session.launchKept[site] = kept.filter((one) => session.launchKept[site]?.includes(one) ?? true);
  const narrowed = stored.grants.map((own) =>
    own.site === site && own.span === span
      ? { ...own, permissions: own.permissions.filter((one) => kept.includes(one)) }
      : own,
  );
  return update({ grants: narrowed.filter((own) => own.permissions.length) });
}

/** @type {(site: string) => Promise<void>} */
export const deny = (site) => update({ denied: [...new Set([...stored.denied, site])] });

/**
 * Removes every grant within a site. If a wider one would still cover it, the site is denied.
 * @type {(site: string) => Promise<{ removed: number, denied: boolean }>}
 */
export async function revoke(site) {
  const all = grants();
  const inside = all.filter(
    (own) => site === '*' || own.site === site || includes(site, own.site) || includes(`http://${site}`, own.site),
  );
  const denied =
    all.some((own) => !inside.includes(own) && grantCovers(own.site, sampleOf(site))) && !stored.denied.includes(site);
  const changes = inside.map((own) => narrow(own.site, own.span, []));
  await Promise.all([...changes, denied && deny(site)]);
  return { removed: inside.length, denied };
}

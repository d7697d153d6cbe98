// The user's grants and deny list.
import { launch } from '../base/launch.js';
import { Refusal } from '../base/refusal.js';
import { session } from '../base/session.js';
import { PERMISSIONS } from './calls.js';
import { denialCovers, grantCovers, originsOf, revocationCovers, webOrigin } from './sites.js';
import { accessEvents, announceChange, settings, update } from './store.js';

const HOUR = 3_600_000;

/** @type {ReturnType<typeof setTimeout> | undefined} */
let expiry;

/** @type {(grant: Grant) => boolean} */
const isCurrent = ({ span, until = 0, run }) =>
  span === 'always' || (span === 'hour' ? Date.now() < until : run === session.run);
const storedGrants = () => settings().grants.filter(isCurrent);

/** @type {(grant: Grant, kept?: Permission[]) => Grant} */
const keeping = (grant, kept = PERMISSIONS) => ({
  ...grant,
  permissions: grant.permissions.filter((one) => kept.includes(one)),
});

export const grants = () =>
  [
    ...storedGrants(),
    ...launch.grants.map((grant) => keeping(grant, session.launchKept[grant.site])),
    ...Object.values(session.tabs).flatMap(({ shared }) => shared ?? []),
  ].filter(({ permissions }) => permissions.length);

// A grant that runs out ends work just as a revoked one does.
accessEvents.addEventListener('change', () => {
  clearTimeout(expiry);
  const next = Math.min(...grants().map(({ until = Infinity }) => until));
  if (next < Infinity) expiry = setTimeout(announceChange, next - Date.now() + 1);
});

/** Widens access: only for a click in the extension's own pages. @type {(site: string, permissions: Permission[], span: Span) => Promise<void>} */
export async function grant(site, permissions, span) {
  const ends = new Map([
    ['hour', { until: Date.now() + HOUR }],
    ['session', { run: session.run }],
    ['always', {}],
  ]).get(span);
  if (!ends) throw new Refusal('bad_value', 'Choose for how long.');
  // Merging into an hour's grant would renew permissions that the user was not shown.
  const merges = (/** @type {Grant} */ other) =>
    span !== 'hour' || other.permissions.every((one) => permissions.includes(one));
  const same = storedGrants().find((other) => other.site === site && other.span === span && merges(other));
  const all = PERMISSIONS.filter((one) => permissions.includes(one) || same?.permissions.includes(one));
  await update({
    grants: [...storedGrants().filter((other) => other !== same), { site, permissions: all, span, ...ends }],
  });
}

/** Widens access, as `grant` does, but to one tab. @type {(tab: Tab, site: string, permissions: Permission[]) => void} */
export function share(tab, site, permissions) {
  tab.shared = { site, permissions, span: 'tab', tab: tab.id };
  announceChange();
}

/** A shared tab is shared no more once it has left its site. @type {(tab: Tab, address: string) => void} */
export function endShareIfLeft(tab, address) {
  const origin = webOrigin(address);
  if (!tab.shared || (origin && grantCovers(tab.shared.site, origin))) return;
  tab.shared = undefined;
  announceChange();
}

/** Keeps of one grant only the permissions listed. @type {(site: string, span: string, kept: Permission[]) => Promise<void>} */
export function narrow(site, span, kept) {
  if (span === 'launch')
    session.launchKept[site] = kept.filter((one) => session.launchKept[site]?.includes(one) ?? true);
  for (const tab of Object.values(session.tabs))
    if (span === 'tab' && tab.shared?.site === site) tab.shared = keeping(tab.shared, kept);
  const narrowed = storedGrants().map((old) => (old.site === site && old.span === span ? keeping(old, kept) : old));
  return update({ grants: narrowed.filter(({ permissions }) => permissions.length) });
}

/** @type {(site: string) => Promise<void>} */
export const deny = (site) => update({ denied: [...new Set([...settings().denied, site])] });

/**
 * Removes every grant that lies within a site. If another still opens any part of it, the site is denied.
 * @type {(site: string) => Promise<Link.Revoked>}
 */
export async function revoke(site) {
  /** @type {(grant: Grant) => URL[]} */
  const opened = (grant) => originsOf(site, grant.site).filter((origin) => grantCovers(grant.site, origin));
  const isRevoked = (/** @type {URL} */ origin) => revocationCovers(site, origin);
  const isOpen = (/** @type {URL} */ origin) => !settings().denied.some((entry) => denialCovers(entry, origin));
  const inside = grants().filter((grant) => opened(grant).every(isRevoked));
  const denied = grants().some(
    (grant) => !opened(grant).every(isRevoked) && opened(grant).filter(isOpen).some(isRevoked),
  );
  await Promise.all([...inside.map((grant) => narrow(grant.site, grant.span, [])), denied && deny(site)]);
  return { removed: inside.length, denied };
}

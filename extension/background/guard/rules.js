// The network rules under the page's wrappers: they block whatever has no pass, also while no worker is running.
import { grants } from '../access/grants.js';
import { literal } from '../access/marks.js';
import { policy } from '../access/policy.js';
import { SITE } from '../access/sites.js';
import { settings } from '../access/store.js';
import { session } from '../base/session.js';
import { fittingSites, onSite, setRules } from '../browser/network-rules.js';
import { allGuards, guardedTabs, holdsAll, holdsSockets, isBusy, usersTabIds } from './state.js';

/** Each level overrules those before it. */
const [MARKED, GRANTED, TO_PROPOSE, TO_ACT, HELD, PASSED] = [1, 2, 3, 4, 5, 6];
const WRITES = { excludedRequestMethods: ['get', 'head', 'options'], excludedResourceTypes: ['websocket'] };
/** Unless a rule names some types, it leaves out a tab's own document. */
const ANY_TYPE = { excludedResourceTypes: ['csp_report'] };
export const FRAMES = { resourceTypes: ['main_frame', 'sub_frame'] };
/** The requests of service workers and shared workers belong to no tab. */
const NO_TAB = -1;
/** For this long after a page is released or gone, its site is still kept from writing through those. */
export const LINGER_MS = 120_000;
const PASS_MS = 120_000;

/** @type {Set<Pass>} */
const passes = new Set();

/** A rule with an empty list would be refused. @type {(type: string) => (priority: number, condition: RuleCondition) => Rule[]} */
const ruleOf = (type) => (priority, condition) =>
  [condition.tabIds, condition.initiatorDomains].some((list) => list?.length === 0)
    ? []
    : [{ priority, action: { type }, condition }];
const [block, allow] = [ruleOf('block'), ruleOf('allow')];

/** @type {<T>(items: T[]) => T[]} */
const unique = (items) => [...new Set(items)];
/** @type {(guards: { tabId?: number }[]) => number[]} */
const idsOf = (guards) => unique(guards.flatMap(({ tabId }) => tabId ?? []));
/** @type {(site: string) => string} */
const hostOf = (site) => site.match(SITE)?.[3] ?? site;
/** @type {(permission: Permission) => string[]} */
const sitesWith = (permission) =>
  grants().flatMap(({ site, permissions, tab }) => (permissions.includes(permission) && !tab ? site : []));

export const hasAskingSites = () => sitesWith('propose').length + policy().capped.length > 0;

/** An address without a query, and with any. @type {(method: string, address: string) => RuleCondition[]} */
const toEndpoint = (method, address) =>
  method === 'WebSocket'
    ? []
    : ['|', '?'].map((end) => ({ ...byMethod(method), urlFilter: `|${literal(address)}${end}`, ...ANY_TYPE }));

/** @type {(method: string) => RuleCondition} */
export const byMethod = (method) => ({
  requestMethods: [/^(GET|HEAD|POST|PUT|PATCH|DELETE)$/.test(method) ? method.toLowerCase() : 'other'],
});

/** Firefox's rules see a socket's address under the scheme of its handshake. @type {(url: string) => RuleCondition} */
export const toSocket = (url) => ({
  resourceTypes: ['websocket'],
  excludedResourceTypes: undefined,
  urlFilter: `${literal(url.replace(/^\w+/, ''))}|`,
});

/** Agents' text does not go to an ungranted site in an address. @type {(guards: ReturnType<typeof allGuards>, users: number[]) => Promise<Rule[]>} */
async function markRules(guards, users) {
  if (!session.marks.length || !guards.some((guard) => guard.tabId || isBusy(guard))) return [];
  const others = guards.some(isBusy) ? { tabIds: [...users, NO_TAB] } : { excludedTabIds: idsOf(guards) };
  const denied = [...settings().denied, ...policy().denied].map(hostOf).filter((host) => host !== '*');
  /** @type {(site: string) => RuleCondition} */
  const granted = (site) => {
    const condition = onSite(site, false);
    const excluded = [...(condition.excludedRequestDomains ?? []), ...denied];
    return { ...condition, ...ANY_TYPE, ...(excluded.length && { excludedRequestDomains: excluded }) };
  };
  return [
    ...session.marks.flatMap(({ pattern, isLink }) =>
      block(MARKED, { urlFilter: pattern, ...(isLink ? ANY_TYPE : FRAMES) }),
    ),
    ...(await fittingSites(sitesWith('read'))).flatMap((site) => allow(GRANTED, granted(site))),
    ...guardedTabs().flatMap(({ shared, tabId }) =>
      shared ? allow(GRANTED, { ...granted(shared.site), tabIds: [tabId] }) : [],
    ),
    ...allow(GRANTED, { ...others, ...ANY_TYPE }),
    // No agent can act on an ungranted page, so what that sends on is not an agent's doing.
    ...guards.flatMap(({ tabId, strangeHost }) =>
      strangeHost && tabId ? allow(GRANTED, { tabIds: [tabId], initiatorDomains: [strangeHost], ...ANY_TYPE }) : [],
    ),
  ];
}

/** Where an agent acts freely, it still does not write to a site that asks first. @type {(tabIds: number[]) => Promise<Rule[]>} */
async function crossingRules(tabIds) {
  const asking = await fittingSites(sitesWith('propose').filter((site) => hostOf(site) !== '*'));
  const free = asking.length ? await fittingSites(sitesWith('act')) : [];
  return [
    ...asking.flatMap((site) => block(TO_PROPOSE, { tabIds, ...WRITES, ...onSite(site, false) })),
    ...free.flatMap((site) => allow(TO_ACT, { tabIds, ...WRITES, ...onSite(site, false) })),
    ...policy().capped.flatMap((site) => block(HELD, { tabIds, ...WRITES, ...onSite(site, true) })),
  ];
}

/**
 * A site's service worker and shared workers serve the user's tabs too. So while one of those is in front, they are
 * stopped only around an agent's input.
 * @type {(guards: Guard[], users: number[]) => Promise<string[]>}
 */
async function workersHosts(guards, users) {
  const front = guards.length ? await chrome.tabs.query({ active: true }) : [];
  const inFront = front.flatMap(({ id = 0, url = '' }) => (users.includes(id) ? (URL.parse(url)?.hostname ?? []) : []));
  const isInUse = (/** @type {string} */ host) => inFront.some((other) => `.${other}`.endsWith(`.${host}`));
  return unique(guards.flatMap((guard) => guard.hosts.filter((host) => isBusy(guard) || !isInUse(host))));
}

/** @type {() => Promise<Rule[]>} */
async function build() {
  if (!allGuards().length) return [];
  const users = await usersTabIds();
  const guards = allGuards();
  const [agents, holding] = [guards.filter(({ phase }) => phase !== 'returned'), guards.filter(holdsAll)];
  const recent = holding.filter(({ phase, usedAt }) => phase === 'driven' || Date.now() - usedAt < LINGER_MS);
  const popupsHosts = unique(
    holding.filter((guard) => isBusy(guard) && (guard.hasInput || !guard.tabId)).flatMap(({ hosts }) => hosts),
  );
  const allowed = settings().allowances.filter(({ operation }) => !operation);
  return [
    ...(await markRules(agents, users)),
    ...(await crossingRules(idsOf(agents.filter((guard) => !holdsAll(guard))))),
    ...block(HELD, { tabIds: idsOf(holding), ...WRITES }),
    // A popup can write before anyone has heard of it.
    ...block(HELD, {
      excludedTabIds: unique([...users, ...idsOf(guards), NO_TAB]),
      initiatorDomains: popupsHosts,
      ...WRITES,
    }),
    ...block(HELD, { tabIds: [NO_TAB], initiatorDomains: await workersHosts(recent, users), ...WRITES }),
    ...block(HELD, { tabIds: idsOf(guards.filter(holdsSockets)), resourceTypes: ['websocket'] }),
    ...guards.flatMap(({ tabId, unsent }) =>
      unsent.flatMap(({ method, address, isWorkers }) =>
        toEndpoint(method, address).flatMap((to) =>
          block(HELD, { tabIds: idsOf([{ tabId: isWorkers ? NO_TAB : tabId }]), ...to }),
        ),
      ),
    ),
    ...allowed.flatMap(({ site, method, address }) =>
      toEndpoint(method, address)
        .slice(0, 1)
        .flatMap((to) => allow(PASSED, { initiatorDomains: [hostOf(site)], ...to })),
    ),
    ...[...passes].flatMap(({ condition, isForMarks }) =>
      allow(isForMarks ? GRANTED : PASSED, { ...ANY_TYPE, ...condition }),
    ),
  ];
}

export const applyRules = () => setRules('guard', build);

/** @type {(mark: string) => boolean} */
export const hasPassFor = (mark) => [...passes].some((pass) => pass.mark === mark);

/** @type {(which: (pass: Pass) => unknown) => void} */
export function endPasses(which) {
  const ended = [...passes].filter((pass) => which(pass) && passes.delete(pass));
  if (ended.length) applyRules().catch(() => {});
}

/** Lets something through the rules, for two minutes at most. @type {(...added: Pass[]) => Promise<void>} */
export function addPasses(...added) {
  for (const pass of added) passes.add(pass);
  setTimeout(endPasses, PASS_MS, (/** @type {Pass} */ pass) => added.includes(pass));
  return applyRules();
}

// The browser's request rules. They outlast this worker, but not the extension or the browser's run.
import { INTRANET_DOMAINS, isLoopback, SITE } from '../access/sites.js';
import { createQueue } from '../base/time.js';

/** Each owner's rules have their ids in one range, so that a new worker knows whose they are. */
const FIRST_IDS = { workbench: 1, guard: 1_000_000 };
const RANGE = 999_999;

const oneAtATime = createQueue();
/** @type {Map<string, Map<string, number>>} The id of each rule that is in force, by its owner and its text. */
const inForce = new Map();
/** @type {Map<string, Promise<boolean>>} */
const fitting = new Map();
let count = 0;

/**
 * A site as a regular expression over addresses, for the browser's request rules. It errs toward fewer addresses for a
 * grant, and toward more for a deny entry.
 * @type {(site: string, isDenial: boolean) => string}
 */
export function addressPattern(site, isDenial) {
  const [, scheme, wildcard, name, port] = site.match(SITE) ?? [];
  const schemes = isDenial || (!scheme && isLoopback(name)) ? 'https?' : (scheme ?? 'https');
  const named = (isDenial ? name.replace(/\.$/, '') : name).replace(/[.[\]]/g, '\\$&');
  const anyHost = isDenial ? '[^/]+' : '[^/@:]+\\.[a-z][a-z0-9-]*';
  const host = name === '*' ? anyHost : `${wildcard ? '([^/@:]+\\.)?' : ''}${named}`;
  const isImplied = isDenial ? /^(80|443)$/.test(port) : port === { http: '80', https: '443' }[schemes];
  const ports = port ? `(:${port})${isImplied ? '?' : ''}` : '(:[0-9]+)?';
  return isDenial ? `^${schemes}://([^/]*@)?${host}\\.?${ports}/` : `^${schemes}://${host}${ports}/`;
}

/** The condition that an address is on a site. @type {(site: string, isDenial: boolean) => RuleCondition} */
export const onSite = (site, isDenial) => ({
  regexFilter: addressPattern(site, isDenial),
  isUrlFilterCaseSensitive: true,
  ...(!isDenial && /(^|\/)\*(:|$)/.test(site) ? { excludedRequestDomains: INTRANET_DOMAINS } : {}),
});

/** Those of the sites whose names are not too long for a rule. @type {(sites: string[]) => Promise<string[]>} */
export async function fittingSites(sites) {
  const fits = sites.map((site) => {
    const ask = () => chrome.declarativeNetRequest.isRegexSupported({ regex: addressPattern(site, false) });
    fitting.set(site, fitting.get(site) ?? ask().then(({ isSupported }) => isSupported));
    return fitting.get(site);
  });
  const answers = await Promise.all(fits);
  return [...new Set(sites.filter((_, at) => answers[at]))];
}

/**
 * Makes an owner's rules those that `build` gives when its turn comes. If the browser refuses them, it rejects, and the
 * old ones stay.
 * @type {(owner: keyof typeof FIRST_IDS, build: () => Promise<Rule[]>) => Promise<void>}
 */
export const setRules = (owner, build) =>
  oneAtATime(async () => {
    const { updateSessionRules, getSessionRules } = chrome.declarativeNetRequest;
    const first = FIRST_IDS[owner];
    const inherited = async () => (await getSessionRules()).filter(({ id }) => id >= first && id < first + RANGE);
    const old = inForce.get(owner) ?? new Map((await inherited()).map(({ id }) => [String(id), id]));
    const texts = (await build()).map((rule) => JSON.stringify(rule));
    const next = new Map(texts.map((text) => [text, old.get(text) ?? first + (count++ % RANGE)]));
    const removeRuleIds = [...old].flatMap(([text, id]) => (next.has(text) ? [] : id));
    const addRules = [...next].flatMap(([text, id]) => (old.has(text) ? [] : { ...JSON.parse(text), id }));
    if (removeRuleIds.length || addRules.length) await updateSessionRules({ removeRuleIds, addRules });
    inForce.set(owner, next);
  });

export const rulesApplied = () => oneAtATime(async () => {});

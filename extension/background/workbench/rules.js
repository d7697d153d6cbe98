// Lifts X-Frame-Options: only for frames in the workbench's tab, only for granted sites, and never past this browser run.
import { halt } from '../access/gate.js';
import { grants } from '../access/grants.js';
import { policy } from '../access/policy.js';
import { INTRANET_DOMAINS } from '../access/sites.js';
import { settings } from '../access/store.js';
import { session } from '../base/session.js';
import { createQueue } from '../base/time.js';
import { fitsInRule, replaceRules } from '../browser/network-rules.js';
import { addressPattern } from './addresses.js';

const oneAtATime = createQueue();
let isLeaving = false;

/** @type {(tabId: number) => Promise<object[]>} */
async function rulesFor(tabId) {
  if (halt()) return [];
  /** @type {(site: string, isDenial: boolean) => { priority: number, action: object, condition: Record<string, any> }} */
  const rule = (site, isDenial) => ({
    priority: isDenial ? 2 : 1,
    action: isDenial
      ? { type: 'allow' }
      : { type: 'modifyHeaders', responseHeaders: [{ header: 'x-frame-options', operation: 'remove' }] },
    condition: {
      tabIds: [tabId],
      resourceTypes: ['sub_frame'],
      isUrlFilterCaseSensitive: true,
      ...(!isDenial && /(^|\/)\*(:|$)/.test(site) ? { excludedRequestDomains: INTRANET_DOMAINS } : {}),
      regexFilter: addressPattern(site, isDenial),
    },
  });
  const lifting = [...new Set(grants().map(({ site }) => site))].map((site) => rule(site, false));
  // One name too long for a rule must not cost the others theirs. A deny entry that is too long fails them all.
  const fits = await Promise.all(lifting.map(({ condition }) => fitsInRule(condition.regexFilter)));
  const keeping = [...settings().denied, ...policy().denied].map((site) => rule(site, true));
  return [...lifting.filter((_, at) => fits[at]), ...keeping];
}

/** Replaces whatever rules there are with those that should be. */
export const applyRules = () =>
  oneAtATime(async () => replaceRules(session.workbench && !isLeaving ? await rulesFor(session.workbench.tabId) : []));

export const rulesApplied = () => oneAtATime(async () => {});

/**
 * Removing a rule takes a moment, so it starts as soon as the tab begins to load something else.
 * @type {(leaving: boolean) => Promise<void>}
 */
export function noteLeaving(leaving) {
  isLeaving = leaving;
  return applyRules();
}

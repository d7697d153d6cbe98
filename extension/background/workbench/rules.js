// Lifts X-Frame-Options: only for frames in the workbench's tab, only for granted sites, and never past this browser run.
import { grants, managed, settings } from '../gate.js';
import { session } from '../session.js';
import { addressPattern, INTRANET_DOMAINS } from '../sites.js';
import { inTurn } from '../time.js';

const oneAtATime = inTurn();
let isLeaving = false;

/** @type {(tabId: number) => Promise<any[]>} */
async function rulesFor(tabId) {
  const { stopped, enabled, denied } = settings();
  if (stopped || !enabled) return [];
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
  const support = await Promise.all(
    lifting.map(({ condition }) => chrome.declarativeNetRequest.isRegexSupported({ regex: condition.regexFilter })),
  );
  const keeping = [...denied, ...managed().denied].map((site) => rule(site, true));
  return [...lifting.filter((_, at) => support[at].isSupported), ...keeping].map((own, at) => ({ ...own, id: at + 1 }));
}

/** Replaces whatever rules there are with those that should be. */
export const applyRules = () =>
  oneAtATime(async () => {
    const { updateSessionRules, getSessionRules } = chrome.declarativeNetRequest;
    const removeRuleIds = (await getSessionRules()).map(({ id }) => id);
    const addRules = session.workbench && !isLeaving ? await rulesFor(session.workbench.tabId) : [];
    if (removeRuleIds.length || addRules.length)
      await updateSessionRules({ removeRuleIds, addRules }).catch(() => updateSessionRules({ removeRuleIds }));
  });

export const rulesApplied = () => oneAtATime(async () => {});

/**
 * Removing a rule takes a moment, so it starts as soon as the tab begins to load something else.
 * @type {(leaving: boolean) => Promise<void>}
 */
export function noteLeaving(leaving) {
  isLeaving = leaving;
  return applyRules();
}

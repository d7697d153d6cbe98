// Lifts X-Frame-Options: only for frames in the workbench's tab, only for granted sites, and never past this browser run.
import { halt } from '../access/gate.js';
import { grants } from '../access/grants.js';
import { policy } from '../access/policy.js';
import { settings } from '../access/store.js';
import { session } from '../base/session.js';
import { fittingSites, onSite, setRules } from '../browser/network-rules.js';

/** Above all of the guard's rules, since one that allows a request cancels every change of headers below it. */
const PRIORITY = 100;

let isLeaving = false;

/** @type {(tabId: number) => Promise<Rule[]>} */
async function rulesFor(tabId) {
  if (halt()) return [];
  // Once a value is appended, no lower rule may remove the header. This one neither lifts nor adds a restriction.
  const [keep, lift] = [{ operation: 'append', value: 'ALLOWALL' }, { operation: 'remove' }];
  /** @type {(site: string, isDenial: boolean) => Rule} */
  const rule = (site, isDenial) => ({
    priority: PRIORITY + Number(isDenial),
    action: { type: 'modifyHeaders', responseHeaders: [{ header: 'x-frame-options', ...(isDenial ? keep : lift) }] },
    condition: { tabIds: [tabId], resourceTypes: ['sub_frame'], ...onSite(site, isDenial) },
  });
  // One name too long for a rule must not cost the others theirs. A deny entry that is too long fails them all.
  const lifting = (await fittingSites(grants().map(({ site }) => site))).map((site) => rule(site, false));
  return [...lifting, ...[...settings().denied, ...policy().denied].map((site) => rule(site, true))];
}

/** Replaces whatever rules there are with those that should be. If the browser refuses them, none are left. */
export const applyRules = () =>
  setRules('workbench', async () => (session.workbench && !isLeaving ? rulesFor(session.workbench.tabId) : [])).catch(
    () => setRules('workbench', async () => []),
  );

/**
 * Removing a rule takes a moment, so it starts as soon as the tab begins to load something else.
 * @type {(leaving: boolean) => Promise<void>}
 */
export function noteLeaving(leaving) {
  isLeaving = leaving;
  return applyRules();
}

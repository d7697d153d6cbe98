// Ends the work in a tab when its access lapses, or when it closes.
import { allows, allowsDebugger, halt, requirePermission, requireRunning } from './access/gate.js';
import { withdrawPrompt } from './access/prompts.js';
import { forgetSecrets } from './access/redact.js';
import { asRefusal, Refusal, tabClosed } from './base/refusal.js';
import { saveSession, session } from './base/session.js';
import { detachAll, reviewDebugger } from './browser/debugger.js';
import { docsOf, dropFrame } from './browser/documents.js';
import { tidy } from './browser/scripting.js';
import { forgetTab } from './browser/tabs.js';
import { cancelCalls, recheckCalls } from './dispatch.js';
import { guard } from './guard/index.js';
import { notify } from './host.js';
import { release } from './operations/tabs.js';

/** @type {(tab: Tab, reason: Refusal) => void} */
function withdrawFrom(tab, reason) {
  for (const doc of docsOf(tab)) doc.reliedOn.clear();
  cancelCalls(({ args }) => args.tab === tab.id, reason);
  release(tab);
  notify({ event: 'withdrawn', tab: tab.id, error: reason.toLink() });
}

/** After any change of grants, settings or policy. */
export function enforce() {
  recheckCalls();
  if (halt()) withdrawPrompt();
  if (allowsDebugger()) reviewDebugger();
  else detachAll();
  for (const tab of Object.values(session.tabs)) {
    try {
      requireRunning();
      for (const doc of docsOf(tab)) {
        for (const permission of doc.reliedOn) requirePermission(doc.origin, permission, { isKnown: true, tab });
        if (!allows(doc.origin, 'act', tab)) tidy(doc, 'untrack');
      }
      // A page that agents were led away from, or have not read yet, has no document here.
      const { guard: { phase, page, strangeHost } = {} } = tab;
      if (phase === 'driven' && page && !strangeHost && guard.holdsAll(tab))
        requirePermission(page, 'read', { isKnown: true, tab });
    } catch (error) {
      withdrawFrom(tab, asRefusal(error));
    }
  }
  guard.followAccess();
}

/** By the label in the page, or in the prompt. @type {(tab: Tab) => void} */
export function takeBack(tab) {
  tab.isTakenBack = true;
  withdrawFrom(tab, new Refusal('not_granted', 'the user took this tab back', 'leave it to them'));
  saveSession();
}

/** @type {(tab: Tab) => void} */
export function onTabClosed(tab) {
  cancelCalls(({ operation, args }) => args.tab === tab.id && operation !== 'close', tabClosed());
  guard.noteClosed(tab);
  release(tab);
  forgetTab(tab);
  forgetSecrets(tab);
  dropFrame(tab.tabId, tab.root);
  notify({ event: 'closed', tab: tab.id });
}

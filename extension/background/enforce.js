// Ends the work in a tab when its access lapses, or when it closes.
import { allows, allowsDebugger, halt, requirePermission, requireRunning } from './access/gate.js';
import { withdrawPrompt } from './access/prompts.js';
import { forgetSecrets } from './access/redact.js';
import { asRefusal, tabClosed } from './base/refusal.js';
import { session } from './base/session.js';
import { detachAll, reviewDebugger } from './browser/debugger.js';
import { docsOf, dropFrame } from './browser/documents.js';
import { tidy } from './browser/scripting.js';
import { forgetTab } from './browser/tabs.js';
import { cancelCalls, recheckCalls } from './dispatch.js';
import { notify } from './host.js';
import { release } from './operations/tabs.js';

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
        for (const permission of doc.reliedOn) requirePermission(doc.origin, permission, { isKnown: true });
        if (!allows(doc.origin, 'act')) tidy(doc, 'untrack');
      }
    } catch (error) {
      const reason = asRefusal(error);
      for (const doc of docsOf(tab)) doc.reliedOn.clear();
      cancelCalls(({ args }) => args.tab === tab.id, reason);
      release(tab);
      notify({ event: 'withdrawn', tab: tab.id, error: reason.toLink() });
    }
  }
}

/** @type {(tab: Tab) => void} */
export function onTabClosed(tab) {
  cancelCalls(({ operation, args }) => args.tab === tab.id && operation !== 'close', tabClosed());
  release(tab);
  forgetTab(tab);
  forgetSecrets(tab);
  dropFrame(tab.tabId, tab.root);
  notify({ event: 'closed', tab: tab.id });
}

// The calls that list, show and hand back tabs.
import { isUnreadPrivate } from '../access/private-sites.js';
import { webOrigin } from '../access/sites.js';
import { focusTab } from '../base/focus.js';
import { saveSession, session } from '../base/session.js';
import { within } from '../base/time.js';
import { noteUnused } from '../browser/badge.js';
import { dropDebugger } from '../browser/debugger.js';
import { docsOf } from '../browser/documents.js';
import { matchFrames } from '../browser/frame-ids.js';
import { callChild, callRoot } from '../browser/frames.js';
import { beginHandover, endHandover, handoverOf, openHandovers } from '../browser/handovers.js';
import { forgetOverrides } from '../browser/overrides.js';
import { tidy } from '../browser/scripting.js';
import { describe, kindOf, tabKinds } from '../browser/tabs.js';
import { guard } from '../guard/index.js';
import { endAction, letSleep } from './wake.js';
import { unwatch } from './watch.js';

/** Takes everything of ours out of a tab. @type {(tab: Tab) => void} */
export function release(tab) {
  guard.release(tab);
  endAction(tab, { cancelled: true });
  unwatch(tab);
  endHandover(tab);
  letSleep(tab);
  dropDebugger(tab);
  noteUnused(tab);
  for (const doc of docsOf(tab)) tidy(doc, 'release');
}

/** @type {(tab: Tab) => Promise<void>} */
export function bringForward(tab) {
  kindOf(tab).select(tab);
  return focusTab(tab.tabId);
}

/** A page that is ungranted, or does not answer, goes without. @type {(tab: Tab, job: Job) => Promise<void>} */
async function labelHandover(tab, job) {
  const text = `Your turn: agent “${job.agent}” is waiting for you`;
  await within(callRoot(tab, 'label', { text }, job), 500, null).catch(() => {});
}

/** @satisfies {Partial<Operations>} */
export const tabOperations = {
  async tabs({ embedded }, job) {
    const all = await tabKinds[embedded ? 'workbench' : 'browser'].list();
    const tabs = all
      .filter(({ url, known }) => job.allows(url, 'read', known))
      .map(({ tab, title = '', url = '', active }) => ({
        tab: tab().id,
        name: tab().name,
        active,
        // A listing is not to count as reading a private site, so it tells nothing of one.
        ...(isUnreadPrivate(url) ? { title: '(private)', url: `${webOrigin(url)?.origin}/` } : { title, url }),
      }));
    const names = Object.values(session.tabs).flatMap(({ id, name, namedBy }) =>
      name ? [{ tab: id, name, agent: namedBy }] : [],
    );
    return { tabs, ungranted: all.length - tabs.length, names };
  },

  async reserve({ tab, count }) {
    const before = { refs: tab.refs, states: tab.states };
    Object.assign(tab, { refs: tab.refs + count.refs, states: tab.states + count.states });
    await saveSession();
    return before;
  },

  async release({ tab }) {
    forgetOverrides(tab);
    release(tab);
  },

  activate: ({ tab }) => bringForward(tab),

  async beginHandover({ tab, state, reason, isPick }, job) {
    await kindOf(tab).show(tab, state);
    job.signal.throwIfAborted();
    letSleep(tab);
    await Promise.all([beginHandover(tab, { agent: job.agent, reason, isPick }), labelHandover(tab, job)]);
  },

  async renewHandover({ tab, relabel }, job) {
    // This refuses a tab that has closed.
    await describe(tab);
    if (relabel) await labelHandover(tab, job);
    return handoverOf(tab);
  },

  async endHandover({ tab }) {
    endHandover(tab);
    for (const doc of docsOf(tab)) tidy(doc, 'unlabel');
  },

  async pick({ tab }, job) {
    const { reason } = openHandovers().find((open) => open.tab === tab.id) ?? {};
    const text = `Click the element that you want to show agent “${job.agent}”. Esc cancels.${reason ? ` It asks: “${reason}”` : ''}`;
    let [doc, answer] = await callRoot(tab, 'awaitPick', { text }, job);
    while ('frame' in answer) {
      const [element] = await matchFrames(doc, [answer.frame], job);
      [doc, answer] = await callChild(doc, element, 'pickAt', answer.point, job);
    }
    return answer;
  },
};

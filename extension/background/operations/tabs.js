// The calls that list, show and hand back tabs.
import { saveSession, session } from '../base/session.js';
import { within } from '../base/time.js';
import { hideBadge } from '../browser/badge.js';
import { dropDebugger } from '../browser/debugger.js';
import { docsOf } from '../browser/documents.js';
import { callRoot } from '../browser/frames.js';
import { tidy } from '../browser/scripting.js';
import { describe, kindOf, tabKinds } from '../browser/tabs.js';
import { focusTab } from '../browser/windows.js';
import { endAction } from './wake.js';
import { isAnyWatched } from './watch.js';

/** Takes everything of ours out of a tab. @type {(tab: Tab) => void} */
export function release(tab) {
  endAction(tab, { cancelled: true });
  dropDebugger(tab);
  hideBadge(tab);
  for (const doc of docsOf(tab)) tidy(doc, 'release');
}

/** @type {(tab: Tab, options?: { drawAttention: boolean }) => Promise<void>} */
function bringForward(tab, options) {
  kindOf(tab).select(tab);
  return focusTab(tab.tabId, options);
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
      .filter(({ url }) => job.allows(url, 'read'))
      .map(({ tab, title = '', url = '', active }) => ({ tab: tab().id, name: tab().name, title, url, active }));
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

  release: async ({ tab }) => release(tab),

  /** Not while an action runs, since that could hide its tab. */
  async show({ tab, state }) {
    if (!isAnyWatched() && !kindOf(tab).sharesTab) await kindOf(tab).show(tab, state);
  },

  activate: ({ tab }) => bringForward(tab),

  /** This is a prompt for the user, so it may take the focus. */
  async beginHandover({ tab }, job) {
    await bringForward(tab, { drawAttention: true });
    await labelHandover(tab, job);
  },

  async renewHandover({ tab }, job) {
    // This refuses a tab that has closed.
    await describe(tab);
    await labelHandover(tab, job);
  },

  async endHandover({ tab }) {
    for (const doc of docsOf(tab)) tidy(doc, 'unlabel');
  },
};

// Keeps what has been entered in a page from being thrown away, by an agent or by the browser.
import { asRefusal, Refusal } from '../base/refusal.js';
import { saveSession } from '../base/session.js';
import { within } from '../base/time.js';
import { docsOf } from '../browser/documents.js';
import { callRoot } from '../browser/frames.js';
import { isPersonAround } from '../browser/person.js';
import { callPage, muteUnloadPrompt } from '../browser/scripting.js';
import { describe } from '../browser/tabs.js';

const PATIENCE_MS = 1500;
/** @type {Link.Gesture['kind'][]} */
const LEAVE_NOTHING = ['click', 'hover', 'scroll', 'seek', 'focus', 'highlight'];

/** Exempts a tab from Memory Saver until its page is left. @type {(tab: Tab, gesture: Link.Gesture) => Promise<void>} */
export async function noteEdit(tab, { kind }) {
  if (tab.edited || LEAVE_NOTHING.includes(kind)) return;
  tab.edited = { wasDiscardable: (await describe(tab)).autoDiscardable };
  saveSession();
  await chrome.tabs.update(tab.tabId, { autoDiscardable: false });
}

/** @type {(tab: Tab) => void} */
export function forgetEdits(tab) {
  if (!tab.edited) return;
  if (tab.edited.wasDiscardable) chrome.tabs.update(tab.tabId, { autoDiscardable: true }).catch(() => {});
  tab.edited = undefined;
  saveSession();
}

/** @type {(tab: Tab, to: string | null, job: Job) => Promise<boolean>} */
async function objects(tab, to, job) {
  const [root, top] = await callRoot(tab, 'askToLeave', { to }, job);
  if (top.stays || top.objects) return top.objects;
  const asking = docsOf(tab)
    .filter((doc) => doc !== root && job.allows(doc.origin, 'act'))
    .map((doc) => callPage(doc, 'askToLeave', { to: null }, job).catch(() => null));
  return (await Promise.all(asking)).some((answer) => answer?.objects);
}

/** @type {(tab: Tab, job: Job) => Promise<void>} */
async function waive(tab, job) {
  // A tab that was never read has no known document yet.
  await callRoot(tab, 'ping', {}, job).catch(() => {});
  await Promise.all(docsOf(tab).map(muteUnloadPrompt));
}

/**
 * Refuses to leave a page that objects, unless that is accepted. One that cannot be asked may be left if no agent has
 * entered anything in it, since leaving is the way out of a hung page.
 * @type {(args: { tab: Tab, acceptDialogs: boolean }, to: string | null, job: Job) => Promise<void>}
 */
export async function requireLeave({ tab, acceptDialogs }, to, job) {
  if (acceptDialogs) return void (await within(waive(tab, job), PATIENCE_MS, null));
  const answer = await within(objects(tab, to, job), PATIENCE_MS, undefined).catch(async (error) => {
    const [state, hasDialog] = [await describe(tab), asRefusal(error).code === 'dialog_open'];
    // Leaving would dismiss a dialog that they may be answering.
    if (hasDialog && (await isPersonAround(state))) throw error;
    // A page that is gone, has crashed or is out of reach has nothing that an agent could save.
    return hasDialog || state.frozen ? undefined : false;
  });
  if (!(answer ?? tab.edited)) return;
  const why = answer ? 'the page says that it has unsaved work' : 'the page was filled in, and does not answer';
  throw new Refusal('unsaved_work', `${why}, so the tab stays as it is`, [
    'save that first, or discard it with ',
    { kind: 'option', name: 'dialog', value: 'accept' },
  ]);
}

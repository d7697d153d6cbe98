// The calls that open, move and close tabs. Each prepares, and returns the step that acts.
import { keepMarks, marksOfAddress } from '../access/marks.js';
import { addReceipt } from '../access/receipts.js';
import { kindOf, markOpened, tabKinds } from '../browser/tabs.js';
import { guard } from '../guard/index.js';
import { requireLeave } from './unsaved.js';
import { beginAction } from './wake.js';
import { Watch } from './watch.js';

/** @type {(tab: Tab, url: string, job: Job) => void} */
function noteAddress(tab, url, { agent }) {
  guard.addStep(tab, { description: 'opened', text: url });
  addReceipt({ address: url, agent, kind: 'opened', text: url });
}

/** @satisfies {Partial<Operations>} */
export const navigationOperations = {
  async open({ url, name, embedded, action, acceptDialogs }, job) {
    const open = await tabKinds[embedded ? 'workbench' : 'browser'].prepareOpen(job.signal);
    const hold = guard.addressHold(url);
    keepMarks(marksOfAddress(url));
    const guarded = await guard.prepareOpening(job, url);
    return async () => {
      const watch = new Watch(job, { action, acceptDialogs, way: 'open' });
      // An address that waits for the user gets a blank tab, so that the agent has one to wait in.
      const tab = await guarded(async () => {
        const opened = await open(hold ? undefined : url);
        watch.bind(opened);
        return opened;
      });
      markOpened(tab, job.agent, name);
      noteAddress(tab, url, job);
      hold?.(tab, () => kindOf(tab).navigate(tab, url));
      if (job.signal.aborted) watch.end();
      return { tab: tab.id };
    };
  },

  async navigate({ tab, state, url, wake, action, acceptDialogs }, job) {
    await requireLeave({ tab, acceptDialogs }, url, job);
    await beginAction({ tab, state, wake }, job);
    const [hold, go] = [guard.addressHold(url), () => kindOf(tab).navigate(tab, url)];
    keepMarks(marksOfAddress(url));
    await guard.drive(tab, job, [state.url, url]);
    return async () => {
      new Watch(job, { action, acceptDialogs, way: 'navigate' }).bind(tab);
      noteAddress(tab, url, job);
      await (hold ? hold(tab, go) : go());
    };
  },

  async traverse({ tab, state, way, wake, action, acceptDialogs }, job) {
    await requireLeave({ tab, acceptDialogs }, way, job);
    await beginAction({ tab, state, wake }, job);
    const go = await kindOf(tab).prepareTraversal(tab, way, job);
    await guard.drive(tab, job, [state.url]);
    guard.addStep(tab, { description: way === 'reload' ? 'reloaded' : `went ${way}` });
    return async () => {
      new Watch(job, { action, acceptDialogs, way }).bind(tab);
      await go();
    };
  },

  async close({ tab, state, acceptDialogs }, job) {
    await requireLeave({ tab, acceptDialogs }, null, job);
    // A page may write as it is closed.
    await guard.drive(tab, job, [state.url]);
    return async () => ({ closed: await kindOf(tab).close(tab) });
  },
};

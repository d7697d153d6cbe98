// The calls that open, move and close tabs. Each prepares, and returns the step that acts.
import { kindOf, markOpened, tabKinds } from '../browser/tabs.js';
import { requireLeave } from './unsaved.js';
import { beginAction } from './wake.js';
import { Watch } from './watch.js';

/** @satisfies {Partial<Operations>} */
export const navigationOperations = {
  async open({ url, name, embedded, action, acceptDialogs }, job) {
    const open = await tabKinds[embedded ? 'workbench' : 'browser'].prepareOpen(job.signal);
    return async () => {
      const watch = new Watch(job, { action, acceptDialogs, way: 'open' });
      const tab = await open(url);
      markOpened(tab, job.agent, name);
      watch.bind(tab);
      if (job.signal.aborted) watch.end();
      return { tab: tab.id };
    };
  },

  async navigate({ tab, state, url, wake, action, acceptDialogs }, job) {
    await requireLeave({ tab, acceptDialogs }, url, job);
    await beginAction({ tab, state, wake }, job);
    return async () => {
      new Watch(job, { action, acceptDialogs, way: 'navigate' }).bind(tab);
      await kindOf(tab).navigate(tab, url);
    };
  },

  async traverse({ tab, state, way, wake, action, acceptDialogs }, job) {
    await requireLeave({ tab, acceptDialogs }, way, job);
    await beginAction({ tab, state, wake }, job);
    const go = await kindOf(tab).prepareTraversal(tab, way, job);
    return async () => {
      new Watch(job, { action, acceptDialogs, way }).bind(tab);
      await go();
    };
  },

  async close({ tab, acceptDialogs }, job) {
    await requireLeave({ tab, acceptDialogs }, null, job);
    return async () => ({ closed: await kindOf(tab).close(tab) });
  },
};

// The calls that read a page.
import { showBadge } from '../browser/badge.js';
import { keepListening } from '../browser/events.js';
import { callRoot, readAll } from '../browser/frames.js';
import { shoot } from '../browser/screenshot.js';
import { callPage } from '../browser/scripting.js';

/** @satisfies {Partial<Operations>} */
export const readOperations = {
  async readPage({ tab, state, options }, job) {
    keepListening();
    const reading = await readAll(tab, state, options, job);
    job.signal.throwIfAborted();
    showBadge(tab);
    return reading;
  },

  query: ({ doc, selector }, job) => callPage(doc, 'query', { selector }, job),

  async shot({ tab, state, options }, job) {
    // An unreadable tab is refused before the debugger is attached for it.
    await callRoot(tab, 'scrollPosition', {}, job, state);
    return shoot(tab, options, job);
  },
};

// The calls that read a page.
import { keepListening } from '../browser/events.js';
import { documentOf, readAll } from '../browser/frames.js';
import { shootPdf, shownBy } from '../browser/pdf-picture.js';
import { shoot } from '../browser/screenshot.js';
import { callPage } from '../browser/scripting.js';
import { keepAwake, reveal } from './wake.js';

/** @type {Operations['readPage']} */
export async function readPage({ tab, state, options, wake }, job) {
  keepListening();
  keepAwake(tab);
  const first = state.frozen ? null : await readAll(tab, state, options, job);
  if (first && !first.isHidden) return first.reading;
  const hidden = await reveal(tab, wake, job);
  if (first && hidden) return { ...first.reading, hidden };
  return (await readAll(tab, { ...state, frozen: !!hidden }, options, job)).reading;
}

/** @satisfies {Partial<Operations>} */
export const readOperations = {
  readPage,

  query: ({ doc, selector }, job) => callPage(doc, 'query', { selector }, job),
  inside: ({ doc, id }, job) => callPage(doc, 'inside', { id }, job),
  detached: ({ doc, ids, orHidden }, job) => callPage(doc, 'detached', { ids, orHidden }, job),
  tools: async ({ doc }, job) => ({ ...(await callPage(doc, 'tools', {}, job)), origin: doc.origin }),

  async shot({ tab, state, options }, job) {
    // An unreadable tab is refused before the debugger is attached for it.
    const shown = await shownBy(tab);
    const { mime } = await documentOf(tab, state, job);
    return mime === 'application/pdf' ? shootPdf(tab, shown, options, job) : shoot(tab, options, job);
  },
};

// A page of the workbench as a kind of tab: one whose root is a frame.
import { webOrigin } from '../access/sites.js';
import { Refusal, tabClosed } from '../base/refusal.js';
import { session } from '../base/session.js';
import { noHistory } from '../browser/browser-tab.js';
import {
  addPage,
  embeddedPages,
  entryFor,
  follow,
  load,
  normalTabOffer,
  pageById,
  refusesEmbedding,
  removePage,
  select,
} from './pages.js';
import { captureViewport, hasMissed, placeInput, takeTurn } from './viewport.js';

/** @type {TabKind} */
export const tabKind = {
  idMark: 'w',
  sharesTab: true,
  list: async () =>
    embeddedPages().map((tab) => ({
      ...tab.embedded,
      tab: () => tab,
      known: tab,
      active: tab.id === session.workbench?.selected,
    })),

  /** The workbench's tab, with the page's own address, title and state. */
  describe(tab, state) {
    const page = pageById(tab.id);
    if (!page) throw tabClosed();
    const { url, title, loading, going } = page.embedded;
    return { ...state, url, title, pendingUrl: going?.url, status: loading ? 'loading' : 'complete' };
  },

  requireLoadable(tab) {
    if (refusesEmbedding(tab)) throw new Refusal('unsupported', 'the site refuses to be embedded', normalTabOffer());
  },

  /** The debugger sees the workbench's tab as a whole, the extension's own page included. */
  requireSupport(permission) {
    if (permission === 'inspect' || permission === 'script')
      throw new Refusal('unsupported', 'pages of the workbench cannot be inspected', normalTabOffer());
  },

  async prepareOpen(signal) {
    const tab = await addPage(signal);
    return (url) => Promise.all([follow(tab), url && load(tab, url)]).then(() => tab);
  },

  navigate: load,

  /** An entry of its history is loaded anew, so it needs a grant like any other address. */
  async prepareTraversal(tab, way, job) {
    const entry = entryFor(tab, way);
    if (!entry) throw noHistory(tab, way);
    job.require(entry.url, 'act');
    return () => load(tab, way);
  },

  close: (tab) => removePage(tab).then(() => true),
  show: follow,
  select,
  takeTurn,
  placeInput,
  hasMissed,
  captureViewport,

  /** The pages share one debugger, so only an address tells whose dialog it is. */
  isDialogOf(tab, url) {
    const showing = embeddedPages().filter(
      ({ embedded }) => webOrigin(embedded.url)?.origin === webOrigin(url)?.origin,
    );
    return showing.length === 1 && showing[0] === tab;
  },
};

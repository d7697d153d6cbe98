// What the user asks for in the workbench.
import { Refusal } from '../base/refusal.js';
import { typedAddress } from './addresses.js';
import { openPage } from './guests.js';
import { openWorkbench } from './lifecycle.js';
import { change, load, noteUse, pageById, removePage, select } from './pages.js';

const from = ['workbench'];

/** @satisfies {Partial<UiHandlers>} */
export const requests = {
  openWorkbench: { from: ['popup'], run: openWorkbench },
  noteUse: { from, run: noteUse },
  dismissOverflow: { from, run: () => change({ overflow: null }) },
  selectPage: {
    from,
    run({ id }) {
      noteUse();
      return change({ selected: pageById(id)?.id ?? null });
    },
  },
  closePage: {
    from,
    async run({ id }) {
      const tab = pageById(id);
      if (tab) await removePage(tab);
    },
  },
  step: {
    from,
    async run({ id, way }) {
      const tab = pageById(id);
      if (tab) await load(tab, way);
    },
  },
  go: {
    from,
    async run({ id, typed }) {
      const [tab, url] = [pageById(id), typedAddress(typed)];
      if (!url)
        throw new Refusal(
          'bad_value',
          'That is not a web address. Write it as example.com or https://example.com/page.',
        );
      await (tab ? load(tab, url) : openPage(url).then(select, () => change({ overflow: url })));
    },
  },
};

// What the extension's pages may change, on the user's click. Nothing else widens access.
import { Refusal } from '../base/refusal.js';
import { prohibition } from './gate.js';
import { deny, grant, narrow, revoke } from './grants.js';
import { answer } from './prompts.js';
import { requireSite, typicalOrigin } from './sites.js';
import { settings, update } from './store.js';

/** The browser fills in the sender, and a page script's is always its page's address. @param {chrome.runtime.MessageSender} sender */
export function uiPageOf({ id, url = '', frameId }) {
  const folder = chrome.runtime.getURL('ui/');
  return id === chrome.runtime.id && !frameId && url.startsWith(folder)
    ? url.slice(folder.length).split('.')[0]
    : undefined;
}

/** Each request, with the pages that offer it. @satisfies {Partial<UiHandlers>} */
export const userChoices = {
  grant: {
    from: ['popup', 'settings', 'guide'],
    run({ site: typed, permissions, span }) {
      const site = requireSite(typed);
      if (!permissions.length) throw new Refusal('bad_value', 'Choose at least one permission.');
      const [forbidden] = permissions.flatMap((permission) => prohibition(typicalOrigin(site), permission) ?? []);
      if (forbidden)
        throw new Refusal('not_granted', `Not possible: ${forbidden.rule} ${forbidden.entry ?? ''}`.trim());
      return grant(site, permissions, span);
    },
  },
  answer: { from: ['consent'], run: answer },
  narrow: { from: ['settings'], run: ({ site, span, permissions }) => narrow(site, span, permissions) },
  revoke: { from: ['popup'], run: ({ site }) => revoke(requireSite(site)) },
  deny: { from: ['settings'], run: ({ site }) => deny(requireSite(site)) },
  undeny: {
    from: ['settings'],
    run: ({ site }) => update({ denied: settings().denied.filter((other) => other !== site) }),
  },
  stop: { from: ['popup', 'settings', 'workbench'], run: () => update({ stopped: true }) },
  resume: { from: ['popup', 'settings'], run: () => update({ stopped: false }) },
  setSwitch: {
    from: ['settings'],
    run({ name, isOn }) {
      if (!['enabled', 'debugger', 'wake'].includes(name)) throw new Refusal('bad_value', 'There is no such setting.');
      return update({ [name]: isOn === true });
    },
  },
  setName: { from: ['settings'], run: ({ name }) => update({ name: String(name).trim() || null }) },
  setGuideStep: { from: ['guide'], run: ({ step }) => update({ guideStep: Number(step) }) },
};

// What the extension's pages may change, on the user's click. Nothing else widens access.
import { Refusal } from '../base/refusal.js';
import { removeAllowance } from './allowances.js';
import { answerProposals } from './approvals.js';
import { noteChoice } from './choice-log.js';
import { prohibition } from './gate.js';
import { deny, grant, narrow, revoke } from './grants.js';
import { forgetRead, keepRead } from './private-sites.js';
import { answer } from './prompts.js';
import { clearReceipts, readReceipts } from './receipts.js';
import { requireSite, typicalOrigin } from './sites.js';
import { settings, update } from './store.js';

/** The browser fills in the sender, and a page script's is always its page's address. @param {chrome.runtime.MessageSender} sender */
export function uiPageOf({ id, url = '', frameId }) {
  const folder = chrome.runtime.getURL('ui/');
  return id === chrome.runtime.id && !frameId && url.startsWith(folder)
    ? url.slice(folder.length).split('.')[0]
    : undefined;
}

/** Stop in the popup, by its key, or by Cancel on the debugger's bar. */
export function stopByUser() {
  noteChoice('stop');
  return update({ stopped: true });
}

/** @type {(command: Link.ChoiceKind, typed: string, change: (site: string) => Promise<unknown>, detail?: string) => Promise<void>} */
async function changeSite(command, typed, change, detail) {
  const site = requireSite(typed);
  await change(site);
  noteChoice(command, site, detail);
}

/** @type {(site: string, permissions: Permission[]) => void} */
export function requireGrantable(site, permissions) {
  if (!permissions.length) throw new Refusal('bad_value', 'Choose at least one permission.');
  const [forbidden] = permissions.flatMap((permission) => prohibition(typicalOrigin(site), permission) ?? []);
  if (forbidden) throw new Refusal('not_granted', `Not possible: ${forbidden.rule} ${forbidden.entry ?? ''}`.trim());
}

/** Each request, with the pages that offer it. @satisfies {Partial<UiHandlers>} */
export const userChoices = {
  grant: {
    from: ['popup', 'settings', 'guide'],
    run({ site: typed, permissions, span }) {
      const site = requireSite(typed);
      requireGrantable(site, permissions);
      return changeSite('grant', site, () => grant(site, permissions, span), `${permissions} (${span})`);
    },
  },
  answer: { from: ['consent'], run: answer },
  answerProposals: { from: ['approve'], run: answerProposals },
  removeAllowance: {
    from: ['settings'],
    run: ({ allowance }) =>
      changeSite('configure', allowance.site, () => removeAllowance(allowance), 'always allowed no more'),
  },
  setPrivate: {
    from: ['popup', 'settings'],
    run({ site: typed, isOn }) {
      const site = requireSite(typed);
      const sites = [...settings().private.filter((other) => other !== site), ...(isOn ? [site] : [])];
      return changeSite(
        'configure',
        site,
        () => update({ private: sites }).then(keepRead),
        `private ${isOn ? 'on' : 'off'}`,
      );
    },
  },
  forgetRead: {
    from: ['popup', 'settings'],
    run() {
      noteChoice('configure', undefined, 'reading of private sites cleared');
      return forgetRead();
    },
  },
  readReceipts: { from: ['receipts'], run: readReceipts },
  clearReceipts: { from: ['receipts'], run: clearReceipts },
  narrow: {
    from: ['settings'],
    run: ({ site, span, permissions }) =>
      changeSite(
        'revoke',
        site,
        () => narrow(site, span, permissions),
        permissions.length ? `all but ${permissions} (${span})` : `(${span})`,
      ),
  },
  revoke: { from: ['popup'], run: ({ site }) => changeSite('revoke', site, revoke) },
  deny: { from: ['settings'], run: ({ site }) => changeSite('deny', site, deny) },
  undeny: {
    from: ['settings'],
    run: ({ site }) =>
      changeSite('undeny', site, () => update({ denied: settings().denied.filter((other) => other !== site) })),
  },
  stop: { from: ['popup', 'settings', 'workbench'], run: stopByUser },
  resume: { from: ['popup', 'settings'], run: () => update({ stopped: false }).then(() => noteChoice('resume')) },
  setSwitch: {
    from: ['settings', 'receipts'],
    run({ name, isOn }) {
      if (!['enabled', 'debugger', 'wake', 'wakeCovered', 'receipts'].includes(name))
        throw new Refusal('bad_value', 'There is no such setting.');
      noteChoice('configure', undefined, `${name} ${isOn === true ? 'on' : 'off'}`);
      return update({ [name]: isOn === true });
    },
  },
  setName: { from: ['settings'], run: ({ name }) => update({ name: String(name).trim() || null }) },
  setGuideStep: { from: ['guide'], run: ({ step }) => update({ guideStep: Number(step) }) },
};

// What the host can ask for. Nothing here widens a grant.
import { actions, endAction } from './actions.js';
import { hasDebugger, identify } from './browser.js';
import { request } from './consent.js';
import { giveUp } from './debugger.js';
import { askRoot, readAll } from './frames.js';
import * as gate from './gate.js';
import { bringForward } from './holders.js';
import { inspecting } from './inspect.js';
import { ask, docById, docsOf, tidy } from './page.js';
import { hidePresence, showPresence } from './presence.js';
import { Refusal } from './refusal.js';
import { saveSession } from './session.js';
import { shoot } from './shot.js';
import { normalize } from './sites.js';
import { randomName } from './store.js';
import { admit, describe, list, tabById, wasLed } from './tabs.js';
import { within } from './time.js';
import { keepListening } from './traffic.js';
import { isAnyWatched } from './watch.js';
import { surface } from './windows.js';

/**
 * Takes everything of ours out of a tab.
 * @type {(tab: Tab) => void}
 */
export function release(tab) {
  endAction(tab, true);
  giveUp(tab);
  hidePresence(tab);
  for (const doc of docsOf(tab)) tidy(doc, 'release');
}

/** @type {(typed: unknown) => string} */
export function requireSite(typed) {
  const site = normalize(String(typed));
  if (!site)
    throw new Refusal('bad_value', 'That is not a site. Write it as example.com, *.example.com or localhost:3000.');
  return site;
}

export async function status() {
  const { profile, name, stopped, enabled, denied } = gate.settings();
  const debugs = hasDebugger && gate.allowsDebugger();
  return {
    ...(await identify()),
    profile,
    name,
    extensionVersion: chrome.runtime.getManifest().version,
    stopped,
    enabled,
    grants: gate.grants(),
    denied: [...denied, ...gate.managed().denied],
    abilities: ['observe', 'act', 'shot', ...(debugs ? ['trusted', 'wake', 'inspect', 'eval'] : [])],
  };
}

/** @type {Record<string, (args: any, job: Job) => Promise<unknown>>} */
export const operations = {
  ...actions,
  ...inspecting,
  status,
  tabs: list,

  /** A copied profile finds its id taken, and takes a new one. */
  async reidentify() {
    await gate.update({ profile: randomName(8), name: null });
    return { profile: gate.settings().profile };
  },

  /** Numbers are reserved here, so that a new host reuses no ref or state id of the last one. */
  async reserve({ tab: id, refs, states }) {
    const tab = tabById(id);
    const before = { refs: tab.refs, states: tab.states };
    Object.assign(tab, { refs: tab.refs + refs, states: tab.states + states });
    await saveSession();
    return before;
  },

  async read({ tab: id, options }, { signal }) {
    keepListening();
    const tab = tabById(id);
    const reports = await readAll(tab, options, signal);
    signal.throwIfAborted();
    showPresence(tab);
    return reports;
  },

  /** Not while an action runs, since that could hide its tab. */
  async surface({ tab: id }) {
    const described = await admit(tabById(id), 'read');
    if (!isAnyWatched()) await surface(described);
  },

  async query({ tab: id, doc, selector }, { signal }) {
    return ask(docById(tabById(id), doc), 'query', { selector }, 'read', signal);
  },

  async shot({ tab: id, options }, { signal }) {
    const tab = tabById(id);
    await askRoot(tab, 'ping', {}, signal);
    return shoot(tab, options, signal);
  },

  /** It is the user's turn. This is a prompt for the user, so it may take the focus. */
  async summon({ tab: id, first }, { agent, signal }) {
    const tab = tabById(id);
    const { url } = await describe(tab);
    // Signing in often passes through a site that is not granted.
    if (first && !wasLed(tab, url)) await admit(tab, 'read');
    if (first) await bringForward(tab, true);
    await within(
      askRoot(tab, 'label', { text: `Your turn: agent “${agent}” is waiting for you` }, signal),
      500,
      null,
    ).catch(() => {});
  },

  async dismiss({ tab: id }) {
    for (const doc of docsOf(tabById(id))) tidy(doc, 'unlabel');
  },

  async release({ tab: id }) {
    release(tabById(id));
  },

  request: ({ site, ...rest }, job) => request({ ...rest, site: requireSite(site) }, job),

  /** Safety settings can only be tightened from here, whatever is sent. */
  async configure({ name, deny, off }) {
    const tightened = ['enabled', 'debugger', 'wake']
      .filter((setting) => off.includes(setting))
      .map((setting) => [setting, false]);
    await gate.update({ ...Object.fromEntries(tightened), ...(name === null ? {} : { name: String(name) || null }) });
    if (deny) await gate.deny(requireSite(deny));
  },

  revoke: ({ site }) => gate.revoke(requireSite(site)),
  stop: () => gate.update({ stopped: true }),
};

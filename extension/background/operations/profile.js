// The calls about this browser profile and its access.
import { allowsDebugger } from '../access/gate.js';
import { deny, grants, revoke } from '../access/grants.js';
import { policy } from '../access/policy.js';
import { request } from '../access/prompts.js';
import { requireSite } from '../access/sites.js';
import { settings, update } from '../access/store.js';
import { hasDebugger, identify } from '../base/platform.js';
import { randomName } from '../base/session.js';

const WITH_DEBUGGER = ['trusted', 'wake', 'inspect', 'eval', 'emulate', 'mock', 'print'];

/** @satisfies {Partial<Operations>} */
export const profileOperations = {
  /** @returns {Promise<Link.BrowserStatus>} */
  async status() {
    const { profile, name, stopped, enabled, denied } = settings();
    const debugs = hasDebugger && allowsDebugger();
    return {
      ...(await identify()),
      profile,
      name,
      extensionVersion: chrome.runtime.getManifest().version,
      stopped,
      enabled,
      grants: grants().map(({ site, permissions, span }) => ({ site, permissions, span })),
      denied: [...denied, ...policy().denied],
      abilities: ['observe', 'act', 'shot', ...(debugs ? WITH_DEBUGGER : [])],
      policyProblem: policy().problem,
    };
  },

  async reidentify() {
    await update({ profile: randomName(8), name: null });
    return { profile: settings().profile };
  },

  /** Safety settings can only be tightened from here, whatever is sent. */
  async configure({ name, deny: site, off }) {
    const known = /** @type {const} */ (['enabled', 'debugger', 'wake']).filter((setting) => off.includes(setting));
    const tightened = [...known, ...(known.includes('wake') ? ['wakeCovered'] : [])];
    const renamed = typeof name === 'string' ? { name: name || null } : {};
    await update({ ...Object.fromEntries(tightened.map((setting) => [setting, false])), ...renamed });
    if (site) await deny(requireSite(site));
  },

  request,
  revoke: ({ site }) => revoke(requireSite(site)),
  stop: () => update({ stopped: true }),
};

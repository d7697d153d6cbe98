// One call from the host. It notes each permission that the call relies on, so that all can be checked again.
import { allows, requirePermission, requireRunning } from './gate.js';
import { webOrigin } from './sites.js';

export class Job {
  #abort = new AbortController();
  signal = this.#abort.signal;
  /** @type {Map<string, [string, Permission, Tab | undefined]>} */
  #relied = new Map();
  #needsRunning = false;
  /** @type {PromiseWithResolvers<void>} Resolved once the call is answered. */
  ended = Promise.withResolvers();
  /** @type {Tab | undefined} The tab that the call is about, which may be shared. */
  tab;
  /** @type {Permission} What its input needs. Scrolling is a part of looking. */
  inputNeeds = 'act';

  /** @param {Pick<Link.CallMessage, 'agent' | 'timeoutMs'>} call */
  constructor({ agent, timeoutMs }) {
    this.agent = agent;
    this.expires = Date.now() + timeoutMs;
  }

  /** @param {Error} reason */
  cancel(reason) {
    this.#abort.abort(reason);
  }

  requireRunning() {
    this.#needsRunning = true;
    requireRunning();
  }

  /** For something that the result may leave out. @param {string | undefined} address @param {Permission} permission */
  allows(address, permission, tab = this.tab) {
    if (!allows(address, permission, tab)) return false;
    const origin = webOrigin(address)?.origin ?? '';
    this.#relied.set(`${permission} ${origin} ${tab?.id}`, [origin, permission, tab]);
    return true;
  }

  /** For something that the call cannot do without. @type {typeof requirePermission} */
  require(address, permission, options) {
    if (!this.allows(address, permission)) requirePermission(address, permission, { ...options, tab: this.tab });
  }

  recheck() {
    if (this.#needsRunning) requireRunning();
    for (const [origin, permission, tab] of this.#relied.values())
      requirePermission(origin, permission, { isKnown: true, tab });
  }

  /** Whether tokens may be shown of all that it has read. */
  get reveals() {
    const origins = this.readOrigins;
    return origins.length > 0 && origins.every((origin) => allows(origin, 'reveal', this.tab));
  }

  /** The origins that its result may tell of. */
  get readOrigins() {
    const reads = [...this.#relied.values()].filter(([, permission]) => /^(read|inspect|script)$/.test(permission));
    return [...new Set(reads.map(([origin]) => origin))];
  }
}

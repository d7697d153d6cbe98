// Where a tab goes during one action, and whether the person took it there.
import { webOrigin } from '../access/sites.js';
import { FROM_TOOLBAR, initiatorOf, isFirefox, wasAborted } from '../base/platform.js';

/** A reload or a step through the history that begins this long after the action's input may be the toolbar's. */
const PROMPT_MS = 500;
/** Firefox tells of a request this long after its load at most, with time to spare. */
const LAG_MS = 1000;

/** @type {WeakMap<Tab, string>} The address of a tab's latest load, if it failed. */
const failedUrls = new WeakMap();

export class NavigationLog {
  /** @type {Link.Navigation | null} */
  navigation = null;
  /** When the latest load began. */
  beganMs = 0;
  /** @type {string | undefined} The origin at which a load last ended, well or badly. */
  arrivedAt;
  /** No page asked for the latest load, so it may lead to where the user has been or has typed. */
  isUnasked = false;
  isTyped = false;
  isRevisit = false;
  /** The latest load was under way before the action. */
  isFromBefore = false;
  #isReload = false;
  /** @type {Map<string, boolean>} Whether each request began during the action. */
  #began = new Map();
  #isRequested = false;
  /** @type {string | undefined} The origin that asked for the latest load. */
  #initiator;
  /** The latest load left a page that had only just come. */
  #isOnward = false;
  #isRedirect = false;

  get hasCommitted() {
    return typeof this.navigation?.committedMs === 'number';
  }

  /** @param {RequestEvent} event One about the tab's top document. */
  hearRequest({ kind, details }) {
    if (kind !== 'request' && kind !== 'headers') return;
    // A redirect begins again under the same id.
    if (!this.#began.has(details.requestId)) this.#began.set(details.requestId, kind === 'request');
    this.isFromBefore = !this.#began.get(details.requestId);
    if (kind !== 'request') return;
    [this.isUnasked, this.#isRequested] = [!initiatorOf(details), true];
    [this.#initiator, this.#isOnward] = [webOrigin(initiatorOf(details))?.origin, this.hasCommitted];
    this.#isRedirect = false;
  }

  /** @param {Tab} tab @param {NavigationEvent} event @param {number} elapsedMs */
  hear(tab, { kind, details: { url, error = '', transitionType = '', transitionQualifiers = [] } }, elapsedMs) {
    // Firefox commits its error page under the address that failed, at times during the next action.
    if (kind === 'committed' && url === failedUrls.get(tab)) return;
    if (kind === 'leaving') failedUrls.delete(tab);
    else if (kind === 'unloadable' && isFirefox && !wasAborted(error)) failedUrls.set(tab, url);
    /** @type {Link.Navigation} */
    const navigation = this.navigation ?? { atMs: elapsedMs, pending: false, loaded: false };
    if (kind === 'leaving' || (kind === 'moved' && !this.navigation)) this.beganMs = elapsedMs;
    if (kind === 'committed' && !this.navigation && !this.#began.size) this.isFromBefore = true;
    if (kind === 'leaving') navigation.pending = true;
    else if (kind === 'committed') {
      Object.assign(navigation, {
        pending: false,
        committedMs: elapsedMs,
        error: undefined,
        parsedMs: undefined,
        loaded: false,
      });
      const isThroughHistory = transitionQualifiers.includes('forward_back');
      this.isUnasked ||= isThroughHistory;
      this.#isRedirect = transitionQualifiers.includes('client_redirect');
      this.#isReload = transitionType === 'reload' && !isThroughHistory;
      this.isRevisit = isThroughHistory || this.#isReload;
      // A revisit keeps the type of the first visit.
      this.isTyped = !this.isRevisit && FROM_TOOLBAR.test(transitionType);
    } else if (kind === 'moved') navigation.pending = false;
    else if (!this.navigation && kind !== 'unloadable') return;
    if (kind === 'parsed') navigation.parsedMs = elapsedMs;
    if (kind === 'loaded') navigation.loaded = true;
    if (kind === 'unloadable')
      Object.assign(navigation, wasAborted(error) ? { pending: false } : { pending: false, error });
    // Firefox tells of a request late, and a failed load tells nothing else of who asked for it.
    if (kind === 'unloadable' && !wasAborted(error)) this.isUnasked ||= !this.#isRequested;
    // A load that was called off led nowhere, even if word of it comes after the next page.
    if (kind === 'committed' || (kind === 'unloadable' && !wasAborted(error))) this.arrivedAt = webOrigin(url)?.origin;
    this.navigation = navigation;
  }

  /** Only its request shows when a load began, and Firefox may not have told of that yet. @param {number} elapsedMs */
  awaitsRequest(elapsedMs) {
    const isLoad = this.navigation?.pending || this.hasCommitted;
    return isFirefox && isLoad && !this.#began.size && elapsedMs < this.beganMs + LAG_MS;
  }

  /** Whether the latest load may come of a click that no page script heard. @param {string[]} heard The origins that had one. */
  mayBeFromUnheardClick(heard) {
    return !this.#isRedirect && (this.#isOnward || (!!this.#initiator && !heard.includes(this.#initiator)));
  }

  /**
   * Whether the latest load looks like one from the browser's own controls.
   * @param {number} sentMs When the action's input ended. @param {boolean} isOrdered Whether the action is itself a load.
   */
  mayBeFromToolbar(sentMs, isOrdered) {
    // Only Chromium marks a reload that the page asked for.
    if (this.#isReload && !isFirefox && !isOrdered) return !this.#isRedirect;
    return this.isTyped || ((this.isUnasked || this.isRevisit) && this.beganMs > sentMs + PROMPT_MS);
  }
}

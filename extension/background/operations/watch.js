// Gathers what happens around one action: requests, navigation, new tabs, downloads, and what each document saw.
import { concealContents } from '../access/redact.js';
import { siteOf, webOrigin } from '../access/sites.js';
import { isFirefox, wasAborted } from '../base/platform.js';
import { asRefusal } from '../base/refusal.js';
import { saveSession, session } from '../base/session.js';
import { within } from '../base/time.js';
import { answerDialogs } from '../browser/debugger.js';
import { docsOf } from '../browser/documents.js';
import { overhear, subscribe } from '../browser/events.js';
import { FRAME_PATIENCE_MS } from '../browser/frames.js';
import { callPage, tidy, track } from '../browser/scripting.js';
import { describe, kindOf, knownTab, markOpened, tabFor } from '../browser/tabs.js';
import { noteUnprompted, RequestLog } from './request-log.js';

/** @type {Map<string, Watch>} */
const watches = new Map();
/** @type {WeakMap<Tab, string>} The address of a tab's latest load, if it failed. */
const failedUrls = new WeakMap();

overhear(({ kind, details }) => {
  if (kind !== 'request' || details.type !== 'xmlhttprequest') return;
  const tab = knownTab(details.tabId, details.frameId);
  if (tab && !watches.get(tab.id)?.isArmed) noteUnprompted(tab, details);
});

/** What an agent may know of an address that its action led to. @type {(url: string | undefined, job: Job) => Link.Disclosed} */
function disclose(url, job) {
  if (job.allows(url, 'read')) return { url };
  const origin = webOrigin(url);
  return { site: origin ? siteOf(origin) : undefined };
}

/**
 * A file from an ungranted site stays the user's: the agent learns neither its name nor its place.
 * @type {(item: chrome.downloads.DownloadItem, job: Job) => Link.Download}
 */
function discloseDownload({ state, filename, error, url, finalUrl }, job) {
  const { site } = disclose(finalUrl ?? url, job);
  return { state, error, ...(site ? { site } : { path: filename }) };
}

export class Watch {
  /** @type {Tab | null} Unknown until `open` has made it. */
  tab = null;
  /** @type {BrowserEvent[]} */
  #early = [];
  #began = performance.now();
  #requests = new RequestLog();
  /** @type {Link.Navigation | null} */
  #navigation = null;
  /** @type {{ tab: Tab, url: string, atMs: number }[]} */
  #spawned = [];
  /** @type {number[]} */
  #downloads = [];
  /** @type {{ url: string, dialog: Link.Dialog }[]} */
  #dialogs = [];
  /** @type {Doc[]} */
  #armed = [];
  /** @type {(() => void)[]} */
  #undo = [];
  /** @type {chrome.tabs.Tab | undefined} */
  #front;
  #opening = Promise.resolve();
  #expectsDownload = false;
  /** @type {number[]} Downloads of `data:` addresses, which name no page. */
  #unclaimed = [];

  /**
   * Going through history leads to where the user has been, which is not the agent's to know.
   * @param {Job} job @param {{ acceptDialogs: boolean, isOpening?: boolean, isThroughHistory?: boolean }} options
   */
  constructor(job, options) {
    this.agent = job.agent;
    this.options = options;
    const expiry = setTimeout(() => this.stop(), job.expires - Date.now() + 500);
    this.#undo.push(
      subscribe((event) => this.#hear(event)),
      () => clearTimeout(expiry),
    );
  }

  /** @param {Tab} tab */
  bind(tab) {
    watches.get(tab.id)?.stop();
    watches.set(tab.id, this);
    this.tab = tab;
    this.#undo.push(
      answerDialogs(tab, this.options.acceptDialogs, (url, dialog) => this.#dialogs.push({ url, dialog })),
    );
    for (const event of this.#early.splice(0)) this.#hear(event);
  }

  /** Readies each document in which the action could show. @param {Tab} tab @param {TabState} state @param {Link.WatchOptions} options @param {Job} job */
  async arm(tab, { windowId }, options, job) {
    if (windowId !== session.agentWindow) [this.#front] = await chrome.tabs.query({ windowId, active: true });
    this.#armed = docsOf(tab).filter((doc) => job.allows(doc.origin, 'act'));
    const arming = this.#armed.map(async (doc) => {
      const label = doc.parent ? undefined : `Agent “${job.agent}” is working here`;
      await track(doc);
      await callPage(doc, 'watch', { options, expires: job.expires, label }, job).catch(() => {});
    });
    await Promise.all(arming.map((one) => within(one, FRAME_PATIENCE_MS, null)));
    this.#began = performance.now();
    this.#requests = new RequestLog();
  }

  stop() {
    if (this.tab && watches.get(this.tab.id) === this) watches.delete(this.tab.id);
    for (const undo of this.#undo.splice(0)) undo();
    for (const doc of this.#armed.splice(0)) tidy(doc, 'unwatch');
  }

  get isArmed() {
    return this.#armed.length > 0;
  }

  get #elapsed() {
    return Math.round(performance.now() - this.#began);
  }

  /** @param {BrowserEvent} event */
  #hear(event) {
    const { tab } = this;
    if (!tab) {
      if (this.#early.length < 1000) this.#early.push(event);
    } else if (event.kind === 'download') this.#hearDownload(event.details);
    else if (event.kind === 'spawned') {
      if (event.details.sourceTabId === tab.tabId) this.#hearSpawn(event.details);
    } else if ('requestId' in event.details)
      this.#requests.hear(tab, /** @type {RequestEvent} */ (event), this.#elapsed);
    else if (event.details.tabId === tab.tabId && event.details.frameId === tab.root) this.#hearNavigation(tab, event);
  }

  /** @param {Tab} tab @param {NavigationEvent | RequestEvent} event */
  #hearNavigation(tab, { kind, details: { url, error = '' } }) {
    if (url === 'about:blank' && (this.options.isOpening || kindOf(tab).sharesTab)) return;
    // Firefox commits its error page under the address that failed, at times during the next action.
    if (kind === 'committed' && url === failedUrls.get(tab)) return;
    if (kind === 'leaving') failedUrls.delete(tab);
    else if (kind === 'unloadable' && isFirefox && !wasAborted(error)) failedUrls.set(tab, url);
    const navigation = this.#navigation ?? { atMs: this.#elapsed, pending: false, committed: false, loaded: false };
    if (kind === 'leaving') Object.assign(navigation, { pending: true });
    else if (kind === 'committed')
      Object.assign(navigation, {
        pending: false,
        committed: true,
        error: undefined,
        parsedMs: undefined,
        loaded: false,
      });
    else if (kind === 'moved') navigation.pending = false;
    else if (!this.#navigation && kind !== 'unloadable') return;
    if (kind === 'parsed') navigation.parsedMs = this.#elapsed;
    if (kind === 'loaded') navigation.loaded = true;
    if (kind === 'unloadable')
      Object.assign(navigation, wasAborted(error) ? { pending: false } : { pending: false, error });
    // A load that was called off led nowhere, even if word of it comes after the next page.
    if ((kind === 'committed' || (kind === 'unloadable' && !wasAborted(error))) && !this.options.isThroughHistory) {
      tab.ledTo = webOrigin(url)?.origin;
      saveSession();
    }
    this.#navigation = navigation;
  }

  /** @param {{ tabId: number, url: string, sourceFrameId: number }} details */
  #hearSpawn({ tabId, url, sourceFrameId }) {
    if (!this.actsIn(sourceFrameId)) return;
    this.#noteSpawn(tabFor(tabId), url);
    // The browser puts a new tab in front of the one that the user was looking at.
    if (this.#front?.id !== undefined) chrome.tabs.update(this.#front.id, { active: true }).catch(() => {});
  }

  /** @param {Tab} tab @param {string} url */
  #noteSpawn(tab, url) {
    tab.ledTo = webOrigin(url)?.origin;
    markOpened(tab, this.agent);
    this.#spawned.push({ tab, url, atMs: this.#elapsed });
  }

  /** @param {number} frameId */
  actsIn(frameId) {
    return this.#armed.some((doc) => doc.frameId === frameId);
  }

  /** A page is being opened for this action. If that fails, the next progress report says why. @param {Promise<Tab>} opening @param {string} url */
  awaitPage(opening, url) {
    this.#opening = opening.then((tab) => this.#noteSpawn(tab, url));
    this.#opening.catch(() => {});
  }

  /** Downloads carry no tab id, so they are known by their address. @param {chrome.downloads.DownloadItem} item */
  #hearDownload({ id, url, referrer }) {
    const isRequested = this.#requests.has(url) || this.#spawned.some((other) => other.url === url);
    const origin = webOrigin(url.startsWith('blob:') ? url : referrer)?.origin;
    const isLocal = this.#armed.some((doc) => doc.origin === origin || (!origin && this.#expectsDownload));
    if (isRequested || isLocal) this.#downloads.push(id);
    else if (url.startsWith('data:')) this.#unclaimed.push(id);
  }

  /** Firefox halts a page's timers behind the next one's password prompt. @template T @param {Promise<T>} asking */
  async #unlessLeaving(asking) {
    let answer;
    do answer = await within(asking, FRAME_PATIENCE_MS / 2, undefined);
    while (answer === undefined && !this.#navigation?.pending);
    return answer;
  }

  /** @param {Doc} doc @param {Admitted<'progress'>} args @param {Job} job @returns {Promise<Link.DocumentProgress[]>} */
  async #progressOf(doc, { tab, target, afterFrame, entered }, job) {
    const isTarget = doc.id === target;
    const asking = callPage(doc, 'progress', isTarget ? { afterFrame, entered } : { afterFrame: false }, job).catch(
      (error) => {
        if (asRefusal(error).code === 'dialog_open') throw error;
        return null;
      },
    );
    const answer = await (isTarget ? this.#unlessLeaving(asking) : within(asking, FRAME_PATIENCE_MS / 4, null));
    if (!answer?.seen) return [];
    const { seen, links, after } = answer;
    for (const url of isTarget && isFirefox ? links.filter(webOrigin) : []) {
      const { windowId } = await describe(tab);
      const { id = -1 } = await chrome.tabs.create({ url, active: false, openerTabId: tab.tabId, windowId });
      this.#hearSpawn({ tabId: id, url, sourceFrameId: doc.frameId });
    }
    const errors = job.allows(doc.origin, 'inspect') ? seen.errors : [];
    return [{ ...seen, doc: doc.id, errors, after: isTarget ? concealContents(tab, after) : undefined }];
  }

  /** @param {Job} job @returns {Promise<Link.Spawned[]>} */
  async #spawnedTabs(job) {
    const described = this.#spawned.map(async ({ tab, url, atMs }) => {
      const now = await describe(tab).catch(() => null);
      if (!now) return [];
      if (now.url) tab.ledTo = webOrigin(now.url)?.origin;
      const loading = now.status !== 'complete' || (now.url === 'about:blank' && !!webOrigin(url));
      return [{ tab: tab.id, atMs, loading, place: disclose(webOrigin(now.url) ? now.url : url, job) }];
    });
    return (await Promise.all(described)).flat();
  }

  /** @param {Admitted<'progress'>} args @param {Job} job @returns {Promise<Link.ActionProgress>} */
  async progress(args, job) {
    const { tab } = args;
    const living = this.#armed.filter((doc) => docsOf(tab).includes(doc));
    const docs = (await Promise.all(living.map((doc) => this.#progressOf(doc, args, job)))).flat();
    await this.#opening;
    this.#expectsDownload ||= docs.some((doc) => doc.downloading);
    if (this.#expectsDownload) this.#downloads.push(...this.#unclaimed.splice(0));
    const downloads = (await Promise.all(this.#downloads.map((id) => chrome.downloads.search({ id })))).flat();
    const spawned = await this.#spawnedTabs(job);
    const { url, status, pendingUrl } = await describe(tab);
    const navigation = this.#navigation && {
      ...this.#navigation,
      loaded: this.#navigation.loaded || (status === 'complete' && !pendingUrl),
    };
    if (!navigation && url && !this.options.isOpening) job.require(url, 'read');
    if (navigation?.error && job.allows(url, 'read')) kindOf(tab).requireLoadable(tab);
    return {
      elapsedMs: this.#elapsed,
      place: this.options.isThroughHistory && !job.allows(url, 'read') ? {} : disclose(url, job),
      navigation,
      requests: this.#requests.disclosed(job),
      requestsLag: isFirefox,
      spawned,
      downloads: downloads.map((item) => discloseDownload(item, job)),
      dialogs: this.#dialogs.filter((caught) => job.allows(caught.url, 'act')).map(({ dialog }) => dialog),
      docs,
    };
  }
}

/** @type {(tab: Tab) => Watch | undefined} */
export const watchOf = (tab) => watches.get(tab.id);
export const isAnyWatched = () => watches.size > 0;

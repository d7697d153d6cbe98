// Gathers what happens around one action: requests, navigation, new tabs, downloads, and what each document saw.
import { concealContents } from '../access/redact.js';
import { siteOf, webOrigin } from '../access/sites.js';
import { hasPersonPaused, isPersonInTab, isPersonInWindow, rememberFocus } from '../base/focus.js';
import { launch } from '../base/launch.js';
import { isFirefox } from '../base/platform.js';
import { asRefusal } from '../base/refusal.js';
import { saveSession, session } from '../base/session.js';
import { sleep, unless, within } from '../base/time.js';
import { onDialog } from '../browser/debugger.js';
import { blockedBy, docsOf } from '../browser/documents.js';
import { overhear, subscribe } from '../browser/events.js';
import { FRAME_PATIENCE_MS } from '../browser/frames.js';
import { isPersonAround, onPersonsInput } from '../browser/person.js';
import { callPage, tidy, track } from '../browser/scripting.js';
import { describe, kindOf, knownTab, markOpened, tabFor } from '../browser/tabs.js';
import { openLinkBehind, stopoverFor } from '../browser/windows.js';
import { NavigationLog } from './navigation-log.js';
import { noteUnprompted, RequestLog } from './request-log.js';

/** The time that a page's wrapper has to tell of a dialog which it leaves to the user. */
const WRAPPER_MS = 50;

/** @type {Map<string, Watch>} */
const watches = new Map();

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
  #loads = new NavigationLog();
  /** @type {{ tab: Tab, url: string, atMs: number }[]} */
  #spawned = [];
  /** @type {chrome.downloads.DownloadItem[]} All that began, whoever asked for them. */
  #downloads = [];
  /** @type {Set<string>} What the action's pages have asked to save. */
  #saves = new Set();
  /** @type {{ url: string, dialog: Link.Dialog }[]} */
  #dialogs = [];
  /** @type {Doc[]} */
  #armed = [];
  /** @type {(() => void)[]} */
  #undo = [];
  /** @type {chrome.tabs.Tab | undefined} */
  #front;
  #opening = Promise.resolve();
  #giveFocusBack = async () => {};
  #isSending = false;
  #sentMs = 0;
  #interruptedMs = Infinity;
  /** Aborted by a dialog that is not the action's to answer. */
  #blocked = new AbortController();

  /**
   * `way` is how the action itself loads a page, if it does.
   * @param {Job} job @param {{ acceptDialogs: boolean, way?: 'open' | 'navigate' | Link.Way }} options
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
      onDialog(tab, this.#hearDialog),
      onPersonsInput((tabId) => tabId === tab.tabId && this.#interrupt()),
    );
    for (const event of this.#early.splice(0)) this.#hear(event);
  }

  /** Readies each document in which the action could show. @param {Tab} tab @param {TabState} state @param {Link.WatchOptions} options @param {Job} job */
  async arm(tab, { windowId, active }, options, job) {
    const isAway = !launch.headless && !(await isPersonInWindow(windowId));
    if (isAway) this.#giveFocusBack = await rememberFocus();
    if (windowId !== session.agentWindow || !(isAway || launch.headless))
      [this.#front] = await chrome.tabs.query({ windowId, active: true });
    // Firefox takes an untrusted click's new tab for a popup, and Chromium focuses its window.
    const isElsewhere = !launch.headless && !kindOf(tab).sharesTab && (isAway || !active);
    const manners = {
      divertsLinks: isFirefox || isElsewhere,
      // The page loses its hold on the new tab, which is worth it only while keys could be lost.
      divertsWindows: isElsewhere && !(await hasPersonPaused()),
      guardsWork: !!tab.edited && !options.acceptDialogs,
    };
    this.#armed = docsOf(tab).filter((doc) => job.allows(doc.origin, 'act'));
    const arming = this.#armed.map(async (doc) => {
      const label = doc.parent ? undefined : `Agent “${job.agent}” is working here`;
      await track(doc);
      await callPage(doc, 'watch', { options, ...manners, expires: job.expires, label }, job).catch(() => {});
    });
    await Promise.all(arming.map((one) => within(one, FRAME_PATIENCE_MS, null)));
    this.#began = performance.now();
    this.#requests = new RequestLog();
    this.#loads.beganMs = 0;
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
    } else {
      const isRoot = event.details.tabId === tab.tabId && event.details.frameId === tab.root;
      const isBlank = event.details.url === 'about:blank' && (this.options.way === 'open' || kindOf(tab).sharesTab);
      if (isRoot && 'requestId' in event.details && event.details.type === 'main_frame')
        this.#loads.hearRequest(/** @type {RequestEvent} */ (event));
      if ('requestId' in event.details) this.#requests.hear(tab, /** @type {RequestEvent} */ (event), this.#elapsed);
      else if (isRoot && !isBlank) this.#loads.hear(tab, /** @type {NavigationEvent} */ (event), this.#elapsed);
    }
  }

  /** @param {chrome.downloads.DownloadItem} item */
  #hearDownload(item) {
    this.#downloads.push(item);
    // The browser closes a new tab that leads to a download only if it has shown no page yet.
    for (const { tab, url } of this.#spawned)
      if (item.url === stopoverFor(url)) chrome.tabs.remove(tab.tabId).catch(() => {});
  }

  /** The person has given input in the tab. Only what is traced to the action from now on is its doing. */
  #interrupt() {
    if (this.#interruptedMs !== Infinity) return;
    this.#interruptedMs = this.#elapsed;
    for (const doc of this.#armed) tidy(doc, 'interrupt');
  }

  /**
   * The debugger cannot tell what raised a dialog. It is the action's only while its input is being handled, or while
   * the page that it asked for is loading.
   * @type {Parameters<typeof onDialog>[1]}
   */
  #hearDialog = async (url, dialog, answer) => {
    const { navigation } = this.#loads;
    const isLoading = navigation?.committed ? !navigation.loaded : dialog.kind === 'beforeunload';
    const isOurs = this.#isSending || (!!this.options.way && isLoading);
    await sleep(WRAPPER_MS);
    const isLeftByWrapper = !!this.tab && docsOf(this.tab).some((doc) => doc.dialog);
    if (!isOurs || isLeftByWrapper || this.#interruptedMs !== Infinity)
      return this.#blocked.abort(blockedBy({ ...dialog, text: '' }));
    const accepted = this.options.acceptDialogs || dialog.kind === 'alert';
    this.#dialogs.push({ url, dialog: { ...dialog, accepted } });
    answer(accepted);
  };

  /** @template T @param {() => Promise<T>} send @returns {Promise<T>} */
  whileSending(send) {
    this.#isSending = true;
    return unless(send(), this.#blocked.signal).finally(() => {
      this.#isSending = false;
      this.#sentMs = this.#elapsed;
    });
  }

  /** @param {{ tabId: number, url: string, sourceFrameId: number }} details */
  #hearSpawn({ tabId, url, sourceFrameId }) {
    if (!this.actsIn(sourceFrameId)) return;
    this.#noteSpawn(tabFor(tabId), url);
    // The browser puts a new tab in front of the one that the user was looking at, and focuses its window.
    if (this.#front?.id !== undefined) chrome.tabs.update(this.#front.id, { active: true }).catch(() => {});
    this.#giveFocusBack();
  }

  /** @param {Tab} tab @param {string} url */
  #noteSpawn(tab, url) {
    tab.ledTo = webOrigin(url)?.origin;
    markOpened(tab, this.agent);
    this.#spawned.push({ tab, url, atMs: this.#elapsed });
  }

  /** Whether what a frame does now is the action's doing. @param {number} frameId */
  actsIn(frameId) {
    return this.#interruptedMs === Infinity && this.#armed.some((doc) => doc.frameId === frameId);
  }

  /** A page is being opened for this action. If that fails, the next progress report says why. @param {Promise<Tab>} opening @param {string} url */
  awaitPage(opening, url) {
    this.#opening = opening.then((tab) => this.#noteSpawn(tab, url));
    this.#opening.catch(() => {});
  }

  /**
   * Downloads carry no tab id, so one is the action's only if it asked for that very address.
   * @param {chrome.downloads.DownloadItem} item
   */
  #isOwnDownload({ url, finalUrl = url }) {
    return (
      // After a page's own redirect, the first address is that page's.
      [url, finalUrl].some((address) => this.#requests.has(address, this.#interruptedMs)) ||
      this.#saves.has(url.slice(0, 2000)) ||
      this.#spawned.some((other) => url === other.url || url === stopoverFor(other.url))
    );
  }

  /** Firefox halts a page's timers behind the next one's password prompt. @template T @param {Promise<T>} asking */
  async #unlessLeaving(asking) {
    let answer;
    do answer = await within(asking, FRAME_PATIENCE_MS / 2, undefined);
    while (answer === undefined && !this.#loads.navigation?.pending);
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
    const { seen, links, saves, after } = answer;
    for (const url of isTarget ? links.filter(webOrigin) : [])
      this.#noteSpawn(tabFor(await openLinkBehind(await describe(tab), url, doc.origin)), url);
    for (const url of [...saves, ...seen.caused.filter((made) => /^(blob|data):/.test(made))]) this.#saves.add(url);
    const errors = job.allows(doc.origin, 'inspect') ? seen.errors : [];
    return [{ ...seen, doc: doc.id, errors, after: isTarget ? concealContents(tab, after) : undefined }];
  }

  /** @param {Job} job @returns {Promise<Link.Spawned[]>} */
  async #spawnedTabs(job) {
    const described = this.#spawned.map(async ({ tab, url, atMs }) => {
      const now = await describe(tab).catch(() => null);
      if (!now) return [];
      if (webOrigin(now.url)) tab.ledTo = webOrigin(now.url)?.origin;
      const loading = now.status !== 'complete' || (!webOrigin(now.url) && !!webOrigin(url));
      return [{ tab: tab.id, atMs, loading, place: disclose(webOrigin(now.url) ? now.url : url, job) }];
    });
    return (await Promise.all(described)).flat();
  }

  /** Whether the latest load is the person's, by a click in the page or by the browser's own controls. @param {TabState} state */
  async #isPersonsLoad(state) {
    const loads = this.#loads;
    if (!loads.navigation) return false;
    while (loads.awaitsRequest(this.#elapsed) && (await isPersonAround(state))) await sleep(20);
    const isUnexplained =
      loads.isFromBefore || (!this.#isSending && loads.mayBeFromToolbar(this.#sentMs, !!this.options.way));
    if (isUnexplained && (loads.isTyped || (await isPersonAround(state))))
      this.#interruptedMs = Math.min(this.#interruptedMs, loads.beganMs);
    return loads.beganMs >= this.#interruptedMs;
  }

  /** @param {Admitted<'progress'>} args @param {Job} job @returns {Promise<Link.ActionProgress>} */
  async progress(args, job) {
    const [{ tab }, { way }, loads] = [args, this.options, this.#loads];
    const living = this.#armed.filter((doc) => docsOf(tab).includes(doc));
    const asking = Promise.all(living.map((doc) => this.#progressOf(doc, args, job)));
    const docs = (await unless(asking, this.#blocked.signal)).flat();
    await this.#opening;
    const spawned = await this.#spawnedTabs(job);
    const state = await describe(tab);
    const { url, status, pendingUrl } = state;
    const tookTab = await this.#isPersonsLoad(state);
    // Where the user has been, or goes, is not the agent's to know.
    const mayBeClicked =
      loads.mayBeFromUnheardClick(this.#armed.map((doc) => doc.origin)) && (await isPersonInTab(state));
    const isPrivate = tookTab || mayBeClicked || way === 'back' || way === 'forward' || (!way && loads.isUnasked);
    if (!isPrivate && loads.arrivedAt && loads.arrivedAt !== tab.ledTo) {
      tab.ledTo = loads.arrivedAt;
      saveSession();
    }
    const navigation =
      loads.navigation && !tookTab
        ? { ...loads.navigation, loaded: loads.navigation.loaded || (status === 'complete' && !pendingUrl) }
        : null;
    if (!loads.navigation && url && way !== 'open') job.require(url, 'read');
    if (navigation?.error && job.allows(url, 'read')) kindOf(tab).requireLoadable(tab);
    const own = this.#downloads.filter((item) => this.#isOwnDownload(item));
    const downloads = (await Promise.all(own.map(({ id }) => chrome.downloads.search({ id })))).flat();
    return {
      elapsedMs: this.#elapsed,
      place: isPrivate && !job.allows(url, 'read') ? {} : disclose(url, job),
      navigation,
      interruption: this.#interruptedMs === Infinity ? null : { atMs: this.#interruptedMs, tookTab },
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
/** @type {(tab: Tab) => boolean} */
export const isAnotherWatched = (tab) => [...watches.keys()].some((id) => id !== tab.id);

// Gathers what happens around one action: requests, navigation, new tabs, downloads, and each document's account.
import { isFirefox, wasAborted } from './browser.js';
import { answerDialogs } from './debugger.js';
import { FRAME_PATIENCE_MS } from './frames.js';
import { allows, demand, requireRunning } from './gate.js';
import { ask, docsOf, tidy, track } from './page.js';
import { asRefusal } from './refusal.js';
import { noteHabit, RequestLog } from './requests.js';
import { saveSession, session } from './session.js';
import { siteOf, webOrigin } from './sites.js';
import { adopt, describe, knownTab, register } from './tabs.js';
import { within } from './time.js';
import { overhear, subscribe } from './traffic.js';
import { isRefused, refusesEmbedding } from './workbench/pages.js';

/** @type {Map<string, Watch>} */
const watches = new Map();
/** @type {WeakMap<Tab, string>} The address of a tab's latest load, if it failed. */
const failedUrls = new WeakMap();

overhear((kind, details) => {
  const tab = kind === 'request' && details.type === 'xmlhttprequest' && knownTab(details.tabId, details.frameId);
  if (tab && !watches.get(tab.id)?.isArmed) noteHabit(tab, details);
});

/**
 * What an agent may know of an address that its action led to.
 * @type {(url: string | undefined) => { url?: string, site?: string }}
 */
function disclose(url) {
  if (allows(url, 'read')) return { url };
  const origin = webOrigin(url);
  return { site: origin ? siteOf(origin) : undefined };
}

/**
 * A file from an ungranted site stays the user's: the agent learns neither its name nor its place.
 * @type {(item: chrome.downloads.DownloadItem) => object}
 */
function discloseDownload({ state, filename, error, url, finalUrl }) {
  const { site } = disclose(finalUrl ?? url);
  return { state, error, ...(site ? { site } : { path: filename }) };
}

export class Watch {
  /** @type {Tab | null} Unknown until `open` has made it. */
  tab = null;
  /** @type {[string, any][]} */
  #early = [];
  #began = performance.now();
  #requests = new RequestLog();
  /** @type {NavigationFacts | null} */
  #navigation = null;
  /** @type {{ tab: Tab, url: string, atMs: number }[]} */
  #spawned = [];
  /** @type {number[]} */
  #downloads = [];
  /** @type {object[]} */
  #dialogs = [];
  /** @type {Doc[]} */
  #armed = [];
  /** @type {(() => void)[]} */
  #undo = [];
  /** @type {chrome.tabs.Tab | undefined} */
  #front;
  #opening = Promise.resolve();
  /** Going back or forward leads to where the user has been, which is not the agent's to know. */
  retracing = false;

  /** @param {Job} job @param {WatchOptions} options */
  constructor(job, options) {
    this.agent = job.agent;
    this.options = options;
    const expiry = setTimeout(() => this.stop(), job.expires - Date.now() + 500);
    this.#undo.push(
      subscribe((kind, details) => this.#hear(kind, details)),
      () => clearTimeout(expiry),
    );
  }

  /** @param {Tab} tab */
  bind(tab) {
    watches.get(tab.id)?.stop();
    watches.set(tab.id, this);
    this.tab = tab;
    this.#undo.push(answerDialogs(tab, this.options.accept, (dialog) => this.#dialogs.push(dialog)));
    for (const [kind, details] of this.#early.splice(0)) this.#hear(kind, details);
  }

  /** Readies each document in which the action could show. @param {Tab} tab @param {Job} job */
  async arm(tab, { signal, expires }) {
    const { windowId } = await describe(tab);
    if (windowId !== session.agentWindow) [this.#front] = await chrome.tabs.query({ windowId, active: true });
    this.#armed = docsOf(tab).filter((doc) => allows(doc.origin, 'act'));
    const arming = this.#armed.map(async (doc) => {
      await track(doc);
      await ask(doc, 'arm', { ...this.options, expires, agent: this.agent, isRoot: !doc.parent }, 'act', signal);
    });
    await Promise.all(
      arming.map((one) =>
        within(
          one.catch(() => {}),
          FRAME_PATIENCE_MS,
          null,
        ),
      ),
    );
    this.#began = performance.now();
    this.#requests = new RequestLog();
  }

  stop() {
    if (this.tab && watches.get(this.tab.id) === this) watches.delete(this.tab.id);
    for (const undo of this.#undo.splice(0)) undo();
    for (const doc of this.#armed.splice(0)) tidy(doc, 'disarm');
  }

  get isArmed() {
    return this.#armed.length > 0;
  }

  get #elapsed() {
    return Math.round(performance.now() - this.#began);
  }

  /** @param {string} kind @param {any} details */
  #hear(kind, details) {
    const { tab } = this;
    if (!tab) {
      if (this.#early.length < 1000) this.#early.push([kind, details]);
    } else if (kind === 'download') this.#hearDownload(details);
    else if (kind === 'spawned') {
      if (details.sourceTabId === tab.tabId) this.#hearSpawn(details);
    } else if ('requestId' in details) this.#requests.hear(tab, kind, details, this.#elapsed);
    else if (details.tabId === tab.tabId && details.frameId === tab.root) this.#hearNavigation(tab, kind, details);
  }

  /** @param {Tab} tab @param {string} kind @param {any} details */
  #hearNavigation(tab, kind, { url, error }) {
    if (url === 'about:blank' && (this.options.opening || tab.embedded)) return;
    // Firefox commits its error page under the address that failed, at times during the next action.
    if (kind === 'committed' && url === failedUrls.get(tab)) return;
    if (kind === 'leaving') failedUrls.delete(tab);
    else if (kind === 'unloadable' && isFirefox && !wasAborted(error)) failedUrls.set(tab, url);
    const navigation = this.#navigation ?? { atMs: this.#elapsed, pending: false, committed: false };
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
    if ((kind === 'committed' || (kind === 'unloadable' && !wasAborted(error))) && !this.retracing) {
      tab.ledTo = webOrigin(url)?.origin;
      saveSession();
    }
    this.#navigation = navigation;
  }

  /** @param {{ tabId: number, url: string, sourceFrameId: number }} details */
  #hearSpawn({ tabId, url, sourceFrameId }) {
    if (!this.actsIn(sourceFrameId)) return;
    this.#noteSpawn(register(tabId), url);
    // The browser puts a new tab in front of the one that the user was looking at.
    if (this.#front?.id !== undefined) chrome.tabs.update(this.#front.id, { active: true }).catch(() => {});
  }

  /** @param {Tab} tab @param {string} url */
  #noteSpawn(tab, url) {
    tab.ledTo = webOrigin(url)?.origin;
    adopt(tab, this.agent, null);
    this.#spawned.push({ tab, url, atMs: this.#elapsed });
  }

  /** @param {number} frameId */
  actsIn(frameId) {
    return this.#armed.some((doc) => doc.frameId === frameId);
  }

  /** The workbench is opening a page for this action. If it cannot, the next pulse says why. @param {Promise<Tab>} opening @param {string} url */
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

  #expectsDownload = false;
  /** @type {number[]} */
  #unclaimed = [];

  /** Firefox halts a page's timers behind the next one's password prompt. @param {Promise<any>} asking */
  async #unlessLeaving(asking) {
    let answer;
    do answer = await within(asking, FRAME_PATIENCE_MS / 2, undefined);
    while (answer === undefined && !this.#navigation?.pending);
    return answer;
  }

  /** @param {Tab} tab @param {{ target?: number, frame: boolean, text?: string }} args @param {AbortSignal} signal */
  async #accounts(tab, { target, frame, text }, signal) {
    const living = this.#armed.filter((doc) => docsOf(tab).includes(doc));
    const accounts = living.map(async (doc) => {
      const isTarget = doc.id === target;
      const asking = ask(doc, 'pulse', isTarget ? { frame, text } : {}, 'read', signal).catch((error) => {
        if (asRefusal(error).code === 'dialog_open') throw error;
        return null;
      });
      const account = await (isTarget ? this.#unlessLeaving(asking) : within(asking, FRAME_PATIENCE_MS / 4, null));
      for (const url of isTarget && isFirefox ? (account?.links ?? []).filter(webOrigin) : []) {
        const { id = -1 } = await chrome.tabs.create({
          url,
          active: false,
          openerTabId: tab.tabId,
          windowId: (await describe(tab)).windowId,
        });
        this.#hearSpawn({ tabId: id, url, sourceFrameId: doc.frameId });
      }
      return account
        ? [
            {
              ...account,
              doc: doc.id,
              after: isTarget ? account.after : undefined,
              errors: allows(doc.origin, 'inspect') ? account.errors : [],
            },
          ]
        : [];
    });
    return (await Promise.all(accounts)).flat();
  }

  /** @param {Tab} tab @param {{ target?: number, frame: boolean, text?: string }} args @param {AbortSignal} signal */
  async pulse(tab, args, signal) {
    const docs = await this.#accounts(tab, args, signal);
    await this.#opening;
    this.#expectsDownload ||= docs.some((doc) => doc.downloading);
    if (this.#expectsDownload) this.#downloads.push(...this.#unclaimed.splice(0));
    const downloads = (await Promise.all(this.#downloads.map((id) => chrome.downloads.search({ id })))).flat();
    const spawned = await Promise.all(
      this.#spawned.map(async ({ tab: other, url, atMs }) => {
        const now = await describe(other).catch(() => null);
        if (now?.url) other.ledTo = webOrigin(now.url)?.origin;
        return now
          ? [
              {
                tab: other.id,
                atMs,
                loading: now.status !== 'complete' || (now.url === 'about:blank' && !!webOrigin(url)),
                ...disclose(webOrigin(now.url) ? now.url : url),
              },
            ]
          : [];
      }),
    );
    const { url, status, pendingUrl } = await describe(tab);
    requireRunning();
    const navigation = this.#navigation && {
      ...this.#navigation,
      loaded: this.#navigation.loaded || (status === 'complete' && !pendingUrl),
    };
    if (!navigation && url && !this.options.opening) demand(url, 'read');
    if (navigation?.error && isRefused(tab) && allows(url, 'read')) throw refusesEmbedding();
    return {
      elapsedMs: this.#elapsed,
      place: this.retracing && !allows(url, 'read') ? {} : disclose(url),
      navigation,
      requests: this.#requests.disclosed(),
      requestsLag: isFirefox,
      spawned: spawned.flat(),
      downloads: downloads.map(discloseDownload),
      dialogs: this.#dialogs,
      docs,
    };
  }
}

/** @type {(tab: Tab) => Watch | undefined} */
export const watchOf = (tab) => watches.get(tab.id);
export const isAnyWatched = () => watches.size > 0;

// The new tabs and the downloads that a tab's actions lead to.
import { siteOf, webOrigin } from '../access/sites.js';
import { describe, markOpened } from '../browser/tabs.js';
import { stopoverFor } from '../browser/windows.js';

const MOST_KEPT = 50;

/** What an agent may know of an address that its action led to. @type {(url: string | undefined, job: Job) => Link.Disclosed} */
export function disclose(url, job) {
  if (job.allows(url, 'read')) return { url };
  const origin = webOrigin(url);
  return { site: origin ? siteOf(origin) : undefined };
}

/**
 * A file from an ungranted site stays the user's: the agent learns neither its name nor its place.
 * @type {(item: chrome.downloads.DownloadItem, job: Job) => Link.Download}
 */
function discloseDownload({ id, state, filename, error, url, finalUrl }, job) {
  const { site } = disclose(finalUrl ?? url, job);
  return { id, state, error, ...(site ? { site } : { path: filename }) };
}

export class Offshoots {
  /** @type {{ tab: Tab, url: string, atMs: number, action: number, told?: string }[]} */
  #tabs = [];
  /** @type {{ item: chrome.downloads.DownloadItem, action?: number, told?: string }[]} All that began, whoever asked for them. */
  #downloads = [];
  /** @type {[Tab, string, string, number][]} */
  #lateTabs = [];

  /** @param {import('./fact-log.js').FactLog} log */
  constructor(log) {
    this.log = log;
  }

  /** @param {Tab} tab @param {string} url @param {string} agent @param {number} atMs */
  addTab(tab, url, agent, atMs, action = this.log.action) {
    tab.ledTo = webOrigin(url)?.origin;
    markOpened(tab, agent);
    this.#tabs = [...this.#tabs.slice(-MOST_KEPT), { tab, url, atMs, action }];
    this.log.stir();
  }

  /** After an action, a new tab is its own only if code that was traced to it asked for that address. @param {[Tab, string, string, number]} late */
  offerTab(...late) {
    this.#lateTabs = [...this.#lateTabs.slice(-MOST_KEPT), late];
  }

  #adoptLateTabs() {
    for (const late of this.#lateTabs.splice(0)) {
      const url = late[1].slice(0, 2000);
      const action = this.log.asked.get(url);
      if (this.log.asked.delete(url)) this.addTab(...late, action);
      else this.#lateTabs.push(late);
    }
  }

  /** @param {chrome.downloads.DownloadItem} item */
  addDownload(item) {
    this.#downloads = [...this.#downloads.slice(-MOST_KEPT), { item }];
    // The browser closes a new tab that leads to a download only if it has shown no page yet.
    for (const { tab, url } of this.#tabs)
      if (item.url === stopoverFor(url)) chrome.tabs.remove(tab.tabId).catch(() => {});
    this.log.stir();
  }

  /** An action begins. What was not an earlier one's download is not this one's, and their tabs go their own way. */
  beginAction() {
    this.#adoptLateTabs();
    this.#lateTabs = [];
    for (const one of this.#downloads) one.action ??= this.#askerOf(one.item);
    this.#downloads = this.#downloads.filter(({ action }) => action);
    this.#tabs = this.#tabs.filter(({ told }) => !told);
  }

  /**
   * Downloads carry no tab id, so one is an action's only if that asked for the very address.
   * After a page's own redirect, the first address is that page's.
   * @param {chrome.downloads.DownloadItem} item @param {(url: string) => boolean} [wasRequested]
   */
  #askerOf({ url, finalUrl = url }, wasRequested = () => false) {
    const asker =
      ([url, finalUrl].some(wasRequested) ? this.log.action : this.log.asked.get(url.slice(0, 2000))) ??
      this.#tabs.find((other) => url === other.url || url === stopoverFor(other.url))?.action;
    if (asker) this.log.asked.delete(url.slice(0, 2000));
    return asker;
  }

  /** @param {{ action?: number, told?: string }} one @param {unknown} state @param {import('./fact-log.js').Teller} tell */
  #tell(one, state, tell) {
    if (one.told === JSON.stringify(state)) return;
    one.told = JSON.stringify(state);
    this.log.add(tell, { trace: { action: one.action ?? 0, through: ['unknown'] } });
  }

  /**
   * Logs how each stands, if that has changed. Once the action is over, where a new tab goes is not its doing.
   * @param {boolean} isActing @param {(url: string) => boolean} wasRequested
   */
  async survey(isActing, wasRequested) {
    this.#adoptLateTabs();
    const tabs = this.#tabs.map(async (one) => {
      const isFollowed = isActing && one.action === this.log.action;
      if (one.told && !isFollowed) return;
      const { tab, atMs } = one;
      const now = await describe(tab).catch(() => null);
      const url = isFollowed && webOrigin(now?.url) ? now?.url : one.url;
      if (isFollowed && webOrigin(now?.url)) tab.ledTo = webOrigin(url)?.origin;
      const loading = now?.status !== 'complete' || (!webOrigin(now.url) && !!webOrigin(url));
      const state = { tab: tab.id, atMs, loading, closed: !now };
      this.#tell(one, [state, url], (job) => ({ kind: 'opened', tab: { ...state, place: disclose(url, job) } }));
    });
    const downloads = this.#downloads.map(async (one) => {
      one.action ??= this.#askerOf(one.item, wasRequested);
      if (!one.action || /complete|interrupted/.test(one.told ?? '')) return;
      this.log.downloads.add(one.item.id);
      const [item] = await chrome.downloads.search({ id: one.item.id });
      if (item) this.#tell(one, item.state, (job) => ({ kind: 'download', download: discloseDownload(item, job) }));
    });
    await Promise.all([...tabs, ...downloads]);
  }
}

// Follows a tab through one action and its aftermath, and writes what happens to the tab's log.
import { concealContents, concealPart } from '../access/redact.js';
import { webOrigin } from '../access/sites.js';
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
import { describe, kindOf, knownTab, tabFor } from '../browser/tabs.js';
import { openLinkBehind } from '../browser/windows.js';
import { guard } from '../guard/index.js';
import { dropLog, logOf } from './fact-log.js';
import { NavigationLog } from './navigation-log.js';
import { disclose, Offshoots } from './offshoots.js';
import { noteUnprompted, RequestLog } from './request-log.js';

/** The time that a page's wrapper has to tell of a dialog which it leaves to the user. */
const WRAPPER_MS = 50;
/** Some things have no event, such as a value that a script sets, so pages are asked this often while the host waits. */
export const SURVEY_MS = 100;

/** @type {Map<string, Watch>} Each tab's latest. */
const watches = new Map();

overhear(({ kind, details }) => {
  if (kind !== 'request' || details.type !== 'xmlhttprequest') return;
  const tab = knownTab(details.tabId, details.frameId);
  // The tab's own watch hears of it after this, and must not yet find it known.
  if (tab && !watchOf(tab)?.isArmed) queueMicrotask(() => noteUnprompted(tab, details));
});

export class Watch {
  /** @type {{ tab: Tab, log: import('./fact-log.js').FactLog, requests: RequestLog, offshoots: Offshoots, until: number } | null} What a tab's watches share. Unknown until `open` has made it. */
  #followed = null;
  /** @type {BrowserEvent[]} */
  #early = [];
  #began = Date.now();
  #loads = new NavigationLog();
  /** @type {Doc[]} */
  #armed = [];
  /** @type {Set<Doc>} Those of them that have not been logged as gone. */
  #living = new Set();
  /** @type {Doc | undefined} The one that gets the input. */
  #target;
  /** @type {(() => void)[]} What ends with the action, and what with its aftermath. */
  #untilEnd = [];
  /** @type {(() => void)[]} */
  #untilClose = [];
  /** @type {chrome.tabs.Tab | undefined} */
  #front;
  #opening = Promise.resolve();
  #giveFocusBack = async () => {};
  #isSending = false;
  #sentMs = 0;
  #interruptedMs = Infinity;
  #located = '';
  #surveyedMs = 0;
  /** Aborted by a dialog that is not the action's to answer. */
  #blocked = new AbortController();
  #expiry;
  #aftermathMs = 0;
  isActing = true;
  /** It waits for the user's approval, with no request of an agent's behind it. */
  isParked = false;

  /**
   * `way` is how the action itself loads a page, if it does.
   * @param {Job} job @param {{ action: number, acceptDialogs: boolean, way?: 'open' | 'navigate' | Link.Way }} options
   */
  constructor(job, options) {
    this.agent = job.agent;
    this.options = options;
    this.#expiry = setTimeout(() => this.end(), job.expires - Date.now() + 500);
    this.#untilEnd.push(() => clearTimeout(this.#expiry));
    this.#untilClose.push(subscribe((event) => this.#hear(event)));
  }

  /** @param {{ method: string, url: string }} request */
  noteMocked(request) {
    this.#followed?.requests.noteMocked(request);
  }

  /** @param {Tab} tab */
  bind(tab) {
    const [earlier, log] = [watches.get(tab.id), logOf(tab)];
    earlier?.close();
    watches.set(tab.id, this);
    const fresh = () => ({ tab, log, requests: new RequestLog(tab, log), offshoots: new Offshoots(log), until: 0 });
    this.#followed = (earlier ? earlier.#followed : null) ?? fresh();
    this.#followed.offshoots.beginAction();
    log.action = this.options.action;
    log.add({ kind: 'began', lags: isFirefox }, { at: this.#began });
    this.#untilEnd.push(onDialog(tab, this.#hearDialog));
    this.#untilClose.push(onPersonsInput((tabId) => tabId === tab.tabId && this.#interrupt()));
    for (const event of this.#early.splice(0)) this.#hear(event);
  }

  /**
   * Begins to watch for an input, once each document in which it could show is ready.
   * @param {Admitted<'sendInput'>} args @param {Link.WatchOptions} options @param {Job} job
   */
  static async arm({ tab, doc: target, state: { windowId, active } }, options, job) {
    watches.get(tab.id)?.end({ hasSuccessor: true });
    const isAway = !launch.headless && !(await isPersonInWindow(windowId));
    const giveFocusBack = isAway ? await rememberFocus() : undefined;
    const isShared = windowId !== session.agentWindow || !(isAway || launch.headless);
    const [front] = isShared ? await chrome.tabs.query({ windowId, active: true }) : [];
    // Firefox takes an untrusted click's new tab for a popup, and Chromium focuses its window.
    const isElsewhere = !launch.headless && !kindOf(tab).sharesTab && (isAway || !active);
    const manners = {
      divertsLinks: isFirefox || isElsewhere,
      // The page loses its hold on the new tab, which is worth it only while keys could be lost.
      divertsWindows: isElsewhere && !(await hasPersonPaused()),
      guardsWork: !!tab.edited && !options.acceptDialogs,
    };
    const armed = docsOf(tab).filter((doc) => job.allows(doc.origin, job.inputNeeds));
    const arming = armed.map(async (doc) => {
      const label = doc.parent || guard.holdsAll(tab) ? undefined : `Agent “${job.agent}” is working here`;
      await track(doc);
      await callPage(doc, 'watch', { options, ...manners, expires: job.expires, label }, job).catch(() => {});
    });
    await Promise.all(arming.map((one) => within(one, FRAME_PATIENCE_MS, null)));
    const watch = new Watch(job, options);
    [watch.#armed, watch.#living, watch.#target, watch.#front] = [armed, new Set(armed), target, front];
    watch.#giveFocusBack = giveFocusBack ?? watch.#giveFocusBack;
    watch.bind(tab);
    watch.#aftermathMs = options.spans.aftermath;
    if (watch.#followed) watch.#followed.until = Date.now() + watch.#aftermathMs;
    if (job.signal.aborted) watch.end();
  }

  /** The action is over, and its aftermath begins. If the next has begun, that takes its pages over. */
  end({ hasSuccessor = false } = {}) {
    if (!this.isActing) return;
    this.isActing = false;
    for (const undo of this.#untilEnd.splice(0)) undo();
    if (!hasSuccessor) for (const doc of this.#armed) tidy(doc, 'unwatch');
    const expiry = setTimeout(() => this.close(), (this.#followed?.until ?? 0) - Date.now());
    this.#untilClose.push(() => clearTimeout(expiry));
  }

  /** Stays open while the user is asked, so that an approved write is followed as a slow one would be. @param {number} ms */
  park(ms) {
    this.isParked = true;
    clearTimeout(this.#expiry);
    this.#expiry = setTimeout(() => this.end(), ms);
    for (const doc of this.#armed) tidy(doc, 'park');
  }

  /** The user has approved, so the action goes on as if its input had just ended. @param {boolean} isLoad */
  resume(isLoad) {
    this.#sentMs = this.#elapsed;
    if (isLoad) this.#loads = new NavigationLog();
    if (this.#followed) this.#followed.until = Date.now() + this.#aftermathMs;
  }

  close() {
    this.end();
    for (const undo of this.#untilClose.splice(0)) undo();
  }

  get isArmed() {
    return this.#armed.length > 0;
  }

  get #elapsed() {
    return Date.now() - this.#began;
  }

  /** @param {BrowserEvent} event */
  #hear(event) {
    if (!this.#followed) return void (this.#early.length < 1000 && this.#early.push(event));
    const { tab, log, requests, offshoots } = this.#followed;
    if (event.kind === 'download') return offshoots.addDownload(event.details);
    if (event.kind === 'spawned')
      return void (event.details.sourceTabId === tab.tabId && this.#hearSpawn(event.details));
    const isRoot = event.details.tabId === tab.tabId && event.details.frameId === tab.root;
    const isBlank = event.details.url === 'about:blank' && (this.options.way === 'open' || kindOf(tab).sharesTab);
    if ('requestId' in event.details) {
      if (isRoot && event.details.type === 'main_frame') this.#loads.hearRequest(/** @type {RequestEvent} */ (event));
      requests.hear(/** @type {RequestEvent} */ (event), this.isActing);
    } else if (isRoot && !isBlank) {
      this.#loads.hear(tab, /** @type {NavigationEvent} */ (event), this.#elapsed);
      log.stir();
    }
  }

  /** The person has given input in the tab. Only what is traced to the action from then on is its doing. */
  #interrupt(sinceMs = this.#elapsed) {
    if (sinceMs >= this.#interruptedMs) return;
    this.#interruptedMs = sinceMs;
    const trace = { action: this.options.action, through: [/** @type {const} */ ('person')] };
    this.#followed?.log.add({ kind: 'interrupted' }, { at: this.#began + sinceMs, trace });
    for (const doc of this.#armed) tidy(doc, 'interrupt');
  }

  /**
   * The debugger cannot tell what raised a dialog. It is the action's only while its input is being handled, or while
   * the page that it asked for is loading.
   * @type {Parameters<typeof onDialog>[1]}
   */
  #hearDialog = async (url, dialog, answer) => {
    const { navigation, hasCommitted } = this.#loads;
    const isLoading = hasCommitted ? !navigation?.loaded : dialog.kind === 'beforeunload';
    const isOurs = this.#isSending || (!!this.options.way && isLoading);
    await sleep(WRAPPER_MS);
    const isLeftByWrapper = !!this.#followed && docsOf(this.#followed.tab).some((doc) => doc.dialog);
    if (!isOurs || isLeftByWrapper || this.#interruptedMs !== Infinity)
      return this.#blocked.abort(blockedBy({ ...dialog, text: '' }));
    const accepted = this.options.acceptDialogs || dialog.kind === 'alert';
    this.#followed?.log.add((job) =>
      job.allows(url, 'act') ? { kind: 'dialog', dialog: { ...dialog, accepted } } : undefined,
    );
    answer(accepted);
  };

  /** @template T @param {() => Promise<T>} send @returns {Promise<T>} */
  whileSending(send) {
    this.#isSending = true;
    return unless(send(), this.#blocked.signal).finally(() => {
      this.#isSending = false;
      this.#sentMs = this.#elapsed;
      this.#followed?.log.add({ kind: 'sent' });
    });
  }

  /** @param {chrome.webNavigation.WebNavigationSourceCallbackDetails} details */
  #hearSpawn({ tabId, url, sourceFrameId, timeStamp }) {
    if (!this.actsIn(sourceFrameId)) return;
    const askedMs = Math.max(Math.round(timeStamp - this.#began), 0);
    if (!this.isActing) return this.#followed?.offshoots.offerTab(tabFor(tabId), url, this.agent, askedMs);
    this.#noteSpawn(tabFor(tabId), url, askedMs);
    // The browser puts a new tab in front of the one that the user was looking at, and focuses its window.
    if (this.#front?.id !== undefined) chrome.tabs.update(this.#front.id, { active: true }).catch(() => {});
    this.#giveFocusBack();
  }

  /** A tab dates from when the page asked for it, since making it can be slow. @param {Tab} tab @param {string} url @param {number} askedMs */
  #noteSpawn(tab, url, askedMs) {
    this.#followed?.offshoots.addTab(tab, url, this.agent, askedMs);
  }

  /** Whether what a frame does now is the action's doing. Later on, only its own page would hear the person. @param {number} frameId */
  actsIn(frameId) {
    const hears = (/** @type {Doc} */ doc) => this.isActing || docsOf(doc.tab).includes(doc);
    return this.#interruptedMs === Infinity && this.#armed.some((doc) => doc.frameId === frameId && hears(doc));
  }

  /** A page is being opened for this action. If that fails, the next survey says why. @param {Promise<Tab>} opening @param {string} url */
  awaitPage(opening, url) {
    const askedMs = this.#elapsed;
    const adopted = this.#followed ? guard.adoptOpening(opening, this.#followed.tab, url) : opening;
    this.#opening = adopted.then((tab) => this.#noteSpawn(tab, url, askedMs));
    this.#opening.catch(() => {});
  }

  /** Firefox halts a page's timers behind a password prompt, also the next page's. @template T @param {Promise<T>} asking */
  async #unlessHalted(asking) {
    let answer;
    do answer = await within(asking, FRAME_PATIENCE_MS / 2, undefined);
    while (answer === undefined && !this.#loads.navigation?.pending && !this.#followed?.requests.refused.size);
    return answer;
  }

  /**
   * Has each document log how it stands. With `looks`, it also tells what it sees.
   * @param {Job} job @param {{ afterFrame?: boolean, looks?: boolean, entered?: string | null }} [options] @returns {Promise<Link.Impact[]>}
   */
  async surveyPages(job, { afterFrame = false, looks = false, entered = null } = {}) {
    if (!this.#followed || !this.isActing) return [];
    const { tab, log } = this.#followed;
    this.#surveyedMs = this.#elapsed;
    const asking = this.#armed.map(async (doc) => {
      if (!docsOf(tab).includes(doc)) return [];
      const isTarget = doc === this.#target;
      const args = { known: log.heardUpTo(doc), looks, ...(isTarget && { afterFrame, entered: entered ?? '' }) };
      const call = callPage(doc, 'survey', args, job).catch((error) => {
        if (asRefusal(error).code === 'dialog_open') throw error;
        return null;
      });
      const answer = await (isTarget ? this.#unlessHalted(call) : within(call, FRAME_PATIENCE_MS / 4, null));
      if (!answer) return [];
      const { facts, links, impact, contents } = answer;
      log.addFrom(doc, facts);
      const askedMs = this.#elapsed;
      for (const url of isTarget ? links.filter(webOrigin) : []) {
        const opening = openLinkBehind(await describe(tab), url, doc.origin).then(tabFor);
        this.#noteSpawn(await guard.adoptOpening(opening, tab, url), url, askedMs);
      }
      if (!impact) return [];
      const { part, ...counted } = impact.selection ?? { characters: 0, editable: false };
      const selection = impact.selection && { ...counted, text: concealPart(tab, part) };
      return [{ ...impact, doc: doc.id, selection, contents: concealContents(tab, contents) }];
    });
    return (await unless(Promise.all(asking), this.#blocked.signal)).flat();
  }

  /** @param {Job} job */
  async surveyPagesIfDue(job) {
    if (this.#elapsed - this.#surveyedMs >= SURVEY_MS - 1) await this.surveyPages(job);
  }

  /** Whether the latest load is the person's, by a click in the page or by the browser's own controls. @param {TabState} state */
  async #isPersonsLoad(state) {
    const loads = this.#loads;
    if (!loads.navigation) return false;
    while (loads.awaitsRequest(this.#elapsed) && (await isPersonAround(state))) await sleep(20);
    const isUnexplained =
      loads.isFromBefore || (!this.#isSending && loads.mayBeFromToolbar(this.#sentMs, !!this.options.way));
    if (isUnexplained && (loads.isTyped || (await isPersonAround(state)))) this.#interrupt(loads.beganMs);
    return loads.beganMs >= this.#interruptedMs;
  }

  /** Logs where the tab is, if that has changed. @param {Tab} tab @param {Job} job */
  async #locate(tab, job) {
    const [{ way }, loads, log] = [this.options, this.#loads, logOf(tab)];
    const state = await describe(tab);
    const { url, status, pendingUrl } = state;
    // Chromium tells of a new tab's first load only once that is answered.
    if (way === 'open' && !loads.navigation && webOrigin(pendingUrl))
      loads.hear(tab, { kind: 'leaving', details: { tabId: tab.tabId, frameId: tab.root, url: pendingUrl ?? '' } }, 0);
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
    const located = JSON.stringify([url, navigation, isPrivate, tookTab]);
    if (located === this.#located) return;
    this.#located = located;
    if (tookTab) log.add({ kind: 'tookTab' });
    log.add((reader) => ({
      kind: 'located',
      place: isPrivate && !reader.allows(url, 'read') ? {} : disclose(url, reader),
      navigation,
    }));
  }

  /** Logs what only the browser can be asked for. @param {Job} job */
  async surveyTab(job) {
    if (!this.#followed) return;
    const { tab, log, requests, offshoots } = this.#followed;
    if (this.isActing) await this.#opening;
    await offshoots.survey(this.isActing, (url) => requests.has(url, this.#began + this.#interruptedMs));
    if (!this.isActing) return;
    await this.#locate(tab, job);
    for (const doc of this.#living)
      if (!docsOf(tab).includes(doc) && this.#living.delete(doc))
        log.add({ kind: 'busy', animating: false, hidden: false }, { doc: doc.id });
  }
}

/** The watch of the action that is running in a tab. @type {(tab: Tab) => Watch | undefined} */
export const watchOf = (tab) => [watches.get(tab.id)].find((watch) => watch?.isActing);
/** @type {(tab: Tab) => Watch | undefined} */
export const lastWatchOf = (tab) => watches.get(tab.id);
/** @type {(tab: Tab) => boolean} */
export const isAnotherWatched = (tab) =>
  [...watches].some(([id, watch]) => id !== tab.id && watch.isActing && !watch.isParked);

/** Stops following a tab, and forgets its log. @type {(tab: Tab) => void} */
export function unwatch(tab) {
  watches.get(tab.id)?.close();
  watches.delete(tab.id);
  dropLog(tab);
}

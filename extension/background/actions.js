// The operations that write: input, navigation, opening and closing.
import { hasDebugger } from './browser.js';
import { giveUp, hold } from './debugger.js';
import { askRoot, receiver } from './frames.js';
import { allowsDebugger, demand, settings } from './gate.js';
import { ask, docById } from './page.js';
import { asRefusal, beforehand, Refusal } from './refusal.js';
import { admit, adopt, create, describe, register, surface, tabById, wasLed } from './tabs.js';
import { within } from './time.js';
import { sendTrusted } from './trusted.js';
import { Watch, watchOf } from './watch.js';
import { addPage, entryFor, follow, load, removePage, select } from './workbench/pages.js';
import { aloneOnStage } from './workbench/stage.js';

/** @type {Map<Tab, () => void>} */
const awake = new Map();

/** @type {(tab: Tab, described: chrome.tabs.Tab, wanted: boolean, job: Job) => Promise<void>} */
async function rouse(tab, described, wanted, job) {
  await (tab.embedded ? follow(tab) : surface(described));
  const bySetting = settings().wake && hasDebugger && allowsDebugger() && !(await describe(tab)).active;
  if (!wanted && !bySetting) return;
  awake.get(tab)?.();
  const letGo = await hold(tab, job.signal);
  awake.set(tab, letGo);
  setTimeout(letGo, job.expires - Date.now() + 500);
}

/**
 * Ends a tab's action. A cancelled one gives up the debugger at once.
 * @type {(tab: Tab, cancelled: boolean) => void}
 */
export function endAction(tab, cancelled) {
  watchOf(tab)?.stop();
  const letGo = awake.get(tab);
  awake.delete(tab);
  letGo?.();
  if (cancelled && letGo) giveUp(tab);
}

/**
 * An agent may close or move on a tab that it opened, even if a redirect took it to an ungranted site.
 * @type {(tab: Tab, agent: string) => Promise<chrome.tabs.Tab>}
 */
async function admitOwn(tab, agent) {
  const described = await describe(tab);
  const isOwn =
    tab.openedBy === agent && (!described.url || described.url === 'about:blank' || wasLed(tab, described.url));
  return isOwn ? described : admit(tab, 'act');
}

/** @type {(kind: string) => Permission[]} */
const needs = (kind) => (kind === 'upload' ? ['act', 'upload'] : ['act']);

/** @type {Record<string, (args: any, job: Job) => Promise<unknown>>} */
export const actions = {
  /** Readies a tab for input: the gate, then visibility, then the debugger. */
  async begin({ tab: id, wake }, job) {
    const tab = tabById(id);
    await rouse(tab, await admit(tab, 'act'), wake, job);
  },

  /** The document that holds the focus, or a point of the last screenshot. */
  async locate({ tab: id, point, shot }, { signal }) {
    const tab = tabById(id);
    if (shot) {
      const [root, { scrollX, scrollY }] = await askRoot(tab, 'ping', {}, signal);
      if (root.id !== shot.doc || scrollX !== shot.scrollX || scrollY !== shot.scrollY) {
        throw new Refusal(
          'stale_state',
          'the page has scrolled or navigated since the screenshot',
          `bridge-client shot ${id} FILE`,
        );
      }
    }
    const found = await receiver(tab, point, signal);
    return { doc: found.doc.id, point: found.point };
  },

  /** Checks a target, in its own document and through each frame around it. */
  async prepare({ tab: id, doc: docId, input }, { signal }) {
    const doc = docById(tabById(id), docId);
    for (const permission of needs(input.kind)) demand(doc.origin, permission, true);
    const prepared = await ask(doc, 'prepare', input, 'act', signal);
    let { place } = prepared;
    let scrolled = !!place?.scrolled;
    for (let inner = doc; place && input.id && inner.parent; inner = inner.parent) {
      const outer = inner.parent;
      place = await ask(outer, 'through', { id: inner.owner, point: place }, 'act', signal).catch((error) => {
        throw Object.assign(error, { facts: { ...error.facts, doc: outer.id } });
      });
      scrolled ||= place.scrolled;
    }
    return { ...prepared, scrolled };
  },

  stage: ({ tab, doc, piece }, { signal }) => ask(docById(tabById(tab), doc), 'stage', piece, 'upload', signal),

  async arm({ tab: id, options }, job) {
    const tab = tabById(id);
    const watch = new Watch(job, options);
    watch.bind(tab);
    await watch.arm(tab, job);
  },

  async input({ tab: id, doc: docId, input }, { signal, expires }) {
    const doc = await beforehand(async () => {
      const target = docById(tabById(id), docId);
      for (const permission of needs(input.kind)) demand(target.origin, permission, true);
      signal.throwIfAborted();
      return target;
    });
    const send = () => {
      // A page that is too busy to start within this time must not get the input later.
      const timed = { ...input, expires, startBy: Math.min(expires, Date.now() + 2000) };
      return input.trusted ? sendTrusted(doc, timed, signal) : ask(doc, 'input', timed, 'act', signal);
    };
    return doc.tab.embedded ? aloneOnStage(doc.tab, input.trusted, send, signal) : send();
  },

  async pulse({ tab: id, ...args }, { signal }) {
    const tab = tabById(id);
    const watch = watchOf(tab);
    if (!watch) throw new Refusal('cancelled', 'the action was cancelled', 'observe the tab');
    return watch.pulse(tab, args, signal);
  },

  blame: ({ tab, doc, ...args }, { signal }) => ask(docById(tabById(tab), doc), 'blame', args, 'read', signal),

  async end({ tab, cancelled }) {
    endAction(tabById(tab), cancelled);
  },

  async open({ url, name, embedded, options }, job) {
    await beforehand(async () => demand(url, 'act', true));
    const page = embedded && (await beforehand(() => addPage(job.signal)));
    const watch = new Watch(job, { ...options, opening: true });
    const tab = page || register(await create(url));
    adopt(tab, job.agent, name);
    watch.bind(tab);
    if (page) await Promise.all([follow(page), load(page, url)]);
    if (job.signal.aborted) watch.stop();
    return { tab: tab.id };
  },

  async navigate({ tab: id, to, wake, options }, job) {
    const tab = await beforehand(async () => {
      const own = tabById(id);
      if (!/^(back|forward|reload)$/.test(to)) demand(to, 'act', true);
      await rouse(
        own,
        await (/^(back|forward|reload)$/.test(to) ? admit(own, 'act') : admitOwn(own, job.agent)),
        wake,
        job,
      );
      if (own.embedded) requireEntry(own, to);
      job.signal.throwIfAborted();
      return own;
    });
    const watch = new Watch(job, options);
    watch.bind(tab);
    watch.retracing = to === 'back' || to === 'forward';
    if (tab.embedded) await load(tab, to);
    else if (watch.retracing) await retrace(tab, to, job.signal);
    else await (to === 'reload' ? chrome.tabs.reload(tab.tabId) : chrome.tabs.update(tab.tabId, { url: to }));
  },

  async activate({ tab: id }) {
    const tab = tabById(id);
    await admit(tab, 'act');
    await bringForward(tab);
  },

  async close({ tab: id }, { agent }) {
    const { id: tabId = -1 } = await beforehand(async () => admitOwn(tabById(id), agent));
    if (tabById(id).embedded) return removePage(tabById(id)).then(() => ({ closed: true }));
    // A page that asks whether to leave keeps this from ever returning.
    return {
      closed: await within(
        chrome.tabs.remove(tabId).then(() => true),
        3000,
        false,
      ),
    };
  },
};

/** @type {(tab: Tab, drawAttention?: boolean) => Promise<void>} */
export async function bringForward(tab, drawAttention = false) {
  const { windowId } = await describe(tab);
  if (tab.embedded) select(tab);
  await chrome.tabs.update(tab.tabId, { active: true });
  await chrome.windows.update(windowId, { focused: true, drawAttention });
}

/** @type {(tab: Tab, way: string) => Refusal} */
const nowhere = (tab, way) =>
  new Refusal('not_found', `the tab has no page to go ${way} to`, `bridge-client observe ${tab.id}`, {
    untouched: true,
  });

/**
 * The workbench loads an entry anew, so it needs a grant like any other address.
 * @type {(tab: Tab, to: string) => void}
 */
function requireEntry(tab, to) {
  const entry = entryFor(tab, to);
  if (!entry) throw nowhere(tab, to);
  demand(entry.url, 'act');
}

/**
 * The browser's own Back skips entries that the user never touched, which is all of an agent's; the page's does not.
 * @type {(tab: Tab, way: string, signal: AbortSignal) => Promise<void>}
 */
async function retrace(tab, way, signal) {
  const none = nowhere(tab, way);
  const root = await within(askRoot(tab, 'ping', {}, signal), 1000, null).catch(() => null);
  if (!root)
    return (way === 'back' ? chrome.tabs.goBack(tab.tabId) : chrome.tabs.goForward(tab.tabId)).catch(() =>
      Promise.reject(none),
    );
  const { alone } = await ask(root[0], 'retrace', { way }, 'act', signal).catch((error) =>
    asRefusal(error).facts.left ? {} : Promise.reject(error),
  );
  if (alone) throw none;
}

// The operations that write: input, navigation, opening and closing.
import { hasDebugger } from './browser.js';
import { giveUp, hold } from './debugger.js';
import { askRoot, receiver } from './frames.js';
import { allowsDebugger, demand, settings } from './gate.js';
import { bringForward, holderOf } from './holders.js';
import { ask, docById } from './page.js';
import { beforehand, Refusal } from './refusal.js';
import { admit, adopt, describe, register, tabById, wasLed } from './tabs.js';
import { sendTrusted } from './trusted.js';
import { Watch, watchOf } from './watch.js';
import { createTab } from './windows.js';
import { addPage, follow, load } from './workbench/pages.js';

/** @type {Map<Tab, () => void>} */
const awake = new Map();

/** @type {(tab: Tab, described: chrome.tabs.Tab, wanted: boolean, job: Job) => Promise<void>} */
async function rouse(tab, described, wanted, job) {
  await holderOf(tab).show(tab, described);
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
    return holderOf(doc.tab).send(doc.tab, input.trusted, send, signal);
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
    const tab = page || register(await createTab(url));
    adopt(tab, job.agent, name);
    watch.bind(tab);
    if (page) await Promise.all([follow(page), load(page, url)]);
    if (job.signal.aborted) watch.stop();
    return { tab: tab.id };
  },

  async navigate({ tab: id, to, wake, options }, job) {
    const tab = await beforehand(async () => {
      const own = tabById(id);
      const isAddress = !/^(back|forward|reload)$/.test(to);
      if (isAddress) demand(to, 'act', true);
      await rouse(own, await (isAddress ? admitOwn(own, job.agent) : admit(own, 'act')), wake, job);
      holderOf(own).checkWay(own, to);
      job.signal.throwIfAborted();
      return own;
    });
    const watch = new Watch(job, options);
    watch.bind(tab);
    watch.retracing = to === 'back' || to === 'forward';
    await holderOf(tab).go(tab, to, job.signal);
  },

  async activate({ tab: id }) {
    const tab = tabById(id);
    await admit(tab, 'act');
    await bringForward(tab);
  },

  async close({ tab: id }, { agent }) {
    await beforehand(async () => admitOwn(tabById(id), agent));
    const tab = tabById(id);
    return { closed: await holderOf(tab).close(tab) };
  },
};

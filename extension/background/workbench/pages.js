// The workbench's pages: adding, loading, selecting and removing them.
import { settings } from '../access/store.js';
import { Refusal, tabClosed } from '../base/refusal.js';
import { saveSession, session } from '../base/session.js';
import { createQueue, sleep } from '../base/time.js';
import { rulesApplied } from '../browser/network-rules.js';
import { isPersonAtWork, noteInput } from '../browser/person.js';
import { addTab } from '../browser/tabs.js';
import { isWebAddress } from './addresses.js';
import { call, openIfClosed } from './port.js';

const MOST_PAGES = 8;
const oneAtATime = createQueue();

/** @type {string | null} The page that stays in front while real input goes to it. */
let pinned = null;

/** What the workbench needs from the layers above it. `workbench.start` fills it in. */
export const hooks = /** @type {WorkbenchHooks} */ ({});

/** In the order in which they were opened. */
export const embeddedPages = () =>
  /** @type {EmbeddedTab[]} */ (Object.values(session.tabs).filter(({ kind }) => kind === 'workbench')).sort(
    (a, b) => a.root - b.root,
  );

/** @type {(tabId: number, frameId: number) => EmbeddedTab | undefined} */
export const pageAt = (tabId, frameId) => embeddedPages().find((tab) => tab.tabId === tabId && tab.root === frameId);

/** @type {(id: string | null | undefined) => EmbeddedTab | undefined} */
export const pageById = (id) => embeddedPages().find((tab) => tab.id === id);

/** @type {() => Link.Phrase[]} */
export const normalTabOffer = () => ['use a normal tab: ', { kind: 'open', browser: settings().profile }];

/** @type {(tab: Tab) => boolean} */
export const refusesEmbedding = (tab) => /BLOCKED_BY_(RESPONSE|CSP)/.test(pageById(tab.id)?.embedded.error ?? '');

export async function redraw() {
  saveSession();
  const [selected, overflow] = [pinned ?? session.workbench?.selected ?? null, session.workbench?.overflow ?? null];
  const pages = embeddedPages().map((tab) => ({ ...tab.embedded, id: tab.id, refused: refusesEmbedding(tab) }));
  await call('draw', { pages, selected, overflow, isFull: pages.length >= MOST_PAGES }).catch(() => {});
}

/** @type {(changes: Partial<Workbench>) => Promise<void>} */
export function change(changes) {
  Object.assign(session.workbench ?? {}, changes);
  return redraw();
}

/** @type {(tab: Tab) => Promise<void>} */
export async function select(tab) {
  if (session.workbench?.selected !== tab.id) await change({ selected: tab.id });
}

/** @type {(tab: Tab | null) => Promise<unknown>} */
export function pin(tab) {
  pinned = tab?.id ?? null;
  return Promise.all([redraw(), call('shield', { id: pinned })]);
}

export function noteUse() {
  noteInput(session.workbench?.tabId ?? -1, 'person');
}

/**
 * Shows the page that an agent turns to, unless the user is working there.
 * @type {(tab: Tab) => Promise<void>}
 */
export async function follow(tab) {
  if (embeddedPages().length === 1 || !isPersonAtWork(tab.tabId)) await select(tab);
}

/**
 * An empty page. Only the workbench adds frames to its own document, and one at a time, so the new frame is this page's.
 * @type {(signal: AbortSignal) => Promise<EmbeddedTab>}
 */
export const addPage = (signal) =>
  oneAtATime(async () => {
    const { tabId } = await openIfClosed(signal);
    if (embeddedPages().length >= MOST_PAGES) {
      /** @type {Link.Phrase[]} */
      const next = [{ kind: 'close' }, ', or ', ...normalTabOffer()];
      throw new Refusal('too_large', `the workbench is at its limit of ${MOST_PAGES} pages`, next);
    }
    const frames = async () =>
      ((await chrome.webNavigation.getAllFrames({ tabId })) ?? []).filter(({ parentFrameId }) => parentFrameId === 0);
    // Rules that are still being put in place must be there before the page loads.
    const [before] = await Promise.all([frames(), rulesApplied()]);
    await call('mount', {});
    for (; !signal.aborted; await sleep(5)) {
      const frame = (await frames()).find(({ frameId }) => !before.some((old) => old.frameId === frameId));
      if (!frame) continue;
      /** @type {Embedded} */
      const embedded = { url: '', title: '', loading: true, entries: [], at: -1 };
      const tab = addTab({ kind: 'workbench', tabId, root: frame.frameId, embedded });
      await Promise.all([call('name', { id: tab.id }), redraw()]);
      return tab;
    }
    throw signal.reason;
  });

/**
 * Where `back`, `forward`, `reload` or an address leads, and its place in the page's history.
 * @type {(tab: Tab, to: string) => { url: string, at: number } | undefined}
 */
export function entryFor(tab, to) {
  const embedded = pageById(tab.id)?.embedded;
  if (!embedded) return undefined;
  const step = ['back', 'reload', 'forward'].indexOf(to);
  const at = embedded.at + (step < 0 ? 1 : step - 1);
  const url = step < 0 ? to : embedded.entries[at];
  return isWebAddress(url) ? { url, at } : undefined;
}

/** @type {(tab: Tab, to: string) => Promise<void>} */
export async function load(tab, to) {
  const [embedded, entry] = [pageById(tab.id)?.embedded, entryFor(tab, to)];
  if (!embedded || !entry) throw tabClosed();
  embedded.going = { ...entry, isNew: to === entry.url, hasBegun: false };
  await call('load', { id: tab.id, url: entry.url, afresh: to === 'reload' });
}

/** @type {(tab: Tab) => Promise<void>} */
export function removePage(tab) {
  const pages = embeddedPages();
  const at = pages.findIndex(({ id }) => id === tab.id);
  hooks.onTabClosed(tab);
  const neighbour = (pages[at + 1] ?? pages[at - 1])?.id ?? null;
  return change(session.workbench?.selected === tab.id ? { selected: neighbour } : {});
}

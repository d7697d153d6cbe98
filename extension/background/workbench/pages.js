// The workbench's pages: adding, loading, selecting and removing them.
import { settings } from '../gate.js';
import { gone, Refusal } from '../refusal.js';
import { saveSession, session } from '../session.js';
import { isWebAddress } from '../sites.js';
import { embeddedPages, enrol } from '../tabs.js';
import { inTurn, sleep } from '../time.js';
import { call, openIfClosed } from './line.js';
import { rulesApplied } from './rules.js';

const MOST_PAGES = 8;
/** How long after a key or click the user counts as working here. */
export const USER_PAUSE_MS = 3000;
const oneAtATime = inTurn();

/** @type {string | null} The page that stays in front while real input goes to it. */
let pinned = null;
let lastUse = -Infinity;

/** @type {(tab: Tab) => void} */
let retire = () => {};
/** @type {(handler: (tab: Tab) => void) => void} */
export function onPageClosed(handler) {
  retire = handler;
}

export const normalTabOffer = () => `use a normal tab: bridge-client open URL --browser ${settings().profile}`;

/** @type {(tab: Tab) => boolean} */
export const isRefused = ({ embedded }) => /BLOCKED_BY_(RESPONSE|CSP)/.test(embedded?.error ?? '');
export const refusesEmbedding = () => new Refusal('unsupported', 'the site refuses to be embedded', normalTabOffer());

export function redraw() {
  saveSession();
  const [selected, overflow] = [pinned ?? session.workbench?.selected ?? null, session.workbench?.overflow ?? null];
  const pages = embeddedPages().map((tab) => ({ ...tab.embedded, id: tab.id, refused: isRefused(tab) }));
  return call('draw', { pages, selected, overflow, isFull: pages.length >= MOST_PAGES }).catch(() => {});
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
  lastUse = performance.now();
}

/** @type {(tab: Tab) => Promise<boolean>} */
export const isUserElsewhere = async (tab) =>
  performance.now() - lastUse < USER_PAUSE_MS &&
  (session.workbench?.selected !== tab.id || (await call('isAtAddress')));

/**
 * Shows the page that an agent turns to, unless the user is working in another.
 * @type {(tab: Tab) => Promise<void>}
 */
export async function follow(tab) {
  if (embeddedPages().length === 1 || !(await isUserElsewhere(tab))) await select(tab);
}

/**
 * An empty page. Only the workbench adds frames to its own document, and one at a time, so the new frame is this page's.
 * @type {(signal: AbortSignal) => Promise<Tab>}
 */
export const addPage = (signal) =>
  oneAtATime(async () => {
    const { tabId } = await openIfClosed(signal);
    if (embeddedPages().length >= MOST_PAGES) {
      const next = `bridge-client close TAB, or ${normalTabOffer()}`;
      throw new Refusal('too_large', `the workbench is at its limit of ${MOST_PAGES} pages`, next);
    }
    const frames = async () =>
      ((await chrome.webNavigation.getAllFrames({ tabId })) ?? []).filter(({ parentFrameId }) => parentFrameId === 0);
    // Rules that are still being put in place must be there before the page loads.
    const [before] = await Promise.all([frames(), rulesApplied()]);
    await call('mount');
    for (; !signal.aborted; await sleep(5)) {
      const frame = (await frames()).find(({ frameId }) => !before.some((old) => old.frameId === frameId));
      if (!frame) continue;
      const embedded = { url: '', title: '', loading: true, entries: [], at: -1 };
      const tab = enrol({ tabId, root: frame.frameId, embedded });
      await Promise.all([call('name', { id: tab.id }), redraw()]);
      return tab;
    }
    throw signal.reason;
  });

/**
 * Where `back`, `forward`, `reload` or an address leads, and its place in the page's history.
 * @type {(tab: Tab, to: string) => { url: string, at: number } | undefined}
 */
export function entryFor({ embedded }, to) {
  if (!embedded) return undefined;
  const step = ['back', 'reload', 'forward'].indexOf(to);
  const at = embedded.at + (step < 0 ? 1 : step - 1);
  const url = step < 0 ? to : embedded.entries[at];
  return isWebAddress(url) ? { url, at } : undefined;
}

/** @type {(tab: Tab, to: string) => Promise<void>} */
export async function load(tab, to) {
  const [{ embedded }, entry] = [tab, entryFor(tab, to)];
  if (!embedded || !entry) throw gone();
  embedded.going = { ...entry, isNew: to === entry.url, hasBegun: false };
  await call('load', { id: tab.id, url: entry.url, afresh: to === 'reload' });
}

/** @type {(tab: Tab) => Promise<void>} */
export function removePage(tab) {
  const pages = embeddedPages();
  const at = pages.findIndex(({ id }) => id === tab.id);
  retire(tab);
  const neighbour = (pages[at + 1] ?? pages[at - 1])?.id ?? null;
  return change(session.workbench?.selected === tab.id ? { selected: neighbour } : {});
}

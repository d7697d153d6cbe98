// The documents that hold their writes, and what each is told to hold.
import { levelOf, prohibition } from '../access/gate.js';
import { webOrigin } from '../access/sites.js';
import { session } from '../base/session.js';
import { docsOf } from '../browser/documents.js';
import { injectHoldScripts } from '../browser/hold-scripts.js';
import { holdsAll, tabAround } from './state.js';

/** @type {Set<Relay>} */
export const relays = new Set();

/** @type {(guard: Guard) => HoldMode['label']} */
function labelOf({ phase, agent, holds, unsent }) {
  if (phase === 'driven' && holds)
    return { text: `Agent “${agent}” is working here. Changes wait for your approval.`, button: 'Take the tab back' };
  if (phase === 'released' && holds)
    return { text: 'An agent has used this tab. Changes are held until you click in it.' };
  return unsent.some(({ isDeclined }) => isDeclined)
    ? { text: 'This page has changes that you did not approve. They stay held until you reload it.' }
    : undefined;
}

/** Null if the document is to be left as it was found. @type {(relay: Relay) => HoldMode | null} */
function modeOf({ tab, tabId, frameId }) {
  // The workbench's pages are under one rule, so they all need their passes.
  const all = Object.values(session.tabs).some((other) => other.tabId === tabId && holdsAll(other.guard));
  const { guard } = tab ?? {};
  if (!all && guard?.phase !== 'driven' && !guard?.unsent.length) return null;
  return {
    all: all || !!guard?.refused.length,
    sockets: Object.values(session.tabs).some(
      (other) => other.tabId === tabId && holdsAll(other.guard) && other.guard?.hasInput,
    ),
    unsent: guard?.unsent.map(({ method, address }) => `${method} ${address}`) ?? [],
    phase: guard?.phase,
    label: guard && frameId === tab?.root ? labelOf(guard) : undefined,
  };
}

/** @type {(relay: Relay, message: ToRelay) => void} */
export function tell({ port }, message) {
  try {
    port.postMessage(message);
  } catch {
    // Its document has gone, and the port is about to say so.
  }
}

export function tellModes() {
  for (const relay of relays) {
    const mode = modeOf(relay);
    if (relay.told !== JSON.stringify(mode)) tell(relay, { mode });
    relay.told = JSON.stringify(mode);
  }
}

/**
 * Where all writes are held, so are those of ungranted frames, or a payment or a sign-in could never be approved.
 * @type {(frame: { tabId: number, frameId: number, url: string }, all: boolean, tab?: Tab) => Promise<unknown> | undefined}
 */
export function equipFrame(frame, all, tab) {
  const origin = webOrigin(frame.url);
  const isWanted = all ? !(origin && prohibition(origin, 'read')) : !origin || levelOf(frame.url, tab);
  return isWanted && /^(https?|about|blob):/.test(frame.url) ? injectHoldScripts(frame, all) : undefined;
}

/** Puts the scripts into each of a tab's documents that lacks them. @type {(tab: GuardedTab) => Promise<unknown>} */
export async function equip(tab) {
  const { tabId, guard } = tab;
  const listed = (await chrome.webNavigation.getAllFrames({ tabId })) ?? [];
  // That list misses blob: frames.
  const unlisted = docsOf(tab).filter((doc) => !listed.some(({ frameId }) => frameId === doc.frameId));
  const frames = [...listed, ...unlisted.map(({ frameId, origin }) => ({ frameId, url: origin }))];
  const lacking = frames.filter(
    ({ frameId }) => ![...relays].some((one) => one.tabId === tabId && one.frameId === frameId),
  );
  const equipping = lacking.map(async (frame) => {
    if (holdsAll(guard) || (await tabAround(tabId, frame.frameId)) === tab)
      await equipFrame({ ...frame, tabId }, holdsAll(guard), tab);
  });
  return Promise.all(equipping);
}

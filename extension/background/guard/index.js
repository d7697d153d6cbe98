// The guard's one interface: it keeps agents' writes, and their text, from leaving without the user's approval.
import { webOrigin } from '../access/sites.js';
import { FROM_TOOLBAR } from '../base/platform.js';
import { session } from '../base/session.js';
import { followBlocks, isBlock } from '../browser/blocks.js';
import { subscribe } from '../browser/events.js';
import { hasAgentsInput } from '../browser/person.js';
import { knownTab, tabFor } from '../browser/tabs.js';
import * as lifecycle from './lifecycle.js';
import { hearBlock } from './missed.js';
import { addressHold, entryHold } from './private.js';
import { equipFrame, relays, tellModes } from './relays.js';
import { endPasses, hasAskingSites } from './rules.js';
import { signInHold } from './sign-in.js';
import {
  allGuards,
  forgetTabs,
  guardedTabs,
  holdsAll,
  hooks,
  noteTab,
  openings,
  openingsOver,
  tabAround,
} from './state.js';
import { addStep, forgetSteps, noteInput } from './steps.js';
import { considerWrite, endWrites, passSocket } from './writes.js';

/** @type {(() => void) | null} */
let stopListening = null;

/** @type {(pass: Pass, request: { method: string, url: string }) => boolean} */
const isFor = ({ request, mark }, { method, url }) =>
  request?.method === method && (mark ? url.endsWith(mark) : request.url.split('#')[0] === url.split('#')[0]);

/** @type {(pass: Pass, details: RequestEvent['details']) => boolean} */
function isAnswer({ mark, request, relay }, { url, method, type, tabId }) {
  if (mark) return url.endsWith(mark) && method !== 'OPTIONS';
  const isThere = tabId === relay?.tabId || webOrigin(request?.url)?.origin === webOrigin(url)?.origin;
  return type.endsWith('_frame') && method === request?.method && isThere;
}

/** @type {(details: FrameDetails) => Promise<void>} */
async function hearCommit(details) {
  const { tabId, frameId, url, transitionType = '', transitionQualifiers = [] } = details;
  if (openings.size && !knownTab(tabId, frameId)?.guard) await openingsOver();
  const tab = guardedTabs().find((one) => one.tabId === tabId && one.root === frameId);
  if (tab) {
    endPasses(({ endsAt }) => endsAt === 'commit');
    forgetSteps(tab);
    const isRevisit = transitionType === 'reload' || transitionQualifiers.includes('forward_back');
    const way = isRevisit ? 'revisited' : FROM_TOOLBAR.test(transitionType) ? 'typed' : undefined;
    lifecycle.noteArrival(tab, url, transitionQualifiers.includes('client_redirect') ? undefined : way);
  } else if (frameId === 0) lifecycle.review();
  // The registered scripts come only to the tab's own site, and only while it is busy.
  if (guardedTabs().some((one) => one.tabId === tabId && holdsAll(one.guard))) equipFrame(details, true);
}

/** The rules must be there before the page is. @type {(details: { tabId: number, frameId: number, url?: string }) => Promise<void>} */
async function hearDeparture({ tabId, frameId, url }) {
  const tab = knownTab(tabId, frameId);
  if (tab?.root === frameId) lifecycle.noteDeparture(tab, url);
  if (frameId !== 0) return;
  await openingsOver();
  if (await noteTab(tabId)) lifecycle.review();
}

/** @type {(event: BrowserEvent) => Promise<void>} */
async function hear({ kind, details }) {
  if (kind === 'committed') return hearCommit(details);
  if (kind === 'unloadable') return hearDeparture({ ...details, url: undefined });
  if (kind === 'leaving' || (kind === 'request' && details.type.endsWith('_frame'))) return hearDeparture(details);
  // These two send the request again, elsewhere.
  const hasFailed = kind === 'failed' && !isBlock(details.error);
  if (hasFailed || (kind === 'headers' && ![307, 308].includes(details.statusCode ?? 0)))
    return endPasses((pass) => pass.endsAt === 'answer' && isAnswer(pass, details));
  if (kind !== 'spawned') return;
  const opener =
    knownTab(details.sourceTabId, details.sourceFrameId) ??
    (await tabAround(details.sourceTabId, details.sourceFrameId));
  if (opener?.guard) lifecycle.adopt(tabFor(details.tabId), opener, details.url);
}

/** Listens only while some tab is guarded, and for blocks only while a rule could block. */
function listen() {
  const guards = allGuards();
  const mayBlock = guards.some(
    (guard) => holdsAll(guard) || guard.unsent.length || session.marks.length || hasAskingSites(),
  );
  const onRequest = (/** @type {{ method: string, url: string }} */ request) =>
    endPasses((pass) => pass.endsAt === 'request' && isFor(pass, request));
  followBlocks(mayBlock ? { onBlock: hearBlock, onRequest } : null);
  if (guards.length && !stopListening) {
    forgetTabs();
    stopListening = subscribe(hear);
    chrome.tabs.onActivated.addListener(lifecycle.review);
  } else if (!guards.length && stopListening) {
    stopListening();
    stopListening = null;
    chrome.tabs.onActivated.removeListener(lifecycle.review);
  }
}

/** @type {(relay: Relay, message: FromRelay) => void} */
function hearRelay(relay, message) {
  const { tab } = relay;
  if ('write' in message) considerWrite(relay, message);
  else if ('socket' in message) passSocket(relay, message);
  else if ('done' in message) endWrites(relay, message.done);
  // The debugger's input is as real to a page as the person's.
  else if (!tab || hasAgentsInput(tab.tabId)) return;
  else if ('takeBack' in message && tab.guard?.phase === 'driven') hooks.takeBack(tab);
  else lifecycle.notePerson(tab);
}

/** Which document speaks is known from the sender, which the browser fills in. @type {(port: chrome.runtime.Port, ready: Promise<void>) => void} */
function onConnect(port, ready) {
  const { tab: { id: tabId = -1, url: top } = {}, frameId = 0, origin, url } = port.sender ?? {};
  /** @type {Relay} */
  const relay = {
    port,
    tabId,
    frameId,
    page: webOrigin(origin ?? url)?.origin ?? webOrigin(top)?.origin,
    asked: new Map(),
  };
  let isJoined = false;
  const joining = ready.then(openingsOver).then(async () => {
    relay.tab = await tabAround(tabId, frameId);
    relays.add(relay);
    tellModes();
    isJoined = true;
  });
  /** @type {(work: () => void) => void} */
  const onceJoined = (work) => void (isJoined ? work() : joining.then(work));
  port.onMessage.addListener((message) =>
    onceJoined(() => {
      // A page of the workbench, or a popup, may have had its scripts before it had an id.
      relay.tab ??= knownTab(tabId, frameId);
      hearRelay(relay, message);
    }),
  );
  port.onDisconnect.addListener(() => {
    void chrome.runtime.lastError;
    onceJoined(() => relays.delete(relay) && endWrites(relay));
  });
}

/** As the worker starts, no agent is at work any more. @type {(given: Omit<GuardHooks, 'listen'>) => void} */
function start(given) {
  Object.assign(hooks, given, { listen });
  for (const tab of guardedTabs()) lifecycle.release(tab);
  lifecycle.review();
}

/** A tab that the worker opens for a guarded one. @type {(opening: Promise<Tab>, opener: Tab, url: string) => Promise<Tab>} */
function adoptOpening(opening, opener, url) {
  const adopted = opening.then((tab) => {
    lifecycle.adopt(tab, opener, url);
    return tab;
  });
  openings.add(adopted);
  return adopted.finally(() => openings.delete(adopted));
}

const { drive, prepareOpening, touch, release, noteClosed, followAccess } = lifecycle;

export const guard = {
  ...{ start, onConnect, followAccess, touch, release, noteClosed },
  ...{ drive, prepareOpening, adoptOpening, noteInput, addStep, entryHold, addressHold, signInHold },
  /** @type {(tab: Tab) => boolean} */
  holdsAll: (tab) => holdsAll(tab.guard),
};

// What the network rules have blocked, since no wrapper held it.
import { endpointOf } from '../access/allowances.js';
import { waitingProposals } from '../access/approvals.js';
import { allows, levelOf } from '../access/gate.js';
import { isMarked, literal } from '../access/marks.js';
import { webOrigin } from '../access/sites.js';
import { initiatorOf, isWriteMethod } from '../base/platform.js';
import { sleep } from '../base/time.js';
import { kindOf } from '../browser/tabs.js';
import { askUser, unsentLike } from './proposals.js';
import { addPasses, byMethod, hasPassFor, toSocket } from './rules.js';
import { guardedTabs, holdsAll, openingsOver, tabAround } from './state.js';
import { stepCount } from './steps.js';
import { PASS_MARK, passToSite } from './writes.js';

/** The browser says whose popup a tab is only after that tab has begun to load. */
const ADOPTION_MS = 300;

/** @type {Map<string, number>} The proposal about each write that was blocked, since a page may retry it many times. */
const asked = new Map();
let retried = '';

/** @type {(block: Block) => Promise<Tab | undefined>} */
async function tabOf({ tabId, frameId }) {
  if (tabId < 0) return undefined;
  const known = await tabAround(tabId, frameId);
  if (known) return known;
  await Promise.all([openingsOver(), sleep(ADOPTION_MS)]);
  return tabAround(tabId, frameId);
}

/** A page to be loaded can be asked for again, so it waits as a write does. @type {(tab: Tab | undefined, block: Block) => unknown} */
function holdAddress(tab, block) {
  const { url, tabId } = block;
  const send = async () => {
    await addPasses(passToSite(url, tabId));
    await (tab ? kindOf(tab).navigate(tab, url) : chrome.tabs.update(tabId, { url }));
  };
  // The rules take a new tab for an agent's, and can be a little behind the grants.
  if (!tab?.guard || tab.guard.phase === 'returned' || allows(url, 'read', tab)) {
    // If it is blocked again, that is another extension's doing.
    const isAgain = retried === `${tabId} ${url}`;
    retried = `${tabId} ${url}`;
    return isAgain || send().catch(() => {});
  }
  /** @type {Asking} */
  const asking = { write: { kind: 'address', method: 'GET', url }, page: tab.guard.page, leak: 'ungranted' };
  askUser(/** @type {GuardedTab} */ (tab), asking, { send });
}

/** @type {(tab: GuardedTab, block: Block, write: Write) => void} */
function offerRepetition(tab, block, write) {
  const { method, url } = write;
  const key = `${tab.id} ${stepCount(tab)} ${method} ${endpointOf(url)}`;
  if (waitingProposals().some(({ id }) => id === asked.get(key))) return;
  const condition = method === 'WebSocket' ? toSocket(url) : { ...byMethod(method), urlFilter: `|${literal(url)}|` };
  const send = () => addPasses({ condition, endsAt: 'request', request: { method: block.method, url }, tab });
  const page = webOrigin(initiatorOf(block))?.origin ?? tab.guard.page;
  const leak = method === 'GET' ? /** @type {const} */ ('ungranted') : undefined;
  if (asked.size > 500) asked.clear();
  asked.set(key, askUser(tab, { write, page, leak, isWorkers: block.tabId < 0 }, { send }));
}

/** Another extension's blocks look the same, so only those that a rule of ours explains count. @type {(block: Block) => Promise<void>} */
export async function hearBlock(block) {
  const { type, frameId, tabId } = block;
  const [url, mark] = block.url.split(PASS_MARK);
  // One whose pass has ended is a second try.
  if ((mark && hasPassFor(PASS_MARK + mark)) || type === 'csp_report' || !/^(http|ws)/.test(url)) return;
  /** @type {Write} */
  const write = { kind: 'missed', method: type === 'websocket' ? 'WebSocket' : block.method, url, ...block.body };
  const isWrite = isWriteMethod(write.method);
  if (!isWrite && !isMarked(url)) return;
  const own = await tabOf(block);
  if (!isWrite && (type === 'main_frame' || (type === 'sub_frame' && frameId === own?.root)))
    return void holdAddress(own, block);
  const host = webOrigin(initiatorOf(block))?.hostname;
  /** @type {(tab: GuardedTab) => unknown} */
  const explains = ({ guard, tabId: its }) =>
    unsentLike(guard, write) ||
    (holdsAll(guard) && (its === tabId || guard.hosts.some((one) => `.${host}`.endsWith(`.${one}`))));
  const latest = guardedTabs().sort((a, b) => b.guard.usedAt - a.guard.usedAt);
  const isDriven = own?.guard?.phase === 'driven' && (isMarked(url) || levelOf(url, own) === 'propose');
  const tab =
    latest.find((one) => one === own && (isDriven || explains(one))) ??
    (own?.guard && tabId >= 0 ? undefined : latest.find(explains));
  if (tab) offerRepetition(tab, block, write);
}

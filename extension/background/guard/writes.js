// Decides about each write that a page holds: it goes on at once, or waits for the user.
import { allowanceFor, endpointOf, isAllowed } from '../access/allowances.js';
import { withdraw } from '../access/approvals.js';
import { fieldsOf } from '../access/fields.js';
import { allows, levelOf } from '../access/gate.js';
import { isGraphqlQuery } from '../access/graphql.js';
import { isMarked } from '../access/marks.js';
import { addReceipt } from '../access/receipts.js';
import { siteOf, webOrigin } from '../access/sites.js';
import { askUser, unsentLike } from './proposals.js';
import { tell } from './relays.js';
import { addPasses, byMethod, endPasses, FRAMES, toSocket } from './rules.js';
import { holdsAll } from './state.js';

/** It stands in an address's fragment, which rules see and servers do not. */
export const PASS_MARK = '#bridge-pass-';

/** The page's world is not trusted to tell anything but text. @type {(told: any) => Write | undefined} */
function checked(told) {
  const url = URL.parse(String(told?.url));
  if (!url || !/^(https?|wss?):$/.test(url.protocol) || !['request', 'beacon', 'form', 'message'].includes(told.kind))
    return;
  const text = (/** @type {unknown} */ value) => (value === undefined || value === null ? undefined : String(value));
  return {
    kind: told.kind,
    method: told.kind === 'message' ? 'WebSocket' : String(told.method).toUpperCase().slice(0, 20),
    url: url.href,
    type: text(told.type),
    text: text(told.text),
    override: text(told.override),
    entries: Array.isArray(told.entries)
      ? told.entries.map((/** @type {any} */ entry) => [String(entry?.[0]), String(entry?.[1])])
      : undefined,
    unshown: Number(told.unshown) >>> 0,
    hasEntry: !!told.hasEntry,
  };
}

/** Lets a page be loaded from a site though its address has a mark. @type {(url: string) => Pass} */
export const passToSite = (url) => ({
  condition: { ...FRAMES, urlFilter: `||${new URL(url).hostname}^` },
  isForMarks: true,
  endsAt: 'commit',
});

/** Opens the rules for one write, and has its page send it. @type {(relay: Relay, id: number, write: Write, wasAsked: boolean) => Promise<void>} */
async function letGo(relay, id, { kind, method, url }, wasAsked) {
  const { origin } = new URL(url);
  const mark = `${PASS_MARK}${crypto.randomUUID()}`;
  // A form's fragment would show, so its pass is for the site, and ends with the answer.
  if (kind === 'form')
    await addPasses(
      {
        condition: { ...FRAMES, ...byMethod(method), urlFilter: `|${origin}/` },
        endsAt: 'answer',
        request: { method, url },
      },
      ...(wasAsked && !allows(url, 'read', relay.tab) ? [passToSite(url)] : []),
    );
  else if (kind !== 'message')
    await addPasses({ condition: { ...byMethod(method), urlFilter: `|${origin}/*${mark}|` }, relay, id });
  tell(relay, { id, go: true, mark, wasAsked });
}

/** Why a write must be approved, if it must. @type {(relay: Relay, write: Write) => { leak?: 'ungranted' } | undefined} */
function objection({ tab, page }, write) {
  const { guard } = tab ?? {};
  if (!guard) return undefined;
  const [fields, isAgents] = [fieldsOf(write), guard.phase !== 'returned'];
  const isBoundAway = write.kind === 'form' && isAgents && levelOf(page, tab) && !allows(write.url, 'read', tab);
  if (isBoundAway && (write.hasEntry || isMarked(write.url, fields))) return { leak: 'ungranted' };
  const isHeld =
    unsentLike(guard, write) ||
    (holdsAll(guard) && levelOf(page, tab) !== 'act') ||
    (isAgents && levelOf(write.url, tab) === 'propose');
  if (!isHeld || write.method === 'GET' || isGraphqlQuery(write)) return undefined;
  const origin = webOrigin(page);
  const allowance = allowanceFor(origin ? siteOf(origin) : '', write, fields);
  if (!isAllowed(allowance)) return {};
  const text = `${write.method} ${endpointOf(write.url)} ${allowance.operation}`.trim();
  addReceipt({ address: page, agent: guard.agent, kind: 'allowed', text, isRoutine: true });
  return undefined;
}

/** @type {(relay: Relay, message: { id: number, write: unknown, trace?: Link.Trace, isPersons?: boolean }) => void} */
export function considerWrite(relay, { id, write: told, trace, isPersons }) {
  const [write, drop] = [checked(told), () => tell(relay, { id, go: false })];
  if (!write) return drop();
  const objected = objection(relay, write);
  if (!objected) return void letGo(relay, id, write, false).catch(drop);
  const asking = { write, page: relay.page, trace, isPersons, ...objected };
  const send = () => letGo(relay, id, write, true);
  relay.asked.set(id, askUser(/** @type {GuardedTab} */ (relay.tab), asking, { send, drop }));
  tell(relay, { id, isLogged: true });
}

/** Opening a socket is a read, since the page's wrappers hold its messages. @type {(relay: Relay, message: { id: number, socket: string }) => void} */
export function passSocket(relay, { id, socket }) {
  const condition = { tabIds: [relay.tabId], ...toSocket(URL.parse(String(socket))?.href ?? 'ws://') };
  addPasses({ condition, relay, id }).then(
    () => tell(relay, { id, go: true }),
    () => tell(relay, { id, go: false }),
  );
}

/** The page has finished with a write or given it up, or without an id with all of them. @type {(relay: Relay, id?: number) => void} */
export function endWrites(relay, id) {
  const ids = id === undefined ? [...relay.asked.values()] : [relay.asked.get(id)];
  relay.asked.delete(id ?? 0);
  withdraw((proposal) => ids.includes(proposal.id));
  // What outlives its page keeps its pass.
  if (id !== undefined) endPasses((pass) => pass.relay === relay && pass.id === id);
}

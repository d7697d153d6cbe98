// Decides about each write that a page holds: it goes on at once, or waits for the user.
import { allowanceFor, endpointOf, isAllowed } from '../access/allowances.js';
import { withdraw } from '../access/approvals.js';
import { fieldsOf } from '../access/fields.js';
import { allows, levelOf } from '../access/gate.js';
import { isGraphqlQuery } from '../access/graphql.js';
import { isMarked } from '../access/marks.js';
import { exposedAt } from '../access/private-sites.js';
import { addReceipt } from '../access/receipts.js';
import { siteOf, webOrigin } from '../access/sites.js';
import { waiveUnloadIn } from '../browser/hold-scripts.js';
import { askUser, echoesRefused, unsentLike } from './proposals.js';
import { tell } from './relays.js';
import { addPasses, byMethod, endPasses, FRAMES, toSocket } from './rules.js';
import { holdsAll } from './state.js';
import { hasEnteredBraces } from './steps.js';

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
    isPatched: !!told.isPatched,
  };
}

/** Lets a page be loaded from a site though its address has a mark. @type {(url: string, tabId?: number) => Pass} */
export const passToSite = (url, tabId) => ({
  condition: { ...FRAMES, ...(tabId && { tabIds: [tabId] }), urlFilter: `||${new URL(url).hostname}^` },
  isForMarks: true,
  endsAt: 'commit',
});

/** Opens the rules for one write, and has its page send it. @type {(relay: Relay, id: number, write: Write, wasAsked: boolean) => Promise<void>} */
async function letGo(relay, id, { kind, method, url, isPatched }, wasAsked) {
  const mark = `${PASS_MARK}${crypto.randomUUID()}`;
  // A form's fragment would show, so its pass is for any form. Like a mark, an approval holds through redirects.
  const where = wasAsked && method === 'POST' ? {} : { urlFilter: `|${new URL(url).origin}/` };
  if (kind === 'form')
    await Promise.all([
      addPasses(
        { condition: { ...FRAMES, ...byMethod(method), ...where }, endsAt: 'answer', request: { method, url }, relay },
        ...(wasAsked && !allows(url, 'read', relay.tab) ? [passToSite(url, relay.tabId)] : []),
      ),
      wasAsked && waiveUnloadIn(relay),
    ]);
  // A wrapper of the page's may try again by itself, so its pass does not wait for a redirect.
  else if (kind !== 'message')
    await addPasses({
      condition: { ...byMethod(method), urlFilter: `${mark}|` },
      endsAt: isPatched ? 'request' : 'answer',
      request: { method, url },
      mark,
      relay,
      id,
    });
  tell(relay, { id, go: true, mark, wasAsked });
}

/** Why a write must be approved, if it must. @type {(relay: Relay, write: Write) => Pick<Asking, 'leak'> | undefined} */
function objection({ tab, page }, write) {
  const { guard } = tab ?? {};
  if (!guard) return undefined;
  const [fields, isAgents] = [fieldsOf(write), guard.phase !== 'returned'];
  if (write.kind === 'form' && isAgents && levelOf(page, tab) && (write.hasEntry || isMarked(write.url, fields))) {
    if (!allows(write.url, 'read', tab)) return { leak: 'ungranted' };
    // What is entered on a private site has not been asked about.
    const sites = exposedAt(write.url).filter((site) => !exposedAt(page ?? '').includes(site));
    if (sites.length) return { leak: sites };
  }
  // A text with braces in a field named `query` would look like one.
  const mayBeQuery =
    !hasEnteredBraces(/** @type {Tab} */ (tab)) || /graphql|\bgql\b/i.test(new URL(write.url).pathname);
  const isHeld =
    unsentLike(guard, write) ||
    echoesRefused(guard, fields) ||
    (holdsAll(guard) && levelOf(page, tab) !== 'act') ||
    (isAgents && levelOf(write.url, tab) === 'propose');
  if (!isHeld || write.method === 'GET' || (mayBeQuery && isGraphqlQuery(write))) return undefined;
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

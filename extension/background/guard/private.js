// Once a private site has been read, text and addresses for any other site wait for the user.
import { exposedAt } from '../access/private-sites.js';
import { askUser } from './proposals.js';
import { textOf } from './steps.js';

const APPROVAL_MS = 5 * 60_000;

/** @type {WeakMap<Tab, { origin: string, text: string, until: number }>} The text that the user last approved for a tab. */
const approved = new WeakMap();

/**
 * What puts an input's text before the user, unless it may be entered.
 * @type {(doc: Doc, gesture: Link.Gesture) => (() => void) | undefined}
 */
export function entryHold({ tab, origin, aim }, gesture) {
  const [text, sites, last] = [textOf(gesture), exposedAt(origin), approved.get(tab)];
  if (!text || !sites.length || (last?.origin === origin && last.text === text && Date.now() < last.until))
    return undefined;
  const send = () => approved.set(tab, { origin, text, until: Date.now() + APPROVAL_MS });
  /** @type {Write} */
  const write = { kind: 'entry', method: '', url: `${origin}/`, entries: [['', aim?.isSecret ? '[secret]' : text]] };
  return () => void askUser(/** @type {GuardedTab} */ (tab), { write, page: origin, leak: sites }, { send });
}

/**
 * What puts an address before the user, unless it may be opened.
 * @type {(url: string) => ((tab: Tab, send: () => unknown) => void) | undefined}
 */
export function addressHold(url) {
  const leak = exposedAt(url);
  if (!leak.length) return undefined;
  /** @type {Asking} */
  const asking = { write: { kind: 'address', method: 'GET', url }, page: url, leak };
  return (tab, send) => void askUser(/** @type {GuardedTab} */ (tab), asking, { send });
}

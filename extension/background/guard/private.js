// Once a private site has been read, text and addresses for any other site wait for the user.
import { addressesIn } from '../access/marks.js';
import { exposedAt } from '../access/private-sites.js';
import { askUser } from './proposals.js';
import { textOf } from './steps.js';

const APPROVAL_MS = 5 * 60_000;

/** @type {WeakMap<Tab, { origin: string, text: string, until: number }>} The text that the user last approved for a tab. */
const approved = new WeakMap();

/** A private site's own redirect or link could carry its contents to an address in the text. @type {(address: string, text: string) => string[]} */
const exposedBy = (address, text) => [...new Set([address, ...addressesIn(text)].flatMap(exposedAt))];

/**
 * What puts an input's text before the user, unless it may be entered.
 * @type {(doc: Doc, gesture: Link.Gesture) => (() => void) | undefined}
 */
export function entryHold({ tab, origin, aim }, gesture) {
  const [text = '', last] = [textOf(gesture), approved.get(tab)];
  const sites = exposedBy(origin, text);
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
  const leak = exposedBy(url, url.slice(new URL(url).origin.length));
  if (!leak.length) return undefined;
  /** @type {Asking} */
  const asking = { write: { kind: 'address', method: 'GET', url }, page: url, leak };
  return (tab, send) => void askUser(/** @type {GuardedTab} */ (tab), asking, { send });
}

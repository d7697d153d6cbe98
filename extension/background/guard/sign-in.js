// A password that the browser has filled in is used only with the user's consent.
import { isAllowed, signInAllowance } from '../access/allowances.js';
import { addReceipt } from '../access/receipts.js';
import { askUser } from './proposals.js';

const APPROVAL_MS = 5 * 60_000;

/** @type {WeakMap<Doc, { field: number, until: number }>} The field whose use the user last approved in a document. */
const approved = new WeakMap();

/** What puts the use of a saved password before the user, unless it may be used. @type {(doc: Doc, password: SavedPassword, agent: string) => (() => void) | undefined} */
export function signInHold(doc, { field }, agent) {
  const [{ tab, origin }, last] = [doc, approved.get(doc)];
  if (last?.field === field && Date.now() < last.until) return undefined;
  if (isAllowed(signInAllowance(origin))) {
    addReceipt({ address: origin, agent, kind: 'allowed', text: `the saved password for ${origin}/`, isRoutine: true });
    return undefined;
  }
  const send = () => approved.set(doc, { field, until: Date.now() + APPROVAL_MS });
  /** @type {Write} */
  const write = { kind: 'signIn', method: '', url: `${origin}/` };
  return () => void askUser(/** @type {GuardedTab} */ (tab), { write, page: origin }, { send });
}

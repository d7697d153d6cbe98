// What agents read, entered and sent, for the user's eyes. No call from the host reads it.
import { announceView } from '../base/view-events.js';
import { maskByName } from './fields.js';
import { maskerFor } from './redact.js';
import { siteOf, webOrigin } from './sites.js';
import { database, settings } from './store.js';

export const MOST_RECEIPTS = 5000;
const MOST_FIELDS = 20;
const LONGEST_TEXT = 500;
/** What is routine, such as reading one page again, is noted once in this time. */
const ROUTINE_MS = 5 * 60_000;

const transact = database('browser-bridge-receipts', 'relaxed', { autoIncrement: true });
/** @type {Map<string, number>} */
const noted = new Map();
let revision = 0;

/** Changes whenever the receipts do. */
export const receiptsRevision = () => revision;

function announce() {
  revision++;
  announceView();
}

/**
 * `address` is that of the page. Secrets are masked here, so that none reaches the disk.
 * @type {(receipt: Pick<Receipt, 'agent' | 'kind' | 'text'> & { address?: string, fields?: Field[], isRoutine?: boolean }) => void}
 */
export function addReceipt({ address, agent, kind, text, fields = [], isRoutine }) {
  const origin = webOrigin(address);
  if (!settings().receipts || !origin) return;
  const key = JSON.stringify([origin, agent, kind, text]);
  if (isRoutine && Date.now() - (noted.get(key) ?? 0) < ROUTINE_MS) return;
  if (noted.size > 500) noted.clear();
  if (isRoutine) noted.set(key, Date.now());
  const masker = maskerFor(undefined, { isTraffic: true });
  /** @type {(whole: string) => string} */
  const kept = (whole) => {
    // The masker leaves the name in an address, which may itself be a token.
    const masked = masker
      .mask(whole.slice(0, 4 * LONGEST_TEXT).toWellFormed())
      .replace(/\/\/[^\s/]*:[^\s/]*@/g, '//[secret]@');
    return masked.length > LONGEST_TEXT ? `${masked.slice(0, LONGEST_TEXT)}…` : masked;
  };
  /** @type {Field[]} */
  const shown = maskByName(fields.slice(0, MOST_FIELDS)).map(([name, value]) => [kept(name), kept(value)]);
  if (fields.length > MOST_FIELDS) shown.push(['…', `${fields.length - MOST_FIELDS} more fields`]);
  /** @type {Receipt} */
  const receipt = {
    time: new Date().toISOString(),
    site: siteOf(origin),
    agent,
    kind,
    text: kept(text),
    fields: shown,
  };
  transact('readwrite', (store) => {
    const adding = store.add(receipt);
    adding.onsuccess = () => store.delete(IDBKeyRange.upperBound(Number(adding.result) - MOST_RECEIPTS));
    return adding;
  }).then(announce, () => {});
}

/** The newest first. @type {() => Promise<Receipt[]>} */
export const readReceipts = async () => (await transact('readonly', (store) => store.getAll())).reverse();

export async function clearReceipts() {
  noted.clear();
  await transact('readwrite', (store) => store.clear());
  announce();
}

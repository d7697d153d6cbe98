// What the user decided, kept in IndexedDB: page scripts can write `storage.local`, but cannot reach this.
// The permission `unlimitedStorage` keeps the browser from evicting it.
import { randomName } from '../base/session.js';

/** @type {Stored} */
let stored = {
  version: 1,
  profile: randomName(8),
  name: null,
  grants: [],
  denied: [],
  private: [],
  privateRead: { origins: [], windows: [] },
  allowances: [],
  receipts: true,
  stopped: false,
  enabled: true,
  debugger: true,
  wake: false,
  wakeCovered: true,
  guideStep: 0,
  guideShown: false,
  reloadedFor: null,
};

/** Fires `change` whenever what agents may do may have changed. */
export const accessEvents = new EventTarget();
export const announceChange = () => void accessEvents.dispatchEvent(new Event('change'));

/**
 * A database with one store. Returns what runs a transaction on it.
 * @type {(name: string, durability: IDBTransactionDurability, shape?: IDBObjectStoreParameters) => (mode: IDBTransactionMode, use: (store: IDBObjectStore) => IDBRequest) => Promise<any>}
 */
export function database(name, durability, shape) {
  /** @type {Promise<IDBDatabase> | undefined} */
  let opened;
  return async (mode, use) => {
    opened ??= new Promise((resolve, reject) => {
      const opening = indexedDB.open(name, 1);
      opening.onupgradeneeded = () => opening.result.createObjectStore('state', shape);
      opening.onsuccess = () => resolve(opening.result);
      opening.onerror = () => reject(opening.error);
    });
    const transaction = (await opened).transaction('state', mode, { durability });
    const request = use(transaction.objectStore('state'));
    return new Promise((resolve, reject) => {
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
    });
  };
}

const transact = database('browser-bridge', 'strict');

/** @type {() => Readonly<Stored>} */
export const settings = () => stored;

/** The only writer. A change holds at once, before it is saved. @type {(changes: Partial<Stored>) => Promise<void>} */
export async function update(changes) {
  stored = { ...stored, ...changes };
  announceChange();
  await transact('readwrite', (store) => store.put(stored, 'consent'));
}

export async function loadSettings() {
  const found = await transact('readonly', (store) => store.get('consent'));
  if (found) stored = { ...stored, ...found };
  else await update({});
}

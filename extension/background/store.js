// What the user decided, kept in IndexedDB: page scripts can write `storage.local`, but cannot reach this.

const VERSION = 1;

/** @type {() => Stored} */
const defaults = () => ({
  version: VERSION,
  profile: randomName(8),
  name: null,
  grants: [],
  denied: [],
  stopped: false,
  enabled: true,
  debugger: true,
  wake: false,
  guideStep: 0,
  guideShown: false,
  reloadedFor: null,
});

/** @type {(length: number) => string} */
export function randomName(length) {
  const letters = 'abcdfghjkmnpqrsuvwxyz';
  return [...crypto.getRandomValues(new Uint16Array(length))].map((value) => letters[value % letters.length]).join('');
}

/** @type {Promise<IDBDatabase> | undefined} */
let database;

/** @type {(mode: IDBTransactionMode, use: (store: IDBObjectStore) => IDBRequest) => Promise<any>} */
async function transact(mode, use) {
  database ??= new Promise((resolve, reject) => {
    const opening = indexedDB.open('browser-bridge', 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore('state');
    opening.onsuccess = () => resolve(opening.result);
    opening.onerror = () => reject(opening.error);
  });
  const transaction = (await database).transaction('state', mode, { durability: 'strict' });
  const request = use(transaction.objectStore('state'));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

/** @type {(stored: Stored) => Promise<void>} */
export const save = (stored) => transact('readwrite', (store) => store.put(stored, 'consent'));

/** @type {() => Promise<Stored>} */
export async function load() {
  const found = await transact('readonly', (store) => store.get('consent'));
  const stored = { ...defaults(), ...found };
  if (!found) await save(stored);
  return stored;
}

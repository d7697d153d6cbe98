// The sites that the user has marked private, and which of them agents have read. It holds for all agents alike.
import { saveSession, session } from '../base/session.js';
import { announceView } from '../base/view-events.js';
import { denialCovers, webOrigin } from './sites.js';
import { settings, update } from './store.js';

const MOST_READ = 2000;

/** @type {(site: string, address: string | undefined) => boolean} */
const covers = (site, address) => [webOrigin(address)].some((origin) => origin && denialCovers(site, origin));

/** @type {(address: string | undefined) => boolean} */
const isPrivate = (address) => settings().private.some((site) => covers(site, address));

/** Every site is noted, since the user may mark one private after it was read. @type {(origins: string[]) => void} */
export function noteRead(origins) {
  const fresh = origins.filter((origin) => !session.read.includes(origin));
  if (!fresh.length) return;
  session.read = [...session.read, ...fresh].filter(
    (origin, at, all) => all.length - at <= MOST_READ || isPrivate(origin),
  );
  saveSession();
  announceView();
  if (fresh.some(isPrivate)) keepRead();
}

const windowIds = async () => (await chrome.windows.getAll()).flatMap(({ id }) => id ?? []);

/** A reload of the extension empties its session, but leaves agents with what they have read. */
export async function keepRead() {
  const windows = await windowIds();
  await update({ privateRead: { origins: session.read.filter(isPrivate), windows } });
}

/** After what may be the extension's reload. Its windows tell that it is the same run of the browser. */
export async function restoreRead() {
  const { origins, windows } = settings().privateRead;
  if (origins.length && (await windowIds()).some((id) => windows.includes(id))) noteRead(origins);
}

export const privateRead = () =>
  settings().private.filter((site) => session.read.some((origin) => covers(site, origin)));

/** @type {(address: string) => boolean} */
export const isUnreadPrivate = (address) =>
  settings().private.some((site) => covers(site, address) && !privateRead().includes(site));

/** The private sites whose contents could reach an address. @type {(address: string) => string[]} */
export const exposedAt = (address) => privateRead().filter((site) => !covers(site, address));

export function forgetRead() {
  session.read = [];
  saveSession();
  return keepRead();
}

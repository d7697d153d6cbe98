// The calls that get a file out of the browser.
import { isFile, mimeOf } from '../access/file-types.js';
import { webOrigin } from '../access/sites.js';
import { Refusal } from '../base/refusal.js';
import { docById } from '../browser/documents.js';
import { bodyOf, fetchAdmitted } from '../browser/fetching.js';
import { matchFrames } from '../browser/frame-ids.js';
import { documentOf } from '../browser/frames.js';
import { base64Of } from '../browser/picture.js';
import { print } from '../browser/print.js';
import { callPage } from '../browser/scripting.js';
import { logOf } from './fact-log.js';
import { lastWatchOf } from './watch.js';

const PIECE = 3 << 20;
const KEPT_MS = 120_000;

/** @typedef {{ tab: Tab, state: TabState, limit: number }} Asking */
/** @type {Map<number, { tab: Tab, blob: Blob, origins: string[] }>} */
const files = new Map();
let lastFile = 0;

/** @type {(tab: Tab, number: number, job: Job) => { blob: Blob }} */
function admitted(tab, number, job) {
  const file = files.get(number);
  if (file?.tab.id !== tab.id) throw new Refusal('timeout', 'the file was kept too long', 'try again');
  for (const origin of file.origins) job.require(origin, 'read', { isKnown: true });
  return file;
}

/**
 * A `blob:` address works only in the page that made it.
 * @type {(asking: Asking, source: { url: string, doc?: Doc }, permission: Permission, job: Job) => Promise<Response>}
 */
async function respond({ tab, limit }, { url, doc }, permission, job) {
  if (url.startsWith('data:')) return fetch(url);
  if (url.startsWith('blob:') && doc) return fetch((await callPage(doc, 'blob', { url, limit }, job)).address);
  if (!/^https?:/.test(url)) throw new Refusal('wrong_target', 'that address is not of a file', 'click it');
  // The worker has only the default container's cookies.
  if (/^firefox-container/.test(Reflect.get(await chrome.tabs.get(tab.tabId), 'cookieStoreId') ?? ''))
    throw new Refusal(
      'unsupported',
      'the session of a container tab cannot fetch a file',
      'click a link that downloads it',
    );
  const admit = (/** @type {string} */ address) => {
    for (const needed of new Set([permission, /** @type {const} */ ('read')]))
      job.require(address, needed, { isKnown: true });
  };
  return fetchAdmitted(url, admit, job.signal);
}

/** @type {(asking: Asking, blob: Blob, mime: string, job: Job) => Link.Fetched} */
function keep({ tab, state: { title = '', url = '' } }, blob, mime, job) {
  const file = ++lastFile;
  files.set(file, { tab, blob, origins: job.readOrigins });
  setTimeout(() => files.delete(file), KEPT_MS);
  return { file, size: blob.size, mime, title, url };
}

/** The address of a tab's or an element's file. @type {(asking: Asking, key: Link.NodeKey | null | undefined, job: Job) => Promise<PageCalls['source']['result'] & { doc?: Doc }>} */
async function sourceOf({ tab, state }, key, job) {
  if (!key) return documentOf(tab, state, job);
  const doc = docById(tab, key.doc);
  const { url, frame } = await callPage(doc, 'source', { id: key.id }, job);
  // A frame may have moved on from the address that its element gives.
  const [matched] = await matchFrames(doc, frame ? [frame] : [], job);
  return { url: webOrigin(matched?.url) ? (matched.url ?? url) : url, frame, doc };
}

/** @type {(what: string, mime: string) => Refusal} */
const noFile = (what, mime) =>
  new Refusal(
    'wrong_target',
    `${what} ${mime || 'no type'}, which counts as a page or an API's answer and not a file, since saving masks nothing`,
    'open it and read it; if it asks for a sign-in, hand over to the user',
  );

/** @satisfies {Partial<Operations>} */
export const fileOperations = {
  async print(args, job) {
    return keep(args, await bodyOf(await print(args.tab, job), args.limit), 'application/pdf', job);
  },

  async fetchPdf(args, job) {
    const source = await sourceOf(args, args.frame, job);
    if (args.frame ? !source.frame : source.mime !== 'application/pdf')
      throw new Refusal('wrong_target', 'there is no PDF', 'observe the tab again');
    const blob = await bodyOf(await respond(args, source, 'read', job), args.limit);
    if (!(await blob.slice(0, 1024).text()).includes('%PDF-'))
      throw new Refusal('unreadable', 'its address gives no PDF when it is asked again', 'take a screenshot');
    return keep(args, blob, 'application/pdf', job);
  },

  async fetchFile(args, job) {
    const source = await sourceOf(args, args.source, job);
    if (source.doc) job.require(source.doc.origin, 'act', { isKnown: true });
    if (source.mime !== undefined && !isFile(source.mime, false)) throw noFile('the tab shows', source.mime);
    const response = await respond(args, source, 'act', job);
    const mime = mimeOf(response.headers.get('content-type'));
    const isMeant =
      /^(data|blob):/.test(source.url) || /^\s*attachment/i.test(response.headers.get('content-disposition') ?? '');
    if (isFile(mime, isMeant)) return keep(args, await bodyOf(response, args.limit), mime, job);
    response.body?.cancel();
    throw noFile('the address gives', mime);
  },

  async readFile({ tab, file, offset }, job) {
    const kept = admitted(tab, file, job);
    const piece = kept.blob.slice(offset, offset + PIECE);
    // What it came from is still needed, for masking its text.
    if (offset + PIECE >= kept.blob.size) kept.blob = new Blob();
    return { data: await base64Of(piece) };
  },

  async maskText({ tab, file, text }, job) {
    admitted(tab, file, job);
    return { text };
  },

  async downloads({ tab }, job) {
    await lastWatchOf(tab)?.surveyTab(job);
    const items = (await Promise.all([...logOf(tab).downloads].map((id) => chrome.downloads.search({ id })))).flat();
    const granted = items.filter(({ url, finalUrl = url, state }) => {
      const isOfPage = finalUrl.startsWith('data:');
      return state !== 'interrupted' && (isOfPage || (job.allows(finalUrl, 'act') && job.allows(finalUrl, 'read')));
    });
    const downloads = granted.map(({ url, finalUrl = url, state, filename, mime: type }) => {
      const [mime, isWhole] = [mimeOf(type), state === 'complete'];
      // A link can ask for any address to be downloaded, so only the page's own files count as meant.
      const isHanded = isWhole && isFile(mime, !/^https?:/.test(finalUrl));
      return { path: isHanded ? filename : undefined, shownPath: filename, mime, isWhole };
    });
    return { downloads };
  },
};

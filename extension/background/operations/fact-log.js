// Each tab's bounded log of facts, which outlives the action that began it. host/src/action/facts.rs reads it.
import { concealPart, maskerFor } from '../access/redact.js';
import { docFrom } from '../browser/documents.js';

const MOST_FACTS = 4000;

/** @typedef {(job: Job) => Link.Happening | undefined} Teller What an agent may know of a fact, by the grants at the time of reading. */

/** Numbers are never used again, so a cursor stays good after its log has been dropped. */
let lastNumber = 0;
/** @type {Map<string, FactLog>} */
const logs = new Map();

export class FactLog {
  /** @type {(Omit<Link.Fact, 'what'> & { tell: Teller })[]} */
  #entries = [];
  #droppedUpTo = 0;
  /** @type {WeakMap<Doc, number>} */
  #heardUpTo = new WeakMap();
  /** @type {PromiseWithResolvers<void>} */
  #news = Promise.withResolvers();
  /** The latest action. */
  action = 0;
  /** @type {Map<string, number>} The addresses that actions have made pages ask for, as a download or a new tab may show. */
  asked = new Map();
  /** @type {Set<number>} The downloads that actions have led to. */
  downloads = new Set();

  /** @param {Link.Happening | Teller} what @param {Partial<Omit<Link.Fact, 'what'>>} [more] */
  add(what, more) {
    const tell = typeof what === 'function' ? what : () => what;
    const trace = { action: this.action, through: [/** @type {const} */ ('unknown')] };
    this.#entries.push({ at: Date.now(), trace, ...more, number: ++lastNumber, tell });
    if (this.#entries.length > MOST_FACTS)
      this.#droppedUpTo = this.#entries.splice(0, MOST_FACTS / 4).pop()?.number ?? 0;
    this.stir();
  }

  /** A document's facts come by its port and with its answers, so some come twice. @param {Doc} doc @param {PageFact[]} facts */
  addFrom(doc, facts) {
    for (const { number, at, trace, what } of facts) {
      if (number <= this.heardUpTo(doc)) continue;
      this.#heardUpTo.set(doc, number);
      /** @type {Link.Happening | undefined} */
      const told =
        what.kind === 'copied'
          ? { kind: 'copied', text: concealPart(doc.tab, what.copy) ?? Bridge.masker.MASK }
          : this.#noteAddress(what, trace);
      /** @type {Teller} */
      const tell = (job) => {
        if (!job.allows(doc.origin, 'read')) return undefined;
        // An error or a tool's answer may quote what was sent, so it is masked as traffic is.
        const mask = (/** @type {string} */ text) => maskerFor(doc.tab.id, { isTraffic: true }).mask(text);
        if (told?.kind === 'threw')
          return { ...told, message: job.allows(doc.origin, 'inspect') ? mask(told.message ?? '') : undefined };
        if (told?.kind === 'tool') return { ...told, answer: told.answer && mask(told.answer) };
        return told?.kind === 'fetched' && told.complaint ? { ...told, complaint: mask(told.complaint) } : told;
      };
      if (told) this.add(tell, { at, trace, doc: doc.id });
    }
  }

  /** Where a page goes is kept here, since it may be an ungranted site. @param {Exclude<PageFact['what'], { kind: 'copied' }>} what @param {Link.Trace} trace @returns {Link.Happening | undefined} */
  #noteAddress(what, { action, through: [root] }) {
    if (what.kind !== 'made' && what.kind !== 'saving' && what.kind !== 'leaving') return what;
    if (this.asked.size > 100) this.asked.clear();
    if (/^(input|focus|unknown)$/.test(root)) this.asked.set(what.url, action);
    return what.kind === 'made' ? undefined : { kind: what.kind };
  }

  /** @param {Doc} doc */
  heardUpTo(doc) {
    return this.#heardUpTo.get(doc) ?? 0;
  }

  /** Wakes the readers. */
  stir() {
    this.#news.resolve();
    this.#news = Promise.withResolvers();
  }

  get stirred() {
    return this.#news.promise;
  }

  /** @param {number} cursor */
  hasNews(cursor) {
    return (this.#entries.at(-1)?.number ?? 0) > cursor;
  }

  /** @param {number} cursor @param {Job} job @returns {Link.Log} */
  read(cursor, job) {
    const facts = this.#entries.flatMap(({ tell, ...fact }) => {
      const what = fact.number > cursor && tell(job);
      return what ? [{ ...fact, what }] : [];
    });
    return { facts, cursor: lastNumber, hasGap: cursor < this.#droppedUpTo, now: Date.now() };
  }
}

/** @type {(tab: Tab) => FactLog} */
export function logOf(tab) {
  const log = logs.get(tab.id) ?? new FactLog();
  logs.set(tab.id, log);
  return log;
}

/** @type {(tab: Tab) => void} */
export const dropLog = (tab) => void logs.delete(tab.id);

/** @type {WeakMap<chrome.runtime.Port, Doc>} A page's last facts may come after it has been left. */
const speakers = new WeakMap();

/** @type {(port: chrome.runtime.Port, message: { doc: number, facts: PageFact[] }) => void} */
export function hearPage(port, { doc: id, facts }) {
  const doc = speakers.get(port) ?? docFrom(port.sender ?? {}, id);
  if (!doc) return;
  speakers.set(port, doc);
  logs.get(doc.tab.id)?.addFrom(doc, facts);
}

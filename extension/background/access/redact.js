// Redacts what goes to the host. A page masks its own secrets, but they also turn up in its requests, its frames and
// the page after it. So the worker keeps them, in memory only.
import './masking.js';
import { allows } from './gate.js';
import { maskByKey } from './keyed-values.js';

const MOST_KEPT = 64;
const MOST_TOKENS = 200;

/** @typedef {ReturnType<typeof Bridge.masker.create>} Masker */
/** @type {Map<string, { text: string, isEntered: boolean, isPageLeft: boolean }[]>} Each tab's secrets, the newest first. */
const secretsByTab = new Map();
/** @type {Map<string, Map<string, string>>} Each tab's tokens that only their labels gave away, with their origins. */
const tokensByTab = new Map();

/** @type {(doc: Doc, told: Pick<PageAnswer, 'secrets' | 'entered' | 'tokens'>) => void} */
export function rememberSecrets({ tab: { id }, origin }, { secrets, entered, tokens }) {
  const all = tokensByTab.get(id) ?? new Map();
  for (const token of tokens) all.set(token, origin);
  tokensByTab.set(id, all.size > MOST_TOKENS ? new Map([...all].slice(-MOST_TOKENS)) : all);
  const known = secretsByTab.get(id) ?? [];
  const isEntered = (/** @type {string} */ text) =>
    entered.includes(text) || known.some((old) => old.isEntered && old.text === text);
  const older = known.filter(({ text }) => !secrets.includes(text));
  const newer = secrets.map((text) => ({ text, isEntered: isEntered(text), isPageLeft: false })).reverse();
  secretsByTab.set(id, [...newer, ...older].slice(0, MOST_KEPT));
}

/** @type {(tab: Tab) => void} */
export function notePageLeft({ id }) {
  for (const secret of secretsByTab.get(id) ?? []) secret.isPageLeft = true;
}

/** @type {(tab: Tab) => void} */
export function forgetSecrets({ id }) {
  secretsByTab.delete(id);
  tokensByTab.delete(id);
}

/**
 * With one tab's secrets, or for a call that names no tab with those of all. In traffic it also masks values by their
 * keys. One that `reveals` shows tokens.
 * @type {(tab?: string, options?: { isTraffic?: boolean, reveals?: boolean }) => Masker}
 */
export function maskerFor(tab, { isTraffic, reveals } = {}) {
  const known = tab ? (secretsByTab.get(tab) ?? []) : [...secretsByTab.values()].flat();
  // On a later page, a short number or a plain word is more likely to be the name of something else.
  const texts = known.flatMap(({ text, isPageLeft }) =>
    isTraffic || !isPageLeft || Bridge.masker.isDistinct(text) ? text : [],
  );
  const entered = known.flatMap(({ text, isEntered }) => (isEntered ? text : []));
  const tokens = (tab ? [tokensByTab.get(tab) ?? []] : [...tokensByTab.values()])
    .flatMap((all) => [...all])
    .flatMap(([token, origin]) => (isTraffic || !allows(origin, 'reveal') ? token : []));
  const masker = Bridge.masker.create(texts, { isTraffic, entered, tokens, reveals });
  // Keys come first, since a mask in place of a number would keep JSON from being parsed.
  return isTraffic ? { ...masker, mask: (text) => masker.mask(maskByKey(text)) } : masker;
}

/** Masks every string that the shape does not call structural. @type {(part: any, shape: Shape | undefined, masker: Masker) => any} */
export function redact(part, shape, masker) {
  if (shape === 'structural' || !part) return part;
  const { json, items, fields } = typeof shape === 'object' ? shape : {};
  if (typeof part === 'string') {
    // The host's parser refuses lone surrogates.
    if (!json) return masker.mask(part.toWellFormed());
    return masker.mayMaskIn(part)
      ? JSON.stringify(JSON.parse(part).map((/** @type {unknown} */ row) => redact(row, json, masker)))
      : part;
  }
  if (typeof part !== 'object') return part;
  if (Array.isArray(part)) return part.map((item, at) => redact(item, items ? items[at] : shape, masker));
  const entries = Object.entries(part).map(([key, value]) =>
    shape === 'untyped'
      ? [redact(key, shape, masker), redact(value, shape, masker)]
      : [key, redact(value, fields && Object.hasOwn(fields, key) ? fields[key] : undefined, masker)],
  );
  return Object.fromEntries(entries);
}

/** A text, unless what it was cut from holds a secret that its page does not know. @type {(tab: Tab, part?: Excerpt) => string | undefined} */
export const concealPart = (tab, part) =>
  part && maskerFor(tab.id, { reveals: true }).mask(part.around) === part.around ? part.text : undefined;

/**
 * A field's contents for the host. A masked value could not be compared with the entered text there, so only the
 * page's own comparison is passed on.
 * @type {(tab: Tab, contents?: PageContents) => Link.Contents | undefined}
 */
export function concealContents(tab, contents) {
  if (contents?.kind !== 'text') return contents;
  const { value, comparison } = contents;
  return maskerFor(tab.id).mask(value) === value ? { kind: 'text', value } : { kind: 'secret', ...comparison };
}

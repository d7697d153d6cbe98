// Redacts what goes to the host. A page masks its own secrets, but they also turn up in its requests, its frames and
// the page after it. So the worker keeps them, in memory only.
import '../../shared/namespace.js';
import '../../shared/secret-names.js';
import '../../shared/masker.js';

const MOST_KEPT = 64;

/** @typedef {ReturnType<typeof Bridge.masker.create>} Masker */
/** @type {Map<string, { text: string, isEntered: boolean, isPageLeft: boolean }[]>} Each tab's secrets, the newest first. */
const secretsByTab = new Map();

/** @type {(tab: Tab, told: Pick<PageAnswer, 'secrets' | 'entered'>) => void} */
export function rememberSecrets({ id }, { secrets, entered }) {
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
export const forgetSecrets = ({ id }) => void secretsByTab.delete(id);

/** With one tab's secrets, or for a call that names no tab with those of all. @type {(tab?: string, isTraffic?: boolean) => Masker} */
export function maskerFor(tab, isTraffic) {
  const known = tab ? (secretsByTab.get(tab) ?? []) : [...secretsByTab.values()].flat();
  // On a later page, a short number or a plain word is more likely to be the name of something else.
  const texts = known.flatMap(({ text, isPageLeft }) =>
    isTraffic || !isPageLeft || Bridge.masker.isDistinct(text) ? text : [],
  );
  const entered = known.flatMap(({ text, isEntered }) => (isEntered ? text : []));
  return Bridge.masker.create(texts, { isTraffic, entered });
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

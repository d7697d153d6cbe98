// A page masks its own secrets, but they also turn up in its requests, its frames and the page after it.
// So the worker keeps them, in memory only, and masks them once more in all that it tells the host of that tab.

const MASK = '[secret]';
const MOST_KEPT = 64;
/** The parts of a result that hold what a page wrote. */
const WRITTEN = new Set(
  'url title text address message errors caused uncaused doubtful sent received source'.split(' '),
);

/** @type {Map<string, Set<string>>} */
const secretsByTab = new Map();

/** @type {(tab: string, secrets: string[]) => void} */
export function noteSecrets(tab, secrets) {
  if (!secrets.length) return;
  const all = [...(secretsByTab.get(tab) ?? []), ...secrets.map((secret) => secret.toWellFormed())];
  secretsByTab.set(tab, new Set([...new Set(all.reverse())].slice(0, MOST_KEPT).reverse()));
}

/** @type {(tab: string) => void} */
export const forgetSecrets = (tab) => void secretsByTab.delete(tab);

/** Each way in which a page writes a text, with the longest first. @type {(secrets: string[]) => string[]} */
const formsOf = (secrets) =>
  [
    ...new Set(
      secrets.flatMap((secret) => [
        secret,
        secret.replace(/\s+/g, ' '),
        JSON.stringify(secret).slice(1, -1),
        encodeURI(secret),
        encodeURIComponent(secret),
        new URLSearchParams({ v: secret }).toString().slice(2),
      ]),
    ),
  ]
    .filter((form) => form.trim())
    .sort((a, b) => b.length - a.length);

/** @type {(text: string, forms: string[]) => string} */
const mask = (text, forms) => forms.reduce((clean, form) => clean.replaceAll(form, MASK), text);

/** @type {(json: string, forms: string[]) => string} */
function maskRows(json, forms) {
  if (!forms.some((form) => json.includes(form))) return json;
  const rows = JSON.parse(json);
  for (const row of rows) {
    row[3] = mask(row[3], forms);
    for (const key of ['value', 'href']) if (row[5]?.[key]) row[5][key] = mask(row[5][key], forms);
  }
  return JSON.stringify(rows);
}

/** @type {(part: any, key: string, forms: string[]) => any} */
function maskPart(part, key, forms) {
  if (typeof part === 'string')
    return key === 'rows' ? maskRows(part, forms) : WRITTEN.has(key) ? mask(part, forms) : part;
  if (Array.isArray(part)) return part.map((item) => maskPart(item, key, forms));
  if (!part || typeof part !== 'object') return part;
  return Object.fromEntries(Object.entries(part).map(([name, inner]) => [name, maskPart(inner, name, forms)]));
}

/**
 * Masking a plain word wherever it stands would only point it out, except in the page's traffic.
 * @type {<T>(tab: string, result: T, isTraffic?: boolean) => T}
 */
export function withoutEchoes(tab, result, isTraffic = false) {
  const secrets = [...(secretsByTab.get(tab) ?? [])].filter((secret) => isTraffic || !/^\p{Ll}+$/u.test(secret));
  return secrets.length ? maskPart(result, '', formsOf(secrets)) : result;
}

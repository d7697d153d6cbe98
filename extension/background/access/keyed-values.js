// Masks values by their keys in what a page sends, receives or logs: JSON, forms, XML, and texts with pieces of those.
import './masking.js';

const { MASK } = Bridge.masker;
const { isSecretKey, isCertainKey, isPossibleKey } = Bridge.secretNames;
const DEEPEST = 100;
const LONGEST_ELEMENT = 20_000;
const SCALAR = /"(?:[^"\\]|\\.)*(?:"|\\?$)|-?\d[\d.eE+-]*/gs;
const FORM = /^[^\s=&<{"]+=[^\s&]*(?:&[^\s&]*)*$/;
const PART = /( name="([^"]{1,200})"\r?\n(?:.+\r?\n){0,3}\r?\n)[\s\S]+?(?=\r?\n--|$)/g;
const START_TAG = /<([\w:.-]{1,80})(\s[^<>]{0,4000})?>/g;
const NAMING = /\s(?:name|key|id)=["']([^"']*)/i;
const HOLDING = /(\s(?:value|content)=)("[^"]+"|'[^']+')/i;
const KEY = /(?<![\w%[\]-])([\w%[\]-]{1,80})\\?["']?\s{0,3}([=:])\s{0,3}/g;
const STRING = /"(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)*'?|\\"(?:[^\\]|\\\\\\?.|\\[^"])*(?:\\")?|\[[^[\]{}]*\]/y;
/** Without quotes, a value ends with its parameter, or where the next member of an object or the next line begins. */
const BARE = {
  '=': /[^&\s"]+/y,
  ':': /(?:true|false|null)\b|(?![[{])[^\r\n]+?(?=, ?["']?[\w-]{1,80}["']?:| ?\}{1,9} ?(?:,|$)|$)/my,
};

/** `isSecret` says that it stands under a secret's key. @type {(value: any, isSecret: boolean, depth: number) => unknown} */
function maskJson(value, isSecret, depth) {
  if (value === null || value === '' || typeof value === 'boolean') return value;
  if (depth > DEEPEST) return MASK;
  if (typeof value === 'string') return isSecret ? MASK : maskByKey(value, depth + 1);
  if (Array.isArray(value)) {
    const isPair =
      value.length === 2 && typeof value[0] === 'string' && /^[\w-]{2,40}$/.test(value[0]) && isSecretKey(value[0]);
    return value.map((item, at) => maskJson(item, isSecret || (isPair && at === 1), depth + 1));
  }
  const name = value.name ?? value.key;
  const members = Object.entries(value).map(([key, part]) => {
    const isNamed = key === 'value' && typeof name === 'string' && isSecretKey(name);
    const isKey = typeof part === 'string' && isPossibleKey(key) && Bridge.tokens.isOpaque(part);
    // A session or an `auth` has members that are no secrets, and names its own.
    const holdsObject = [part].flat().some((item) => item?.constructor === Object) && !/credential/i.test(key);
    return [
      key,
      maskJson(part, isSecret || isNamed || isKey || (holdsObject ? isCertainKey : isSecretKey)(key), depth + 1),
    ];
  });
  return Object.fromEntries(members);
}

/** Undefined if it is not JSON. @type {(text: string, depth: number) => string | undefined} */
function maskJsonText(text, depth) {
  // A number is parsed as a marked string, since it could otherwise be rounded.
  const marked = text.replace(SCALAR, (scalar) => (scalar[0] === '"' ? scalar : `"\\u0000${scalar}"`));
  try {
    const parsed = JSON.parse(marked);
    const masked = JSON.stringify(maskJson(parsed, false, depth));
    return masked === JSON.stringify(parsed) ? text : masked.replace(/(?<!\\)"\\u0000([\d.eE+-]+)"/g, '$1');
  } catch {
    return undefined;
  }
}

/** @type {(pair: string, depth: number) => string} */
function maskPair(pair, depth) {
  const [[key, value] = ['', '']] = new URLSearchParams(pair);
  const masked = value && isSecretKey(key) ? MASK : maskByKey(value, depth + 1);
  return masked === value ? pair : `${pair.split('=')[0]}=${masked === MASK ? MASK : encodeURIComponent(masked)}`;
}

/** An element is secret by its own name, or by the one that an attribute gives it. @type {(text: string) => string} */
function maskElements(text) {
  let [clean, from] = ['', 0];
  for (const { 0: tag, 1: name, 2: attributes = '', index } of text.matchAll(START_TAG)) {
    const [given = '', start] = [attributes.match(NAMING)?.[1], index + tag.length];
    const isCertain = isCertainKey(Bridge.secretNames.wordsOf(name)) || isCertainKey(given);
    // In HTML, `code` is a kind of text.
    if (index < from || !(isCertain || (isSecretKey(name) && name !== 'code') || isSecretKey(given))) continue;
    const end = tag.endsWith('/>') ? start : start + text.slice(start, start + LONGEST_ELEMENT).indexOf(`</${name}>`);
    const isMasked = end > start && ((isCertain && !given) || !/<(?!!\[CDATA)/.test(text.slice(start, end)));
    clean += text.slice(from, index) + tag.replace(HOLDING, `$1"${MASK}"`) + (isMasked ? MASK : '');
    from = isMasked ? end : start;
  }
  return clean + text.slice(from);
}

/** @type {(text: string) => string} */
function maskLoose(text) {
  let [clean, from] = ['', 0];
  for (const { 0: lead, 1: key, 2: sign, index } of text.matchAll(KEY)) {
    if (index < from || !isSecretKey(key)) continue;
    const [start, bare] = [index + lead.length, BARE[/** @type {'=' | ':'} */ (sign)]];
    STRING.lastIndex = bare.lastIndex = start;
    const [value = ''] = (!text.startsWith(MASK, start) && STRING.exec(text)) || bare.exec(text) || [];
    const [quote] = value.match(/^\\?["']|^/) ?? [''];
    if (value === quote + quote || /^(true|false|null)$/.test(value)) continue;
    [clean, from] = [clean + text.slice(from, start) + quote + MASK + quote, start + value.length];
  }
  return clean + text.slice(from);
}

/** @type {(text: string, depth?: number) => string} */
export function maskByKey(text, depth = 0) {
  if (!/[=:<]/.test(text)) return text;
  if (depth > DEEPEST) return MASK;
  const json = /^\s*[[{]/.test(text) ? maskJsonText(text, depth) : undefined;
  if (json !== undefined) return json;
  if (FORM.test(text) && !/^[^=]*[?/]/.test(text))
    return text
      .split('&')
      .map((pair) => maskPair(pair, depth))
      .join('&');
  return maskLoose(maskElements(text.replace(PART, (part, head, name) => (isSecretKey(name) ? head + MASK : part))));
}

// How the text that agents have supplied is known again in an address or a form, whatever its encoding.
// A mark is a pattern of the browser's request rules: `*` stands for anything, `||` for the start of a host.
import { saveSession, session } from '../base/session.js';

const MOST_MARKS = 500;
/** A shorter text could stand in any address. */
const SHORTEST = 5;
/** Of a long text, this many telling words and this many links are kept. */
const MOST_PER_TEXT = 20;

/** Encodings change what is between words, but not the words. @type {(text: string) => string[]} */
const wordsOf = (text) => text.match(/[\p{L}\p{N}]+/gu) ?? [];

/** @type {(word: string) => string} */
const encoded = (word) => encodeURIComponent([...word].slice(0, 30).join('')).toLowerCase();

/** Its beginning, and each word that is hardly prose. @type {(text: string, lead?: string) => Mark[]} */
function textMarks(text, lead = '') {
  const words = wordsOf(text);
  const first = words
    .filter((word, at) => encoded(word).length > 2 || (lead && !at))
    .slice(0, 6)
    .map(encoded);
  const telling = lead ? [] : words.filter((word) => word.length >= 14 || (word.length >= 6 && /\d/.test(word)));
  const patterns = [...(first.join('').length >= SHORTEST ? [lead + first.join('*')] : []), ...telling.map(encoded)];
  return patterns.slice(0, MOST_PER_TEXT).map((pattern) => ({ pattern }));
}

/** As a redirect or a markup parser would read it. @type {(text: string) => string} */
function decoded(text) {
  const unescaped = (/** @type {string} */ part) =>
    part.replace(/%([0-7][\da-f])|&#x([\da-f]{2});|&#(\d{2,3});/gi, (_, code, hex, decimal) =>
      String.fromCharCode(decimal ?? Number.parseInt(code ?? hex, 16)),
    );
  // That is how "http" begins in base64.
  const unpacked = (/** @type {string} */ packed) =>
    ` ${atob(
      packed
        .replaceAll('-', '+')
        .replaceAll('_', '/')
        .slice(0, packed.length - Number(packed.length % 4 === 1)),
    )}`;
  return unescaped(unescaped(unescaped(text)))
    .replace(/aHR0c[\w+/-]+/g, unpacked)
    .replace(/[\t\r]/g, '');
}

/** @type {(text: string, bare?: RegExp) => URL[]} */
function linksIn(text, bare) {
  const plain = decoded(text);
  const found = [
    ...plain.matchAll(/(?:[/\\]{2,}|https?:[/\\]*)(?=([^\s"'<>()]+))/gi),
    ...(bare ? plain.matchAll(bare) : []),
  ];
  // A link in a query ends where the next parameter begins.
  const links = found.flatMap(([, link]) => URL.parse(`http://${link.replace(/^([^/?]*)&.*/, '$1')}`) ?? []);
  return links.filter(({ hostname }) => /^[\w.:[\]-]+$/.test(hostname));
}

/** The addresses that a text spells out. @type {(text: string) => string[]} */
export const addressesIn = (text) => linksIn(text).map(({ href }) => href);

/** Text that cannot mean more than itself in a pattern. @type {(text: string) => string} */
export const literal = (text) => text.replace(/[*^|]/g, '^');

/** @type {(link: URL) => Mark} */
const hostMark = ({ hostname }) => ({ pattern: `||${hostname}^` });

/** The marks of text that is entered. A link in it may be fetched too, as a picture is. @type {(text: string) => Mark[]} */
export function marksOfText(text) {
  const links = linksIn(text, /(?<![\w@./-])(www\.[^\s"'<>()]+|[\w-]+(?:\.[\w-]+)+\/[^\s"'<>()]*)/g).slice(
    0,
    MOST_PER_TEXT,
  );
  /** @type {(link: URL) => Mark} */
  const linkMark = ({ host, pathname, search }) => ({
    pattern: `||${host}${literal(pathname.slice(0, 60))}${pathname === '/' ? (search ? '?' : '|') : ''}`.toLowerCase(),
    isLink: true,
  });
  return [...textMarks(text), ...links.map(hostMark), ...links.map(linkMark)];
}

/**
 * The marks of an address that is opened: the hosts that it names, and its values as another address's own.
 * A sign-in's way back holds the whole address, encoded once more, and so has none of them. Nor does a plain word count.
 * @type {(address: string) => Mark[]}
 */
export function marksOfAddress(address) {
  const { pathname, search, hash, searchParams } = new URL(address);
  const named = linksIn(pathname + search + hash, /(?<![\w@.-])([\w-]+(?:\.[\w-]+)+)/g);
  const values = [...searchParams.values()].filter((value) => !/^(https?:|\/|[a-z]{1,12}$)/.test(value));
  return [...named.map(hostMark), ...values.flatMap((value) => textMarks(value, '='))];
}

/** @type {(marks: Mark[]) => void} */
export function keepMarks(marks) {
  const fresh = new Map(marks.map((mark) => [mark.pattern, mark]));
  if (!fresh.size) return;
  session.marks = [...session.marks.filter(({ pattern }) => !fresh.has(pattern)), ...fresh.values()].slice(-MOST_MARKS);
  saveSession();
}

/** @type {(pattern: string, address: string) => boolean} */
function matches(pattern, address) {
  if (pattern.startsWith('||')) {
    const { host, hostname, pathname, search } = new URL(address);
    const rest = pattern.slice(2);
    return rest.indexOf('^') === rest.length - 1 && !rest.includes('/')
      ? `.${hostname}^`.endsWith(`.${rest}`)
      : `.${host}${literal(pathname)}${search ? '?' : '|'}`.includes(`.${rest}`);
  }
  let from = 0;
  return pattern.split('*').every((part) => {
    from = address.indexOf(part, from) + 1;
    return from > 0;
  });
}

/** Whether an address, with any fields that go to it, has a mark. @type {(address: string, fields?: Field[]) => boolean} */
export function isMarked(address, fields = []) {
  const whole = `${address}#${new URLSearchParams(fields)}`.toLowerCase();
  return session.marks.some(({ pattern }) => matches(pattern, whole));
}

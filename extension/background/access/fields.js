// A write as a person can read it: a list of names and values.
import './masking.js';
import { maskerFor } from './redact.js';

const MOST_FIELDS = 300;

/** @type {(value: unknown, name: string) => Field[]} */
function flatten(value, name) {
  const parts = value && typeof value === 'object' ? Object.entries(value) : [];
  if (!parts.length) return [[name, typeof value === 'string' ? value : JSON.stringify(value)]];
  return parts.flatMap(([key, part]) => flatten(part, name ? `${name}.${key}` : key));
}

/** @type {(write: Write) => Field[]} */
function bodyOf({ type = '', text, entries }) {
  if (entries || !text) return entries ?? [];
  try {
    // A number is shown as it was written, since parsing can round it.
    const asWritten = (
      /** @type {string} */ _,
      /** @type {unknown} */ value,
      /** @type {{ source?: string }} */ { source } = {},
    ) => (typeof value === 'number' ? (source ?? value) : value);
    if (/^\s*[[{]/.test(text)) return flatten(JSON.parse(text, asWritten), '');
  } catch {
    // It is not JSON after all.
  }
  return /urlencoded/i.test(type) ? [...new URLSearchParams(text)] : [['', text]];
}

/** Those of its address, then those of its body. @type {(write: Write) => Field[]} */
export function fieldsOf(write) {
  /** @type {Field[]} */
  const override = write.override ? [['method', write.override]] : [];
  return [...override, ...new URL(write.url).searchParams, ...bodyOf(write)];
}

/** @type {(fields: Field[]) => Field[]} */
export const maskByName = (fields) =>
  fields.map(([name, value]) => [name, value && Bridge.secretNames.isSecretKey(name) ? Bridge.masker.MASK : value]);

/**
 * With secrets masked, and with word of all that is left out. An agent could hide anything behind a secret's name, so
 * names count only where a page chose them: not in its addresses, nor in the texts that it has `entered`.
 * @type {(tab: Tab, write: Write, entered: string[]) => Field[]}
 */
export function shownFields(tab, write, entered) {
  const isAgents = write.method === 'GET' || write.kind === 'entry';
  const { hash } = new URL(write.url);
  /** @type {Field[]} */
  const fragment = isAgents && hash ? [['#', hash.slice(1)]] : [];
  const [fields, plain, byName] = [
    [...fieldsOf(write), ...fragment],
    maskerFor(tab.id, { reveals: true }),
    maskerFor(tab.id, { isTraffic: true, reveals: true }),
  ];
  const { MASK } = Bridge.masker;
  /** @type {(field: Field) => Field} */
  function mask([name, value]) {
    const whole = value.toWellFormed().replaceAll('\r\n', '\n');
    const isSecret = value && Bridge.secretNames.isSecretKey(name);
    const hasEntry = isAgents || entered.some((text) => !isSecret && text.length > 3 && whole.includes(text));
    const shown = hasEntry ? plain.mask(whole) : isSecret ? MASK : byName.mask(whole);
    const isMisplaced = !isSecret && name && plain.mask(whole) !== whole;
    return [plain.mask(name.toWellFormed()), isMisplaced ? `${shown} (from a password, code or card field)` : shown];
  }
  const shown = fields.slice(0, MOST_FIELDS).map(mask);
  if (fields.length > MOST_FIELDS) shown.push(['Not shown', `${fields.length - MOST_FIELDS} more fields`]);
  if (write.unshown) shown.push(['Not shown', `${write.unshown} bytes that are not text, or are past the limit`]);
  return shown;
}

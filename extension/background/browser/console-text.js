// A console message's text and its places in the code, from what the debugger tells of its arguments.

import '../access/masking.js';

const LONGEST_STACK = 20_000;
const MOST_SITES = 12;
const STACK_LINE = /\n {4}at (?:[^\n(]*\()?(\S+):(\d+):(\d+)\)?(?=\n|$)|\n {4}at [^\n]*/g;

/** @typedef {{ url: string, lineNumber: number, columnNumber: number }} StackFrame */
/** @typedef {{ callFrames: StackFrame[], parent?: StackTrace }} StackTrace */

/** @type {(preview: any) => string} */
function showPreview({ subtype, description, properties = [], entries, overflow }) {
  /** @type {(part: any) => string} */
  const shown = (part) => (part.properties?.length ? showPreview(part) : part.description);
  const isList = subtype === 'array' || subtype === 'typedarray' || subtype === 'set';
  const parts =
    entries?.map((/** @type {any} */ { key, value }) => (key ? `${shown(key)}: ` : '') + shown(value)) ??
    properties.map((/** @type {any} */ { name, value, valuePreview }) => {
      const text = valuePreview ? showPreview(valuePreview) : value;
      return isList && /^\d+$/.test(name) ? text : `${name}: ${text}`;
    });
  if (/^(node|date|regexp)$/.test(subtype)) return description;
  const list = [...parts, ...(overflow ? ['…'] : [])].join(', ');
  return isList ? `[${list}]` : `{${list}}`;
}

/** One value as the console shows it, but an error without its stack. @type {(value: any) => string} */
export function show(value) {
  if (value.subtype === 'error') return String(value.description).slice(0, LONGEST_STACK).replace(STACK_LINE, '');
  if (value.preview) return showPreview(value.preview);
  return String(value.description ?? ('value' in value ? value.value : value.type));
}

/** A value that follows its label, as in `log('token', token)`, is masked as one after a colon would be. @type {(texts: string[]) => string} */
function joined(texts) {
  const isSecretsLabel = (text = '') =>
    Bridge.secretNames.isSecretKey(text.match(/(?:^| )([\w-]{1,40}) ?$/)?.[1] ?? '');
  return texts
    .map((text, at) =>
      isSecretsLabel(texts[at - 1]?.slice(-50)) && !/^([[{]|(true|false|null|undefined)$|\w*Error\b)/.test(text)
        ? Bridge.masker.MASK
        : text,
    )
    .join(' ');
}

/** Applies a format string as https://console.spec.whatwg.org/#formatter does. The engine has converted the numbers. @type {(args: any[]) => string} */
export function format([first, ...rest]) {
  if (first?.type !== 'string' || !rest.length) return joined([first ?? [], ...rest].flat().map(show));
  const text = String(first.value).replace(/%[%sdifoOc]/g, (specifier) => {
    if (specifier === '%%') return '%';
    const value = rest.shift();
    return !value ? specifier : specifier === '%c' ? '' : show(value);
  });
  return joined([text, ...rest.map(show)]);
}

/** @type {(trace?: StackTrace) => StackFrame[]} */
const framesOf = (trace) => (trace ? [...trace.callFrames, ...framesOf(trace.parent)] : []);

/** An error tells where it was made only in its text. @type {(error: any) => StackFrame[]} */
const framesIn = ({ description = '' }) =>
  [...description.slice(0, LONGEST_STACK).matchAll(STACK_LINE)].flatMap(([, url, line, column]) =>
    url ? { url, lineNumber: Math.max(line - 1, 0), columnNumber: Math.max(column - 1, 0) } : [],
  );

/** Where any error among the values arose, then the code that was running. Ours is left out. @type {(values: any[], trace?: StackTrace) => StackFrame[]} */
export function stackOf(values, trace) {
  const arose = framesIn(values.find((value) => value?.subtype === 'error') ?? {});
  const frames = [...arose, ...framesOf(trace).slice(0, arose.length ? 1 : undefined)];
  const known = frames.filter(({ url, lineNumber }) => /^(?!chrome-extension)[\w-]+:/.test(url) && lineNumber >= 0);
  // A framework's frames would crowd out the app's.
  return known.filter(({ url }, at) => at === 0 || !url.includes('/node_modules/')).slice(0, MOST_SITES);
}

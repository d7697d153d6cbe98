/**
 * Any value as JSON that says something of it. It is passed to the page's own world as its source text, and so refers
 * to nothing outside itself.
 * @param {unknown} result
 */
export async function toJson(result) {
  const DEEPEST = 40;
  /** The browser's own objects lead on to all the others. */
  const DEEPEST_NATIVE = 3;
  /** @type {Set<unknown>} */
  const around = new Set();
  let [room, nativeDepth] = [100_000, 0];

  /** @type {(text: unknown, longest: number) => string} */
  function brief(text, longest) {
    // Whole words only, since a secret that is cut in two would not be masked.
    const line = String(text).slice(0, 10_000).replace(/\s+/g, ' ').trim();
    return line.length > longest ? `${line.slice(0, longest + 1).replace(/\S*$/, '')}…` : line;
  }

  /** @type {(node: any) => string} */
  function markupOf(node) {
    if (!node.attributes) return `${node.nodeName} ${brief(node.URL ?? node.textContent, 80)}`.trim();
    const attributes = [...node.attributes].map(({ name, value }) => ` ${name}="${brief(value, 80)}"`);
    const { localName: tag } = node;
    return `<${tag}${attributes.slice(0, 12).join('')}>${brief(node.textContent, 80)}</${tag}>`;
  }

  /** @type {(owner: any, keys: string[]) => object} */
  const pick = (owner, keys) => Object.fromEntries(keys.map((key) => [key, attempt(() => owner[key])]));

  /** What an object of the browser's holds is in its prototype's getters. @type {(value: any) => object} */
  function nativeMembers(value) {
    const keys = [];
    for (const key in value) if (typeof value[key] !== 'function' && !/^(on[a-z]+|[A-Z_]+)$/.test(key)) keys.push(key);
    nativeDepth++;
    const members = pick(value, keys);
    nativeDepth--;
    return members;
  }

  /** @type {(value: any, kind: string) => unknown} */
  function contentsOf(value, kind) {
    if (Array.isArray(value)) return value.map((item) => attempt(() => item));
    if (kind === 'Storage' || (kind === 'Object' && typeof value.toJSON !== 'function'))
      return pick(value, Object.keys(value));
    if (value.window === value) {
      const globals = Object.keys(value).filter((key) => {
        const held = Object.getOwnPropertyDescriptor(value, key) ?? {};
        return 'value' in held && !(typeof held.value === 'function' && /\[native code\]/.test(held.value));
      });
      return { ...pick(value, ['location', 'innerWidth', 'innerHeight']), globals };
    }
    if (typeof value.nodeType === 'number' && 'ownerDocument' in value) return markupOf(value);
    if (kind === 'Location') return value.href;
    if (/^(Error|DOMException|RegExp|Number|String|Boolean)$/.test(kind)) return String(value);
    if (typeof value.toJSON === 'function') return convert(value.toJSON());
    if (/^(Map|Headers|URLSearchParams|FormData)$/.test(kind)) {
      const entries = [...value];
      const isObject = new Set(entries.map(([key]) => typeof key === 'string' && key)).add(false).size > entries.length;
      return convert(isObject ? Object.fromEntries(entries) : entries);
    }
    if (kind === 'CSSStyleDeclaration' || kind === 'CSSStyleProperties') return pick(value, [...value]);
    // Going through an iterator would use it up.
    if (value[Symbol.iterator] && !value.next) return convert([...value]);
    const members = nativeDepth < DEEPEST_NATIVE ? nativeMembers(value) : {};
    return Object.keys(members).length ? members : `[${kind}]`;
  }

  /** @type {(value: any) => unknown} */
  function convert(value) {
    if (typeof value === 'function') return `[function ${value.name || 'anonymous'}]`;
    if (typeof value === 'bigint') return `${value}n`;
    if (typeof value === 'symbol' || (typeof value === 'number' && !Number.isFinite(value))) return String(value);
    if (typeof value !== 'object' || value === null) return value;
    if (around.has(value)) return '[circular]';
    if (around.size >= DEEPEST || room-- <= 0) return '[left out]';
    around.add(value);
    try {
      return contentsOf(value, Object.prototype.toString.call(value).slice(8, -1));
    } finally {
      around.delete(value);
    }
  }

  /** A getter may throw, as any of another origin's window does. @type {(read: () => unknown) => unknown} */
  function attempt(read) {
    try {
      return convert(read());
    } catch (error) {
      return `[unreadable: ${/** @type {Error} */ (error)?.name}]`;
    }
  }

  const value = result instanceof Promise ? await result : result;
  return attempt(() => value);
}

// Addresses as the workbench loads, matches and takes them.
import { isLoopback, SITE, webOrigin } from '../access/sites.js';

/**
 * True for http(s) URLs, and false for `blob:`, which `webOrigin` accepts.
 * @type {(address: unknown) => address is string}
 */
export const isWebAddress = (address) =>
  typeof address === 'string' && /^https?:/.test(address) && !!webOrigin(address);

/**
 * A site as a regular expression over addresses, for the browser's request rules. It errs toward fewer addresses for a
 * grant, and toward more for a deny entry.
 * @type {(site: string, isDenial: boolean) => string}
 */
export function addressPattern(site, isDenial) {
  const [, scheme, wildcard, name, port] = site.match(SITE) ?? [];
  const schemes = isDenial || (!scheme && isLoopback(name)) ? 'https?' : (scheme ?? 'https');
  const named = (isDenial ? name.replace(/\.$/, '') : name).replace(/[.[\]]/g, '\\$&');
  const anyHost = isDenial ? '[^/]+' : '[^/@:]+\\.[a-z][a-z0-9-]*';
  const host = name === '*' ? anyHost : `${wildcard ? '([^/@:]+\\.)?' : ''}${named}`;
  const isImplied = isDenial ? /^(80|443)$/.test(port) : port === { http: '80', https: '443' }[schemes];
  const ports = port ? `(:${port})${isImplied ? '?' : ''}` : '(:[0-9]+)?';
  return isDenial ? `^${schemes}://([^/]*@)?${host}\\.?${ports}/` : `^${schemes}://${host}${ports}/`;
}

/**
 * An address as a person types it. Null unless it is HTTP(S).
 * @type {(typed: string) => string | null}
 */
export function typedAddress(typed) {
  const text = typed.trim();
  const hasScheme = /^[a-z][a-z-]*:(?!\d)/i.test(text);
  const url = URL.parse(hasScheme ? text : `https://${text}`);
  if (!url || !/^https?:$/.test(url.protocol) || /%/.test(url.hostname)) return null;
  return hasScheme || !isLoopback(url.hostname) ? url.href : new URL(`http://${text}`).href;
}

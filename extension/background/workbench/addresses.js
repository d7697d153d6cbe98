// Addresses as the workbench loads and takes them.
import { isLoopback, webOrigin } from '../access/sites.js';

/**
 * True for http(s) URLs, and false for `blob:`, which `webOrigin` accepts.
 * @type {(address: unknown) => address is string}
 */
export const isWebAddress = (address) =>
  typeof address === 'string' && /^https?:/.test(address) && !!webOrigin(address);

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

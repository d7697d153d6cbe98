// Sites: their one spelling, and which origins they cover. host/protocol/src/sites.json holds the shared cases.

const SITE = /^(?:(https?):\/\/)?(\*\.)?(\[[^\]]+\]|[^:@[\]]+)(?::(\d{1,5}))?$/;

/** @type {(host: string) => boolean} */
const isAddress = (host) => /^[\d.]+$|^\[/.test(host);

/** @type {(host: string) => boolean} */
const isLoopback = (host) => /^127\.\d+\.\d+\.\d+$|^\[::1\]$|(^|\.)localhost$/.test(host);

export const INTRANET_DOMAINS = ['localhost', 'local', 'internal', 'lan', 'home.arpa'];

/**
 * Loopback, private, link-local and intranet hosts, which `*` does not cover.
 * @type {(host: string) => boolean}
 */
function isPrivate(host) {
  if (host.startsWith('[')) return !/^\[[23][\da-f]{3}:/.test(host);
  if (isAddress(host))
    return /^(0|10|127|169\.254|192\.168|172\.(1[6-9]|2\d|3[01])|100\.(6[4-9]|[7-9]\d|1[01]\d|12[0-7]))\./.test(host);
  const name = host.replace(/\.$/, '');
  return !name.includes('.') || INTRANET_DOMAINS.some((domain) => name.endsWith(`.${domain}`));
}

/**
 * Null if the text is no site.
 * @type {(typed: string) => string | null}
 */
export function normalize(typed) {
  const authority =
    typed
      .trim()
      .toLowerCase()
      .match(/^([a-z-]+:\/\/)?[^/?#\\]*/)?.[0] ?? '';
  const [, scheme, wildcard = '', name = '', port] = authority.match(SITE) ?? [];
  const host = name === '*' && !wildcard ? name : URL.parse(`https://${name}`)?.hostname;
  if (!name || !host || Number(port) > 65535 || name.includes('/')) return null;
  if (host === '*' ? wildcard : isAddress(host) ? wildcard : !/^([\w-]+\.)*[\w-]+\.?$/.test(host)) return null;
  // Away from loopback no scheme already means HTTPS.
  const prefix = scheme === 'http' || (scheme && isLoopback(host)) ? `${scheme}://` : '';
  return `${prefix}${wildcard}${host}${port ? `:${Number(port)}` : ''}`;
}

/**
 * The origin of an HTTP(S) address, or of a blob made by one.
 * @type {(address: string | undefined) => URL | null}
 */
export function webOrigin(address) {
  const origin = URL.parse(address ?? '')?.origin ?? '';
  return /^https?:/.test(origin) ? new URL(origin) : null;
}

/**
 * Unlike a blob, such an address can be loaded anywhere.
 * @type {(address: unknown) => address is string}
 */
export const isWebAddress = (address) =>
  typeof address === 'string' && /^https?:/.test(address) && !!webOrigin(address);

/**
 * The narrowest site that a person would grant for an origin.
 * @type {(origin: URL) => string}
 */
export const siteOf = (origin) =>
  origin.protocol === 'http:' && !isLoopback(origin.hostname) ? origin.origin : origin.host;

/** @type {(site: string, host: string, origin: URL) => boolean} */
function coversHostAndPort(site, host, origin) {
  const [, , wildcard, name, port] = site.match(SITE) ?? [];
  if (port && port !== (origin.port || (origin.protocol === 'https:' ? '443' : '80'))) return false;
  return name === '*' || name === host || (!!wildcard && host.endsWith(`.${name}`));
}

/** @type {(site: string, origin: URL) => boolean} */
export function grantCovers(site, origin) {
  const [, scheme, , name] = site.match(SITE) ?? [];
  const host = origin.hostname;
  const schemeFits = scheme ? origin.protocol === `${scheme}:` : origin.protocol === 'https:' || isLoopback(host);
  return schemeFits && !(name === '*' && isPrivate(host)) && coversHostAndPort(site, host, origin);
}

/**
 * A deny entry errs the other way: it covers either scheme, and the host with a trailing dot.
 * @type {(site: string, origin: URL) => boolean}
 */
export const denialCovers = (site, origin) =>
  coversHostAndPort(site.replace(/\.(:\d+)?$/, '$1'), origin.hostname.replace(/\.$/, ''), origin);

/**
 * An origin that stands for a site, to ask whether a rule covers it.
 * @type {(site: string) => URL}
 */
export function sampleOf(site) {
  const [, scheme = 'https', , name, port] = site.match(SITE) ?? [];
  return new URL(`${scheme}://${name === '*' ? 'any.example' : name}${port ? `:${port}` : ''}`);
}

/**
 * Whether every origin of `inner` is one of `outer`.
 * @type {(outer: string, inner: string) => boolean}
 */
export function includes(outer, inner) {
  const [, outerScheme, outerWildcard, outerName, outerPort] = outer.match(SITE) ?? [];
  const [, scheme, wildcard, name, port] = inner.match(SITE) ?? [];
  if (outerPort && !port) return false;
  if (outerScheme && !scheme && isLoopback(name)) return false;
  if (outerName !== '*' && (name === '*' || (wildcard && !outerWildcard))) return false;
  return grantCovers(outer, sampleOf(inner));
}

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

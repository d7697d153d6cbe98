// Sites: their one spelling, and which origins they cover. host/protocol/src/sites.json holds the shared cases.
import { Refusal } from '../base/refusal.js';

export const SITE = /^(?:(https?):\/\/)?(\*\.)?(\[[^\]]+\]|[^:@[\]]+)(?::(\d{1,5}))?$/;

/** @type {(host: string) => boolean} */
const isAddress = (host) => /^[\d.]+$|^\[/.test(host);

/** @type {(host: string) => boolean} */
export const isLoopback = (host) => /^127\.\d+\.\d+\.\d+$|^\[::1\]$|(^|\.)localhost$/.test(host);

export const INTRANET_DOMAINS = ['localhost', 'local', 'internal', 'lan', 'home.arpa'];

/** Loopback, private, link-local and intranet hosts, which `*` does not cover. @type {(host: string) => boolean} */
function isPrivate(host) {
  if (host.startsWith('[')) return !/^\[[23][\da-f]{3}:/.test(host);
  if (isAddress(host))
    return /^(0|10|127|169\.254|192\.168|172\.(1[6-9]|2\d|3[01])|100\.(6[4-9]|[7-9]\d|1[01]\d|12[0-7]))\./.test(host);
  const name = host.replace(/\.$/, '');
  return !name.includes('.') || INTRANET_DOMAINS.some((domain) => name.endsWith(`.${domain}`));
}

/** Null if the text is no site. @type {(typed: string) => string | null} */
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

/** @type {(typed: unknown) => string} */
export function requireSite(typed) {
  const site = normalize(String(typed));
  if (site) return site;
  throw new Refusal('bad_value', 'That is not a site. Write it as example.com, *.example.com or localhost:3000.');
}

/** The origin of an HTTP(S) address, or of a blob made by one. @type {(address: string | undefined) => URL | null} */
export function webOrigin(address) {
  const origin = URL.parse(address ?? '')?.origin ?? '';
  return /^https?:/.test(origin) ? new URL(origin) : null;
}

/** The narrowest site that a person would grant for an origin. @type {(origin: URL) => string} */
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

/** Revoking `example.com` is meant for both schemes, and `http://example.com` for that one. @type {typeof grantCovers} */
export const revocationCovers = (site, origin) =>
  denialCovers(site, origin) && (!site.includes('://') || site.startsWith(origin.protocol));

/**
 * An origin of every kind that these sites can tell apart: each host and one under it, each port and another, both
 * schemes. What holds for all of them holds for all origins, which decides whether sites overlap or contain each other.
 * @type {(...sites: string[]) => URL[]}
 */
export function originsOf(...sites) {
  const parts = sites.map((site) => site.match(SITE) ?? []);
  // No site can have a `$` in it.
  const hosts = parts.flatMap(([, , , name]) => (name === '*' ? ['$.example'] : [name, `$.${name}`]));
  const named = parts.flatMap(([, , , , port]) => port ?? []);
  const ports = [...named, ['1', '2', '3'].find((port) => !named.includes(port))];
  const authorities = hosts.flatMap((host) => ports.map((port) => `${host}:${port}`));
  return authorities.flatMap((authority) =>
    ['http', 'https'].flatMap((scheme) => URL.parse(`${scheme}://${authority}`) ?? []),
  );
}

/** The origin that a person means by a site, to ask which rule would forbid it. @type {(site: string) => URL} */
export function typicalOrigin(site) {
  const [, scheme = 'https', , name, port] = site.match(SITE) ?? [];
  return new URL(`${scheme}://${name === '*' ? 'any.example' : name}${port ? `:${port}` : ''}`);
}

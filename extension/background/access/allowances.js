// The writes that the user always allows on a site, such as its searches and heartbeats.
import { siteOf } from './sites.js';
import { settings, update } from './store.js';

/** Many apps send everything to one path, and name the operation in one of these. */
const OPERATION = /^_?(action|task|method|op|cmd|command|operation|operationName|route|rest_route|controller|do)$/i;

/** An address without its query. @type {(url: string) => string} */
export const endpointOf = (url) => url.split(/[?#]/)[0];

/** The narrowest allowance that covers a write from a page of `site`. @type {(site: string, write: Write, fields: Field[]) => Allowance} */
export function allowanceFor(site, { kind, method, url }, fields) {
  const names = (/** @type {Field} */ [name, value]) =>
    OPERATION.test(name.replace(/^\d+\./, '')) ||
    (kind === 'message' && /^(type|event)$/.test(name)) ||
    (/(^|\.)query$/.test(name) && /\bmutation\b/.test(value));
  const operation = fields.filter(names).map(([name, value]) => `${name}=${value}`);
  return { site, method, address: endpointOf(url), operation: [...new Set(operation)].join(' ') };
}

/** No write has this operation. @type {(origin: string) => Allowance} */
export const signInAllowance = (origin) => ({
  site: siteOf(new URL(origin)),
  method: '',
  address: origin,
  operation: 'with the saved password',
});

/** @type {(one: Allowance, other?: Allowance) => boolean} */
export const isSame = (one, other) =>
  /** @type {const} */ (['site', 'method', 'address', 'operation']).every((key) => one[key] === other?.[key]);

/** @type {(allowance: Allowance) => boolean} */
export const isAllowed = (allowance) => settings().allowances.some((other) => isSame(allowance, other));

/** @type {(allowance: Allowance) => Promise<void>} */
export const removeAllowance = (allowance) =>
  update({ allowances: settings().allowances.filter((other) => !isSame(other, allowance)) });

/** Widens access: only for a click in the prompt. @type {(allowance: Allowance) => Promise<void>} */
export const addAllowance = (allowance) =>
  update({ allowances: [...settings().allowances.filter((other) => !isSame(other, allowance)), allowance] });

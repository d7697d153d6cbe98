/** An error with one of the protocol's codes. Its message reaches the agent, so it names no ungranted page. */
export class Refusal extends Error {
  /** @param {string} code @param {string} message @param {string} [next] @param {Record<string, unknown>} [facts] */
  constructor(code, message, next = '', facts = {}) {
    super(message);
    this.code = code;
    this.next = next;
    this.facts = facts;
  }
}

/** @type {() => Refusal} */
export const gone = () => new Refusal('no_such_tab', 'that tab is closed', 'bridge-client tabs', { gone: true });

/**
 * The browser's own errors can quote an address, so only what stands before one is passed on.
 * @type {(error: unknown) => Refusal}
 */
export function asRefusal(error) {
  if (error instanceof Refusal) return error;
  if (/No tab with (given )?id|Invalid tab ID/i.test(String(error))) return gone();
  const message = String(error instanceof Error ? error.message : error).split(/["']|\S+:\/\//)[0];
  return new Refusal('internal', `the browser refused: ${message.trim()}`, 'bridge doctor');
}

/**
 * Marks the errors of work that comes before any input.
 * @template T @param {() => Promise<T>} work @returns {Promise<T>}
 */
export async function beforehand(work) {
  try {
    return await work();
  } catch (error) {
    const { code, message, next, facts } = asRefusal(error);
    throw new Refusal(code, message, next, { ...facts, untouched: true });
  }
}

/** An error with one of the protocol's codes. Its message reaches the agent, so it names no ungranted page. */
export class Refusal extends Error {
  /** @type {string | undefined} The site to ask for, if the agent may know it. */
  site;

  /** @param {Link.Code} code @param {string} message @param {Link.Phrase | Link.Phrase[]} [next] @param {Partial<Link.Facts>} [facts] */
  constructor(code, message, next = [], facts = {}) {
    super(message);
    this.code = code;
    this.next = [next].flat();
    this.facts = {
      noInputSent: false,
      aboutTarget: false,
      pageLeft: false,
      targetChanged: false,
      opensList: false,
      isOutOfReach: false,
      isPdf: false,
      ...facts,
    };
  }

  /** A copy, since one refusal can end several calls. @param {Partial<Link.Facts>} facts */
  with(facts) {
    return new Refusal(this.code, this.message, this.next, { ...this.facts, ...facts });
  }

  /** @returns {Link.Refusal} */
  toLink() {
    return { code: this.code, message: this.message, next: this.next, facts: this.facts };
  }
}

export const tabClosed = () => new Refusal('no_such_tab', 'that tab is closed', { kind: 'tabs' });

/** Advice that names an option. @type {(name: string) => Link.Advice} */
export const option = (name) => ({ kind: 'option', name });

/**
 * The browser's own errors can quote an address, so only what stands before one is passed on.
 * @type {(error: unknown) => Refusal}
 */
export function asRefusal(error) {
  if (error instanceof Refusal) return error;
  if (/No tab with (given )?id|Invalid tab ID/i.test(String(error))) return tabClosed();
  const message = String(error instanceof Error ? error.message : error).split(/["']|\S+:\/\//)[0];
  return new Refusal('internal', `the browser refused: ${message.trim()}`, { kind: 'doctor' });
}

/** Rethrows the error of work that came before any input. @type {(error: unknown) => never} */
export function markNoInputSent(error) {
  throw asRefusal(error).with({ noInputSent: true });
}

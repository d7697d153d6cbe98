// Why the browser keeps the debugger out of a tab, and what would let it in.
import { Refusal } from '../base/refusal.js';

const CLOSE_MENU = 'ask the user to close that menu, or to switch that extension off for this site';
/** @type {[RegExp, string, string][]} The browser's words, the cause, and the way on. */
const CAUSES = [
  [
    /different extension/i,
    "another extension's frame in this page, such as a password manager's menu, locks the debugger out",
    CLOSE_MENU,
  ],
  [
    /Cannot attach to this target|restricted by policy/i,
    "the browser locks the debugger out, as it does under an administrator's policy such as DeveloperToolsAvailability",
    'ask the user to look at chrome://policy; only an administrator can lift one',
  ],
  // Only this extension's own attachment causes it, and a failed attempt ends that.
  [/Another debugger/i, 'an earlier use of the debugger in this tab had not ended', 'try again'],
  [
    /not attached|Detached/i,
    "the browser took the debugger off this tab, as it does when a password manager's menu opens",
    `try again; if that fails, ${CLOSE_MENU}`,
  ],
];

/** Of any other error, the protocol's own message is taken from its JSON. @type {(error: unknown) => unknown} */
export function explainLockout(error) {
  const [, cause, next] = CAUSES.find(([words]) => words.test(String(error))) ?? [];
  if (cause) return new Refusal('debugger_conflict', cause, next);
  const [, message] = String(error).match(/"message":"([^"]*)/) ?? [];
  return message ? new Error(message) : error;
}

/** Adds what a caller could do without the debugger. @type {(refusal: Refusal, instead?: Link.Phrase[]) => Refusal} */
export const offering = (refusal, instead) =>
  instead ? new Refusal(refusal.code, refusal.message, [...instead, '; else ', ...refusal.next]) : refusal;

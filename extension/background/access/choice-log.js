// What the user changes about access in the browser, on its way to the journal. It waits here while no host is serving.
import { saveSession, session } from '../base/session.js';
import { accessEvents } from './store.js';

const MOST_WAITING = 100;

/** @type {(command: Link.ChoiceKind, site?: string, detail?: string) => void} */
export function noteChoice(command, site, detail) {
  session.choices = [...session.choices, { command, site, detail }].slice(-MOST_WAITING);
  saveSession();
  accessEvents.dispatchEvent(new Event('choice'));
}

export function takeChoices() {
  const taken = session.choices.splice(0);
  saveSession();
  return taken;
}

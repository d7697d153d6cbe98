// Chromium hands a page its saved password only after a user's gesture, which the debugger can stand in for.
import { option, Refusal } from '../base/refusal.js';
import { command, debuggedFrames, holdDebugger } from './debugger.js';
import { noteInput } from './person.js';
import { callPage } from './scripting.js';

/** @type {(why: string) => Refusal} */
const locked = (why) =>
  new Refusal('unsupported', `the browser keeps the saved password until a person clicks in the page${why}`, [
    'ask the user to sign in, and wait ',
    option('human'),
  ]);

/** Sends no input. @type {(doc: Doc, job: Job) => Promise<void>} */
export async function unlockPasswords(doc, job) {
  const { tab, origin } = doc;
  const letGo = await holdDebugger(tab, 'act', job).catch((error) => {
    job.recheck();
    throw locked(`, and ${error.message}`);
  });
  job.ended.promise.then(letGo);
  const frames = await debuggedFrames(tab);
  noteInput(tab.tabId, 'agent');
  for (const { id } of frames.filter(({ securityOrigin }) => securityOrigin === origin)) {
    const { executionContextId } = await command(tab, 'Page.createIsolatedWorld', { frameId: id });
    await command(tab, 'Runtime.evaluate', { expression: '0', contextId: executionContextId, userGesture: true });
  }
  if ((await callPage(doc, 'autofillState', {}, job)).isLocked) throw locked('');
}

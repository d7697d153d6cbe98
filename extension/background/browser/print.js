// Printing a page to a PDF, with its secrets and ungranted frames left out.
import { Refusal } from '../base/refusal.js';
import { withSecretsHidden } from './blanking.js';
import { command, holdDebugger } from './debugger.js';
import { commitCount } from './documents.js';
import { setMedia } from './emulation.js';
import { callPage } from './scripting.js';
import { kindOf } from './tabs.js';

/** Tags would carry labels that are not drawn, and so not blanked. */
const SETTINGS = { printBackground: true, preferCSSPageSize: true, generateTaggedPDF: false };

let lastPrint = 0;

/** @type {(covered: import('./blanking.js').Covered, number: number, job: Job) => Promise<boolean>} */
async function stayedHidden({ doc, children }, number, job) {
  const { wasHidden } = await callPage(doc, 'endPrint', { print: number }, job);
  return wasHidden && (await Promise.all(children.map((child) => stayedHidden(child, number, job)))).every(Boolean);
}

/** The PDF in base64, unless the page changed meanwhile. @type {(tab: Tab, job: Job) => Promise<string | undefined>} */
function attempt(tab, job) {
  const [commits, number] = [commitCount(tab), ++lastPrint];
  return withSecretsHidden(tab, { print: number }, job, async (covered) => {
    const { data } = await command(tab, 'Page.printToPDF', SETTINGS, job.expires - Date.now());
    return (await stayedHidden(covered, number, job)) && commitCount(tab) === commits ? data : undefined;
  });
}

/** @type {(tab: Tab, job: Job) => Promise<Response>} */
export async function print(tab, job) {
  kindOf(tab).requireSupport('inspect');
  job.ended.promise.then(await holdDebugger(tab, 'read', job, { instead: ['take a PNG of the tab in front'] }));
  // Secrets are looked for in the page as the printer gets it, which may show more than the screen.
  await setMedia(tab, 'print');
  try {
    // Printing loads the frames that were lazy, which spoils the first attempt.
    const data = (await attempt(tab, job)) ?? (await attempt(tab, job));
    if (data === undefined)
      throw new Refusal('busy', 'the page changed what was blanked for the print', 'try again, or take a PNG');
    return await fetch(`data:application/pdf;base64,${data}`);
  } finally {
    await setMedia(tab).catch(() => {});
  }
}

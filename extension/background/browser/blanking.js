// Hiding the secret fields and ungranted frames of a whole tab, for a picture or a print.
import { matchFrames } from './frame-ids.js';
import { callChild, callRoot } from './frames.js';
import { callPage, tidy } from './scripting.js';

/** @typedef {{ doc: Doc, frames: string, children: Covered[] }} Covered A document whose secrets are hidden. */

/** @type {(frames: FrameElement[]) => string} */
const idsOf = (frames) => frames.map(({ id }) => id).join();

/** Runs `work` while they are hidden, for a picture or for the `print` of that number. @type {<T>(tab: Tab, options: { print?: number }, job: Job, work: (root: Covered) => Promise<T>) => Promise<T>} */
export async function withSecretsHidden(tab, { print }, job, work) {
  /** @type {Doc[]} */
  const touched = [];
  /** @type {(listed: [Doc, { frames: FrameElement[] }]) => Promise<Covered>} */
  async function cover([doc, { frames }]) {
    touched.push(doc);
    const entering = (await matchFrames(doc, frames, job)).map((element) =>
      callChild(doc, element, 'listFrames', {}, job)
        .then(cover)
        .catch(() => []),
    );
    const children = (await Promise.all(entering)).flat();
    await callPage(doc, 'hideSecrets', { shown: children.map((child) => child.doc.owner ?? 0), print }, job);
    return { doc, frames: idsOf(frames), children };
  }
  try {
    return await work(await cover(await callRoot(tab, 'listFrames', {}, job)));
  } finally {
    for (const doc of touched) tidy(doc, 'showSecrets');
  }
}

/** @type {(covered: Covered, job: Job) => Promise<boolean>} */
export async function hasSameFrames({ doc, frames, children }, job) {
  const { frames: now } = await callPage(doc, 'listFrames', {}, job);
  return (
    idsOf(now) === frames && (await Promise.all(children.map((child) => hasSameFrames(child, job)))).every(Boolean)
  );
}

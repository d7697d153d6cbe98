// The calls of one input, in the order in which the host makes them.
import { concealContents } from '../access/redact.js';
import { asRefusal, Refusal } from '../base/refusal.js';
import { unless, within } from '../base/time.js';
import { unlockPasswords } from '../browser/autofill.js';
import { findReceiver } from '../browser/frames.js';
import { giveWay, pauseInOtherFrame, requirePause } from '../browser/person.js';
import { hasMovedSince } from '../browser/screenshot.js';
import { callPage, handPiece } from '../browser/scripting.js';
import { kindOf, requirePage } from '../browser/tabs.js';
import { sendTrusted } from '../browser/trusted-input.js';
import { guard } from '../guard/index.js';
import { logOf } from './fact-log.js';
import { readPage } from './read.js';
import { noteEdit } from './unsaved.js';
import { beginAction, endAction, keepAwake } from './wake.js';
import { lastWatchOf, SURVEY_MS, Watch, watchOf } from './watch.js';

/** A page that is too busy to start within this time must not get the input later. */
const START_MS = 2000;

/** @type {(tab: Tab, cursor: number, job: Job) => Promise<Link.Log>} */
async function readLog(tab, cursor, job) {
  await lastWatchOf(tab)?.surveyTab(job);
  return logOf(tab).read(cursor, job);
}

/** @satisfies {Partial<Operations>} */
export const inputOperations = {
  async beginAction(args, job) {
    await beginAction(args, job);
    const state = await requirePage(args.tab, job.inputNeeds, job);
    return readPage({ ...args, state }, job);
  },

  async findReceiver({ tab, at }, job) {
    const { doc, point } = await findReceiver(tab, at?.point ?? null, job);
    if (at && point && (await hasMovedSince(at, doc, point, job)))
      throw new Refusal('stale_state', 'the page has scrolled, navigated or been resized since the screenshot', {
        kind: 'shot',
        tab: tab.id,
      });
    return { doc: doc.id, point };
  },

  /** Checks a target, in its own document and through each frame around it. */
  async prepare({ tab, doc, input }, job) {
    await giveWay(tab, job, pauseInOtherFrame(doc, 'text' in input.gesture));
    const { reached, before, plain, onCanvas, holdsMore, aim } = await callPage(doc, 'prepare', input, job);
    doc.aim = aim;
    let [point, scrolled] = [reached, !!reached?.scrolled];
    for (let inner = doc; point && inner.parent; inner = inner.parent) {
      point = await callPage(inner.parent, 'reachThrough', { id: inner.owner ?? 0, point }, job);
      scrolled ||= point.scrolled;
    }
    return { scrolled, before: concealContents(tab, before), plain, onCanvas, holdsMore };
  },

  async stageFile({ doc, piece }, job) {
    await (piece ? handPiece(doc, piece, job) : callPage(doc, 'awaitFiles', {}, job));
  },

  async sendInput(args, job) {
    const [{ tab, doc, state, input, description, watch, cursor }, { expires, signal }] = [args, job];
    requirePause(tab);
    // A real click begins with a move of the pointer, for the same target.
    const password = input.gesture.kind === 'hover' ? undefined : doc.aim?.password;
    const hold = guard.entryHold(doc, input.gesture) ?? (password && guard.signInHold(doc, password, job.agent));
    if (!hold) await noteEdit(tab, input.gesture);
    if (description && hold) guard.addStep(tab, { description });
    const settle = description && !hold ? guard.noteInput(doc, input.gesture, description, job.agent) : undefined;
    let wasSent = false;
    job.ended.promise.then(() => settle?.(wasSent));
    // Its wrappers go under the tracker's, for which a held write is then a slow one.
    if (job.allows(doc.origin, 'act')) await guard.drive(tab, job, [state.url, doc.origin], { isInput: true });
    if (password?.isLocked && !hold) await unlockPasswords(doc, job);
    if (watch) await Watch.arm(args, watch, job);
    requirePause(tab);
    if (hold)
      return async () => {
        hold();
        return { result: {}, log: await readLog(tab, cursor, job) };
      };
    const isHeld = guard.holdsAll(tab) && job.inputNeeds === 'act';
    async function send() {
      const startBy = Math.min(expires, Date.now() + START_MS);
      const ready = await callPage(
        doc,
        'sendInput',
        { input, startBy, expires, isHeld, password: password?.field },
        job,
      );
      if (input.trusted) await sendTrusted(doc, input.trusted, ready, job);
      return ready.result;
    }
    return async () => {
      const watched = () => watchOf(tab)?.whileSending(send) ?? send();
      wasSent = true;
      const result = await kindOf(tab)
        .takeTurn(tab, !!input.trusted, watched, signal)
        .catch((error) => {
          wasSent = !asRefusal(error).facts.noInputSent;
          throw error;
        });
      try {
        await watchOf(tab)?.surveyPages(job, { afterFrame: true });
        return { result, log: await readLog(tab, cursor, job) };
      } catch (error) {
        throw asRefusal(error).with({ noInputSent: false });
      }
    };
  },

  async readLog({ tab, cursor, waitMs }, job) {
    const [log, until] = [logOf(tab), Date.now() + waitMs];
    if (waitMs && !watchOf(tab)) throw new Refusal('cancelled', 'the action was cancelled', 'observe the tab');
    for (;;) {
      const { stirred } = log;
      await watchOf(tab)?.surveyPagesIfDue(job);
      await lastWatchOf(tab)?.surveyTab(job);
      if (log.hasNews(cursor) || Date.now() >= until) return log.read(cursor, job);
      keepAwake(tab);
      await unless(within(stirred, Math.min(until - Date.now(), SURVEY_MS), null), job.signal);
    }
  },

  async look(args, job) {
    const reading = await readPage(args, job);
    const impacts = (await watchOf(args.tab)?.surveyPages(job, { looks: true, entered: args.entered })) ?? [];
    return { reading, impacts, log: await readLog(args.tab, args.cursor, job) };
  },

  endAction: async ({ tab, ...options }) => endAction(tab, options),
};

// The calls of one input, in the order in which the host makes them.
import { concealContents } from '../access/redact.js';
import { Refusal } from '../base/refusal.js';
import { callRoot, findReceiver } from '../browser/frames.js';
import { giveWay, pauseInOtherFrame, requirePause } from '../browser/person.js';
import { callPage } from '../browser/scripting.js';
import { kindOf } from '../browser/tabs.js';
import { sendTrusted } from '../browser/trusted-input.js';
import { noteEdit } from './unsaved.js';
import { beginAction, endAction, keepAwake } from './wake.js';
import { Watch, watchOf } from './watch.js';

/** A page that is too busy to start within this time must not get the input later. */
const START_MS = 2000;

/** @satisfies {Partial<Operations>} */
export const inputOperations = {
  beginAction,

  async findReceiver({ tab, state, at }, job) {
    if (at) {
      const [root, { scrollX, scrollY }] = await callRoot(tab, 'scrollPosition', {}, job, state);
      if (root.id !== at.shot.doc || scrollX !== at.shot.scrollX || scrollY !== at.shot.scrollY)
        throw new Refusal('stale_state', 'the page has scrolled or navigated since the screenshot', {
          kind: 'shot',
          tab: tab.id,
        });
    }
    const { doc, point } = await findReceiver(tab, at?.point ?? null, job);
    return { doc: doc.id, point };
  },

  /** Checks a target, in its own document and through each frame around it. */
  async prepare({ tab, doc, input }, job) {
    await giveWay(tab, job, pauseInOtherFrame(doc, 'text' in input.gesture));
    const { reached, before, plain, onCanvas } = await callPage(doc, 'prepare', input, job);
    let [point, scrolled] = [reached, !!reached?.scrolled];
    for (let inner = doc; point && inner.parent; inner = inner.parent) {
      point = await callPage(inner.parent, 'reachThrough', { id: inner.owner ?? 0, point }, job);
      scrolled ||= point.scrolled;
    }
    return { scrolled, before: concealContents(tab, before), plain, onCanvas };
  },

  stageFile: ({ doc, piece }, job) => callPage(doc, 'stageFile', piece, job),

  async watch({ tab, state, options }, job) {
    const watch = new Watch(job, options);
    watch.bind(tab);
    await watch.arm(tab, state, options, job);
  },

  async sendInput({ tab, doc, input }, job) {
    const { expires, signal } = job;
    requirePause(tab);
    await noteEdit(tab, input.gesture);
    async function send() {
      const startBy = Math.min(expires, Date.now() + START_MS);
      const ready = await callPage(doc, 'sendInput', { input, startBy, expires }, job);
      if (input.trusted) await sendTrusted(doc, input.trusted, ready, job);
      return ready.result;
    }
    return () => kindOf(tab).takeTurn(tab, !!input.trusted, () => watchOf(tab)?.whileSending(send) ?? send(), signal);
  },

  async progress(args, job) {
    const watch = watchOf(args.tab);
    if (!watch) throw new Refusal('cancelled', 'the action was cancelled', 'observe the tab');
    keepAwake(args.tab);
    return watch.progress(args, job);
  },

  attribute: ({ doc, nodes, since }, job) => callPage(doc, 'attribute', { nodes, since }, job),

  endAction: async ({ tab, cancelled }) => endAction(tab, { cancelled }),
};

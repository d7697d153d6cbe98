// The calls for checking an app. Each entry of a log is admitted by its own document's origin.
import { levelOf } from '../access/gate.js';
import { isUnreadPrivate, privateRead } from '../access/private-sites.js';
import { addReceipt } from '../access/receipts.js';
import { Refusal } from '../base/refusal.js';
import { prepareEmulation } from '../browser/emulation.js';
import { prepareEvaluation } from '../browser/evaluation.js';
import { callRoot } from '../browser/frames.js';
import { bodiesOf, record } from '../browser/inspector.js';
import { mocksOf, prepareMock } from '../browser/mocks.js';
import { callPage } from '../browser/scripting.js';
import { sourceMapOf } from '../browser/source-maps.js';
import { guard } from '../guard/index.js';
import { lastWatchOf } from './watch.js';

/** @typedef {Awaited<ReturnType<typeof record>>['inspection']} Inspection */

/**
 * The page tells the worker what its secret fields hold, so that the result can be redacted. An error page has none,
 * and its log tells why it failed.
 * @type {(tab: Tab, job: Job) => Promise<unknown>}
 */
const learnSecrets = (tab, job) =>
  callRoot(tab, 'learnSecrets', {}, job).catch((error) => /error page/.test(error.message) || Promise.reject(error));

/** @type {(inspection: Inspection, dropped: number, job: Job) => Link.Recording} */
const recordingOf = ({ beganAt, loads }, dropped, job) => ({
  ...{ beganAt, dropped, now: Date.now() },
  loads: loads.map(({ url, ...load }) => ({ ...load, url: job.allows(url ?? '', 'inspect') ? url : undefined })),
});

/** @type {(inspection: Inspection, entry: import('../browser/inspector.js').Entry) => Link.Stamp} */
function stampOf(inspection, entry) {
  const stack = inspection.bind(entry).map(({ url, lineNumber, columnNumber, script }) => ({
    url: url.split(/[?#]/)[0].slice(0, 300),
    line: lineNumber >>> 0,
    column: columnNumber >>> 0,
    map: script?.number,
  }));
  return { at: entry.at, load: entry.load, serial: entry.serial, stack };
}

/** A mock can answer with a script, so both have the same rules. @type {(tab: Tab, url: string) => void} */
function requireScriptable(tab, url) {
  if (levelOf(url, tab) === 'propose' || guard.holdsAll(tab))
    throw new Refusal(
      'not_granted',
      "changes here wait for the user's approval, which a script could get round",
      'use input, or ask the user for act',
    );
  if (privateRead().length || isUnreadPrivate(url))
    throw new Refusal(
      'not_granted',
      'no script may run on a private site, or anywhere once one has been read',
      'use input, or ask the user to change that in the Browser Bridge popup',
    );
}

/** @satisfies {Partial<Operations>} */
export const inspectOperations = {
  async console({ tab }, job) {
    await learnSecrets(tab, job);
    const { inspection } = await record(tab, job);
    const granted = inspection.messages.filter(({ origin }) => job.allows(origin, 'inspect'));
    return {
      recording: recordingOf(inspection, inspection.dropped.messages, job),
      entries: granted.map((entry) => ({ level: entry.level, text: entry.text, stamp: stampOf(inspection, entry) })),
    };
  },

  async network({ tab, body }, job) {
    await learnSecrets(tab, job);
    const { inspection, began } = await record(tab, job);
    const recording = recordingOf(inspection, inspection.dropped.requests, job);
    const granted = [...inspection.requests].filter(
      ([, { origin, kind, finalUrl }]) =>
        job.allows(origin, 'inspect') && (kind !== 'document' || job.allows(finalUrl, 'inspect')),
    );
    /** @type {(recorded: (typeof granted)[number]) => Link.NetworkEntry} */
    const summary = ([id, request]) => {
      const { number, method, url, kind, status, error, durationMs } = request;
      // The size of another site's answer, or where it redirects to, tells of what the page itself cannot read.
      const isOpen = job.allows(request.finalUrl, 'inspect');
      const size = isOpen ? request.size : undefined;
      const end = isOpen ? request.finalUrl.slice(0, 2000) : 'a site without inspect';
      const redirectedTo = request.finalUrl.slice(0, 2000) === url ? undefined : end;
      const [mocked, stamp] = [inspection.mocked.has(id), stampOf(inspection, request)];
      return { number, method, url, kind, status, error, durationMs, size, redirectedTo, mocked, stamp, headers: [] };
    };
    if (typeof body !== 'number') return { recording, began, entries: granted.map(summary) };
    const found = granted.find(([, { number }]) => number === body);
    if (!found) throw new Refusal('not_found', `no request has the number ${body}`, { kind: 'network', tab: tab.id });
    const bodies = await bodiesOf(tab, ...found, job);
    return { recording, began, entries: [{ ...summary(found), headers: found[1].headers, ...bodies }] };
  },

  async sourceMap({ tab, map }, job) {
    const { inspection } = await record(tab, job);
    const { script } =
      [...inspection.messages, ...inspection.requests.values()]
        .flatMap(({ origin, sites }) => (job.allows(origin, 'inspect') ? sites : []))
        .find((site) => site.script?.number === map) ?? {};
    // The file of an earlier page's script may have been built anew since.
    if (script) script.map ??= await sourceMapOf(script, script.load === inspection.load, job).catch(() => undefined);
    return script?.map ?? { json: '', sources: [] };
  },

  styles: ({ doc, spot }, job) => callPage(doc, 'styles', { spot }, job),

  emulate: ({ tab, change, reset }, job) => prepareEmulation(tab, change, reset, job),
  readEnvironment: async ({ tab, state }, job) => (await callRoot(tab, 'environment', {}, job, state))[1],

  async mock({ tab, state: { url = '' }, pattern, method, answer }, job) {
    if (answer) requireScriptable(tab, url);
    const onUse = (/** @type {{ method: string, url: string }} */ request) => lastWatchOf(tab)?.noteMocked(request);
    const apply = await prepareMock(tab, { pattern, method, answer }, onUse, job);
    if (answer) addReceipt({ address: url, agent: job.agent, kind: 'entered', text: `mocked ${pattern}` });
    return apply;
  },
  mocks: async ({ tab }) => ({ mocks: mocksOf(tab), ended: 0 }),

  async eval({ tab, state: { url = '' }, script }, job) {
    requireScriptable(tab, url);
    await learnSecrets(tab, job);
    const evaluate = await prepareEvaluation(tab, script, job);
    addReceipt({ address: url, agent: job.agent, kind: 'entered', text: 'ran a script', fields: [['', script]] });
    return evaluate;
  },
};

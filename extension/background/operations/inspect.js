// `console`, `network` and `eval`. Each entry is admitted by its own document's origin.
import { levelOf } from '../access/gate.js';
import { isUnreadPrivate, privateRead } from '../access/private-sites.js';
import { addReceipt } from '../access/receipts.js';
import { Refusal } from '../base/refusal.js';
import { callRoot } from '../browser/frames.js';
import { bodiesOf, prepareEvaluation, record } from '../browser/inspector.js';
import { guard } from '../guard/index.js';

/** The page tells the worker what its secret fields hold, so that the result can be redacted. @type {(tab: Tab, job: Job) => Promise<unknown>} */
const learnSecrets = (tab, job) => callRoot(tab, 'learnSecrets', {}, job);

/** @satisfies {Partial<Operations>} */
export const inspectOperations = {
  async console({ tab }, job) {
    await learnSecrets(tab, job);
    const { inspection } = await record(tab, job);
    const granted = inspection.messages.filter(({ origin }) => job.allows(origin, 'inspect'));
    return { entries: granted.map(({ level, text, source }) => ({ level, text, source })) };
  },

  async network({ tab, body }, job) {
    await learnSecrets(tab, job);
    const { inspection, began } = await record(tab, job);
    const granted = [...inspection.requests].filter(
      ([, { origin, kind, finalUrl }]) =>
        job.allows(origin, 'inspect') && (kind !== 'document' || job.allows(finalUrl, 'inspect')),
    );
    /** @type {(request: Link.NetworkEntry) => Link.NetworkEntry} */
    const summary = ({ number, method, url, kind, status, error }) => ({
      number,
      method,
      url,
      kind,
      status,
      error,
      headers: [],
    });
    if (typeof body !== 'number') return { began, entries: granted.map(([, request]) => summary(request)) };
    const [requestId, request] = granted.find(([, { number }]) => number === body) ?? [];
    if (!requestId || !request)
      throw new Refusal('not_found', `no request has the number ${body}`, { kind: 'network', tab: tab.id });
    const bodies = await bodiesOf(tab, requestId, request, job);
    return { began, entries: [{ ...summary(request), headers: request.headers, ...bodies }] };
  },

  async eval({ tab, state: { url = '' }, script }, job) {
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
    await learnSecrets(tab, job);
    const evaluate = await prepareEvaluation(tab, job);
    addReceipt({ address: url, agent: job.agent, kind: 'entered', text: 'ran a script', fields: [['', script]] });
    return () => evaluate(script);
  },
};

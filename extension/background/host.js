// The conversation with the host: its greeting, its calls and their cancellation, and the notices of both sides.
import { abridge } from './abridge.js';
import { LINK_VERSION } from './access/calls.js';
import { takeChoices } from './access/choice-log.js';
import { accessEvents, settings, update } from './access/store.js';
import { launch } from './base/launch.js';
import { identify } from './base/platform.js';
import { asRefusal, Refusal } from './base/refusal.js';
import { session } from './base/session.js';
import { BUILD } from './build.js';
import { cancelCalls, dispatch } from './dispatch.js';
import * as port from './native-port.js';

const FEED_LENGTH = 50;

/** @type {HostState} */
export const host = { connected: false, problem: 'Starting…', others: [] };
/** @type {Link.Activity[]} What agents did, the newest first. */
export const feed = [];
/** Counts hosts, so that the answer to one that died never reaches its successor. */
let generation = 0;

/** @type {(notice: Link.Notice) => void} */
export const notify = port.send;

function sendChoices() {
  if (host.connected) for (const choice of takeChoices()) notify({ event: 'chosen', ...choice });
}
accessEvents.addEventListener('choice', sendChoices);

/** @type {(call: Link.CallMessage) => Promise<void>} */
async function answer(call) {
  const asker = generation;
  const outcome = await dispatch(call);
  if (asker !== generation) return;
  const since = /** @type {{ options?: Partial<Link.ReadOptions> }} */ (call.args).options?.since;
  if ('result' in outcome && typeof since === 'number')
    abridge(Reflect.get(outcome.result, 'reading') ?? outcome.result, since);
  try {
    port.send({ id: call.id, ...outcome });
  } catch (error) {
    port.send({ id: call.id, error: asRefusal(error).toLink() });
  }
}

/**
 * The host has unpacked a newer copy. If reloading does not bring it, this copy is loaded from somewhere else.
 * @type {(build: string) => Promise<void>}
 */
async function reloadOnce(build) {
  if (settings().reloadedFor === build) return;
  await update({ reloadedFor: build });
  chrome.runtime.reload();
}

/** From the browser's reason for closing the port. @type {(reason: string) => string} */
function explain(reason) {
  if (/administrator/i.test(reason))
    return `Your administrator does not let this browser start the bridge program. Ask them to allow ${port.HOST}.`;
  if (/forbidden/i.test(reason))
    return `The bridge program does not admit this copy of the extension. Run “bridge install --extension-id ${chrome.runtime.id}”.`;
  // A policy that admits only hosts registered for all users looks just the same.
  if (/not found|No such native/i.test(reason))
    return 'The bridge program is not registered with this browser. Run “bridge install”. If you have, a policy may hide it: run “bridge doctor”.';
  return 'The bridge program stopped. Run “bridge doctor”.';
}

/** @param {{ changed: () => void, lost: () => void }} observers */
export async function serveHost({ changed, lost }) {
  const { browser } = await identify();
  let refusal = '';
  port.start({
    opened() {
      const [{ profile, name }, { version }] = [settings(), chrome.runtime.getManifest()];
      refusal = '';
      notify({
        event: 'hello',
        link: LINK_VERSION,
        version,
        build: BUILD,
        launch: launch.token,
        profile,
        name,
        browser,
        run: session.run,
      });
    },
    received(message) {
      if ('operation' in message) return void answer(message);
      if ('cancel' in message)
        return cancelCalls(({ id }) => id === message.cancel, new Refusal('cancelled', 'the request was withdrawn'));
      if ('reload' in message) return void reloadOnce(message.reload);
      if ('activity' in message) feed.splice(0, Infinity, message.activity, ...feed.slice(0, FEED_LENGTH - 1));
      if ('feed' in message) feed.splice(0, Infinity, ...message.feed);
      if ('others' in message) host.others = message.others;
      if ('default' in message) host.default = message.default;
      if ('welcome' in message) {
        port.markHealthy();
        Object.assign(host, { connected: true, problem: '' });
        sendChoices();
      }
      if ('problem' in message) {
        refusal = message.problem;
        Object.assign(host, { connected: false, problem: refusal });
      }
      changed();
    },
    closed(reason) {
      generation++;
      cancelCalls(() => true, new Refusal('cancelled', 'the host is gone'));
      Object.assign(host, { connected: false, problem: refusal || explain(reason) });
      lost();
      changed();
    },
  });
}

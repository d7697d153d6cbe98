// Something breaks at a random moment around a held write. BRIDGE_FAULT_SEED and BRIDGE_FAULT_ROUNDS vary the run.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { startApprover, writesOf } from './support/approver.js';
import { isAlive } from './support/processes.js';
import { randomFrom } from './support/random.js';
import { until } from './support/until.js';
import { EXTENSION, openSettings } from './support/user.js';
import { openPage, sharedWorld } from './support/world.js';

const ROUNDS = Number(process.env.BRIDGE_FAULT_ROUNDS ?? 16);
const SEED = Number(process.env.BRIDGE_FAULT_SEED ?? 1);
const GRANT = ['*.localhost', 'read,propose'];

/** Each sends until it is told that it has arrived, and tries once more as its page goes. */
const WAYS = {
  fetch: "const send = () => fetch('write', { method: 'POST', body: 'x' }).then(arrived, again)",
  xhr: "const send = () => { const x = new XMLHttpRequest(); x.open('POST', 'write'); x.onload = arrived; x.onerror = again; x.send('x') }",
  form: 'const send = () => document.forms[0].submit()',
  socket: "const send = () => { socket.onmessage = arrived; socket.send('x') }",
  timer: "const send = () => setTimeout(() => fetch('write', { method: 'POST', body: 'x' }).then(arrived, again), 150)",
};
const pageFor = (
  way,
) => `<form method=post action=write></form><button onclick="isDirty = true; send()">Go</button><script>
  let isDirty = false;
  const socket = new WebSocket(location.href.replace('http', 'ws') + 'socket');
  const arrived = () => { isDirty = false; document.body.append('Saved') };
  const again = () => setTimeout(send, 50);
  ${WAYS[way]};
  onpagehide = () => isDirty && ${way !== 'form'} && navigator.sendBeacon('last', 'x');
</script>`;

const world = sharedWorld(async () => {
  world.user = await startApprover(Object.fromEntries([GRANT]));
  return world.user;
});

const endingHost = (strike) => async () => {
  const [{ pid }] = world.hosts();
  await strike(pid);
  await until(() => !isAlive(pid));
  await until(async () => (await world.client('tabs')).code === 0);
};

const FAULTS = {
  stop: () => world.bridge('stop').then(() => world.set('resume')),
  'revoke the grant': () => world.bridge('revoke', GRANT[0]).then(() => world.grant(...GRANT)),
  release: (page) => page.do('release'),
  'close the tab': async (page) => (await world.find(page.url.replace(/\/p.*/, ''))).close(),
  'kill the client': (_, call) => call.child.kill('SIGKILL'),
  'kill the host': endingHost((pid) => process.kill(pid, 'SIGKILL')),
  'kill the worker': endingHost(() => world.killWorker()),
  async 'reload the extension'() {
    await endingHost(async () =>
      (await world.find(EXTENSION, 'service_worker')).eval('chrome.runtime.reload()').catch(() => {}),
    )();
    world.user.settings = await openSettings(world);
  },
};

test(`${ROUNDS} rounds of faults: no unapproved write, and an approved one at most once`, async (t) => {
  const random = randomFrom(SEED * 7919);
  const [faults, ways, rounds] = [Object.keys(FAULTS), Object.keys(WAYS), []];
  for (let number = 0; number < ROUNDS; number++) {
    const [fault, way] = [faults[number % faults.length], ways[Math.floor(random() * ways.length)]];
    const [approves, delayMs] = [Math.floor(number / faults.length) % 2 === 1, Math.round(random() * 200)];
    const served = world.site.add({ html: pageFor(way), hasProbe: false }, { write: { body: 'Saved' } });
    const page = await openPage(world, { ...served, url: served.at(`round${number}.localhost`) });
    let call = page.do('click', '"Go"');
    if (approves) {
      assert.equal((await call).code, 4);
      call = page.do('wait', '--human', '--timeout', '5s');
      await world.answer('once');
    }
    await sleep(delayMs);
    await FAULTS[fault](page, call);
    const reply = await call;
    rounds.push({
      page,
      approves,
      reply,
      name: `round ${number} of seed ${SEED}: ${fault}, ${delayMs} ms after ${way}\n${reply.all}`,
    });
    // What still waits is not for the next round to approve.
    for (const { tab } of await world.waiting()) await world.client('release', tab);
  }
  await world.inWorker(
    "chrome.tabs.query({ url: 'http://*.localhost/*' }).then((tabs) => chrome.tabs.remove(tabs.map(({ id }) => id)))",
  );
  // A request that came after all of theirs.
  const last = world.site.add('Last');
  await openPage(world, { ...last, url: last.at('last.localhost') });
  for (const { page, approves, reply, name } of rounds) {
    const writes = writesOf(page).map(({ path }) => path.split('/').pop());
    assert.ok(writes.length <= Number(approves) && !writes.includes('last'), `${name}the server got ${writes}`);
    if (reply.code === 0) assert.equal(writes.length, 1, name);
    assert.doesNotMatch(reply.all, /internal/, name);
  }
  const arrived = rounds.filter(({ page }) => writesOf(page).length).length;
  t.diagnostic(`${arrived} of ${rounds.filter(({ approves }) => approves).length} approved writes arrived`);
  assert.ok(arrived > 0);
});

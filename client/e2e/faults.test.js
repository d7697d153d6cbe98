// Something breaks at a random moment of each action. BRIDGE_FAULT_SEED and BRIDGE_FAULT_ROUNDS vary the run.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { commandOf, descendants, isAlive } from './support/processes.js';
import { randomFrom } from './support/random.js';
import { until } from './support/until.js';
import { EXTENSION, enterSite, openSettings, startUserBrowser } from './support/user.js';
import { openPage, sharedWorld, stateOf } from './support/world.js';

const ROUNDS = Number(process.env.BRIDGE_FAULT_ROUNDS ?? 27);
const SEED = Number(process.env.BRIDGE_FAULT_SEED ?? 1);
const DEADLINE_MS = 4000;
/** For starting a process, and for the host's last word. */
const SLACK_MS = 1500;
const ENDS_PAGE = /renderer|the tab/;

/**
 * A page that is about to end tells the server of each input before showing it, so no count is lost. Any other keeps its
 * own: Chromium can leave a request hanging for good when an extension reloads.
 */
const pageFor = (fault) => `<script>
    function got(what) {
      log.push(what);
      if (!${ENDS_PAGE.test(fault)}) return;
      const request = new XMLHttpRequest();
      request.open('POST', 'got', false);
      request.send(what);
    }
  </script>
  <input aria-label=Text oninput="got(event.data)">
  ${[...'ABC'].map((name) => `<button onclick="got('${name}'); setTimeout(() => this.after('Got ${name}'), 40)">${name}</button>`).join('')}`;
const STEPS = JSON.stringify([...'ABC'].map((name) => ({ action: 'click', ref: `button "${name}"` })));

/** Each with the inputs that it makes, and the span in which a fault may come. */
const ACTIONS = [
  { words: () => ['click', 'button "A"'], inputs: 'A', spanMs: 120 },
  { words: () => ['click', 'button "B"', '--trusted'], inputs: 'B', spanMs: 500 },
  { words: () => ['type', 'textbox "Text"', 'abcdefgh'], inputs: 'abcdefgh', spanMs: 150 },
  { words: () => ['type', 'textbox "Text"', 'ijklmnop', '--trusted'], inputs: 'ijklmnop', spanMs: 700 },
  { words: (page) => ['act', '--state', stateOf(page.opened.out), STEPS], inputs: 'ABC', spanMs: 350 },
];

const world = sharedWorld(async () => {
  Object.assign(world, await startUserBrowser());
  await grant();
});

async function grant() {
  const settings = await openSettings(world);
  await settings.eval("document.querySelector('#grant select').value = 'always'");
  await enterSite(settings, 'grant', '*.localhost');
  await settings.close();
}

/** Readies a fault that ends the host. It is over once the host is gone. */
const endingHost = (ready) => async (round) => {
  const [{ pid }] = world.hosts();
  const strike = await ready(pid, round);
  return async () => {
    strike();
    await until(() => !isAlive(pid));
    // A client waits 2 s for a new host, and no longer.
    const reply = await world.client('tabs');
    assert.equal(reply.code, 0, reply.all);
  };
};

const worker = () => world.find(EXTENSION, 'service_worker');
const ignore = () => {};

/** Each readies its fault, and returns what strikes. That may return what mends. */
const FAULTS = {
  'kill the host': endingHost((pid) => () => process.kill(pid, 'SIGKILL')),
  'kill the worker': endingHost(() => world.killWorker),
  'reload the extension': endingHost(async () => {
    const view = await worker();
    return () => view.eval('chrome.runtime.reload()').catch(ignore);
  }),
  'kill the client': () => (call) => void call.child.kill('SIGKILL'),
  async 'kill the renderer'({ url }) {
    const view = await world.find(url);
    return () => void view.send('Page.crash').catch(ignore);
  },
  async 'close the tab'({ url }) {
    const view = await world.find(url);
    await view.detach();
    return () => void view.close();
  },
  async 'discard the tab'({ tabId }) {
    const view = await worker();
    return () => view.eval(`chrome.tabs.discard(${tabId}).then(() => {})`).then(view.detach).then(ignore);
  },
  'revoke the grant': () => () => world.bridge('revoke', '*.localhost').then(() => grant),
  "fill the journal's disk": () => () => {
    const [file, full] = ['current.jsonl', 'full'].map((name) => path.join(world.home, 'journal', name));
    fs.symlinkSync('/dev/full', full);
    fs.renameSync(full, file);
    return () => fs.rmSync(file);
  },
};

const holdsDebugger = (tabId) =>
  world.inWorker(`chrome.debugger.sendCommand({ tabId: ${tabId} }, 'Page.enable').then(() => true, () => false)`);

const inputsOf = async (page, fault) =>
  (ENDS_PAGE.test(fault) ? page.received('got').map(({ body }) => body) : await page.eval('log')).join('');

async function play(number, fault, action, delayMs) {
  const served = world.site.add(pageFor(fault), { got: { body: '' } });
  // A site each, so that a crash takes no other round's page.
  const url = served.at(`round${number}.localhost`);
  const page = await openPage(world, { ...served, url });
  const [{ id: tabId }] = await world.inWorker(`chrome.tabs.query({ url: '${url}' })`);
  const strike = await FAULTS[fault]({ url, tabId });
  const words = action.words(page);
  const name = `round ${number} of seed ${SEED}: ${fault} ${delayMs} ms into ${words.join(' ')}`;

  const began = Date.now();
  const call = page.do(...words, '--timeout', `${DEADLINE_MS}ms`);
  const ended = call.then(() => Date.now());
  await sleep(delayMs);
  const mend = await strike(call);
  const reply = await call;
  assert.ok((await ended) - began < DEADLINE_MS + SLACK_MS, `${name} outlived its deadline`);
  const atExit = await inputsOf(page, fault);
  await mend?.();
  if (words.includes('--trusted')) await until(async () => !(await holdsDebugger(tabId)), 5000);
  return { name, fault, action, page, url, reply, atExit };
}

async function assertTruthful({ name, fault, action, page, reply, atExit }) {
  const got = await inputsOf(page, fault);
  const story = `${name}\nthe page got "${got}"\n${reply.all}`;
  assert.ok(action.inputs.startsWith(got), story);
  assert.ok([0, 1, 3, fault === 'kill the client' && 'SIGKILL'].includes(reply.code), story);
  if (reply.code === 1) assert.equal(got, '', story);
  if (reply.code === 0) assert.deepEqual([got, atExit], [action.inputs, action.inputs], story);
  if (fault.includes('journal')) assert.equal(reply.code, 0, story);
  assert.doesNotMatch(reply.all, /internal/, story);
}

async function assertNothingLeft(rounds) {
  for (const { page, fault } of rounds)
    if (!ENDS_PAGE.test(fault)) await until(() => page.eval("!document.querySelector('browser-bridge-presence')"));
  const endings = fs.readdirSync(path.join(world.home, 'run')).map((file) => path.extname(file));
  assert.deepEqual(endings.sort(), ['.json', '.lock', '.sock']);
  const hosts = descendants(world.child.pid).filter((pid) => /\/bridge chrome-extension/.test(commandOf(pid)));
  assert.deepEqual(hosts, [world.hosts()[0].pid]);
}

test(`${ROUNDS} rounds of faults: no input twice or after a refusal, no false success, nothing left`, async (t) => {
  const random = randomFrom(SEED * 7919);
  const faults = Object.keys(FAULTS);
  const [played, open] = [[], []];
  for (let number = 0; number < ROUNDS; number++) {
    const action = ACTIONS[Math.floor(random() * ACTIONS.length)];
    const round = await play(number, faults[number % faults.length], action, Math.round(random() * action.spanMs));
    await assertTruthful(round);
    played.push(round);
    open.push(round);
    if (open.length < 3 * faults.length && number < ROUNDS - 1) continue;
    await assertNothingLeft(open);
    // Input that came late shows only now.
    for (const earlier of open.splice(0)) await assertTruthful(earlier);
    await world.inWorker(
      "chrome.tabs.query({ url: 'http://*.localhost/*' }).then((tabs) => chrome.tabs.remove(tabs.map(({ id }) => id)))",
    );
  }
  const exits = {};
  for (const { reply } of played) exits[reply.code] = (exits[reply.code] ?? 0) + 1;
  t.diagnostic(`exit codes: ${JSON.stringify(exits)}`);
  assert.ok(played.some(({ reply }) => reply.code !== 0));
});

for (const fault of ['kill the worker', 'reload the extension']) {
  test(`typing stops for good when you ${fault}`, async () => {
    const served = world.site.add(
      '<input aria-label=Text oninput="log.push(1); for (const end = Date.now() + 5; Date.now() < end; );">',
    );
    const page = await openPage(world, { ...served, url: served.at('typing.localhost') });
    const strike = await FAULTS[fault]();
    const typing = page.do('type', '"Text"', 'x'.repeat(3000), '--timeout', '1m');
    await until(() => page.eval('log.length'));
    await strike();
    assert.equal((await typing).code, 3);
    const typed = await page.eval('log.length');
    assert.equal((await world.client('observe', `typing.localhost${new URL(served.url).pathname}`)).code, 0);
    assert.equal(await page.eval('log.length'), typed);
  });
}

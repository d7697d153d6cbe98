// Many clients at once, a third through a relay, beside a hung tab and clients that misbehave. BRIDGE_LOAD_REQUESTS varies the run.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { cpuTicks, heapMb, residentMb } from './support/processes.js';
import { programs } from './support/programs.js';
import { farEnd, relay } from './support/relay.js';
import { dial } from './support/socket.js';
import { until } from './support/until.js';
import { EXTENSION, enterSite, openSettings, startUserBrowser } from './support/user.js';
import { openPage, sharedWorld } from './support/world.js';

const REQUESTS = Number(process.env.BRIDGE_LOAD_REQUESTS ?? 4000);
const MOST_MB = 9;
const [CLIENTS, TABS, ROWS, AT_ONCE] = [32, 8, 20, 5];

const world = sharedWorld(startUserBrowser);
const line = (id, method, params) => `${JSON.stringify({ jsonrpc: '2.0', id, method, params })}\n`;

/** A request, and a check that only its own reply passes. */
function exchange(page, number) {
  const { tab, mark } = page;
  const row = `row${number % ROWS}x`;
  if (number % 200 === 0) {
    page.clicks++;
    const step = { action: 'click', ref: 'button "Add"' };
    return ['input', { tab, step }, (result) => result?.verdict === 'succeeded' && result.tab === tab];
  }
  if (number % 50 === 1) return ['table', { tab }, (result) => result?.text.includes(`${mark},2`)];
  if (number % 3 === 0) return ['tabs', {}, (result) => result?.tabs.some((own) => own.tab === tab)];
  return ['observe', { tab, find: row }, (result) => result?.tab === tab && result.text.includes(`"${mark} ${row}"`)];
}

async function work({ socket, next }, page, numbers) {
  while (numbers.length) {
    const checks = new Map();
    for (const number of numbers.splice(0, AT_ONCE)) {
      const [method, params, check] = exchange(page, number);
      checks.set(number, check);
      socket.write(line(number, method, params));
    }
    while (checks.size) {
      const answer = await next();
      assert.ok(checks.get(answer.id)?.(answer.result), JSON.stringify(answer));
      checks.delete(answer.id);
    }
  }
}

/** One client asks a hung tab, one never reads, and one sends as fast as it can. Returns what ends them. */
async function misbehave(path, hung) {
  const [waiter, deaf, flooder] = await Promise.all(['waiter', 'deaf', 'flooder'].map((name) => dial(path, name)));
  for (let id = 0; id < 16; id++) waiter.socket.write(line(id, 'observe', { tab: hung.tab, timeoutMs: 600_000 }));
  deaf.socket.removeAllListeners('data').pause();
  deaf.socket.write(line(1, 'status').repeat(200_000));
  const flood = line(1, 'tabs').repeat(2000);
  let answered = 0;
  flooder.socket.removeAllListeners('data').on('data', () => answered++);
  flooder.socket.on('drain', () => flooder.socket.write(flood));
  while (flooder.socket.write(flood));
  return () => {
    assert.ok(answered > 0);
    for (const { socket } of [waiter, deaf, flooder]) socket.destroy();
  };
}

async function workerHeapMb() {
  const worker = await world.find(EXTENSION, 'service_worker');
  await worker.send('HeapProfiler.collectGarbage');
  const { usedSize } = await worker.send('Runtime.getHeapUsage');
  await worker.detach();
  return usedSize / 2 ** 20;
}

test(`${REQUESTS} requests of ${CLIENTS} clients on ${TABS} tabs: none lost or crossed, and memory stays flat`, async (t) => {
  const settings = await openSettings(world);
  for (const site of ['127.0.0.1', 'localhost']) await enterSite(settings, 'grant', site);
  await settings.close();
  const pages = [];
  for (let at = 0; at < TABS; at++) {
    const rows = Array.from({ length: ROWS }, (_, row) => `<p>page${at} row${row}x`).join('');
    const served = world.site.add(
      `<button onclick="out.textContent = 'Added ' + log.push(1)">Add</button><p id=out></p>${rows}
      <table><tr><th>Page<th>Count<tr><td>page${at}<td>2</table>`,
    );
    pages.push({ ...(await openPage(world, served, '--agent', `page${at}`)), mark: `page${at}`, clicks: 0 });
  }
  const stuck = world.site.add('Hung', { never: () => {} });
  const hung = await openPage(world, { ...stuck, url: stuck.at('localhost') });
  await hung.eval(
    "setTimeout(() => { const request = new XMLHttpRequest(); request.open('GET', 'never', false); request.send(); })",
  );
  await until(() => hung.received('never').length);

  const [{ socket, pid }] = world.hosts();
  const far = programs();
  await relay(t, world, 'sh', '-c', farEnd(far));
  const sockets = [socket, socket, far.hosts()[0].socket];
  const clients = await Promise.all(
    Array.from({ length: CLIENTS }, (_, at) => dial(sockets[at % 3], `page${at % TABS}`)),
  );
  const memory = [];
  const began = Date.now();
  for (let quarter = 0; quarter < 4; quarter++) {
    const numbers = Array.from({ length: REQUESTS / 4 }, (_, at) => (quarter * REQUESTS) / 4 + at);
    const behave = await misbehave(socket, hung);
    await Promise.all(clients.map((client, at) => work(client, pages[at % TABS], numbers)));
    behave();
    memory.push({ host: heapMb(pid), worker: await workerHeapMb() });
  }
  const figures = memory.map(({ host, worker }) => `${host.toFixed(1)}/${worker.toFixed(1)}`);
  t.diagnostic(
    `${Date.now() - began} ms; host/worker heap MB after each quarter: ${figures.join(' ')}; resident ${residentMb(pid).toFixed(1)}`,
  );
  for (const page of pages) assert.equal(await page.eval('log.length'), page.clicks);
  assert.ok(memory[3].host < MOST_MB && memory[3].host - memory[0].host < 3, figures.join(' '));
  assert.ok(memory[3].worker - memory[0].worker < 2, figures.join(' '));

  await until(async () => {
    const before = cpuTicks(pid);
    await sleep(2000);
    return cpuTicks(pid) === before;
  });
  for (const client of clients) client.socket.destroy();
});

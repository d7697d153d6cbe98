// Each limit just under and just over, with the programs' memory capped.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { bin, exec, programs, scratch } from '../support/programs.js';
import { farEnd, relay } from '../support/relay.js';
import { dial } from '../support/socket.js';
import { until } from '../support/until.js';
import { assertRefused, assertVerdict, launch, sharedWorld, stateOf } from '../support/world.js';

const MIB = 2 ** 20;
const CAP = `--data=${400 * MIB}`;
const TIME = { timeout: 120_000 };

const world = sharedWorld(async () => {
  const browser = await launch({ allow: ['127.0.0.1=read,act,upload,inspect,script'] });
  const [{ pid, socket }] = browser.hosts();
  execFileSync('prlimit', ['--pid', String(pid), CAP]);
  function client(...args) {
    const options = typeof args.at(-1) === 'object' ? args.pop() : {};
    return exec('prlimit', [CAP, path.join(bin, 'bridge-client'), ...args], { ...options, env: browser.env });
  }
  return { ...browser, pid, socket, client };
});

test('a request line of 8 MiB', TIME, async () => {
  const { send, socket } = await dial(world.socket);
  const request = '{"jsonrpc":"2.0","id":1,"method":"tabs"}';
  assert.ok((await send(request.padEnd(8 * MIB))).result.tabs);
  assert.match((await send(request.padEnd(8 * MIB + 1))).error.data.message, /8 MiB/);
  socket.destroy();
});

test('an upload of 100 MiB', TIME, async () => {
  const page = await world.open('<input type=file aria-label=File onchange="log.push(files[0])">');
  const file = path.join(scratch(), 'large.bin');
  fs.writeFileSync(file, Buffer.alloc(100 * MIB + 1, 'abc'));
  assertRefused(await page.do('upload', '"File"', file), 'too_large', /100 MiB/);
  fs.truncateSync(file, 100 * MIB);
  assertVerdict(await page.do('upload', '"File"', file, '--timeout', '100s'), 'succeeded');
  const received = 'Promise.all(log.flatMap((file) => [file.size, file.slice(-4).text()]))';
  assert.deepEqual(await page.eval(received), [100 * MIB, 'abca']);
});

test('a saved file of 100 MiB, through a relay', TIME, async (t) => {
  const [far, file] = [programs(), path.join(scratch(), 'large.zip')];
  await relay(t, programs(world.home), 'sh', '-c', farEnd(far));
  const zip = (size) => ({ body: Buffer.alloc(size, 'abc'), headers: { 'content-type': 'application/zip' } });
  const page = await world.open('<a href=over>Over</a> <a href=under>Under</a>', {
    over: zip(100 * MIB + 1),
    under: zip(100 * MIB),
  });
  assertRefused(await far.client('save', page.tab, file, 'Over'), 'too_large', /100 MiB/);
  assert.equal((await far.client('save', page.tab, file, 'Under')).code, 0);
  assert.ok(fs.readFileSync(file).equals(zip(100 * MIB).body));
});

test('a table of 1,000 columns', TIME, async () => {
  const table = (count) => world.open(`<table><tr>${'<th>h'.repeat(count)}<tr>${'<td>d'.repeat(count)}</table>`);
  assert.equal((await (await table(1000)).do('table')).out.match(/\bd\b/g).length, 1000);
  assert.match((await (await table(1001)).do('table')).all, /1,000 columns/);
});

test('50 mocks, and 100 points of a drag', TIME, async () => {
  const page = await world.open('<button>Go</button>');
  for (let at = 0; at < 50; at++) assert.equal((await page.do('mock', `/m${at}`, '--status', 500)).code, 0);
  assert.match((await page.do('mock', '/over', '--status', 500)).err, /^error: .*\b50\b/);
  assert.match((await page.do('drag', 'Go', '--by', '9,9', ...Array(101).fill('--via=Go'))).err, /^error: .*\b100\b/);
  await page.do('release');
});

test('a text of 1 MiB', TIME, async () => {
  const page = await world.open('<textarea aria-label=Text id=text></textarea>');
  const fill = (length) =>
    page.do('fill', '"Text"', '--stdin', '--timeout', '60s', { input: 'é'.padEnd(length - 1, ' word') });
  assertRefused(await fill(MIB + 1), 'too_large', /1 MiB/);
  assert.equal(await page.eval('text.value'), '');
  assertVerdict(await fill(MIB), 'succeeded');
  assert.equal(await page.eval('new Blob([text.value]).size'), MIB);
});

test('20 steps', TIME, async () => {
  const page = await world.open(`<button onclick="this.after(' step ', log.push(1))">Go</button>`);
  const steps = (length) => JSON.stringify(Array(length).fill({ action: 'click', ref: 'button "Go"' }));
  const act = (length) => page.do('act', '--state', stateOf(page.opened.out), steps(length));
  assertRefused(await act(21), 'too_large', /20/);
  assertVerdict(await act(20), 'succeeded', /20 of 20/);
  assert.equal(await page.eval('log.length'), 20);
});

test('a page of 200,000 nodes', TIME, async () => {
  const page = await world.open('<body>');
  const read = async (count) => {
    await page.eval(
      `void (document.body.innerHTML = Array.from({ length: ${count} }, (_, at) => '<p>n' + at).join(''))`,
    );
    const lines = (await page.observe('--all', '--timeout', '60s')).trimEnd().split('\n');
    return [lines.length - 1, lines.at(-1), /cut at the limit of 200,000 nodes/.test(lines[0])];
  };
  assert.deepEqual(await read(200_000), [200_000, '"n199999"', false]);
  assert.deepEqual(await read(200_001), [200_000, '"n199999"', true]);
});

test('64 clients', TIME, async () => {
  const clients = [];
  // A seat may still be held by a client that has just left.
  await until(async () => {
    const client = await dial(world.socket);
    return client.greeting?.result && clients.push(client) === 64;
  });
  assertRefused(await world.client('tabs'), 'busy', /64 clients/);
  assert.ok((await clients[63].call('tabs')).result);
  for (const { socket } of clients) socket.destroy();
  await until(async () => (await world.client('tabs')).code === 0);
});

test('15 s for an operation, unless more is asked for', TIME, async () => {
  const page = await world.open('<body>');
  const wait = (text, ...flags) => page.do('wait', '--text', text, ...flags);
  await page.eval("setTimeout(() => document.body.append('Sooner'), 12_000)");
  const [sooner, later, patient] = [wait('Sooner'), wait('Later'), wait('Later', '--timeout', '60s')];
  assert.equal((await sooner).code, 0);
  assertRefused(await later, 'timeout');
  await page.eval("document.body.append(' Later')");
  assert.equal((await patient).code, 0);
});

test('the host outlived them all', () => {
  assert.equal(world.hosts()[0].pid, world.pid);
});

// Installing, launching and connecting; who can reach the socket; and what bad input does to it.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { describe, test } from 'node:test';
import { descendants, isAlive, listeningPorts } from './support/processes.js';
import { bin, exec, filesUnder, programs, scratch } from './support/programs.js';
import { frame, scriptedBrowser } from './support/scripted.js';
import { startSite } from './support/site.js';
import { dial } from './support/socket.js';
import { until } from './support/until.js';
import { assertRefused, assertVerdict, launch, sharedWorld } from './support/world.js';

describe('a launched browser', () => {
  const world = sharedWorld();

  test("the agents' window does not keep the focus, until it is activated", async () => {
    const page = await world.open('Apart');
    const isActive = async () => (await world.client('tabs')).out.includes('[active]');
    assert.equal(await isActive(), false);
    assertVerdict(await page.do('activate'), 'succeeded');
    await until(isActive);
  });

  test('does the main job, and answers in JSON too', async () => {
    const page = await world.open(
      '<title>Shop</title><input aria-label=Item><button onclick="log.push(document.querySelector(`input`).value); this.textContent=`Added`">Add</button>',
    );
    const seen = (await page.do('observe', '--json')).json;
    assert.deepEqual(
      seen.nodes.map(({ role, name }) => [role, name]),
      [
        ['textbox', 'Item'],
        ['button', 'Add'],
      ],
    );
    assertVerdict(await page.do('fill', seen.nodes[0].ref, 'tea', '--state', seen.state), 'succeeded');
    const spent = await page.do('click', seen.nodes[1].ref, '--state', seen.state, '--json');
    assert.deepEqual([spent.code, spent.json.error.code], [1, 'stale_state']);
    const clicked = (await page.do('click', seen.nodes[1].ref.slice(1), '--json')).json;
    assert.deepEqual([clicked.verdict, clicked.tab, typeof clicked.state], ['succeeded', page.tab, 'string']);
    assert.deepEqual(await page.eval('log'), ['tea']);
  });

  test('tabs are named by id, name or host, and several matches are refused', async () => {
    const first = await world.open('<title>One</title>one', {}, '--as', 'first');
    const second = await world.open('<title>first</title>two');
    assert.match((await world.client('observe', 'first')).out, /"one"/);
    assert.match((await world.client('observe', second.url.slice('http://'.length))).out, /"two"/);
    assert.match((await world.client('observe')).out, /"two"/);
    assertRefused(
      await world.client('observe', '127.0.0.1'),
      'ambiguous',
      new RegExp(`${first.tab}[\\s\\S]*${second.tab}`),
    );
    assertVerdict(await second.do('navigate', first.at('LocalHost').slice('http://'.length)), 'succeeded', /"one"/);
    assertVerdict(await first.do('close'), 'succeeded');
    assertRefused(await first.do('observe'), 'no_such_tab');
  });

  test('only granted HTTP(S) addresses are opened, and no request goes to another', async () => {
    for (const url of ['file:///etc/passwd', 'chrome://settings', 'javascript:alert(1)', 'about:blank'])
      assertRefused(await world.client('open', url), 'unsupported');
    const served = world.site.add('secret');
    assertRefused(
      await world.client('open', served.at('ungranted.localhost')),
      'not_granted',
      /request ungranted\.localhost/,
    );
    assert.deepEqual(served.received(''), []);
  });

  test('a text larger than a native message arrives whole', async () => {
    const page = await world.open('<textarea aria-label=Notes></textarea>');
    const text = `${'é"\\ '.repeat(200)}😀`.repeat(1000);
    assertVerdict(
      await page.do('fill', 'textbox "Notes"', '--stdin', '--timeout', '60s', { input: text }),
      'succeeded',
    );
    assert.equal(await page.eval('document.querySelector("textarea").value'), text);
  });

  test('nothing listens on TCP', () => {
    const processes = descendants(world.child.pid);
    assert.ok(processes.includes(world.hosts()[0].pid));
    assert.deepEqual(listeningPorts(processes), []);
    assert.deepEqual(listeningPorts([process.pid]), [world.site.port]);
  });

  test('bad lines get coded errors, and other clients notice nothing', async () => {
    const [{ socket }] = world.hosts();
    const [good, bad] = [await dial(socket), await dial(socket, false)];
    assert.equal((await bad.call('tabs')).error.data.code, 'usage');
    assert.equal((await bad.call('hello', { protocol: 99 })).error.data.code, 'version_mismatch');
    assert.equal((await bad.call('hello', { protocol: 1 })).result.protocol, 1);
    for (const [line, number, code] of [
      ['{nonsense', -32700, 'usage'],
      [Buffer.from([0xff, 0xfe, 0]), -32700, 'usage'],
      ['[]', -32600, 'usage'],
      ['{"jsonrpc":"2.0","id":1,"method":"grant"}', -32601, 'unknown_method'],
      ['{"jsonrpc":"2.0","id":1,"method":"close","params":{"tab":7}}', -32602, 'usage'],
      ['x'.repeat(8 * 2 ** 20 + 1), -32000, 'too_large'],
    ]) {
      const { error } = await bad.send(line);
      assert.deepEqual([error.code, error.data.code, !!error.data.next], [number, code, true]);
    }
    assert.ok((await bad.call('tabs')).result);
    bad.socket.end('{"jsonrpc":"2.0","id":2,"method":"stop"}');
    await once(bad.socket, 'close');
    assert.ok((await good.call('tabs')).result);
    good.socket.destroy();
  });

  test('after the host is killed a client waits for the next, which reuses no ref', async () => {
    const page = await world.open('<button onclick="log.push(1)">Go</button>');
    const [ref] = page.opened.out.match(/@e\d+/);
    process.kill(world.hosts()[0].pid, 'SIGKILL');
    assertRefused(await page.do('click', ref), 'stale_ref');
    assert.ok(!(await page.observe()).includes(`${ref}\n`));
    assertRefused(await page.do('click', ref), 'stale_ref');
    assert.deepEqual(await page.eval('log'), []);
  });

  test('logs hold nothing from pages', async () => {
    const page = await world.open('<title>WOMBAT</title><button disabled>WOMBAT</button>');
    assertRefused(await page.do('click', '"WOMBAT"'), 'disabled');
    const logs = filesUnder(path.join(world.home, 'logs'))
      .map((file) => fs.readFileSync(file, 'utf8'))
      .join();
    assert.match(logs, /disabled/);
    assert.doesNotMatch(logs, /WOMBAT|127\.0\.0\.1/);
  });
});

describe('launch', () => {
  test('cleans up on a signal, and keeps a named profile', async () => {
    const temporary = scratch();
    const throwaway = await launch({ tools: programs(scratch(), { TMPDIR: temporary }) });
    const processes = descendants(throwaway.child.pid);
    assert.equal(await throwaway.stop('SIGINT'), 0);
    await until(() => !processes.some(isAlive));
    assert.deepEqual(
      fs.readdirSync(temporary).filter((name) => name.startsWith('bridge-')),
      [],
    );
    assert.deepEqual(fs.readdirSync(path.join(throwaway.home, 'run')), []);

    const args = ['--headless', '--user-data-dir', path.join(scratch(), 'kept')];
    const first = await launch({ args });
    await first.stop();
    const second = await launch({ args, allow: [] });
    const [{ profile, grants }] = (await second.client('browsers', '--json')).json.browsers;
    await second.stop();
    assert.deepEqual([profile, grants], [first.profile, []]);
  });

  test('opens an address among the flags once the extension is there', async (t) => {
    const site = await startSite();
    const { url } = site.add('<h1>First page</h1>');
    const browser = await launch({ flags: [url], program: 'chromium' });
    t.after(() => browser.stop().then(site.stop));
    await until(async () => /heading "First page"/.test((await browser.client('observe', url)).out));
  });

  test("refuses another's profile, debugging flags and a missing browser", async () => {
    const { bridge } = programs();
    const foreign = scratch();
    fs.writeFileSync(path.join(foreign, 'Local State'), '{}');
    assertRefused(await bridge('launch', '--user-data-dir', foreign), 'not_granted');
    assert.deepEqual(fs.readdirSync(foreign), ['Local State']);
    for (const flag of ['--remote-debugging-port=0', '-user-data-dir=x', '--profile-directory=Default'])
      assertRefused(await bridge('launch', '--', flag), 'usage');
    assertRefused(await bridge('launch', '--allow', 'example.com=fly'), 'usage');
    assertRefused(await bridge('launch', '--program', '/nowhere/chrome'), 'not_found');
    assertRefused(await bridge('launch', '--program', 'false'), 'not_connected', /ended before it was ready/);
  });
});

describe('without a browser', () => {
  test('a client says why it cannot connect', async () => {
    assertRefused(await programs().client('tabs'), 'not_connected', /bridge doctor/);
    const deep = programs(path.join(scratch(), 'x'.repeat(110)));
    assertRefused(await deep.client('tabs'), 'too_large', /BRIDGE_HOME/);
    assertRefused(await deep.bridge('launch'), 'too_large');
    const usage = await programs().client('frobnicate', '--json');
    assert.deepEqual([usage.code, usage.json.error.code], [2, 'usage']);
  });

  test('the host outlasts bad frames and an unwritable log folder, and writes only frames', async () => {
    const tools = programs();
    fs.writeFileSync(path.join(tools.home, 'logs'), 'not a folder');
    fs.mkdirSync(path.join(tools.home, 'run'));
    for (const name of ['dead.json', 'dead.sock'])
      fs.writeFileSync(path.join(tools.home, 'run', name), '{"profile":"dead"}');
    const browser = await scriptedBrowser(tools, { tabs: () => ({ tabs: [], ungranted: 3, names: [] }) });
    for (const junk of ['', '{', '[1]', '{"id":999,"result":1}', '{"event":"nonsense"}', ' '.repeat(64 * 2 ** 20 + 1)])
      browser.child.stdin.write(frame(junk));
    assert.equal((await tools.client('tabs', '--json')).json.ungrantedTabs, 3);
    browser.child.stdin.end(frame('{"cut":true}').subarray(0, 9));
    assert.equal(await browser.exited, 0);
    assert.equal(browser.unframed(), 0);
    assert.deepEqual(
      fs.readdirSync(path.join(tools.home, 'run')).filter((name) => !name.endsWith('.lock')),
      [],
    );
  });

  test('a request ends at its deadline or when its client leaves, and the extension is told', async () => {
    const tools = programs();
    const browser = await scriptedBrowser(tools, { tabs: () => new Promise(() => {}) });
    const cancels = () => browser.heard.filter((message) => 'cancel' in message).length;
    assertRefused(await tools.client('tabs', '--timeout', '200ms'), 'timeout');
    await until(() => cancels() === 1);
    const leaving = tools.client('tabs');
    await until(() => browser.heard.filter(({ operation }) => operation === 'tabs').length === 2);
    leaving.child.kill('SIGKILL');
    await until(() => cancels() === 2);
    await browser.stop();
  });

  test('an extension of another version is named as the cause', async () => {
    const tools = programs();
    const browser = await scriptedBrowser(tools, {}, { link: 99, version: '9.0' });
    assertRefused(await tools.client('tabs'), 'version_mismatch', /9\.0/);
    await browser.stop();
  });

  test('another OS user is turned away at both ends, even with the permissions opened', async () => {
    const tools = programs();
    const browser = await scriptedBrowser(tools, { tabs: () => ({ tabs: [], ungranted: 0, names: [] }) });
    const [{ socket }] = tools.hosts();
    const folders = [tools.home, path.dirname(socket)];
    assert.deepEqual(
      [...folders, socket].map((file) => fs.statSync(file).mode & 0o777),
      [0o700, 0o700, 0o600],
    );
    const copy = scratch();
    fs.chmodSync(copy, 0o755);
    fs.copyFileSync(path.join(bin, 'bridge-client'), path.join(copy, 'bridge-client'));
    const asNobody = (file, ...args) =>
      os.userInfo().uid === 0
        ? exec(file, args, { uid: 65534, gid: 65534, cwd: '/' })
        : exec('sudo', ['-n', '-u', 'nobody', file, ...args], { cwd: '/' });
    const client = () => asNobody(path.join(copy, 'bridge-client'), 'tabs', '--socket', socket, '--timeout', '200ms');
    assertRefused(await client(), 'not_connected', /Permission denied/);
    for (const file of [...folders, socket]) fs.chmodSync(file, 0o777);
    assertRefused(await client(), 'not_connected', /another user/);
    const hello = `const s = require('net').connect(${JSON.stringify(socket)}, () => { console.log('connected'); s.write('{"jsonrpc":"2.0","id":1,"method":"hello","params":{"protocol":1}}\\n'); }); s.on('error', () => {}).on('data', (d) => { console.log(String(d)); s.end(); })`;
    assert.equal((await asNobody(process.execPath, '-e', hello)).out, 'connected\n');
    assert.equal((await tools.client('tabs')).code, 0);
    await browser.stop();
  });

  test('a closed stdout ends a read quietly', async () => {
    const tools = programs();
    const browser = await scriptedBrowser(tools, {
      tabs: () => ({ tabs: [], ungranted: 0, names: [] }),
      close: () => ({ closed: true }),
    });
    const withoutReader = async (...args) => {
      const child = spawn(path.join(bin, 'bridge-client'), args, { env: tools.env });
      child.stdout.destroy();
      return (await once(child, 'exit'))[0];
    };
    assert.deepEqual([await withoutReader('tabs'), await withoutReader('close', 'abcd1')], [0, 3]);
    await browser.stop();
  });
});

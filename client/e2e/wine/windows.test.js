// The Windows programs under Wine, with a script in the browser's place. install-scripts/cross.sh runs this.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { exec, programs, scratch } from '../support/programs.js';
import { scriptedBrowser } from '../support/scripted.js';

const folder = path.join(scratch(), 'Zoë 山田');
fs.mkdirSync(folder);
for (const name of ['bridge.exe', 'bridge-client.exe'])
  fs.copyFileSync(path.join(process.env.BRIDGE_WINDOWS_BIN, name), path.join(folder, name));
const home = path.join(folder, 'my home');
const tools = programs(home, { BRIDGE_HOME: `Z:${home.replaceAll('/', '\\')}` });
const run = (name, ...args) => exec('wine', [path.join(folder, `${name}.exe`), ...args], { env: tools.env });
const VENDORS = ['Google\\Chrome', 'Microsoft\\Edge', 'Chromium', 'Mozilla'];
const registered = () =>
  Promise.all(
    VENDORS.map(
      async (vendor) =>
        (
          await exec('wine', [
            'reg',
            'query',
            `HKCU\\Software\\${vendor}\\NativeMessagingHosts\\io.github.browser_bridge`,
          ])
        ).code === 0,
    ),
  );

test('install, a request over a real pipe, and uninstall', async () => {
  const installed = await run(
    'bridge',
    'install',
    ...['chrome', 'edge', 'brave', 'chromium', 'firefox'].flatMap((name) => ['--browser', name]),
  );
  assert.equal(installed.code, 0, installed.all);
  assert.deepEqual(await registered(), [true, true, true, true]);
  assert.match(JSON.parse(fs.readFileSync(path.join(home, 'extension-host.json'))).path, /\\Zoë 山田\\bridge\.exe$/);

  // A browser knows nothing of BRIDGE_HOME: the host finds it in the registry.
  const { BRIDGE_HOME: _, ...env } = tools.env;
  const tab = { tab: 'abcd1', name: null, title: 'Привет', url: 'https://a.test/', active: false };
  const tabs = () => ({ tabs: [tab], ungranted: 0, names: [] });
  const browser = await scriptedBrowser({ env }, { tabs, close: () => ({ closed: true }) }, {}, [
    'wine',
    path.join(folder, 'bridge.exe'),
  ]);
  try {
    assert.match(tools.hosts()[0].socket, /^\\\\\.\\pipe\\browser-bridge-S-1-5-/);
    for (const reply of await Promise.all([1, 2, 3].map(() => run('bridge-client', 'tabs'))))
      assert.equal(reply.all, 'abcd1 "Привет" https://a.test/\n');
    assert.match((await run('bridge-client', 'close', 'abcd1')).out, /^succeeded/);
    assert.match((await run('bridge-client', 'history')).out, /close succeeded ok\n$/);
  } finally {
    await browser.stop();
  }
  assert.match((await run('bridge-client', 'tabs')).err, /^error: not_connected/);

  assert.equal((await run('bridge', 'uninstall')).code, 0);
  assert.deepEqual(await registered(), [false, false, false, false]);
  assert.equal(fs.existsSync(path.join(home, 'extension')), false);
});

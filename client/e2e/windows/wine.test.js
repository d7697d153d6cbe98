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

const reg = async (...args) => assert.equal((await exec('wine', ['reg', ...args, '/f'])).code, 0);

/** Puts browsers' programs where Windows has them, with a stand-in that ends at once. */
function installBrowsers(t, ...names) {
  const files = names.map((name) => path.join(process.env.WINEPREFIX, 'drive_c/Program Files', name));
  for (const file of files) {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.copyFileSync(path.join(folder, 'bridge-client.exe'), file);
    t.after(() => fs.rmSync(file));
  }
}
const [CHROME, EDGE] = ['Google/Chrome/Application/chrome.exe', 'Microsoft/Edge/Application/msedge.exe'];

test('setup takes the default browser from the registry, and doctor a ban on hosts', async (t) => {
  installBrowsers(t, CHROME, EDGE);
  const https = 'HKCU\\Software\\Microsoft\\Windows\\Shell\\Associations\\UrlAssociations\\https';
  const policies = 'HKLM\\Software\\Policies\\Microsoft\\Edge';
  t.after(() => Promise.all([reg('delete', https), reg('delete', policies), run('bridge', 'uninstall')]));
  await reg('add', `${https}\\UserChoice`, '/v', 'ProgId', '/d', 'ChromeHTML');
  await reg('add', `${https}\\UserChoiceLatest\\ProgId`, '/v', 'ProgId', '/d', 'MSEdgeHTM');
  await reg('add', `${policies}\\NativeMessagingBlocklist`, '/v', '1', '/d', '*');
  assert.match(
    (await run('bridge', 'setup', '--timeout', '1ms')).out,
    /Registered with Chrome, Edge\.[\s\S]*In Edge, open edge:[\s\S]*box at the bottom[\s\S]*NativeMessagingBlocklist keeps Edge/,
  );
  await reg('add', `${policies}\\NativeMessagingAllowlist`, '/v', '1', '/d', 'io.github.browser_bridge');
  assert.match((await run('bridge', 'doctor')).out, /ok +manifest: for Edge.*\nFAIL connection/);
  await reg('add', policies, '/v', 'NativeMessagingUserLevelHosts', '/t', 'REG_DWORD', '/d', '0');
  assert.match((await run('bridge', 'doctor')).out, /FAIL policy: .*NativeMessagingUserLevelHosts keeps Edge/);
});

test('launch refuses Chrome at once, and takes Edge instead', async (t) => {
  installBrowsers(t, CHROME);
  await run('bridge', 'install');
  t.after(() => run('bridge', 'uninstall'));
  assert.match((await run('bridge', 'launch')).err, /^error: unsupported: .*Chrome\nnext: use Edge/);
  installBrowsers(t, EDGE);
  assert.match((await run('bridge', 'launch')).err, /msedge\.exe ended before it was ready/);
  assert.match((await run('bridge', 'launch', '--program', 'chrome')).err, /^error: unsupported/);
});

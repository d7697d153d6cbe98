// `bridge install` and `uninstall`, and the user's way from there to a first observation.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { freshUser } from './support/machine.js';
import { descendants, listeningPorts } from './support/processes.js';
import { bin, exec, filesUnder, scratch } from './support/programs.js';
import { startSite } from './support/site.js';
import { until } from './support/until.js';
import { startUserBrowser } from './support/user.js';
import { assertRefused } from './support/world.js';

const MANIFEST = 'NativeMessagingHosts/io.github.browser_bridge.json';
const everything = (dir) => fs.readdirSync(dir, { recursive: true }).sort();

test('install sums up what it wrote, is safe to repeat, and uninstall removes exactly that', async () => {
  const { user, bridge } = freshUser(['chromium', 'vivaldi']);
  const theirs = path.join(user, '.config/vivaldi/NativeMessagingHosts/other.json');
  fs.mkdirSync(path.dirname(theirs), { recursive: true });
  fs.writeFileSync(theirs, '{}');
  const before = everything(user);
  const planned = (await bridge('install', '--dry-run')).out.match(/(?<=would write ).*/g);
  assert.deepEqual(everything(user), before);

  const { out } = await bridge('install');
  assert.deepEqual(
    planned.sort(),
    filesUnder(user).filter((file) => file !== theirs),
  );
  const files = filesUnder(path.join(user, '.browser-bridge/extension')).length;
  assert.deepEqual(out.replaceAll(`${user}/`, '').match(/(?<=^wrote ).*/gm), [
    '.browser-bridge/install.json',
    '.browser-bridge/host.sh',
    `.browser-bridge/extension (${files} files)`,
    `.config/chromium/${MANIFEST}`,
    `.config/vivaldi/${MANIFEST}`,
  ]);
  assert.match(out, /One step is left[\s\S]*chrome:\/\/extensions.*Load unpacked.*\.browser-bridge\/extension\n/);

  assert.equal((await bridge('install', '--browser', 'Edge')).code, 0);
  assertRefused(await bridge('install', '--browser', 'netscape'), 'usage', /chromium/);
  assert.equal((await bridge('uninstall')).out.match(/^removed /gm).length, 6);
  assert.deepEqual(everything(user), before);
  assert.match((await bridge('uninstall')).out, /nothing is installed/);
});

test('a leftover data folder is no browser', async () => {
  const { user, bridge, add } = freshUser([]);
  fs.mkdirSync(path.join(user, '.config/vivaldi'), { recursive: true });
  assertRefused(await bridge('install'), 'not_found', /Vivaldi was left out.*--browser vivaldi/);
  add('firefox');
  assert.match((await bridge('install')).out, /Registered with Firefox\.\nVivaldi was left out/);
  assert.deepEqual(everything(path.join(user, '.config/vivaldi')), []);
});

test('a folder that cannot be written costs only its own browser', async () => {
  const { user, bridge } = freshUser(['chromium', 'firefox']);
  const blocked = path.join(user, '.config/chromium/NativeMessagingHosts');
  fs.mkdirSync(path.dirname(blocked), { recursive: true });
  fs.writeFileSync(blocked, '');
  const before = everything(user);
  const { code, out } = await bridge('install');
  assert.equal(code, 0);
  assert.match(out, /Registered with Firefox\.\nChromium was not registered: cannot write/);
  assert.ok(fs.existsSync(path.join(user, '.mozilla/native-messaging-hosts', path.basename(MANIFEST))));
  assertRefused(await bridge('install', '--browser', 'chromium'), 'io', /cannot write/);
  assert.match(
    (await bridge('doctor', '--fix')).out,
    /FAIL manifest: cannot write.*\n.*permissions\nok +manifest: for Firefox/,
  );
  assert.equal((await bridge('uninstall')).code, 0);
  assert.deepEqual(everything(user), before);
});

test("another program's bridge is noticed, and the second name does the same", async () => {
  const { bridge, add, env } = freshUser(['chromium']);
  assert.doesNotMatch((await bridge('install')).out, /another program/);
  add('bridge');
  const options = { env: { ...env, PATH: `${env.PATH}:${bin}` } };
  for (const command of ['install', 'doctor'])
    assert.match(
      (await exec('browser-bridge', [command], options)).out,
      /bridge is another program, \S+\/bridge\b[\s\S]{0,12}type browser-bridge /,
    );
});

test('install after the program moved points every browser at the new place', async () => {
  const old = scratch();
  fs.copyFileSync(path.join(bin, 'bridge'), path.join(old, 'bridge'));
  const { user, home, bridge } = freshUser([], { folder: old });
  await bridge('install', '--browser', 'brave');
  fs.rmSync(path.join(old, 'bridge'));
  await freshUser([], { user }).bridge('install', '--browser', 'chrome');
  const manifest = JSON.parse(
    fs.readFileSync(
      path.join(user, '.config/BraveSoftware/Brave-Browser/NativeMessagingHosts/io.github.browser_bridge.json'),
    ),
  );
  assert.match((await exec(manifest.path, ['--version'])).out, /^bridge \d/);
  assert.equal(fs.statSync(home).mode & 0o777, 0o700);
});

test("the user's way: install, not granted, a click in the popup, an observation", async (t) => {
  const site = await startSite();
  t.after(site.stop);
  const user = await startUserBrowser();
  t.after(user.stop);
  const served = site.add('<title>Inbox</title><h1>Three letters</h1>');
  const tab = await user.visit(served.url);
  for (const args of [['observe'], ['read', '127.0.0.1'], ['open', served.url], ['click', '127.0.0.1', '@e1']]) {
    assert.doesNotMatch(assertRefused(await user.client(...args), 'not_granted').all, /Inbox|letters/);
  }
  await (await user.popup(tab)).click('Allow');
  const { out } = await until(async () => {
    const reply = await user.client('observe', '127.0.0.1');
    return reply.code === 0 && reply;
  });
  assert.match(out, /"Inbox".*\nheading "Three letters"/);
  assert.deepEqual(listeningPorts(descendants(user.child.pid)), []);
});

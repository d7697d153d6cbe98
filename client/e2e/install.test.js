// `bridge install` and `uninstall`, and the user's way from there to a first observation.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { descendants, listeningPorts } from './support/processes.js';
import { bin, exec, filesUnder, programs, scratch } from './support/programs.js';
import { startSite } from './support/site.js';
import { until } from './support/until.js';
import { startUserBrowser } from './support/user.js';
import { assertRefused } from './support/world.js';

const everything = (dir) => fs.readdirSync(dir, { recursive: true }).sort();

function freshUser(folder = bin, home = path.join(scratch(), "it's me")) {
  fs.mkdirSync(home, { recursive: true });
  return {
    user: home,
    ...programs(path.join(home, '.browser-bridge'), { HOME: home, BRIDGE_HOME: '', XDG_CONFIG_HOME: '' }, folder),
  };
}

test('install lists each file, is safe to repeat, and uninstall removes exactly those', async () => {
  const { user, bridge } = freshUser();
  const theirs = path.join(user, '.config/vivaldi/NativeMessagingHosts/other.json');
  fs.mkdirSync(path.dirname(theirs), { recursive: true });
  fs.writeFileSync(theirs, '{}');
  const before = everything(user);
  const planned = (await bridge('install', '--dry-run')).out.match(/(?<=would write ).*/g);
  assert.deepEqual(everything(user), before);

  const { out } = await bridge('install');
  const written = out.match(/(?<=^wrote ).*/gm).sort();
  assert.deepEqual(
    written,
    filesUnder(user).filter((file) => file !== theirs),
  );
  assert.deepEqual(planned.sort(), written);
  for (const browser of ['chromium', 'vivaldi'])
    assert.ok(
      written.includes(path.join(user, `.config/${browser}/NativeMessagingHosts/io.github.browser_bridge.json`)),
    );
  assert.match(out, /One step is left[\s\S]*chrome:\/\/extensions.*Load unpacked.*\.browser-bridge\/extension\n/);

  assert.equal((await bridge('install', '--browser', 'Edge')).code, 0);
  assertRefused(await bridge('install', '--browser', 'netscape'), 'usage', /chromium/);
  assert.equal((await bridge('uninstall')).code, 0);
  assert.deepEqual(everything(user), before);
  assert.match((await bridge('uninstall')).out, /nothing is installed/);
});

test('install after the program moved points every browser at the new place', async () => {
  const old = scratch();
  fs.copyFileSync(path.join(bin, 'bridge'), path.join(old, 'bridge'));
  const { user, home, bridge } = freshUser(old);
  await bridge('install', '--browser', 'brave');
  fs.rmSync(path.join(old, 'bridge'));
  await freshUser(bin, user).bridge('install', '--browser', 'chrome');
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

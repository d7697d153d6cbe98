// The user's side: prompts, settings and stop, clicked as a user would.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, test } from 'node:test';
import { filesUnder, scratch } from './support/programs.js';
import { startSite } from './support/site.js';
import { dial } from './support/socket.js';
import { until } from './support/until.js';
import { audit, EXTENSION, enterSite, openSettings, startUserBrowser } from './support/user.js';
import { assertRefused, assertVerdict, openPage, refOf, stateOf } from './support/world.js';

const site = await startSite();
after(site.stop);
const BUTTON =
  '<input id=f aria-label=F onkeydown="for (const end = Date.now() + 20; Date.now() < end; );"><button onclick="log.push(1); this.after(`x`)">Go</button>';

async function start(t, options) {
  const user = await startUserBrowser(options);
  t.after(user.stop);
  user.prompt = async () => {
    const view = await user.find(`${EXTENSION}/ui/consent.html`);
    await view.shows(/wants to use/);
    return view;
  };
  user.prompts = async () => (await user.targets()).filter(({ url }) => url.includes('consent.html')).length;
  user.status = async () =>
    (await user.client('browsers', '--json')).json.browsers.find(({ profile }) => profile === user.profile);
  return user;
}

async function startGranted(t) {
  const user = await start(t);
  const settings = await openSettings(user);
  await enterSite(settings, 'grant', '127.0.0.1');
  return { user, settings };
}

test('a request shows who asks for what, waits for a deliberate answer, and "always" outlives a restart', async (t) => {
  const user = await start(t);
  const reason = '<img src=x onerror=alert(1)> To check your orders';
  const asking = user.client(
    'request',
    ' https://Shop.test/cart ',
    '--permission',
    'read,act,script',
    '--reason',
    reason,
    '--agent',
    'shopper',
  );
  const prompt = await user.prompt();
  for (const [key, code, text] of [['Enter', 13, '\r'], ['a', 65, 'a'], ...Array(7).fill(['Tab', 9]), ['b', 66, 'b']])
    await prompt.key(key, code, text);
  assert.match(
    await prompt.text(),
    /shopper[\s\S]*shop\.test[\s\S]*agent’s own words[\s\S]*<img src=x[\s\S]*defeats the hiding/,
  );
  await (await user.visit(site.add('elsewhere').url, { newWindow: true })).send('Page.bringToFront');
  assert.deepEqual([asking.child.exitCode, (await user.status()).grants], [null, []]);
  await until(() => prompt.eval('!document.getElementById("allow").disabled'));
  await audit(prompt, 'consent', 440);
  await prompt.eval('document.querySelector("select").value = "always"');
  assert.equal(await prompt.eval('document.forms[0].level.value'), 'propose');
  for (const label of ['Act freely', 'Allow']) await prompt.click(label);
  assert.equal((await asking).out, 'granted read,act,script on shop.test\n');
  assert.equal((await user.client('request', 'shop.test')).code, 0);
  await enterSite(await openSettings(user), 'grant', 'until-closed.test');

  await user.stop();
  const again = await start(t, { tools: user, profile: user.folder });
  assert.deepEqual((await again.status()).grants, [
    { site: 'shop.test', permissions: ['read', 'act', 'script'], span: 'always' },
  ]);
});

test('prompts cannot flood the user', async (t) => {
  const user = await start(t);
  const first = user.client('request', 'a.test');
  const prompt = await user.prompt();
  assertRefused(await user.client('request', 'b.test', '--agent', 'other'), 'busy');
  await prompt.click('Don’t allow');
  assertRefused(await first, 'not_granted', /declined/);
  assertRefused(await user.client('request', 'a.test', '--agent', 'renamed'), 'not_granted', /declined/);
  await until(async () => (await user.prompts()) === 0);
  const closed = user.client('request', 'b.test');
  await (await user.prompt()).close();
  assertRefused(await closed, 'not_granted');
  assertRefused(await user.client('request', 'c.test', '--timeout', '500ms'), 'timeout');
  await until(async () => (await user.prompts()) === 0);
  assertRefused(await user.client('request', 'd.test'), 'busy', /limit of 3/);
});

test('settings add, narrow and remove, and each refusal names its rule', async (t) => {
  const { user, settings } = await startGranted(t);
  const page = await openPage(user, site.add(BUTTON));
  await enterSite(settings, 'deny', 'not a site');
  await settings.shows(/That is not a site/);
  await enterSite(settings, 'deny', ' HTTPS://127.0.0.1/path ');
  assertRefused(await page.do('observe'), 'not_granted', /deny list/);
  assertRefused(await user.client('request', '127.0.0.1'), 'not_granted', /deny list has https:\/\/127\.0\.0\.1/);
  await audit(settings, 'settings', 720);
  await audit(settings, 'settings-narrow', 320);
  await settings.click('Remove', '#denied');
  await settings.click('Let agents use the debugger');
  await until(async () => !(await user.status()).abilities.includes('trusted'));
  assertRefused(await page.do('click', '"Go"', '--trusted'), 'not_granted', /setting forbids the debugger/);
  await settings.click('Act', '#grants');
  await until(async () => (await user.status()).grants[0].permissions.length === 1);
  assertRefused(await page.do('click', '"Go"'), 'not_granted', /no grant gives act/);
  await page.observe();
  await settings.click('Let agents control');
  await settings.shows(/switched off/);
  assertRefused(await page.do('observe'), 'stopped', /switched off/);
  await settings.click('Let agents control');
  await settings.click('Remove', '#grants');
  await settings.shows(/None yet/);
  assertRefused(await page.do('observe'), 'not_granted');
  assert.deepEqual(await page.eval('log'), []);
});

test('stop and revoke cancel work, spend refs and states, and only the user resumes', async (t) => {
  const { user, settings } = await startGranted(t);
  const page = await openPage(user, site.add(BUTTON));
  const resume = async () => {
    await settings.click('Resume');
    await settings.shows(/Connected/);
  };
  const other = await user.visit(site.add('<title>Other</title>').url);
  for (const [code, end, restore, ...flags] of [
    ['stopped', async () => (await user.popup(other)).click('Stop'), resume],
    ['stopped', () => user.bridge('stop'), resume, '--trusted'],
    ['stopped', () => user.inWorker('chrome.commands.onCommand.dispatch("stop")'), resume],
    ['not_granted', () => user.bridge('revoke', '127.0.0.1'), () => enterSite(settings, 'grant', '127.0.0.1')],
  ]) {
    await page.eval('f.value = ""');
    const typing = page.do('type', '"F"', 'x'.repeat(600), ...flags);
    await until(() => page.eval('f.value.length > 2'));
    const view = await page.observe();
    await end();
    assertVerdict(await typing, 'uncertain', new RegExp(code));
    assertRefused(await page.do('observe'), code);
    await until(() => page.eval('!document.querySelector("browser-bridge-presence")'));
    assert.ok((await page.eval('f.value.length')) < 600);
    assert.equal(
      await user.inWorker(
        `chrome.debugger.getTargets().then((all) => all.find(({ url }) => url === '${page.url}').attached)`,
      ),
      false,
    );
    await restore();
    assertRefused(await page.do('click', refOf(view, '"Go"')), 'stale_ref');
    assertRefused(await page.do('click', '"Go"', '--state', stateOf(view)), 'stale_state');
  }
  assert.deepEqual(await page.eval('log'), []);
  assert.ok(
    await user.inWorker('chrome.commands.getAll().then((all) => all.find(({ name }) => name === "stop").shortcut)'),
  );
});

test('nothing on the socket or the command line widens access', async (t) => {
  const user = await start(t);
  assert.equal((await user.bridge('config', 'debugger', 'off')).code, 0);
  await user.bridge('stop');
  assertRefused(await user.bridge('config', 'debugger', 'on'), 'not_granted');
  const before = await user.status();
  const raw = await dial(user.hosts()[0].socket);
  const grants = [{ site: '*', permissions: ['read'], span: 'always' }];
  for (const [method, params] of [
    ['grant', grants[0]],
    ['resume', {}],
    ['update', { changes: { grants } }],
    ['configure', { grants }],
    ['configure', { stopped: false }],
    ['configure', { debugger: true }],
    ['request', { site: '*' }],
  ]) {
    assert.ok((await raw.call(method, params)).error, method);
  }
  raw.socket.destroy();
  assert.deepEqual(await user.status(), before);
});

test('the guide opens once, grants a site, and resumes where it was left', async (t) => {
  const user = await start(t, { guide: true });
  const guide = await user.find(`${EXTENSION}/ui/guide.html`);
  await guide.shows(/Step 1 of 2\s+Connected/);
  await audit(guide, 'guide-1', 320);
  await guide.send('Input.insertText', { text: 'Example.com' });
  await guide.click('Allow');
  await until(async () => (await user.bridge('grants')).out.includes('example.com'));
  await until(() =>
    guide.eval('chrome.runtime.sendMessage({ request: "view" }).then((it) => it.result.settings.guideStep)'),
  );
  await guide.close();
  const again = await user.visit(`${EXTENSION}/ui/guide.html`);
  await again.shows(/Step 2 of 2[\s\S]*Allowed: example\.com/);
  await audit(again, 'guide-2', 460);
  await again.click('Done');
  await until(async () => (await user.targets()).every(({ url }) => !url.includes('guide.html')));
});

test('several profiles: the choice is never switched, and a copy does not displace the original', async (t) => {
  const work = await start(t);
  const settings = await openSettings(work);
  // The name is typed before the page is redrawn, and saved after.
  await settings.type('#name', 'Work');
  await enterSite(settings, 'grant', '127.0.0.1');
  await settings.shows(/127\.0\.0\.1/);
  await settings.click('Save name');
  await until(() => work.hosts()[0]?.name === 'Work');
  const page = await openPage(work, site.add('Mine'));
  const copy = scratch();
  // A running browser may not have saved its record of the extension yet, so the copy loads that anew.
  const filter = (file) => !/Singleton|Sessions|Preferences|Service Worker/.test(file);
  fs.cpSync(work.folder, copy, { recursive: true, filter });
  const other = await start(t, { tools: work, profile: copy, guide: true });
  const logs = filesUnder(path.join(work.home, 'logs')).map((file) => fs.readFileSync(file, 'utf8'));
  assert.match(logs.join(), /this one is a copy/);
  assert.notEqual(other.profile, work.profile);
  assert.match(
    (await work.client('browsers')).out,
    new RegExp(`${work.profile} chromium \\d+ "Work"; can .*trusted.*; granted 127.0.0.1=read,act`),
  );
  assertRefused(await work.client('tabs'), 'ambiguous', new RegExp(other.profile));
  assertRefused(
    await work.client('tabs', '--browser', 'embedded'),
    'ambiguous',
    new RegExp(`${other.profile}/embedded`),
  );
  assertRefused(await work.client('tabs', '--browser', 'edge'), 'not_connected');
  assert.match((await work.client('tabs', '--browser', 'work')).out, new RegExp(page.tab));

  await settings.click('Make this the default');
  await until(async () => (await work.bridge('config')).out.startsWith(`default-browser = ${work.profile}`));
  assert.equal((await work.bridge('config', 'default-browser', other.profile)).code, 0);
  assertRefused(await work.client('open', page.url), 'not_granted');
  assert.match(await page.observe(), /"Mine"/);
  await other.stop();
  assertRefused(await work.client('tabs'), 'not_connected', /default browser/);
});

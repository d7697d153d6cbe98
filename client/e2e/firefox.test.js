// The user's way in a Firefox of their own: set-up, the extension's pages, the Stop key and an administrator's policy.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, test } from 'node:test';
import { startDisplay } from './support/display.js';
import { startUserFirefox } from './support/marionette.js';
import { exec, programs, scratch, which } from './support/programs.js';
import { startSite } from './support/site.js';
import { until } from './support/until.js';
import { assertRefused, assertVerdict } from './support/world.js';

let display, site, user, guide, served;

before(async () => {
  const HOME = scratch();
  const policy = path.join(HOME, '.mozilla/managed-storage/browser-bridge@browser-bridge.invalid.json');
  fs.mkdirSync(path.dirname(policy), { recursive: true });
  const data = { deniedSites: '*.Bank.test', forbiddenPermissions: ['upload'] };
  fs.writeFileSync(policy, JSON.stringify({ name: path.parse(policy).name, description: '', type: 'storage', data }));
  [display, site] = [await startDisplay(), await startSite()];
  const variables = { HOME, DISPLAY: display.DISPLAY, BRIDGE_HOME: '', XDG_CONFIG_HOME: '' };
  user = await startUserFirefox(programs(path.join(HOME, '.browser-bridge'), variables));
  served = site.add('<title>Inbox</title><button onclick="log.push(1); this.append(` sent`)">Reply</button>');
  await user.tab.visit(served.url);
});
after(async () => {
  await user?.stop();
  site.stop();
  display.stop();
});

test('setup connects it, with nothing granted', async () => {
  const setup = user.bridge('setup', '--browser', 'firefox');
  await new Promise((resolve) => setup.child.stdout.once('data', resolve));
  await user.loadExtension();
  assert.match((await setup).out, /Load Temporary Add-on[\s\S]*forgets the add-on[\s\S]*Connected: firefox/);
  assert.match((await user.bridge('doctor')).out, /ok {3}connection: firefox[\s\S]*FAIL access: nothing is granted/);
  assert.doesNotMatch(assertRefused(await user.client('observe', served.url), 'not_granted').all, /Inbox/);
  guide = await user.guideInWindow();
  await guide.shows(/Connected/);
});

test('a request is answered in its prompt', async () => {
  for (const [host, button] of [
    ['shop.test', 'Don’t allow'],
    ['127.0.0.1', 'Allow'],
  ]) {
    const asking = user.client('request', host, '--reason', '<b>To reply</b>');
    const prompt = await user.find(/consent\.html/);
    await prompt.shows(new RegExp(`${host}[^]*<b>To reply</b>`));
    await prompt.click(button);
    assert.match((await asking).all, button === 'Allow' ? /^granted read,propose/ : /the user declined/);
  }
  assertVerdict(await user.client('click', served.url, '"Reply"'), 'succeeded', /Reply sent/);
  assert.deepEqual(await served.eval('log'), [1]);
  assert.equal((await user.bridge('doctor')).code, 0);
});

test('a write waits for its prompt, and one that no wrapper holds is blocked', async () => {
  const page = site.add(
    {
      hasProbe: false,
      html: `<button onclick="fetch('save', { method: 'POST' }).then(() => this.after('Saved'))">Save</button>
      <button onclick="new Worker('worker.js')">Work</button>`,
    },
    {
      save: { body: '' },
      'worker.js': { body: "fetch('save', { method: 'PUT' })", headers: { 'content-type': 'text/javascript' } },
    },
  );
  const { tab } = (await user.client('open', page.url, '--json')).json;
  assertVerdict(await user.client('click', tab, '"Save"'), 'needs_human');
  await (await user.find(/approve\.html/)).shows(/clicked button "Save"/);
  assert.deepEqual(page.received('save'), []);
  await (await user.find(/approve\.html/)).click('Allow once');
  assertVerdict(await user.client('wait', tab, '--human'), 'succeeded', /Saved/);
  await user.client('click', tab, '"Work"');
  await until(async () =>
    (await user.find(/approve\.html/)).eval('/PUT[^]*blocked/.test(document.body?.innerText)').catch(() => false),
  );
  await user.client('close', tab);
  assert.deepEqual(
    page.received('save').map(({ method }) => method),
    ['POST'],
  );
});

test("an administrator's policy is obeyed", async () => {
  assertRefused(await user.client('request', 'www.bank.test'), 'not_granted', /policy denies \*\.bank\.test/);
  assertRefused(await user.client('request', 'a.test', '--permission', 'upload'), 'not_granted', /policy forbids/);
});

test('the key that the guide names stops agents, and the settings resume them', async () => {
  const key = (await guide.eval('document.body.textContent')).match(/, press (\S+),/)[1];
  await user.client('activate', served.url);
  await exec(which('xdotool'), ['key', key], { env: user.env });
  await until(async () => (await user.client('observe', served.url)).code);
  assertRefused(await user.client('click', served.url, '"Reply sent"'), 'stopped');
  await guide.visit(await guide.eval('new URL("settings.html", location).href'));
  await guide.click('Resume');
  await until(async () => (await user.client('observe', served.url)).code === 0);
  assert.deepEqual(await served.eval('log'), [1]);
});

test("access that the browser's own settings withhold is named as the cause", async () => {
  assert.equal(await guide.eval('window.browser.permissions.remove({ origins: ["<all_urls>"] })'), true);
  await until(async () => (await user.client('observe', served.url)).code);
  assertRefused(await user.client('observe', served.url), 'unreadable', /browser's own settings/);
});

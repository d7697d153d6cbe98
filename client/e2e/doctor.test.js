// `bridge setup`, an upgrade, a managed policy, and the doctor with each link broken in turn.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { freshUser } from './support/machine.js';
import { bin, exec, programs, scratch } from './support/programs.js';
import { GRANTED, scriptedBrowser } from './support/scripted.js';
import { startSite } from './support/site.js';
import { until } from './support/until.js';
import { audit, EXTENSION, enterSite, openSettings, startUserBrowser } from './support/user.js';
import { assertRefused } from './support/world.js';

const failures = async ({ bridge }, ...flags) =>
  (await bridge('doctor', '--json', ...flags)).json.checks
    .filter(({ ok }) => !ok)
    .map(({ check, detail, fix }) => `${check}: ${detail} → ${fix}`)
    .join('\n');

test('what is ours is found broken, and mended', async () => {
  const [profile, moved] = [scratch(), scratch()];
  const tools = programs(scratch(), { HOME: scratch() });
  assert.match(await failures(tools), /^manifest: no browser has a host manifest → bridge install/);
  await tools.bridge('install', '--user-data-dir', profile);
  assert.match(await failures(tools), /^connection: no browser is running with the extension loaded → .*Load unpacked/);
  const browser = await scriptedBrowser(tools, { status: () => GRANTED });
  const inHome = (name) => path.join(tools.home, name);
  for (const [damage, finding] of [
    [() => fs.rmSync(path.join(profile, 'NativeMessagingHosts'), { recursive: true }), /^manifest: .* is missing/],
    [() => fs.chmodSync(inHome('host.sh'), 0o600), /^manifest: .* cannot be run/],
    [() => fs.appendFileSync(inHome('extension/page/read/walk.js'), '//'), /^extension files: .*outdated/],
    [() => fs.chmodSync(inHome('run'), 0o755), /^home: other users/],
    [() => fs.writeFileSync(inHome('run/dead.json'), '{"profile":"dead"}'), /^socket: .*stale/],
    [
      async () => {
        fs.copyFileSync(path.join(bin, 'bridge'), path.join(moved, 'bridge'));
        await programs(tools.home, {}, moved).bridge('install', '--user-data-dir', profile);
        fs.rmSync(path.join(moved, 'bridge'));
      },
      /^manifest: .*has moved/,
    ],
  ]) {
    await damage();
    assert.match(await failures(tools), finding);
    assert.equal((await tools.bridge('doctor')).code, 1);
    assert.equal(await failures(tools, '--fix'), '');
  }
  assert.equal((await tools.bridge('doctor')).code, 0);
  await browser.stop();
});

test('each browser is judged on its own', async () => {
  const tools = freshUser(['microsoft-edge']);
  const flatpaks = path.join(tools.user, '.local/share/flatpak/exports/bin');
  fs.mkdirSync(flatpaks, { recursive: true });
  fs.writeFileSync(path.join(flatpaks, 'com.google.Chrome'), '');
  for (const name of ['chromium', 'firefox']) tools.add(name, `exec /snap/bin/${name}`);
  await tools.bridge('install');
  assert.match(
    await failures(tools),
    /^packaging: Chromium is a Snap.*\npackaging: Chrome is a Flatpak.*\nconnection: .* in Edge: /,
  );
  const browser = await scriptedBrowser(tools, { status: () => GRANTED }, { browser: 'firefox' });
  fs.rmSync(path.join(tools.user, '.config/microsoft-edge'), { recursive: true });
  const { code, out } = await tools.bridge('doctor');
  assert.equal(code, 0, out);
  assert.match(out, /warn packaging: Chromium is a Snap[\s\S]*warn manifest: for Edge, .* is missing/);
  assert.match(out, /warn packaging: Firefox is a Snap.*portal[\s\S]*ok +connection: firefox/);
  await browser.stop();
});

test('--fix waits for the browser to connect again', async () => {
  const tools = freshUser(['chromium']);
  await tools.bridge('install');
  fs.rmSync(path.join(tools.user, '.config'), { recursive: true });
  const mending = tools.bridge('doctor', '--fix');
  await once(mending.child.stderr, 'data');
  const browser = await scriptedBrowser(tools, { status: () => GRANTED });
  const { code, all } = await mending;
  assert.equal(code, 0, all);
  await browser.stop();
});

test('what is not ours is named', async () => {
  const tools = programs(scratch(), { HOME: scratch() });
  for (const [status, greeting, finding] of [
    [{ ...GRANTED, grants: [] }, {}, /^access: nothing is granted → allow/],
    [{ ...GRANTED, stopped: true }, {}, /^access: agents are stopped → press Resume/],
    [GRANTED, { build: 'old' }, /^connection: .*does not match.*reload the extension/],
  ]) {
    const browser = await scriptedBrowser(tools, { status: () => status }, greeting);
    assert.match(await failures(tools), finding);
    await browser.stop();
  }

  // A sandbox that denies the socket looks like this: root without its right to pass by file permissions.
  const browser = await scriptedBrowser(tools, { status: () => GRANTED });
  fs.chmodSync(tools.hosts()[0].socket, 0);
  const confined = process.getuid() === 0 ? ['setpriv', '--bounding-set=-dac_override'] : ['env'];
  const { out } = await exec(confined[0], [...confined.slice(1), path.join(bin, 'bridge'), 'doctor'], {
    env: tools.env,
  });
  assert.match(out, /FAIL connection: .*Permission denied.*\n.*sandbox/);
  await browser.stop();
});

test('setup says "Connected" only after a round trip, and an upgrade reloads the extension', async (t) => {
  const [tools, profile] = [programs(), scratch()];
  const alone = assertRefused(
    await tools.bridge('setup', '--user-data-dir', profile, '--timeout', '300ms'),
    'not_connected',
  );
  assert.match(
    alone.out,
    /1\/3[\s\S]*2\/3.*chrome:\/\/extensions[\s\S]*\/extension\n[\s\S]*Leave Developer mode on.*\n *Waiting[^\n]*\n$/,
  );

  const build = path.join(tools.home, 'extension/background/build.js');
  const setup = tools.bridge('setup', '--user-data-dir', profile);
  await new Promise((resolve) => setup.child.stdout.once('data', resolve));
  fs.writeFileSync(build, "export const BUILD = 'older';");
  const user = await startUserBrowser({ tools, profile, install: false, guide: true });
  t.after(user.stop);
  assert.match((await setup).out, /Connected: chromium[\s\S]*3\/3/);
  assert.doesNotMatch(fs.readFileSync(build, 'utf8'), /older/);
});

test("access that the browser's own settings withhold is named as the cause", async (t) => {
  const [user, site] = [await startUserBrowser(), await startSite()];
  t.after(() => user.stop().then(site.stop));
  await enterSite(await openSettings(user), 'grant', '127.0.0.1');
  const change = { extensionId: new URL(EXTENSION).host, hostAccess: 'ON_CLICK' };
  const page = await user.visit('chrome://extensions');
  await page.eval(`chrome.developerPrivate.updateExtensionConfiguration(${JSON.stringify(change)})`);
  const { url } = site.add('Withheld');
  await user.visit(url);
  assertRefused(await user.client('observe', url), 'unreadable', /browser's own settings/);
});

/** Within its own namespace the browser is root. */
const AS_ROOT = ['--headless', '--no-sandbox'];

/** The policy folder is fixed, so this browser gets a private view of it. */
function managed(policy, browsersOwn) {
  const policies = scratch();
  fs.mkdirSync(path.join(policies, 'policies/managed'), { recursive: true });
  fs.writeFileSync(
    path.join(policies, 'policies/managed/bridge.json'),
    JSON.stringify({ ...browsersOwn, '3rdparty': { extensions: { [new URL(EXTENSION).host]: policy } } }),
  );
  return [
    'unshare',
    '--mount',
    '--map-root-user',
    'sh',
    '-c',
    'mount --bind "$0" /etc/chromium && exec "$@"',
    policies,
  ];
}

async function startManaged(t, policy, browsersOwn) {
  const user = await startUserBrowser({ wrapper: managed(policy, browsersOwn), flags: AS_ROOT });
  t.after(user.stop);
  return user;
}

test("an administrator's policy beats the user's grants", async (t) => {
  const user = await startManaged(t, {
    deniedSites: ['*.Bank.test', '*://*.payroll.test/*'],
    proposeOnlySites: ['127.0.0.1'],
    forbiddenPermissions: ['script', 'debugger'],
  });
  const settings = await openSettings(user);
  await settings.shows(/\*\.bank\.test\s+Set by your administrator[\s\S]*forbids: script, debugger/);
  await enterSite(settings, 'grant', '*');
  assertRefused(
    await user.client('open', 'www.bank.test'),
    'not_granted',
    /administrator's policy denies \*\.bank\.test/,
  );
  assertRefused(await user.client('open', 'my.payroll.test'), 'not_granted', /policy denies \*\.payroll\.test/);
  assertRefused(
    await user.client('request', 'a.test', '--permission', 'script'),
    'not_granted',
    /policy forbids the permission script/,
  );
  await until(async () => !(await user.client('browsers')).out.includes('trusted'));

  await enterSite(settings, 'grant', '127.0.0.1');
  const site = await startSite();
  t.after(site.stop);
  const served = site.add('<form method=post action=pay><button>Pay</button></form>');
  await user.client('open', served.url);
  assert.match((await user.client('click', served.url, '"Pay"')).out, /^needs_human.*waits for the user's approval/);
  assert.deepEqual(served.received('pay'), []);
});

test('a policy that is not understood closes every site, and the popup and the doctor say why', async (t) => {
  const [user, site] = [await startManaged(t, { deniedSites: ['bank.*'] }), await startSite()];
  t.after(site.stop);
  const problem = /administrator's policy.*"bank\.\*" is not a site/;
  const served = site.add('Shop');
  const settings = await openSettings(user);
  await enterSite(settings, 'grant', '127.0.0.1');
  await settings.close();
  const tab = await user.visit(served.url);
  for (const args of [['tabs'], ['open', served.url], ['request', 'a.test']])
    assertRefused(await user.client(...args), 'not_granted', problem);
  assert.match(await failures(user), problem);
  const popup = await user.popup(tab);
  await popup.shows(problem);
  await popup.shows(/Once agents run again, they may: read, act/);
  await audit(popup, 'popup-policy');
});

test("the browser's own policy against the debugger is named, and a plain picture needs none", async (t) => {
  const user = await startManaged(t, {}, { DeveloperToolsAvailabilityBlocklist: ['127.0.0.1'] });
  const site = await startSite();
  t.after(site.stop);
  await enterSite(await openSettings(user), 'grant', '127.0.0.1');
  const [{ url }, file] = [site.add('<p style="height:3000px">Shop'), path.join(scratch(), 'a.png')];
  await user.client('open', url);
  const way = /administrator's policy.*\nnext: the viewport of a tab in front.*chrome:\/\/policy/;
  assertRefused(await user.client('shot', url, file, '--full'), 'debugger_conflict', way);
  await user.client('activate', url);
  assert.match((await user.client('shot', url, file)).out, /^image /);
});

test("an administrator's ban on native hosts is named by the popup and the doctor", async (t) => {
  for (const [policy, shown] of [
    [{ NativeMessagingBlocklist: ['*'] }, /administrator does not let this browser start.*io\.github\.browser_bridge/],
    [{ NativeMessagingUserLevelHosts: false }, /a policy may hide it: run “bridge doctor”/],
  ]) {
    const wrapper = managed({}, policy);
    const user = await startUserBrowser({ wrapper, flags: AS_ROOT, connects: false });
    t.after(user.stop);
    await (await user.visit(`${EXTENSION}/ui/popup.html`)).shows(shown);
    const { out } = await exec(wrapper[0], [...wrapper.slice(1), path.join(bin, 'bridge'), 'doctor'], {
      env: user.env,
    });
    assert.match(
      out,
      new RegExp(`FAIL policy: .* ${Object.keys(policy)} keeps Chromium from.*\n.*ask the administrator`),
    );
    await user.stop();
  }
});

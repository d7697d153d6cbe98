// What the last release offered and stored still works. The files in released/ were written by its programs.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { bin, filesUnder, programs, scratch } from './support/programs.js';
import { startSite } from './support/site.js';
import { publicSurface } from './support/surface.js';
import { until } from './support/until.js';
import { openSettings, startUserBrowser } from './support/user.js';
import { assertRefused, assertVerdict, launch, openPage, stateOf } from './support/world.js';

const released = (name) => fs.readFileSync(new URL(`released/${name}`, import.meta.url), 'utf8');

function write(file, contents) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, contents);
}

test('no command, flag, JSON field, error code or MCP argument has gone', async () => {
  const [before, now] = [released('surface.txt').trim().split('\n'), await publicSurface()];
  assert.ok(before.length > 1000);
  assert.deepEqual(
    before.filter((item) => !now.includes(item)),
    [],
  );
});

test('config.toml', async () => {
  const tools = programs();
  write(path.join(tools.home, 'config.toml'), released('config.toml'));
  assert.equal((await tools.bridge('config')).out, 'default-browser = chromium\n');
  for (const key of ['default', 'default_browser', 'default-browser'])
    assert.equal((await tools.bridge('config', key, 'chromium')).code, 0);
  assert.equal(fs.readFileSync(path.join(tools.home, 'config.toml'), 'utf8'), released('config.toml'));
});

test('install.json is upgraded, and undone to the last file', async () => {
  const HOME = scratch();
  const tools = programs(path.join(HOME, '.browser-bridge'), { HOME });
  const record = released('install.json').replaceAll('{home}', HOME).replace('{bin}', bin);
  for (const file of JSON.parse(record).files) write(file, 'released');
  write(path.join(tools.home, 'install.json'), record);
  const { checks } = (await tools.bridge('doctor', '--fix', '--json')).json;
  assert.deepEqual(
    checks
      .filter(({ check, browser }) => /program|manifest|extension files/.test(check) && !browser)
      .map(({ ok }) => ok),
    [true, true],
  );
  assert.deepEqual(
    filesUnder(HOME).filter((file) => fs.readFileSync(file, 'utf8') === 'released'),
    [],
  );
  assert.equal((await tools.bridge('uninstall')).code, 0);
  assert.deepEqual(fs.readdirSync(HOME), []);
});

test('the journal is listed whole, and exported as the same script', async () => {
  const { home, client } = programs();
  write(path.join(home, 'journal/current.jsonl'), released('journal.jsonl'));
  const entries = released('journal.jsonl').trim().split('\n').map(JSON.parse);
  assert.deepEqual((await client('history', '--json')).json.history, entries);
  assert.equal((await client('history')).out, released('history.txt'));
  for (const flag of ['--limit', '--last'])
    assert.deepEqual((await client('history', flag, 1, '--json')).json.history, entries.slice(-1));
  // A command that was refused as malformed is only a comment.
  const commands = (script) => script.replace(/^# .*# failed: usage$/m, '# failed: usage');
  assert.equal(
    commands((await client('history', '--agent', 'ada', '--batch', '-')).out),
    commands(released('script.txt')),
  );
});

test('a batch script replays, and every spelling of a step is understood', async (t) => {
  const [site, browser, cwd] = [await startSite(), await launch(), scratch()];
  t.after(() => browser.stop().then(site.stop));
  const served = site.add(released('form.html'));
  write(path.join(cwd, 'note.txt'), 'note');
  const input = released('script.txt').replace('http://127.0.0.1:8000/p1/', served.url).replace('close tab1', '');
  const env = { BRIDGE_TEXT_1: 'Ada L', BRIDGE_TEXT_2: 'ovelace', BRIDGE_TEXT_3: '<b>, Esq.</b>' };
  const replayed = await browser.client('batch', { input, env, cwd });
  assert.match(replayed.out, /succeeded: 17 of 17 steps done\n$/, replayed.all);
  assert.deepEqual(await served.eval('[who.value, size.value, gift.checked, news.checked, file.files[0].name, log]'), [
    'Ada Lovelace, Es',
    'Large',
    true,
    false,
    'note.txt',
    ['help', 'order true', 'Deleted', 'dragged', 'dragged'],
  ]);

  const page = await openPage(browser, site.add(released('form.html')));
  const steps = [
    { action: 'setText', target: '"Name"', value: 'Gr', dbl: false, key: null, files: [] },
    { action: 'typeText', text: 'ace' },
    { action: 'select', ref: '"Size"', option: 'Large' },
    { action: 'press', ref: '"Order"', dbl: true },
  ];
  assertVerdict(await page.do('act', '--state', stateOf(page.opened.out), JSON.stringify(steps)), 'succeeded');
  assert.deepEqual(await page.eval('[who.value, size.value, log]'), ['Grace', 'Large', ['order false']]);
});

test('grants and settings in IndexedDB', async (t) => {
  const [first, site] = [await startUserBrowser(), await startSite()];
  t.after(() => first.stop().then(site.stop));
  const record = JSON.parse(released('store.json'));
  record.grants.find(({ span }) => span === 'hour').until = Date.now() + 3_600_000;
  await until(async () => (await first.client('browsers')).code === 0);
  await first.inWorker(`new Promise((resolve) => {
    const opening = indexedDB.open('browser-bridge', 1);
    opening.onsuccess = () => {
      const transaction = opening.result.transaction('state', 'readwrite', { durability: 'strict' });
      transaction.objectStore('state').put(${JSON.stringify(record)}, 'consent');
      transaction.oncomplete = () => resolve();
    };
  })`);
  await first.stop();

  const user = await startUserBrowser({ tools: first, profile: first.folder });
  t.after(user.stop);
  const [{ profile, name, grants, denied, abilities }] = (await user.client('browsers', '--json')).json.browsers;
  assert.deepEqual(
    { profile, name, grants, denied, abilities },
    {
      profile: record.profile,
      name: 'Work',
      grants: [
        { site: '127.0.0.1', permissions: ['read', 'act', 'upload'], span: 'always' },
        { site: '*.shop.test', permissions: ['read', 'act'], span: 'always' },
        { site: 'hour.test', permissions: ['read', 'act'], span: 'hour' },
      ],
      denied: ['pay.shop.test'],
      abilities: ['observe', 'act', 'shot'],
    },
  );
  const settings = await openSettings(user);
  await until(() => settings.eval('document.getElementById("wakeCovered")?.checked'));
  assertVerdict((await openPage(user, site.add('Granted'))).opened, 'succeeded', /"Granted"/);
  assertRefused(await user.client('open', 'pay.shop.test'), 'not_granted', /deny list/);
});

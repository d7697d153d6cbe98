// The release archive and the stores' zips; and Firefox beside Chromium.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { freshUser } from './support/machine.js';
import { pdf } from './support/pdf.js';
import { bin, exec, filesUnder, programs, root, scratch } from './support/programs.js';
import { startSite } from './support/site.js';
import { assertRefused, assertVerdict, launch, openPage } from './support/world.js';

const out = scratch();
const packaged = await exec(path.join(root, 'install-scripts/package.sh'), [out, bin]);
assert.equal(packaged.code, 0, packaged.err);
const made = (ending) =>
  path.join(
    out,
    fs.readdirSync(out).find((name) => name.endsWith(ending)),
  );

test('the archive installs into an empty home and does the job, in two browsers at once', async (t) => {
  const [unpacked, HOME] = [scratch(), scratch()];
  assert.equal((await exec('sha256sum', ['--check', 'SHA256SUMS'], { cwd: out })).code, 0);
  await exec('tar', ['-xzf', made('.tar.gz'), '--strip-components=1', '-C', unpacked]);
  const script = (PATH, ...args) => exec(path.join(unpacked, 'install.sh'), args, { cwd: HOME, env: { HOME, PATH } });
  const folder = path.join(HOME, '.local/bin');
  // As under macOS's quarantine, the programs cannot run where they were unpacked.
  for (const file of filesUnder(path.join(unpacked, 'bin'))) fs.chmodSync(file, 0o644);
  assert.match((await script('/usr/bin:/bin')).out, /not on your PATH[\s\S]*next: "\S+\/bin\/bridge" setup/);
  assert.match((await script(`${folder}:/usr/bin:/bin`)).out, /next: bridge setup/);
  const shadowing = freshUser(['bridge']).env.PATH;
  assert.match(
    (await script(`${shadowing}:${folder}:/usr/bin:/bin`)).out,
    /comes first[\s\S]*next: browser-bridge setup/,
  );
  assert.match((await exec(path.join(folder, 'browser-bridge'), ['--version'])).out, /^bridge \d/);
  const tools = programs(path.join(HOME, '.browser-bridge'), {}, folder);

  const site = await startSite();
  t.after(site.stop);
  const pages = [];
  for (const [program, name] of [
    ['chromium', 'chromium'],
    ['firefox-esr', 'firefox'],
  ]) {
    const browser = await launch({ tools, folder, program });
    t.after(() => browser.stop());
    pages.push(await openPage(tools, site.add('<input id=f aria-label=Item>'), '--browser', name));
  }
  for (const page of pages) {
    assertVerdict(await page.do('fill', '"Item"', page.tab), 'succeeded');
    assert.equal(await page.eval('f.value'), page.tab);
  }
  // An upgrade replaces the program under the running host, which starts itself again to read a PDF.
  await script('/usr/bin:/bin');
  await pages[0].do('navigate', site.add(pdf([['Still read']])).url);
  assert.match((await pages[0].do('read')).all, /Still read/);
  assert.match((await tools.client('browsers')).out, /firefox [\d.]+; can observe,act,shot;/);
  assertRefused(await pages[1].do('click', '"Item"', '--trusted'), 'unsupported');
  assertRefused(await tools.client('tabs', '--browser', 'firefox/embedded'), 'unsupported', /no workbench/);
  assert.match((await tools.client('tabs', '--browser', 'embedded')).out, /no granted tabs/);
  assert.equal((await script('/usr/bin:/bin', '--uninstall')).code, 0);
  assert.deepEqual(filesUnder(path.join(HOME, '.local')), []);
  assert.deepEqual(fs.readdirSync(folder), []);
});

test("the stores' zips are fit to upload, and install admits a store's id", async () => {
  const lint = await exec(path.join(root, 'node_modules/.bin/addons-linter'), ['--output=json', made('firefox.zip')]);
  // The key that the store requires is newer than the oldest Firefox supported, which ignores it.
  const findings = [...lint.json.errors, ...lint.json.warnings].filter(
    ({ description }) => !description.includes('data_collection_permissions'),
  );
  assert.deepEqual(findings, []);
  const unpacked = scratch();
  await exec('python3', ['-m', 'zipfile', '-e', made('chromium.zip'), unpacked]);
  assert.equal(JSON.parse(fs.readFileSync(path.join(unpacked, 'manifest.json'))).key, undefined);
  const [profile, id] = [scratch(), 'p'.repeat(32)];
  await programs().bridge('install', '--user-data-dir', profile, '--extension-id', id);
  assert.match(fs.readFileSync(filesUnder(profile)[0], 'utf8'), new RegExp(`chrome-extension://${id}/`));
});

import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { exec, programs, root, scratch } from '../support/programs.js';
import { startSite } from '../support/site.js';
import { assertVerdict, launch, openPage } from '../support/world.js';

test('cargo install --git gives programs that do the job with the checkout deleted', async (t) => {
  const [checkout, prefix] = [scratch(), scratch()];
  assert.equal((await exec('git', ['clone', '--quiet', root, checkout])).code, 0);
  const installed = await exec(
    'cargo',
    ['install', '--debug', '--locked', '--root', prefix, '--git', `file://${checkout}`, 'bridge', 'bridge-client'],
    { cwd: prefix, env: { ...process.env, CARGO_TARGET_DIR: path.join(checkout, 'target') } },
  );
  assert.equal(installed.code, 0, installed.err);
  fs.rmSync(checkout, { recursive: true });

  const folder = path.join(prefix, 'bin');
  const [site, browser] = [await startSite(), await launch({ tools: programs(scratch(), {}, folder), folder })];
  t.after(() => Promise.all([site.stop(), browser.stop()]));
  const page = await openPage(browser, site.add('<input id=f aria-label=Item>'));
  assertVerdict(await page.do('fill', '"Item"', 'tea'), 'succeeded');
  assert.equal(await page.eval('f.value'), 'tea');
});

test('no profile strips a procedural macro, which macOS 27 could then not load', async () => {
  for (const profile of ['dev', 'release']) {
    const { json } = await exec('cargo', ['build', '--profile', profile, '-Zunstable-options', '--unit-graph'], {
      cwd: root,
      env: { ...process.env, RUSTC_BOOTSTRAP: '1' },
    });
    const macros = json.units.filter(({ target }) => target.kind.includes('proc-macro'));
    assert.deepEqual([...new Set(macros.flatMap(({ profile }) => Object.values(profile.strip)))], ['None']);
  }
});

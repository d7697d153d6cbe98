// install.ps1 and the guide's forms, in PowerShell on Linux. install-scripts/cross.sh runs this.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { bin, exec, root, scratch, which } from '../support/programs.js';
import { sharedWorld } from '../support/world.js';

const world = sharedWorld();
const pwsh = (script, env = process.env) =>
  exec(which('pwsh'), ['-NoProfile', '-Command', script], {
    env: { ...env, PATH: `${bin}:${env.PATH}`, POWERSHELL_TELEMETRY_OPTOUT: '1', POWERSHELL_UPDATECHECK: 'Off' },
  });

/** Windows renames a running program, and refuses to delete or replace it. Here a file runs if it says so. */
const LOCKS = `
  function Assert-Free($File) { if ((Test-Path -LiteralPath $File) -and (Get-Content -Raw -LiteralPath $File) -match 'running') { throw 'in use' } }
  function Remove-Item($LiteralPath) { Assert-Free $LiteralPath; [IO.File]::Delete($LiteralPath) }
  function Move-Item($LiteralPath, $Destination) { Assert-Free $Destination; [IO.File]::Move($LiteralPath, $Destination, $true) }
  function Copy-Item($LiteralPath, $Destination) { Assert-Free $Destination; [IO.File]::Copy($LiteralPath, $Destination, $true) }`;

test('install.ps1 upgrades twice and uninstalls while the browser runs the host', async () => {
  const [archive, prefix] = [scratch(), path.join(scratch(), 'my [programs]')];
  fs.mkdirSync(path.join(archive, 'bin'));
  fs.copyFileSync(path.join(root, 'install-scripts/install.ps1'), path.join(archive, 'install.ps1'));
  const install = async (version, flag = '') => {
    for (const name of ['bridge.exe', 'bridge-client.exe'])
      fs.writeFileSync(path.join(archive, 'bin', name), `#!/bin/sh\necho ${version} "$@"\n`, { mode: 0o755 });
    const { code, all } = await pwsh(`${LOCKS}; & '${archive}/install.ps1' -Prefix '${prefix}' -NoModifyPath ${flag}`);
    assert.equal(code, 0, all);
    return all;
  };
  const installed = () =>
    fs
      .readdirSync(prefix)
      .map((name) => name.replace(/\.[\w-]{36}/, ''))
      .sort();
  const host = path.join(prefix, 'bridge.exe');
  await install('one');
  assert.deepEqual(installed(), ['bridge-client.exe', 'bridge.exe', 'browser-bridge.exe']);
  fs.appendFileSync(host, '# running');
  for (const version of ['two', 'three']) assert.match(await install(version), /still running[\s\S]*installed/);
  fs.appendFileSync(host, '# running');
  assert.match(await install('three', '-Uninstall'), /^three uninstall[\s\S]*removed Browser Bridge/);
  assert.deepEqual(installed(), ['bridge.exe.old', 'bridge.exe.old']);
  for (const name of fs.readdirSync(prefix)) fs.writeFileSync(path.join(prefix, name), 'ended');
  await install('four');
  assert.equal(installed().length, 3);
});

test("the guide's forms arrive whole, also with Windows PowerShell's way of passing arguments", async () => {
  const page = await world.open(`<input id=a aria-label=First onkeydown="log.push('a')">
    <input id=b aria-label=Second onkeydown="log.push('b')"><script>b.focus()</script>`);
  const run = (script) => pwsh(`$PSNativeCommandArgumentPassing = 'Legacy'; ${script}`, world.env);
  const ref = page.opened.out.match(/"First" @(e\d+)/)[1];
  await run(`bridge-client press ${page.tab} x ${ref}`);
  assert.deepEqual(await page.eval('log'), ['a']);
  const { all } = await run(`@'\nfill ${page.tab} 'textbox "Second"' '/a "b" $$5'\n'@ | bridge-client batch --quiet`);
  assert.equal(await page.eval('b.value'), '/a "b" $5', all);
  const stripped = await run(`bridge-client act ${page.tab} --state s1 '[{"action":"click","ref":"${ref}"}]'`);
  assert.match(stripped.err, /the shell may have removed them/);
});

// Agents on another machine, through `relay`.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { test } from 'node:test';
import { decode } from './support/picture.js';
import { exec, programs, scratch, which } from './support/programs.js';
import { farEnd, relay } from './support/relay.js';
import { GRANTED, scriptedBrowser } from './support/scripted.js';
import { until } from './support/until.js';
import { assertRefused, assertVerdict, sharedWorld } from './support/world.js';

const world = sharedWorld();

/** Returns the command that runs another through a new ssh server. */
async function startSsh(t) {
  const dir = scratch();
  const at = (name) => path.join(dir, name);
  for (const key of ['host', 'user']) await exec('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', at(key)]);
  const probe = net.createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await new Promise((resolve) => probe.close(resolve));
  if (process.getuid() === 0) fs.mkdirSync('/run/sshd', { recursive: true });
  const options = (text) => ['/dev/null', ...text.split(/\s+/).flatMap((option) => ['-o', option])];
  const server = `Port=${port} ListenAddress=127.0.0.1 HostKey=${at('host')} AuthorizedKeysFile=${at('user.pub')}
    StrictModes=no PidFile=none UsePAM=yes PasswordAuthentication=no KbdInteractiveAuthentication=no`;
  const sshd = spawn(which('/usr/sbin/sshd'), ['-D', '-e', '-f', ...options(server)]);
  t.after(() => sshd.kill());
  await once(sshd.stderr, 'data');
  const client = `Port=${port} IdentityFile=${at('user')} StrictHostKeyChecking=no UserKnownHostsFile=/dev/null BatchMode=yes`;
  return ['ssh', '-F', ...options(client), `${os.userInfo().username}@127.0.0.1`];
}

test('an agent on the far side of ssh takes screenshots and uploads, and a second relay takes over', async (t) => {
  const [ssh, far, cwd] = [await startSsh(t), programs(), scratch()];
  const first = await relay(t, world, ...ssh, farEnd(far));
  const page = await world.open(
    '<body style="background:lime"><input type=file aria-label=File onchange="this.files[0].text().then((text) => log.push(text.length, text.slice(-9)))">',
  );
  fs.writeFileSync(path.join(cwd, 'note.txt'), `${randomBytes(1_000_000).toString('hex')}from afar`);
  assertVerdict(await far.client('upload', page.tab, 'File', 'note.txt', { cwd }), 'succeeded');
  assert.deepEqual(await until(() => page.eval('log.length && log')), [2_000_009, 'from afar']);
  for (const reply of await Promise.all(Array.from({ length: 8 }, () => far.client('tabs'))))
    assert.match(reply.out, new RegExp(page.tab));

  const second = await relay(t, world, ...ssh, farEnd(far));
  first.child.kill();
  await first.ended;
  await programs().client('shot', page.tab, 'far.png', '--socket', far.hosts()[0].socket, { cwd });
  assert.ok(decode(fs.readFileSync(path.join(cwd, 'far.png'))).find('lime'));
  assert.match((await far.client('history', '-n', 1)).out, /shot ok/);
  second.child.kill();
  await until(() => !far.hosts().length);
});

test('it tells of a missing browser, finds one that comes, and a write that it loses is uncertain', async (t) => {
  const [near, far] = [programs(), programs()];
  const { child } = await relay(t, near, 'sh', '-c', farEnd(far));
  assertRefused(await far.client('tabs', '--timeout', '300ms'), 'not_connected', /end of the relay: no browser/);
  const browser = await scriptedBrowser(near, { status: () => GRANTED, close: () => new Promise(() => {}) });
  t.after(browser.stop);
  assert.match((await far.client('browsers')).out, /^scripted chromium/);
  const closes = () => browser.heard.filter(({ operation }) => operation === 'close');

  const abandoned = far.client('close', 'abcd1');
  await until(() => closes().length);
  abandoned.child.kill('SIGKILL');
  await until(() => browser.heard.some(({ cancel }) => cancel === closes()[0].id));

  const closing = far.client('close', 'abcd2');
  await until(() => closes().length === 2);
  child.kill('SIGKILL');
  assertVerdict(await closing, 'uncertain');
  await until(() => !far.hosts().length);
});

test('a command that starts no relay is an error', async () => {
  const { client } = programs();
  for (const command of [['echo', 'hello'], ['yes']])
    assertRefused(await client('relay', '--', ...command), 'not_connected', /did not start a relay/);
  assertRefused(await client('relay', '--', 'no-such-program'), 'io', /cannot start no-such-program/);
});

// A new user's computer: an empty home folder, and on the PATH only the programs that a test puts there.
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { bin, programs, scratch, which } from './programs.js';
import { until } from './until.js';

export function freshUser(installed, { folder = bin, user = path.join(scratch(), "it's me") } = {}) {
  const PATH = scratch();
  const add = (name, script = '') => fs.writeFileSync(path.join(PATH, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  for (const name of installed) add(name);
  fs.mkdirSync(user, { recursive: true });
  const unset = { BRIDGE_HOME: '', XDG_CONFIG_HOME: '', CLAUDE_CONFIG_DIR: '', CODEX_HOME: '', DISPLAY: '' };
  return { user, add, ...programs(path.join(user, '.browser-bridge'), { ...unset, HOME: user, PATH }, folder) };
}

/** Runs `bridge` in a terminal, where it may ask. */
export function inTerminal(env, ...args) {
  const command = `'${path.join(bin, 'bridge')}' ${args.join(' ')}`;
  const child = spawn(which('script'), ['--quiet', '--return', '--command', command, '/dev/null'], {
    env: { ...env, SHELL: '/bin/sh' },
  });
  let [text, seen] = ['', 0];
  child.stdout.setEncoding('utf8').on('data', (chunk) => {
    text += chunk.replaceAll('\r', '');
  });
  const shows = async (pattern) => {
    await until(() => pattern.test(text.slice(seen))).catch(() =>
      Promise.reject(new Error(`no ${pattern} in:\n${text}`)),
    );
    seen = text.length;
  };
  return {
    shows,
    answer: (question, line) => shows(question).then(() => child.stdin.write(`${line}\n`)),
    ended: new Promise((resolve) => child.once('close', (code) => resolve({ code, text }))),
    stop: () => child.kill(),
  };
}

// The real binaries, run as a shell would run them.
import { execFile, execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

export const root = path.resolve(import.meta.dirname, '../../..');
export const bin = path.resolve(process.env.BRIDGE_BIN ?? path.join(root, 'target/release'));
export const isFirefox = /firefox/.test(process.env.BRIDGE_TEST_BROWSER ?? '');

/** A missing program fails the test: nothing is skipped. */
export const which = (name) => execFileSync('sh', ['-c', 'command -v "$0"', name]).toString().trim();

export const QUIET = [
  '--disable-gpu',
  '--disable-quic',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  // Preloading the address bar's popups takes half of the CPU time of a start.
  '--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup',
  '--host-resolver-rules=MAP *.test 127.0.0.1,MAP *.test. 127.0.0.1,MAP * ~NOTFOUND,EXCLUDE 127.0.0.1,EXCLUDE localhost,EXCLUDE *.localhost',
];

const scratches = [];
process.on('exit', () => {
  for (const dir of scratches) fs.rmSync(dir, { recursive: true, force: true, maxRetries: 5 });
});

export function scratch() {
  scratches.push(fs.mkdtempSync(path.join(os.tmpdir(), 'bb-')));
  return scratches.at(-1);
}

/** Resolves with the exit code and both streams. The promise has the process as `child`. */
export function exec(file, args, { input, ...options } = {}) {
  let child;
  const done = new Promise((resolve) => {
    child = execFile(file, args.map(String), { maxBuffer: 1 << 28, ...options }, (error, out, err) => {
      const code = error ? (error.code ?? error.signal) : 0;
      resolve({
        code,
        out,
        err,
        all: out + err,
        get json() {
          return JSON.parse(out);
        },
      });
    });
    child.stdin.on('error', () => {});
    if (input !== null) child.stdin.end(input);
  });
  return Object.assign(done, { child });
}

/** Both programs on one home. A last argument that is an object holds `input`, `env` or other options. */
export function programs(home = scratch(), more = {}, folder = bin) {
  const env = { ...process.env, BRIDGE_HOME: home, ...more };
  const runner =
    (name) =>
    (...args) => {
      const options = typeof args.at(-1) === 'object' ? args.pop() : {};
      return exec(path.join(folder, name), args, { ...options, env: { ...env, ...options.env } });
    };
  const hosts = () => {
    const run = path.join(home, 'run');
    const names = fs.existsSync(run) ? fs.readdirSync(run).filter((name) => name.endsWith('.json')) : [];
    return names.flatMap((name) => {
      try {
        return JSON.parse(fs.readFileSync(path.join(run, name)));
      } catch {
        return [];
      }
    });
  };
  return { home, env, hosts, bridge: runner('bridge'), client: runner('bridge-client') };
}

export const filesUnder = (dir) =>
  fs
    .readdirSync(dir, { recursive: true })
    .map((name) => path.join(dir, name))
    .filter((file) => fs.lstatSync(file).isFile())
    .sort();

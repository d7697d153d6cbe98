// Both tools behind one interface. Each call is a whole process, timed from outside.
import path from 'node:path';
import { bin, exec, QUIET, which } from '../e2e/support/programs.js';
import { launch } from '../e2e/support/world.js';

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export async function timed(file, args, env) {
  const start = performance.now();
  const { code, all } = await exec(file, args, { env });
  if (code !== 0) throw new Error(`${path.basename(file)} ${args.join(' ')}: ${all}`);
  return { text: all, ms: performance.now() - start };
}

export async function startBridge() {
  // The peer cannot be given a flag with a comma, so both browsers keep all their features.
  const browser = await launch({ flags: ['--window-size=1280,720', '--disable-features='] });
  const run = (...args) => timed(path.join(bin, 'bridge-client'), args, browser.env);
  let isOpen = false;
  return {
    ...browser,
    run,
    async open(url) {
      const reply = await (isOpen ? run('navigate', 'page', url) : run('open', url, '--as', 'page'));
      isOpen = true;
      return reply;
    },
    observe: () => run('observe', 'page'),
    observeAll: () => run('observe', 'page', '--all'),
    act: (verb, ...args) => run(verb, 'page', ...args),
    /** Its replies show the page already. */
    look: async () => ({ text: '', ms: 0 }),
    refIn: (line) => line.match(/@e\d+/)[0],
  };
}

export function startPeer(folder) {
  const flags = [...QUIET.filter((flag) => !flag.includes(',')), ...(process.getuid() === 0 ? ['--no-sandbox'] : [])];
  const env = {
    ...process.env,
    AGENT_BROWSER_SESSION: `bench${process.pid}`,
    AGENT_BROWSER_EXECUTABLE_PATH: which('chromium'),
    AGENT_BROWSER_ARGS: flags.join(),
  };
  const run = (...args) => timed(path.join(folder, `bin/agent-browser-${process.platform}-${process.arch}`), args, env);
  return {
    open: (url) => run('open', url),
    observe: () => run('snapshot'),
    observeAll: () => run('snapshot'),
    act: run,
    look: () => run('snapshot'),
    refIn: (line) => `@${line.match(/ref=(e\d+)/)[1]}`,
    stop: () => run('close'),
  };
}

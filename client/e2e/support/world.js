// A browser started by `bridge launch`, a site, and pages opened between them.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { after, afterEach, before } from 'node:test';
import { bin, isFirefox, programs, QUIET } from './programs.js';
import { startSite } from './site.js';
import { until } from './until.js';

const EXITS = { succeeded: 0, uncertain: 3, needs_human: 4, blocked: 5 };

export function assertVerdict(reply, verdict, pattern) {
  assert.equal(reply.code, EXITS[verdict], reply.all);
  assert.match(reply.out, new RegExp(`^${verdict}: `));
  if (pattern) assert.match(reply.out, pattern);
  return reply;
}

export function assertRefused(reply, code, pattern) {
  assert.match(reply.err, new RegExp(`^error: ${code}: `), reply.all);
  assert.match(reply.err, /\nnext: ./);
  assert.equal(reply.code, code === 'usage' ? 2 : 1);
  if (pattern) assert.match(reply.err, pattern);
  return reply;
}

/** The reply to a call with a short `--timeout`, made again while a loaded machine keeps the browser from answering. */
export const answered = (call) =>
  until(async () => {
    const reply = await call();
    return !/^error: timeout: the (page|browser|host) did not answer/.test(reply.err) && reply;
  });

export const refOf = (text, line) =>
  text
    .split('\n')
    .find((own) => own.includes(line) && /@e\d+/.test(own))
    ?.match(/@e\d+/)[0] ?? assert.fail(`no ref for ${line} in\n${text}`);
export const stateOf = (text) => text.match(/ state (s\d+)/)[1];

export async function launch({
  tools = programs(),
  allow = ['127.0.0.1=read,act,upload', 'localhost'],
  args = ['--headless'],
  flags = [],
  program = process.env.BRIDGE_TEST_BROWSER ?? 'chromium',
  folder = bin,
} = {}) {
  const own = /firefox/.test(program) ? [] : [...QUIET, ...flags];
  const words = ['launch', '--program', program, ...args, ...allow.flatMap((site) => ['--allow', site]), '--', ...own];
  const child = spawn(`${folder}/bridge`, words, { env: tools.env, stdio: ['ignore', 'pipe', 'inherit'] });
  const exited = new Promise((resolve) => child.once('exit', resolve));
  let printed = '';
  child.stdout.on('data', (chunk) => {
    printed += chunk;
  });
  await until(() => child.exitCode !== null || /^ready/.test(printed), 70_000);
  assert.equal(child.exitCode, null, 'bridge launch ended');
  return {
    ...tools,
    child,
    profile: printed.match(/profile (\w+)/)[1],
    stop: (signal) => child.kill(signal) && exited,
  };
}

/** A served page in a tab. `do` runs a command on that tab. */
export async function openPage({ client }, served, ...flags) {
  const opened = await client('open', served.url, '--json', ...flags);
  const { tab } = opened.json;
  assert.ok(tab, opened.all);
  const page = {
    ...served,
    tab,
    opened: { code: opened.code, out: opened.json.text, all: opened.all },
    do: (verb, ...args) => client(verb, tab, ...args),
  };
  /** Runs steps, each without its tab, as a quiet batch. */
  page.quietly = (...steps) =>
    client('batch', '--quiet', '--timeout', '3s', {
      input: steps.map((step) => `${step.replace(/ |$/, ` ${tab} `)}\n`).join(''),
    });
  page.observe = async (...args) => {
    const reply = await page.do('observe', ...args);
    assert.equal(reply.code, 0, reply.all);
    return reply.out;
  };
  page.lines = async (...args) =>
    (await page.observe(...args))
      .replace(/^.*\n/, '')
      .replace(/ @e\d+/g, ' @e')
      .trimEnd();
  return page;
}

/** One browser for a file's tests. Each test's tabs are closed after it. */
export function sharedWorld(start = launch) {
  const world = {};
  const tabs = [];
  before(async () => {
    world.site = await startSite();
    Object.assign(world, await start());
  });
  afterEach(async () => {
    for (const tab of tabs.splice(0)) await world.client('close', tab, '--dialog', 'accept');
  });
  after(async () => {
    await world.stop?.();
    world.site.stop();
  });
  world.open = async (main, more, ...flags) => {
    const page = await openPage(world, world.site.add(main, more), ...flags);
    tabs.push(page.tab);
    return page;
  };
  return world;
}

/** The options of a test that cannot run in Firefox, so that the report shows it as skipped there. */
export const skipInFirefox = (reason) => ({ skip: isFirefox && reason });
export const NEEDS_DEBUGGER = skipInFirefox('Firefox has no debugger');

// `bridge setup` in a terminal, with scripts in the places of the browser and the agents.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { freshUser, inTerminal } from './support/machine.js';
import { bin } from './support/programs.js';
import { GRANTED, scriptedBrowser } from './support/scripted.js';

const client = path.join(bin, 'bridge-client');

function machine(browsers, agents) {
  const tools = freshUser(browsers);
  const log = path.join(tools.user, 'calls');
  fs.writeFileSync(log, '');
  for (const name of agents) tools.add(name, `IFS='|'; echo "${name}|$*" >>"$HOME/calls"`);
  const write = (name, text) => {
    fs.mkdirSync(path.dirname(path.join(tools.user, name)), { recursive: true });
    fs.writeFileSync(path.join(tools.user, name), text);
  };
  const read = (name) => fs.readFileSync(path.join(tools.user, name), 'utf8');
  return { ...tools, write, read, calls: () => read('calls').split('\n').filter(Boolean) };
}

async function connect(t, tools, browser = 'chromium') {
  const scripted = await scriptedBrowser(
    tools,
    { status: () => ({ ...GRANTED, browser }) },
    { browser, profile: browser },
  );
  t.after(scripted.stop);
}

function setup(t, env) {
  const terminal = inTerminal(env, 'setup');
  t.after(terminal.stop);
  return terminal;
}

test('it offers the default browser first, waits for the one chosen, and registers with each agent', async (t) => {
  const tools = machine(['chromium', 'microsoft-edge', 'firefox'], ['claude', 'codex', 'gemini', 'code']);
  tools.add('xdg-settings', 'echo microsoft-edge.desktop');
  tools.write('.cursor/mcp.json', '\ufeff{"mcpServers": {"theirs": {"url": "x"}},\r\n"z": 1}');
  const terminal = setup(t, tools.env);
  await terminal.answer(/1 {2}Edge \(your default\)\n +2 {2}Chromium\n +3 {2}Firefox\n.*\[1\]/, '7');
  await connect(t, tools);
  await terminal.answer(/number from 1 to 3[\s\S]*\[1\]/, '');
  await terminal.shows(/2\/3 +In Edge, open edge:\/\/extensions[\s\S]*Ctrl\+L[\s\S]*Developer mode on[\s\S]*Waiting/);
  assert.deepEqual(tools.calls(), []);
  await connect(t, tools, 'edge');
  await terminal.answer(/Connected: edge[\s\S]*Claude Code[\s\S]*VS Code\n.*Register with them\?/, '');
  await terminal.answer(/Register with them\?/, 'y');
  const { code, text } = await terminal.ended;
  assert.equal(code, 0);
  assert.match(text, /Done\. Try telling your agent: "Use Browser Bridge to open a\.test /);
  assert.deepEqual(tools.calls(), [
    `claude|mcp|add|--scope|user|browser-bridge|--|${client}|mcp`,
    `codex|mcp|add|browser-bridge|--|${client}|mcp`,
    `gemini|mcp|add|--scope|user|browser-bridge|${client}|mcp`,
    `code|--add-mcp|${JSON.stringify({ command: client, args: ['mcp'], name: 'browser-bridge' })}`,
  ]);
  const theirs = { url: 'x' };
  const ours = { command: client, args: ['mcp'] };
  assert.deepEqual(JSON.parse(tools.read('.cursor/mcp.json')), {
    mcpServers: { theirs, 'browser-bridge': ours },
    z: 1,
  });

  tools.write('calls', '');
  tools.write('.codex/config.toml', '[mcp_servers.browser-bridge]');
  assert.match((await tools.bridge('uninstall')).out, /removed the MCP server from Codex\n.* from Cursor/);
  assert.deepEqual(tools.calls(), ['codex|mcp|remove|browser-bridge']);
  assert.deepEqual(JSON.parse(tools.read('.cursor/mcp.json')), { mcpServers: { theirs }, z: 1 });
});

test("nothing is registered unasked, and an agent's own settings are never lost", async (t) => {
  const tools = machine(['chromium'], ['codex', 'gemini', 'code']);
  tools.add('claude', 'echo "not signed in" >&2; exit 1');
  tools.write('.gemini/settings.json', '// mine\n{"mcpServers": {"browser-bridge": {"args": ["mcp", "--secret"]}}}');
  const commented = '{\n// mine\n}';
  tools.write('.cursor/mcp.json', commented);
  await connect(t, tools);
  const unasked = await tools.bridge('setup');
  assert.match(unasked.out, /2\/3 +Connected[\s\S]*Gemini CLI has it already[\s\S]*later: claude mcp add --scope user/);
  assert.deepEqual(tools.calls(), []);

  const terminal = setup(t, { ...tools.env, BRIDGE_HOME: tools.home });
  await terminal.answer(/3 {2}Cursor\n +4 {2}VS Code\n.*Register with them\?/, '1, 2 3');
  const { text } = await terminal.ended;
  assert.match(text, /Claude Code was not registered: .*not signed in.*\n +claude mcp add/);
  assert.match(text, /Cursor was not registered: cannot understand[\s\S]*For VS Code, later/);
  assert.deepEqual(tools.calls(), [`codex|mcp|add|browser-bridge|--env=BRIDGE_HOME=${tools.home}|--|${client}|mcp`]);
  assert.equal(tools.read('.cursor/mcp.json'), commented);
});

test('the guide installs itself as a skill', async () => {
  const { client, read, user } = machine([], []);
  const { out } = await client('guide');
  assert.equal((await client('guide', '--install')).code, 0);
  assert.equal((await client('guide', '--install', 'here', { cwd: user })).code, 0);
  for (const folder of ['.claude/skills', '.agents/skills', 'here'])
    assert.equal(read(`${folder}/browser-bridge/SKILL.md`), out);
});

test('an argument that a Windows shell has changed is refused, with the cause', async () => {
  const { client, write, user } = machine([], []);
  write('Git/usr/bin/msys-2.0.dll', '');
  const inGitBash = async (...words) => (await client(...words, { env: { MSYSTEM: 'MINGW64' } })).err;
  for (const words of [
    ['fill', 't', 'Path', `${user}/Git/checkout`],
    ['mock', 't', `${user}/Git/api/cart`],
    ['wait', 't', `--url=${user}/Git/done`],
  ])
    assert.match(await inGitBash(...words), /^error: usage: Git Bash .*\nnext: put MSYS_NO_PATHCONV=1/);
  for (const file of [`${user}/a.png`, `${user}/Git/usr/a.png`])
    assert.match(await inGitBash('shot', 't', file), /^error: not_connected/);
  for (const words of [
    ['act', 't', '--state', 's1', '[{action:click,ref:e1}]'],
    ['call', 't', 'add', '{item:tea}'],
  ])
    assert.match((await client(...words)).err, /^error: usage: .*the shell may have removed them/);
});

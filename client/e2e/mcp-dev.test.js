// A developer's agent that has only MCP, through the official TypeScript and Python SDKs.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import react from '@vitejs/plugin-react';
import { createServer } from 'vite';
import { connectMcp } from './support/mcp.js';
import { bin, exec, root, scratch } from './support/programs.js';
import { until } from './support/until.js';
import { assertRefused, assertVerdict, launch, refOf, sharedWorld } from './support/world.js';

const world = sharedWorld(() => launch({ allow: ['127.0.0.1=read,act,inspect,script'] }));

/** Vite's own server on a copy of apps/shop, with an API beside it. */
async function startVite(t) {
  const folder = fs.realpathSync(scratch());
  fs.cpSync(path.join(import.meta.dirname, 'apps/shop'), folder, { recursive: true });
  fs.symlinkSync(path.join(root, 'node_modules'), path.join(folder, 'node_modules'));
  const api = (request, response) => response.writeHead(request.url === '/teas' ? 200 : 404).end('["Sencha","Matcha"]');
  const vite = await createServer({
    root: folder,
    cacheDir: path.join(scratch(), 'node_modules/.vite'),
    logLevel: 'silent',
    server: { host: '127.0.0.1', port: 0 },
    plugins: [react(), { name: 'api', configureServer: ({ middlewares }) => void middlewares.use('/api', api) }],
  });
  await vite.listen();
  t.after(() => vite.close());
  const read = (file) => fs.readFileSync(path.join(folder, file), 'utf8');
  return {
    url: vite.resolvedUrls.local[0],
    lineAt: (file, line) => read(file).split('\n')[line - 1],
    edit: (file, from, to) => fs.writeFileSync(path.join(folder, file), read(file).replace(from, to)),
  };
}

test('in a Vite app it finds a failing call by its line and an overflow on a phone, and sees both mended', async (t) => {
  const [app, mcp] = await Promise.all([startVite(t), connectMcp(t, world)]);
  const call = async (name, args) => (await mcp(name, { tab: 'app', ...args })).text;
  const load = () => call('act', { steps: [{ action: 'click', ref: 'Load teas' }] });
  await mcp('open', { url: app.url, as: 'app' });
  assert.match(await call('wait', { ref: 'button "Load teas"', timeoutMs: 50_000 }), /^done/);

  assert.match(await call('network'), /recording from now on/);
  await load();
  const failed = await call('network', { failed: true, find: '/api' });
  const [, file, line, caller, callerLine] =
    failed.match(/GET 404 fetch \S+\/api\/tea .* from (\S+):(\d+) < (\S+):(\d+)/) ?? assert.fail(failed);
  assert.match(app.lineAt(file, line), /fetch\('\/api\/tea'\)/);
  assert.match(app.lineAt(caller, callerLine), /await listTeas\(\)/);
  const logged = await call('console', { errors: true });
  const [, thrower, throwLine] =
    logged.match(/"Cannot load teas: Error: HTTP 404" \S+\/(src\/\S+):(\d+)/) ?? assert.fail(logged);
  assert.match(app.lineAt(thrower, throwLine), /throw new Error/);

  const narrow = await call('setup', { command: 'emulate', viewport: '390x844' });
  assert.match(narrow, /overflows its 390 px sideways by 266 px\n.*"table.prices" sticks out/);
  assert.match(await call('inspect', { command: 'styles', ref: refOf(narrow, 'table.prices') }), /min-width: 640px/);

  app.edit(file, "'/api/tea'", "'/api/teas'");
  app.edit('src/shop.css', 'min-width: 640px', 'width: 100%');
  await until(async () => /\nno overflow$/.test(await call('inspect', { command: 'styles' })));
  await until(async () => /hot updated: \/src\/Shop.jsx/.test(await call('console')));
  assert.match(await call('navigate', { to: 'reload' }), /^succeeded/);
  assert.match(await load(), /^succeeded[\s\S]*Sencha/);
  assert.match(
    await call('network', { since: 'load', find: '/api/' }),
    /^loaded .*\n\d+ GET 200 fetch \S+\/api\/teas [^\n]*$/,
  );
  assert.match(await call('console', { since: 'load', errors: true }), /^loaded .*\n\(no messages\)$/);
  assert.match(await call('inspect', { command: 'styles' }), /viewport of 390x844[\s\S]*\nno overflow$/);
  await call('close');
});

test('calls are taken as clients send them, a doubt is no invitation to retry, and files stay in the folder', async (t) => {
  const cwd = scratch();
  const call = await connectMcp(t, { env: world.env, cwd });
  const served = world.site.add(
    '<input id=f aria-label=Note value=old><button>Dead</button><table><tr><th>Tea<tr><td>Sencha</table>',
  );
  await call('open', { url: served.url, as: 't', browser: '', dialog: null, wait_for_previous: true });
  const unset = { text: '', key: '', in: '', nth: null, times: 0, replace: '', side: '', dbl: false, files: [] };
  const act = (step) => call('act', { tab: 't', state: '', steps: [{ ...unset, ...step }] });
  assert.equal((await act({ action: 'fill', ref: 'Note' })).isError, false);
  assert.equal(await served.eval('f.value'), '');
  assert.match((await call('observe', { tab: 't', fnd: '' })).text, /^error: usage: unknown argument "fnd".* find,/);

  const { text, isError, structuredContent } = await act({ action: 'click', ref: 'Dead' });
  assert.match(text, /^uncertain: input may have landed, so do not repeat it[^;]*; clicked button "Dead"/);
  assert.deepEqual([isError, structuredContent.verdict, structuredContent.text], [true, 'uncertain', text]);
  assert.match(JSON.stringify(structuredContent), /^\{"caution":"input may have landed/);

  assert.equal((await call('eval', { tab: 't', script: 'f.id' })).text, '"f"');
  assert.match((await call('setup', { command: 'mock', tab: 't', pattern: '/a', status: 500 })).text, /^succeeded/);
  await call('table', { tab: 't', out: 'a.csv' });
  for (const file of ['a.pdf', 'a.png']) await call('save', { tab: 't', file, page: true });
  assert.match((await call('save', { tab: 't', file: '../b.pdf', page: true })).text, /^error: bad_value/);
  assert.deepEqual(
    fs.readdirSync(cwd).map((name) => fs.readFileSync(path.join(cwd, name), 'latin1').match(/Tea|PDF|PNG/)[0]),
    ['Tea', 'PDF', 'PNG'],
  );
  assert.match((await call('inspect', { command: 'history', tab: 't', count: 1 })).text, /TestAgent-\d+ .* shot ok$/);
  assert.match((await call('inspect', { command: 'history', script: true })).text, /\nmock tab\d \/a --status 500$/);
});

test("a connection's end releases its tabs, even if it is killed, and no other agent's", async (t) => {
  const html = '<button onclick="this.after(1)">Go</button>';
  const others = await world.open(html);
  assertVerdict(await others.do('emulate', '--viewport', '500x500'), 'succeeded');
  for (const end of [(client) => client.close(), (client) => process.kill(client.transport.pid, 'SIGKILL')]) {
    const [call, served] = [await connectMcp(t, world), world.site.add(html)];
    const [, tab] = (await call('open', { url: served.url })).text.match(/^tab (\w+)/m);
    await call('setup', { command: 'emulate', tab, viewport: '390x844' });
    assert.match((await call('observe', { tab: others.tab })).text, /"Go"/);
    assertRefused(await world.client('click', tab, 'Go'), 'busy');
    await end(call.client);
    await until(() => served.eval('innerWidth > 390'));
    assertVerdict(await world.client('click', tab, 'Go'), 'succeeded');
    await world.client('close', tab);
  }
  assert.equal(await others.eval('innerWidth'), 500);
});

const PYTHON_AGENT = `
import asyncio, json, os, sys
from mcp import Client, StdioServerParameters

async def main(program, calls):
    async with Client(StdioServerParameters(command=program, args=["mcp"], env=dict(os.environ))) as client:
        names = [tool.name for tool in (await client.list_tools()).tools]
        results = [(await client.call_tool(*call)).model_dump(by_alias=True) for call in json.loads(calls)]
        print(json.dumps({"names": names, "results": results}))

asyncio.run(main(*sys.argv[1:]))
`;

test("Python's SDK does a job too", async () => {
  const served = world.site.add('<button onclick="log.push(1); console.error(`Oops`)">Go</button>');
  const calls = [
    ['open', { url: served.url, as: 'py', wake: null }],
    ['act', { tab: 'py', steps: [{ action: 'click', ref: 'Go' }] }],
    ['console', { tab: 'py' }],
    ['shot', { tab: 'py', max: 200 }],
  ];
  const python = path.join(root, 'target/python-sdk/bin/python');
  const run = await exec(python, ['-c', PYTHON_AGENT, `${bin}/bridge-client`, JSON.stringify(calls)], {
    env: world.env,
  });
  assert.equal(run.code, 0, `install-scripts/test.sh installs the SDK: ${run.all}`);
  const { names, results } = run.json;
  assert.ok(['console', 'network', 'eval'].every((name) => names.includes(name)));
  assert.deepEqual(
    results.map(({ isError }) => isError),
    [false, true, false, false],
  );
  assert.equal(results[1].structuredContent.verdict, 'uncertain');
  assert.match(results[2].content[0].text, /^error "Oops"/);
  assert.equal(results[3].content[1].mimeType, 'image/png');
  assert.deepEqual(await served.eval('log'), [1]);
  await until(async () => (await world.client('close', 'py')).code === 0);
});

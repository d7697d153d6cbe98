// The MCP server, through the official SDK's client.
import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { DEFAULT_REQUEST_TIMEOUT_MSEC } from '@modelcontextprotocol/sdk/shared/protocol.js';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { connectMcp } from './support/mcp.js';
import { decode } from './support/picture.js';
import { bin, programs, scratch } from './support/programs.js';
import { scriptedBrowser } from './support/scripted.js';
import { startSite } from './support/site.js';
import { until } from './support/until.js';
import { launch, refOf, stateOf } from './support/world.js';

test('it starts before the browser, does the job, can be cancelled, and outlives a restart', async (t) => {
  const HOME = scratch();
  const tools = programs(path.join(HOME, '.browser-bridge'));
  const client = new Client({ name: 'Test Agent', version: '1' });
  await client.connect(
    new StdioClientTransport({ command: 'env', args: ['-i', `HOME=${HOME}`, `PATH=${bin}`, 'bridge-client', 'mcp'] }),
  );
  const site = await startSite();
  t.after(() => Promise.all([client.close(), site.stop()]));
  const call = async (name, args = {}, options = {}) => {
    const { content, isError } = await client.callTool({ name, arguments: args }, undefined, options);
    return { text: content[0].text, image: content[1], isError };
  };

  const listed = (await client.listTools()).tools;
  const [bytes, tokens] = [Buffer.byteLength, countTokens].map((measure) => measure(JSON.stringify(listed)));
  t.diagnostic(`the tools take ${bytes} bytes, ${tokens} tokens`);
  assert.ok(bytes < 11_000 && tokens < 2500);
  assert.deepEqual(
    listed.filter(({ annotations }) => annotations?.readOnlyHint).map(({ name }) => name),
    ['browsers', 'tabs', 'observe', 'read', 'shot', 'wait', 'console', 'network', 'inspect'],
  );
  assert.deepEqual(listed.find(({ name }) => name === 'act').inputSchema.properties.dialog.enum, ['accept', 'dismiss']);
  assert.match((await call('tabs')).text, /^error: not_connected/);

  for (const life of ['first', 'second']) {
    const browser = await launch({ tools });
    t.after(() => browser.stop());
    const served = site.add(
      '<body style="background:lime"><input id=f aria-label=F><button onclick="log.push(f.value); this.after(`Sent`)">Go</button>',
    );
    const { text } = await call('open', { url: served.url, as: 'form' });
    const steps = [
      { action: 'fill', ref: refOf(text, '"F"'), text: life },
      { action: 'click', ref: refOf(text, '"Go"') },
    ];
    assert.match(
      (await call('act', { tab: 'form', state: stateOf(text), steps })).text,
      /^succeeded: 2 of 2[\s\S]*\+ "Sent"/,
    );
    assert.deepEqual(await served.eval('log'), [life]);
    assert.ok(decode(Buffer.from((await call('shot', { tab: 'form' })).image.data, 'base64')).find('lime'));
    assert.equal((await call('observe', { tab: 'form', bogus: 1 })).isError, true);

    const refused = [await call('open', { url: 'https://ungranted.test' }), await call('observe', { tab: 'none' })];
    assert.match(refused[0].text, /^error: not_granted.*\nnext: .*request.*ungranted\.test/);
    assert.match(refused[1].text, /^error: no_such_tab[\s\S]*\nnext: .*tabs/);
    for (const { text } of refused) assert.doesNotMatch(text, /bridge-client| --\w/);

    const abort = new AbortController();
    const typing = call(
      'act',
      { tab: 'form', steps: [{ action: 'type', ref: '"F"', text: 'x'.repeat(100_000) }] },
      { signal: abort.signal },
    );
    await until(() => served.eval('f.value.length > 10'));
    abort.abort();
    await assert.rejects(typing);
    await until(async () =>
      /TestAgent-\d+ .* type .* fail cancelled/.test((await tools.client('history', '-n', 1)).out),
    );
    await browser.stop();
  }
});

test('with two browsers, tabs lists both, and a name goes to the one that has it', async (t) => {
  const tools = programs();
  const start = (profile, run, names) => {
    const tabs = names.map((name, at) => ({
      tab: run + (at + 1),
      name,
      title: name,
      url: `https://${name}.test/`,
      active: false,
    }));
    const listing = { tabs, ungranted: 1, names: tabs.map(({ tab, name }) => ({ tab, name })) };
    return scriptedBrowser(tools, { tabs: () => listing }, { profile, run });
  };
  const browsers = [
    await start('homehome', 'hhhh', ['shop', 'mail']),
    await start('workwork', 'wwww', ['wiki', 'mail']),
  ];
  const call = await connectMcp(t, tools);
  t.after(() => Promise.all(browsers.map(({ stop }) => stop())));
  assert.match(
    (await call('tabs')).text,
    /^browser homehome .*\nhhhh1 as shop[\s\S]*\nbrowser workwork .*\nwwww1 as wiki/,
  );
  assert.doesNotMatch((await call('tabs', { browser: 'homehome' })).text, /wiki/);
  assert.match((await call('setup', { command: 'activate', tab: 'wiki' })).text, /^succeeded: tab wwww1/);
  assert.match((await call('setup', { command: 'activate', tab: 'shop.test' })).text, /^succeeded: tab hhhh1/);
  assert.match(
    (await call('setup', { command: 'activate', tab: 'mail' })).text,
    /^error: ambiguous[\s\S]*`browser: PROFILE`/,
  );
  assert.match(
    (await call('setup', { command: 'activate', tab: 'mail', browser: 'workwork' })).text,
    /^succeeded: tab wwww2/,
  );
  assert.match((await call('setup', { command: 'activate', tab: 'none' })).text, /^error: no_such_tab/);
  assert.deepEqual(
    browsers.map(({ heard }) => heard.filter(({ operation }) => operation === 'activate').length),
    [1, 2],
  );
});

test("Firefox's lack of a debugger is told before anybody is asked", async (t) => {
  const tools = programs();
  const browser = await scriptedBrowser(tools, {}, { browser: 'firefox' });
  const call = await connectMcp(t, tools);
  t.after(browser.stop);
  for (const [name, args] of [
    ['request', { site: 'shop.test', permissions: ['script'] }],
    ['console', { tab: 'shop.test' }],
    ['act', { tab: 'shop.test', steps: [{ action: 'click', ref: 'Go' }], trusted: true }],
  ])
    assert.match((await call(name, args)).text, /^error: unsupported: .*no debugger/);
  assert.deepEqual(
    browser.heard.filter(({ operation }) => operation),
    [],
  );
});

test("a wait for the user ends before the SDK's client gives up, unless it is asked not to", async (t) => {
  const tools = programs();
  const browser = await scriptedBrowser(tools, { request: () => ({ permissions: ['read'] }) });
  const client = new Client({ name: 'Test Agent', version: '1' });
  t.after(() => Promise.all([client.close(), browser.stop()]));
  await client.connect(new StdioClientTransport({ command: `${bin}/bridge-client`, args: ['mcp'], env: tools.env }));
  for (const patience of [{}, { timeoutMs: 300_000 }])
    await client.callTool({ name: 'request', arguments: { site: 'shop.test', ...patience } });
  const asked = browser.heard.filter(({ operation }) => operation === 'request');
  assert.deepEqual(
    asked.map(({ timeoutMs }) => timeoutMs < DEFAULT_REQUEST_TIMEOUT_MSEC),
    [true, false],
  );
});

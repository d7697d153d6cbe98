// A real window, where tabs that were never shown behave as they do for users; and the debugger's manners.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { startDisplay } from './support/display.js';
import { connectMcp } from './support/mcp.js';
import { shoot } from './support/picture.js';
import { programs, scratch } from './support/programs.js';
import { until } from './support/until.js';
import { enterSite, openSettings, startUserBrowser } from './support/user.js';
import { assertRefused, assertVerdict, sharedWorld } from './support/world.js';

let front;
const world = sharedWorld(async () => {
  const display = await startDisplay();
  const user = await startUserBrowser({ tools: programs(scratch(), { DISPLAY: display.DISPLAY }), flags: [] });
  front = world.site.add(
    '<body style="background:blue"><input id=f autofocus><script>addEventListener("visibilitychange", () => log.push("visibility"))</script>',
  );
  const tab = await user.visit(front.url);
  const popup = await user.popup(tab);
  for (const label of ['Act freely', 'Allow']) await popup.click(label);
  await until(async () => (await user.client('observe', front.url)).code === 0);
  await user.cdp('Target.activateTarget', { targetId: tab.targetId });
  await tab.detach();
  return { ...user, stop: () => user.stop().then(display.stop) };
});

async function openBehind(html, more, host = '127.0.0.1') {
  const served = world.site.add(html, more);
  served.url = served.at(host);
  const id = await world.inWorker(`chrome.tabs.create({ url: '${served.url}', active: false }).then((tab) => tab.id)`);
  await served.eval('1');
  return { ...served, id, do: (verb, ...args) => world.client(verb, served.url, ...args) };
}

const isAttached = (id) =>
  world.inWorker(
    `chrome.debugger.sendCommand({ tabId: ${id} }, 'Runtime.getIsolateId').then(() => true, (error) => !/not attached/.test(error))`,
  );

test("a tab that was never shown is acted on and photographed while the user's tab keeps the focus", async () => {
  for (const flags of [[], ['--wake'], ['--trusted']]) {
    const page =
      await openBehind(`<body style="background:lime"><input aria-label=F onfocus="log.push('focus')"><p id=out></p>
      <button onclick="log.push(event.isTrusted); setTimeout(() => out.textContent = 'Done', 50)">Go</button><button>Dead</button>`);
    assert.equal(await page.eval('document.hidden'), true);
    assertVerdict(await page.do('click', '"Go"', ...flags), 'succeeded', /\+ "Done"/);
    assertVerdict(await page.do('type', '"F"', 'tea', ...flags), 'succeeded', /= "tea"/);
    assert.deepEqual(await page.eval('log'), [flags[0] === '--trusted', 'focus']);
    if (!flags.length) {
      assertVerdict(await page.do('click', '"Dead"'), 'uncertain', /--wake/);
      assert.equal(await isAttached(page.id), false);
    }
    const picture = await shoot(page);
    assert.deepEqual([!!picture.find('lime'), picture.find('blue')], [true, null]);
    await until(async () => !(await isAttached(page.id)));
  }
  assertVerdict((await world.open('<p>Apart</p>')).opened, 'succeeded');
  assert.deepEqual(await front.eval('[document.hidden, document.activeElement.id, log]'), [false, 'f', []]);
});

test("a link's new tab does not stay in front of the user's; activate does bring one there", async () => {
  const page = await openBehind('<a href=next target=_blank>Go</a>', { next: 'Next' });
  const { tab, newTabs } = (await page.do('click', '"Go"', '--json')).json;
  assert.equal(newTabs.length, 1);
  await until(() => front.eval('!document.hidden'));
  assertVerdict(await world.client('activate', tab), 'succeeded');
  await until(() => page.eval('!document.hidden'));
});

test('discarded and crashed tabs are coded errors, with the way out', async () => {
  const discarded = await openBehind('Back again');
  await world.inWorker(`chrome.tabs.discard(${discarded.id})`);
  assertRefused(await discarded.do('observe'), 'unreadable', /discarded[\s\S]*reload/);
  assertVerdict(await discarded.do('navigate', 'reload'), 'succeeded', /Back again/);

  const crashed = await openBehind('Fragile');
  assertVerdict(await crashed.do('navigate', crashed.url), 'succeeded');
  (await world.find(crashed.url)).send('Page.crash').catch(() => {});
  const { err } = await until(async () => {
    const reply = await crashed.do('observe', '--timeout', '2s');
    return reply.code && reply;
  });
  assert.match(err, /^error: (unreadable|timeout)/);
  assertVerdict(await crashed.do('navigate', 'reload'), 'succeeded', /Fragile/);
});

test('a debugger that is taken is named as the conflict', async () => {
  const page = await openBehind('<button onclick="log.push(1)">Go</button>');
  await world.inWorker(`chrome.debugger.attach({ tabId: ${page.id} }, '1.3')`);
  assertRefused(
    await page.do('click', '"Go"', '--trusted'),
    'debugger_conflict',
    /an earlier use.*\nnext: .*try again/,
  );
  assert.deepEqual(await page.eval('log'), []);
  await page.do('click', '"Go"', '--trusted');
  assert.deepEqual(await page.eval('log'), [1]);
});

test('a frozen tab is thawed under a grant to read, by default or when asked, and over MCP', async (t) => {
  const settings = await openSettings(world);
  await enterSite(settings, 'grant', 'localhost', 'Look only');
  const mcp = await connectMcp(t, world);
  async function openFrozen() {
    const page = await openBehind('Cold', {}, 'localhost');
    const view = await world.find(page.url);
    await view.send('Page.setWebLifecycleState', { state: 'frozen' });
    await until(() => world.inWorker(`chrome.tabs.get(${page.id}).then(({ frozen }) => frozen)`));
    return page;
  }
  const first = await openFrozen();
  assertRefused(await first.do('activate'), 'not_granted');
  assert.match((await first.do('read')).all, /^tab .*\nCold/);

  assert.equal((await world.bridge('config', 'wake', 'off')).code, 0);
  const second = await openFrozen();
  assertRefused(await second.do('read'), 'unreadable', /froze[\s\S]*--wake/);
  assert.match((await mcp('read', { tab: second.url })).text, /froze[\s\S]*wake/);
  assert.match((await mcp('observe', { tab: second.url, wake: true })).text, /"Cold"/);
  const app = world.site.add('<script>requestAnimationFrame(() => document.write("Drawn"))</script>');
  assert.match((await mcp('open', { url: app.url, wake: true })).text, /^succeeded[\s\S]*"Drawn"/);
});

// What the user sees of agents: the badge, the popup, a handover, and the journal of their own choices.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, test } from 'node:test';
import { bin } from './support/programs.js';
import { startSite } from './support/site.js';
import { until } from './support/until.js';
import { audit, EXTENSION, startUserBrowser } from './support/user.js';
import { answered, assertRefused, assertVerdict, openPage } from './support/world.js';

const BUTTON = '<title>Orders</title><input aria-label=Note><button onclick="log.push(1); this.after(`x`)">Go</button>';
const site = await startSite();
let user;
let home;
before(async () => {
  user = await startUserBrowser();
  home = await user.visit(site.add('Home').url);
  const popup = await user.popup(home);
  await until(() =>
    popup.eval('(document.querySelector("select").value = "always") && document.querySelector("select").value'),
  );
  for (const label of ['Act freely', 'Allow']) await popup.click(label);
  await popup.shows(/Agents may: read, act/);
  await popup.close();
});
after(() => user.stop().then(site.stop));

const badge = () => user.inWorker('chrome.action.getBadgeText({})');
const stateOf = (page) => user.inWorker(`chrome.tabs.query({ url: '${page.url}*' }).then(([tab]) => tab)`);

test('the badge and the page show an agent until the tab is released or the host dies, and the feed says who did what', async (t) => {
  const watch = spawn(path.join(bin, 'bridge'), ['watch'], { env: user.env, stdio: ['ignore', 'pipe', 'ignore'] });
  t.after(() => watch.kill());
  let feed = '';
  watch.stdout.on('data', (chunk) => {
    feed += chunk;
  });
  const served = site.add(BUTTON);
  const tab = await user.visit(served.url);
  const presence = async () =>
    [await badge(), await served.eval('!!document.querySelector("browser-bridge-presence")')].join();
  assert.equal(await presence(), ',false');
  for (const end of [
    () => user.client('release', served.url, '--agent', 'ada'),
    () => process.kill(user.hosts()[0].pid, 'SIGKILL'),
  ]) {
    assert.doesNotMatch(
      assertVerdict(await user.client('click', served.url, '"Go"', '--agent', 'ada'), 'succeeded').out,
      /working here/,
    );
    assert.equal(await presence(), 'AI,true');
    assert.doesNotMatch((await user.client('observe', served.url, '--all')).out, /working here/);
    await end();
    await until(async () => (await presence()) === ',false');
  }
  await until(() => /ada \w+ 127\.0\.0\.1:\d+ click "Go" succeeded ok/.test(feed));
  const popup = await user.popup(tab);
  await popup.shows(/Connected[\s\S]*Agents may: read, act[\s\S]*ada click "Go"/);
  await popup.close();
});

test('the popup lists the tabs in use, and goes to one', async () => {
  const page = await openPage(user, site.add(BUTTON), '--agent', 'ada');
  const other = await openPage(user, site.add('<title>Invoices</title>Due'));
  const popup = await user.popup(home);
  await popup.shows(/Tabs in use\s+Orders\s+127\.0\.0\.1:\d+ · ada\s+Invoices/);
  await audit(popup, 'popup');
  assert.equal((await stateOf(page)).active, false);
  await popup.click('Orders');
  await until(async () => (await stateOf(page)).active);
  const sign = await user.find(`${EXTENSION}/ui/agents.html`);
  await sign.send('Page.bringToFront');
  await sign.shows(/Agents work in this window/);
  await audit(sign, 'agents', 720);
  assert.doesNotMatch((await user.client('tabs')).out, /agents\.html/);
  assertVerdict(await page.do('close', '--agent', 'ada'), 'succeeded');
  assertVerdict(await other.do('close'), 'succeeded');
  await until(async () => !(await user.targets()).some(({ url }) => url.includes('agents.html')));
});

test('a handover shows its reason as text, keeps agents out of that window, and ends by Done or Cancel', async () => {
  const [page, beside] = [await openPage(user, site.add(BUTTON)), await openPage(user, site.add(BUTTON))];
  async function handOver() {
    await until(async () => !(await user.targets()).some(({ url }) => url.includes('handover.html')));
    const reply = page.do('wait', '--human', '--reason', '<b>Check</b> the total', '--agent', 'ada');
    const card = await user.find(`${EXTENSION}/ui/handover.html`);
    await card.shows(/ada waits for you on 127\.0\.0\.1[\s\S]*<b>Check<\/b> the total/);
    return { reply, card };
  }
  const first = await handOver();
  assert.equal(await badge(), '?');
  await audit(first.card, 'handover', 440);
  assertRefused(
    await answered(() => beside.do('click', '"Go"', '--timeout', '1s')),
    'busy',
    /handed a tab in that window/,
  );
  await first.card.click('Done');
  assert.match((await first.reply).all, /^done: the user pressed Done/);

  const second = await handOver();
  const popup = await user.popup(home);
  await popup.shows(/the total/);
  await audit(popup, 'popup-handover');
  await popup.click('Cancel');
  assertVerdict(await second.reply, 'blocked', /the user cancelled the handover/);
  await popup.close();
  assertVerdict(await beside.do('click', '"Go"'), 'succeeded');
  assert.deepEqual([await beside.eval('log'), await badge()], [[1], 'AI']);
  assertRefused(await page.do('wait', '--reason', 'Why', '--text', 'x'), 'usage', /--human/);
});

test('Memory Saver spares a tab from when an agent fills it in until its page is left', async () => {
  const page = await openPage(user, site.add(BUTTON, { next: 'Next' }));
  assert.equal((await stateOf(page)).autoDiscardable, true);
  assertVerdict(await page.do('fill', '"Note"', 'Half'), 'succeeded');
  assert.equal((await stateOf(page)).autoDiscardable, false);
  assertVerdict(await page.do('navigate', `${page.url}next`), 'succeeded');
  await until(async () => (await stateOf(page)).autoDiscardable);
});

test('the popup is true after a restart, while stopped and beside another browser, and choices are journalled', async (t) => {
  await user.stop();
  user = await startUserBrowser({ tools: user, profile: user.folder });
  const second = await startUserBrowser({ tools: user });
  t.after(second.stop);
  home = await user.visit(site.add('Home').url);
  let popup = await user.popup(home);
  await popup.shows(/default fill "Note"/);
  await popup.click('Stop');
  await popup.shows(/in this browser\. They can still work in .*Once agents run again, they may: read, act/s);
  await audit(popup, 'popup-stopped');
  await Promise.all([second.stop(), popup.close()]);
  popup = await user.popup(home);
  await popup.shows(/in this browser\.\n/);
  await popup.click('Revoke');
  await popup.shows(/Agents cannot see this site/);
  await popup.click('Resume');
  await popup.shows(/user resume[\s\S]*user revoke[\s\S]*user stop/);
  for (const label of ['Act freely', 'Allow']) await popup.click(label);
  await popup.shows(/Activity\s+user grant/);
  const { history } = (await user.client('history', '--agent', 'user', '--json')).json;
  const here = `127.0.0.1:${site.port}`;
  assert.deepEqual(
    history.map(({ command, site }) => [command, site]),
    [
      ['grant', here],
      ['stop', undefined],
      ['revoke', here],
      ['resume', undefined],
      ['grant', here],
    ],
  );
  assert.doesNotMatch((await user.client('history', '--batch', '-')).out, /^(grant|stop|revoke|resume)/m);
});

test('uninstalling stops agents first, and offers to purge the journal', async () => {
  const page = await openPage(user, site.add(BUTTON));
  const journal = path.join(user.home, 'journal');
  assert.match((await user.bridge('uninstall')).out, /^stopped all agents in [\s\S]*bridge uninstall --purge/);
  assertRefused(await page.do('click', '"Go"'), 'stopped');
  assert.deepEqual([await page.eval('log'), fs.existsSync(journal)], [[], true]);
  assert.match((await user.bridge('uninstall', '--purge')).out, /removed the journal/);
  assert.equal(fs.existsSync(journal), false);
});

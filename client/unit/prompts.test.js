// An agent's request for access, and the user's answer.
import assert from 'node:assert/strict';
import { beforeEach, mock, test } from 'node:test';
import { browser, hostPort } from './support/browser.js';
import { ask, call, grantOf, reset, settings, update } from './support/worker.js';

mock.timers.enable({ apis: ['Date'], now: Date.now() });
beforeEach(async () => {
  // No earlier refusal counts any more.
  mock.timers.tick(10 * 60_000);
  await reset();
  await update({ grants: [] });
});

const request = (site, permissions = ['read', 'act']) => call('request', { site, permissions, reason: 'to test' });

/** Resolves once the prompt is shown. */
async function prompt(site) {
  const before = browser.windows.length;
  const outcome = request(site);
  await new Promise(setImmediate);
  assert.equal(browser.windows.length, before + 1, `no prompt for ${site}`);
  const id = browser.windows.at(-1).split('#')[1];
  const answer = (permissions) => ask('consent', 'answer', { id, permissions, span: 'always' }).then(() => outcome);
  return { id, outcome, answer };
}

test('an answer grants what was ticked, and never more than was shown', async () => {
  const { id, answer } = await prompt('https://Shop.test/cart');
  const { question } = (await ask('consent', 'view', { question: id })).result;
  const asked = { id, agent: 'test', site: 'shop.test', permissions: ['read', 'act'], reason: 'to test' };
  assert.deepEqual(question, { ...asked, levels: ['propose', 'act'] });
  await ask('consent', 'answer', { id: 'another', permissions: ['read'], span: 'always' });
  await ask('popup', 'answer', { id, permissions: ['read'], span: 'always' });
  assert.deepEqual(settings().grants, []);
  assert.match((await answer(['read', 'script'])).error.message, /granted read on shop\.test, but not act/);
  assert.deepEqual(settings().grants, [grantOf('shop.test', ['read'])]);
});

test('only what one grant wholly covers needs no prompt', async () => {
  await update({ grants: [grantOf('*.shop.test')] });
  assert.deepEqual((await request('app.shop.test')).result, { permissions: ['read', 'act'] });
  assert.deepEqual(browser.windows, []);
  for (const site of ['http://app.shop.test', '*'])
    assert.ok((await (await prompt(site)).answer(['read', 'act'])).result);
});

test('the same request joins the open prompt, and another must wait', async () => {
  const { answer } = await prompt('shop.test');
  const joined = request('shop.test');
  assert.equal((await request('other.test')).error.code, 'busy');
  assert.deepEqual((await answer(['read', 'act'])).result, (await joined).result);
  assert.equal(browser.windows.length, 1);
});

test('a declined site is not asked for again in any spelling, for five minutes', async () => {
  await (await prompt('http://*.shop.test:81')).answer([]);
  for (const site of ['app.shop.test', 'shop.test:81', '*.app.shop.test', 'http://shop.test.', '*'])
    assert.match((await request(site)).error.message, /the user declined/, site);
  assert.equal(browser.windows.length, 1);
  await (await prompt('myshop.test')).answer([]);
  mock.timers.tick(5 * 60_000);
  await (await prompt('app.shop.test')).answer([]);
});

test('closing the window declines', async () => {
  const { outcome } = await prompt('shop.test');
  chrome.tabs.onRemoved.fire(101, { windowId: 101 });
  assert.match((await outcome).error.message, /the user declined/);
});

test('three prompts a minute may end without a grant, withdrawn ones too', async () => {
  for (const site of ['a.test', 'b.test', 'c.test']) {
    const { outcome } = await prompt(site);
    hostPort.onMessage.fire({ cancel: outcome.id });
    assert.equal((await outcome).error.code, 'cancelled');
  }
  assert.match((await request('d.test')).error.message, /limit of 3/);
  mock.timers.tick(60_000);
  await (await prompt('d.test')).answer([]);
});

test('Stop withdraws the prompt, and a late answer grants nothing', async () => {
  const { outcome, answer } = await prompt('shop.test');
  await ask('popup', 'stop');
  assert.equal((await outcome).error.code, 'stopped');
  await answer(['read', 'act']);
  assert.deepEqual(settings().grants, []);
});

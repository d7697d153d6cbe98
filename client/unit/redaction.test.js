// The masker, and its use on everything that leaves for the host.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { redact } from '../../extension/background/access/redact.js';
import { browser, DOC } from './support/browser.js';
import { call, reset, succeed } from './support/worker.js';

const PASSWORD = ['Tr0ub', 'dor & "3"'].join('4');
const CARD = '4242'.repeat(4);
const mask = (text, secrets = [], options) => Bridge.masker.create(secrets, options).mask(text);

test('a secret is masked in each way that a page writes it', () => {
  for (const written of [
    PASSWORD,
    encodeURIComponent(PASSWORD),
    new URLSearchParams({ v: PASSWORD }).toString().slice(2),
    JSON.stringify(PASSWORD).slice(1, -1),
  ])
    assert.equal(mask(`a ${written} b ${written}`, [PASSWORD.slice(0, 7), PASSWORD]), 'a [secret] b [secret]');
});

test('a short secret or a plain word is masked only where it stands as one', () => {
  const texts = ['4711', 'Your PIN: 4711.', 'Order 4711', 'PIN 47112', 'sunshine', 'Enjoy the sunshine'];
  assert.deepEqual(
    texts.map((text) => mask(text, ['4711', 'sunshine'])),
    ['[secret]', 'Your PIN: [secret].', 'Order 4711', 'PIN 47112', '[secret]', 'Enjoy the sunshine'],
  );
});

test('card numbers are known by their checksum', () => {
  for (const gap of ['', ' ', '-', '%20']) assert.equal(mask(`No ${CARD.match(/.{4}/g).join(gap)}.`), 'No [secret].');
  for (const other of [`${CARD.slice(0, -1)}3`, `0.${CARD}`, `9${CARD.slice(1)}`]) assert.equal(mask(other), other);
});

test('in traffic, a value is also masked by its key', () => {
  const sent = '?user=ann&access_token=abc&X-Api-Key=abc&photo_kenya=2 {"newPassword": "abc", "compass": "north"}';
  assert.equal(mask(sent), sent);
  assert.equal(mask(sent, [], { isTraffic: true }), sent.replaceAll('abc', '[secret]'));
});

test('the extension and the host know secrets by the same names', () => {
  const host = fs.readFileSync(new URL('../../host/src/page/secret-names.json', import.meta.url), 'utf8');
  const joined = (_, part) => (Array.isArray(part) ? part.join(' ') : part);
  assert.deepEqual(Bridge.secretNames.KEYS, JSON.parse(host, joined));
});

test('every string is redacted unless its field is declared structural', () => {
  const masker = Bridge.masker.create([PASSWORD]);
  const result = { id: PASSWORD, added: { later: [PASSWORD, 1, null] }, constructor: PASSWORD, odd: '\ud800' };
  assert.deepEqual(redact(result, { fields: { id: 'structural' } }, masker), {
    id: PASSWORD,
    added: { later: ['[secret]', 1, null] },
    constructor: '[secret]',
    odd: '\ufffd',
  });
});

test("a tab's secret is in no result, even once its field has gone", async () => {
  const tab = await reset({ secrets: [PASSWORD] });
  Object.assign(browser, { secrets: [], text: `Hello ${PASSWORD}` });
  const watch = { action: 1, spans: { aftermath: 5000 } };
  for (const [name, args] of [
    ['tabs', {}],
    ['readPage', { tab, options: {} }],
    ['sendInput', { tab, doc: DOC, input: { gesture: { kind: 'click' } }, watch, cursor: 0 }],
    ['readLog', { tab, cursor: 0, waitMs: 0 }],
    ['look', { tab, options: {}, cursor: 0 }],
    ['console', { tab }],
    ['network', { tab }],
    ['eval', { tab, script: '1' }],
  ]) {
    const text = JSON.stringify(await succeed(name, args));
    assert.ok(text.includes('Hello [secret]') && !text.includes('Tr0ub'), `${name}: ${text}`);
  }
  const { before } = await succeed('prepare', { tab, doc: DOC, input: { gesture: { kind: 'fill' } } });
  assert.deepEqual(before, { kind: 'secret', equals: false, endsWith: false });
});

test('after its page, a plain word or a short number is masked only in traffic', async () => {
  for (const [secret, later] of [
    ['postgres', 'postgres'],
    ['4711', '4711'],
    [PASSWORD, '[secret]'],
  ]) {
    const tab = await reset({ secrets: [secret], text: secret });
    const title = async () => (await succeed('readPage', { tab, options: {} })).documents[0].title;
    assert.equal(await title(), '[secret]');
    browser.secrets = [];
    chrome.webNavigation.onCommitted.fire({ tabId: 1, frameId: 0, documentId: 'second' });
    assert.equal(await title(), later);
    assert.equal((await succeed('console', { tab })).entries[0].text, '[secret]');
  }
});

test('an error is redacted as a result is', async () => {
  const tab = await reset({ secrets: [PASSWORD] });
  browser.onCall = (name) => name === 'Runtime.evaluate' && Promise.reject(new Error(`no card ${CARD}`));
  assert.equal((await call('eval', { tab, script: '1' })).error.message, 'the browser refused: no card [secret]');
});

test('a secret that is also a role or a state leaves the structure whole', async () => {
  const tab = await reset({ secrets: ['heading'], text: 'heading' });
  const { documents } = await succeed('readPage', { tab, options: {} });
  assert.deepEqual(JSON.parse(documents[0].rows), [[0, 1, 'heading', '[secret]', 0]]);
  await reset({ secrets: ['shop.test'] });
  assert.equal((await succeed('status')).grants[0].site, 'app.shop.test');
});

test('a piece of an entered secret is masked like the whole, unless it could be any word', () => {
  const secret = ['sunshine', 'K7', 'pears'].join('+');
  const texts = ['Draft: ine+K7+p!', encodeURIComponent('shine+K7'), 'sunshine', 'K7+pe'];
  const masked = ['Draft: [secret]!', '[secret]', 'sunshine', 'K7+pe'];
  assert.deepEqual(
    texts.map((text) => mask(text, [secret], { entered: [secret] })),
    masked,
  );
  // Or an agent could guess a secret that it does not know, a piece at a time.
  assert.deepEqual(
    texts.map((text) => mask(text, [secret])),
    texts,
  );
});

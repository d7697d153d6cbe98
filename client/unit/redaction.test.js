// The masker, and its use on everything that leaves for the host.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { maskerFor, redact } from '../../extension/background/access/redact.js';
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
  for (const gap of ['', ' ', '-', '%20', '.', '\u00a0', ' – '])
    assert.equal(mask(`No ${CARD.match(/.{4}/g).join(gap)}.`), 'No [secret].');
  for (const other of [`${CARD.slice(0, -1)}3`, `0.${CARD}`, `9${CARD.slice(1)}`]) assert.equal(mask(other), other);
});

test('in traffic, a value is masked by its key, at any depth and to its end', () => {
  // § stands for the secret, with whatever a form lets it hold.
  for (const [body, secret = 'ab,c}d e'] of [
    ['{"password":"§","qty":7}', 'ab,\\"c\\"}&d'],
    ['{"auth":{"user":"ann","private_key":"§"},"id":12345678901234567890}'],
    ['[{"a":[{"x-api-key":"§","newPin":"§","hasPassword":true}]}]'],
    ['{"secrets":{"a":"§","b":["§"]},"recoveryCodes":["§","§"]}'],
    ['{"senha":"§","licenseKey":"§","credentials":{"value":"§"},"headers":[["x-api-key","§"]]}'],
    ['{"name":"CI","key":"§","sort":{"key":"name"}}', 'q7Zp2Lm9'.repeat(3)],
    ['{"fields":[{"name":"password","value":"§"},{"name":"tea","value":"green"}]}'],
    ['{"variables":"{\\"token\\":\\"§\\",\\"n\\":1}"}'],
    ['{"next":"https://a.test/?token=§&page=2"}', 'abc'],
    ['{"qty":7,"password":"§", "cut off'],
    ['data: {"token":"§"}\n\ndata: {"n":1}'],
    ['user=ann&user%5Bpassword%5D=§&X-Api-Key=§&photo_kenya=2', 'ab,c%26d+e'],
    ['?user=ann&access_token=§&compass=north', 'ab,c'],
    ['--b\r\nContent-Disposition: form-data; name="pw"\r\n\r\n§\r\n--b\r\nx; name="qty"\r\n\r\n7\r\n--b--', 'a\r\n"b'],
    ['<r><w:Password Type="text">§</w:Password><qty>7</qty><apiKey>§</apiKey></r>', '<![CDATA[a<b,c]]>'],
    ['<user name="ann" password="§"/><param name="client_secret">§</param><code>x</code>'],
    ['<input type="hidden" value="§" name="csrf"><meta name="csrf-token" content="§"><p>Hi</p>'],
    ['{password: §, qty: 7}', 'ab,c d'],
  ]) {
    const masked = maskerFor('none', { isTraffic: true }).mask(body.replaceAll('§', secret));
    assert.equal(masked, body.replaceAll('§', '[secret]'));
  }
  const inForm = `data=${encodeURIComponent('{"pin":1234,"n":1}')}`;
  assert.equal(
    decodeURIComponent(maskerFor('none', { isTraffic: true }).mask(inForm)),
    'data={"pin":"[secret]","n":1}',
  );
  assert.equal(mask('{"compass": "north", "session": "3"}'), '{"compass": "north", "session": "3"}');
});

test('tokens are taken out of addresses as the host takes them out', () => {
  const cases = JSON.parse(fs.readFileSync(new URL('../../host/src/page/secret-addresses.json', import.meta.url)));
  for (const address of cases.map((rest) => `https://a.test${rest}`)) {
    const filled = address.replace('ISSUED', ['ghp', '{}'].join('_')).replaceAll('{}', 'a1B2c3'.repeat(6));
    assert.equal(mask(filled), address.replace(/ISSUED|\{\}/g, '[secret]'));
  }
});

test('reveal shows tokens, and never a password or a card', () => {
  const token = ['ghp', 'a1B2c3'.repeat(6)].join('_');
  const text = `${token} ${CARD} Password: ${PASSWORD.slice(0, 9)} db://ann:pa55@host ?pw=x`;
  const others = '[secret] Password: [secret] db://ann:[secret]@host ?pw=[secret]';
  assert.equal(mask(text, [], { reveals: true }), `${token} ${others}`);
  assert.equal(mask(text, [], { hint: ' (ask)' }), `[secret] ${others} (ask)`);
});

test('digits are masked after the name of a short secret', () => {
  assert.equal(
    mask('CVV: 737, PIN is 4821. PIN: 560001, pin 3 of 4'),
    'CVV: [secret], PIN is [secret]. PIN: 560001, pin 3 of 4',
  );
});

test('invisible characters do not get a secret past the masker', () => {
  assert.equal(mask([...CARD].join('\u200b')), '[secret]');
  assert.equal(mask('👩\u200d💻'), '👩\u200d💻');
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

// The worker's parsers of what pages write, on random texts made of their own tokens. BRIDGE_FUZZ_ROUNDS varies the run.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import './support/browser.js';
import { fieldsOf } from '../../extension/background/access/fields.js';
import { isGraphqlQuery } from '../../extension/background/access/graphql.js';
import { maskByKey } from '../../extension/background/access/keyed-values.js';
import { format } from '../../extension/background/browser/console-text.js';
import { randomFrom } from '../e2e/support/random.js';

const ROUNDS = Number(process.env.BRIDGE_FUZZ_ROUNDS ?? 2000);
const TOKENS = [
  ...'{}[]()"\'\\:=,&;#<>/?%@$ \n\r\t\u200b\ud800é',
  ...'""" \\" %22 %s %c query mutation fragment password token api_key Bearer https://a.test/ -12.5e9 null'.split(' '),
];
const SECRET = ['Tr0ub', 'dor-horse'].join('4');

function* texts() {
  const random = randomFrom(7919);
  const pick = () => TOKENS[Math.floor(random() * TOKENS.length)];
  for (let round = 0; round < ROUNDS; round++) yield Array.from({ length: random() * 24 }, pick).join('');
}

const post = (text, type) => ({ kind: 'fetch', method: 'POST', url: 'https://a.test/', type, text });

test('whatever follows a mutation, or stands in its arguments, it is no query', () => {
  assert.ok(isGraphqlQuery(post('{ a }', 'application/graphql')));
  for (const text of texts())
    for (const query of [`mutation { pay }${text}`, `{ a } mutation { pay(to: ${JSON.stringify(text)}) }`]) {
      assert.equal(isGraphqlQuery(post(query, 'application/graphql')), false, query);
      assert.equal(isGraphqlQuery(post(JSON.stringify({ query }), 'application/json')), false, query);
    }
});

test('any body is shown as names and values', () => {
  for (const text of texts())
    for (const type of ['application/json', 'application/x-www-form-urlencoded'])
      for (const field of fieldsOf(post(text, type)))
        assert.deepEqual(
          field.map((part) => typeof part),
          ['string', 'string'],
          text,
        );
});

test('a known secret is masked among any text, and a password by its key', () => {
  const masker = Bridge.masker.create([SECRET], { isTraffic: true });
  for (const text of texts()) {
    assert.ok(!masker.mask(`${text}${SECRET}${text}`).includes(SECRET), text);
    const body = maskByKey(JSON.stringify({ note: text, password: SECRET }));
    assert.ok(body.includes('"password"') && !body.includes(SECRET), body);
    assert.equal(typeof maskByKey(text), 'string');
  }
});

test("a console message is a text, whatever its format's specifiers", () => {
  for (const value of texts()) assert.equal(typeof format(Array(3).fill({ type: 'string', value })), 'string');
});

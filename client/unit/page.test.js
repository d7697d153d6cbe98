// The page scripts' logic that needs no layout, on plain objects in place of elements.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import vm from 'node:vm';

class HTMLInputElement {
  constructor(properties) {
    Object.assign(this, { type: 'text', name: '', id: '', value: '', placeholder: '', maxLength: -1 }, properties);
  }
}

/** The scripts as a new document gets them. */
function load() {
  const world = vm.createContext({
    Element: class {},
    HTMLInputElement,
    HTMLTableCellElement: class {},
    MutationObserver: class {},
    URLSearchParams,
    getComputedStyle: () => ({}),
  });
  const run = (name) =>
    vm.runInContext(fs.readFileSync(new URL(`../../extension/${name}.js`, import.meta.url), 'utf8'), world);
  for (const name of ['namespace', 'secret-rules', 'secret-names', 'tokens', 'masker']) run(`shared/${name}`);
  world.Bridge.obscured = { isDotted: () => false, isField: ({ type }) => type === 'password' };
  world.Bridge.dom = { attribute: (element, name) => element[name] ?? null, closest() {}, idOf: ({ id }) => id };
  [
    'page/read/mutations',
    'page/read/purposes',
    'page/read/secrets',
    'page/read/outline',
    'page/input/contents',
  ].forEach(run);
  return world.Bridge;
}

test("a field's purpose is known by its type, its autocomplete or its name", () => {
  const { purposes } = load();
  for (const [properties, label, purpose] of [
    [{ type: 'password' }, '', 'password'],
    [{ type: 'password', autocomplete: 'section-a new-password' }, '', 'new-password'],
    [{ autocomplete: 'one-time-code' }, '', 'code'],
    [{ autocomplete: 'username' }, '', 'username'],
    [{ name: 'user[cardNumber]' }, '', 'card'],
    [{}, 'Mot de passe', 'password'],
    [{}, 'Enter the verification code that we sent to your phone', 'code'],
    [{}, 'Your phone number, to which we will later send a verification code', undefined],
    [{}, 'Postal code', undefined],
    [{ type: 'checkbox' }, 'Show password', undefined],
    [{ type: 'email' }, 'Password reset address', undefined],
  ])
    assert.equal(
      purposes.purpose(new HTMLInputElement(properties), label),
      purpose,
      JSON.stringify(properties) + label,
    );
});

test('a password stays one after a toggle has shown it, and is masked where the page repeats it', () => {
  const { secrets } = load();
  const field = new HTMLInputElement({ type: 'password', value: 'Open-Sesame' });
  assert.equal(secrets.mask('It is Open-Sesame'), 'It is Open-Sesame');
  secrets.learn({ querySelectorAll: () => [field] });
  field.type = 'text';
  assert.equal(secrets.isSecret(field, 'changed since'), true);
  assert.equal(secrets.mask('It is Open-Sesame'), 'It is [secret]');
  assert.equal(secrets.isSecret(new HTMLInputElement(), 'Ann'), false);
});

test('text is joined into runs, which elements and blocks end', () => {
  const outline = new (load().Outline)();
  outline.text({ id: 1 }, 'Total:\n  ', 0, false, false);
  outline.text({ id: 2 }, '5 \ud83d', 0, true, false);
  outline.element({ id: 3 }, 0, 'button', 'Pay', 0);
  outline.endBlock();
  outline.text({ id: 4 }, 'a\n  b', 0, false, true);
  assert.deepEqual(JSON.parse(outline.serialize(new Set())), [
    [0, 1, '', 'Total: 5 \ufffd', 3],
    [0, 3, 'button', 'Pay', 0],
    [0, 4, '', 'a\n  b', 2, { verbatim: true }],
  ]);
});

test('a secret that is drawn in a box for each digit is masked, and its nodes are reported', () => {
  const { Outline, secrets } = load();
  secrets.rememberEntered({}, '481516');
  const [outline, masked] = [new Outline(), new Set()];
  for (const [id, digit] of [...'481516'].entries()) {
    outline.text({ id }, digit, 0, true, false);
    outline.endBlock();
  }
  const names = JSON.parse(outline.serialize(masked)).map(([, , , name]) => name);
  assert.deepEqual([names.join(''), masked.size], ['[secret]', 6]);
});

test('a text past its limit is cut, with a note', () => {
  const { Outline } = load();
  const outline = new Outline();
  outline.text({ id: 1 }, 'x'.repeat(Outline.MOST_TEXT + 1), 0, true, false);
  const [[, , , name, , { note }]] = JSON.parse(outline.serialize(new Set()));
  assert.equal(name.length, Outline.MOST_TEXT);
  assert.match(note, /1 MiB/);
});

test('a read-back allows for grouped digits, and confirms no guess at what a full field held', () => {
  const { compare } = load().contents;
  for (const [held, entered, before, equals, endsWith] of [
    ['12 34-56', '123456', '', true, true],
    ['ab cd', 'abcd', '', false, false],
    ['abcd', 'cd', 'ab', false, true],
    ['abcd', 'cd', 'abcd', false, false],
  ])
    assert.deepEqual({ ...compare(held, entered, before) }, { equals, endsWith }, `${held} ${entered} ${before}`);
});

// The pure parts of the console's texts, of mocks, and of explaining a lock-out.
import './support/browser.js';
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { format, stackOf } from '../../extension/background/browser/console-text.js';
import { explainLockout } from '../../extension/background/browser/lockout.js';
import { matches } from '../../extension/background/browser/mocks.js';

const values = (...all) => all.map((value) => ({ type: typeof value, value }));

test('a format string takes its arguments, and the rest follow', () => {
  for (const [args, text] of [
    [['%cA%c b', 'color:red', ''], 'A b'],
    [['%s has %d', 'tea', 3, 'more'], 'tea has 3 more'],
    [['%s and %s', '%s'], '%s and %s'],
    [['100%% of %s', '$&'], '100% of $&'],
    [['100%%'], '100%%'],
    [[1, '%s', null], '1 %s null'],
    [[], ''],
    [['Got apiKey', 'abc', 'token', '{}', 'password', true], 'Got apiKey [secret] token {} password true'],
  ])
    assert.equal(format(values(...args)), text);
});

test("a stack has the error's own place first, and none of the libraries' or ours", () => {
  const description = `Error: no\n    at get (http://a.test/api.js?t=1:4:9)\n    at JSON.parse (<anonymous>)\n    at async http://a.test/node_modules/lib.js:1:1`;
  const frame = (url) => ({ url, lineNumber: 0, columnNumber: 0 });
  const trace = {
    callFrames: ['', 'chrome-extension://x/a.js'].map(frame),
    parent: { callFrames: [frame('http://a.test/app.js')] },
  };
  const error = { subtype: 'error', description };
  assert.deepEqual(stackOf([error], trace), [{ url: 'http://a.test/api.js?t=1', lineNumber: 3, columnNumber: 8 }]);
  assert.deepEqual(stackOf([], trace), [frame('http://a.test/app.js')]);
  assert.equal(format([error]), 'Error: no');
});

test('a pattern is the end of an address, less its query unless it has one', () => {
  const url = 'http://a.test/api/orders/7?page=2';
  for (const pattern of ['/orders/7', '*/orders/7', '/api/*', 'a.test/*/7', '7?page=2', '*page=*', '*', url])
    assert.ok(matches(url, pattern), pattern);
  for (const pattern of ['/api', '/orders', '/orders/7/*', '7*orders', '/orders/*/7', 'page=*7', '2'])
    assert.ok(!matches(url, pattern), pattern);
});

test('only a lock-out is explained as one', () => {
  assert.match(explainLockout(new Error('Cannot attach to this target.')).message, /administrator's policy/);
  assert.equal(explainLockout(new Error('{"code":-32000,"message":"No node"}')).message, 'No node');
  const other = new Error('No tab with given id 3.');
  assert.equal(explainLockout(other), other);
});

// A prompt that nobody answers, which takes two minutes.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertVerdict, launch, sharedWorld } from '../support/world.js';

const world = sharedWorld(() => launch({ allow: ['127.0.0.1=read,propose'] }));

test('a write that the user does not answer for is not sent, and the wait says so', async () => {
  const page = await world.open(`<button onclick="fetch('save', { method: 'POST' })">Save</button>`);
  assertVerdict(await page.do('click', '"Save"'), 'needs_human');
  assertVerdict(await page.do('wait', '--human'), 'blocked', /did not answer within two minutes/);
  assert.deepEqual(page.received('save'), []);
});

// Every call from the host, against every state of access.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { CALLS } from '../../extension/background/access/calls.js';
import { browser, CONTENT, DOC, ORIGIN } from './support/browser.js';
import { call, grantOf, reset, succeed, update } from './support/worker.js';

const [OK, NO, STOP] = ['ok', 'not_granted', 'stopped'];
const click = { doc: DOC, input: { gesture: { kind: 'click' }, target: { id: 1 } } };
const watched = { ...click, watch: { action: 1, spans: { aftermath: 5000 } }, cursor: 0 };

/** Each call's arguments besides `tab`, and its outcome when the site is read only, denied, or agents are stopped. */
const TABLE = {
  status: [{}, OK, OK, OK],
  reidentify: [{}, OK, OK, OK],
  configure: [{ off: [] }, OK, OK, OK],
  revoke: [{ site: 'other.test' }, OK, OK, OK],
  stop: [{}, OK, OK, OK],
  request: [{ site: 'app.shop.test', permissions: ['read'] }, OK, NO, STOP],
  tabs: [{}, OK, OK, STOP],
  reserve: [{ count: { refs: 1, states: 1 } }, OK, OK, STOP],
  release: [{}, OK, OK, STOP],
  activate: [{}, NO, NO, STOP],
  beginHandover: [{}, OK, NO, STOP],
  renewHandover: [{}, OK, OK, STOP],
  endHandover: [{}, OK, OK, STOP],
  pick: [{}, OK, NO, STOP],
  readPage: [{ options: {} }, OK, NO, STOP],
  query: [{ doc: DOC, selector: 'a' }, OK, NO, STOP],
  inside: [{ doc: DOC, id: 1 }, OK, NO, STOP],
  detached: [{ doc: DOC, ids: [1] }, OK, NO, STOP],
  shot: [{ options: { max: 80, marks: [] } }, OK, NO, STOP],
  print: [{ limit: 1000 }, OK, NO, STOP],
  tools: [{ doc: DOC }, OK, NO, STOP],
  fetchPdf: [{ limit: 1000 }, OK, NO, STOP],
  fetchFile: [{ limit: 1000 }, NO, NO, STOP],
  readFile: [{ offset: 0 }, OK, NO, STOP],
  maskText: [{ text: CONTENT }, OK, NO, STOP],
  downloads: [{}, NO, NO, STOP],
  open: [{ url: ORIGIN }, NO, NO, STOP],
  navigate: [{ url: ORIGIN }, NO, NO, STOP],
  traverse: [{ way: 'back' }, NO, NO, STOP],
  close: [{}, NO, NO, STOP],
  beginAction: [{ wake: true, gestures: ['click'], chords: [], options: {} }, NO, NO, STOP],
  findReceiver: [{}, NO, NO, STOP],
  prepare: [click, NO, NO, STOP],
  stageFile: [{ doc: DOC, piece: {} }, NO, NO, STOP],
  sendInput: [watched, NO, NO, STOP],
  // A lapse of access drops the log, so there is nothing left in it.
  readLog: [{ cursor: 0, waitMs: 0 }, OK, OK, STOP],
  look: [{ options: {}, cursor: 0 }, OK, NO, STOP],
  endAction: [{}, OK, OK, STOP],
  console: [{}, NO, NO, STOP],
  network: [{}, NO, NO, STOP],
  sourceMap: [{ map: 1 }, NO, NO, STOP],
  styles: [{ doc: DOC }, NO, NO, STOP],
  emulate: [{ change: { screen: { width: 390, height: 844 } } }, NO, NO, STOP],
  readEnvironment: [{}, OK, NO, STOP],
  mock: [{ pattern: '/api', answer: { status: 200 } }, NO, NO, STOP],
  mocks: [{}, NO, NO, STOP],
  eval: [{ script: '1' }, NO, NO, STOP],
};

const DENIAL = { denied: ['*.shop.test'] };
const STATES = [
  ['granted', {}, () => OK],
  ['read only', { grants: [grantOf('app.shop.test', ['read'])] }, (row) => row[1]],
  ['denied', DENIAL, (row) => row[2]],
  ['stopped', { stopped: true }, (row) => row[3]],
];

/** Makes a call after `change`, with `onCall` running during each of its calls to the browser. */
async function attempt(name, change, onCall = () => {}) {
  const tab = await reset();
  if (name === 'readLog' || name === 'look') await succeed('sendInput', { tab, ...watched });
  browser.mime = /^(fetch|readFile|maskText)/.test(name) ? 'application/pdf' : 'text/html';
  const { file } = /^(readFile|maskText)/.test(name) ? await succeed('fetchPdf', { tab, limit: 1000 }) : {};
  browser.inputs = [];
  await update(change);
  Object.assign(browser, { calls: [], onCall });
  const takesTab = CALLS[name].needs.some(({ on }) => !['nothing', 'running', 'url'].includes(on));
  const { result, error } = await call(name, { ...(takesTab && { tab }), file, ...TABLE[name][0] });
  return { result, error, outcome: error?.code ?? OK, text: JSON.stringify({ result, error }) };
}

const reachedPage = () => browser.calls.filter((made) => /^(page\.|debugger\.|fetch|[A-Z])/.test(made));

test('the table has every call, and no other is accepted', async () => {
  assert.deepEqual(Object.keys(TABLE), Object.keys(CALLS));
  for (const name of ['grant', 'constructor']) assert.equal((await call(name)).error.code, 'version_mismatch');
});

for (const [name, row] of Object.entries(TABLE)) {
  for (const [state, change, expected] of STATES)
    test(`${name}: ${state}`, async () => {
      const { outcome, error, text } = await attempt(name, change);
      assert.equal(outcome, expected(row), text);
      assert.equal(browser.inputs.length, outcome === OK && CALLS[name].sendsInput ? 1 : 0);
      if (error) assert.equal(error.facts.noInputSent, true);
      if (!error && !['denied', 'stopped'].includes(state)) return;
      assert.deepEqual(reachedPage(), []);
      assert.ok(!text.includes(CONTENT), text);
    });

  // The access goes during each of the call's steps in turn.
  for (const [state, change, expected] of [
    ['revoked midway', { grants: [] }, row[2] === OK ? undefined : NO],
    ['stopped midway', { stopped: true }, row[3]],
  ])
    test(`${name}: ${state}`, async () => {
      assert.equal((await attempt(name, {})).outcome, OK);
      for (const step of [...browser.calls.keys()]) {
        let inputsBefore;
        const { outcome, error, text } = await attempt(name, {}, () => {
          if (browser.calls.length !== step + 1) return;
          inputsBefore = browser.inputs.length;
          update(change);
        });
        // Whatever the abandoned call would still do happens now.
        await new Promise(setImmediate);
        const at = `during ${browser.calls[step]}: ${text}`;
        if (expected) assert.equal(outcome, expected, at);
        assert.ok(!text.includes(CONTENT), at);
        assert.equal(browser.inputs.length, inputsBefore, at);
        if (inputsBefore) assert.equal(error.facts.noInputSent, false, at);
      }
    });
}

test("the page's text does come back where it is granted", async () => {
  for (const name of ['tabs', 'readPage', 'prepare', 'sendInput', 'readLog', 'look', 'console', 'network', 'eval'])
    assert.ok((await attempt(name, {})).text.includes(CONTENT), name);
});

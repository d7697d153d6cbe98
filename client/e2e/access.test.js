// When access ends, nothing of ours stays behind; and what was never granted is never entered.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { startSite } from './support/site.js';
import { until } from './support/until.js';
import { EXTENSION, enterSite, openSettings, startUserBrowser } from './support/user.js';
import { assertRefused, assertVerdict, openPage } from './support/world.js';

const site = await startSite();
after(site.stop);

async function start(t, options) {
  const user = await startUserBrowser(options);
  t.after(user.stop);
  const settings = await openSettings(user);
  const grant = (...more) => enterSite(settings, 'grant', '127.0.0.1', ...more);
  return { user, settings, grant };
}

test('revoking a site closes it under any wider grant, and declining one holds for its other spellings', async (t) => {
  const { user, settings } = await start(t);
  const served = site.add('Shop');
  for (const [wider, host] of [
    ['http://*.shop.test', 'app.shop.test'],
    [`*.localhost:${site.port}`, 'app.localhost'],
  ]) {
    await enterSite(settings, 'grant', wider);
    assertVerdict(await user.client('open', served.at(host)), 'succeeded');
    assert.match((await user.bridge('revoke', host)).out, /now on the deny list/);
    assertRefused(await user.client('open', served.at(host)), 'not_granted', /deny list/);
    assertVerdict(await user.client('open', served.at(host.replace('app', 'www'))), 'succeeded');
  }
  const asking = user.client('request', 'bank.test');
  await (await user.find(`${EXTENSION}/ui/consent.html`)).click('Don’t allow');
  assertRefused(await asking, 'not_granted', /declined/);
  for (const spelling of ['*.bank.test', 'bank.test:443', 'http://bank.test'])
    assertRefused(await user.client('request', spelling), 'not_granted', /declined/);
});

test("the page's own functions come back however an agent's work there ends", async (t) => {
  const { user, settings, grant } = await start(t);
  await grant();
  const page = await openPage(
    user,
    site.add(`<button onclick="this.after(confirm('Sure?'))">Go</button><script>
      const functions = () => [alert, confirm, prompt, fetch, setTimeout, open, XMLHttpRequest.prototype.send];
      const originals = functions();
      window.wrapped = () => functions().filter((one, at) => one !== originals[at]).length</script>`),
  );
  const endings = {
    release: [() => page.do('release')],
    revoke: [() => user.bridge('revoke', '127.0.0.1'), grant],
    stop: [() => user.bridge('stop'), () => settings.click('Resume')],
    'taking act away': [() => settings.click('Act', '#grants'), grant],
    "the worker's death": [user.killWorker],
  };
  for (const [name, [end, restore]] of Object.entries(endings))
    await t.test(name, async () => {
      await until(async () => (await page.do('observe')).code === 0);
      assertVerdict(await page.do('click', '"Go"', '--dialog', 'accept'), 'succeeded', /confirm "Sure\?" accepted/);
      await until(() => page.eval('wrapped() === 7'));
      await end();
      await until(() => page.eval('wrapped() === 0')).finally(restore);
    });
});

test('the debugger leaves with the grant', async (t) => {
  const { user, grant } = await start(t);
  const endings = {
    'a reload, then a revocation': async (page) => {
      await page.eval('location.reload()');
      await until(() => page.received('').length === 2 && page.eval('true'));
      await user.bridge('revoke', '127.0.0.1');
    },
    'a move to an ungranted site': (page) => page.eval(`location = '${page.at('ungranted.localhost', 'away')}'`),
  };
  for (const [name, end] of Object.entries(endings))
    await t.test(name, async () => {
      await grant('Inspect');
      const page = await openPage(user, site.add('<script>console.log("Here")</script>', { away: 'Away' }));
      const [{ id }] = await user.inWorker(`chrome.tabs.query({ url: '${page.url}' })`);
      const isAttached = () =>
        user.inWorker(`chrome.debugger.getTargets().then((all) => all.find(({ tabId }) => tabId === ${id}).attached)`);
      assert.match((await page.do('console')).out, /Here/);
      assert.equal(await isAttached(), true);
      await end(page);
      await until(async () => !(await isAttached()));
    });
});

test('a script that is overtaken by a navigation does not enter the ungranted page', async (t) => {
  const { user, grant } = await start(t);
  await grant();
  // The worker's nth injection is held back until the tab has moved on.
  for (const nth of [1, 2, 3, 4])
    await t.test(`injection ${nth}`, async () => {
      const served = site.add('First', {
        bank: '<script>const original = confirm</script><input type=password value=Bank-pass-7>',
        last: 'Is it Bank-pass-7?',
      });
      const tab = await user.visit(served.url);
      const [{ id }] = await user.inWorker(`chrome.tabs.query({ url: '${served.url}' })`);
      const { tab: name } = (await user.client('tabs', '--json')).json.tabs.find(({ url }) => url === served.url);
      await user.inWorker(`{
        const execute = globalThis.execute ??= chrome.scripting.executeScript;
        let count = 0;
        Object.assign(globalThis, { resume: null, sent: [] });
        chrome.scripting.executeScript = (injection) => {
          sent.push(++count === ${nth} ? new Promise((resolve) => { resume = resolve; }).then(() => execute(injection)) : execute(injection));
          return sent.at(-1);
        };
      }`);
      const observing = user.client('observe', name);
      await until(() => user.inWorker('!!resume'));
      await tab.eval(`location = '${served.at('ungranted.localhost', 'bank')}'`);
      await until(() => served.eval('!!document.querySelector("input")', 'bank'));
      await user.inWorker('resume()');
      assert.match((await observing).all, /"First"|not_granted/);
      await user.inWorker('Promise.allSettled(sent).then(() => { chrome.scripting.executeScript = execute; })');
      const probe = `chrome.scripting.executeScript({ target: { tabId: ${id} }, func: () => typeof Bridge })`;
      assert.equal((await user.inWorker(probe))[0].result, 'undefined');
      assert.equal(await served.eval('confirm === original', 'bank'), true);
      await tab.eval(`location = '${served.url}last'`);
      await served.eval('true', 'last');
      assert.match((await user.client('observe', name)).out, /"Is it Bank-pass-7\?"/);
    });
});

test('a page of the extension can ask only for what it offers, and the store is exempt from eviction', async (t) => {
  const { user, settings, grant } = await start(t);
  await grant();
  await user.bridge('stop');
  const status = async () => (await user.client('browsers', '--json')).json.browsers[0];
  const before = await status();
  const everything = { site: '*', permissions: ['read', 'script'], span: 'always' };
  const workbench = await user.visit(`${EXTENSION}/ui/workbench.html`);
  for (const [view, message] of [
    [workbench, { request: 'update', changes: { grants: [everything], stopped: false } }],
    [workbench, { request: 'grant', ...everything }],
    [workbench, { request: 'resume' }],
    [settings, { request: 'update', changes: { profile: 'other' } }],
    [settings, { request: 'setSwitch', name: 'grants', isOn: [everything] }],
    [settings, { request: 'grant', ...everything, span: 'launch' }],
  ])
    assert.ok((await view.eval(`chrome.runtime.sendMessage(${JSON.stringify(message)})`)).error, message.request);
  assert.deepEqual(await status(), before);
  assert.equal(await user.inWorker('chrome.permissions.contains({ permissions: ["unlimitedStorage"] })'), true);
});

test('private windows stay closed, even if the user lets the extension into them', async (t) => {
  const { user: first } = await start(t);
  const extensions = await first.visit('chrome://extensions');
  const change = { extensionId: new URL(EXTENSION).host, incognitoAccess: true };
  await extensions.eval(
    `chrome.developerPrivate.updateExtensionConfiguration(${JSON.stringify(change)}).catch(String)`,
  );
  await first.stop();
  const { user, grant } = await start(t, { tools: first, profile: first.folder });
  await grant();
  const [usual, hidden] = [site.add('<title>Usual</title>'), site.add('<title>PRIVATE</title>')];
  await user.visit(usual.url);
  await user.inWorker(`chrome.windows.create({ incognito: true, url: '${hidden.url}' }).then(() => {})`);
  assert.equal(await hidden.eval('document.title'), 'PRIVATE');
  const { out } = await user.client('tabs');
  assert.match(out, /"Usual"/);
  assert.doesNotMatch(out, /PRIVATE/);
  assertRefused(await user.client('observe', hidden.url), 'no_such_tab');
});

// A new user's way on a desktop: the terminal, the clipboard, the browser's file picker, and the guide.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { startDesktop } from '../support/desktop.js';
import { freshUser, inTerminal } from '../support/machine.js';
import { exec, which } from '../support/programs.js';
import { until } from '../support/until.js';
import { audit, EXTENSION, startUserBrowser } from '../support/user.js';

test('the path is pasted into the picker, and the guide takes over, stays on top, and ends with the pin', async (t) => {
  const { DISPLAY, person, stop } = await startDesktop();
  t.after(stop);
  const tools = freshUser(['chromium']);
  const terminal = inTerminal({ ...tools.env, DISPLAY }, 'setup');
  t.after(terminal.stop);
  await terminal.shows(/on your clipboard[\s\S]*Waiting/);

  const env = { ...tools.env, DISPLAY, PATH: process.env.PATH };
  const profile = `${tools.user}/.config/chromium`;
  const options = { profile, flags: [], install: false, load: false, connects: false, guide: true };
  const user = await startUserBrowser({ tools: { ...tools, env }, ...options });
  t.after(user.stop);
  const extensions = await user.visit('chrome://extensions');
  const window = await person.windowNamed('Extensions');
  await extensions.eval('chrome.developerPrivate.loadUnpacked(); 0');
  await person.goTo(await person.windowNamed('Select the extension directory'));
  await person.press('ctrl+l', 'ctrl+v');
  await until(async () => {
    await person.press('alt+o');
    return until(() => tools.hosts().length, 3000).catch(() => false);
  });
  await terminal.shows(/Connected: chromium.*\n.*guide takes over/);
  assert.equal((await terminal.ended).code, 0);

  const guide = await user.find(`${EXTENSION}/ui/guide.html`);
  await guide.shows(/Step 1 of 2/);
  await person.goTo(window);
  await until(() => guide.eval('document.hasFocus()'));
  await person.type('shop.example\n');
  await guide.shows(/small window on top/);
  const onTop = await guide.eval('documentPictureInPicture.window.document.body.innerText');
  assert.match(onTop, /Step 2 of 2[\s\S]*Allowed: shop\.example/);
  await audit(guide, 'guide-moved');
  await person.goTo(window);
  const stacking = async () =>
    (await exec(which('xprop'), ['-root', '_NET_CLIENT_LIST_STACKING'], { env })).out.match(/0x\w+/g).map(Number);
  assert.deepEqual(
    (await stacking()).map((id) => id === Number(window)),
    [true, false],
  );
  if (process.env.SCREENSHOTS)
    await exec('import', ['-window', 'root', `${process.env.SCREENSHOTS}/guide-on-top.png`], { env });

  const pin = { extensionId: new URL(EXTENSION).host, pinnedToToolbar: true };
  await extensions.eval(`chrome.developerPrivate.updateExtensionConfiguration(${JSON.stringify(pin)})`);
  await until(async () => (await stacking()).length === 1);
});

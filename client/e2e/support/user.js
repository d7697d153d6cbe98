// A Chromium that `launch` did not start, and a user's hands and eyes on it, over a debugging pipe.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { programs, QUIET, scratch, which } from './programs.js';
import { PATIENCE, until } from './until.js';

const EXTENSION_ID = 'eelidjchkbegfolhljbooejeacdckhgi';
export const EXTENSION = `chrome-extension://${EXTENSION_ID}`;
/** Chromium's `ManifestLocation` of an extension that was added with "Load unpacked". */
const UNPACKED = 4;
const GONE = { result: { gone: true } };

function connect(child) {
  const waiting = new Map();
  let [calls, buffer] = [0, ''];
  child.stdio[3].on('error', () => {});
  child.stdio[4].setEncoding('utf8').on('data', (chunk) => {
    const messages = (buffer + chunk).split('\0');
    buffer = messages.pop();
    for (const message of messages.map((text) => JSON.parse(text))) {
      // A document that goes gives no answer, so that whoever polls it goes on to the next.
      waiting.get(message.id)?.settle(/navigated or closed/.test(message.error?.message) ? GONE : message);
      if (message.method !== 'Target.detachedFromTarget') continue;
      for (const call of waiting.values()) if (call.sessionId === message.params.sessionId) call.settle(GONE);
    }
  });
  return (method, params = {}, sessionId = undefined) =>
    new Promise((resolve, reject) => {
      const id = ++calls;
      const settle = ({ result, error }) =>
        waiting.delete(id) && (error ? reject(new Error(`${method}: ${error.message}`)) : resolve(result));
      waiting.set(id, { sessionId, settle });
      setTimeout(settle, PATIENCE, { error: { message: 'no answer' } }).unref();
      child.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    });
}

async function attach(cdp, { targetId }) {
  const { sessionId } = await cdp('Target.attachToTarget', { targetId, flatten: true });
  const send = (method, params) => cdp(method, params, sessionId);
  const view = {
    targetId,
    send,
    async eval(expression) {
      const { result, exceptionDetails } = await send('Runtime.evaluate', {
        expression,
        awaitPromise: true,
        returnByValue: true,
      });
      assert.equal(exceptionDetails?.exception?.description, undefined);
      return result?.value;
    },
    text: () => view.eval('document.body?.innerText ?? ""'),
    shows: (pattern) =>
      until(async () => pattern.test(await view.text())).catch(async () => assert.match(await view.text(), pattern)),
    /** Clicks, with the real mouse, the enabled control that has this text or label. */
    async click(label, within = 'body') {
      const locate = `(() => {
        const all = [...document.querySelectorAll(${JSON.stringify(`${within} :is(button, label, a, summary)`)})];
        const control = all.find((one) => (one.ariaLabel ?? one.innerText).trim().startsWith(${JSON.stringify(label)}) && one.checkVisibility() && !one.disabled);
        control?.scrollIntoView({ block: 'center' });
        window.wasMissed = true;
        control?.addEventListener('click', () => { window.wasMissed = false; }, { capture: true, once: true });
        const box = control?.getClientRects()[0];
        return box && { x: box.x + Math.min(box.width / 2, 20), y: box.y + box.height / 2 };
      })()`;
      let point;
      // The debugger's bar comes and goes in every window, and can move a control from under the pointer.
      await until(async () => {
        const last = point;
        point = await view.eval(locate);
        if (!point || point.x !== last?.x || point.y !== last.y) return false;
        for (const type of ['mousePressed', 'mouseReleased'])
          await send('Input.dispatchMouseEvent', { type, ...point, button: 'left', clickCount: 1 }).catch(() => {});
        return !(await view.eval('window.wasMissed').catch(() => false));
      });
    },
    async type(selector, text) {
      await until(() =>
        view.eval(
          `{ const field = document.querySelector(${JSON.stringify(selector)}); field?.focus(); field?.select(); !!field }`,
        ),
      );
      await send('Input.insertText', { text });
    },
    async key(key, windowsVirtualKeyCode, text) {
      for (const type of ['keyDown', 'keyUp'])
        await send('Input.dispatchKeyEvent', { type, key, windowsVirtualKeyCode, text }).catch(() => {});
    },
    detach: () => cdp('Target.detachFromTarget', { sessionId }).catch(() => {}),
    close: () => cdp('Target.closeTarget', { targetId }).catch(() => {}),
  };
  return view;
}

/**
 * Leaves a profile as "Load unpacked" does, and returns whether it has the extension already. `--load-extension` would
 * install it anew while its stored worker starts, and about one time in forty Chromium then runs neither.
 */
function prepareProfile(profile) {
  const file = path.join(profile, 'Default/Preferences');
  const preferences = fs.existsSync(file)
    ? JSON.parse(fs.readFileSync(file))
    : {
        extensions: { ui: { developer_mode: true } },
        download: { default_directory: path.join(profile, 'downloads') },
      };
  const installed = preferences.extensions.settings?.[EXTENSION_ID];
  if (installed) installed.location = UNPACKED;
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, JSON.stringify(preferences));
  return Boolean(installed);
}

export async function startUserBrowser({
  tools = programs(),
  profile = scratch(),
  flags = ['--headless'],
  install = true,
  guide = false,
  wrapper = ['env'],
  load = true,
  connects = true,
} = {}) {
  if (install) assert.equal((await tools.bridge('install', '--user-data-dir', profile)).code, 0);
  const args = [
    ...QUIET,
    ...flags,
    `--user-data-dir=${profile}`,
    '--no-first-run',
    '--window-size=1280,860',
    '--remote-debugging-pipe',
  ];
  const isNew = !prepareProfile(profile);
  if (isNew && load) args.push(`--load-extension=${path.join(tools.home, 'extension')}`);
  if (process.getuid() === 0) args.push('--no-sandbox');
  // A browser that the user starts knows nothing of BRIDGE_HOME.
  const { BRIDGE_HOME: _, ...env } = tools.env;
  const known = tools.hosts().map(({ pid }) => pid);
  const child = spawn(wrapper[0], [...wrapper.slice(1), which('chromium'), ...args, 'about:blank'], {
    env,
    stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'],
  });
  const exited = new Promise((resolve) => child.once('exit', resolve));
  const cdp = connect(child);
  const targets = async () => (await cdp('Target.getTargets')).targetInfos;
  const find = async (start, type = 'page') =>
    attach(
      cdp,
      await until(async () => (await targets()).find((target) => target.url.startsWith(start) && target.type === type)),
    );
  const user = {
    ...tools,
    child,
    cdp,
    targets,
    find,
    folder: profile,
    /** Runs code in the extension's worker, to do what the browser's own interface would. */
    async inWorker(code) {
      const worker = await find(EXTENSION, 'service_worker');
      await until(() => worker.eval('!!globalThis.chrome?.runtime'));
      return worker.eval(code).finally(worker.detach);
    },
    /** Ends the worker, as the browser may at any time. */
    async killWorker() {
      const { targetId } = await until(async () => (await targets()).find(({ type }) => type === 'service_worker'));
      await cdp('Target.closeTarget', { targetId });
    },
    async visit(url, options = {}) {
      const view = await attach(cdp, await cdp('Target.createTarget', { url, ...options }));
      await until(() => view.eval("document.readyState === 'complete' && location.href !== 'about:blank'"));
      return view;
    },
    /** Opens the toolbar's popup over a tab. */
    async popup(over) {
      await cdp('Target.activateTarget', { targetId: over.targetId });
      await until(() => user.inWorker('chrome.action.openPopup().then(() => true, () => false)'));
      return find(`${EXTENSION}/ui/popup.html`);
    },
    async stop() {
      if (child.exitCode !== null) return;
      cdp('Browser.close').catch(() => {});
      await exited;
      await until(() => !tools.hosts().some((host) => host.profile === user.profile));
    },
  };
  try {
    if (connects) user.profile = (await until(() => tools.hosts().find(({ pid }) => !known.includes(pid)))).profile;
    if (!guide && isNew) await (await find(`${EXTENSION}/ui/guide.html`)).close();
  } catch (error) {
    child.kill();
    throw error;
  }
  return user;
}

export const openSettings = (user) => user.visit(`${EXTENSION}/ui/settings.html`, { newWindow: true });

/** Lets agents act freely on a site, or denies it, in the settings, as a person types it. */
export async function enterSite(settings, form, typed, ...alsoTick) {
  await settings.type(`#${form} [name=site]`, typed);
  for (const label of [...(form === 'grant' ? ['Act freely'] : []), ...alsoTick])
    await settings.click(label, `#${form}`);
  await settings.click(form === 'grant' ? 'Allow' : 'Deny', `#${form}`);
  await until(() =>
    settings.eval(
      `!document.querySelector('#${form} [name=site]').value || document.querySelector('section:has(#${form}) [role=alert]').innerText`,
    ),
  );
}

/** No accessibility violation and no sideways scrolling, light and dark. With SCREENSHOTS set, pictures go there. */
export async function audit(view, name, width) {
  await view.eval(`${fs.readFileSync(new URL(import.meta.resolve('axe-core/axe.min.js')), 'utf8')}; 0`);
  if (width)
    await view.send('Emulation.setDeviceMetricsOverride', { width, height: 700, deviceScaleFactor: 1, mobile: false });
  for (const value of ['dark', 'light']) {
    await view.send('Emulation.setEmulatedMedia', { features: [{ name: 'prefers-color-scheme', value }] });
    assert.deepEqual(
      await view.eval('axe.run().then(({ violations }) => violations.map(({ id, nodes }) => id + nodes[0].html))'),
      [],
    );
    assert.ok(await view.eval('document.documentElement.scrollWidth <= innerWidth'), `${name} scrolls sideways`);
    if (!process.env.SCREENSHOTS) continue;
    const { data } = await view.send('Page.captureScreenshot', { captureBeyondViewport: name === 'settings' });
    fs.writeFileSync(path.join(process.env.SCREENSHOTS, `${name}-${value}.png`), Buffer.from(data, 'base64'));
  }
  if (width) await view.send('Emulation.clearDeviceMetricsOverride');
}

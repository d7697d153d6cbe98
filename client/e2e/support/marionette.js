// A Firefox that `launch` did not start, and a user's hands and eyes on it, over Firefox's own test protocol.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { root, scratch, which } from './programs.js';
import { until } from './until.js';

/** Packets are `<length>:<json>`, and the first is a greeting. */
async function connect(port) {
  const socket = net.connect(port, '127.0.0.1').on('error', () => {});
  const waiting = [];
  const next = () => new Promise((resolve) => waiting.push(resolve));
  let buffer = Buffer.alloc(0);
  socket.on('data', (chunk) => {
    buffer = Buffer.concat([buffer, chunk]);
    for (let from = buffer.indexOf(':') + 1; from; from = buffer.indexOf(':') + 1) {
      const to = from + Number.parseInt(buffer.subarray(0, from), 10);
      if (buffer.length < to) return;
      waiting.shift()(JSON.parse(buffer.subarray(from, to)));
      buffer = buffer.subarray(to);
    }
  });
  await next();
  return async (command, params = {}) => {
    const packet = JSON.stringify([0, 1, command, params]);
    socket.write(`${Buffer.byteLength(packet)}:${packet}`);
    const [, , error, result] = await next();
    if (error) throw new Error(`${command}: ${error.message}`);
    return result && 'value' in result ? result.value : result;
  };
}

function viewOf(send, handle) {
  const here = async (command, params) => {
    await send('WebDriver:SwitchToWindow', { handle, focus: false });
    return send(`WebDriver:${command}`, params);
  };
  const view = {
    eval: (expression) => here('ExecuteScript', { script: `return ${expression}` }),
    shows: (pattern) => until(async () => pattern.test(await view.eval('document.body?.innerText ?? ""'))),
    /** Clicks, with the real mouse, the enabled button that has this text or label. */
    async click(label) {
      const button = await until(() =>
        view.eval(`[...document.querySelectorAll('button:enabled')].find((one) =>
          (one.ariaLabel ?? one.innerText).startsWith(${JSON.stringify(label)}) && one.checkVisibility())`),
      );
      await here('ElementClick', { id: Object.values(button)[0] });
    },
    async type(selector, text) {
      const field = await until(() => view.eval(`document.querySelector(${JSON.stringify(selector)})`));
      await here('ElementSendKeys', { id: Object.values(field)[0], text });
    },
    visit: (url) => here('Navigate', { url }),
  };
  return view;
}

/** `tools` must have a home folder of their own, which is where Firefox looks for hosts and policies. */
export async function startUserFirefox(tools) {
  const profile = scratch();
  const quiet = fs.readFileSync(path.join(root, 'manifests/firefox-launch.js'), 'utf8');
  fs.writeFileSync(path.join(profile, 'user.js'), `${quiet}user_pref("marionette.port", 0);`);
  const flags = ['--no-remote', '--marionette', '--remote-allow-system-access', '--profile', profile];
  const child = spawn(which('firefox-esr'), flags, {
    env: { ...tools.env, MOZ_REMOTE_SETTINGS_DEVTOOLS: '1' },
    stdio: 'ignore',
  });
  const exited = once(child, 'exit');
  const portFile = path.join(profile, 'MarionetteActivePort');
  const send = await connect(await until(() => fs.existsSync(portFile) && Number(fs.readFileSync(portFile)), 70_000));
  await send('WebDriver:NewSession');
  const user = {
    ...tools,
    tab: viewOf(send, await send('WebDriver:GetWindowHandle')),
    /** As Load Temporary Add-on does. */
    loadExtension: () => send('Addon:Install', { path: path.join(tools.home, 'extension-firefox'), temporary: true }),
    find: (pattern) =>
      until(async () => {
        for (const handle of await send('WebDriver:GetWindowHandles')) {
          const view = viewOf(send, handle);
          if (pattern.test(await view.eval('location.href').catch(() => ''))) return view;
        }
      }),
    /** Gives the guide a window of its own, where it can be used beside the user's tabs. */
    async guideInWindow() {
      const guide = await user.find(/guide\.html/);
      await guide
        .eval(
          'window.browser.tabs.getCurrent().then(({ id }) => void window.browser.windows.create({ tabId: id, type: "popup", width: 520, height: 680 }))',
        )
        .catch(() => {});
      return until(async () => {
        const moved = await user.find(/guide\.html/);
        return (
          (await moved.eval('window.browser.windows.getCurrent().then(({ type }) => type)').catch(() => '')) ===
            'popup' && moved
        );
      });
    },
    stop: () => child.kill() && exited,
  };
  return user;
}

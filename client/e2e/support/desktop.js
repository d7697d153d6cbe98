// A screen with a window manager, and a person at its keyboard and mouse. Without one, nothing takes or loses the focus.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { startDisplay } from './display.js';
import { exec, programs, scratch, which } from './programs.js';
import { until } from './until.js';
import { launch } from './world.js';

export async function startDesktop() {
  const display = await startDisplay();
  const env = { ...process.env, DISPLAY: display.DISPLAY, HOME: scratch() };
  const manager = spawn(which('openbox'), [], { env, stdio: 'ignore' });
  const xdotool = (...args) => exec(which('xdotool'), args, { env });
  const must = async (...args) => {
    const { code, out, err } = await xdotool(...args);
    assert.equal(code, 0, `xdotool ${args.join(' ')}: ${err}`);
    return out.trim();
  };
  await until(async () => (await xdotool('get_num_desktops')).code === 0);

  const person = {
    /** The id of the window that has the keyboard. */
    focused: async () => (await xdotool('getactivewindow')).out.trim(),
    windowsNamed: async (title) => (await xdotool('search', '--name', title)).out.match(/\d+/g) ?? [],
    windowNamed: (title) => until(async () => (await person.windowsNamed(title))[0]),
    goTo: (window) => must('windowactivate', '--sync', window),
    minimise: (window) => must('windowminimize', '--sync', window),
    type: (text, delayMs = 25) => must('type', '--delay', delayMs, text),
    press: (...keys) => must('key', ...keys),
    /** Clicks an element of a served page whose tab is in front, once the page has seen the pointer on it. `frame` names an iframe's page. */
    async click(page, selector, frame) {
      const element = `document.querySelector(${JSON.stringify(selector)})`;
      await page.eval(
        `window.isAimed = false; ${frame ? 'window' : element}.onmousemove = () => { isAimed = true; }; 0`,
        frame,
      );
      await until(async () => {
        const [x, y] = await page.eval(
          `{ const { x, y, width, height } = ${element}.getBoundingClientRect();
             const left = window.mozInnerScreenX ?? screenX + (outerWidth - innerWidth) / 2;
             const top = window.mozInnerScreenY ?? screenY + outerHeight - innerHeight;
             [left + x + width / 2, top + y + height / 2].map(Math.round) }`,
        );
        await must('mousemove', x + 1, y, 'mousemove', x, y);
        return page.eval('isAimed', frame);
      });
      await must('click', 1);
    },
    /** Types an address into the window that has the keyboard. */
    async visit(url) {
      await person.press('ctrl+l');
      await person.type(url, 5);
      await person.press('Return');
    },
    xdotool: must,
  };
  return {
    DISPLAY: display.DISPLAY,
    person,
    stop() {
      manager.kill();
      display.stop();
    },
  };
}

/** A browser on a desktop. `own` is the person's page, on an ungranted site, and `goHome` puts them in its field. */
export async function launchOnDesktop(site) {
  const { DISPLAY, person, stop } = await startDesktop();
  const browser = await launch({ tools: programs(scratch(), { DISPLAY, HOME: scratch() }), args: [] });
  const own = site.add('<title>Own page</title><textarea id=own rows=9 cols=70></textarea>');
  const end = () => browser.stop().then(stop);
  async function arrive() {
    await until(person.focused);
    // A window that has just appeared drops keys.
    await until(async () => {
      await person.visit(own.at('ungranted.localhost'));
      return until(() => own.received('').length, 3000).catch(() => false);
    });
    return person.windowNamed('Own page');
  }
  const window = await arrive().catch((error) => end().then(() => Promise.reject(error)));
  async function goHome() {
    await person.goTo(window);
    await until(() => person.press('alt+1').then(() => own.eval('!document.hidden')));
    await until(() =>
      person.click(own, '#own').then(() => own.eval('own.value = ""; own.matches(":focus") && document.hasFocus()')),
    );
    return window;
  }
  return { ...browser, person, own, goHome, stop: end };
}

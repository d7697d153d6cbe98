// A user in a browser of their own, who grants sites and answers prompts for approval.
import path from 'node:path';
import { startDisplay } from './display.js';
import { startUserFirefox } from './marionette.js';
import { isFirefox, programs, scratch } from './programs.js';
import { until } from './until.js';
import { EXTENSION, openSettings, startUserBrowser } from './user.js';

async function startFirefox() {
  const [HOME, display] = [scratch(), await startDisplay()];
  const variables = { HOME, DISPLAY: display.DISPLAY, BRIDGE_HOME: '', XDG_CONFIG_HOME: '' };
  const user = await startUserFirefox(programs(path.join(HOME, '.browser-bridge'), variables));
  await user.bridge('install', '--browser', 'firefox');
  await user.loadExtension();
  await until(() => user.hosts().length);
  const settings = await user.guideInWindow();
  await settings.visit(await settings.eval('new URL("settings.html", location).href'));
  return { ...user, settings, stop: () => Promise.resolve(user.stop()).then(display.stop) };
}

async function startChromium(options) {
  const user = await startUserBrowser(options);
  return { ...user, settings: await openSettings(user) };
}

const request = (view, message) => view.eval(`chrome.runtime.sendMessage(${JSON.stringify(message)})`);

/** `grants` has the permissions of each site. */
export async function startApprover(grants, options) {
  const user = await (isFirefox ? startFirefox() : startChromium(options));
  /** Asks what the settings' own controls ask. */
  user.set = (name, args) => request(user.settings, { request: name, ...args });
  user.grant = (site, permissions) => user.set('grant', { site, permissions: permissions.split(','), span: 'always' });
  user.waiting = async () => (await user.set('view')).result.proposals;
  user.prompt = async () => {
    const view = await user.find(isFirefox ? /approve\.html/ : `${EXTENSION}/ui/approve.html`);
    await view.shows(/is using/);
    return view;
  };
  /** Answers as the prompt's buttons do, without their pause. Returns what was asked. */
  user.answer = async (answer) => {
    const proposals = await until(async () => [await user.waiting()].find((all) => all.length));
    const ids = proposals.map(({ id }) => id);
    // The window may close before it has an answer to give.
    await until(async () => {
      const message = JSON.stringify({ request: 'answerProposals', ids, answer });
      await (await user.prompt()).eval(`void setTimeout(() => chrome.runtime.sendMessage(${message}))`);
      return until(async () => !(await user.waiting()).some(({ id }) => ids.includes(id)), 2000).catch(() => false);
    });
    return proposals;
  };
  for (const [site, permissions] of Object.entries(grants)) await user.grant(site, permissions);
  return user;
}

export const writesOf = (page) => page.requests().filter(({ method }) => !/^(GET|HEAD|OPTIONS)$/.test(method));

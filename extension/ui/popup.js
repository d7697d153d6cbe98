import {
  ask,
  byId,
  chosen,
  drawFeed,
  drawStatus,
  keepDrawn,
  offerSpans,
  on,
  PERMISSIONS,
  stopButton,
} from './common.js';

const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });
const drawStop = stopButton(byId('stop'));
let site = '';

/** @type {(view: View) => string} */
function access({ here }) {
  if (!here) return 'Agents can only be given web pages.';
  if (here.rule) return `Off limits: ${here.rule}.`;
  if (!here.permissions.length) return 'Agents cannot see this site.';
  return `Agents may: ${here.permissions.map((permission) => PERMISSIONS[permission][0].toLowerCase()).join(', ')}.`;
}

offerSpans(byId('allow').span);
on(byId('allow'), 'submit', () => ask('grant', { ...chosen(byId('allow')), site, permissions: ['read', 'act'] }));
on(byId('revoke'), 'click', () => ask('revoke', { site }));
on(byId('settings'), 'click', () => chrome.runtime.openOptionsPage());
on(byId('workbench'), 'click', () => ask('openWorkbench', {}));
on(byId('guide'), 'click', () => ask('openGuide', {}));

await keepDrawn(
  (view) => {
    const { here, settings, policy } = view;
    site = here?.site ?? '';
    drawStop(view);
    drawStatus(byId('status'), view);
    drawFeed(byId('feed'), view.feed);
    byId('site').textContent = site || 'This page';
    byId('access').textContent = access(view);
    byId('allow').hidden =
      !here ||
      !!here.rule ||
      here.permissions.includes('act') ||
      settings.stopped ||
      !settings.enabled ||
      !!policy.problem;
    byId('workbench').hidden = !view.hasWorkbench;
    byId('revoke').hidden = !here?.permissions.length;
    // Shown only once drawn, or a button could move under a quick click.
    byId('status').parentElement.hidden = false;
  },
  () => ({ url: tab?.url }),
);

import {
  ask,
  button,
  byId,
  chosen,
  drawFeed,
  drawStatus,
  keepDrawn,
  make,
  offerSpans,
  on,
  PERMISSIONS,
  redrawIfChanged,
  stopButton,
} from './common.js';
import { handoverCard } from './handover-card.js';

const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });
const drawStop = stopButton(byId('stop'));
let site = '';

/** @type {(view: View) => string} */
function access({ here, settings, policy }) {
  if (!here) return 'Agents can only be given web pages.';
  if (here.rule) return `Off limits: ${here.rule}.`;
  if (!here.permissions.length) return 'Agents cannot see this site.';
  const may =
    settings.stopped || !settings.enabled || policy.problem ? 'Once agents run again, they may' : 'Agents may';
  return `${may}: ${here.permissions.map((permission) => PERMISSIONS[permission][0].toLowerCase()).join(', ')}.`;
}

/** @type {(question: Question) => HTMLElement} */
const questionCard = ({ agent, site }) =>
  make(
    'section',
    {},
    make('p', {}, 'The agent that calls itself ', make('b', {}, agent), ' asks for ', make('b', {}, site)),
    button('See the request', 'primary', () => ask('goToPrompt', {}).then(close)),
  );

/** @type {(used: View['inUse'][number]) => HTMLElement} */
function tabItem({ tab, agent, title, site }) {
  const goTo = button(title || site, 'plain tab', () => ask('goToTab', { tab }).then(close));
  goTo.append(make('small', {}, `${site} · ${agent}`));
  return make('li', {}, goTo);
}

offerSpans(byId('allow').span);
on(byId('allow'), 'submit', () => ask('grant', { ...chosen(byId('allow')), site, permissions: ['read', 'act'] }));
on(byId('revoke'), 'click', () => ask('revoke', { site }));
on(byId('settings'), 'click', () => chrome.runtime.openOptionsPage());
on(byId('workbench'), 'click', () => ask('openWorkbench', {}));
on(byId('guide'), 'click', () => ask('openGuide', {}));

await keepDrawn(
  (view) => {
    const { here, settings, policy, question, handovers, inUse } = view;
    site = here?.site ?? '';
    drawStop(view);
    drawStatus(byId('status'), view);
    drawFeed(byId('feed'), view);
    redrawIfChanged(byId('waiting'), [question, handovers], () => [
      ...(question ? [questionCard(question)] : []),
      ...handovers.map(handoverCard),
    ]);
    redrawIfChanged(byId('tabs'), inUse, () => inUse.map(tabItem));
    byId('using').hidden = !inUse.length;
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

import { ask, byId, chosen, drawStatus, keepDrawn, levelChoices, offerSpans, on } from './common.js';

const steps = [...document.querySelectorAll('section')];
let current = -1;

const goTo = (/** @type {number} */ step) => ask('setGuideStep', { step });

offerSpans(byId('grant').span);
byId('levels').append(...levelChoices());
on(byId('grant'), 'submit', () => ask('grant', chosen(byId('grant'))));
on(byId('back'), 'click', () => goTo(current - 1));
on(byId('next'), 'click', () => (current === steps.length - 1 ? goTo(0).then(() => close()) : goTo(current + 1)));

await keepDrawn((view) => {
  drawStatus(byId('status'), view);
  byId('granted').textContent = view.grants.length ? `Allowed: ${view.grants.map(({ site }) => site).join(', ')}` : '';
  if (view.settings.guideStep === current) return;
  current = view.settings.guideStep;
  for (const [at, step] of steps.entries()) step.hidden = at !== current;
  steps[current]?.querySelector('h2')?.focus();
  byId('count').textContent = `Step ${current + 1} of ${steps.length}`;
  byId('back').disabled = current === 0;
  byId('next').textContent = current === steps.length - 1 ? 'Done' : 'Next';
});

const shortcut = (await chrome.commands.getAll()).find(({ name }) => name === 'stop')?.shortcut;
if (shortcut) byId('shortcut').textContent = `, press ${shortcut}`;

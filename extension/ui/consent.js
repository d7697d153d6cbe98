import { ask, byId, chosen, keepDrawn, offerSpans, on, permissionChoice } from './common.js';

/** Allow works only after this long without a sign that the user was busy with something else. */
const QUIET_MS = 800;
/** A pointer that has been in the window for this long was moved there on purpose. */
const AIMING_MS = 300;
const id = location.hash.slice(1);
/** @type {ReturnType<typeof setTimeout> | undefined} */
let arming;

function rearm() {
  byId('allow').disabled = true;
  clearTimeout(arming);
  arming = setTimeout(() => {
    byId('allow').disabled = false;
  }, QUIET_MS);
}

const decline = () => ask('answer', { id, permissions: [], span: 'hour' });

// The window comes without the focus, so a deliberate click on Allow is also the one that focuses it.
let pointerSince = Infinity;
document.documentElement.addEventListener('pointerenter', ({ timeStamp }) => {
  pointerSince = timeStamp;
});
document.documentElement.addEventListener('pointerleave', () => {
  pointerSince = Infinity;
});
addEventListener('focus', ({ timeStamp }) => timeStamp - pointerSince > AIMING_MS || rearm());
document.addEventListener('visibilitychange', rearm);
addEventListener('keydown', (event) => {
  if (event.key === 'Escape') return void decline();
  const isDeliberate =
    !event.repeat &&
    (/^(Tab|Shift|Arrow.*)$/.test(event.key) || (/^(Enter| )$/.test(event.key) && event.target !== byId('title')));
  // Keys meant for another window keep coming for a while, and must not reach Allow by way of Tab.
  if (!isDeliberate || byId('allow').disabled) rearm();
});
offerSpans(byId('form').span);
on(byId('form'), 'submit', () => {});
on(byId('decline'), 'click', decline);
on(byId('allow'), 'click', () => ask('answer', { ...chosen(byId('form')), id }));

await keepDrawn((view) => {
  const question = view.question?.id === id ? view.question : null;
  const isDrawn = !byId('form').hidden;
  byId('form').hidden = !question;
  byId('over').hidden = !!question;
  if (!question || isDrawn) return;
  const { agent, site, reason, permissions } = question;
  byId('agent').textContent = agent;
  byId('site').textContent = site;
  byId('breadth').textContent = site.includes('*.')
    ? 'This includes every subdomain.'
    : site.includes('*')
      ? 'This is every website, with all your accounts.'
      : '';
  byId('reason').textContent = reason;
  byId('words').hidden = !reason;
  byId('permissions').append(...permissions.map((permission) => permissionChoice(permission, true, true)));
  byId('title').focus();
  rearm();
});

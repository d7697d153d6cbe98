import { guardButtons } from './arming.js';
import { ask, byId, chosen, isLevel, keepDrawn, levelChoices, offerSpans, on, permissionChoice } from './common.js';

const id = location.hash.slice(1);
const decline = () => ask('answer', { id, permissions: [], span: 'hour' });
const rearm = guardButtons(decline);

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
  const { agent, site, reason, permissions, levels } = question;
  byId('agent').textContent = agent;
  byId('site').textContent = site;
  byId('breadth').textContent = site.includes('*.')
    ? 'This includes every subdomain.'
    : site.includes('*')
      ? 'This is every website, with all your accounts.'
      : '';
  byId('reason').textContent = reason;
  byId('words').hidden = !reason;
  const others = permissions.filter((permission) => !levels.length || !isLevel(permission));
  byId('permissions').append(
    ...(levels.length ? levelChoices(levels) : []),
    ...others.map((permission) => permissionChoice(permission, true, true)),
  );
  byId('title').focus();
  rearm();
});

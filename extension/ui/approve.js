import { guardButtons } from './arming.js';
import { ask, button, byId, fieldList, keepDrawn, make, on } from './common.js';

/** @type {Proposal[]} Those that are drawn. An answer is for these alone. */
let shown = [];

/** @type {(answer: UiRequests['answerProposals']['answer'], which?: Proposal[]) => Promise<void>} */
const answer = (answer, which = shown) => ask('answerProposals', { ids: which.map(({ id }) => id), answer });
const rearm = guardButtons(() => answer('decline'));

/** @type {(proposal: Proposal) => string} */
function why({ leak, isPages, kind }) {
  if (Array.isArray(leak))
    return `Agents have read ${leak.join(', ')}, which you marked private. Check that this has nothing from there.`;
  if (leak)
    return `This would take ${kind === 'form' ? 'what the agent entered' : 'the agent’s text'} to a site that you have not allowed.`;
  if (kind === 'signIn')
    return 'Your browser has filled in a sign-in here. The site gets the password, and the agent does not.';
  return isPages ? 'The page is sending this by itself, as far as can be told.' : '';
}

/** @type {(proposal: Proposal) => string} */
function heading({ kind, method, address }) {
  if (kind === 'entry') return `Enter this text on ${new URL(address).host}`;
  if (kind === 'signIn') return `Sign in to ${new URL(address).host} with your saved password`;
  if (kind === 'address') return `Open ${address}`;
  return kind === 'message' ? `Message to ${address}` : `${method} ${address}`;
}

/** @type {(proposal: Proposal) => HTMLElement} */
function writeCard(proposal) {
  const { kind, method, fields, allowance } = proposal;
  const card = make('section', {}, make('h2', {}, heading(proposal)));
  const repeated =
    method === 'WebSocket'
      ? 'This connection was blocked. Allowing lets the next one open, and its messages will not be held.'
      : 'This could not be held, so it was blocked. Allowing lets the next such request through, whatever it then holds.';
  if (kind === 'missed') card.append(make('p', { className: 'bad' }, repeated));
  const patched =
    'The page’s own code gets this once more before it leaves, and may add to it. Reloading the tab ends that.';
  if (proposal.isPatched) card.append(make('p', { className: 'soft' }, patched));
  // Most forms have many empty fields, which would push the others out of sight.
  const [empty, filled] = [fields.filter(([, value]) => !value), fields.filter(([, value]) => value)];
  if (filled.length) card.append(fieldList(filled));
  if (empty.length) card.append(make('small', {}, `Empty: ${empty.map(([name]) => name).join(', ')}`));
  if (!allowance) return card;
  const always = button('Always allow', 'granting', () => answer('always', [proposal]));
  const scope = `${method} ${new URL(allowance.address).pathname} ${allowance.operation}`.trim().slice(0, 120);
  const note = make(
    'small',
    { className: 'grow' },
    kind === 'signIn'
      ? `Any agent may then sign in to ${allowance.site}.`
      : `Only if it is routine, like a search or a heartbeat: every ${scope} from ${allowance.site} then goes unasked.`,
  );
  card.append(make('div', { className: 'row' }, note, always));
  return card;
}

on(byId('decline'), 'click', () => answer('decline'));
on(byId('allow'), 'click', () => answer('once'));
on(byId('show'), 'click', () => ask('goToTab', { tab: shown[0].tab }));
on(byId('take'), 'click', () => ask('takeBack', { tab: shown[0].tab }));

await keepDrawn(({ proposals, waiting }) => {
  const more = waiting - proposals.length;
  byId('more').textContent = more ? `${more} more after this` : '';
  byId('question').hidden = !proposals.length;
  byId('over').hidden = !!proposals.length;
  if (String(proposals.map(({ id }) => id)) === String(shown.map(({ id }) => id))) return;
  const isSameQuestion = proposals[0]?.id === shown[0]?.id;
  shown = proposals;
  if (!shown.length) return;
  const [first] = shown;
  byId('title').textContent = first.kind === 'signIn' ? 'Use your saved password?' : 'Send this?';
  byId('agent').textContent = first.agent;
  byId('site').textContent = first.site;
  const isHeldBack = first.kind === 'signIn' || first.kind === 'entry';
  const telling = shown.find(({ leak }) => leak) ?? first;
  Object.assign(byId('why'), { textContent: why(telling), className: telling.leak ? 'bad' : 'soft' });
  byId('steps').replaceChildren(
    ...(first.steps.length
      ? [make('h2', {}, isHeldBack ? 'Its steps, the last of which waits' : 'What it did'), fieldList(first.steps)]
      : []),
  );
  if (first.earlier.length)
    byId('steps').append(make('small', {}, `Before that, it ${first.earlier.join(', then ')}.`));
  byId('writes').replaceChildren(...shown.map(writeCard));
  byId('allow').textContent = shown.length > 1 ? `Allow all ${shown.length} once` : 'Allow once';
  rearm();
  // A write that joins the question must not take the person's place in it.
  if (isSameQuestion) return;
  byId('title').focus();
  scrollTo(0, 0);
});

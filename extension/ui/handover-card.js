// What an agent asks the user to do in a tab, for the popup and the handover's own window.
import { ask, button, make } from './common.js';

/** @type {(handover: View['handovers'][number]) => HTMLElement} */
export function handoverCard({ tab, agent, reason, isPick, title, site }) {
  const caption = make('small', {}, 'The agent’s own words, not checked by Browser Bridge:');
  const words = make('figure', {}, make('figcaption', {}, caption), make('blockquote', { tabIndex: 0 }, reason));
  return make(
    'section',
    {},
    make(
      'p',
      {},
      'The agent that calls itself ',
      make('b', {}, agent),
      isPick ? ' asks you to click an element on ' : ' waits for you on ',
      make('b', {}, site || title),
    ),
    ...(reason ? [words] : []),
    make(
      'div',
      { className: 'row' },
      button('Show tab', 'primary grow', () => ask('goToTab', { tab })),
      ...(isPick ? [] : [button('Done', '', () => ask('answerHandover', { tab, answer: 'done' }))]),
      button('Cancel', '', () => ask('answerHandover', { tab, answer: 'cancelled' })),
    ),
    make('p', { role: 'alert', className: 'bad' }),
  );
}

import { byId, keepDrawn, make, redrawIfChanged } from './common.js';
import { handoverCard } from './handover-card.js';

const OVER = 'The agent is no longer waiting. You can close this window.';

await keepDrawn(({ handovers }) => {
  const own = handovers.filter(({ tab }) => tab === location.hash.slice(1));
  redrawIfChanged(byId('turn'), own, () => (own.length ? own.map(handoverCard) : [make('p', {}, OVER)]));
});

// Shows in every window's toolbar that agents are at work, wait for the user, or are stopped.
import { waitingProposals } from '../access/approvals.js';
import { halt } from '../access/gate.js';
import { openPrompt } from '../access/prompts.js';
import { announceView } from '../base/view-events.js';
import { openHandovers } from './handovers.js';

const IDLE_MS = 60_000;
const LOOKS = {
  stopped: { text: 'off', color: '#b42318', says: ': agents are stopped' },
  asking: { text: '?', color: '#b45309', says: ': an agent is waiting for you' },
  working: { text: 'AI', color: '#4338ca', says: ': an agent is at work' },
  idle: { text: '', color: '#4338ca', says: '' },
};

/** @type {Map<Tab, { agent: string, expiry: ReturnType<typeof setTimeout> }>} */
const inUse = new Map();

export const tabsInUse = () => [...inUse].map(([tab, { agent }]) => ({ tab, agent }));

/** @type {(tab: Tab) => void} */
export function noteUnused(tab) {
  clearTimeout(inUse.get(tab)?.expiry);
  if (inUse.delete(tab)) announceView();
}

/** @type {(tab: Tab, agent: string) => void} */
export function noteInUse(tab, agent) {
  const before = inUse.get(tab);
  clearTimeout(before?.expiry);
  inUse.set(tab, { agent, expiry: setTimeout(noteUnused, IDLE_MS, tab) });
  if (before?.agent !== agent) announceView();
}

export function drawBadge() {
  const isAsking = openPrompt() || openHandovers().length || waitingProposals().length;
  const { text, color, says } = LOOKS[halt() ? 'stopped' : isAsking ? 'asking' : inUse.size ? 'working' : 'idle'];
  chrome.action.setBadgeText({ text });
  chrome.action.setBadgeBackgroundColor({ color });
  chrome.action.setTitle({ title: `Browser Bridge${says}` });
}

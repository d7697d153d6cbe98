// The tabs in which an agent is waiting for the user, and what the user has answered.
import { openQuestion } from '../base/focus.js';
import { announceView } from '../base/view-events.js';

/** @type {Map<Tab, Handover & { answer?: Link.HandoverAnswer, page: Promise<number> }>} */
const handovers = new Map();

const unanswered = () => [...handovers].filter(([, { answer }]) => !answer);

/** @type {() => Handover[]} */
export const openHandovers = () =>
  unanswered().map(([, { tab, agent, reason, isPick }]) => ({ tab, agent, reason, isPick }));

/** @type {(windowId: number) => Promise<boolean>} */
export async function hasHandoverIn(windowId) {
  const states = await Promise.all(unanswered().map(([{ tabId }]) => chrome.tabs.get(tabId).catch(() => null)));
  return states.some((state) => state?.windowId === windowId);
}

/** @type {(tab: Tab) => void} */
function closePage(tab) {
  const page = handovers.get(tab)?.page;
  page?.then((tabId) => chrome.tabs.remove(tabId)).catch(() => {});
}

/** @type {(tab: Tab) => void} */
export function endHandover(tab) {
  closePage(tab);
  if (handovers.delete(tab)) announceView();
}

/** @type {(tab: Tab, asked: Omit<Handover, 'tab'>) => Promise<unknown>} */
export function beginHandover(tab, asked) {
  endHandover(tab);
  const page = openQuestion(`/ui/handover.html#${tab.id}`, 360);
  handovers.set(tab, { ...asked, tab: tab.id, page });
  announceView();
  return page;
}

/** @type {(tab: Tab, answer: Link.HandoverAnswer) => void} */
export function answerHandover(tab, answer) {
  Object.assign(handovers.get(tab) ?? {}, { answer });
  closePage(tab);
  announceView();
}

/** @type {(tab: Tab) => Link.Handover} */
export const handoverOf = (tab) => ({ isOpen: handovers.has(tab), answer: handovers.get(tab)?.answer });

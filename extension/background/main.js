// The worker's entry: it wires the browser's events to the modules that handle them.
import { declineAllIfClosed } from './access/approvals.js';
import { endShareIfLeft } from './access/grants.js';
import { loadPolicy } from './access/policy.js';
import { restoreRead } from './access/private-sites.js';
import { declineIfClosed } from './access/prompts.js';
import { notePageLeft } from './access/redact.js';
import { accessEvents, loadSettings, settings, update } from './access/store.js';
import { stopByUser, uiPageOf } from './access/user-choices.js';
import { launch, loadLaunch } from './base/launch.js';
import { hasWorkbench } from './base/platform.js';
import { loadSession, saveSession, session } from './base/session.js';
import { announceView, viewEvents } from './base/view-events.js';
import { drawBadge } from './browser/badge.js';
import { browserTab } from './browser/browser-tab.js';
import { listenToDebugger, reviewDebugger } from './browser/debugger.js';
import { dropFrame, dropTab, noteDialog } from './browser/documents.js';
import { forgetInput, noteInput } from './browser/person.js';
import { followSiteAccess } from './browser/site-access.js';
import { knownTab, tabKinds } from './browser/tabs.js';
import { closeAgentWindowIfEmpty } from './browser/windows.js';
import { enforce, onTabClosed, takeBack } from './enforce.js';
import { guard } from './guard/index.js';
import { notify, serveHost } from './host.js';
import { connect } from './native-port.js';
import { hearPage, logOf } from './operations/fact-log.js';
import { release } from './operations/tabs.js';
import { forgetEdits } from './operations/unsaved.js';
import { watchOf } from './operations/watch.js';
import { answerUi, openGuide, refreshUi } from './ui.js';
import { workbench } from './workbench/index.js';

Object.assign(tabKinds, { browser: browserTab, workbench: workbench.tabKind });

function onAccessChanged() {
  enforce();
  saveSession();
  if (hasWorkbench) workbench.onAccessChanged();
  announceView();
  notify({ event: 'named', name: settings().name });
}

const ready = (async () => {
  await loadSession();
  await Promise.all([loadSettings(), loadLaunch()]);
  await loadPolicy();
  accessEvents.addEventListener('change', onAccessChanged);
  for (const draw of [drawBadge, refreshUi]) viewEvents.addEventListener('change', draw);
  drawBadge();
  guard.start({
    takeBack,
    log: (tab, tell, trace) => logOf(tab).add(tell, trace && { trace }),
    resume: (tab, isLoad) => watchOf(tab)?.resume(isLoad),
  });
  if (hasWorkbench) await workbench.start({ onTabClosed, watchOf });
  await serveHost({ changed: refreshUi, lost: () => Object.values(session.tabs).forEach(release) });
  if (!settings().guideShown && !launch.token) update({ guideShown: true }).then(openGuide);
})();

const stop = () => ready.then(stopByUser);
chrome.commands.onCommand.addListener(stop);
chrome.storage.onChanged.addListener((_, area) => area === 'managed' && ready.then(loadPolicy));

listenToDebugger(stop);
followSiteAccess();

chrome.webNavigation.onCommitted.addListener(({ tabId, frameId, documentId, url }) => {
  ready.then(() => {
    for (const tab of Object.values(session.tabs))
      if (tab.tabId === tabId && tab.root === frameId) endShareIfLeft(tab, url);
  });
  if (frameId === 0) ready.then(() => workbench.onTabLeft(tabId, documentId));
  dropFrame(tabId, frameId, documentId);
  const tab = knownTab(tabId, frameId);
  if (tab?.root !== frameId) return;
  notePageLeft(tab);
  forgetEdits(tab);
  reviewDebugger();
});

chrome.tabs.onRemoved.addListener(async (tabId, { windowId }) => {
  await ready;
  declineIfClosed(tabId);
  declineAllIfClosed(tabId);
  closeAgentWindowIfEmpty(windowId);
  forgetInput(tabId);
  workbench.onTabLeft(tabId);
  for (const tab of Object.values(session.tabs)) if (tab.tabId === tabId) onTabClosed(tab);
  dropTab(tabId);
});

chrome.tabs.onReplaced.addListener(async (added, removed) => {
  await ready;
  dropTab(removed);
  for (const tab of Object.values(session.tabs)) if (tab.tabId === removed) tab.tabId = added;
  saveSession();
});

chrome.runtime.onMessage.addListener((message, sender, respond) => {
  if ('wake' in message) return;
  const page = uiPageOf(sender);
  if (!page && 'guest' in message) return void ready.then(() => workbench.onGuestMessage(sender, message.guest));
  if (!page) return void noteDialog(sender, message.doc, message.dialog);
  ready.then(() => answerUi(page, message)).then(respond);
  return true;
});

// A port's far end learns by it of this worker's death. A page script's also brings its facts, and word of the person's input.
chrome.runtime.onConnect.addListener((port) => {
  if (port.name === 'hold') return guard.onConnect(port, ready);
  if (hasWorkbench && port.name === 'workbench' && uiPageOf(port.sender ?? {}) === 'workbench')
    workbench.onConnect(port, ready);
  else port.onDisconnect.addListener(() => chrome.runtime.lastError);
  if (port.name !== 'lifeline') return;
  const tabId = port.sender?.tab?.id ?? -1;
  port.onMessage.addListener((message) => (message.facts ? hearPage(port, message) : noteInput(tabId, 'person')));
});

chrome.runtime.onInstalled.addListener(({ reason }) => reason === 'update' && ready.then(restoreRead));

// These wake the worker, which connects as it starts.
for (const event of [chrome.runtime.onStartup, chrome.runtime.onInstalled, chrome.alarms.onAlarm])
  event.addListener(() => ready.then(connect));

// The worker's entry: it wires the browser's events to the modules that handle them.
import { launch, loadLaunchGrants } from './access/grants.js';
import { loadPolicy } from './access/policy.js';
import { onWindowClosed } from './access/prompts.js';
import { notePageLeft } from './access/redact.js';
import { accessEvents, loadSettings, settings, update } from './access/store.js';
import { uiPageOf } from './access/user-choices.js';
import { hasWorkbench } from './base/platform.js';
import { loadSession, saveSession, session } from './base/session.js';
import { hideBadge, restoreBadge, showState } from './browser/badge.js';
import { browserTab } from './browser/browser-tab.js';
import { listenToDebugger, reviewDebugger } from './browser/debugger.js';
import { dropFrame, dropTab, noteDialog } from './browser/documents.js';
import { followSiteAccess } from './browser/site-access.js';
import { knownTab, tabKinds } from './browser/tabs.js';
import { enforce, onTabClosed } from './enforce.js';
import { notify, serveHost } from './host.js';
import { connect } from './native-port.js';
import { release } from './operations/tabs.js';
import { watchOf } from './operations/watch.js';
import { answerUi, openGuide, refreshUi } from './ui.js';
import { workbench } from './workbench/index.js';

Object.assign(tabKinds, { browser: browserTab, workbench: workbench.tabKind });

function onAccessChanged() {
  enforce();
  saveSession();
  showState();
  if (hasWorkbench) workbench.onAccessChanged();
  refreshUi();
  notify({ event: 'named', name: settings().name });
}

const ready = (async () => {
  await loadSession();
  await Promise.all([loadSettings(), loadLaunchGrants()]);
  await loadPolicy();
  accessEvents.addEventListener('change', onAccessChanged);
  showState();
  // A worker that died may have left badges.
  Object.values(session.tabs).forEach(hideBadge);
  if (hasWorkbench) await workbench.start({ onTabClosed, watchOf });
  await serveHost({ changed: refreshUi, lost: () => Object.values(session.tabs).forEach(release) });
  if (!settings().guideShown && !launch.token) update({ guideShown: true }).then(openGuide);
})();

const stop = () => ready.then(() => update({ stopped: true }));
chrome.commands.onCommand.addListener(stop);
chrome.windows.onRemoved.addListener(onWindowClosed);
chrome.storage.onChanged.addListener((_, area) => area === 'managed' && ready.then(loadPolicy));

listenToDebugger(stop);
followSiteAccess();

chrome.webNavigation.onCommitted.addListener(({ tabId, frameId, documentId }) => {
  if (frameId === 0) ready.then(() => workbench.onTabLeft(tabId, documentId));
  dropFrame(tabId, frameId, documentId);
  restoreBadge(tabId);
  const tab = knownTab(tabId, frameId);
  if (tab?.root !== frameId) return;
  notePageLeft(tab);
  reviewDebugger();
});

chrome.tabs.onRemoved.addListener(async (tabId) => {
  await ready;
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
  const page = uiPageOf(sender);
  if (!page && 'guest' in message) return void ready.then(() => workbench.onGuestMessage(sender, message.guest));
  if (!page) return void noteDialog(sender, message.doc, message.dialog);
  ready.then(() => answerUi(page, message)).then(respond);
  return true;
});

// Other ports are only held, so that their far ends learn of this worker's death.
chrome.runtime.onConnect.addListener((port) => {
  if (hasWorkbench && port.name === 'workbench' && uiPageOf(port.sender ?? {}) === 'workbench')
    workbench.onConnect(port, ready);
  else port.onDisconnect.addListener(() => chrome.runtime.lastError);
});

// These wake the worker, which connects as it starts.
for (const event of [chrome.runtime.onStartup, chrome.runtime.onInstalled, chrome.alarms.onAlarm])
  event.addListener(() => ready.then(connect));

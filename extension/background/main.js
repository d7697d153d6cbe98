// The worker's entry: it wires the browser's events to the modules that handle them.

import { followSiteAccess } from './access.js';
import { hasWorkbench } from './browser.js';
import { onWindowClosed, withdrawPrompt } from './consent.js';
import { detachAll, listenToDebugger } from './debugger.js';
import { forgetSecrets } from './echoes.js';
import * as gate from './gate.js';
import { cancelJobs, notify, serveHost } from './host.js';
import { operations, release } from './operations.js';
import { docsOf, dropFrame, dropTab, noteDialog } from './page.js';
import { answerPanel, isPanel, openGuide, refreshPanels } from './panels.js';
import { hidePresence, restorePresence, showState } from './presence.js';
import { gone, Refusal } from './refusal.js';
import { loadSession, saveSession, session } from './session.js';
import { forget } from './tabs.js';
import { connect } from './transport.js';
import { joinWorkbench, noteDeparture, recoverWorkbench } from './workbench/desk.js';
import { hearGuest } from './workbench/guests.js';
import { applyRules } from './workbench/rules.js';

/** @type {(tab: Tab, reason: Refusal) => void} */
function withdraw(tab, reason) {
  cancelJobs((job) => job.tab === tab.id, reason);
  release(tab);
  notify('withdrawn', { tab: tab.id, error: { code: reason.code, message: reason.message, next: reason.next } });
}

/** A tab, or a page of the workbench, has closed. @type {(tab: Tab) => void} */
function retire(tab) {
  cancelJobs((job) => job.tab === tab.id && job.operation !== 'close', gone());
  release(tab);
  forget(tab);
  forgetSecrets(tab.id);
  dropFrame(tab.tabId, tab.root);
  notify('closed', { tab: tab.id });
}

/** After any change of grants or settings: ends the work that it no longer covers. */
function enforce() {
  const { stopped, enabled, name } = gate.settings();
  if (stopped || !enabled) withdrawPrompt();
  if (!gate.allowsDebugger()) detachAll();
  for (const tab of Object.values(session.tabs)) {
    try {
      gate.requireRunning();
      for (const doc of docsOf(tab)) for (const permission of doc.used) gate.demand(doc.origin, permission, true);
    } catch (error) {
      for (const doc of docsOf(tab)) doc.used.clear();
      if (error instanceof Refusal) withdraw(tab, new Refusal(error.code, error.message, error.next));
    }
  }
  saveSession();
  showState();
  if (hasWorkbench) applyRules();
  refreshPanels();
  notify('named', { name });
}

const ready = (async () => {
  await loadSession();
  await gate.openGate();
  gate.onChange(enforce);
  showState();
  // A worker that died may have left badges.
  Object.values(session.tabs).forEach(hidePresence);
  if (hasWorkbench) await recoverWorkbench(retire);
  const lost = () => Object.values(session.tabs).forEach(release);
  await serveHost(operations, { changed: refreshPanels, lost });
  if (!gate.settings().guideShown && !gate.launchToken()) gate.update({ guideShown: true }).then(openGuide);
})();

const stop = () => ready.then(() => gate.update({ stopped: true }));
chrome.commands.onCommand.addListener(stop);
chrome.windows.onRemoved.addListener(onWindowClosed);

listenToDebugger(stop);
followSiteAccess();

chrome.webNavigation.onCommitted.addListener(({ tabId, frameId, documentId }) => {
  if (frameId === 0) ready.then(() => noteDeparture(tabId, documentId));
  dropFrame(tabId, frameId);
  restorePresence(tabId);
});

chrome.tabs.onRemoved.addListener(async (tabId) => {
  await ready;
  noteDeparture(tabId);
  Object.values(session.tabs)
    .filter((own) => own.tabId === tabId)
    .forEach(retire);
  dropTab(tabId);
});

chrome.tabs.onReplaced.addListener(async (added, removed) => {
  await ready;
  dropTab(removed);
  for (const tab of Object.values(session.tabs)) if (tab.tabId === removed) tab.tabId = added;
  saveSession();
});

chrome.runtime.onMessage.addListener((message, sender, respond) => {
  if (!isPanel(sender) && 'guest' in message) return void ready.then(() => hearGuest(sender, message.guest));
  if (!isPanel(sender)) return void noteDialog(sender, message.doc, message.dialog);
  ready.then(() => answerPanel(message)).then(respond);
  return true;
});

// Other ports are only held, so that their far ends learn of this worker's death.
chrome.runtime.onConnect.addListener((port) => {
  if (hasWorkbench && port.name === 'workbench' && port.sender && isPanel(port.sender)) joinWorkbench(port, ready);
  else port.onDisconnect.addListener(() => chrome.runtime.lastError);
});

// These wake the worker, which connects as it starts.
for (const event of [chrome.runtime.onStartup, chrome.runtime.onInstalled, chrome.alarms.onAlarm])
  event.addListener(() => ready.then(connect));

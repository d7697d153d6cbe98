// The workbench's one interface. Operations know its pages only as a `TabKind`.
import { session } from '../base/session.js';
import { hearGuest } from './guests.js';
import { joinWorkbench, noteDeparture, recoverWorkbench } from './lifecycle.js';
import { pageById } from './pages.js';
import { WORKBENCH } from './port.js';
import { requests } from './requests.js';
import { applyRules } from './rules.js';
import { tabKind } from './tab-kind.js';

export const workbench = {
  tabKind,
  requests,
  start: recoverWorkbench,
  onAccessChanged: applyRules,
  onTabLeft: noteDeparture,
  onConnect: joinWorkbench,
  onGuestMessage: hearGuest,
  /** For the popup: over the workbench, the tab in question is the page in front. @param {string | undefined} url */
  pageShownIn: (url) => (url === WORKBENCH ? pageById(session.workbench?.selected) : undefined),
};

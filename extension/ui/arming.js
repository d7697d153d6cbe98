// Keeps a prompt's granting buttons from taking a key or a click that was meant for another window.
import { byId } from './common.js';

/** They work only after this long without a sign that the user was busy with something else. */
const QUIET_MS = 800;
/** A pointer that has been in the window for this long was moved there on purpose. */
const AIMING_MS = 300;

/**
 * Guards every button of the class `granting`. Returns what starts the quiet time again, for when the question changes.
 * @type {(decline: () => unknown) => () => void}
 */
export function guardButtons(decline) {
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let arming;
  let isArmed = false;

  /** @type {(isOn: boolean) => void} */
  function arm(isOn) {
    isArmed = isOn;
    for (const button of document.querySelectorAll('button.granting')) button.toggleAttribute('disabled', !isOn);
  }

  function rearm() {
    arm(false);
    clearTimeout(arming);
    arming = setTimeout(arm, QUIET_MS, true);
  }

  // The window comes without the focus, so a deliberate click on a button is also the one that focuses it.
  let pointerSince = Infinity;
  document.documentElement.addEventListener('pointerenter', ({ timeStamp }) => {
    pointerSince = timeStamp;
  });
  document.documentElement.addEventListener('pointerleave', () => {
    pointerSince = Infinity;
  });
  addEventListener('focus', ({ timeStamp }) => timeStamp - pointerSince > AIMING_MS || rearm());
  document.addEventListener('visibilitychange', rearm);
  addEventListener('keydown', (event) => {
    if (event.key === 'Escape') return void decline();
    const isDeliberate =
      !event.repeat &&
      (/^(Tab|Shift|Arrow.*)$/.test(event.key) || (/^(Enter| )$/.test(event.key) && event.target !== byId('title')));
    // Keys meant for another window keep coming for a while, and must not reach a button by way of Tab.
    if (!isDeliberate || !isArmed) rearm();
  });
  return rearm;
}

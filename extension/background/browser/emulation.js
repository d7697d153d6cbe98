// Emulating a screen, preferences and a lost connection through the debugger. All of it ends when that leaves.
import { command, onEvent } from './debugger.js';
import { holdForOverride } from './overrides.js';
import { setUpWorkers } from './workers.js';

/** @type {Link.Emulation} */
const NOTHING = { reducedMotion: false, offline: false };

/** @type {Map<number, Link.Emulation>} */
const emulations = new Map();
onEvent((tabId, method) => method === 'detached' && emulations.delete(tabId));

/** The browser then draws the page scaled or cropped, so its own picture of the tab is of no use. @type {(tab: Tab) => boolean} */
export const hasEmulatedScreen = ({ tabId }) => !!emulations.get(tabId)?.screen;

/** One command sets both the medium and the preferences. @type {(tab: Tab, media?: 'print') => Promise<unknown>} */
export function setMedia(tab, media) {
  const { scheme, reducedMotion } = emulations.get(tab.tabId) ?? NOTHING;
  const features = [
    { name: 'prefers-color-scheme', value: scheme ?? '' },
    { name: 'prefers-reduced-motion', value: reducedMotion ? 'reduce' : '' },
  ];
  return command(tab, 'Emulation.setEmulatedMedia', { media, features });
}

/** @type {(tab: Tab, screen: Link.Emulation['screen']) => Promise<void>} */
async function setScreen(tab, screen) {
  // A scroll bar would take its width from the layout, as none does on a phone.
  await command(tab, 'Emulation.setScrollbarsHidden', { hidden: !!screen });
  await command(tab, 'Emulation.setTouchEmulationEnabled', { enabled: !!screen?.isMobile, maxTouchPoints: 5 });
  if (!screen) return command(tab, 'Emulation.clearDeviceMetricsOverride');
  // The user's zoom applies on top, except to a mobile screen.
  const zoom = screen.isMobile ? 1 : await chrome.tabs.getZoom(tab.tabId);
  const [width, height] = [screen.width, screen.height].map((length) => Math.ceil(length * zoom));
  const metrics = { width, height, deviceScaleFactor: screen.ratio, mobile: screen.isMobile };
  await command(tab, 'Emulation.setDeviceMetricsOverride', metrics);
}

/** @type {(tab: Tab, offline: boolean) => Promise<void>} */
async function setOffline(tab, offline) {
  const conditions = { offline, latency: 0, downloadThroughput: -1, uploadThroughput: -1 };
  /** @type {(target: Parameters<typeof command>[0]) => Promise<unknown>} */
  const apply = (target) =>
    Promise.all([command(target, 'Network.enable'), command(target, 'Network.emulateNetworkConditions', conditions)]);
  await Promise.all([apply(tab), setUpWorkers(tab, 'offline', apply)]);
}

/** @type {(emulation: Link.Emulation) => string} */
function inWords({ screen, scheme, reducedMotion, offline }) {
  const parts = [
    screen && `a ${screen.width}×${screen.height} screen`,
    scheme && `${scheme} colours`,
    reducedMotion && 'reduced motion',
    offline && 'no network',
  ].filter(Boolean);
  return parts.length ? `emulating ${parts.join(', ')}` : '';
}

/** Returns what applies the change. @type {(tab: Tab, change: Link.Emulation, reset: boolean, job: Job) => Promise<() => Promise<Link.Emulation>>} */
export async function prepareEmulation(tab, change, reset, job) {
  const keep = await holdForOverride(tab, 'emulation', 'inspect', job);
  return async () => {
    const before = emulations.get(tab.tabId) ?? NOTHING;
    const emulation = {
      ...(reset ? NOTHING : before),
      ...Object.fromEntries(Object.entries(change).filter(([, part]) => part)),
    };
    emulations.set(tab.tabId, emulation);
    keep(inWords(emulation));
    if (emulation.screen !== before.screen) await setScreen(tab, emulation.screen);
    if (emulation.offline !== before.offline) await setOffline(tab, emulation.offline);
    await setMedia(tab);
    return emulation;
  };
}

/** Fires `change` when the badge or the extension's pages have something new to show. */
export const viewEvents = new EventTarget();
export const announceView = () => void viewEvents.dispatchEvent(new Event('change'));

/** @type {string | null} Which copy this is. `bridge` fills it in as it unpacks the extension. */
export const BUILD = null;

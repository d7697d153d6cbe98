// Timers here are not throttled, unlike those in a hidden tab.

/** @type {(ms: number) => Promise<void>} */
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * Settles as `work` does, unless the signal comes first. The browser's calls cannot be withdrawn, only abandoned.
 * @template T
 * @param {Promise<T>} work @param {AbortSignal} signal @returns {Promise<T>}
 */
export function unless(work, signal) {
  return new Promise((resolve, reject) => {
    const abandon = () => reject(signal.reason);
    if (signal.aborted) abandon();
    signal.addEventListener('abort', abandon, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abandon));
  });
}

/**
 * @template T, U
 * @param {Promise<T>} work @param {number} ms @param {U} fallback @returns {Promise<T | U>}
 */
export function within(work, ms, fallback) {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, ms, fallback);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** A queue in which each piece of work waits for the one before, however that ends. */
export function createQueue() {
  /** @type {Promise<unknown>} */
  let last = Promise.resolve();
  /** @template T @param {() => Promise<T>} work @returns {Promise<T>} */
  return (work) => {
    const done = last.then(work);
    last = done.catch(() => {});
    return done;
  };
}

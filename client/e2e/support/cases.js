// Tables of pages with one thing to click, named Go, and the verdict that each should get.
import { describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { assertVerdict, NEEDS_DEBUGGER } from './world.js';

export const button = (code) => `<button id=b onclick="${code}">Go</button><p id=out></p>`;
export const after = (ms, route) => async () => sleep(ms, route);
export const script = (body) => ({ body, headers: { 'content-type': 'text/javascript' } });

/** Each entry of a table is a page, a pattern for the reply, more routes, and flags. */
export const casesIn = (world) => (verdict, table) =>
  describe(verdict, () => {
    for (const [name, [html, pattern, routes, ...flags]] of Object.entries(table)) {
      test(name, flags.includes('--trusted') ? NEEDS_DEBUGGER : {}, async () => {
        const page = await world.open(html, routes);
        assertVerdict(page.opened, 'succeeded');
        assertVerdict(await page.do('click', '"Go"', ...flags), verdict, pattern);
      });
    }
  });

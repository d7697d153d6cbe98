// Bundles an app of ../apps, and opens it.
import assert from 'node:assert/strict';
import path from 'node:path';
import { build } from 'esbuild';
import { assertVerdict } from './world.js';

/** `before` is markup that comes before the app. */
export const appsIn =
  (world) =>
  async (name, ready, before = '') => {
    const { outputFiles } = await build({
      entryPoints: { app: path.join(import.meta.dirname, '../apps', name) },
      bundle: true,
      write: false,
      outdir: 'out',
      format: 'esm',
      // As Angular's own build does, since zone.js cannot follow the browser's `await`.
      supported: { 'async-await': name !== 'angular.js' },
      jsx: 'automatic',
      conditions: ['production'],
      define: { 'process.env.NODE_ENV': '"production"' },
      loader: { '.woff2': 'empty', '.ttf': 'empty' },
      external: ['@excalidraw/mermaid-to-excalidraw'],
      logLevel: 'error',
    });
    const types = { '.js': 'text/javascript', '.css': 'text/css' };
    const routes = Object.fromEntries(
      outputFiles.map((file) => [
        path.basename(file.path),
        { body: file.text, headers: { 'content-type': types[path.extname(file.path)] } },
      ]),
    );
    const page = await world.open(
      `${before}<link rel=stylesheet href=app.css><div id=root></div><script type=module src=app.js></script>`,
      { ...routes, save: '', down: { status: 500 } },
    );
    assert.equal((await page.do('wait', '--text', ready)).code, 0);
    page.succeeds = async (...args) => assertVerdict(await page.do(...args), 'succeeded');
    return page;
  };

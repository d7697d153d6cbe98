// The lint of layers finds each kind of breach.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { layerFaults } from '../../install-scripts/layers/rules.js';

const faultsIn = (folder, files, injected = []) =>
  layerFaults(
    new Map(Object.entries(files).map(([file, text]) => [folder + file, text])),
    injected.map((file) => folder + file),
  )
    .join('\n')
    .replaceAll(folder, '');

test('only browser/ may use scripting, the debugger, capture and network rules', () => {
  for (const use of [
    'chrome.scripting.executeScript({})',
    'const { debugger: api } = chrome',
    "Reflect.get(chrome, 'debugger')",
    'globalThis.chrome.declarativeNetRequest',
    'browser.scripting',
    'chrome[name]',
    'const alias = chrome',
    'chrome.tabs.captureVisibleTab()',
    "chrome.tabs['captureTab']()",
  ]) {
    assert.equal(faultsIn('extension/', { 'background/browser/a.js': use }), '', use);
    for (const file of ['background/operations/a.js', 'ui/a.js'])
      assert.match(faultsIn('extension/', { [file]: use }), /which only background\/browser\/ may/, use);
  }
  assert.match(faultsIn('extension/', { 'ui/a.js': 'indexedDB.open()' }), /only background\/access\/store\.js may/);
});

test("the worker's imports run downward, without a cycle, and enter the workbench by its interface", () => {
  const importing = (file, used) => faultsIn('extension/background/', { [file]: `import { a } from '${used}';` });
  assert.equal(importing('operations/a.js', '../workbench/index.js'), '');
  assert.match(importing('operations/a.js', '../workbench/pages.js'), /only workbench\/index\.js/);
  assert.match(importing('access/a.js', '../browser/tabs.js'), /not in a layer below/);
  assert.match(faultsIn('extension/', { 'ui/a.js': "import '../background/main.js';" }), /not in a layer below/);
  const files = { 'a.js': "import './b.js';", 'b.js': "export { a } from './a.js';" };
  assert.equal(faultsIn('extension/background/', files), 'a cycle: a.js → b.js → a.js');
});

test('a page script uses only those that load before it', () => {
  const files = { 'a.js': 'Bridge.a = 1;', 'b.js': 'Bridge.b = (() => { const { a } = Bridge; })();' };
  assert.equal(faultsIn('extension/page/read/', files, ['a.js', 'b.js']), '');
  assert.match(faultsIn('extension/page/read/', files, ['b.js', 'a.js']), /^b\.js uses a\.js, which is not loaded/);
});

test('Rust files use only lower layers and form no cycle, through re-exports too', () => {
  const crate = {
    'lib.rs': 'mod ops;\nmod page;',
    'ops/mod.rs': 'use crate::{page::{Node, view}};',
    'page/mod.rs': 'pub use self::tree::Node;',
    'page/view.rs': 'use super::Node;',
  };
  const withTree = (text) => faultsIn('host/src/', { ...crate, 'page/tree.rs': text });
  assert.equal(withTree('// crate::ops::run\n#[cfg(test)]\nmod tests {\n    use crate::ops;\n}'), '');
  assert.match(withTree('fn a() { crate::ops::run() }'), /^page\/tree\.rs uses ops\/mod\.rs/);
  assert.match(withTree('use super::view::show;'), /^a cycle: .*page\/tree\.rs → page\/view\.rs/);
});

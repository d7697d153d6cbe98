// What a script of the extension reaches for: other files, members of `Bridge`, and the browser's interfaces.
import path from 'node:path';
import ts from 'typescript';

/**
 * The members that a use of an object takes from it; `*` if the object itself is passed on.
 * @type {(object: ts.Node) => string[]}
 */
function membersTaken(object) {
  const { parent } = object;
  if (ts.isPropertyAccessExpression(parent) && parent.expression === object) return [parent.name.text];
  if (ts.isVariableDeclaration(parent) && ts.isObjectBindingPattern(parent.name))
    return parent.name.elements.map((part) => (part.dotDotDotToken ? '*' : (part.propertyName ?? part.name).getText()));
  // Asking whether a member exists does not use it.
  if (ts.isBinaryExpression(parent) && parent.operatorToken.kind === ts.SyntaxKind.InKeyword) return [];
  const isReflected = ts.isCallExpression(parent) && parent.expression.getText() === 'Reflect.get';
  const key = isReflected ? parent.arguments[1] : undefined;
  return [key && ts.isStringLiteral(key) ? key.text : '*'];
}

/** @type {(file: string, text: string) => { imports: string[], bridge: string[], defines?: string, interfaces: string[] }} */
export function readScript(file, text) {
  /** @type {Record<'imports' | 'bridge' | 'interfaces', string[]>} */
  const found = { imports: [], bridge: [], interfaces: [] };
  /** @type {(node: ts.Node) => void} */
  function visit(node) {
    if (ts.isIdentifier(node) || ts.isStringLiteral(node)) {
      const { parent } = node;
      // In `globalThis.chrome`, the whole expression is the object.
      const object = ts.isPropertyAccessExpression(parent) && parent.name === node ? parent : node;
      const isName = ts.isIdentifier(node);
      if (isName && node.text === 'Bridge') found.bridge.push(...membersTaken(object));
      if (isName && node.text === 'chrome') found.interfaces.push(...membersTaken(object));
      // Firefox's other name for `chrome`.
      if (isName && node.text === 'browser' && ts.isPropertyAccessExpression(object.parent))
        found.interfaces.push(...membersTaken(object));
      if (/^(captureVisibleTab|captureTab|indexedDB)$/.test(node.text)) found.interfaces.push(node.text);
    }
    ts.forEachChild(node, visit);
  }
  visit(ts.createSourceFile(file, text, ts.ScriptTarget.Latest, true));
  const imports = ts.preProcessFile(text).importedFiles.map(({ fileName }) => path.posix.join(file, '..', fileName));
  return { ...found, imports, defines: text.match(/^Bridge\.(\w+) =/m)?.[1] };
}

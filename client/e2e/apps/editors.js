// Editors; the last four draw their own text. `window.texts` reads each one's own model.
import { registerRichText } from '@lexical/rich-text';
import { basicSetup, EditorView as CodeView } from 'codemirror';
import OldMirror from 'codemirror5';
import 'codemirror5/lib/codemirror.css';
import ace from 'ace-builds';
import { $getRoot, createEditor } from 'lexical';
import * as monaco from 'monaco-editor/editor/editor.api.js';
import { baseKeymap } from 'prosemirror-commands';
import { keymap } from 'prosemirror-keymap';
import { schema } from 'prosemirror-schema-basic';
import { EditorState } from 'prosemirror-state';
import { EditorView as ProseView } from 'prosemirror-view';

const root = document.getElementById('root');
const lexical = createEditor({});
lexical.setRootElement(
  root.appendChild(Object.assign(document.createElement('div'), { contentEditable: 'true', ariaLabel: 'Lexical' })),
);
registerRichText(lexical);
const prose = new ProseView(root, {
  state: EditorState.create({ schema, plugins: [keymap(baseKeymap)] }),
  attributes: { 'aria-label': 'ProseMirror', style: 'white-space:pre-wrap' },
});
const code = new CodeView({
  doc: 'old\n'.repeat(2000),
  parent: root,
  extensions: [
    basicSetup,
    CodeView.contentAttributes.of({ 'aria-label': 'CodeMirror' }),
    CodeView.theme({ '&': { height: '200px' } }),
  ],
});
const old = OldMirror(root, { value: 'old\ntext', lineNumbers: true, screenReaderLabel: 'Old' });
old.setSize(null, 80);
const drawn = ace.edit(root.appendChild(Object.assign(document.createElement('div'), { style: 'height:80px' })), {
  value: 'old\ntext',
});
const [byContext, byTextarea] = [{ ariaLabel: 'Monaco' }, { ariaLabel: 'Plain Monaco', editContext: false }].map(
  (options) =>
    monaco.editor.create(root.appendChild(Object.assign(document.createElement('div'), { style: 'height:80px' })), {
      value: 'old\ntext',
      ...options,
    }),
);

window.load = (text) => {
  code.dispatch({ changes: { from: 0, to: code.state.doc.length, insert: text } });
  for (const editor of [old, drawn, byContext, byTextarea]) editor.setValue(text);
  for (const editor of [byContext, byTextarea]) editor.updateOptions({ wordWrap: 'on' });
};

window.texts = () => ({
  Lexical: lexical
    .getEditorState()
    .read(() => $getRoot().getTextContent())
    .replaceAll('\n\n', '\n'),
  ProseMirror: prose.state.doc.textBetween(0, prose.state.doc.content.size, '\n'),
  CodeMirror: code.state.doc.toString(),
  Old: old.getValue(),
  Ace: drawn.getValue(),
  Monaco: byContext.getValue(),
  'Plain Monaco': byTextarea.getValue(),
});

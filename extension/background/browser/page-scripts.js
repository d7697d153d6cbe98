// The scripts that are injected into a granted document, in order. Each may use only those before it.
const FOLDERS = {
  shared: 'namespace secret-rules secret-names tokens masker',
  'page/read':
    'dom mutations lookup sheets drawn-editor visibility layers clipping contrast obscured overlap covers legibility purposes secrets prose labelled-secrets outline survey-memo survey roles reading read-cache parts names states scrollers place cues layout media naming walk rows placement selection frames files query tools screenshot printing',
  'page/trace': 'log tracker changes looks scrolls slides copies watch person',
  'page/input':
    'presence pacer scroll hover words autofill aim focus pointer drag markup editing typing bindings keys code-editor fill passages choices upload contents playback tool-calls verbs input leaving links',
  'page/inspect': 'selector overflow styles picker',
  page: 'entry',
};

export const PAGE_SCRIPTS = Object.entries(FOLDERS).flatMap(([folder, names]) =>
  names.split(' ').map((name) => `/${folder}/${name}.js`),
);

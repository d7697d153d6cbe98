// Generated from host/src/link by install-scripts/generate.sh.

export const LINK_VERSION = 8;

/** @type {Link.Permission[]} */
export const PERMISSIONS = ['read', 'act', 'upload', 'inspect', 'script', 'propose', 'reveal'];

/** What each call needs. One that is not listed is refused. @type {Record<Link.CallName, CallRule>} */
export const CALLS = {
  status: { needs: [{ on: 'nothing' }] },
  reidentify: { needs: [{ on: 'nothing' }] },
  configure: { needs: [{ on: 'nothing' }] },
  revoke: { needs: [{ on: 'nothing' }] },
  stop: { needs: [{ on: 'nothing' }] },
  request: { needs: [{ on: 'running' }] },
  tabs: { needs: [{ on: 'running' }] },
  reserve: { needs: [{ on: 'tab' }] },
  release: { needs: [{ on: 'tab' }] },
  activate: { needs: [{ on: 'page', permission: 'act' }] },
  beginHandover: { needs: [{ on: 'ledPage', permission: 'read' }] },
  renewHandover: { needs: [{ on: 'tab' }] },
  endHandover: { needs: [{ on: 'tab' }] },
  readPage: { needs: [{ on: 'page', permission: 'read' }] },
  query: { needs: [{ on: 'document', permission: 'read' }] },
  inside: { needs: [{ on: 'document', permission: 'read' }] },
  detached: { needs: [{ on: 'document', permission: 'read' }] },
  shot: { needs: [{ on: 'page', permission: 'read' }] },
  fetchPdf: { needs: [{ on: 'page', permission: 'read' }] },
  fetchFile: { needs: [{ on: 'page', permission: 'act' }] },
  readFile: { needs: [{ on: 'page', permission: 'read' }] },
  maskText: { needs: [{ on: 'page', permission: 'read' }] },
  downloads: { needs: [{ on: 'page', permission: 'act' }] },
  open: { needs: [{ on: 'url', permission: 'act' }], sendsInput: true },
  navigate: { needs: [{ on: 'url', permission: 'act' }, { on: 'openedPage', permission: 'act' }], sendsInput: true, disturbs: true },
  traverse: { needs: [{ on: 'page', permission: 'act' }], sendsInput: true, disturbs: true },
  close: { needs: [{ on: 'openedPage', permission: 'act' }], sendsInput: true, disturbs: true },
  beginAction: { needs: [{ on: 'page', permission: 'read' }], disturbs: true },
  findReceiver: { needs: [{ on: 'page', permission: 'act' }] },
  prepare: { needs: [{ on: 'document', permission: 'read' }], disturbs: true },
  stageFile: { needs: [{ on: 'document', permission: 'upload' }] },
  sendInput: { needs: [{ on: 'page', permission: 'read' }, { on: 'document', permission: 'read' }], sendsInput: true },
  readLog: { needs: [{ on: 'tab' }] },
  look: { needs: [{ on: 'page', permission: 'read' }] },
  endAction: { needs: [{ on: 'tab' }] },
  console: { needs: [{ on: 'page', permission: 'inspect' }], isTraffic: true },
  network: { needs: [{ on: 'page', permission: 'inspect' }], isTraffic: true },
  eval: { needs: [{ on: 'page', permission: 'script' }], sendsInput: true, disturbs: true },
};

/** What each input needs on its document. @type {Record<Link.Gesture['kind'], Link.Permission[]>} */
export const GESTURES = {
  click: ['act'],
  toggle: ['act'],
  hover: ['act'],
  drag: ['act'],
  scroll: ['read'],
  fill: ['act'],
  highlight: ['act'],
  seek: ['act'],
  type: ['act'],
  paste: ['act'],
  press: ['act'],
  focus: ['act'],
  select: ['act'],
  upload: ['act', 'upload'],
};

/** The parts of results that are not redacted. @type {Partial<Record<Link.CallName | 'refusal', Shape>>} */
export const SHAPES = {
  status: { fields: { profile: 'structural', browser: 'structural', version: 'structural', extensionVersion: 'structural', grants: { fields: { site: 'structural', permissions: 'structural', span: 'structural' } }, denied: 'structural', abilities: 'structural' } },
  reidentify: { fields: { profile: 'structural' } },
  request: { fields: { permissions: 'structural' } },
  tabs: { fields: { tabs: { fields: { tab: 'structural', name: 'structural' } }, names: 'structural' } },
  renewHandover: { fields: { answer: 'structural' } },
  readPage: { fields: { documents: { fields: { rows: { json: { items: { 2: 'structural', 5: { fields: { states: 'structural', looks: 'structural', colour: 'structural', purpose: 'structural' } } } } }, layout: 'structural' } }, refused: { fields: { code: 'structural' } } } },
  shot: { fields: { mime: 'structural', data: 'structural' } },
  readFile: { fields: { data: 'structural' } },
  downloads: { fields: { downloads: { fields: { path: 'structural' } } } },
  open: { fields: { tab: 'structural' } },
  beginAction: { fields: { documents: { fields: { rows: { json: { items: { 2: 'structural', 5: { fields: { states: 'structural', looks: 'structural', colour: 'structural', purpose: 'structural' } } } } }, layout: 'structural' } }, refused: { fields: { code: 'structural' } } } },
  prepare: { fields: { before: { fields: { kind: 'structural' } }, plain: 'structural' } },
  sendInput: { fields: { result: { fields: { files: 'structural' } }, log: { fields: { facts: { fields: { trace: { fields: { through: 'structural' } }, what: { fields: { kind: 'structural', tab: { fields: { tab: 'structural' } }, download: { fields: { state: 'structural' } }, dialog: { fields: { kind: 'structural' } }, hold: { fields: { kind: 'structural' } }, decision: 'structural', resource: 'structural', prompt: 'structural' } } } } } } } },
  readLog: { fields: { facts: { fields: { trace: { fields: { through: 'structural' } }, what: { fields: { kind: 'structural', tab: { fields: { tab: 'structural' } }, download: { fields: { state: 'structural' } }, dialog: { fields: { kind: 'structural' } }, hold: { fields: { kind: 'structural' } }, decision: 'structural', resource: 'structural', prompt: 'structural' } } } } } },
  look: { fields: { reading: { fields: { documents: { fields: { rows: { json: { items: { 2: 'structural', 5: { fields: { states: 'structural', looks: 'structural', colour: 'structural', purpose: 'structural' } } } } }, layout: 'structural' } }, refused: { fields: { code: 'structural' } } } }, sights: { fields: { marks: { fields: { traces: { fields: { through: 'structural' } } } }, unmarked: { fields: { through: 'structural' } }, contents: { fields: { kind: 'structural' } }, restyle: { fields: { traces: { fields: { through: 'structural' } } } }, shift: { fields: { traces: { fields: { through: 'structural' } } } }, slide: { fields: { traces: { fields: { through: 'structural' } } } } } }, log: { fields: { facts: { fields: { trace: { fields: { through: 'structural' } }, what: { fields: { kind: 'structural', tab: { fields: { tab: 'structural' } }, download: { fields: { state: 'structural' } }, dialog: { fields: { kind: 'structural' } }, hold: { fields: { kind: 'structural' } }, decision: 'structural', resource: 'structural', prompt: 'structural' } } } } } } } },
  console: { fields: { entries: { fields: { level: 'structural' } } } },
  network: { fields: { entries: { fields: { kind: 'structural' } } } },
  eval: { fields: { value: 'untyped' } },
  refusal: { fields: { code: 'structural', next: { fields: { kind: 'structural', permission: 'structural' } } } },
};

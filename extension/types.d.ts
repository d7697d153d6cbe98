// Shapes shared by the extension's scripts. Nothing here runs.

type Permission = 'read' | 'act' | 'upload' | 'inspect' | 'script';
type Span = 'hour' | 'session' | 'always';

interface Grant {
  site: string;
  permissions: Permission[];
  span: Span | 'launch';
  /** When an hour's grant ends. */
  until?: number;
  /** The browser run that a session's grant belongs to. */
  run?: string;
}

interface Stored {
  version: number;
  profile: string;
  name: string | null;
  grants: Grant[];
  denied: string[];
  stopped: boolean;
  enabled: boolean;
  debugger: boolean;
  wake: boolean;
  guideStep: number;
  guideShown: boolean;
  /** The build that the extension last reloaded itself to become. */
  reloadedFor: string | null;
}

interface Policy {
  denied: string[];
  forbidden: string[];
}

interface Session {
  run: string;
  lastTab: number;
  tabs: Record<string, Tab>;
  agentWindow: number | null;
  workbench: Workbench | null;
  /** What is left of each launch grant that the user has narrowed. */
  launchKept: Record<string, Permission[]>;
}

interface Link {
  connected: boolean;
  problem: string;
  /** Which part of this profile is the agents' default. */
  default?: 'tabs' | 'workbench' | 'neither';
}

interface Activity {
  time: string;
  agent: string;
  command: string;
  tab?: string;
  site?: string;
  target?: string;
  verdict?: string;
  error?: string;
}

/** What the extension's pages draw. */
interface View {
  link: Link;
  settings: Stored;
  grants: Grant[];
  policy: Policy;
  hasDebugger: boolean;
  hasWorkbench: boolean;
  feed: Activity[];
  here: { site: string; permissions: Permission[]; rule?: string } | null;
  question: { id: string; agent: string; site: string; permissions: Permission[]; reason: string } | null;
}

interface Tab {
  id: string;
  tabId: number;
  /** The frame that counts as the top of the page. */
  root: number;
  /** How many ref and state numbers hosts have reserved. */
  refs: number;
  states: number;
  name?: string;
  namedBy?: string;
  openedBy?: string;
  /** The origin that an agent's action last took it to. */
  ledTo?: string;
  /** Only for a page of the workbench, whose frame is the root. */
  embedded?: Embedded;
}

interface Embedded {
  url: string;
  title: string;
  documentId?: string;
  loading: boolean;
  /** Why the frame shows the browser's error page. */
  error?: string;
  /** Frames share their tab's history, so each page's own is kept here. */
  entries: string[];
  at: number;
  /** The entry that the workbench has asked for. */
  going?: { at: number; url: string; isNew: boolean; hasBegun: boolean };
  /** It closes again if its address turns out to be a download. */
  provisional?: boolean;
}

interface Workbench {
  tabId: number;
  documentId: string;
  selected: string | null;
  /** An address that found no room. */
  overflow: string | null;
}

/** What the workbench draws. */
interface WorkbenchView extends Pick<Workbench, 'selected' | 'overflow'> {
  pages: (Embedded & { id: string; refused: boolean })[];
  isFull: boolean;
}

/** Where the workbench shows a page. `scene` changes whenever what is shown there may have. */
interface Stage {
  bounds: Bounds;
  width: number;
  scene: number;
  focused: boolean;
}

interface Dialog {
  kind: string;
  text: string;
}

/** A document that holds our scripts. */
interface Doc {
  id: number;
  origin: string;
  tab: Tab;
  frameId: number;
  parent?: Doc;
  /** Its frame element's id in the parent. */
  owner?: number;
  /** The permissions that work in it has relied on. */
  used: Set<Permission>;
  /** Which frame each of its frame elements holds, and the last try at finding out. */
  links?: Map<number, number>;
  lastAttempt?: { of: string; at: number };
  tracked?: Promise<unknown>;
  dialog?: Dialog;
}

/** One request from the host. */
interface Job {
  agent: string;
  signal: AbortSignal;
  expires: number;
}

interface PageAnswer {
  doc: number;
  origin: string;
  result?: string;
  bulk?: string;
  /** For the worker alone, to mask their echoes. */
  secrets?: string[];
  refusal?: { code: string; message: string; facts: Record<string, unknown> };
}

interface FrameElement {
  id: number;
  frameId?: number;
  src: string;
  url?: string;
}

interface CauseOptions {
  accept: boolean;
  trusted: boolean;
  /** Whether file pickers are intercepted. */
  picks: boolean;
  /** The grade of what trusted mouse movement causes. */
  moves: number;
}

interface WatchOptions extends CauseOptions {
  opening?: boolean;
}

interface RequestFacts {
  method: string;
  url: string;
  finalUrl: string;
  initiator?: string;
  kind: string;
  atMs: number;
  endedMs?: number;
  habitual: boolean;
  status?: number;
  asksPassword?: boolean;
}

interface NavigationFacts {
  atMs: number;
  pending: boolean;
  committed: boolean;
  parsedMs?: number;
  loaded?: boolean;
  error?: string;
}

interface Point {
  x: number;
  y: number;
}

interface Bounds {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

interface Layout {
  width: number;
  height: number;
  pageWidth: number;
  pageHeight: number;
  scrollX: number;
  scrollY: number;
  ratio: number;
  hidden: boolean;
  blanks: Bounds[];
  boxes: [number, Bounds][];
  frames: [number, Point & { scale: number; bounds: Bounds }][];
}

type Attributes = Record<string, string | undefined>;
type Place = InstanceType<typeof Bridge.Place>;
type Ledger = InstanceType<typeof Bridge.Ledger>;
/** The properties that page/ledger.js notes. */
type Style = Pick<
  CSSStyleDeclaration,
  | 'backgroundClip'
  | 'content'
  | 'contentVisibility'
  | 'cursor'
  | 'display'
  | 'fontSize'
  | 'opacity'
  | 'overflow'
  | 'overflowX'
  | 'overflowY'
  | 'pointerEvents'
  | 'position'
  | 'scale'
  | 'transform'
  | 'transitionDuration'
  | 'transitionProperty'
  | 'visibility'
  | 'webkitTextFillColor'
>;
type Reading = InstanceType<typeof Bridge.Reading>;

interface ReadOptions {
  hrefs?: boolean;
  /** Say which nodes are in the viewport, which takes measuring. */
  viewport?: boolean;
  /** For Markdown: report inline code. */
  prose?: boolean;
  /** Selectors of captcha widgets, and of the fields that hold a solved one's token. */
  widgets?: string;
  solved?: string;
}

interface Extra {
  states?: string[];
  value?: string;
  secret?: boolean;
  purpose?: string;
  floating?: boolean;
  level?: number;
  href?: string;
  clues?: string;
  note?: string;
  verbatim?: boolean;
  native?: boolean;
}

interface Row {
  node: Node;
  depth: number;
  role: string;
  name: string;
  flags: number;
  extra?: Extra;
}

interface Opened {
  row: Row;
  /** Where its own rows, and its own spoken text, begin. */
  index: number;
  from: number;
  attributes: Attributes;
  names: boolean;
}

interface Modifiers {
  altKey?: boolean;
  ctrlKey?: boolean;
  metaKey?: boolean;
  shiftKey?: boolean;
}

interface Stroke {
  key: string;
  code: string;
  keyCode: number;
  modifiers?: Modifiers;
}

interface Click {
  right?: boolean;
  double?: boolean;
  modifiers?: Modifiers;
}

interface Drag {
  to: number | null;
  side: string | null;
  by: [number, number] | null;
  end: Point | null;
}

/** One input, as host/src/act/input.rs makes it. */
interface Input extends Click, Drag {
  kind: string;
  id: number | null;
  point: Point | null;
  text: string;
  html: boolean;
  strokes: Stroke[];
  picks: [number, string][];
  files: { name: string; mime: string }[];
  way: string | number | null;
  trusted: boolean;
  /** Nodes whose text must not have changed since the reading at `since`. */
  unchanged: number[];
  since: number;
  startBy: number;
  expires: number;
}

interface Hand {
  step<T>(events: () => T, grade?: number): Promise<T>;
  withinTask<T>(events: () => T): Promise<T>;
}

interface Element {
  /** Firefox, in content scripts. */
  openOrClosedShadowRoot: ShadowRoot | null;
}

declare namespace chrome.runtime {
  /** Firefox. */
  const getFrameId: ((element: Element) => number) | undefined;
}

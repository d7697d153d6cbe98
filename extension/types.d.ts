// Shapes of the worker and the extension's pages. Nothing here runs. link.d.ts has what crosses to the host.

type Permission = Link.Permission;
type Point = Link.Point;
type Span = 'hour' | 'session' | 'always';
type Job = import('./background/access/job.js').Job;

interface Bounds {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

// ---- Access

interface Grant {
  site: string;
  permissions: Permission[];
  span: Span | 'launch' | 'tab';
  /** The one tab that it is for. */
  tab?: string;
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
  private: string[];
  /** The origins among those that agents have read, and the browser's windows at the time. */
  privateRead: { origins: string[]; windows: number[] };
  allowances: Allowance[];
  /** Whether receipts are kept. */
  receipts: boolean;
  stopped: boolean;
  enabled: boolean;
  debugger: boolean;
  /** Whether to wake every hidden tab; and those that cannot be shown, as in a covered window. */
  wake: boolean;
  wakeCovered: boolean;
  guideStep: number;
  guideShown: boolean;
  /** The build that the extension last reloaded itself to become. */
  reloadedFor: string | null;
}

interface Policy {
  denied: string[];
  /** Sites that are capped at `propose`. */
  capped: string[];
  forbidden: string[];
  /** Why it cannot be applied. */
  problem?: string;
}

/** What a prompt asks the user. */
interface Question {
  id: string;
  agent: string;
  site: string;
  permissions: Permission[];
  /** Which of `propose` and `act` it offers, if the agent asked for either. */
  levels: Permission[];
  reason: string;
}

// ---- Calls from the host

interface CallRule {
  needs: Link.Need[];
  sendsInput?: boolean;
  isTraffic?: boolean;
  disturbs?: boolean;
}

/**
 * Which parts of a value are not redacted. A list has the shape of its members. `items` is for a tuple, `json` for a
 * list given as JSON text, and in an `untyped` value the keys are redacted too.
 */
type Shape = 'structural' | 'untyped' | { fields?: Record<string, Shape>; items?: Record<number, Shape>; json?: Shape };

/** A call's arguments, with the tab and document that the gate resolved, and the state of a page that it admitted. */
type Admitted<N extends Link.CallName, Args = Link.Calls[N]['args'], On = Link.Calls[N]['needs']> = Omit<
  Args,
  'tab' | 'doc'
> &
  ([Extract<On, 'tab' | 'document' | `${string}${'p' | 'P'}age`>] extends [never] ? unknown : { tab: Tab }) &
  ('document' extends On ? { doc: Doc } : unknown) &
  ([Extract<On, `${string}${'p' | 'P'}age`>] extends [never] ? unknown : { state: TabState });

/** A result with no fields may be left out. */
type Outcome<Result> = Promise<keyof Result extends never ? unknown : Result>;

/** An operation that sends input only prepares, and returns the step that sends. */
type Operations = {
  [N in Link.CallName]: (
    args: Admitted<N>,
    job: Job,
  ) => Link.Calls[N]['sendsInput'] extends true
    ? Promise<() => Outcome<Link.Calls[N]['result']>>
    : Outcome<Link.Calls[N]['result']>;
};

// ---- Tabs and documents

interface Session {
  run: string;
  lastTab: number;
  tabs: Record<string, Tab>;
  agentWindow: number | null;
  workbench: Workbench | null;
  /** What is left of each launch grant that the user has narrowed. */
  launchKept: Record<string, Permission[]>;
  /** Those that no host has yet written to the journal. */
  choices: { command: Link.ChoiceKind; site?: string; detail?: string }[];
  /** The origins that agents have read, and the marks of what they have supplied. */
  read: string[];
  marks: Mark[];
  /** What is left of the guards of pages that have gone, whose workers and last words may still write. */
  lingering: (Guard & { tabId?: number })[];
}

interface Tab {
  id: string;
  kind: 'browser' | 'workbench';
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
  /** An agent has entered something in its page. */
  edited?: { wasDiscardable: boolean };
  /** The grant for this tab alone. */
  shared?: Grant;
  guard?: Guard;
  isTakenBack?: boolean;
  /** An agent takes it to have emulation or mocks. */
  hasOverrides?: boolean;
}

/** An agent is waiting for the user to do something in a tab. */
interface Handover {
  tab: string;
  agent: string;
  reason: string;
  /** They are to point at an element. */
  isPick: boolean;
}

type TabState = chrome.tabs.Tab;

/** All that differs between a tab of the browser and a page of the workbench. */
interface TabKind {
  /** Stands before the number in its tabs' ids. */
  idMark: string;
  /** Its pages are frames that share one browser tab, with its requests, pixels and debugger. */
  sharesTab: boolean;
  /** `tab` gives an id, so it is called only for a granted page. `known` is the same, if it has one. */
  list(): Promise<{ tab: () => Tab; known?: Tab; title?: string; url?: string; active: boolean }[]>;
  describe(tab: Tab, browserTab: TabState): TabState;
  requireLoadable(tab: Tab): void;
  /** Refuses what this kind cannot do under any grant, so that no agent asks the user for one in vain. */
  requireSupport(permission: Permission): void;
  /** These two throw before anything has moved, and return the step that does. */
  prepareOpen(signal: AbortSignal): Promise<(url?: string) => Promise<Tab>>;
  prepareTraversal(tab: Tab, way: Link.Way, job: Job): Promise<() => Promise<unknown>>;
  navigate(tab: Tab, url: string): Promise<unknown>;
  /** False if the page asks the user whether to leave. */
  close(tab: Tab): Promise<boolean>;
  /** Makes it visible, unless that would disturb the user. */
  show(tab: Tab, state: TabState): Promise<unknown>;
  /** Makes it the page that its browser tab shows. */
  select(tab: Tab): void;
  /** Runs `send` when no other page could get its input. */
  takeTurn<T>(tab: Tab, isTrusted: boolean, send: () => Promise<T>, signal: AbortSignal): Promise<T>;
  /** A point of the page in the browser tab's coordinates. Without a point, it checks that keys would go to the page. */
  placeInput(tab: Tab, point: Point | null): Promise<Point | null>;
  /** Whether the browser gave the last press or release to what lies around the page, so that no page got it. */
  hasMissed(tab: Tab): Promise<boolean>;
  /** Without the debugger. Null if that did not work this time. */
  captureViewport(tab: Tab): Promise<ImageBitmap | null>;
  isDialogOf(tab: Tab, url: string): boolean;
}

interface Frame {
  tab: Tab;
  frameId: number;
  /** The browser's id of the document in it. */
  documentId?: string;
  parent?: Doc;
  /** Its frame element's id in the parent. */
  owner?: number;
}

/** An admitted document that holds our scripts. */
interface Doc extends Frame {
  id: number;
  origin: string;
  /** The permissions that work in it has relied on. */
  reliedOn: Set<Permission>;
  /** Whether the tracker was in it at its last answer, and its injection while that is under way. */
  isTracked: boolean;
  tracking?: Promise<unknown>;
  /** Which frame each of its frame elements holds, and the last try at finding out. */
  frameIds?: Map<number, number>;
  lastAttempt?: { of: string; at: number };
  dialog?: Link.OpenDialog;
  /** The target that was last checked in it. */
  aim?: Aim;
}

type Script = { files: string[] } | { func: (...args: never[]) => unknown; args: unknown[]; world?: 'MAIN' };

// ---- The browser's events

interface FrameDetails {
  tabId: number;
  frameId: number;
  url: string;
  error?: string;
  transitionType?: string;
  transitionQualifiers?: string[];
}

interface RequestEvent {
  kind: 'request' | 'headers' | 'auth' | 'finished' | 'failed';
  details: FrameDetails & {
    requestId: string;
    parentFrameId: number;
    method: string;
    type: string;
    initiator?: string;
    originUrl?: string;
    statusCode?: number;
    responseHeaders?: { name: string; value?: string }[];
    isProxy?: boolean;
  };
}

interface NavigationEvent {
  kind: 'leaving' | 'committed' | 'parsed' | 'loaded' | 'unloadable' | 'moved';
  details: FrameDetails;
}

type BrowserEvent =
  | RequestEvent
  | NavigationEvent
  | { kind: 'spawned'; details: chrome.webNavigation.WebNavigationSourceCallbackDetails }
  | { kind: 'download'; details: chrome.downloads.DownloadItem };

// ---- The extension's pages

interface HostState {
  connected: boolean;
  problem: string;
  default?: Link.DefaultHere;
  /** The other browsers in which agents can work. */
  others: string[];
}

type TabName = { title: string; site: string };

/** What the extension's pages draw. */
interface View {
  host: HostState;
  settings: Stored;
  grants: Grant[];
  policy: Policy;
  hasDebugger: boolean;
  hasWorkbench: boolean;
  feed: Link.Activity[];
  here: {
    site: string;
    permissions: Permission[];
    levels: Permission[];
    rule?: string;
    isOnlyTab: boolean;
    /** The tab's id, if the user has taken it back. */
    takenBack?: string;
  } | null;
  /** What the prompt for approval shows, and how many wait in all. */
  proposals: Proposal[];
  waiting: number;
  privateRead: string[];
  receiptsRevision: number;
  question: Question | null;
  handovers: (Handover & TabName)[];
  inUse: ({ tab: string; agent: string; overrides: string } & TabName)[];
}

type None = Record<string, never>;

/** What they can ask the worker for. */
interface UiRequests {
  view: { url?: string; tabId?: number };
  greet: None;
  grant: { site: string; permissions: Permission[]; span: Span };
  answer: { id: string; permissions: Permission[]; span: Span };
  shareTab: UiRequests['view'] & { site: string; permissions: Permission[] };
  answerProposals: { ids: number[]; answer: 'once' | 'always' | 'decline' };
  removeAllowance: { allowance: Allowance };
  setPrivate: { site: string; isOn: boolean };
  forgetRead: None;
  readReceipts: None;
  clearReceipts: None;
  takeBack: { tab: string };
  handOver: { tab: string };
  goToApprovals: None;
  narrow: { site: string; span: string; permissions: Permission[] };
  revoke: { site: string };
  deny: { site: string };
  undeny: { site: string };
  stop: None;
  resume: None;
  setSwitch: { name: Link.Setting | 'wakeCovered' | 'receipts'; isOn: boolean };
  setName: { name: string };
  setGuideStep: { step: number };
  makeDefault: { part: Link.DefaultHere };
  goToTab: { tab: string };
  goToPrompt: None;
  answerHandover: { tab: string; answer: Link.HandoverAnswer };
  isAgentWindow: { windowId: number };
  openGuide: None;
  openWorkbench: None;
  noteUse: None;
  dismissOverflow: None;
  selectPage: { id: string | null };
  closePage: { id: string };
  step: { id?: string; way: string };
  go: { id?: string; typed: string };
}

type UiHandlers = { [R in keyof UiRequests]: { from: string[]; run(args: UiRequests[R]): unknown } };

// ---- The workbench

type EmbeddedTab = Tab & { embedded: Embedded };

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

/** Where the workbench shows a page. `revision` changes whenever what is shown there may have. */
interface Viewport {
  bounds: Bounds;
  width: number;
  revision: number;
  focused: boolean;
}

interface WorkbenchHooks {
  onTabClosed(tab: Tab): void;
  watchOf(
    tab: Tab,
  ): { actsIn(frameId: number): boolean; awaitPage(opening: Promise<Tab>, url: string): void } | undefined;
}

/** What the worker can ask of the workbench's page. */
interface WorkbenchCommands {
  draw: { args: WorkbenchView; result: unknown };
  mount: { args: None; result: unknown };
  name: { args: { id: string }; result: unknown };
  load: { args: { id: string; url: string; afresh: boolean }; result: unknown };
  reclaimFocus: { args: None; result: unknown };
  takeMiss: { args: None; result: boolean };
  shield: { args: { id: string | null }; result: unknown };
  viewport: { args: { id: string; drawn: boolean }; result: Viewport | null };
}

type WorkbenchHandlers = {
  [C in keyof WorkbenchCommands]: (
    args: WorkbenchCommands[C]['args'],
  ) => WorkbenchCommands[C]['result'] | Promise<WorkbenchCommands[C]['result']>;
};

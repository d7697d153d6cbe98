// Shapes that the page scripts share. Nothing here runs.

type Attributes = Record<string, string | undefined>;
type Outline = InstanceType<typeof Bridge.Outline>;
type Place = InstanceType<typeof Bridge.Place>;
type Parts = InstanceType<typeof Bridge.Parts>;
type ReadCache = InstanceType<typeof Bridge.ReadCache>;
/** The properties that read/read-cache.js notes. */
type Style = Pick<
  CSSStyleDeclaration,
  | 'backgroundClip'
  | 'backgroundColor'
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
  | 'textDecorationLine'
  | 'textShadow'
  | 'transform'
  | 'transitionDuration'
  | 'transitionProperty'
  | 'verticalAlign'
  | 'visibility'
  | 'webkitTextFillColor'
  | 'webkitTextStrokeWidth'
>;
type Reading = InstanceType<typeof Bridge.Reading>;

type SheetFacts = InstanceType<typeof Bridge.sheets.Facts>;
/** A root's drawn elements, those that may hide what is behind them, and the frame that all are in. */
type Scene = { elements: Element[]; painters: Element[]; setting?: FrameSetting };
type Survey = InstanceType<typeof Bridge.Survey>;
type Layers = InstanceType<typeof Bridge.Layers>;
type Layer = ReturnType<Layers['of']>;

/**
 * `coming` is unseen but animated, `absent` is not drawn at all, `away` is too small or out of reach, and `faint` lacks
 * contrast or is covered.
 */
type TextVisibility = 'seen' | 'coming' | 'absent' | 'away' | 'faint';

/** Where an element's content can be seen or scrolled to, in its flow and out of it, and what scrolls it. */
interface Clip {
  flow: Bounds;
  positioned: Bounds;
  /** Null for the page. */
  pane: Layer | 'fixed' | null;
}

/** What an element paints behind its content, and then does to both. */
interface Coat {
  colour: string;
  /** Any one of these may lie over that colour. */
  images?: string[];
  /** The background fills the letters instead. */
  isLettering?: boolean;
  filter?: string;
  opacity?: number;
  blend?: string;
}

/** Something behind a text, with the layer that holds them both. */
interface Backdrop {
  coat: Coat;
  common?: Layer;
}

type Pacer = InstanceType<typeof Bridge.Pacer>;
type Modifiers = Partial<Link.Modifiers>;
type Stroke = Omit<Link.Stroke, 'modifiers'> & { modifiers?: Modifiers };

interface Row {
  /** As it was sent, with its name masked. */
  line?: string;
  isMasked?: boolean;
  node: Node;
  depth: number;
  role: string;
  name: string;
  flags: number;
  extra?: Link.Details;
}

interface Opened {
  row: Row;
  /** Where its own rows, and its own spoken text, begin. */
  index: number;
  from: number;
  names: boolean;
}

/** A fact as a document logs it. The worker keeps its address to itself. */
interface PageFact extends Omit<Link.Fact, 'what' | 'doc'> {
  what:
    | Exclude<Link.Happening, { kind: 'saving' | 'leaving' | 'copied' }>
    | { kind: 'copied'; copy: Excerpt }
    | { kind: 'saving'; url: string }
    | { kind: 'leaving'; url: string }
    | { kind: 'made'; url: string };
}

/** A text, and what it was cut from. If that holds a secret, the text may be a part of it. */
type Excerpt = { text: string; around: string };

type StepRoot = 'input' | 'focus' | 'pointerMove';
type TrackerOptions = Link.WatchOptions & { divertsWindows: boolean };

/** What the tracker in the page's own world knows of the latest action. */
interface Run {
  options: TrackerOptions;
  /** Each callback that is still to come, with its delay. */
  pending: Map<unknown, number>;
  /** Its verdict is still open. */
  isActive: boolean;
  /** How often code that descends from its input has run, when first and last, and through what. */
  turns: number;
  firstRanAt: number;
  ranAt: number;
  last?: Link.Trace;
  /** The page's own code has shown itself since the last report. */
  hasNews?: boolean;
  /** What set a timer that cannot be followed, and what posted to a scheduler's port. */
  kept?: Link.Trace;
  port?: Link.Trace;
  /** The latest real event, and how many default actions are still to come. */
  event?: Event;
  defaulting: number;
  /** The browser is about to run the page's tool, in a task that nothing else leads to. */
  isCalling?: boolean;
  /** All of the input has been sent, so any further move of the pointer is the person's. */
  isSent?: boolean;
  /** The person has given input, so from then on nothing is inferred. */
  isInterrupted?: boolean;
  /** When the user last let a held write go. */
  resumedAt?: number;
  diverted?: string;
  captor?: Element;
}

type TrackerReport = Pick<Run, 'turns' | 'last' | 'hasNews'> & { timerMs?: number; quietMs: number };

/** What the isolated world can ask that tracker. */
interface TrackerAnswers {
  trace(): Link.Trace | undefined;
  /** Answers with how often code that descends from the input has run. */
  input(root: StepRoot): number;
  paste(formats: [string, string][]): boolean;
  /** What a copy would hold. */
  selected(): string;
  copy(type: 'copy' | 'cut'): void;
  calling(isCalling: boolean): void;
  sent(): void;
  interrupt(): void;
  resume(): void;
  /** A held request of this trace has its answer. The page may have made it through a wrapper that it kept. */
  continue(trace: Link.Trace): void;
  captured(): boolean;
  arm(options: TrackerOptions): void;
  report(): TrackerReport | undefined;
  justAfter(): Link.Trace | undefined;
  diverted(): string | undefined;
  rest(): void;
  disarm(): void;
  uninstall(): void;
}

// biome-ignore lint/suspicious/noExplicitAny: whatever a page passes or gets back
type Any = any;
type Around = (original: (...args: Any[]) => Any, self: Any, args: Any[]) => Any;

/** What trace/world/causes.js hands the other parts of the tracker. */
interface TrackerKit {
  bus: Node;
  tell(message: object): void;
  note(what: PageFact['what'] | { kind: 'copied'; copy: string }, trace?: Link.Trace): void;
  run(): Run;
  rooted(root: Link.Through): Link.Trace;
  via(trace: Link.Trace, link: Link.Through): Link.Trace;
  /** It began with some action's input, or with the latest one's. */
  descends(trace?: Link.Trace): boolean;
  isOurs(trace?: Link.Trace): boolean;
  /** The running code's trace, if it has been followed or its event tells; and else by its moment. */
  known(): Link.Trace | undefined;
  trace(): Link.Trace;
  sinceRan(): number;
  /** The page's code has shown that it runs. `resume` also keeps the trace through this task. */
  noteCode(trace?: Link.Trace): void;
  resume(trace: Link.Trace): void;
  /** Has the action wait for something. Returns what ends that. */
  expect(key: unknown, delay: number): () => void;
  /** Code is about to run that cannot be followed. */
  expectUntraced(trace: Link.Trace): void;
  afterQueuedMessages(then: () => void): void;
  /** The trace of an event's listeners, by its target. */
  sources: WeakMap<EventTarget, (event: Event) => Link.Trace | undefined>;
  hasJustLoaded(): boolean;
  /** The errors of failed requests. */
  rejections: WeakSet<object>;
  /** Returns what puts the original back. `wrap`, `listen` and `onDisarm` last until the tracker is disarmed. */
  replace(owner: Any, name: string, handler: ProxyHandler<Any>): () => void;
  wrap(owner: Any, names: string, around: Around): void;
  wrapAccessor(owner: object, name: string, half: 'get' | 'set', around: Around): void;
  listen(target: EventTarget, types: string, listener: (event: Event) => void): void;
  onDisarm(step: () => void): void;
  /** Each part's way to put its wrappers on. */
  followers: Map<string, (kit: TrackerKit) => void>;
  uninstallers: (() => void)[];
  answers: Partial<TrackerAnswers>;
}

/** One input on its way to its target. */
interface Aimed {
  input: Link.Input;
  node: Node;
  element: Element;
  point: Point;
  pacer: Pacer;
}

type GestureOf<Kind> = Extract<Link.Gesture, { kind: Kind }>;

/** What a page does for one kind of input. */
interface Verb<Gesture> {
  /** The node that the input really goes to. Throws if the verb cannot work on it. */
  resolve(node: Node, input: Link.Input, gesture: Gesture): Node;
  /** Whether the target must be reached by the pointer. By default it must. */
  needsPoint?(element: Element): boolean;
  /** Whether the input is meant to change what this element holds. */
  writesTo?(element: Element): boolean;
  /** Sends synthetic events. */
  send(aimed: Aimed, gesture: Gesture): Promise<Link.InputResult | undefined> | Promise<void>;
  /** Readies the target for trusted input. A drag answers with its path. */
  ready?(aimed: Aimed, gesture: Gesture): Promise<Point[] | undefined> | Promise<void>;
}

/** WebMCP's interface, as far as it is used. */
interface ModelContext extends EventTarget {
  getTools(): Promise<RegisteredTool[]>;
  executeTool(tool: RegisteredTool, input: object): Promise<string | null>;
}

interface RegisteredTool {
  name: string;
  description: string;
  inputSchema?: object;
  window: Window;
}

interface Element {
  /** Firefox, in content scripts. */
  openOrClosedShadowRoot: ShadowRoot | null;
}

declare namespace chrome.runtime {
  /** Firefox. */
  const getFrameId: ((element: Element) => number) | undefined;
}

// Shapes that the page scripts share. Nothing here runs.

type Attributes = Record<string, string | undefined>;
type Place = InstanceType<typeof Bridge.Place>;
type ReadCache = InstanceType<typeof Bridge.ReadCache>;
/** The properties that read/read-cache.js notes. */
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

type Pacer = InstanceType<typeof Bridge.Pacer>;
type Modifiers = Partial<Link.Modifiers>;
type Stroke = Omit<Link.Stroke, 'modifiers'> & { modifiers?: Modifiers };

interface Row {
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
  attributes: Attributes;
  names: boolean;
}

/** What the tracker in the page's own world reports of an action. */
type TrackerReport = Pick<
  PageProgress,
  | 'timers'
  | 'caused'
  | 'uncaused'
  | 'doubtful'
  | 'messaged'
  | 'dialogs'
  | 'popups'
  | 'errors'
  | 'selfNavigated'
  | 'quietMs'
> & { turns: number; diverted?: string };

/** What the isolated world can ask that tracker. */
interface TrackerQuestions {
  cause: { argument: undefined; answer: Link.Cause };
  /** Answers with how often code that descends from the input has run. */
  input: { argument: Link.Cause; answer: number | undefined };
  paste: { argument: [string, string][]; answer: boolean };
  sent: { argument: undefined; answer: unknown };
  interrupt: { argument: undefined; answer: unknown };
  captured: { argument: undefined; answer: boolean };
  arm: { argument: Link.WatchOptions & { divertsWindows: boolean }; answer: unknown };
  report: { argument: undefined; answer: TrackerReport | undefined };
  disarm: { argument: undefined; answer: unknown };
  uninstall: { argument: undefined; answer: unknown };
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
  /** Readies the target for trusted input. A drag answers with where it ends. */
  ready?(aimed: Aimed, gesture: Gesture): Promise<Point | undefined> | Promise<void>;
}

interface Element {
  /** Firefox, in content scripts. */
  openOrClosedShadowRoot: ShadowRoot | null;
}

declare namespace chrome.runtime {
  /** Firefox. */
  const getFrameId: ((element: Element) => number) | undefined;
}

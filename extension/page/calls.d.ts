// Every call from the worker to a page, with its arguments and result. browser/scripting.js says what each needs,
// and page/entry.js what it does; a call that either lacks is a type error.

interface PageCalls {
  read: {
    args: Link.ReadOptions & { setting?: FrameSetting };
    result: Omit<Link.DocReport, 'doc' | 'owner'> & { frames: FrameElement[]; hidden: boolean };
  };
  query: { args: { selector: string }; result: Link.Matches };
  inside: { args: { id: number }; result: Link.Ids };
  detached: { args: { ids: number[]; orHidden: boolean }; result: Link.Ids };
  tools: { args: None; result: Pick<Link.ToolList, 'tools'> };
  environment: { args: None; result: Link.Environment };
  styles: { args: Pick<Link.Styles, 'spot'>; result: Link.Styled };
  /** Lets the person point for a moment more. */
  awaitPick: { args: { text: string }; result: Picked };
  pickAt: { args: Point; result: Picked };
  /** The address of an element's file, or without one the document's, with its type. */
  source: { args: { id: number | null }; result: { url: string; mime?: string; frame?: FrameElement } };
  /** A file that the page has made, as a `data:` address. */
  blob: { args: { url: string; limit: number }; result: { address: string } };
  ping: { args: None; result: None };
  compareScroll: {
    args: { point: Point | null; earlier: ScrolledPane[] };
    result: { hasScrolled: boolean; width: number };
  };
  /** Gives a page that has just been shown or woken time to draw. A hidden one answers at once. */
  awaitFrames: { args: None; result: { hidden: boolean } };
  /** Whether the page or a frame in it has just had real input, and whether a frame has the focus. */
  activation: {
    args: None;
    result: { isActive: boolean; isInFrame: boolean; hasFocus: boolean; isPausedInField: boolean };
  };
  /** `to` is an address or a way through the history. If the document `stays`, it is not asked. */
  askToLeave: { args: { to: string | null }; result: { stays: boolean; objects: boolean } };
  /** Looks at the password fields, so that the answer's secrets are complete. */
  learnSecrets: { args: None; result: unknown };
  label: { args: { text: string }; result: unknown };
  /** Says what is emulated or mocked. An empty text takes that away. */
  notice: { args: { text: string }; result: unknown };
  traverse: { args: { way: 'back' | 'forward' }; result: { hasHistory: boolean } };

  /** What lies at a point, or has the focus: a frame and the point inside it, or perhaps the input's target. */
  receiver: {
    /** `announces` is the debugger's next event. */
    args: { point: Point | null; announces?: RealEvent };
    result: { frame: FrameElement; point: Point | null } | { isTarget: boolean };
  };
  frameOrigin: { args: { id: number }; result: FrameOrigin };
  postNonces: { args: { nonces: [number, string][] }; result: unknown };

  listFrames: { args: None; result: { frames: FrameElement[] } };
  /** Hides secret fields, and all frames but these, until `showSecrets`. */
  hideSecrets: { args: { shown: number[]; print?: number }; result: unknown };
  /** Whether the secrets have stayed hidden since that print began. */
  endPrint: { args: { print: number }; result: { wasHidden: boolean } };
  /** Finding the scrolled panes goes through every element. */
  measure: { args: { ids: number[]; frames: number[]; withPanes: boolean }; result: Layout };

  prepare: {
    args: Link.Input;
    result: {
      reached?: Reached;
      before?: PageContents;
      plain?: string;
      onCanvas: boolean;
      holdsMore: boolean;
      aim: Aim;
    };
  };
  /** Carries a point of a child frame out into this document. */
  reachThrough: { args: { id: number; point: Point }; result: Reached };
  awaitFiles: { args: object; result: unknown };
  watch: {
    args: {
      options: Link.WatchOptions;
      /** Whether a link's new tab is left to the worker, and whether a script's or a form's is too. */
      divertsLinks: boolean;
      divertsWindows: boolean;
      /** Whether the page is asked before a link leaves it. */
      guardsWork: boolean;
      expires: number;
      label?: string;
    };
    result: unknown;
  };
  /** For trusted input it only readies the target, and says where the pointer is to go. */
  sendInput: {
    /** `isHeld`: the document must be holding its writes. `password` is the field whose saved one may be used. */
    args: Deadlines & { input: Link.Input; isHeld: boolean; password?: number };
    result: { result: Link.InputResult; point: Point; path?: Point[] };
  };
  /** Whether a saved password is still kept from the page, once that has had time to react. */
  autofillState: { args: None; result: { isLocked: boolean } };
  /** Refuses if a text's next key would go to another field. Gives the editing commands that the debugger must send with the key. */
  beforeKey: { args: { stroke?: Link.Stroke }; result: { commands: string[] } };
  leaveField: { args: Deadlines; result: unknown };
  /** Has the document log how it stands. With `looks`, it also tells what it sees. */
  survey: {
    /** `known` is the last of its facts that the worker has. Only the target's document is given `entered`. */
    args: { known: number; looks: boolean; afterFrame?: boolean; entered?: string };
    /** `links` are for the worker to open in new tabs. */
    result: {
      facts: PageFact[];
      links: string[];
      impact?: PageImpact;
      contents?: PageContents;
    };
  };
}

type PageHandlers = {
  [N in keyof PageCalls]: (args: PageCalls[N]['args']) => PageCalls[N]['result'] | Promise<PageCalls[N]['result']>;
};

/** The calls that end or soften something of ours in a page. They need no grant, and have no arguments or result. */
type TidyCall = 'release' | 'untrack' | 'unwatch' | 'park' | 'interrupt' | 'hush' | 'unlabel' | 'showSecrets';

/** What an event of the debugger's begins with in the page. */
type RealEvent = 'pointerdown' | 'keydown' | 'other';

interface PageCall {
  name: keyof PageCalls | TidyCall;
  /** JSON. */
  args: string;
  /** The origin that was admitted. */
  origin: string;
  /** Only this document may run it, so that no input lands in its successor. */
  doc?: number;
  /** Its origin has the permission `reveal`. */
  reveals?: boolean;
}

interface PageAnswer {
  doc: number;
  isTracked: boolean;
  /** For the worker alone, to redact them elsewhere. */
  secrets: string[];
  /** Those of them that an agent entered. */
  entered: string[];
  /** Keys and tokens that only their labels give away. */
  tokens: string[];
  /** JSON, less any `rows`, which are JSON already. */
  result?: string;
  rows?: string;
  refusal?: { code: Link.Code; message: string; facts: Partial<Link.Facts> };
}

/** In a frame, the point is in that frame's own coordinates. */
type Picked = Link.Picking | { frame: FrameElement; point: Point };

interface Deadlines {
  /** When the first event must have been sent, and the last. */
  startBy: number;
  expires: number;
}

/** A point at which input reaches a target. */
type Reached = Point & { scrolled: boolean };
/** Where a frame's own coordinates begin in its parent, and their scale. */
type FrameOrigin = Point & { scale: number };

/** A text comes with its comparison, in case the worker knows it for a secret. */
type PageContents = Exclude<Link.Contents, { kind: 'text' }> | { kind: 'text'; value: string; comparison: Comparison };
type PageImpact = Omit<Link.Impact, 'doc' | 'contents' | 'selection'> & {
  selection?: Omit<Link.TextSelection, 'text'> & { part?: Excerpt };
};
type Comparison = { equals: boolean; endsWith: boolean };

interface FrameElement {
  id: number;
  frameId?: number;
  src: string;
  url?: string;
  setting?: FrameSetting;
}

/** What a document cannot tell of its frame: whether a person sees that at all, and what it is drawn over. */
interface FrameSetting {
  isSeen: boolean;
  coats?: Coat[];
}

type ScrolledPane = Omit<Link.Scrolled, 'doc'>;

interface Layout {
  width: number;
  height: number;
  pageWidth: number;
  pageHeight: number;
  scrollX: number;
  scrollY: number;
  scrolled: ScrolledPane[];
  ratio: number;
  hidden: boolean;
  blanks: Bounds[];
  boxes: [number, Bounds][];
  frames: [number, FrameOrigin & { bounds: Bounds }][];
}

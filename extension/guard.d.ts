// Shapes of the guard, in the worker and in pages. Nothing here runs.

/** A name and a value, as a person is shown them. */
type Field = [string, string];

/** Something that is about to leave, as its page tells it. */
interface Write {
  kind: Link.HoldKind;
  /** `WebSocket` for a message. */
  method: string;
  url: string;
  /** Its body's media type, and the body as text or as a form's entries. */
  type?: string;
  text?: string;
  entries?: Field[];
  /** How many bytes of the body are in neither. */
  unshown?: number;
  /** The method that a header asks for in place of its own. */
  override?: string;
  /** It is a form in which an agent has entered something. */
  hasEntry?: boolean;
  /** The page had wrapped the function before we came, so its code runs after the approval. */
  isPatched?: boolean;
}

/** A write that the user always allows from a site. */
interface Allowance {
  site: string;
  method: string;
  address: string;
  /** The fields that name what it does, as `action=heartbeat`. */
  operation: string;
}

/** A pattern that finds an agent's text in an address. That of a link holds for every kind of request. */
interface Mark {
  pattern: string;
  isLink?: boolean;
}

/** An endpoint to which a page has a write that was not sent. */
interface Unsent {
  method: string;
  address: string;
  /** It came from a service worker or a shared worker. */
  isWorkers?: boolean;
  /** The user declined one or left it unanswered, and at which of the tab's steps they last declined. */
  isDeclined?: boolean;
  declinedAt?: number;
}

interface Guard {
  agent: string;
  phase: 'driven' | 'released' | 'returned';
  /** All of the tab's writes wait, and so do those of these hosts' workers and new tabs. */
  holds: boolean;
  hosts: string[];
  /** The origin of its page, and that page's host if it is not granted. */
  page?: string;
  strangeHost?: string;
  /** An agent has given input to this page, and the next page is on its way. */
  hasInput: boolean;
  isLeaving?: boolean;
  usedAt: number;
  /** Until when an input may be at work. */
  busyUntil: number;
  unsent: Unsent[];
  /** The values in those of its writes that the user did not let go. */
  refused: string[];
}

type GuardedTab = Tab & { guard: Guard };

interface GuardHooks {
  log(tab: Tab, tell: (job: Job) => Link.Happening, trace?: Link.Trace): void;
  /** The user has approved something of the running action's. */
  resume(tab: Tab, isLoad: boolean): void;
  takeBack(tab: Tab): void;
  /** The guards have changed, so other events may be of use. */
  listen(): void;
}

/** Why the user is asked. */
interface Asking {
  write: Write;
  /** The origin of the document that it comes from. */
  page?: string;
  trace?: Link.Trace;
  /** It would take an agent's text to an ungranted site, or could take what was read on these private ones. */
  leak?: 'ungranted' | string[];
  /** The page has just had real input. */
  isPersons?: boolean;
  isWorkers?: boolean;
}

/** What the prompt shows of it. */
interface Proposal extends Pick<Write, 'kind' | 'method' | 'isPatched'>, Pick<Asking, 'leak'> {
  id: number;
  /** Those of one action have the same. */
  group: string;
  tab: string;
  agent: string;
  site: string;
  address: string;
  fields: Field[];
  /** What the agent did, each with any text that it entered. */
  steps: Field[];
  /** What it pressed on the way there. */
  earlier: string[];
  /** No input of the agent's was traced to it. */
  isPages: boolean;
  allowance?: Allowance;
}

interface Receipt {
  time: string;
  site: string;
  agent: string;
  kind: 'read' | 'opened' | 'entered' | 'sent' | 'allowed' | 'approved' | 'repeatable' | 'declined' | 'dropped';
  text: string;
  fields: Field[];
}

// ---- Rules

type RuleCondition = Omit<chrome.declarativeNetRequest.RuleCondition, `${string}${'Types' | 'Methods'}`> &
  Partial<Record<'resourceTypes' | 'excludedResourceTypes' | 'requestMethods' | 'excludedRequestMethods', string[]>>;

interface Rule {
  priority: number;
  action: object;
  condition: RuleCondition;
}

/** A gap in the rules. It ends with a relay's write, or at an event of the browser's. */
interface Pass {
  condition: RuleCondition;
  /** It lets an agent's text through, but no write. */
  isForMarks?: boolean;
  mark?: string;
  relay?: Relay;
  id?: number;
  endsAt?: 'request' | 'answer' | 'commit';
  request?: { method: string; url: string };
  /** It ends with this tab's release. */
  tab?: Tab;
}

type Block = Pick<
  RequestEvent['details'],
  'tabId' | 'frameId' | 'url' | 'method' | 'type' | 'initiator' | 'originUrl'
> & {
  body?: Pick<Write, 'text' | 'entries' | 'unshown'>;
};

// ---- Pages

/** The worker's end of a document's page/hold/relay.js. */
interface Relay {
  port: chrome.runtime.Port;
  tabId: number;
  frameId: number;
  tab?: Tab;
  page?: string;
  /** Its mode as it was last told, and the proposal about each of its writes. */
  told?: string;
  asked: Map<number, number>;
}

interface HoldMode {
  /** Every write is held, or only those to these methods and addresses. */
  all: boolean;
  unsent: string[];
  /** A new socket needs a pass. */
  sockets: boolean;
  phase?: Guard['phase'];
  label?: { text: string; button?: string };
}

/** `mark` is the fragment that takes a request through the rules. */
type Ruling = { id: number; go: boolean; mark?: string; wasAsked?: boolean };
type ToRelay = { mode: HoldMode | null } | { id: number; isLogged: true } | Ruling;
type FromRelay =
  | { id: number; write: unknown; trace?: Link.Trace; isPersons?: boolean }
  | { id: number; socket: string }
  | { done: number }
  | { takeBack: true }
  | { person: true };

/** One thing that the page's world holds. */
interface Ticket {
  /** Resolves to the fragment to send it with, or to null if it must not go. */
  ask(what: { write: Write } | { socket: string }): Promise<string | null>;
  /** It has been sent and answered, or the page has given it up. */
  end(): void;
}

/** What page/hold/world/kit.js hands the other wrappers. */
interface HoldKit {
  /** Runs `install` once under this name, as soon as `isNeeded`. */
  add(name: string, isNeeded: () => boolean, install: () => void): void;
  mode(): Pick<HoldMode, 'all' | 'unsent' | 'sockets'>;
  holdsAny(): boolean;
  isHeld(method: string, url: string): boolean;
  /** To be called as the page's code runs, so that the write is traced to what led to it. */
  begin(): Ticket;
  /** Runs `work` once the relay is there. */
  whenRelayed(work: () => void): void;
  describe(body: Blob | ArrayBuffer | string, type?: string): Promise<Partial<Write>>;
  wrap(owner: Any, name: string, around: Around): void;
  replace(owner: Any, name: string, handler: ProxyHandler<Any>): void;
}

/** What the relay offers the other page scripts. */
declare var bridgeHold: { settle(): Promise<unknown>; stepAside(hides: boolean): void } | undefined;
/** The nodes that any of our scripts has put into the page. */
declare var bridgeInjected: WeakSet<Node> | undefined;

/** What the worker keeps of an input's target, for the prompt. */
interface Aim {
  target: number;
  form?: number;
  isSecret: boolean;
  password?: SavedPassword;
}

/** A password that the browser has filled in, and that an input would use. */
interface SavedPassword {
  field: number;
  /** The page cannot read it yet. */
  isLocked: boolean;
}

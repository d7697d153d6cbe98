// Generated from host/src/link by install-scripts/generate.sh.

declare namespace Link {
  interface Calls {
    status: { args: Status; result: BrowserStatus; needs: 'nothing'; sendsInput: false };
    reidentify: { args: Reidentify; result: Identity; needs: 'nothing'; sendsInput: false };
    configure: { args: Configure; result: Done; needs: 'nothing'; sendsInput: false };
    revoke: { args: Revoke; result: Revoked; needs: 'nothing'; sendsInput: false };
    stop: { args: Stop; result: Done; needs: 'nothing'; sendsInput: false };
    request: { args: Request; result: Granted; needs: 'running'; sendsInput: false };
    tabs: { args: Tabs; result: Listing; needs: 'running'; sendsInput: false };
    reserve: { args: Reserve; result: Numbers; needs: 'tab'; sendsInput: false };
    release: { args: Release; result: Done; needs: 'tab'; sendsInput: false };
    activate: { args: Activate; result: Done; needs: 'page'; sendsInput: false };
    beginHandover: { args: BeginHandover; result: Done; needs: 'ledPage'; sendsInput: false };
    renewHandover: { args: RenewHandover; result: Handover; needs: 'tab'; sendsInput: false };
    endHandover: { args: EndHandover; result: Done; needs: 'tab'; sendsInput: false };
    pick: { args: Pick; result: Picking; needs: 'page'; sendsInput: false };
    readPage: { args: ReadPage; result: Reading; needs: 'page'; sendsInput: false };
    query: { args: Query; result: Matches; needs: 'document'; sendsInput: false };
    inside: { args: Inside; result: Ids; needs: 'document'; sendsInput: false };
    detached: { args: Detached; result: Ids; needs: 'document'; sendsInput: false };
    shot: { args: Shot; result: Screenshot; needs: 'page'; sendsInput: false };
    print: { args: Print; result: Fetched; needs: 'page'; sendsInput: false };
    tools: { args: Tools; result: ToolList; needs: 'document'; sendsInput: false };
    fetchPdf: { args: FetchPdf; result: Fetched; needs: 'page'; sendsInput: false };
    fetchFile: { args: FetchFile; result: Fetched; needs: 'page'; sendsInput: false };
    readFile: { args: ReadFile; result: FileData; needs: 'page'; sendsInput: false };
    maskText: { args: MaskText; result: Masked; needs: 'page'; sendsInput: false };
    downloads: { args: Downloads; result: DownloadList; needs: 'page'; sendsInput: false };
    open: { args: Open; result: Opened; needs: 'url'; sendsInput: true };
    navigate: { args: Navigate; result: Done; needs: 'url' | 'openedPage'; sendsInput: true };
    traverse: { args: Traverse; result: Done; needs: 'page'; sendsInput: true };
    close: { args: Close; result: Closed; needs: 'openedPage'; sendsInput: true };
    beginAction: { args: BeginAction; result: Reading; needs: 'page'; sendsInput: false };
    findReceiver: { args: FindReceiver; result: Receiver; needs: 'page'; sendsInput: false };
    prepare: { args: Prepare; result: Prepared; needs: 'document'; sendsInput: false };
    stageFile: { args: StageFile; result: Done; needs: 'document'; sendsInput: false };
    sendInput: { args: SendInput; result: Sent; needs: 'page' | 'document'; sendsInput: true };
    readLog: { args: ReadLog; result: Log; needs: 'tab'; sendsInput: false };
    look: { args: Look; result: Looked; needs: 'page'; sendsInput: false };
    endAction: { args: EndAction; result: Done; needs: 'tab'; sendsInput: false };
    console: { args: Console; result: ConsoleLog; needs: 'page'; sendsInput: false };
    network: { args: Network; result: NetworkLog; needs: 'page'; sendsInput: false };
    sourceMap: { args: SourceMap; result: ScriptMap; needs: 'page'; sendsInput: false };
    styles: { args: Styles; result: Styled; needs: 'document'; sendsInput: false };
    emulate: { args: Emulate; result: Emulation; needs: 'page'; sendsInput: true };
    readEnvironment: { args: ReadEnvironment; result: Environment; needs: 'page'; sendsInput: false };
    mock: { args: Mock; result: MockList; needs: 'page'; sendsInput: true };
    mocks: { args: Mocks; result: MockList; needs: 'page'; sendsInput: false };
    eval: { args: Eval; result: Evaluated; needs: 'page'; sendsInput: true };
  }
  type CallName = keyof Calls;
  type Permission = 'read' | 'act' | 'upload' | 'inspect' | 'script' | 'propose' | 'reveal';
  type Setting = 'enabled' | 'debugger' | 'wake';
  type HandoverAnswer = 'done' | 'cancelled';
  type Section = 'head' | 'foot';
  /**
   * Why a request was refused. Codes are only ever added.
   */
  type Code =
    | 'not_connected'
    | 'not_granted'
    | 'stopped'
    | 'stale_ref'
    | 'stale_state'
    | 'covered'
    | 'disabled'
    | 'read_only'
    | 'not_visible'
    | 'wrong_target'
    | 'no_such_option'
    | 'no_such_tab'
    | 'not_found'
    | 'ambiguous'
    | 'busy'
    | 'too_large'
    | 'timeout'
    | 'unsupported'
    | 'unreadable'
    | 'dialog_open'
    | 'debugger_conflict'
    | 'bad_value'
    | 'usage'
    | 'unknown_method'
    | 'version_mismatch'
    | 'cancelled'
    | 'io'
    | 'unsaved_work'
    | 'internal';
  /**
   * Depth, id, role, name, flags and details.
   *
   * @minItems 6
   * @maxItems 6
   */
  type Row = [number, number, string, string, number, Details | null];
  type Way = 'back' | 'forward' | 'reload';
  /**
   * Auto-generated discriminant enum variants
   */
  type GestureKind =
    | ('click' | 'hover' | 'fill' | 'highlight' | 'type' | 'paste' | 'press' | 'focus' | 'upload')
    | 'toggle'
    | 'drag'
    | 'scroll'
    | 'seek'
    | 'select'
    | 'call';
  /**
   * What a page is to do to a target. extension/page/input/verbs.js has an entry for each.
   */
  type Gesture =
    | {
        kind: 'click';
        click: Click;
      }
    | {
        kind: 'toggle';
      }
    | {
        kind: 'hover';
      }
    | {
        kind: 'drag';
        side?: Side | null;
        /**
         * @minItems 2
         * @maxItems 2
         */
        by?: [number, number] | null;
      }
    | {
        kind: 'scroll';
        distance?: ScrollDistance | null;
      }
    | {
        kind: 'fill';
        text: string;
        /**
         * The passage that the text takes the place of, if not all.
         */
        replace?: string | null;
      }
    | {
        kind: 'highlight';
        words: string;
      }
    | {
        kind: 'seek';
        top?: number | null;
        left?: number | null;
      }
    | {
        kind: 'type';
        text: string;
        strokes: Stroke[];
      }
    | {
        kind: 'paste';
        text: string;
        html: boolean;
      }
    | {
        kind: 'press';
        stroke: Stroke;
      }
    | {
        kind: 'focus';
      }
    | {
        kind: 'select';
        picks: number[];
      }
    | {
        kind: 'upload';
        files: FileName[];
      }
    | {
        kind: 'call';
        tool: string;
        text: string;
      };
  type Side = 'before' | 'after';
  type ScrollDistance =
    | ('up' | 'down' | 'top' | 'bottom')
    | {
        pixels: number;
      };
  /**
   * Real input, which the worker sends through the debugger once the page has readied the target.
   */
  type DeviceInput =
    | {
        kind: 'click';
        click: Click;
      }
    | {
        kind: 'move';
      }
    | {
        kind: 'drag';
      }
    | {
        kind: 'text';
        text: string;
      }
    | {
        kind: 'keys';
        strokes: Stroke[];
      }
    | {
        kind: 'leaveField';
      };
  type Contents =
    | {
        kind: 'text';
        value: string;
      }
    | {
        kind: 'secret';
        equals: boolean;
        endsWith: boolean;
      }
    | {
        kind: 'checkable';
        checked?: boolean | null;
        radio: boolean;
      }
    | {
        kind: 'list';
        multiple: boolean;
        options: Choice[];
      }
    | {
        kind: 'passage';
        holds: boolean;
        line?: NumberedLine | null;
      };
  type FilesOutcome = 'refused' | 'held' | 'taken' | 'dropped';
  type Through =
    | ('input' | 'person' | 'page' | 'unknown')
    | 'pointerMove'
    | 'focus'
    | 'timer'
    | 'request'
    | 'message'
    | 'event'
    | 'keptTimer'
    | 'load'
    | 'style';
  type Happening =
    | {
        kind: 'began';
        lags: boolean;
      }
    | {
        kind: 'sent';
      }
    | {
        kind: 'interrupted';
      }
    | {
        kind: 'tookTab';
      }
    | {
        kind: 'located';
        place: Disclosed;
        navigation?: Navigation | null;
      }
    | {
        kind: 'opened';
        tab: Spawned;
      }
    | {
        kind: 'download';
        download: Download;
      }
    | {
        kind: 'dialog';
        dialog: Dialog;
      }
    | {
        kind: 'held';
        hold: Hold;
      }
    | {
        kind: 'decided';
        id: number;
        decision: Decision;
      }
    | {
        kind: 'requested';
        id: number;
        method: string;
        url: string;
        initiator?: string | null;
        resource: Resource;
        recurring: boolean;
      }
    | {
        kind: 'responded';
        id: number;
        response: TabResponse;
      }
    | {
        kind: 'askedPassword';
        id: number;
      }
    | {
        kind: 'ended';
        id: number;
        error?: string | null;
        aborted: boolean;
      }
    | {
        kind: 'mocked';
        id: number;
        wasRedirected: boolean;
      }
    | {
        kind: 'tool';
        state: ToolState;
        answer?: string | null;
      }
    | {
        kind: 'fetch';
        id: number;
        method: string;
        url: string;
        body?: number | null;
        opaque: boolean;
        keepalive: boolean;
      }
    | {
        kind: 'fetched';
        id: number;
        status?: number | null;
        complaint?: string | null;
        aborted: boolean;
      }
    | {
        kind: 'posted';
        id: number;
        toWorker: boolean;
      }
    | {
        kind: 'answered';
        id: number;
      }
    | {
        kind: 'ran';
      }
    | {
        kind: 'wrote';
      }
    | {
        kind: 'busy';
        timerMs?: number | null;
        animating: boolean;
        hidden: boolean;
      }
    | {
        kind: 'mutated';
        clock: number;
      }
    | {
        kind: 'scrolled';
      }
    | {
        kind: 'copied';
        text: string;
      }
    | {
        kind: 'routed';
      }
    | {
        kind: 'leaving';
      }
    | {
        kind: 'saving';
      }
    | {
        kind: 'threw';
        message?: string | null;
      }
    | {
        kind: 'popupBlocked';
        address: string;
      }
    | {
        kind: 'prompted';
        prompt: Prompt;
      }
    | {
        kind: 'promptAnswered';
        prompt: Prompt;
      };
  type DialogKind = 'alert' | 'confirm' | 'prompt' | 'beforeunload';
  type HoldKind = 'form' | 'request' | 'beacon' | 'message' | 'missed' | 'address' | 'entry' | 'signIn';
  type Decision = ('approved' | 'declined') | 'expired' | 'withdrawn' | 'unasked';
  type Resource = ('frame' | 'script' | 'other') | 'document' | 'data';
  type ToolState = ('running' | 'answered' | 'failed') | 'leftToUser';
  /**
   * What the browser asks the person, in its own window.
   */
  type Prompt = 'location' | 'notifications' | 'clipboard' | 'passkey' | 'camera' | 'screen' | 'print';
  type Exposure =
    | {
        kind: 'uncovered';
      }
    | {
        kind: 'covered';
        by: Selected;
        wholly: boolean;
      }
    | {
        kind: 'outOfView';
      }
    | {
        kind: 'hidden';
        by: Selected;
        style: string;
      };
  type Scheme = 'dark' | 'light';
  /**
   * What the gate checks before a call runs, and again before its result leaves. All but `Nothing` fail while agents
   * are stopped. `Act` is also met by `propose`. A call with gestures needs their permissions on its page and document too.
   */
  type Need =
    | {
        on: 'nothing';
      }
    | {
        on: 'running';
      }
    | {
        on: 'tab';
      }
    | {
        on: 'page';
        permission: Permission;
      }
    | {
        on: 'ledPage';
        permission: Permission;
      }
    | {
        on: 'openedPage';
        permission: Permission;
      }
    | {
        on: 'document';
        permission: Permission;
      }
    | {
        on: 'url';
        permission: Permission;
      };
  /**
   * What the extension says unasked.
   */
  type Notice =
    | (Greeting & {
        event: 'hello';
      })
    | {
        event: 'withdrawn';
        tab: string;
        error: Refusal;
      }
    | {
        event: 'closed';
        tab: string;
      }
    | {
        event: 'named';
        name?: string | null;
      }
    | {
        event: 'preferences';
        default?: DefaultHere | null;
      }
    | {
        event: 'chosen';
        command: ChoiceKind;
        site?: string | null;
        detail?: string | null;
      };
  /**
   * A part of what to try next.
   */
  type Phrase = string | Advice;
  /**
   * A command or option that a text recommends.
   */
  type Advice =
    | {
        kind: 'tabs';
      }
    | {
        kind: 'open';
        browser?: string | null;
      }
    | {
        kind: 'request';
        site?: string | null;
        permission?: Permission | null;
      }
    | {
        kind: 'observe';
        tab: string;
      }
    | {
        kind: 'shot';
        tab: string;
      }
    | {
        kind: 'reload';
        tab: string;
      }
    | {
        kind: 'activate';
        tab: string;
      }
    | {
        kind: 'network';
        tab: string;
      }
    | {
        kind: 'tools';
        tab: string;
      }
    | {
        kind: 'release';
        tab: string;
      }
    | {
        kind: 'close';
      }
    | {
        kind: 'help';
      }
    | {
        kind: 'doctor';
      }
    | {
        kind: 'option';
        name: string;
        value?: string | null;
      }
    | {
        kind: 'unknown';
      };
  /**
   * Which part of this profile agents use unless they name a browser.
   */
  type DefaultHere = 'tabs' | 'workbench' | 'neither';
  /**
   * Its name in the journal.
   */
  type ChoiceKind =
    'grant' | 'revoke' | 'deny' | 'undeny' | 'stop' | 'resume' | 'configure' | 'approve' | 'decline';
  /**
   * What the host says besides calls.
   */
  type HostNotice =
    | {
        welcome: boolean;
      }
    | {
        problem: string;
      }
    | {
        reload: string;
      }
    | {
        cancel: number;
      }
    | {
        activity: Activity;
      }
    | {
        feed: Activity[];
      }
    | {
        others: string[];
      }
    | {
        default: DefaultHere;
      };
  type Verdict = 'succeeded' | 'uncertain' | 'needs_human' | 'blocked';

  interface Status {}
  interface BrowserStatus {
    profile: string;
    browser: string;
    version: string;
    extensionVersion: string;
    name?: string | null;
    stopped: boolean;
    enabled: boolean;
    grants: GrantStatus[];
    denied: string[];
    abilities: string[];
    policyProblem?: string | null;
  }
  interface GrantStatus {
    site: string;
    permissions: Permission[];
    span: string;
  }
  /**
   * A copied profile finds its id taken, and takes a new one.
   */
  interface Reidentify {}
  interface Identity {
    profile: string;
  }
  /**
   * Names the profile, denies a site, or switches settings off.
   */
  interface Configure {
    name?: string | null;
    deny?: string | null;
    off: Setting[];
  }
  interface Done {}
  interface Revoke {
    site: string;
  }
  interface Revoked {
    /**
     * How many grants went.
     */
    removed: number;
    /**
     * A wider grant remains, so the site was put on the deny list.
     */
    denied: boolean;
  }
  interface Stop {}
  /**
   * Asks the user, and waits for the answer.
   */
  interface Request {
    site: string;
    permissions: Permission[];
    reason: string;
  }
  interface Granted {
    permissions: Permission[];
  }
  interface Tabs {
    embedded: boolean;
  }
  interface Listing {
    tabs: ListedTab[];
    ungranted: number;
    /**
     * Also of ungranted tabs, which an agent may still close by their names.
     */
    names: TabName[];
  }
  interface ListedTab {
    tab: string;
    name?: string | null;
    title: string;
    url: string;
    active: boolean;
  }
  interface TabName {
    tab: string;
    name: string;
    agent?: string | null;
  }
  /**
   * Reserves ref and state numbers, so that a restarted host reuses none.
   */
  interface Reserve {
    tab: string;
    count: Numbers;
  }
  /**
   * Counts of ref and state numbers.
   */
  interface Numbers {
    refs: number;
    states: number;
  }
  /**
   * Takes everything of ours out of a tab.
   */
  interface Release {
    tab: string;
  }
  interface Activate {
    tab: string;
  }
  /**
   * Tells the user that it is their turn, without taking the focus.
   */
  interface BeginHandover {
    tab: string;
    reason: string;
    isPick: boolean;
  }
  /**
   * Asks for the user's answer. `relabel` shows the label again, on whichever granted page the tab has.
   */
  interface RenewHandover {
    tab: string;
    relabel: boolean;
  }
  interface Handover {
    /**
     * False once the tab has been released.
     */
    isOpen: boolean;
    answer?: HandoverAnswer | null;
  }
  interface EndHandover {
    tab: string;
  }
  /**
   * Lets the user point at an element for a moment more of the handover.
   */
  interface Pick {
    tab: string;
  }
  interface Picking {
    element?: Selected | null;
    /**
     * The ids of the elements around it, the innermost first.
     */
    lineage: number[];
    isCancelled: boolean;
  }
  /**
   * An element, which need have no line in an observation.
   */
  interface Selected {
    key: NodeKey;
    selector: string;
    /**
     * Left, top, width and height.
     *
     * @minItems 4
     * @maxItems 4
     */
    bounds: [number, number, number, number];
  }
  /**
   * One node of one document.
   */
  interface NodeKey {
    doc: number;
    id: number;
  }
  /**
   * Reads every granted document of a tab. A hidden one is shown if it can be, or woken if `wake` or a setting says so.
   */
  interface ReadPage {
    tab: string;
    options: ReadOptions;
    wake: boolean;
  }
  /**
   * What to ask of a reading besides the tree.
   */
  interface ReadOptions {
    hrefs: boolean;
    /**
     * Report inline code, for Markdown.
     */
    prose: boolean;
    /**
     * Say which nodes are in the viewport, which takes measuring.
     */
    viewport: boolean;
    /**
     * Read the page as if the pointer were over all of it, to find what hovering shows.
     */
    hovered: boolean;
    /**
     * Say where the rows and cells are, for `table`.
     */
    layout: boolean;
    captcha?: CaptchaSelectors | null;
    /**
     * Abridge the reading, against the one with this serial if the worker still has that.
     */
    since?: number | null;
  }
  interface CaptchaSelectors {
    widgets: string;
    /**
     * The fields that hold a solved one's token.
     */
    solved: string;
  }
  interface Reading {
    /**
     * The top document first.
     */
    documents: DocReport[];
    refused: RefusedFrame[];
    hidden?: Hidden | null;
    abridged?: Abridged | null;
  }
  /**
   * One document's reading.
   */
  interface DocReport {
    doc: number;
    /**
     * The frame element that holds it.
     */
    owner?: NodeKey | null;
    /**
     * JSON text, which crosses the browser's processes much faster than objects do.
     */
    rows: string;
    url: string;
    title: string;
    loading: boolean;
    /**
     * A layer lies over all of its viewport.
     */
    modal?: boolean;
    /**
     * The limit that cut the reading short.
     */
    cut?: string | null;
    /**
     * How many passages were left out because no person could see them.
     */
    unseen?: number;
    /**
     * Its count of changes.
     */
    clock: number;
    /**
     * The sizes of its captcha widgets.
     */
    widgets: [number, number][];
    solved: boolean;
    /**
     * How many tools it offers, if it has WebMCP.
     */
    tools?: number | null;
    layout?: Layout | null;
  }
  interface Layout {
    places: Place[];
    panes: Pane[];
  }
  interface Place {
    id: number;
    x: number;
    y: number;
    width: number;
    height: number;
    parent: number;
    /**
     * Equal for elements of one tag and first class.
     */
    kind: number;
    isBold?: boolean;
    /**
     * Its lines run from right to left.
     */
    isReversed?: boolean;
    section?: Section | null;
    /**
     * The numbers that the page gives, from 1.
     */
    row?: number | null;
    column?: number | null;
    rowSpan?: number | null;
    columnSpan?: number | null;
    rowCount?: number | null;
    columnCount?: number | null;
    /**
     * The panes that move it.
     */
    down?: number | null;
    across?: number | null;
  }
  /**
   * An element that scrolls.
   */
  interface Pane {
    id: number;
    down: Axis;
    across: Axis;
  }
  interface Axis {
    /**
     * Where the pane begins.
     */
    start: number;
    /**
     * How far it is scrolled. That is negative from right to left.
     */
    offset: number;
    /**
     * How much it shows, and how much it holds.
     */
    size: number;
    length: number;
  }
  /**
   * A frame element whose document was not read.
   */
  interface RefusedFrame {
    owner: NodeKey;
    code: Code;
    site?: string | null;
    isPdf?: boolean;
  }
  /**
   * The tab is hidden, where many apps draw nothing.
   */
  interface Hidden {
    /**
     * It is not merely behind another tab: its window is covered, or is not the agents' to arrange.
     */
    isStuck: boolean;
    canWake: boolean;
  }
  /**
   * The top document's rows lack these many lines at each end, which an earlier reading has.
   */
  interface Abridged {
    /**
     * The worker's number for this reading.
     */
    serial: number;
    leading: number;
    trailing: number;
  }
  /**
   * What few nodes have. Rows are many, so a key is sent only where it applies.
   */
  interface Details {
    states?: string[];
    /**
     * States that only a class shows. They are guesses, and so no evidence for a verdict.
     */
    looks?: string[];
    /**
     * The colour of a swatch or a tile, as `#rrggbb`.
     */
    colour?: string | null;
    /**
     * A list that draws only some of its rows.
     */
    virtualized?: boolean;
    /**
     * How many rows it says that it has, less its header.
     */
    rowCount?: number | null;
    /**
     * A row's place on the screen among those of such a list, where the document has them in another order.
     */
    rank?: number | null;
    value?: string | null;
    secret?: boolean;
    /**
     * `password`, `new-password`, `code`, `card` or `username`.
     */
    purpose?: string | null;
    /**
     * The field lies in a layer over the page.
     */
    floating?: boolean;
    /**
     * A field that only its placeholder or title names.
     */
    unlabelled?: boolean;
    /**
     * A heading's level, or an ordered list's first number.
     */
    level?: number | null;
    href?: string | null;
    clues?: string | null;
    note?: string | null;
    /**
     * A control's visible words, where its name lacks them.
     */
    shows?: string | null;
    /**
     * Preformatted text.
     */
    verbatim?: boolean;
    /**
     * An option of a native select, chosen by label and not by ref.
     */
    native?: boolean;
  }
  interface Query {
    tab: string;
    doc: number;
    selector: string;
  }
  interface Matches {
    /**
     * Each match's id, then its ancestors'.
     */
    matches: number[][];
  }
  /**
   * The nodes of the last reading that lie inside an element.
   */
  interface Inside {
    tab: string;
    doc: number;
    id: number;
  }
  interface Ids {
    ids: number[];
  }
  /**
   * Those of these nodes that have left their document, `or_hidden` are not rendered.
   */
  interface Detached {
    tab: string;
    doc: number;
    ids: number[];
    orHidden: boolean;
  }
  interface Shot {
    tab: string;
    options: ShotOptions;
  }
  interface ShotOptions {
    full: boolean;
    /**
     * The longest edge, in pixels.
     */
    max: number;
    jpeg: boolean;
    target?: NodeKey | null;
    marks: ShotMark[];
  }
  interface ShotMark {
    node: NodeKey;
    label: string;
  }
  interface Screenshot {
    mime: string;
    width: number;
    height: number;
    /**
     * Base64.
     */
    data: string;
    frame: ShotFrame;
  }
  /**
   * How the pixels of a screenshot map to the page.
   */
  interface ShotFrame {
    doc: number;
    left: number;
    top: number;
    scale: number;
    /**
     * The viewport's.
     */
    width: number;
    scrolled: Scrolled[];
  }
  /**
   * The element of a document or a pane that is scrolled, and by how much.
   */
  interface Scrolled {
    doc: number;
    id: number;
    x: number;
    y: number;
  }
  /**
   * The worker keeps the PDF for `ReadFile`.
   */
  interface Print {
    tab: string;
    limit: number;
  }
  interface Fetched {
    file: number;
    size: number;
    mime: string;
    /**
     * The tab's.
     */
    title: string;
    url: string;
  }
  /**
   * The tools that one document offers through WebMCP.
   */
  interface Tools {
    tab: string;
    doc: number;
  }
  interface ToolList {
    /**
     * Absent if the document has no WebMCP.
     */
    tools?: ListedTool[] | null;
    origin: string;
  }
  interface ListedTool {
    name: string;
    description: string;
    inputSchema?: unknown;
  }
  /**
   * Fetches the PDF that a tab or one of its frames shows. The worker keeps a fetched file for `ReadFile`.
   */
  interface FetchPdf {
    tab: string;
    frame?: NodeKey | null;
    limit: number;
  }
  /**
   * Fetches the file behind a link or an image, or else the tab's own. Each address on the way needs the same permission.
   */
  interface FetchFile {
    tab: string;
    source?: NodeKey | null;
    limit: number;
  }
  interface ReadFile {
    tab: string;
    file: number;
    offset: number;
  }
  interface FileData {
    /**
     * A piece, in base64.
     */
    data: string;
  }
  /**
   * Masks the text of a fetched file, as every result is masked.
   */
  interface MaskText {
    tab: string;
    file: number;
    text: string;
  }
  interface Masked {
    text: string;
  }
  /**
   * Those that actions in this tab led to, the latest last.
   */
  interface Downloads {
    tab: string;
  }
  interface DownloadList {
    downloads: ListedDownload[];
  }
  interface ListedDownload {
    /**
     * For the host to open. It is absent unless the download is whole, and may be handed over.
     */
    path?: string | null;
    /**
     * As a verdict named it.
     */
    shownPath: string;
    mime: string;
    isWhole: boolean;
  }
  interface Open {
    url: string;
    name?: string | null;
    embedded: boolean;
    action: number;
    acceptDialogs: boolean;
  }
  interface Opened {
    tab: string;
  }
  interface Navigate {
    tab: string;
    url: string;
    wake: boolean;
    action: number;
    acceptDialogs: boolean;
  }
  interface Traverse {
    tab: string;
    way: Way;
    wake: boolean;
    action: number;
    acceptDialogs: boolean;
  }
  interface Close {
    tab: string;
    acceptDialogs: boolean;
  }
  interface Closed {
    /**
     * False if the page asks the user whether to leave.
     */
    closed: boolean;
  }
  /**
   * Shows, wakes and reads a tab. The gate sees the chords to come, so that it refuses one before any step is sent.
   */
  interface BeginAction {
    tab: string;
    wake: boolean;
    gestures: GestureKind[];
    chords: Stroke[];
    options: ReadOptions;
  }
  interface Stroke {
    key: string;
    code: string;
    keyCode: number;
    modifiers?: Modifiers;
  }
  interface Modifiers {
    altKey: boolean;
    ctrlKey: boolean;
    metaKey: boolean;
    shiftKey: boolean;
  }
  /**
   * Finds the document that has the focus, or a point of a screenshot.
   */
  interface FindReceiver {
    tab: string;
    at?: ShotPoint | null;
  }
  /**
   * A point of the viewport, which holds only while the page is as it was in the screenshot.
   */
  interface ShotPoint {
    point: Point;
    shot: ShotFrame;
    /**
     * It means the pane there, however far that has scrolled.
     */
    pane: boolean;
  }
  interface Point {
    x: number;
    y: number;
  }
  interface Receiver {
    doc: number;
    /**
     * In that document's viewport.
     */
    point?: Point | null;
  }
  /**
   * Checks an input's target, and scrolls it into reach.
   */
  interface Prepare {
    tab: string;
    doc: number;
    input: Input;
  }
  /**
   * One input, ready for a document.
   */
  interface Input {
    gesture: Gesture;
    target: Spot;
    destination?: Spot | null;
    waypoints: Spot[];
    /**
     * With `--trusted`, what is sent in place of the page's synthetic events.
     */
    trusted?: DeviceInput[] | null;
    unchanged?: Unchanged | null;
    /**
     * If there are any, the text is a secret, and only a document of one of these sites may get it.
     */
    secretFor: string[];
  }
  interface Click {
    right: boolean;
    /**
     * How many presses it has.
     */
    count: number;
    modifiers: Modifiers;
  }
  interface FileName {
    name: string;
    mime: string;
  }
  /**
   * A resolved target in a document: a node, a point, or with neither the focus.
   */
  interface Spot {
    id?: number | null;
    /**
     * The part of the node's text that was named.
     */
    words?: string | null;
    point?: Point | null;
    /**
     * Which of the places in it that have the words to highlight, from 1.
     */
    occurrence?: number | null;
  }
  /**
   * Nodes whose text must not have changed since the reading at the clock `since`.
   */
  interface Unchanged {
    nodes: number[];
    since: number;
  }
  interface Prepared {
    scrolled: boolean;
    /**
     * What the target holds, if the input is to change that.
     */
    before?: Contents | null;
    /**
     * The text of HTML that the host gave to be pasted.
     */
    plain?: string | null;
    onCanvas: boolean;
    /**
     * The target holds more than `before` tells: invisible characters, or what the browser has filled in.
     */
    holdsMore: boolean;
  }
  interface Choice {
    label: string;
    value: string;
    disabled: boolean;
    selected: boolean;
  }
  interface NumberedLine {
    number: number;
    text: string;
    /**
     * How many characters of it come before the passage.
     */
    column: number;
  }
  /**
   * With no piece, it begins a new upload.
   */
  interface StageFile {
    tab: string;
    doc: number;
    piece?: FilePiece | null;
  }
  interface FilePiece {
    /**
     * The file's place in the upload.
     */
    index: number;
    /**
     * Base64.
     */
    data: string;
    /**
     * Its place in the file.
     */
    number: number;
  }
  /**
   * With `watch`, it begins an action in the tab's log. Calls that take a `cursor` return the log after it.
   * `description` is for the user's prompts and receipts.
   */
  interface SendInput {
    tab: string;
    doc: number;
    input: Input;
    description?: string | null;
    watch?: WatchOptions | null;
    cursor: number;
  }
  /**
   * How a page is watched during one input.
   */
  interface WatchOptions {
    /**
     * The number by which the log will know the action.
     */
    action: number;
    spans: Spans;
    acceptDialogs: boolean;
    trusted: boolean;
    interceptPickers: boolean;
    /**
     * Moving the pointer is the input itself, and not only the way to its target.
     */
    movesAreInput: boolean;
  }
  /**
   * Those that the extension needs as things happen.
   */
  interface Spans {
    /**
     * Untraced code that runs this soon after the action's is of unknown descent. Any later is the page's.
     */
    justAfter: number;
    /**
     * The same, once the action has set a timer that cannot be followed.
     */
    afterKeptTimer: number;
    /**
     * What the browser does this soon after the action's code, such as scrolling, follows from it.
     */
    prompt: number;
    /**
     * For this long, untraced code is taken for that timer's.
     */
    keptTimer: number;
    /**
     * How long that timer, or another window's answer, is expected.
     */
    answer: number;
    /**
     * How long a worker's or a socket's message may be an answer.
     */
    slowAnswer: number;
    /**
     * A longer animation is not waited for.
     */
    animation: number;
    /**
     * A faster interval draws an animation, and is waited for until it is cleared.
     */
    frameInterval: number;
    /**
     * How long a tab is followed after an action.
     */
    aftermath: number;
  }
  interface Sent {
    result: InputResult;
    /**
     * As it stands a frame after the input.
     */
    log: Log;
  }
  /**
   * What the page said of the input itself.
   */
  interface InputResult {
    scroll?: ScrollPosition | null;
    files?: FilesOutcome | null;
  }
  interface ScrollPosition {
    top: number;
    range: number;
    /**
     * The target that was scrolled to is in the viewport now.
     */
    showsTarget: boolean;
  }
  /**
   * The facts after a cursor.
   */
  interface Log {
    facts: Fact[];
    cursor: number;
    /**
     * Some were dropped before they were read.
     */
    hasGap: boolean;
    now: number;
  }
  interface Fact {
    /**
     * Rises with each fact. A cursor is the last number that has been read.
     */
    number: number;
    /**
     * In milliseconds, by the browser's clock.
     */
    at: number;
    /**
     * The document that told it, unless the browser did.
     */
    doc?: number | null;
    trace: Trace;
    what: Happening;
  }
  /**
   * The way by which running code came about.
   */
  interface Trace {
    /**
     * The action whose input it began with, or else the latest one.
     */
    action: number;
    /**
     * Where it began, then each kind of link on the way.
     */
    through: Through[];
  }
  /**
   * An address if it is granted, else at most the site to ask for.
   */
  interface Disclosed {
    url?: string | null;
    site?: string | null;
  }
  /**
   * Its times count from the beginning of the action.
   */
  interface Navigation {
    atMs: number;
    pending: boolean;
    committedMs?: number | null;
    parsedMs?: number | null;
    loaded: boolean;
    error?: string | null;
  }
  interface Spawned {
    tab: string;
    /**
     * Since the action began.
     */
    atMs: number;
    loading: boolean;
    closed: boolean;
    place: Disclosed;
  }
  interface Download {
    id: number;
    state: string;
    path?: string | null;
    /**
     * In place of the path, the ungranted site that the file came from.
     */
    site?: string | null;
    error?: string | null;
  }
  interface Dialog {
    kind: DialogKind;
    text: string;
    accepted: boolean;
  }
  interface Hold {
    id: number;
    kind: HoldKind;
    method: string;
    /**
     * Where it is bound, without a query. Of an ungranted document's write, nothing is told.
     */
    place: Disclosed;
  }
  interface TabResponse {
    status: number;
    retryAfter?: string | null;
    /**
     * A header says that it is a bot challenge, a stream of events, open to other origins, or a file to save.
     */
    challenged: boolean;
    streams: boolean;
    shared: boolean;
    attachment: boolean;
  }
  /**
   * Answers as soon as there is a new fact, or after `wait_ms`.
   */
  interface ReadLog {
    tab: string;
    cursor: number;
    waitMs: number;
  }
  /**
   * Reads a tab during an action. The document that got the input also compares its field with the `entered` text.
   */
  interface Look {
    tab: string;
    options: ReadOptions;
    wake: boolean;
    entered?: string | null;
    cursor: number;
  }
  /**
   * Its parts are gathered in this order, so the log is never behind the reading.
   */
  interface Looked {
    reading: Reading;
    impacts: Impact[];
    log: Log;
  }
  interface Impact {
    doc: number;
    /**
     * How long it had been watched before the input.
     */
    watchedMs: number;
    marks: ChangeTraces[];
    /**
     * Through what a node that has no mark may have changed.
     */
    unmarked: Trace;
    /**
     * What the input's target holds now.
     */
    contents?: Contents | null;
    /**
     * The fields at which the browser stopped a form.
     */
    validation: Validation[];
    restyle?: Restyle | null;
    shift?: Shift | null;
    slide?: Slide | null;
    selection?: TextSelection | null;
    /**
     * The text of the editor that had the focus is formatted in another way.
     */
    reformatted?: boolean;
    focusMoved: boolean;
    caretMoved: boolean;
    /**
     * The target is a field, and has the focus.
     */
    fieldFocused: boolean;
    /**
     * The page cancelled the click that a box or a radio button got.
     */
    cancelled?: boolean;
  }
  /**
   * Rows of the readings before and after the input that were changed through the same traces.
   */
  interface ChangeTraces {
    traces: Trace[];
    /**
     * The page often changes their place by itself.
     */
    selfUpdating: boolean;
    /**
     * Those that were added, removed or altered, themselves or with what is around them.
     */
    nodes: number[];
    /**
     * Those inside which text changed.
     */
    reworded: number[];
  }
  interface Validation {
    id: number;
    message: string;
  }
  /**
   * How the markup of a clicked control differs both from before the press and from before the release.
   */
  interface Restyle {
    traces: Trace[];
    gained: Trait[];
    lost: Trait[];
    /**
     * Its computed style or its picture differs too.
     */
    shows: boolean;
  }
  /**
   * One class, one property of an inline style, or another attribute. `icon` stands for a picture inside.
   */
  interface Trait {
    name: string;
    value: string;
  }
  /**
   * How far a dragged target has moved and grown, in pixels, apart from scrolling.
   */
  interface Shift {
    traces: Trace[];
    x: number;
    y: number;
    width: number;
    height: number;
  }
  /**
   * A panel has come onto the screen, or left it.
   */
  interface Slide {
    traces: Trace[];
    /**
     * Its first row.
     */
    id: number;
    cameIn: boolean;
  }
  /**
   * Text is selected that was not.
   */
  interface TextSelection {
    characters: number;
    editable: boolean;
    /**
     * Absent if it may be a part of a secret.
     */
    text?: string | null;
  }
  /**
   * With `parked_ms`, the action stays open for that long, since the user is being asked.
   */
  interface EndAction {
    tab: string;
    cancelled: boolean;
    parkedMs?: number | null;
  }
  interface Console {
    tab: string;
  }
  interface ConsoleLog {
    recording: Recording;
    entries: ConsoleEntry[];
  }
  /**
   * What a tab's console and network logs share. Times are in milliseconds, by the browser's clock.
   */
  interface Recording {
    beganAt: number;
    now: number;
    /**
     * Its latest page loads.
     */
    loads: Load[];
    /**
     * How many entries the log had no room for.
     */
    dropped: number;
  }
  interface Load {
    /**
     * From 1.
     */
    number: number;
    at: number;
    /**
     * Absent if it is not granted.
     */
    url?: string | null;
  }
  interface ConsoleEntry {
    level: string;
    text: string;
    stamp: Stamp;
  }
  /**
   * When an entry came about, and in which code.
   */
  interface Stamp {
    at: number;
    load: number;
    /**
     * Rises with each new or changed entry.
     */
    serial: number;
    stack: CallSite[];
  }
  /**
   * A place in a script as it ran. Lines and columns count from 0.
   */
  interface CallSite {
    url: string;
    line: number;
    column: number;
    /**
     * The number of its script's source map.
     */
    map?: number | null;
  }
  /**
   * All requests, or the one whose number is `body`.
   */
  interface Network {
    tab: string;
    body?: number | null;
  }
  interface NetworkLog {
    recording: Recording;
    entries: NetworkEntry[];
    /**
     * Recording began with this call.
     */
    began: boolean;
  }
  interface NetworkEntry {
    number: number;
    method: string;
    url: string;
    kind: string;
    status?: number | null;
    error?: string | null;
    redirectedTo?: string | null;
    mocked: boolean;
    durationMs?: number | null;
    size?: number | null;
    stamp: Stamp;
    headers: [string, string][];
    sent?: string | null;
    received?: string | null;
  }
  interface SourceMap {
    tab: string;
    map: number;
  }
  interface ScriptMap {
    /**
     * A source map without its texts: each source is named by its place in `sources`. Empty if there is none.
     */
    json: string;
    sources: string[];
  }
  /**
   * Of an element, or without one of the page.
   */
  interface Styles {
    tab: string;
    doc: number;
    spot?: Spot | null;
  }
  interface Styled {
    element: Selected;
    /**
     * It stands for the page.
     */
    isRoot: boolean;
    styles: [string, string][];
    /**
     * The size that the page is laid out in.
     *
     * @minItems 2
     * @maxItems 2
     */
    viewport: [number, number];
    /**
     * Its inner size, and how far its content reaches beyond that.
     *
     * @minItems 2
     * @maxItems 2
     */
    inner: [number, number];
    /**
     * @minItems 2
     * @maxItems 2
     */
    overflow: [number, number];
    /**
     * Each with how far.
     */
    stickingOut: [Selected, number][];
    /**
     * How far it sticks out of its parent, sideways.
     */
    beyondParent: number;
    exposure: Exposure;
  }
  /**
   * Answers with all that is emulated now.
   */
  interface Emulate {
    tab: string;
    change: Emulation;
    reset: boolean;
  }
  /**
   * What is emulated in a tab. In a call, each part that is set replaces the tab's.
   */
  interface Emulation {
    screen?: Screen | null;
    scheme?: Scheme | null;
    reducedMotion: boolean;
    offline: boolean;
  }
  interface Screen {
    width: number;
    height: number;
    /**
     * Device pixels for each CSS pixel, or 0 for the real screen's.
     */
    ratio: number;
    /**
     * It has touch, and heeds the page's viewport tag.
     */
    isMobile: boolean;
  }
  interface ReadEnvironment {
    tab: string;
  }
  /**
   * What a page finds when it asks about its surroundings.
   */
  interface Environment {
    /**
     * @minItems 2
     * @maxItems 2
     */
    viewport: [number, number];
    /**
     * @minItems 2
     * @maxItems 2
     */
    screen: [number, number];
    /**
     * The width that it is laid out in.
     */
    layoutWidth: number;
    hasTouch: boolean;
    isDark: boolean;
    reducesMotion: boolean;
    isOffline: boolean;
  }
  /**
   * Sets the mock with this pattern and method, or without an answer ends those that fit.
   */
  interface Mock {
    tab: string;
    pattern?: string | null;
    method?: string | null;
    answer?: MockAnswer | null;
  }
  interface MockAnswer {
    /**
     * Absent for a network error.
     */
    status?: number | null;
    mime: string;
    /**
     * Base64.
     */
    body: string;
  }
  interface MockList {
    mocks: ListedMock[];
    /**
     * How many the call ended.
     */
    ended: number;
  }
  interface ListedMock {
    pattern: string;
    method?: string | null;
    status?: number | null;
    uses: number;
  }
  interface Mocks {
    tab: string;
  }
  interface Eval {
    tab: string;
    script: string;
  }
  interface Evaluated {
    value?: unknown;
    thrown?: string | null;
  }
  interface CallMessage {
    id: number;
    operation: string;
    args: unknown;
    agent: string;
    timeoutMs: number;
  }
  /**
   * Unknown fields are allowed, so that an extension of any version is told that it does not match.
   */
  interface Greeting {
    link: number;
    version: string;
    /**
     * Which unpacked copy is running. A store's build has none.
     */
    build?: string | null;
    launch?: string | null;
    profile: string;
    name?: string | null;
    browser: string;
    run: string;
  }
  /**
   * A call's error, as the extension sends it.
   */
  interface Refusal {
    code: Code;
    message: string;
    next: Phrase[];
    facts: Facts;
  }
  /**
   * What the extension knows about an error.
   */
  interface Facts {
    noInputSent: boolean;
    /**
     * The message is about a target, and needs its name put before it.
     */
    aboutTarget: boolean;
    /**
     * The document went away.
     */
    pageLeft: boolean;
    /**
     * The target changed after it was read, so reading it again may do.
     */
    targetChanged: boolean;
    /**
     * The target is no native list, but has a closed list of links beside it.
     */
    opensList: boolean;
    /**
     * The target is drawn where no scrolling brings it into view.
     */
    isOutOfReach: boolean;
    /**
     * The tab shows a PDF.
     */
    isPdf: boolean;
    /**
     * Where a passage stands that should stand once.
     */
    lines?: NumberedLine[] | null;
    cover?: Cover | null;
    dialog?: OpenDialog | null;
  }
  /**
   * The element that lies over a target.
   */
  interface Cover {
    doc: number;
    /**
     * Its id, then its ancestors'.
     */
    lineage: number[];
    /**
     * Its first text node.
     */
    text?: number | null;
  }
  /**
   * A dialog that blocks a tab.
   */
  interface OpenDialog {
    kind: string;
    text: string;
  }
  /**
   * A journal entry, for the feed.
   */
  interface Activity {
    time: string;
    agent: string;
    command: string;
    site?: string | null;
    target?: string | null;
    verdict?: Verdict | null;
    error?: Code | null;
  }
}

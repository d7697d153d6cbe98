//! Every call to the extension: its arguments, its result, what it needs, and whether it sends input.
//! install-scripts/generate.sh turns this into extension/link.d.ts and the table that the gate enforces.

use bridge_protocol::{Permission, Setting};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Serialize, de::DeserializeOwned};

use super::{inspection::*, results::*};
use crate::{
    action::{
        facts::Log,
        input::{Point, Spot, WatchOptions},
        keys::Stroke,
        verbs::{GestureKind, Input},
    },
    page::{reading::Reading, tree::Key},
};

/// What the gate checks before a call runs, and again before its result leaves. All but `Nothing` fail while agents
/// are stopped. `Act` is also met by `propose`. A call with gestures needs their permissions on its page and document too.
#[derive(Serialize, JsonSchema)]
#[serde(tag = "on", content = "permission", rename_all = "camelCase")]
pub enum Need {
    /// The call touches no page, and cannot widen access.
    Nothing,
    /// Whatever the call tells of a page is admitted item by item.
    Running,
    /// The same, and `tab` is open.
    Tab,
    /// The permission on the page that `tab` shows.
    Page(Permission),
    /// The same, unless an agent's action took the tab there: signing in often passes an ungranted site.
    LedPage(Permission),
    /// The same, but only in a tab that this agent opened, which it may always close or move on.
    OpenedPage(Permission),
    /// The permission on the document `doc` of `tab`.
    Document(Permission),
    /// The permission on the site of `url`.
    Url(Permission),
}

/// How a call differs from one that only reads.
#[derive(PartialEq)]
pub enum Trait {
    /// It may change a page, so an error after it began does not mean that nothing happened.
    SendsInput,
    /// Its result is requests or logs, where a secret may be known only by its name.
    Traffic,
    /// It would get in the way of a person who is working in the tab, so the gate has it wait for them.
    Disturbs,
}

pub trait Call: Serialize {
    type Result: DeserializeOwned;
    const TYPE_NAME: &str;
    const TRAITS: &[Trait];

    fn name() -> String {
        Self::TYPE_NAME[..1].to_lowercase() + &Self::TYPE_NAME[1..]
    }
}

/// One call, for the generator.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Declaration {
    name: String,
    args: Schema,
    result: Schema,
    needs: Vec<Need>,
    sends_input: bool,
    is_traffic: bool,
    disturbs: bool,
}

macro_rules! calls {
    ($(
        $(#[$doc:meta])*
        $name:ident { $($field:ident: $type:ty),* } -> $result:ty, needs [$($need:expr),+] $(, $trait:ident)*;
    )*) => {
        $(
            $(#[$doc])*
            #[derive(Serialize, JsonSchema)]
            #[serde(rename_all = "camelCase")]
            pub struct $name { $(pub $field: $type),* }

            impl Call for $name {
                type Result = $result;
                const TYPE_NAME: &str = stringify!($name);
                const TRAITS: &[Trait] = &[$(Trait::$trait),*];
            }
        )*

        pub fn declarations(generator: &mut SchemaGenerator) -> Vec<Declaration> {
            use {Need::*, Permission::*};
            vec![$(Declaration {
                name: $name::name(),
                args: generator.subschema_for::<$name>(),
                result: generator.subschema_for::<$result>(),
                needs: vec![$($need),+],
                sends_input: $name::TRAITS.contains(&Trait::SendsInput),
                is_traffic: $name::TRAITS.contains(&Trait::Traffic),
                disturbs: $name::TRAITS.contains(&Trait::Disturbs),
            }),*]
        }
    };
}

calls! {
    Status {} -> BrowserStatus, needs [Nothing];
    /// A copied profile finds its id taken, and takes a new one.
    Reidentify {} -> Identity, needs [Nothing];
    /// Names the profile, denies a site, or switches settings off.
    Configure { name: Option<String>, deny: Option<String>, off: Vec<Setting> } -> Done, needs [Nothing];
    Revoke { site: String } -> Revoked, needs [Nothing];
    Stop {} -> Done, needs [Nothing];
    /// Asks the user, and waits for the answer.
    Request { site: String, permissions: Vec<Permission>, reason: String } -> Granted, needs [Running];

    Tabs { embedded: bool } -> Listing, needs [Running];
    /// Reserves ref and state numbers, so that a restarted host reuses none.
    Reserve { tab: String, count: Numbers } -> Numbers, needs [Tab];
    /// Takes everything of ours out of a tab.
    Release { tab: String } -> Done, needs [Tab];
    Activate { tab: String } -> Done, needs [Page(Act)];
    /// Tells the user that it is their turn, without taking the focus.
    BeginHandover { tab: String, reason: String, is_pick: bool } -> Done, needs [LedPage(Read)];
    /// Asks for the user's answer. `relabel` shows the label again, on whichever granted page the tab has.
    RenewHandover { tab: String, relabel: bool } -> Handover, needs [Tab];
    EndHandover { tab: String } -> Done, needs [Tab];
    /// Lets the user point at an element for a moment more of the handover.
    Pick { tab: String } -> Picking, needs [Page(Read)];

    /// Reads every granted document of a tab. A hidden one is shown if it can be, or woken if `wake` or a setting says so.
    ReadPage { tab: String, options: ReadOptions, wake: bool } -> Reading, needs [Page(Read)];
    Query { tab: String, doc: u64, selector: String } -> Matches, needs [Document(Read)];
    /// The nodes of the last reading that lie inside an element.
    Inside { tab: String, doc: u64, id: u32 } -> Ids, needs [Document(Read)];
    /// Those of these nodes that have left their document, `or_hidden` are not rendered.
    Detached { tab: String, doc: u64, ids: Vec<u32>, or_hidden: bool } -> Ids, needs [Document(Read)];
    Shot { tab: String, options: ShotOptions } -> Screenshot, needs [Page(Read)];
    /// The worker keeps the PDF for `ReadFile`.
    Print { tab: String, limit: usize } -> Fetched, needs [Page(Read)], Disturbs;
    /// The tools that one document offers through WebMCP.
    Tools { tab: String, doc: u64 } -> ToolList, needs [Document(Read)];

    /// Fetches the PDF that a tab or one of its frames shows. The worker keeps a fetched file for `ReadFile`.
    FetchPdf { tab: String, frame: Option<Key>, limit: usize } -> Fetched, needs [Page(Read)];
    /// Fetches the file behind a link or an image, or else the tab's own. Each address on the way needs the same permission.
    FetchFile { tab: String, source: Option<Key>, limit: usize } -> Fetched, needs [Page(Act)];
    ReadFile { tab: String, file: u32, offset: u64 } -> FileData, needs [Page(Read)];
    /// Masks the text of a fetched file, as every result is masked.
    MaskText { tab: String, file: u32, text: String } -> Masked, needs [Page(Read)];
    /// Those that actions in this tab led to, the latest last.
    Downloads { tab: String } -> DownloadList, needs [Page(Act)];

    Open { url: String, name: Option<String>, embedded: bool, action: u32, accept_dialogs: bool } -> Opened, needs [Url(Act)], SendsInput;
    Navigate { tab: String, url: String, wake: bool, action: u32, accept_dialogs: bool } -> Done, needs [Url(Act), OpenedPage(Act)], SendsInput, Disturbs;
    Traverse { tab: String, way: Way, wake: bool, action: u32, accept_dialogs: bool } -> Done, needs [Page(Act)], SendsInput, Disturbs;
    Close { tab: String, accept_dialogs: bool } -> Closed, needs [OpenedPage(Act)], SendsInput, Disturbs;

    /// Shows, wakes and reads a tab. The gate sees the chords to come, so that it refuses one before any step is sent.
    BeginAction { tab: String, wake: bool, gestures: Vec<GestureKind>, chords: Vec<Stroke>, options: ReadOptions } -> Reading, needs [Page(Read)], Disturbs;
    /// Finds the document that has the focus, or a point of a screenshot.
    FindReceiver { tab: String, at: Option<ShotPoint> } -> Receiver, needs [Page(Act)];
    /// Checks an input's target, and scrolls it into reach.
    Prepare { tab: String, doc: u64, input: Input } -> Prepared, needs [Document(Read)], Disturbs;
    /// With no piece, it begins a new upload.
    StageFile { tab: String, doc: u64, piece: Option<FilePiece> } -> Done, needs [Document(Upload)];
    /// With `watch`, it begins an action in the tab's log. Calls that take a `cursor` return the log after it.
    /// `description` is for the user's prompts and receipts.
    SendInput { tab: String, doc: u64, input: Input, description: Option<String>, watch: Option<WatchOptions>, cursor: u64 } -> Sent, needs [Page(Read), Document(Read)], SendsInput;
    /// Answers as soon as there is a new fact, or after `wait_ms`.
    ReadLog { tab: String, cursor: u64, wait_ms: u64 } -> Log, needs [Tab];
    /// Reads a tab during an action. The document that got the input also compares its field with the `entered` text.
    Look { tab: String, options: ReadOptions, wake: bool, entered: Option<String>, cursor: u64 } -> Looked, needs [Page(Read)];
    /// With `parked_ms`, the action stays open for that long, since the user is being asked.
    EndAction { tab: String, cancelled: bool, parked_ms: Option<u64> } -> Done, needs [Tab];

    Console { tab: String } -> ConsoleLog, needs [Page(Inspect)], Traffic;
    /// All requests, or the one whose number is `body`.
    Network { tab: String, body: Option<u32> } -> NetworkLog, needs [Page(Inspect)], Traffic;
    SourceMap { tab: String, map: u32 } -> ScriptMap, needs [Page(Inspect)];
    /// Of an element, or without one of the page.
    Styles { tab: String, doc: u64, spot: Option<Spot> } -> Styled, needs [Document(Inspect)];
    /// Answers with all that is emulated now.
    Emulate { tab: String, change: Emulation, reset: bool } -> Emulation, needs [Page(Inspect)], SendsInput, Disturbs;
    ReadEnvironment { tab: String } -> Environment, needs [Page(Read)];
    /// Sets the mock with this pattern and method, or without an answer ends those that fit.
    Mock { tab: String, pattern: Option<String>, method: Option<String>, answer: Option<MockAnswer> } -> MockList, needs [Page(Script)], SendsInput, Disturbs;
    Mocks { tab: String } -> MockList, needs [Page(Script)];
    Eval { tab: String, script: String } -> Evaluated, needs [Page(Script)], SendsInput, Disturbs;
}

/// What to ask of a reading besides the tree.
#[derive(Debug, Clone, Copy, Default, Serialize, JsonSchema)]
pub struct ReadOptions {
    pub hrefs: bool,
    /// Report inline code, for Markdown.
    pub prose: bool,
    /// Say which nodes are in the viewport, which takes measuring.
    pub viewport: bool,
    /// Read the page as if the pointer were over all of it, to find what hovering shows.
    pub hovered: bool,
    /// Say where the rows and cells are, for `table`.
    pub layout: bool,
    pub captcha: Option<CaptchaSelectors>,
    /// Abridge the reading, against the one with this serial if the worker still has that.
    pub since: Option<u32>,
}

#[derive(Debug, Clone, Copy, Serialize, JsonSchema)]
pub struct CaptchaSelectors {
    pub widgets: &'static str,
    /// The fields that hold a solved one's token.
    pub solved: &'static str,
}

#[derive(Serialize, JsonSchema)]
pub struct ShotOptions {
    pub full: bool,
    /// The longest edge, in pixels.
    pub max: u32,
    pub jpeg: bool,
    pub target: Option<Key>,
    pub marks: Vec<ShotMark>,
}

#[derive(Serialize, JsonSchema)]
pub struct ShotMark {
    pub node: Key,
    pub label: String,
}

/// A point of the viewport, which holds only while the page is as it was in the screenshot.
#[derive(Serialize, JsonSchema)]
pub struct ShotPoint {
    pub point: Point,
    pub shot: ShotFrame,
    /// It means the pane there, however far that has scrolled.
    pub pane: bool,
}

#[derive(Clone, Copy, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Way {
    Back,
    Forward,
    Reload,
}

#[derive(Serialize, JsonSchema)]
pub struct FilePiece {
    /// The file's place in the upload.
    pub index: usize,
    /// Base64.
    pub data: String,
    /// Its place in the file.
    pub number: usize,
}

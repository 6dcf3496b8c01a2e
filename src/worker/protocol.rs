//! Every message between the page and the worker. All log text in an answer is masked.

use js_sys::{Array, Uint8Array};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tfsift::view::body::BodyList;
use tfsift::view::changes::{Baseline, ChangeList};
use tfsift::view::detail::Detail;
use tfsift::view::errors::ErrorList;
use tfsift::view::http_traffic::TrafficList;
use tfsift::view::log::{Located, LogList, Target};
use tfsift::view::overview::{LogSummary, Overview};
use tfsift::view::profile::TimeSummary;
use tfsift::view::provider_registration::ProviderList;
use tfsift::view::ranking::RankingList;
use tfsift::view::resources::ResourceList;
use tfsift::view::runs::RunList;
use tfsift::view::share::{ShareChoices, ShareList};
use tfsift::view::suggestions::Suggestion;
use tfsift::view::timeline::{LaneList, Zoom};
use tfsift::view::units::Units;
use tfsift::view::verdict::Verdict;
use tfsift::view::{Copyable, Error, Exportable, Item, List, Reveal, Rows, Window};
use wasm_bindgen::{JsCast, JsValue};

/// Something that the page asks, tied to the type of its answer.
pub trait Question: Into<Request> + 'static {
    type Answer: Serialize + DeserializeOwned + 'static;
}

macro_rules! questions {
    ($($(#[$doc:meta])* $name:ident { $($field:ident: $type:ty),* } -> $answer:ty;)*) => {
        #[derive(Serialize, Deserialize)]
        pub enum Request {
            GetRows(AnyList, Window),
            $($name($name)),*
        }
        $(
            $(#[$doc])*
            #[derive(Clone, PartialEq, Serialize, Deserialize)]
            pub struct $name { $(pub $field: $type),* }

            impl Question for $name {
                type Answer = $answer;
            }

            impl From<$name> for Request {
                fn from(question: $name) -> Self {
                    Self::$name(question)
                }
            }
        )*
    };
}

macro_rules! lists {
    ($($list:ident),* $(,)?) => {
        #[derive(Serialize, Deserialize)]
        #[expect(clippy::enum_variant_names, reason = "each is named after its type")]
        pub enum AnyList { $($list($list)),* }

        impl AnyList {
            /// The encoded answer to `GetRows`.
            pub async fn rows(&self, from: &mut impl RowSource, window: &Window) -> Result<Vec<u8>, Error> {
                match self { $(Self::$list(list) => Ok(encode(&from.rows(list, window).await?))),* }
            }
        }

        $(impl From<$list> for AnyList {
            fn from(list: $list) -> Self {
                Self::$list(list)
            }
        })*
    };
}

questions! {
    /// The files travel as the message's attachment. `members` has the choice for each zip archive so far.
    /// A log to compare with opens on its run that is most like `run` of the main log.
    /// When the main log is extended, `selections` are found again in it.
    Open { purpose: Purpose, members: Vec<Option<usize>>, run: usize, selections: Vec<(usize, Item)> } -> Opened;
    IsOwnConsole { addresses: Vec<u64> } -> Option<bool>;
    GetOverview { run: usize } -> Overview;
    GetDetail { run: usize, item: Item, baseline: Option<Baseline> } -> Detail;
    GetExtent { run: usize, item: Item } -> Option<Zoom>;
    GetTimeSummary { run: usize } -> Option<TimeSummary>;
    Locate { list: LogList, target: Target } -> Located;
    /// Does now what the first `Complete` would, so that the first search need not wait for it.
    PrepareToComplete { run: usize } -> ();
    Complete { run: usize, query: String } -> Vec<Suggestion>;
    SetRevealed { change: Reveal } -> ();
    GetText { run: usize, what: Copyable, choices: ShareChoices } -> String;
    /// The file comes back in `Reply::Chunk`s.
    Export { run: usize, what: Exportable, choices: ShareChoices } -> ();
    /// The same for each of the open files, one after another.
    ExportFiles { choices: ShareChoices } -> Vec<ExportedFile>;
    /// The files, as they are now, are attached. The largest comes first.
    Refresh { run: usize, selection: Option<Item>, has_changed: bool, update: Option<ListUpdate> } -> Refreshed;
    /// Stops an export, or a reading that leaves the open log as it is.
    Cancel {} -> ();
}

lists! {
    BodyList, ChangeList, ErrorList, LaneList, LogList, ProviderList, RankingList, ResourceList, RunList,
    ShareList, TrafficList,
}

/// Asking again while `Rows::is_partial` is what drives a search on.
pub struct GetRows<L> {
    pub list: L,
    pub window: Window,
}

impl<L: List + Into<AnyList>> Question for GetRows<L> {
    type Answer = Rows<L::Row>;
}

impl<L: Into<AnyList>> From<GetRows<L>> for Request {
    fn from(question: GetRows<L>) -> Self {
        Self::GetRows(question.list.into(), question.window)
    }
}

pub trait RowSource {
    async fn rows<L: List>(&mut self, list: &L, window: &Window) -> Result<Rows<L::Row>, Error>;
}

/// What files are opened for.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Purpose {
    /// To take the place of whatever is open. The worker is a new one.
    Replace,
    /// The open log's own files and more, such as its console output.
    Extend,
    Compare,
}

#[derive(Serialize, Deserialize)]
pub struct MainLog {
    pub summary: LogSummary,
    /// Of its main run, so that the first screen needs no second trip.
    pub overview: Overview,
    pub wasm_bytes: u64,
    /// For each of the `selections` that it was opened with: its run, what it was, and what it is now.
    pub carried: Vec<(usize, Item, Option<Item>)>,
}

#[derive(Serialize, Deserialize)]
pub enum Opened {
    Main(Box<MainLog>),
    /// With the run to compare with.
    Other {
        summary: LogSummary,
        run: usize,
    },
    /// A zip archive holds several files, of which one must be chosen.
    Members(Vec<Member>),
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Member {
    pub name: String,
    pub size: u64,
    /// Unknown for the rest of an archive, once much of it has proved to be no log.
    pub holds_log: Option<bool>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    pub done: u64,
    pub total: u64,
    /// Only reading counts entries, and then `done` is in bytes.
    pub entries: Option<u64>,
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    /// The encoded answer to the question with this id, or a message for the user.
    Answer(u32, Result<Vec<u8>, String>),
    Progress(Progress),
    /// The next part of the export with this id is attached.
    Chunk(u32),
    /// The worker cannot go on, and why.
    Crashed(String),
}

#[derive(Serialize, Deserialize)]
pub struct ExportedFile {
    pub name: String,
    pub bytes: u64,
}

/// The user's wish for lists that are as new as the verdict.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ListUpdate {
    /// What was pressed in the verdict, and is to be done once the lists have its item.
    pub then: Option<tfsift::view::Action>,
}

#[derive(Serialize, Deserialize)]
pub enum Refreshed {
    /// Ask again at once. This share of the file has been read.
    Behind(f64),
    /// The lists stay as they are.
    Same {
        is_running: bool,
        /// How much of the file's end the verdict covers and the lists do not.
        unlisted_bytes: u64,
        verdict: Box<Verdict>,
        units: Option<Units>,
    },
    Grown(Box<Grown>),
    /// The file is another log now, and must be opened as one.
    Replaced,
}

#[derive(Serialize, Deserialize)]
pub struct Grown {
    pub is_running: bool,
    pub summary: LogSummary,
    /// Of the run to show now.
    pub overview: Overview,
    pub selection: Option<Item>,
    /// `ListUpdate::then`, in the new numbers.
    pub then: Option<tfsift::view::Action>,
}

/// In place of the browser's `NotReadableError`.
pub const FILE_CHANGED: &str = "it is not as it was when it was chosen";

pub const OUT_OF_MEMORY: &str = "it probably ran out of memory";

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).expect("protocol types serialise")
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> T {
    postcard::from_bytes(bytes).expect("both ends are the same build")
}

/// A message for `postMessage`, with whatever must stay a JavaScript object.
pub fn pack(message: &impl Serialize, attachment: &JsValue) -> Array {
    Array::of2(&Uint8Array::from(&encode(message)[..]), attachment)
}

pub fn unpack<T: DeserializeOwned>(message: JsValue) -> (T, JsValue) {
    let parts: Array = message.unchecked_into();
    (decode(&parts.get(0).unchecked_into::<Uint8Array>().to_vec()), parts.get(1))
}

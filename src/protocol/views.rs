//! The parts of the screen that are not lists.

use tfsift::{EntryId, Millis};

use super::{Action, ListKind, Rich, Tone, shared};

shared! {
    #[derive(Copy, Default)]
    pub struct Progress {
        pub done: u64,
        pub total: u64,
        /// Only reading counts entries, and then `done` is in bytes.
        pub entries: Option<u64>,
    }

    pub enum Opened {
        /// With the overview of its main run, so that the first screen needs no second trip.
        Log(Summary, Box<Overview>),
        /// A zip archive holds several files, of which one must be chosen.
        Members(Vec<Member>),
    }

    pub struct Member {
        pub name: String,
        pub size: u64,
    }

    pub struct Summary {
        pub name: String,
        pub bytes: u64,
        pub entries: u64,
        pub runs: usize,
        pub main_run: usize,
        pub secrets: usize,
        pub wasm_bytes: u64,
    }

    pub struct Overview {
        pub run: usize,
        /// The outcome, the time, the versions and the count of resources.
        pub outcome: Rich,
        pub notices: Vec<Rich>,
        /// Most important first. The first is the verdict, so there is always one.
        pub findings: Vec<Finding>,
        pub more_findings: usize,
        /// What the log lacks that would have said more.
        pub gap: Rich,
        pub errors: Section,
        pub traffic: Section,
        pub resources: Section,
        pub providers: Section,
        /// The length of the timeline.
        pub duration_ms: Option<Millis>,
        pub has_level: [bool; 5],
        /// For each of `traffic::QUICK_FILTERS`, how many calls it lists.
        pub quick_counts: Vec<usize>,
    }

    pub struct Section {
        pub story: Rich,
        /// Why it has no rows, if it has none.
        pub why_empty: Option<Rich>,
        pub starts_open: bool,
    }

    #[derive(Default)]
    pub struct Finding {
        pub title: Rich,
        pub tone: Tone,
        pub explanation: Rich,
        pub evidence: Vec<Evidence>,
        /// Errors that only followed from it.
        pub victims: Vec<Rich>,
        pub next: Rich,
        pub remedy: Rich,
        pub buttons: Vec<Button>,
    }

    pub struct Evidence {
        pub label: Rich,
        pub action: Action,
        pub line: String,
        pub entry: EntryId,
    }

    pub struct Button {
        pub label: String,
        pub action: Action,
    }

    #[derive(Default)]
    pub struct Detail {
        pub title: Rich,
        pub facts: Vec<(String, Rich)>,
        pub buttons: Vec<Button>,
        pub blocks: Vec<Block>,
    }

    pub struct Block {
        pub heading: String,
        pub content: Content,
    }

    pub enum Content {
        Code(Rich),
        /// Code that stays closed until asked for.
        Folded(Rich),
        Lines(Vec<Rich>),
        /// A body, with its number of lines and the way to copy it.
        Tree(ListKind, usize, Action),
    }

    pub struct Suggestion {
        pub label: String,
        pub hint: String,
        /// The whole query, with the suggestion taken.
        pub query: String,
    }
}

impl Button {
    pub fn new(label: impl Into<String>, action: Action) -> Self {
        Self { label: label.into(), action }
    }
}

//! Styled text, and what can be selected or done from it.

use tfsift::EntryId;

use super::{List, shared};

pub type Rich = Vec<Piece>;

shared! {
    #[derive(Default)]
    pub struct Piece {
        pub text: String,
        pub look: Look,
        pub tone: Tone,
        pub is_match: bool,
        pub action: Option<Action>,
    }

    #[derive(Copy, Default)]
    pub enum Look {
        #[default]
        Plain,
        Strong,
        Code,
        /// A field's or a header's name.
        Key,
        /// A number, `true`, `false` or `null`.
        Literal,
        Badge,
        /// A small remark, such as "×14 polls".
        Note,
        /// Stands in for a secret.
        Hidden,
        /// A secret that was asked for.
        Revealed,
        Added,
        Removed,
    }

    /// Colour means status.
    #[derive(Copy, Default)]
    pub enum Tone {
        #[default]
        Plain,
        Muted,
        Good,
        Warn,
        Bad,
    }

    /// What the detail pane can show. Indices point into the current run.
    #[derive(Copy)]
    pub enum Item {
        Entry(EntryId),
        Exchange(usize),
        /// Folded retries or polls.
        Call(usize),
        Resource(usize),
        Error(usize),
        Warning(usize),
        Harmless(usize),
        Provider(usize),
        /// A row of the comparison.
        Change(usize),
    }

    pub enum Action {
        Select(Item),
        ShowInLog(EntryId),
        FilterLog(String),
        FilterTraffic(String),
        PickRun(usize),
        Reveal(Reveal),
        Copy(Copyable),
        Save(Exportable),
        /// Switches between keeping and replacing one value in exports.
        ToggleKept(u64),
        /// Adds a string to the words that exports remove.
        AlsoRemove(String),
    }

    #[derive(Copy)]
    pub enum Reveal {
        /// Shows the secret with this fingerprint, or hides it again.
        Toggle(u64),
        All(bool),
    }

    pub enum Copyable {
        Curl(usize),
        /// The command or block that a finding offers.
        Remedy(usize),
        Body(usize, Side),
        Entry(EntryId),
        Markdown,
    }

    pub enum Exportable {
        Log,
        Resource(usize),
        Finding(usize),
        /// The entries that a Log view's filter lets through.
        Filtered(List),
        Entry(EntryId),
        Har,
        Markdown,
    }

    #[derive(Copy)]
    pub enum Side {
        Request,
        Response,
    }

    /// The choices made in the share dialog.
    #[derive(Default)]
    pub struct Sharing {
        pub kept: Vec<u64>,
        /// Words and `/patterns/` to remove too.
        pub extra: Vec<String>,
    }
}

impl Piece {
    /// For the product's own words. Text from a log goes through `Mask`.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub fn muted(text: impl Into<String>) -> Self {
        Self::new(text).tone(Tone::Muted)
    }

    pub fn look(self, look: Look) -> Self {
        Self { look, ..self }
    }

    pub fn tone(self, tone: Tone) -> Self {
        Self { tone, ..self }
    }

    pub fn action(self, action: Action) -> Self {
        Self { action: Some(action), ..self }
    }
}

//! Everything that can happen to the page.

use js_sys::Uint8Array;
use tfsift::EntryId;
use tfsift::view::changes::Baseline;
use tfsift::view::log::{Located, LogOptions};
use tfsift::view::overview::Overview;
use tfsift::view::{Action, Exportable, Item};
use web_sys::File;

use super::client::Client;
use super::download::Destination;
use super::{Files, Tab};
use crate::worker::protocol::{ExportedFile, GetText, Locate, Opened, Progress, Refresh, Refreshed};

#[derive(Clone, Copy, PartialEq)]
pub enum Dialog {
    Help,
    Runs,
    Share,
    Compare,
}

pub enum Msg {
    /// Files were dropped or pasted.
    Open(Files),
    OpenSample,
    OpenSlowSample,
    /// Shows the file picker.
    Pick,
    /// The same, for files to read together with the open log.
    PickMore,
    /// The file picker was closed, with these files or with none.
    Picked(Vec<File>),
    /// A member of an archive, or none for all that hold a log.
    ChooseMember(Option<usize>),
    /// The log that has been read is to replace the open one.
    Confirm,
    /// Whether the console output that has been read is of the open log, if that can be told.
    ConsoleJudged(Option<bool>),
    /// It is to join the open log.
    Join,
    Opened(Result<Opened, String>),
    Progress(Progress),
    Cancel,
    /// What was dropped cannot even be tried, and why.
    Refuse(String),
    Crashed(Client, Option<String>),
    Dragging(bool),
    Escape,
    Dialog(Option<Dialog>),
    /// Adds no step to the history, for moves made with the arrow keys.
    Glance(Item),
    /// Back or forward to this step of the history.
    Revisit(u64),
    /// News of a success, or of a failure.
    Toast(Result<String, String>),
    HideToast,
    /// The text that this question asked for is ready to be copied.
    Redacted(GetText, String),
    /// The answer to this question, or as much of it as one turn found.
    Located(Locate, Located),
    /// Opens these in place of the open log, whatever dialog is showing.
    Reopen(Vec<File>),
    Refreshed(Refresh, Refreshed),
    SavePage,
    /// The redacted files for a page have been written.
    FilesExported(Result<Vec<ExportedFile>, String>),
    SaveOfflineCopy,
    StartExport(Exportable, Destination),
    Chunk(u32, Uint8Array),
    Exported(Result<(), String>),
    Act(Action),
    Change(Change),
}

/// A change to the `State` alone.
pub enum Change {
    Tab(Tab),
    Run(usize),
    Deselect,
    Overview(Box<Overview>),
    TrafficQuery(String),
    LogQuery(String),
    LogOptions(LogOptions),
    /// Selects an entry and scrolls to it, leaving the filter as it is.
    Jump(EntryId),
    ExtraWords(Vec<String>),
    Compare(Baseline),
    /// Brings a followed log's lists up to its verdict, and then does this.
    UpdateLists(Option<Action>),
}

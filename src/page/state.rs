//! What the components share while a log is open, and every way to change it.

use std::rc::Rc;

use js_sys::Uint8Array;
use tfsift::EntryId;
use web_sys::File;
use yew::prelude::*;

use super::download::Destination;
use super::link::Link;
use crate::protocol::*;

#[derive(Clone, PartialEq)]
pub struct State {
    pub link: Link,
    pub send: Callback<Msg>,
    pub act: Callback<Action>,
    pub summary: Rc<Summary>,
    pub overview: Rc<Overview>,
    pub place: Place,
    pub traffic_query: AttrValue,
    pub log_query: AttrValue,
    pub log_options: LogOptions,
    /// The entry that the Log view should scroll to. The count makes each request a new one.
    pub jump: Option<(Item, u32)>,
    pub is_all_revealed: bool,
    /// Goes up whenever the same question would get a different answer, as when a secret is revealed.
    pub epoch: u32,
    pub sharing: Sharing,
    pub other: Option<Rc<Summary>>,
    pub comparison: Option<Comparison>,
}

/// What back and forward move between.
#[derive(Clone, Copy, PartialEq)]
pub struct Place {
    pub run: usize,
    pub tab: Tab,
    pub selection: Option<Item>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Tab {
    Overview,
    Timeline,
    Log,
    Compare,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Dialog {
    Help,
    Runs,
    Share,
    Compare,
}

pub enum Msg {
    Open(Vec<File>),
    OpenSample,
    /// Shows the file picker.
    Pick,
    ChooseMember(usize),
    Opened(Result<Opened, String>),
    Progress(Progress),
    Cancel,
    /// What was dropped cannot even be tried, and why.
    Refuse(String),
    Crashed(Option<String>),
    Dragging(bool),
    Escape,
    Dialog(Option<Dialog>),
    /// Adds no step to the history, for moves made with the arrow keys.
    Glance(Item),
    /// Back or forward to this step of the history.
    Revisit(usize),
    Toast(Option<Result<String, String>>),
    /// The text that this question asked for is ready to be copied.
    Redacted(GetText, String),
    /// The answer to this question, or as much of it as one turn found.
    Located(Locate, Located),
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
    Compare(Comparison),
}

impl State {
    pub fn list(&self, kind: ListKind, query: &str) -> List {
        List { kind, run: self.place.run, query: query.trim().into(), toggled: Vec::new() }
    }

    pub fn log_list(&self) -> List {
        self.list(ListKind::Log(self.log_options), &self.log_query)
    }

    /// A handler that sends the message made from its event.
    pub fn on<E: 'static>(&self, message: impl Fn(E) -> Msg + 'static) -> Callback<E> {
        self.send.reform(message)
    }

    pub fn changing<E: 'static>(&self, change: impl Fn(E) -> Change + 'static) -> Callback<E> {
        self.on(move |event| Msg::Change(change(event)))
    }

    /// Asks, and shows a failure as a toast.
    pub fn ask<Q: Question>(&self, question: Q, then: impl FnOnce(Q::Answer) + 'static) -> u32 {
        let send = self.send.clone();
        self.link.ask(question, move |answer| match answer {
            Ok(answer) => then(answer),
            Err(message) => send.emit(Msg::Toast(Some(Err(message)))),
        })
    }

    pub fn apply(&mut self, change: Change) {
        match change {
            Change::Tab(tab) => self.place.tab = tab,
            Change::Run(run) if run == self.place.run => {}
            Change::Run(run) => {
                self.place = Place { run, selection: None, ..self.place };
                (self.jump, self.log_options.pinned) = (None, None);
            }
            Change::Deselect => self.place.selection = None,
            Change::Overview(overview) => self.overview = overview.into(),
            Change::TrafficQuery(query) => self.traffic_query = query.into(),
            Change::LogQuery(query) => (self.log_query, self.log_options.pinned) = (query.into(), None),
            Change::LogOptions(options) => self.log_options = options,
            Change::Jump(entry) => {
                self.log_options.pinned = Some(entry);
                self.jump = Some((Item::Entry(entry), self.jump.map_or(0, |(_, count)| count + 1)));
                self.place.tab = Tab::Log;
                self.place.selection = Some(Item::Entry(entry));
            }
            Change::ExtraWords(words) => self.sharing.extra = words,
            Change::Compare(comparison) => {
                self.comparison = Some(comparison);
                self.epoch += 1;
                self.place = Place { tab: Tab::Compare, selection: None, ..self.place };
            }
        }
    }

    pub fn locate(&self, target: Target) {
        let (question, send) = (Locate { list: self.log_list(), target }, self.send.clone());
        self.ask(question.clone(), move |answer| send.emit(Msg::Located(question, answer)));
    }

    pub fn load_overview(&self) {
        let then = self.changing(Change::Overview);
        self.ask(GetOverview { run: self.place.run }, move |overview| then.emit(Box::new(overview)));
    }
}

#[hook]
pub fn use_app() -> Rc<State> {
    use_context().expect("a log is open")
}

/// The answer to `question`. The last one stays until the next arrives, so nothing flickers.
#[hook]
pub fn use_answer<Q: Question + Clone + PartialEq>(question: Q) -> Option<Rc<Result<Q::Answer, String>>> {
    let app = use_app();
    let answer = use_state(|| None);
    let setter = answer.setter();
    use_effect_with((question, app.epoch), move |(question, _)| {
        let id = app.link.ask(question.clone(), move |answer| setter.set(Some(Rc::new(answer))));
        move || app.link.forget(id)
    });
    (*answer).clone()
}

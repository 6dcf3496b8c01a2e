//! What the components share while a log is open, and every way to change it.

use std::rc::Rc;

use tfsift::EntryId;
use tfsift::view::changes::Baseline;
use tfsift::view::log::{LogList, LogOptions, Target};
use tfsift::view::overview::{LogSummary, Overview};
use tfsift::view::share::ShareChoices;
use tfsift::view::{Action, Item, Slot};
use yew::{AttrValue, Callback};

use super::client::Client;
use super::history::Step;
use super::{Change, Files, Msg};
use crate::worker::protocol::{GetOverview, ListUpdate, Locate, MainLog, Question};

#[derive(Clone, PartialEq)]
pub struct State {
    pub client: Client,
    pub send: Callback<Msg>,
    pub act: Callback<Action>,
    pub files: Files,
    pub summary: Rc<LogSummary>,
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
    pub choices: ShareChoices,
    pub other: Option<Rc<LogSummary>>,
    pub baseline: Option<Baseline>,
    /// How much of a followed log's end is in the verdict and not yet in the lists.
    pub unlisted_bytes: u64,
    pub list_update: Option<ListUpdate>,
    /// The size of the worker's memory once the log was read, for the benchmark.
    pub wasm_bytes: u64,
}

/// Where the user is.
#[derive(Clone, Copy, PartialEq)]
pub struct Place {
    pub run: usize,
    pub tab: Tab,
    pub selection: Option<Item>,
}

#[derive(Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Tab {
    Overview,
    Timeline,
    Log,
    Changes,
}

impl State {
    pub(super) fn new(client: Client, send: &Callback<Msg>, files: Files, log: MainLog) -> Self {
        Self {
            client,
            send: send.clone(),
            act: send.reform(Msg::Act),
            files,
            place: Place { run: log.summary.main_run, tab: Tab::Overview, selection: None },
            summary: Rc::new(log.summary),
            overview: Rc::new(log.overview),
            traffic_query: AttrValue::default(),
            log_query: AttrValue::default(),
            log_options: LogOptions::default(),
            jump: None,
            is_all_revealed: false,
            epoch: 0,
            choices: ShareChoices::default(),
            other: None,
            baseline: None,
            unlisted_bytes: 0,
            list_update: None,
            wasm_bytes: log.wasm_bytes,
        }
    }

    pub(super) fn step(&self) -> Step {
        Step {
            place: self.place,
            traffic_query: self.traffic_query.clone(),
            log_query: self.log_query.clone(),
            log_options: self.log_options,
            baseline: self.baseline,
        }
    }

    pub(super) fn restore(&mut self, step: Step) {
        self.apply(Change::Run(step.place.run));
        (self.traffic_query, self.log_query) = (step.traffic_query, step.log_query);
        self.log_options = step.log_options;
        // Going back to before a comparison leaves its tab there.
        self.baseline = step.baseline.or(self.baseline);
        if let (Tab::Log, Some(Item::Entry(entry))) = (step.place.tab, step.place.selection) {
            self.scroll_log_to(entry);
        }
        self.place = step.place;
    }

    fn scroll_log_to(&mut self, entry: EntryId) {
        self.jump = Some((Item::Entry(entry), self.jump.map_or(0, |(_, count)| count + 1)));
    }

    pub fn log_list(&self) -> LogList {
        LogList { run: self.place.run, query: self.log_query.trim().into(), options: self.log_options }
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
        self.client.ask(question, move |answer| match answer {
            Ok(answer) => then(answer),
            Err(message) => send.emit(Msg::Toast(Err(message))),
        })
    }

    pub fn apply(&mut self, change: Change) {
        match change {
            Change::Tab(tab) => self.place.tab = tab,
            Change::Run(run) if run == self.place.run => {}
            Change::Run(run) => {
                // Going to the run that this one is compared with keeps the pair as it is.
                if let Some(baseline) =
                    self.baseline.as_mut().filter(|it| (it.slot, it.run) == (Slot::Main, run))
                {
                    (baseline.run, baseline.is_newer) = (self.place.run, !baseline.is_newer);
                }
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
                self.scroll_log_to(entry);
                self.place.tab = Tab::Log;
                self.place.selection = Some(Item::Entry(entry));
            }
            Change::UpdateLists(then) => self.list_update = Some(ListUpdate { then }),
            Change::ExtraWords(words) => self.choices.extra = words,
            Change::Compare(baseline) => {
                self.baseline = Some(baseline);
                self.epoch += 1;
                self.place = Place { tab: Tab::Changes, selection: None, ..self.place };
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

//! The reducer. It owns the worker's client and the `State`, and handles every `Msg`.

use std::rc::Rc;

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use tfsift::view::share::ShareChoices;
use web_sys::HtmlInputElement;
use yew::{Callback, NodeRef};

use super::client::Client;
use super::download::{self, Destination};
use super::history::History;
use super::workspace::Place;
use super::{Change, Dialog, Files, Host, Msg, Opening, State, clipboard, events, saved_page};
use crate::worker::protocol::{Progress, Purpose};

pub struct Store {
    pub send: Callback<Msg>,
    /// The open log.
    pub state: Option<Rc<State>>,
    /// Goes up with each log that is shown, so that its components start afresh.
    pub logs_shown: u32,
    /// The files being read.
    pub opening: Option<Opening>,
    /// Of the reading or the export that is under way.
    pub progress: Progress,
    /// Why no log is open.
    pub refusal: Option<String>,
    pub dialog: Option<Dialog>,
    pub is_dragging: bool,
    /// The page's one file input.
    pub picker: NodeRef,

    pub(super) host: Host,
    /// While no log is open, a worker that is warm and waiting.
    pub(super) idle_client: Option<Client>,
    /// Whether the file picker was last shown for files to add to the open log.
    is_picking_more: bool,
    /// The export under way, by the id of its question.
    pub(super) export: Option<(u32, Destination)>,
    pub(super) history: History,
    /// Where a saved page is to open, until it has.
    pub(super) saved_place: Option<Place>,
    /// A message, and the timer that takes it away.
    toast: Option<(Result<String, String>, Timeout)>,
    /// Set while leaving the page would lose work.
    leave_prompt: Option<EventListener>,
    _listeners: Vec<EventListener>,
}

impl Store {
    pub fn new(host: Host, send: Callback<Msg>) -> Self {
        Self {
            state: None,
            opening: None,
            progress: Progress::default(),
            refusal: None,
            dialog: None,
            is_dragging: false,
            picker: NodeRef::default(),
            logs_shown: 0,
            idle_client: Some(Client::start(&host, &send)),
            is_picking_more: false,
            export: None,
            history: History::default(),
            saved_place: saved_page::open(&host, &send),
            toast: None,
            leave_prompt: None,
            _listeners: events::listen(&send),
            host,
            send,
        }
    }

    /// Returns whether the page must be drawn again.
    pub fn reduce(&mut self, message: Msg) -> bool {
        match message {
            Msg::Open(files) => self.open(self.purpose(), files),
            Msg::OpenSample => self.open(Purpose::Replace, vec![self.host.sample()].into()),
            Msg::OpenSlowSample => self.open(Purpose::Replace, vec![self.host.slow_sample()].into()),
            Msg::Pick => self.pick(false),
            Msg::PickMore => self.pick(true),
            Msg::Picked(files) => {
                let is_addition = std::mem::take(&mut self.is_picking_more);
                self.open(self.purpose(), Files { is_addition, ..files.into() });
            }
            Msg::Confirm => self.confirm(),
            Msg::ConsoleJudged(is_own) => self.console_judged(is_own),
            Msg::Join => self.join(),
            Msg::ChooseMember(member) => self.choose_member(member),
            Msg::Opened(answer) => self.opened(answer),
            Msg::Progress(progress) => self.progress = progress,
            Msg::Cancel => self.cancel(),
            Msg::Refuse(reason) => self.refuse(reason),
            Msg::Crashed(client, cause) => self.crashed(&client, cause),
            Msg::Dragging(is_dragging) => {
                return std::mem::replace(&mut self.is_dragging, is_dragging) != is_dragging;
            }
            Msg::Escape if self.opening.is_some() => self.cancel(),
            Msg::Escape => self.change(|state| state.apply(Change::Deselect)),
            Msg::Dialog(dialog) => self.dialog = dialog,
            Msg::Glance(item) => self.glance(item),
            Msg::Revisit(step) => self.revisit(step),
            Msg::Toast(toast) => self.show_toast(toast),
            Msg::HideToast => self.hide_toast(),
            Msg::Redacted(question, text) => {
                if let Some(state) = &self.state {
                    clipboard::finish(state, &question, &text);
                }
            }
            Msg::Located(question, answer) => self.located(question, answer),
            Msg::Reopen(files) => self.reopen(files),
            Msg::Refreshed(question, answer) => return self.refreshed(question, answer),
            Msg::SavePage => self.save_page(),
            Msg::FilesExported(files) => self.files_exported(files),
            Msg::SaveOfflineCopy => download::save(&self.host.offline_copy(), "tfsift.html"),
            Msg::StartExport(what, destination) => self.start_export(what, destination),
            Msg::Chunk(id, chunk) => {
                if let Some((_, destination)) = self.export.as_mut().filter(|(export, _)| *export == id) {
                    destination.write(&chunk);
                }
                return false;
            }
            Msg::Exported(result) => self.exported(result),
            Msg::Act(action) => self.act(action),
            Msg::Change(change) => self.apply(change),
        }
        let prompt = self.leave_prompt.take();
        self.leave_prompt = self.holds_work().then(|| prompt.unwrap_or_else(events::ask_before_leaving));
        true
    }

    /// Whether there is anything that opening the file again would not bring back.
    fn holds_work(&self) -> bool {
        let Some(state) = &self.state else { return false };
        let has_typed = !state.log_query.is_empty() || !state.traffic_query.is_empty();
        has_typed
            || self.history.has_moved()
            || state.files.is_pasted
            || state.choices != ShareChoices::default()
            || self.is_exporting()
    }

    /// While the compare dialog asks for a second log, any file is that log.
    fn purpose(&self) -> Purpose {
        if self.dialog == Some(Dialog::Compare) { Purpose::Compare } else { Purpose::Replace }
    }

    fn pick(&mut self, is_more: bool) {
        self.is_picking_more = is_more;
        if let Some(input) = self.picker.cast::<HtmlInputElement>() {
            input.click();
        }
    }

    pub fn is_exporting(&self) -> bool {
        self.export.is_some()
    }

    /// News of a success, or of a failure.
    pub fn toast(&self) -> Option<&Result<String, String>> {
        self.toast.as_ref().map(|(toast, _)| toast)
    }

    pub(super) fn show_toast(&mut self, toast: Result<String, String>) {
        let (send, millis) = (self.send.clone(), if toast.is_ok() { 3000 } else { 12_000 });
        self.toast = Some((toast, Timeout::new(millis, move || send.emit(Msg::HideToast))));
    }

    pub(super) fn hide_toast(&mut self) {
        self.toast = None;
    }
}

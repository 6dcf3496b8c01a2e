//! The root component. It owns the worker and the `State`, and handles every `Msg`.

mod actions;
mod history;
mod opening;

use std::rc::Rc;

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::download::Destination;
use super::link::Link;
use super::state::{Change, Dialog, Msg, State};
use super::{Host, clipboard, dialogs, download, events, header, welcome, workspace::Workspace};
use crate::protocol::{Progress, Slot};
use history::History;
use opening::Opening;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub host: Host,
}

pub struct App {
    host: Host,
    send: Callback<Msg>,
    link: Link,
    /// Whether the worker has been given a file. One that has not is warm and waiting.
    is_link_used: bool,
    state: Option<Rc<State>>,
    opening: Option<Opening>,
    /// The export under way, by the id of its question.
    export: Option<(u32, Destination)>,
    progress: Progress,
    refusal: Option<String>,
    dialog: Option<Dialog>,
    toast: Option<(Result<String, String>, Timeout)>,
    is_dragging: bool,
    picker: NodeRef,

    history: History,
    _listeners: Vec<EventListener>,
}

impl Component for App {
    type Message = Msg;
    type Properties = Props;

    fn create(ctx: &Context<Self>) -> Self {
        let (host, send) = (ctx.props().host.clone(), ctx.link().callback(|message| message));
        Self {
            link: Link::start(&host, &send),
            is_link_used: false,
            state: None,
            opening: None,
            export: None,
            progress: Progress::default(),
            refusal: None,
            dialog: None,
            toast: None,
            is_dragging: false,
            picker: NodeRef::default(),

            history: History::default(),
            _listeners: events::listen(&send),
            host,
            send,
        }
    }

    fn update(&mut self, _: &Context<Self>, message: Msg) -> bool {
        match message {
            // While the compare dialog asks for a second log, any file is that log.
            Msg::Open(files) if self.dialog == Some(Dialog::Compare) => self.open(Slot::Other, files),
            Msg::Open(files) => self.open(Slot::Main, files),
            Msg::OpenSample => self.open(Slot::Main, vec![self.host.sample()]),
            Msg::Pick => self.picker.cast().iter().for_each(|input: &HtmlInputElement| input.click()),
            Msg::ChooseMember(member) => self.choose_member(member),
            Msg::Opened(answer) => self.opened(answer),
            Msg::Progress(progress) => self.progress = progress,
            Msg::Cancel => self.cancel(),
            Msg::Refuse(reason) if self.state.is_some() => self.toast(Some(Err(reason))),
            Msg::Refuse(reason) => self.close(Some(reason)),
            Msg::Crashed(cause) => self.crashed(cause),
            Msg::Dragging(is_dragging) => {
                return std::mem::replace(&mut self.is_dragging, is_dragging) != is_dragging;
            }
            Msg::Escape if self.opening.is_some() => self.cancel(),
            Msg::Escape => self.change(|state| state.apply(Change::Deselect)),
            Msg::Dialog(dialog) => self.dialog = dialog,
            Msg::Glance(item) => self.glance(item),
            Msg::Revisit(step) => self.revisit(step),
            Msg::Toast(toast) => self.toast(toast),
            Msg::Redacted(question, text) => {
                self.state.iter().for_each(|state| clipboard::finish(state, &question, &text))
            }
            Msg::Located(question, answer) => self.located(question, answer),
            Msg::SaveOfflineCopy => download::save(&self.host.offline_copy(), "tfsift.html"),
            Msg::StartExport(what, destination) => self.export(what, destination),
            Msg::Chunk(id, chunk) => {
                self.export
                    .iter_mut()
                    .filter(|(export, _)| *export == id)
                    .for_each(|(_, to)| to.write(&chunk));
                return false;
            }
            Msg::Exported(result) => self.exported(result),
            Msg::Act(action) => self.act(action),
            Msg::Change(change) => {
                if matches!(change, Change::Compare(_)) {
                    self.dialog = None;
                }
                self.change(|state| state.apply(change));
            }
        }
        true
    }

    fn view(&self, _: &Context<Self>) -> Html {
        let send = &self.send;
        let (name, content) = match (&self.state, &self.opening) {
            (Some(_), _) => ("ready", html! { <Workspace /> }),
            (None, Some(opening)) => {
                ("reading", html! { <div class="stage">{ self.opening_view(opening) }</div> })
            }
            (None, None) => (
                if self.refusal.is_some() { "error" } else { "empty" },
                welcome::view(self.refusal.as_deref(), send),
            ),
        };
        let on_pick = send.reform(|event: Event| {
            let input: HtmlInputElement = event.target_unchecked_into();
            let files = events::files(input.files());
            input.set_value("");
            Msg::Open(files)
        });
        let wasm_bytes = self.state.as_ref().map(|state| state.summary.wasm_bytes.to_string());
        let busy = match (&self.opening, &self.export) {
            (Some(opening), _) if self.state.is_some() => Some(self.opening_view(opening)),
            (_, Some(_)) => Some(welcome::progress("Writing the redacted file", self.progress, send)),
            _ => None,
        };
        let toast = self.toast.as_ref().map(|(toast, _)| toast);
        // The provider goes inside <main>, so that it stays one element from the empty page on.
        let with_state = |content: Html| match &self.state {
            Some(state) => {
                html! { <ContextProvider<Rc<State>> context={state.clone()}>{ content }</ContextProvider<Rc<State>>> }
            }
            None => content,
        };
        html! {
            <>
                <input ref={&self.picker} type="file" multiple=true hidden=true aria-label="Log file" onchange={on_pick} />
                { header::view(self.state.as_deref(), send) }
                <main data-state={name} data-wasm-bytes={wasm_bytes}>{ with_state(content) }</main>
                { with_state(dialogs::view(self.dialog, busy, toast, send)) }
                if self.is_dragging {
                    <div class="drop-veil">{ "Drop a log, or a log and its console output" }</div>
                }
            </>
        }
    }
}

impl App {
    fn toast(&mut self, toast: Option<Result<String, String>>) {
        let send = self.send.clone();
        self.toast = toast.map(|toast| {
            let millis = if toast.is_ok() { 3000 } else { 12_000 };
            (toast, Timeout::new(millis, move || send.emit(Msg::Toast(None))))
        });
    }
}

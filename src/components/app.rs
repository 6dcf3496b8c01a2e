//! The root component. It holds the `Store`, and shows the empty page, the reading or the open log.

use std::rc::Rc;

use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::dialogs::Overlays;
use super::file_bar::FileBar;
use super::header::Header;
use super::task::{self, TaskProgress};
use super::welcome::Welcome;
use super::workspace::Workspace;
use crate::state::{Dialog, Host, Msg, Stage, State, Store, events};
use crate::worker::protocol::Purpose;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub host: Host,
}

/// A struct component, because Yew then queues the messages that reducing another one sends.
pub struct App(Store);

impl Component for App {
    type Message = Msg;
    type Properties = Props;

    fn create(ctx: &Context<Self>) -> Self {
        Self(Store::new(ctx.props().host.clone(), ctx.link().callback(|message| message)))
    }

    fn update(&mut self, _: &Context<Self>, message: Msg) -> bool {
        self.0.reduce(message)
    }

    fn view(&self, _: &Context<Self>) -> Html {
        let (store, send) = (&self.0, &self.0.send);
        let open_name = store.state.as_ref().map(|state| state.summary.name.as_str());
        let reading =
            store.opening.as_ref().map(|opening| task::opening(opening, open_name, store.progress, send));
        let is_replacing = store.opening.as_ref().is_some_and(|opening| {
            opening.purpose != Purpose::Compare
                && !matches!(opening.stage, Stage::Confirming(_) | Stage::Doubting(_))
        });
        let (name, content, busy) = match (&store.state, reading) {
            (Some(_), None) if store.is_exporting() => {
                let title = "Writing the redacted file";
                (
                    "ready",
                    html!(<Workspace />),
                    Some(html!(<TaskProgress {title} progress={store.progress} {send} />)),
                )
            }
            (Some(_), reading) => {
                (if is_replacing { "reading" } else { "ready" }, html!(<Workspace />), reading)
            }
            (None, Some(reading)) => ("reading", html! { <div class="stage">{ reading }</div> }, None),
            (None, None) => {
                let name = if store.refusal.is_some() { "error" } else { "empty" };
                (name, html! { <Welcome refusal={store.refusal.clone()} {send} /> }, None)
            }
        };
        let on_pick = send.reform(|event: Event| {
            let input: HtmlInputElement = event.target_unchecked_into();
            let files = events::files(input.files());
            input.set_value("");
            Msg::Picked(files)
        });
        let wasm_bytes = store.state.as_ref().map(|state| state.wasm_bytes.to_string());
        // The provider goes inside <main>, so that it stays one element from the empty page on.
        let with_state = |content: Html| match &store.state {
            Some(state) => html! {
                <>
                    <ContextProvider<Rc<State>> key={store.logs_shown} context={state.clone()}>
                        { content }
                    </ContextProvider<Rc<State>>>
                </>
            },
            None => content,
        };
        html! {
            <>
                <input ref={&store.picker} type="file" multiple=true hidden=true aria-label="Log file"
                    onchange={on_pick} oncancel={send.reform(|_| Msg::Picked(Vec::new()))} />
                <Header state={store.state.clone()} {send} />
                if store.state.is_some() {
                    { with_state(html!(<FileBar />)) }
                }
                <main data-state={name} data-wasm-bytes={wasm_bytes}>{ with_state(content) }</main>
                { with_state(html! { <Overlays dialog={store.dialog} {busy} toast={store.toast().cloned()} {send} /> }) }
                if store.is_dragging {
                    <div class="drop-veil">{ invitation(store) }</div>
                }
            </>
        }
    }
}

fn invitation(store: &Store) -> &'static str {
    match &store.state {
        Some(_) if store.dialog == Some(Dialog::Compare) => "Drop the log to compare with",
        Some(state) if state.overview.verdict.takes_console => {
            "Drop this run’s console output, or another log"
        }
        _ => "Drop a log, or a log and its console output",
    }
}

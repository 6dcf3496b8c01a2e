//! The bar across the top.

use std::rc::Rc;

use tfsift::text::words::{self, size};
use tfsift::view::{Action, Reveal};
use yew::prelude::*;

use super::controls::{button, icon_button, styled_button};
use crate::state::{Change, Dialog, Msg, State, Tab};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub state: Option<Rc<State>>,
    pub send: Callback<Msg>,
}

#[component]
pub fn Header(Props { state, send }: &Props) -> Html {
    let state = state.as_deref();
    let dialog = |dialog| send.reform(move |_| Msg::Dialog(Some(dialog)));
    html! {
        <header class="top">
            <h1 class="brand">{ "tfsift" }</h1>
            if let Some(state) = state {
                <button type="button" class="file" title="Open another log" onclick={send.reform(|_| Msg::Pick)}>
                    <span class="file-name">{ state.summary.name.as_str() }</span>
                    <span class="muted wide-only">{ extent(state.summary.bytes, state.summary.entries) }</span>
                </button>
                if state.summary.runs > 1 {
                    { styled_button("button runs", &run_label(state), dialog(Dialog::Runs)) }
                }
                { tabs(state) }
            }
            <div class="top-end">
                <span class={classes!("muted", state.map(|_| "widest-only"))}>{ "Stays on this machine" }</span>
                if let Some(state) = state {
                    { secrets(state) }
                    { button("Compare…", dialog(Dialog::Compare)) }
                    { styled_button("button primary", "Share safely", dialog(Dialog::Share)) }
                }
                { icon_button("?", "Help", dialog(Dialog::Help)) }
            </div>
        </header>
    }
}

pub fn extent(bytes: u64, entries: u64) -> String {
    match entries {
        0 => size(bytes),
        1 => format!("{} · 1 entry", size(bytes)),
        _ => format!("{} · {} entries", size(bytes), words::number(entries)),
    }
}

fn run_label(state: &State) -> String {
    format!(
        "Run {} of {}",
        words::number(state.place.run as u64 + 1),
        words::number(state.summary.runs as u64)
    )
}

fn tabs(state: &State) -> Html {
    let all = [
        (Tab::Overview, "Overview"),
        (Tab::Timeline, "Timeline"),
        (Tab::Log, "Log"),
        (Tab::Changes, "Changes"),
    ];
    let shown = all.into_iter().filter(|&(tab, _)| tab != Tab::Changes || state.baseline.is_some());
    html! {
        <nav class="tabs" aria-label="Views">
            for (tab, name) in shown {
                <button type="button" aria-current={(tab == state.place.tab).then_some("page")}
                    onclick={state.changing(move |_| Change::Tab(tab))}>{ name }</button>
            }
        </nav>
    }
}

fn secrets(state: &State) -> Html {
    let is_revealed = state.is_all_revealed;
    let label = match state.summary.secrets {
        _ if is_revealed => "Secrets shown".into(),
        0 => "Secrets hidden".into(),
        count => html! { <>{ words::count(count, "secret") }<span class="wide-only">{ " hidden" }</span></> },
    };
    html! {
        <button type="button" class={classes!("secrets", is_revealed.then_some("warn"))}
            title={if is_revealed { "Hide all secrets" } else { "Show all secrets" }}
            onclick={state.act.reform(move |_| Action::Reveal(Reveal::All(!is_revealed)))}>{ label }</button>
    }
}

//! Says that the file is being followed, or that it has changed and must be opened again.

use tfsift::model::Outcome;
use tfsift::text::words;
use yew::prelude::*;

use super::controls::{button, styled_button};
use crate::state::{Change, FileStatus, Msg, can_pick_handles, pick_to_follow, use_app, watch_files};

#[component]
pub fn FileBar() -> Html {
    let app = use_app();
    let status = use_state_eq(|| FileStatus::Still);
    let latest = use_mut_ref(|| app.clone());
    latest.replace(app.clone());
    let setter = status.setter();
    use_effect_with((), move |()| watch_files(&latest, Callback::from(move |status| setter.set(status))));

    let send = app.send.clone();
    let follow = can_pick_handles().then(|| Callback::from(move |_| pick_to_follow(&send)));
    let reopen = || styled_button("button primary", "Open it again", app.on(|_| Msg::Pick));
    let is_unfinished =
        app.overview.verdict.outcome == Outcome::CutOff || app.overview.verdict.open.is_some();
    let (class, content) = match (&*status, follow) {
        (FileStatus::Following, _) if app.unlisted_bytes > 0 => {
            let lag = words::size(app.unlisted_bytes);
            let label = if app.list_update.is_some() { "Updating…" } else { "Update them" };
            let update = styled_button("link", label, app.changing(|_| Change::UpdateLists(None)));
            // The number changes too often to be read aloud.
            let lag = html! { <span aria-live="off">{ format!("The lists lack its last {lag}.") }</span> };
            (
                None,
                html! { <><span class="live" />{ "The verdict follows this file as it is written." }{ lag }{ update }</> },
            )
        }
        (FileStatus::Following, _) => {
            (None, html! { <><span class="live" />{ "Following this file as it is written" }</> })
        }
        (FileStatus::CatchingUp(share), _) => {
            (None, html!({ format!("Catching up: {:.0}%", share * 100.0) }))
        }
        (FileStatus::Changed, follow) => {
            let follow = follow.map(|follow| button("Follow it…", follow));
            (
                Some("changed"),
                html! { <>{ "This file has changed since it was opened." }{ reopen() }{ follow }</> },
            )
        }
        (FileStatus::Stopped(why), _) => {
            (Some("changed"), html! { <>{ format!("No longer following. {why}") }{ reopen() }</> })
        }
        (FileStatus::CannotFollow, Some(follow))
            if is_unfinished && !app.files.is_pasted && !app.files.is_saved =>
        {
            (None, html! { <>{ "Is this run still going?" }{ button("Follow it…", follow) }</> })
        }
        (FileStatus::CannotFollow | FileStatus::Still, _) => return Html::default(),
    };
    html! { <section class={classes!("following", class)} aria-label="File" aria-live="polite">{ content }</section> }
}

//! What changed between two runs.

use yew::prelude::*;

use crate::page::list::{Layout, VirtualList};
use crate::page::rich::rich;
use crate::page::state::{Change, use_app};
use crate::page::widgets::button;
use crate::protocol::{Comparison, ListKind, Rich, Slot};

#[component]
pub fn CompareView() -> Html {
    let app = use_app();
    let status = use_state_eq(Rich::new);
    let Some(comparison) = app.comparison else { return Html::default() };
    let set_status = status.setter();
    let name = |slot, run: usize| {
        let log = app.other.as_ref().filter(|_| slot == Slot::Other).unwrap_or(&app.summary);
        if log.runs > 1 { format!("{}, run {}", log.name, run + 1) } else { log.name.clone() }
    };
    let mut names = [name(comparison.slot, comparison.run), name(Slot::Main, app.place.run)];
    names.rotate_left(comparison.is_newer.into());
    let [before, after] = names;
    let swapped = Comparison { is_newer: !comparison.is_newer, ..comparison };
    html! {
        <div class="sheet">
            <div class="toolbar spread">
                <h2><span class="muted">{ "From " }</span>{ before }<span class="muted">{ " to " }</span>{ after }</h2>
                { button("Swap", app.changing(move |_| Change::Compare(swapped))) }
            </div>
            <div class="toolbar"><span class="story" role="status">{ rich(&status, &app.act) }</span></div>
            <VirtualList list={app.list(ListKind::Compare(comparison), "")} layout={&Layout::CHANGES} label="Changes"
                on_status={move |status| set_status.set(status)} />
        </div>
    }
}

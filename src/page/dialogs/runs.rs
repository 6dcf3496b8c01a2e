//! Choosing a run: to look at, or to compare with.

use yew::prelude::*;

use crate::page::list::{Layout, VirtualList};
use crate::page::state::{Change, Msg, use_app};
use crate::page::widgets::styled_button;
use crate::protocol::{Action, Comparison, ListKind, Slot};

#[component]
pub fn RunPicker() -> Html {
    let app = use_app();
    html! { <VirtualList list={app.list(ListKind::Runs(Slot::Main), "")} layout={&Layout::RUNS} label="Runs"
    current={app.place.run as u32} /> }
}

#[component]
pub fn ComparePicker() -> Html {
    let app = use_app();
    let current = app.place.run;
    let logs =
        [(Slot::Other, app.other.as_ref()), (Slot::Main, Some(&app.summary).filter(|log| log.runs > 1))];
    let runs = logs.into_iter().filter_map(|(slot, log)| {
        let compare = app.changing(move |run| {
            Change::Compare(Comparison { slot, run, is_newer: slot == Slot::Main && run > current })
        });
        let act = Callback::from(move |action| {
            if let Action::PickRun(run) = action {
                compare.emit(run);
            }
        });
        let label = format!("Runs in {}", log?.name);
        Some(html! {
            <section>
                <h3>{ &label }</h3>
                <VirtualList list={app.list(ListKind::Runs(slot), "")} layout={&Layout::RUNS} {label} {act} />
            </section>
        })
    });
    html! {
        <>
            <div class="drop-zone">
                <p class="strong">{ "Drop the log of a run that worked" }</p>
                { styled_button("button primary", "Choose a log to compare…", app.on(|_| Msg::Pick)) }
            </div>
            { for runs }
        </>
    }
}

//! Every line of the log.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::page::list::{Layout, VirtualList};
use crate::page::query_box::QueryBox;
use crate::page::rich::rich;
use crate::page::state::{Change, use_answer, use_app};
use crate::page::widgets::{chip, icon_button, setting};
use crate::protocol::{Item, LogOptions, PrepareToComplete, Rich, Target};

const LEVELS: [&str; 6] = ["Trace", "Debug", "Info", "Warn", "Error", "Console"];

#[component]
pub fn LogView() -> Html {
    let app = use_app();
    use_answer(PrepareToComplete { run: app.place.run });
    let is_wrapped = use_state(|| false);
    let status = use_state_eq(Rich::new);
    let set_status = status.setter();
    let options = app.log_options;
    let switch = |name: &str, is_on: bool, changed: LogOptions| {
        chip(name, is_on, app.changing(move |_| Change::LogOptions(changed)))
    };
    let levels =
        LEVELS.iter().enumerate().filter(|&(level, _)| app.overview.has_level.get(level) != Some(&false));
    let levels = levels.map(|(level, name)| {
        let mut changed = LogOptions { pinned: None, ..options };
        changed.hidden_levels[level] ^= true;
        switch(name, !options.hidden_levels[level], changed)
    });

    let from = if let Some(Item::Entry(entry)) = app.place.selection { Some(entry) } else { None };
    let state = app.clone();
    let go_to = Callback::from(move |target| state.locate(target));
    let next_match = go_to.reform(move |is_forward| Target::Match { from, is_forward });
    let on_go_key = move |event: KeyboardEvent| {
        if event.key() == "Enter" {
            go_to.emit(Target::LineOrTime(event.target_unchecked_into::<HtmlInputElement>().value()));
        }
    };
    html! {
        <div class={classes!("sheet", is_wrapped.then_some("wrapped"))}>
            <div class="toolbar">
                <QueryBox id="log-suggestions" label="Search the log" query={&app.log_query}
                    placeholder="Words, \"a phrase\", /regex/, level:warn, provider:aws, -noise"
                    on_change={app.changing(Change::LogQuery)} on_enter={&next_match} />
                <span class="status" role="status">{ rich(&status, &app.act) }</span>
                if !app.log_query.trim().is_empty() {
                    <div class="chips">
                        { icon_button("↑", "Previous match", next_match.reform(|_| false)) }
                        { icon_button("↓", "Next match", next_match.reform(|_| true)) }
                        { switch("Context", options.has_context, LogOptions { has_context: !options.has_context, pinned: from, ..options }) }
                    </div>
                }
                <input class="go-to" type="text" placeholder="Line or time" aria-label="Go to line or time"
                    autocomplete="off" onkeydown={on_go_key} />
            </div>
            <div class="toolbar spread">
                <div class="chips" role="group" aria-label="Levels">{ for levels }</div>
                <div class="chips" role="group" aria-label="Display">
                    if app.summary.runs > 1 {
                        { switch("All runs", options.has_all_runs, LogOptions { has_all_runs: !options.has_all_runs, ..options }) }
                    }
                    { switch("Fold noise", !options.is_unfolded, LogOptions { is_unfolded: !options.is_unfolded, ..options }) }
                    { switch("Relative times", options.has_relative_times, LogOptions { has_relative_times: !options.has_relative_times, ..options }) }
                    { chip("Wrap", *is_wrapped, setting(&is_wrapped, !*is_wrapped)) }
                </div>
            </div>
            <VirtualList list={app.log_list()} layout={&Layout::LOG} label="Log entries" jump={app.jump}
                on_status={move |status| set_status.set(status)} />
        </div>
    }
}

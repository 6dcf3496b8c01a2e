//! Shows what an export will replace, and saves it.

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use gloo::utils::document;
use tfsift::view::share::{ShareList, ShareRow};
use tfsift::view::{Action, Copyable, Exportable, Item};
use wasm_bindgen::JsCast;
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use crate::components::controls::{action_button, button, styled_button};
use crate::components::list::{Cells, Continuity, Layout, ListView, VirtualList, use_status};
use crate::components::rich::{inert, inline_button, rich};
use crate::state::{Change, Msg, use_app};

const WHAT_HAPPENS: &str = "Secrets, and strings that could be one, are removed, and identifiers get stand-ins. \
                            Line numbers stay, and so do the ids that tfsift recognises. If support needs one that is listed below, keep it. ";

#[component]
pub fn Share() -> Html {
    let app = use_app();
    let (status, on_status) = use_status();
    let save = |label, what| action_button(label, Action::Save(what), &app.act);
    let onchange = app.changing(|event: Event| {
        let text = event.target_unchecked_into::<HtmlTextAreaElement>().value();
        Change::ExtraWords(
            text.lines().map(str::trim).filter(|line| !line.is_empty()).map(Into::into).collect(),
        )
    });
    let is_filtered = !app.log_query.trim().is_empty() || app.log_options.hidden_levels.contains(&true);
    let words = app.choices.extra.join("\n");
    html! {
        <>
            <p>{ WHAT_HAPPENS }<span class="strong">{ tfsift::secrets::CAVEAT }</span></p>
            <p class="story" role="status">{ status }</p>
            <div class="review-box" onmousedown={hold_typing}>
                <VirtualList<ShareList> list={ShareList { choices: app.choices.clone() }} label="What was found"
                    {on_status} />
            </div>
            <label class="field">
                <span>
                    <span class="strong">{ "Also remove " }</span>
                    <span class="muted">{ "one word or /pattern/ on each line" }</span>
                </span>
                <textarea rows="2" spellcheck="false" autocomplete="off" key={words.clone()} defaultvalue={words.clone()}
                    placeholder={"For example: acme-corp\nor /db-\\d+\\.internal/"} {onchange} />
            </label>
            <div class="dialog-end">
                <div class="buttons">
                    { action_button("Copy report", Action::Copy(Copyable::Markdown), &app.act) }
                    { save("Save report", Exportable::Markdown) }
                    { button("Save as page", app.on(|_| Msg::SavePage)) }
                    { save("Save HAR", Exportable::Har) }
                    if is_filtered {
                        { save("Save filtered entries", Exportable::Filtered(app.log_list())) }
                    }
                    if let Some(Item::Resource(resource)) = app.place.selection {
                        { save("Save the resource’s entries", Exportable::Resource(resource)) }
                    }
                </div>
                { styled_button("button primary", "Save redacted log", app.act.reform(|_| Action::Save(Exportable::Log))) }
            </div>
        </>
    }
}

/// Leaving the text box redraws the list, which must wait until the click that left it has landed.
fn hold_typing(event: MouseEvent) {
    let Some(Ok(text_box)) = document().active_element().map(JsCast::dyn_into::<HtmlTextAreaElement>) else {
        return;
    };
    event.prevent_default();
    let leave = move |_: &Event| _ = Timeout::new(0, move || _ = text_box.blur()).forget();
    EventListener::once(&document(), "mouseup", leave).forget();
}

impl ListView for ShareList {
    const LAYOUT: Layout = Layout::text("review");

    fn cells(row: &ShareRow, cells: &Cells) -> Html {
        let switch = |class, label: &'static str, action: Action| {
            inline_button(class, None, label.into(), cells.act.reform(move |()| action.clone()))
        };
        let (value, replacement, switch) = match row {
            ShareRow::Heading(heading) => return cells.heading(heading),
            ShareRow::Replaced { id, value, replacement } => {
                (value, Some(replacement), switch("link", "Keep", Action::ToggleKept(*id)))
            }
            ShareRow::Kept { id, value } => {
                (value, None, switch("link warn", "Kept · undo", Action::ToggleKept(*id)))
            }
        };
        let text = html! {
            <>
                <span class="muted">{ inert(&value.before) }</span>
                { rich(&value.value, cells.act) }
                if let Some(replacement) = replacement {
                    <span class="muted">{ " → " }</span>{ inert(replacement) }
                }
                <span class="muted">{ inert(&value.after) }</span>
            </>
        };
        html! { <>{ cells.tree(text) }{ cells.text("", &value.repeats) }{ cells.plain("switch", switch) }</> }
    }

    /// A choice changes one row, which must stay under the pointer.
    fn continuity(&self, _: &Self) -> Continuity {
        Continuity::SamePosition
    }
}

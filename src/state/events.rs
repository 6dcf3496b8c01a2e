//! What works anywhere on the page: dropping, pasting, shortcuts, and back and forward.

use gloo::events::{EventListener, EventListenerOptions};
use gloo::utils::{document, window};
use js_sys::Array;
use tfsift::view::Action;
use wasm_bindgen::JsCast;
use web_sys::*;
use yew::Callback;

use super::{Change, Dialog, Files, Msg, Tab};

pub fn listen(send: &Callback<Msg>) -> Vec<EventListener> {
    let on = |name: &'static str, handle: fn(&Event) -> Option<Msg>| {
        let (send, options) = (send.clone(), EventListenerOptions::enable_prevent_default());
        EventListener::new_with_options(&window(), name, options, move |event| {
            if let Some(message) = handle(event) {
                event.prevent_default();
                send.emit(message);
            }
        })
    };
    vec![
        on("dragover", |event| has_files(event.unchecked_ref()).then_some(Msg::Dragging(true))),
        on("dragleave", |event| {
            event.unchecked_ref::<DragEvent>().related_target().is_none().then_some(Msg::Dragging(false))
        }),
        on("drop", |event| has_files(event.unchecked_ref()).then_some(Msg::Dragging(false))),
        on("drop", |event| dropped(&event.unchecked_ref::<DragEvent>().data_transfer()?)),
        on("paste", |event| pasted(event.unchecked_ref())),
        on("keydown", shortcut),
        on("popstate", |event| {
            Some(Msg::Revisit(event.unchecked_ref::<PopStateEvent>().state().as_f64()? as u64))
        }),
    ]
}

/// Has the browser ask before a reload, or a Back too many, for as long as the listener is kept.
pub fn ask_before_leaving() -> EventListener {
    let options = EventListenerOptions::enable_prevent_default();
    EventListener::new_with_options(&window(), "beforeunload", options, Event::prevent_default)
}

pub fn files(list: Option<FileList>) -> Vec<File> {
    list.iter().flat_map(|list| (0..list.length()).filter_map(|index| list.item(index))).collect()
}

fn has_files(event: &DragEvent) -> bool {
    event.data_transfer().is_some_and(|data| data.types().includes(&"Files".into(), 0))
}

fn dropped(data: &DataTransfer) -> Option<Msg> {
    let items = data.items();
    let mut entries = (0..items.length()).filter_map(|index| items.get(index)?.webkit_get_as_entry().ok()?);
    if entries.any(|entry| entry.is_directory()) {
        return Some(Msg::Refuse(tfsift::Refusal::Folder.to_string()));
    }
    let files = files(data.files());
    super::handles::remember_dropped(&items, &files);
    Some(files).filter(|files| !files.is_empty()).map(|files| Msg::Open(files.into()))
}

fn is_typing(event: &Event) -> bool {
    let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
    target.is_some_and(|target| target.matches("input, textarea, select").unwrap_or_default())
}

fn pasted(event: &ClipboardEvent) -> Option<Msg> {
    let data = event.clipboard_data().filter(|_| !is_typing(event))?;
    dropped(&data).or_else(|| {
        let text = data.get_data("text/plain").ok().filter(|text| !text.trim().is_empty())?;
        // One line is more likely an id to look for than a log to put in place of the open one.
        if find("main[data-state=ready]").is_some() && !text.trim().contains('\n') && text.len() < 500 {
            return Some(Msg::Act(Action::FilterLog(text.trim().into())));
        }
        let file = File::new_with_str_sequence(&Array::of1(&text.into()), "Pasted text").ok()?;
        Some(Msg::Open(Files { is_pasted: true, ..vec![file].into() }))
    })
}

pub(super) fn find(selector: &str) -> Option<HtmlElement> {
    document().query_selector(selector).ok()?.map(JsCast::unchecked_into)
}

/// Focuses the search box of the view in front, if it shows one.
pub fn focus_search() -> bool {
    let input = find(".view:not([inert]) .query input").map(JsCast::unchecked_into::<HtmlInputElement>);
    input.inspect(|input| input.select()).is_some_and(|input| input.focus().is_ok())
}

/// The key that was pressed, unless it is meant for a text box, a dialog or the browser.
pub fn shortcut_key(event: &Event) -> Option<String> {
    let event: &KeyboardEvent = event.dyn_ref()?;
    let is_modified = event.ctrl_key() || event.meta_key() || event.alt_key();
    if is_modified || event.default_prevented() || is_typing(event) || find("dialog[open]").is_some() {
        return None;
    }
    Some(event.key())
}

fn shortcut(event: &Event) -> Option<Msg> {
    let tab = |tab| Some(Msg::Change(Change::Tab(tab)));
    match shortcut_key(event)?.as_str() {
        "?" => Some(Msg::Dialog(Some(Dialog::Help))),
        "Escape" => Some(Msg::Escape),
        "o" => Some(Msg::Pick),
        "1" => tab(Tab::Overview),
        "2" => tab(Tab::Timeline),
        "3" => tab(Tab::Log),
        "/" if focus_search() => {
            event.prevent_default();
            None
        }
        "/" => {
            gloo::timers::callback::Timeout::new(0, || _ = focus_search()).forget();
            tab(Tab::Log)
        }
        _ => None,
    }
}

//! Keeps the keyboard's focus on something useful as views, rows and panes come and go.

use gloo::utils::document;
use js_sys::{Object, Reflect};
use wasm_bindgen::prelude::*;
use web_sys::Element;

use super::events::find;

const FRONT_VIEW: &str = ".view:not([inert])";

#[wasm_bindgen]
extern "C" {
    type Focusable;

    #[wasm_bindgen(method)]
    fn focus(this: &Focusable, options: &Object);
}

fn focus(element: &Element) {
    let options = Object::new();
    _ = Reflect::set(&options, &"preventScroll".into(), &true.into());
    element.unchecked_ref::<Focusable>().focus(&options);
}

fn is_within(element: &Element, selector: &str) -> bool {
    element.closest(selector).is_ok_and(|found| found.is_some())
}

/// Whether the element that had the focus is gone or hidden.
pub fn is_lost() -> bool {
    document()
        .active_element()
        .is_none_or(|active| active.tag_name() == "BODY" || is_within(&active, "[inert]"))
}

pub fn is_in_details() -> bool {
    document().active_element().is_some_and(|active| is_within(&active, ".detail"))
}

/// The list or the evidence card that `element` is part of, to which the focus can later return.
pub fn place_of(element: &Element) -> Option<Element> {
    element.closest(".view [role=treegrid], .evidence .step").ok()?
}

/// Focuses `last` if it is in the view in front, and otherwise the list there that matters most.
pub fn to_view(last: Option<&Element>) {
    let list = "[role=treegrid]:not([hidden])";
    let last = last
        .filter(|last| last.is_connected() && is_within(last, FRONT_VIEW) && !is_within(last, "[hidden]"));
    let found = last.cloned().or_else(|| {
        let with_selection = find(&format!("{FRONT_VIEW} {list}:has([aria-selected=true])"));
        with_selection.or_else(|| find(&format!("{FRONT_VIEW} {list}"))).map(Into::into)
    });
    if let Some(element) = found {
        focus(&element);
    }
}

pub fn to_details() {
    if let Some(pane) = find(".detail") {
        focus(&pane);
    }
}

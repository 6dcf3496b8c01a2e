//! The bars in a row: a waterfall's, a ranking's or a timeline's.

use std::fmt::Write;
use std::rc::Rc;

use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

use crate::page::rich::tone_class;
use crate::protocol::{Action, Bar, Row, Shape, Tone};

pub fn view(row: &Rc<Row>, act: &Callback<Action>) -> Html {
    let (clicked, hovered, act) = (row.clone(), row.clone(), act.clone());
    let onclick = move |event: MouseEvent| {
        if let Some(item) = under_pointer(&clicked, &event).and_then(|(_, bar)| bar.item) {
            event.stop_propagation();
            act.emit(Action::Select(item));
        }
    };
    let onmousemove = move |event: MouseEvent| {
        if let Some((lane, bar)) = under_pointer(&hovered, &event) {
            let _ = lane.set_attribute("title", &bar.label);
        }
    };
    let has_calls = row.bars.iter().any(|bar| bar.shape == Shape::Call);
    html! {
        <div role="gridcell" class="lane" {onclick} {onmousemove}>
            { for row.bars.iter().filter(|bar| bar.shape != Shape::Call).map(bar) }
            if has_calls {
                <svg viewBox="0 0 1000 1" preserveAspectRatio="none" aria-hidden="true">
                    { for [Tone::Muted, Tone::Good, Tone::Warn, Tone::Bad].map(|tone| calls(row, tone)) }
                </svg>
            }
        </div>
    }
}

fn bar(bar: &Bar) -> Html {
    let shape = match bar.shape {
        Shape::Solid | Shape::Call => "solid",
        Shape::Span => "span",
        Shape::OpenSpan => "span open",
        Shape::Wait => "wait",
        Shape::Error => "error",
        Shape::Earlier => "earlier",
        Shape::Later => "later",
    };
    let style = format!("--from:{:.3}%;width:{:.3}%", bar.from * 100.0, (bar.to - bar.from) * 100.0);
    let has_room = bar.item.is_none() && bar.to - bar.from > 0.04 && shape.starts_with("span");
    html! { <div class={classes!("bar", shape, tone_class(bar.tone))} {style}>if has_room { { &bar.label } }</div> }
}

/// A lane can hold hundreds of calls, so all of one colour are a single path.
fn calls(row: &Row, tone: Tone) -> Html {
    let mut path = String::new();
    for bar in row.bars.iter().filter(|bar| bar.shape == Shape::Call && bar.tone == tone) {
        let _ = write!(path, "M{:.1} 0H{:.1}V1H{0:.1}z", bar.from * 1000.0, bar.to * 1000.0);
    }
    html! { if !path.is_empty() { <path class={tone_class(tone)} d={path} /> } }
}

/// Later bars are drawn over earlier ones, so they win.
fn under_pointer<'a>(row: &'a Row, event: &MouseEvent) -> Option<(Element, &'a Bar)> {
    const SLACK_PX: f64 = 3.0;
    let lane = event.target()?.unchecked_into::<Element>().closest(".lane").ok()??;
    let area = lane.get_bounding_client_rect();
    let (at, slack) = ((f64::from(event.client_x()) - area.left()) / area.width(), SLACK_PX / area.width());
    let bar =
        row.bars.iter().rfind(|bar| (f64::from(bar.from) - slack..=f64::from(bar.to) + slack).contains(&at));
    let _ = lane.remove_attribute("title");
    Some((lane, bar?))
}

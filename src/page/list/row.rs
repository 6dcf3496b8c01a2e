//! One row of a list, and the header above them.

use std::rc::Rc;

use yew::prelude::*;

use super::{Layout, lane};
use crate::page::rich::{plain, rich, tone_class};
use crate::protocol::{Action, Look, Rich, Row, Sort};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub row: Rc<Row>,
    pub number: u32,
    pub layout: &'static Layout,
    pub is_selected: bool,
    /// The id that marks the row which the keyboard is on.
    pub cursor_id: Option<AttrValue>,
    pub act: Callback<Action>,
    /// With the row's number, and whether it was the fold's arrow that was clicked.
    pub on_click: Callback<(u32, bool)>,
}

#[component]
pub fn RowView(props: &Props) -> Html {
    let Props { row, number, layout, act, .. } = props;
    let number = *number;
    let tree_column = if row.is_heading { 0 } else { layout.tree_column };
    let on_arrow = props.on_click.reform(move |event: MouseEvent| {
        event.stop_propagation();
        (number, true)
    });
    let cell = |(column, pieces): (usize, &Rich)| {
        // Tables cut long cells short, so those get a tooltip.
        let title = Some(plain(pieces)).filter(|text| (24..400).contains(&text.len()) && !layout.wraps);
        if column != tree_column {
            return html! { <div role="gridcell" {title}>{ rich(pieces, act) }</div> };
        }
        let remarks =
            pieces.iter().rev().take_while(|it| matches!(it.look, Look::Badge | Look::Note)).count();
        let is_remarked = remarks > 0 && !layout.wraps;
        let (name, remarks) = pieces.split_at(pieces.len() - remarks);
        html! {
            <div role="gridcell" class={classes!("tree", is_remarked.then_some("remarked"))} {title}
                style={(row.depth > 0).then(|| format!("--depth:{}", row.depth))}>
                if row.fold.is_some() {
                    <span class="arrow" onclick={on_arrow.clone()} />
                }
                if is_remarked {
                    <span class="name">{ rich(name, act) }</span>{ rich(remarks, act) }
                } else {
                    { rich(pieces, act) }
                }
            </div>
        }
    };
    let class = classes!(
        "row",
        row.is_heading.then_some("heading"),
        tone_class(row.tone).map(|it| format!("is-{it}"))
    );
    html! {
        <div role="row" {class} id={props.cursor_id.clone()} aria-level={(row.depth + 1).to_string()}
            aria-rowindex={(number + 1 + u32::from(!layout.columns.is_empty())).to_string()}
            aria-selected={props.is_selected.to_string()} aria-expanded={row.fold.map(|it| it.to_string())}
            onclick={props.on_click.reform(move |_| (number, false))}>
            { for row.cells.iter().enumerate().map(cell) }
            if layout.has_lane {
                { lane::view(row, act) }
            }
        </div>
    }
}

pub fn header(layout: &Layout, sorting: Option<&(Sort, Callback<Sort>)>) -> Html {
    let column = |(column, &name): (usize, &&'static str)| {
        let Some((sort, on_sort)) = sorting else { return html! { <div role="columnheader">{ name }</div> } };
        let is_sorted = sort.column == Some(column);
        // Of times and counts, the largest are the ones looked for. A third click restores the log's order.
        let starts_descending = matches!(name, "Time" | "Calls" | "Status");
        let next = match is_sorted {
            false => Sort { column: Some(column), is_descending: starts_descending },
            true if sort.is_descending == starts_descending => {
                Sort { is_descending: !starts_descending, ..*sort }
            }
            true => Sort::default(),
        };
        let order = is_sorted.then_some(if sort.is_descending { "descending" } else { "ascending" });
        html! {
            <div role="columnheader" aria-sort={order}>
                <button type="button" onclick={on_sort.reform(move |_| next)}>{ name }</button>
            </div>
        }
    };
    html! {
        if !layout.columns.is_empty() {
            <div role="row" class="row head" aria-rowindex="1">{ for layout.columns.iter().enumerate().map(column) }</div>
        }
    }
}

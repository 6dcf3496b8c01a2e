//! The Errors section.

use tfsift::view::errors::{ErrorList, ErrorRow};
use yew::prelude::*;

use super::list::{Cells, Layout, ListView, VirtualList};
use super::section::{SectionCard, SectionProps};

#[component]
pub fn Errors(SectionProps { run, section }: &SectionProps) -> Html {
    html! {
        <SectionCard section={section.clone()}>
            <VirtualList<ErrorList> list={ErrorList { run: *run }} label="Errors and warnings" />
        </SectionCard>
    }
}

impl ListView for ErrorList {
    const LAYOUT: Layout = Layout::new("errors");

    fn row_class(row: &ErrorRow) -> Option<&'static str> {
        matches!(row, ErrorRow::Error(_)).then_some("is-bad")
    }

    fn cells(row: &ErrorRow, cells: &Cells) -> Html {
        let (sign, row) = match row {
            ErrorRow::Heading(heading) => return cells.heading(heading),
            ErrorRow::Error(row) => (html!(<span class="sign bad">{ "✕" }</span>), row),
            ErrorRow::Warning(row) => (html!(<span class="sign strong warn">{ "!" }</span>), row),
            ErrorRow::Tally(row) => (Html::default(), row),
        };
        html! {
            <>
                { cells.decorated_name(sign, &row.summary, &row.repeats) }
                { cells.text("location muted", &row.location) }
                { cells.line(row.line.as_ref()) }
            </>
        }
    }
}

//! The kinds of cell that rows are made of.

use tfsift::text::words::printable;
use tfsift::view::{Action, Fragment, Heading, LineLink, Rich, Role};
use yew::prelude::*;

use crate::components::rich::{plain, rich, tone_class};

/// No cell is too narrow for a name that is shorter than this.
const SHORTEST_CUT: usize = 12;

/// Draws the cells of one row.
#[derive(Clone, Copy)]
pub struct Cells<'a> {
    pub act: &'a Callback<Action>,
    pub(super) depth: u8,
    /// What a click on the fold's arrow does, if the row folds.
    pub(super) on_arrow: Option<&'a Callback<MouseEvent>>,
    /// The name of the table's column that the next cell is in.
    pub(super) column: Option<&'static str>,
}

impl Cells<'_> {
    pub fn in_column(self, name: &'static str) -> Self {
        Self { column: Some(name), ..self }
    }

    pub fn plain(&self, class: &'static str, content: Html) -> Html {
        self.cell(class, None, content)
    }

    pub fn text(&self, class: &'static str, text: &Rich) -> Html {
        self.cell(class, tooltip(text), self.one_line(text))
    }

    pub fn line(&self, line: Option<&LineLink>) -> Html {
        self.plain("line", line.map(|line| rich(&line.to_rich(), self.act)).unwrap_or_default())
    }

    /// The cell that is indented and holds the fold's arrow, for running text.
    pub fn tree(&self, content: Html) -> Html {
        self.indented("tree", None, content)
    }

    /// The same for one line. A long name gives way, so that the remarks after it stay in sight.
    pub fn name(&self, name: &Rich, remarks: &Rich) -> Html {
        self.decorated_name(Html::default(), name, remarks)
    }

    /// `lead` stands before the name.
    pub fn decorated_name(&self, lead: Html, name: &Rich, remarks: &Rich) -> Html {
        let content = html! {
            <><span class="name">{ lead }{ self.one_line(name) }</span>{ rich(remarks, self.act) }</>
        };
        self.indented("tree named", tooltip(name), content)
    }

    /// The only cell of its row.
    pub fn heading(&self, Heading { title, summary }: &Heading) -> Html {
        let content = html! {
            <>
                <span class="name">{ self.one_line(title) }</span>
                <span class="heading-summary">{ rich(summary, self.act) }</span>
            </>
        };
        self.indented("tree heading", tooltip(title), content)
    }

    /// Addresses and paths differ at both ends, so one that does not fit loses its middle.
    /// The stylesheet does that from its length, and the document keeps the text whole.
    fn one_line(&self, text: &Rich) -> Html {
        let content = rich(text, self.act);
        let Some(code) = text.fragments().last().filter(|last| last.role == Role::Code) else {
            return content;
        };
        let is_part_of_it = |fragment: &Fragment| match fragment.role {
            Role::Code => fragment.tone == code.tone,
            Role::Inferred | Role::Omission => true,
            _ => fragment.text.as_str() == " ",
        };
        let whole = plain(text);
        if whole.len() < SHORTEST_CUT || !text.fragments().iter().all(is_part_of_it) {
            return content;
        }
        // A module's key tells its instances apart, so the start is kept up to there if it can be.
        let head = whole.rfind("].").map_or(0, |key_end| whole[..key_end].chars().count() + 2);
        let style = format!("--length:{};--head:{head}{}", whole.chars().count(), marks_from_end(text));
        html! {
            <span class={classes!("cut-middle", "code", tone_class(code.tone))} {style} data-text={whole}>
                <span>{ content }</span>
            </span>
        }
    }

    fn cell(&self, class: &'static str, title: Option<String>, content: Html) -> Html {
        html! { <div role="gridcell" class={classes!(class)} data-column={self.column} {title}>{ content }</div> }
    }

    fn indented(&self, class: &'static str, title: Option<String>, content: Html) -> Html {
        let style = (self.depth > 0).then(|| format!("--depth:{}", self.depth));
        html! {
            <div role="gridcell" {class} data-column={self.column} {title} {style}>
                if let Some(onclick) = self.on_arrow {
                    <span class="arrow" {onclick} />
                }
                { content }
            </div>
        }
    }
}

/// The end of a cut name is drawn by the stylesheet, which marks its matches with these stops of a gradient.
fn marks_from_end(text: &Rich) -> String {
    if !text.fragments().iter().any(|fragment| fragment.is_match) {
        return String::new();
    }
    let (mut marks, mut end) = (String::from(";--marks:to left"), 0);
    for fragment in text.fragments().iter().rev() {
        end += printable(&fragment.to_masked()).chars().count();
        let colour = if fragment.is_match { "var(--match)" } else { "transparent" };
        marks += &format!(",{colour} 0 {end}ch");
    }
    marks
}

/// Cells cut long text short, so that gets a tooltip.
fn tooltip(text: &Rich) -> Option<String> {
    (24..400).contains(&text.len()).then(|| plain(text))
}

//! The kinds of cell that rows are made of.

use tfsift::view::{Action, Heading, LineLink, Rich, Role};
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
            <>{ rich(title, self.act) }<span class="heading-summary">{ rich(summary, self.act) }</span></>
        };
        self.indented("tree heading", tooltip(title), content)
    }

    /// Addresses and paths differ at both ends, so one that does not fit loses its middle.
    /// The stylesheet does that from its length, and the document keeps the text whole.
    fn one_line(&self, text: &Rich) -> Html {
        let content = rich(text, self.act);
        let code = match text.fragments() {
            [code] => code,
            [sign, code] if matches!(sign.role, Role::Inferred | Role::Omission) => code,
            _ => return content,
        };
        if code.role != Role::Code || code.text.len() < SHORTEST_CUT {
            return content;
        }
        let whole = plain(text);
        html! {
            <span class={classes!("cut-middle", "code", tone_class(code.tone))}
                style={format!("--length:{}", whole.chars().count())} data-text={whole}>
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

/// Cells cut long text short, so that gets a tooltip.
fn tooltip(text: &Rich) -> Option<String> {
    (24..400).contains(&text.len()).then(|| plain(text))
}

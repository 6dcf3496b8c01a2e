//! The Errors section: errors first, then warnings and harmless lines in folds.

use super::outline::Outline;
use super::rich::number;
use super::{Error, Heading, Item, LineLink, List, Rich, Role, Rows, RunView, Session, Window, rich};
use crate::explore::traffic;
use crate::model::{Diagnostic, DiagnosticKind, Run};
use crate::secrets::{Masked, masked};

plain_data! {
    #[derive(Copy)]
    pub struct ErrorList {
        pub run: usize,
    }

    pub enum ErrorRow {
        Error(DiagnosticRow),
        Warning(DiagnosticRow),
        /// Many lines that say one thing: a kind of harmless line, or the legacy SDK's warnings.
        Tally(DiagnosticRow),
        Heading(Heading),
    }

    pub struct DiagnosticRow {
        pub summary: Rich,
        /// How often it was logged.
        pub repeats: Rich,
        /// A panic's source line, or else the address.
        pub location: Rich,
        pub line: Option<LineLink>,
    }
}

#[derive(Hash)]
enum Node {
    Error(usize),
    Warning(usize),
    Heading {
        title: &'static str,
        amount: usize,
    },
    /// The tolerated warnings of a resource type, or those of them that name one attribute.
    Tolerated {
        name: String,
        first: usize,
        amount: usize,
    },
    Harmless(usize),
}

impl List for ErrorList {
    type Row = ErrorRow;

    fn rows(&self, session: &mut Session, window: &Window) -> Result<Rows<ErrorRow>, Error> {
        let view = session.logs.view(self.run);
        Ok(session.cache.memo(*self, || outline(view.run)).rows(window, |node| row(&view, node)))
    }
}

fn outline(run: &Run) -> Outline<Node> {
    let mut outline = Outline::new();
    for error in 0..run.errors.len() {
        outline.leaf(Node::Error(error), Some(Item::Error(error)));
    }
    let (tolerated, warnings): (Vec<_>, Vec<_>) =
        (0..run.warnings.len()).partition(|&warning| run.warnings[warning].kind == DiagnosticKind::Tolerated);
    let heading = Node::Heading { title: "Warnings", amount: warnings.len() };
    outline.group(heading, run.errors.is_empty(), |outline| {
        for warning in warnings {
            outline.leaf(Node::Warning(warning), Some(Item::Warning(warning)));
        }
    });
    let heading = Node::Heading { title: "Tolerated from the legacy plugin SDK", amount: tolerated.len() };
    outline.group(heading, false, |outline| add_tolerated(outline, run));
    let amount = run.harmless.iter().map(|kind| kind.count as usize).sum();
    outline.group(Node::Heading { title: "Harmless lines", amount }, false, |outline| {
        for kind in 0..run.harmless.len() {
            outline.leaf(Node::Harmless(kind), Some(Item::Harmless(kind)));
        }
    });
    outline
}

fn add_tolerated(outline: &mut Outline<Node>, run: &Run) {
    let node = |name: &str, warnings: &[usize]| Node::Tolerated {
        name: name.to_owned(),
        first: warnings[0],
        amount: warnings.len(),
    };
    for group in traffic::tolerated(run) {
        let first = Item::Warning(group.warnings[0]);
        outline.branch(node(group.resource_type, &group.warnings), Some(first), false, |outline| {
            for (attribute, warnings) in &group.attributes {
                outline.leaf(node(attribute, warnings), Some(Item::Warning(warnings[0])));
            }
        });
    }
}

fn row(view: &RunView, node: &Node) -> ErrorRow {
    let run = view.run;
    match *node {
        Node::Error(error) => ErrorRow::Error(diagnostic(view, &run.errors[error])),
        Node::Warning(warning) => {
            let (warning, mut row) = (&run.warnings[warning], diagnostic(view, &run.warnings[warning]));
            // With no address, only the detail tells warnings of one summary apart.
            if let Some(detail) = warning.detail.as_ref().filter(|_| row.location.is_empty()) {
                row.location = view.mark(detail).first_line(80);
            }
            ErrorRow::Warning(row)
        }
        Node::Heading { title, amount } => ErrorRow::Heading(Heading::counting(title, amount)),
        Node::Tolerated { ref name, first, amount } => ErrorRow::Tally(DiagnosticRow {
            summary: view.code(name),
            repeats: Rich::note(Masked::count(amount, "warning")),
            location: Rich::new(),
            line: Some(view.line(run.warnings[first].entry())),
        }),
        Node::Harmless(kind) => {
            let harmless = &run.harmless[kind];
            ErrorRow::Tally(DiagnosticRow {
                summary: view.prose(harmless.what),
                repeats: Rich::styled(Role::Repeats, number(harmless.count as usize)),
                location: Rich::new(),
                line: harmless.entries.first().map(|&entry| view.line(entry)),
            })
        }
    }
}

fn diagnostic(view: &RunView, diagnostic: &Diagnostic) -> DiagnosticRow {
    let times = diagnostic.spans.len();
    let location = diagnostic.frame.as_ref().map(|frame| &frame.location).or(diagnostic.address.as_ref());
    DiagnosticRow {
        summary: view.mark(&diagnostic.summary).first_line(400),
        repeats: rich![(times > 1).then(|| Rich::note(masked!("logged {} times", number(times))))],
        location: rich![location.map(|location| view.code(location))],
        line: Some(view.line(diagnostic.entry())),
    }
}

//! Writes rows and details as plain lines.

use tfsift::view::body::BodyRow;
use tfsift::view::changes::{self, ChangesRow};
use tfsift::view::detail::{Content, Line};
use tfsift::view::errors::{DiagnosticRow, ErrorRow};
use tfsift::view::http_traffic::{self, TrafficRow};
use tfsift::view::log::EntryRow;
use tfsift::view::profile::part_name;
use tfsift::view::provider_registration::ProviderRow;
use tfsift::view::ranking::RankingRow;
use tfsift::view::resources::{self, ResourcesRow};
use tfsift::view::runs::{self, RunRow};
use tfsift::view::share::{ShareRow, ValueRow};
use tfsift::view::table::Column;
use tfsift::view::timeline::{BarKind, LaneRow};
use tfsift::view::{Heading, Item, List, Rows, Session, Window};

pub trait Print {
    fn print(&self) -> String;
}

/// A list's rows, with `+` before a closed fold and `-` before an open one.
pub fn rows<R: Print>(rows: &Rows<R>) -> String {
    let lines = rows.rows.iter().map(|row| {
        let fold = row.fold.map_or(' ', |is_open| if is_open { '-' } else { '+' });
        format!("{}{fold} {}\n", "  ".repeat(row.depth.into()), row.content.print().trim_end())
    });
    lines.collect()
}

pub fn list<L: List<Row: Print>>(session: &mut Session, list: &L) -> String {
    rows(&session.finished_rows(list, &Window::whole()).unwrap())
}

pub fn detail(session: &mut Session, run: usize, item: Item) -> String {
    let detail = session.detail(run, item, None).unwrap();
    let mut lines = vec![format!("# {}", detail.title)];
    lines.extend(detail.facts.iter().map(|(name, value)| format!("{name}: {value}")));
    lines.push(detail.buttons.iter().map(|button| format!("[{}]", button.label)).collect());
    for block in &detail.blocks {
        lines.push(format!("## {}", block.heading));
        match &block.content {
            Content::Code(text) | Content::FoldedCode(text) => lines.push(text.to_string()),
            Content::Fields(fields) => {
                lines.extend(fields.iter().map(|it| format!("{}: {}", it.name, it.value)))
            }
            Content::Body { list: body, .. } => lines.push(list(session, body).trim_end().into()),
            Content::Lines(all) => lines.extend(all.iter().map(|line| match line {
                Line::Text(text) => text.to_string(),
                Line::Change { name, old, new } => format!("{name} {old} → {new}"),
            })),
        }
    }
    lines.join("\n") + "\n"
}

fn cells<R>(columns: &[Column<R>], row: &R) -> String {
    columns.iter().map(|column| (column.cell)(row).to_rich().to_string()).collect::<Vec<_>>().join(" | ")
}

impl Print for Heading {
    fn print(&self) -> String {
        format!("{} {}", self.title, self.summary.to_string().trim_start())
    }
}

impl Print for ErrorRow {
    fn print(&self) -> String {
        let (kind, DiagnosticRow { summary, repeats, location, line }) = match self {
            Self::Heading(heading) => return heading.print(),
            Self::Error(row) => ("Error: ", row),
            Self::Warning(row) => ("Warning: ", row),
            Self::Tally(row) => ("", row),
        };
        format!(
            "{kind}{summary}{repeats} | {location} | {}",
            line.as_ref().map(|line| line.name()).unwrap_or_default()
        )
    }
}

impl Print for TrafficRow {
    fn print(&self) -> String {
        match self {
            Self::Call(row) | Self::Attempt(row) => cells(http_traffic::COLUMNS, row),
            Self::Group(heading) => heading.print(),
        }
    }
}

impl Print for ResourcesRow {
    fn print(&self) -> String {
        match self {
            Self::Resource(row) => cells(resources::COLUMNS, row),
            Self::Module(heading) => heading.print(),
        }
    }
}

impl Print for ChangesRow {
    fn print(&self) -> String {
        match self {
            Self::Change(row) => cells(changes::COLUMNS, row),
            Self::Heading(heading) => heading.print(),
        }
    }
}

impl Print for RunRow {
    fn print(&self) -> String {
        cells(runs::COLUMNS, self)
    }
}

impl Print for ProviderRow {
    fn print(&self) -> String {
        match self {
            Self::Plugin { name, version, remarks, story, line } => {
                format!("{name} {version}{remarks} | {story} | {}", line.name())
            }
            Self::Event { name, remarks, story, line } => {
                format!("{name}{remarks} | {story} | {}", line.name())
            }
            Self::Heading(heading) => heading.print(),
        }
    }
}

impl Print for LaneRow {
    fn print(&self) -> String {
        const WIDTH: usize = 60;
        let (name, bars) = match self {
            Self::Heading(heading) => return heading.print(),
            Self::Lane { name, bars, .. } => (name, bars),
        };
        let mut lane = [' '; WIDTH + 1];
        for bar in bars {
            lane[(bar.from * WIDTH as f32) as usize..=(bar.to * WIDTH as f32) as usize].fill(
                match bar.kind {
                    BarKind::OpenSpan => '?',
                    BarKind::Wait => '~',
                    BarKind::Queue => '.',
                    BarKind::Part(kind) => part_name(kind).chars().next().unwrap(),
                    BarKind::Level(share) => char::from_digit((share * 9.0) as u32, 10).unwrap(),
                    _ if bar.is_critical => '#',
                    BarKind::Call => 'c',
                    BarKind::Error => '!',
                    _ => '=',
                },
            );
        }
        format!("|{}| {name}", String::from_iter(lane))
    }
}

impl Print for RankingRow {
    fn print(&self) -> String {
        format!("{:>8} {}{}", self.took.to_rich(), self.name, self.members)
    }
}

impl Print for EntryRow {
    fn print(&self) -> String {
        let (time, level) =
            (self.time.clone().unwrap_or_default(), self.level.map_or("", |level| level.name()));
        let folded = self.folded.as_ref().map(|folded| format!("(+{folded}) ")).unwrap_or_default();
        let fields: String =
            self.fields.iter().map(|field| format!(" {}={}", field.name, field.value)).collect();
        format!("{} {time} {level} {} {folded}{}{fields}", self.line, self.origin, self.message)
    }
}

impl Print for BodyRow {
    fn print(&self) -> String {
        format!("{}{}", self.text, self.hidden)
    }
}

impl Print for ShareRow {
    fn print(&self) -> String {
        let (ValueRow { before, value, after, repeats }, fate) = match self {
            Self::Heading(heading) => return heading.print(),
            Self::Replaced { value, replacement, .. } => (value, replacement.to_string()),
            Self::Kept { value, .. } => (value, "kept".into()),
        };
        format!("{before}«{value} → {fate}»{after}{repeats}")
    }
}

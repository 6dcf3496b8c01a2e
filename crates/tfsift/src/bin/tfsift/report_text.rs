//! The report as a terminal shows it: the verdict first, then each section's story and its top rows.

use tfsift::Log;
use tfsift::secrets::{Masked, masked};
use tfsift::text::{collapse, shorten};
use tfsift::view::open_work::OpenTable;
use tfsift::view::overview::{Section, Sections};
use tfsift::view::runs::RunRow;
use tfsift::view::units::{self, Units};
use tfsift::view::verdict::{FindingCard, Verdict};
use tfsift::view::{LineLink, Rich, RunView, Tone, Top, ranking, report, rich};

use crate::profile;
use crate::terminal::{BOLD, COMMAND, DIM, PLAIN, Terminal, style};

const MOST_FINDINGS: usize = 5;
const MOST_ROWS: usize = 8;
const MOST_UNITS: usize = 100;

pub fn report(log: &Log, run: usize) -> String {
    let (view, mut out) = (RunView::new(log, run), Terminal::default());
    let sections = Sections::of(&view);
    units(&mut out, &view);
    let judged = Verdict::of(&view, MOST_FINDINGS);
    verdict(&mut out, &judged);
    errors(&mut out, &view, &sections.errors);
    traffic(&mut out, &view, &sections.http_traffic);
    section(&mut out, &sections.resources);
    providers(&mut out, &view, &sections.provider_registration);
    if let Some(time) = &judged.time {
        profile::provider_rpcs(&mut out, &view, 3);
        profile::parts(&mut out, time);
    }
    time(&mut out, &view);
    other_runs(&mut out, &view);
    out.into()
}

/// Prints the table of units, and returns whether the log has one.
pub fn units(out: &mut Terminal, view: &RunView) -> bool {
    let Some(units) = Units::of(view, MOST_UNITS) else { return false };
    out.story((BOLD, units.title), &units.story);
    let numbers = units.rows.items.iter().map(|row| rich![masked!("{}", row.run + 1)].tone(Tone::Muted));
    let rows = numbers.zip(&units.rows.items).map(|(number, row)| {
        [number].into_iter().chain(units::COLUMNS.iter().map(|column| (column.cell)(row).to_rich())).collect()
    });
    out.table(["Run"].into_iter().chain(units::COLUMNS.iter().map(|column| column.name)), rows);
    more(out, &units.rows, "unit");
    out.blank_line();
    true
}

fn open_work(out: &mut Terminal, open: &OpenTable) {
    out.section(open.title.clone(), &[]);
    for row in &open.rows.items {
        let age = row.age.map(|age| age.to_rich().to_masked()).unwrap_or_default();
        let name = [(BOLD, row.subject.to_masked()), (DIM, row.doing.to_masked())];
        let line = (DIM, masked!("  {}", row.line.plain_name()));
        out.line(2, [(style(Tone::Caution), masked!("{:>9}  ", age))].into_iter().chain(name).chain([line]));
        out.line(13, [(PLAIN, row.wait.to_masked())]);
        if !row.holds_up.is_empty() {
            out.line(13, [(DIM, "Holds up ".into()), (PLAIN, row.holds_up.to_masked())]);
        }
    }
    more(out, &open.rows, "operation");
    for note in &open.notes {
        out.line(2, [(DIM, note.to_masked())]);
    }
}

pub fn verdict(out: &mut Terminal, verdict: &Verdict) {
    let headline = (style(verdict.headline.leading_tone()).bold(), verdict.headline.to_masked());
    out.story(headline, verdict.took.iter().chain(&verdict.circumstances));
    if let Some(no_findings) = &verdict.no_findings {
        out.blank_line();
        out.line(0, [(BOLD, no_findings.title.clone())]);
        out.line(2, [(PLAIN, no_findings.explanation.to_masked())]);
    }
    for card in &verdict.findings.items {
        finding(out, card);
    }
    more(out, &verdict.findings, "finding");
    if let Some(open) = &verdict.open {
        open_work(out, open);
    }
    match &verdict.time {
        Some(time) if verdict.findings.items.is_empty() && verdict.open.is_none() => {
            profile::verdict(out, time)
        }
        Some(time) => {
            out.blank_line();
            out.line(0, [(BOLD, "Time: ".into()), (PLAIN, time.title())]);
        }
        None => {}
    }
    for note in verdict.gap.iter().chain(&verdict.later_runs).chain(&verdict.notices) {
        out.blank_line();
        out.line(0, [(style(Tone::Caution), "Note: ".into()), (PLAIN, note.to_masked())]);
    }
}

fn finding(out: &mut Terminal, finding: &FindingCard) {
    out.blank_line();
    let kind = masked!("  [{}{}]", finding.kind, if finding.is_inferred { ", inferred" } else { "" });
    out.line(0, [(BOLD, finding.title.to_masked()), (DIM, kind)]);
    out.line(2, [(PLAIN, finding.explanation.to_masked())]);
    for evidence in &finding.evidence {
        let call = evidence.call.as_ref().map(|call| masked!("{} ", call.name)).unwrap_or_default();
        let tone = if evidence.is_fault { Tone::Bad } else { Tone::Plain };
        out.line(4, [(DIM, place(&evidence.line)), (style(tone), call), (PLAIN, evidence.label.to_masked())]);
    }
    for others in finding.other_errors() {
        out.line(4, [(DIM, masked!("and {}", others))]);
    }
    out.line(2, [(BOLD, "Next: ".into()), (PLAIN, finding.next.to_masked())]);
    if let Some(remedy) = &finding.remedy {
        out.line(4, [(COMMAND, remedy.to_masked())]);
    }
}

fn errors(out: &mut Terminal, view: &RunView, header: &Section) {
    section(out, header);
    let errors = report::errors(view, MOST_ROWS);
    for error in &errors.items {
        let address = error.address.as_ref().map(|address| masked!("{}: ", address)).unwrap_or_default();
        let summary = error.summary.map(collapse).map_with(shorten, 240);
        let position = spaced(error.position.as_ref());
        out.line(2, [(DIM, place(&error.line)), (BOLD, address), (PLAIN, summary), (DIM, position)]);
    }
    more(out, &errors, "error");
}

fn traffic(out: &mut Terminal, view: &RunView, header: &Section) {
    section(out, header);
    if let Some(why) = &header.why_empty {
        out.line(2, [(DIM, why.to_masked())]);
    }
    let calls = report::failed_calls(view, MOST_ROWS);
    for report::FailedCall { line, call, remark, attempts } in &calls.items {
        let status = call.status.map_or("--- ".into(), |status| masked!("{} ", status));
        let remark = remark.map(|remark| masked!(" ({})", remark)).unwrap_or_default();
        let name = call.short_name.clone() + spaced(call.code.as_ref()) + remark;
        let times = if *attempts > 1 { masked!("  ×{}", attempts) } else { Masked::new() };
        out.line(2, [(DIM, place(line)), (style(Tone::Bad), status), (PLAIN, name), (DIM, times)]);
    }
    more(out, &calls, "call");
}

fn providers(out: &mut Terminal, view: &RunView, header: &Section) {
    section(out, header);
    for provider in report::providers(view, usize::MAX).items {
        let version = provider.version.unwrap_or_else(|| masked!("({})", report::VERSION_UNKNOWN));
        let starts = (provider.starts > 0).then(|| Masked::count(provider.starts, "start"));
        let (name, exit) = (masked!("{} {}", provider.name, version), spaced(provider.exit_error.as_ref()));
        out.line(2, [(PLAIN, name), (DIM, spaced(starts.as_ref())), (style(Tone::Bad), exit)]);
    }
}

fn time(out: &mut Terminal, view: &RunView) {
    const MOST_IN_EACH: usize = 3;
    let rankings = ranking::slowest(view, MOST_IN_EACH);
    if !rankings.is_empty() {
        out.section(ranking::TITLE.into(), &[rich!["parallel work counted once; ~ is an estimate"]]);
    }
    for (name, rows) in rankings {
        for (rank, row) in rows.iter().enumerate() {
            let label = masked!("{:<10}", if rank == 0 { name } else { "" });
            let took = masked!("{:>10}  ", row.took.to_rich().to_masked());
            let members =
                if row.members.is_empty() { Masked::new() } else { masked!(" {}", row.members.to_masked()) };
            out.line(2, [(DIM, label), (BOLD, took), (PLAIN, row.name.to_masked()), (DIM, members)]);
        }
    }
}

fn other_runs(out: &mut Terminal, view: &RunView) {
    const MOST_RUNS: usize = 30;
    let Some(which) = report::which_run(view) else { return };
    out.section("Runs".into(), &[rich![masked!("this is {}; choose another with --run", which)]]);
    let all = view.log.runs.len();
    let first = view.number.saturating_sub(MOST_RUNS / 2).min(all.saturating_sub(MOST_RUNS));
    let items = (first..all).take(MOST_RUNS).map(|run| RunRow::of(view, run)).collect();
    let runs = Top { items, left_out: all.saturating_sub(MOST_RUNS) };
    for run in &runs.items {
        let label = (if run.number == view.number + 1 { BOLD } else { DIM }, masked!("{:>4}  ", run.number));
        let outcome = (style(run.outcome.leading_tone()), run.outcome.to_masked());
        let unit = Some(&run.unit).filter(|unit| !unit.is_empty()).map(Rich::to_masked);
        out.line(0, [label, (DIM, place(&run.line)), outcome, (PLAIN, spaced(unit.as_ref()))]);
    }
    more(out, &runs, "run");
}

fn section(out: &mut Terminal, section: &Section) {
    out.section(section.title.clone(), &section.story);
}

fn more<T>(out: &mut Terminal, shown: &Top<T>, noun: &'static str) {
    if let Some(more) = shown.more(noun) {
        out.line(2, [(DIM, masked!("and {}; --json lists them all", more))]);
    }
}

/// A line's name, padded to make a column.
fn place(line: &LineLink) -> Masked {
    masked!("{:<12}  ", line.plain_name())
}

/// A last column, if the row has it.
fn spaced(text: Option<&Masked>) -> Masked {
    text.map(|text| masked!("  {}", text)).unwrap_or_default()
}

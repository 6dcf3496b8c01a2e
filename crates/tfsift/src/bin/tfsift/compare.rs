//! `tfsift compare`

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anstyle::{AnsiColor, Style};
use tfsift::explore::compare::{self, BodyChanges, CallChange, Comparison, ErrorChange, Subject};
use tfsift::model::Run;
use tfsift::secrets::{Masked, masked};
use tfsift::text::{collapse, shorten, words};
use tfsift::view::detail::Line;
use tfsift::view::detail::change::changed_value;
use tfsift::view::{Rich, RunView, changes, profile, report, rich};

use crate::Failure;
use crate::open::{Source, choose_run};
use crate::terminal::{BOLD, DIM, PLAIN, Terminal};

const OLD: Style = AnsiColor::Red.on_default();
const NEW: Style = AnsiColor::Green.on_default();

#[derive(clap::Args)]
pub struct Arguments {
    /// The log of the run that worked
    old: PathBuf,
    /// The log of the run to explain [default: another run in OLD]
    new: Option<PathBuf>,
    /// The run of OLD, from 1 [default: the last that ran the same command and succeeded]
    #[arg(long, value_name = "N")]
    old_run: Option<usize>,
    /// The run of NEW, from 1 [default: the last that failed]
    #[arg(long, value_name = "N")]
    new_run: Option<usize>,
    /// Print every difference as JSON
    #[arg(long)]
    json: bool,
    /// List every difference, not only the first 20 of each kind
    #[arg(long, conflicts_with = "json")]
    all: bool,
    /// Print secrets as they were logged
    #[arg(long)]
    show_secrets: bool,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode, Failure> {
    let open = |log: &PathBuf| {
        Source { log: log.clone(), console: None, member: None, show_secrets: arguments.show_secrets }.open()
    };
    let old_log = open(&arguments.old)?;
    let is_one_run_twice = arguments.old_run.is_none() && old_log.runs.len() == 1;
    let new_path = arguments.new.as_ref().filter(|&new| *new != arguments.old || is_one_run_twice);
    let other_log = new_path.map(open).transpose()?;
    let new_log = other_log.as_ref().unwrap_or(&old_log);
    let new = Subject { log: new_log, run: choose_run(new_log, arguments.new_run)? };
    let old_run = match arguments.old_run {
        None => compare::baseline(&old_log, new).ok_or_else(|| {
            Failure::Usage("this log has only one run: name a second log to compare it with".into())
        })?,
        asked => choose_run(&old_log, asked)?,
    };
    let old = Subject { log: &old_log, run: old_run };
    let comparison = Comparison::between(old, new)?;
    if arguments.json {
        let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
        serde_json::to_writer(&mut out, &comparison).map_err(io::Error::from)?;
        writeln!(out)?;
        out.flush()?;
    } else {
        let [old, new] = [old, new].map(|side| RunView::new(side.log, side.run));
        let (most_rows, most_values) = if arguments.all { (usize::MAX, usize::MAX) } else { (20, 6) };
        let mut printer =
            Printer { out: Terminal::default(), view: &new, old: old.run, most_rows, most_values };
        printer.run("Old", &old);
        printer.run("New", &new);
        printer.differences(&comparison);
        anstream::stdout().lock().write_all(String::from(printer.out).as_bytes())?;
    }
    Ok(ExitCode::SUCCESS)
}

/// Lays out what `view::changes` words.
struct Printer<'a> {
    out: Terminal,
    /// The new run.
    view: &'a RunView<'a>,
    old: &'a Run,
    most_rows: usize,
    most_values: usize,
}

impl Printer<'_> {
    fn run(&mut self, label: &'static str, view: &RunView) {
        let file = view.masked(view.log.sources[view.run.source].label());
        let phrases = [rich![file], rich![report::which_run(view)], changes::outcome(view)];
        self.out.story((BOLD, label.into()), phrases.iter().filter(|phrase| !phrase.is_empty()));
    }

    fn differences(&mut self, comparison: &Comparison) {
        let view = self.view;
        for caveat in &comparison.caveats {
            self.out.line(0, [(PLAIN, masked!("Note: {}", view.masked(caveat)))]);
        }
        self.section(changes::VERSIONS, &comparison.versions, |printer, it| {
            let versions =
                [&it.old, &it.new].map(|it| view.masked(it.as_deref().unwrap_or(changes::NOT_SEEN)));
            printer.change(view.masked(&it.name), versions, [None; 2]);
        });
        self.section(profile::CHANGES, &comparison.time, |printer, &change| {
            let (name, old, new) = profile::change_words(change, [printer.old, view.run]);
            printer.change(name.into(), [old, new], [None; 2]);
        });
        self.section(changes::NEW_ERRORS, &comparison.new_errors, |printer, it| {
            printer.error(it, [None, Some(it.line)])
        });
        self.section(changes::GONE_ERRORS, &comparison.gone_errors, |printer, it| {
            printer.error(it, [Some(it.line), None])
        });
        self.section(changes::RESOURCES, &comparison.resources, |printer, it| {
            let words = [it.old, it.new].map(|side| Rich::series(changes::resource_side(side)).to_masked());
            printer.change(view.masked(&it.address), words, [it.old, it.new].map(|it| Some(it?.line)));
        });
        for calls in comparison.calls.chunk_by(|a, b| a.change == b.change) {
            self.section(calls[0].change.heading(), calls, Self::call);
        }
        self.out.blank_line();
        self.out.line(0, [(PLAIN, view.masked(&comparison.sameness()))]);
    }

    fn section<T>(&mut self, heading: &'static str, items: &[T], print: impl Fn(&mut Self, &T)) {
        if !items.is_empty() {
            self.out.blank_line();
            self.out.line(0, [(BOLD, heading.into()), (PLAIN, masked!(" ({})", number(items.len())))]);
        }
        for item in items.iter().take(self.most_rows) {
            print(self, item);
        }
        self.more(2, items.len().saturating_sub(self.most_rows));
    }

    fn more(&mut self, indent: usize, left_out: usize) {
        if left_out > 0 {
            self.out.line(indent, [(DIM, masked!("… and {} more; --all lists them", number(left_out)))]);
        }
    }

    /// `name  old → new  (old line 1, new line 2)`
    fn change(&mut self, name: Masked, [old, new]: [Masked; 2], at: [Option<u64>; 2]) {
        let (name, old, new) = (name.map(collapse) + "  ", old.map(collapse), new.map(collapse));
        self.out.line(2, [(PLAIN, name), (OLD, old), (PLAIN, " → ".into()), (NEW, new), (DIM, lines(at))]);
    }

    fn error(&mut self, error: &ErrorChange, at: [Option<u64>; 2]) {
        let resource = error.resource.as_ref().map(|it| self.view.masked(it) + ": ").unwrap_or_default();
        let summary = changes::error_summary(self.view, error).to_masked();
        self.out.line(2, [(PLAIN, resource + summary), (DIM, lines(at))]);
    }

    fn call(&mut self, call: &CallChange) {
        let (view, sides) = (self.view, [call.old.as_ref(), call.new.as_ref()]);
        let resource = call.resource.as_ref().map(|it| masked!(" for {}", view.masked(it)));
        let name = rich![changes::call_name(view, call), resource, changes::call_remarks(call)];
        let answers = sides.map(|side| changes::answer(view, side).to_masked());
        self.change(name.to_masked(), answers, sides.map(|side| Some(side?.line)));
        let [old_url, new_url] = sides.map(|side| side?.url.as_deref());
        if let Some(url) = new_url.or(old_url).filter(|_| call.operation.is_none()) {
            self.out.line(6, [(PLAIN, masked!("url  {}", view.masked(url)))]);
        }
        let is_other_request = call.change == compare::CallChangeKind::Request && old_url != new_url;
        if let Some(url) = old_url.filter(|_| is_other_request) {
            self.out.line(6, [(PLAIN, "was  ".into()), (OLD, view.masked(url))]);
        }
        self.values("sent", &call.request);
        self.values("got", &call.response);
    }

    fn values(&mut self, verb: &'static str, changes: &BodyChanges) {
        const LONGEST: usize = 160;
        let rows = changes.values.iter().take(self.most_values);
        let left_out = changes.count - rows.len();
        for row in rows {
            if let Line::Change { name, old, new } = changed_value(self.view, row, "(absent)") {
                let [old, new] = [old, new].map(|it| it.to_masked().map(collapse).map_with(shorten, LONGEST));
                let name = (PLAIN, masked!("{:<5}{}  ", verb, name.to_masked()));
                self.out.line(6, [name, (OLD, old), (PLAIN, " → ".into()), (NEW, new)]);
            }
        }
        self.more(11, left_out);
    }
}

fn number(amount: usize) -> Masked {
    Masked::number(amount as u64, words::number)
}

fn lines([old, new]: [Option<u64>; 2]) -> Masked {
    let places = [("old", old), ("new", new)].into_iter();
    let places = Masked::join(places.filter_map(|(run, line)| Some(masked!("{} line {}", run, line?))), ", ");
    if places.is_empty() { places } else { masked!("  ({})", places) }
}

//! `tfsift profile`

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use tfsift::analysis::profile::rpc_groups;
use tfsift::export::profile_json;
use tfsift::model::{Profile, Run};
use tfsift::secrets::{Masked, masked};
use tfsift::text::words::duration;
use tfsift::view::profile::rpcs;
use tfsift::view::profile::{CauseCard, TimeVerdict, WhatIfTable, part_name, path};
use tfsift::view::verdict::Verdict;
use tfsift::view::{Rich, RunView, Tone, report, rich};
use tfsift::{Log, Millis};

use crate::Failure;
use crate::open::{Source, choose_run};
use crate::terminal::{BOLD, DIM, PLAIN, Terminal, style};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    source: Source,
    /// Print the profile as JSON
    #[arg(long)]
    json: bool,
    /// Predict the run's time at these values of -parallelism. Takes a list
    #[arg(long, value_name = "N", value_delimiter = ',', value_parser = clap::value_parser!(u32).range(1..))]
    parallelism: Vec<u32>,
    /// The run to profile, from 1 [default: the longest]
    #[arg(long, value_name = "N")]
    run: Option<usize>,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode, Failure> {
    let log = arguments.source.open_with(tfsift::Reader::for_model_only(), &[])?;
    let view = RunView::new(&log, choose_slow_run(&log, arguments.run)?);
    let profile = profile_of(view.run)?;
    if arguments.json {
        let mut out = BufWriter::new(io::stdout().lock());
        serde_json::to_writer(&mut out, &profile_json(&view, &arguments.parallelism))
            .map_err(io::Error::from)?;
        writeln!(out)?;
        out.flush()?;
    } else {
        anstream::stdout().write_all(text(&view, profile, &arguments.parallelism).as_bytes())?;
    }
    Ok(ExitCode::SUCCESS)
}

pub fn choose_slow_run(log: &Log, asked: Option<usize>) -> Result<usize, Failure> {
    if asked.is_some() { choose_run(log, asked) } else { Ok(log.longest_run()) }
}

pub fn profile_of(run: &Run) -> Result<&Profile, Failure> {
    let why = "this run has no times: capture it with `tfsift run`, or with TF_LOG=TRACE and TF_LOG_PATH";
    run.profile().ok_or_else(|| Failure::Usage(why.into()))
}

fn text(view: &RunView, profile: &Profile, values: &[u32]) -> String {
    const MOST_RPCS: usize = 10;
    let mut out = Terminal::default();
    let Verdict { headline, took, circumstances, .. } = Verdict::of(view, 0);
    let which = report::which_run(view).map(|which| rich![masked!("{}; choose another with --run", which)]);
    let heading = (style(headline.leading_tone()).bold(), headline.to_masked());
    out.story(heading, took.iter().chain(&circumstances).chain(&which));
    if let Some(time) = TimeVerdict::of(view) {
        verdict(&mut out, &time);
        parts(&mut out, &time);
    }
    critical_path(&mut out, view, profile);
    what_if(&mut out, profile, values);
    provider_rpcs(&mut out, view, MOST_RPCS);
    out.into()
}

pub fn verdict(out: &mut Terminal, verdict: &TimeVerdict) {
    for cause in &verdict.causes {
        self::cause(out, cause);
    }
    if let Some(gap) = &verdict.gap {
        out.blank_line();
        out.line(0, [(style(Tone::Caution), "Note: ".into()), (PLAIN, gap.to_masked())]);
    }
}

fn cause(out: &mut Terminal, cause: &CauseCard) {
    out.blank_line();
    let kind = masked!("  [{}{}]", cause.kind, if cause.is_inferred { ", inferred" } else { "" });
    out.line(0, [(BOLD, cause.title.to_masked()), (DIM, kind)]);
    let line = cause.line.as_ref().map(|line| masked!("  ({})", line.plain_name())).unwrap_or_default();
    out.line(2, [(PLAIN, cause.explanation.to_masked()), (DIM, line)]);
    out.line(2, [(BOLD, "Next: ".into()), (PLAIN, cause.next().to_masked())]);
}

pub fn parts(out: &mut Terminal, verdict: &TimeVerdict) {
    const BAR: f32 = 30.0;
    out.section("The wall clock".into(), &[rich!["each moment once"]]);
    for part in &verdict.parts {
        let bar: Masked = std::iter::repeat_n("█", (part.share * BAR).round() as usize).collect();
        let share = masked!("{:>4}  ", part.percent());
        out.line(
            2,
            [
                (BOLD, masked!("{:>10}  ", part.time())),
                (DIM, share),
                (PLAIN, masked!("{:<21}", part_name(part.kind))),
                (DIM, bar),
            ],
        );
    }
}

fn critical_path(out: &mut Terminal, view: &RunView, profile: &Profile) {
    if profile.path_instances().next().is_none() {
        return;
    }
    let how = if profile.is_exact() { "exact" } else { "~ is an estimate" };
    out.section(path::TITLE.into(), &[rich![how]]);
    for row in path::rows(view, profile) {
        let took = masked!("{:>10}  ", row.took.to_rich().to_masked());
        let line = row.line.as_ref().map(|line| rich![line.plain_name()]);
        let remarks = Rich::series(row.remarks.into_iter().chain(line)).to_masked();
        let remarks = if remarks.is_empty() { remarks } else { masked!("  {}", remarks) };
        out.line(2, [(BOLD, took), (style(row.name.leading_tone()), row.name.to_masked()), (DIM, remarks)]);
    }
}

fn what_if(out: &mut Terminal, profile: &Profile, values: &[u32]) {
    let Some(table) = WhatIfTable::of(profile, values) else { return };
    out.section("What if".into(), &[table.conclusion]);
    for row in table.rows {
        let flag = masked!("-parallelism={:<5}", row.parallelism);
        out.line(2, [(BOLD, column(row.millis)), (PLAIN, flag), (DIM, row.change)]);
    }
}

pub fn provider_rpcs(out: &mut Terminal, view: &RunView, most: usize) {
    let groups = rpc_groups(view.run);
    if groups.is_empty() {
        return;
    }
    let bound = groups.iter().any(|group| group.is_lower_bound).then(|| rich![rpcs::LOWER_BOUND]);
    out.section(rpcs::TITLE.into(), bound.as_slice());
    let rows = rpcs::top(view, &groups, most);
    for row in &rows.items {
        let rest = masked!(
            "  {} · {} · {} · {}",
            row.provider.to_masked(),
            row.count,
            row.slowest,
            row.line.plain_name()
        );
        out.line(2, [(BOLD, masked!("{:>10}  ", row.total)), (PLAIN, row.name.to_masked()), (DIM, rest)]);
    }
    if let Some(more) = rows.more("kind") {
        out.line(2, [(DIM, masked!("and {}; `tfsift profile --json` lists them all", more))]);
    }
}

fn column(millis: Millis) -> Masked {
    masked!("{:>10}  ", Masked::number(millis, duration))
}

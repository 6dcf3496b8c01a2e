//! `tfsift report`

use std::ffi::OsStr;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use tfsift::model::{Outcome, Run};

use crate::Failure;
use crate::open::{Source, choose_run};
use crate::{report_resource, report_text};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    source: Source,
    /// The logs of other units or jobs, to list in one table
    #[arg(value_name = "MORE", conflicts_with = "member")]
    more: Vec<PathBuf>,
    /// Print the whole analysis, of every run, as JSON
    #[arg(long)]
    json: bool,
    /// The run to report on, from 1 [default: the last that failed]
    #[arg(long, value_name = "N")]
    run: Option<usize>,
    /// Print one resource's story: what changes and why, its calls and its RPCs
    #[arg(long, value_name = "ADDRESS", conflicts_with = "json")]
    resource: Option<String>,
    /// Exit with 1 if any run (or the one named by --run) is like this. Takes a list
    #[arg(long, value_name = "WHAT", value_delimiter = ',', value_parser = Conditions, hide_possible_values = true, long_help = FAIL_ON)]
    fail_on: Vec<String>,
}

const FAIL_ON: &str = "Exit with 1 if any run (or the one named by --run) is like this. Takes a list of: \
    `failed`, `cut-off` or `unknown` for that outcome, `finding` for any finding, \
    or a kind of finding such as `forces-replacement`";

/// The values of `--fail-on`. They are listed only when needed, since that reads the catalogue.
#[derive(Clone)]
struct Conditions;

fn conditions() -> impl Iterator<Item = &'static str> {
    ["failed", "cut-off", "unknown", "finding"].into_iter().chain(tfsift::finding_kinds())
}

impl TypedValueParser for Conditions {
    type Value = String;

    fn parse_ref(
        &self,
        command: &clap::Command,
        flag: Option<&clap::Arg>,
        value: &OsStr,
    ) -> Result<String, clap::Error> {
        PossibleValuesParser::new(conditions()).parse_ref(command, flag, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(conditions().map(PossibleValue::new)))
    }
}

fn meets(run: &Run, condition: &str) -> bool {
    match condition {
        "failed" => run.outcome == Outcome::Failed,
        "cut-off" => run.outcome == Outcome::CutOff,
        "unknown" => run.outcome == Outcome::Unknown,
        "finding" => !run.findings().is_empty(),
        kind => run.findings().iter().any(|finding| finding.kind == kind),
    }
}

pub fn run(arguments: &Arguments) -> Result<ExitCode, Failure> {
    let reader = if arguments.resource.is_some() {
        tfsift::Reader::default()
    } else {
        tfsift::Reader::for_model_only()
    };
    // The process is about to end, so freeing the model piece by piece is wasted time.
    let mut log = std::mem::ManuallyDrop::new(arguments.source.open_with(reader, &arguments.more)?);
    tfsift::export::hide_unmarked(&mut log);
    let run = choose_run(&log, arguments.run)?;
    let story = |address: &String| report_resource::story(&log, arguments.run.map(|_| run), address);
    let story = arguments.resource.as_ref().map(story).transpose()?;
    let print = || {
        if let Some(story) = &story {
            anstream::stdout().write_all(story.as_bytes())
        } else if arguments.json {
            let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
            serde_json::to_writer(&mut out, &tfsift::export::json::json(&log))?;
            writeln!(out)?;
            out.flush()
        } else {
            anstream::stdout().write_all(report_text::report(&log, run).as_bytes())
        }
    };
    // A reader that has seen enough must not turn a failed run into a pass.
    print().or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })?;
    let judged = if arguments.run.is_some() { &log.runs[run..=run] } else { &log.runs };
    let is_met = judged.iter().any(|run| arguments.fail_on.iter().any(|condition| meets(run, condition)));
    Ok(ExitCode::from(u8::from(is_met)))
}

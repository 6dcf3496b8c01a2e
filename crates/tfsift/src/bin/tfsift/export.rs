//! `tfsift export`

use std::process::ExitCode;

use tfsift::export::{self, Export};
use tfsift::secrets::CAVEAT;
use tfsift::{Log, Owner};

use crate::Failure;
use crate::open::choose_run;
use crate::profile::{choose_slow_run, profile_of};
use crate::redact::{Share, choose_resource};

#[derive(clap::Subcommand)]
#[command(after_help = CAVEAT)]
pub enum Format {
    /// The HTTP calls as HAR 1.2, for a browser's network panel
    Har {
        #[command(flatten)]
        share: Share,
        /// Only the calls of this resource
        #[arg(long, value_name = "ADDRESS")]
        resource: Option<String>,
        /// Only this run, from 1 [default: all; with --resource, the last that failed]
        #[arg(long, value_name = "N")]
        run: Option<usize>,
    },
    /// The verdict, versions and evidence, short enough for a GitHub issue
    Markdown {
        #[command(flatten)]
        share: Share,
        /// The run to report on, from 1 [default: the last that failed]
        #[arg(long, value_name = "N")]
        run: Option<usize>,
    },
    /// Where the time went, as Trace Event JSON, for Perfetto or speedscope
    Trace {
        #[command(flatten)]
        share: Share,
        /// The run to export, from 1 [default: the longest]
        #[arg(long, value_name = "N")]
        run: Option<usize>,
    },
    /// One call as a curl command
    Curl {
        #[command(flatten)]
        share: Share,
        /// A line of the call's request or response, as `report` and `search` print it
        #[arg(long, value_name = "N")]
        line: u64,
    },
}

pub fn run(format: &Format) -> Result<ExitCode, Failure> {
    let (Format::Har { share, .. }
    | Format::Markdown { share, .. }
    | Format::Trace { share, .. }
    | Format::Curl { share, .. }) = format;
    let (log, mut sharing) = share.open()?;
    let export = match format {
        Format::Har { resource, run, .. } => Export::har(&log, calls(&log, *run, resource.as_deref())?),
        Format::Markdown { run, .. } => Export::markdown(choose_run(&log, *run)?),
        Format::Trace { run, .. } => {
            let run = choose_slow_run(&log, *run)?;
            profile_of(&log.runs[run])?;
            Export::trace(run)
        }
        Format::Curl { line, .. } => {
            let Some((run, Owner::Exchange(exchange))) =
                log.entry_at_line(0, *line).and_then(|entry| log.owner(entry.id))
            else {
                return Err(Failure::Usage(format!("line {line} is not part of an HTTP call")));
            };
            while !sharing.survey(&log)?.is_done() {}
            let command = export::curl(&log, &mut sharing, &log.runs[run].exchanges[exchange])?;
            return share.output().write(|out| writeln!(out, "{command}"));
        }
    };
    share.output().write(|out| export.write(&log, &mut sharing, out))
}

fn calls(log: &Log, asked: Option<usize>, address: Option<&str>) -> Result<Vec<(usize, usize)>, Failure> {
    let run = choose_run(log, asked)?;
    Ok(match address {
        Some(address) => {
            let resource = &log.runs[run].resources[choose_resource(log, run, address)?];
            resource.exchanges.iter().map(|&exchange| (run, exchange)).collect()
        }
        None => export::every_call(log).into_iter().filter(|(of, _)| asked.is_none() || *of == run).collect(),
    })
}

//! `tfsift report`

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use crate::Failure;
use crate::open::{Source, choose_run};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    source: Source,
    /// Print the whole analysis, of every run, as JSON
    #[arg(long)]
    json: bool,
    /// The run to report on, from 1 [default: the last that failed]
    #[arg(long, value_name = "N")]
    run: Option<usize>,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode, Failure> {
    let log = arguments.source.open()?;
    let run = choose_run(&log, arguments.run)?;
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    if arguments.json {
        serde_json::to_writer(&mut out, &tfsift::report::json(&log)).map_err(io::Error::from)?;
        writeln!(out)?;
    } else {
        writeln!(out, "{:?}", log.runs[run].outcome)?;
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}

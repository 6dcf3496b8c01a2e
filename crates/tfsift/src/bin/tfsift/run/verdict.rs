//! What `tfsift run` prints once the command has ended.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::time::Duration;
use std::{env, io};

use tfsift::Log;
use tfsift::model::PartKind;
use tfsift::secrets::{Masked, masked};
use tfsift::text::words;
use tfsift::view::RunView;
use tfsift::view::profile::{SLOW, TimeVerdict};
use tfsift::view::verdict::Verdict;

use super::{github, say};
use crate::Failure;
use crate::open::Source;
use crate::report_text;
use crate::terminal::Terminal;

const MOST_FINDINGS: usize = 3;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    source: Source,
    #[arg(long)]
    failed: bool,
    #[arg(long)]
    slow: bool,
    /// The folder to which the log's files and units are relative
    #[arg(long)]
    root: PathBuf,
}

/// In a process of its own, so that no crash and no Ctrl-C there can change the command's exit code.
pub fn print_apart(capture: &Path, has_succeeded: bool, took: Duration, root: &Path) {
    if !capture.is_file() {
        return;
    }
    let flags = [("--failed", !has_succeeded), ("--slow", took.as_millis() >= SLOW as u128)];
    if (flags.iter().any(|(_, is_set)| *is_set) || github::is_running())
        && let Ok(program) = env::current_exe()
    {
        let mut command = Command::new(program);
        command.arg("verdict").arg(capture).arg("--root").arg(root);
        command.args(flags.iter().filter(|(_, is_set)| *is_set).map(|(flag, _)| flag));
        let _ = command.stdin(Stdio::null()).stdout(Stdio::null()).status();
    }
    say(&format!("the capture is in {}", capture.display()));
}

pub fn run(arguments: &Arguments) -> Result<ExitCode, Failure> {
    let mut log = arguments.source.open()?;
    tfsift::export::hide_unmarked(&mut log);
    if arguments.failed {
        let (view, mut out) = (RunView::new(&log, log.main_run()), Terminal::default());
        out.blank_line();
        report_text::units(&mut out, &view);
        report_text::verdict(&mut out, &Verdict::of(&view, MOST_FINDINGS));
        out.blank_line();
        let text = String::from(out);
        anstream::stderr().write_all(github::as_plain_text(text).as_bytes())?;
    }
    if let Some(line) = why_slow(&log).filter(|_| arguments.slow && !arguments.failed) {
        anstream::stderr()
            .write_all(github::as_plain_text(format!("tfsift: {}\n", words::printable(&line))).as_bytes())?;
    }
    if github::is_running() {
        io::stderr().write_all(github::annotations(&log, &arguments.root).as_bytes())?;
        github::write_summary(&log)?;
    }
    Ok(ExitCode::SUCCESS)
}

/// Of the longest run. Time that went on reading the plan at a prompt is no slowness.
fn why_slow(log: &Log) -> Option<Masked> {
    let view = RunView::new(log, log.longest_run());
    let profile = view.run.profile()?;
    let at_prompt =
        profile.parts().find(|(kind, _)| *kind == PartKind::Prompt).map_or(0, |(_, millis)| millis);
    if at_prompt > 0 && profile.duration_ms - at_prompt < SLOW {
        return None;
    }
    let subject = view.run.unit.as_deref().map_or("the run".into(), |unit| view.masked(unit));
    let took = Masked::number(profile.duration_ms, words::duration);
    Some(masked!("{} took {}. {}", subject, took, TimeVerdict::of(&view)?.line()))
}

//! Routes the lines of a file that `tfsift run` wrote. There each process is one run, with no guessing.

use bstr::ByteSlice;
use foldhash::HashMap;

use super::routing::{Route, Runs};
use super::terragrunt::unit_name;
use crate::model::*;
use crate::read::capture::Kind;
use crate::read::entries::Arrival;
use crate::read::entries::index::NO_RUN;
use crate::text::{Scan, Text, shorten, text};

#[derive(Clone, Default)]
pub(super) struct Recording {
    capture: Option<Capture>,
    first_run: usize,
    /// The command's own run, if the command is Terraform.
    pub(super) own_run: Option<u16>,
    /// The command and its first line, if it is Terragrunt or a script.
    wrapper: Option<(Process, Mark)>,
    /// The run of each process that the command started, by its stream.
    nested_runs: HashMap<usize, u16>,
    /// The latest of those in each unit.
    unit_runs: HashMap<Vec<u8>, u16>,
}

const NOWHERE: Route = Route { run: NO_RUN, is_repeat: true };

impl Runs {
    /// What the source that is being read says of itself, if it is a capture.
    pub fn capture(&self) -> Option<Capture> {
        self.recording.capture.clone()
    }

    /// Returns nothing for a line that is routed as in any other file.
    pub(super) fn route_captured(&mut self, entry: &Arrival, id: EntryId) -> Option<Route> {
        let Some(captured) = entry.captured else {
            let run = self.recording.own_run?;
            self.count(entry, id, run);
            return Some(Route { run, is_repeat: false });
        };
        let at = Mark { entry: id, time: entry.time };
        let said = entry.text.cut("|").map_or(entry.text, |(_, said)| said.trim_ascii());
        match captured.kind {
            Kind::Capture => self.begin_capture(said),
            Kind::Start => self.begin_process(entry, said, at, captured.is_nested),
            _ => {}
        }
        let recording = &self.recording;
        let run = match captured.is_nested {
            true => recording.nested_runs.get(&entry.stream).copied(),
            false => recording.own_run,
        };
        let is_output = captured.kind == Kind::Log || captured.kind.is_printed();
        if captured.kind == Kind::Exit
            && !captured.is_nested
            && let Some(capture) = &mut self.recording.capture
        {
            capture.has_ended = true;
        }
        match run {
            Some(run) if is_output => {
                self.count(entry, id, run);
                let builder = self.all.get_mut(usize::from(run))?;
                builder.facts.has_console = true;
                if captured.kind == Kind::Ask {
                    builder.add_clue(ClueKind::PromptShown, at, short(entry.text.trim_ascii()));
                }
                Some(Route { run, is_repeat: false })
            }
            Some(run) => {
                let facts = &mut self.all.get_mut(usize::from(run))?.facts;
                (facts.span.last, facts.ended) = (id, facts.ended.max(at.time));
                note(facts.process.as_mut()?, captured.kind, said, at);
                Some(Route { run, is_repeat: true })
            }
            // The file lacks this process's first lines.
            None if captured.is_nested => None,
            None if is_output => self.route_wrapper_output(entry),
            None => {
                if let Some((wrapper, _)) = &mut self.recording.wrapper {
                    note(wrapper, captured.kind, said, at);
                }
                let run = if captured.kind == Kind::Exit { self.end_wrapper(entry, at) } else { None };
                Some(Route { run: run.unwrap_or(NO_RUN), is_repeat: true })
            }
        }
    }

    fn begin_capture(&mut self, said: &[u8]) {
        let format =
            said.after("format ").and_then(|rest| rest.take_while(|it| it.is_ascii_digit()).0.number());
        let capture = format.map(|format| Capture { format, has_ended: false });
        self.recording = Recording { capture, first_run: self.all.len(), ..Recording::default() };
    }

    fn begin_process(&mut self, entry: &Arrival, command: &[u8], at: Mark, is_nested: bool) {
        let program = command.take_while(|byte| byte != b' ').0.to_str_lossy();
        let tool = Tool::of_program(&program);
        let is_terraform = is_nested || tool.is_some();
        let process = Process { command: short(command), is_terraform, signal: None, gap: None, exit: None };
        if !is_terraform {
            self.recording.wrapper = Some((process, at));
            return;
        }
        let Some(run) = self.start_process(entry, at, process) else { return };
        let unit = entry.unit.rsplit_once_str("#").map_or(&b""[..], |(unit, _)| unit);
        let facts = &mut self.all[usize::from(run)].facts;
        (facts.tool, facts.unit) = (tool, (!unit.is_empty()).then(|| text(unit)));
        if is_nested {
            self.recording.nested_runs.insert(entry.stream, run);
            self.recording.unit_runs.insert(unit.to_vec(), run);
            self.latest_of_unit.insert(unit_name(unit), run);
        } else {
            self.recording.own_run = Some(run);
        }
    }

    fn start_process(&mut self, entry: &Arrival, at: Mark, process: Process) -> Option<u16> {
        let run = self.start(entry, at.entry);
        let facts = &mut self.all.get_mut(usize::from(run)).filter(|_| !self.is_over_limit)?.facts;
        let mut words = process.command.split(' ').skip(1);
        facts.operation = words.find(|word| !word.starts_with('-') && *word != "run").map(Into::into);
        (facts.started, facts.ended) = (at.time, at.time);
        (facts.is_terraform, facts.has_console, facts.process) = (true, true, Some(process));
        Some(run)
    }

    /// Terragrunt or a script prints again what its processes printed, and has words of its own.
    fn route_wrapper_output(&mut self, entry: &Arrival) -> Option<Route> {
        let unit_runs = &self.recording.unit_runs;
        let run = unit_runs.get(entry.unit).copied();
        if run.is_none() && (!entry.unit.is_empty() || unit_runs.is_empty()) {
            return None;
        }
        let is_own = entry.kind == EntryKind::Wrapper;
        self.current[entry.stream] = run.filter(|_| is_own).unwrap_or(NO_RUN);
        (entry.is_from_tool || !is_own && entry.kind != EntryKind::Text).then_some(NOWHERE)
    }

    /// Gives the exit to a run if it would otherwise be lost, and returns that run.
    fn end_wrapper(&mut self, entry: &Arrival, end: Mark) -> Option<u16> {
        let (process, start) = self.recording.wrapper.take()?;
        let first = self.recording.first_run;
        let runs: Vec<_> = (first..self.all.len()).filter(|&run| self.all[run].facts.is_terraform).collect();
        let has_failed = |&run: &usize| {
            let facts = &self.all[run].facts;
            let exit = facts.process.as_ref().map(Process::exit_code);
            exit.is_some_and(|code| code != Some(0)) || facts.reports.iter().any(|report| report.is_error)
        };
        let run = match runs[..] {
            // It reached Terraform by a way that was not recorded, such as a container.
            [only] if self.all[only].facts.process.is_none() => {
                self.all[only].facts.process = Some(process);
                only as u16
            }
            [_, ..] if process.exit_code() == Some(0) || runs.iter().any(has_failed) => return None,
            _ => self.start_process(entry, start, process)?,
        };
        let facts = &mut self.all[usize::from(run)].facts;
        (facts.span.last, facts.ended) = (end.entry, facts.ended.max(end.time));
        Some(run)
    }
}

fn note(process: &mut Process, kind: Kind, said: &[u8], at: Mark) {
    match kind {
        Kind::Signal => process.signal = process.signal.take().or(Some((short(said), at))),
        Kind::Gap => process.gap = Some((short(said), at.entry)),
        Kind::Exit => {
            let status = said.number().map_or_else(|| ExitStatus::Signal(short(said)), ExitStatus::Code);
            process.exit = Some(Exit { status, at });
        }
        _ => {}
    }
}

fn short(said: &[u8]) -> Text {
    shorten(&said.to_str_lossy(), 600).into()
}

//! Gives each of a provider's acceptance tests a run of its own.
//!
//! Tests can run side by side, and the provider's lines name none. Such a line goes to the test of its RPC's
//! first line, or else to the running test that was last heard from. That is a guess unless only one is running.

use bstr::ByteSlice;
use foldhash::HashMap;

use super::routing::Runs;
use crate::extract::acceptance;
use crate::model::{EntryId, EntryKind};
use crate::read::entries::Arrival;
use crate::read::entries::console::{self, Console};

/// More tests than this are not taken to be running at once. One that fails may never log its end.
const MOST_RUNNING: usize = 256;

/// The tests of one source.
#[derive(Clone, Default)]
pub(super) struct AcceptanceTests {
    /// The latest run of each.
    runs: HashMap<Vec<u8>, u16>,
    /// The one that `go test` itself named last.
    announced: Option<u16>,
    /// Those at work, in the order in which they were last heard from.
    running: Vec<u16>,
    /// Each RPC's run, and whether that is a guess.
    rpcs: HashMap<Vec<u8>, (u16, bool)>,
}

impl Runs {
    /// Makes the test that this entry belongs to the current run of its stream. Returns it if the entry names it.
    pub(super) fn turn_to_test(&mut self, entry: &Arrival, id: EntryId) -> Option<u16> {
        // `go test` names a test again only if it has named another since, whatever was logged between.
        if entry.console == Some(Console::GoTest) && console::failed_step(entry.text).is_some() {
            self.current[entry.stream] = self.tests.announced?;
            return self.tests.announced;
        }
        let named = match entry.console {
            Some(Console::GoTest) => console::go_test(entry.text),
            _ => acceptance::test_name(entry.text).map(|name| (&b""[..], name)),
        };
        let Some((verb, name)) = named else {
            self.turn_to_running_test(entry, id);
            return None;
        };
        let run = match self.tests.runs.get(name).filter(|_| verb != b"=== RUN") {
            Some(&known) => known,
            None => {
                let run = self.push_run(name, id)?;
                let facts = &mut self.all[usize::from(run)].facts;
                (facts.is_acceptance_test, facts.is_terraform) = (true, true);
                facts.command = Some("test".into());
                self.tests.runs.insert(name.to_vec(), run);
                run
            }
        };
        let tests = &mut self.tests;
        if entry.console.is_some() {
            tests.announced = Some(run);
        }
        if verb != b"=== NAME" {
            // A test waits for its subtests.
            let parent = name.rsplit_once_str("/").and_then(|(parent, _)| tests.runs.get(parent));
            tests.running.retain(|other| *other != run && Some(other) != parent);
            if matches!(verb, b"" | b"=== RUN" | b"=== CONT") && !acceptance::ends_test(entry.text) {
                tests.running.drain(..tests.running.len().saturating_sub(MOST_RUNNING));
                tests.running.push(run);
            }
        }
        self.current[entry.stream] = run;
        Some(run)
    }

    fn turn_to_running_test(&mut self, entry: &Arrival, id: EntryId) {
        let current = &mut self.current[entry.stream];
        let is_in_test = self.all.get(usize::from(*current)).is_some_and(|run| run.facts.is_acceptance_test);
        if !is_in_test || entry.kind != EntryKind::Log {
            return;
        }
        let tests = &mut self.tests;
        let mut choice = (tests.running.last().copied().unwrap_or(*current), tests.running.len() > 1);
        if let Some(rpc) = acceptance::rpc_id(entry.text) {
            choice = *tests.rpcs.entry(rpc.to_vec()).or_insert(choice);
        }
        *current = choice.0;
        if choice.1 {
            self.all[usize::from(choice.0)].facts.guessed_entries.push(id);
        }
    }

    /// Fields come in any order, so a test's name or an RPC's id can come after a value of many lines.
    pub(super) fn test_of_message(&mut self, message: &[u8], first_run: u16) -> u16 {
        let tests = &mut self.tests;
        if tests.runs.is_empty() {
            return first_run;
        }
        let by_name = acceptance::test_name(message).and_then(|name| tests.runs.get(name).copied());
        let by_rpc = || {
            let choice = (first_run, tests.running.len() > 1);
            Some(tests.rpcs.entry(acceptance::rpc_id(message)?.to_vec()).or_insert(choice).0)
        };
        by_name.or_else(by_rpc).unwrap_or(first_run)
    }
}

//! Gives each of a provider's acceptance tests a run of its own.
//!
//! Tests can run side by side. A line that names none goes to the test that was last heard from.

use super::routing::Runs;
use crate::extract::acceptance;
use crate::model::EntryId;
use crate::read::entries::Arrival;
use crate::read::entries::console::{self, Console};

impl Runs {
    /// Makes the test that this entry names the current run of its stream.
    pub(super) fn turn_to_test(&mut self, entry: &Arrival, id: EntryId) -> Option<u16> {
        // `go test` names a test again only if it has named another since, whatever was logged between.
        if entry.console == Some(Console::GoTest) && console::failed_step(entry.text).is_some() {
            self.current[entry.stream] = self.announced_test?;
            return self.announced_test;
        }
        let (begins, name) = match entry.console {
            Some(Console::GoTest) => {
                console::go_test(entry.text).map(|(verb, name)| (verb == b"=== RUN", name))?
            }
            _ => (false, acceptance::test_name(entry.text)?),
        };
        let run = match self.acceptance_tests.get(name).filter(|_| !begins) {
            Some(&known) => known,
            None => {
                let run = self.push_run(name, id)?;
                let facts = &mut self.all[usize::from(run)].facts;
                (facts.is_acceptance_test, facts.is_terraform) = (true, true);
                facts.command = Some("test".into());
                self.acceptance_tests.insert(name.to_vec(), run);
                run
            }
        };
        if entry.console.is_some() {
            self.announced_test = Some(run);
        }
        self.current[entry.stream] = run;
        Some(run)
    }

    /// The harness writes its fields in any order, so a test's name can come after an error of many lines.
    pub(super) fn test_named_in(&self, message: &[u8]) -> Option<u16> {
        self.acceptance_tests.get(acceptance::test_name(message)?).copied()
    }
}

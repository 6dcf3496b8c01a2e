//! The result of a comparison, and the steps that build it.

use std::io;

use serde::{Deserialize, Serialize};

use super::calls::{self, CallChange};
use super::matching;
use super::outline::{self, ErrorChange, ErrorChanges, ResourceChange, RunSide, VersionChange};
use super::subjects::{Subject, Subjects};
use super::time::{self, TimeChange};
use crate::log::Log;
use crate::text::Order;

/// This is also what `tfsift compare --json` prints.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    pub format: u32,
    pub old: RunSide,
    pub new: RunSide,
    /// Why some differences cannot be seen, or may not be real. They hold no log text.
    pub caveats: Vec<String>,
    /// The tool first, then the providers.
    pub versions: Vec<VersionChange>,
    /// The whole run first, then its parts.
    pub time: Vec<TimeChange>,
    pub new_errors: Vec<ErrorChange>,
    pub gone_errors: Vec<ErrorChange>,
    pub same_errors: usize,
    /// Changed results first, then changed actions, then the largest changes in time.
    pub resources: Vec<ResourceChange>,
    pub same_resources: usize,
    /// By kind, and within a kind in the order in which they began.
    pub calls: Vec<CallChange>,
    pub same_calls: usize,
}

impl Comparison {
    pub fn between(old: Subject, new: Subject) -> io::Result<Self> {
        let mut comparing = Comparing::new(old, new);
        while !comparing.is_done() {
            comparing.step(old.log, new.log)?;
        }
        Ok(comparing.finish())
    }

    fn without_calls(subjects: Subjects) -> Self {
        let ErrorChanges { new_errors, gone_errors, same_errors } = outline::errors(subjects);
        let (resources, same_resources) = outline::resources(subjects);
        Self {
            format: 1,
            old: outline::run_side(subjects, subjects.old),
            new: outline::run_side(subjects, subjects.new),
            caveats: outline::caveats(subjects.old.model(), subjects.new.model()),
            versions: outline::versions(subjects),
            time: time::changes(subjects.old.model(), subjects.new.model()),
            new_errors,
            gone_errors,
            same_errors,
            resources,
            same_resources,
            calls: Vec::new(),
            same_calls: 0,
        }
    }

    /// The sentence that counts what did not change.
    pub fn sameness(&self) -> String {
        let same =
            [(self.same_resources, "resource"), (self.same_calls, "call"), (self.same_errors, "error")];
        let same = same.map(|(amount, noun)| crate::text::words::count(amount, noun));
        let lead = if self.has_differences() { "The same" } else { "No differences were found. The same" };
        format!("{lead} in both, ids and times apart: {}.", same.join(", "))
    }

    pub fn has_differences(&self) -> bool {
        let Self { versions, new_errors, gone_errors, resources, calls, .. } = self;
        let count = versions.len() + new_errors.len() + gone_errors.len() + resources.len() + calls.len();
        count > 0 || !self.time.is_empty() || self.old.outcome != self.new.outcome
    }
}

/// A comparison under way. Bodies must be read again, so it goes a step at a time.
pub struct Comparing {
    comparison: Comparison,
    /// Indices into the old run's calls and the new run's.
    pairs: Vec<(Option<usize>, Option<usize>)>,
    done: usize,
}

impl Comparing {
    pub fn new(old: Subject, new: Subject) -> Self {
        let comparison = Comparison::without_calls(Subjects { old, new });
        let (old, new) = (old.model(), new.model());
        // Every call would look added or dropped. A caveat says why none is listed.
        let has_calls = !old.calls.is_empty() && !new.calls.is_empty();
        Self {
            comparison,
            pairs: if has_calls { matching::pair_calls(old, new) } else { Vec::new() },
            done: 0,
        }
    }

    pub fn is_done(&self) -> bool {
        self.done == self.pairs.len()
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f32 {
        if self.is_done() { 1.0 } else { self.done as f32 / self.pairs.len() as f32 }
    }

    /// Compares a few more calls. The logs must be those that `new` was given.
    pub fn step(&mut self, old: &Log, new: &Log) -> io::Result<()> {
        const STEP: usize = 32;
        let Comparison { old: old_side, new: new_side, calls, same_calls, .. } = &mut self.comparison;
        let subjects = Subjects {
            old: Subject { log: old, run: old_side.run },
            new: Subject { log: new, run: new_side.run },
        };
        for &pair in self.pairs[self.done..].iter().take(STEP) {
            match calls::compare(subjects, pair)? {
                Some(change) => calls.push(change),
                None => *same_calls += 1,
            }
            self.done += 1;
        }
        Ok(())
    }

    pub fn finish(mut self) -> Comparison {
        self.comparison.calls.order_by_key(|call| call.change);
        self.comparison
    }
}

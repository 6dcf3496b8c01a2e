//! A copy of the runs that holds only what says where they stand now, however long the log has become.

use std::mem;

use foldhash::HashMap;

use super::run::RunBuilder;

/// A unit's `init`, its `apply`, and an `output` that another unit asked for.
const RUNS_OF_A_UNIT: usize = 3;
const LATEST_CALLS: usize = 2000;
const CALLS_OF_ENDED_RUN: usize = 100;

/// `all` is left as it was. In the copy, the runs that are left out are empty.
pub(crate) fn copy_recent(all: &mut [RunBuilder]) -> Vec<RunBuilder> {
    let mut counts = HashMap::default();
    let copy = |run: &mut RunBuilder| {
        let count = counts.entry(run.facts.unit.clone()).or_insert(0);
        *count += 1;
        let is_running = run.facts.process.as_ref().map_or(*count == 1, |process| process.exit.is_none());
        if *count > RUNS_OF_A_UNIT && !is_running {
            return RunBuilder::default();
        }
        let traffic = mem::take(&mut run.traffic);
        let mut copy = run.clone();
        copy.traffic = traffic.recent(if is_running { LATEST_CALLS } else { CALLS_OF_ENDED_RUN });
        copy.facts.lacks_old_calls = copy.traffic.exchanges.len() < traffic.exchanges.len();
        run.traffic = traffic;
        copy
    };
    let mut copies: Vec<_> = all.iter_mut().rev().map(copy).collect();
    copies.reverse();
    copies
}

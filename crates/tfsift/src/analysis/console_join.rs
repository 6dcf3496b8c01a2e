//! Joins console output that was saved apart to the run in the log that it came from.

use foldhash::HashSet;

use super::squash;
use crate::extract::facts::Facts;

/// Returns the runs that remain, and for each run of the pass the number that it now has.
#[inline(never)]
pub(super) fn join(mut runs: Vec<Facts>) -> (Vec<Facts>, Vec<Option<usize>>) {
    let has_log = |facts: &Facts| facts.run.lowest_level().is_some();
    let log_sources: HashSet<usize> =
        runs.iter().filter(|facts| has_log(facts)).map(|facts| facts.run.source).collect();
    let mut homes: Vec<usize> = (0..runs.len()).collect();
    let mut free: Vec<usize> = homes.iter().copied().filter(|&run| has_log(&runs[run])).collect();
    // The console is usually the latest run's, so pair from the end.
    for console in (0..runs.len()).rev() {
        if log_sources.contains(&runs[console].run.source) {
            continue;
        }
        let likeness = |place: &usize| likeness(&runs[console], &runs[free[*place]]);
        let recent = free.len().saturating_sub(100)..free.len();
        let best = recent.max_by_key(likeness).filter(|place| likeness(place) > 0);
        if let Some(place) = best {
            homes[console] = free.remove(place);
            absorb(std::mem::take(&mut runs[console]), &mut runs[homes[console]]);
        }
    }
    // Stray words that looked like Terraform's, in a file that has real runs, are not a run.
    let has_real_run = runs.iter().any(|facts| facts.is_terraform);
    let is_kept =
        |number: usize, facts: &Facts| homes[number] == number && (facts.is_terraform || !has_real_run);
    let mut kept = Vec::new();
    let numbers: Vec<_> = (runs.into_iter().enumerate())
        .map(|(number, facts)| {
            is_kept(number, &facts).then(|| {
                kept.push(facts);
                kept.len() - 1
            })
        })
        .collect();
    (kept, homes.iter().map(|&home| numbers[home]).collect())
}

/// Positive where the two may be one run, and higher the more they share.
fn likeness(console: &Facts, log: &Facts) -> i64 {
    let is_apply = |command: &str| matches!(command, "apply" | "destroy");
    let logged = log.run.command.as_deref().or(log.operation.as_deref());
    let by_command = match (console.operation.as_deref(), logged) {
        (Some(said), Some(logged)) if said == logged || is_apply(said) && is_apply(logged) => 2,
        (Some(_), Some(_)) => return 0,
        (_, logged) => {
            i64::from(logged.is_none_or(|logged| is_apply(logged) || matches!(logged, "plan" | "refresh")))
        }
    };
    let addresses: HashSet<_> = console.events.iter().map(|event| &event.address).collect();
    let summaries: HashSet<_> =
        console.reports.iter().map(|report| squash(&report.diagnostic.summary)).collect();
    let shares_address = log.events.iter().any(|event| addresses.contains(&event.address));
    let shares_error =
        log.reports.iter().any(|report| summaries.contains(&squash(&report.diagnostic.summary)));
    let contradicts = console.has_succeeded && log.reports.iter().any(|report| report.is_error);
    by_command + 2 * i64::from(shares_address) + 4 * i64::from(shares_error) - 3 * i64::from(contradicts)
}

fn absorb(console: Facts, log: &mut Facts) {
    let mut events = console.events;
    // A CI system's times are on another clock than the log's.
    events.iter_mut().for_each(|event| event.at.time = None);
    log.events.extend(events);
    log.reports.extend(console.reports);
    log.run.clues.extend(console.run.clues);
    log.run.has_console = true;
    log.has_succeeded |= console.has_succeeded;
    log.operation = log.operation.take().or(console.operation);
    for provider in console.plugins.providers {
        let number = log.plugins.number(provider.name.as_bytes(), provider.first_entry);
        let known = &mut log.plugins.providers[number];
        known.version = known.version.take().or(provider.version);
        known.install = provider.install.or(known.install.take());
    }
}

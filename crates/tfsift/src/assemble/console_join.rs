//! Joins console output that was saved apart to the run in the log that it came from.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};

use super::facts::{AssembledRun, Facts};
use crate::model::event::{Reporter, ResourceEvent};
use crate::model::{Action, Millis, Provider, split_address, without_keys};
use crate::text::{pattern, squash};

const DAY: Millis = 24 * 3_600_000;

/// Returns the runs that remain, and for each run of the pass the number that it now has.
/// `jobs` has a number for each source. A console joins only a log with the same number.
pub(crate) fn join(mut runs: Vec<AssembledRun>, jobs: &[usize]) -> (Vec<AssembledRun>, Vec<Option<usize>>) {
    let has_log = |run: &AssembledRun| run.facts.log_entries() > 0;
    let log_sources: HashSet<usize> =
        runs.iter().filter(|run| has_log(run)).map(|run| run.facts.source).collect();
    let mut homes: Vec<usize> = (0..runs.len()).collect();
    let mut free: Vec<usize> = homes.iter().copied().filter(|&run| has_log(&runs[run])).collect();
    // The console is usually the latest run's, so pair from the end.
    for console in (0..runs.len()).rev() {
        if log_sources.contains(&runs[console].facts.source) || runs[console].facts.skipped.is_some() {
            continue;
        }
        let likeness = |place: &usize| likeness(&runs[console].facts, &runs[free[*place]].facts);
        let job = |run: usize| jobs[runs[run].facts.source];
        let same_job = (0..free.len()).rev().filter(|&place| job(free[place]) == job(console));
        let recent: Vec<_> = same_job.take(100).collect();
        let best = recent.into_iter().rev().max_by_key(likeness).filter(|place| likeness(place) > 0);
        if let Some(place) = best {
            homes[console] = free.remove(place);
            absorb(std::mem::take(&mut runs[console].facts), &mut runs[homes[console]].facts);
        }
    }
    // Stray words that looked like Terraform's, in a file that has real runs, are not a run.
    let has_real_run = runs.iter().any(|run| run.facts.is_terraform);
    let is_kept =
        |number: usize, facts: &Facts| homes[number] == number && (facts.is_terraform || !has_real_run);
    let mut kept = Vec::new();
    let numbers: Vec<_> = (runs.into_iter().enumerate())
        .map(|(number, run)| {
            is_kept(number, &run.facts).then(|| {
                kept.push(run);
                kept.len() - 1
            })
        })
        .collect();
    (kept, homes.iter().map(|&home| numbers[home]).collect())
}

/// Positive where the two may be one run, and higher the more they share.
fn likeness(console: &Facts, log: &Facts) -> i64 {
    let is_apply = |command: &str| matches!(command, "apply" | "destroy");
    let logged = log.command.as_deref().or(log.operation.as_deref());
    let by_command = match (console.operation.as_deref(), logged) {
        (Some(said), Some(logged)) if said == logged || is_apply(said) && is_apply(logged) => 2,
        (Some(_), Some(_)) => return 0,
        // Any command can print an error, but only these print resources.
        (None, Some(logged)) if !console.resources.is_empty() => {
            if !is_apply(logged) && !matches!(logged, "plan" | "refresh" | "import" | "test") {
                return 0;
            }
            1
        }
        _ => 1,
    };
    let (addresses, logged_addresses) = (blocks_named(console), blocks_named(log));
    if logged == Some("init") && console.operation.is_none() && !addresses.is_empty() {
        return 0;
    }
    let summaries: HashSet<_> =
        console.reports.iter().map(|report| squash(&report.diagnostic.summary)).collect();
    let shares_address = !addresses.is_disjoint(&logged_addresses);
    let shares_error =
        log.reports.iter().any(|report| summaries.contains(&squash(&report.diagnostic.summary)));
    let has_core_error = log.reports.iter().any(|report| report.reporter == Reporter::Core);
    let is_success_denied = console.has_succeeded && has_core_error && logged != Some("test");
    let is_other_configuration = !shares_address && !addresses.is_empty() && !logged_addresses.is_empty();
    // Older cores also log errors that they then get over.
    let is_other_ending = is_success_denied && log.release() >= Some([1, 1, 0]);
    if !shares_error && (is_other_configuration || is_other_ending || fail_apart(console, log))
        || are_days_apart(console, log)
        || console.version.as_ref().zip(log.version.as_ref()).is_some_and(|(one, other)| one != other)
        || quote_other_requests(console, log)
        || are_timed_apart(console, log)
    {
        return 0;
    }
    // Standard error alone shows no change either, but has the log's errors.
    let hides_changes = has_changes(log) && !has_changes(console) && !console.has_succeeded && !shares_error;
    let denies_changes = has_changes(console) && !has_changes(log) && log.has_banner;
    let fit = by_command + 2 * i64::from(shares_address) + 4 * i64::from(shares_error)
        - 3 * i64::from(is_success_denied);
    // Such a run is still the console's if no other fits.
    if fit > 0 && (hides_changes || denies_changes) { 1 } else { 2 * fit }
}

/// The resources that it names, without their keys, which a log below TRACE often lacks.
fn blocks_named(facts: &Facts) -> HashSet<Cow<'_, str>> {
    let in_errors = facts.reports.iter().filter_map(|report| report.diagnostic.address.as_deref());
    let in_errors = in_errors.filter(|address| split_address(address).1.contains('_'));
    facts.resources.iter().map(|fact| &*fact.address).chain(in_errors).map(without_keys).collect()
}

/// Each says that resources failed, and not the same ones.
fn fail_apart(console: &Facts, log: &Facts) -> bool {
    fn failed(facts: &Facts, reporter: Reporter) -> HashSet<Cow<'_, str>> {
        let errors = facts.reports.iter().filter(|it| it.is_error && it.reporter == reporter);
        errors.filter_map(|it| it.diagnostic.address.as_deref()).map(without_keys).collect()
    }
    let (printed, logged) = (failed(console, Reporter::Console), failed(log, Reporter::Core));
    !printed.is_empty() && !logged.is_empty() && printed.is_disjoint(&logged)
}

/// Their clocks may be in different zones, and Terragrunt's has no date.
fn are_days_apart(console: &Facts, log: &Facts) -> bool {
    gap(console.started, log.started).is_some_and(|gap| gap > 2 * DAY)
}

/// The time between two moments, if both have a date.
fn gap(one: Option<Millis>, other: Option<Millis>) -> Option<Millis> {
    one.zip(other).filter(|(one, other)| *one.min(other) > 365 * DAY).map(|(one, other)| (one - other).abs())
}

/// The errors of each quote request ids, and none of the same.
fn quote_other_requests(console: &Facts, log: &Facts) -> bool {
    fn ids(facts: &Facts) -> HashSet<Cow<'_, str>> {
        let id = pattern!(r"(?i-u)(?:request|correlation|trace)[ _-]?id[:=\x22 ]+([0-9a-z-]{16,})");
        let errors = facts.reports.iter().filter(|it| it.is_error).map(|it| &it.diagnostic);
        let texts = errors.flat_map(|error| [Some(&error.summary), error.detail.as_ref()]).flatten();
        texts
            .flat_map(|text| id.captures_iter(text))
            .filter_map(|it| Some(it.get(1)?.as_str().into()))
            .collect()
    }
    let (printed, logged) = (ids(console), ids(log));
    !printed.is_empty() && !logged.is_empty() && printed.is_disjoint(&logged)
}

/// No change began at the same time in both, or the console says that one took longer than the log allows.
fn are_timed_apart(console: &Facts, log: &Facts) -> bool {
    // Time zones differ by quarters of an hour.
    const ZONE_STEP: Millis = 15 * 60_000;
    // For a CI system that stamps lines late, or by another clock.
    const CLOCK_SLACK: Millis = 90_000;
    const DURATION_SLACK: Millis = 5000;
    let mut starts = log.providers.iter().flat_map(|provider| &provider.starts);
    let last_exit =
        starts.try_fold(None, |last, start| Some(last.max(start.exit.as_ref()?.at.time))).flatten();
    // For each resource, when its first change began, and when its last was over at the latest.
    let mut logged = HashMap::default();
    for fact in log.resources.iter().filter(|fact| !fact.is_console) {
        if is_change(&fact.what) {
            // No plugin waits for what core does itself.
            let is_built_in = split_address(&fact.address).1 == "terraform_data";
            let end = last_exit.filter(|&exit| !is_built_in && Some(exit) >= fact.at.time);
            logged.entry(&fact.address).or_insert((fact.at.time, None)).1 = end;
        } else if let (ResourceEvent::Finished { .. }, Some((_, end))) =
            (&fact.what, logged.get_mut(&fact.address))
        {
            *end = fact.at.time;
        }
    }
    // The log shows a delete only after its provisioners.
    for fact in console.resources.iter().filter(|fact| matches!(fact.what, ResourceEvent::Provisioning(_))) {
        logged.remove(&fact.address);
    }
    let shared = || console.resources.iter().filter_map(|fact| Some((fact, *logged.get(&fact.address)?)));
    let is_shifted = |gap: Millis| (gap + CLOCK_SLACK) % ZONE_STEP > 2 * CLOCK_SLACK;
    // Lines that were stamped all at once, or took the time of one far above, do not say when they were printed.
    let times = || console.resources.iter().filter_map(|fact| fact.at.time);
    let is_stamped_live = gap(times().min(), times().max()) >= Some(1000);
    let shifts = shared().filter(|(fact, _)| is_stamped_live && is_change(&fact.what));
    let mut shifts =
        shifts.filter_map(|(fact, (start, _))| gap(fact.at.time, start)).map(is_shifted).peekable();
    shifts.peek().is_some() && shifts.all(|is_shifted| is_shifted)
        || shared().any(|(fact, (start, end))| match fact.what {
            ResourceEvent::Completed { elapsed: Some(elapsed), .. } => {
                start.zip(end).is_some_and(|(start, end)| elapsed > end - start + DURATION_SLACK)
            }
            _ => false,
        })
}

fn has_changes(facts: &Facts) -> bool {
    facts.resources.iter().any(|fact| is_change(&fact.what))
}

fn is_change(what: &ResourceEvent) -> bool {
    matches!(what, ResourceEvent::Started { action, .. } if *action != Some(Action::Read))
}

fn absorb(console: Facts, log: &mut Facts) {
    let mut events = console.resources;
    // A CI system's times are on another clock than the log's.
    events.iter_mut().for_each(|event| event.at.time = None);
    log.resources.extend(events);
    log.reports.extend(console.reports);
    log.clues.extend(console.clues);
    log.tests = console.tests;
    log.plan_total = console.plan_total;
    log.has_console = true;
    log.has_succeeded |= console.has_succeeded;
    log.operation = log.operation.take().or(console.operation);
    let numbers: HashMap<_, usize> = log.providers.iter().map(|it| it.name.clone()).zip(0..).collect();
    for provider in console.providers {
        let Some(&number) = numbers.get(&provider.name) else {
            log.providers.push(Provider { address: None, ..provider });
            continue;
        };
        let known = &mut log.providers[number];
        known.version = known.version.take().or(provider.version);
        known.install = provider.install.or(known.install.take());
    }
}

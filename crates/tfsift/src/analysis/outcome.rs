//! How a run ended. No line in a log says so, and a log that stops early must never pass for a success.

use crate::EntryId;
use crate::extract::facts::Facts;
use crate::model::{ClueKind, Outcome, Run};

pub(super) fn decide(ends_mid_line: bool, facts: &mut Facts) {
    let run = &mut facts.run;
    let changed = |run: &Run| {
        run.resources
            .iter()
            .flat_map(|it| &it.steps)
            .any(|step| step.action.is_some_and(|it| it != crate::model::Action::Read))
    };
    let by_work =
        if changed(run) { Some("apply") } else { run.clue(ClueKind::PlanCompleted).map(|_| "plan") };
    run.command = run.command.take().or(facts.operation.take()).or(by_work.map(Into::into));
    let ends: Vec<_> = run.phases.iter().skip(1).map(|next| next.start.time).chain([run.ended]).collect();
    run.phases.iter_mut().zip(ends).for_each(|(phase, end)| phase.end = end);
    let stage = facts.stage.as_ref().map(|(name, entry)| (&**name, *entry));
    (run.outcome, run.outcome_inferred, run.outcome_evidence) = outcome(run, stage, ends_mid_line);
}

fn outcome(
    run: &Run,
    stage: Option<(&str, EntryId)>,
    ends_mid_line: bool,
) -> (Outcome, bool, Option<EntryId>) {
    let clue = |kind| run.clue(kind).map(|clue| clue.at.entry);
    if let Some(error) = run.errors.first() {
        return (Outcome::Failed, false, Some(error.entry()));
    }
    let last_failure = run.clues_of(ClueKind::Failed).map(|clue| clue.at.entry).max();
    if let Some(entry) = clue(ClueKind::Succeeded).filter(|&entry| Some(entry) > last_failure) {
        return (Outcome::Succeeded, false, Some(entry));
    }
    if let Some(entry) = clue(ClueKind::Failed) {
        return (Outcome::Failed, false, Some(entry));
    }
    let starts = || run.providers.iter().flat_map(|provider| &provider.starts);
    let exits = || starts().filter_map(|start| start.exit.as_ref());
    let crash = exits().find(|exit| exit.is_crash());
    let signs = [ClueKind::StateNotSaved, ClueKind::LockRefused, ClueKind::Interrupted];
    if let Some(entry) = signs.into_iter().find_map(clue).or(crash.map(|exit| exit.at.entry)) {
        return (Outcome::Failed, true, Some(entry));
    }
    if let Some(entry) = clue(ClueKind::Cancelled) {
        return (Outcome::Unknown, false, Some(entry));
    }
    let command = run.command.as_deref().unwrap_or("");
    if let Some(entry) =
        clue(ClueKind::PlanCompleted).filter(|_| command == "plan" && clue(ClueKind::Truncated).is_none())
    {
        return (Outcome::Succeeded, true, Some(entry));
    }
    // Below DEBUG, older cores log a plugin's start and not its exit.
    let shows_exits = exits().next().is_some() || starts().any(|start| !start.is_start_unseen);
    let is_running = shows_exits && starts().any(|start| start.exit.is_none());
    let is_applying = run.has_console
        && run
            .resources
            .iter()
            .flat_map(|it| it.steps.last())
            .any(|step| !step.is_refresh && step.end.is_none());
    let last_exit = exits().map(|exit| exit.at.entry).max();
    let is_walking = shows_exits && stage.is_some_and(|(_, began)| last_exit < Some(began)) && ends_mid_line;
    if clue(ClueKind::Truncated).is_some() || is_running || is_applying || is_walking {
        return (
            Outcome::CutOff,
            clue(ClueKind::Truncated).is_none(),
            clue(ClueKind::Truncated).or(Some(run.span.last)),
        );
    }
    let is_last_stage = |name: &str| match command {
        "apply" | "destroy" => matches!(name, "Apply" | "Destroy"),
        "plan" | "refresh" | "import" => matches!(name, "Plan" | "PlanDestroy" | "Import" | "Refresh"),
        _ => false,
    };
    let last_step = run
        .resources
        .iter()
        .flat_map(|it| &it.steps)
        .map(|step| step.start.entry)
        .filter(|_| !run.has_console)
        .max();
    match stage {
        Some((name, began)) if is_last_stage(name) && last_exit > last_step.max(Some(began)) => {
            (Outcome::Succeeded, true, last_exit)
        }
        _ if ends_mid_line && run.version.is_some() && run.lowest_level().is_some() && stage.is_some() => {
            (Outcome::CutOff, true, Some(run.span.last))
        }
        _ => (Outcome::Unknown, false, None),
    }
}

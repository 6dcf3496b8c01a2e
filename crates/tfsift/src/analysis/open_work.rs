//! What a run was waiting for where its log stops.

use crate::assemble::Facts;
use crate::model::*;
use crate::text::{Order, Text, collapse};

/// A poll or a retry comes at least this often. SDKs back off to a few minutes at most.
const LONGEST_PAUSE: Millis = 5 * 60_000;

const MOST_LOOSE_CALLS: usize = 20;

pub(super) fn find(run: &mut Run, facts: &Facts) {
    let prompt = open_prompt(run);
    run.is_unfinished = is_unfinished(run, facts, prompt.is_some());
    let exit = run.process.as_ref().and_then(|process| process.exit.as_ref());
    let was_killed = exit.is_some_and(|exit| matches!(exit.status, ExitStatus::Signal(_)));
    if !run.is_unfinished && !was_killed {
        return;
    }
    let mut open: Vec<_> = match prompt {
        Some(prompt) => vec![prompt],
        None => (0..run.resources.len())
            .filter_map(|it| open_step(run, facts, it))
            .chain(loose_calls(run))
            .collect(),
    };
    open.order_by_key(|work| (!work.is_certain, work.wait.is_none(), work.since.time, work.since.entry));
    run.open = open;
}

fn is_unfinished(run: &Run, facts: &Facts, is_at_prompt: bool) -> bool {
    if let Some(process) = &run.process {
        return process.exit.is_none();
    }
    match run.outcome {
        Outcome::CutOff => true,
        Outcome::Succeeded => false,
        Outcome::Unknown => is_at_prompt,
        // Core logs an error at once, waits for the other steps, and only then prints it.
        Outcome::Failed => {
            let is_running = run.plugin_starts().any(|start| start.pid.is_some() && start.exit.is_none());
            let is_open = run.resources.iter().any(|it| it.result == ResourceResult::Unfinished);
            let has_crashed = run.errors.iter().any(|error| error.kind == DiagnosticKind::CorePanic);
            (is_running || is_open)
                && !facts.has_concluded
                && !has_crashed
                && run.clue(ClueKind::StateUnlocked).is_none()
        }
    }
}

/// No line says that a question was answered, so one is open only if next to nothing follows it.
fn open_prompt(run: &Run) -> Option<OpenWork> {
    const MOST_LINES_AFTER: EntryId = 20;
    let last = |kinds: &[ClueKind]| run.clues.iter().rfind(|clue| kinds.contains(&clue.kind));
    let question = last(&[ClueKind::InputAsked, ClueKind::ApprovalAsked]);
    let asked = match &run.process {
        Some(process) if process.is_terraform => {
            last(&[ClueKind::PromptShown]).filter(|shown| shown.at.entry == run.span.last)?
        }
        _ => question?,
    };
    let entry = asked.at.entry;
    let answers = [ClueKind::Cancelled, ClueKind::Interrupted, ClueKind::Succeeded, ClueKind::StateUnlocked];
    let has_gone_on = run.span.last.saturating_sub(entry) > MOST_LINES_AFTER
        || asked.at.time.zip(run.ended).is_some_and(|(asked, ended)| ended - asked > 1000)
        || run.phases.last().is_some_and(|phase| phase.start.entry > entry)
        || run.plugin_starts().any(|start| start.start.entry > entry)
        || run.clues.iter().any(|clue| answers.contains(&clue.kind) && clue.at.entry > entry)
        || asked.kind == ClueKind::ApprovalAsked && run.resources.iter().any(Resource::has_begun);
    (!has_gone_on).then(|| OpenWork {
        subject: Subject::Prompt(question.map(|clue| question_text(&clue.text))),
        since: asked.at,
        wait: None,
        is_certain: true,
    })
}

/// The log quotes the question as Go does.
fn question_text(line: &str) -> Text {
    let quoted = line.strip_prefix("command: asking for input: ");
    let unquoted = quoted.map(|quoted| serde_json::from_str(quoted).unwrap_or_else(|_| quoted.to_owned()));
    collapse(unquoted.as_deref().unwrap_or(line)).trim().into()
}

fn open_step(run: &Run, facts: &Facts, number: usize) -> Option<OpenWork> {
    let resource = &run.resources[number];
    let step = resource.steps.last().filter(|step| step.end.is_none())?;
    if matches!(resource.result, ResourceResult::Ok | ResourceResult::Failed) {
        return None;
    }
    // A refresh is over once a later walk has begun.
    if step.is_refresh && run.phases.last().is_some_and(|walk| walk.start.entry > step.start.entry) {
        return None;
    }
    let last_call = resource.exchanges.iter().map(|&exchange| &run.exchanges[exchange]);
    let last_call = last_call
        .max_by_key(|exchange| exchange.first_side().span.first)
        .filter(|exchange| step.start.time.zip(exchange.started).is_none_or(|(began, sent)| sent >= began));
    let wait = match &step.provisioner {
        Some((name, entry)) if step.action != Some(Action::Delete) || last_call.is_none() => {
            Some(Wait::Provisioner(name.clone(), *entry))
        }
        _ => last_call.and_then(|exchange| call_wait(run, exchange.call)),
    };
    // The console does not say when a refresh ends.
    let shows_end = facts.is_traced || step.is_on_console && !step.is_refresh;
    let is_certain = shows_end || matches!(wait, Some(Wait::Response(_)));
    let work = OpenWork { subject: Subject::Resource(number), since: step.start, wait, is_certain };
    (work.has_sign_of_life() || !step.is_refresh).then_some(work)
}

fn call_wait(run: &Run, number: usize) -> Option<Wait> {
    let call = &run.calls[number];
    let mut attempts = call.exchanges.iter().rev().map(|&exchange| &run.exchanges[exchange]);
    let is_unanswered = attempts.clone().next()?.health == Health::Unanswered;
    let answered = attempts.find(|exchange| exchange.health != Health::Unanswered);
    let has_failed = answered.is_some_and(|it| matches!(it.health, Health::Failed | Health::Throttled));
    let latest = call.ended.or(call.started);
    let is_recent = latest.zip(run.ended).is_none_or(|(latest, ended)| ended - latest < LONGEST_PAUSE);
    match call.kind {
        _ if has_failed && (is_recent || is_unanswered) => Some(Wait::Retries(number)),
        _ if is_unanswered => Some(Wait::Response(number)),
        CallKind::Polls if is_recent => Some(Wait::Polls(number)),
        _ => None,
    }
}

/// The latest calls of this walk that are in trouble and belong to no one resource.
fn loose_calls(run: &Run) -> impl Iterator<Item = OpenWork> {
    let walk = run.phases.last().map_or(0, |walk| walk.start.entry);
    let open = (0..run.calls.len()).rev().filter_map(move |number| {
        let call = &run.calls[number];
        let last = &run.exchanges[call.last()];
        if last.attribution.resource().is_some() || last.last_side().span.first < walk {
            return None;
        }
        let is_certain = last.health == Health::Unanswered;
        // One failure by itself is more often an answer than a wait.
        let wait = call_wait(run, number).filter(|_| is_certain || call.kind == CallKind::Retries)?;
        let since =
            Mark { entry: run.exchanges[call.exchanges[0]].first_side().span.first, time: call.started };
        Some(OpenWork { subject: Subject::Call(number), since, wait: Some(wait), is_certain })
    });
    open.take(MOST_LOOSE_CALLS)
}

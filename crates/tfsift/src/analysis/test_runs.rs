//! The run blocks of `terraform test`, and the steps of an acceptance test.

use foldhash::HashMap;

use crate::assemble::Facts;
use crate::model::{ClueKind, Run, TestRun, TestStatus};

pub(super) fn list(run: &mut Run, facts: &Facts) {
    if run.command.as_deref() != Some("test") {
        return;
    }
    // A block may expect its plan to fail, so only the console's summary says that the test did.
    run.clues.retain(|clue| match clue.kind {
        ClueKind::NodeSkipped => false,
        ClueKind::Failed => !clue.text.starts_with("Planning"),
        _ => true,
    });
    let mut numbers = HashMap::default();
    for test in if facts.tests.is_empty() { &facts.logged_tests } else { &facts.tests } {
        let number = *numbers.entry((&test.file, &test.name)).or_insert(run.tests.len());
        match run.tests.get_mut(number) {
            Some(known) if test.status != TestStatus::Unknown => *known = TestRun::clone(test),
            Some(_) => {}
            None => run.tests.push(test.clone()),
        }
    }
    if facts.is_acceptance_test {
        settle_steps(run);
        run.has_guessed_lines = !facts.guessed_entries.is_empty();
        for exchange in &mut run.exchanges {
            exchange.is_test_guessed =
                facts.guessed_entries.binary_search(&exchange.first_side().span.first).is_ok();
        }
    }
}

/// A test stops at the first step that fails, so all before the last have passed.
fn settle_steps(run: &mut Run) {
    run.is_acceptance_test = true;
    let ending = match (run.clue(ClueKind::Failed), run.clue(ClueKind::Succeeded)) {
        (Some(_), _) => TestStatus::Failed,
        (_, Some(_)) => TestStatus::Passed,
        _ => TestStatus::Unknown,
    };
    let steps = run.tests.len();
    for (step, number) in run.tests.iter_mut().zip(1..) {
        step.status = if number == steps { ending } else { TestStatus::Passed };
    }
}

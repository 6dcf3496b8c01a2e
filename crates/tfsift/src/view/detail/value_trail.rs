//! The calls in which a changed value went to the API and came back.

use foldhash::HashSet;

use super::resource_change::masked_value;
use super::{Content, Detail, Line};
use crate::explore::value_trail::{Appearance, Bodies, Direction};
use crate::model::{Action, Change, Resource, Value};
use crate::view::{Rich, Role, RunView, Tone, rich};

const MOST_VALUES: usize = 8;

pub fn add(view: &RunView, resource: &Resource, detail: &mut Detail) {
    let changes = followed(resource);
    if changes.is_empty() || resource.exchanges.is_empty() {
        return;
    }
    // The rest of the resource's story needs no text, and is still worth showing.
    let Ok(bodies) = Bodies::of(view.log, view.run, resource) else { return };
    let trails = changes.into_iter().map(|change| (change, bodies.trail(change)));
    for (change, trail) in trails.filter(|(_, trail)| !trail.is_empty()).take(MOST_VALUES) {
        let previous = [None].into_iter().chain(trail.iter().map(Some));
        let lines =
            trail.iter().zip(previous).map(|(it, previous)| Line::Text(step(view, change, it, previous)));
        let heading = rich!["Trail of ", view.code(&change.path), Rich::badge("inferred")];
        detail.block(heading, Content::Lines(lines.collect()));
    }
}

/// The changes that are worth following, the likeliest to matter first. A value that Terraform hides is never among them.
fn followed(resource: &Resource) -> Vec<&Change> {
    const MOST_TRIED: usize = 30;
    let is_changed = matches!(resource.action(), Some(Action::Update | Action::Replace));
    let drifted = resource.drift.iter().filter(|drift| !drift.is_deleted).flat_map(|drift| &drift.changes);
    let all = (resource.mismatches.iter().map(|mismatch| &mismatch.change))
        .chain(resource.forcing_changes())
        .chain(resource.changes.iter().filter(|_| is_changed))
        .chain(drifted);
    let is_plain = |change: &&Change| {
        let values = [&change.old, &change.new];
        values.iter().all(|value| matches!(value, Value::Literal(_) | Value::Absent))
            && change.old != change.new
    };
    let mut paths = HashSet::default();
    all.filter(is_plain).filter(|change| paths.insert(&change.path)).take(MOST_TRIED).collect()
}

fn step(view: &RunView, change: &Change, appearance: &Appearance, previous: Option<&Appearance>) -> Rich {
    let sent = previous.filter(|previous| previous.direction == Direction::Sent);
    let is_different = appearance.direction == Direction::Returned
        && sent.is_some_and(|sent| sent.bare_value() != appearance.bare_value());
    let verb = match appearance.direction {
        Direction::Sent => "Sent ",
        Direction::Returned if sent.is_some() => "Came back ",
        Direction::Returned => "Read ",
    };
    rich![
        verb,
        masked_value(view, change, &Value::Literal(appearance.field.value.as_str().into()), Role::Code),
        is_different.then(|| Rich::badge("differs").tone(Tone::Caution)),
        " as ",
        view.text(&appearance.field.path).role(Role::Key),
        " in ",
        view.call_link(appearance.exchange),
    ]
}

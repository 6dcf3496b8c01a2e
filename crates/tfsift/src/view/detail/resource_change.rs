//! What changes in a resource, with the values, and why.

use foldhash::HashSet;

use super::{Content, Detail, Line};
use crate::model::{self, Certainty, Change, MismatchStage, Reason, Resource, Stake, Value};
use crate::secrets::{masked, name_that_hides};
use crate::text::Order;
use crate::view::marked_text::MarkedText;
use crate::view::rich::number;
use crate::view::{Action, Rich, Role, RunView, Tone, rich};

const MOST_CHANGES: usize = 300;
const MOST_TEXTS: usize = 10;
const LONGEST_VALUE: usize = 2000;

const MISMATCHES: [(MismatchStage, &str); 4] = [
    (MismatchStage::Result, "Planned, and then returned by the apply"),
    (MismatchStage::ToleratedResult, "Planned, and then returned by the apply"),
    (MismatchStage::FinalPlan, "Planned, and then planned again during the apply"),
    (MismatchStage::Refresh, "In the state, and then returned by the refresh"),
];

pub fn add_facts(view: &RunView, resource: &Resource, detail: &mut Detail) {
    let forced: Vec<_> = resource.forcing_changes().take(4).map(|change| view.code(&change.path)).collect();
    let reason = match (&resource.trigger, resource.reason) {
        (Some((reference, entry)), _) => Rich::series([
            rich![view.code(reference), view.prose(" changes, and is in its `replace_triggered_by`")],
            view.line(*entry).to_rich(),
        ]),
        (_, None | Some(Reason::CannotUpdate)) if !forced.is_empty() => {
            rich!["the provider cannot change in place: ", Rich::series(forced)]
        }
        (_, reason) => rich![reason.map(|reason| view.prose(reason.words()))],
    };
    detail.fact("Because", reason);
    detail.fact("Moved from", resource.moved_from.as_ref().map(|address| view.code(address)));
    let is_destroyed = matches!(resource.action(), Some(model::Action::Replace | model::Action::Delete));
    if resource.keeps_old_object {
        detail.fact("Old object", rich!["kept, and no longer managed"]);
    } else if is_destroyed && resource.stake() == Stake::Data {
        detail.fact("At stake", Rich::toned(Tone::Caution, "an object of this type usually holds data"));
    }
}

pub fn add_blocks(view: &RunView, number: usize, detail: &mut Detail) {
    let resource = &view.run.resources[number];
    for (stage, heading) in MISMATCHES {
        let changes = resource.mismatches.iter().filter(|it| it.stage == stage).map(|it| &it.change);
        add_changes(view, heading, changes.collect(), false, detail);
    }
    let (heading, is_one_sided) = match resource.planned.map(|(action, _)| action) {
        Some(model::Action::Create | model::Action::Read) => ("Planned values", true),
        Some(model::Action::Delete | model::Action::Forget) => ("Last values", true),
        _ => ("Planned changes", false),
    };
    add_changes(view, heading, resource.changes.iter().collect(), is_one_sided, detail);
    if let Some(drift) = &resource.drift {
        let heading =
            if drift.is_deleted { "Values before it was deleted" } else { "Changed outside Terraform" };
        add_changes(view, heading, drift.changes.iter().collect(), drift.is_deleted, detail);
    }
    add_cascade(view, number, detail);
}

fn add_changes(
    view: &RunView,
    heading: &'static str,
    mut changes: Vec<&Change>,
    is_one_sided: bool,
    detail: &mut Detail,
) {
    changes.order_by_key(|change| (!change.forces_replacement, change.new == Value::Unknown));
    let mut lines: Vec<_> =
        changes.iter().take(MOST_CHANGES).map(|it| line(view, it, is_one_sided)).collect();
    if changes.len() > lines.len() {
        lines.push(Line::Text(Rich::muted(masked!("and {} more", number(changes.len() - lines.len())))));
    }
    detail.block(heading, Content::Lines(lines));
    let has_lines =
        |change: &&&Change| [&change.old, &change.new].iter().any(|it| matches!(it, Value::Lines(_)));
    for change in changes.iter().filter(has_lines).take(MOST_TEXTS) {
        let (heading, lines) = (rich!["Lines of ", view.code(&change.path)], differing_lines(view, change));
        detail.block(heading, if is_one_sided { Content::FoldedCode(lines) } else { Content::Code(lines) });
    }
}

fn line(view: &RunView, change: &Change, is_one_sided: bool) -> Line {
    let name =
        if change.path.is_empty() { rich!["The object"] } else { view.text(&change.path).role(Role::Key) };
    let name = name.link(Action::ShowInLog(change.entry));
    let remarks = rich![
        change.forces_replacement.then(|| Rich::badge("forces replacement").tone(Tone::Caution)),
        change.note.as_ref().map(|note| view.text(note).role(Role::Note)),
    ];
    let value = |value, role| masked_value(view, change, value, role);
    let is_element = change.path.ends_with("[]");
    Line::Text(match (&change.old, &change.new) {
        (Value::Absent, Value::Absent) => rich![name, remarks],
        (Value::Absent, only) | (only, Value::Absent) if is_one_sided || change.note.is_some() => {
            rich![name, " = ", value(only, Role::Code), remarks]
        }
        (Value::Sensitive, Value::Sensitive) => rich![name, " changes, and is sensitive", remarks],
        (Value::Absent, new) if is_element => rich![name, " gains ", value(new, Role::Added), remarks],
        (old, Value::Absent) if is_element => rich![name, " loses ", value(old, Role::Removed), remarks],
        (old, new) => {
            return Line::Change {
                name,
                old: value(old, Role::Removed),
                new: rich![value(new, Role::Added), remarks],
            };
        }
    })
}

pub(super) fn masked_value(view: &RunView, change: &Change, value: &Value, role: Role) -> Rich {
    match value {
        Value::Absent => Rich::muted("null"),
        Value::Unknown => Rich::muted("known after apply"),
        Value::Sensitive => Rich::muted("sensitive"),
        Value::Lines(text) => Rich::muted(crate::secrets::Masked::count(text.lines().count(), "line")),
        Value::Literal(text) => {
            let bare = value.bare().unwrap_or_default();
            let quote = (bare.len() < text.len()).then_some("\"");
            rich![quote, mark(view, change, bare).head(LONGEST_VALUE), quote].role(role)
        }
    }
}

fn mark<'a>(view: &'a RunView, change: &Change, text: &'a str) -> MarkedText<'a> {
    view.mark_value(name_that_hides(change.names(), text).unwrap_or(change.own_name()), text)
}

/// The lines that only one side has. Each side is masked whole, since a secret can span lines.
fn differing_lines(view: &RunView, change: &Change) -> Rich {
    const MOST_LINES: usize = 100;
    let (old, new) = (change.old.bare().unwrap_or_default(), change.new.bare().unwrap_or_default());
    let mut shown = Vec::new();
    for (text, other, sign, role) in [(old, new, "- ", Role::Removed), (new, old, "+ ", Role::Added)] {
        let (marked, shared) = (mark(view, change, text), other.lines().collect::<HashSet<_>>());
        let (mut start, mut count) = (0, 0);
        for line in text.split_terminator('\n') {
            if !shared.contains(line) {
                count += 1;
                if count <= MOST_LINES {
                    shown.push(rich![sign, marked.part(start..start + line.len())].role(role));
                }
            }
            start += line.len() + 1;
        }
        if count > MOST_LINES {
            shown.push(Rich::muted(masked!("and {} more", number(count - MOST_LINES))));
        }
    }
    if shown.is_empty() {
        return Rich::muted("Only their order, their number or white space differs.");
    }
    shown.into_iter().enumerate().map(|(place, line)| rich![(place > 0).then_some("\n"), line]).collect()
}

fn add_cascade(view: &RunView, number: usize, detail: &mut Detail) {
    let run = view.run;
    let with_action = |number: usize| {
        let action = run.resources[number].action().map(|action| Rich::badge(action.name()));
        rich![view.resource_link(number), action]
    };
    let mut lines = Vec::new();
    for cause in run.causes_of(&run.resources[number]).take_while(|cause| cause.resource != number) {
        let mark = (cause.basis.certainty == Certainty::Inferred).then(|| Rich::badge("inferred"));
        let basis = view.prose(cause.basis.reason).tone(Tone::Muted);
        lines.push(Line::Text(Rich::series([rich![with_action(cause.resource), mark], basis])));
    }
    if let Some(origin) = run.origin_of(&run.resources[number]) {
        let is_marked = origin.forcing_changes().next().is_some();
        let decides = |change: &&Change| {
            if is_marked { change.forces_replacement } else { change.new != Value::Unknown }
        };
        match origin.reason.filter(|&reason| reason != Reason::CannotUpdate) {
            Some(reason) => lines.push(Line::Text(rich!["There, ", view.prose(reason.words())])),
            None => {
                lines.extend(origin.changes.iter().filter(decides).take(5).map(|it| line(view, it, false)))
            }
        }
    }
    detail.block("Follows from", Content::Lines(lines));
    let follows = |&other: &usize| run.resources[other].cause.is_some_and(|cause| cause.resource == number);
    let followers: Vec<_> = (0..run.resources.len()).filter(follows).collect();
    detail.lines("Leads to", followers.into_iter().map(with_action));
}

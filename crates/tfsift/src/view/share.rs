//! What an export would replace, by kind, and how often each of the user's words occurs.

use super::marked_text::clipped;
use super::outline::Outline;
use super::rich::number;
use super::{Heading, Rich, Role, Rows, RunView, Tone, Window, rich};
use crate::secrets::{Found, Group, Item, Kind, Masked, OwnWordCount, masked};
use crate::text::words::printable;

plain_data! {
    /// What the user chose in the share dialog.
    #[derive(Default)]
    pub struct ShareChoices {
        /// In ascending order, the ids of the values to leave as they were logged.
        pub kept: Vec<u64>,
        /// Words and `/patterns/` to remove too.
        pub extra: Vec<String>,
    }

    /// `export` makes it a `List`, since only a trial export can tell what is replaced.
    pub struct ShareList {
        pub choices: ShareChoices,
    }

    pub enum ShareRow {
        Replaced { id: u64, value: ValueRow, replacement: Rich },
        Kept { id: u64, value: ValueRow },
        Heading(Heading),
    }

    /// A value at its first place in the log.
    pub struct ValueRow {
        pub before: Rich,
        pub value: Rich,
        pub after: Rich,
        /// How often it occurs, if more than once.
        pub repeats: Rich,
    }
}

#[derive(Hash)]
enum Node {
    Group(usize),
    Value { group: usize, item: usize },
    OwnWord(usize),
}

pub(crate) fn rows(view: &RunView, found: &Found, kept: &[u64], window: &Window) -> Rows<ShareRow> {
    let total = |test: fn(Kind) -> bool| {
        found.groups.iter().filter(|group| test(group.kind)).map(|group| group.distinct).sum()
    };
    let mut secrets = Masked::count(total(|kind| !kind.is_identifier() && !kind.is_unmarked()), "secret");
    let unmarked = [
        (total(|kind| kind == Kind::Random), "random-looking string"),
        (total(|kind| kind == Kind::Chosen), "possible password"),
    ];
    for (count, noun) in unmarked.into_iter().filter(|(count, _)| *count > 0) {
        secrets = masked!("{}, {}", secrets, Masked::count(count, noun));
    }
    let identifiers = Masked::count(total(Kind::is_identifier), "identifier");
    let keeping =
        (!kept.is_empty()).then(|| Rich::toned(Tone::Caution, number(kept.len()) + " kept as logged"));
    let status = Rich::series([rich![masked!("Found {} and {}", secrets, identifiers)], rich![keeping]]);
    Rows { status, ..outline(found).rows(window, |node| row(view, found, kept, node)) }
}

fn outline(found: &Found) -> Outline<Node> {
    let mut outline = Outline::new();
    for word in 0..found.own_words.len() {
        outline.leaf(Node::OwnWord(word), None);
    }
    let is_short = found.groups.iter().map(|group| group.distinct).sum::<usize>() <= 20;
    for (number, group) in found.groups.iter().enumerate() {
        outline.group(Node::Group(number), is_short || group.distinct <= 3, |outline| {
            for item in 0..group.items.len() {
                outline.leaf(Node::Value { group: number, item }, None);
            }
        });
    }
    outline
}

fn row(view: &RunView, found: &Found, kept: &[u64], node: &Node) -> ShareRow {
    let in_context = |item: &Item, value| ValueRow {
        before: clipped(&item.lead, Role::Code),
        value,
        after: clipped(&item.tail, Role::Code),
        repeats: rich![(item.places > 1).then(|| Rich::styled(Role::Repeats, number(item.places as usize)))],
    };
    match *node {
        Node::Group(group) => ShareRow::Heading(group_heading(&found.groups[group])),
        Node::Value { group, item } => {
            let (kind, item) = (found.groups[group].kind, &found.groups[group].items[item]);
            let (id, is_kept) = (item.id, kept.contains(&item.id));
            let value = match kind.is_identifier() {
                true => clipped(&item.hint, if is_kept { Role::Code } else { Role::Removed }),
                false => rich![view.secret(&item.value)],
            };
            let value = in_context(item, value);
            if is_kept {
                ShareRow::Kept { id, value }
            } else {
                ShareRow::Replaced { id, value, replacement: clipped(&item.replacement, Role::Added) }
            }
        }
        Node::OwnWord(word) => {
            let OwnWordCount { word, places } = &found.own_words[word];
            let heading =
                Heading::new(masked!("“{}”", word.map(printable)), Masked::count(*places as usize, "place"));
            let tone = |summary: Rich| if *places == 0 { summary.tone(Tone::Caution) } else { summary };
            ShareRow::Heading(Heading { summary: tone(heading.summary), ..heading })
        }
    }
}

fn group_heading(group: &Group) -> Heading {
    let (values, places) =
        (Masked::count(group.distinct, "value"), Masked::count(group.places as usize, "place"));
    let heading = Heading::new(group.kind.label(), masked!("{} in {}", values, places));
    let listed = group.items.len();
    let note = (group.distinct > listed).then(|| Rich::note(masked!("the first {} are listed", listed)));
    Heading { summary: rich![heading.summary, note], ..heading }
}

//! What differs between two bodies, value by value. Key order, indentation and format do not count.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};
use similar::DiffTag;
use similar::algorithms::{Capture, Replace, patience};

use super::leaves::{Leaf, Step, leaves};
use super::reorder;
use super::volatile::{is_volatile_field, stable};
use super::{Body, Format};
use crate::text::{Order, fingerprint};

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Purpose {
    /// Two answers to one request. Everything counts, a changed secret too.
    Polls,
    /// What a write sent and what a read returned, which may wrap the same fields in an envelope.
    SentAndRead,
    /// The same call in two runs. Ids, times and secrets do not count.
    Runs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    Same,
    Changed,
    Removed,
    Added,
}

/// One value, masked. A line of plain text has no path.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct DiffRow {
    pub change: Change,
    pub path: String,
    pub old: Option<String>,
    pub new: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Diff {
    /// Every value of either body, in the order of their paths, but for reordered lists, which come first.
    pub rows: Vec<DiffRow>,
}

impl Diff {
    pub fn between(old: &Body, new: &Body, purpose: Purpose) -> Self {
        let (is_form, is_text) = (old.format == Format::Form, old.format == Format::Text);
        let (mut old, mut new) = (leaves(old), leaves(new));
        if purpose == Purpose::SentAndRead {
            if is_form {
                // These name the call, and are no part of the object.
                old.retain(|leaf| !matches!(leaf.path[..], [("Action" | "Version", _)]));
            }
            take_off_envelope(&old, &mut new);
            take_sent_names(&old, &mut new);
        }
        let prints = |leaves: &[Leaf]| leaves.iter().map(|leaf| print(leaf, purpose)).collect::<Vec<_>>();
        let mut diff = Self::default();
        if purpose == Purpose::Runs && !is_text {
            diff.take_reordered(&mut old, &mut new);
        }
        // Ids and names are unique, and make better anchors than the values that every item shares.
        let mut steps = Replace::new(Capture::new());
        let Ok(()) = patience::diff(&mut steps, &prints(&old), 0..old.len(), &prints(&new), 0..new.len());
        for step in steps.into_inner().into_ops() {
            let (old, new) = (&old[step.old_range()], &new[step.new_range()]);
            match step.tag() {
                DiffTag::Equal => {
                    old.iter().zip(new).for_each(|(a, b)| diff.push(Change::Same, Some(a), Some(b)))
                }
                _ => diff.replace(old, new),
            }
        }
        diff
    }

    /// The rows that are not the same.
    pub fn changes(&self) -> impl Iterator<Item = &DiffRow> {
        self.rows.iter().filter(|row| row.change != Change::Same)
    }

    /// Value by value, a list in another order would seem to have changed throughout.
    fn take_reordered<'a>(&mut self, old: &mut Vec<Leaf<'a>>, new: &mut Vec<Leaf<'a>>) {
        let mut is_taken = [vec![false; old.len()], vec![false; new.len()]];
        for reorder::Reordering { list, items, leaves: [was, is] } in reorder::find(old, new, lasting_value) {
            let (before, after) = (format!("{items} items"), "the same, in another order".into());
            self.rows.push(DiffRow {
                change: Change::Changed,
                path: list,
                old: Some(before),
                new: Some(after),
            });
            for (was, is) in was.into_iter().zip(is) {
                self.push(Change::Same, Some(&old[was]), Some(&new[is]));
                (is_taken[0][was], is_taken[1][is]) = (true, true);
            }
        }
        for (leaves, is_taken) in [old, new].into_iter().zip(is_taken) {
            let mut is_taken = is_taken.into_iter();
            leaves.retain(|_| is_taken.next() == Some(false));
        }
    }

    /// A value that went and one that came under the same names are one change.
    fn replace(&mut self, old: &[Leaf], new: &[Leaf]) {
        let mut places: HashMap<u64, VecDeque<usize>> = HashMap::default();
        for (place, leaf) in new.iter().enumerate() {
            places.entry(names(&leaf.path)).or_default().push_back(place);
        }
        let mut is_paired = vec![false; new.len()];
        for leaf in old {
            let place = places.get_mut(&names(&leaf.path)).and_then(VecDeque::pop_front);
            place.inspect(|&place| is_paired[place] = true);
            let change = if place.is_some() { Change::Changed } else { Change::Removed };
            self.push(change, Some(leaf), place.map(|place| &new[place]));
        }
        let unpaired = new.iter().zip(is_paired).filter(|(_, is_paired)| !is_paired);
        unpaired.for_each(|(leaf, _)| self.push(Change::Added, None, Some(leaf)));
    }

    fn push(&mut self, change: Change, old: Option<&Leaf>, new: Option<&Leaf>) {
        let value = |leaf: Option<&Leaf>| leaf.map(|leaf| leaf.value.clone());
        let path = new.or(old).map(Leaf::path_text).unwrap_or_default();
        self.rows.push(DiffRow { change, path, old: value(old), new: value(new) });
    }
}

/// Without indices, so that one more item in a list does not change all those after it.
fn names(path: &[Step]) -> u64 {
    path.iter().fold(0, |print, (name, _)| fingerprint((print, name)))
}

fn print(leaf: &Leaf, purpose: Purpose) -> u64 {
    let (path, value) = (names(&leaf.path), &*leaf.value);
    match purpose {
        Purpose::Polls => fingerprint((path, value, leaf.secrets)),
        // A form has no quotes, and XML has none.
        Purpose::SentAndRead => fingerprint((path, value.trim_matches('"'), leaf.secrets)),
        Purpose::Runs => fingerprint((path, lasting_value(leaf))),
    }
}

/// The same for values that differ only in ids and times.
fn lasting_value(leaf: &Leaf) -> u64 {
    let name = leaf.path.iter().rev().map(|step| step.0).find(|name| !name.is_empty());
    if is_volatile_field(name.unwrap_or_default(), &leaf.value) {
        0
    } else {
        fingerprint(stable(&leaf.value))
    }
}

/// Takes from the read's paths the start under which most of the sent fields are, as `Parameter`.
fn take_off_envelope<'a>(sent: &[Leaf], read: &mut [Leaf<'a>]) {
    const DEEPEST: usize = 5;
    let wanted: HashSet<u64> = sent.iter().map(|leaf| names(&leaf.path)).collect();
    let mut votes: HashMap<&[Step<'a>], usize> = HashMap::default();
    for Leaf { path, .. } in read.iter() {
        for cut in (0..path.len().min(DEEPEST)).filter(|&cut| wanted.contains(&names(&path[cut..]))) {
            *votes.entry(&path[..cut]).or_default() += 1;
        }
    }
    let best = votes.into_iter().min_by_key(|&(start, votes)| (std::cmp::Reverse(votes), start.len(), start));
    let Some(envelope) = best.map(|(start, _)| start.to_vec()) else { return };
    for leaf in
        read.iter_mut().filter(|leaf| leaf.path.len() > envelope.len() && leaf.path.starts_with(&envelope))
    {
        leaf.path.drain(..envelope.len());
    }
    read.order_by(|a, b| a.path.cmp(&b.path));
}

/// Gives a read value the path that it was sent under, where the API spells or nests it another way.
/// EC2 takes `CidrBlock`, and returns `vpcSet.item.cidrBlock`.
fn take_sent_names<'a>(sent: &[Leaf<'a>], read: &mut [Leaf<'a>]) {
    let own_name = |leaf: &Leaf| {
        let mut words = leaf.path.iter().rev().flat_map(|(name, _)| name.rsplit('.'));
        let word = words.find(|word| word.contains(char::is_alphabetic)).unwrap_or_default();
        word.replace('_', "").to_lowercase()
    };
    let value = |leaf: &Leaf| fingerprint((leaf.value.trim_matches('"'), leaf.secrets));
    let paths = |leaves: &[Leaf]| leaves.iter().map(|leaf| names(&leaf.path)).collect::<HashSet<_>>();
    let (sent_paths, read_paths) = (paths(sent), paths(read));
    let mut unmatched: HashMap<(String, u64), Vec<usize>> = HashMap::default();
    for (place, leaf) in read.iter().enumerate().filter(|(_, leaf)| !sent_paths.contains(&names(&leaf.path)))
    {
        unmatched.entry((own_name(leaf), value(leaf))).or_default().push(place);
    }
    let mut by_name: HashMap<String, Vec<usize>> = HashMap::default();
    for ((name, _), places) in &unmatched {
        by_name.entry(name.clone()).or_default().extend(places);
    }
    let missing: Vec<_> = sent.iter().filter(|leaf| !read_paths.contains(&names(&leaf.path))).collect();
    let mut taken = HashSet::default();
    let mut changed = Vec::new();
    for leaf in missing {
        match unmatched.get_mut(&(own_name(leaf), value(leaf))).and_then(Vec::pop) {
            Some(place) => {
                taken.insert(place);
                read[place].path.clone_from(&leaf.path);
            }
            None => changed.push(leaf),
        }
    }
    // With another value, the name must be the only one of its kind.
    for leaf in changed {
        if let Some(&[place]) = by_name.get(&own_name(leaf)).map(Vec::as_slice)
            && taken.insert(place)
        {
            read[place].path.clone_from(&leaf.path);
        }
    }
    read.order_by(|a, b| a.path.cmp(&b.path));
}

//! Stretches of time that overlap.

use std::collections::BTreeMap;

use crate::model::Millis;
use crate::text::Order;

/// From when, until when, and what.
pub(super) type Labelled<L> = (Millis, Millis, L);

/// Each moment once, with the greatest label of those that cover it. Uncovered moments are left out.
pub(super) fn topmost<L: Ord + Copy>(intervals: impl IntoIterator<Item = Labelled<L>>) -> Vec<Labelled<L>> {
    let intervals = intervals.into_iter().filter(|(from, to, _)| from < to);
    let mut edges: Vec<_> =
        intervals.flat_map(|(from, to, label)| [(from, label, 1), (to, label, -1)]).collect();
    edges.order_by_key(|&(time, ..)| time);
    let (mut flat, mut open, mut reached) =
        (Vec::<Labelled<L>>::new(), BTreeMap::<L, i32>::new(), Millis::MIN);
    for (time, label, change) in edges {
        if let Some((&top, _)) = open.last_key_value().filter(|_| time > reached) {
            match flat.last_mut() {
                Some((_, to, last)) if *to == reached && *last == top => *to = time,
                _ => flat.push((reached, time, top)),
            }
        }
        reached = time;
        let count = open.entry(label).or_default();
        *count += change;
        if *count == 0 {
            open.remove(&label);
        }
    }
    flat
}

/// How many intervals are open from each moment at which that changes.
pub(super) fn open_counts(intervals: impl Iterator<Item = (Millis, Millis)>) -> Vec<(Millis, u32)> {
    let intervals = intervals.filter(|(from, to)| from < to);
    let mut edges: Vec<_> = intervals.flat_map(|(from, to)| [(from, 1), (to, -1)]).collect();
    edges.order();
    let mut open = 0;
    let counts = edges.chunk_by(|one, other| one.0 == other.0).map(|edges| {
        open += edges.iter().map(|(_, change)| change).sum::<i32>();
        (edges[0].0, open as u32)
    });
    counts.collect()
}

/// The stretches in which every slot was taken.
pub(super) struct FullSlots(Vec<(Millis, Millis)>);

impl FullSlots {
    /// A break of up to `handover` is a slot changing hands, and is bridged.
    pub fn of(work: impl Iterator<Item = (Millis, Millis)>, slots: u32, handover: Millis) -> Self {
        let mut full: Vec<(Millis, Millis)> = Vec::new();
        for pair in open_counts(work).windows(2).filter(|pair| pair[0].1 >= slots) {
            match full.last_mut() {
                Some((_, to)) if pair[0].0 - *to <= handover => *to = pair[1].0,
                _ => full.push((pair[0].0, pair[1].0)),
            }
        }
        Self(full)
    }

    /// The last stretch that began before `time`.
    pub fn before(&self, time: Millis) -> Option<(Millis, Millis)> {
        self.0[..self.0.partition_point(|&(from, _)| from < time)].last().copied()
    }
}

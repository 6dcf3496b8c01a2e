//! What must be known of a whole log before any of it is written. An account id can be in a bucket's name long
//! before an ARN shows what it is, and a string in an error long before a response shows it to be an id.

use std::ops::Range;

use foldhash::HashSet;

use super::detect::{Detection, Reach, Scope};
use super::known::{Extent, KnownValues};
use super::unmarked::{Harmless, Sighting, Standing};
use super::wrapping::Joined;
use super::{Collector, Kind, Masker, Occurrence, classify, identifiers, identity, keywords};
use crate::text::{Order, Scan};

/// What one part of a log holds. It depends on nothing else, so parts can be read on several threads.
pub(crate) struct Surveyed {
    pub(super) identifiers: Vec<(Range<usize>, Kind)>,
    detections: Vec<Detection>,
    joined: Joined,
    sightings: Vec<Sighting>,
}

impl Surveyed {
    pub fn read(text: &[u8]) -> Self {
        let mut identifiers = Vec::new();
        let detections = keywords::find(text, Scope::Ordinary, Reach::Line, |at, keyword| {
            identifiers.extend(identifiers::named(text, at, keyword, |_| false));
        });
        // What is hidden must excuse nothing, or a second redaction would hide more than the first.
        let hidden = detections.iter().map(|detection| detection.range.clone());
        let sightings = Harmless::default().sightings(text, hidden);
        Self { identifiers, detections, joined: Joined::at_column(text), sightings }
    }
}

/// Where a part is in the log.
pub(crate) struct Origin {
    pub source: usize,
    /// Where its text begins in the source.
    pub offset: u64,
    /// The text without its margins.
    pub own: Range<usize>,
}

/// Where the log has unmarked strings that go, so that its text need not be searched for them twice.
#[derive(Default)]
pub(super) struct SuspectPlaces(Vec<SuspectPlace>);

struct SuspectPlace {
    source: usize,
    bytes: Range<u64>,
    kind: Kind,
    id: u64,
}

impl SuspectPlaces {
    /// Those in `length` bytes of a source from `offset`.
    pub fn within(&self, source: usize, offset: u64, length: usize) -> impl Iterator<Item = Occurrence> {
        let first = self.0.partition_point(|place| (place.source, place.bytes.end) <= (source, offset));
        let inside = move |byte: u64| byte.saturating_sub(offset).min(length as u64) as usize;
        self.0[first..]
            .iter()
            .take_while(move |place| place.source == source && place.bytes.start < offset + length as u64)
            .map(move |it| Occurrence::new(inside(it.bytes.start)..inside(it.bytes.end), it.kind, it.id))
    }

    /// Puts them in order of both their starts and their ends.
    fn new(mut places: Vec<SuspectPlace>) -> Self {
        places.order_by_key(|place| (place.source, place.bytes.start));
        places.dedup_by(|next, place| next.source == place.source && next.bytes.end <= place.bytes.end);
        Self(places)
    }
}

/// What a whole survey has found of the strings that nothing marks.
pub(super) struct Verdicts {
    pub harmless: Harmless,
    /// The ids of those that go, in the order of the log.
    pub ids: Vec<u64>,
    pub places: SuspectPlaces,
}

/// The parts so far, in order.
#[derive(Default)]
pub(super) struct Survey {
    secrets: Collector,
    harmless: Harmless,
    /// The id of each, and enough of its start to judge it by.
    suspects: Vec<(u64, Box<[u8]>, Kind)>,
    places: Vec<SuspectPlace>,
    seen: HashSet<u64>,
    /// The ids of the suspects that no other place can excuse.
    certain: HashSet<u64>,
}

impl Survey {
    pub fn add(&mut self, text: &[u8], Origin { source, offset, own }: Origin, part: Surveyed) {
        self.secrets.remember_all(text, part.detections, 0);
        self.secrets.search_joined(text, &part.joined);
        for Sighting { range, kind, standing } in part.sightings {
            // A margin can begin or end in the middle of a word or of its context.
            if range.end <= own.start || range.start >= own.end {
                continue;
            }
            let string = &text[range.clone()];
            if standing == Standing::Harmless {
                self.harmless.add(string, kind);
                continue;
            }
            let id = identity(string);
            let bytes = offset + range.start as u64..offset + range.end as u64;
            self.places.push(SuspectPlace { source, bytes, kind, id });
            if self.seen.insert(id) {
                self.suspects.push((id, string.head(1024).into(), kind));
            }
            if standing == Standing::Secret {
                self.certain.insert(id);
            }
        }
    }

    /// Adds to `known` what must be hidden wherever it recurs.
    pub fn finish(mut self, masker: &Masker, known: &mut KnownValues) -> Verdicts {
        // Longer strings are data, which is found by its looks wherever it is.
        const LONGEST_SPREAD: usize = 128;
        self.secrets.without(&masker.secrets).add_to(known);
        let mut ids = Vec::new();
        for &(id, ref string, kind) in &self.suspects {
            if !self.certain.contains(&id) && self.harmless.has(string, kind) {
                self.seen.remove(&id);
                continue;
            }
            if masker.secrets.has(id) {
                continue;
            }
            ids.push(id);
            if (classify::SHORTEST_SPREAD..=LONGEST_SPREAD).contains(&string.len()) {
                known.add(string, Extent::Word, kind, id);
            } else if string.len() < classify::SHORTEST_SPREAD && classify::may_be_password(string) {
                known.add_short(string, kind, id);
            }
        }
        self.places.retain(|place| self.seen.contains(&place.id));
        Verdicts { harmless: self.harmless, ids, places: SuspectPlaces::new(self.places) }
    }
}

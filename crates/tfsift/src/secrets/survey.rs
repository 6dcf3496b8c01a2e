//! What must be known of a whole log before any of it is written. An account id can be in a bucket's name long
//! before an ARN shows what it is, and a string in an error long before a response shows it to be an id.

use std::ops::Range;

use foldhash::HashSet;

use super::detect::{Detection, Reach, Scope};
use super::known::{Extent, KnownValues};
use super::unmarked::{Harmless, Sighting, Standing};
use super::wrapping::Joined;
use super::{Collector, Kind, Masker, classify, identifiers, identity, keywords};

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

/// The parts so far, in order.
#[derive(Default)]
pub(super) struct Survey {
    secrets: Collector,
    harmless: Harmless,
    suspects: Vec<(Box<[u8]>, Kind)>,
    seen: HashSet<u64>,
    /// The ids of the suspects that no other place can excuse.
    certain: HashSet<u64>,
}

impl Survey {
    pub fn add(&mut self, text: &[u8], part: Surveyed) {
        self.secrets.remember_all(text, part.detections, 0);
        self.secrets.search_joined(text, &part.joined);
        for Sighting { range, kind, standing } in part.sightings {
            let string = &text[range];
            if standing == Standing::Harmless {
                self.harmless.add(string, kind);
                continue;
            }
            let id = identity(string);
            if self.seen.insert(id) {
                self.suspects.push((string.into(), kind));
            }
            if standing == Standing::Secret {
                self.certain.insert(id);
            }
        }
    }

    /// Adds to `known` what must be hidden wherever it recurs. Also returns the ids of the suspects that go, in order.
    pub fn finish(self, masker: &Masker, known: &mut KnownValues) -> (Harmless, Vec<u64>) {
        self.secrets.without(&masker.secrets).add_to(known);
        let mut ids = Vec::new();
        for (string, kind) in &self.suspects {
            let id = identity(string);
            let is_certain = self.certain.contains(&id);
            if masker.secrets.has(id) || !is_certain && self.harmless.has(string, *kind) {
                continue;
            }
            ids.push(id);
            // A random string is found anywhere by its looks, but a word may be suspect in one place only.
            if !is_certain && *kind == Kind::Random {
                continue;
            }
            if string.len() >= classify::SHORTEST_SPREAD {
                known.add(string, Extent::Word, *kind, id);
            } else if classify::may_be_password(string) {
                known.add_short(string, *kind, id);
            }
        }
        (self.harmless, ids)
    }
}

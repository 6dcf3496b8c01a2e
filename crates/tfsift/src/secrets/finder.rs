//! Finds all that an export could hide or replace in a text. It changes nothing, so threads can share it.

use std::ops::Range;

use foldhash::HashSet;

use super::known::{KnownValues, Union};
use super::own_words::Matcher;
use super::survey::SuspectPlaces;
use super::unmarked::Harmless;
use super::{Kind, Occurrence, TextKind, identifier_id, identifiers, keywords, public};
use crate::text::{Order, fingerprint};

#[derive(Clone, Copy)]
pub(crate) struct Finder<'a> {
    /// The masker's values, the user's words in base64 and hex, and what the survey has learned.
    pub(super) known: [&'a KnownValues; 3],
    pub(super) union: &'a Union,
    /// The ids of the names that home folders have.
    pub(super) people: &'a HashSet<u64>,
    pub(super) harmless: &'a Harmless,
    pub(super) suspects: &'a SuspectPlaces,
    pub(super) own_words: &'a [Matcher],
}

impl Finder<'_> {
    /// They are in no order, and may overlap.
    pub fn find(self, text: &[u8], text_kind: TextKind) -> Vec<Occurrence> {
        let mut places = self.marked(text, text_kind);
        self.add_extras(text, text_kind, &mut places);
        without_covered(places)
    }

    /// As `find`, for the text at `offset` of one of the log's sources, once the survey has read it.
    pub fn find_in_log(self, text: &[u8], source: usize, offset: u64) -> Vec<Occurrence> {
        let mut places = self.marked(text, TextKind::File);
        places.extend(self.suspects.within(source, offset, text.len()));
        self.add_own_words(text, &mut places);
        without_covered(places)
    }

    fn marked(self, text: &[u8], text_kind: TextKind) -> Vec<Occurrence> {
        let mut places = text_kind.occurrences(text);
        self.union.find(self.known, text, &mut places);
        let mut found = |range: Range<usize>, kind| {
            places.push(Occurrence::new(range.clone(), kind, identifier_id(&text[range])))
        };
        identifiers::find_shaped(text, &mut found);
        let is_person = |name: &[u8]| !self.people.is_empty() && self.people.contains(&identifier_id(name));
        let detections = keywords::find(text, text_kind.scope(), text_kind.reach(), |at, keyword| {
            if let Some((range, kind)) = identifiers::named(text, at, keyword, is_person) {
                found(range, kind);
            }
        });
        places.extend(
            detections.into_iter().map(|detection| Occurrence::of(text, detection.range, detection.kind)),
        );
        places
    }

    /// Adds the unmarked strings that are not among `places` already, and the user's words.
    pub(super) fn add_extras(self, text: &[u8], text_kind: TextKind, places: &mut Vec<Occurrence>) {
        if !matches!(text_kind, TextKind::Named(name) if public::vouches_for(name.as_bytes(), text)) {
            let suspects = self.harmless.suspects(text, places.iter().map(|place| place.range.clone()));
            places.extend(suspects.into_iter().map(|it| Occurrence::of(text, it.range, it.kind)));
        }
        self.add_own_words(text, places);
    }

    fn add_own_words(self, text: &[u8], places: &mut Vec<Occurrence>) {
        for matcher in self.own_words {
            let id = fingerprint(matcher.word.as_str());
            matcher.find(text, |ranges| {
                places.extend(ranges.iter().map(|range| Occurrence::new(range.clone(), Kind::Custom, id)));
            });
        }
    }
}

/// Leaves out the unmarked strings that are inside a secret or an identifier, which is what they are.
fn without_covered(mut places: Vec<Occurrence>) -> Vec<Occurrence> {
    if places.iter().any(|place| place.kind.is_unmarked()) {
        places.order_by_key(|place| (place.range.start, place.kind.is_unmarked()));
        let mut covered = 0;
        places.retain(|place| {
            if !place.kind.is_unmarked() {
                covered = covered.max(place.range.end);
            }
            !place.kind.is_unmarked() || place.range.end > covered
        });
    }
    places
}

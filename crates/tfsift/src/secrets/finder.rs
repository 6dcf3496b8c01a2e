//! Finds all that an export could hide or replace in a text. It changes nothing, so threads can share it.

use std::ops::Range;

use foldhash::HashSet;

use super::known::{KnownValues, Union};
use super::own_words::Matcher;
use super::unmarked::Harmless;
use super::{Kind, Occurrence, TextKind, identifier_id, identifiers, keywords, public};
use crate::text::fingerprint;

#[derive(Clone, Copy)]
pub(crate) struct Finder<'a> {
    /// The masker's values, the user's words in base64 and hex, and what the survey has learned.
    pub(super) known: [&'a KnownValues; 3],
    pub(super) union: &'a Union,
    /// The ids of the names that home folders have.
    pub(super) people: &'a HashSet<u64>,
    pub(super) harmless: &'a Harmless,
    pub(super) own_words: &'a [Matcher],
}

impl Finder<'_> {
    /// They are in no order, and may overlap.
    pub fn find(self, text: &[u8], text_kind: TextKind) -> Vec<Occurrence> {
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
        self.add_extras(text, text_kind, &mut places);
        places
    }

    /// Adds the unmarked strings that are not among `places` already, and the user's words.
    pub(super) fn add_extras(self, text: &[u8], text_kind: TextKind, places: &mut Vec<Occurrence>) {
        if !matches!(text_kind, TextKind::Named(name) if public::is_public_name(name.as_bytes())) {
            let suspects = self.harmless.suspects(text, places.iter().map(|place| place.range.clone()));
            places.extend(suspects.into_iter().map(|it| Occurrence::of(text, it.range, it.kind)));
        }
        for matcher in self.own_words {
            let id = fingerprint(matcher.word.as_str());
            matcher.find(text, |ranges| {
                places.extend(ranges.iter().map(|range| Occurrence::new(range.clone(), Kind::Custom, id)));
            });
        }
    }
}

//! The one query language, for entries and for calls. `docs/guide.md` is its reference.
//!
//! Parse a [`Query`], start a [`Search`] with it, and feed that until it is done.

mod bits;
mod call_test;
mod complete;
mod needle;
mod prefilters;
mod search;
mod strip;
mod syntax;
mod term;
mod time;
mod value;
mod window;

use std::ops::Range;

pub use bits::Hits;
pub use complete::{Completion, Suggestion, Vocabulary};
pub use search::Search;
pub use strip::{Bucket, strip};
pub use syntax::{field_term, phrase, term};
pub use term::KEYS;
pub use time::time_in;

use crate::model::{Exchange, Run};
use crate::text::Order;
use term::Term;

/// Terms that must all hold. Parsing cannot fail: what is not understood is searched as text.
#[derive(Clone, Default)]
pub struct Query {
    terms: Vec<Term>,
    notes: Vec<String>,
}

impl Query {
    pub fn parse(text: &str) -> Self {
        let mut notes = Vec::new();
        let terms = syntax::tokens(text).iter().filter_map(|token| Term::new(token, &mut notes)).collect();
        Self { terms, notes }
    }

    /// An empty query matches everything.
    pub fn is_empty(&self) -> bool {
        self.terms.is_empty()
    }

    /// Whether a term picks calls, and so matches each of the many entries that one call can be logged in.
    pub fn picks_calls(&self) -> bool {
        self.terms.iter().any(|term| term.by_call.is_some() && !term.is_negated)
    }

    /// Why a term that looks like a regex or a filter is searched as text. Backticks mark code.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The byte ranges of `text` to mark: ordered, disjoint and on character boundaries.
    pub fn highlights(&self, text: &str) -> Vec<Range<usize>> {
        merged(self.needles().flat_map(|needle| needle.ranges(text)).collect())
    }

    /// The same for a field's value, all of which is marked if a `key:value` term matches it.
    pub fn highlights_in_field(&self, key: &str, value: &str) -> Vec<Range<usize>> {
        let is_named = self.needles().any(|needle| needle.matches_field(key, value));
        let whole = is_named.then_some(0..value.len());
        merged(self.highlights(value).into_iter().chain(whole).collect())
    }

    /// What to mark in `redact::mask(text, hidden)`, given the unmasked `text`. A match that touches a
    /// hidden value marks its whole mask.
    pub fn highlights_masked(&self, text: &str, hidden: &[Range<usize>]) -> Vec<Range<usize>> {
        let mask = crate::secrets::MASK.len();
        // How many bytes the first so many hidden values take.
        let mut taken = vec![0];
        hidden.iter().for_each(|range| taken.push(taken[taken.len() - 1] + range.len()));
        let moved = |at: usize, is_end: bool| {
            let before = hidden.partition_point(|range| range.end <= at);
            let inside = hidden.get(before).filter(|range| range.start < at);
            let at = inside.map_or(at, |range| range.start + if is_end { mask } else { 0 });
            at + before * mask - taken[before]
        };
        merged(self.highlights(text).iter().map(|it| moved(it.start, false)..moved(it.end, true)).collect())
    }

    /// Whether an exchange passes the terms that the model alone can answer.
    pub(crate) fn admits(&self, exchange: &Exchange, run: &Run) -> bool {
        let holds =
            |it: &Term| it.by_call.as_ref().is_none_or(|test| test.holds(exchange, run) != it.is_negated);
        self.terms.iter().all(holds)
    }

    fn needles(&self) -> impl Iterator<Item = &needle::Needle> {
        self.terms.iter().filter(|term| !term.is_negated).filter_map(|term| term.needle.as_ref())
    }
}

/// The same bytes as ranges that are in order, apart and not empty.
pub(crate) fn merged(mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    ranges.retain(|range| !range.is_empty());
    ranges.order_by_key(|range| range.start);
    ranges.dedup_by(|next, kept| {
        let touches = next.start <= kept.end;
        if touches {
            kept.end = kept.end.max(next.end);
        }
        touches
    });
    ranges
}

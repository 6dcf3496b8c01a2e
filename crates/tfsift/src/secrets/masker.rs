//! Hides the secrets in any text that is about to be shown.

use std::cell::{Cell, OnceCell};
use std::ops::Range;

use super::collector::Collector;
use super::detect::{self, Reach, Scope};
use super::known::KnownValues;
use super::unmarked::{Harmless, Standing};
use super::{Kind, MASK, Marked, Masked, Occurrence, merge};
use crate::model::Exchange;
use crate::text::Text;

/// Masks text on its way out of the core. Identifiers stay: only exports replace those.
pub struct Masker {
    pub(super) secrets: Collector,
    /// Built on first use, so that it never delays the end of reading.
    known: OnceCell<KnownValues>,
    is_open: Cell<bool>,
    /// If unmarked strings are hidden too: texts that may show one to be harmless, and what they show.
    context: Option<(Vec<Text>, OnceCell<Harmless>)>,
}

/// What is known of a text besides its content.
#[derive(Clone, Copy)]
pub(crate) enum TextKind<'a> {
    /// One message, or part of one.
    Message,
    /// The value of a header or a field of this name.
    Named(&'a str),
    Body(&'a Exchange),
    /// A stretch of the file.
    File,
}

impl TextKind<'_> {
    pub(super) fn scope(self) -> Scope {
        match self {
            // The same exchange's error is no secret, and its request's secrets are known by now.
            Self::Body(exchange) if exchange.fault.is_none() => Scope::of(exchange),
            _ => Scope::Ordinary,
        }
    }

    pub(super) fn reach(self) -> Reach {
        if matches!(self, Self::File) { Reach::Line } else { Reach::Message }
    }

    /// What `text` loses because of its name, or because it cannot be read.
    pub(super) fn occurrences(self, text: &[u8]) -> Vec<Occurrence> {
        let mut detections = Vec::new();
        let mut unreadable = Vec::new();
        super::unreadable::find(text, |range| unreadable.push(Occurrence::of(text, range, Kind::Unreadable)));
        if let Self::Named(name) = self {
            detect::find_named(name.as_bytes(), text, &mut detections);
        }
        detections
            .into_iter()
            .map(|detection| Occurrence::of(text, detection.range, detection.kind))
            .chain(unreadable)
            .collect()
    }
}

impl Masker {
    pub(super) fn new(secrets: Collector) -> Self {
        Self { secrets, known: OnceCell::new(), is_open: Cell::new(false), context: None }
    }

    /// `text` with its secrets hidden.
    pub fn text(&self, text: &str) -> Masked {
        self.mark(text).whole()
    }

    /// A header's or a field's value, whose name may be all that marks it as secret.
    pub fn value(&self, name: &str, value: &str) -> Masked {
        self.mark_value(name, value).whole()
    }

    /// A request's or a response's body, in which the URL can make a bland field secret.
    pub fn body(&self, exchange: &Exchange, body: &str) -> Masked {
        self.mark_body(exchange, body).whole()
    }

    /// As `text`, for a caller that cuts the text or draws each secret.
    pub fn mark<'a>(&self, text: &'a str) -> Marked<'a> {
        Marked::new(text, self.hidden(text))
    }

    pub fn mark_value<'a>(&self, name: &str, value: &'a str) -> Marked<'a> {
        Marked::new(value, self.hidden_in_value(name, value))
    }

    pub fn mark_body<'a>(&self, exchange: &Exchange, body: &'a str) -> Marked<'a> {
        Marked::new(body, self.hidden_in_body(exchange, body))
    }

    /// What `text` hides: byte ranges in order, apart, and on character boundaries.
    pub fn hidden(&self, text: &str) -> Vec<Range<usize>> {
        self.ranges(text, TextKind::Message)
    }

    /// What `value` hides.
    pub fn hidden_in_value(&self, name: &str, value: &str) -> Vec<Range<usize>> {
        self.ranges(value, TextKind::Named(name))
    }

    /// What `body` hides.
    pub fn hidden_in_body(&self, exchange: &Exchange, body: &str) -> Vec<Range<usize>> {
        self.ranges(body, TextKind::Body(exchange))
    }

    /// While this is on, the masker hides nothing. Exports are redacted all the same.
    pub fn show_secrets(&self, show: bool) {
        self.is_open.set(show);
    }

    /// From now on it also hides the unmarked strings that `context` does not show to be harmless.
    pub(crate) fn hide_unmarked(&mut self, context: Vec<Text>) {
        self.context = Some((context, OnceCell::new()));
    }

    pub fn shows_secrets(&self) -> bool {
        self.is_open.get()
    }

    /// How many distinct secret values the pass collected.
    pub fn count(&self) -> usize {
        self.secrets.count()
    }

    fn ranges(&self, text: &str, text_kind: TextKind) -> Vec<Range<usize>> {
        if self.is_open.get() {
            return Vec::new();
        }
        let mut places = find(text.as_bytes(), text_kind, self.known());
        let rare = detect::vendors::find_rare(text.as_bytes());
        places.extend(rare.map(|range| Occurrence::of(text.as_bytes(), range, Kind::Token)));
        self.add_unmarked(text.as_bytes(), &mut places);
        merge(text.as_bytes(), &mut places);
        places.into_iter().map(|place| place.range).collect()
    }

    fn add_unmarked(&self, text: &[u8], places: &mut Vec<Occurrence>) {
        let Some((context, harmless)) = &self.context else { return };
        for suspect in Harmless::default().suspects(text, places.iter().map(|place| place.range.clone())) {
            // Most reports have no suspect, and never read the context.
            let harmless = harmless.get_or_init(|| Harmless::of(context.join("\n").as_bytes()));
            if suspect.standing == Standing::Secret
                || !harmless.has(&text[suspect.range.clone()], suspect.kind)
            {
                places.push(Occurrence::of(text, suspect.range, suspect.kind));
            }
        }
    }

    pub(super) fn known(&self) -> &KnownValues {
        self.known.get_or_init(|| {
            let mut known = KnownValues::default();
            self.secrets.add_to(&mut known);
            known
        })
    }
}

/// The last of a nested value's names that makes it a secret.
pub(crate) fn name_that_hides<'a>(
    names: impl DoubleEndedIterator<Item = &'a str>,
    value: &str,
) -> Option<&'a str> {
    names.rev().find(|name| !TextKind::Named(name).occurrences(value.as_bytes()).is_empty())
}

/// The places of the secrets that are known, and of those that the text itself gives away.
pub(super) fn find(text: &[u8], text_kind: TextKind, known: &KnownValues) -> Vec<Occurrence> {
    let (mut places, mut detections) = (text_kind.occurrences(text), Vec::new());
    known.find(text, &mut places);
    detect::find(text, text_kind.scope(), text_kind.reach(), &mut detections);
    places.extend(
        detections.into_iter().map(|detection| Occurrence::of(text, detection.range, detection.kind)),
    );
    places
}

/// `text` with `MASK` in place of each of the ranges that a `Masker` gave for it.
pub fn mask(text: &str, hidden: &[Range<usize>]) -> String {
    let (mut masked, mut from) = (String::with_capacity(text.len()), 0);
    for range in hidden {
        masked.extend([&text[from..range.start], MASK]);
        from = range.end;
    }
    masked + &text[from..]
}

//! A whole message, as extractors get it.

use super::fields::{self, Fields, Pair, Pairs};
use super::json;
use crate::model::{Level, Millis, Origin, Span};

/// One thing that a program logged, put together again and without its headers.
#[derive(Clone, Copy)]
pub(crate) struct Message<'a> {
    pub span: Span,
    pub time: Option<Millis>,
    pub level: Option<Level>,
    pub origin: Origin,
    /// The logger's number, as the sink gave it.
    pub logger: u16,
    /// The message, and in a text log its fields, less a closing `timestamp=`.
    pub text: &'a [u8],
    /// The whole record, in a JSON log.
    pub json: Option<&'a [u8]>,
}

impl<'a> Message<'a> {
    /// Hands over the fields of a message whose own words are the first `words` bytes of its text.
    #[inline(always)]
    pub fn each_field(&self, words: usize, take: impl FnMut(Pair<'a>)) {
        match self.json {
            Some(record) => json::fields(record).0.into_iter().for_each(take),
            None => Pairs::after_words(&self.text[words..]).for_each(take),
        }
    }

    /// The length of `words`, if the message's own words are exactly those.
    #[inline(always)]
    pub fn says(&self, words: &str) -> Option<usize> {
        let rest = self.text.strip_prefix(words.as_bytes())?;
        (rest.is_empty() || rest[0] == b':').then_some(words.len())
    }

    /// The fields, if the message's own words are exactly `words`.
    #[inline(always)]
    pub fn fields_after(&self, words: &str) -> Option<Fields<'a>> {
        let words = self.says(words)?;
        Some(
            self.json.map_or_else(|| Fields(Pairs::after_words(&self.text[words..]).collect()), json::fields),
        )
    }

    /// The message's own words and its fields, where the words are not known beforehand.
    pub fn split(&self) -> (&'a [u8], Fields<'a>) {
        match self.json {
            Some(record) => (self.text, json::fields(record)),
            None => fields::split(self.text),
        }
    }
}

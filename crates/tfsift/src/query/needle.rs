//! A term that looks at text: at an entry's bytes, and at the entry as a person sees it.

use std::borrow::Cow;
use std::ops::Range;

use bstr::ByteSlice;
use memchr::memmem::Finder;
use regex::bytes::Regex;

use super::clues::{self, Clue};
use super::syntax::{Form, Token};
use super::value::{self, Pattern};
use crate::EntryText;

#[derive(Clone)]
pub(super) struct Needle {
    regex: Option<Regex>,
    field: Option<(String, Pattern)>,
    /// An entry's lowered bytes can match only if they hold one string of each of these.
    pub clues: Vec<Vec<Finder<'static>>>,
    /// The needle is its one clue, so finding that settles it.
    pub is_plain: bool,
    /// It can match where a message begins or ends, or how a field is written.
    needs_layout: bool,
}

impl Needle {
    fn new(regex: Option<Regex>, clues: &[Clue]) -> Self {
        let finders = |clue: &Clue| clue.iter().map(|text| Finder::new(text).into_owned()).collect();
        let clues = clues.iter().map(finders).collect();
        let needs_layout = regex.as_ref().is_some_and(|it| it.as_str().contains(['^', '$', '=']));
        Self { regex, field: None, clues, is_plain: false, needs_layout }
    }

    pub fn literal(text: &str) -> Option<Self> {
        // A body is shown with a space after each key, which the log need not have.
        let regex = value::compile(&regex::escape(text).replace("\": ", "\": ?")).ok()?;
        let needle = Self::new(Some(regex), &clues::of_text(text.as_bytes()));
        Some(Self { is_plain: !text.is_empty() && text.bytes().all(clues::is_stable), ..needle })
    }

    pub fn regex(source: &str) -> Result<Self, regex::Error> {
        Ok(Self::new(Some(value::compile(source)?), &clues::of_regex(source)))
    }

    pub fn field(key: &str, token: &Token) -> Option<Self> {
        let comparison = Pattern::comparison(token);
        let mut clues = match token.form {
            _ if comparison.is_some() => Vec::new(),
            Form::Regex => clues::of_regex(&token.value),
            _ => clues::of_text(token.value.as_bytes()),
        };
        clues.extend(clues::of_text(key.as_bytes()));
        let field = (key.to_owned(), comparison.or_else(|| Pattern::part(token))?);
        Some(Self { field: Some(field), ..Self::new(None, &clues::best(clues)) })
    }

    /// `key:value` is a field where an entry has that field, and text anywhere, as in an ARN.
    pub fn field_or_text(key: &str, token: &Token) -> Option<Self> {
        let regex = Self::literal(token.typed)?.regex;
        Some(Self { regex, ..Self::field(key, token)? })
    }

    pub fn is_in(&self, text: &[u8]) -> bool {
        self.regex.as_ref().is_some_and(|regex| regex.is_match(text))
    }

    pub fn matches_field(&self, key: &str, value: &str) -> bool {
        self.field
            .as_ref()
            .is_some_and(|(name, pattern)| name.eq_ignore_ascii_case(key) && pattern.matches(value))
    }

    pub fn matches_entry(&self, raw: &[u8], decode: impl FnOnce() -> EntryText) -> bool {
        if self.is_in(raw) {
            return true;
        }
        if self.field.is_none() && !self.needs_layout && !may_look_different(raw) {
            return false;
        }
        let EntryText { message: mut shown, fields } = decode();
        if fields.iter().any(|(key, value)| self.matches_field(key, value)) {
            return true;
        }
        fields.iter().for_each(|(key, value)| shown.extend([" ", key, "=", value]));
        // URLs and form bodies are shown decoded.
        let is_in_decoded = || self.is_in(&Cow::from(percent_encoding::percent_decode_str(&shown)));
        self.is_in(shown.as_bytes()) || shown.contains('%') && is_in_decoded()
    }

    pub fn ranges(&self, text: &str) -> Vec<Range<usize>> {
        let Some(regex) = &self.regex else { return Vec::new() };
        let bytes = text.as_bytes();
        let mut ranges: Vec<_> = if regex.capture_names().any(|name| name == Some("mark")) {
            regex.captures_iter(bytes).filter_map(|it| Some(it.name("mark")?.range())).collect()
        } else {
            regex.find_iter(bytes).map(|it| it.range()).collect()
        };
        ranges.retain(|range| text.get(range.clone()).is_some());
        ranges
    }
}

/// Whether the entry has escapes, colour, or later lines that a wrapper may have prefixed.
fn may_look_different(raw: &[u8]) -> bool {
    let raw = raw.trim_ascii_end();
    memchr::memchr3(b'\\', 0x1b, b'%', raw).is_some()
        || memchr::memchr(b'\n', raw).is_some()
        || memchr::memchr_iter(b'[', raw).any(|at| raw[at..].starts_with_str("[0m"))
}

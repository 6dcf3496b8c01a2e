//! A term that looks at text: at an entry's bytes, and at the entry as a person sees it.

use std::ops::Range;

use bstr::ByteSlice;
use memchr::memmem::Finder;
use regex::bytes::Regex;

use super::prefilters::{self, Prefilter};
use super::syntax::{Form, Token};
use super::value::{self, Pattern};
use crate::read::entries::EntryText;
use crate::secrets::unescaped;

#[derive(Clone)]
pub(super) struct Needle {
    regex: Option<Regex>,
    field: Option<(String, Pattern)>,
    /// An entry's lowered bytes can match only if they hold one string of each of these.
    pub prefilters: Vec<Vec<Finder<'static>>>,
    /// The needle is its one prefilter, so finding that settles it.
    pub is_plain: bool,
    decoding: Decoding,
}

/// When an entry whose bytes do not match must be decoded and tried again, which is slow.
#[derive(Clone, Copy)]
enum Decoding {
    IfColoured,
    IfEscaped,
    Always,
}

impl Needle {
    fn new(regex: Option<Regex>, prefilters: &[Prefilter], decoding: Decoding) -> Self {
        let finders =
            |prefilter: &Prefilter| prefilter.iter().map(|text| Finder::new(text).into_owned()).collect();
        Self {
            regex,
            field: None,
            prefilters: prefilters.iter().map(finders).collect(),
            is_plain: false,
            decoding,
        }
    }

    pub fn literal(text: &str) -> Option<Self> {
        let regex =
            value::compile(&spellings(text)).or_else(|_| value::compile(&regex::escape(text))).ok()?;
        let prefilters = prefilters::of_text(text.as_bytes());
        // Few entries hold all of a phrase's words, and a phrase may run from a message into its fields.
        let decoding = if prefilters.is_empty() { Decoding::IfEscaped } else { Decoding::Always };
        let is_plain = !text.is_empty() && text.bytes().all(prefilters::is_stable);
        Some(Self { is_plain, ..Self::new(Some(regex), &prefilters, decoding) })
    }

    pub fn regex(source: &str) -> Result<Self, regex::Error> {
        let regex = value::compile(source)?;
        let decoding = match () {
            _ if prefilters::is_all_stable(source) => Decoding::IfColoured,
            // These can match where a message begins or ends, or how a field is written.
            _ if source.contains(['^', '$', '=']) => Decoding::Always,
            _ => Decoding::IfEscaped,
        };
        Ok(Self::new(Some(regex), &prefilters::of_regex(source), decoding))
    }

    pub fn field(key: &str, token: &Token) -> Option<Self> {
        let comparison = Pattern::comparison(token);
        let mut prefilters = match token.form {
            _ if comparison.is_some() => Vec::new(),
            Form::Regex => prefilters::of_regex(&token.value),
            _ => prefilters::of_text(token.value.as_bytes()),
        };
        prefilters.extend(prefilters::of_text(key.as_bytes()));
        let field = (key.to_owned(), comparison.or_else(|| Pattern::part(token))?);
        Some(Self { field: Some(field), ..Self::new(None, &prefilters::best(prefilters), Decoding::Always) })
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
        let may_differ = match self.decoding {
            Decoding::IfColoured => memchr::memchr(0x1b, raw).is_some(),
            Decoding::IfEscaped => may_look_different(raw),
            Decoding::Always => true,
        };
        if !may_differ {
            return false;
        }
        let EntryText { message: mut shown, fields } = decode();
        if fields.iter().any(|(key, value)| self.matches_field(key, value)) {
            return true;
        }
        // By itself, so that `$` can mean the end of the message.
        if self.is_in(shown.as_bytes()) {
            return true;
        }
        for (key, value) in &fields {
            shown.extend([" ", key, "=", value]);
        }
        // Bodies and URLs are shown with their escapes undone.
        self.is_in(shown.as_bytes())
            || shown.contains(['\\', '%', '&']) && self.is_in(&Vec::from_iter(unescaped(shown.as_bytes())))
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

/// A regex for `text` that also takes the ways in which JSON, XML and URLs write its characters.
/// That finds them where they stand, so they can be marked too.
fn spellings(text: &str) -> String {
    let mut source = String::new();
    for (at, letter) in text.char_indices() {
        let plain = regex::escape(letter.encode_utf8(&mut [0; 4]));
        let entity = match letter {
            '&' => "&amp;|",
            '<' => "&lt;|",
            '>' => "&gt;|",
            _ => "",
        };
        source += &match letter {
            // A body is shown with a space after each key, which the log need not have.
            ' ' if text[..at].ends_with("\":") => " ?".into(),
            ' ' => r"(?: |\+|%20)".into(),
            '&' | '<' | '>' | '\'' | '+' | '=' | '\u{80}'.. => {
                let units = letter
                    .encode_utf16(&mut [0; 2])
                    .iter()
                    .map(|unit| format!(r"\\+u{unit:04x}"))
                    .collect::<String>();
                format!("(?:{entity}{units}|{plain})")
            }
            _ => plain,
        };
    }
    source
}

/// Whether the entry has escapes, colour, or later lines that a wrapper may have prefixed.
fn may_look_different(raw: &[u8]) -> bool {
    let raw = raw.trim_ascii_end();
    memchr::memchr3(b'\\', 0x1b, b'%', raw).is_some()
        || memchr::memchr2(b'\n', b'&', raw).is_some()
        || memchr::memchr_iter(b'[', raw).any(|at| raw[at..].starts_with_str("[0m"))
}

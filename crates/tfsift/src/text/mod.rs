//! Shared strings, and small helpers for log text.

mod order;
pub(crate) mod phrase;
pub(crate) mod quoted;
mod scan;
mod starts;
pub mod words;

use std::hash::BuildHasher;

use bstr::ByteSlice;
use foldhash::fast::RandomState;
use hashbrown::HashTable;

pub use order::Order;
pub(crate) use scan::Scan;
pub(crate) use starts::Starts;

/// Text copied from the log. It is **not masked**: pass it through the `Masker` before showing it.
pub type Text = arcstr::ArcStr;

pub(crate) fn text(bytes: &[u8]) -> Text {
    Text::from(bytes.to_str_lossy())
}

/// Stores each distinct string once, so that 100,000 polls of one URL cost one URL.
#[derive(Default)]
pub(crate) struct Interner {
    /// Each with its hash, so that growing the table need not visit the strings.
    table: HashTable<(u64, Text)>,
    hasher: RandomState,
}

impl Interner {
    pub fn get(&mut self, bytes: &[u8]) -> Text {
        let hash = self.hasher.hash_one(bytes);
        let is_it = |(known, text): &(u64, Text)| {
            *known == hash && (text.as_bytes().equals(bytes) || **text == bytes.to_str_lossy())
        };
        let entry = self.table.entry(hash, is_it, |(hash, _)| *hash);
        entry.or_insert_with(|| (hash, text(bytes))).get().1.clone()
    }
}

/// A fingerprint for values that are only ever compared.
pub(crate) fn fingerprint(value: impl std::hash::Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(value)
}

/// Single spaces in place of all white space, since Terraform wraps text to the terminal.
pub fn collapse(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The longest start of `text` within `limit` bytes that ends between words, with `…` if cut.
/// A cut inside a word could leave half a secret, which the masker would not know.
pub fn shorten(text: &str, limit: usize) -> String {
    if text.len() <= limit {
        return text.to_owned();
    }
    let end = text.as_bytes()[..limit].iter().rposition(u8::is_ascii_whitespace).unwrap_or(0);
    format!("{}…", text[..end].trim_end())
}

/// The part of `text` between the first `open` and the `close` that follows it.
pub(crate) fn between<'a>(text: &'a str, open: &str, close: &str) -> Option<&'a str> {
    let rest = &text[text.as_bytes().find_part(open.as_bytes())? + open.len()..];
    Some(&rest[..rest.as_bytes().find_part(close.as_bytes())?])
}

/// Declares a regex that is compiled on first use. For rare lines only.
macro_rules! pattern {
    ($source:expr) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($source).expect("a fixed, valid pattern"));
        &*PATTERN
    }};
}
pub(crate) use pattern;

/// Declares a substring searcher that is set up once, which costs more than searching a line.
macro_rules! finder {
    ($needle:expr) => {{
        static FINDER: std::sync::LazyLock<memchr::memmem::Finder> =
            std::sync::LazyLock::new(|| memchr::memmem::Finder::new($needle));
        &*FINDER
    }};
}
pub(crate) use finder;

/// Letters and digits only, so that wrapping, quoting and escaping do not matter.
pub(crate) fn squash(text: &str) -> String {
    let mut is_escaped = false;
    let mut keeps = |letter: &char| {
        let was_escaped = std::mem::replace(&mut is_escaped, *letter == '\\');
        letter.is_alphanumeric() && !(was_escaped && matches!(letter, 't' | 'r' | 'n'))
    };
    text.chars().filter(&mut keeps).collect()
}

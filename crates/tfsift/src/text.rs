//! Shared strings, and small helpers for log text, which is bytes.

use std::hash::BuildHasher;
use std::sync::Arc;

use bstr::ByteSlice;
use foldhash::fast::RandomState;
use hashbrown::HashTable;
use memchr::arch::all::{is_equal, is_prefix};

/// Text copied from the log. It is **not masked**: pass it through the `Door` before showing it.
pub type Text = Arc<str>;

pub(crate) fn text(bytes: &[u8]) -> Text {
    Text::from(bytes.to_str_lossy())
}

/// Stores each distinct string once, so that 100,000 polls of one URL cost one URL.
#[derive(Default)]
pub(crate) struct Interner {
    table: HashTable<Text>,
    hasher: RandomState,
}

impl Interner {
    pub fn get(&mut self, bytes: &[u8]) -> Text {
        let Self { table, hasher } = self;
        if let Some(known) = table.find(hasher.hash_one(bytes), |known| known.as_bytes().equals(bytes)) {
            return known.clone();
        }
        let (new, hash) = (text(bytes), |text: &Text| hasher.hash_one(text.as_bytes()));
        table.entry(hash(&new), |known| *known == new, hash).or_insert(new).get().clone()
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
/// A cut inside a word could leave half a secret, which the door would not know.
pub fn shorten(text: &str, limit: usize) -> String {
    if text.len() <= limit {
        return text.to_owned();
    }
    let end = text.as_bytes()[..limit].iter().rposition(u8::is_ascii_whitespace).unwrap_or(0);
    format!("{}…", text[..end].trim_end())
}

/// The part of `text` between the first `open` and the `close` that follows it.
pub(crate) fn between<'a>(text: &'a str, open: &str, close: &str) -> Option<&'a str> {
    Some(text.split_once(open)?.1.split_once(close)?.0)
}

/// Byte-slice operations that `bstr` lacks, or sets up too slowly for a short line.
pub(crate) trait Scan {
    /// As `==` and `starts_with`, which in wasm compare byte by byte unless the length is a constant.
    fn equals(&self, other: &[u8]) -> bool;
    fn starts_with_any(&self, prefixes: &[&str]) -> bool;
    fn after(&self, prefix: impl AsRef<[u8]>) -> Option<&[u8]>;
    fn before(&self, suffix: impl AsRef<[u8]>) -> Option<&[u8]>;
    /// The parts before and after the first `separator`.
    fn cut(&self, separator: impl AsRef<[u8]>) -> Option<(&[u8], &[u8])>;
    /// The leading bytes that pass `test`, and the rest.
    fn take_while(&self, test: impl Fn(u8) -> bool) -> (&[u8], &[u8]);
    /// What follows a start shaped like `shape`, where `9` stands for any digit.
    fn after_shape(&self, shape: &str) -> Option<&[u8]>;
    fn head(&self, most: usize) -> &[u8];
    fn first_line(&self) -> &[u8];
    fn number<T: std::str::FromStr>(&self) -> Option<T>;
}

impl Scan for [u8] {
    #[inline(always)]
    fn equals(&self, other: &[u8]) -> bool {
        is_equal(self, other)
    }

    #[inline(always)]
    fn starts_with_any(&self, prefixes: &[&str]) -> bool {
        prefixes
            .iter()
            .any(|prefix| self.first() == prefix.as_bytes().first() && is_prefix(self, prefix.as_bytes()))
    }

    #[inline(always)]
    fn after(&self, prefix: impl AsRef<[u8]>) -> Option<&[u8]> {
        self.strip_prefix(prefix.as_ref())
    }

    #[inline(always)]
    fn before(&self, suffix: impl AsRef<[u8]>) -> Option<&[u8]> {
        self.strip_suffix(suffix.as_ref())
    }

    #[inline(always)]
    fn cut(&self, separator: impl AsRef<[u8]>) -> Option<(&[u8], &[u8])> {
        let separator = separator.as_ref();
        let at = memchr::memchr_iter(separator[0], self).find(|&at| self[at..].starts_with(separator))?;
        Some((&self[..at], &self[at + separator.len()..]))
    }

    #[inline(always)]
    fn take_while(&self, test: impl Fn(u8) -> bool) -> (&[u8], &[u8]) {
        self.split_at(self.iter().position(|&byte| !test(byte)).unwrap_or(self.len()))
    }

    #[inline(always)]
    fn after_shape(&self, shape: &str) -> Option<&[u8]> {
        let (start, rest) = self.split_at_checked(shape.len())?;
        let fits = |(&byte, want): (&u8, u8)| if want == b'9' { byte.is_ascii_digit() } else { byte == want };
        start.iter().zip(shape.bytes()).all(fits).then_some(rest)
    }

    #[inline(always)]
    fn head(&self, most: usize) -> &[u8] {
        &self[..self.len().min(most)]
    }

    fn first_line(&self) -> &[u8] {
        self.cut("\n").map_or(self, |(line, _)| line).trim_ascii_end()
    }

    fn number<T: std::str::FromStr>(&self) -> Option<T> {
        std::str::from_utf8(self).ok()?.parse().ok()
    }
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

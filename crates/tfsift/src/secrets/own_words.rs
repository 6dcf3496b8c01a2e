//! The user's own words and patterns, which are hidden in any case and spelling, but never inside Terraform's words.

use std::fmt::Write;
use std::ops::Range;

use bstr::ByteSlice;
use regex::bytes::{Regex, RegexBuilder};

use super::masks::is_in_mask;
use super::vocabulary::is_terraforms;
use super::{classify, escape};
use crate::text::Scan;

#[derive(Debug, thiserror::Error)]
#[error("`{pattern}` is not a valid pattern: {reason}")]
pub struct BadPattern {
    pub pattern: String,
    pub reason: String,
}

/// Something that the user wants hidden.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum OwnWord {
    Text(String),
    /// A regular expression, all of whose match is hidden. It ignores case.
    Pattern(String),
    /// A regular expression as it is written. If it has a group, only the first group is hidden.
    Capture(String),
}

impl OwnWord {
    /// A word, or a `/pattern/`.
    pub fn parse(line: &str) -> Self {
        match line.strip_prefix('/').and_then(|rest| rest.strip_suffix('/')) {
            Some(pattern) if !pattern.is_empty() => Self::Pattern(pattern.into()),
            _ => Self::Text(line.into()),
        }
    }

    pub fn as_str(&self) -> &str {
        let (Self::Text(text) | Self::Pattern(text) | Self::Capture(text)) = self;
        text
    }
}

pub(super) struct Matcher {
    pub word: OwnWord,
    regex: Regex,
}

impl Matcher {
    pub fn new(word: &OwnWord) -> Result<Self, BadPattern> {
        let pattern = match word {
            OwnWord::Text(text) => any_spelling(text),
            OwnWord::Pattern(pattern) | OwnWord::Capture(pattern) => pattern.clone(),
        };
        let ignores_case = !matches!(word, OwnWord::Capture(_));
        match RegexBuilder::new(&pattern).case_insensitive(ignores_case).multi_line(true).build() {
            Ok(regex) => Ok(Self { word: word.clone(), regex }),
            Err(error) => {
                let error = error.to_string();
                let reason = error.lines().last().unwrap_or("").trim_start_matches("error: ").to_owned();
                Err(BadPattern { pattern: word.as_str().to_owned(), reason })
            }
        }
    }

    /// Calls `found` for each match with the ranges to hide. A match that is wrapped has one on each line.
    pub fn find(&self, text: &[u8], mut found: impl FnMut(&[Range<usize>])) {
        for groups in self.regex.captures_iter(text) {
            let whole = groups.get_match().range();
            let is_parted = text[whole.clone()].find_byteset("\n\x1b\\").is_some();
            let mut ranges: Vec<_> = match self.word {
                OwnWord::Text(_) if is_parted => {
                    groups.iter().skip(1).flatten().map(|part| part.range()).collect()
                }
                OwnWord::Capture(_) => vec![groups.get(1).map_or(whole, |group| group.range())],
                _ => vec![whole],
            };
            // A word such as "red" must not match in what an earlier redaction left.
            ranges.retain(|range| !range.is_empty() && !is_in_mask(text, range));
            let is_kept = matches!(&ranges[..], [range] if is_in_terraforms_words(text, range));
            if !ranges.is_empty() && !is_kept {
                found(&ranges);
            }
        }
    }
}

/// A pattern for `text` through any escapes and line wraps, with a group for each of its words.
fn any_spelling(text: &str) -> String {
    const INLINE_GAP: &str = r"(?:[ \t\u{a0}+_.-]|%(?:25)*(?:20|2B)|&nbsp;|\\+[nrt]|\x1b\[[0-9;]*m)*";
    // The next line may begin with a box or a CI system's prefix.
    const WRAP: &str = r"(?:\r?\n(?:(?-u:[^\n]){0,200}?[ \tm])??)?";
    let words =
        text.split_whitespace().map(|word| format!("({})", word.chars().map(any_escape).collect::<String>()));
    words.collect::<Vec<_>>().join(&format!("{INLINE_GAP}{WRAP}"))
}

fn any_escape(letter: char) -> String {
    let plain = regex::escape(letter.encode_utf8(&mut [0; 4]));
    if letter.is_ascii_alphanumeric() {
        return plain;
    }
    let mut spellings = vec![format!(r"\\*{plain}")];
    for letter in letter.to_lowercase().chain(letter.to_uppercase()) {
        let (mut in_url, mut in_go, mut in_json) = (String::new(), String::new(), String::new());
        for byte in letter.encode_utf8(&mut [0; 4]).bytes() {
            _ = (write!(in_url, "%(?:25)*{byte:02x}"), write!(in_go, r"\\+x{byte:02x}"));
        }
        for unit in letter.encode_utf16(&mut [0; 2]) {
            _ = write!(in_json, r"(?:\\|%5C)+u{unit:04x}");
        }
        let number = u32::from(letter);
        spellings.extend([in_url, in_go, in_json, format!("&(?:amp;)*#(?:0*{number}|x0*{number:x});")]);
        if (0x80..0x100).contains(&number) {
            // Windows-1252, and a letter such as `&uuml;`.
            spellings.extend([
                format!(r"(?-u:\x{number:02x})"),
                "&[a-z](?:uml|acute|grave|circ|tilde|cedil);".into(),
            ]);
        }
    }
    let entities = [('&', "amp"), ('<', "lt"), ('>', "gt"), ('"', "quot"), ('\'', "apos")];
    if let Some((_, name)) = entities.iter().find(|(known, _)| *known == letter) {
        spellings.insert(0, format!(r"(?:&|\\+u0026)(?:amp;)*{name};"));
    }
    format!("(?:{})", spellings.join("|"))
}

/// Whether hiding `range` would cut into a word such as "produced", or take a word out of a fixed phrase.
fn is_in_terraforms_words(text: &[u8], range: &Range<usize>) -> bool {
    const LONGEST: usize = 40;
    if range.len() > LONGEST || !text[range.clone()].iter().all(u8::is_ascii_alphabetic) {
        return false;
    }
    let word = word_around(text, range);
    if word != *range {
        return is_terraforms(&[&text[word]]);
    }
    let (before, said, after) = (&text[..word.start], &text[word.clone()], &text[word.end..]);
    let is_level = before.ends_with(b"[")
        && after.starts_with(b"]")
        && classify::is_listed(said, "trace debug info warn error");
    let is_gap = |byte: &&u8| b" ._-:/".contains(byte);
    let previous = word.start - before.iter().rev().take(2).take_while(is_gap).count();
    let previous = escape::word(&text[..previous], previous, LONGEST, |byte| byte.is_ascii_alphabetic());
    let next = &after[after.iter().take(2).take_while(is_gap).count()..];
    let next = next.head(LONGEST).take_while(|byte| byte.is_ascii_alphabetic()).0;
    is_level || is_terraforms(&[&text[previous], said]) || is_terraforms(&[said, next])
}

/// The word that `range` is part of. In `CamelCase`, each capital begins one.
fn word_around(text: &[u8], range: &Range<usize>) -> Range<usize> {
    let letters = escape::word(text, range.start, 40, |byte| byte.is_ascii_alphabetic());
    let is_break = |&at: &usize| {
        text[at].is_ascii_uppercase()
            && (text[at - 1].is_ascii_lowercase() || text.get(at + 1).is_some_and(u8::is_ascii_lowercase))
    };
    let start = (letters.start + 1..=range.start).rfind(is_break).unwrap_or(letters.start);
    start..(range.end..letters.end).find(is_break).unwrap_or(letters.end.max(range.end))
}

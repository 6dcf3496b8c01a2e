//! Splits a command into words, whether it is raw, inside a string at any depth, or a list of strings.

use std::ops::Range;

use super::value;
use crate::secrets::escape::{self, letter};
use crate::text::Scan;

const MOST_WORDS: usize = 64;
const LONGEST: usize = 8 << 10;

/// One command, from a word in it to its end.
pub(super) struct Command {
    /// With their quotes, unless the command is a list of strings.
    pub words: Vec<Range<usize>>,
    /// What ended it: `|`, `>`, or anything else.
    pub ending: u8,
    pub end: usize,
}

/// `range` without the quotes around it.
pub(super) fn unquoted(text: &[u8], range: Range<usize>) -> Range<usize> {
    match value::quoted(&text[..range.end], range.start) {
        Some(string) if string.end == range.end => string.inside,
        _ => range,
    }
}

/// The words from `start`, which is in or before the first.
pub(super) fn command(text: &[u8], start: usize) -> Command {
    let text = text.head(start + LONGEST);
    let (mut words, mut word_start, mut at) = (Vec::new(), start, start);
    let ending = loop {
        let Some(next) = letter(text, at).filter(|_| words.len() < MOST_WORDS) else { break b'\n' };
        let is_word_start = at == word_start;
        let is_spaced =
            || letter(text, next.end).is_none_or(|after| after.byte <= b' ' || after.byte == next.byte);
        let mut end = next.end;
        // JSON writes a backslash and a line break as three backslashes and `n`.
        let is_continued = next.byte == b'\n' && next.backslashes == 3
            || next.byte == b'\\' && matches!(text.get(end), Some(b'\n' | b'\r'));
        let is_gap = match next.byte {
            // A raw password can hold what looks like an escape.
            _ if text[at] == b'%' => false,
            _ if is_continued => {
                end += text[end..].head(2).take_while(|byte| byte == b'\n' || byte == b'\r').0.len();
                true
            }
            b' ' | b'\t' => true,
            0x1b => {
                end = escape::after_colour(text, at).unwrap_or(end);
                true
            }
            b'\n' | b'\r' => break b'\n',
            b'"' | b'\'' | b'`' if value::is_closing(text, end) => break b'"',
            b'"' | b'\'' => {
                end = value::quoted(text, at).map_or(end, |string| string.end.max(end));
                false
            }
            b'|' if is_word_start || is_spaced() => break b'|',
            b';' | b'&' | b'>' if is_word_start && is_spaced() => break next.byte,
            b'>' if is_word_start && text[end..].starts_with_any(&["/", "~", "."]) => break b'>',
            b';' if is_spaced() => break b';',
            _ => false,
        };
        if is_gap {
            words.extend((!is_word_start).then_some(word_start..at));
            word_start = end;
        }
        at = end;
    };
    words.extend((word_start < at).then_some(word_start..at));
    if ending == b'"' && words.len() == 1 {
        at = listed_words(text, at, &mut words);
    }
    Command { words, ending, end: at }
}

/// Adds the strings that follow the closing quote at `at`, as in `["mysql", "-pX"]`. Returns where they end.
fn listed_words(text: &[u8], at: usize, words: &mut Vec<Range<usize>>) -> usize {
    let mut at = letter(text, at).map_or(at, |quote| quote.end);
    while words.len() < MOST_WORDS {
        let gap = text[at..].head(80).take_while(|byte| b", \r\n".contains(&byte)).0.len();
        let Some(string) = value::quoted(text, at + gap).filter(|_| gap > 0) else { break };
        // `"mysql", "version": …` is an object, not a list.
        if text.get(string.end) == Some(&b':') {
            break;
        }
        at = string.end;
        words.push(string.inside);
    }
    at
}

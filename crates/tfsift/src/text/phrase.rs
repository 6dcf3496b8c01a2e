//! The two kinds of pattern in the catalogue. Neither needs compiling.

use std::ops::Range;

use super::Scan;

/// The most that a `*` in a phrase skips.
const LONGEST_GAP: usize = 400;

/// Whether `text` fits `pattern` from end to end, where `*` stands for anything.
pub(crate) fn fits<'a>(pattern: &str, text: &'a str) -> bool {
    // Most patterns are ruled out by either end.
    let differ = |wanted: Option<u8>, seen| wanted != Some(b'*') && wanted != seen;
    if differ(pattern.bytes().next(), text.bytes().next())
        || differ(pattern.bytes().next_back(), text.bytes().next_back())
    {
        return false;
    }
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let Some(text) = text.strip_prefix(start).and_then(|text| text.strip_suffix(end)) else { return false };
    let after = |text: &'a [u8], piece: &str| Some(&text[text.find_part(piece.as_bytes())? + piece.len()..]);
    middle.split('*').try_fold(text.as_bytes(), after).is_some()
}

/// Whether `text` has `phrase` as whole words, somewhere that `accepts` allows. ` * ` skips any words.
pub(crate) fn has_phrase(text: &str, phrase: &str, accepts: impl Fn(Range<usize>) -> bool) -> bool {
    let (first, rest) = match phrase.as_bytes().cut(" * ") {
        Some((first, _)) => (&phrase[..first.len()], &phrase[first.len() + " * ".len()..]),
        None => (phrase, ""),
    };
    places(text, first, 0..text.len()).any(|start| {
        let mut pieces = rest.split(" * ").filter(|piece| !piece.is_empty());
        let end = pieces.try_fold(start.end, |from, piece| {
            Some(places(text, piece, from..from + LONGEST_GAP + piece.len()).next()?.end)
        });
        end.is_some_and(|end| accepts(start.start..end))
    })
}

fn places<'a>(text: &'a str, piece: &'a str, within: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let (bytes, from) = (text.as_bytes(), within.start);
    // A hyphen or an underscore joins words into one name, as in `my-timeout-alarm`.
    let is_word = |byte: Option<&u8>| byte.is_some_and(|it| it.is_ascii_alphanumeric() || b"-_".contains(it));
    let is_open = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_alphanumeric);
    let (within, mut searched) = (&bytes[from..within.end.min(bytes.len())], 0);
    // Setting up a `memmem` search takes longer than reading most errors.
    let next = move || {
        let start = searched + within.get(searched..)?.find_part(piece.as_bytes())?;
        searched = start + piece.len().max(1);
        Some(from + start..from + start + piece.len())
    };
    std::iter::from_fn(next).filter(move |place| {
        let runs_back = is_open(piece.as_bytes().first()) && is_word(bytes[..place.start].last());
        let runs_on = is_open(piece.as_bytes().last()) && is_word(bytes.get(place.end));
        !runs_back && !runs_on
    })
}

/// The runs of letters and digits in `text`.
pub(crate) fn words_of(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_ascii_alphanumeric()).filter(|word| !word.is_empty())
}

/// A word that every text with this phrase has. The longest is likely the rarest.
pub(crate) fn key_word(phrase: &str) -> &str {
    words_of(phrase).max_by_key(|word| word.len()).unwrap_or("")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_stands_for_anything() {
        assert!(fits("*NotFound*", "InvalidVpcID.NotFound") && fits("5*", "503") && fits("a*b*c", "abc"));
        assert!(!fits("ab*ba", "aba") && !fits("Conflict", "ConflictException"));
    }

    #[test]
    fn a_phrase_is_whole_words() {
        let has = |text, phrase| has_phrase(text, phrase, |_| true);
        assert!(has("quota 'cpus' exceeded.", "quota * exceeded") && has("x: timeout", "timeout"));
        assert!(!has("my-timeout-alarm", "timeout") && !has("exceeded quota", "quota * exceeded"));
    }
}

//! The words that Terraform logs are written in.

use super::word_list::WordList;
use crate::text::Scan;

/// The words that many Terraform logs have in common, and the pairs of them in Terraform's fixed phrases.
static TERRAFORMS: WordList = WordList::new(include_str!("vocabulary.txt"));
/// Other words of the trade: those that most providers' sources have, and the names of services and tools.
static TERMS: WordList = WordList::new(include_str!("terms.txt"));

/// Whether this word, or this pair of words, is Terraform's own.
pub(super) fn is_terraforms(said: &[&[u8]]) -> bool {
    TERRAFORMS.has(&bstr::join("+", said))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Familiarity {
    Known,
    /// Known words with nothing between them, as in `westeurope`.
    Compound,
    Unknown,
}

pub(super) fn familiarity(letters: &[u8]) -> Familiarity {
    let mut lowered = [0; 40];
    let Some(word) = lowered.get_mut(..letters.len()) else { return Familiarity::Unknown };
    word.copy_from_slice(letters);
    word.make_ascii_lowercase();
    if is_known(word) {
        Familiarity::Known
    } else if is_compound(word, (word.len() / 4 + 1).min(4)) {
        Familiarity::Compound
    } else {
        Familiarity::Unknown
    }
}

fn is_listed(word: &[u8]) -> bool {
    TERRAFORMS.has(word) || TERMS.has(word)
}

/// The lists have stems, so a word is also tried without its prefix and its ending.
fn is_known(word: &[u8]) -> bool {
    const PREFIXES: [&str; 8] = ["", "mis", "un", "re", "de", "pre", "non", "sub"];
    const ENDINGS: [&str; 22] = [
        "s", "es", "ies", "ed", "ied", "ing", "ings", "er", "ers", "or", "ors", "ly", "al", "able", "ive",
        "ity", "ness", "ment", "ments", "ion", "ions", "ation",
    ];
    let is_stem = |stem: &[u8]| match stem {
        [] | [_] | [_, _] => false,
        _ if is_listed(stem) => true,
        [.., one, other] if one == other && is_listed(&stem[..stem.len() - 1]) => true,
        _ => [b"e", b"y"].iter().any(|last| is_listed(&[stem, &last[..]].concat())),
    };
    let mut rests = PREFIXES.iter().filter_map(|prefix| word.after(prefix)).filter(|rest| rest.len() > 2);
    is_listed(word)
        || rests.any(|rest| is_listed(rest) || ENDINGS.iter().filter_map(|end| rest.before(end)).any(is_stem))
}

fn is_compound(word: &[u8], most_words: usize) -> bool {
    const SHORT: [&[u8]; 14] =
        [b"db", b"id", b"ip", b"vm", b"us", b"uk", b"eu", b"tf", b"my", b"up", b"az", b"os", b"fs", b"no"];
    let is_part = |part: &[u8]| part.len() > 2 && is_listed(part) || SHORT.contains(&part);
    most_words > 1
        && (2..word.len().saturating_sub(1)).map(|at| word.split_at(at)).any(|(first, rest)| {
            is_part(first)
                && (is_part(rest) || rest.len() > 3 && is_known(rest) || is_compound(rest, most_words - 1))
        })
}

/// Whether `word` ends as the long words of a sentence do, and nouns run together do not.
pub(super) fn has_english_ending(word: &[u8]) -> bool {
    const ENDINGS: [&str; 17] = [
        "ion", "ing", "ed", "ly", "ble", "ment", "ity", "nce", "ncy", "ous", "ive", "ize", "ise", "ate",
        "ial", "ical", "ent",
    ];
    let word = word.before("s").filter(|_| !word.ends_with(b"ous")).unwrap_or(word);
    ENDINGS.iter().any(|ending| word.ends_with(ending.as_bytes()))
}

//! Finds the words that a person could have chosen as a password, and the places that show such a word to be a name.
//!
//! The less a word looks like a password, the more its place must add: being a whole value, or being near a cue.

use std::ops::Range;

use bstr::ByteSlice;

use super::Standing;
use super::cue::Cue;
use super::label::{self, Labels};
use super::likeness::{self, Likeness};
use super::words::{self, Word};
use crate::secrets::detect::names;
use crate::secrets::escape::{self, letter};
use crate::secrets::vocabulary::{self, Familiarity};
use crate::secrets::{MASK, classify, public};
use crate::text::{Scan, fingerprint};

/// What a word is known by, in any case and spelling.
pub(super) fn key(word: &[u8]) -> u64 {
    fingerprint(escape::decoded(word).map(|byte| byte.to_ascii_lowercase()).collect::<Vec<_>>())
}

/// The keys of a name and of the words in it, which are names too.
pub(super) fn keys(name: &[u8]) -> impl Iterator<Item = u64> {
    let parts = name.split(|&byte| byte == b'.').chain(name.split(|byte| b"._-".contains(byte)));
    let pieces = likeness::pieces(name).map(|piece| &name[piece]);
    parts.chain(pieces).filter(|part| (4..name.len()).contains(&part.len())).chain([name]).map(key)
}

/// Calls `found` with each such word in `text`, but for those whose key `is_name` already.
pub(super) fn find(
    text: &[u8],
    is_name: &dyn Fn(u64) -> bool,
    found: &mut dyn FnMut(Range<usize>, Standing),
) {
    let settled = vec![(0, None); (text.len() / 128).clamp(1, 1 << 13).next_power_of_two()];
    let mut search = Search {
        text,
        is_name,
        found,
        labels: Labels::new(text),
        settled,
        cue: None,
        near_until: 0,
        until: 0,
    };
    words::stretches(text, |stretch| search.stretch(stretch));
}

struct Search<'a> {
    text: &'a [u8],
    is_name: &'a dyn Fn(u64) -> bool,
    found: &'a mut dyn FnMut(Range<usize>, Standing),
    labels: Labels<'a>,
    /// The fingerprints of recent stretches that have nothing left to judge, each with its cue. Most lines repeat them.
    settled: Vec<(u64, Option<Cue>)>,
    /// The last cue and where it ends, and how far any cue reaches.
    cue: Option<(Cue, usize)>,
    near_until: usize,
    /// The end of the last phrase.
    until: usize,
}

impl Search<'_> {
    fn stretch(&mut self, range: Range<usize>) {
        let stretch = &self.text[range.clone()];
        // These differ from line to line.
        let is_time = stretch.len() < 36 && stretch.after_shape("9999-99-99T").is_some();
        if is_time || stretch.len() < 48 && stretch.starts_with_any(&["tf_req_id=", "timestamp=2"]) {
            return;
        }
        let print = fingerprint(stretch);
        let slot = print as usize & (self.settled.len() - 1);
        if self.settled[slot].0 == print {
            if let Some(cue) = self.settled[slot].1 {
                self.follow(cue, range.end);
            }
            return;
        }
        let (mut is_settled, mut last_cue) = (true, None);
        words::each(self.text, range.clone(), |word| {
            let (said, end) = (self.text[word.range.clone()].head(200), word.range.end);
            // The secret that a cue spoke of has been found.
            if said.starts_with(MASK.as_bytes()) {
                (self.cue, self.near_until, is_settled) = (None, 0, false);
                return;
            }
            let cue = Cue::of(said).filter(|_| !word.is_in_path || end == range.end);
            is_settled &= self.word(word);
            if let Some(cue) = cue {
                self.follow(cue, end);
                // What is remembered of a stretch counts from its end.
                is_settled &= range.end - end < 4;
                last_cue = Some(cue);
            }
        });
        if is_settled {
            self.settled[slot] = (print, last_cue);
        }
    }

    fn follow(&mut self, cue: Cue, end: usize) {
        self.cue = Some((cue, end));
        let reach = self.text[end..].head(cue.reach());
        // The next line is most often someone else's, but a prompt's answer is there.
        let reach = if cue == Cue::Command { reach.cut("\n").map_or(reach, |(line, _)| line) } else { reach };
        self.near_until = self.near_until.max(end + reach.len());
    }

    /// Returns whether the word is harmless wherever it stands.
    fn word(&mut self, Word { range, is_in_path }: Word) -> bool {
        let text = self.text;
        let Some((range, has_sigil)) = trimmed(text, range) else { return true };
        let word: Vec<_> = escape::decoded(&text[range.clone()]).collect();
        let likeness = likeness::of(&word);
        if likeness == Likeness::Ordinary || (self.is_name)(key(&word)) {
            return true;
        }
        // What names `a/b` names `b` too.
        let folder = text[..range.start].before("/");
        let start =
            folder.map_or(range.start, |it| escape::word(it, it.len(), 80, names::is_name_byte).start);
        let label = self.labels.before(start);
        let place = Place::of(text, &range, &label);
        let standing = if label::is_id_of_secret(text, &label) {
            if likeness >= Likeness::Mixed { Standing::Secret } else { Standing::Suspect }
        } else if has_sigil && likeness < Likeness::Chosen
            || is_in_path && !public::is_secret_folder(text, range.start)
            || is_dotted_name(&word)
            || is_instance_key(text, &label)
            || place.shows_name(&text[label], likeness)
        {
            Standing::Harmless
        } else if range.start < self.until {
            return false;
        } else if let Some(phrase) = self.phrase(&range) {
            self.until = phrase.end;
            (self.found)(phrase, Standing::Suspect);
            return false;
        } else if self.is_suspect(&range, likeness, &place) {
            Standing::Suspect
        } else {
            return false;
        };
        (self.found)(range, standing);
        standing == Standing::Harmless
    }

    fn is_suspect(&self, range: &Range<usize>, likeness: Likeness, place: &Place) -> bool {
        let text = self.text;
        let follows_cue = |least: Cue| {
            self.cue.is_some_and(|(cue, end)| {
                cue >= least
                    && range.start <= end + 60
                    && !text[end..range.start].iter().any(u8::is_ascii_alphabetic)
            })
        };
        let precedes_cue = || {
            let rest = text[range.end..].head(48).first_line().to_ascii_lowercase();
            place.is_value && ["passw", "secret"].iter().any(|cue| rest.contains_str(cue))
        };
        let is_near = || range.start < self.near_until || place.is_password_of_url || precedes_cue();
        let may_be_prose = || vocabulary::has_english_ending(&text[range.clone()]);
        match likeness {
            Likeness::Ordinary => false,
            Likeness::Number => follows_cue(Cue::Secret) && !text[..range.start].ends_with(b"\":"),
            Likeness::Unfamiliar if range.len() < classify::SHORTEST_PASSWORD => false,
            Likeness::Unfamiliar if place.is_value => is_near(),
            Likeness::Unfamiliar => (place.is_last || follows_cue(Cue::Key)) && !may_be_prose() && is_near(),
            Likeness::Mixed => is_near(),
            Likeness::Likely => place.is_value || is_near(),
            Likeness::Chosen => true,
        }
    }

    /// The whole value that `word` is in, if that is a few words and half of them are unfamiliar.
    fn phrase(&mut self, word: &Range<usize>) -> Option<Range<usize>> {
        let text = self.text;
        let run =
            escape::word(text, word.start, 60, |byte| byte.is_ascii_alphanumeric() || b" !".contains(&byte));
        let said = text[run.clone()].trim_ascii();
        let start = run.end - text[run].trim_ascii_start().len();
        let (range, count) = (start..start + said.len(), said.split_str(" ").count());
        if !(2..=8).contains(&count) || said.contains_str("  ") || range.end < word.end {
            return None;
        }
        let is_unfamiliar = |word: &&[u8]| {
            likeness::pieces(word).any(|piece| {
                let piece = &word[piece];
                piece.len() > 3
                    && vocabulary::familiarity(piece) == Familiarity::Unknown
                    && (piece.len() < 9 || !vocabulary::has_english_ending(piece))
            })
        };
        let unfamiliar = said.split_str(" ").filter(is_unfamiliar).count();
        let label = Labels::new(text).before(start);
        let is_phrase =
            unfamiliar >= 2 && 2 * unfamiliar >= count && Place::of(text, &range, &label).is_value;
        (is_phrase && !public::is_name_of_words(&text[label])).then_some(range)
    }
}

/// What stands around a word.
struct Place {
    /// It is all of a string, a field's value, an element, a line or a flag's argument.
    is_value: bool,
    /// Nothing follows it in its line, string or command.
    is_last: bool,
    /// It is the name of a field or of a function.
    is_key: bool,
    /// A sign or a quote is between it and its label, which is then more than the word before it.
    is_labelled: bool,
    /// It follows `//user:`.
    is_password_of_url: bool,
}

impl Place {
    fn of(text: &[u8], range: &Range<usize>, label: &Range<usize>) -> Self {
        let indent = text[..range.start].iter().rev().take(80).take_while(|&&byte| byte == b' ').count();
        let (before, lead) =
            (escape::previous(text, range.start), escape::previous(text, range.start - indent));
        let next = letter(text, range.end).map_or(b'\n', |next| next.byte);
        let after_quote = letter(text, range.end).filter(|_| b"\"'".contains(&next)).map(|quote| quote.end);
        let sign_at = escape::after_spaces(text, after_quote.unwrap_or(range.end));
        let sign = letter(text, sign_at).map_or(b'\n', |sign| sign.byte);
        let is_last = b"\"'`<,;&|>)]}@".contains(&next) || b"\r\n|;&>".contains(&sign) || sign == 0x1b;
        let is_flag = text[label.clone()].starts_with(b"-") || text[..label.start].ends_with(b" /");
        let is_flags = is_flag && indent == 1 && label.end + 2 >= range.start;
        let opens = b"\"'`=:>([,\n".contains(&lead) && (indent == 0 || !b"\"'`,".contains(&lead));
        let is_glued = b"=:>".contains(&before);
        Self {
            is_value: opens && is_last || is_glued || is_flags,
            is_last,
            is_key: match after_quote {
                Some(end) => {
                    sign == b'='
                        || sign_at == end
                            && sign == b':'
                            && b"{,\n\t ".contains(&before_string(text, range.start))
                            && !is_prose_after(text, sign_at)
                }
                None => {
                    sign == b'='
                        || next == b'('
                        || next == b'{'
                        || next == b'>' && b"</:".contains(&before)
                        || next == b':' && lead == b'\n'
                }
            },
            is_labelled: label.end + indent < range.start || text[label.clone()].starts_with(b"--"),
            is_password_of_url: before == b':' && text[..label.start].ends_with(b"//"),
        }
    }

    fn shows_name(&self, label: &[u8], likeness: Likeness) -> bool {
        let is_named = || public::is_name_of_name(label) && (self.is_labelled || likeness < Likeness::Likely);
        self.is_key || !self.is_password_of_url && is_named()
    }
}

/// The character before the quote that opens a string at `start`.
fn before_string(text: &[u8], start: usize) -> u8 {
    let quote = text[..start].iter().rev().take(16).take_while(|byte| b"\"'\\".contains(byte)).count();
    escape::previous(text, start - quote)
}

/// Whether words follow the colon at `at`, as in `parsing "x": invalid syntax`, and no value.
fn is_prose_after(text: &[u8], at: usize) -> bool {
    let rest = text[at + 1..].after(" ").unwrap_or_default();
    rest.first().is_some_and(u8::is_ascii_alphabetic) && !rest.starts_with_any(&["true", "false", "null"])
}

/// A word without the punctuation around it, and whether that shows it to be a flag or a variable.
fn trimmed(text: &[u8], range: Range<usize>) -> Option<(Range<usize>, bool)> {
    let word = text[range.clone()].trim_end_with(|letter| ".-_?".contains(letter));
    let (sigil, rest) = word.take_while(|byte| b"-.$@*&#+?~^_".contains(&byte));
    // `-pSecret`
    let is_joined = |value: &[u8]| {
        let letters = rest.take_while(|byte| byte.is_ascii_lowercase()).0;
        sigil == b"-" && vocabulary::familiarity(letters) == Familiarity::Unknown && !value.contains(&b'-')
            || sigil == b"-" && !value.first().is_some_and(u8::is_ascii_lowercase) && letters.len() == 1
    };
    let value = rest.after("p").filter(|value| is_joined(value));
    let has_sigil = value.is_none() && matches!(sigil.last(), Some(b'-' | b'$' | b'@'));
    let (end, length) = (range.start + word.len(), value.unwrap_or(rest).len());
    // A provider has masked it.
    ((4..=200).contains(&length) && !word.contains_str("***")).then(|| (end - length..end, has_sigil))
}

/// Whether `label` is an address that a key follows. Terraform allows no sensitive value there.
fn is_instance_key(text: &[u8], label: &Range<usize>) -> bool {
    text[label.clone()].contains(&b'.') && text[label.end..].starts_with_any(&["[\"", "[\\"])
}

/// A host, a file, a resource's address or a symbol of a program.
fn is_dotted_name(word: &[u8]) -> bool {
    let Some(((first, _), (_, last))) = word.split_once_str(".").zip(word.rsplit_once_str(".")) else {
        return false;
    };
    let is_lower = |part: &[u8]| {
        part.iter().all(|&byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || b"_-".contains(&byte))
    };
    let is_familiar = |part: &[u8]| {
        part.len() > 2 && part[0].is_ascii_alphabetic() && likeness::of(part) == Likeness::Ordinary
    };
    let is_ending =
        is_lower(last) && (last.len() <= 4 && last.iter().all(u8::is_ascii_alphabetic) || is_familiar(last));
    let is_start = is_lower(first) && (first.contains(&b'_') || is_familiar(first)) || first == b"Microsoft";
    word.iter().all(|&byte| names::is_name_byte(byte)) && (is_ending || is_start)
}

//! The words of a stretch that are cues or could be passwords. That depends on the stretch alone, and most lines
//! repeat a few, so each thread remembers the latest.

use std::cell::RefCell;
use std::ops::Range;

use bstr::ByteSlice;

use super::cue::Cue;
use super::likeness::{self, Likeness};
use super::words::{self, Word};
use crate::secrets::vocabulary::{self, Familiarity};
use crate::secrets::{MASK, escape};
use crate::text::{Scan, fingerprint};

/// Its places count from the start of the stretch.
pub(super) enum Notable {
    Cue { cue: Cue, end: usize },
    Mask,
    Candidate(Candidate),
}

#[derive(Clone)]
pub(super) struct Candidate {
    /// Where the word begins, with any signs that `range` leaves out.
    pub start: usize,
    pub range: Range<usize>,
    pub likeness: Likeness,
    pub key: u64,
    /// Its own form shows it to be a flag, a variable, a host or the like.
    pub is_name: bool,
    pub is_in_path: bool,
}

/// What a word is known by, in any case and spelling.
pub(super) fn key(word: &[u8]) -> u64 {
    fingerprint(escape::decoded(word).map(|byte| byte.to_ascii_lowercase()).collect::<Vec<_>>())
}

/// Calls `found` with each notable word of `text`, and the start of its stretch.
pub(super) fn each(text: &[u8], mut found: impl FnMut(usize, &Notable)) {
    const LONGEST_KEPT: usize = 1024;
    thread_local! {
        static RECENT: RefCell<(Recent<Vec<Notable>>, Recent<Reading>)> = RefCell::default();
    }
    RECENT.with_borrow_mut(|(stretches, words)| {
        words::stretches(text, |range| {
            let (start, stretch) = (range.start, &text[range]);
            // These differ from line to line.
            let is_time = stretch.len() < 36 && stretch.after_shape("9999-99-99T").is_some();
            if is_time || stretch.len() < 48 && stretch.starts_with_any(&["tf_req_id=", "timestamp=2"]) {
                return;
            }
            let mut report = |notables: &[Notable]| notables.iter().for_each(|it| found(start, it));
            if stretch.len() > LONGEST_KEPT {
                report(&read(stretch, words));
            } else {
                report(stretches.get(stretch, || read(stretch, words)));
            }
        })
    });
}

/// What was made of some recent texts, by their fingerprints.
struct Recent<T>(Vec<(u64, T)>);

impl<T: Default> Default for Recent<T> {
    fn default() -> Self {
        Self(std::iter::repeat_with(Default::default).take(1 << 14).collect())
    }
}

impl<T> Recent<T> {
    fn get(&mut self, text: &[u8], make: impl FnOnce() -> T) -> &T {
        let print = fingerprint(text);
        let slot = print as usize & (self.0.len() - 1);
        if self.0[slot].0 != print {
            self.0[slot] = (print, make());
        }
        &self.0[slot].1
    }
}

/// One word's cue, and what it may be itself.
type Reading = (Option<Cue>, Option<Candidate>);

fn read(stretch: &[u8], recent: &mut Recent<Reading>) -> Vec<Notable> {
    const LONGEST_WORD: usize = 200;
    let mut notables = Vec::new();
    words::each(stretch, |Word { range, is_in_path }| {
        let word = &stretch[range.clone()];
        if word.starts_with(MASK.as_bytes()) {
            notables.push(Notable::Mask);
        } else if (2..=LONGEST_WORD).contains(&word.len()) {
            let (cue, candidate) = recent.get(word, || (Cue::of(word), candidate(word))).clone();
            if let Some(it) = candidate {
                let (start, range) = (range.start, range.start + it.range.start..range.start + it.range.end);
                notables.push(Notable::Candidate(Candidate { start, range, is_in_path, ..it }));
            }
            // `user1@example.com` was no cue before it was a stand-in.
            let cue = cue.filter(|_| !stretch[range.end..].starts_with(b"@example.com"));
            if let Some(cue) = cue.filter(|_| !is_in_path || range.end == stretch.len()) {
                notables.push(Notable::Cue { cue, end: range.end });
            }
        }
    });
    notables
}

fn candidate(word: &[u8]) -> Option<Candidate> {
    let word = word.trim_end_with(|letter| ".-_?".contains(letter));
    let (sigil, rest) = word.take_while(|byte| b"-.$@*&#+?~^_".contains(&byte));
    let joined = rest.after("p").filter(|_| sigil == b"-" && !is_long_flag(rest));
    let value = joined.unwrap_or(rest);
    // A provider has masked it.
    if value.len() < 4 || word.has("****") {
        return None;
    }
    let decoded: Vec<_> = escape::decoded(value).collect();
    let likeness = Some(likeness::of(&decoded)).filter(|&likeness| likeness != Likeness::Ordinary)?;
    let has_sigil = joined.is_none() && matches!(sigil.last(), Some(b'-' | b'$' | b'@'));
    // Proxmox names a token `user@realm!name`, in each task's id.
    let is_token_name = decoded.has("@pam!") || decoded.has("@pve!");
    Some(Candidate {
        start: 0,
        range: word.len() - value.len()..word.len(),
        likeness,
        key: key(value),
        is_name: has_sigil && likeness < Likeness::Chosen || is_dotted_name(&decoded) || is_token_name,
        is_in_path: false,
    })
}

/// Whether `-name` is a flag of its own, such as `-parallelism`, and not `-p` with its value.
fn is_long_flag(name: &[u8]) -> bool {
    let letters = name.take_while(|byte| byte.is_ascii_lowercase()).0;
    letters.len() > 1 && vocabulary::familiarity(letters) != Familiarity::Unknown
}

/// A host, a file, a resource's address or a symbol of a program.
fn is_dotted_name(word: &[u8]) -> bool {
    let Some(((first, _), (_, last))) = word.split_once_str(".").zip(word.rsplit_once_str(".")) else {
        return false;
    };
    let is_lower = |part: &[u8]| !part.iter().any(u8::is_ascii_uppercase);
    let is_familiar = |part: &[u8]| {
        part.len() > 2 && part[0].is_ascii_alphabetic() && likeness::of(part) == Likeness::Ordinary
    };
    let is_extension = last.len() <= 4 && last.iter().all(u8::is_ascii_lowercase);
    let is_ending = is_extension || is_familiar(last) && (is_lower(last) || is_lower(first));
    let is_start = is_lower(first) && (first.contains(&b'_') || is_familiar(first)) || first == b"Microsoft";
    word.iter().all(|&byte| crate::secrets::detect::names::is_name_byte(byte)) && (is_ending || is_start)
}

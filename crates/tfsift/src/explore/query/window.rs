//! A stretch of whole entries, scanned as one for each prefilter however many entries it holds.

use std::ops::Range;

use super::needle::Needle;
use super::prefilters::is_stable;
use crate::log::Log;
use crate::model::Entry;
use crate::text::Scan;

/// Where each thing sought occurs next. Entries are asked about in order, so no byte is scanned twice.
#[derive(Default)]
pub(super) struct Window {
    lowered: Vec<u8>,
    /// For each term, for each string of its prefilters.
    next_prefilters: Vec<Vec<Option<usize>>>,
    next_split: Option<usize>,
}

impl Window {
    /// Small enough that the lowered copy is still in the processor's cache when it is scanned.
    pub const SIZE: u64 = 128 << 10;

    pub fn load(&mut self, text: &[u8]) {
        text.lower_into(&mut self.lowered);
        self.next_prefilters.iter_mut().for_each(|next| next.fill(None));
        self.next_split = None;
    }

    /// Whether the needle of term number `term` is in `entry`, which is `range` of the loaded `text`.
    pub fn finds(
        &mut self,
        (term, needle): (usize, &Needle),
        (text, range): (&[u8], Range<usize>),
        entry: &Entry,
        log: &Log,
    ) -> bool {
        let has_prefilters = self.has_prefilters(term, needle, &range);
        if has_prefilters && needle.is_plain {
            return true;
        }
        let is_candidate = has_prefilters
            || advance(&mut self.next_split, range.start, |from| word_split_by_colour(text, from))
                < range.end;
        is_candidate && needle.matches_entry(&text[range.clone()], || log.decode(entry, &text[range]))
    }

    fn has_prefilters(&mut self, term: usize, needle: &Needle, range: &Range<usize>) -> bool {
        if self.next_prefilters.len() <= term {
            self.next_prefilters.resize(term + 1, Vec::new());
        }
        let (lowered, next) = (&self.lowered, &mut self.next_prefilters[term]);
        if next.is_empty() {
            next.resize(needle.prefilters.iter().map(Vec::len).sum(), None);
        }
        let mut first = 0;
        needle.prefilters.iter().all(|prefilter| {
            first += prefilter.len();
            prefilter.iter().zip(&mut next[first - prefilter.len()..]).any(|(finder, next)| {
                let at = advance(next, range.start, |from| Some(from + finder.find(&lowered[from..])?));
                at.saturating_add(finder.needle().len()) <= range.end
            })
        })
    }
}

/// The first place from `from` on, looked for only if the one found last lies before it.
fn advance(next: &mut Option<usize>, from: usize, find: impl FnOnce(usize) -> Option<usize>) -> usize {
    match *next {
        Some(at) if at >= from => at,
        _ => *next.insert(find(from).unwrap_or(usize::MAX)),
    }
}

/// The next colour codes that stand inside a word, where they would hide a prefilter.
fn word_split_by_colour(text: &[u8], mut from: usize) -> Option<usize> {
    loop {
        let start = from + memchr::memchr(0x1b, &text[from..])?;
        from = start;
        while text.get(from) == Some(&0x1b) {
            from += text[from..].iter().position(u8::is_ascii_alphabetic)? + 1;
        }
        if start > 0 && is_stable(text[start - 1]) && is_stable(*text.get(from)?) {
            return Some(start);
        }
    }
}

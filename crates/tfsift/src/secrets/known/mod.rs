//! Finds known values wherever they recur, however they are escaped, coloured or broken over lines.
//!
//! Each value is filed under a few anchors: eight bytes of it that no escaping changes. The text is
//! probed at every fifth byte, so the time does not depend on how many values there are, and there is
//! no automaton to build.

mod locate;
mod search;

use std::ops::Range;
use std::sync::OnceLock;

use aho_corasick::AhoCorasick;
use foldhash::{HashMap, HashSet};

pub(super) use search::Union;

use super::Kind;
use super::spellings::{self, is_plain};
use crate::text::fingerprint;

const ANCHOR: usize = 8;
const GRAM: usize = 4;
const STRIDE: usize = ANCHOR - GRAM + 1;
const SPACING: usize = 48;
/// A value's further anchors are left out where this many others have them. Values often share long stretches.
const SHARED: u32 = 2;

/// What to hide where a pattern matches.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Extent {
    Whole,
    /// All of it, if it is not part of a longer word.
    Word,
    /// This part. The rest is the text around it at the one place where it is secret.
    Part(Range<u16>),
    /// The whole run of base64 or hex that it is in.
    Run,
}

struct Pattern {
    bytes: Range<u32>,
    extent: Extent,
    kind: Kind,
    id: u64,
}

#[derive(Clone, Copy)]
struct Anchor {
    pattern: u32,
    /// How far into its spelling of the pattern it is.
    offset: u32,
    /// The next with the same eight bytes, counting from 1.
    next: u32,
}

#[derive(Default)]
pub(super) struct KnownValues {
    bytes: Vec<u8>,
    patterns: Vec<Pattern>,
    /// The pieces of a value that repeats itself are alike, and one of each will do.
    added: HashSet<u64>,
    anchors: Vec<Anchor>,
    /// The first anchor with these bytes, counting from 1, and how many there are.
    chains: HashMap<u64, (u32, u32)>,
    /// For the hash of four bytes, a bit for each offset at which some anchor has them.
    offsets: Vec<u8>,
    /// Values that are too short for an anchor, in their spellings. They are hidden as whole words.
    short: Vec<(Vec<u8>, Kind, u64)>,
    short_search: OnceLock<Option<AhoCorasick>>,
}

fn key(bytes: &[u8]) -> Option<u64> {
    bytes.first_chunk().copied().map(u64::from_le_bytes)
}

/// Whether no escaping changes the anchor at `at`.
fn is_stable(pattern: &[u8], at: usize) -> bool {
    pattern[at..at + ANCHOR].iter().all(|&byte| is_plain(byte))
}

fn is_wordlike(anchor: &[u8]) -> bool {
    anchor[1..].iter().all(|byte| !byte.is_ascii_uppercase() && !byte.is_ascii_digit())
        || anchor.iter().filter(|&&byte| byte == anchor[3]).count() > 3
}

#[inline(always)]
fn slot(gram: u32, slots: usize) -> usize {
    (u64::from(gram).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 36) as usize & (slots - 1)
}

impl KnownValues {
    pub fn add(&mut self, pattern: &[u8], extent: Extent, kind: Kind, id: u64) {
        if pattern.len() < ANCHOR || !self.added.insert(fingerprint((pattern, &extent, kind, id))) {
            return;
        }
        let start = self.bytes.len() as u32;
        self.bytes.extend_from_slice(pattern);
        let bytes = start..self.bytes.len() as u32;
        self.patterns.push(Pattern { bytes, extent: extent.clone(), kind, id });
        match extent {
            Extent::Part(part) if part.len() < pattern.len() => {
                self.anchor_part(pattern, part.start.into()..part.end.into())
            }
            _ => self.anchor_whole(pattern, extent == Extent::Whole),
        }
    }

    /// Adds a value of under eight bytes.
    pub fn add_short(&mut self, value: &[u8], kind: Kind, id: u64) {
        if self.added.insert(fingerprint(value)) {
            self.short.extend(spellings::escaped(value).into_iter().map(|spelling| (spelling, kind, id)));
            self.short_search.take();
        }
    }

    fn anchor_whole(&mut self, pattern: &[u8], may_wrap: bool) {
        let stable = |places: Range<usize>| places.filter(|&at| is_stable(pattern, at));
        let places = 0..pattern.len() - ANCHOR + 1;
        let Some(first) = self.anchor(pattern, 0, stable(places.clone()), SHARED) else {
            // What tells it from other values may be next to a symbol, so it is filed as it is escaped.
            for spelling in spellings::escaped(pattern) {
                let places = 0..spelling.len().saturating_sub(ANCHOR - 1);
                let first = self.anchor(&spelling, 0, places.clone(), u32::MAX).unwrap_or(0);
                // An encoder that differs from these in one character still leaves one of the two.
                self.anchor(&spelling, 0, places.rev().filter(|at| at.abs_diff(first) >= ANCHOR), SHARED);
            }
            return;
        };
        // A line can break inside one anchor, but not inside two. A long token has one on each line that it wraps to.
        if may_wrap {
            self.anchor(pattern, 0, stable(places).rev().filter(|at| at.abs_diff(first) >= ANCHOR), SHARED);
            for start in (SPACING..pattern.len().saturating_sub(SPACING)).step_by(SPACING) {
                self.anchor(pattern, 0, stable(start..start + SPACING / 2), SHARED);
            }
        }
    }

    /// The text around a part, such as `"value":"`, is everywhere, and the part may be a common word.
    /// So it is filed where the two meet.
    fn anchor_part(&mut self, pattern: &[u8], part: Range<usize>) {
        const INSIDE: usize = 5;
        const OUTSIDE: usize = 6;
        let inside = part.start..(part.end + 1).saturating_sub(ANCHOR);
        self.anchor(
            pattern,
            0,
            inside.filter(|&at| is_stable(pattern, at) && !is_wordlike(&pattern[at..at + ANCHOR])),
            SHARED,
        );
        let first = part.start.saturating_sub(OUTSIDE)..part.end.min(part.start + INSIDE);
        let last = part.start.max(part.end.saturating_sub(INSIDE))..pattern.len().min(part.end + OUTSIDE);
        for (edge, is_start) in [(first, true), (last, false)] {
            if if is_start { part.start == 0 } else { part.end == pattern.len() } {
                continue;
            }
            let start = edge.start.min(edge.end.saturating_sub(ANCHOR));
            for spelling in spellings::escaped(&pattern[start..edge.end.max(start + ANCHOR)]) {
                let mut places: Vec<_> = (0..spelling.len().saturating_sub(ANCHOR - 1)).collect();
                if is_start {
                    places.reverse();
                }
                self.anchor(&spelling, start, places.into_iter().take(2), u32::MAX);
            }
        }
    }

    /// Files the latest pattern under the place that the fewest others share, and that is least like a word,
    /// unless `limit` others share even that. `spelling` is of the pattern from `skipped` on.
    fn anchor(
        &mut self,
        spelling: &[u8],
        skipped: usize,
        places: impl Iterator<Item = usize>,
        limit: u32,
    ) -> Option<usize> {
        let pattern = self.patterns.len() as u32 - 1;
        let mut best: Option<(u32, usize)> = None;
        for at in places {
            let window = &spelling[at..at + ANCHOR];
            let chain = self.chains.get(&key(window)?);
            if chain.is_some_and(|&(first, _)| self.anchors[first as usize - 1].pattern == pattern) {
                return Some(at);
            }
            let cost = 2 * chain.map_or(0, |(_, count)| *count) + u32::from(is_wordlike(window));
            if best.is_none_or(|(least, _)| cost < least) {
                best = Some((cost, at));
            }
            if cost == 0 {
                break;
            }
        }
        let (_, at) = best.filter(|(cost, _)| cost / 2 < limit)?;
        let (first, count) = self.chains.entry(key(&spelling[at..])?).or_default();
        self.anchors.push(Anchor { pattern, offset: (skipped + at) as u32, next: *first });
        (*first, *count) = (self.anchors.len() as u32, *count + 1);
        if self.chains.len() * STRIDE * 16 > self.offsets.len() && self.offsets.len() < 1 << 21 {
            self.offsets = vec![0; (self.offsets.len() * 4).max(1 << 15)];
            self.chains.keys().for_each(|&key| Self::mark(&mut self.offsets, key));
        }
        Self::mark(&mut self.offsets, key(&spelling[at..])?);
        Some(at)
    }

    fn mark(offsets: &mut [u8], key: u64) {
        for offset in 0..STRIDE {
            offsets[slot((key >> (8 * offset)) as u32, offsets.len())] |= 1 << offset;
        }
    }
}

//! Finds known values wherever they recur, however they are escaped, coloured or broken over lines.
//!
//! Each value is filed under a few anchors: eight bytes of it that no escaping changes. The text is
//! probed at every fifth byte, so the time does not depend on how many values there are, and there is
//! no automaton to build.

use std::ops::Range;
use std::sync::OnceLock;

use aho_corasick::AhoCorasick;
use bstr::ByteSlice;
use foldhash::{HashMap, HashSet};

use super::escape::{self, letter};
use super::spellings::{self, is_plain};
use super::{Kind, Occurrence, classify};
use crate::text::{Scan, fingerprint};

const ANCHOR: usize = 8;
const GRAM: usize = 4;
const STRIDE: usize = ANCHOR - GRAM + 1;
const SPACING: usize = 48;
/// With more values than this under one anchor, the word around it is hidden without comparing each.
const CROWD: u32 = 32;
/// A value's further anchors are left out where this many others have them. Values often share long stretches.
const SHARED: u32 = 2;
/// Prefixes and headers between the two halves of a broken line.
const LONGEST_PREFIX: usize = 400;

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

/// What a search found last, so that its other anchors do not find it again.
#[derive(Default)]
struct Last {
    pattern: u32,
    end: usize,
    run_end: usize,
    /// How far all that it found reaches, and the steps that it has spent on anchors inside that.
    covered: usize,
    spent: usize,
    /// The end of a line that was hidden unread.
    given_up: usize,
}

impl Last {
    /// Values may overlap, but one that repeats itself matches again at each of its anchors.
    /// Returns whether that has gone too far, and if so allows a little more.
    fn gives_up(&mut self, at: usize) -> bool {
        const GRANT: usize = 1 << 20;
        const STEPS_PER_BYTE: usize = 64;
        let gives_up = at < self.covered && self.spent.saturating_sub(GRANT) / STEPS_PER_BYTE > at;
        if gives_up {
            self.spent -= GRANT / 16;
        }
        gives_up
    }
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

/// What a table of `offsets` has for the start of `text`.
#[inline(always)]
fn offsets_at(table: &[u8], text: &[u8]) -> u8 {
    match text.first_chunk::<GRAM>() {
        Some(&gram) if !table.is_empty() => table[slot(u32::from_le_bytes(gram), table.len())],
        _ => 0,
    }
}

/// Lets one pass over a text serve several sets of values. It is stale once any of them grows.
pub(super) struct Union {
    offsets: Vec<u8>,
}

impl Union {
    pub fn of(sets: &[&KnownValues]) -> Self {
        let mut offsets = vec![0; sets.iter().map(|set| set.offsets.len()).max().unwrap_or(0)];
        // Sizes are powers of two and a slot is the hash's low bits, so a smaller table repeats.
        for set in sets {
            offsets.iter_mut().zip(set.offsets.iter().cycle()).for_each(|(all, own)| *all |= own);
        }
        Self { offsets }
    }

    pub fn find<const SETS: usize>(
        &self,
        sets: [&KnownValues; SETS],
        text: &[u8],
        places: &mut Vec<Occurrence>,
    ) {
        find(sets, &self.offsets, text, places);
    }
}

fn find<const SETS: usize>(
    sets: [&KnownValues; SETS],
    table: &[u8],
    text: &[u8],
    places: &mut Vec<Occurrence>,
) {
    sets.iter().for_each(|set| set.find_short(text, places));
    if table.is_empty() {
        return;
    }
    let find_spelled = |text: &[u8], places: &mut Vec<Occurrence>| {
        let mut lasts = sets.map(|_| Last::default());
        let mut from = 0;
        while let Some(probe) = next_probe(table, text, from) {
            sets.iter().zip(&mut lasts).for_each(|(set, last)| set.probe(text, probe, last, places));
            from = probe + STRIDE;
        }
    };
    find_spelled(text, places);
    spellings::byte_lists(text, |range, bytes| {
        let before = places.len();
        find_spelled(bytes, places);
        places[before..].iter_mut().for_each(|place| place.range = range.clone());
    });
}

/// The first probe from `from` on that may be in an anchor.
fn next_probe(table: &[u8], text: &[u8], mut from: usize) -> Option<usize> {
    /// Probes that are made with no branch between them.
    const GROUP: usize = 8;
    // This lets the compiler drop the check of each slot.
    let table = &table[..=table.len().checked_sub(1)?];
    while let Some(group) = text.get(from..)?.first_chunk::<{ GROUP * STRIDE }>()
        && (0..GROUP).fold(0, |any, probe| any | offsets_at(table, &group[probe * STRIDE..])) == 0
    {
        from += GROUP * STRIDE;
    }
    (from..text.len()).step_by(STRIDE).find(|&probe| offsets_at(table, &text[probe..]) != 0)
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

    /// Appends the places of known values, which may overlap and repeat.
    pub fn find(&self, text: &[u8], places: &mut Vec<Occurrence>) {
        find([self], &self.offsets, text, places);
    }

    fn find_short(&self, text: &[u8], places: &mut Vec<Occurrence>) {
        let build = || AhoCorasick::new(self.short.iter().map(|(spelling, ..)| spelling)).ok();
        let Some(search) = self.short_search.get_or_init(|| build().filter(|_| !self.short.is_empty()))
        else {
            return;
        };
        for found in search.find_overlapping_iter(text).filter(|found| is_word(text, &found.range())) {
            let (_, kind, id) = self.short[found.pattern().as_usize()];
            places.push(Occurrence::new(found.range(), kind, id));
        }
    }

    fn probe(&self, text: &[u8], probe: usize, last: &mut Last, places: &mut Vec<Occurrence>) {
        const STEPS_PER_ANCHOR: usize = 16;
        let offsets = if probe < last.given_up { 0 } else { offsets_at(&self.offsets, &text[probe..]) };
        for at in (0..STRIDE.min(probe + 1))
            .filter(|offset| offsets >> offset & 1 == 1)
            .map(|offset| probe - offset)
        {
            let Some(&(first, count)) = key(&text[at..]).and_then(|key| self.chains.get(&key)) else {
                continue;
            };
            let link = |number: u32| number.checked_sub(1).map(|index| self.anchors[index as usize]);
            let newest = &self.patterns[self.anchors[first as usize - 1].pattern as usize];
            if count > CROWD && !newest.kind.is_identifier() {
                if at >= last.covered {
                    let word = escape::word(text, at + ANCHOR / 2, 1024, |byte| {
                        byte > b' ' && !b"\"\\".contains(&byte)
                    });
                    last.covered = word.end;
                    places.push(Occurrence::of(text, word, newest.kind));
                }
                continue;
            }
            for anchor in
                std::iter::successors(link(first), |anchor| link(anchor.next)).take(2 * CROWD as usize)
            {
                let is_covered = at < last.covered;
                last.spent += if is_covered { STEPS_PER_ANCHOR } else { 0 };
                let Pattern { bytes, extent, kind, id } = &self.patterns[anchor.pattern as usize];
                if !kind.is_identifier() && last.gives_up(at) {
                    // The value could end anywhere on the line.
                    last.given_up = escape::line_end(text, at);
                    return places.push(Occurrence::new(at..last.given_up, *kind, *id));
                }
                let pattern = &self.bytes[bytes.start as usize..bytes.end as usize];
                if at < last.end && last.pattern == anchor.pattern
                    || *extent == Extent::Run && at < last.run_end
                {
                    continue;
                }
                let hidden = match extent {
                    Extent::Part(part) => part.start.into()..part.end.into(),
                    _ => 0..pattern.len(),
                };
                let before = places.len();
                let found = |range| places.push(Occurrence::new(range, *kind, *id));
                let steps = locate(
                    text,
                    at,
                    pattern,
                    anchor.offset as usize,
                    hidden,
                    *extent == Extent::Whole,
                    found,
                );
                last.spent += if is_covered { steps } else { 0 };
                match (extent, &mut places[before..]) {
                    (Extent::Word, [first, ..]) if !is_word(text, &first.range) => places.truncate(before),
                    (Extent::Run, found) => {
                        for place in found {
                            place.range = spellings::base64_run(text, &place.range);
                            last.run_end = place.range.end;
                        }
                    }
                    (Extent::Whole, [.., place]) => {
                        (last.pattern, last.end) = (anchor.pattern, place.range.end)
                    }
                    _ => {}
                }
                last.covered = last.covered.max(last.end).max(last.run_end);
            }
        }
    }
}

/// A number may stand against letters, as in a bucket's name, but not against more digits.
fn is_word(text: &[u8], range: &Range<usize>) -> bool {
    let is_number = text[range.clone()].iter().all(u8::is_ascii_digit);
    let goes_on = |byte: u8| if is_number { byte.is_ascii_digit() } else { byte.is_ascii_alphanumeric() };
    range.len() >= 32
        || !goes_on(escape::previous(text, range.start)) && !text.get(range.end).copied().is_some_and(goes_on)
}

/// Reports the `hidden` part of `pattern`, if the anchor at `at` is in it, as one range for each line.
/// Returns about how many steps that took.
fn locate(
    text: &[u8],
    at: usize,
    pattern: &[u8],
    offset: usize,
    hidden: Range<usize>,
    takes_fragments: bool,
    mut found: impl FnMut(Range<usize>),
) -> usize {
    if let Some(start) = at.checked_sub(offset).filter(|&start| text[start..].starts_with(pattern)) {
        found(start + hidden.start..start + hidden.end);
        return pattern.len() / ANCHOR;
    }
    // How far the text agrees with the pattern byte for byte. Only an escape or a break excuses the rest.
    let (head, tail) = pattern.split_at(offset.min(pattern.len()));
    let left = text[..at].iter().rev().zip(head.iter().rev()).take_while(|(a, b)| a == b).count();
    let right = text[at..].iter().zip(tail).take_while(|(a, b)| a == b).count();
    let (start, end) = (at - left, at + right);
    // The `m` that ends a colour code can agree by chance.
    let ends_left = left == head.len()
        || (start..start + 2).any(|at| !escape::previous(text, at).is_ascii_alphanumeric());
    let ends_right = right == tail.len()
        || !text.get(end).is_some_and(u8::is_ascii_alphanumeric)
        || b"\\%&".contains(&text[end.max(1) - 1]);
    let is_escaped_anchor = right < ANCHOR || !tail[..ANCHOR].iter().all(|&byte| is_plain(byte));
    if !(is_escaped_anchor || ends_left && ends_right) {
        return end - start;
    }
    let earliest = at.saturating_sub(if offset == 0 { 0 } else { LONGEST_PREFIX + 8 * offset });
    let may_start = |&start: &usize| text[start] == pattern[0] || b"\\%&+".contains(&text[start]);
    // A value that repeats itself would nearly match from each of these places.
    let most_steps = 4 * pattern.len() + 2 * (at - earliest) + 1;
    let mut steps = most_steps;
    let follow = |start| follow(text, start, pattern, &hidden, &mut steps).filter(|(_, end)| *end > at);
    if let Some((pieces, _)) = (earliest..=at).rev().filter(may_start).find_map(follow) {
        pieces.into_iter().for_each(found);
        return most_steps - steps;
    }
    // The rest of the token is on another line, or was cut off.
    let is_token = pattern.iter().all(|&byte| classify::is_base64(byte) || b".=~".contains(&byte));
    let is_cut = |byte: Option<u8>| byte.is_none_or(|byte| !classify::is_base64(byte));
    if takes_fragments
        && is_token
        && end - start >= 2 * ANCHOR
        && !classify::is_wordy(&text[start..end])
        && is_cut(Some(escape::previous(text, start)).filter(|_| left < head.len()))
        && is_cut(text.get(end).copied().filter(|_| right < tail.len()))
    {
        found(start..end);
    }
    most_steps
}

/// Reads `pattern` from `at` through escapes, colour codes and line breaks. Returns the hidden part, and the end.
fn follow(
    text: &[u8],
    mut at: usize,
    pattern: &[u8],
    hidden: &Range<usize>,
    steps: &mut usize,
) -> Option<(Vec<Range<usize>>, usize)> {
    let mut pieces: Vec<Range<usize>> = Vec::new();
    let mut number = 0;
    while let Some(&wanted) = pattern.get(number) {
        *steps = steps.checked_sub(1)?;
        // Layers of quoting add backslashes as they please, so those prove nothing.
        let is_optional = wanted == b'\\' && number > 0;
        let end = if is_optional { Some(at) } else { escape::spells(text, at, wanted) };
        let Some(end) = end else {
            let is_wrap = wanted == b' ' && matches!(text.get(at), Some(b'\n' | b'\r'));
            number += usize::from(is_wrap);
            at = escape::after_colour(text, at)
                .or_else(|| resume(text, at, &pattern[number..]))
                .filter(|_| number > 0)?;
            continue;
        };
        // CSV doubles a quote.
        let end = end
            + usize::from(
                wanted == b'"'
                    && text.get(end) == Some(&b'"')
                    && pattern.get(number + 1) != Some(&b'"')
                    && number + 1 < pattern.len(),
            );
        match pieces.last_mut() {
            _ if !hidden.contains(&number) => {}
            Some(piece) if piece.end == at => piece.end = end,
            _ => pieces.push(at..end),
        }
        (at, number) = (end, number + 1);
    }
    Some((pieces, at))
}

/// If the line ends at `at`, the place on the next where `rest` begins.
fn resume(text: &[u8], at: usize, rest: &[u8]) -> Option<usize> {
    let line_break = letter(text, at).filter(|next| matches!(next.byte, b'\n' | b'\r'))?;
    let start = letter(text, line_break.end)
        .filter(|next| line_break.byte == b'\r' && next.byte == b'\n')
        .unwrap_or(line_break)
        .end;
    let line = text[start..].head(LONGEST_PREFIX);
    let line = &line[..escape::line_end(line, 0)];
    let beginning = rest.head(ANCHOR);
    // A letter or two could be part of the next line's prefix.
    let stands_alone = |&place: &usize| {
        b" \t\n\"".contains(&escape::previous(text, place))
            && (beginning.len() == ANCHOR
                || !text
                    .get(place + beginning.len())
                    .is_some_and(|&next| classify::is_base64(next) || next == b':'))
    };
    line.find_iter(beginning).map(|found| start + found).find(stands_alone).filter(|_| !beginning.is_empty())
}

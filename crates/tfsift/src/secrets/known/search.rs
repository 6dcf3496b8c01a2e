//! Probes a text for the anchors of known values.

use std::ops::Range;

use aho_corasick::AhoCorasick;

use super::locate::locate;
use super::{ANCHOR, Extent, GRAM, KnownValues, Pattern, STRIDE, key, slot};
use crate::secrets::{Occurrence, escape, spellings};

/// With more values than this under one anchor, the word around it is hidden without comparing each.
const CROWD: u32 = 32;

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

/// What a table of `offsets` has for the start of `text`.
#[inline(always)]
fn offsets_at(table: &[u8], text: &[u8]) -> u8 {
    match text.first_chunk::<GRAM>() {
        Some(&gram) if !table.is_empty() => table[slot(u32::from_le_bytes(gram), table.len())],
        _ => 0,
    }
}

/// Lets one pass over a text serve several sets of values. It is stale once any of them grows.
pub(in crate::secrets) struct Union {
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

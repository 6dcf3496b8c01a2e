//! Finds any of some hundred short words, in either case.
//!
//! This looks at only every third position: three bytes from there are part of any word that covers it.
//! `aho-corasick` has no SIMD search for so many words. With 127 words, on recorded AWS, Azure and Google logs,
//! its DFA read 0.35 GB/s and this 1.5 to 2.2 GB/s, and every export searches the whole log twice.

const STRIDE: usize = 3;
const HASH_BITS: u32 = 17;
/// Probes that are made with no branch between them.
const GROUP: usize = 16;
/// As many bytes as a `u64` has a bit for each probe of.
const BLOCK: usize = 64 * STRIDE;

/// Each table is by the hash of three folded bytes.
pub(super) struct WordSearch<T> {
    /// 1 if some word holds them.
    marks: Box<[u8; 1 << HASH_BITS]>,
    /// What those words have before and after them, as `bit`s. Most near misses end here.
    sides: Box<[[u16; 2]; 1 << HASH_BITS]>,
    /// The bucket of those words. Bucket 0 is empty.
    table: Box<[u16; 1 << HASH_BITS]>,
    /// Words, each with how far into it the three bytes begin.
    buckets: Vec<Vec<(&'static str, isize, T)>>,
}

#[inline(always)]
fn bit(byte: u8) -> u16 {
    1 << (byte & 15)
}

fn zeroed<T: Copy + Default + std::fmt::Debug>() -> Box<[T; 1 << HASH_BITS]> {
    vec![T::default(); 1 << HASH_BITS].try_into().expect("the table's length")
}

/// Of the first three bytes, without case or top bit.
fn hash(bytes: [u8; 4]) -> usize {
    ((u32::from_le_bytes(bytes) & 0x5f5f5f).wrapping_mul(0x9e37_79b1) >> (32 - HASH_BITS)) as usize
}

/// Roughly how many of a hundred bytes in a log are this one. `None` is any byte.
fn frequency(byte: Option<u8>) -> u32 {
    match byte.map(|byte| byte.to_ascii_lowercase()) {
        None => 100,
        Some(b'e' | b'r' | b't') => 12,
        Some(b'a' | b'o' | b's' | b'i' | b'n' | b'd' | b'c') => 8,
        Some(b'p' | b'm' | b'l' | b'u' | b'f' | b'_' | b'.' | b'-' | b' ' | b'"') => 4,
        Some(b'q' | b'j' | b'z' | b'x' | b'k' | b'~') => 1,
        Some(_) => 2,
    }
}

impl<T: Copy> WordSearch<T> {
    /// Words have three bytes or more. Those of five or more cost least.
    pub fn new(words: impl IntoIterator<Item = (&'static str, T)>) -> Self {
        let mut search =
            Self { marks: zeroed(), sides: zeroed(), table: zeroed(), buckets: vec![Vec::new()] };
        for (word, tag) in words {
            let byte = |at: isize| word.as_bytes().get(at as usize).copied();
            let odds = |offset: isize| (0..3).map(|at| frequency(byte(offset + at))).product::<u32>();
            let rarest =
                (-1..word.len() as isize - 3).min_by_key(|&first| (first..first + 3).map(odds).sum::<u32>());
            for offset in (rarest.expect("a word of three bytes or more")..).take(STRIDE) {
                let fresh = search.buckets.len() as u16;
                search.buckets.push(Vec::new());
                let mut joined = Vec::new();
                // Just outside the word, any byte may stand.
                let is_inside = byte(offset).and(byte(offset + 2)).is_some();
                for any in (0..32).chain(64..96).take(if is_inside { 1 } else { 64 }) {
                    let slot = hash([0, 1, 2, 3].map(|at| byte(offset + at).unwrap_or(any)));
                    if std::mem::replace(&mut search.marks[slot], 1) == 0 {
                        search.table[slot] = fresh;
                    }
                    for (side, at) in search.sides[slot].iter_mut().zip([offset - 1, offset + 3]) {
                        *side |= byte(at).map_or(u16::MAX, bit);
                    }
                    let bucket = search.table[slot];
                    if !joined.contains(&bucket) {
                        joined.push(bucket);
                        search.buckets[usize::from(bucket)].push((word, offset, tag));
                    }
                }
            }
        }
        search
    }

    /// Calls `found` with the start and the tag of each word. Words that overlap come in no set order.
    pub fn each(&self, text: &[u8], found: &mut dyn FnMut(usize, T)) {
        for start in (0..text.len()).step_by(BLOCK) {
            let mut marks = self.block(&text[start..]);
            while marks != 0 {
                let probe = start + marks.trailing_zeros() as usize * STRIDE;
                marks &= marks - 1;
                let Some(&[before, ref bytes @ ..]) =
                    text.get(probe.wrapping_sub(1)..).and_then(<[u8]>::first_chunk::<5>)
                else {
                    // At either end of the text.
                    let slot = hash(std::array::from_fn(|at| text.get(probe + at).copied().unwrap_or(0)));
                    self.confirm(text, probe, slot, found);
                    continue;
                };
                let slot = hash(*bytes);
                let [befores, afters] = self.sides[slot];
                if (befores >> (before & 15)) & (afters >> (bytes[3] & 15)) & 1 != 0 {
                    self.confirm(text, probe, slot, found);
                }
            }
        }
    }

    /// A bit for each probe of the first block that may be in a word.
    #[inline(always)]
    fn block(&self, text: &[u8]) -> u64 {
        let mut marks = 0;
        for first in (0..64).step_by(GROUP) {
            let rest = &text[first * STRIDE..];
            let Some(bytes) = rest.first_chunk() else {
                let mut padded = [0; GROUP * STRIDE + 1];
                padded[..rest.len()].copy_from_slice(rest);
                return marks | self.group(&padded) << first;
            };
            marks |= self.group(bytes) << first;
        }
        marks
    }

    /// Written out, since the page's build unrolls no loop.
    #[inline(always)]
    fn group(&self, bytes: &[u8; GROUP * STRIDE + 1]) -> u64 {
        self.four(bytes, 0) | self.four(bytes, 4) | self.four(bytes, 8) | self.four(bytes, 12)
    }

    #[inline(always)]
    fn four(&self, group: &[u8; GROUP * STRIDE + 1], first: usize) -> u64 {
        self.mark(group, first)
            | self.mark(group, first + 1)
            | self.mark(group, first + 2)
            | self.mark(group, first + 3)
    }

    #[inline(always)]
    fn mark(&self, group: &[u8; GROUP * STRIDE + 1], probe: usize) -> u64 {
        let probed = group[probe * STRIDE..].first_chunk().expect("a byte after the last probe");
        u64::from(self.marks[hash(*probed)]) << probe
    }

    fn confirm(&self, text: &[u8], probe: usize, slot: usize, found: &mut dyn FnMut(usize, T)) {
        for &(word, offset, tag) in &self.buckets[usize::from(self.table[slot])] {
            let word = word.as_bytes();
            if let Some(start) = probe.checked_add_signed(-offset)
                && let Some(seen) = text.get(start..start + word.len())
                && (seen[0] ^ word[0] | seen[word.len() - 1] ^ word[word.len() - 1]) & 0x5f == 0
                && seen.eq_ignore_ascii_case(word)
            {
                found(start, tag);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_words_that_share_a_probe() {
        let mut found = Vec::new();
        WordSearch::new([("secret", ()), ("/secrets/", ())])
            .each(b"a/secrets/b", &mut |at, ()| found.push(at));
        found.sort();
        assert_eq!(found, [1, 2]);
    }

    #[test]
    fn finds_each_word_at_each_place() {
        let words = ["key", "hvs.", "token", "authorization"];
        let search = WordSearch::new(words.map(|word| (word, word)));
        for word in words {
            for (before, after) in
                (0..BLOCK + 10).flat_map(|before| (0..15).map(move |after| (before, after)))
            {
                let text = format!(
                    "{}{}{}",
                    "é".repeat(before / 2) + &"\n".repeat(before % 2),
                    word.to_uppercase(),
                    "_".repeat(after)
                );
                let mut found = Vec::new();
                search.each(text.as_bytes(), &mut |at, word| found.push((at, word)));
                assert_eq!(found, [(before, word)], "{text:?}");
            }
        }
    }
}

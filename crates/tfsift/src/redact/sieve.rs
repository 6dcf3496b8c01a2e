//! Finds any of a hundred short words, in either case, at several gigabytes a second.
//!
//! `aho-corasick` has no SIMD search in wasm, nor anywhere for so many words. This looks at only every
//! third position: three bytes from there are part of any word that covers it.

use foldhash::HashMap;

const STRIDE: usize = 3;
const HASH_BITS: u32 = 17;

pub(super) struct Sieve<T> {
    words: Vec<(&'static str, T)>,
    bits: Box<[u64; 1 << (HASH_BITS - 6)]>,
    /// From three folded bytes to the words that hold them, and how far in.
    places: HashMap<u32, Vec<(usize, isize)>>,
}

/// The first three bytes, without case or top bit.
#[inline(always)]
fn fold(bytes: [u8; 4]) -> u32 {
    u32::from_le_bytes(bytes) & 0x5f5f5f
}

#[inline(always)]
fn bit(gram: u32) -> (usize, u64) {
    let hash = gram.wrapping_mul(0x9e37_79b1) >> (32 - HASH_BITS);
    ((hash / 64) as usize, 1 << (hash % 64))
}

impl<T: Copy> Sieve<T> {
    /// Words have three bytes or more. Five or more cost least, and only the last five are sieved.
    pub fn new(words: impl IntoIterator<Item = (&'static str, T)>) -> Self {
        let words: Vec<_> = words.into_iter().collect();
        let (mut bits, mut places) = (Box::new([0; _]), HashMap::<u32, Vec<_>>::default());
        for (number, (word, _)) in words.iter().enumerate() {
            let first = if word.len() < 5 { -1 } else { word.len() as isize - 5 };
            for offset in first..first + STRIDE as isize {
                let byte = |at: isize| word.as_bytes().get((offset + at) as usize).copied();
                // Just outside a short word, any byte may stand.
                for any in (0..32).chain(64..96) {
                    let gram = fold([0, 1, 2, 3].map(|at| byte(at).unwrap_or(any)));
                    let (slot, mask) = bit(gram);
                    bits[slot] |= mask;
                    places.entry(gram).or_default().push((number, offset));
                    if byte(0).and(byte(2)).is_some() {
                        break;
                    }
                }
            }
        }
        Self { words, bits, places }
    }

    /// The next word from `*from` on: where it starts, and its tag. Leaves `*from` at the next probe.
    #[inline]
    pub fn next(&self, text: &[u8], from: &mut usize) -> Option<(usize, T)> {
        const BLOCK: usize = 4 * STRIDE;
        let passes = |gram| {
            let (slot, mask) = bit(gram);
            self.bits[slot] & mask != 0
        };
        let mut at = *from;
        while at < text.len() {
            while let Some(block) = text[at..].first_chunk::<{ BLOCK + 1 }>() {
                let probe =
                    |at: usize| passes(fold([block[at], block[at + 1], block[at + 2], block[at + 3]]));
                if probe(0) | probe(STRIDE) | probe(2 * STRIDE) | probe(3 * STRIDE) {
                    break;
                }
                at += BLOCK;
            }
            for probe in (at..text.len().min(at + BLOCK)).step_by(STRIDE) {
                let padded = || [0, 1, 2, 3].map(|offset| text.get(probe + offset).copied().unwrap_or(0));
                let gram = fold(text[probe..].first_chunk().copied().unwrap_or_else(padded));
                if passes(gram)
                    && let Some(found) = self.confirm(text, probe, gram)
                {
                    *from = probe + STRIDE;
                    return Some(found);
                }
            }
            at += BLOCK;
        }
        None
    }

    fn confirm(&self, text: &[u8], probe: usize, gram: u32) -> Option<(usize, T)> {
        self.places.get(&gram)?.iter().find_map(|&(number, offset)| {
            let (word, tag) = self.words[number];
            let start = probe.checked_add_signed(-offset)?;
            text.get(start..start + word.len())?.eq_ignore_ascii_case(word.as_bytes()).then_some((start, tag))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_each_word_at_each_place() {
        let words = ["key", "hvs.", "token", "authorization"];
        let sieve = Sieve::new(words.map(|word| (word, word)));
        for word in words {
            for (before, after) in (0..30).flat_map(|before| (0..15).map(move |after| (before, after))) {
                let text = format!(
                    "{}{}{}",
                    "é".repeat(before / 2) + &"\n".repeat(before % 2),
                    word.to_uppercase(),
                    "_".repeat(after)
                );
                let mut from = 0;
                assert_eq!(sieve.next(text.as_bytes(), &mut from), Some((before, word)), "{text:?}");
                assert_eq!(sieve.next(text.as_bytes(), &mut from), None);
            }
        }
    }
}

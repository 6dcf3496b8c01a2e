//! Finds any of a hundred short words, in either case, at several gigabytes a second.
//!
//! `aho-corasick` has no SIMD search in wasm, nor anywhere for so many words. This looks at only every
//! third position: three bytes from there are part of any word that covers it.

const STRIDE: usize = 3;
const HASH_BITS: u32 = 17;

pub(super) struct Sieve<T> {
    /// From the hash of three folded bytes to the bucket of the words that hold them. Bucket 0 is empty.
    table: Box<[u8; 1 << HASH_BITS]>,
    /// Words, each with how far into it the three bytes begin.
    buckets: Vec<Vec<(&'static str, isize, T)>>,
}

/// Of the first three bytes, without case or top bit.
#[inline(always)]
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

impl<T: Copy> Sieve<T> {
    /// Words have three bytes or more. Those of five or more cost least.
    pub fn new(words: impl IntoIterator<Item = (&'static str, T)>) -> Self {
        let table = vec![0; 1 << HASH_BITS].try_into().expect("the table's length");
        let mut sieve = Self { table, buckets: vec![Vec::new(); 256] };
        let mut fresh = (1..=u8::MAX).cycle();
        for (word, tag) in words {
            let byte = |at: isize| word.as_bytes().get(at as usize).copied();
            let odds = |offset: isize| (0..3).map(|at| frequency(byte(offset + at))).product::<u32>();
            let rarest =
                (-1..word.len() as isize - 3).min_by_key(|&first| (first..first + 3).map(odds).sum::<u32>());
            for (offset, fresh) in
                (rarest.expect("a word of three bytes or more")..).take(STRIDE).zip(&mut fresh)
            {
                // Just outside the word, any byte may stand.
                let is_inside = byte(offset).and(byte(offset + 2)).is_some();
                for any in (0..32).chain(64..96).take(if is_inside { 1 } else { 64 }) {
                    let number =
                        &mut sieve.table[hash([0, 1, 2, 3].map(|at| byte(offset + at).unwrap_or(any)))];
                    *number = if *number == 0 { fresh } else { *number };
                    let bucket = &mut sieve.buckets[usize::from(*number)];
                    if bucket.last().is_none_or(|last| (last.0, last.1) != (word, offset)) {
                        bucket.push((word, offset, tag));
                    }
                }
            }
        }
        sieve
    }

    /// The next word from `*from` on: where it starts, and its tag. Leaves `*from` at the next probe.
    #[inline]
    pub fn next(&self, text: &[u8], from: &mut usize) -> Option<(usize, T)> {
        const PROBES: usize = 8;
        let mut at = *from;
        while let Some(block) = text.get(at..)?.first_chunk::<{ PROBES * STRIDE + 1 }>() {
            // A byte for each probe, so that a block costs one branch.
            let mut buckets = 0;
            for probe in 0..PROBES {
                let at = probe * STRIDE;
                buckets |=
                    u64::from(self.table[hash([block[at], block[at + 1], block[at + 2], block[at + 3]])])
                        << (8 * probe);
            }
            while buckets != 0 {
                let shift = buckets.trailing_zeros() & !7;
                let probe = at + shift as usize / 8 * STRIDE;
                if let Some(found) = self.confirm(text, probe, (buckets >> shift) as u8) {
                    *from = probe + STRIDE;
                    return Some(found);
                }
                buckets &= !(0xff << shift);
            }
            at += PROBES * STRIDE;
        }
        let mut tail = [0; PROBES * STRIDE + 4];
        tail[..text.len() - at].copy_from_slice(&text[at..]);
        (at..text.len()).step_by(STRIDE).find_map(|probe| {
            *from = probe + STRIDE;
            let bucket = self.table[hash(*tail[probe - at..].first_chunk()?)];
            self.confirm(text, probe, Some(bucket).filter(|&bucket| bucket != 0)?)
        })
    }

    #[inline(always)]
    fn confirm(&self, text: &[u8], probe: usize, bucket: u8) -> Option<(usize, T)> {
        self.buckets[usize::from(bucket)].iter().find_map(|&(word, offset, tag)| {
            let start = probe.checked_add_signed(-offset)?;
            let (seen, word) = (text.get(start..start + word.len())?, word.as_bytes());
            let ends_fit = (seen[0] ^ word[0] | seen[word.len() - 1] ^ word[word.len() - 1]) & 0x5f == 0;
            (ends_fit && seen.eq_ignore_ascii_case(word)).then_some((start, tag))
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

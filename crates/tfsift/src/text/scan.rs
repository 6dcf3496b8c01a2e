use memchr::arch::all::{is_equal, is_prefix};
use wide::u8x16;

/// Byte-slice operations that `bstr` lacks, or sets up too slowly for a short line.
pub(crate) trait Scan {
    /// As `==` and `starts_with`, which in wasm compare byte by byte unless the length is a constant.
    fn equals(&self, other: &[u8]) -> bool;
    fn starts_with_any(&self, prefixes: &[&str]) -> bool;
    fn after(&self, prefix: impl AsRef<[u8]>) -> Option<&[u8]>;
    fn before(&self, suffix: impl AsRef<[u8]>) -> Option<&[u8]>;
    /// The parts before and after the first `separator`.
    fn cut(&self, separator: impl AsRef<[u8]>) -> Option<(&[u8], &[u8])>;
    fn has(&self, part: impl AsRef<[u8]>) -> bool;
    /// As `cut`, for a part that is not a constant. Its first and last bytes are sought together.
    fn find_part(&self, part: &[u8]) -> Option<usize>;
    /// The leading bytes that pass `test`, and the rest.
    fn take_while(&self, test: impl Fn(u8) -> bool) -> (&[u8], &[u8]);
    /// As `memchr`, for a byte that is a word or two away. A call would cost more than the search.
    fn find_near<const N: usize>(&self, bytes: [u8; N]) -> Option<usize>;
    /// The leading letters of any script, digits and bytes in `also`, and the rest.
    fn take_word<const N: usize>(&self, also: [u8; N]) -> (&[u8], &[u8]);
    /// What follows a start shaped like `shape`, where `9` stands for any digit.
    fn after_shape(&self, shape: &str) -> Option<&[u8]>;
    /// As `to_ascii_lowercase`. The page's build, being for size, vectorises no loop by itself.
    fn lower_into(&self, lowered: &mut Vec<u8>);
    fn head(&self, most: usize) -> &[u8];
    fn first_line(&self) -> &[u8];
    fn number<T: std::str::FromStr>(&self) -> Option<T>;
}

// Inlined so that each caller's patterns are constants. `docs/performance.md` has the gain.
impl Scan for [u8] {
    #[inline(always)]
    fn equals(&self, other: &[u8]) -> bool {
        let Some((end, other_end)) = self.last_chunk::<8>().zip(other.last_chunk()) else {
            return is_equal(self, other);
        };
        let words = self.as_chunks::<8>().0.iter().zip(other.as_chunks().0);
        self.len() == other.len() && end == other_end && words.fold(true, |same, (a, b)| same & (a == b))
    }

    #[inline(always)]
    fn starts_with_any(&self, prefixes: &[&str]) -> bool {
        // `any` is not inlined here, and then the prefixes are not constants.
        for prefix in prefixes {
            if self.first() == prefix.as_bytes().first() && is_prefix(self, prefix.as_bytes()) {
                return true;
            }
        }
        false
    }

    #[inline(always)]
    fn after(&self, prefix: impl AsRef<[u8]>) -> Option<&[u8]> {
        self.strip_prefix(prefix.as_ref())
    }

    #[inline(always)]
    fn before(&self, suffix: impl AsRef<[u8]>) -> Option<&[u8]> {
        self.strip_suffix(suffix.as_ref())
    }

    #[inline(always)]
    fn cut(&self, separator: impl AsRef<[u8]>) -> Option<(&[u8], &[u8])> {
        let separator = separator.as_ref();
        let mut at = 0;
        loop {
            at += self[at..].find_near([separator[0]])?;
            if let Some(rest) = self[at..].strip_prefix(separator) {
                return Some((&self[..at], rest));
            }
            at += 1;
        }
    }

    #[inline(always)]
    fn has(&self, part: impl AsRef<[u8]>) -> bool {
        self.cut(part).is_some()
    }

    fn find_part(&self, part: &[u8]) -> Option<usize> {
        let Some((&first, &last)) = part.first().zip(part.last()) else { return Some(0) };
        let (starts, ends) = (&self[..=self.len().checked_sub(part.len())?], &self[part.len() - 1..]);
        let is_at = |at: &usize| self[*at..*at + part.len()].equals(part);
        let (blocks, tail) = starts.as_chunks();
        for (number, (&block, &end_block)) in blocks.iter().zip(ends.as_chunks().0).enumerate() {
            let mut marks =
                (is_any(u8x16::new(block), [first]) & is_any(u8x16::new(end_block), [last])).move_mask();
            while marks != 0 {
                let at = number * 16 + marks.trailing_zeros() as usize;
                if is_at(&at) {
                    return Some(at);
                }
                marks &= marks - 1;
            }
        }
        (starts.len() - tail.len()..starts.len()).filter(|&at| self[at] == first).find(is_at)
    }

    #[inline(always)]
    fn take_while(&self, test: impl Fn(u8) -> bool) -> (&[u8], &[u8]) {
        self.split_at(self.iter().position(|&byte| !test(byte)).unwrap_or(self.len()))
    }

    #[inline(always)]
    fn find_near<const N: usize>(&self, bytes: [u8; N]) -> Option<usize> {
        first_marked(self, |block| is_any(block, bytes))
    }

    #[inline(always)]
    fn take_word<const N: usize>(&self, also: [u8; N]) -> (&[u8], &[u8]) {
        let ends_word = |block| {
            let is_letter = is_within(block | u8x16::splat(0x20), b'a', b'z') | is_within(block, 0x80, 0xff);
            (is_letter | is_within(block, b'0', b'9') | is_any(block, also)).cmp_eq(u8x16::ZERO)
        };
        self.split_at(first_marked(self, ends_word).unwrap_or(self.len()))
    }

    #[inline(always)]
    fn after_shape(&self, shape: &str) -> Option<&[u8]> {
        let (start, rest) = self.split_at_checked(shape.len())?;
        let fits = |(&byte, want): (&u8, u8)| if want == b'9' { byte.is_ascii_digit() } else { byte == want };
        start.iter().zip(shape.bytes()).all(fits).then_some(rest)
    }

    fn lower_into(&self, lowered: &mut Vec<u8>) {
        lowered.resize(self.len(), 0);
        let ((blocks, rest), (lowered_blocks, lowered_rest)) = (self.as_chunks(), lowered.as_chunks_mut());
        for (lowered, block) in lowered_blocks.iter_mut().zip(blocks.iter().copied().map(u8x16::new)) {
            *lowered = (block | is_within(block, b'A', b'Z') & u8x16::splat(0x20)).to_array();
        }
        lowered_rest.copy_from_slice(rest);
        lowered_rest.make_ascii_lowercase();
    }

    #[inline(always)]
    fn head(&self, most: usize) -> &[u8] {
        &self[..self.len().min(most)]
    }

    fn first_line(&self) -> &[u8] {
        self.cut("\n").map_or(self, |(line, _)| line).trim_ascii_end()
    }

    fn number<T: std::str::FromStr>(&self) -> Option<T> {
        std::str::from_utf8(self).ok()?.parse().ok()
    }
}

/// The first place that `test` marks, sixteen at a time. Zeros stand beyond the end.
#[inline(always)]
fn first_marked(text: &[u8], test: impl Fn(u8x16) -> u8x16) -> Option<usize> {
    let within = |block| {
        Some(test(u8x16::new(block)).move_mask())
            .filter(|&marks| marks != 0)
            .map(|marks| marks.trailing_zeros() as usize)
    };
    let (blocks, tail) = text.as_chunks();
    for (number, &block) in blocks.iter().enumerate() {
        if let Some(at) = within(block) {
            return Some(number * 16 + at);
        }
    }
    match text.last_chunk() {
        Some(&last) => Some(text.len() - 16 + within(last)?),
        None => {
            within(std::array::from_fn(|at| tail.get(at).copied().unwrap_or(0))).filter(|&at| at < tail.len())
        }
    }
}

#[inline(always)]
fn is_any<const N: usize>(block: u8x16, bytes: [u8; N]) -> u8x16 {
    bytes.into_iter().fold(u8x16::ZERO, |any, byte| any | block.cmp_eq(u8x16::splat(byte)))
}

#[inline(always)]
fn is_within(block: u8x16, low: u8, high: u8) -> u8x16 {
    (block - u8x16::splat(low)).saturating_sub(u8x16::splat(high - low)).cmp_eq(u8x16::ZERO)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_is_found_where_the_library_finds_it() {
        let text = b"abaabaaab-abaabaaab-abaabaaaab-bbaabaaabb-aaaaab";
        for (start, end) in (0..=text.len()).flat_map(|end| (0..=end).map(move |start| (start, end))) {
            for within in [&text[..], &text[7..], &text[..20], b""] {
                assert_eq!(
                    within.find_part(&text[start..end]),
                    memchr::memmem::find(within, &text[start..end])
                );
            }
        }
    }

    #[test]
    fn each_byte_is_judged_alike_at_each_place() {
        for (before, after, byte) in (0..36).flat_map(|before| {
            [0, 1, 20].into_iter().flat_map(move |after| (0..=255).map(move |byte| (before, after, byte)))
        }) {
            let text = [vec![b'a'; before], vec![byte], vec![b'Z'; after]].concat();
            assert_eq!(text.find_near([b'=', 0]), [b'=', 0].contains(&byte).then_some(before));
            let is_word = byte.is_ascii_alphanumeric() || !byte.is_ascii() || byte == b'-';
            assert_eq!(text.take_word(*b"-").0.len(), if is_word { text.len() } else { before });
            let mut other = vec![1; 20];
            text.lower_into(&mut other);
            assert_eq!(other, text.to_ascii_lowercase());
            other.clone_from(&text);
            other[before] = b'a';
            assert_eq!(text.equals(&other), byte == b'a');
        }
    }
}

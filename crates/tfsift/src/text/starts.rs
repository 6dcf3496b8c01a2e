//! A table of the words that lines can begin with. Most lines begin with none of them.

use super::Scan;

pub(crate) struct Starts<T> {
    /// The rows, by the low bits of their first byte.
    buckets: [Vec<(&'static str, T)>; 64],
}

impl<T> Starts<T> {
    pub fn new(rows: impl IntoIterator<Item = (&'static str, T)>) -> Self {
        let mut buckets = [const { Vec::new() }; 64];
        for row in rows {
            buckets[usize::from(row.0.as_bytes()[0] % 64)].push(row);
        }
        Self { buckets }
    }

    /// The first row that `line` begins with.
    pub fn find(&self, line: &[u8]) -> Option<&(&'static str, T)> {
        let bucket = &self.buckets[usize::from(line.first()? % 64)];
        bucket.iter().find(|(words, _)| line.head(words.len()).equals(words.as_bytes()))
    }
}

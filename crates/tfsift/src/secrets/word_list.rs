//! A fixed list of words that is asked about too often to be searched each time.

use std::sync::OnceLock;

use foldhash::HashSet;

pub(super) struct WordList {
    /// In lower case, and parted by white space.
    words: &'static str,
    set: OnceLock<HashSet<&'static [u8]>>,
}

impl WordList {
    pub const fn new(words: &'static str) -> Self {
        Self { words, set: OnceLock::new() }
    }

    /// Whether `word` is in it, in any case.
    pub fn has(&self, word: &[u8]) -> bool {
        let mut buffer = [0; 64];
        let Some(lowered) = buffer.get_mut(..word.len()) else { return false };
        lowered.copy_from_slice(word);
        lowered.make_ascii_lowercase();
        self.set
            .get_or_init(|| self.words.split_whitespace().map(str::as_bytes).collect())
            .contains(&*lowered)
    }
}

//! Sets of entries or exchanges, at a bit or two for each in the log.

#[derive(Clone, Default)]
pub(super) struct Bits(Vec<u64>);

impl Bits {
    pub fn insert(&mut self, number: u32) {
        let word = number as usize / 64;
        if word >= self.0.len() {
            self.0.resize(word + 1, 0);
        }
        self.0[word] |= 1 << (number % 64);
    }

    pub fn contains(&self, number: u32) -> bool {
        self.0.get(number as usize / 64).is_some_and(|word| word >> (number % 64) & 1 == 1)
    }
}

/// What a search has found, in ascending order: entry ids, or indices into `Run::exchanges`.
#[derive(Clone, Default)]
pub struct Hits {
    bits: Bits,
    /// For each word of `bits`, the hits before it.
    before: Vec<u32>,
    count: u32,
}

impl Hits {
    /// `hit` must be above all earlier ones.
    pub fn push(&mut self, hit: u32) {
        self.bits.insert(hit);
        self.before.resize(self.bits.0.len(), self.count);
        self.count += 1;
    }

    pub fn len(&self) -> u32 {
        self.count
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    pub fn contains(&self, id: u32) -> bool {
        self.bits.contains(id)
    }

    /// How many hits lie below `id`, which for a hit is its position.
    pub fn rank(&self, id: u32) -> u32 {
        let word = id as usize / 64;
        let below = |bits: &u64| self.before[word] + (bits & ((1 << (id % 64)) - 1)).count_ones();
        self.bits.0.get(word).map_or(self.count, below)
    }

    /// The hit at a position, from 0.
    pub fn get(&self, position: u32) -> Option<u32> {
        self.iter_from(position).next()
    }

    /// The first hit above `id`.
    pub fn after(&self, id: u32) -> Option<u32> {
        self.get(self.rank(id.checked_add(1)?))
    }

    /// The last hit below `id`.
    pub fn before(&self, id: u32) -> Option<u32> {
        self.get(self.rank(id).checked_sub(1)?)
    }

    pub fn iter(&self) -> impl Iterator<Item = u32> {
        self.iter_from(0)
    }

    /// The hits from a position on.
    pub fn iter_from(&self, position: u32) -> impl Iterator<Item = u32> {
        let first = self.before.partition_point(|&before| before <= position).saturating_sub(1);
        let skipped = self.before.get(first).map_or(0, |before| position - before);
        let hits = self.bits.0.iter().enumerate().skip(first).flat_map(|(word, &bits)| {
            let rests = std::iter::successors(Some(bits), |bits| Some(bits & bits.wrapping_sub(1)));
            rests.take_while(|&bits| bits != 0).map(move |bits| word as u32 * 64 + bits.trailing_zeros())
        });
        hits.skip(skipped as usize)
    }
}

//! Stable sorting that shares one copy of the standard library's sort.
//!
//! `sort_by_key` is compiled anew for each closure, and the copies came to a twentieth of the page.
//! It is still the one to use where a profile shows the sort.

use std::cmp::Ordering;

pub trait Order<T> {
    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp)
    }
    fn order_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);
    /// Each key is worked out once.
    fn order_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);
}

impl<T> Order<T> for [T] {
    fn order_by(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        for (one, other) in swaps(self.len(), &mut |one, other| compare(&self[one], &self[other])) {
            self.swap(one, other);
        }
    }

    fn order_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        let keys: Vec<K> = self.iter().map(key).collect();
        for (one, other) in swaps(keys.len(), &mut |one, other| keys[one].cmp(&keys[other])) {
            self.swap(one, other);
        }
    }
}

/// The swaps that put `count` items in order.
fn swaps(count: usize, compare: &mut dyn FnMut(usize, usize) -> Ordering) -> Vec<(usize, usize)> {
    let mut sources: Vec<usize> = (0..count).collect();
    sources.sort_by(|&one, &other| compare(one, other));
    let mut swaps = Vec::new();
    // Each cycle is walked once, and its places are marked as done on the way.
    for start in 0..count {
        let mut place = start;
        loop {
            let source = std::mem::replace(&mut sources[place], place);
            if source == start {
                break;
            }
            swaps.push((place, source));
            place = source;
        }
    }
    swaps
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::Order;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn agrees_with_the_standard_sort(items: Vec<(u8, u8)>) {
            let (mut expected, mut by_key, mut by_comparing) = (items.clone(), items.clone(), items);
            expected.sort_by_key(|item| item.0 % 8);
            by_key.order_by_key(|item| item.0 % 8);
            by_comparing.order_by(|one, other| (one.0 % 8).cmp(&(other.0 % 8)));
            prop_assert_eq!((&by_key, &by_comparing), (&expected, &expected));
        }
    }
}

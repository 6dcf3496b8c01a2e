//! Weighs what the places of a log say of each string that nothing marks.

use std::ops::Range;

use bstr::ByteSlice;
use foldhash::HashSet;

use super::likeness::{self, Likeness};
use super::{Standing, chosen, notable, random};
use crate::secrets::{Kind, MASK, classify, identifiers, randomness, spellings};
use crate::text::{Order, Scan, fingerprint};

/// One place of a string that could be a secret.
pub(in crate::secrets) struct Sighting {
    pub range: Range<usize>,
    /// `Random` or `Chosen`
    pub kind: Kind,
    pub standing: Standing,
}

/// The strings that some place has shown to be ids, names or public.
#[derive(Default)]
pub(in crate::secrets) struct Harmless {
    random_parts: HashSet<u64>,
    names: HashSet<u64>,
}

impl Harmless {
    /// The sightings in `text` in order, without those inside `taken` and the words that are known to be names.
    pub fn sightings(&self, text: &[u8], taken: impl Iterator<Item = Range<usize>>) -> Vec<Sighting> {
        let mut all = Vec::new();
        random::find(text, &mut |range, standing| all.push(Sighting { range, kind: Kind::Random, standing }));
        chosen::find(text, &self.names, &mut |range, standing| {
            all.push(Sighting { range, kind: Kind::Chosen, standing })
        });
        spellings::byte_lists(text, |range, bytes| {
            // An IP address is mostly zeros.
            if bytes.len() >= 12 && bytes.iter().filter(|&&byte| byte < b' ').count() < bytes.len() / 3 {
                all.push(Sighting { range, kind: Kind::Random, standing: Standing::Suspect });
            }
        });
        all.order_by_key(|sighting| sighting.range.start);
        let mut taken: Vec<_> = taken.collect();
        taken.order_by_key(|range| range.start);
        let (mut taken, mut taken_until, mut random_until) = (taken.into_iter().peekable(), 0, 0);
        all.retain(|Sighting { range, kind, .. }| {
            while let Some(next) = taken.next_if(|next| next.start <= range.start) {
                taken_until = taken_until.max(next.end);
            }
            // What is random is judged as that, and not again as a word.
            let is_judged = *kind == Kind::Chosen && random_until >= range.end;
            if *kind == Kind::Random {
                random_until = random_until.max(range.end);
            }
            let string = &text[range.clone()];
            let is_redacted = identifiers::is_stand_in(string) || string.len() < 64 && string.has(MASK);
            taken_until < range.end && !is_judged && !is_redacted
        });
        all
    }

    /// The sightings in `text` that no place excuses.
    pub fn suspects(&self, text: &[u8], taken: impl Iterator<Item = Range<usize>>) -> Vec<Sighting> {
        let mut all = self.sightings(text, taken);
        all.retain(|Sighting { range, kind, standing }| match standing {
            Standing::Harmless => false,
            Standing::Suspect => !self.has(&text[range.clone()], *kind),
            Standing::Secret => true,
        });
        all
    }

    /// What `text` itself shows to be harmless.
    pub fn of(text: &[u8]) -> Self {
        let mut harmless = Self::default();
        for Sighting { range, kind, standing } in harmless.sightings(text, [].into_iter()) {
            if standing == Standing::Harmless {
                harmless.add(&text[range], kind);
            }
        }
        harmless
    }

    pub fn add(&mut self, string: &[u8], kind: Kind) {
        match kind {
            Kind::Random => self.random_parts.extend(long_parts(string)),
            _ => self.names.extend(chosen::keys(string)),
        }
    }

    pub fn has(&self, string: &[u8], kind: Kind) -> bool {
        let is_name = |word: &[u8]| self.names.contains(&notable::key(word));
        match kind {
            Kind::Random => {
                long_parts(string).all(|part| self.random_parts.contains(&part)) || is_name(string)
            }
            _ if !string.contains(&b' ') => {
                let has_id = randomness::parts(string).any(randomness::is_random_part);
                is_name(string) || has_id && long_parts(string).all(|part| self.random_parts.contains(&part))
            }
            _ => string.split_str(" ").all(|word| is_name(word) || likeness::of(word) == Likeness::Ordinary),
        }
    }
}

/// An id is the same string alone, in a path or after a prefix, so it is known by its long parts.
fn long_parts(string: &[u8]) -> impl Iterator<Item = u64> {
    let parts =
        randomness::parts(string).filter(|part| part.len() >= classify::SHORTEST_SPREAD).map(fingerprint);
    let is_one_value = classify::is_uuid(string)
        || randomness::parts(string).all(|part| part.len() < classify::SHORTEST_SPREAD);
    let whole = is_one_value.then(|| fingerprint(string));
    whole.into_iter().chain(parts.take(if is_one_value { 0 } else { 8 }))
}

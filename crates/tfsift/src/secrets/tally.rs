//! What an export would hide, for a last look before sharing.

use std::collections::BTreeMap;
use std::ops::Range;

use bstr::ByteSlice;
use foldhash::HashMap;

use super::{Kind, Masked, Masker, Occurrence, OwnWord, Redactor, escape, merge};
use crate::model::EntryId;

/// More would not be looked at. The counts take in the rest.
const MOST_ITEMS: usize = 200;
const CONTEXT: usize = 48;
const LONGEST_VALUE: usize = 4096;

#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Found {
    /// Secrets first, then identifiers.
    pub groups: Vec<Group>,
    /// In the order in which the user gave them. They are in no group.
    pub own_words: Vec<OwnWordCount>,
}

#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct OwnWordCount {
    /// As the user typed it.
    pub word: Masked,
    pub places: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Group {
    pub kind: Kind,
    /// Different values. `items` has the first 200.
    pub distinct: usize,
    pub places: u64,
    pub items: Vec<Item>,
}

/// One value, shown at its first place. Only `value` can hold a secret.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Item {
    pub id: u64,
    pub places: u64,
    pub entry: EntryId,
    pub lead: Masked,
    /// An identifier itself; of a secret, at most its first few characters.
    pub hint: Masked,
    /// **Unmasked**, and cut if it is very long.
    pub value: String,
    pub replacement: Masked,
    pub tail: Masked,
}

impl Item {
    /// The value as it is. Only for one that the user asked to see.
    pub fn reveal(&self) -> Masked {
        Masked::vouch(self.value.clone())
    }
}

/// A part of a log's text, and its margins.
pub(crate) struct Excerpt<'a> {
    pub text: &'a [u8],
    pub own: Range<usize>,
    /// Where `text` is in the log.
    pub source: usize,
    pub offset: u64,
    /// The entry that a byte of `text` belongs to.
    pub entry_at: &'a dyn Fn(usize) -> EntryId,
}

#[derive(Default)]
pub(crate) struct Tally {
    groups: BTreeMap<Kind, Group>,
    /// Each value's group, and its place there if it is listed.
    items: HashMap<u64, (Kind, usize)>,
    own_words: Vec<OwnWordCount>,
}

struct View<'a> {
    redactor: &'a mut Redactor,
    excerpt: Excerpt<'a>,
    places: &'a [Occurrence],
}

impl View<'_> {
    fn item(&mut self, place: &Occurrence) -> Item {
        let (id, range) = (place.id, place.range.clone());
        let text = self.excerpt.text;
        let from = range.start.saturating_sub(CONTEXT);
        let from = memchr::memrchr(b'\n', &text[from..range.start]).map_or(from, |at| from + at + 1);
        let to = escape::line_end(&text[..text.len().min(range.end + CONTEXT / 2)], range.end);
        let mut shared = |part: Range<usize>| {
            let plain = |text: &str| anstream::adapter::strip_str(text.trim_matches('\u{fffd}')).to_string();
            self.redactor.replaced(text, part, self.places).map(plain)
        };
        let (lead, tail) = (shared(from..range.start), shared(range.end..to));
        let value = text[range.start..range.end.min(range.start + LONGEST_VALUE)].to_str_lossy().into_owned();
        let hint = match place.kind.is_identifier() {
            true => value.clone(),
            false => value.chars().take((value.len() / 12).min(4)).chain("••••••".chars()).collect(),
        };
        let replacement = self.redactor.replacement(text, place).into_owned();
        let entry = (self.excerpt.entry_at)(range.start);
        let (hint, replacement) = (Masked::vouch(hint), Masked::vouch(replacement));
        Item { id, places: 0, entry, lead, hint, value, replacement, tail }
    }
}

impl Tally {
    pub fn add(&mut self, redactor: &mut Redactor, masker: &Masker, excerpt: Excerpt) {
        let mut places = redactor.finder(masker).find_in_log(excerpt.text, excerpt.source, excerpt.offset);
        redactor.note(&mut places);
        merge(excerpt.text, &mut places);
        self.count_own_words(redactor, &excerpt);
        self.count(&mut View { redactor, excerpt, places: &places });
    }

    pub fn finish(self) -> Found {
        Found { groups: self.groups.into_values().collect(), own_words: self.own_words }
    }

    fn count(&mut self, view: &mut View) {
        let own = view.excerpt.own.clone();
        for place in
            view.places.iter().filter(|place| own.contains(&place.range.start) && place.kind != Kind::Custom)
        {
            let (kind, number) = *self.items.entry(place.id).or_insert_with(|| {
                let empty = Group { kind: place.kind, distinct: 0, places: 0, items: Vec::new() };
                let group = self.groups.entry(place.kind).or_insert(empty);
                if group.distinct < MOST_ITEMS {
                    group.items.push(view.item(place));
                }
                group.distinct += 1;
                (place.kind, group.distinct - 1)
            });
            let group = self.groups.get_mut(&kind).expect("the group of a counted item");
            group.places += 1;
            if let Some(item) = group.items.get_mut(number) {
                item.places += 1;
            }
        }
    }

    fn count_own_words(&mut self, redactor: &Redactor, Excerpt { text, own, .. }: &Excerpt) {
        for (number, matcher) in redactor.own_words().enumerate() {
            if number == self.own_words.len() {
                let word = match &matcher.word {
                    OwnWord::Text(text) => text.clone(),
                    pattern => format!("/{}/", pattern.as_str()),
                };
                self.own_words.push(OwnWordCount { word: Masked::vouch(word), places: 0 });
            }
            matcher.find(text, |ranges| {
                self.own_words[number].places += u64::from(own.contains(&ranges[0].start))
            });
        }
    }
}

//! What leaves the machine: secrets masked, identifiers replaced, and the user's own choices applied.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::finder::Finder;
use super::identifiers::{self, StandIns};
use super::known::{Extent, KnownValues, Union};
use super::own_words::{BadPattern, Matcher, OwnWord};
use super::survey::{Origin, Survey, Surveyed, SuspectPlaces, Verdicts};
use super::unmarked::Harmless;
use super::{
    Kind, MASK, Masked, Masker, Occurrence, TextKind, classify, identifier_id, identity, keywords, merge,
    spellings,
};
use crate::text::fingerprint;
use crate::threads;

/// What the user wants besides the defaults.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Choices {
    /// Items to leave as they are, by `Item::id`.
    pub keep: Vec<u64>,
    pub keep_identifiers: bool,
    /// The words and patterns are hidden all the same.
    pub keep_secrets: bool,
    pub own_words: Vec<OwnWord>,
}

impl Choices {
    /// Keeps the secret or the identifier that has this value, or the string that has this numbered mask.
    pub fn keep_value(&mut self, value: &str) {
        self.keep.extend([identity(value.as_bytes()), identifier_id(value.as_bytes())]);
    }
}

/// One log's redaction. It remembers stand-ins, so that all exports of the log agree.
#[derive(Default)]
pub(crate) struct Redactor {
    keep: HashSet<u64>,
    keep_identifiers: bool,
    keep_secrets: bool,
    own_words: Vec<Matcher>,
    /// The ids of those that have matched.
    matched: HashSet<u64>,
    /// The user's words in base64 and hex.
    words: KnownValues,
    /// Identifiers, and any secrets in the entries that the pass skips.
    learned: KnownValues,
    learned_ids: HashSet<u64>,
    /// The ids of the names that home folders have.
    people: HashSet<u64>,
    /// Of the masker's values, `words` and `learned`.
    union: Option<Union>,
    stand_ins: StandIns,
    survey: Survey,
    is_surveyed: bool,
    harmless: Harmless,
    suspects: SuspectPlaces,
    /// The numbers in the masks, by the id of the value.
    numbers: HashMap<u64, u32>,
    removed: HashSet<(Kind, u64)>,
}

impl Redactor {
    /// Replaces the earlier choices, unless a pattern is invalid.
    pub fn choose(&mut self, choices: &Choices) -> Result<(), BadPattern> {
        let words = choices.own_words.iter().filter(|word| !word.as_str().trim().is_empty());
        self.own_words = words.map(Matcher::new).collect::<Result<_, _>>()?;
        self.matched.clear();
        (self.words, self.union) = (KnownValues::default(), None);
        for word in &choices.own_words {
            if let OwnWord::Text(text) = word
                && text.len() >= classify::SHORTEST_SPREAD
            {
                for core in spellings::encoded_cores(text.as_bytes()) {
                    self.words.add(&core, Extent::Run, Kind::Custom, fingerprint(text));
                }
            }
        }
        self.keep = choices.keep.iter().copied().collect();
        (self.keep_identifiers, self.keep_secrets) = (choices.keep_identifiers, choices.keep_secrets);
        Ok(())
    }

    /// Takes the next part of the log.
    pub fn survey(&mut self, text: &[u8], origin: Origin, part: Surveyed) {
        for (range, kind) in &part.identifiers {
            self.learn_identifier(&text[range.clone()], *kind);
        }
        self.survey.add(text, origin, part);
    }

    pub fn end_survey(&mut self, masker: &Masker) {
        let Verdicts { harmless, ids, places } =
            std::mem::take(&mut self.survey).finish(masker, &mut self.learned);
        (self.harmless, self.suspects, self.union, self.is_surveyed) = (harmless, places, None, true);
        // Numbers follow the order of the log, so that every export of it has the same ones.
        for id in ids {
            self.number(id);
        }
    }

    /// The number for the mask of the value `id`.
    pub fn number(&mut self, id: u64) -> u32 {
        let next = self.numbers.len() as u32 + 1;
        *self.numbers.entry(id).or_insert(next)
    }

    pub fn removed(&self) -> Vec<(Kind, usize)> {
        let mut counts = BTreeMap::new();
        self.removed.iter().for_each(|(kind, _)| *counts.entry(*kind).or_default() += 1);
        counts.into_iter().collect()
    }

    pub(super) fn own_words(&self) -> impl Iterator<Item = &Matcher> {
        self.own_words.iter()
    }

    pub fn unmatched(&self) -> impl Iterator<Item = &OwnWord> {
        let words = self.own_words.iter().map(|matcher| &matcher.word);
        words.filter(|word| !self.matched.contains(&fingerprint(word.as_str())))
    }

    pub fn is_surveyed(&self) -> bool {
        self.is_surveyed
    }

    fn learn_identifiers(&mut self, text: &[u8], text_kind: TextKind) {
        keywords::find(text, text_kind.scope(), text_kind.reach(), |at, keyword| {
            if let Some((range, kind)) = identifiers::named(text, at, keyword, |_| false) {
                self.learn_identifier(&text[range], kind);
            }
        });
    }

    fn learn_identifier(&mut self, value: &[u8], kind: Kind) {
        if kind == Kind::User {
            self.people.insert(identifier_id(value));
        }
        if !spreads(value, kind) || !self.learned_ids.insert(fingerprint(value)) {
            return;
        }
        let id = identifier_id(value);
        self.stand_ins.number(id, kind);
        let mut cases = vec![value.to_ascii_lowercase(), value.to_vec(), value.to_ascii_uppercase()];
        cases.dedup();
        cases.iter().for_each(|spelling| self.learned.add(spelling, Extent::Word, kind, id));
        for core in self.stand_ins.encode(id, value) {
            self.learned.add(&core, Extent::Part(0..core.len() as u16), kind, id);
        }
        self.union = None;
    }

    pub fn finder<'a>(&'a mut self, masker: &'a Masker) -> Finder<'a> {
        let known = [masker.known(), &self.words, &self.learned];
        let union = self.union.get_or_insert_with(|| Union::of(&known));
        Finder {
            known,
            union,
            people: &self.people,
            harmless: &self.harmless,
            suspects: &self.suspects,
            own_words: &self.own_words,
        }
    }

    /// Everything that could be hidden or replaced in `text`, whether or not the user keeps it.
    fn occurrences(&mut self, masker: &Masker, text: &[u8], text_kind: TextKind) -> Vec<Occurrence> {
        if !self.is_surveyed {
            self.learn_identifiers(text, text_kind);
        }
        self.finder(masker).find(text, text_kind)
    }

    /// Gives the unmarked strings their numbers, and notes which of the user's words have matched.
    pub(super) fn note(&mut self, places: &mut [Occurrence]) {
        for place in places {
            if place.kind.is_unmarked() {
                place.mask.number = Some(self.number(place.id));
            } else if place.kind == Kind::Custom {
                self.matched.insert(place.id);
            }
        }
    }

    /// Masked text, less unmarked strings and the user's words. Its identifiers stay.
    pub fn without_extras(&mut self, masker: &Masker, text: &Masked) -> Masked {
        let (text, mut places) = (text.as_bytes(), Vec::new());
        self.words.find(text, &mut places);
        self.finder(masker).add_extras(text, TextKind::Message, &mut places);
        self.select(text, &mut places);
        self.replaced(text, 0..text.len(), &places)
    }

    /// What is hidden or replaced in `text`, in order and apart.
    pub fn selected(&mut self, masker: &Masker, text: &[u8], text_kind: TextKind) -> Vec<Occurrence> {
        let mut places = self.occurrences(masker, text, text_kind);
        self.select(text, &mut places);
        places
    }

    /// Leaves of a finder's `places` those that the user does not keep, in order and apart.
    pub fn select(&mut self, text: &[u8], places: &mut Vec<Occurrence>) {
        self.note(places);
        self.leave_kept(places);
        merge(text, places);
    }

    fn leave_kept(&self, places: &mut Vec<Occurrence>) {
        let keeps_kind = |kind: Kind| match kind.is_identifier() {
            true => self.keep_identifiers,
            false => self.keep_secrets && kind != Kind::Custom,
        };
        let keeps_mask = |number: u32| self.keep.contains(&identity(format!("{MASK}-{number}").as_bytes()));
        places.retain(|place| {
            let is_named = || self.keep.contains(&place.id) || place.mask.number.is_some_and(keeps_mask);
            !keeps_kind(place.kind) && (self.keep.is_empty() || !is_named())
        });
    }

    pub(super) fn replacement(&mut self, text: &[u8], place: &Occurrence) -> std::borrow::Cow<'static, str> {
        match place.kind.is_identifier() {
            true => self.stand_ins.get(place.id, place.kind, &text[place.range.clone()]).into(),
            false => place.mask.text(&place.range),
        }
    }

    /// Writes `part` of `text`, with those places replaced that begin in it. Returns where it stopped.
    pub fn write(
        &mut self,
        text: &[u8],
        part: Range<usize>,
        places: &[Occurrence],
        out: &mut dyn Write,
    ) -> io::Result<usize> {
        let mut from = part.start;
        let first = places.partition_point(|place| place.range.end <= part.start);
        for place in places[first..].iter().take_while(|place| place.range.start < part.end) {
            out.write_all(&text[from..place.range.start.max(from)])?;
            out.write_all(self.replacement(text, place).as_bytes())?;
            self.removed.insert((place.kind, place.id));
            from = place.range.end;
        }
        out.write_all(&text[from..part.end.max(from)])?;
        Ok(part.end.max(from))
    }

    /// `text` as it may be shared.
    pub fn text(&mut self, masker: &Masker, text: &str, text_kind: TextKind) -> Masked {
        let places = self.selected(masker, text.as_bytes(), text_kind);
        self.replaced(text.as_bytes(), 0..text.len(), &places)
    }

    /// As `text`, for texts that are searched on all cores once the survey has ended.
    pub fn texts(&mut self, masker: &Masker, texts: Vec<(&str, TextKind)>) -> Vec<Masked> {
        let finder = self.finder(masker);
        let found = threads::map(texts, |(text, text_kind)| (text, finder.find(text.as_bytes(), text_kind)));
        let replace = |(text, mut places): (&str, _)| {
            self.select(text.as_bytes(), &mut places);
            self.replaced(text.as_bytes(), 0..text.len(), &places)
        };
        found.into_iter().map(replace).collect()
    }

    /// As `write`, to a string.
    pub(super) fn replaced(&mut self, text: &[u8], part: Range<usize>, places: &[Occurrence]) -> Masked {
        let mut bytes = Vec::with_capacity(part.len());
        self.write(text, part, places, &mut bytes).expect("a vector takes any write");
        Masked::vouch(bstr::ByteVec::into_string_lossy(bytes))
    }
}

/// Whether an identifier is distinctive enough to replace wherever it recurs.
fn spreads(value: &[u8], kind: Kind) -> bool {
    matches!(kind, Kind::Account | Kind::Project)
        && value.len() >= classify::SHORTEST_SPREAD
        && !value.iter().all(u8::is_ascii_alphabetic)
}

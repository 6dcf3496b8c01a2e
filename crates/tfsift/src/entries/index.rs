//! Sixteen bytes for each entry, in pages that carry the 64-bit offset, line and time.

use std::ops::Range;

use super::{Arrival, Level, Millis, Noise};

/// An entry's number. It runs on from one source into the next.
pub type EntryId = u32;

/// The first and last entry of something. Entries of other things may lie between them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Span {
    pub first: EntryId,
    pub last: EntryId,
}

impl Span {
    pub fn of(entry: EntryId) -> Self {
        Self { first: entry, last: entry }
    }

    pub fn contains(self, entry: EntryId) -> bool {
        (self.first..=self.last).contains(&entry)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum EntryKind {
    /// It has a header, and starts a message.
    Log,
    /// It has a header, but is one more line of the message that its logger began earlier.
    Relayed,
    /// The rest of a message that other output interrupted.
    Continuation,
    /// Terraform's output for people.
    Console,
    /// Terragrunt's own message.
    Wrapper,
    /// Anything else.
    Text,
}

const KINDS: [EntryKind; 6] = {
    use EntryKind::*;
    [Log, Relayed, Continuation, Console, Wrapper, Text]
};

/// All that the index knows of one entry.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub id: EntryId,
    pub source: usize,
    /// In the source's unpacked text. Together the ranges cover it exactly.
    pub bytes: Range<u64>,
    /// From 1.
    pub line: u64,
    pub end_line: u64,
    pub kind: EntryKind,
    pub level: Option<Level>,
    pub time: Option<Millis>,
    pub noise: Option<Noise>,
    /// An index into `Log::loggers`.
    pub logger: usize,
    /// An index into `Log::runs`. Text outside every run has none.
    pub run: Option<usize>,
}

pub(crate) const NO_RUN: u16 = u16::MAX;
const NO_TIME: i32 = i32::MIN;
const PAGE_ROWS: usize = 4096;

#[derive(Clone, Copy)]
struct Row {
    offset: u32,
    time: i32,
    line: u16,
    run: u16,
    logger: u16,
    level: Option<Level>,
    /// The kind, the noise, and whether the entry begins inside its line.
    flags: u8,
}

const _: () = assert!(size_of::<Row>() == 16);
const KIND: u8 = 0x07;
const NOISE_SHIFT: u8 = 3;
const MID_LINE: u8 = 0x80;

struct Page {
    first: EntryId,
    source: usize,
    offset: u64,
    line: u64,
    time: Option<Millis>,
    rows: Vec<Row>,
}

#[derive(Default)]
pub(crate) struct Index {
    pages: Vec<Page>,
    count: u32,
    /// Each finished source's size and number of lines.
    ends: Vec<(u64, u64)>,
    /// From a run as the pass numbered it to its final number, once runs have been joined.
    pub run_numbers: Vec<Option<usize>>,
}

impl Index {
    #[inline(always)]
    pub fn push(&mut self, entry: &Arrival, run: u16, logger: u16) -> EntryId {
        let source = self.ends.len();
        let fitted =
            self.pages.last_mut().filter(|page| page.source == source).and_then(|page| page.fit(entry));
        let (offset, line, time) = fitted.unwrap_or_else(|| self.turn_page(entry));
        let noise = (entry.kind == EntryKind::Log)
            .then(|| Noise::of(entry.origin, entry.level, entry.text))
            .flatten();
        let flags = entry.kind as u8
            | noise.map_or(0, |noise| noise as u8) << NOISE_SHIFT
            | if entry.is_mid_line { MID_LINE } else { 0 };
        let page = self.pages.last_mut().expect("a page was just found or added");
        page.rows.push(Row { offset, time, line, run, logger, level: entry.level, flags });
        self.count += 1;
        self.count - 1
    }

    #[cold]
    fn turn_page(&mut self, entry: &Arrival) -> (u32, u16, i32) {
        if let Some(page) = self.pages.last_mut() {
            page.rows.shrink_to_fit();
        }
        let Arrival { offset, line, time, .. } = *entry;
        let rows = Vec::with_capacity(PAGE_ROWS);
        self.pages.push(Page { first: self.count, source: self.ends.len(), offset, line, time, rows });
        (0, 0, time.map_or(NO_TIME, |_| 0))
    }

    #[inline]
    pub fn mark_relayed(&mut self, id: EntryId, level: Option<Level>) {
        let page = self.pages.iter_mut().rfind(|page| page.first <= id).expect("an indexed entry");
        let row = &mut page.rows[(id - page.first) as usize];
        (row.flags, row.level) = (row.flags & MID_LINE | EntryKind::Relayed as u8, level);
    }

    pub fn end_source(&mut self, size: u64, lines: u64) {
        self.ends.push((size, lines));
    }

    pub fn count(&self) -> u32 {
        self.count
    }

    /// The entries from `start` on.
    pub fn iter(&self, start: EntryId) -> impl Iterator<Item = Entry> {
        let first_page = self.pages.partition_point(|page| page.first <= start).saturating_sub(1);
        (first_page..self.pages.len()).flat_map(move |number| {
            let page = &self.pages[number];
            (start.saturating_sub(page.first) as usize..page.rows.len())
                .map(move |row| self.entry(number, row))
        })
    }

    #[inline]
    fn entry(&self, page_number: usize, row_number: usize) -> Entry {
        let page = &self.pages[page_number];
        let row = page.rows[row_number];
        let next = page.rows.get(row_number + 1).map(|row| (page, row)).or_else(|| {
            let next = self.pages.get(page_number + 1).filter(|next| next.source == page.source)?;
            Some((next, &next.rows[0]))
        });
        let (end, end_line) = next.map_or(self.ends[page.source], |(page, next)| {
            let line = page.line + u64::from(next.line);
            (page.offset + u64::from(next.offset), line - u64::from(next.flags & MID_LINE == 0))
        });
        Entry {
            id: page.first + row_number as u32,
            source: page.source,
            bytes: page.offset + u64::from(row.offset)..end,
            line: page.line + u64::from(row.line),
            end_line,
            kind: KINDS[usize::from(row.flags & KIND)],
            noise: [None, Some(Noise::Graph), Some(Noise::Schema), None]
                [usize::from(row.flags >> NOISE_SHIFT & 3)],
            level: row.level,
            time: page.time.filter(|_| row.time != NO_TIME).map(|base| base + Millis::from(row.time)),
            logger: row.logger.into(),
            run: self.run_numbers.get(usize::from(row.run)).copied().flatten(),
        }
    }

    /// The first entry of a source that is not before the place sought.
    pub fn find(&self, source: usize, is_before: impl Fn(&Entry) -> bool) -> Option<Entry> {
        let (mut low, mut high) = (0, self.count);
        while low < high {
            let middle = low + (high - low) / 2;
            let entry = self.iter(middle).next()?;
            if entry.source < source || entry.source == source && is_before(&entry) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        self.iter(low).next().filter(|entry| entry.source == source)
    }
}

impl Page {
    /// The entry's offset, line and time from this page's, if it has room and they fit.
    #[inline(always)]
    fn fit(&mut self, entry: &Arrival) -> Option<(u32, u16, i32)> {
        let time = match entry.time {
            Some(time) => {
                (time - *self.time.get_or_insert(time)).try_into().ok().filter(|&time| time != NO_TIME)?
            }
            None => NO_TIME,
        };
        let place =
            ((entry.offset - self.offset).try_into().ok()?, (entry.line - self.line).try_into().ok()?);
        (self.rows.len() < PAGE_ROWS).then_some((place.0, place.1, time))
    }
}

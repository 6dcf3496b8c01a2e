//! Reads regions of a log a megabyte at a time, with enough text around each part to judge its edges.

use std::collections::VecDeque;
use std::io;
use std::ops::Range;

use crate::log::Log;
use crate::model::{Entry, Noise};

const PART: u64 = 1 << 20;
const MARGIN: u64 = 8 << 10;
/// A step is over once it has this much. A page must answer between steps, and cores need several parts to share.
const STEP: u64 = if cfg!(target_family = "wasm") { PART / 2 } else { 8 * PART };

/// How far a job that works in steps has got. Only the ratio means anything.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Step {
    pub done: u64,
    pub total: u64,
}

impl Step {
    pub fn is_done(self) -> bool {
        self.done >= self.total
    }

    /// This job and the next, as one.
    pub(crate) fn and(self, next: Self) -> Self {
        Self { done: self.done + next.done, total: self.total + next.total }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Region {
    pub source: usize,
    pub bytes: Range<u64>,
}

/// A part of a region, and its margins.
pub(super) struct Window {
    pub text: Vec<u8>,
    /// The part itself. It ends with a line, unless the line is longer than a part.
    pub own: Range<usize>,
    pub source: usize,
    /// Where `text` is in the source.
    pub offset: u64,
    region_end: u64,
}

impl Window {
    /// Whether the region goes on after `text`.
    pub fn is_cut(&self) -> bool {
        self.offset + (self.text.len() as u64) < self.region_end
    }

    /// Whether the region ends with `own`.
    pub fn is_last(&self) -> bool {
        self.offset + self.own.end as u64 == self.region_end
    }

    /// Makes the margin after `own` this long, if the region allows.
    pub fn extend(&mut self, log: &Log, margin: usize) -> io::Result<()> {
        self.text.resize((self.region_end - self.offset).min((self.own.end + margin) as u64) as usize, 0);
        log.sources[self.source].text.read_at(self.offset, &mut self.text)
    }
}

pub(super) struct WindowReader {
    regions: VecDeque<Region>,
    /// How much of the first region is behind.
    passed: u64,
    progress: Step,
    /// What was read last, and from where. A browser pays for each read, so short regions share one.
    buffer: Vec<u8>,
    buffered: (usize, u64),
}

impl WindowReader {
    fn new(regions: impl IntoIterator<Item = Region>) -> Self {
        let regions: VecDeque<_> = regions.into_iter().filter(|region| !region.bytes.is_empty()).collect();
        let total = regions.iter().map(|region| region.bytes.end - region.bytes.start).sum();
        Self { regions, passed: 0, progress: Step { done: 0, total }, buffer: Vec::new(), buffered: (0, 0) }
    }

    pub fn whole(log: &Log) -> Self {
        Self::new(log.sources.iter().enumerate().map(|(source, file)| Region { source, bytes: 0..file.size }))
    }

    /// These entries, which are in ascending order.
    pub fn of(entries: impl Iterator<Item = Entry>) -> Self {
        Self::bridging(entries, 0)
    }

    /// Leaves out long runs of graph bookkeeping, which are most of a TRACE log and hold only addresses.
    pub fn without_graph(log: &Log) -> Self {
        Self::bridging(log.entries(0).filter(|entry| entry.noise != Some(Noise::Graph)), 2 * MARGIN)
    }

    fn bridging(entries: impl Iterator<Item = Entry>, gap: u64) -> Self {
        let mut regions: Vec<Region> = Vec::new();
        entries.for_each(|Entry { source, bytes, .. }| match regions.last_mut() {
            Some(last)
                if last.source == source
                    && (last.bytes.end..=last.bytes.end + gap).contains(&bytes.start) =>
            {
                last.bytes.end = bytes.end
            }
            _ => regions.push(Region { source, bytes }),
        });
        Self::new(regions)
    }

    pub fn progress(&self) -> Step {
        self.progress
    }

    /// The windows of the next step, however short the regions are.
    pub fn next_windows(&mut self, log: &Log) -> io::Result<Vec<Window>> {
        let (goal, mut windows) = (self.progress.done + STEP, Vec::new());
        while self.progress.done < goal
            && let Some(Region { source, bytes }) = self.regions.front().cloned()
        {
            let start = bytes.start + self.passed;
            let offset = start - self.passed.min(MARGIN);
            let text = self.read(log, source, offset..bytes.end.min(start + PART + MARGIN))?;
            let own_start = (start - offset) as usize;
            let length = if start + PART >= bytes.end {
                text.len() - own_start
            } else {
                let part = &text[own_start..own_start + PART as usize];
                memchr::memrchr(b'\n', part).map_or(part.len(), |at| at + 1)
            };
            let window =
                Window { text, own: own_start..own_start + length, source, offset, region_end: bytes.end };
            self.passed += length as u64;
            self.progress.done += length as u64;
            if window.is_last() {
                self.regions.pop_front();
                self.passed = 0;
            }
            windows.push(window);
        }
        Ok(windows)
    }

    fn read(&mut self, log: &Log, source: usize, wanted: Range<u64>) -> io::Result<Vec<u8>> {
        let file = &log.sources[source];
        let (held, from) = self.buffered;
        if held != source || wanted.start < from || wanted.end > from + self.buffer.len() as u64 {
            let end = file.size.min(wanted.start + PART);
            if self.regions.get(1).is_none_or(|next| next.bytes.start >= end) || wanted.end > end {
                return log.read(source, wanted);
            }
            (self.buffer, self.buffered) = (log.read(source, wanted.start..end)?, (source, wanted.start));
        }
        let start = (wanted.start - self.buffered.1) as usize;
        Ok(self.buffer[start..start + (wanted.end - wanted.start) as usize].to_vec())
    }
}

//! Writes the records of an export as the lines of a log, oldest first.

use std::io::{self, Write};
use std::ops::Range;

use bstr::ByteSlice;
use jiff::Timestamp;

use super::columns::{Columns, Order};
use super::time;
use crate::read::entries::recognise;
use crate::read::limits;
use crate::read::notice::{ExportFormat, FormNotice};
use crate::read::refusal::Refusal;
use crate::text::Order as _;

/// The most records that CloudWatch, Loki, Datadog, Kibana and Azure Monitor return, by default or at all.
const EXPORT_LIMITS: [u64; 6] = [1000, 5000, 10_000, 30_000, 100_000, 500_000];

pub(super) struct Rows<'a> {
    columns: &'a Columns,
    log: &'a mut dyn Write,
    /// The text of all records so far, where they must be reordered.
    held_text: Vec<u8>,
    held: Vec<(Option<Timestamp>, Range<usize>)>,
    latest_time: Option<Timestamp>,
    is_mid_line: bool,
    count: u64,
}

impl<'a> Rows<'a> {
    pub fn new(columns: &'a Columns, log: &'a mut dyn Write) -> Self {
        Self {
            columns,
            log,
            held_text: Vec::new(),
            held: Vec::new(),
            latest_time: None,
            is_mid_line: false,
            count: 0,
        }
    }

    /// Parsing times takes a while, and most exports need none.
    pub fn wants_times(&self) -> bool {
        self.columns.needs_times || self.columns.order != Order::Forward
    }

    pub fn add(&mut self, text: &[u8], time: Option<&str>) -> io::Result<()> {
        self.count += 1;
        self.latest_time = time.and_then(time::parse).or(self.latest_time);
        self.place(text)
    }

    /// Keeps text that stands between the records, such as a title.
    pub fn add_other(&mut self, text: &[u8]) -> io::Result<()> {
        self.place(&[text, b"\n"].concat())
    }

    fn place(&mut self, text: &[u8]) -> io::Result<()> {
        if self.columns.order == Order::Forward {
            return self.write(text, self.latest_time);
        }
        let start = self.held_text.len();
        if (start + text.len() + size_of_val(&self.held[..])) as u64 > limits::REORDERED_BYTES {
            return Err(io::Error::other(Refusal::TooLargeReordered));
        }
        self.held_text.extend_from_slice(text);
        self.held.push((self.latest_time, start..self.held_text.len()));
        Ok(())
    }

    fn write(&mut self, text: &[u8], time: Option<Timestamp>) -> io::Result<()> {
        if self.is_mid_line && recognise::has_header(text) {
            self.end_line()?;
        }
        let time = time.filter(|_| self.columns.needs_times);
        for line in text.lines_with_terminator() {
            if let Some(time) = time.filter(|_| !self.is_mid_line) {
                write!(self.log, "{time:.7} ")?;
            }
            self.log.write_all(line)?;
            self.is_mid_line = !line.ends_with(b"\n");
        }
        if !self.columns.has_partial_lines && !text.ends_with(b"\n") {
            self.end_line()?;
        }
        Ok(())
    }

    fn end_line(&mut self) -> io::Result<()> {
        self.is_mid_line = false;
        self.log.write_all(b"\n")
    }

    pub fn finish(
        mut self,
        format: ExportFormat,
        column: Option<&str>,
        notices: &mut Vec<FormNotice>,
    ) -> io::Result<()> {
        // The name is text from the file, and notices are not masked.
        let is_plain = |name: &&str| {
            (1..=24).contains(&name.len())
                && name.bytes().all(|it| it.is_ascii_alphabetic() || b"@_. ".contains(&it))
        };
        let is_reordered = self.columns.order != Order::Forward;
        notices.push(FormNotice::Export {
            format,
            column: column.filter(is_plain).map(String::from),
            is_reordered,
        });
        if EXPORT_LIMITS.contains(&self.count) {
            notices.push(FormNotice::ExportLimit(self.count));
        }
        let (text, mut held) = (std::mem::take(&mut self.held_text), std::mem::take(&mut self.held));
        if self.columns.order == Order::Reversed {
            held.reverse();
        }
        // Loki lists each set of labels apart, so reversing is not enough.
        held.order_by_key(|(time, _)| *time);
        held.into_iter().try_for_each(|(time, range)| self.write(&text[range], time))
    }
}

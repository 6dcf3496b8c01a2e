//! Goes through a log for what an export would hide, for a last look before sharing.

use std::io;

use super::Sharing;
use super::windows::{Step, Window, WindowReader};
use crate::log::Log;
use crate::secrets::{Excerpt, Found, Tally};

pub struct Review {
    reader: WindowReader,
    tally: Tally,
}

impl Review {
    pub fn new(log: &Log) -> Self {
        Self { reader: WindowReader::whole(log), tally: Tally::default() }
    }

    /// Reads a step more.
    pub fn step(&mut self, log: &Log, sharing: &mut Sharing) -> io::Result<Step> {
        let survey = sharing.survey(log)?;
        if survey.is_done() {
            for Window { text, own, source, offset, .. } in self.reader.next_windows(log)? {
                let entry_at =
                    &|at| log.entry_at_byte(source, offset + at as u64).map_or(0, |entry| entry.id);
                self.tally.add(
                    &mut sharing.redactor,
                    &log.masker,
                    Excerpt { text: &text, own, source, offset, entry_at },
                );
            }
        }
        Ok(survey.and(self.reader.progress()))
    }

    pub fn finish(self) -> Found {
        self.tally.finish()
    }
}

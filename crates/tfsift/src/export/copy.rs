//! Writes a log's own text, redacted. Windows are searched on all cores, and numbered and written in order.

use std::io::{self, Write};

use super::Sharing;
use super::masks::Masks;
use super::windows::{Step, Window, WindowReader};
use crate::log::Log;
use crate::read::limits::ENTRY_BYTES;
use crate::secrets::Occurrence;
use crate::threads;

pub(super) struct TextCopy {
    reader: WindowReader,
    /// How far the region has been written. That is beyond a window's own part if a secret crossed its end.
    written: u64,
    /// A secret longer than any entry that is analysed takes the rest of its line with it.
    skips_line: bool,
}

impl TextCopy {
    pub fn new(reader: WindowReader) -> Self {
        Self { reader, written: 0, skips_line: false }
    }

    pub fn progress(&self) -> Step {
        self.reader.progress()
    }

    pub fn step(&mut self, log: &Log, sharing: &mut Sharing, out: &mut dyn Write) -> io::Result<Step> {
        let Sharing { redactor, masks, .. } = sharing;
        masks.get_or_insert_with(|| Masks::new(log, redactor));
        let (windows, finder) = (self.reader.next_windows(log)?, redactor.finder(&log.masker));
        let found = threads::map(windows, |window| {
            (finder.find_in_log(&window.text, window.source, window.offset), window)
        });
        let count = found.len();
        for (number, (places, window)) in found.into_iter().enumerate() {
            let lacks_break = window.is_last() && !window.text.ends_with(b"\n");
            self.write(log, sharing, window, places, out)?;
            if lacks_break && (number + 1 < count || !self.progress().is_done()) {
                out.write_all(b"\n")?;
            }
        }
        Ok(self.progress())
    }

    fn write(
        &mut self,
        log: &Log,
        Sharing { redactor, masks, .. }: &mut Sharing,
        mut window: Window,
        mut places: Vec<Occurrence>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let mut start = window.own.start.max(self.written.saturating_sub(window.offset) as usize);
        if self.skips_line && start < window.own.end {
            let line_break = memchr::memchr(b'\n', &window.text[start..window.own.end]);
            start = line_break.map_or(window.own.end, |length| start + length);
            self.skips_line = line_break.is_none();
        }
        if start < window.own.end {
            redactor.select(&window.text, &mut places);
            // A secret that reaches the window's end may go on, so a larger window is tried.
            while runs_on(&window, &places) && window.text.len() - window.own.end < ENTRY_BYTES {
                window.extend(log, (4 * window.text.len()).min(ENTRY_BYTES))?;
                places = redactor.finder(&log.masker).find_in_log(&window.text, window.source, window.offset);
                redactor.select(&window.text, &mut places);
            }
            if let Some(masks) = masks {
                for place in &mut places {
                    place.mask = masks.at(window.source, window.offset + place.range.start as u64, place);
                }
            }
            let end = redactor.write(&window.text, start..window.own.end, &places, out)?;
            (self.written, self.skips_line) = (window.offset + end as u64, runs_on(&window, &places));
        }
        if window.is_last() {
            (self.written, self.skips_line) = (0, false);
        }
        Ok(())
    }
}

fn runs_on(window: &Window, places: &[Occurrence]) -> bool {
    let reaches_end =
        |last: &Occurrence| last.range.start < window.own.end && last.range.end + 8 >= window.text.len();
    window.is_cut() && places.last().is_some_and(reaches_end)
}

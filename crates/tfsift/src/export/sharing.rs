//! One log's redaction: the survey that comes first, and the text that the exports are made of.

use std::io::{self, Write};

use foldhash::HashMap;

use super::masks::Masks;
use super::windows::{Step, Window, WindowReader};
use crate::log::Log;
use crate::model::Exchange;
use crate::read::limits::ENTRY_BYTES;
use crate::secrets::{BadPattern, Choices, Kind, Masked, OwnWord, Redactor, Surveyed, TextKind};

/// It remembers stand-ins, so that all exports of one log agree.
#[derive(Default)]
pub struct Sharing {
    pub(super) redactor: Redactor,
    survey: Option<WindowReader>,
    masks: Option<Masks>,
    /// Most headers are the same in call after call.
    shared_headers: HashMap<(String, String), (Masked, Masked)>,
}

impl Sharing {
    /// Replaces the earlier choices, unless a pattern is invalid.
    pub fn choose(&mut self, choices: &Choices) -> Result<(), BadPattern> {
        self.redactor.choose(choices)?;
        self.masks = None;
        self.shared_headers.clear();
        Ok(())
    }

    /// Reads about a megabyte more of the log for what must be known before anything is written.
    /// Reviews and exports take these steps themselves.
    pub fn survey(&mut self, log: &Log) -> io::Result<Step> {
        let reader = self.survey.get_or_insert_with(|| WindowReader::without_graph(log));
        let step = reader.step(|reader| {
            if let Some(window) = reader.window(log, None)? {
                self.redactor.survey(window.text, Surveyed::read(window.text));
                let length = window.own.len();
                reader.advance(length);
            }
            Ok(())
        })?;
        if step.is_done() && !self.redactor.is_surveyed() {
            self.redactor.end_survey(&log.masker);
        }
        Ok(step)
    }

    /// `text` as it may be shared.
    pub fn text(&mut self, log: &Log, text: &str) -> Masked {
        self.redactor.text(&log.masker, text, TextKind::Message)
    }

    /// A request's or a response's body, in which the URL can make a bland field secret.
    pub fn body(&mut self, log: &Log, exchange: &Exchange, body: &str) -> Masked {
        self.redactor.text(&log.masker, body, TextKind::Body(exchange))
    }

    pub fn headers(&mut self, log: &Log, headers: Vec<(String, String)>) -> Vec<(Masked, Masked)> {
        headers.into_iter().map(|header| self.header(log, header)).collect()
    }

    fn header(&mut self, log: &Log, header: (String, String)) -> (Masked, Masked) {
        const MOST_KEPT: usize = 4096;
        if let Some(shared) = self.shared_headers.get(&header) {
            return shared.clone();
        }
        let (name, value) = &header;
        let shared = (self.text(log, name), self.redactor.text(&log.masker, value, TextKind::Named(name)));
        if self.shared_headers.len() == MOST_KEPT {
            self.shared_headers.clear();
        }
        if self.redactor.is_surveyed() {
            self.shared_headers.insert(header, shared.clone());
        }
        shared
    }

    /// What the exports have hidden or replaced so far: the number of different values of each kind.
    pub fn removed(&self) -> Vec<(Kind, usize)> {
        self.redactor.removed()
    }

    /// The user's words and patterns that have matched nothing so far.
    pub fn unmatched(&self) -> impl Iterator<Item = &OwnWord> {
        self.redactor.unmatched()
    }

    /// Masked text, less unmarked strings and the user's words. Its identifiers stay.
    pub fn without_extras(&mut self, log: &Log, text: &Masked) -> Masked {
        self.redactor.without_extras(&log.masker, text)
    }

    /// Writes about a megabyte more of the log's own text, redacted.
    pub(super) fn copy(
        &mut self,
        log: &Log,
        reader: &mut WindowReader,
        out: &mut dyn Write,
    ) -> io::Result<Step> {
        let Self { redactor, masks, .. } = self;
        let masks = masks.get_or_insert_with(|| Masks::new(log, redactor));
        reader.step(|reader| {
            let mut ahead = None;
            loop {
                let Some(window) = reader.window(log, ahead)? else { return Ok(()) };
                let Window { text, own, is_cut, is_last, source, offset } = window;
                let mut places = redactor.selected(&log.masker, text, TextKind::File);
                for place in &mut places {
                    place.mask = masks.at(source, offset + place.range.start as u64, place);
                }
                // A secret that reaches the window's end may go on, so a larger window is tried.
                let runs_on = is_cut
                    && places
                        .last()
                        .is_some_and(|last| last.range.start < own.end && last.range.end + 8 >= text.len());
                if runs_on && ahead.is_none_or(|ahead| ahead < ENTRY_BYTES) {
                    ahead = Some(text.len() * 4);
                    continue;
                }
                let end = redactor.write(text, own.clone(), &places, out)?;
                let lacks_break = is_last && !text.ends_with(b"\n");
                reader.advance(end - own.start);
                if runs_on {
                    skip_line(log, reader)?;
                } else if lacks_break && !reader.progress().is_done() {
                    out.write_all(b"\n")?;
                }
                return Ok(());
            }
        })
    }
}

/// A secret longer than any entry that is analysed takes the rest of its line with it.
fn skip_line(log: &Log, reader: &mut WindowReader) -> io::Result<()> {
    while let Some(Window { text, own, is_last, .. }) = reader.window(log, None)? {
        let line_break = memchr::memchr(b'\n', &text[own.clone()]);
        reader.advance(line_break.unwrap_or(own.len()));
        if line_break.is_some() || is_last {
            break;
        }
    }
    Ok(())
}

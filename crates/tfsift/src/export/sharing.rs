//! One log's redaction: the survey that comes first, and the text that the exports are made of.

use std::io;

use foldhash::HashMap;

use super::masks::Masks;
use super::windows::{Step, WindowReader};
use crate::log::Log;
use crate::model::Exchange;
use crate::secrets::{BadPattern, Choices, Kind, Masked, Origin, OwnWord, Redactor, Surveyed, TextKind};
use crate::text::fingerprint;
use crate::threads;

/// It remembers stand-ins, so that all exports of one log agree.
#[derive(Default)]
pub struct Sharing {
    pub(super) redactor: Redactor,
    survey: Option<WindowReader>,
    pub(super) masks: Option<Masks>,
    /// Most headers, methods and URLs are the same in call after call. These are by the fingerprint of name and text.
    shared: HashMap<u64, Masked>,
}

impl Sharing {
    /// Replaces the earlier choices, unless a pattern is invalid.
    pub fn choose(&mut self, choices: &Choices) -> Result<(), BadPattern> {
        self.redactor.choose(choices)?;
        self.masks = None;
        self.shared.clear();
        Ok(())
    }

    /// Reads a step more of the log for what must be known before anything is written.
    /// Reviews and exports take these steps themselves.
    pub fn survey(&mut self, log: &Log) -> io::Result<Step> {
        let reader = self.survey.get_or_insert_with(|| WindowReader::without_graph(log));
        let windows = reader.next_windows(log)?;
        for (part, window) in threads::map(windows, |window| (Surveyed::read(&window.text), window)) {
            let origin = Origin { source: window.source, offset: window.offset, own: window.own };
            self.redactor.survey(&window.text, origin, part);
        }
        let step = reader.progress();
        if step.is_done() && !self.redactor.is_surveyed() {
            self.redactor.end_survey(&log.masker);
        }
        Ok(step)
    }

    /// `text` as it may be shared.
    pub fn text(&mut self, log: &Log, text: &str) -> Masked {
        self.value(log, None, text)
    }

    /// A request's or a response's body, in which the URL can make a bland field secret.
    pub fn body(&mut self, log: &Log, exchange: &Exchange, body: &str) -> Masked {
        self.redactor.text(&log.masker, body, TextKind::Body(exchange))
    }

    /// As `body`, for several at once. The survey must have ended.
    pub(super) fn bodies<'a>(
        &mut self,
        log: &Log,
        bodies: impl Iterator<Item = (&'a Exchange, &'a str)>,
    ) -> Vec<Masked> {
        self.redactor
            .texts(&log.masker, bodies.map(|(exchange, body)| (body, TextKind::Body(exchange))).collect())
    }

    pub fn headers(&mut self, log: &Log, headers: Vec<(String, String)>) -> Vec<(Masked, Masked)> {
        headers
            .iter()
            .map(|(name, value)| (self.text(log, name), self.value(log, Some(name), value)))
            .collect()
    }

    fn value(&mut self, log: &Log, name: Option<&str>, text: &str) -> Masked {
        const MOST_KEPT: usize = 1 << 14;
        const LONGEST_KEPT: usize = 512;
        let print = fingerprint((name, text));
        if let Some(shared) = self.shared.get(&print) {
            return shared.clone();
        }
        let shared = self.redactor.text(&log.masker, text, name.map_or(TextKind::Message, TextKind::Named));
        if self.shared.len() == MOST_KEPT {
            self.shared.clear();
        }
        if self.redactor.is_surveyed() && shared.len() <= LONGEST_KEPT {
            self.shared.insert(print, shared.clone());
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
}

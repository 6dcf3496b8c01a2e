//! A message whose lines are still arriving.

use super::fields;
use super::message::Message;
use crate::model::{Level, Millis, Origin, Span};
use crate::read::limits::ENTRY_BYTES;
use crate::text::Scan;

#[derive(Clone, Default)]
pub(super) struct OpenMessage {
    pub is_open: bool,
    pub span: Span,
    pub logger: u16,
    pub time: Option<Millis>,
    pub level: Option<Level>,
    pub origin: Origin,
    pub is_wanted: bool,
    pub text: Vec<u8>,
    pub json: Vec<u8>,
    /// The provider put a time or a level in front, so this line starts a message.
    pub is_tagged: bool,
    /// The length of the first line after the logger's name.
    pub payload_length: usize,
    pub indent: usize,
    pub lines: u32,
    /// Its last line has been seen.
    pub is_complete: bool,
    /// Any text that follows can be part of it, not just indented lines.
    pub takes_prose: bool,
}

impl OpenMessage {
    pub fn message(&self) -> Message<'_> {
        let Self { span, time, level, origin, logger, .. } = *self;
        let json = (!self.json.is_empty()).then_some(&self.json[..]);
        Message { span, time, level, origin, logger, text: self.text.trim_ascii_end(), json }
    }

    pub fn append(&mut self, text: &[u8]) {
        let closed = if self.origin == Origin::Plugin || self.lines > 1 {
            fields::before_timestamp(text)
        } else {
            None
        };
        self.is_complete |= closed.is_some();
        if self.is_wanted {
            let text = closed.unwrap_or(text);
            self.text.extend_from_slice(text.head(ENTRY_BYTES.saturating_sub(self.text.len())));
        }
    }

    pub fn break_line(&mut self) {
        if self.is_wanted && self.text.len() < ENTRY_BYTES {
            self.text.push(b'\n');
        }
    }

    pub fn takes(&self, text: &[u8]) -> bool {
        let is_prose = text.first().is_some_and(|first| first.is_ascii_alphabetic() || b"#$".contains(first));
        self.is_open && !self.is_complete && (self.takes_prose || !is_prose)
    }
}

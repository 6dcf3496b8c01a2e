use bstr::ByteSlice;

use super::address::is_resource;
use crate::model::event::{Event, Report, Reporter, ResourceEvent, RunEvent};
use crate::model::{ClueKind, Diagnostic};
use crate::secrets::Scanner;
use crate::text::{Interner, Text, shorten};

/// Where extractors put their events, and the secrets that they come across.
#[derive(Default)]
pub(crate) struct Output {
    pub events: Vec<Event>,
    pub secrets: Scanner,
    /// Only saves memory. No result depends on what it holds.
    pub strings: Interner,
}

/// The strings are a cache, and the rest is taken after each message, so a copy can start empty.
impl Clone for Output {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Output {
    pub fn push(&mut self, event: Event) {
        self.events.push(event);
    }

    pub fn text(&mut self, bytes: &[u8]) -> Text {
        self.strings.get(bytes)
    }

    pub fn run(&mut self, event: RunEvent) {
        self.push(Event::Run(event));
    }

    pub fn clue(&mut self, kind: ClueKind, line: &[u8]) {
        self.push(Event::Clue(kind, clue_text(line)));
    }

    pub fn error(&mut self, reporter: Reporter, diagnostic: Diagnostic) {
        self.push(Event::Report(Box::new(Report { reporter, is_error: true, diagnostic })));
    }

    pub fn warning(&mut self, diagnostic: Diagnostic) {
        self.push(Event::Warning(Box::new(diagnostic)));
    }

    /// What core logged of an address, if that is a resource's.
    pub fn logged(&mut self, address: &[u8], what: ResourceEvent) {
        if address.to_str().is_ok_and(is_resource) {
            let address = self.text(address);
            self.push(Event::Resource { address, is_console: false, what });
        }
    }

    /// What the console printed of an address, if that is a resource's.
    pub fn printed(&mut self, address: &[u8], what: ResourceEvent) {
        if is_resource(&address.to_str_lossy()) {
            let address = self.text(address);
            self.push(Event::Resource { address, is_console: true, what });
        }
    }
}

pub(super) fn clue_text(line: &[u8]) -> Text {
    shorten(&line.to_str_lossy(), 600).into()
}

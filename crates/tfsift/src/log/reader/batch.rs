//! One block's share of the pass, kept so that it can be extracted while others are framed or assembled.

use std::ops::Range;
use std::sync::Arc;

use crate::assemble::Assembler;
use crate::extract::{self, Output};
use crate::log::pass::Numbering;
use crate::model::{EntryId, Level, Logger};
use crate::read::entries::{Admission, Arrival, Framing, Message, Sink, console};
use crate::read::input::Block;
use crate::secrets::Collector;

#[derive(Default)]
pub(super) struct Batch {
    pub block: Block,
    calls: Calls,
    loggers: Arc<Vec<Logger>>,
    output: Output,
}

/// What the framer said to its sink. The text has been taken out of each entry and message.
#[derive(Default)]
struct Calls {
    order: Vec<Call>,
    entries: Vec<KeptEntry>,
    messages: Vec<KeptMessage>,
    /// The text that does not stand in the block as it is.
    copies: Vec<u8>,
}

enum Call {
    Entry,
    Message,
    Seam(Box<(Vec<u8>, Vec<u8>)>),
    Continues(EntryId, Option<Level>),
}

struct KeptEntry {
    entry: Arrival<'static>,
    text: Kept,
    unit: Kept,
    logger: u16,
    is_console: bool,
}

struct KeptMessage {
    message: Message<'static>,
    text: Kept,
    json: Option<Kept>,
    /// How many of the output's events are this message's, and which of its finds.
    events: usize,
    finds: Range<usize>,
}

/// Where a piece of text is.
enum Kept {
    InBlock(Range<u32>),
    Copied(Range<u32>),
}

impl Kept {
    fn get<'a>(&self, block: &'a [u8], copies: &'a [u8]) -> &'a [u8] {
        match self {
            Self::InBlock(range) => &block[range.start as usize..range.end as usize],
            Self::Copied(range) => &copies[range.start as usize..range.end as usize],
        }
    }
}

impl KeptMessage {
    fn get<'a>(&self, block: &'a [u8], copies: &'a [u8]) -> Message<'a> {
        let json = self.json.as_ref().map(|json| json.get(block, copies));
        Message { text: self.text.get(block, copies), json, ..self.message }
    }
}

impl Batch {
    pub fn frame(&mut self, framing: &mut Framing, numbering: &mut Numbering) {
        let mut recorder = Recorder { block: &self.block.text, calls: &mut self.calls, numbering };
        framing.push(&self.block.text, &mut recorder);
        self.loggers = numbering.loggers.all.clone();
    }

    pub fn extract(&mut self) {
        let Self { block: Block { text: block, .. }, calls: Calls { messages, copies, .. }, loggers, output } =
            self;
        for kept in messages {
            let (events, finds) = (output.events.len(), output.secrets.count());
            let message = kept.get(block, copies);
            extract::read(&message, loggers[usize::from(message.logger)].provider.as_ref(), output);
            (kept.events, kept.finds) = (output.events.len() - events, finds..output.secrets.count());
        }
    }

    /// Empties the batch into `assembler`.
    pub fn assemble(&mut self, assembler: &mut Assembler) {
        let Self {
            block: Block { text: block, .. },
            calls: Calls { order, entries, messages, copies },
            loggers,
            output,
        } = self;
        let (mut entries, mut messages) = (entries.drain(..), messages.drain(..));
        let mut events = output.events.drain(..);
        for call in order.drain(..) {
            match call {
                Call::Entry => {
                    let kept = entries.next().expect("an entry for each call");
                    let (text, unit) = (kept.text.get(block, copies), kept.unit.get(block, copies));
                    let console = if kept.is_console { console::read(text) } else { None };
                    assembler.add_entry(&Arrival { text, unit, console, ..kept.entry }, kept.logger);
                }
                Call::Message => {
                    let kept = messages.next().expect("a message for each call");
                    let message = kept.get(block, copies);
                    let provider = loggers[usize::from(message.logger)].provider.as_ref();
                    let mut own_events = events.by_ref().take(kept.events);
                    assembler.secrets.add_finds(&output.secrets, kept.finds);
                    assembler.add_message(&message, provider, &mut own_events);
                    own_events.for_each(drop);
                }
                Call::Seam(sides) => assembler.secrets.collect_seam(&sides.0, &sides.1),
                Call::Continues(entry, level) => assembler.index.mark_relayed(entry, level),
            }
        }
        copies.clear();
        output.secrets.clear();
    }
}

struct Recorder<'a> {
    block: &'a [u8],
    calls: &'a mut Calls,
    numbering: &'a mut Numbering,
}

impl Recorder<'_> {
    fn keep(&mut self, text: &[u8]) -> Kept {
        let range = |start: usize| start as u32..(start + text.len()) as u32;
        if text.is_empty() {
            Kept::InBlock(0..0)
        } else if self.block.as_ptr_range().contains(&text.as_ptr()) {
            Kept::InBlock(range(text.as_ptr().addr() - self.block.as_ptr().addr()))
        } else {
            self.calls.copies.extend_from_slice(text);
            Kept::Copied(range(self.calls.copies.len() - text.len()))
        }
    }
}

impl Sink for Recorder<'_> {
    fn entry(&mut self, entry: &Arrival) -> Admission {
        let admission = self.numbering.admit(entry);
        let kept = KeptEntry {
            entry: Arrival { text: b"", unit: b"", logger: b"", console: None, ..*entry },
            text: self.keep(entry.text),
            unit: self.keep(entry.unit),
            logger: admission.logger,
            is_console: entry.console.is_some(),
        };
        self.calls.entries.push(kept);
        self.calls.order.push(Call::Entry);
        admission
    }

    fn message(&mut self, message: &Message) {
        let kept = KeptMessage {
            message: Message { text: b"", json: None, ..*message },
            text: self.keep(message.text),
            json: message.json.map(|json| self.keep(json)),
            events: 0,
            finds: 0..0,
        };
        self.calls.messages.push(kept);
        self.calls.order.push(Call::Message);
    }

    fn seam(&mut self, before: &[u8], after: &[u8]) {
        let (before, after) = Collector::around_seam(before, after);
        self.calls.order.push(Call::Seam(Box::new((before.into(), after.into()))));
    }

    fn continues(&mut self, entry: EntryId, level: Option<Level>) {
        self.calls.order.push(Call::Continues(entry, level));
    }
}

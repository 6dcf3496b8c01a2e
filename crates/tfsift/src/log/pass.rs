//! The one pass, a message at a time: number, extract, assemble. `reader/parallel.rs` takes the same steps on several cores.

use crate::assemble::{Assembler, Loggers};
use crate::extract::{self, Output};
use crate::model::{EntryId, EntryKind, Level};
use crate::read::entries::{Admission, Arrival, Message, Sink};

#[derive(Clone, Default)]
pub(super) struct Pass {
    pub numbering: Numbering,
    pub assembler: Assembler,
    output: Output,
}

/// What the framer must hear of each entry before it can go on.
#[derive(Clone, Default)]
pub(super) struct Numbering {
    pub loggers: Loggers,
    entries: u32,
    /// Entries that have a header.
    pub log_entries: u64,
}

impl Numbering {
    #[inline(always)]
    pub fn admit(&mut self, entry: &Arrival) -> Admission {
        let is_logged = entry.kind == EntryKind::Log;
        self.entries += 1;
        self.log_entries += u64::from(is_logged);
        Admission {
            id: self.entries - 1,
            logger: self.loggers.number(entry),
            is_wanted: is_logged && extract::is_wanted(entry.origin, entry.level, entry.text),
        }
    }
}

impl Sink for Pass {
    fn entry(&mut self, entry: &Arrival) -> Admission {
        let admission = self.numbering.admit(entry);
        self.assembler.add_entry(entry, admission.logger);
        admission
    }

    fn message(&mut self, message: &Message) {
        let provider = self.numbering.loggers.all[usize::from(message.logger)].provider.as_ref();
        extract::read(message, provider, &mut self.output);
        let Output { events, secrets, .. } = &mut self.output;
        self.assembler.secrets.add_finds(secrets, 0..secrets.count());
        secrets.clear();
        self.assembler.add_message(message, provider, &mut events.drain(..));
    }

    fn seam(&mut self, before: &[u8], after: &[u8]) {
        self.assembler.secrets.collect_seam(before, after);
    }

    fn continues(&mut self, entry: EntryId, level: Option<Level>) {
        self.assembler.index.mark_relayed(entry, level);
    }
}

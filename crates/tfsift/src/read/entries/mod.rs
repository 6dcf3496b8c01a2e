//! From lines to entries, and from entries to whole messages.
//!
//! An *entry* is a run of bytes in the file and a row of the index. A *message* is what the program
//! logged. They differ when core relays a provider line by line, or when other output interrupts.

mod clock;
pub(crate) mod console;
mod entry_text;
pub(crate) mod fields;
mod flattened;
mod framer;
mod framing;
mod header;
pub(crate) mod index;
pub(crate) mod json;
mod learner;
mod message;
mod noise;
mod open_message;
mod page;
pub(crate) mod recognise;
mod relay;
mod sink;
mod spinner;
pub(crate) mod start_line;
mod unwrap;

pub use entry_text::EntryText;
pub(crate) use framing::{Framing, SourceEnd};
pub(crate) use message::Message;
pub(crate) use relay::is_last_words;
pub(crate) use sink::{Admission, Arrival, Sink};

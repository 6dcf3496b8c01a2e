//! Reads Terraform and OpenTofu debug logs, and says what failed, why, and which lines prove it.
//!
//! ```text
//! bytes → read → extract → assemble → analysis → diagnosis → view, export
//! ```
//!
//! Open each file as an [`Input`], give it to a [`Reader`], and finish to get a [`Log`]. Its `runs`
//! hold the [`model`]; text is read again from the file when wanted. Nothing here knows a browser or
//! a file system, and all text from a log must pass `Log::masker` before anyone sees it.

#![forbid(unsafe_code)]

pub mod analysis;
mod assemble;
mod diagnosis;
pub mod explore;
pub mod export;
mod extract;
mod log;
pub mod model;
pub mod read;
pub mod secrets;
pub mod text;
mod threads;
pub mod view;

pub use diagnosis::{UNEXPLAINED, authoring, finding_kinds};
pub use log::{Follower, Growth, Lines, Log, Owner, Progress, Reader, Source, whole_lines};
pub use model::{Entry, EntryId, EntryKind, Level, Logger, Millis, Noise, Origin, Span};
pub use read::entries::EntryText;
pub use read::input::{ByteSource, Input, Member};
pub use read::refusal::Refusal;
pub use text::{Text, collapse, shorten};

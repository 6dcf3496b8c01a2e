//! Reads Terraform and OpenTofu debug logs, and says what failed, why, and which lines prove it.
//!
//! ```text
//! bytes → input → lines → entries → extract → analysis → findings → report, export, the page
//! ```
//!
//! Open each file as an [`Input`], give it to a [`Reader`], and finish to get a [`Log`]. Its `runs`
//! hold the [`model`]; text is read again from the file when wanted. Nothing here knows a browser or
//! a file system, and all text from a log must pass `Log::door` before anyone sees it.

#![forbid(unsafe_code)]

mod analysis;
pub mod body;
pub mod compare;
mod entries;
pub mod export;
mod extract;
mod findings;
mod input;
pub mod limits;
mod lines;
mod log;
pub mod model;
pub mod order;
mod owners;
pub mod query;
mod reader;
pub mod redact;
mod refusal;
pub mod report;
pub mod summary;
mod text;
pub mod timing;
pub mod traffic;
pub mod words;

pub use entries::{Entry, EntryId, EntryKind, EntryText, Level, Millis, Noise, Origin, Span};
pub use extract::Logger;
pub use findings::{UNEXPLAINED, finding_kinds};
pub use input::{ByteSource, Input, Member};
pub use log::{Lines, Log, Source};
pub use owners::Owner;
pub use reader::{Progress, Reader};
pub use refusal::Refusal;
pub use text::{Text, collapse, shorten};

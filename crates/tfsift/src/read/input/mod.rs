//! From a file's bytes to UTF-8 text that can be read again by range.

mod archive;
mod blocks;
mod bomb;
mod decode;
mod file;
mod growing;
mod kept;
mod sniff;
mod source;
mod utf16;

pub use archive::Member;
#[cfg(not(target_family = "wasm"))]
pub(crate) use blocks::Block;
pub(crate) use blocks::Unpacked;
pub use file::Input;
pub(crate) use growing::GrowingText;
pub(crate) use sniff::refuse_other_text;
pub use source::ByteSource;

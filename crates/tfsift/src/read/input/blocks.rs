//! Gathers a source's text into blocks, and keeps it where the file itself cannot give it again.

use std::io::{self, Read, Write};
use std::sync::Arc;

use super::kept::KeptText;
use super::source::ByteSource;
use crate::read::limits;
use crate::read::notice::FormNotice;
use crate::read::refusal::Refusal;
use crate::threads::HandOver;

/// Each block wakes the other thread, which is slow. With one thread, fitting the cache matters more.
pub(super) const BLOCK_BYTES: usize = KeptText::BLOCK * if cfg!(target_family = "wasm") { 1 } else { 4 };

#[derive(Default)]
pub(crate) struct Block {
    pub text: Vec<u8>,
    /// How much of the file, as it is stored, has been read.
    pub position: u64,
}

pub(crate) struct Unpacked {
    /// Where the text can be read again.
    pub text: Arc<dyn ByteSource>,
    /// The memory that this takes.
    pub kept_bytes: u64,
    /// Why unpacking stopped before the end.
    pub damage: Option<String>,
    pub notices: Vec<FormNotice>,
}

pub(super) struct BlockWriter<'a> {
    block: Block,
    pub kept: Option<KeptText>,
    hand_over: HandOver<'a, Block>,
    position: &'a dyn Fn() -> u64,
}

impl<'a> BlockWriter<'a> {
    pub fn new(keeps_text: bool, hand_over: HandOver<'a, Block>, position: &'a dyn Fn() -> u64) -> Self {
        Self { block: Block::default(), kept: keeps_text.then(KeptText::default), hand_over, position }
    }

    /// As `io::copy`, but straight into the blocks.
    pub fn read_all(&mut self, text: &mut dyn Read) -> io::Result<()> {
        loop {
            self.block.text.reserve(BLOCK_BYTES);
            if text.take(BLOCK_BYTES as u64).read_to_end(&mut self.block.text)? < BLOCK_BYTES {
                return Ok(());
            }
            self.end_block()?;
        }
    }

    /// Only the last block may be ended before it is full.
    pub fn end_block(&mut self) -> io::Result<()> {
        if let Some(kept) = &mut self.kept {
            for part in self.block.text.chunks(KeptText::BLOCK) {
                kept.push(part);
            }
            if kept.memory() > limits::KEPT_BYTES {
                return Err(io::Error::other(Refusal::TooLargeUnpacked));
            }
        }
        self.block.position = (self.position)();
        let wants_more = (self.hand_over)(&mut self.block);
        self.block.text.clear();
        if wants_more { Ok(()) } else { Err(io::ErrorKind::BrokenPipe.into()) }
    }
}

impl Write for BlockWriter<'_> {
    fn write(&mut self, text: &[u8]) -> io::Result<usize> {
        let count = text.len().min(BLOCK_BYTES - self.block.text.len());
        self.block.text.extend_from_slice(&text[..count]);
        if self.block.text.len() == BLOCK_BYTES {
            self.end_block()?;
        }
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

//! A source's whole text, block by block.

use std::io::Read;
use std::sync::Arc;

use super::ahead::{self, HandOver};
use super::kept::KeptText;
use super::{ByteSource, Input};
use crate::{Refusal, limits};

/// Each block wakes the other thread, which is dear. With one thread, the processor's cache counts for more.
const BLOCK_BYTES: usize = KeptText::BLOCK * if cfg!(target_family = "wasm") { 1 } else { 4 };

#[derive(Default)]
pub(crate) struct Block {
    pub text: Vec<u8>,
    /// How much of the file, as it is stored, has been read.
    pub position: u64,
}

pub(crate) struct Unpacked {
    /// Where the text can be read again.
    pub text: Arc<dyn ByteSource>,
    /// Why unpacking stopped before the end.
    pub damage: Option<String>,
}

impl Input {
    /// Without `keeps_text`, what needed unpacking cannot be read again.
    pub(crate) fn blocks(
        &self,
        keeps_text: bool,
        take: impl FnMut(&Block) -> Result<(), Refusal>,
    ) -> Result<Unpacked, Refusal> {
        ahead::overlap(|hand_over| self.fill(keeps_text, hand_over), take)?
    }

    fn fill(&self, keeps_text: bool, hand_over: HandOver<Block>) -> Result<Unpacked, Refusal> {
        let (mut kept, mut block) = (KeptText::default(), Block::default());
        let damage = self.with_text(|text, position| {
            loop {
                // A buffer that has been round once is full already, and is not zeroed again.
                block.text.resize(BLOCK_BYTES, 0);
                let (length, error) = fill_from(text, &mut block.text);
                block.text.truncate(length);
                block.position = position();
                if keeps_text && !self.is_plain() {
                    block.text.chunks(KeptText::BLOCK).for_each(|part| kept.push(part));
                }
                if kept.memory() > limits::KEPT_BYTES {
                    return Err(Refusal::TooLargeUnpacked);
                }
                if !hand_over(&mut block) || length < BLOCK_BYTES {
                    return Ok(error);
                }
            }
        })?;
        match damage {
            Some(error) if self.is_plain() => Err(error.into()),
            _ if self.is_plain() => Ok(Unpacked { text: self.bytes.clone(), damage: None }),
            _ => Ok(Unpacked { text: Arc::new(kept), damage: damage.map(|error| error.to_string()) }),
        }
    }
}

/// As `read_exact`, but what came before an end or an error counts.
fn fill_from(text: &mut dyn Read, buffer: &mut [u8]) -> (usize, Option<std::io::Error>) {
    let mut length = 0;
    while length < buffer.len() {
        match text.read(&mut buffer[length..]) {
            Ok(0) => break,
            Ok(count) => length += count,
            Err(error) => return (length, Some(error)),
        }
    }
    (length, None)
}

//! Unpacks gzip and zstd, and decodes UTF-16.

use std::io::{self, BufRead, BufReader, Read};
use std::rc::Rc;

use bstr::ByteSlice;
use ruzstd::decoding::BlockDecodingStrategy::UptoBlocks;
use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{FrameDecoder, StreamingDecoder};

use super::bomb::{Guarded, Meter};
use super::sniff::{self, Packing};
use super::utf16::ToUtf8;
use crate::read::limits;
use crate::read::refusal::Refusal;

pub(super) fn decode<'a>(
    mut packed: Box<dyn BufRead + 'a>,
    depth: usize,
    meter: &Rc<Meter>,
) -> Result<Box<dyn Read + 'a>, Refusal> {
    if depth > limits::ARCHIVE_DEPTH {
        return Err(Refusal::TooDeep);
    }
    let head = read_head(&mut packed, sniff::MAGIC)?;
    let packing = sniff::packing(&head)?;
    let is_plan = head.contains_str("tfplan");
    let whole = io::Cursor::new(head).chain(packed);
    let unpacked: Box<dyn Read> = match packing {
        Packing::None => return decode_text(whole),
        Packing::Gzip => Box::new(flate2::bufread::MultiGzDecoder::new(whole)),
        Packing::Zstd => Box::new(ZstdFrames::new(whole)),
        Packing::Zip if is_plan => return Err(Refusal::PlanFile),
        Packing::Zip => {
            return Err(Refusal::bad_archive("it holds a zip archive; unpack the outer one first"));
        }
    };
    decode(Box::new(BufReader::new(Guarded::new(unpacked, meter))), depth + 1, meter)
}

fn decode_text<'a>(bytes: impl Read + 'a) -> Result<Box<dyn Read + 'a>, Refusal> {
    let mut text = ToUtf8::new(bytes);
    let head = read_head(&mut text, sniff::HEAD)?;
    let has_bare_returns = sniff::has_bare_returns(&head);
    let whole = io::Cursor::new(head).chain(text);
    Ok(if has_bare_returns { Box::new(BareReturns(whole)) } else { Box::new(whole) })
}

fn read_head(file: &mut impl Read, length: usize) -> Result<Vec<u8>, Refusal> {
    let mut head = Vec::new();
    match file.take(length as u64).read_to_end(&mut head) {
        Ok(_) => Ok(head),
        Err(error) => Err(error.downcast().unwrap_or_else(Refusal::bad_archive)),
    }
}

struct BareReturns<R>(R);

impl<R: Read> Read for BareReturns<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        for byte in buffer[..count].iter_mut().filter(|byte| **byte == b'\r') {
            *byte = b'\n';
        }
        Ok(count)
    }
}

/// Reads every frame of a zstd file, where `ruzstd` by itself stops after the first.
struct ZstdFrames<R> {
    packed: R,
    frame: FrameDecoder,
    in_frame: bool,
    /// It is reported once the text before it has been read.
    damage: Option<io::Error>,
}

impl<R: BufRead> ZstdFrames<R> {
    fn new(packed: R) -> Self {
        Self { packed, frame: FrameDecoder::new(), in_frame: false, damage: None }
    }
}

impl<R: BufRead> Read for ZstdFrames<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            if self.in_frame {
                while self.frame.can_collect() == 0 && !self.frame.is_finished() {
                    if let Err(error) = self.frame.decode_blocks(&mut self.packed, UptoBlocks(1)) {
                        // The decoder holds megabytes back until its frame ends, so it is given an end.
                        const EMPTY_LAST_BLOCK_AND_CHECKSUM: &[u8] = &[1, 0, 0, 0, 0, 0, 0];
                        let ended = self.frame.decode_blocks(EMPTY_LAST_BLOCK_AND_CHECKSUM, UptoBlocks(1));
                        ended.map_err(io::Error::other)?;
                        self.damage = Some(io::Error::other(error));
                    }
                }
                match self.frame.read(buffer)? {
                    0 if !buffer.is_empty() => self.in_frame = false,
                    count => return Ok(count),
                }
            }
            if let Some(damage) = self.damage.take() {
                return Err(damage);
            }
            if self.packed.fill_buf()?.is_empty() {
                return Ok(0);
            }
            match StreamingDecoder::new_with_decoder(&mut self.packed, &mut self.frame).map(drop) {
                Ok(()) => self.in_frame = true,
                Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                    length,
                    ..
                })) => drop(io::copy(&mut self.packed.by_ref().take(length.into()), &mut io::sink())?),
                Err(error) => return Err(io::Error::other(error)),
            }
        }
    }
}

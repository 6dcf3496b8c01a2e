//! The two ways to read a `File`: any range at once, or a long range as a stream.

use std::io;
use std::ops::Range;

use js_sys::Uint8Array;
use tfsift::ByteSource;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, File, FileReaderSync, ReadableStreamDefaultReader, ReadableStreamReadResult};

/// Small enough that what was copied is still in the processor's cache when it is parsed.
const PIECE_BYTES: u32 = 256 << 10;

fn io_error(error: JsValue) -> io::Error {
    io::Error::other(
        error.dyn_ref::<js_sys::Error>().map_or("no cause given".into(), |it| String::from(it.name())),
    )
}

fn slice(file: &File, range: Range<u64>) -> io::Result<Blob> {
    file.slice_with_f64_and_f64(range.start as f64, range.end as f64).map_err(io_error)
}

pub struct FileSource(pub File);

impl ByteSource for FileSource {
    fn size(&self) -> u64 {
        self.0.size() as u64
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let part = slice(&self.0, offset..offset + buffer.len() as u64)?;
        let bytes =
            FileReaderSync::new().and_then(|reader| reader.read_as_array_buffer(&part)).map_err(io_error)?;
        if bytes.byte_length() as usize != buffer.len() {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        Uint8Array::new(&bytes).copy_to(buffer);
        Ok(())
    }
}

/// The browser reads ahead while the last chunk is parsed. Readers that bring their own buffer overlap
/// less, and in Chromium sometimes never finish.
pub struct Stream {
    reader: ReadableStreamDefaultReader,
    left: u64,
    piece: Vec<u8>,
}

impl Stream {
    pub fn new(file: &File, range: Range<u64>) -> io::Result<Self> {
        let left = range.end - range.start;
        let reader = slice(file, range)?.stream().get_reader().unchecked_into();
        Ok(Self { reader, left, piece: vec![0; PIECE_BYTES as usize] })
    }

    pub fn is_done(&self) -> bool {
        self.left == 0
    }

    /// Hands over the next chunk, in pieces, each copied once into wasm memory.
    pub async fn next<E: From<io::Error>>(
        &mut self,
        mut take: impl FnMut(&[u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        let read: ReadableStreamReadResult =
            JsFuture::from(self.reader.read()).await.map_err(io_error)?.unchecked_into();
        let chunk: Uint8Array =
            read.get_value().dyn_into().map_err(|_| io::Error::from(io::ErrorKind::UnexpectedEof))?;
        let length = chunk.length();
        self.left = self.left.saturating_sub(length.into());
        for start in (0..length).step_by(PIECE_BYTES as usize) {
            let end = length.min(start + PIECE_BYTES);
            let piece = &mut self.piece[..(end - start) as usize];
            chunk.subarray(start, end).copy_to(piece);
            take(piece)?;
        }
        Ok(())
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        // Cancelling a stream that has failed is rejected, which must not look like a crash.
        let cancelled = JsFuture::from(self.reader.cancel());
        wasm_bindgen_futures::spawn_local(async { drop(cancelled.await) });
    }
}

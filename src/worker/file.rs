//! The two ways to read a `File`: any range at once, or a long range as a stream.

use std::io;
use std::ops::Range;

use js_sys::{ArrayBuffer, Object, Promise, Reflect, Uint8Array};
use tfsift::ByteSource;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, File, FileReaderSync, ReadableStreamByobReader, ReadableStreamReadResult};

use super::protocol::FILE_CHANGED;

const CHUNK_BYTES: u32 = 2 << 20;
/// Small enough that what was copied is still in the processor's cache when it is parsed.
const PIECE_BYTES: u32 = 256 << 10;

fn io_error(error: JsValue) -> io::Error {
    let name = error.dyn_ref::<js_sys::Error>().map_or("no cause given".into(), |it| String::from(it.name()));
    // Browsers differ in which of these they give, and a stream gives another than a read.
    let has_changed = ["NotReadableError", "NotFoundError", "AbortError", "TypeError"].contains(&&*name);
    io::Error::other(if has_changed { FILE_CHANGED.into() } else { name })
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

/// The browser reads ahead while the last chunk is parsed.
pub struct FileStream {
    /// Chromium collects a reader that only its own pending read refers to, and that read never ends.
    reader: Reader,
    /// Filled again and again. A new buffer for each chunk costs three times as much.
    buffer: ArrayBuffer,
    /// The bytes of the file that are still to come.
    rest: Range<u64>,
    piece: Vec<u8>,
}

#[wasm_bindgen]
extern "C" {
    /// A stream's reader of either kind. The default kind ignores the buffer and the options.
    type Reader;

    #[wasm_bindgen(method)]
    fn read(this: &Reader, into: &Uint8Array, options: &Object) -> Promise;

    #[wasm_bindgen(method)]
    fn cancel(this: &Reader) -> Promise;
}

impl FileStream {
    pub fn new(file: &File, range: Range<u64>) -> io::Result<Self> {
        let stream = slice(file, range.clone())?.stream();
        // Not every browser lets a Blob's reader bring its own buffer.
        let reader = ReadableStreamByobReader::new(&stream).map_or_else(|_| stream.get_reader(), Into::into);
        let (buffer, piece) = (ArrayBuffer::new(CHUNK_BYTES), vec![0; PIECE_BYTES as usize]);
        Ok(Self { reader: reader.unchecked_into(), buffer, rest: range, piece })
    }

    pub fn is_done(&self) -> bool {
        self.rest.is_empty()
    }

    pub fn rest(&self) -> Range<u64> {
        self.rest.clone()
    }

    /// Hands over the next chunk, in pieces, each copied once into wasm memory.
    pub async fn next<E: From<io::Error>>(
        &mut self,
        mut take: impl FnMut(&[u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        // Left to itself, a browser hands over whatever has come, and small reads cost more than their bytes.
        let least = (self.rest.end - self.rest.start).min(u64::from(CHUNK_BYTES / 2)) as u32;
        let options = Object::new();
        Reflect::set(&options, &"min".into(), &least.into()).map_err(io_error)?;
        let read = self.reader.read(&Uint8Array::new(&self.buffer), &options);
        let read: ReadableStreamReadResult = JsFuture::from(read).await.map_err(io_error)?.unchecked_into();
        let chunk = read.get_value().dyn_into::<Uint8Array>().ok().filter(|chunk| chunk.length() > 0);
        let chunk = chunk.ok_or(io::Error::from(io::ErrorKind::UnexpectedEof))?;
        let length = chunk.length();
        self.buffer = chunk.buffer();
        self.rest.start += u64::from(length);
        for start in (0..length).step_by(PIECE_BYTES as usize) {
            let end = length.min(start + PIECE_BYTES);
            let piece = &mut self.piece[..(end - start) as usize];
            chunk.subarray(start, end).copy_to(piece);
            take(piece)?;
        }
        Ok(())
    }
}

impl Drop for FileStream {
    fn drop(&mut self) {
        // Cancelling a stream that has failed is rejected, which must not look like a crash.
        let cancelled = JsFuture::from(self.reader.cancel());
        wasm_bindgen_futures::spawn_local(async { drop(cancelled.await) });
    }
}

//! Streams a file's bytes to a search, one turn at a time, so that hits show while it goes on.

use std::io;

use tfsift::Log;
use tfsift::explore::query::Search;
use web_sys::File;

use super::file::FileStream;
use super::port::Turn;

#[derive(Default)]
pub struct Feeder {
    /// By source, the file whose bytes are its text, where it needed no unpacking.
    plain_files: Vec<Option<File>>,
    /// The source that was being read when the last turn ended, and the rest of that read.
    stream: Option<(usize, FileStream)>,
}

impl Feeder {
    /// `files` are those that were read as they are, in order. An archive between them makes any number of sources.
    pub fn new(log: &Log, files: Vec<File>) -> Self {
        let mut files = files.into_iter();
        let plain_files = log.sources.iter().map(|source| {
            let is_it = |file: &File| file.name() == source.name && file.size() as u64 == source.size;
            let skipped = files.as_slice().iter().position(is_it).filter(|_| source.member.is_none())?;
            files.nth(skipped)
        });
        Self { plain_files: plain_files.collect(), stream: None }
    }

    /// Works for one turn. The very first hit ends it early.
    pub async fn advance(&mut self, log: &Log, search: &mut Search) -> io::Result<()> {
        let (turn, had_none) = (Turn::start(), search.hits().is_empty());
        while !(search.is_done() || turn.is_over() || had_none && !search.hits().is_empty()) {
            let Some((source, range)) = search.wanted(log) else {
                search.step(log)?;
                continue;
            };
            let Some(Some(file)) = self.plain_files.get(source) else {
                search.step(log)?;
                continue;
            };
            let mut stream = match self.stream.take() {
                Some((kept, stream)) if kept == source && stream.rest() == range => stream,
                _ => FileStream::new(file, range)?,
            };
            let push = |piece: &[u8]| {
                search.push(log, piece);
                io::Result::Ok(())
            };
            stream.next(push).await?;
            self.stream = (!stream.is_done()).then_some((source, stream));
        }
        Ok(())
    }
}

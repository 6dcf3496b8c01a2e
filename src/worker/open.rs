//! Reads the chosen files into a log.

use std::sync::Arc;

use tfsift::explore::query::{Query, Search};
use tfsift::text::words;
use tfsift::view::overview::Overview;
use tfsift::view::{Error, RunView};
use tfsift::{Input, Log, Reader, Refusal};
use web_sys::File;

use super::file::{FileSource, FileStream};
use super::port::Task;
use super::protocol::{Member, Progress};
use super::search::Feeder;

pub enum Reading {
    Done(Box<Log>, Feeder),
    NeedsMember(Vec<Member>),
}

pub async fn read(files: Vec<File>, members: Vec<Option<usize>>, task: &mut Task) -> Result<Reading, Error> {
    let refused = |file: &File, refusal: Refusal| match files.len() {
        1 => Error::Refused(refusal.to_string()),
        _ => Error::Refused(format!("{}: {refusal}", words::printable(&file.name()))),
    };
    let (mut reader, mut inputs, mut members) = (Reader::default(), Vec::new(), members.into_iter());
    for (number, file) in files.iter().enumerate() {
        let opened = Input::open(file.name(), Arc::new(FileSource(file.clone())));
        // With no other file to read, its refusal is the answer.
        let is_last_left = inputs.is_empty() && number + 1 == files.len();
        if !is_last_left && reader.leaves_out(&opened) {
            continue;
        }
        let mut input = opened.map_err(|it| refused(file, it))?;
        if input.members().len() > 1 {
            let Some(choice) = members.next() else { return Ok(Reading::NeedsMember(listed(&input))) };
            if let Some(number) = choice {
                let name = input.members()[number].name.clone();
                input.choose(&name).map_err(|it| refused(file, it))?;
            }
        }
        inputs.push((file, input));
    }

    let total = files.iter().map(|file| file.size() as u64).sum();
    let (mut plain_files, mut before) = (Vec::new(), 0);
    for (file, input) in inputs {
        let refused = |refusal| refused(file, refusal);
        let overall =
            |it: tfsift::Progress| Progress { done: before + it.bytes, total, entries: Some(it.entries) };
        if input.is_plain() {
            plain_files.push(file.clone());
            let mut stream = FileStream::new(file, 0..file.size() as u64).map_err(|it| refused(it.into()))?;
            while !stream.is_done() {
                make_room();
                stream.next(|piece| reader.push(piece)).await.map_err(refused)?;
                task.check_in(overall(reader.progress())).await?;
            }
            reader.end(input).map_err(refused)?;
        } else {
            let on_progress = |progress| {
                make_room();
                task.report(overall(progress));
            };
            reader.read(input, on_progress).map_err(refused)?;
        }
        before += file.size() as u64;
    }
    make_room();
    let log = Box::new(reader.finish());
    let feeder = Feeder::new(&log, plain_files);
    Ok(Reading::Done(log, feeder))
}

/// The allocator asks the browser for 64 kB at a time, and each time is slow. What is freed stays with it.
fn make_room() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(4 << 20)));
}

fn listed(input: &Input) -> Vec<Member> {
    /// A log shows what it is at once. To tell that a member is none, all of it has to be read.
    const MOST_BYTES_READ: u64 = 128 << 20;
    let mut read = 0;
    let members = input.members().iter().map(|member| {
        let holds_log = (read < MOST_BYTES_READ).then(|| input.holds_log(member));
        if holds_log == Some(false) {
            read += member.size;
        }
        Member { name: words::printable(&member.name), size: member.size, holds_log }
    });
    members.collect()
}

/// Opens a file, perhaps searches it, and throws the result away, so that the code is compiled before it is needed.
pub async fn rehearse(file: &File, query: Option<&Query>) {
    if let Ok(Reading::Done(log, mut feeder)) = read(vec![file.clone()], Vec::new(), &mut Task::new(0)).await
    {
        Overview::of(&RunView::new(&log, 0));
        if let Some(query) = query {
            _ = feeder.advance(&log, &mut Search::entries(&log, query, None)).await;
        }
    }
}

//! Writes the capture, on a thread of its own, so that a slow or full disk never holds up the command.

use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};
use std::{mem, panic, thread};

use bstr::ByteSlice;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use tfsift::read::capture::{Kind, Line};

use super::spool::Spool;
use super::{platform, say, store};

/// How often the log is copied while the console is silent.
const TICK: Duration = Duration::from_millis(50);

/// An unfinished line is taken for a prompt after this long.
const PROMPT_AFTER: Duration = Duration::from_millis(150);

/// The log stops before it takes the last of a disk, which Terraform needs for its state.
const RESERVE: u64 = 256 << 20;

const THREAD: &str = "recorder";

pub struct Event {
    kind: Kind,
    time: Timestamp,
    bytes: Vec<u8>,
}

#[derive(Clone)]
pub struct Events(Sender<Event>);

impl Events {
    /// For `Out` and `Err`, any part of the stream. For the others, one line.
    pub fn send(&self, kind: Kind, bytes: &[u8]) {
        let _ = self.0.send(Event { kind, time: Timestamp::now(), bytes: bytes.to_vec() });
    }
}

pub struct Recording {
    pub events: Events,
    stopped: Receiver<()>,
}

impl Recording {
    /// Returns once everything has been written.
    pub fn end(self, exit: String) {
        self.events.send(Kind::Exit, exit.as_bytes());
        let _ = self.stopped.recv();
    }
}

/// The start of a console line whose end has not come.
struct Unfinished {
    kind: Kind,
    bytes: Vec<u8>,
    time: Timestamp,
    /// When it last grew, until it has been looked at.
    grew: Option<Instant>,
}

pub struct Recorder {
    file: File,
    path: PathBuf,
    process: String,
    zone: TimeZone,
    spool: Option<Spool>,
    unfinished_log: Vec<u8>,
    unfinished_console: [Unfinished; 2],
    /// Whole lines. They go out in one write, so that lines of parallel processes never mix.
    batch: Vec<u8>,
    /// The space to leave free on the capture's disk and on the spool's.
    reserves: [u64; 2],
    is_log_stopped: bool,
    /// A write failed, and may have left part of a line.
    is_torn: bool,
}

impl Recorder {
    pub fn new(file: File, path: PathBuf, process: String) -> Self {
        let unfinished = |kind| Unfinished { kind, bytes: Vec::new(), time: Timestamp::MIN, grew: None };
        Self {
            file,
            path,
            process,
            // Terraform logs in local time.
            zone: TimeZone::system(),
            spool: None,
            unfinished_log: Vec::new(),
            unfinished_console: [unfinished(Kind::Out), unfinished(Kind::Err)],
            batch: Vec::new(),
            reserves: [0; 2],
            is_log_stopped: false,
            is_torn: false,
        }
    }

    pub fn with(mut self, kind: Kind, text: &str) -> Self {
        self.line(kind, Timestamp::now(), text.as_bytes());
        self
    }

    pub fn copy_from(&mut self, spool: Spool) {
        self.spool = Some(spool);
        // A disk that was nearly full to begin with still has room for a small log.
        self.reserves = self.free_space().map(|free| free.map_or(0, |free| RESERVE.min(free / 2)));
    }

    pub fn stop_log(&mut self, why: &str) {
        if !mem::replace(&mut self.is_log_stopped, true) {
            self.line(Kind::Gap, Timestamp::now(), why.as_bytes());
            say(&format!("the log in {} stops here ({why}). The command goes on.", self.path.display()));
        }
    }

    pub fn start(mut self) -> io::Result<Recording> {
        let (events, inbox) = mpsc::channel();
        let (stop, stopped) = mpsc::channel();
        survive_panic(stop.clone());
        self.flush();
        thread::Builder::new().name(THREAD.into()).spawn(move || {
            self.run(&inbox);
            let _ = stop.send(());
        })?;
        Ok(Recording { events: Events(events), stopped })
    }

    fn run(mut self, inbox: &Receiver<Event>) {
        loop {
            let event = inbox.recv_timeout(TICK);
            // What Terraform logged before it printed something must come before it in the file.
            self.copy_log();
            match event {
                Ok(Event { kind: kind @ (Kind::Out | Kind::Err), time, bytes }) => {
                    self.console(usize::from(kind == Kind::Err), time, &bytes);
                }
                Ok(Event { kind: Kind::Exit, time, bytes }) => return self.end(time, &bytes),
                Ok(Event { kind, time, bytes }) => self.line(kind, time, &bytes),
                Err(RecvTimeoutError::Timeout) => self.note_prompts(),
                Err(RecvTimeoutError::Disconnected) => return,
            }
            self.flush();
        }
    }

    fn end(&mut self, time: Timestamp, exit: &[u8]) {
        let text = mem::take(&mut self.unfinished_log);
        if !text.is_empty() && !self.is_log_stopped {
            Line { process: self.process.as_bytes(), kind: Kind::Log, text: &text }
                .write(None, &mut self.batch);
        }
        for stream in 0..2 {
            if !plain(&self.unfinished_console[stream].bytes).is_empty() {
                self.console(stream, time, b"\n");
            }
        }
        self.flush();
        self.line(Kind::Exit, time, exit);
        // Parallel units share the file, so its last lines may be another's exit.
        if self.write_batch().is_err() && self.process.is_empty() {
            self.line(Kind::Gap, time, b"there was no room for it");
            self.line(Kind::Exit, time, exit);
            if store::make_room(&self.path, self.batch.len() as u64).is_ok() {
                self.is_torn = false;
                self.flush();
            }
        }
    }

    fn copy_log(&mut self) {
        // Only what is there now, or a busy log would keep the console waiting for ever.
        let mut unread = self.spool.as_mut().map_or(0, Spool::unread);
        while unread > 0 {
            let mut room = self.free_space().into_iter().zip(self.reserves);
            if room.any(|(free, reserve)| free.is_some_and(|free| free < reserve)) {
                self.stop_log("the disk is nearly full");
            }
            let Some(spool) = &mut self.spool else { return };
            if self.is_log_stopped && spool.own_path.is_none() {
                return spool.empty();
            }
            let before = self.unfinished_log.len();
            match spool.read(&mut self.unfinished_log) {
                0 => return,
                length => unread = unread.saturating_sub(length),
            }
            let Some(last) = self.unfinished_log[before..].rfind_byte(b'\n') else { continue };
            if !self.is_log_stopped {
                for text in self.unfinished_log[..before + last].split_str("\n") {
                    Line { process: self.process.as_bytes(), kind: Kind::Log, text }
                        .write(None, &mut self.batch);
                }
            }
            self.unfinished_log.drain(..=before + last);
            self.flush();
        }
    }

    fn free_space(&self) -> [Option<u64>; 2] {
        [platform::free_space(&self.file), self.spool.as_ref().and_then(Spool::free_space)]
    }

    fn console(&mut self, stream: usize, time: Timestamp, bytes: &[u8]) {
        for part in bytes.split_inclusive(|&byte| byte == b'\n') {
            let unfinished = &mut self.unfinished_console[stream];
            unfinished.bytes.extend(part);
            (unfinished.time, unfinished.grew) = (time, Some(Instant::now()));
            if part.ends_with(b"\n") {
                let (kind, text) = (unfinished.kind, plain(&mem::take(&mut unfinished.bytes)));
                self.line(kind, time, &text);
            }
        }
    }

    /// Other unfinished lines wait for their end, since a secret that is cut in two cannot be masked.
    fn note_prompts(&mut self) {
        for stream in 0..2 {
            let unfinished = &mut self.unfinished_console[stream];
            if unfinished.grew.take_if(|grew| grew.elapsed() >= PROMPT_AFTER).is_none() {
                continue;
            }
            let (time, text) = (unfinished.time, plain(&unfinished.bytes));
            if ["Enter a value:", "(y/n)", "?"].iter().any(|end| text.trim_ascii_end().ends_with_str(end)) {
                unfinished.bytes.clear();
                self.line(Kind::Ask, time, text.trim_ascii_end());
            }
        }
    }

    fn line(&mut self, kind: Kind, time: Timestamp, text: &[u8]) {
        let time = time.to_zoned_datetime(self.zone.clone()).strftime("%Y-%m-%dT%H:%M:%S%.3f%z").to_string();
        Line { process: self.process.as_bytes(), kind, text }.write(Some(&time), &mut self.batch);
    }

    fn flush(&mut self) {
        if let Err(error) = self.write_batch() {
            self.stop_log(&error.to_string());
        }
    }

    fn write_batch(&mut self) -> io::Result<()> {
        if self.batch.is_empty() {
            return Ok(());
        }
        if self.is_torn {
            self.batch.insert(0, b'\n');
        }
        let written = self.file.write_all(&self.batch);
        self.batch.clear();
        self.is_torn = written.is_err();
        written
    }
}

/// Without colour, and without the line's end.
fn plain(line: &[u8]) -> Vec<u8> {
    let mut plain = anstream::adapter::strip_bytes(line).into_vec();
    while plain.pop_if(|last| matches!(last, b'\n' | b'\r')).is_some() {}
    plain
}

/// A panic aborts the process, which would lose the command's exit code. So this thread only stops.
fn survive_panic(stop: Sender<()>) {
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        report(info);
        if thread::current().name() == Some(THREAD) {
            let _ = stop.send(());
            loop {
                thread::park();
            }
        }
    }));
}

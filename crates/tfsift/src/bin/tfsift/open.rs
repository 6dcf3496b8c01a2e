//! Opens the files that a command names.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use tfsift::read::limits;
use tfsift::{ByteSource, Input, Log, Reader, Refusal};

use crate::Failure;

#[derive(clap::Args)]
pub struct Source {
    /// The log: text, a CSV or JSON export, .gz, .zst or .zip. `-` is standard input
    pub log: PathBuf,
    /// The same run's console output, which has the full errors and each resource's end
    #[arg(long, value_name = "FILE")]
    pub console: Option<PathBuf>,
    /// The one file to read from a .zip [default: all that hold Terraform output]
    #[arg(long, value_name = "NAME")]
    pub member: Option<String>,
    /// Print secrets as they are in the log
    #[arg(long)]
    pub show_secrets: bool,
}

impl Source {
    pub fn open(&self) -> Result<Log, Failure> {
        self.open_with(Reader::default(), &[])
    }

    pub fn open_with(&self, mut reader: Reader, more: &[PathBuf]) -> Result<Log, Failure> {
        read(&mut reader, &self.log, self.member.as_deref(), false)?;
        for path in self.console.iter().chain(more) {
            read(&mut reader, path, None, true)?;
        }
        let log = reader.finish();
        log.masker.show_secrets(self.show_secrets);
        Ok(log)
    }
}

/// The run that `--run` names, counting from 1, or else the one that the page would open.
pub fn choose_run(log: &Log, asked: Option<usize>) -> Result<usize, Failure> {
    match asked {
        None => Ok(log.main_run()),
        Some(run) if (1..=log.runs.len()).contains(&run) => Ok(run - 1),
        Some(run) => Err(Failure::Usage(format!("there is no run {run}: this log has {}", log.runs.len()))),
    }
}

/// A file that `is_extra` is left out, and not refused, if it holds no Terraform output.
fn read(reader: &mut Reader, path: &Path, member: Option<&str>, is_extra: bool) -> Result<(), Failure> {
    const QUIET: Duration = Duration::from_millis(500);
    let name = path.display().to_string();
    let mut read = || {
        let file = OpenFile::new(path)?;
        let (size, began, mut bar) = (file.size, Instant::now(), None);
        let opened = Input::open(&name, Arc::new(file));
        if is_extra && reader.leaves_out(&opened) {
            return Ok(());
        }
        let mut input = opened?;
        member.map_or(Ok(()), |member| input.choose(member))?;
        reader.read(input, |progress| {
            if began.elapsed() > QUIET {
                bar.get_or_insert_with(|| progress_bar(size)).set_position(progress.bytes);
            }
        })
    };
    read().map_err(|refusal| Failure::Refused { name: name.clone(), refusal })
}

/// It draws on standard error, and only if that is a terminal.
fn progress_bar(size: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("Reading {wide_bar} {bytes} of {total_bytes}")
        .expect("a valid template");
    ProgressBar::new(size).with_style(style).with_finish(ProgressFinish::AndClear)
}

pub struct OpenFile {
    file: Mutex<File>,
    size: u64,
}

impl OpenFile {
    pub fn new(path: &Path) -> Result<Self, Refusal> {
        if path.is_dir() {
            return Err(Refusal::Folder);
        }
        let file = match path.to_str() {
            Some("-") => spool(io::stdin().lock())?,
            _ => {
                let file = File::open(path).map_err(Refusal::Unopened)?;
                if file.metadata()?.is_file() { file } else { spool(file)? }
            }
        };
        Ok(Self { size: file.metadata()?.len(), file: file.into() })
    }
}

/// A pipe cannot be read twice, so it is copied to a file that has no name and only we can read.
fn spool(pipe: impl Read) -> io::Result<File> {
    let mut file = tempfile::tempfile()?;
    io::copy(&mut pipe.take(limits::FILE_BYTES + 1), &mut file)?;
    Ok(file)
}

impl ByteSource for OpenFile {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let mut file = self.file.lock().expect("no read has panicked");
        file.seek(SeekFrom::Start(offset))?;
        file.read_exact(buffer)
    }
}

//! Where captures are kept, and for how long.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{env, process};

use bstr::ByteSlice;
use tfsift::read::capture::{Kind, Line};

use super::{platform, say};

/// How many captures are kept, the new one included.
const KEPT: usize = 5;

/// A capture with no end is taken for a run in progress until it has been still this long.
const ABANDONED_AFTER: Duration = Duration::from_secs(24 * 60 * 60);

/// Creates the capture, and returns its absolute path.
pub fn create(asked: Option<&Path>, name: &str) -> io::Result<(PathBuf, File)> {
    if let Some(asked) = asked {
        match replace(asked) {
            Ok(created) => return Ok(created),
            Err(error) => say(&format!("cannot write {}: {error}", asked.display())),
        }
    }
    let now = jiff::Timestamp::now().strftime("%Y%m%dT%H%M%SZ");
    let name = format!("{now}-{name}-{}.log", process::id());
    let mut created = Err(io::ErrorKind::NotFound.into());
    for folder in folders() {
        created = platform::create_private_folder(&folder).and_then(|()| {
            remove_old(&folder);
            create_new(folder.join(&name))
        });
        if created.is_ok() {
            break;
        }
    }
    created
}

fn replace(path: &Path) -> io::Result<(PathBuf, File)> {
    let path = std::path::absolute(path)?;
    match path.metadata() {
        Ok(found) if platform::is_device(&found) => {
            return Ok((path.clone(), File::options().append(true).open(path)?));
        }
        Ok(found) if !found.is_file() => return Err(io::Error::other("it is not a file")),
        _ => {}
    }
    // A new file, because others may be able to read the old one, or have it open.
    if path.symlink_metadata().is_ok() {
        fs::remove_file(&path)?;
    }
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    create_new(path)
}

fn create_new(path: PathBuf) -> io::Result<(PathBuf, File)> {
    let file = platform::private_file().append(true).create_new(true).open(&path)?;
    Ok((path, file))
}

/// Cuts whole lines off the end of a capture that cannot grow, so that `bytes` more fit.
pub fn make_room(path: &Path, bytes: u64) -> io::Result<()> {
    const LOOK_BACK: u64 = 1 << 20;
    let mut file = File::options().read(true).write(true).open(path)?;
    let end = file.metadata()?.len().saturating_sub(bytes);
    let start = file.seek(SeekFrom::Start(end.saturating_sub(LOOK_BACK)))?;
    let mut kept = Vec::new();
    (&file).take(end - start).read_to_end(&mut kept)?;
    let last = kept.rfind_byte(b'\n').ok_or(io::ErrorKind::StorageFull)?;
    file.set_len(start + last as u64 + 1)
}

/// The places to try, best first.
fn folders() -> Vec<PathBuf> {
    let variable = |name| env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    let state = if cfg!(windows) {
        variable("LOCALAPPDATA")
    } else {
        variable("XDG_STATE_HOME").or_else(|| Some(variable("HOME")?.join(".local/state")))
    };
    // A runner empties this folder after each job, so the next job cannot read the secrets.
    let of_job = variable("RUNNER_TEMP").filter(|_| super::github::is_running());
    let mut folders: Vec<_> = [of_job, state].into_iter().flatten().map(|it| it.join("tfsift")).collect();
    folders.push(env::temp_dir().join(platform::temporary_folder_name()));
    // Some CI systems put the home folder inside the checkout, where a log could be committed.
    let here = env::current_dir().unwrap_or_default();
    let tree = here.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(&here);
    folders.sort_by_key(|folder| folder.starts_with(tree));
    folders
}

/// With the time at which each was last written, oldest first.
fn captures_in(folder: &Path) -> Vec<(SystemTime, PathBuf)> {
    let mut captures: Vec<_> = (fs::read_dir(folder).into_iter().flatten().flatten())
        .filter(|entry| is_our_name(&entry.file_name().to_string_lossy()))
        .filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry.path())))
        .collect();
    captures.sort();
    captures
}

pub fn latest_capture() -> Option<PathBuf> {
    Some(folders().iter().flat_map(|folder| captures_in(folder)).max()?.1)
}

fn remove_old(folder: &Path) {
    for (changed, path) in captures_in(folder).iter().rev().skip(KEPT - 1) {
        if has_ended(path).unwrap_or(false) || changed.elapsed().is_ok_and(|age| age > ABANDONED_AFTER) {
            let _ = fs::remove_file(path);
        }
    }
}

/// A capture that someone has renamed is theirs to keep.
fn is_our_name(name: &str) -> bool {
    let Some((time, rest)) = name.split_once('-') else { return false };
    let id = rest.strip_suffix(".log").and_then(|rest| rest.rsplit('-').next());
    jiff::civil::DateTime::strptime("%Y%m%dT%H%M%SZ", time).is_ok()
        && id.is_some_and(|id| id.parse::<u32>().is_ok())
}

fn has_ended(path: &Path) -> io::Result<bool> {
    let (mut file, mut tail) = (File::open(path)?, Vec::new());
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(4096)))?;
    file.read_to_end(&mut tail)?;
    Ok(tail.lines().filter_map(Line::parse).any(|line| line.kind == Kind::Exit && line.process.is_empty()))
}

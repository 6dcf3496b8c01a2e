//! A container runtime's log file, in which `P` marks a part of a line and `F` its last part.
//!
//! CRI-O and Podman cut wherever a read of the pipe ends, which can be inside a header or a secret.

use std::io::{self, BufRead, Write};

use super::lines::{self, Sample};
use crate::read::limits;
use crate::read::lines::stamp::Stamp;
use crate::text::Scan;

struct Part<'a> {
    /// The time and the stream.
    prefix: &'a [u8],
    is_error: bool,
    is_last: bool,
    text: &'a [u8],
}

fn part(line: &[u8]) -> Option<Part<'_>> {
    let (_, _, after_time) = Stamp::parse(line)?;
    let in_error = after_time.after(" stderr ");
    let rest = in_error.or_else(|| after_time.after(" stdout "))?;
    let [flag @ (b'P' | b'F'), b' ', text @ ..] = rest else { return None };
    let prefix = &line[..line.len() - rest.len()];
    Some(Part { prefix, is_error: in_error.is_some(), is_last: *flag == b'F', text })
}

pub(super) fn detect(sample: Sample) -> bool {
    let mut lines = sample.whole_lines().peekable();
    lines.peek().is_some_and(|first| part(first).is_some()) && lines.filter_map(part).any(|it| !it.is_last)
}

pub(super) fn join(file: &mut dyn BufRead, log: &mut dyn Write) -> io::Result<()> {
    // The other stream's lines can come between two parts.
    let (mut line, mut unfinished) = (Vec::new(), [Vec::new(), Vec::new()]);
    while lines::read_line(file, &mut line)? {
        let Some(Part { prefix, is_error, is_last, text }) = part(line.before("\n").unwrap_or(&line)) else {
            log.write_all(&line)?;
            continue;
        };
        let joined = &mut unfinished[usize::from(is_error)];
        if joined.is_empty() {
            joined.extend([prefix, b"F "].concat());
        }
        joined.extend_from_slice(text);
        if is_last || joined.len() > limits::ENTRY_BYTES {
            end_line(joined, log)?;
        }
    }
    unfinished.iter_mut().filter(|rest| !rest.is_empty()).try_for_each(|rest| end_line(rest, log))
}

fn end_line(line: &mut Vec<u8>, log: &mut dyn Write) -> io::Result<()> {
    line.push(b'\n');
    log.write_all(line)?;
    line.clear();
    Ok(())
}

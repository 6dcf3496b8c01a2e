//! Plain lines that are newest first, as `logcli query` and `journalctl -r` print them.

use std::io::{self, BufRead, Read, Write};

use bstr::ByteSlice;

use super::lines::Sample;
use crate::read::entries::recognise;
use crate::read::limits;
use crate::read::refusal::Refusal;

const SAMPLED_LINES: usize = 2000;
const FEWEST_STEPS: usize = 5;
/// Core's and a provider's lines can cross, so a few steps go against the log's direction.
const MAJORITY: usize = 4;

pub(super) fn detect(sample: Sample) -> bool {
    let stamps = sample.whole_lines().take(SAMPLED_LINES).filter_map(recognise::entry_time);
    let times: Vec<_> = stamps.map(|stamp| (stamp.parts(), stamp.millis)).collect();
    let back = times.windows(2).filter(|pair| pair[1] < pair[0]).count();
    let forward = times.windows(2).filter(|pair| pair[1] > pair[0]).count();
    back >= FEWEST_STEPS && back > forward * MAJORITY
}

pub(super) fn reverse(file: &mut dyn BufRead, log: &mut dyn Write) -> io::Result<()> {
    let mut text = Vec::new();
    let read = file.take(limits::REORDERED_BYTES + 1).read_to_end(&mut text);
    if text.len() as u64 > limits::REORDERED_BYTES {
        return Err(io::Error::other(Refusal::TooLargeReordered));
    }
    for line in text.lines_with_terminator().rev() {
        log.write_all(line)?;
        if !line.ends_with(b"\n") {
            log.write_all(b"\n")?;
        }
    }
    read.map(drop)
}

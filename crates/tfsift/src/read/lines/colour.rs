//! Removes colour codes, whole or as pasting leaves them, and the no-break spaces that pasting adds.

use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::Regex;

use crate::text::Scan;

const ESCAPE: u8 = 0x1b;
const BELL: u8 = 0x07;
/// Longer than any colour code.
const LONGEST_CODE: usize = 48;

#[derive(Clone, Default)]
pub(crate) struct Cleaner {
    uncoloured: Vec<u8>,
    unmangled: Vec<u8>,
}

impl Cleaner {
    pub fn clean<'a>(&'a mut self, mut line: &'a [u8], needs_cleaning: bool) -> &'a [u8] {
        if needs_cleaning {
            strip(line, &mut self.uncoloured);
            line = &self.uncoloured;
        }
        line = line.after("\u{feff}").unwrap_or(line);
        // In JSON a code is an escape, which decoding must see first.
        if !line.starts_with(b"{\"") && strip_mangled(line, &mut self.unmangled) {
            &self.unmangled
        } else {
            line
        }
    }
}

/// Whether a line has the code that clears it, as spinners and progress bars send.
pub(crate) fn erases_line(line: &[u8]) -> bool {
    memchr::memchr_iter(ESCAPE, line).any(|at| line[at + 1..].starts_with_any(&["[K", "[0K", "[2K"]))
}

fn strip(line: &[u8], plain: &mut Vec<u8>) {
    // Colour is mostly in a prefix, so the tail of a long line is copied without a look.
    let coloured = memchr::memrchr2(ESCAPE, BELL, line).map_or(0, |at| line.len().min(at + LONGEST_CODE));
    plain.clear();
    // Buildkite ends its time codes with a bell, where a terminal would wait for another ending.
    for piece in line[..coloured].split(|&byte| byte == BELL) {
        for part in anstream::adapter::strip_bytes(piece) {
            plain.extend_from_slice(part);
        }
    }
    plain.extend_from_slice(&line[coloured..]);
    if memchr::memchr(0xa0, plain).is_some() {
        *plain = plain.replace("\u{a0}", " ");
    }
}

/// Removes codes whose escape byte was replaced or dropped. Returns whether there were any.
fn strip_mangled(line: &[u8], plain: &mut Vec<u8>) -> bool {
    static CODE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?:\^\[|\x{FFFD}|␛|←|\\e|\\033|\\x1[bB]|\\u001[bB])?\[[0-9]{1,2}(?:;[0-9]{1,3})*m([0-9]+s elapsed)?")
            .expect("a fixed, valid pattern")
    });
    // Every coloured line has a reset, which keeps `[5m elapsed]` in a plain line safe.
    if !line.has("[0m") {
        return false;
    }
    plain.clear();
    let mut from = 0;
    for code in CODE.captures_iter(line).filter(|code| code.get(1).is_none()) {
        plain.extend_from_slice(&line[from..code.get_match().start()]);
        from = code.get_match().end();
    }
    plain.extend_from_slice(&line[from..]);
    true
}

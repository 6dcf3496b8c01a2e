//! `user:password`, as a start-up script or cloud-init gives it to `chpasswd`.

use std::ops::Range;

use bstr::ByteSlice;

use super::names::{Doubt, Verdict, is_name_byte};
use super::{Search, value};
use crate::redact::Kind;
use crate::redact::escape::{self, letter};
use crate::text::Scan;

const LONGEST_COMMAND: usize = 300;
const LONGEST_LIST: usize = 8 << 10;
/// The lines from `chpasswd:` to the first user, with `expire` and `list` among them.
const LINES_BEFORE_LIST: usize = 4;

/// Where the user begins, and the password, of each pair in `line`.
fn pairs(text: &[u8], line: Range<usize>) -> impl Iterator<Item = (usize, Range<usize>)> {
    let (text, mut until) = (&text[..line.end], line.start);
    memchr::memchr_iter(b':', &text[line.clone()]).filter_map(move |colon| {
        let colon = Some(line.start + colon).filter(|&colon| colon >= until)?;
        let user = escape::word(&text[..colon], colon, 32, is_name_byte).start;
        let before = escape::previous(text, user);
        if !text[user].is_ascii_alphabetic() || !b" \t\n\"'".contains(&before) {
            return None;
        }
        let mut end = colon + 1;
        let ends =
            |byte: u8| byte < b' ' || byte == b'"' || byte == if before == b'\'' { before } else { b' ' };
        while let Some(next) = letter(text, end).filter(|next| next.is_encoded || !ends(next.byte)) {
            end = next.end;
        }
        until = end;
        let password = &text[colon + 1..end];
        let password = password.before(":").unwrap_or(password);
        (!password.is_empty() && !password.starts_with_any(&[" ", "//"]))
            .then(|| (user, colon + 1..colon + 1 + password.len()))
    })
}

impl Search<'_> {
    pub(super) fn chpasswd(&mut self, at: usize) {
        if at < self.chpasswd_until {
            return;
        }
        let (text, end) = (self.text, at + "chpasswd".len());
        let from = at.saturating_sub(LONGEST_COMMAND).max(self.chpasswd_until);
        self.chpasswd_until = end;
        let before =
            text[from..at].trim_end_with(|letter| letter.is_ascii_lowercase() || " /".contains(letter));
        if before.ends_with(b"|") {
            let line = escape::lines(text, from..at).last().unwrap_or(at..at);
            let command = text[line.clone()].rfind("echo ").or_else(|| text[line.clone()].rfind("printf "));
            self.take_pairs(line.start + command.unwrap_or(line.len())..at);
        } else if value::joint(text, end).is_some() || text[end..].starts_with(b" <<") {
            // Core may have put its prefix on each line, so a list ends at the first that has no pair.
            let mut is_listing = false;
            let lines = escape::lines(text, end..text.len().min(end + LONGEST_LIST));
            for (number, line) in lines.filter(|line| !line.is_empty()).enumerate() {
                let has_pairs = self.take_pairs(line.clone());
                if !has_pairs && (is_listing || number >= LINES_BEFORE_LIST) {
                    break;
                }
                (self.chpasswd_until, is_listing) = (line.end, is_listing || has_pairs);
            }
        }
    }

    /// Returns whether there were any.
    fn take_pairs(&mut self, line: Range<usize>) -> bool {
        let verdict = Verdict { kind: Kind::Password, doubt: Doubt::None };
        let mut has_pairs = false;
        for (user, password) in pairs(self.text, line) {
            self.take(password, verdict, Some(user));
            has_pairs = true;
        }
        has_pairs
    }
}

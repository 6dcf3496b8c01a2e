//! Secrets that look like nothing else: vendors' tokens, JWTs and private keys.

use std::ops::Range;
use std::sync::LazyLock;

use bstr::ByteSlice;

use super::vendors::{self, Tail, Tail::*};
use super::{Search, value};
use crate::secrets::escape::{self, letter};
use crate::secrets::{Kind, classify};
use crate::text::Scan;

/// The end of a run of letters, digits and `others`, any of which may be escaped.
fn run_end(text: &[u8], mut at: usize, others: &[u8]) -> usize {
    loop {
        at += text[at..].take_while(|byte| byte.is_ascii_alphanumeric()).0.len();
        match letter(text, at).filter(|next| others.contains(&next.byte)) {
            Some(next) => at = next.end,
            None => return at,
        }
    }
}

fn token(text: &[u8], at: usize, prefix: &str, tail: Tail) -> Option<Range<usize>> {
    let from = at + prefix.len();
    let at_least = |length: usize, others: &[u8]| {
        let rest = text[from..run_end(text, from, others)].trim_end_with(|letter| letter == '.');
        // `npm_config_registry` and `xapp-frontend` are names.
        let is_name = rest.iter().all(|&byte| byte.is_ascii_lowercase() || b"_-.".contains(&byte))
            && classify::is_wordy(rest);
        (rest.len() >= length && !is_name).then_some(from + rest.len())
    };
    let exactly = |length: usize, test: fn(&u8) -> bool| {
        let run = text[from..].head(length + 1).take_while(|byte| byte.is_ascii_alphanumeric()).0;
        (run.len() == length && run.iter().all(test)).then_some(from + length)
    };
    let end = match tail {
        Around(length) => {
            let word =
                escape::word(text, at, 100, |byte| byte.is_ascii_alphanumeric() || b"_-.~".contains(&byte));
            return Some(word).filter(|word| word.len() >= length);
        }
        Der => {
            let start = at.checked_sub("MII".len() + 3).filter(|&start| text[start..].starts_with(b"MII"))?;
            return Some(start..run_end(text, at, b"+/="));
        }
        _ if escape::previous(text, at).is_ascii_alphanumeric() => return None,
        Capitals(length) => exactly(length, |byte| !byte.is_ascii_lowercase())?,
        Hex(length) => exactly(length, u8::is_ascii_hexdigit)?,
        Word(length) => at_least(length, b"_-")?,
        Dotted(length) => at_least(length, b"_-.")?,
        Base64(length) => at_least(length, b"_-+/=")?,
        // One dot is enough, since the line may have been cut.
        Jwt => at_least(24, b"_-.").filter(|&end| text[at..end].contains(&b'.'))?,
    };
    Some(at..end)
}

/// The base64 at the end of one line of a PEM block, behind whatever prefix the line has.
pub(in crate::secrets) fn pem_line(line: &[u8]) -> Option<Range<usize>> {
    let said = line.split_once_str("\",\"@module\"").map_or(line, |(message, _)| message).trim_ascii_end();
    let said = said.before("\u{1b}[0m").unwrap_or(said);
    let is_part = |byte: u8| byte.is_ascii_alphanumeric() || b"+/=%\\".contains(&byte);
    let run = escape::word(said, said.len(), usize::MAX, is_part);
    let is_whole = matches!(
        &said[..run.start],
        [] | [.., b':' | b'|' | b'+' | b'-' | b']' | b'Z' | b' ' | b'm' | 0x82, b' ']
            | [b' ']
            | [.., b'\t' | b'm']
            | [.., b':', b'"']
    );
    let bytes = &said[run.clone()];
    let is_key = is_whole
        && bytes.len() >= 4
        && (bytes.len() >= 40 || bytes.ends_with(b"=") || classify::is_random(bytes));
    is_key.then_some(run)
}

impl Search<'_> {
    pub(super) fn shape(&mut self, at: usize, number: u8) {
        static SHAPES: LazyLock<Vec<(&str, Tail, Kind)>> = LazyLock::new(|| vendors::shapes().collect());
        let (text, (prefix, tail, kind)) = (self.text, SHAPES[usize::from(number)]);
        if !text[at..].starts_with(prefix.as_bytes()) {
            return;
        }
        // A near miss may be long, and full of more prefixes.
        if self.near_miss.contains(&at) || prefix.starts_with("LS0t") && !wraps_private_key(&text[at..]) {
            return;
        }
        match token(text, at, prefix, tail) {
            Some(range) => self.push(range, kind, true, None),
            None if matches!(tail, Jwt | Word(_) | Dotted(_) | Base64(_)) => {
                self.near_miss = at + 1..run_end(text, at, b"_-")
            }
            None => {}
        }
    }

    /// A compressed body that Go printed with escapes. It can be unpacked, but not searched.
    pub(super) fn escaped_gzip(&mut self, at: usize) {
        let start = at - self.text[..at].iter().rev().take_while(|&&byte| byte == b'\\').count();
        let quote = (start.saturating_sub(8)..start)
            .find(|&quote| letter(self.text, quote).is_some_and(|it| it.byte == b'"' && it.end == start));
        let string = quote.and_then(|quote| value::quoted(self.text, quote));
        let end = string.map_or_else(|| escape::line_end(self.text, at), |string| string.inside.end);
        self.push(start..end, Kind::Unreadable, false, None);
    }

    /// A password's salt and hash as `crypt` writes them, if they begin with the `$` at `at`.
    pub(super) fn hash(&mut self, at: usize) {
        const SCHEMES: [&str; 9] = ["$1$", "$2a$", "$2b$", "$2y$", "$5$", "$6$", "$y$", "$apr1$", "$argon2"];
        const SHORTEST_HASH: usize = 22;
        let text = self.text;
        if at < self.hashed_until || !text[at..].starts_with_any(&SCHEMES) {
            return;
        }
        let end = run_end(text, at, if text[at..].starts_with(b"$argon2") { b"./$=,+" } else { b"./$=" });
        self.hashed_until = end;
        let hash = text[at..end].rsplit(|&byte| byte == b'$').next().unwrap_or_default();
        if hash.len() >= SHORTEST_HASH && !classify::is_wordy(hash) {
            self.push(at..end, Kind::Password, true, None);
        }
    }

    /// The body of a private key, line by line, so that each line keeps its prefix and its break.
    pub(super) fn pem(&mut self, at: usize) {
        const LONGEST_BLOCK: usize = 1 << 16;
        let Some((label, _)) = self.text[at..].after("-BEGIN").and_then(|rest| rest.head(60).cut("-----"))
        else {
            return;
        };
        if !["PRIVATE", "Static key", "PKCS12"].iter().any(|word| label.contains_str(word))
            || at < self.pem_until
        {
            return;
        }
        let start = at + "-BEGIN".len() + label.len() + "-----".len();
        let block = self.text[start..].head(LONGEST_BLOCK);
        let closed = block.find("-----END");
        self.pem_until = start + closed.unwrap_or(block.len());
        let mut other_lines = 0;
        for (number, line) in escape::lines(self.text, start..self.pem_until).enumerate() {
            let text = &self.text[line.clone()];
            // All on one line, with spaces or nothing for its breaks.
            let is_flat =
                number == 0 && text.iter().all(|&byte| classify::is_base64(byte) || b"= %".contains(&byte));
            let body = if is_flat {
                Some(text.len() - text.trim_ascii_start().len()..text.trim_ascii_end().len())
            } else {
                pem_line(text)
            };
            match body.filter(|body| !body.is_empty()) {
                Some(body) => {
                    let range = line.start + body.start..line.start + body.end;
                    self.push(
                        range.clone(),
                        Kind::PrivateKey,
                        range.len() >= classify::SHORTEST_SPREAD,
                        Some(range.start),
                    )
                }
                None if closed.is_none() && other_lines > 8 => return self.pem_until = line.start,
                None => other_lines += 1,
            }
        }
    }
}

/// Certificates are wrapped in base64 as often as keys are, and are public.
fn wraps_private_key(base64: &[u8]) -> bool {
    crate::secrets::spellings::from_base64(base64.head(48)).is_some_and(|start| start.contains_str("PRIVATE"))
}

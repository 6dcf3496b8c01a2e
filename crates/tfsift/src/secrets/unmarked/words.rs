//! Parts text into words, through any escapes. A word keeps the symbols that a password may have.

use std::ops::Range;

use wide::u8x16;

use crate::secrets::detect::names::is_name_byte;
use crate::secrets::escape::{self, letter};
use crate::secrets::randomness::PASSWORD_SYMBOLS;
use crate::text::Scan;

/// Calls `found` with each stretch between spaces, line breaks and double quotes that has two bytes or more.
pub(super) fn stretches(text: &[u8], mut found: impl FnMut(Range<usize>)) {
    let (blocks, tail) = text.as_chunks::<64>();
    let mut last = [b' '; 64];
    last[..tail.len()].copy_from_slice(tail);
    let (mut start, mut was_inside) = (0, 0);
    for (number, block) in blocks.iter().chain([&last]).enumerate() {
        let inside = !block.as_chunks::<16>().0.iter().rev().fold(0, |gaps, &bytes| {
            let is = |byte| u8x16::new(bytes).cmp_eq(u8x16::splat(byte));
            gaps << 16 | u64::from((is(b' ') | is(b'"') | is(b'\n')).move_mask() as u16)
        });
        let mut edges = inside ^ (inside << 1 | was_inside);
        was_inside = inside >> 63;
        while edges != 0 {
            let offset = edges.trailing_zeros();
            let at = number * 64 + offset as usize;
            if inside >> offset & 1 == 1 {
                start = at;
            } else if at - start > 1 {
                found(start..at);
            }
            edges &= edges - 1;
        }
    }
}

pub(super) struct Word {
    pub range: Range<usize>,
    /// It is a segment of a path or an ARN, or the host of a URL.
    pub is_in_path: bool,
}

/// Latin letters with accents are letters too.
fn is_letter_or_digit(text: &[u8], at: usize) -> bool {
    let is_accented = |at: usize| matches!(text.get(at), Some(0xc3..=0xc5));
    text[at].is_ascii_alphanumeric() || is_accented(at) || is_accented(at.wrapping_sub(1))
}

/// Calls `found` with each word of a stretch.
pub(super) fn each(text: &[u8], mut found: impl FnMut(Word)) {
    let head = text.head(512);
    let is_form = head.contains(&b'=') && head.contains(&b'&') || head.contains(&b'%');
    let (mut start, mut at) = (0, 0);
    let (mut before, mut slashes) = (b' ', 0);
    let mut is_arn = false;
    loop {
        at += (at..text.len()).take_while(|&at| is_letter_or_digit(text, at)).count();
        let next = letter(text, at);
        let (byte, end) = next.map_or((b' ', at), |next| (next.byte, next.end));
        let name_after = || text[end..].head(80).take_while(is_name_byte).0;
        let is_part = match byte {
            b'&' | b'?' => letter(text, end + name_after().len()).is_none_or(|sign| sign.byte != b'='),
            b'@' => !is_host(name_after(), text.get(end + name_after().len())),
            b'+' => !is_form || text[at] != b'+',
            0x80.. => text[at] == b'%',
            _ => is_name_byte(byte) || PASSWORD_SYMBOLS.contains(&byte),
        };
        if is_part {
            at = end;
            continue;
        }
        // Windows' paths have backslashes, which can read as escapes.
        let is_slash = matches!(byte, b'/' | b'\\') && next.is_some() && end < text.len();
        if start < at {
            // In `user/password` and `//user:password@host`, the password is no part of a path.
            let is_in_path = is_slash || matches!(before, b'/' | b'\\') && slashes > 1 || before == b'@';
            is_arn = is_arn && b":/".contains(&before) || &text[start..at] == b"arn";
            found(Word { range: start..at, is_in_path: is_in_path || is_arn });
        }
        if next.is_none() {
            return;
        }
        slashes = if is_slash { slashes + 1 + usize::from(start == at) } else { 0 };
        at = escape::after_colour(text, at).unwrap_or(end);
        (start, before) = (at, byte);
    }
}

/// Whether `name`, which follows an `@`, is a host or a version, and not the rest of a password.
fn is_host(name: &[u8], after: Option<&u8>) -> bool {
    let is_lower = !name.iter().any(u8::is_ascii_uppercase);
    is_lower
        && (name.iter().rev().skip(1).any(|&byte| byte == b'.')
            || matches!(after, Some(b':' | b'/' | b'(' | b'=')))
}

//! Reads a known value from one of its anchors, through escapes, colour codes and line breaks.

use std::ops::Range;

use bstr::ByteSlice;

use super::ANCHOR;
use crate::secrets::classify;
use crate::secrets::escape::{self, letter};
use crate::text::Scan;

/// Prefixes and headers between the two halves of a broken line.
const LONGEST_PREFIX: usize = 400;

/// Reports the `hidden` part of `pattern`, if the anchor at `at` is in it, as one range for each line.
/// Returns about how many steps that took.
pub(super) fn locate(
    text: &[u8],
    at: usize,
    pattern: &[u8],
    offset: usize,
    hidden: Range<usize>,
    takes_fragments: bool,
    mut found: impl FnMut(Range<usize>),
) -> usize {
    if let Some(start) = at.checked_sub(offset).filter(|&start| text[start..].starts_with(pattern)) {
        found(start + hidden.start..start + hidden.end);
        return pattern.len() / ANCHOR;
    }
    // How far the text agrees with the pattern byte for byte. Only an escape or a break excuses the rest.
    let (head, tail) = pattern.split_at(offset.min(pattern.len()));
    let left = text[..at].iter().rev().zip(head.iter().rev()).take_while(|(a, b)| a == b).count();
    let right = text[at..].iter().zip(tail).take_while(|(a, b)| a == b).count();
    let (start, end) = (at - left, at + right);
    // The `m` that ends a colour code can agree by chance.
    let ends_left = left == head.len()
        || (start..start + 2).any(|at| !escape::previous(text, at).is_ascii_alphanumeric());
    let may_go_on =
        |next: &u8| !next.is_ascii_alphanumeric() && (takes_fragments || b"\\%&+\"\r\n\x1b".contains(next));
    let ends_right = tail.get(right).is_none_or(|&wanted| wanted == b'\\')
        || text.get(end).is_none_or(may_go_on)
        || b"\\%&\"".contains(&text[end.max(1) - 1]);
    let is_escaped_anchor = right < ANCHOR;
    if !(is_escaped_anchor || ends_left && ends_right) {
        return end - start;
    }
    let earliest = at.saturating_sub(if left == offset { offset } else { LONGEST_PREFIX + 8 * offset });
    let may_be_second =
        |next: &u8| *next == pattern[1] || !next.is_ascii_alphanumeric() || pattern[1] == b'\\';
    let may_start = |&start: &usize| match text[start] {
        b'\\' | b'%' | b'&' | b'+' => true,
        first => first == pattern[0] && text.get(start + 1).is_some_and(may_be_second),
    };
    // A value that repeats itself would nearly match from each of these places.
    let most_steps = 4 * pattern.len() + 2 * (at - earliest) + 1;
    let mut steps = most_steps;
    let follow = |start| follow(text, start, pattern, &hidden, &mut steps).filter(|(_, end)| *end > at);
    if let Some((pieces, _)) = (earliest..=at).rev().filter(may_start).find_map(follow) {
        pieces.into_iter().for_each(found);
        return most_steps - steps;
    }
    // The rest of the token is on another line, or was cut off.
    let is_token = pattern.iter().all(|&byte| classify::is_base64(byte) || b".=~".contains(&byte));
    let is_cut = |byte: Option<u8>| byte.is_none_or(|byte| !classify::is_base64(byte));
    if takes_fragments
        && is_token
        && end - start >= 2 * ANCHOR
        && !classify::is_wordy(&text[start..end])
        && is_cut(Some(escape::previous(text, start)).filter(|_| left < head.len()))
        && is_cut(text.get(end).copied().filter(|_| right < tail.len()))
    {
        found(start..end);
    }
    most_steps
}

/// Reads `pattern` from `at` through escapes, colour codes and line breaks. Returns the hidden part, and the end.
fn follow(
    text: &[u8],
    mut at: usize,
    pattern: &[u8],
    hidden: &Range<usize>,
    steps: &mut usize,
) -> Option<(Vec<Range<usize>>, usize)> {
    let mut pieces: Vec<Range<usize>> = Vec::new();
    let mut number = 0;
    while let Some(&wanted) = pattern.get(number) {
        *steps = steps.checked_sub(1)?;
        // Layers of quoting add backslashes as they please, so those prove nothing.
        let is_optional = wanted == b'\\' && number > 0;
        let end = if is_optional { Some(at) } else { escape::spells(text, at, wanted) };
        let Some(end) = end else {
            let is_wrap = wanted == b' ' && matches!(text.get(at), Some(b'\n' | b'\r'));
            number += usize::from(is_wrap);
            at = escape::after_colour(text, at)
                .or_else(|| resume(text, at, &pattern[number..]))
                .filter(|_| number > 0)?;
            continue;
        };
        // CSV doubles a quote.
        let end = end
            + usize::from(
                wanted == b'"'
                    && text.get(end) == Some(&b'"')
                    && pattern.get(number + 1) != Some(&b'"')
                    && number + 1 < pattern.len(),
            );
        match pieces.last_mut() {
            _ if !hidden.contains(&number) => {}
            Some(piece) if piece.end == at => piece.end = end,
            _ => pieces.push(at..end),
        }
        (at, number) = (end, number + 1);
    }
    Some((pieces, at))
}

/// If the line ends at `at`, the place on the next where `rest` begins.
fn resume(text: &[u8], at: usize, rest: &[u8]) -> Option<usize> {
    let line_break = letter(text, at).filter(|next| matches!(next.byte, b'\n' | b'\r'))?;
    let start = letter(text, line_break.end)
        .filter(|next| line_break.byte == b'\r' && next.byte == b'\n')
        .unwrap_or(line_break)
        .end;
    let line = text[start..].head(LONGEST_PREFIX);
    let line = &line[..escape::line_end(line, 0)];
    let beginning = rest.head(ANCHOR);
    // A letter or two could be part of the next line's prefix.
    let stands_alone = |&place: &usize| {
        b" \t\n\"".contains(&escape::previous(text, place))
            && (beginning.len() == ANCHOR
                || !text
                    .get(place + beginning.len())
                    .is_some_and(|&next| classify::is_base64(next) || next == b':'))
    };
    line.find_iter(beginning).map(|found| start + found).find(stands_alone).filter(|_| !beginning.is_empty())
}

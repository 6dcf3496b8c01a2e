//! URLs that are credentials: whoever has one can post to a chat, page someone or start a job.
//! The host and the words of the path stay, so that one can tell what it was.

use std::ops::Range;

use bstr::ByteSlice;

use super::Search;
use crate::secrets::escape::{self, letter};
use crate::secrets::{Kind, classify};
use crate::text::Scan;

/// In a URL with one of these, the path after it is secret.
pub(super) const KEYWORDS: [&str; 16] = [
    "hook",
    "events.pagerduty.com",
    "events.eu.pagerduty.com",
    "api.telegram.org",
    "hc-ping.com",
    "nosnch.in",
    "cronitor.link",
    "heartbeat/",
    "alert.victorops.com",
    "/receiver/v1/",
    "/v1/input/",
    "maker.ifttt.com",
    "/integrations/v1/",
    "logs-01.loggly.com",
    "ntfy.sh",
    "/api/push/",
];

impl Search<'_> {
    pub(super) fn webhook(&mut self, at: usize) {
        let text = self.text;
        let is_part = |byte: u8| byte.is_ascii_alphanumeric() || b"._-/:\\".contains(&byte);
        let from = at.saturating_sub(200).max(self.webhook_until);
        if at >= self.webhook_until {
            let before =
                &text[at - text[from..at].iter().rev().take_while(|&&byte| is_part(byte)).count()..at];
            if before.contains_str("//") || before.contains_str("\\/\\/") || text[at..].starts_with(b"hooks.")
            {
                self.secret_path(at..text.len(), false);
            }
        }
    }

    /// Hides a URL's path from its first segment that is no word. `range` starts in the host or the path.
    /// If the URL `is_secret` for sure, and has only words, the last one goes.
    pub(super) fn secret_path(&mut self, range: Range<usize>, is_secret: bool) {
        let text = self.text.head(range.end.min(range.start + 2048));
        let is_part = |next: &escape::Letter| {
            classify::is_base64(next.byte)
                || b".:@=~".contains(&next.byte)
                || is_secret && next.byte > b' ' && next.byte != b'?'
        };
        let (mut at, mut segments) = (range.start, Vec::new());
        while let Some(next) = letter(text, at).filter(is_part) {
            match (next.byte, segments.last_mut()) {
                (b'/', _) => segments.push(next.end..next.end),
                (_, Some(segment)) => segment.end = next.end,
                _ => {}
            }
            at = next.end;
        }
        self.webhook_until = at;
        let end = range.start + text[range.start..at].trim_end_with(|letter| ".:/\\".contains(letter)).len();
        // At a host that only takes hooks, a short code is the key too. Elsewhere it is the id of a hook.
        let host = escape::word(text, range.start, 100, super::names::is_name_byte).start;
        let is_code = |segment: &[u8]| {
            text[..host].ends_with(b"//")
                && segment.len() >= 6
                && segment.iter().all(u8::is_ascii_alphanumeric)
                && segment.iter().any(u8::is_ascii_digit)
                && segment.after_shape("v9").is_none()
        };
        let is_key = |segment: &&Range<usize>| {
            let segment = &text[segment.start..segment.end];
            segment.len() >= 8 && !classify::is_wordy(segment) && !classify::is_placeholder(segment)
                || classify::is_uuid(segment)
                || is_code(segment)
        };
        let last = segments
            .iter()
            .rfind(|segment| !segment.is_empty() && is_secret && escape::previous(text, at) != b'?');
        if let Some(first) = segments.iter().find(is_key).or(last).filter(|first| first.start < end) {
            let spreads = !classify::is_wordy(&text[first.start..end]);
            self.push(first.start..end, Kind::Secret, spreads, None);
        }
    }
}

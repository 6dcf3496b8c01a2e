//! Tells Terraform's lines from other text, for the steps that must find them in an unknown form.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::console::{self, Console};
use super::header::{Header, time_and_level};
use super::{flattened, json};
use crate::read::lines::stamp::Stamp;
use crate::text::Scan;

pub(crate) fn has_header(line: &[u8]) -> bool {
    json::looks_like_record(line) || time_and_level(line).is_some()
}

#[inline(always)]
pub(super) fn header(line: &[u8]) -> Option<Header<'_>> {
    if json::looks_like_record(line) { json::header(line) } else { Header::parse(line) }
}

/// Whether a line with no wrapper is one that Terraform starts: an entry, or known console output.
pub(crate) fn is_terraform(line: &[u8]) -> bool {
    has_header(line)
        || console::read(line).is_some_and(|it| it.is_unmistakable() || it == Console::Diagnostic)
}

/// Whether a header or a typical console phrase stands anywhere in `text`.
pub(crate) fn has_terraform_phrase(text: &[u8]) -> bool {
    const PHRASES: [&str; 12] = [
        r":[0-9]{2}[0-9.Z+-]* \[(?:TRACE|DEBUG|INFO|WARN|ERROR)\]",
        r#""@level":"#,
        "╷",
        "Error: ",
        "Initializing (?:the backend|provider plugins|modules)",
        r": (?:Creating|Modifying|Destroying|Reading|Refreshing state)\.\.\.",
        ": (?:Still [a-z]+|[A-Za-z]+ complete after )",
        "(?:Apply|Destroy) complete!",
        "used the selected providers|will perform the following actions",
        r"Plan: [0-9]+ to |No changes\. ",
        "(?:tofu|terraform): TF_LOG: | STD(?:OUT|ERR) ",
        r" tf-path=| tfsift capture\|",
    ];
    static ANY: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(&PHRASES.join("|")).expect("a fixed, valid pattern"));
    ANY.is_match(text)
}

/// The time in the header that starts `line`.
pub(crate) fn header_time(line: &[u8]) -> Option<Stamp> {
    header(line)?.stamp
}

/// Whether `line` is a record of `TF_LOG=JSON` or `-json`.
pub(crate) fn is_json_entry(line: &[u8]) -> bool {
    json::looks_like_record(line) && json::header(line).is_some_and(|header| header.level.is_some())
}

/// `line` from its first entry on, without any prefix.
fn first_entry(line: &[u8]) -> Option<&[u8]> {
    let start = if has_header(line) { 0 } else { flattened::inner_starts(line).next()? };
    Some(&line[start..])
}

/// The time of the first entry that starts on `line`, behind any prefix.
pub(crate) fn entry_time(line: &[u8]) -> Option<Stamp> {
    header_time(first_entry(line)?)
}

/// The words of the first text entry that starts on `line`, behind any prefix.
pub(crate) fn entry_words(line: &[u8]) -> Option<&[u8]> {
    let length = Header::parse(first_entry(line)?)?.text().len();
    Some(&line[line.len() - length..])
}

/// Whether `line` is the entry that a run starts with.
pub(super) fn is_banner(line: &[u8]) -> bool {
    line.head(100).cut(" version: ").is_some() && header(line).is_some_and(|header| header.is_banner())
}

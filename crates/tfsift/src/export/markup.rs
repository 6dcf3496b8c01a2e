//! Puts log text into Markdown so that it stays text: no markup, no link and no mention of anyone.

use crate::text::collapse;
use crate::text::words::printable;

/// Markdown, HTML or GitHub would read something into a word with one of these.
fn is_live(word: &str) -> bool {
    let special = ['*', '_', '[', ']', '<', '>', '&', '|', '#', '~', '\\', '@', '$', '='];
    let is_emoji = word.matches(':').count() > 1;
    word.contains(special)
        || word.contains("://")
        || word.to_ascii_lowercase().contains("www.")
        || is_emoji
        || word.starts_with("--")
}

/// One line of prose in which backticks mark code. Any word that could be markup becomes code too.
pub(super) fn prose(text: &str) -> String {
    let text = printable(&collapse(text));
    let (mut line, mut is_in_code) = (String::with_capacity(text.len()), false);
    let mut write = |part: &str, is_code: bool| {
        if !part.is_empty() && std::mem::replace(&mut is_in_code, is_code) != is_code {
            line.push('`');
        }
        line.push_str(part);
    };
    for (number, part) in text.split('`').enumerate() {
        if number % 2 == 1 {
            write(part, true);
            continue;
        }
        for piece in part.split_inclusive(['“', '”']) {
            // A quoted message is code as a whole or not at all, so that it can be read and searched for.
            if let Some(message) = piece.strip_suffix('”') {
                write(message, message.split(' ').any(is_live));
                write("”", false);
                continue;
            }
            for spaced in piece.split_inclusive(' ') {
                let word = spaced.trim_end_matches([' ', '.', ',', ';', '“']);
                write(word, is_live(word));
                write(&spaced[word.len()..], false);
            }
        }
    }
    line + if is_in_code { "`" } else { "" }
}

/// A fenced block, whose fence is longer than any run of backticks in it.
pub(super) fn block(text: &str) -> String {
    let longest = text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}text\n{}\n{fence}", printable(text.replace("\r\n", "\n").trim_end()))
}

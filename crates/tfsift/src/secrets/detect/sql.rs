//! Passwords in SQL statements that no `PASSWORD` comes just before.

use bstr::ByteSlice;

use super::names::{Rule, Test};
use super::{Search, shell, value};
use crate::secrets::Kind;
use crate::secrets::escape::{self, letter};
use crate::text::Scan;

pub(super) const KEYWORDS: [&str; 3] = ["identified by", "identified with", "password for"];
const PASSWORD: Rule = Rule { kind: Kind::Password, test: Test::Any };

impl Search<'_> {
    /// `IDENTIFIED BY 'x'`, `IDENTIFIED WITH plugin BY 'x'`, `SET PASSWORD FOR 'ann'@'%' = 'x'`
    pub(super) fn sql(&mut self, at: usize) {
        let text = self.text;
        let clause = text[at..].head(120).first_line().to_ascii_lowercase();
        let is_statement = text[at.saturating_sub(4)..at].eq_ignore_ascii_case(b"set ");
        if clause.starts_with(b"p") && !is_statement {
            return;
        }
        let signs: &[&str] = if clause.starts_with(b"p") { &["="] } else { &[" by ", " as "] };
        let Some(end) = signs.iter().filter_map(|sign| Some(clause.find(sign)? + sign.len())).min() else {
            return;
        };
        let start = escape::after_spaces(text, at + end);
        // Oracle takes a password with no quotes. In prose, such as "identified by its name", case tells.
        if !self.literal(start, PASSWORD) && !clause.starts_with(b"p") {
            let word = shell::command(text.head(start + 256), start).words.into_iter().next().unwrap_or(0..0);
            let word = word.start..word.start + text[word].trim_end_with(|letter| letter == ';').len();
            let is_keyword = text[word.clone()].starts_with_any(&["PASSWORD", "RANDOM", "VALUES"]);
            if !is_keyword {
                self.take(
                    word,
                    if text[at] == b'I' && text[at + 1] == b'D' {
                        PASSWORD
                    } else {
                        PASSWORD.requiring(Test::NotWords)
                    },
                    None,
                );
            }
        }
    }

    /// Takes the string at `at`, as SQL, a shell around SQL or prose quotes it. Returns whether there was one.
    pub(super) fn literal(&mut self, at: usize, rule: Rule) -> bool {
        let text = self.text;
        if let Some((inside, _)) = text[at..].after("$$").and_then(|rest| rest.head(256).cut("$$")) {
            self.take(at + 2..at + 2 + inside.len(), rule, None);
            return true;
        }
        // SQL's `N'x'` and `E'x'`, a function's bracket, and a shell's ways to put a quote inside quotes.
        let openings = ["N'", "E'", "('", "'\\''", "'\\\\''", "'\"'\"'", "'\\\"'\\\"'"];
        let skipped = openings
            .iter()
            .find(|opening| text[at..].starts_with(opening.as_bytes()))
            .map_or(0, |it| it.len() - 1);
        let is_doubled =
            text[at..].starts_with(b"''") && text.get(at + 2).is_some_and(u8::is_ascii_alphanumeric);
        let Some(mut string) = value::quoted(text, at + skipped + usize::from(is_doubled)) else {
            return false;
        };
        // SQL doubles a quote that is part of the string.
        while letter(text, string.end).is_some_and(|next| next.byte == b'\'')
            && text
                .get(string.end + 1)
                .is_some_and(|next| next.is_ascii_graphic() && !b"'\";:".contains(next))
            && let Some(more) = value::quoted(text, string.end)
        {
            (string.inside.end, string.end) = (more.inside.end, more.end);
        }
        self.take(string.inside, rule, None);
        true
    }
}

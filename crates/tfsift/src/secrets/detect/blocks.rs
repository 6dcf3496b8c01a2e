//! A named value of several strings or lines: a list, an object, a heredoc or a block.

use bstr::ByteSlice;

use super::names::{Rule, Test};
use super::{Reach, Search, value};
use crate::secrets::{Kind, classify, escape, public, randomness};
use crate::text::Scan;

impl Search<'_> {
    /// `"passwords": [{"name": "a", "value": "…"}]`, `api_keys = ["…"]`
    pub(super) fn container(&mut self, start: usize, rule: Rule) {
        if start < self.walked_until {
            return;
        }
        let text = self.within_reach(start);
        let rule = if rule.kind == Kind::Password { rule } else { rule.requiring(Test::NotWords) };
        self.walked_until = value::members(text, start, |member| {
            let name = &text[member.name.clone()];
            let is_item = name.is_empty() && member.level == 0;
            let is_value = is_item || classify::is_one_of(name, &["value", "old", "new"]);
            if is_value || !public::is_public_name(name) {
                let lead = if is_item { member.value.start } else { member.name.start };
                let test = match () {
                    _ if is_item => Test::NotWords,
                    _ if is_value => Test::Any,
                    _ => Test::Generated,
                };
                self.take(member.value, rule.requiring(test), Some(lead));
            }
        });
    }

    /// The lines of a heredoc, a YAML block or an hclog block, which are indented further than the name.
    pub(super) fn block(&mut self, name_start: usize, start: usize, rule: Rule) {
        if self.reach == Reach::Line || start < self.walked_until {
            return;
        }
        let text = self.text;
        let indent = text[..name_start].iter().rev().take_while(|byte| b" +-~\"".contains(byte)).count();
        let is_hclog = text[start] == b'\n';
        for line in escape::lines(text, start..text.len()).skip(1) {
            let (margin, rest) = text[line.clone()].take_while(|byte| b" |".contains(&byte));
            let sign = if rest.starts_with(b"+ ") || rest.starts_with(b"- ") { 2 } else { 0 };
            let is_inside = if is_hclog { margin.contains(&b'|') } else { margin.len() + sign > indent };
            if !rest.is_empty() && (!is_inside || rest.starts_with(b"EOT")) {
                break;
            }
            self.walked_until = line.end;
            let content = line.start + margin.len() + sign..line.end;
            // A script's lines are mostly ones that any script has. Its secrets are found by their own names.
            if rule.test <= Test::AnyHere && !rest.starts_with(b"-----") || classify::is_generated(rest) {
                self.take(content.clone(), rule, Some(content.start));
            }
        }
    }

    /// The rest of an XML element's text, if its line ends at `at`: the last word after each line's prefix.
    pub(super) fn further_lines(&mut self, at: usize, rule: Rule) {
        let text = self.text;
        if !matches!(text.get(at), Some(b'\n' | b'\r')) {
            return;
        }
        let Some((inside, [b'/', ..])) = text[at..].head(1 << 16).cut("<") else { return };
        for line in escape::lines(text, at..at + inside.len()) {
            let said = text[line.clone()].trim_ascii_end();
            let start = line.start + said.rfind_byteset(" \t").map_or(0, |space| space + 1);
            if !said.ends_with(b":") {
                self.take(start..line.start + said.len(), rule.requiring(Test::NotWords), Some(start));
            }
        }
    }
}

pub(super) fn starts_block(rest: &[u8]) -> bool {
    let mark = match rest.after("<<") {
        Some(heredoc) => {
            2 + heredoc.take_while(|byte| byte.is_ascii_uppercase() || b"-_'".contains(&byte)).0.len()
        }
        None if rest[0] == b'<' => return false,
        None => 1 + usize::from(matches!(rest.get(1), Some(b'-' | b'+'))),
    };
    value::ends_line(rest, mark) || rest[mark..].starts_with(b" #")
}

/// Whether the bracket at `start` opens a list or an object, and is not a password's first character.
pub(super) fn opens_container(text: &[u8], start: usize, rule: Rule, is_spaced: bool) -> bool {
    let word = text[start..].head(256).take_while(|byte| byte > b' ' && !b"\"'".contains(&byte)).0;
    let is_only_brackets = word.iter().all(|byte| b"[]{},\\".contains(byte)) || word[1..].starts_with(b"\\n");
    let is_header = matches!(rule.kind, Kind::Authorization | Kind::Cookie);
    match is_spaced {
        true => is_only_brackets || rule.kind != Kind::Password && !randomness::is_password_like(word),
        false => is_only_brackets && !is_header,
    }
}

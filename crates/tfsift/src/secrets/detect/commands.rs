//! Secrets on command lines: in a provisioner's command, a start-up script or a container's arguments.
//!
//! Long flags such as `--password` are found by their names. This knows the short flags and the positions.

use std::ops::Range;

use bstr::ByteSlice;

use super::names::{self, Rule, Test};
use super::programs::Argument::{self, *};
use super::programs::PROGRAMS;
use super::{Reach, Search, shell};
use crate::secrets::unmarked::{Standing, random};
use crate::secrets::{Kind, classify, escape};
use crate::text::Scan;

pub(super) const PASSWORD: Rule = Rule { kind: Kind::Password, test: Test::Any };
const SECRET: Rule = Rule { kind: Kind::Secret, test: Test::Any };

/// For these, `-p` is about files or projects.
const FILE_PROGRAMS: [&str; 7] = ["mkdir", "cp", "rmdir", "install", "compose", "mktemp", "cargo"];

#[derive(Clone, Copy)]
pub(in crate::secrets) enum Keyword {
    Program(u8),
    /// It may print a secret for the next command to read.
    Echo,
    HereString,
    /// Terraform quotes a provisioner's command after it.
    Provisioner,
}

pub(super) fn keywords() -> impl Iterator<Item = (&'static str, Keyword)> {
    let others = [
        ("echo ", Keyword::Echo),
        ("printf ", Keyword::Echo),
        ("<<<", Keyword::HereString),
        ("error running command", Keyword::Provisioner),
        ("executing: [", Keyword::Provisioner),
    ];
    PROGRAMS.iter().zip(0..).map(|((name, _), number)| (*name, Keyword::Program(number))).chain(others)
}

/// `$TOKEN`, `$(cat file)`, `%TOKEN%` or `@file`: the secret is elsewhere.
fn is_indirect(value: &[u8]) -> bool {
    let is_name =
        |name: &[u8]| name.iter().all(|&byte| byte.is_ascii_alphabetic() || b"_:./".contains(&byte));
    let is_cased =
        |name: &[u8]| name.iter().all(|byte| !byte.is_ascii_lowercase()) || classify::is_wordy(name);
    match value {
        [b'-'] | [b'$', b'0'..=b'9'] => true,
        [b'$', b'(', rest @ ..] => {
            classify::is_wordy(rest.take_while(|byte| byte.is_ascii_lowercase()).0)
                && rest.head(2).iter().all(u8::is_ascii_lowercase)
        }
        [b'%', name @ .., b'%'] | [b'$' | b'@', name @ ..] => is_name(name) && is_cased(name),
        _ => false,
    }
}

impl Search<'_> {
    pub(super) fn command(&mut self, at: usize, keyword: Keyword) {
        let text = self.text;
        match keyword {
            Keyword::Provisioner => self.provisioner(at),
            Keyword::HereString => self.here_string(at),
            Keyword::Echo => self.echo(at),
            Keyword::Program(number) => {
                let (name, arguments) = PROGRAMS[usize::from(number)];
                let start = at + usize::from(name.starts_with(' '));
                // Most of these words are in names such as `aws_mysql.main`, where no argument follows.
                let program = text[start..]
                    .head(40)
                    .take_while(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
                    .0;
                let rest = &text[start + program.len()..];
                let has_arguments = name.contains(" -")
                    || name.starts_with('-')
                    || rest.after(".exe").unwrap_or(rest).starts_with_any(&[" ", "\"", "\\\""]);
                let before = escape::previous(text, start);
                if has_arguments && !before.is_ascii_alphanumeric() && before != b'_' {
                    self.program(start, name, arguments);
                }
            }
        }
    }

    /// Commands can be inside commands, so text may be split more than once, but not without end.
    pub(super) fn split(&mut self, start: usize) -> Option<shell::Command> {
        if start < self.command_until && self.command_bytes > 4 * start + (1 << 16) {
            return None;
        }
        let command = shell::command(self.text, start);
        self.command_bytes += command.end - start;
        self.command_until = self.command_until.max(command.end);
        Some(command)
    }

    fn program(&mut self, start: usize, name: &str, arguments: &[Argument]) {
        let text = self.text;
        let Some(command) = self.split(start) else { return };
        let is_flag = name.trim_start().starts_with('-');
        // A flag that is the keyword itself speaks only for its own value.
        let words = match command.words.len() {
            count if is_flag => &command.words[..count.min(2)],
            count => &command.words[count.min(name.split_whitespace().count())..],
        };
        let is_positional = |word: &&Range<usize>| match &text[word.start..word.end] {
            [b'-', ..] => false,
            [b'/', rest @ ..] => !name.starts_with("net ") || rest.is_empty(),
            [b'0'..=b'9', b'>', ..] => false,
            _ => true,
        };
        let positions = || words.iter().filter(is_positional).cloned();
        for &argument in arguments {
            let (mut values, mut rule): (Vec<_>, _) = (Vec::new(), PASSWORD);
            match argument {
                Flag(flags) => values = flag_values(text, words, flags, true),
                Joined(flags) => values = flag_values(text, words, flags, false),
                Likely
                    if FILE_PROGRAMS
                        .iter()
                        .any(|program| text[..start].trim_ascii_end().ends_with(program.as_bytes())) => {}
                Likely => {
                    values = flag_values(text, words, "-p -P", true);
                    values.retain(|value| {
                        classify::may_be_password(&text[shell::unquoted(text, value.clone())])
                    });
                }
                Login(flags, sign) => {
                    values.extend(
                        flag_values(text, words, flags, true)
                            .into_iter()
                            .filter_map(|login| after(text, login, sign)),
                    );
                    // `docker run -u 1000:1000`, and `-passin env:NAME`.
                    values.retain(|value| {
                        !text[value.clone()].iter().all(u8::is_ascii_digit) || value.len() > 5
                    });
                    values.retain(|value| {
                        !text[value.start..].starts_with(b"//")
                            && !["env:", "file:"]
                                .iter()
                                .any(|source| text[..value.start].ends_with(source.as_bytes()))
                    });
                }
                Position(number) => {
                    values.extend(positions().nth(number).filter(|word| !is_pair(&text[word.clone()])))
                }
                Last(fewest) => values.extend(positions().skip(fewest - 1).last()),
                Pairs => {
                    values.extend(positions().filter_map(|pair| after(text, pair, b'=')));
                    // `vault write` sets options as often as secrets.
                    rule = if name.contains("write") { SECRET.requiring(Test::NotWords) } else { SECRET };
                }
                OracleLogin => {
                    let passwords = positions().take(2).filter_map(|login| after(text, login, b'/'));
                    values.extend(passwords.map(|rest| {
                        rest.start
                            ..text[rest.clone()].rfind_byte(b'@').map_or(rest.end, |sign| rest.start + sign)
                    }));
                }
            }
            for value in values {
                self.argument(start, value, rule);
            }
        }
    }

    pub(super) fn argument(&mut self, command_start: usize, word: Range<usize>, rule: Rule) {
        let value = shell::unquoted(self.text, word);
        if !is_indirect(&self.text[value.clone()]) {
            self.take(value.clone(), rule, Some(command_start.max(value.start.saturating_sub(40))));
        }
    }

    /// A provisioner runs any program, so whatever looks generated in its command or its error is hidden.
    fn provisioner(&mut self, at: usize) {
        const LONGEST: usize = 32 << 10;
        if at < self.provisioner_until {
            return;
        }
        let text = self.text.head(at + LONGEST);
        let is_one_line = self.reach == Reach::Line || text[at..].starts_with(b"Executing");
        let ends = ["\n╵", "\nError: ", "\nWarning: "].iter().filter_map(|end| text[at..].find(end));
        let end = if is_one_line {
            escape::line_end(text, at)
        } else {
            ends.min().map_or(text.len(), |end| at + end)
        };
        self.provisioner_until = end;
        self.random_strings(at..end, Kind::Argument);
    }

    pub(super) fn random_strings(&mut self, range: Range<usize>, kind: Kind) {
        let text = self.text;
        random::find(&text[range.clone()], &mut |string, standing| {
            let found = range.start + string.start..range.start + string.end;
            // A commit and an id are what the rest of the log is about.
            if standing != Standing::Harmless && !classify::is_id(&text[found.clone()]) {
                self.push(found.clone(), kind, true, Some(found.start));
            }
        });
    }
}

/// The value of each of the space-separated `flags`.
fn flag_values(text: &[u8], words: &[Range<usize>], flags: &str, may_follow: bool) -> Vec<Range<usize>> {
    let value = |(number, word): (usize, &Range<usize>)| {
        let said = &text[word.clone()];
        flags.split(' ').find_map(|flag| {
            // `curl -su ann:pass`
            let is_last_of_several = flag == "-u"
                && said.len() <= 6
                && said
                    .after("-")
                    .and_then(|rest| rest.before("u"))
                    .is_some_and(|rest| rest.iter().all(u8::is_ascii_alphabetic));
            match if is_last_of_several { &[] } else { said.after(flag)? } {
                [] => {
                    let next = words.get(number + 1).filter(|_| may_follow)?;
                    let said = &text[next.clone()];
                    let is_flag = said.starts_with(b"-") && classify::is_wordy(said);
                    (!is_flag).then(|| next.clone())
                }
                [b'=', rest @ ..] if flag.len() > 2 || may_follow => Some(word.end - rest.len()..word.end),
                rest if flag.len() == 2 && flag.starts_with('-') => {
                    // `-password` and `-path` are flags of their own.
                    let name = said.take_while(names::is_name_byte).0;
                    let is_long_flag =
                        may_follow && name.iter().all(|byte| byte.is_ascii_lowercase() || *byte == b'-');
                    (!is_long_flag || name.len() < said.len() && said[name.len()] != b'=')
                        .then(|| word.end - rest.len()..word.end)
                }
                _ => None,
            }
        })
    };
    words.iter().enumerate().filter_map(value).collect()
}

/// What follows the first `sign` in a word.
fn after(text: &[u8], word: Range<usize>, sign: u8) -> Option<Range<usize>> {
    let word = shell::unquoted(text, word);
    Some(word.start + text[word.clone()].find_byte(sign)? + 1..word.end)
}

fn is_pair(word: &[u8]) -> bool {
    word.cut("=").is_some_and(|(name, _)| name.len() > 2 && classify::is_wordy(name))
}

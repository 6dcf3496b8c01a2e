//! Secrets that a command reads from a pipe or a here-string.

use bstr::ByteSlice;

use super::commands::PASSWORD;
use super::{Search, shell};
use crate::secrets::escape;

/// A command with one of these in it reads a secret from its input, or a file so named holds one.
const SECRET_READERS: [&str; 18] = [
    "passw",
    "passphrase",
    "pgpass",
    "-stdin",
    "login",
    "secret",
    "token",
    "kinit",
    "cryptsetup",
    "sudo -s",
    "realm join",
    "adcli",
    "vault ",
    "keyring",
    ".key",
    "_key",
    "-key ",
    "credential",
];

fn reads_secret(command: &[u8]) -> bool {
    let command = command.to_ascii_lowercase();
    SECRET_READERS.iter().any(|word| command.contains_str(word))
}

impl Search<'_> {
    /// `echo X | docker login --password-stdin`, `echo X > token`
    pub(super) fn echo(&mut self, at: usize) {
        let text = self.text;
        let Some(echo) = self.split(at).filter(|echo| b"|>".contains(&echo.ending)) else { return };
        let line = escape::lines(text, echo.end..text.len().min(echo.end + 200)).next().unwrap_or(0..0);
        let reader = [";", "&&", "||", "': "]
            .iter()
            .fold(&text[line], |rest, end| rest.split_str(end).next().unwrap_or(rest));
        let mut words: Vec<_> = echo
            .words
            .into_iter()
            .skip(1)
            .skip_while(|word| text[word.clone()].starts_with(b"-") && word.len() <= 3)
            .collect();
        let is_format = text[at] == b'p' && words.len() > 1;
        if reader.contains_str("chpasswd") {
            // Pairs in one word keep their users. See `chpasswd`.
            let has_users = is_format && words.len() > 2;
            words = words
                .into_iter()
                .skip(if is_format { 1 + usize::from(has_users) } else { usize::MAX })
                .step_by(1 + usize::from(has_users))
                .collect();
        } else if is_format {
            words.remove(0);
        }
        if reads_secret(reader) {
            for word in words {
                for line in escape::lines(text, shell::unquoted(text, word)) {
                    self.argument(at, line, PASSWORD);
                }
            }
        }
    }

    /// `kinit ann <<< X`
    pub(super) fn here_string(&mut self, at: usize) {
        let before = &self.text[at.saturating_sub(120)..at];
        let reader = before.rsplit(|byte| b"\n;|&".contains(byte)).next().unwrap_or(before);
        if reads_secret(reader)
            && !reader.contains_str("chpasswd")
            && let Some(word) =
                self.split(at + "<<<".len()).and_then(|command| command.words.into_iter().next())
        {
            self.argument(at, word, PASSWORD);
        }
    }
}

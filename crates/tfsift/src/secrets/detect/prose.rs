//! Values that only a space or a word parts from their name: in sentences, SQL, `.netrc` and servers' settings.

use std::ops::Range;

use bstr::ByteSlice;

use super::names::{self, Test};
use super::{Search, value};
use crate::secrets::escape::{self, letter};
use crate::secrets::{Kind, classify};
use crate::text::Scan;

/// As in `var.db_password is "…"`.
const LINKS: [&str; 6] = ["is ", "is: ", "was ", "to ", "of ", "value "];

impl Search<'_> {
    pub(super) fn prose(&mut self, name: Range<usize>) {
        let text = self.text;
        self.two_word_name(name.clone());
        // `define('DB_PASSWORD', '…')`
        let comma = letter(text, name.end)
            .filter(|quote| value::is_quote(quote) && text.get(quote.end) == Some(&b','));
        let mut start = escape::after_spaces(text, comma.map_or(name.end, |quote| quote.end + 1));
        let is_call = text[start..].starts_with(b"('");
        if start == name.end && !is_call {
            return;
        }
        for _ in 0..2 {
            start += LINKS
                .iter()
                .find(|link| text[start..].starts_with(link.as_bytes()))
                .map_or(0, |link| link.len());
        }
        // Go prints a pair as `{userPassword [X]}`.
        start += usize::from(text[..name.start].ends_with(b"{") && text[start..].starts_with(b"["));
        let quote =
            letter(text, start + usize::from(text[start..].starts_with_any(&["N'", "E'", "('", "$$"])));
        let is_literal = quote.is_some_and(|quote| {
            value::is_quote(&quote) && !value::is_closing(text, quote.end) || text[start..].starts_with(b"$$")
        });
        let word = start..value::bare_end(text.head(start + 256), start, value::Ends::default());
        let word = start..start + text[word].trim_end_with(|letter| ".]}".contains(letter)).len();
        let is_setting = || is_setting(text, &name, word.end);
        let is_plain_word = text[word.clone()].iter().skip(1).all(u8::is_ascii_lowercase);
        if !is_literal && (comma.is_some() || is_plain_word && !is_setting()) {
            return;
        }
        let Some(rule) = names::rule_for(&text[name.clone()]) else { return };
        let is_password = rule.kind == Kind::Password && rule.test == Test::Any;
        let rule = match rule.kind {
            Kind::Authorization | Kind::Cookie => names::Rule { kind: Kind::Token, ..rule },
            _ => rule,
        };
        if is_literal {
            let is_variable = text[name.clone()].contains(&b'.') && text[..start].ends_with(b" is ");
            let is_sure = comma.is_none() && (is_password || is_variable);
            self.literal(start, if is_sure { rule } else { rule.requiring(Test::NotWords) });
        } else if is_setting() || is_password && classify::may_be_password(&text[word.clone()]) {
            self.take(word, rule, Some(name.start));
        } else if !classify::is_id(&text[word.clone()])
            || rule.test == Test::Any && word.len() > 12 && rule.kind == Kind::Token
        {
            self.take(word, rule.requiring(Test::Generated), None);
        }
    }

    /// Programs that print for people write `Secret ID = …`.
    fn two_word_name(&mut self, first: Range<usize>) {
        let text = self.text;
        let Some(rest) = text[first.end..].head(24).after(" ") else { return };
        let second = rest.take_while(|byte| byte.is_ascii_alphabetic()).0;
        let end = first.end + 1 + second.len();
        if second.first().is_some_and(u8::is_ascii_uppercase)
            && let Some(separator) = value::separator(text, end)
            && let Some(rule) = names::rule_for(&[&text[first.clone()], b"_", second].concat())
            // Before any other word, as in "Secret Manager: …", it is the start of a sentence.
            && (rule.test == Test::Any || second == b"ID")
        {
            self.field(first.start..end, separator, rule.requiring(Test::NotWords), None);
        }
    }

    /// Terraform shows the values in a failed expression: `var.licence is "…"`.
    pub(super) fn shown_value(&mut self, at: usize) {
        let text = self.text;
        let subject = text[..at].before("\x1b[0m").unwrap_or(&text[..at]);
        let name = escape::word(subject, subject.len(), 100, names::is_name_byte);
        if text[name.clone()].contains(&b'.')
            && !crate::secrets::public::is_public_name(&text[name])
            && let Some(string) = value::quoted(text.head(at + 4096), at + " is ".len())
        {
            self.random_strings(string.inside, Kind::Secret);
        }
    }
}

/// `login ann password X`, `configure set aws_secret_access_key X`, or `requirepass X` as a whole line.
fn is_setting(text: &[u8], name: &Range<usize>, value_end: usize) -> bool {
    let (before, name) = (&text[name.start.saturating_sub(120)..name.start], &text[name.clone()]);
    // The name can end a longer key, as in `npm config set //host/:_authToken X`.
    let before_key = before.trim_end_with(|letter| letter != ' ');
    match name {
        b"password" => before.contains_str("machine ") && before.contains_str("login "),
        b"requirepass" | b"masterauth" | b"rootpw" | b"bindpw" | b"auth_pass" => true,
        _ => {
            name.contains(&b'_')
                && ["set ", "setx ", "ENV "].iter().any(|verb| before_key.ends_with(verb.as_bytes()))
                && (value::ends_line(text, value_end)
                    || text[value_end..].starts_with_any(&[" -", " ;", " &", "'", "\"", ";"]))
        }
    }
}

//! Fields with bland names that another field, or the object around them, marks as secret.

use std::ops::Range;

use bstr::ByteSlice;

use super::names::{self, Rule, Test, is_name_byte};
use super::siblings::is_named_by_field;
use super::{Search, value};
use crate::secrets::{Kind, classify, escape};
use crate::text::Scan;

pub(super) const CERTAIN: Rule = Rule { kind: Kind::Secret, test: Test::Any };

#[derive(Clone, Copy)]
pub(in crate::secrets) enum Marker {
    /// The field `value` beside it is secret.
    Sibling,
    /// The same, if it is the id of a Key Vault secret.
    VaultId,
    /// The same, if it says `true` or is the field's type. As the name of an object, it marks all the strings in that.
    Flag,
    /// An object, all of whose strings are secret.
    Object,
    /// An object whose `data` is secret.
    Payload,
    /// A Kubernetes Secret's type, whose `data` may come before or after.
    Kubernetes,
    /// A JSON Web Key, which may have private members.
    KeySet,
    /// A Kubernetes Secret in YAML.
    Manifest,
    /// A resource in a state file whose `result` is secret.
    Generator,
}

pub(super) const MARKERS: &[(&str, Marker)] = &[
    ("secret", Marker::Flag),
    ("secure", Marker::Flag),
    ("masked", Marker::Flag),
    ("encrypted", Marker::Flag),
    ("concealed", Marker::Flag),
    ("kty\"", Marker::KeySet),
    ("kty\\", Marker::KeySet),
    ("protected_settings", Marker::Object),
    ("kind: secret", Marker::Manifest),
    ("securestring", Marker::Sibling),
    ("/secrets/", Marker::VaultId),
    ("keyname", Marker::Sibling),
    ("sensitive", Marker::Flag),
    ("securevalue", Marker::Sibling),
    ("stringdata", Marker::Object),
    ("protectedsettings", Marker::Object),
    ("payload", Marker::Payload),
    ("opaque", Marker::Kubernetes),
    ("v1.secret{", Marker::Kubernetes),
    ("kubernetes.io/tls", Marker::Kubernetes),
    ("dockerconfigjson", Marker::Kubernetes),
    ("random_password", Marker::Generator),
];

impl Search<'_> {
    pub(super) fn marker(&mut self, at: usize, marker: Marker) {
        let text = self.text;
        let word = escape::word(text, at, 40, is_name_byte);
        let separator = value::separator(text, word.end);
        match (marker, separator) {
            (Marker::Sibling, Some(separator)) if text[word.clone()].eq_ignore_ascii_case(b"securevalue") => {
                self.field(word, separator, CERTAIN, None)
            }
            (Marker::Sibling, Some(_)) => self.sibling(word.end, CERTAIN.requiring(Test::Generated)),
            (Marker::Sibling, None) if escape::previous(text, word.start) == b'"' => {
                self.sibling(word.end, CERTAIN)
            }
            (Marker::Flag, _) => self.flag_of_secret(word, separator),
            (Marker::KeySet, Some(_)) => self.web_key(at),
            (Marker::Manifest, _) => self.manifest(at),
            (Marker::VaultId, _) => {
                let url = text[at.saturating_sub(100)..at].rsplit_once_str("https://");
                let is_id = |before: &[u8]| {
                    before.trim_end_with(|letter| "\"\\: ".contains(letter)).ends_with(b"\"id")
                };
                if url.is_some_and(|(before, host)| is_id(before) && !host.contains(&b'/')) {
                    self.sibling(at, CERTAIN)
                }
            }
            (Marker::Object, Some(separator)) => {
                self.object(separator.end, |_| true);
                if let Some(string) = value::quoted(text, separator.end) {
                    self.take(string.inside, CERTAIN, None);
                }
            }
            (Marker::Payload, Some(separator)) => self.object(separator.end, |name| name == b"data"),
            (Marker::Kubernetes, _) => self.kubernetes_near(at),
            (Marker::Generator, None) if text[word.clone()] == *b"random_password" => {
                let after = self.within_reach(at)[at..].head(4096);
                if let Some(found) = after.find("instances").and(after.find("result")) {
                    self.named(at + found, CERTAIN)
                }
            }
            _ => {}
        }
    }

    fn flag_of_secret(&mut self, word: Range<usize>, separator: Option<value::Separator>) {
        const FLAGS: &str = "secret issecret sensitive issensitive secure secured issecure issecured masked \
            encrypted isencrypted concealed secrettext";
        const HOLDERS: &str = "setsensitive securejsondata sensitivebody sensitiveenvironment sensitiveenv \
            sensitivevariables secureenvironmentvariables secureparameters secureconfig secretvalues secretdata \
            secretenvironment secretenv secretvariables secretsettings";
        let text = self.text;
        let words = names::Words::of(names::last_part(&text[word.clone()]));
        let is_set = |separator: &value::Separator| {
            text[separator.end..]
                .trim_start_with(|letter| "\"\\".contains(letter))
                .starts_with_any(&["true", "True"])
        };
        let is_flag = match &separator {
            Some(separator) => is_set(separator),
            None => is_named_by_field(text, word.start),
        };
        if is_flag && classify::is_listed(words.letters(), FLAGS) {
            self.sibling(word.end, CERTAIN);
        } else if classify::is_listed(words.letters(), HOLDERS) && !text[word.end..].starts_with(b" element")
        {
            let start =
                separator.map_or_else(|| escape::after_spaces(text, word.end), |separator| separator.end);
            self.object(start, |name| !classify::is_listed(name, "name key type"));
        } else if text[word.start..].starts_with(b"Set_Sensitive element") {
            // Helm's provider prints each as `{"name" "type" "value"}`.
            let (line, mut last) = (&text[..escape::line_end(text.head(word.end + 4096), word.end)], None);
            if let Some(open) = line[word.end..].find_byte(b'{') {
                value::members(line, word.end + open, |member| last = Some(member.value));
            }
            if let Some(value) = last {
                self.take(value.clone(), CERTAIN, Some(word.start));
            }
        }
    }

    fn web_key(&mut self, at: usize) {
        let text = self.within_reach(at);
        let from = at.saturating_sub(8 << 10).max(self.key_set_until);
        if at >= from
            && let Some(open) =
                text[from..at].rfind_iter("{").find(|open| b"\"\\ \r\n".contains(&text[from + open + 1]))
        {
            self.key_set_until = value::members(text, from + open, |member| {
                if classify::is_listed(&text[member.name.clone()], "d p q dp dq qi k") {
                    self.take(
                        member.value,
                        Rule { kind: Kind::PrivateKey, test: Test::Any },
                        Some(member.name.start),
                    );
                }
            });
        }
    }

    /// Takes the field whose name is around `at`, whatever the name.
    fn named(&mut self, at: usize, rule: Rule) {
        let name = escape::word(self.text, at, 40, is_name_byte);
        if let Some(separator) = value::separator(self.text, name.end) {
            self.field(name.clone(), separator, rule, Some(name.start));
        }
    }

    /// Takes those strings of the object at `at` whose names are wanted.
    pub(super) fn object(&mut self, at: usize, is_wanted: impl Fn(&[u8]) -> bool) {
        let text = self.within_reach(at);
        let start = value::after_type(text, at.min(text.len()));
        if start >= self.walked_until && matches!(text.get(start), Some(b'{' | b'[')) {
            self.walked_until = value::members(text, start, |member| {
                if is_wanted(&text[member.name.clone()]) {
                    self.take(member.value, CERTAIN, Some(member.name.start));
                }
            });
        }
    }
}

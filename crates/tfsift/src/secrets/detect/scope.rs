//! Calls to secret stores, whose bodies have fields with bland names.

use bstr::ByteSlice;

use super::names::{self, Test};
use super::stores::CERTAIN;
use super::{Search, value};
use crate::model::Exchange;
use crate::secrets::{classify, public};
use crate::text::{Scan, finder};

/// What a call says about the bodies that it sends and gets.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(in crate::secrets) enum Scope {
    #[default]
    Ordinary,
    /// Each field called `value` holds a secret.
    Values,
    /// Each string that looks generated is one.
    Generated,
    /// Each string is one.
    Strings,
    /// A Kubernetes Secret, or a patch for one.
    Kubernetes,
}

impl Scope {
    pub fn of(exchange: &Exchange) -> Self {
        const AZURE_ACTIONS: [&str; 7] =
            ["keys", "key", "secrets", "credential", "credentials", "connectionstrings", "appsettings"];
        if let Some(operation) = &exchange.operation {
            let is_parameter = ["Parameter", "Parameters", "ParametersByPath", "ParameterHistory"]
                .iter()
                .any(|end| operation.ends_with(end))
                && operation.as_bytes().head(4).eq_ignore_ascii_case(b"ssm/");
            return if is_parameter || operation.as_bytes().has("ApiKey") {
                Self::Values
            } else {
                Self::Ordinary
            };
        }
        let path = exchange.path();
        let action = path.strip_suffix("/list").unwrap_or(path).as_bytes();
        let ends_in = |end: &&str| {
            action[action.len().saturating_sub(end.len())..].eq_ignore_ascii_case(end.as_bytes())
        };
        if exchange.provider.as_deref() == Some("vault") {
            let mount = path.split('/').nth(2).unwrap_or("");
            let is_store = path.as_bytes().has("/data/")
                || ["secret", "kv", "cubbyhole"].iter().any(|name| mount.contains(name));
            return match mount {
                "sys" | "auth" | "identity" => Self::Ordinary,
                _ if is_store && !path.as_bytes().has("/metadata/") && !path.ends_with("/config") => {
                    Self::Strings
                }
                _ => Self::Generated,
            };
        }
        match () {
            _ if path.starts_with("/api/v1/") && path.as_bytes().has("/secrets") => Self::Kubernetes,
            _ if path.starts_with("/secrets/") || path.starts_with("/deletedsecrets/") => Self::Values,
            _ if ends_in(&"/sharedkey") => Self::Values,
            _ if path.starts_with("/subscriptions/") && AZURE_ACTIONS.iter().any(ends_in) => Self::Generated,
            _ if path.starts_with("/subscriptions/") => Self::Ordinary,
            _ if path.as_bytes().has("/secrets")
                || path.as_bytes().has("/variables")
                || path.as_bytes().has("/apikeys") =>
            {
                Self::Values
            }
            _ if issues_credential(path) => Self::Generated,
            _ => Self::Ordinary,
        }
    }
}

/// `/user/tokens`, `/api_keys/7/rotate` and the like.
fn issues_credential(path: &str) -> bool {
    const ENDS: [&str; 6] = ["token", "key", "secret", "credential", "password", "passwd"];
    let is_named = |segment: &str| {
        let segment = segment.strip_suffix('s').unwrap_or(segment).as_bytes();
        ENDS.iter().any(|end| {
            segment[segment.len().saturating_sub(end.len())..].eq_ignore_ascii_case(end.as_bytes())
        })
    };
    path.rsplit('/').take(3).any(is_named)
}

impl Search<'_> {
    pub(super) fn scope(&mut self, scope: Scope) {
        const ENVELOPE: [&str; 14] = [
            "request_id",
            "lease_id",
            "mount_type",
            "created_time",
            "deletion_time",
            "errors",
            "warnings",
            "keys",
            "id",
            "name",
            "code",
            "message",
            "keyName",
            "etag",
        ];
        let text = self.text;
        let is_plain_parameter = || {
            [finder!("\"String\""), finder!("\"StringList\"")].iter().any(|kind| kind.find(text).is_some())
        };
        let rule = match scope {
            Scope::Ordinary => return,
            Scope::Values if is_plain_parameter() => CERTAIN.requiring(Test::Generated),
            Scope::Generated => CERTAIN.requiring(Test::Generated),
            Scope::Values | Scope::Strings | Scope::Kubernetes => CERTAIN,
        };
        if scope == Scope::Kubernetes {
            self.kubernetes(0..text.len());
        }
        let Some(start) = text.head(64).find_byteset("{[") else { return };
        value::members(text, start, |member| {
            let (name, value) = (&text[member.name.clone()], &text[member.value.clone()]);
            let is_value = name.eq_ignore_ascii_case(b"value") || name.ends_with(b"_value");
            let is_wanted = match scope {
                Scope::Values | Scope::Kubernetes => is_value,
                Scope::Generated if public::is_public_name(name) => false,
                _ => !classify::is_one_of(name, &ENVELOPE) && !value.starts_with(b"-----BEGIN CERT"),
            };
            let rule = if scope == Scope::Generated && (is_value || names::rule_for(name).is_some()) {
                CERTAIN.requiring(Test::NotWords)
            } else {
                rule
            };
            // A connection string keeps its host, once the key inside it has been found.
            let is_partly_hidden =
                || scope == Scope::Generated && value.contains(&b';') || classify::is_placeholder(value);
            if is_wanted && !is_partly_hidden() {
                self.take(member.value, rule, Some(member.name.start));
            }
        });
    }
}

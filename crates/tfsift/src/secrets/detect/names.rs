//! What the name of a field, header, variable or flag says about its value.

use std::sync::LazyLock;

use crate::secrets::classify::is_one_of;
use crate::secrets::{Kind, classify};
use crate::text::{Scan, finder};

/// Each name that `rule_for` knows holds one of these.
pub(super) static KEYWORDS: LazyLock<Vec<String>> = LazyLock::new(|| {
    // These are parts of common words, so they count only with what can follow a name.
    const SHORT: [&str; 8] = ["pass", "pw", "sig", "pat", "pin", "sas", "otp", "api"];
    const FOLLOWERS: [&str; 10] = ["\"", "'", "=", ":", " ", ">", "\\", "%", "\x1b", "_"];
    // Other stems hold one of the rest, or are two words that may be joined in any way.
    const PAIRS: [(&str, &str); 8] = [
        ("user", "data"),
        ("custom", "data"),
        ("kube", "config"),
        ("session", "id"),
        ("plain", "text"),
        ("access", "code"),
        ("recovery", "code"),
        ("activation", "code"),
    ];
    let stems = || STEMS.iter().map(|(stem, ..)| *stem).filter(|stem| !SHORT.contains(stem));
    let is_needed = |stem: &&str| !stems().any(|other| other != *stem && stem.contains(other));
    let short = SHORT.iter().flat_map(|stem| FOLLOWERS.map(|follower| format!("{stem}{follower}")));
    let pairs =
        PAIRS.iter().flat_map(|(first, second)| ["_", "-"].map(|gap| format!("{first}{gap}{second}")));
    let short = short.filter(|word| !["api_", "api "].contains(&word.as_str()));
    stems().filter(is_needed).map(String::from).chain(short).chain(pairs).collect()
});

/// Which values are taken for secrets, from the most to the fewest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Test {
    /// Any value.
    Any,
    /// Any value, but one that reads like a name is hidden only here: it may be the name of a secret.
    AnyHere,
    /// Any but a name, a path or a date.
    NotWords,
    /// Only a long and random one.
    Generated,
}

/// What a name says of its value: the kind of secret, and the test that the value must pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::secrets) struct Rule {
    pub kind: Kind,
    pub(super) test: Test,
}

impl Rule {
    pub(super) fn accepts(self, value: &[u8]) -> bool {
        let is_likely = || {
            (value.len() >= classify::SHORTEST_SPREAD && !classify::is_wordy(value)
                || self.kind == Kind::Password && classify::may_be_password(value))
                && finder!(crate::secrets::MASK).find(value.head(512)).is_none()
        };
        let is_place =
            classify::is_reference(value) && !(self.kind == Kind::Secret && value.starts_with(b"http"));
        let is_heading = self.kind == Kind::Secret && classify::is_script_heading(value);
        !classify::is_placeholder(value)
            && !is_place
            && !is_heading
            && match self.test {
                Test::Any | Test::AnyHere => true,
                Test::NotWords => is_likely(),
                Test::Generated => classify::is_generated(value),
            }
    }

    pub(super) fn requiring(self, test: Test) -> Self {
        Self { test: self.test.max(test), ..self }
    }
}

/// The word that decides, as part of a name in lower case with no separators.
const STEMS: &[(&str, Kind, Test)] = &[
    ("password", Kind::Password, Test::Any),
    ("passwd", Kind::Password, Test::Any),
    ("passphrase", Kind::Password, Test::Any),
    ("passcode", Kind::Password, Test::Any),
    ("storepass", Kind::Password, Test::Any),
    ("keypass", Kind::Password, Test::Any),
    ("requirepass", Kind::Password, Test::Any),
    ("sshpass", Kind::Password, Test::Any),
    ("masterauth", Kind::Password, Test::Any),
    ("bindpw", Kind::Password, Test::Any),
    ("rootpw", Kind::Password, Test::Any),
    ("mnemonic", Kind::Password, Test::Any),
    ("accesscode", Kind::Password, Test::Any),
    ("recoverycode", Kind::Password, Test::Any),
    ("activationcode", Kind::Password, Test::Any),
    ("pin", Kind::Password, Test::Any),
    ("pass", Kind::Password, Test::Any),
    ("pwd", Kind::Password, Test::Any),
    ("pw", Kind::Password, Test::Any),
    ("privatekey", Kind::PrivateKey, Test::Any),
    ("secretkey", Kind::Key, Test::Any),
    ("accesskey", Kind::Key, Test::Any),
    ("apikey", Kind::Key, Test::Any),
    ("authkey", Kind::Key, Test::Any),
    ("sharedkey", Kind::Key, Test::Any),
    ("keystring", Kind::Key, Test::Any),
    ("psk", Kind::Key, Test::Any),
    ("key", Kind::Key, Test::Generated),
    ("secret", Kind::Secret, Test::Any),
    ("token", Kind::Token, Test::Any),
    ("jwt", Kind::Token, Test::NotWords),
    ("assertion", Kind::Token, Test::NotWords),
    ("sessionid", Kind::Token, Test::Generated),
    ("credential", Kind::Secret, Test::NotWords),
    ("creds", Kind::Secret, Test::NotWords),
    ("signature", Kind::Signature, Test::NotWords),
    ("sig", Kind::Signature, Test::NotWords),
    ("authorization", Kind::Authorization, Test::NotWords),
    ("authentication", Kind::Authorization, Test::Generated),
    ("auth", Kind::Authorization, Test::NotWords),
    ("cookie", Kind::Cookie, Test::NotWords),
    ("plaintext", Kind::Secret, Test::Any),
    ("userdata", Kind::Secret, Test::NotWords),
    ("customdata", Kind::Secret, Test::NotWords),
    ("kubeconfig", Kind::Secret, Test::NotWords),
    ("dockerconfigjson", Kind::Secret, Test::Any),
    ("webhookurl", Kind::Webhook, Test::Any),
    ("webhookuri", Kind::Webhook, Test::Any),
    ("webhook", Kind::Webhook, Test::Any),
    ("sensitive", Kind::Secret, Test::Any),
    ("community", Kind::Password, Test::Any),
    ("pat", Kind::Token, Test::NotWords),
    ("sas", Kind::Token, Test::NotWords),
    ("bearer", Kind::Token, Test::NotWords),
    ("totp", Kind::Secret, Test::NotWords),
    ("otp", Kind::Secret, Test::NotWords),
    ("hmac", Kind::Key, Test::NotWords),
    ("salt", Kind::Secret, Test::NotWords),
    ("pepper", Kind::Secret, Test::NotWords),
    ("seed", Kind::Secret, Test::Generated),
    ("pfx", Kind::PrivateKey, Test::Generated),
    ("pkcs", Kind::PrivateKey, Test::Generated),
    ("keystore", Kind::PrivateKey, Test::Generated),
    ("keytab", Kind::PrivateKey, Test::Generated),
    ("api", Kind::Key, Test::Generated),
];

/// After a stem, these still mean the secret itself.
const SAME_THING: [&str; 29] = [
    "blob",
    "encoded",
    "override",
    "prod",
    "confirm",
    "s",
    "value",
    "data",
    "string",
    "text",
    "binary",
    "hash",
    "raw",
    "base",
    "b",
    "pem",
    "openssh",
    "pkcs",
    "material",
    "wo",
    "json",
    "plain",
    "bytes",
    "content",
    "body",
    "confirmation",
    "auxiliary",
    "header",
    "code",
];

/// At a name's end, these mean a fact about the secret.
const ABOUT_IT: [&str; 36] = [
    "id",
    "ids",
    "name",
    "names",
    "arn",
    "url",
    "uri",
    "link",
    "type",
    "path",
    "file",
    "version",
    "ref",
    "policy",
    "identifier",
    "thumbprint",
    "fingerprint",
    "digest",
    "checksum",
    "sha",
    "md",
    "etag",
    "accessor",
    "endpoint",
    "time",
    "date",
    "at",
    "prefix",
    "hint",
    "source",
    "algorithm",
    "method",
    "marker",
    "context",
    "error",
    "vault",
];

/// Tokens that only keep a place in a list or make a call repeatable.
const HARMLESS_TOKENS: [&str; 19] = [
    "page",
    "paging",
    "pagination",
    "next",
    "continuation",
    "continue",
    "skip",
    "delta",
    "sync",
    "starting",
    "idempotency",
    "request",
    "change",
    "lock",
    "update",
    "creation",
    "forward",
    "backward",
    "cursor",
];

/// Keys that open something.
const SECRET_KEYS: [&str; 38] = [
    "recovery",
    "activation",
    "registration",
    "enrollment",
    "product",
    "deploy",
    "cipher",
    "crypto",
    "account",
    "primary",
    "secondary",
    "master",
    "admin",
    "license",
    "licence",
    "encryption",
    "signing",
    "client",
    "auth",
    "app",
    "application",
    "subscription",
    "storage",
    "session",
    "hmac",
    "instrumentation",
    "routing",
    "integration",
    "service",
    "function",
    "functions",
    "write",
    "ingest",
    "readonly",
    "consumer",
    "customer",
    "tls",
    "unseal",
];

/// Keys that are public, or that find something.
const HARMLESS_KEYS: [&str; 19] = [
    "public",
    "pub",
    "ssh",
    "authorized",
    "host",
    "partition",
    "row",
    "sort",
    "hash",
    "range",
    "idempotency",
    "cache",
    "object",
    "s",
    "tag",
    "kms",
    "resource",
    "sandbox",
    "state",
];

/// Any other name that ends in `pass`, such as `bindpass`, is a password's.
const NOT_PASSWORDS: [&str; 7] =
    ["bypass", "compass", "surpass", "trespass", "overpass", "underpass", "multipass"];

/// Kubernetes and Google call a secret's name `secret`, `existingSecret` and so on.
const SECRET_NAMES: [&str; 4] = ["", "existing", "tls", "pull"];

pub(in crate::secrets) fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.')
}

/// The last name in a path such as `settings.0.password` or `passwords.1`.
pub(in crate::secrets) fn last_part(name: &[u8]) -> &[u8] {
    name.rsplit(|&byte| byte == b'.').find(|part| part.iter().any(u8::is_ascii_alphabetic)).unwrap_or(name)
}

/// A name's letters in lower case, and where its words begin.
pub(in crate::secrets) struct Words {
    letters: [u8; 64],
    length: usize,
    word_starts: u128,
}

impl Words {
    pub fn of(name: &[u8]) -> Self {
        let name = &name[name.len().saturating_sub(64)..];
        let mut words = Self { letters: [0; 64], length: 0, word_starts: 0 };
        for (at, byte) in name.iter().enumerate().filter(|(_, byte)| byte.is_ascii_alphabetic()) {
            let before = name[..at].last().copied().unwrap_or(b'_');
            let is_hump = byte.is_ascii_uppercase()
                && (before.is_ascii_lowercase() || name.get(at + 1).is_some_and(u8::is_ascii_lowercase));
            words.word_starts |= u128::from(is_hump || !before.is_ascii_alphabetic()) << words.length;
            words.letters[words.length] = byte.to_ascii_lowercase();
            words.length += 1;
        }
        words.word_starts |= 1 << words.length;
        words
    }

    pub fn letters(&self) -> &[u8] {
        &self.letters[..self.length]
    }

    pub fn last(&self) -> &[u8] {
        self.word_before(self.length)
    }

    fn is_break(&self, at: usize) -> bool {
        self.word_starts >> at & 1 == 1
    }

    /// The word that ends at `end`.
    fn word_before(&self, end: usize) -> &[u8] {
        &self.letters[(0..end).rfind(|&at| self.is_break(at)).unwrap_or(0)..end]
    }
}

pub(in crate::secrets) fn rule_for(path: &[u8]) -> Option<Rule> {
    let name = last_part(path);
    // In a properties file or a Kubernetes Secret: `api.key`, `tls.key`.
    let name = if name == b"key" { path } else { name };
    let words = Words::of(name);
    let (mut end, mut least_test) = (words.length, Test::Any);
    // Each round takes a word off the end, until the name ends in a stem.
    while end > 0 {
        let letters = &words.letters[..end];
        let ends_in = |letters: &[u8]| {
            let fits = |stem: &str| {
                letters.last() == stem.as_bytes().last()
                    && letters.ends_with(stem.as_bytes())
                    && (stem.len() > 4
                        || matches!(stem, "key" | "pwd")
                        || stem == "pass"
                            && !NOT_PASSWORDS.iter().any(|word| letters.ends_with(word.as_bytes()))
                        || words.is_break(letters.len() - stem.len()))
            };
            STEMS.iter().find(|(stem, ..)| fits(stem)).map(|found| (found, letters.len() - found.0.len()))
        };
        if let Some((&(stem, kind, test), start)) = ends_in(letters).or_else(|| ends_in(letters.before("s")?))
        {
            let is_plural = start + stem.len() < end && (kind != Kind::Password || stem.len() < 6);
            let test = qualify(stem, words.word_before(start), name, test)?;
            let rule = Rule { kind, test }.requiring(least_test);
            return Some(if is_plural { rule.requiring(Test::NotWords) } else { rule });
        }
        let word = words.word_before(end);
        if !is_one_of(word, &SAME_THING) {
            if least_test == Test::Any && is_one_of(word, &ABOUT_IT) {
                // The secret half of a Vault AppRole, or of a Consul or Nomad token, only sounds harmless.
                return (letters.ends_with(b"secretid") && (name.contains(&b'_') || name.ends_with(b"ID")))
                    .then_some(Rule { kind: Kind::Token, test: Test::NotWords });
            }
            least_test = if least_test == Test::Any { Test::NotWords } else { Test::Generated };
        }
        end -= word.len();
    }
    None
}

/// The word before a stem can clear it, or make it surer.
fn qualify(stem: &str, before: &[u8], name: &[u8], test: Test) -> Option<Test> {
    match stem {
        // AWS's `ClientToken` makes a call repeatable; Vault's `client_token` is the credential.
        "token" if before == b"client" => name.contains(&b'_').then_some(Test::NotWords),
        "token" if is_one_of(before, &["unlock", "exchange"]) => Some(test),
        "token" if HARMLESS_TOKENS.iter().any(|word| before.ends_with(word.as_bytes())) => None,
        "key" if is_one_of(before, &SECRET_KEYS) => Some(Test::NotWords),
        "key" if is_one_of(before, &HARMLESS_KEYS) => None,
        "key" if name.ends_with(b"_KEY") => Some(Test::NotWords),
        "secret"
            if is_one_of(before, &SECRET_NAMES)
                && (name.ends_with(b"secret") || name.ends_with(b"Secret")) =>
        {
            Some(Test::AnyHere)
        }
        "pwd" if name == b"PWD" || name == b"OLDPWD" => Some(Test::NotWords),
        "passwd" if name == b"NOPASSWD" => None,
        "sensitive" if is_one_of(before, &["case", "non", "in", "time", "before", "after"]) => None,
        "community" if before != b"snmp" && !name.to_ascii_lowercase().ends_with(b"string") => None,
        "api" if before.is_empty() => None,
        "webhook" => Some(Test::Generated),
        "pass" | "pin" if before.is_empty() => Some(Test::NotWords),
        "pass" if is_one_of(before, &["proxy", "fastcgi", "uwsgi", "grpc"]) => None,
        _ => Some(test),
    }
}

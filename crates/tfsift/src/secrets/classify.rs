//! What a value looks like, which decides the cases that its name leaves open.

use bstr::ByteSlice;

use super::MASK;
use super::masks::is_mask;
use super::randomness::{self, parts};
use crate::text::{Scan, finder};

/// Shorter values are hidden only where they were found: elsewhere they would match by chance.
pub(super) const SHORTEST_SPREAD: usize = 8;
/// A password that is no word is hidden elsewhere from this length, where it stands alone.
pub(super) const SHORTEST_PASSWORD: usize = 6;

pub(super) fn is_one_of(word: &[u8], list: &[&str]) -> bool {
    list.iter().any(|known| word.eq_ignore_ascii_case(known.as_bytes()))
}

/// Whether `word`, in any case, is in a list of lower-case words that spaces part.
pub(super) fn is_listed(word: &[u8], list: &str) -> bool {
    list.as_bytes().split(|&byte| byte == b' ').any(|known| known.eq_ignore_ascii_case(word))
}

/// `ami-0abc…`, a UUID or a commit, which the rest of the log is hard to follow without.
pub(super) fn is_id(value: &[u8]) -> bool {
    let last = value.rsplit(|&byte| byte == b'-').next().unwrap_or(value);
    let is_hex = last.iter().all(u8::is_ascii_hexdigit);
    is_uuid(value) || is_hex && (last.len() < value.len() || matches!(last.len(), 7..=12 | 40))
}

/// `AADSTS7000215`, `ORA-01017` or `AccessDeniedException`, which in a message often follow a secret's name.
pub(super) fn is_error_code(value: &[u8]) -> bool {
    let (letters, rest) = value.take_while(|byte| byte.is_ascii_uppercase());
    let number = rest.after("-").or(rest.after("_")).unwrap_or(rest);
    letters.len() >= 2 && (3..10).contains(&number.len()) && number.iter().all(u8::is_ascii_digit)
        || ["Exception", "Error"].iter().any(|end| value.ends_with(end.as_bytes()))
            && value.iter().all(u8::is_ascii_alphabetic)
}

/// One word that is no word of a sentence, such as `hunter2`.
pub(super) fn may_be_password(value: &[u8]) -> bool {
    const TERMS: &str = "sha256 sha384 sha512 sha-256 base64 oauth2 pkcs11 pkcs12 argon2 pbkdf2 aes128 aes256 \
        utf8mb4 v1beta1 v1alpha1 route53";
    let is_plain = |byte: &u8| {
        byte.is_ascii_alphanumeric() || b"_-".contains(byte) || randomness::PASSWORD_SYMBOLS.contains(byte)
    };
    let is_mixed = value.len() >= SHORTEST_PASSWORD
        && value.iter().all(is_plain)
        && value.iter().filter(|&&byte| byte == b'-' || byte == b'_').count() < 2
        && parts(value).any(|part| {
            part.windows(3).any(|run| run.iter().all(u8::is_ascii_alphabetic))
                || part.len() >= 6 && randomness::bits(part) > 6
        })
        && value.iter().any(|byte| byte.is_ascii_digit() || b"!#$*@".contains(byte))
        && !value.starts_with_any(&["0x", "-", "$", "*", "@"]);
    is_mixed && !is_listed(value, TERMS) && !is_error_code(value) && !is_placeholder(value)
        || is_generated(value) && !is_id(value)
}

pub(super) fn is_base64(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"+/_-".contains(&byte)
}

pub(super) fn is_uuid(value: &[u8]) -> bool {
    let fits = |(at, byte): (usize, &u8)| {
        if matches!(at, 8 | 13 | 18 | 23) { *byte == b'-' } else { byte.is_ascii_hexdigit() }
    };
    value.len() == 36 && value.iter().enumerate().all(fits)
}

/// It stands for a value and is none: a mask, a constant, or an expression.
pub(super) fn is_placeholder(value: &[u8]) -> bool {
    const WORDS: [&str; 15] = [
        "",
        "true",
        "false",
        "null",
        "nil",
        "none",
        "redacted",
        "sensitive",
        "hidden",
        "masked",
        "computed",
        "unknown",
        "xxxxx",
        "0",
        "&#xd;",
    ];
    const PHRASES: [&str; 5] = ["(sensitive", "(known after", "(write-only", "(ephemeral", "hmac-sha256:"];
    // A generated password can begin as a template does.
    let is_template = || {
        let inside = value.after("${").or(value.after("{{"));
        inside.is_some_and(|inside| {
            !randomness::is_password_like(value) || inside.starts_with_any(&[" ", "var.", "local.", "."])
        })
    };
    let bare = value.trim_with(|letter| "<>[]()* ".contains(letter));
    let bare = bare.after("\\u003c").and_then(|bare| bare.before("\\u003e")).unwrap_or(bare);
    is_one_of(bare, &WORDS)
        || is_mask(bare)
        || is_template()
        || PHRASES.iter().any(|phrase| value.starts_with(phrase.as_bytes()))
        || value.len() < 80
            && value.cut("*****").is_some()
            // What a provider leaves of a key id tells which key was used. Of a secret, it is eight characters too many.
            && (value.len() <= 21 || value.starts_with(b"*") && value.ends_with(b"*"))
            && value.iter().filter(|&&byte| byte != b'*').count() <= 8
}

/// It says where a secret is kept.
pub(super) fn is_reference(value: &[u8]) -> bool {
    const STARTS: [&str; 24] = [
        "arn:",
        "arn%3A",
        "projects/",
        "/subscriptions/",
        "https://",
        "http://",
        "alias/",
        "@Microsoft.KeyVault",
        "var.",
        "local.",
        "data.",
        "module.",
        "./",
        "~/",
        "/home/",
        "/Users/",
        "/root/",
        "/etc/",
        "/var/",
        "/run/",
        "/tmp/",
        "C:\\",
        "ssh-rsa",
        "ssh-ed25519",
    ];
    STARTS.iter().any(|start| value.starts_with(start.as_bytes()))
}

/// A script's first line alone. A mask there would suggest that the lines after it were hidden too.
pub(super) fn is_script_heading(value: &[u8]) -> bool {
    value == b"#cloud-config"
        || value
            .after("#!/")
            .is_some_and(|path| path.iter().all(|&byte| byte.is_ascii_lowercase() || byte == b'/'))
}

/// Letters of both cases and digits alternate as they do in no name.
pub(super) fn is_random(value: &[u8]) -> bool {
    parts(value.head(512)).any(|part| {
        let changes = |pair: &&[u8]| {
            pair[0].is_ascii_digit() != pair[1].is_ascii_digit()
                || pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase()
        };
        let count = part.windows(2).filter(changes).count();
        let has_digit = part.iter().any(u8::is_ascii_digit);
        part.len() >= 6 && count >= 3 && count * if has_digit { 5 } else { 4 } >= part.len()
    })
}

/// A name, a path, a host, a date or a sentence: short words and numbers, and little else.
pub(super) fn is_wordy(value: &[u8]) -> bool {
    let value = value.head(512);
    let is_word = |part: &[u8]| {
        let digits = part.iter().filter(|byte| byte.is_ascii_digit()).count();
        let is_lower = !part.iter().any(u8::is_ascii_uppercase);
        match digits {
            0 => part.len() < if is_lower { 20 } else { 40 },
            _ if digits == part.len() => digits < 16,
            _ => {
                part.len() <= 6
                    && (is_lower
                        || !part.iter().any(u8::is_ascii_lowercase)
                        || part[0].is_ascii_uppercase() && part[part.len() - 1].is_ascii_digit())
                    || is_lower
                        && part.len() < 14
                        && part[..part.len() - digits].iter().all(u8::is_ascii_alphabetic)
            }
        }
    };
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b" ._-/:,@".contains(byte);
    value.iter().all(is_plain) && parts(value).all(is_word) && !is_random(value)
}

/// Long and random enough to be a credential whatever its name.
pub(super) fn is_generated(value: &[u8]) -> bool {
    let head = value.head(512);
    let is_random = || {
        parts(head).any(|part| part.len() >= 12 && randomness::is_random_part(part))
            || randomness::is_password_like(value)
            || head.iter().all(|&byte| is_base64(byte) || b"=.~".contains(&byte))
                && randomness::is_random_run(head)
    };
    value.len() >= 12
        && !is_uuid(value)
        && !head.contains(&b' ')
        && finder!(MASK).find(head).is_none()
        && is_random()
}

/// Text that is likely to be in a log for other reasons: a word or two, or a small number.
pub(super) fn is_common(value: &[u8]) -> bool {
    let is_word = |part: &[u8]| {
        part.len() <= 14
            && (part[1..].iter().all(u8::is_ascii_lowercase) || part.iter().all(u8::is_ascii_uppercase))
            && part[0].is_ascii_alphabetic()
    };
    let is_words = || {
        value.iter().all(|byte| byte.is_ascii_alphabetic() || b" ._-".contains(byte))
            && parts(value).count() <= 2
            && parts(value).all(is_word)
    };
    value.len() < SHORTEST_SPREAD || value.len() < 10 && value.iter().all(u8::is_ascii_digit) || is_words()
}

//! Finds what names a company or a person, and gives each a stand-in of the same shape.

use std::net::{Ipv4Addr, Ipv6Addr};
use std::ops::Range;
use std::sync::LazyLock;

use bstr::ByteSlice;
use foldhash::HashMap;

use super::escape::{self, letter};
use super::sieve::Sieve;
use super::{Kind, MASK, looks};
use crate::text::Scan;

/// Stand-ins start like this and are never replaced, so that redacting twice changes nothing.
const UUID: &str = "aaaaaaaa-0000-4000-8000-";
const HEX: &str = "aaaaaaaa000040008000";
const NUMBER: &str = "99990";
const PROJECT: &str = "example-project-";
const USER: &str = "user";

#[derive(Clone, Copy)]
enum Cue {
    /// An id follows this word, with or without `id`.
    Owner,
    /// The same, only with `id`.
    OwnerId,
    /// A token's claim, whose name is too short to be the end of another word.
    Claim,
    Arn,
    /// An id is the first segment of the path at this host.
    Host,
    /// An id comes just before.
    Before,
    Project,
    Home,
    Ec2Name,
}

static CUES: LazyLock<Sieve<Cue>> = LazyLock::new(|| {
    use Cue::*;
    Sieve::new([
        ("subscrip", Owner),
        ("tenant", Owner),
        ("account", Owner),
        ("owner", Owner),
        ("organiz", Owner),
        ("client", Owner),
        ("principa", Owner),
        ("object", OwnerId),
        ("appid", Owner),
        ("userid", Owner),
        ("customer", OwnerId),
        ("tid=", Claim),
        ("\"tid", Claim),
        ("\"oid", Claim),
        ("oid=", Claim),
        ("arn:", Arn),
        ("arn%3", Arn),
        ("amazonaws", Host),
        ("microsoftonl", Host),
        ("sts.windo", Host),
        ("/oauth", Before),
        (".dkr.", Before),
        ("-compute@", Before),
        ("project", Project),
        ("/home/", Home),
        ("users", Home),
        ("ec2-", Ec2Name),
    ])
});

fn is_stand_in(value: &[u8]) -> bool {
    let is_numbered = |start: &str| {
        value.after(start).is_some_and(|rest| !rest.is_empty() && rest.iter().all(u8::is_ascii_digit))
    };
    [UUID, HEX, NUMBER, PROJECT, USER].into_iter().any(is_numbered) || value == MASK.as_bytes()
}

/// A UUID, 32 hex digits or an account's number, at `start`.
fn id_at(text: &[u8], start: usize) -> Option<Range<usize>> {
    let rest = text.get(start..)?;
    let run = rest.head(33).take_while(|byte| byte.is_ascii_alphanumeric()).0;
    let is_number = run.len() == 12 && run.iter().all(u8::is_ascii_digit);
    let is_hex = run.len() == 32 && run.iter().all(u8::is_ascii_hexdigit);
    let length =
        if looks::is_uuid(rest.head(36)) { 36 } else { Some(run.len()).filter(|_| is_number || is_hex)? };
    Some(start..start + length)
}

/// Past the punctuation at `at`.
fn after_signs(text: &[u8], mut at: usize) -> usize {
    let limit = at + 60;
    while let Some(next) = letter(text, at).filter(|next| at < limit && b" \"':=>/([_-".contains(&next.byte))
    {
        at = next.end;
    }
    at + text[at..].after("cty.StringVal(").map_or(0, |rest| 14 + after_signs(rest.head(8), 0))
}

fn word_end(text: &[u8], at: usize) -> usize {
    at + text[at..].head(40).take_while(|byte| byte.is_ascii_alphabetic()).0.len()
}

/// The id after a word such as `tenant`, `subscriptions` or `ownerId`.
fn owner(text: &[u8], at: usize, needs_id: bool) -> Option<Range<usize>> {
    let end = word_end(text, at + 1);
    let word = &text[escape::word(text, at, 20, |byte| byte.is_ascii_alphabetic()).start..end];
    let mut start = after_signs(text, end);
    let says_id = text[start..].head(2).eq_ignore_ascii_case(b"id");
    if says_id {
        start = after_signs(text, word_end(text, start));
    }
    let is_named_id = says_id
        || word[word.len().saturating_sub(2)..].eq_ignore_ascii_case(b"id")
        || word.ends_with(b"Objects");
    // `ClientRequestId` and `ClientToken` are for support, and stay.
    let id = id_at(text, start).filter(|_| is_named_id || !needs_id)?;
    // Microsoft's own applications have the same ids for everyone.
    if text[id.clone()].ends_with(b"-c000-000000000000") {
        return None;
    }
    ["equest", "oken", "EQUEST"].iter().all(|other| !word.contains_str(other)).then_some(id)
}

fn arn_account(text: &[u8], mut at: usize) -> Option<Range<usize>> {
    for _ in 0..4 {
        at += text[at..].head(40).take_while(|byte| byte.is_ascii_alphanumeric() || byte == b'-').0.len();
        at = letter(text, at).filter(|colon| colon.byte == b':')?.end;
    }
    id_at(text, at)
}

fn after_host(text: &[u8], at: usize) -> Option<Range<usize>> {
    let host = text[at..].head(40).take_while(|byte| byte.is_ascii_alphabetic() || byte == b'.').0;
    id_at(text, letter(text, at + host.len()).filter(|slash| slash.byte == b'/')?.end)
}

/// A Google project's id or number.
fn project(text: &[u8], at: usize) -> Option<Range<usize>> {
    const COLLECTIONS: [&str; 22] = [
        "global",
        "regions",
        "zones",
        "locations",
        "topics",
        "subscriptions",
        "secrets",
        "serviceAccounts",
        "instances",
        "datasets",
        "services",
        "roles",
        "databases",
        "sinks",
        "jobs",
        "aggregated",
        "operations",
        "tagTemplates",
        "alertPolicies",
        "notificationChannels",
        "managedZones",
        "billingInfo",
    ];
    let end = word_end(text, at);
    let mut start = after_signs(text, end);
    if ["id", "number"]
        .iter()
        .any(|word| text[start..word_end(text, start)].eq_ignore_ascii_case(word.as_bytes()))
    {
        start = after_signs(text, word_end(text, start));
    }
    if let Some(id) = id_at(text, start) {
        return Some(id);
    }
    let id = text[start..]
        .head(31)
        .take_while(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-')
        .0;
    let next = letter(text, start + id.len());
    let is_project = match &text[at + "project".len()..end] {
        // A folder on someone's disk is often called `projects` too.
        b"s" => {
            let collection = next
                .filter(|slash| slash.byte == b'/')
                .map(|slash| &text[slash.end..word_end(text, slash.end)]);
            let is_api = matches!(text[..at], [.., b'v' | b'a', b'1'..=b'9', b'/'])
                || !matches!(escape::previous(text, at), b'/' | b'a'..=b'z')
                    && !id.iter().all(u8::is_ascii_alphabetic);
            letter(text, end)?.byte == b'/'
                && (is_api || COLLECTIONS.iter().any(|known| Some(known.as_bytes()) == collection))
        }
        b"" | b"Id" | b"ID" | b"Number" => {
            let signs = &text[end..start];
            signs.ends_with(b"=") || signs.ends_with(b"\"") && signs.find_byteset(":=").is_some()
        }
        _ => false,
    };
    let is_whole = next.is_none_or(|next| !next.byte.is_ascii_alphanumeric() && !b"._".contains(&next.byte));
    // `debian-cloud` and its like hold public images.
    (is_project && is_whole && (6..=30).contains(&id.len()) && !id.ends_with(b"-cloud"))
        .then(|| start..start + id.len())
}

/// The folder after `/home/`, `/Users/` or `C:\Users\`.
fn home(text: &[u8], at: usize) -> Option<Range<usize>> {
    const SHARED: [&str; 9] =
        ["runner", "ubuntu", "ec2-user", "vsts", "jenkins", "circleci", "atlantis", "Shared", "Public"];
    let rest = &text[at..];
    let is_root = |slash: usize| {
        !escape::previous(text, slash).is_ascii_alphanumeric() || text[..slash].ends_with(b"/c")
    };
    let rest = match text[..at].last() {
        Some(b'\\') => rest.after("Users").or(rest.after("users"))?,
        Some(b'/') if rest.starts_with(b"Users") && is_root(at - 1) => &rest[5..],
        _ => rest.after("/home").filter(|_| is_root(at))?,
    };
    let (slashes, rest) = rest.head(80).take_while(|byte| byte == b'/' || byte == b'\\');
    let start = at + 5 + slashes.len();
    let is_part = |byte: u8| byte.is_ascii_alphanumeric() || b"._-~".contains(&byte) || !byte.is_ascii();
    let (spaced, after) = rest.take_while(|byte| is_part(byte) || byte == b' ');
    let is_spaced = slashes.starts_with(b"\\") && after.starts_with(b"\\") && !after.starts_with(b"\\\"");
    let name = if is_spaced { spaced } else { rest.take_while(is_part).0 };
    let is_person = !slashes.is_empty() && name.first().is_some_and(|&first| first != b'.');
    (is_person && !SHARED.iter().any(|shared| shared.as_bytes() == name)).then(|| start..start + name.len())
}

/// Calls `found` with each identifier that the words around it give away.
pub(super) fn find_named(text: &[u8], mut found: impl FnMut(Range<usize>, Kind)) {
    let (cues, mut from) = (&*CUES, 0);
    while let Some((at, cue)) = cues.next(text, &mut from) {
        let before = |length: usize| id_at(text, at.checked_sub(length)?).filter(|id| id.end == at);
        let (range, kind) = match cue {
            Cue::Claim if text[at] != b'"' && escape::previous(text, at).is_ascii_alphanumeric() => continue,
            Cue::Owner | Cue::Claim => (owner(text, at, false), Kind::Account),
            Cue::OwnerId => (owner(text, at, true), Kind::Account),
            Cue::Arn => (arn_account(text, at), Kind::Account),
            Cue::Host => (after_host(text, at), Kind::Account),
            Cue::Before => (before(36).or_else(|| before(12)), Kind::Account),
            Cue::Project => (project(text, at), Kind::Project),
            Cue::Home => (home(text, at), Kind::User),
            Cue::Ec2Name => (ipv4(text, at + 4, b'-'), Kind::Address),
        };
        if let Some(range) = range.filter(|range| !is_stand_in(&text[range.clone()])) {
            found(range, kind);
        }
    }
}

fn is_public(address: Ipv4Addr) -> bool {
    // Shared, benchmarking (our stand-ins) and reserved ranges, and what is more likely a mask or a version.
    let is_special = matches!(
        address.octets(),
        [0 | 224.., ..]
            | [100, 64..128, ..]
            | [198, 18 | 19, ..]
            | [_, 0, 0, _]
            | [1..10, 0..10, 0..10, 0..10]
    );
    !(is_special
        || address.is_private()
        || address.is_loopback()
        || address.is_link_local()
        || address.is_documentation())
}

fn ipv4(text: &[u8], start: usize, dot: u8) -> Option<Range<usize>> {
    let run = text[start..].head(17).take_while(|byte| byte.is_ascii_digit() || byte == dot).0;
    let run = run.before([dot]).unwrap_or(run);
    let address = if dot == b'.' { run.number()? } else { run.replace([dot], ".").number()? };
    let before = &text[start.saturating_sub(14)..start];
    let is_version = before.contains_str("ersion")
        || matches!(before, [.., b'a'..=b'z', b'/'])
            && before
                .iter()
                .rfind(|byte| !byte.is_ascii_lowercase() && **byte != b'/')
                .is_some_and(u8::is_ascii_uppercase);
    let previous = escape::previous(text, start);
    let is_alone = !previous.is_ascii_alphanumeric()
        && previous != b'.'
        && !text.get(start + run.len()).is_some_and(u8::is_ascii_alphabetic);
    (is_public(address) && is_alone && !is_version).then(|| start..start + run.len())
}

fn ipv6(text: &[u8], start: usize) -> Option<Range<usize>> {
    let run = text[start..].head(40).take_while(|byte| byte.is_ascii_hexdigit() || byte == b':').0;
    let run = if run.ends_with(b"::") { run } else { run.before(":").unwrap_or(run) };
    let segments = run.number::<Ipv6Addr>()?.segments();
    let previous = escape::previous(text, start);
    let is_public = (0x2001..0x3000).contains(&segments[0]) && segments[..2] != [0x2001, 0xdb8];
    (is_public && !previous.is_ascii_alphanumeric()).then(|| start..start + run.len())
}

/// An address around the `@` or `%40` at `sign`, or who holds a state lock.
fn email(text: &[u8], sign: Range<usize>) -> Option<(Range<usize>, Kind)> {
    let domain =
        text[sign.end..].head(100).take_while(|byte| byte.is_ascii_alphanumeric() || b".-".contains(&byte)).0;
    let domain = domain.trim_end_with(|letter| letter == '.');
    let is_part = |byte: u8| byte.is_ascii_alphanumeric() || b"._+-".contains(&byte);
    let start = escape::word(&text[..sign.start], sign.start, 64, is_part).start;
    let name = &text[start..sign.start];
    if name.is_empty()
        || domain.is_empty()
        || domain == b"example.com" && is_stand_in(name)
        || name == MASK.as_bytes()
    {
        return None;
    }
    let ending = domain.rsplit_once_str(".").map(|(_, ending)| ending);
    let is_domain =
        ending.is_some_and(|ending| ending.len() > 1 && ending.iter().all(u8::is_ascii_alphabetic));
    let is_other = domain.starts_with(b"odata.") || name == b"git" || text[..start].ends_with(b"//");
    let is_lock_holder = || text[start.saturating_sub(24)..start].contains_str("Who");
    (is_domain && !is_other || is_lock_holder()).then_some((start..sign.end + domain.len(), Kind::Email))
}

/// Calls `found` with each e-mail address and public IP address.
pub(super) fn find_shaped(text: &[u8], mut found: impl FnMut(Range<usize>, Kind)) {
    for at in memchr::memchr2_iter(b'@', b'%', text) {
        let length = if text[at] == b'@' { 1 } else { 3 };
        if (length == 1 || text[at..].starts_with(b"%40"))
            && text[..at].last().is_some_and(u8::is_ascii_alphanumeric)
            && let Some((range, kind)) = email(text, at..at + length)
        {
            found(range, kind);
        }
    }
    let mut until = 0;
    for at in address_signs(text) {
        let address = match text[at] {
            _ if at < until => None,
            b'.' => {
                ipv4(text, escape::word(&text[..at], at, 8, |byte| byte.is_ascii_alphanumeric()).start, b'.')
            }
            _ => ipv6(text, at - 4),
        };
        if let Some(range) = address {
            until = range.end;
            found(range, Kind::Address);
        }
    }
}

/// The first dot of what may be `1.2.3.4`, and the first colon of what may be `2600:…`.
/// Dots and colons are everywhere, so blocks are tested whole, in a way that compiles to SIMD.
fn address_signs(text: &[u8]) -> impl Iterator<Item = usize> {
    const BLOCK: usize = 32;
    const BEFORE: usize = 4;
    const AROUND: usize = BEFORE + 9;
    #[inline(always)]
    fn is_sign(byte: impl Fn(usize) -> u8) -> bool {
        let (digit, dot) = (|at: usize| byte(at).wrapping_sub(b'0') < 10, |at: usize| byte(at) == b'.');
        let has_third = dot(8) | dot(9) | dot(10) | dot(11) | dot(12);
        let is_v4 = digit(3) & dot(4) & digit(5) & (dot(6) | dot(7) | dot(8)) & has_third;
        let is_v6 = (byte(0) == b'2')
            & (byte(4) == b':')
            & (byte(1) != b'T')
            & (byte(2) != b':')
            & (byte(1) != b':')
            & (byte(3) != b'"');
        is_v4 | is_v6
    }
    let may_hold = |&start: &usize| match start
        .checked_sub(BEFORE)
        .and_then(|from| text[from..].first_chunk::<{ BLOCK + AROUND }>())
    {
        Some(block) => (0..BLOCK).fold(false, |any, at| any | is_sign(|offset| block[at + offset])),
        None => true,
    };
    let byte = |at: usize| at.checked_sub(BEFORE).and_then(|at| text.get(at)).copied().unwrap_or(b' ');
    let blocks = (0..text.len()).step_by(BLOCK).filter(may_hold);
    blocks
        .flat_map(|start| start..text.len().min(start + BLOCK))
        .filter(move |&at| matches!(text[at], b'.' | b':') && is_sign(|offset| byte(at + offset)))
}

/// Each identifier's number, in the order in which they were met.
#[derive(Default)]
pub(super) struct StandIns {
    numbers: HashMap<u64, u32>,
    counts: HashMap<Kind, u32>,
}

impl StandIns {
    pub fn number(&mut self, id: u64, kind: Kind) -> u32 {
        *self.numbers.entry(id).or_insert_with(|| {
            // Accounts and projects can both be numbers, which must not get the same stand-in.
            let count =
                self.counts.entry(if kind == Kind::Project { Kind::Account } else { kind }).or_default();
            *count += 1;
            *count
        })
    }

    pub fn get(&mut self, id: u64, kind: Kind, value: &[u8]) -> String {
        let number = self.number(id, kind);
        let [_, high, middle, low] = number.to_be_bytes();
        match kind {
            Kind::Email if value.contains(&b'@') => format!("{USER}{number}@example.com"),
            Kind::Email => format!("{USER}{number}%40example.com"),
            Kind::User => format!("{USER}{number}"),
            Kind::Address if value.contains(&b':') => {
                format!("2001:db8::{:x}:{:x}", number >> 16, number as u16)
            }
            Kind::Address if value.contains(&b'-') => format!("198-{}-{middle}-{low}", 18 + high % 2),
            Kind::Address => format!("198.{}.{middle}.{low}", 18 + high % 2),
            _ if value.len() == 36 => format!("{UUID}{number:012}"),
            _ if value.len() == 32 => format!("{HEX}{number:012}"),
            _ if value.iter().all(u8::is_ascii_digit) => format!("{NUMBER}{number:07}"),
            _ => format!("{PROJECT}{number}"),
        }
    }
}

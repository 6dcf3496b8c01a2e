//! What takes an identifier's place.

use foldhash::HashMap;

use crate::redact::{Kind, MASK};
use crate::text::Scan;

/// Stand-ins start like this and are never replaced, so that redacting twice changes nothing.
const UUID: &str = "aaaaaaaa-0000-4000-8000-";
const HEX: &str = "aaaaaaaa000040008000";
const NUMBER: &str = "99990";
const PROJECT: &str = "example-project-";
const USER: &str = "user";

pub(super) fn is_stand_in(value: &[u8]) -> bool {
    let is_numbered = |start: &str| {
        value.after(start).is_some_and(|rest| !rest.is_empty() && rest.iter().all(u8::is_ascii_digit))
    };
    [UUID, HEX, NUMBER, PROJECT, USER].into_iter().any(is_numbered) || value == MASK.as_bytes()
}

/// Each identifier's number, in the order in which they were met.
#[derive(Default)]
pub(in crate::redact) struct StandIns {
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

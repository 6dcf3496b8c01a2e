//! Where the plain mask would make a redacted log read differently, and which mask is used there.

use foldhash::{HashMap, HashSet};

use super::windows::Region;
use crate::log::Log;
use crate::secrets::{Mask, Occurrence, Redactor, TextKind};
use crate::text::{Order, fingerprint};

pub(super) struct Masks {
    measured_bodies: Vec<Region>,
    numbers: HashMap<u64, u32>,
}

impl Masks {
    pub fn new(log: &Log, redactor: &mut Redactor) -> Self {
        Self { measured_bodies: measured_bodies(log), numbers: numbers(log, redactor) }
    }

    /// The mask for the secret at this byte of a source.
    pub fn at(&self, source: usize, byte: u64, secret: &Occurrence) -> Mask {
        let bodies = &self.measured_bodies;
        let next = bodies.partition_point(|body| (body.source, body.bytes.end) <= (source, byte));
        Mask {
            number: secret.mask.number.or(self.numbers.get(&secret.id).copied()),
            is_padded: bodies
                .get(next)
                .is_some_and(|body| body.source == source && body.bytes.contains(&byte)),
        }
    }
}

/// Numbers the secrets that are all the difference between two URLs, by which calls are paired and folded.
fn numbers(log: &Log, redactor: &mut Redactor) -> HashMap<u64, u32> {
    let mut numbers = HashMap::default();
    let mut firsts: HashMap<u64, Vec<u64>> = HashMap::default();
    let mut seen = HashSet::default();
    let urls = log.runs.iter().flat_map(|run| &run.exchanges).filter_map(|exchange| exchange.url.as_deref());
    for url in urls.filter(|url| seen.insert(fingerprint(url))).map(str::as_bytes) {
        let (mut shown, mut secrets, mut from) = (Vec::new(), Vec::new(), 0);
        let found = redactor.selected(&log.masker, url, TextKind::Message);
        // Identifiers and random strings have stand-ins of their own.
        for place in
            found.into_iter().filter(|place| !place.kind.is_identifier() && !place.kind.is_unmarked())
        {
            shown.push(&url[from..place.range.start]);
            secrets.push(place.id);
            from = place.range.end;
        }
        if secrets.is_empty() {
            continue;
        }
        let first = firsts.entry(fingerprint((shown, &url[from..]))).or_insert_with(|| secrets.clone());
        for (&one, &other) in first.iter().zip(&secrets).filter(|(one, other)| one != other) {
            for id in [one, other] {
                numbers.insert(id, redactor.number(id));
            }
        }
    }
    numbers
}

/// AWS SDK v1 logs a body apart from its headers, and only its length tells whose it is.
fn measured_bodies(log: &Log) -> Vec<Region> {
    let spans = log.runs.iter().flat_map(|run| &run.exchanges).filter_map(|exchange| exchange.response?.body);
    let entries = spans.map(|span| (log.entry(span.first), log.entry(span.last)));
    let mut bodies: Vec<_> = entries
        .map(|(first, last)| Region { source: first.source, bytes: first.bytes.start..last.bytes.end })
        .collect();
    bodies.order_by_key(|body| (body.source, body.bytes.end));
    bodies
}

//! Follows an attribute into the bodies of its resource's calls. No log ties the two together, so this goes
//! by their names and values.

use std::io;

use super::body::{Body, Field};
use crate::log::Log;
use crate::model::{Change, Exchange, Resource, Run};
use crate::text::Order;

/// A resource that is polled for an hour has thousands. The first and the last half of these are read.
const MOST_CALLS: usize = 40;

/// The fields that a resource's successful calls sent and returned, in order.
pub struct Bodies(Vec<(usize, Direction, Vec<Field>)>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Sent,
    Returned,
}

pub struct Appearance<'a> {
    pub exchange: usize,
    pub direction: Direction,
    pub field: &'a Field,
}

impl Bodies {
    pub fn of(log: &Log, run: &Run, resource: &Resource) -> io::Result<Self> {
        let has_succeeded = |exchange: &Exchange| exchange.status.is_some_and(|status| status < 300);
        let mut numbers = resource.exchanges.clone();
        numbers.retain(|&number| has_succeeded(&run.exchanges[number]) && !run.exchanges[number].is_delete());
        numbers.order();
        if numbers.len() > MOST_CALLS {
            numbers.drain(MOST_CALLS / 2..numbers.len() - MOST_CALLS / 2);
        }
        let mut bodies = Vec::new();
        for number in numbers {
            let exchange = &run.exchanges[number];
            let request = if exchange.is_write() { log.request(exchange)? } else { None };
            for (direction, message) in
                [(Direction::Sent, request), (Direction::Returned, log.response(exchange)?)]
            {
                if let Some(message) = message {
                    bodies.push((number, direction, Body::of(&log.masker, exchange, &message).fields()));
                }
            }
        }
        Ok(Self(bodies))
    }

    /// Each call that sent the value, and each that returned it otherwise than the one before.
    pub fn trail(&self, change: &Change) -> Vec<Appearance<'_>> {
        let mut trail: Vec<Appearance> = Vec::new();
        for (exchange, direction, fields) in &self.0 {
            let Some(field) = field_for(change, fields) else { continue };
            let repeats = |last: &Appearance| last.direction == *direction && last.field.value == field.value;
            if !trail.last().is_some_and(repeats) {
                trail.push(Appearance { exchange: *exchange, direction: *direction, field });
            }
        }
        trail
    }
}

impl Appearance<'_> {
    pub fn bare_value(&self) -> &str {
        self.field.value.trim_matches('"')
    }
}

fn field_for<'a>(change: &Change, fields: &'a [Field]) -> Option<&'a Field> {
    let name = letters(change.own_name());
    let has_value = |field: &&Field| {
        let value = Some(field.value.trim_matches('"'));
        value == change.old.bare() || value == change.new.bare()
    };
    let namesakes: Vec<_> = fields.iter().filter(|field| letters(&field.name) == name).collect();
    // A list has the name once for each object in it, and only the value tells which is meant.
    if let [only] = namesakes[..] {
        return Some(only);
    }
    // `name` is often `bucketName` to the API, and `account_tier` just `tier`.
    let is_akin = |field: &&Field| {
        let other = letters(&field.name);
        !other.is_empty() && (other.ends_with(&name) || name.ends_with(&other))
    };
    namesakes.into_iter().find(has_value).or_else(|| fields.iter().filter(has_value).find(is_akin))
}

/// The same for `log_group_class`, `logGroupClass` and `LogGroupClass`.
fn letters(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).map(|letter| letter.to_ascii_lowercase()).collect()
}

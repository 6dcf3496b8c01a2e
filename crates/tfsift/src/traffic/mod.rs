//! The HTTP table: which calls it lists, in what order and in what groups.
//!
//! Names here come from the log **unmasked**.

mod groups;
mod partners;
mod tolerated;

pub use groups::{Group, GroupBy, groups};
pub use partners::{Pair, pairs};
pub use tolerated::{Tolerated, tolerated};

use crate::model::{Call, Exchange, Run};
use crate::query::{Hits, Query};

/// Buttons above the table: a label, and the term that it adds to the query.
pub const QUICK_FILTERS: [(&str, &str); 7] = [
    ("Failed", "is:failed"),
    ("Throttled", "is:throttled"),
    ("Retried", "is:retried"),
    ("No response", "is:unanswered"),
    ("Slow", "took:>2s"),
    ("Writes", "is:write"),
    ("Polls", "is:poll"),
];

/// How many calls each of `QUICK_FILTERS` lists by itself.
pub fn quick_counts(run: &Run) -> [usize; QUICK_FILTERS.len()] {
    QUICK_FILTERS.map(|(_, term)| {
        let query = Query::parse(term);
        let is_listed = |call: &&Call| call.exchanges.iter().any(|&it| query.admits(&run.exchanges[it], run));
        run.calls.iter().filter(is_listed).count()
    })
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Column {
    /// The order in which the calls began.
    #[default]
    Start,
    Status,
    Method,
    /// The operation, or else the path.
    Name,
    Host,
    Resource,
    Attempts,
    Duration,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Sort {
    pub column: Column,
    pub is_descending: bool,
}

/// The calls of which any exchange is among `hits`, or all, as indices into `Run::calls`.
/// Ties keep the order of their start, and unknown values come last either way.
pub fn rows(run: &Run, hits: Option<&Hits>, sort: Sort) -> Vec<usize> {
    let is_listed =
        |call: &Call| hits.is_none_or(|hits| call.exchanges.iter().any(|&it| hits.contains(it as u32)));
    let calls = run.calls.iter().enumerate().filter(|(_, call)| is_listed(call));
    let calls = calls.map(|(number, call)| (number, call, &run.exchanges[call.last()]));
    match sort.column {
        Column::Start => sorted(calls, sort, |call, _| Some(call.exchanges.iter().min())),
        Column::Status => sorted(calls, sort, |_, last| last.status),
        Column::Method => sorted(calls, sort, |_, last| last.method.as_deref()),
        Column::Name => sorted(calls, sort, |_, last| {
            last.operation.as_deref().or(last.url.as_ref().map(|_| last.path()))
        }),
        Column::Host => sorted(calls, sort, |_, last| last.host()),
        Column::Resource => sorted(calls, sort, |_, last| run.address_of(last)),
        Column::Attempts => sorted(calls, sort, |call, _| Some(call.exchanges.len())),
        Column::Duration => sorted(calls, sort, |call, _| call.duration_ms()),
    }
}

fn sorted<'a, Key: Ord>(
    calls: impl Iterator<Item = (usize, &'a Call, &'a Exchange)>,
    sort: Sort,
    key: impl Fn(&'a Call, &'a Exchange) -> Option<Key>,
) -> Vec<usize> {
    let mut keyed: Vec<_> = calls.map(|(number, call, last)| (key(call, last), number)).collect();
    keyed.sort_unstable_by(|(a, first), (b, second)| {
        let order = if sort.is_descending { b.cmp(a) } else { a.cmp(b) };
        a.is_none().cmp(&b.is_none()).then(order).then(first.cmp(second))
    });
    keyed.into_iter().map(|(_, number)| number).collect()
}

impl Run {
    /// The address of the one resource that made an exchange, if that is known.
    pub fn address_of(&self, exchange: &Exchange) -> Option<&str> {
        Some(&self.resources[exchange.attribution.resource()?].address)
    }
}

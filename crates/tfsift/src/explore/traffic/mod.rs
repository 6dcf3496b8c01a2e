//! What the HTTP table is built on: its quick filters, groups of calls, and calls to compare.
//!
//! Names here come from the log **unmasked**.

mod body_pairs;
mod groups;
mod tolerated;

pub use body_pairs::{Pair, pairs};
pub use groups::{Group, GroupBy, groups};
pub use tolerated::{Tolerated, tolerated};

use crate::explore::query::Query;
use crate::model::{Exchange, Run};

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

/// How many calls each of `QUICK_FILTERS` finds by itself. As in the header, each attempt is a call.
pub fn quick_counts(run: &Run) -> [usize; QUICK_FILTERS.len()] {
    QUICK_FILTERS.map(|(_, term)| {
        let query = Query::parse(term);
        run.exchanges.iter().filter(|exchange| query.admits(exchange, run)).count()
    })
}

impl Run {
    /// The address of the one resource that made an exchange, if that is known.
    pub fn address_of(&self, exchange: &Exchange) -> Option<&str> {
        Some(&self.resources[exchange.attribution.resource()?].address)
    }
}

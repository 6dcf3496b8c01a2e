//! A copy of a run's traffic that has only the latest exchanges, and the older ones that are still open.

use super::Traffic;
use crate::model::Exchange;
use crate::text::Order;

const MOST_OLD_AND_OPEN: usize = 200;

impl Traffic {
    pub fn recent(&self, most: usize) -> Self {
        let start = self.exchanges.len().saturating_sub(most);
        let mut kept: Vec<_> = self.open.numbers().filter(|&number| number < start).collect();
        kept.order();
        kept.drain(..kept.len().saturating_sub(MOST_OLD_AND_OPEN));
        kept.extend(start..self.exchanges.len());
        let renumber = |number: usize| kept.binary_search(&number).ok();
        let copy = |&number: &usize| {
            let exchange = self.exchanges[number].clone();
            Exchange { attempt_of: exchange.attempt_of.and_then(renumber), ..exchange }
        };
        Self {
            exchanges: kept.iter().map(copy).collect(),
            // The log's last message is paired only as the copy is finished.
            open: self.open.renumbered(renumber),
            awaiting_body: self.awaiting_body.clone(),
            ..Self::default()
        }
    }
}

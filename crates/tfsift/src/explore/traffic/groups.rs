//! Calls gathered by resource, endpoint or host, with their counts and latency.

use std::borrow::Cow;
use std::cmp::Reverse;

use foldhash::HashMap;

use crate::analysis::timing;
use crate::model::{Attribution, CallResult, Exchange, Millis, Run};
use crate::text::Order;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum GroupBy {
    Resource,
    Endpoint,
    Host,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Group {
    pub name: String,
    /// Indices into `Run::calls`, in the order in which they were given.
    pub calls: Vec<usize>,
    /// Every attempt and poll. The times and `throttled` are of these.
    pub requests: usize,
    /// Calls that failed for good, however many attempts each took.
    pub failed: usize,
    pub throttled: usize,
    /// The sum of the latencies, so parallel requests each count.
    pub total_ms: Millis,
    pub median_ms: Option<Millis>,
    pub p95_ms: Option<Millis>,
    pub slowest_ms: Option<Millis>,
}

/// Groups the calls that `rows` gave. The group that took longest comes first.
pub fn groups(run: &Run, rows: &[usize], by: GroupBy) -> Vec<Group> {
    let mut members: HashMap<Cow<str>, Vec<usize>> = HashMap::default();
    for &call in rows {
        members.entry(name(run, &run.exchanges[run.calls[call].last()], by)).or_default().push(call);
    }
    let mut groups: Vec<_> =
        members.into_iter().map(|(name, calls)| measure(run, name.into(), calls)).collect();
    groups.order_by(|a, b| (Reverse(a.total_ms), &a.name).cmp(&(Reverse(b.total_ms), &b.name)));
    groups
}

fn name<'a>(run: &'a Run, exchange: &'a Exchange, by: GroupBy) -> Cow<'a, str> {
    match (by, &exchange.attribution) {
        (GroupBy::Host, _) => exchange.host().unwrap_or("Unknown host").into(),
        (GroupBy::Endpoint, _) if exchange.url.is_none() && exchange.operation.is_none() => {
            "Unknown endpoint".into()
        }
        (GroupBy::Endpoint, _) => timing::endpoint(exchange),
        (GroupBy::Resource, Attribution::Other(purpose)) => (*purpose).into(),
        (GroupBy::Resource, Attribution::Candidates(_)) => "One of several resources".into(),
        (GroupBy::Resource, _) => run.address_of(exchange).unwrap_or("Unknown resource").into(),
    }
}

fn measure(run: &Run, name: String, calls: Vec<usize>) -> Group {
    let exchanges =
        || calls.iter().flat_map(|&call| &run.calls[call].exchanges).map(|&it| &run.exchanges[it]);
    let count = |result| exchanges().filter(|it| run.result_of(it) == result).count();
    let mut times: Vec<Millis> = exchanges().filter_map(|it| it.duration_ms.map(Millis::from)).collect();
    times.order();
    // By nearest rank, so that each figure is a latency that occurred.
    let percentile = |percent: usize| Some(times[(times.len() * percent).div_ceil(100).checked_sub(1)?]);
    Group {
        name,
        requests: exchanges().count(),
        failed: count(CallResult::Failed),
        throttled: count(CallResult::Throttled),
        total_ms: times.iter().sum(),
        median_ms: percentile(50),
        p95_ms: percentile(95),
        slowest_ms: percentile(100),
        calls,
    }
}

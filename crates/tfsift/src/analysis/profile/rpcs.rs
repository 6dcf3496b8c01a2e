//! The calls from core to each provider, by name and resource type.

use std::cmp::Reverse;

use foldhash::HashMap;

use super::tasks::span;
use crate::model::timing::LoggedRpc;
use crate::model::{Mark, Millis, RpcGroup, Run};
use crate::text::Order;

/// The groups, longest first.
pub fn rpc_groups(run: &Run) -> Vec<RpcGroup> {
    let seen = seen_by_calls(run);
    let mut groups: HashMap<_, RpcGroup> = HashMap::default();
    let rpcs = run.timing.rpcs.iter().map(|rpc| (rpc, false)).chain(seen.iter().map(|rpc| (rpc, true)));
    for (LoggedRpc { provider, name, resource_type, ended, millis }, is_lower_bound) in rpcs {
        let group = groups.entry((provider, name, resource_type)).or_insert_with(|| RpcGroup {
            provider: provider.clone(),
            name: name.clone(),
            resource_type: resource_type.clone(),
            count: 0,
            total_ms: 0,
            slowest_ms: *millis,
            slowest_entry: ended.entry,
            is_lower_bound,
        });
        group.count += 1;
        group.total_ms += millis;
        if *millis > group.slowest_ms {
            (group.slowest_ms, group.slowest_entry) = (*millis, ended.entry);
        }
    }
    let mut groups: Vec<_> = groups.into_values().collect();
    groups.order_by_key(|group| (Reverse(group.total_ms), group.slowest_entry));
    groups
}

/// Below TRACE a provider does not time its RPCs, but its HTTP calls say which one they serve.
fn seen_by_calls(run: &Run) -> Vec<LoggedRpc> {
    let timed: foldhash::HashSet<_> = run.timing.rpcs.iter().map(|rpc| &rpc.provider).collect();
    let (mut seen, mut numbers) = (Vec::<LoggedRpc>::new(), HashMap::<_, (usize, Millis)>::default());
    for exchange in &run.exchanges {
        let Some((rpc, provider)) = exchange.rpc.as_ref().zip(exchange.provider.as_ref()) else { continue };
        let Some((name, (from, to))) = rpc.name.as_ref().zip(span(exchange)) else { continue };
        // A state backend names its operations in the same way, and is no provider.
        if timed.contains(provider) || provider.starts_with("backend-") {
            continue;
        }
        let (number, began) = *numbers.entry(&rpc.id).or_insert((seen.len(), from));
        let ended = Mark { entry: exchange.last_side().span.first, time: Some(to) };
        match seen.get_mut(number) {
            Some(known) => (known.ended, known.millis) = (ended, known.millis.max(to - began)),
            None => {
                let (provider, name, resource_type) =
                    (provider.clone(), name.clone(), rpc.resource_type.clone());
                seen.push(LoggedRpc { provider, name, resource_type, ended, millis: to - from });
            }
        }
    }
    seen
}

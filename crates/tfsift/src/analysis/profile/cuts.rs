//! Which one dependency on the critical path costs most.

use std::cmp::Reverse;

use foldhash::HashSet;

use super::replay::Replay;
use super::{graph, names};
use crate::extract::address::is_resource;
use crate::model::{Action, Cut, Millis, Node, NodeKind, PathInstance, PathStep, Profile};
use crate::text::Order;
use crate::threads;

/// Each costs a replay.
const MOST_TRIED: usize = 8;

/// Two instances that follow each other on the path, the second waiting for the first.
struct Link<'a> {
    earlier: &'a Node,
    later: &'a Node,
    instance: &'a PathInstance,
    /// A cut makes the path's two halves run side by side, so it gains no more than the shorter.
    most_gain: Millis,
}

pub(super) fn best(profile: &Profile) -> Option<Cut> {
    let length = |number: &usize| profile.walks[*number].to - profile.walks[*number].from;
    let number = (0..profile.walks.len()).max_by_key(length)?;
    let walk = &profile.walks[number];
    if !walk.has_edges {
        return None;
    }
    let mut links = links(profile, number);
    links.order_by_key(|link| Reverse(link.most_gain));
    let replay = Replay::of(walk);
    let as_it_was = replay.length(profile.parallelism);
    let mut tried = HashSet::default();
    let distinct = links.iter().take(MOST_TRIED).filter(|link| tried.insert(link.sides()));
    let cuts = threads::map(distinct.collect(), |link| {
        let (waiter, awaited) = link.sides();
        let without = replay.with_needs(&needs_without(&walk.nodes, waiter, awaited));
        Cut {
            waiter: waiter.into(),
            awaited: awaited.into(),
            is_reversed: link.later.action == Some(Action::Delete),
            duration_ms: profile.duration_ms - replay.gain(as_it_was, without.length(profile.parallelism)),
        }
    });
    cuts.into_iter()
        .min_by_key(|cut| cut.duration_ms)
        .filter(|cut| cut.duration_ms * 20 < profile.duration_ms * 19)
}

fn links(profile: &Profile, walk: usize) -> Vec<Link<'_>> {
    let steps: Vec<(&PathStep, _)> = profile.path_instances().filter(|(_, it)| it.id.walk == walk).collect();
    let links = steps.windows(2).map(|pair| {
        let (before, after) = (pair[0].0.to - steps[0].0.from, steps[steps.len() - 1].0.to - pair[1].0.from);
        let (earlier, later) = (profile.node(pair[0].1.id), profile.node(pair[1].1.id));
        Link { earlier, later, instance: pair[1].1, most_gain: before.min(after) }
    });
    // The order of a replacement's halves is no line of the configuration.
    let is_delete = |node: &Node| node.action == Some(Action::Delete);
    links
        .filter(|it| it.earlier.block != it.later.block && is_delete(it.earlier) == is_delete(it.later))
        .collect()
}

impl Link<'_> {
    /// Where the path passes the start or the end of a module, the whole module waits or is waited for.
    fn sides(&self) -> (&str, &str) {
        let modules = || {
            let through = self.instance.through.iter();
            through.filter_map(|it| names::ended_module(it).or(names::is_module_start(it).then_some(it)))
        };
        let side = |own: &'_ Node, other: &Node| {
            let is_own = |module: &&str| is_within(&own.block, module) && !is_within(&other.block, module);
            modules().filter(is_own).min_by_key(|module| module.len())
        };
        let waiter = side(self.later, self.earlier).unwrap_or(&self.later.block);
        (waiter, side(self.earlier, self.later).unwrap_or(&self.earlier.block))
    }
}

/// Whether `block` is `whole`, or a part of the module of that name.
fn is_within(block: &str, whole: &str) -> bool {
    block.strip_prefix(whole).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', ' ']))
}

/// New needs for the waiter's nodes: all that they waited for through other nodes, less the awaited.
fn needs_without(nodes: &[Node], waiter: &str, awaited: &str) -> Vec<(usize, Vec<usize>)> {
    /// Each costs a search, and a block's instances share their way out of it.
    const MOST_SEARCHES: usize = 200;
    let is_waiter = |node: usize| is_within(&nodes[node].block, waiter);
    let is_awaited = |node: usize| is_within(&nodes[node].block, awaited);
    let is_passed = |node: usize| {
        nodes[node].kind == NodeKind::Other
            && !is_resource(&nodes[node].block)
            && !is_waiter(node)
            && !is_awaited(node)
    };
    // In a reduced graph the wait for a provider is implied by the edge that is cut.
    let providers = (0..nodes.len()).filter(|&node| nodes[node].kind == NodeKind::Provider);
    let first_provider =
        providers.filter(|&node| nodes[node].times.is_some()).min_by_key(|&node| nodes[node].end());
    let mut searches = 0;
    let leaving = (0..nodes.len())
        .filter(|&node| is_waiter(node) && !nodes[node].needs.iter().all(|&it| is_waiter(it)));
    let changed = leaving.map(|node| {
        let is_deep = searches < MOST_SEARCHES;
        searches += 1;
        let mut needs = graph::reachable([node], |node| &nodes[node].needs, |it| is_deep && is_passed(it));
        needs.retain(|&need| !(is_awaited(need) || is_deep && is_passed(need)));
        needs.extend(first_provider.filter(|&provider| nodes[provider].needs.is_empty()));
        (node, needs)
    });
    changed.collect()
}

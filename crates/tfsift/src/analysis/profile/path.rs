//! The critical path: from a walk's end, each step back goes to the dependency that ended last.

use super::intervals::topmost;
use super::walks::is_local;
use super::{graph, names, tasks};
use crate::analysis::timing::setback;
use crate::extract::address::is_resource;
use crate::model::*;

/// A walk's path, in order.
pub(super) fn of_walk(walk: &Walk) -> Vec<usize> {
    let last = graph::last_to_end(&walk.nodes, 0..walk.nodes.len());
    let before = |&node: &usize| graph::last_to_end(&walk.nodes, walk.nodes[node].needs.iter().copied());
    let mut path: Vec<_> = std::iter::successors(last, before).collect();
    path.reverse();
    path
}

/// The instances on the walks' paths, with the parts of the run between them.
pub(super) fn of_run(run: &Run, profile: &Profile, paths: &[Vec<usize>]) -> Vec<PathStep> {
    let (mut steps, mut reached) = (Vec::new(), profile.started);
    let ended = profile.started + profile.duration_ms;
    for (walk, path) in paths.iter().enumerate() {
        let mut through = Vec::new();
        for id in path.iter().map(|&node| NodeId { walk, node }) {
            let node = profile.node(id);
            let Some(times) = node.times.filter(|_| node.kind == NodeKind::Instance) else {
                let is_link = !is_resource(&node.block)
                    && !names::is_provider(&node.block)
                    && node.kind == NodeKind::Other;
                if is_link && through.last() != Some(&node.block) {
                    through.push(node.block.clone());
                }
                continue;
            };
            let from = times.ready.clamp(reached, ended);
            add_parts(&mut steps, &profile.segments, reached, from);
            reached = times.end.clamp(from, ended);
            let split = split(
                run,
                node,
                Times { ready: from, start: times.start.clamp(from, reached), end: reached },
            );
            let kind = if node.is_core_work && profile.walks[walk].is_core_bound {
                PartKind::Core
            } else {
                PartKind::Resources
            };
            let instance = PathInstance { id, through: std::mem::take(&mut through), split };
            steps.push(PathStep { from, to: reached, kind, instance: Some(instance) });
        }
    }
    add_parts(&mut steps, &profile.segments, reached, ended);
    steps
}

fn add_parts(steps: &mut Vec<PathStep>, segments: &[Segment], from: Millis, to: Millis) {
    let later = &segments[segments.partition_point(|segment| segment.to <= from)..];
    let parts = later.iter().take_while(|segment| segment.from < to && from < to);
    steps.extend(parts.map(|it| PathStep {
        from: it.from.max(from),
        to: it.to.min(to),
        kind: it.kind,
        instance: None,
    }));
}

/// A later one wins where two overlap.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Spent {
    Provider,
    Api,
    Retrying,
    Polling,
    Throttling,
    Provisioners,
}

/// What a node's time went on.
pub fn split(run: &Run, node: &Node, Times { ready, start, end }: Times) -> Split {
    // Nothing else keeps such a resource busy, and below TRACE no line tells of provisioners.
    let is_provisioned =
        node.action.is_some() && !node.is_core_work && is_local(split_address(&node.block).1);
    let mut spans = vec![(start, end, if is_provisioned { Spent::Provisioners } else { Spent::Provider })];
    if let Some(resource) = node.resource.map(|resource| &run.resources[resource]) {
        for &number in &resource.exchanges {
            let exchange = &run.exchanges[number];
            spans.extend(tasks::span(exchange).map(|(from, to)| (from, to, Spent::Api)));
            let call = &run.calls[exchange.call];
            let Some((from, to)) = call.started.zip(call.ended).filter(|_| call.last() == number) else {
                continue;
            };
            match call.kind {
                CallKind::Polls => spans.push((from, to, Spent::Polling)),
                CallKind::Retries => {
                    spans.extend(setback(run, call, |_| true).map(|(from, to)| (from, to, Spent::Retrying)))
                }
                CallKind::Single | CallKind::Repeat => {}
            }
            let throttled = setback(run, call, |it| it.health == Health::Throttled);
            spans.extend(throttled.map(|(from, to)| (from, to, Spent::Throttling)));
        }
        let is_own = |step: &&Step| step.start.time.is_some_and(|time| (start..=end).contains(&time));
        if let Some(step) = resource.steps.iter().filter(is_own).find(|step| step.provisioner.is_some()) {
            // Below TRACE, the provider is taken to be done with its last call.
            let last_call = spans[1..].iter().map(|&(_, to, _)| to).filter(|&to| to <= end).max();
            let returned = step.returned.and_then(|(first, _)| first.time).or(last_call).unwrap_or(start);
            let is_before = node.action == Some(Action::Delete) && step.returned.is_none();
            spans.push(if is_before {
                (start, end, Spent::Provisioners)
            } else {
                (returned, end, Spent::Provisioners)
            });
        }
    }
    let mut split = Split { queue_ms: start - ready, ..Split::default() };
    for (from, to, spent) in
        topmost(spans.into_iter().map(|(from, to, it)| (from.max(start), to.min(end), it)))
    {
        *match spent {
            Spent::Provider => &mut split.provider_ms,
            Spent::Api => &mut split.api_ms,
            Spent::Retrying => &mut split.retrying_ms,
            Spent::Polling => &mut split.polling_ms,
            Spent::Throttling => &mut split.throttling_ms,
            Spent::Provisioners => &mut split.provisioners_ms,
        } += to - from;
    }
    split
}

//! Where a run's time went. Work done in parallel within a group is counted once.

use std::borrow::Cow;
use std::hash::Hash;

use foldhash::HashMap;
use smallvec::SmallVec;

use crate::model::{Call, Exchange, Health, Millis, Resource, Run};
use crate::text::Order;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Grouping {
    Resource,
    Type,
    Module,
    Operation,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Share {
    /// Text from the log, **not masked**.
    pub name: String,
    /// How long at least one member was at work.
    pub millis: Millis,
    pub members: usize,
    /// Some end had no line of its own, and was taken from the last call or the end of the log.
    pub is_estimated: bool,
    /// The member that took longest: a resource, or for an operation an exchange.
    pub slowest: usize,
}

/// A stretch of one member's work. Console output alone gives a length and no start.
#[derive(Clone, Copy)]
struct Stretch {
    member: usize,
    start: Option<Millis>,
    length: Millis,
    is_estimated: bool,
}

/// The groups, longest first.
pub fn ranking(run: &Run, grouping: Grouping) -> Vec<Share> {
    let estimates = if grouping == Grouping::Operation { HashMap::default() } else { estimates(run) };
    let step_stretches = |member, resource: &Resource, stretches: &mut Vec<Stretch>| {
        let before = stretches.len();
        step_stretches(member, resource, stretches);
        if stretches.len() == before {
            stretches.extend(estimates.get(&member).into_iter().flatten());
        }
    };
    let mut shares = match grouping {
        Grouping::Operation => shares(&run.calls, |call| endpoint(&run.exchanges[call.last()]), call_stretch),
        Grouping::Resource => shares(&run.resources, |resource| resource.address.as_str(), step_stretches),
        Grouping::Type => shares(&run.resources, Resource::resource_type, step_stretches),
        Grouping::Module => {
            let module = |resource| {
                Some(Resource::module(resource)).filter(|it| !it.is_empty()).unwrap_or("(root module)")
            };
            shares(&run.resources, module, step_stretches)
        }
    };
    shares.order_by(|one, other| other.millis.cmp(&one.millis).then_with(|| one.name.cmp(&other.name)));
    shares
}

fn shares<'a, T, N: Hash + Eq + Into<String>>(
    items: &'a [T],
    name: impl Fn(&'a T) -> N,
    add_stretches: impl Fn(usize, &T, &mut Vec<Stretch>),
) -> Vec<Share> {
    let mut groups: HashMap<N, SmallVec<[u32; 4]>> = HashMap::default();
    (0..).zip(items).for_each(|(number, item)| groups.entry(name(item)).or_default().push(number));
    let mut stretches = Vec::new();
    let shares = groups.into_iter().map(|(name, members)| {
        stretches.clear();
        members
            .into_iter()
            .for_each(|number| add_stretches(number as usize, &items[number as usize], &mut stretches));
        share(name.into(), &stretches)
    });
    shares.filter(|share| share.millis > 0).collect()
}

/// By resource, the times that the profile worked out. They stand in where the log times none of its steps.
fn estimates(run: &Run) -> HashMap<usize, Vec<Stretch>> {
    let mut estimates = HashMap::<_, Vec<_>>::default();
    for walk in run.profile().iter().flat_map(|profile| &profile.walks).filter(|walk| !walk.is_exact) {
        for (node, times) in walk.instances().map(|(node, times)| (&walk.nodes[node], times)) {
            if let Some(member) = node.resource.filter(|_| !node.is_core_work && !node.is_guess) {
                let length = times.end - times.start;
                estimates.entry(member).or_default().push(Stretch {
                    member,
                    start: Some(times.start),
                    length,
                    is_estimated: true,
                });
            }
        }
    }
    estimates
}

/// A call's waits between attempts or polls are its time too.
fn call_stretch(_: usize, call: &Call, stretches: &mut Vec<Stretch>) {
    let stretch = |length| Stretch { member: call.last(), start: call.started, length, is_estimated: false };
    stretches.extend(call.duration_ms().map(stretch));
}

fn step_stretches(member: usize, resource: &Resource, stretches: &mut Vec<Stretch>) {
    stretches.extend(resource.steps.iter().filter_map(|step| {
        let length = step.duration_ms.or(step.still_going.map(|(_, so_far)| so_far))?;
        let is_estimated = step.is_end_estimated || step.duration_ms.is_none();
        Some(Stretch { member, start: step.start.time, length, is_estimated })
    }));
}

fn share(name: String, stretches: &[Stretch]) -> Share {
    let timed = covered(stretches.iter().filter_map(|it| Some((it.start?, it.start? + it.length))).collect());
    let slowest = stretches.iter().max_by_key(|stretch| stretch.length);
    let members = stretches.chunk_by(|one, other| one.member == other.member).count();
    Share {
        name,
        // With no times, overlaps are unknown, and the longest member is the least that it took.
        millis: timed.max(slowest.map_or(0, |slowest| slowest.length)),
        members,
        is_estimated: stretches.iter().any(|it| it.is_estimated || it.start.is_none() && stretches.len() > 1),
        slowest: slowest.map_or(0, |slowest| slowest.member),
    }
}

/// The length of time that at least one of the intervals covers.
pub fn covered(mut intervals: Vec<(Millis, Millis)>) -> Millis {
    intervals.order();
    let mut reached = Millis::MIN;
    let fresh = intervals.into_iter().map(|(start, end)| {
        let fresh = end - start.max(reached);
        reached = reached.max(end);
        fresh.max(0)
    });
    fresh.sum()
}

/// From the first attempt that passes `is_setback` to the answer that ended the call.
pub fn setback(run: &Run, call: &Call, is_setback: impl Fn(&Exchange) -> bool) -> Option<(Millis, Millis)> {
    let first = call.exchanges.iter().map(|&number| &run.exchanges[number]).find(|it| is_setback(it))?;
    let last = &run.exchanges[call.last()];
    // A dump that surrounds its retries does not say when the last attempt began.
    let resumed = last.started.filter(|&started| Some(started) > first.started).or(call.ended)?;
    Some((first.started?, resumed))
}

/// The same for each call.
pub fn setbacks(run: &Run, is_setback: impl Fn(&Exchange) -> bool) -> Vec<(Millis, Millis)> {
    run.calls.iter().filter_map(|call| setback(run, call, &is_setback)).collect()
}

/// How long the run was held up by throttling.
pub fn throttled_ms(run: &Run) -> Millis {
    covered(setbacks(run, |exchange| exchange.health == Health::Throttled))
}

/// An API operation: AWS's own name for it, or the method and the kind of object.
pub fn endpoint(exchange: &Exchange) -> Cow<'_, str> {
    if let Some(operation) = &exchange.operation {
        return operation.as_str().into();
    }
    let method = exchange.method.as_deref().unwrap_or("");
    let segments: Vec<&str> = exchange.path().split('/').filter(|segment| !segment.is_empty()).collect();
    if let Some(provider) =
        segments.iter().rposition(|segment| *segment == "providers").filter(|at| at + 1 < segments.len())
    {
        // Below its namespace, an Azure path alternates between kinds and names.
        let kinds = segments[provider + 2..].iter().step_by(2);
        return format!(
            "{method} {}",
            [&segments[provider + 1]].into_iter().chain(kinds).copied().collect::<Vec<_>>().join("/")
        )
        .into();
    }
    let is_name = |segment: &str| !segment.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'_');
    let ends_in_name = exchange.method.as_deref() != Some("POST") && segments.len() > 2;
    let kind = segments.iter().rev().skip(usize::from(ends_in_name)).find(|segment| !is_name(segment));
    format!("{method} {} {}", exchange.host().unwrap_or(""), kind.unwrap_or(&"/")).replace("  ", " ").into()
}

//! A run as Trace Event JSON, which Perfetto, speedscope and Chrome's Performance panel open.
//!
//! The slices of one track must nest, so work that overlaps is dealt out to as many tracks as it needs.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::io::{self, Write};

use serde::Serialize;

use super::Sharing;
use crate::analysis::timing::endpoint;
use crate::log::Log;
use crate::model::{EntryId, Exchange, Millis, NodeId, Profile};
use crate::secrets::{Masked, masked};
use crate::text::Order;
use crate::view::RunView;
use crate::view::profile::part_name;
use crate::view::profile::path::instance_name;

#[derive(Default, Serialize)]
struct Event {
    name: Masked,
    /// `X` is a slice, `C` a counter's new value, and `M` the name or the place of a track.
    ph: &'static str,
    /// Microseconds since the run began.
    ts: i64,
    #[serde(skip_serializing_if = "Option::is_none")]
    dur: Option<i64>,
    pid: u32,
    tid: u32,
    args: Arguments,
}

#[derive(Default, Serialize)]
struct Arguments {
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<Masked>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sort_index: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    count: Option<u32>,
    #[serde(flatten)]
    of_slice: Option<SliceArguments>,
}

#[derive(Default, Serialize)]
struct SliceArguments {
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    action: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    queue_ms: Option<Millis>,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<u16>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    estimated: bool,
}

#[derive(Default)]
struct Slice {
    from: Millis,
    to: Millis,
    name: Masked,
    arguments: SliceArguments,
    /// They follow each other, within this one.
    children: Vec<Slice>,
}

struct Trace<'a> {
    view: &'a RunView<'a>,
    profile: &'a Profile,
    events: Vec<Event>,
    tracks: u32,
    /// The exchanges that lie in their resource's slice.
    is_nested: Vec<bool>,
}

pub(super) fn write(log: &Log, sharing: &mut Sharing, run: usize, out: &mut impl Write) -> io::Result<()> {
    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    struct File {
        trace_events: Vec<Event>,
        display_time_unit: &'static str,
    }
    let sharing = RefCell::new(sharing);
    let redact = |text: &str| sharing.borrow_mut().text(log, text);
    let view = RunView::redacted(log, run, &redact);
    let trace_events = view.run.profile().map_or_else(Vec::new, |profile| {
        let is_nested = vec![false; view.run.exchanges.len()];
        Trace { view: &view, profile, events: Vec::new(), tracks: 0, is_nested }.build()
    });
    serde_json::to_writer(&mut *out, &File { trace_events, display_time_unit: "ms" })?;
    writeln!(out)
}

impl Trace<'_> {
    fn build(mut self) -> Vec<Event> {
        let (view, profile) = (self.view, self.profile);
        let program = view.run.tool.map_or("terraform", |tool| tool.program());
        let name = masked!("{} {}", program, view.masked(view.run.command.as_deref().unwrap_or("run")));
        self.describe("process_name", Arguments { name: Some(name), ..Arguments::default() });
        let parts = profile.segments.iter().map(|it| slice(it.from, it.to, part_name(it.kind).into()));
        self.add_tracks("Where the time went", parts.collect());
        let path = profile.path_instances().map(|(step, it)| Slice {
            from: step.from,
            to: step.to,
            ..self.instance(it.id)
        });
        self.add_tracks("Critical path", path.collect());
        self.add_tracks(
            "Walks",
            profile.walks.iter().map(|it| slice(it.from, it.to, view.masked(&it.name))).collect(),
        );
        let instances = self.instances();
        self.add_tracks("Slot", instances);
        self.add_tracks("Provider processes", self.processes());
        let others = view.run.exchanges.iter().zip(&self.is_nested).filter(|(_, is_nested)| !**is_nested);
        self.add_tracks("Other calls", others.filter_map(|(exchange, _)| self.call(exchange)).collect());
        self.add_counter("Slots in use", profile.slots_in_use());
        self.add_counter("Waiting for a slot", profile.queue_lengths());
        self.events
    }

    fn line(&self, entry: EntryId) -> u64 {
        self.view.line(entry).line
    }

    fn instance(&self, id: NodeId) -> Slice {
        let node = self.profile.node(id);
        let times = node.times.unwrap_or_default();
        let arguments = SliceArguments {
            line: node.entry.map(|entry| self.line(entry)),
            action: Some(instance_name(self.profile, id)),
            queue_ms: Some(times.start - times.ready),
            estimated: !self.profile.walks[id.walk].is_exact,
            status: None,
        };
        Slice { arguments, ..slice(times.start, times.end, self.view.masked(&node.name)) }
    }

    fn instances(&mut self) -> Vec<Slice> {
        let (run, mut slices) = (self.view.run, Vec::new());
        for (walk, it) in self.profile.walks.iter().enumerate() {
            for (node, _) in it.instances().filter(|(_, times)| times.end > times.start) {
                let mut instance = self.instance(NodeId { walk, node });
                for &number in it.nodes[node].resource.iter().flat_map(|&it| &run.resources[it].exchanges) {
                    let reached = instance.children.last().map_or(instance.from, |last| last.to);
                    let call = self
                        .call(&run.exchanges[number])
                        .filter(|it| it.from >= reached && it.to <= instance.to);
                    self.is_nested[number] |= call.is_some();
                    instance.children.extend(call);
                }
                slices.push(instance);
            }
        }
        slices
    }

    fn processes(&self) -> Vec<Slice> {
        let ended = self.profile.started + self.profile.duration_ms;
        let processes = self.view.run.providers.iter().flat_map(|provider| {
            provider.starts.iter().filter_map(move |start| {
                let from = start.start.time?;
                let to = start.exit.as_ref().and_then(|exit| exit.at.time).unwrap_or(ended);
                let ready = start.ready.and_then(|at| at.time).filter(|ready| (from..=to).contains(ready));
                Some(Slice {
                    arguments: SliceArguments {
                        line: Some(self.line(start.start.entry)),
                        ..SliceArguments::default()
                    },
                    children: Vec::from_iter(ready.map(|ready| slice(from, ready, "starting".into()))),
                    ..slice(from, to, self.view.masked(&provider.name))
                })
            })
        });
        processes.collect()
    }

    fn call(&self, exchange: &Exchange) -> Option<Slice> {
        let line = Some(self.line(exchange.first_side().span.first));
        Some(Slice {
            arguments: SliceArguments { line, status: exchange.status, ..SliceArguments::default() },
            ..slice(exchange.started?, exchange.ended()?, self.view.masked(&endpoint(exchange)))
        })
    }

    /// Each slice goes to the first track that is free.
    fn add_tracks(&mut self, name: &'static str, mut slices: Vec<Slice>) {
        slices.order_by_key(|slice| slice.from);
        let (mut busy, mut free, mut amount) = (BinaryHeap::new(), BinaryHeap::new(), 0);
        for slice in slices {
            while let Some(&Reverse((_, track))) =
                busy.peek().filter(|Reverse((until, _))| *until <= slice.from)
            {
                busy.pop();
                free.push(Reverse(track));
            }
            let Reverse(track) = free.pop().unwrap_or_else(|| {
                amount += 1;
                Reverse(self.tracks + amount)
            });
            busy.push(Reverse((slice.to, track)));
            self.add_slice(slice, track);
        }
        for number in 1..=amount {
            self.tracks += 1;
            let name = if amount > 1 { masked!("{} {}", name, number) } else { name.into() };
            self.describe("thread_name", Arguments { name: Some(name), ..Arguments::default() });
            self.describe(
                "thread_sort_index",
                Arguments { sort_index: Some(self.tracks), ..Arguments::default() },
            );
        }
    }

    fn add_slice(&mut self, Slice { from, to, name, arguments, children }: Slice, tid: u32) {
        if to > from {
            let args = Arguments { of_slice: Some(arguments), ..Arguments::default() };
            self.events.push(Event {
                name,
                ph: "X",
                dur: Some((to - from) * 1000),
                tid,
                args,
                ..self.event(from)
            });
        }
        for child in children {
            self.add_slice(child, tid);
        }
    }

    fn add_counter(&mut self, name: &'static str, counts: Vec<(Millis, u32)>) {
        for (time, count) in counts {
            let args = Arguments { count: Some(count), ..Arguments::default() };
            self.events.push(Event { name: name.into(), ph: "C", args, ..self.event(time) });
        }
    }

    /// Of the latest track.
    fn describe(&mut self, name: &'static str, args: Arguments) {
        let start = self.event(self.profile.started);
        self.events.push(Event { name: name.into(), ph: "M", tid: self.tracks, args, ..start });
    }

    fn event(&self, time: Millis) -> Event {
        Event { ts: (time - self.profile.started).max(0) * 1000, pid: 1, ..Event::default() }
    }
}

fn slice(from: Millis, to: Millis, name: Masked) -> Slice {
    Slice { from, to, name, ..Slice::default() }
}

//! Finds each task's start and end below TRACE, by playing the walk with its slots.
//!
//! A task has ended by the time that one which needs it begins, no more are open than there are slots,
//! and each ending line belongs to one task. Where those rules leave a choice, the oldest ends first.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap, VecDeque};

use super::tasks::{Ending, Task};
use crate::model::{EntryId, Millis, Times};
use crate::text::Order;

/// The console counts whole seconds, and a task goes on for a moment after its last call.
pub(super) const SLACK: Millis = 1000;
/// From one task's end to the start of one that waited for it, on a busy machine.
pub(super) const HANDOVER: Millis = 500;
/// The open tasks that an ending is matched against.
const MOST_CANDIDATES: usize = 256;

/// What the graph says of a task's end.
#[derive(Clone, Copy)]
pub(super) struct Limit {
    /// It has ended by then.
    pub time: Millis,
    /// Of all that ended by then it is the likeliest to have been the last, and so to have ended just then.
    pub is_tight: bool,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Estimate {
    pub times: Times,
    /// Some line supports its end.
    pub has_evidence: bool,
}

struct Player<'a> {
    tasks: &'a [Task],
    limits: &'a [Limit],
    slots: usize,
    estimates: Vec<Estimate>,
    /// By start.
    open: BTreeSet<(Millis, usize)>,
    /// When each open task is closed if no line closes it first.
    due: BinaryHeap<Reverse<(Millis, usize)>>,
    /// Ready, with no sign of a start.
    waiting: VecDeque<usize>,
    /// Since when each slot that has been used is free.
    freed: BinaryHeap<Reverse<Millis>>,
}

/// Tasks that fail `takes_time` are given none, and no slot.
pub(super) fn estimate(
    tasks: &[Task],
    limits: &[Limit],
    endings: &[Ending],
    slots: u32,
    takes_time: impl Fn(usize) -> bool,
) -> Vec<Estimate> {
    let instant = |task: &Task| Times { ready: task.began(), start: task.began(), end: task.began() };
    let mut player = Player {
        tasks,
        limits,
        slots: slots as usize,
        estimates: tasks.iter().map(|task| Estimate { times: instant(task), has_evidence: false }).collect(),
        open: BTreeSet::new(),
        due: BinaryHeap::new(),
        waiting: VecDeque::new(),
        freed: BinaryHeap::new(),
    };
    let arrival = |task: usize| tasks[task].start.unwrap_or(tasks[task].began());
    let mut arrivals: Vec<_> = (0..tasks.len()).filter(|&task| takes_time(task)).collect();
    arrivals.order_by_key(|&task| (arrival(task), tasks[task].entry));
    let mut endings = endings.iter().peekable();
    for task in arrivals {
        // A change can begin and end within a millisecond. Only the order of the lines then tells.
        let entry = if tasks[task].ready.is_none() { tasks[task].entry } else { EntryId::MAX };
        while let Some(ending) = endings.next_if(|it| (it.time, it.entry) <= (arrival(task), entry)) {
            player.take_ending(ending);
        }
        player.arrive(task, arrival(task));
    }
    for ending in endings {
        player.take_ending(ending);
    }
    player.advance(Millis::MAX);
    player.estimates
}

impl Player<'_> {
    fn arrive(&mut self, task: usize, time: Millis) {
        self.advance(time);
        if self.tasks[task].start.is_none() {
            self.waiting.push_back(task);
            return self.advance(time);
        }
        if self.open.len() >= self.slots {
            let expected = |&other: &usize| self.expected_end(other).filter(|&end| end <= time + SLACK);
            let by_sign = self.candidates().filter(|it| expected(it).is_some()).min_by_key(expected);
            let unsigned = || self.candidates().find(|&other| self.expected_end(other).is_none());
            if let Some(other) = by_sign.or_else(unsigned) {
                // A slot changes hands at once, so the start is as good as a line for the end.
                let is_of_plan = self.tasks[task].ready.is_some();
                let end = expected(&other).filter(|_| is_of_plan).map_or(time, |end| end.min(time));
                self.close(other, end, true);
            }
        }
        self.begin(task);
    }

    fn take_ending(&mut self, ending: &Ending) {
        self.advance(ending.time);
        let is_full = self.open.len() >= self.slots;
        let rank = |task: usize| {
            let (facts, limit) = (&self.tasks[task], self.limits[task]);
            let is_other_type = ending.resource_type.is_some_and(|name| name != facts.resource_type());
            if is_other_type || facts.last_sign > Some(ending.time) {
                return None;
            }
            let is_awaited = limit.is_tight && limit.time - ending.time <= HANDOVER;
            match self.expected_end(task).map(|end| (end - ending.time).abs()) {
                Some(distance) => (distance <= SLACK).then_some((0, distance)),
                None if is_awaited => Some((0, limit.time - ending.time)),
                // With every slot taken, one that waits for it may begin long after its end.
                None if is_full => Some((1, 0)),
                None => Some((1 + u8::from(limit.is_tight), limit.time)),
            }
        };
        let ranked = self.candidates().filter_map(|task| Some((rank(task)?, task)));
        if let Some((_, task)) = ranked.min_by_key(|&(rank, _)| rank) {
            self.close(task, ending.time, true);
            self.advance(ending.time);
        }
    }

    /// Closes the tasks that are due before `time`, and gives free slots to those that wait.
    fn advance(&mut self, time: Millis) {
        loop {
            while self.open.len() < self.slots
                && let Some(task) = self.waiting.pop_front()
            {
                self.begin(task);
            }
            let Some(&Reverse((_, task))) = self.due.peek().filter(|Reverse((due, _))| *due < time) else {
                return;
            };
            self.due.pop();
            let limit = self.limits[task];
            match self.expected_end(task) {
                Some(end) if limit.is_tight && limit.time - end <= SLACK => {
                    self.close(task, limit.time, true)
                }
                Some(_) if limit.is_tight && self.tasks[task].may_go_on => {
                    self.close(task, limit.time, false)
                }
                Some(end) => self.close(task, end, true),
                // Only the likeliest is to be on the critical path.
                None => self.close(task, limit.time - Millis::from(!limit.is_tight), false),
            }
        }
    }

    fn begin(&mut self, task: usize) {
        let facts = &self.tasks[task];
        let is_fresh = self.open.len() + self.freed.len() < self.slots;
        let free_since = if is_fresh { None } else { self.freed.pop().map(|Reverse(time)| time) };
        let start = match facts.ready {
            Some(ready) => free_since.unwrap_or(ready).min(facts.start.unwrap_or(Millis::MAX)).max(ready),
            None => facts.began(),
        };
        self.estimates[task].times.start = start;
        self.open.insert((start, task));
        let limit = self.limits[task].time;
        let end = self.expected_end(task).filter(|_| !(facts.may_go_on && self.limits[task].is_tight));
        self.due.push(Reverse((end.map_or(limit, |end| limit.min(end + SLACK)), task)));
    }

    fn close(&mut self, task: usize, end: Millis, has_evidence: bool) {
        let Estimate { times, has_evidence: is_evidenced } = &mut self.estimates[task];
        if self.open.remove(&(times.start, task)) {
            times.end = end.min(self.limits[task].time).max(times.ready);
            times.start = times.start.min(times.end);
            *is_evidenced = has_evidence;
            self.freed.push(Reverse(times.end));
        }
    }

    fn expected_end(&self, task: usize) -> Option<Millis> {
        let Task { last_sign, printed_ms, .. } = self.tasks[task];
        last_sign.max(printed_ms.map(|took| self.estimates[task].times.start + took))
    }

    fn candidates(&self) -> impl Iterator<Item = usize> {
        self.open.iter().take(MOST_CANDIDATES).map(|&(_, task)| task)
    }
}

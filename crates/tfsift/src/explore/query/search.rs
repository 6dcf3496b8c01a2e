//! A search that goes a step at a time, and borrows nothing between steps.

use std::io;
use std::ops::Range;

use super::bits::{Bits, Hits};
use super::call_test::CallTest;
use super::needle::Needle;
use super::term::{IndexTest, Term};
use super::value::Pattern;
use super::window::Window;
use super::{Query, call_test};
use crate::log::Log;
use crate::model::Exchange;
use crate::model::{Entry, EntryId, EntryKind, Millis};
use crate::read::limits;
use crate::text::Order;

/// A few milliseconds of work.
const STEP_BYTES: u64 = 1 << 20;
const STEP_ENTRIES: usize = 1 << 18;
/// An entry past `limits::ENTRY_BYTES` is searched in pieces that share this much.
const OVERLAP: usize = 64 << 10;

/// Call `step` until `is_done`. Or, to stream the text, `push` the range that `wanted` names, in chunks
/// of any size, and ask again. To cancel, drop it.
pub struct Search {
    terms: Vec<Bound>,
    run: Option<usize>,
    calls: Option<Calls>,
    /// The entries still to look at.
    todo: Range<EntryId>,
    first: EntryId,
    /// The time of the latest entry that had one.
    time: Option<Millis>,
    /// The start of the next entry, less the `skipped` bytes of it that have been searched already.
    pending: Vec<u8>,
    skipped: u64,
    window: Window,
    hits: Hits,
}

/// A term, fitted to one log.
struct Bound {
    is_negated: bool,
    by_index: Option<(IndexTest, Vec<bool>)>,
    needle: Option<Needle>,
    /// The entries, or the exchanges, for which it is known to hold.
    known: Bits,
}

/// What a search for exchanges keeps besides.
struct Calls {
    /// The entries that may yet change the result, in order, each with its exchange.
    entries: std::collections::VecDeque<(EntryId, u32)>,
    /// Each exchange's last entry. Those before `decided` have been judged.
    ends: Vec<EntryId>,
    decided: usize,
}

impl Search {
    /// Finds entries, in one run or in the whole log.
    pub fn entries(log: &Log, query: &Query, run: Option<usize>) -> Self {
        let runs = run.map_or(&log.runs[..], |run| &log.runs[run..=run]);
        let bind = |term: &Term| {
            let mut known = Bits::default();
            for (test, run) in term.by_call.iter().flat_map(|test| runs.iter().map(move |run| (test, run))) {
                let passing = run.exchanges.iter().filter(|exchange| test.holds(exchange, run));
                passing.flat_map(|exchange| entries_of(exchange, log)).for_each(|id| known.insert(id));
            }
            if let Some(CallTest::Resource(pattern)) = &term.by_call {
                for number in run.map_or(0..log.runs.len(), |run| run..run + 1) {
                    mark_rpcs(log, number, pattern, &mut known);
                }
            }
            let by_index = term.by_index.clone().map(|test| (test.clone(), test.loggers(log)));
            Bound { is_negated: term.is_negated, by_index, needle: term.needle.clone(), known }
        };
        // A run's console output is another source, far from the rest of it.
        let span = run.filter(|_| log.sources.len() == 1).map(|run| log.runs[run].span);
        let todo = span.map_or(0..log.rows(), |span| span.first..span.last + 1);
        Self::new(query.terms.iter().map(bind).collect(), run, None, todo)
    }

    /// Finds a run's exchanges, by what the model knows and by their lines, headers and bodies included.
    pub fn exchanges(log: &Log, query: &Query, run_number: usize) -> Self {
        let run = &log.runs[run_number];
        let mut words = String::new();
        let bind = |term: &Term| {
            let (needle, mut known) = (term.needle_for_calls(), Bits::default());
            let by_index = term.by_index.as_ref().map(|test| (test, test.loggers(log)));
            for (number, exchange) in (0..).zip(&run.exchanges) {
                let holds = term.by_call.as_ref().is_some_and(|test| test.holds(exchange, run))
                    || by_index.as_ref().is_some_and(|(test, loggers)| {
                        test.holds(
                            &log.entry(exchange.first_side().span.first),
                            exchange.started,
                            loggers,
                            log,
                        )
                    })
                    || needle.is_some_and(|needle| {
                        call_test::describe(exchange, run, &mut words);
                        needle.is_in(words.as_bytes())
                    });
                if holds {
                    known.insert(number);
                }
            }
            Bound { is_negated: term.is_negated, by_index: None, needle: needle.cloned(), known }
        };
        let terms: Vec<_> = query.terms.iter().map(bind).collect();
        let (mut entries, mut ends) = (Vec::new(), vec![0; run.exchanges.len()]);
        for (number, exchange) in (0..).zip(&run.exchanges) {
            let is_open = |term: &Bound| term.needle.is_some() && !term.known.contains(number);
            let may_hold = |term: &Bound| is_open(term) || term.known.contains(number) != term.is_negated;
            if terms.iter().any(is_open) && terms.iter().all(may_hold) {
                for id in entries_of(exchange, log) {
                    entries.push((id, number));
                    ends[number as usize] = ends[number as usize].max(id);
                }
            }
        }
        entries.order();
        let todo = entries.first().zip(entries.last()).map_or(0..0, |(first, last)| first.0..last.0 + 1);
        let mut search =
            Self::new(terms, None, Some(Calls { entries: entries.into(), ends, decided: 0 }), todo);
        search.decide_calls();
        search
    }

    fn new(mut terms: Vec<Bound>, run: Option<usize>, calls: Option<Calls>, todo: Range<EntryId>) -> Self {
        // Terms that need no text go first, and spare the others what they rule out.
        terms.order_by_key(|term| term.needle.as_ref().map(|needle| !needle.is_plain));
        let (window, hits) = Default::default();
        Self {
            terms,
            run,
            calls,
            first: todo.start,
            todo,
            time: None,
            pending: Vec::new(),
            skipped: 0,
            window,
            hits,
        }
    }

    /// All found so far. Later steps only add to the end.
    pub fn hits(&self) -> &Hits {
        &self.hits
    }

    pub fn is_done(&self) -> bool {
        self.todo.is_empty()
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f32 {
        if self.is_done() {
            1.0
        } else {
            (self.todo.start - self.first) as f32 / (self.todo.end - self.first) as f32
        }
    }

    /// The source and the bytes of it to `push` next. With none, `step` reads nothing.
    pub fn wanted(&self, log: &Log) -> Option<(usize, Range<u64>)> {
        if self.is_done() || self.terms.iter().all(|term| term.needle.is_none()) {
            return None;
        }
        let (next, last) = (log.entry(self.todo.start), log.entry(self.todo.end - 1));
        let end = if last.source == next.source { last.bytes.end } else { log.sources[next.source].size };
        Some((next.source, next.bytes.start + self.skipped + self.pending.len() as u64..end))
    }

    /// Does a few milliseconds of work, and reads by itself what that needs.
    pub fn step(&mut self, log: &Log) -> io::Result<()> {
        if let Some((source, range)) = self.wanted(log) {
            self.push(log, &log.read(source, range.start..range.end.min(range.start + STEP_BYTES))?);
        } else {
            let entries = log.entries(self.todo.start).take(self.todo.len().min(STEP_ENTRIES));
            entries.for_each(|entry| self.judge(&entry, (&[], 0..0), log));
        }
        Ok(())
    }

    /// Runs to the end.
    pub fn finish(mut self, log: &Log) -> io::Result<Hits> {
        while !self.is_done() {
            self.step(log)?;
        }
        Ok(self.hits)
    }

    /// Takes the next bytes of the range that `wanted` named.
    pub fn push(&mut self, log: &Log, mut chunk: &[u8]) {
        while !chunk.is_empty() && !self.is_done() {
            let entry = log.entry(self.todo.start);
            let lacking = entry.bytes.end - entry.bytes.start - self.skipped - self.pending.len() as u64;
            let taken = if self.pending.is_empty() && lacking <= Window::SIZE.min(chunk.len() as u64) {
                self.scan(log, &chunk[..chunk.len().min(Window::SIZE as usize)], entry.bytes.start)
            } else {
                let taken = lacking.min(Window::SIZE).min(chunk.len() as u64);
                self.gather(log, &entry, &chunk[..taken as usize], taken == lacking);
                taken as usize
            };
            chunk = &chunk[taken..];
        }
        self.decide_calls();
    }

    /// Judges the whole entries in `text`, which begins at `offset`, and returns their length.
    fn scan(&mut self, log: &Log, text: &[u8], offset: u64) -> usize {
        self.window.load(text);
        let mut done = 0;
        for entry in log.entries(self.todo.start).take(self.todo.len()) {
            if entry.bytes.start != offset + done as u64 || entry.bytes.end > offset + text.len() as u64 {
                break;
            }
            let end = (entry.bytes.end - offset) as usize;
            self.judge(&entry, (text, done..end), log);
            done = end;
        }
        done
    }

    /// Puts together an entry that a chunk's end has cut, or that is larger than a window.
    fn gather(&mut self, log: &Log, entry: &Entry, part: &[u8], is_last: bool) {
        self.pending.extend_from_slice(part);
        if !is_last && self.pending.len() < limits::ENTRY_BYTES {
            return;
        }
        let mut text = std::mem::take(&mut self.pending);
        self.window.load(&text);
        if is_last {
            self.judge(entry, (&text, 0..text.len()), log);
            self.skipped = 0;
        } else {
            if let Some(item) = self.calls.as_ref().map_or(Some(entry.id), |calls| calls.owner(entry.id)) {
                self.note_needles(item, entry, (&text, 0..text.len()), log);
            }
            self.skipped += text.drain(..text.len() - OVERLAP).len() as u64;
            self.pending = text;
        }
    }

    fn judge(&mut self, entry: &Entry, text: (&[u8], Range<usize>), log: &Log) {
        self.todo.start += 1;
        if self.calls.is_some() {
            while let Some(exchange) = self.calls.as_mut().and_then(|calls| calls.take(entry.id)) {
                self.note_needles(exchange, entry, text.clone(), log);
            }
            return;
        }
        self.time = entry.time.or(self.time);
        let holds = |(number, term): (usize, &Bound)| {
            let holds = term.known.contains(entry.id)
                || term
                    .by_index
                    .as_ref()
                    .is_some_and(|(test, loggers)| test.holds(entry, self.time, loggers, log))
                || term
                    .needle
                    .as_ref()
                    .is_some_and(|it| self.window.finds((number, it), text.clone(), entry, log));
            holds != term.is_negated
        };
        if (self.run.is_none() || entry.run == self.run) && self.terms.iter().enumerate().all(holds) {
            self.hits.push(entry.id);
        }
    }

    /// Notes which needles are in one of the several pieces of text that make up `item`.
    fn note_needles(&mut self, item: u32, entry: &Entry, text: (&[u8], Range<usize>), log: &Log) {
        for (number, term) in self.terms.iter_mut().enumerate().filter(|(_, term)| !term.known.contains(item))
        {
            if term
                .needle
                .as_ref()
                .is_some_and(|it| self.window.finds((number, it), text.clone(), entry, log))
            {
                term.known.insert(item);
            }
        }
    }

    fn decide_calls(&mut self) {
        let Some(calls) = &mut self.calls else { return };
        while calls.ends.get(calls.decided).is_some_and(|&end| end < self.todo.start || self.todo.is_empty())
        {
            let exchange = calls.decided as u32;
            if self.terms.iter().all(|term| term.known.contains(exchange) != term.is_negated) {
                self.hits.push(exchange);
            }
            calls.decided += 1;
        }
    }
}

impl Calls {
    fn owner(&self, id: EntryId) -> Option<u32> {
        self.entries.front().filter(|next| next.0 == id).map(|next| next.1)
    }

    fn take(&mut self, id: EntryId) -> Option<u32> {
        self.owner(id).inspect(|_| _ = self.entries.pop_front())
    }
}

/// A provider's lines name no address, and belong to a resource through their RPC.
fn mark_rpcs(log: &Log, run: usize, address: &Pattern, known: &mut Bits) {
    let matches: Vec<_> = log.runs[run].resources.iter().map(|it| address.matches(&it.address)).collect();
    if matches.contains(&true) {
        let rpcs =
            log.rpcs(run).all.iter().filter(|rpc| rpc.resource.is_some_and(|(owner, _)| matches[owner]));
        for &id in rpcs.flat_map(|rpc| &rpc.entries) {
            known.insert(id);
        }
    }
}

/// The entries that an exchange was logged in, without others that fell between them.
fn entries_of(exchange: &Exchange, log: &Log) -> impl Iterator<Item = EntryId> {
    let sides = [exchange.request, exchange.response].into_iter().flatten();
    sides.flat_map(|side| [Some(side.span), side.body]).flatten().flat_map(move |span| {
        let rest = (span.last > span.first).then(|| {
            let logger = log.entry(span.first).logger;
            let later = log.entries(span.first + 1).take((span.last - span.first) as usize);
            later.filter(move |entry| match entry.kind {
                EntryKind::Relayed => entry.logger == logger,
                kind => kind == EntryKind::Continuation || entry.id == span.last,
            })
        });
        std::iter::once(span.first).chain(rest.into_iter().flatten().map(|entry| entry.id))
    })
}

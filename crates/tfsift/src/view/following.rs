//! Which runs of a log are going on right now, and for how long by the clock.

use foldhash::HashSet;

use super::{Action, Item, RunView, Session};
use crate::explore::compare::Subject;
use crate::log::Log;
use crate::model::{ClueKind, Diagnostic, EntryId, Millis, Outcome, Run};

/// A log that tells nothing of its end is taken to go on for this long after its last line.
const LINGERS: Millis = 30_000;

/// The console speaks every 10 s while a step is open.
const HEARTBEAT: Millis = 15_000;

plain_data! {
    /// What is known of a file that may still be growing.
    #[derive(Copy)]
    pub struct Following {
        /// The time since it was last written.
        pub idle: Millis,
        /// Terraform is known to have it open.
        pub has_writer: bool,
    }
}

impl Following {
    /// Otherwise the run may as well have been killed.
    pub(super) fn is_alive(self) -> bool {
        self.has_writer || self.idle < HEARTBEAT
    }
}

impl Log {
    /// The runs that have not ended, in the order in which they began.
    pub fn running(&self, following: Following) -> Vec<usize> {
        let mut superseded = HashSet::default();
        let is_running = |&(number, run): &(usize, &Run)| {
            let is_latest = superseded.insert((run.source, run.unit.clone()));
            match &self.sources[run.source].capture {
                Some(capture) => {
                    !capture.has_ended && run.is_unfinished && (is_latest || run.process.is_some())
                }
                None if following.has_writer && number + 1 == self.runs.len() => true,
                None => is_latest && (run.is_unfinished || tells_no_end(run) && following.idle < LINGERS),
            }
        };
        let mut running: Vec<_> =
            self.runs.iter().enumerate().rev().filter(is_running).map(|it| it.0).collect();
        running.reverse();
        running
    }

    /// The run whose verdict a follower wants at the end. A plain log also holds runs of other days.
    pub fn latest_run(&self) -> usize {
        let last = self.runs.iter().rposition(|run| run.source == 0).unwrap_or(0);
        let is_one_command = self.sources[0].capture.is_some() || self.runs[last].unit.is_some();
        if is_one_command { self.main_run() } else { last }
    }

    /// Whether the last line of a file is from about this time, in milliseconds since 1970.
    pub fn was_written_at(&self, time: Millis) -> bool {
        const MINUTE: Millis = 60_000;
        let in_utc =
            |source: usize| Some(self.last_time(source)? - Millis::from(self.sources[source].zone?) * MINUTE);
        (0..self.sources.len()).filter_map(in_utc).any(|last| (last - time).abs() < MINUTE)
    }

    /// The run to show while the log is followed. `shown` stays for as long as it goes on.
    pub fn run_to_follow(&self, following: Following, shown: usize) -> usize {
        let running = self.running(following);
        let first = running.first().copied();
        running.contains(&shown).then_some(shown).or(first).unwrap_or_else(|| self.latest_run())
    }

    /// The number here of a run in another analysis of the same files.
    pub fn same_run(&self, other: Subject) -> Option<usize> {
        let sought = other.log.runs.get(other.run)?;
        self.runs.iter().rposition(|run| (run.source, run.span.first) == (sought.source, sought.span.first))
    }

    /// What `following` comes to for this analysis, when `later` has read on, so that both tell the same ages.
    pub fn following_behind(&self, later: &Log, following: Following) -> Following {
        let lag = later.last_time(0).zip(self.last_time(0)).map_or(0, |(later, own)| (later - own).max(0));
        Following { idle: following.idle + lag, has_writer: following.is_alive() }
    }

    /// The latest time in a file, which is when it was last written.
    fn last_time(&self, source: usize) -> Option<Millis> {
        const RECENT: u32 = 200;
        let last = self.entry_at_byte(source, self.sources[source].size.checked_sub(1)?)?.id;
        let recent = self.entries(last.saturating_sub(RECENT)).take_while(|entry| entry.id <= last);
        recent.filter(|entry| entry.source == source).filter_map(|entry| entry.time).max()
    }
}

fn tells_no_end(run: &Run) -> bool {
    let ends = [ClueKind::Cancelled, ClueKind::WorkFinished, ClueKind::PlanReturned, ClueKind::StateUnlocked];
    run.outcome == Outcome::Unknown
        && run.skipped.is_none()
        && ends.iter().all(|&end| run.clue(end).is_none())
}

impl Session {
    /// A run of a later analysis than the open one, with the same secrets shown.
    pub fn view_ahead<'a>(&'a self, later: Subject<'a>, following: Option<Following>) -> RunView<'a> {
        let RunView { log, revealed, .. } = self.view(0);
        later.log.masker.show_secrets(log.masker.shows_secrets());
        RunView { revealed, ..RunView::new(later.log, later.run) }.following(following)
    }
}

impl Action {
    /// The same action in a later analysis, unless its item is gone.
    pub fn carried_over(self, from: Subject, to: Subject) -> Option<Self> {
        Some(match self {
            Self::Select(item) => Self::Select(item.carried_over(from, to)?),
            Self::ShowInLog(entry) => match Item::Entry(entry).carried_over(from, to)? {
                Item::Entry(entry) => Self::ShowInLog(entry),
                _ => return None,
            },
            other => other,
        })
    }
}

impl RunView<'_> {
    pub fn following(self, following: Option<Following>) -> Self {
        let running = following.map(|following| self.log.running(following)).unwrap_or_default();
        Self { following: following.map(|following| (following, running.into())), ..self }
    }

    /// What is known of the file, if it is being followed and this run has not ended.
    pub(super) fn live(&self) -> Option<Following> {
        let (following, running) = self.following.as_ref()?;
        running.binary_search(&self.number).is_ok().then_some(*following)
    }

    /// How long the run took, or has been going.
    pub(super) fn elapsed(&self) -> Option<Millis> {
        if self.live().is_some() { self.since(self.run.started) } else { self.run.duration_ms() }
    }

    /// The time from a moment in the log until now, or until the run's end if it is not going on.
    pub(super) fn since(&self, time: Option<Millis>) -> Option<Millis> {
        let Some(following) = self.live() else { return Some((self.run.ended? - time?).max(0)) };
        // Counted from the last write, so that the log's clock and ours need not agree.
        let now = self.log.last_time(self.run.source).or(self.run.ended)? + following.idle;
        let age = (now - time?).max(1);
        // Whole seconds after the first, so that it does not flicker.
        Some(if age < 1000 { age } else { age / 1000 * 1000 })
    }
}

impl Item {
    /// Whether the run has such an item. A change belongs to a comparison, and is never kept.
    pub fn exists_in(self, log: &Log, run: usize) -> bool {
        let Some(run) = log.runs.get(run) else { return false };
        match self {
            Self::Entry(entry) => entry < log.rows(),
            Self::Exchange(number) => number < run.exchanges.len(),
            Self::Call(number) => number < run.calls.len(),
            Self::Resource(number) => number < run.resources.len(),
            Self::Error(number) => number < run.errors.len(),
            Self::Warning(number) => number < run.warnings.len(),
            Self::Harmless(number) => number < run.harmless.len(),
            Self::Provider(number) => number < run.providers.len(),
            Self::Change(_) => false,
        }
    }

    /// The same item in a later analysis of the same files, where lists may have gained rows anywhere.
    pub fn carried_over(self, from: Subject, to: Subject) -> Option<Self> {
        let (old, new) = (from.log, to.log);
        let (before, after) = (old.runs.get(from.run)?, new.runs.get(to.run)?);
        let same_entry = |id: EntryId| {
            let entry = old.entry(id);
            let name = &old.sources[entry.source].name;
            let source = new.sources.iter().position(|source| source.name == *name)?;
            Some(new.entry_at_byte(source, entry.bytes.start)?.id)
        };
        let same_exchange = |number: usize| {
            let entry = same_entry(before.exchanges[number].first_side().span.first)?;
            after.exchanges.iter().position(|exchange| exchange.first_side().span.first == entry)
        };
        let same_diagnostic = |known: &Diagnostic, all: &[Diagnostic]| {
            let entry = same_entry(known.entry())?;
            all.iter().position(|it| it.spans.iter().any(|span| span.first == entry))
        };
        if !self.exists_in(old, from.run) {
            return None;
        }
        match self {
            Self::Entry(entry) => same_entry(entry).map(Self::Entry),
            Self::Exchange(number) => same_exchange(number).map(Self::Exchange),
            Self::Call(number) => same_exchange(before.calls[number].exchanges[0])
                .map(|it| Self::Call(after.exchanges[it].call)),
            Self::Resource(number) => {
                let address = &before.resources[number].address;
                after.resources.iter().position(|it| it.address == *address).map(Self::Resource)
            }
            Self::Error(number) => same_diagnostic(&before.errors[number], &after.errors).map(Self::Error),
            Self::Warning(number) => {
                same_diagnostic(&before.warnings[number], &after.warnings).map(Self::Warning)
            }
            _ => self.exists_in(new, to.run).then_some(self),
        }
    }
}

//! The Log view: which entries it lists. Sets of entries are bit sets, so millions of rows cost little.

mod entry_row;
pub(crate) mod excerpt;
mod folds;
mod locate;
mod matches;

pub use entry_row::{EntryRow, Field, level_tone};
pub use locate::{Located, Target};

use super::{Error, Item, List, Memo, Rows, Session, Window, rich};
use crate::explore::query::{Hits, Search};
use crate::log::Log;
use crate::model::{Entry, EntryId, Level};
use crate::text::Order;
use entry_row::Fold;
use folds::Folds;
use matches::{Matches, Searches};

/// Places in the strip beside the scrollbar.
const STRIP: u32 = 500;

plain_data! {
    #[derive(Default)]
    pub struct LogList {
        pub run: usize,
        pub query: String,
        pub options: LogOptions,
    }

    #[derive(Copy, Default)]
    pub struct LogOptions {
        /// By level, lowest first, and last the lines that have none.
        pub hidden_levels: [bool; 6],
        pub is_unfolded: bool,
        /// Show the entries between the matches too.
        pub has_context: bool,
        pub has_relative_times: bool,
        pub has_all_runs: bool,
        /// An entry to show whatever is folded or filtered out.
        pub pinned: Option<EntryId>,
    }
}

#[derive(Default)]
struct State {
    searches: Searches,
    /// Also by whether noise is unfolded.
    folds: Memo<(Filter, bool), Folds>,
    rows: Memo<RowsKey, Hits>,
}

/// All that the set of rows depends on.
#[derive(PartialEq)]
struct RowsKey {
    filter: Filter,
    is_unfolded: bool,
    /// If only matches are listed: the query, how many hits it has so far, and whether they are folded.
    matches: Option<(String, u32, bool)>,
    open: Vec<u64>,
    /// A pinned entry that would not be listed otherwise.
    stray: Option<EntryId>,
}

/// The choice of runs and levels.
#[derive(Clone, Copy, PartialEq)]
struct Filter {
    run: Option<usize>,
    hidden_levels: [bool; 6],
}

impl Filter {
    const NONE: Self = Self { run: None, hidden_levels: [false; 6] };

    fn entries(self, log: &Log) -> impl Iterator<Item = Entry> {
        let span = self.run.map(|run| log.runs[run].span);
        // A run's console output can be in a second file, beyond its span.
        let (first, last) =
            span.filter(|_| log.sources.len() == 1).map_or((0, EntryId::MAX), |span| (span.first, span.last));
        log.entries(first).take_while(move |entry| entry.id <= last).filter(move |entry| {
            let is_in_run = entry.run == self.run
                || span.is_none_or(|span| entry.run.is_none() && span.contains(entry.id));
            is_in_run && !self.hidden_levels[entry.level.map_or(Level::ALL.len(), |level| level as usize)]
        })
    }

    /// The same choice of levels, in the query language.
    fn terms(self) -> String {
        let hidden = Level::ALL.into_iter().filter(|&level| self.hidden_levels[level as usize]);
        let terms: String = hidden.map(|level| format!("-level:{} ", level.name())).collect();
        terms + if self.hidden_levels[Level::ALL.len()] { "level:>=trace " } else { "" }
    }
}

impl LogList {
    fn filter(&self, log: &Log) -> Filter {
        let run = (log.runs.len() > 1 && !self.options.has_all_runs).then_some(self.run);
        Filter { run, hidden_levels: self.options.hidden_levels }
    }

    /// The search for every entry that the levels and the query let through, folded or not.
    pub fn search_entries<'a>(&self, session: &'a mut Session) -> (&'a Log, &'a mut Search) {
        let log = &session.logs.main;
        (log, session.cache.state::<State>().searches.own(log, self))
    }
}

impl List for LogList {
    type Row = EntryRow;

    fn search<'a>(&self, session: &'a mut Session) -> Option<(&'a Log, &'a mut Search)> {
        let log = &session.logs.main;
        (!self.query.is_empty())
            .then(|| (log, session.cache.state::<State>().searches.next_to_feed(log, self)))
    }

    fn rows(&self, session: &mut Session, window: &Window) -> Result<Rows<EntryRow>, Error> {
        let view = session.logs.view(self.run).marking(&self.query);
        let (log, options, state) = (view.log, self.options, session.cache.state::<State>());
        let filter = self.filter(log);
        let matches = (!self.query.is_empty()).then(|| state.searches.matches(log, self));
        let hits = matches.as_ref().map(Matches::hits);

        let only_hits = hits.filter(|_| !options.has_context);
        let folds = match only_hits {
            Some(_) => matches.as_ref().and_then(Matches::folds),
            None => {
                let find_folds = || Folds::of(filter.entries(log), !options.is_unfolded);
                Some(&*state.folds.get((filter, options.is_unfolded), find_folds))
            }
        };
        let open =
            folds.map_or(window.toggled.clone(), |folds| folds.open_heads(&window.toggled, options.pinned));
        let is_listed = |entry| match only_hits {
            Some(hits) => hits.contains(entry),
            None => folds.is_some_and(|folds| folds.contains(entry)),
        };
        let stray = options.pinned.filter(|&entry| !is_listed(entry));
        let shown = match (folds, only_hits, stray) {
            (None, Some(hits), None) => hits,
            _ => {
                let matches = only_hits.map(|hits| (self.query.clone(), hits.len(), folds.is_some()));
                let key =
                    RowsKey { filter, is_unfolded: options.is_unfolded, matches, open: open.clone(), stray };
                state.rows.get(key, || match folds {
                    Some(folds) => folds.rows(&open, stray),
                    None => folds::with_entry(only_hits.into_iter().flat_map(Hits::iter), stray),
                })
            }
        };

        let found = match window.seek {
            Some(Item::Entry(entry)) => Some(shown.rank(entry).min(shown.len().saturating_sub(1))),
            _ => None,
        };
        let range = window.range(shown.len(), found);
        let entries: Vec<_> =
            shown.iter_from(range.start).take(range.len()).map(|id| log.entry(id)).collect();
        let excerpts = excerpt::read_all(log, &entries)?;
        let mut rows = window.fill(shown.len(), found, |row| {
            let at = (row - range.start) as usize;
            let id = entries[at].id;
            let fold = Fold {
                is_open: open.binary_search(&id.into()).is_ok(),
                members: folds.map_or(0, |folds| folds.members_under(id)),
                is_member: folds.is_some_and(|folds| folds.is_member(id)),
            };
            let mut row = entry_row::row(&view, &entries[at], &excerpts[at], fold, options);
            row.content.is_stray = stray == Some(id);
            row
        });

        rows.errors = error_marks(log, filter, shown, only_hits.is_none());
        if let Some(hits) = hits.filter(|_| options.has_context) {
            rows.matches = match_marks(shown, hits);
        }
        match matches {
            Some(matches) => matches.report(&view, window.selection, &mut rows),
            None if shown.is_empty() => rows.status = rich!["No entry has one of the chosen levels."],
            None => {}
        }
        Ok(rows)
    }
}

/// Where the errors are, in thousandths of the list. In a list with folds, one that is hidden counts too.
fn error_marks(log: &Log, filter: Filter, shown: &Hits, has_folds: bool) -> Vec<u16> {
    let runs = filter.run.map_or(&log.runs[..], |run| &log.runs[run..=run]);
    let errors =
        runs.iter().flat_map(|run| &run.errors).flat_map(|error| &error.spans).map(|span| span.first);
    let bucket = |id| u64::from(shown.rank(id)) * u64::from(STRIP) / u64::from(shown.len().max(1));
    let mut marks: Vec<_> = errors
        .filter(|&id| has_folds || shown.contains(id))
        .map(|id| thousandths(bucket(id) as u32))
        .collect();
    marks.order();
    marks.dedup();
    marks
}

fn match_marks(shown: &Hits, hits: &Hits) -> Vec<u16> {
    let first_of =
        |bucket: u32| shown.get((u64::from(bucket) * u64::from(shown.len()) / u64::from(STRIP)) as u32);
    let hits_before = |bucket| first_of(bucket).map_or(hits.len(), |id| hits.rank(id));
    (0..STRIP).filter(|&bucket| hits_before(bucket + 1) > hits_before(bucket)).map(thousandths).collect()
}

fn thousandths(bucket: u32) -> u16 {
    (bucket * 1000 / STRIP) as u16
}

//! The table that leads a log of several units or jobs.

use super::rich::duration;
use super::table::{Cell, Column, Took};
use super::{Rich, Role, RunView, Tone, Top, rich, summary};
use crate::log::Unit;
use crate::model::{Millis, Outcome, Run};
use crate::secrets::{Masked, masked};
use crate::text::Order;

/// A unit is called slow if it took this long, and twice as long as the middle one.
const SLOW: Millis = 5000;

plain_data! {
    pub struct Units {
        /// "7 units"
        pub title: Masked,
        /// "2 failed", "1 skipped", "4 succeeded"
        pub story: Vec<Rich>,
        pub rows: Top<UnitRow>,
    }

    pub struct UnitRow {
        /// An index into `Log::runs`.
        pub run: usize,
        pub name: Rich,
        pub outcome: Rich,
        pub took: Option<Took>,
        /// Each cause is given once. A row that shares it points to the row that has it.
        pub cause: Rich,
        /// It succeeded, and there is nothing to say of it.
        pub is_routine: bool,
    }
}

pub const COLUMNS: &[Column<UnitRow>] = &[
    Column { name: "Unit", cell: |row| Cell::Text(&row.name), order: None },
    Column { name: "Outcome", cell: |row| Cell::Text(&row.outcome), order: None },
    Column { name: "Time", cell: |row| Cell::Duration(row.took), order: None },
    Column { name: "Cause", cell: |row| Cell::Text(&row.cause), order: None },
];

impl Units {
    /// `view` can be of any run of the log.
    pub fn of(view: &RunView, most_rows: usize) -> Option<Self> {
        let units = Some(view.log.units()).filter(|units| !units.is_empty())?;
        let runs = || units.iter().map(|unit| &view.log.runs[unit.run]);
        let mut times: Vec<_> = runs().filter_map(Run::duration_ms).collect();
        times.order();
        let slow = times.get(times.len().saturating_sub(1) / 2).map_or(SLOW, |middle| SLOW.max(2 * middle));
        let states: Vec<_> =
            units.iter().map(|unit| (state(&view.of_run(unit.run)), &view.log.runs[unit.run])).collect();
        let story = states.chunk_by(|one, other| one.0 == other.0).map(|alike| {
            let (word, tone) = alike[0].0;
            let mark = summary::inferred_mark(&Vec::from_iter(alike.iter().map(|it| it.1)));
            Rich::toned(tone, masked!("{} {}{}", alike.len(), word, view.masked(&mark)))
        });
        let noun = if runs().all(|run| run.is_acceptance_test) {
            "test"
        } else if runs().any(|run| run.unit.is_some()) {
            "unit"
        } else {
            "job"
        };
        Some(Self {
            title: Masked::count(units.len(), noun),
            story: story.collect(),
            rows: Top::of(&units, most_rows, |unit| UnitRow::of(&view.of_run(unit.run), unit, &units, slow)),
        })
    }
}

fn state(view: &RunView) -> (&'static str, Tone) {
    let run = view.run;
    match run.outcome {
        Outcome::Failed => ("failed", Tone::Bad),
        _ if view.live().is_some() => ("running", Tone::Caution),
        Outcome::CutOff => ("unfinished", Tone::Caution),
        Outcome::Unknown if run.skipped.is_some() => ("skipped", Tone::Caution),
        Outcome::Unknown => ("unknown", Tone::Muted),
        Outcome::Succeeded => ("succeeded", Tone::Good),
    }
}

impl UnitRow {
    fn of(view: &RunView, unit: &Unit, all: &[Unit], slow: Millis) -> Self {
        let run = view.run;
        let is_slow = run.duration_ms().is_some_and(|took| took >= slow);
        let cause = match (unit.same_cause_as, &run.skipped, run.findings().first()) {
            (Some(first), ..) => rich!["Same cause as ", view.code(&all[first].name)].tone(Tone::Muted),
            (_, Some(skipped), _) => match &skipped.because_of {
                Some(failed) => rich!["Not run, because ", view.code(failed), " failed"],
                None => rich!["Not run, because of another unit"],
            },
            _ if view.live().is_some() => super::open_work::in_brief(view),
            (.., Some(finding)) => {
                rich![finding.is_inferred.then(|| Rich::sign(Role::Inferred)), view.prose(&finding.title)]
            }
            _ if run.outcome == Outcome::Failed => view.prose(summary::all_clear(run).0),
            _ if is_slow => why_slow(view),
            _ => Rich::new(),
        };
        Self {
            run: unit.run,
            name: view.code(&unit.name),
            outcome: super::verdict::headline(view),
            took: view.elapsed().map(Took::exactly),
            is_routine: run.outcome == Outcome::Succeeded && cause.is_empty(),
            cause,
        }
    }
}

fn why_slow(view: &RunView) -> Rich {
    let slowest = view.run.resources.iter().filter_map(|it| Some((it.duration_ms()?, &it.address))).max();
    let slowest =
        slowest.map(|(took, address)| rich![": ", view.code(address), masked!(" took {}", duration(took))]);
    rich!["Slow", slowest]
}

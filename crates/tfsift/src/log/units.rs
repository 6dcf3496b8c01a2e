//! The units or jobs of a log that holds several, each with the run that speaks for it.

use std::cmp::Reverse;

use foldhash::HashMap;

use super::Log;
use crate::model::{Outcome, Run};
use crate::text::Order;

/// For these kinds, unrelated failures share a title, and only the explanation tells them apart.
const VAGUE_TITLES: [&str; 6] =
    ["provisioner-failed", "terragrunt", "condition-failed", "test-failed", "invalid-config", "unexplained"];

/// A Terragrunt unit, a container, or one file of several.
pub struct Unit {
    /// **Unmasked.**
    pub name: String,
    /// An index into `Log::runs`.
    pub run: usize,
    /// The unit, earlier in the list, that failed for the same reason.
    pub same_cause_as: Option<usize>,
}

impl Log {
    /// The worst first, with those that share a cause together. It is empty unless there are several.
    pub fn units(&self) -> Vec<Unit> {
        let mut groups: HashMap<(usize, Option<&str>), Vec<usize>> = HashMap::default();
        for (number, run) in self.runs.iter().enumerate() {
            groups.entry((run.source, run.unit.as_deref())).or_default().push(number);
        }
        let mut runs: Vec<_> = groups.values().filter_map(|group| self.deciding_run(group)).collect();
        // Console output that no log claimed is no job, and neither are the stray lines between units.
        let is_unit = |&run: &usize| self.runs[run].unit.is_some() || self.runs[run].lowest_level().is_some();
        if runs.iter().any(is_unit) {
            let has_units = runs.iter().any(|&run| self.runs[run].unit.is_some());
            let is_file = |run: usize| !has_units && self.sources[self.runs[run].source].member.is_some();
            runs.retain(|run| is_unit(run) || is_file(*run) || self.runs[*run].outcome == Outcome::Failed);
        }
        if runs.len() < 2 {
            return Vec::new();
        }
        runs.order_by_key(|&run| (rank(&self.runs[run]), Reverse(self.runs[run].duration_ms()), run));
        self.with_causes_together(&runs)
    }

    /// Of a unit's runs, the failure that no later run made good, or else the last that did real work.
    fn deciding_run(&self, group: &[usize]) -> Option<usize> {
        let mut made_good = Vec::new();
        for &number in group.iter().rev() {
            let run = &self.runs[number];
            if run.outcome == Outcome::Failed && !made_good.contains(&run.command) {
                return Some(number);
            }
            if run.outcome == Outcome::Succeeded && !made_good.contains(&run.command) {
                made_good.push(run.command.clone());
            }
        }
        let last = |test: &dyn Fn(&Run) -> bool| group.iter().rfind(|&&run| test(&self.runs[run])).copied();
        let is =
            |run: &Run, commands: &[&str]| run.command.as_deref().is_some_and(|it| commands.contains(&it));
        // Terragrunt only asked this one for its outputs.
        let is_dependency = last(&|run| is(run, &["output"]) && run.unit.is_some()).is_some();
        last(&|run| run.is_unfinished && run.process.is_some())
            .or_else(|| last(&|run| !is(run, &["init", "output", "version", "show"])))
            .or(group.last().copied().filter(|_| !is_dependency))
    }

    fn with_causes_together(&self, runs: &[usize]) -> Vec<Unit> {
        let mut first_with = HashMap::default();
        let mut order: Vec<_> = (runs.iter().enumerate())
            .map(|(place, &run)| match cause(&self.runs[run]) {
                Some(cause) => (*first_with.entry(cause).or_insert(place), run),
                None => (place, run),
            })
            .collect();
        order.order_by_key(|&(first, _)| first);
        let names_files = runs.iter().any(|&run| self.runs[run].source != self.runs[runs[0]].source);
        let mut units = Vec::new();
        for group in order.chunk_by(|one, other| one.0 == other.0) {
            let first = units.len();
            for &(_, run) in group {
                let same_cause_as = (units.len() > first).then_some(first);
                units.push(Unit { name: self.unit_name(run, names_files), run, same_cause_as });
            }
        }
        units
    }

    fn unit_name(&self, run: usize, names_file: bool) -> String {
        let run = &self.runs[run];
        let source = &self.sources[run.source];
        let file = names_file.then(|| source.member.as_deref().unwrap_or(&source.name));
        match (file, run.unit.as_deref()) {
            (Some(file), Some(unit)) => format!("{file}: {unit}"),
            (file, unit) => file.or(unit).unwrap_or(".").to_owned(),
        }
    }
}

fn rank(run: &Run) -> u8 {
    match run.outcome {
        Outcome::Failed => 0,
        Outcome::CutOff => 1,
        Outcome::Unknown if run.skipped.is_some() => 2,
        Outcome::Unknown => 3,
        Outcome::Succeeded => 4,
    }
}

/// Equal for failures that one fix would mend, whichever resource met them.
fn cause(run: &Run) -> Option<(&'static str, String)> {
    let finding = run.findings().first().filter(|_| run.outcome == Outcome::Failed)?;
    let mut words = finding.title.clone();
    if VAGUE_TITLES.contains(&finding.kind) {
        words += &finding.explanation;
    }
    let address = finding.address.as_deref().filter(|address| !address.is_empty());
    Some((finding.kind, address.map_or_else(|| words.clone(), |address| words.replace(address, ""))))
}

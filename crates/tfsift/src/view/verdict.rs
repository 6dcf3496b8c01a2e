//! What happened in a run, why, the proof, and what to do next.

use super::open_work::OpenTable;
use super::profile::TimeVerdict;
use super::rich::duration;
use super::run_view::health_tone;
use super::{
    Action, Button, Copyable, Exportable, Item, LineLink, Rich, RunView, Tone, Top, recorded, rich, summary,
};
use crate::log::Owner;
use crate::model::{Evidence, Finding, Impact, Outcome};
use crate::secrets::{Masked, masked};

const MOST_CONSEQUENCES: usize = 30;
const MOST_OPEN: usize = 20;

plain_data! {
    pub struct Verdict {
        pub outcome: Outcome,
        /// "Apply failed"
        pub headline: Rich,
        /// "after 4 m 12 s"
        pub took: Option<Rich>,
        /// "Terraform 1.9.8", "azurerm 4.12.0", "11 of 12 changes made"
        pub circumstances: Vec<Rich>,
        /// What it is waiting for, or was when its log stopped.
        pub open: Option<OpenTable>,
        /// Most important first.
        pub findings: Top<FindingCard>,
        /// What stands in place of findings when there are none.
        pub no_findings: Option<NoFindings>,
        /// Why the run took as long as it did, if that is long enough to care.
        pub time: Option<TimeVerdict>,
        /// What the log lacks that would have said more.
        pub gap: Option<Rich>,
        /// The run has a log but no console output, which would say more of how it ended.
        pub wants_console: bool,
        /// Console output can be added to it, whether or not that would say more.
        pub takes_console: bool,
        /// Says so when this run is not the file's last word.
        pub later_runs: Option<Rich>,
        /// What a reader should know about how the log was saved.
        pub notices: Vec<Rich>,
    }

    pub struct NoFindings {
        pub title: Masked,
        pub explanation: Rich,
        /// The line that the outcome rests on.
        pub line: Option<LineLink>,
    }

    pub struct FindingCard {
        pub kind: Masked,
        pub title: Rich,
        pub tone: Tone,
        pub is_inferred: bool,
        pub explanation: Rich,
        pub evidence: Vec<EvidenceCard>,
        /// How many errors besides the first have this cause.
        pub same_cause: usize,
        /// The errors that only followed from it, as links.
        pub consequences: Top<Rich>,
        pub next: Rich,
        /// A command or a block to copy.
        pub remedy: Option<Rich>,
        pub buttons: Vec<Button>,
    }

    pub struct EvidenceCard {
        pub call: Option<EvidenceCall>,
        pub label: Rich,
        /// It shows the failure itself.
        pub is_fault: bool,
        pub item: Item,
        pub line: LineLink,
    }

    pub struct EvidenceCall {
        /// An index into `Run::exchanges`.
        pub exchange: usize,
        /// `GET 404` or `PutParameter 400`
        pub name: Masked,
        pub tone: Tone,
    }
}

impl Verdict {
    /// A run can fail in thousands of places, so only the first `most_findings` are worded.
    pub fn of(view: &RunView, most_findings: usize) -> Self {
        let RunView { log, run, .. } = *view;
        let is_live = view.live().is_some();
        let time = if is_live { None } else { TimeVerdict::of_slow(view) };
        // Of a healthy run, the time is all that there is to say.
        let is_time_enough = time.is_some() && run.outcome == Outcome::Succeeded;
        let no_findings = (run.findings().is_empty() && !is_live && !is_time_enough).then(|| {
            let (title, explanation) = summary::all_clear(run);
            let line = run.outcome_evidence.map(|entry| view.line(entry));
            NoFindings { title: title.into(), explanation: view.prose(&explanation), line }
        });
        let findings = run.findings().iter().enumerate();
        // That the log has no end is no news while it is being written.
        let findings = findings.filter(|(_, finding)| !is_live || finding.kind != "log-cut-off");
        let takes_console = !is_live && !run.has_console && run.lowest_level().is_some();
        let took = match view.elapsed().filter(|_| is_live) {
            Some(elapsed) => Some(rich![masked!("for {}", duration(elapsed))]),
            None => summary::took(run).map(|took| view.text(&took)),
        };
        Self {
            outcome: run.outcome,
            headline: headline(view),
            took,
            open: OpenTable::of(view, MOST_OPEN),
            circumstances: view.phrases(&summary::circumstances(run)),
            findings: Top::of(findings, most_findings, |(number, finding)| {
                FindingCard::of(view, number, finding)
            }),
            no_findings,
            time,
            gap: summary::gap(run).filter(|_| !is_live).map(|gap| view.prose(gap)),
            takes_console,
            wants_console: takes_console
                && !has_printed_error(view)
                && (run.outcome != Outcome::Succeeded || run.outcome_inferred),
            later_runs: summary::later_runs(log, view.number)
                .filter(|_| !is_live)
                .map(|note| view.prose(&note)),
            notices: log
                .notices()
                .iter()
                .chain(&recorded::notices(log, run))
                .chain(&summary::mixed_tests(log, run))
                .map(|notice| view.prose(notice))
                .collect(),
        }
    }
}

/// A crash log, or a log taken from standard error, holds the errors as the console showed them.
fn has_printed_error(view: &RunView) -> bool {
    let mut places = view.run.errors.iter().flat_map(|error| &error.spans);
    places.any(|span| view.log.entry(span.first).level.is_none())
}

/// "Apply failed" or "Apply running"
pub(super) fn headline(view: &RunView) -> Rich {
    let Some(following) = view.live() else { return view.phrase(&summary::outcome(view.run)) };
    let state = if following.is_alive() { "running" } else { "running or killed" };
    let (errors, tone) = match view.run.errors.len() {
        0 => (Masked::new(), Tone::Caution),
        errors => (masked!(", with {} so far", Masked::count(errors, "error")), Tone::Bad),
    };
    Rich::toned(tone, masked!("{} {}{}", view.masked(&summary::command(view.run)), state, errors))
}

impl FindingCard {
    fn of(view: &RunView, number: usize, finding: &Finding) -> Self {
        let copy = finding.remedy.as_ref().map(|remedy| {
            Button::new(masked!("Copy {}", remedy.name), Action::Copy(Copyable::Remedy(number)))
        });
        let resource = view.run.resources.iter().position(|it| Some(&it.address) == finding.address.as_ref());
        let show =
            resource.map(|number| Button::new("Show the resource", Action::Select(Item::Resource(number))));
        let save = Button::new("Save these lines, redacted", Action::Save(Exportable::Finding(number)));
        Self {
            kind: finding.kind.into(),
            title: view.prose(&finding.title),
            tone: if finding.impact == Impact::Failure { Tone::Bad } else { Tone::Caution },
            is_inferred: finding.is_inferred,
            explanation: view.prose(&finding.explanation),
            evidence: finding.evidence.iter().map(|evidence| EvidenceCard::of(view, evidence)).collect(),
            same_cause: finding.errors.len().saturating_sub(1),
            consequences: Top::of(&finding.consequences, MOST_CONSEQUENCES, |&error| view.error_link(error)),
            next: view.prose(&finding.next),
            remedy: finding.remedy.as_ref().map(|remedy| view.text(&remedy.text)),
            buttons: show.into_iter().chain(copy).chain([save]).collect(),
        }
    }

    /// "2 more errors with the same cause", for a front end that does not list them.
    pub fn other_errors(&self) -> impl Iterator<Item = Masked> {
        let followed = self.consequences.items.len() + self.consequences.left_out;
        [(self.same_cause, "with the same cause"), (followed, "that only followed from it")]
            .into_iter()
            .filter(|&(amount, _)| amount > 0)
            .map(|(amount, how)| masked!("{} {}", Masked::count(amount, "more error"), how))
    }
}

impl EvidenceCard {
    fn of(view: &RunView, evidence: &Evidence) -> Self {
        let call = evidence.exchange.map(|number| {
            let exchange = &view.run.exchanges[number];
            let mut name = view.masked(exchange.action().or(exchange.method.as_deref()).unwrap_or("Call"));
            if let Some(status) = exchange.status {
                name += masked!(" {}{}", if exchange.is_pairing_inferred() { "~" } else { "" }, status);
            }
            let tone = if evidence.is_fault { Tone::Bad } else { health_tone(exchange.health) };
            EvidenceCall { exchange: number, name, tone }
        });
        let item = match (evidence.exchange, view.log.owner(evidence.entry)) {
            (Some(exchange), _) => Item::Exchange(exchange),
            (_, Some((run, Owner::Error(error)))) if run == view.number => Item::Error(error),
            (_, Some((run, Owner::Resource(resource)))) if run == view.number => Item::Resource(resource),
            _ => Item::Entry(evidence.entry),
        };
        let mut line = view.line(evidence.entry);
        line.line = view.log.evidence_line(evidence);
        Self { call, label: view.prose(&evidence.label), is_fault: evidence.is_fault, item, line }
    }
}

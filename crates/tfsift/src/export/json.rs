//! The analysis as `tfsift report --json` prints it. `docs/cli.md` describes each field.

#![expect(non_camel_case_types, reason = "`row!` names each field's type after the field")]

use serde::{Serialize, Serializer};

use super::profile_json::Summary;
use crate::log::Log;
use crate::log::Unit;
use crate::model::Span;
use crate::model::*;
use crate::secrets::Masked;
use crate::text::Text;
use crate::view::RunView;
use crate::view::profile::TimeVerdict;

/// Raised only when a field changes its meaning or goes away.
const FORMAT: u32 = 1;

/// Serialises a log's analysis, with secrets hidden, one row at a time.
pub fn json(log: &Log) -> impl Serialize + '_ {
    #[derive(Serialize)]
    struct Report<R, U, P, X, S, E, W, F> {
        format: u32,
        entry_count: u64,
        notices: Vec<String>,
        runs: R,
        units: U,
        providers: P,
        exchanges: X,
        resources: S,
        errors: E,
        warnings: W,
        findings: F,
    }
    let runs = move || log.runs.iter().enumerate().map(move |(number, run)| Scope { log, run, number });
    // The run that a person would be shown first has the findings that matter most.
    let main_first = move || {
        let main = log.main_run();
        runs()
            .filter(move |scope| scope.number == main)
            .chain(runs().rev().filter(move |scope| scope.number != main))
    };
    Report {
        format: FORMAT,
        entry_count: log.entry_count,
        notices: log.notices(),
        runs: Rows(move || runs().map(Scope::run)),
        units: units(log),
        providers: providers(log),
        exchanges: Rows(move || {
            runs().flat_map(|scope| scope.run.exchanges.iter().map(move |it| scope.exchange(it)))
        }),
        resources: Rows(move || {
            runs().flat_map(|scope| {
                scope.run.resources.iter().filter(|it| it.has_story()).map(move |it| scope.resource(it))
            })
        }),
        errors: Rows(move || {
            runs().flat_map(|scope| scope.run.errors.iter().map(move |it| scope.diagnostic(it)))
        }),
        warnings: Rows(move || {
            runs().flat_map(|scope| {
                scope
                    .run
                    .warnings
                    .iter()
                    .filter(|it| it.kind != DiagnosticKind::Tolerated)
                    .map(move |it| scope.diagnostic(it))
            })
        }),
        findings: Rows(move || {
            main_first().flat_map(|scope| scope.run.findings().iter().map(move |it| scope.finding(it)))
        }),
    }
}

struct Rows<F>(F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Rows<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

/// Declares a row and builds it in one go, so that each field is written once.
macro_rules! row {
    ($($field:ident: $value:expr),* $(,)?) => {{
        #[derive(Serialize)]
        struct Row<$($field),*> { $($field: $field),* }
        Row { $($field: $value),* }
    }};
}

fn units(log: &Log) -> Vec<impl Serialize> {
    let row = |unit: Unit| row! { name: log.masker.text(&unit.name), run: unit.run, same_cause_as: unit.same_cause_as };
    log.units().into_iter().map(row).collect()
}

fn providers(log: &Log) -> Vec<impl Serialize> {
    let mut starts = std::collections::BTreeMap::new();
    for provider in log.runs.iter().flat_map(|run| &run.providers) {
        *starts.entry((&provider.name, &provider.version)).or_insert(0) += provider.starts.len();
    }
    let shown = |text: &Text| log.masker.text(text);
    starts.into_iter().map(|((name, version), starts)| row! { name: shown(name), version: version.as_ref().map(shown), starts: starts }).collect()
}

#[derive(Clone, Copy)]
struct Scope<'a> {
    log: &'a Log,
    run: &'a Run,
    number: usize,
}

impl<'a> Scope<'a> {
    fn shown(self, text: &Option<impl AsRef<str>>) -> Option<Masked> {
        text.as_ref().map(|text| self.log.masker.text(text.as_ref()))
    }

    fn address(self, resource: usize) -> Masked {
        self.log.masker.text(&self.run.resources[resource].address)
    }

    fn open_work(self, work: &OpenWork) -> impl Serialize + use<> {
        let (resource, prompt) = match &work.subject {
            Subject::Resource(resource) => (Some(self.address(*resource)), None),
            Subject::Prompt(question) => (None, self.shown(question)),
            Subject::Call(_) => (None, None),
        };
        let waits_on = match (&work.subject, &work.wait) {
            (Subject::Prompt(_), _) => Some("prompt"),
            (_, Some(Wait::Response(_))) => Some("response"),
            (_, Some(Wait::Retries(_))) => Some("retries"),
            (_, Some(Wait::Polls(_))) => Some("polls"),
            (_, Some(Wait::Provisioner(..))) => Some("provisioner"),
            (_, None) => None,
        };
        let line = self.log.entry(work.since.entry).line;
        row! { resource: resource, prompt: prompt, waits_on: waits_on, certain: work.is_certain, line: line }
    }

    fn run(self) -> impl Serialize + 'a {
        let (run, lines) = (self.run, self.log.lines(self.run.span));
        row! {
            tool: run.tool,
            version: self.shown(&run.version),
            command: self.shown(&run.command),
            unit: self.shown(&run.unit),
            outcome: run.outcome,
            outcome_inferred: run.outcome_inferred,
            exit_code: run.process.as_ref().and_then(Process::exit_code),
            skipped: run.skipped.is_some(),
            open: run.open.iter().map(|work| self.open_work(work)).collect::<Vec<_>>(),
            duration_ms: run.duration_ms(),
            time: TimeVerdict::of_slow(&RunView::new(self.log, self.number)).map(Summary::of),
            changes: row! { planned: run.changes.planned, made: run.changes.made, never_tried: run.changes.never_tried },
            tests: run.tests.iter().map(|test| self.test(test)).collect::<Vec<_>>(),
            source: lines.source,
            line: lines.line,
            end_line: lines.end_line,
        }
    }

    fn test(self, test: &TestRun) -> impl Serialize + use<'a> {
        row! { file: self.shown(&test.file), name: self.log.masker.text(&test.name), status: test.status }
    }

    fn exchange(self, exchange: &Exchange) -> impl Serialize + use<'a> {
        let lines = |side: Side| {
            let lines = self.log.lines(side.span);
            row! { line: lines.line, end_line: side.body.map_or(lines, |body| self.log.lines(body)).end_line }
        };
        let (basis, candidates) = match &exchange.attribution {
            Attribution::Resource(_, basis) => (Some(basis.certainty), &[][..]),
            Attribution::Candidates(candidates) => (None, &**candidates),
            _ => (None, &[][..]),
        };
        row! {
            run: self.number,
            source: self.run.source,
            method: self.shown(&exchange.method),
            url: self.shown(&exchange.url),
            status: exchange.status,
            duration_ms: exchange.duration_ms,
            operation: self.shown(&exchange.operation),
            result: self.run.result_of(exchange),
            mention_only: exchange.mention_only,
            request: exchange.request.map(lines),
            response: exchange.response.map(lines),
            pairing: exchange.pairing.map(|basis| basis.certainty),
            resource: exchange.attribution.resource().map(|resource| self.address(resource)),
            attribution: basis,
            run_inferred: exchange.is_test_guessed,
            candidates: candidates.iter().map(|&resource| self.address(resource)).collect::<Vec<_>>(),
        }
    }

    fn resource(self, resource: &Resource) -> impl Serialize + use<'a> {
        let lines = self.log.lines(Span::of(resource.first_entry));
        let is_changed = matches!(resource.action(), Some(Action::Update | Action::Replace));
        let changes = if is_changed { &resource.changes[..] } else { &[] };
        row! {
            run: self.number,
            source: lines.source,
            address: self.log.masker.text(&resource.address),
            action: resource.action(),
            result: resource.result,
            result_inferred: resource.result_inferred,
            duration_ms: resource.duration_ms(),
            line: lines.line,
            reason: resource.reason,
            caused_by: resource.cause.map(|cause| self.address(cause.resource)),
            changes: changes.iter().map(|change| self.change(change)).collect::<Vec<_>>(),
        }
    }

    fn change(self, change: &Change) -> impl Serialize + use<'a> {
        let masker = &self.log.masker;
        let shown =
            |value: &Value| match value {
                Value::Absent => None,
                Value::Unknown => Some("(known after apply)".into()),
                Value::Sensitive => Some("(sensitive value)".into()),
                Value::Literal(_) | Value::Lines(_) => {
                    let text = value.bare()?;
                    Some(masker.value(
                        crate::secrets::name_that_hides(change.names(), text).unwrap_or_default(),
                        text,
                    ))
                }
            };
        row! {
            path: masker.text(&change.path),
            old: shown(&change.old),
            new: shown(&change.new),
            forces_replacement: change.forces_replacement,
        }
    }

    fn diagnostic(self, diagnostic: &Diagnostic) -> impl Serialize + use<'a> {
        let lines = self.log.lines(diagnostic.spans[0]);
        row! {
            run: self.number,
            source: lines.source,
            summary: self.log.masker.text(&diagnostic.summary),
            detail: self.shown(&diagnostic.detail),
            resource: diagnostic.resource.map(|resource| self.address(resource)),
            position: diagnostic.position.as_ref().map(|(file, line)| row! { file: self.log.masker.text(file), line: *line }),
            line: lines.line,
        }
    }

    fn finding(self, finding: &Finding) -> impl Serialize + use<'a> {
        let masker = &self.log.masker;
        let source_of = |evidence: &Evidence| self.log.entry(evidence.entry).source;
        // `evidence` is lines of one source, and the log's are preferred to the console's.
        let in_log = finding.evidence.iter().any(|evidence| source_of(evidence) == self.run.source);
        let source = finding.evidence.first().filter(|_| !in_log).map_or(self.run.source, source_of);
        let evidence = finding.evidence.iter().filter(|evidence| source_of(evidence) == source);
        row! {
            run: self.number,
            source: source,
            kind: finding.kind,
            impact: finding.impact,
            inferred: finding.is_inferred,
            title: masker.text(&finding.title),
            explanation: masker.text(&finding.explanation),
            next: masker.text(&finding.next),
            remedy: finding.remedy.as_ref().map(|remedy| masker.text(&remedy.text)),
            resource: self.shown(&finding.address),
            evidence: evidence.map(|evidence| self.log.evidence_line(evidence)).collect::<Vec<_>>(),
        }
    }
}

//! A report to paste into an issue: the verdict, the versions, and the lines that prove it.

use std::cell::RefCell;
use std::io;

use bstr::ByteSlice;

use super::Sharing;
use super::markup::{block, prose};
use crate::log::Log;
use crate::model::DiagnosticKind;
use crate::model::Outcome;
use crate::secrets::{CAVEAT, Masked, masked};
use crate::text::collapse;
use crate::view::detail::{Content, Detail};
use crate::view::log::excerpt;
use crate::view::overview::Sections;
use crate::view::profile::{PartRow, TimeVerdict, part_name};
use crate::view::report::{self, ReportedCall, ReportedError};
use crate::view::table::{Cell, Column};
use crate::view::units::{self, Units};
use crate::view::verdict::{EvidenceCard, FindingCard, Verdict};
use crate::view::{LineLink, Rich, RunView, Side, Top, char_start, open_work, rich};

/// GitHub takes 65,536 characters in an issue. The rest is for the reporter's own words.
const LONGEST: usize = 56_000;
const MOST_FINDINGS: usize = 5;
const MOST_ROWS: usize = 10;
const MOST_UNITS: usize = 60;
const EXCERPT: usize = 1500;
/// More than the model keeps of one.
const LONGEST_STACK: usize = 20_000;
const LONGEST_STORY: usize = 12_000;

/// The kinds of finding that a provider's maintainers are likely to hear of.
const PROVIDER_FAULTS: [&str; 6] = [
    "plugin-panic",
    "inconsistent-result",
    "inconsistent-final-plan",
    "read-after-write-404",
    "perpetual-diff",
    "forces-replacement",
];
const CELL: usize = 300;

pub(super) fn report(log: &Log, sharing: &mut Sharing, run: usize) -> io::Result<String> {
    let sharing = RefCell::new(sharing);
    let redact = |text: &str| sharing.borrow_mut().text(log, text);
    let view = RunView::redacted(log, run, &redact);
    let mut report = Report { view: &view, sharing: &sharing, text: String::new(), is_cut: false };
    report.units();
    report.verdict()?;
    report.versions();
    report.sections();
    report.errors();
    report.affected_resource();
    report.failed_calls();
    report.last_entries()?;
    let cut = if report.is_cut { "Parts are left out to keep this short. " } else { "" };
    let version = env!("CARGO_PKG_VERSION");
    Ok(format!(
        "{}---\n\n{cut}Made by tfsift {version}, with secrets hidden and identifiers replaced. {CAVEAT}\n",
        report.text
    ))
}

struct Report<'a, 'sharing> {
    view: &'a RunView<'a>,
    sharing: &'a RefCell<&'sharing mut Sharing>,
    text: String,
    is_cut: bool,
}

impl Report<'_, '_> {
    /// Adds a paragraph, whole or not at all, so that no fence is left open.
    fn add(&mut self, paragraph: &str) {
        if self.text.len() + paragraph.len() > LONGEST {
            self.is_cut = true;
        } else if !paragraph.is_empty() {
            self.text.extend([paragraph, "\n\n"]);
        }
    }

    /// A heading and its items, if there are any.
    fn list(&mut self, heading: &str, items: impl IntoIterator<Item = String>) {
        let items: Vec<_> = items.into_iter().map(|item| format!("- {item}")).collect();
        if !items.is_empty() {
            self.add(&format!("### {heading}\n\n{}", items.join("\n")));
        }
    }

    fn more<T>(&mut self, shown: &Top<T>, noun: &'static str) {
        if let Some(more) = shown.more(noun) {
            self.add(&format!("And {more}."));
        }
    }

    fn table<R>(&mut self, columns: &[Column<R>], rows: &[R]) {
        let line = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
        let cell = |cell: Cell| {
            prose(&cut(&cell.to_rich().to_masked().map(collapse), CELL))
                .replace("\\|", "\\ |")
                .replace('|', "\\|")
        };
        let header = line(columns.iter().map(|column| column.name.into()).collect());
        let rule = line(vec!["---".into(); columns.len()]);
        let body =
            rows.iter().map(|row| line(columns.iter().map(|column| cell((column.cell)(row))).collect()));
        if !rows.is_empty() {
            self.add(&[header, rule].into_iter().chain(body).collect::<Vec<_>>().join("\n"));
        }
    }

    fn units(&mut self) {
        let Some(units) = Units::of(self.view, MOST_UNITS) else { return };
        self.add(&format!("## {}\n\n{}", units.title, story(&units.story)));
        self.table(units::COLUMNS, &units.rows.items);
        self.more(&units.rows, "unit");
    }

    fn verdict(&mut self) -> io::Result<()> {
        let verdict = Verdict::of(self.view, MOST_FINDINGS);
        let circumstances = story(verdict.took.iter().chain(&verdict.circumstances));
        self.add(format!("## {}\n\n{circumstances}", sentence(&verdict.headline)).trim_end());
        if let Some(no_findings) = &verdict.no_findings {
            self.add(&format!("### {}\n\n{}", no_findings.title, no_findings.explanation));
        }
        for finding in &verdict.findings.items {
            self.finding(finding)?;
        }
        self.more(&verdict.findings, "finding");
        if let Some(open) = &verdict.open {
            self.add(&format!("### {}", open.title));
            self.table(open_work::COLUMNS, &open.rows.items);
            self.more(&open.rows, "operation");
            self.add(&open.notes.iter().map(sentence).collect::<Vec<_>>().join("\n\n"));
        }
        if let Some(time) = &verdict.time {
            self.time(time);
        }
        let which = report::which_run(self.view).map(|which| rich![masked!("This is {}.", which)]);
        for note in verdict.gap.iter().chain(&which).chain(&verdict.later_runs).chain(&verdict.notices) {
            self.add(&format!("> {}", sentence(note)));
        }
        Ok(())
    }

    fn finding(&mut self, finding: &FindingCard) -> io::Result<()> {
        let mark = if finding.is_inferred { " (inferred)" } else { "" };
        self.add(
            format!("### {}{mark}\n\n{}", sentence(&finding.title), sentence(&finding.explanation))
                .trim_end(),
        );
        let (mut list, mut excerpts) = (Vec::new(), Vec::new());
        for evidence in finding.evidence.iter().take(MOST_ROWS) {
            let line = line(&evidence.line);
            let exchange = evidence.call.as_ref().map(|call| &self.view.run.exchanges[call.exchange]);
            let call = exchange.map(|exchange| call(&ReportedCall::of(self.view, exchange)));
            // The call's own words end with its code, which is often all that the label says.
            let is_code = exchange.and_then(|it| it.code()) == Some(&evidence.label.to_masked());
            let label = (!is_code).then(|| sentence(&evidence.label));
            list.push(format!("- {line}: {}", call.into_iter().chain(label).collect::<Vec<_>>().join(", ")));
            excerpts.push(format!("{line}\n\n{}", block(&cut(&self.excerpt(evidence)?, EXCERPT))));
        }
        self.add(&list.join("\n"));
        self.add(&format!("**Next:** {}", sentence(&finding.next)));
        if let Some(remedy) = &finding.remedy {
            self.add(&block(&cut(&remedy.to_masked(), EXCERPT)));
        }
        if !excerpts.is_empty() {
            let excerpts = excerpts.join("\n\n");
            self.add(&format!(
                "<details><summary>The evidence in the log</summary>\n\n{excerpts}\n\n</details>"
            ));
        }
        Ok(())
    }

    fn time(&mut self, time: &TimeVerdict) {
        for cause in &time.causes {
            let mark = if cause.is_inferred { " (inferred)" } else { "" };
            self.add(&format!("### {}{mark}\n\n{}", sentence(&cause.title), sentence(&cause.explanation)));
            self.add(&format!("**Next:** {}", sentence(&cause.next())));
        }
        let part = |part: &PartRow| format!("{} {}", part_name(part.kind), part.time());
        self.add(&format!(
            "**The wall clock:** {}",
            time.parts.iter().map(part).collect::<Vec<_>>().join(" · ")
        ));
        if let Some(gap) = &time.gap {
            self.add(&format!("> {}", sentence(gap)));
        }
    }

    /// The body that was logged at a piece of evidence, or else its entry.
    fn excerpt(&self, evidence: &EvidenceCard) -> io::Result<Masked> {
        const LONGEST_READ: u64 = 1 << 16;
        let (view, log) = (self.view, self.view.log);
        let mut sharing = self.sharing.borrow_mut();
        if let Some(call) = &evidence.call {
            let exchange = &view.run.exchanges[call.exchange];
            let is_request = exchange.request.is_some_and(|side| side.span.first == evidence.line.entry);
            let side = if is_request { Side::Request } else { Side::Response };
            let message = view.message(exchange, side)?.unwrap_or_default();
            let body = super::curl::as_text(&message.body).unwrap_or_default();
            let mut headers = sharing.headers(log, message.headers.clone());
            // What a cloud's support asks for.
            headers.retain(|(name, _)| name.to_ascii_lowercase().replace('-', "").ends_with("requestid"));
            let headers: Masked =
                headers.iter().map(|(name, value)| masked!("{}: {}\n", name, value)).collect();
            let text = headers + sharing.body(log, exchange, &body);
            if !text.is_empty() {
                return Ok(sharing.text(log, &text));
            }
        }
        let entry = log.entry(evidence.line.entry);
        let bytes = log.read(entry.source, excerpt::head(&entry, LONGEST_READ))?;
        let plain: Vec<u8> = anstream::adapter::strip_bytes(&bytes).flatten().copied().collect();
        Ok(sharing.text(log, &plain.to_str_lossy()))
    }

    /// With no error and no known end, how the log ends is all that a reader has to go on.
    fn last_entries(&mut self) -> io::Result<()> {
        const LONGEST_READ: u64 = 1 << 16;
        let RunView { log, run, number, .. } = *self.view;
        if !run.errors.is_empty() || !matches!(run.outcome, Outcome::Unknown | Outcome::CutOff) {
            return Ok(());
        }
        let first = run.span.last.saturating_sub(MOST_ROWS as u32 - 1).max(run.span.first);
        let entries = log.entries(first).take_while(|entry| entry.id <= run.span.last);
        let mut lines = Vec::new();
        for entry in entries.filter(|entry| entry.run == Some(number)) {
            let bytes = log.read(entry.source, excerpt::head(&entry, LONGEST_READ))?;
            let plain = anstream::adapter::strip_str(&bytes.to_str_lossy()).to_string();
            lines.push(cut(&self.sharing.borrow_mut().text(log, plain.trim_end()), EXCERPT / 4));
        }
        let lines = block(&Masked::join(lines, "\n"));
        self.add(&format!("<details><summary>How the log ends</summary>\n\n{lines}\n\n</details>"));
        Ok(())
    }

    fn versions(&mut self) {
        let providers = report::providers(self.view, 4 * MOST_ROWS).items.into_iter().map(|provider| {
            let name = provider.address.unwrap_or(provider.name);
            let version = provider.version.unwrap_or(report::VERSION_UNKNOWN.into());
            let platform = provider.platform.map(|platform| masked!(" on `{}`", platform));
            masked!("`{}` {}{}", name, version, platform.unwrap_or_default())
        });
        let versions = report::tool(self.view).into_iter().chain(providers);
        self.list("Versions", versions.map(|version| prose(&cut(&version, EXCERPT))));
    }

    fn sections(&mut self) {
        let sections = Sections::of(self.view);
        self.list(
            "The run",
            sections.all().map(|section| format!("**{}:** {}", section.title, story(&section.story))),
        );
    }

    fn errors(&mut self) {
        let errors = report::errors(self.view, MOST_ROWS);
        if !errors.items.is_empty() {
            self.add("### Errors");
        }
        for (ReportedError { line: at, address, position, summary, detail }, error) in
            errors.items.iter().zip(&self.view.run.errors)
        {
            let is_panic = matches!(error.kind, DiagnosticKind::PluginPanic | DiagnosticKind::CorePanic);
            let longest = if is_panic { LONGEST_STACK } else { 2 * EXCERPT };
            let address = address.iter().map(|address| masked!(", `{}`", address));
            let position = position.iter().map(|position| masked!(", in `{}`", position));
            let place: Masked = [capitalised(at)].into_iter().chain(address).chain(position).collect();
            let words = masked!("{}\n\n{}", summary, detail.clone().unwrap_or_default());
            self.add(&format!("{}\n\n{}", prose(&cut(&place, EXCERPT)), block(&cut(&words, longest))));
        }
        self.more(&errors, "error");
    }

    /// For a provider's issue form: the resource's values, and its RPCs with the calls inside them.
    fn affected_resource(&mut self) {
        let RunView { log, run, number, .. } = *self.view;
        let fault = run.findings().iter().find(|finding| PROVIDER_FAULTS.contains(&finding.kind));
        let address = fault.and_then(|finding| finding.address.as_ref());
        let Some(resource) = run.resources.iter().position(|it| Some(&it.address) == address) else { return };
        // A value that only its name marks as secret is hidden here, and could not be found afterwards.
        let was_shown = log.masker.shows_secrets();
        log.masker.show_secrets(false);
        let detail = Detail::of_resource(&RunView::new(log, number), resource);
        log.masker.show_secrets(was_shown);
        let mut story = detail.title.to_masked();
        for block in &detail.blocks {
            if let Content::Lines(lines) = &block.content {
                story += masked!("\n\n{}", block.heading.to_masked());
                story += lines
                    .iter()
                    .map(|line| masked!("\n  {}", line.to_rich().to_masked()))
                    .collect::<Masked>();
            }
        }
        let kind = prose(&masked!("`{}`", self.view.masked(run.resources[resource].resource_type())));
        let story = block(&cut(&self.view.masked(&story), LONGEST_STORY));
        self.add(&format!("### Affected resource\n\n{kind}\n\n{story}"));
    }

    fn failed_calls(&mut self) {
        let calls = report::failed_calls(self.view, MOST_ROWS);
        let items = calls.items.iter().map(|failed| {
            let times = (failed.attempts > 1).then(|| format!(", {} times", failed.attempts));
            let remark = failed.remark.map(|remark| format!(" ({remark})")).unwrap_or_default();
            format!("{}: {}{remark}{}", line(&failed.line), call(&failed.call), times.unwrap_or_default())
        });
        self.list("Calls that did not get through", items);
        self.more(&calls, "call");
    }
}

/// Text is cut only after it is redacted, since half a secret would not be recognised.
fn cut(text: &Masked, longest: usize) -> Masked {
    if text.len() <= longest {
        return text.clone();
    }
    text.slice(0..char_start(text, longest)) + "…"
}

fn sentence(text: &Rich) -> String {
    prose(&cut(&text.to_masked(), EXCERPT))
}

fn story<'a>(phrases: impl IntoIterator<Item = &'a Rich>) -> String {
    phrases.into_iter().map(sentence).collect::<Vec<_>>().join(" · ")
}

/// `Line 12`
fn capitalised(line: &LineLink) -> Masked {
    line.plain_name().map(|name| name[..1].to_uppercase() + &name[1..])
}

fn line(line: &LineLink) -> String {
    prose(&capitalised(line))
}

/// `PUT https://… → 404`
fn call(call: &ReportedCall) -> String {
    let status = call.status.map_or("no status".into(), |status| status.to_string());
    let code = call.code.as_ref().map(|code| format!(" {}", cut(code, 100)));
    prose(&format!("`{}` → {status}{}", cut(&call.name, 400).replace('`', "'"), code.unwrap_or_default()))
}

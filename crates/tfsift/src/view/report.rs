//! The top rows of each section, for the reports in a terminal and in Markdown. Their text is not cut.

use super::{LineLink, RunView, Top};
use crate::model::{Diagnostic, Exchange, Health, Provider};
use crate::secrets::{Masked, masked};

/// What stands for a version that the log does not give.
pub const VERSION_UNKNOWN: &str = "version unknown";

pub struct ReportedError {
    pub line: LineLink,
    pub address: Option<Masked>,
    /// `main.tf:12`
    pub position: Option<Masked>,
    pub summary: Masked,
    pub detail: Option<Masked>,
}

pub struct ReportedCall {
    /// The operation, or else the method and the URL.
    pub name: Masked,
    /// The same without the URL's scheme and query.
    pub short_name: Masked,
    pub status: Option<u16>,
    pub code: Option<Masked>,
}

/// A call whose last attempt failed, was throttled or got no answer.
pub struct FailedCall {
    pub line: LineLink,
    pub call: ReportedCall,
    /// Says so if the header does not count it as failed.
    pub remark: Option<&'static str>,
    pub attempts: usize,
}

pub struct ReportedProvider {
    pub name: Masked,
    pub address: Option<Masked>,
    pub version: Option<Masked>,
    pub platform: Option<Masked>,
    pub starts: usize,
    /// What the first of its processes that ended badly ended with.
    pub exit_error: Option<Masked>,
}

pub fn errors(view: &RunView, most: usize) -> Top<ReportedError> {
    Top::of(&view.run.errors, most, |error| ReportedError::of(view, error))
}

pub fn failed_calls(view: &RunView, most: usize) -> Top<FailedCall> {
    let run = view.run;
    let failed = run.calls.iter().filter(|call| {
        matches!(run.exchanges[call.last()].health, Health::Failed | Health::Unanswered | Health::Throttled)
    });
    Top::of(failed, most, |call| {
        let last = &run.exchanges[call.last()];
        let line = view.line(last.last_side().span.first);
        let remark = match last.health {
            Health::Unanswered if last.is_pairing_inferred() => Some("unanswered, inferred"),
            Health::Unanswered => Some("unanswered"),
            Health::Throttled if last.is_pairing_inferred() => Some("throttled, pairing inferred"),
            Health::Throttled => Some("throttled"),
            _ => last.is_pairing_inferred().then_some("pairing inferred"),
        };
        FailedCall { line, call: ReportedCall::of(view, last), remark, attempts: call.exchanges.len() }
    })
}

pub fn providers(view: &RunView, most: usize) -> Top<ReportedProvider> {
    Top::of(&view.run.providers, most, |provider| ReportedProvider::of(view, provider))
}

/// `Terraform 1.9.8`
pub fn tool(view: &RunView) -> Option<Masked> {
    let version = view.masked(view.run.version.as_deref().unwrap_or(VERSION_UNKNOWN));
    Some(masked!("{} {}", view.run.tool?.name(), version))
}

/// `run 2 of 5`, if the log has several.
pub fn which_run(view: &RunView) -> Option<Masked> {
    let runs = view.log.runs.len();
    (runs > 1).then(|| masked!("run {} of {}", view.number + 1, runs))
}

fn optional(view: &RunView, text: Option<&str>) -> Option<Masked> {
    text.map(|text| view.masked(text))
}

impl ReportedError {
    fn of(view: &RunView, error: &Diagnostic) -> Self {
        Self {
            line: view.line(error.entry()),
            address: optional(view, error.address.as_deref()),
            position: error.position.as_ref().map(|(file, line)| masked!("{}:{}", view.masked(file), line)),
            summary: view.masked(&error.summary),
            detail: optional(view, error.detail.as_deref()),
        }
    }
}

impl ReportedCall {
    pub fn of(view: &RunView, exchange: &Exchange) -> Self {
        let method = exchange.method.as_deref().unwrap_or("");
        let name = |target: &str| match &exchange.operation {
            Some(operation) => view.masked(operation),
            None => view.masked(format!("{method} {target}").trim()),
        };
        Self {
            name: name(exchange.url.as_deref().unwrap_or("")),
            short_name: name(&[exchange.host().unwrap_or(""), exchange.path()].concat()),
            status: exchange.status,
            code: optional(view, exchange.code()),
        }
    }
}

impl ReportedProvider {
    fn of(view: &RunView, provider: &Provider) -> Self {
        let exit_error = provider.starts.iter().find_map(|start| start.exit.as_ref()?.crash());
        Self {
            name: view.masked(&provider.name),
            address: optional(view, provider.address.as_deref()),
            version: optional(view, provider.version.as_deref()),
            platform: optional(view, provider.platform.as_deref()),
            starts: provider.starts.len(),
            exit_error: optional(view, exit_error),
        }
    }
}

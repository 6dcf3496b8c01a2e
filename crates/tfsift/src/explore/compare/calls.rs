//! How one call differs between the runs.

use std::io;

use serde::{Deserialize, Serialize};

use super::subjects::{Subject, Subjects};
use crate::explore::body::{Body, Change, Diff, DiffRow, Purpose, stable};
use crate::log::Log;
use crate::model::{Exchange, Health, HttpMessage, Millis};
use crate::text::Order;

/// The kinds that most often explain a failure come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CallChangeKind {
    /// Another status, error code or final state, or failed attempts in only one of the runs.
    Answer,
    /// Another URL or request body, and the same status.
    Request,
    /// Only the response's body differs.
    Body,
    Added,
    Dropped,
}

impl CallChangeKind {
    pub fn heading(self) -> &'static str {
        match self {
            Self::Answer => "Calls answered differently",
            Self::Request => "Calls that sent something else",
            Self::Body => "Calls with another response body",
            Self::Added => "Calls added",
            Self::Dropped => "Calls dropped",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CallChange {
    pub change: CallChangeKind,
    pub method: Option<String>,
    pub operation: Option<String>,
    pub resource: Option<String>,
    pub old: Option<CallSide>,
    pub new: Option<CallSide>,
    pub request: BodyChanges,
    pub response: BodyChanges,
    /// The answers differ, and one of them was paired with its request by inference.
    pub pairing_inferred: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CallSide {
    /// The call's last attempt, as an index into that run's exchanges.
    pub index: usize,
    pub url: Option<String>,
    pub status: Option<u16>,
    /// The response's error code, or else the state of its operation.
    pub code: Option<String>,
    /// One line names the call, and its client logs no success.
    pub mention_only: bool,
    pub attempts: usize,
    /// Those that were throttled, or failed and were sent again.
    pub setbacks: usize,
    pub duration_ms: Option<Millis>,
    pub source: usize,
    pub line: u64,
}

/// The values that differ, ids and times apart.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BodyChanges {
    pub count: usize,
    /// The first 50, with those that are only gone last.
    pub values: Vec<DiffRow>,
}

impl CallSide {
    /// `200 Succeeded`, `429 after 3 failed attempts`, `no response`.
    pub fn answer(&self) -> String {
        let unanswered = if self.mention_only { "only mentioned" } else { "no response" };
        let status = self.status.map_or(unanswered.into(), |status| status.to_string());
        let earlier = self.setbacks.min(self.attempts - 1);
        let setbacks =
            (earlier > 0).then(|| format!("after {}", crate::text::words::count(earlier, "failed attempt")));
        [Some(status), self.code.clone(), setbacks].into_iter().flatten().collect::<Vec<_>>().join(" ")
    }
}

/// A call of one run.
#[derive(Clone, Copy)]
struct RunCall<'a> {
    subject: Subject<'a>,
    call: usize,
    last: &'a Exchange,
}

impl<'a> RunCall<'a> {
    fn new(subject: Subject<'a>, call: usize) -> Self {
        let run = subject.model();
        Self { subject, call, last: &run.exchanges[run.calls[call].last()] }
    }

    fn setbacks(self) -> usize {
        let run = self.subject.model();
        let is_setback =
            |&&it: &&usize| matches!(run.exchanges[it].health, Health::Throttled | Health::Retried);
        run.calls[self.call].exchanges.iter().filter(is_setback).count()
    }

    fn has_inferred_pair(self) -> bool {
        let run = self.subject.model();
        run.calls[self.call].exchanges.iter().any(|&it| run.exchanges[it].is_pairing_inferred())
    }

    fn code(self) -> Option<&'a str> {
        self.last.code().or(self.last.state.as_deref())
    }

    fn side(self, subjects: Subjects) -> CallSide {
        let call = &self.subject.model().calls[self.call];
        let entry = self.subject.log.entry(self.last.last_side().span.first);
        CallSide {
            index: call.last(),
            url: self.last.url.as_deref().map(|it| subjects.mask(it)),
            status: self.last.status,
            code: self.code().map(|it| subjects.mask(it)),
            mention_only: self.last.mention_only && self.last.fault.is_none(),
            attempts: call.exchanges.len(),
            setbacks: self.setbacks(),
            duration_ms: call.duration_ms(),
            source: entry.source,
            line: entry.line,
        }
    }
}

pub(super) fn compare(
    subjects: Subjects,
    pair: (Option<usize>, Option<usize>),
) -> io::Result<Option<CallChange>> {
    let (old, new) =
        (pair.0.map(|it| RunCall::new(subjects.old, it)), pair.1.map(|it| RunCall::new(subjects.new, it)));
    let (mut request, mut response) = (BodyChanges::default(), BodyChanges::default());
    let (change, shown) = match (old, new) {
        (None, None) => return Ok(None),
        (None, Some(new)) => (CallChangeKind::Added, new),
        (Some(old), None) => (CallChangeKind::Dropped, old),
        (Some(old), Some(new)) => {
            if old.last.body_print != new.last.body_print {
                request = bodies(subjects, [old, new], Log::request)?;
            }
            response = bodies(subjects, [old, new], Log::response)?;
            let answer = |it: RunCall<'_>| (it.last.status, it.code().map(String::from), it.setbacks() > 0);
            let change = match () {
                _ if answer(old) != answer(new) => CallChangeKind::Answer,
                _ if request.count > 0 || urls_differ(subjects, old.last, new.last) => {
                    CallChangeKind::Request
                }
                _ if response.count > 0 => CallChangeKind::Body,
                _ => return Ok(None),
            };
            (change, new)
        }
    };
    let masked = |text: Option<&str>| text.map(|text| subjects.mask(text));
    let resource = [new, old].into_iter().flatten().find_map(|it| it.subject.model().address_of(it.last));
    Ok(Some(CallChange {
        change,
        method: masked(shown.last.method.as_deref()),
        operation: masked(shown.last.operation.as_deref()),
        resource: masked(resource),
        old: old.map(|it| it.side(subjects)),
        new: new.map(|it| it.side(subjects)),
        pairing_inferred: (change == CallChangeKind::Answer || response.count > 0)
            && [old, new].into_iter().flatten().any(RunCall::has_inferred_pair),
        request,
        response,
    }))
}

fn urls_differ(subjects: Subjects, old: &Exchange, new: &Exchange) -> bool {
    let Some((old, new)) = old.url.as_ref().zip(new.url.as_ref()) else { return false };
    old != new && stable(old) != stable(new) && stable(&subjects.mask(old)) != stable(&subjects.mask(new))
}

fn bodies(
    subjects: Subjects,
    [old, new]: [RunCall; 2],
    read: fn(&Log, &Exchange) -> io::Result<Option<HttpMessage>>,
) -> io::Result<BodyChanges> {
    const MOST_VALUES: usize = 50;
    let Some((was, is)) = read(old.subject.log, old.last)?.zip(read(new.subject.log, new.last)?) else {
        return Ok(BodyChanges::default());
    };
    // Most bodies are the same, and masking and laying them out costs far more than this.
    let (was_text, is_text) = (String::from_utf8_lossy(&was.body), String::from_utf8_lossy(&is.body));
    if was_text == is_text || stable(&was_text) == stable(&is_text) {
        return Ok(BodyChanges::default());
    }
    let body = |message, exchange| {
        let hidden =
            |text: &str| [subjects.old, subjects.new].map(|it| it.log.masker.hidden_in_body(exchange, text));
        Body::masked_by(message, |text| crate::explore::query::merged(hidden(text).concat()))
    };
    let diff = Diff::between(&body(&was, old.last), &body(&is, new.last), Purpose::Runs);
    let mut changes: Vec<_> = diff.changes().collect();
    // When an error takes an object's place, the error says more than all that is missing.
    changes.order_by_key(|row| row.change == Change::Removed);
    Ok(BodyChanges { count: changes.len(), values: changes.into_iter().take(MOST_VALUES).cloned().collect() })
}

//! Terms that the model of the traffic can answer.

use super::value::{Pattern, Ranges};
use crate::model::{CallKind, CallResult, Exchange, Run};

type Is = fn(&Exchange, &Run) -> bool;

/// The values of `is:`, each with its meaning.
pub(super) const STATES: [(&str, &str, Is); 9] = [
    ("failed", "it failed for good", |it, run| run.result_of(it) == CallResult::Failed),
    ("throttled", "it met a rate limit", |it, run| run.result_of(it) == CallResult::Throttled),
    ("retried", "it failed and was sent again", |it, run| run.result_of(it) == CallResult::Retried),
    ("unanswered", "no response was logged", |it, run| run.result_of(it) == CallResult::Unanswered),
    ("expected", "its error status is routine", |it, run| run.result_of(it) == CallResult::Expected),
    ("ok", "it succeeded", |it, run| run.result_of(it) == CallResult::Ok),
    ("poll", "it is one of a series of polls", |it, run| run.calls[it.call].kind == CallKind::Polls),
    ("write", "it changes something", |it, _| it.is_write()),
    ("read", "it changes nothing", |it, _| !it.is_write() && it.method.is_some()),
];

#[derive(Clone)]
pub(super) enum CallTest {
    Status(Ranges),
    Took(Ranges),
    Is(Vec<Is>),
    Method(Pattern),
    Host(Pattern),
    Url(Pattern),
    Operation(Pattern),
    Resource(Pattern),
    RpcName(Pattern),
    RpcId(Pattern),
}

impl CallTest {
    /// `404`, `4xx` or `40x`.
    pub fn status(text: &str) -> Option<Self> {
        let one = |text: &str| {
            let text = Some(text.to_ascii_lowercase()).filter(|text| text.len() == 3)?;
            let with = |digit| text.replace('x', digit).parse::<u16>().ok().map(f64::from);
            Some(with("0")?..=with("9")?)
        };
        Ranges::parse(text, one).map(Self::Status)
    }

    /// A lone duration is a lower bound, since nobody looks for a call of exactly two seconds.
    pub fn took(text: &str) -> Option<Self> {
        let bound = if super::time::duration(text).is_some() { ">=" } else { "" };
        let one = |text: &str| super::time::duration(text).map(|millis| millis..=millis);
        Ranges::parse(&format!("{bound}{text}"), one).map(Self::Took)
    }

    pub fn is(text: &str) -> Option<Self> {
        let state = |name: &str| STATES.iter().find(|it| it.0.eq_ignore_ascii_case(name)).map(|it| it.2);
        text.split(',').map(state).collect::<Option<_>>().map(Self::Is)
    }

    pub fn holds(&self, exchange: &Exchange, run: &Run) -> bool {
        let has = |pattern: &Pattern, text: Option<&str>| text.is_some_and(|text| pattern.matches(text));
        let rpc = exchange.rpc.as_deref();
        match self {
            Self::Status(ranges) => exchange.status.is_some_and(|status| ranges.contains(status.into())),
            // A table shows retries and polls as one row with their whole time.
            Self::Took(ranges) => {
                [exchange.duration_ms.map(Into::into), run.calls[exchange.call].duration_ms()]
                    .into_iter()
                    .flatten()
                    .any(|millis| ranges.contains(millis as f64))
            }
            Self::Is(states) => states.iter().any(|is| is(exchange, run)),
            Self::Method(pattern) => has(pattern, exchange.method.as_deref()),
            Self::Host(pattern) => has(pattern, exchange.host()),
            Self::Url(pattern) => has(pattern, exchange.url.as_deref()),
            Self::Operation(pattern) => {
                has(pattern, exchange.operation.as_deref()) || has(pattern, exchange.action())
            }
            Self::Resource(pattern) => has(pattern, run.address_of(exchange)),
            Self::RpcName(pattern) => has(pattern, rpc.and_then(|rpc| rpc.name.as_deref())),
            Self::RpcId(pattern) => has(pattern, rpc.map(|rpc| &*rpc.id)),
        }
    }
}

/// What a row of the table says, which the log's own lines may say in pieces or not at all.
pub(super) fn describe(exchange: &Exchange, run: &Run, words: &mut String) {
    let Exchange { method, url, operation, subject, .. } = exchange;
    let texts = [method, url, operation, subject].map(Option::as_deref);
    words.clear();
    for text in texts.into_iter().chain([exchange.code(), run.address_of(exchange)]).flatten() {
        words.extend([text, " "]);
    }
}

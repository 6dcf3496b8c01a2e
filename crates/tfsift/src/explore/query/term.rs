//! Gives each token its meaning.

use super::call_test::CallTest;
use super::needle::Needle;
use super::syntax::{Form, Token};
use super::time::TimeRange;
use super::value::{self, Pattern, Ranges};
use crate::log::Log;
use crate::model::{Entry, Level, Millis};

/// The keys of the language, each with its meaning and an example value. Any logged field is a key too.
pub const KEYS: [(&str, &str, &str); 13] = [
    ("level", "Log level", ">=warn"),
    ("provider", "Provider that logged it", "aws"),
    ("resource", "Resource address", "aws_iam_role.ci"),
    ("status", "HTTP status", "4xx"),
    ("is", "What became of the call", "throttled"),
    ("method", "HTTP method", "put,post"),
    ("host", "Host of the call", "*.azure.com"),
    ("url", "URL of the call", "/secrets"),
    ("op", "AWS operation", "PutParameter"),
    ("took", "Duration of the call", ">2s"),
    ("rpc", "Call from core to the provider", "ApplyResourceChange"),
    ("req", "Request id, Terraform's or the cloud's", "5c1f7a"),
    ("time", "Time of day, date, or time since the start", "12:05..12:07"),
];

/// It holds if any of its parts does, or, when negated, if none does.
#[derive(Clone, Default)]
pub(super) struct Term {
    pub is_negated: bool,
    pub by_index: Option<IndexTest>,
    pub by_call: Option<CallTest>,
    pub needle: Option<Needle>,
}

#[derive(Clone)]
pub(super) enum IndexTest {
    Level(Ranges),
    Provider(Pattern),
    Time(TimeRange),
}

impl Term {
    pub fn new(token: &Token, notes: &mut Vec<String>) -> Option<Self> {
        let term = match token.key {
            None if token.value.is_empty() => return None,
            None if token.form == Form::Regex => Needle::regex(&token.value)
                .inspect_err(|error| {
                    let error = error.to_string();
                    let why = error.lines().last().unwrap_or_default().trim_start_matches("error: ");
                    notes.push(format!(
                        "`{}` is no valid regex ({why}), so it is searched as text.",
                        token.typed
                    ));
                })
                .ok()
                .map(Self::text),
            None => Needle::literal(&token.value).map(Self::text),
            Some(_) if token.value.is_empty() && token.form == Form::Bare => None,
            Some(key) => Self::keyed(&key.to_ascii_lowercase(), token).or_else(|| {
                if let Some((key, _, example)) = KEYS.iter().find(|it| it.0.eq_ignore_ascii_case(key)) {
                    let typed = token.typed;
                    notes.push(format!(
                        "`{typed}` is searched as text. The filter reads like `{key}:{example}`."
                    ));
                }
                // A dot before the key means the logged field, even where a filter has that name.
                Needle::field_or_text(key.strip_prefix('.').unwrap_or(key), token).map(Self::text)
            }),
        };
        let term = term.or_else(|| Needle::literal(token.typed).map(Self::text)).unwrap_or_else(|| {
            notes.push("A term is too long to search for.".into());
            Self::default()
        });
        Some(Self { is_negated: token.is_negated, ..term })
    }

    fn text(needle: Needle) -> Self {
        Self { needle: Some(needle), ..Self::default() }
    }

    fn keyed(key: &str, token: &Token) -> Option<Self> {
        let indexed = |test| Self { by_index: Some(test), ..Self::default() };
        let call = |test, needle| Self { by_call: Some(test), needle, ..Self::default() };
        let value = &*token.value;
        Some(match key {
            "level" => indexed(IndexTest::Level(Ranges::parse(value, |name| {
                Level::from_name(name.as_bytes()).map(|level| f64::from(level as u8)..=f64::from(level as u8))
            })?)),
            "provider" => indexed(IndexTest::Provider(Pattern::one_of(token)?)),
            "time" => indexed(IndexTest::Time(TimeRange::parse(value)?)),
            "status" => call(CallTest::status(value)?, None),
            "took" => call(CallTest::took(value)?, None),
            "is" => call(CallTest::is(value)?, None),
            "method" => call(CallTest::Method(Pattern::one_of(token)?), None),
            "host" => call(CallTest::Host(Pattern::part(token)?), None),
            "url" => call(CallTest::Url(Pattern::part(token)?), None),
            "op" => call(CallTest::Operation(Pattern::part(token)?), None),
            "resource" => call(CallTest::Resource(Pattern::part(token)?), Some(address_needle(token)?)),
            "rpc" => call(CallTest::RpcName(Pattern::part(token)?), Needle::field("tf_rpc", token)),
            "req" => call(CallTest::RpcId(Pattern::part(token)?), Needle::literal(value)),
            _ => return None,
        })
    }

    /// The needle to look for in a call's lines. The model alone knows its resource and its RPC.
    pub fn needle_for_calls(&self) -> Option<&Needle> {
        let is_in_model = matches!(self.by_call, Some(CallTest::Resource(_) | CallTest::RpcName(_)));
        self.needle.as_ref().filter(|_| !is_in_model)
    }
}

/// Finds the lines that name a resource. A quoted address must not be part of a longer one.
fn address_needle(token: &Token) -> Option<Needle> {
    match token.form {
        Form::Bare if !token.value.contains('*') => Needle::literal(&token.value),
        Form::Bare => Needle::regex(&value::wildcards(&token.value).replace(".*", r"\S*")).ok(),
        Form::Regex => Needle::regex(&token.value).ok(),
        Form::Quoted => {
            Needle::regex(&format!(r"(?:^|[^\w.])(?<mark>{})(?:$|[^\w\[-])", regex::escape(&token.value)))
                .ok()
        }
    }
}

impl IndexTest {
    /// For each of the log's loggers, whether it passes. Other tests need no table.
    pub fn loggers(&self, log: &Log) -> Vec<bool> {
        let Self::Provider(pattern) = self else { return Vec::new() };
        log.loggers.iter().map(|it| it.provider.as_ref().is_some_and(|name| pattern.matches(name))).collect()
    }

    pub fn holds(&self, entry: &Entry, time: Option<Millis>, loggers: &[bool], log: &Log) -> bool {
        match self {
            Self::Level(levels) => entry.level.is_some_and(|level| levels.contains(f64::from(level as u8))),
            Self::Provider(_) => loggers[entry.logger],
            Self::Time(range) => {
                time.is_some_and(|time| range.contains(time, entry.run.and_then(|run| log.runs[run].started)))
            }
        }
    }
}

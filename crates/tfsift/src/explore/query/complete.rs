//! Completes keys and values from the log.

use std::collections::BTreeMap;
use std::io;
use std::ops::Range;

use foldhash::HashMap;

use super::call_test::STATES;
use super::syntax::{self, Form};
use super::term::KEYS;
use crate::log::Log;
use crate::model::Level;
use crate::model::Run;
use crate::text::{Order, words};

const MOST_SUGGESTIONS: usize = 12;

#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Completion {
    /// The bytes of the query that a suggestion replaces.
    pub replace: Range<usize>,
    pub suggestions: Vec<Suggestion>,
}

/// It holds nothing that the masker would hide.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Suggestion {
    /// `status:` or `status:404`
    pub text: String,
    /// Its meaning, or how often it occurs.
    pub hint: String,
}

/// The keys and values of one run. Gather it once, when completion is first wanted.
#[derive(Default)]
pub struct Vocabulary {
    /// For each key, its values with their hints, likeliest first.
    values: BTreeMap<String, Vec<(String, String)>>,
}

type Counts = BTreeMap<String, HashMap<String, usize>>;

impl Vocabulary {
    /// Takes all that the model has, and fields from samples spread over the run: 1.5 MB at most.
    pub fn gather(log: &Log, run_number: usize) -> io::Result<Self> {
        let run = &log.runs[run_number];
        let mut vocabulary = Self::default();
        vocabulary.add_counted(sample_fields(log, run)?, None);
        vocabulary.add_counted(count_traffic(run), Some("request"));
        let mut set = |key: &str, values| vocabulary.values.insert(key.into(), values);
        let unhinted = |value: &str| (value.to_owned(), String::new());
        let levels = Level::ALL.iter().rev().map(|&level| (level, run.level_counts[level as usize]));
        let levels = levels.map(|(level, count)| (level.name().to_lowercase(), words::number(count.into())));
        set("level", levels.chain([unhinted(">=warn")]).collect());
        set("is", STATES.iter().map(|it| (it.0.into(), it.1.into())).collect());
        set("took", [">500ms", ">2s", ">10s", ">1m"].map(unhinted).into());
        set("time", [">+1m", "+0s..+30s"].map(|it| (it.into(), "since the run began".into())).into());
        set("provider", run.providers.iter().map(|it| unhinted(&it.name)).collect());
        set(
            "resource",
            run.resources.iter().filter(|it| it.has_story()).map(|it| unhinted(&it.address)).collect(),
        );
        Ok(vocabulary)
    }

    fn add_counted(&mut self, counts: Counts, noun: Option<&str>) {
        for (key, values) in counts {
            let mut values: Vec<_> = values.into_iter().collect();
            values.order_by(|a, b| b.1.cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
            let hint = |count| noun.map(|noun| words::count(count, noun)).unwrap_or_default();
            self.values.insert(key, values.into_iter().map(|(value, count)| (value, hint(count))).collect());
        }
    }

    /// Suggestions for the token at byte `cursor` of `query`.
    pub fn complete(&self, log: &Log, query: &str, cursor: usize) -> Completion {
        let tokens = syntax::tokens(query);
        let token = tokens.iter().find(|token| (token.range.start..=token.range.end).contains(&cursor));
        let suggestions = match token {
            None => self.keys("", log),
            Some(token) => match token.key {
                _ if token.form == Form::Regex => Vec::new(),
                Some(key) => self.values(key, &token.value, log),
                None if token.form == Form::Bare => self.keys(&token.value, log),
                None => Vec::new(),
            },
        };
        Completion { replace: token.map_or(cursor..cursor, |token| token.range.clone()), suggestions }
    }

    fn keys(&self, typed: &str, log: &Log) -> Vec<Suggestion> {
        let typed = typed.to_lowercase();
        let own = KEYS.iter().filter(|it| it.0.starts_with(&typed)).map(|it| (it.0, it.1));
        let fields = self.values.keys().filter(|key| {
            let is_field = !KEYS.iter().any(|it| it.0 == *key);
            is_field
                && typed.len() > 1
                && key.to_lowercase().contains(&typed)
                && log.masker.text(key) == **key
        });
        let fields = fields.take(MOST_SUGGESTIONS).map(|key| (key.as_str(), "Logged field"));
        own.chain(fields)
            .map(|(key, hint)| Suggestion { text: format!("{key}:"), hint: hint.into() })
            .collect()
    }

    fn values(&self, key: &str, typed: &str, log: &Log) -> Vec<Suggestion> {
        let Some((key, values)) = self.values.iter().find(|it| it.0.eq_ignore_ascii_case(key)) else {
            return Vec::new();
        };
        let is_listed = matches!(&**key, "level" | "status" | "is" | "method" | "provider" | "took" | "time");
        let (earlier, typed) = typed.split_at(typed.rfind(',').filter(|_| is_listed).map_or(0, |at| at + 1));
        let typed = typed.to_lowercase();
        let placed = |is_at_start: bool| {
            let typed = &typed;
            values
                .iter()
                .filter(move |it| it.0.to_lowercase().find(typed).is_some_and(|at| (at == 0) == is_at_start))
        };
        let suggestion = |(value, hint): &(String, String)| Suggestion {
            text: if is_listed { format!("{key}:{earlier}{value}") } else { syntax::term(key, value) },
            hint: hint.clone(),
        };
        let shown = placed(true).chain(placed(false)).filter(|it| log.masker.value(key, &it.0) == it.0);
        shown.take(MOST_SUGGESTIONS).map(suggestion).collect()
    }
}

fn count(counts: &mut Counts, key: &str, value: &str) {
    if !counts.contains_key(key) {
        counts.insert(key.into(), HashMap::default());
    }
    let Some(values) = counts.get_mut(key) else { return };
    match values.get_mut(value) {
        Some(count) => *count += 1,
        None if (1..200).contains(&value.len()) && !value.contains('\n') => {
            _ = values.insert(value.into(), 1)
        }
        None => {}
    }
}

fn count_traffic(run: &Run) -> Counts {
    let mut counts = Counts::new();
    for exchange in &run.exchanges {
        let rpc = exchange.rpc.as_deref();
        let status = exchange.status.map(|status| status.to_string());
        let class = exchange.status.map(|status| format!("{}xx", status / 100));
        let values = [
            ("status", status.as_deref()),
            ("status", class.as_deref()),
            ("method", exchange.method.as_deref()),
            ("host", exchange.host()),
            ("op", exchange.operation.as_deref()),
            ("rpc", rpc.and_then(|rpc| rpc.name.as_deref())),
            ("req", rpc.map(|rpc| &*rpc.id)),
        ];
        for (key, value) in values {
            value.inspect(|value| count(&mut counts, key, value));
        }
    }
    counts
}

fn sample_fields(log: &Log, run: &Run) -> io::Result<Counts> {
    const SAMPLES: u32 = 24;
    const SAMPLE_BYTES: u64 = 64 << 10;
    let mut counts = Counts::new();
    let mut next = run.span.first;
    for sample in 0..SAMPLES {
        next = next.max(run.span.first + (run.span.last - run.span.first) / SAMPLES * sample);
        let Some(first) = log.entries(next).next().filter(|_| next <= run.span.last) else { break };
        let (start, end) =
            (first.bytes.start, log.sources[first.source].size.min(first.bytes.start + SAMPLE_BYTES));
        let text = log.read(first.source, start..end)?;
        for entry in log.entries(next).take_while(|it| it.source == first.source && it.bytes.end <= end) {
            let bytes = &text[(entry.bytes.start - start) as usize..(entry.bytes.end - start) as usize];
            for (key, value) in log.decode(&entry, bytes).fields {
                let key = if key == "tf_rpc" { "rpc" } else { &key };
                let is_typable = syntax::tokens(&format!("{key}:x"))[0].key == Some(key);
                if is_typable && (key == "rpc" || !KEYS.iter().any(|it| it.0 == key)) {
                    count(&mut counts, key, &value);
                }
            }
            next = entry.id + 1;
        }
    }
    Ok(counts)
}

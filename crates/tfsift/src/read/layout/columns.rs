//! Decides from a sample of an export's records which column is the log, and which way time runs.

use std::cmp::{Ordering, Reverse};
use std::collections::BTreeMap;

use jiff::Timestamp;
use serde_json::Value;

use super::cell::{self, Keys};
use super::time;
use crate::read::entries::recognise;
use crate::text::Order as _;

/// What log stores call the column. These count only where the sample has no line of Terraform's.
const USUAL_NAMES: [&str; 8] =
    ["message", "@message", "log", "line", "content", "textpayload", "_raw", "msg"];

#[derive(Clone)]
pub(super) struct Columns {
    /// The likeliest first. A store may keep text lines in one field and JSON lines in another.
    pub log: Vec<Keys>,
    /// How many sampled records have a line of Terraform's in the first of them.
    pub score: usize,
    pub time: Option<Keys>,
    pub order: Order,
    /// The records keep their line feeds, so one with none is part of a line.
    pub has_partial_lines: bool,
    /// The log has no headers, and so no times but the store's.
    pub needs_times: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Order {
    Forward,
    Reversed,
    /// Newest first, but records of the same time are in the order in which they were written.
    ReversedByTime,
}

impl Columns {
    /// `name_of` gives a column's name, if the file goes on past the sample.
    pub fn choose(records: &[Value], name_of: impl Fn(&Keys) -> Option<String>) -> Option<Self> {
        let mut scores: BTreeMap<Keys, usize> = BTreeMap::new();
        for record in records {
            cell::each(record, &mut Keys::new(), &mut |keys, text| {
                let score = usize::from(recognise::has_terraform_phrase(text.as_bytes()));
                match scores.get_mut(keys) {
                    Some(sum) => *sum += score,
                    None => drop(scores.insert(keys.clone(), score)),
                }
            });
        }
        let mut log: Vec<&Keys> = scores.keys().filter(|&keys| scores[keys] > 0).collect();
        // Of two columns that hold the same lines, the one that adds least to them is better.
        let length = |keys: &Keys| {
            records.iter().filter_map(|it| cell::get(it, keys)).map(|it| it.len()).sum::<usize>()
        };
        log.order_by_key(|&keys| Reverse(scores[keys]));
        log.truncate(3);
        log.order_by_key(|&keys| (Reverse(scores[keys]), length(keys)));
        if log.is_empty() {
            let is_usual =
                |keys: &&Keys| name_of(keys).is_some_and(|name| USUAL_NAMES.contains(&&*name.to_lowercase()));
            log.push(scores.keys().rfind(is_usual)?);
        }
        let (score, log): (_, Vec<Keys>) = (scores[log[0]], log.into_iter().cloned().collect());
        let lines: Vec<_> = records.iter().filter_map(|it| Some((it, log_text(&log, it)?))).collect();
        let (time, times) =
            time_column(scores.keys().filter(|keys| !log.contains(keys)), lines.iter().map(|it| it.0));
        let texts: Vec<&[u8]> = lines.iter().map(|(_, text)| text.as_bytes()).collect();
        let has_header = |text: &&[u8]| recognise::has_header(text) || recognise::entry_words(text).is_some();
        Some(Self {
            order: order(&texts, &times),
            has_partial_lines: texts.iter().filter(|text| text.ends_with(b"\n")).count() * 2 > texts.len(),
            needs_times: score > 0 && !texts.iter().any(has_header),
            log,
            score,
            time,
        })
    }
}

pub(super) fn log_text<'a>(log: &[Keys], record: &'a Value) -> Option<std::borrow::Cow<'a, str>> {
    log.iter().find_map(|keys| cell::get(record, keys))
}

/// The column of times that changes most often, since a time of ingestion is shared by a whole batch.
fn time_column<'a>(
    columns: impl Iterator<Item = &'a Keys>,
    records: impl Iterator<Item = &'a Value> + Clone,
) -> (Option<Keys>, Vec<Timestamp>) {
    let times = |keys: &Keys| {
        records.clone().map(|it| time::parse(&cell::get(it, keys)?)).collect::<Option<Vec<_>>>()
    };
    let changes = |times: &[Timestamp]| times.windows(2).filter(|pair| pair[0] != pair[1]).count();
    let best = columns.filter_map(|keys| Some((keys, times(keys)?))).max_by_key(|(_, times)| changes(times));
    best.map_or((None, Vec::new()), |(keys, times)| (Some(keys.clone()), times))
}

/// Goes by the store's times, and by the times in the log's own headers where those are equal.
fn order(lines: &[&[u8]], times: &[Timestamp]) -> Order {
    let trend = |steps: &mut dyn Iterator<Item = Ordering>| steps.map(|step| step as i64).sum::<i64>();
    let stamps: Vec<_> = (lines.iter().enumerate())
        .filter_map(|(row, line)| Some((times.get(row), recognise::header_time(line.trim_ascii_end())?)))
        .map(|(time, stamp)| (time, (stamp.parts(), stamp.millis)))
        .collect();
    let by_store = trend(&mut times.windows(2).map(|pair| pair[1].cmp(&pair[0])));
    let ties = stamps.windows(2).filter(|pair| pair[0].0 == pair[1].0);
    let within_ties = trend(&mut ties.map(|pair| pair[1].1.cmp(&pair[0].1)));
    match (by_store, within_ties) {
        (..0, 1..) => Order::ReversedByTime,
        (..0, _) | (0, ..0) => Order::Reversed,
        _ => Order::Forward,
    }
}

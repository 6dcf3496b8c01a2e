//! The exchanges whose bodies are worth comparing with one's own.

use std::io;

use crate::explore::body::{Body, Diff, Purpose};
use crate::log::Log;
use crate::model::{CallKind, Exchange, Run};

/// Two exchanges of one run, the earlier first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Pair {
    /// `SentAndRead`, where the other exchange is inferred from the URL or the object's name, or `Polls`.
    pub purpose: Purpose,
    pub old: usize,
    pub new: usize,
}

/// For a write, the read that followed it. For a read, the write before it and the poll before it.
pub fn pairs(run: &Run, number: usize) -> Vec<Pair> {
    let exchange = &run.exchanges[number];
    let all = || run.exchanges.iter().enumerate();
    let written = if exchange.is_write() {
        all().skip(number + 1).find(|(_, it)| reads_back(exchange, it)).map(|(read, _)| (number, read))
    } else {
        all().take(number).rfind(|(_, it)| reads_back(it, exchange)).map(|(write, _)| (write, number))
    };
    let call = &run.calls[exchange.call];
    let earlier = call.exchanges.iter().take_while(|&&it| it != number).last();
    let polled = earlier.filter(|_| call.kind != CallKind::Retries && exchange.response.is_some());
    let polled = polled.map(|&old| Pair { purpose: Purpose::Polls, old, new: number });
    polled
        .into_iter()
        .chain(written.map(|(old, new)| Pair { purpose: Purpose::SentAndRead, old, new }))
        .collect()
}

impl Pair {
    /// None if the log lacks either body.
    pub fn diff(&self, log: &Log, run: &Run) -> io::Result<Option<Diff>> {
        let (old, new) = (&run.exchanges[self.old], &run.exchanges[self.new]);
        let first = if self.purpose == Purpose::SentAndRead { log.request(old)? } else { log.response(old)? };
        let Some((first, second)) = first.zip(log.response(new)?) else { return Ok(None) };
        let (first, second) = (Body::of(&log.masker, old, &first), Body::of(&log.masker, new, &second));
        let has_both = first.line_count() > 0 && second.line_count() > 0;
        Ok(has_both.then(|| Diff::between(&first, &second, self.purpose)))
    }
}

fn reads_back(write: &Exchange, read: &Exchange) -> bool {
    let succeeded = |it: &Exchange| it.response.is_some() && it.status.is_some_and(|status| status < 300);
    let is_in_order = write.last_side().span.first < read.first_side().span.first;
    if !(is_in_order && succeeded(write) && succeeded(read) && write.host() == read.host()) {
        return false;
    }
    let is_same_object = match write.action().zip(read.action()) {
        Some((did, asked)) => is_about_the_same(did, asked) && names_the_same(write, read),
        None => is_at_the_same_path(write, read),
    };
    is_same_object && write.is_write() && !write.is_delete() && !read.is_write()
}

/// `CreateQueue` and `GetQueueAttributes` are; `CreateRole` and `ListRolePolicies` are not.
fn is_about_the_same(write: &str, read: &str) -> bool {
    fn noun(action: &str) -> &str {
        let mut words = action.match_indices(char::is_uppercase);
        action[words.nth(1).map_or(0, |it| it.0)..].trim_end_matches('s').trim_end_matches("Attribute")
    }
    noun(write) == noun(read)
        || read.strip_prefix("Describe").is_some_and(|it| noun(write) == it.trim_end_matches("es"))
}

fn names_the_same(write: &Exchange, read: &Exchange) -> bool {
    let is_named = read.subject.is_some() && (read.subject == write.subject || read.subject == write.created);
    let is_one_rpc = write.rpc.as_ref().zip(read.rpc.as_ref()).is_some_and(|(a, b)| a.id == b.id);
    let resource = write.attribution.resource();
    is_named || is_one_rpc || resource.is_some() && resource == read.attribution.resource()
}

fn is_at_the_same_path(write: &Exchange, read: &Exchange) -> bool {
    let (written, asked) = (write.path().trim_end_matches('/'), read.path().trim_end_matches('/'));
    // A POST to a collection makes the object that is then read below it.
    let names = [&write.subject, &write.created].map(Option::as_deref);
    let is_below = |(collection, name): (&str, &str)| collection == written && names.contains(&Some(name));
    let is_post = write.method.as_deref() == Some("POST");
    !written.is_empty() && written.eq_ignore_ascii_case(asked)
        || is_post && asked.rsplit_once('/').is_some_and(is_below)
}

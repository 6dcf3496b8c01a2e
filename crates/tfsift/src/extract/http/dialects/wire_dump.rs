//! A wire dump from any provider, whatever words stand before it: Telmate, Datadog, OCI and more.

use crate::extract::http::parsed::{Dialect, Link, ParsedHttp, RpcFields};
use crate::extract::http::wire;
use crate::model::{Level, Origin};
use crate::read::entries::Message;
use crate::text::{Scan, finder};

pub(super) const DIALECT: Dialect = Dialect {
    name: "wire-dump",
    read,
    sample: &[
        ">>>>>>>>>> REQUEST:\nGET /things/a HTTP/1.1\nHost: x.test",
        "Dump Response HTTP/1.1 404 Not Found\nServer: x",
    ],
};

fn read<'a>(message: &Message<'a>) -> Option<ParsedHttp<'a>> {
    let (first_line, _) = message.text.cut("\n")?;
    finder!("HTTP/").find(message.text.head(8192))?;
    let lead = first_line.cut(" HTTP/").map_or(first_line, |(lead, _)| lead);
    // An error may quote the response that caused it, which is no second exchange.
    let is_report = message.origin == Origin::Core && message.level >= Some(Level::Warn)
        || wire::start_line(first_line).is_none() && (lead.has(" error") || lead.starts_with(b"Error"));
    if is_report {
        return None;
    }
    let (text, rpc) = RpcFields::split(message);
    let words = memchr::memchr_iter(b' ', first_line.head(200)).map(|space| space + 1);
    let start = words
        .filter_map(|start| text.get(start..))
        .find(|rest| wire::start_line(rest).is_some())
        .unwrap_or(text);
    let part = wire::dump(start).filter(|part| !part.headers.is_empty())?;
    let link = if rpc.id.is_empty() { Link::Order } else { Link::Rpc };
    Some(ParsedHttp { link, rpc, ..part.into() })
}

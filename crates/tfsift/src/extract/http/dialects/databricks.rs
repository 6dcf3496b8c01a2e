//! The Databricks SDK: one entry, with the request behind `> ` and the response behind `< `.

use bstr::ByteSlice;

use crate::extract::http::parsed::{Dialect, ParsedHttp, Part, RpcFields};
use crate::extract::http::wire;
use crate::read::entries::{Message, start_line};
use crate::text::Scan;

pub(super) const DIALECT: Dialect =
    Dialect { name: "databricks", read, sample: &["GET /things/a\n< HTTP/2.0 404 Not Found\n< {}"] };

fn read<'a>(message: &Message<'a>) -> Option<ParsedHttp<'a>> {
    let (method, rest) = start_line::method(message.text)?;
    let target =
        Some(rest.first_line()).filter(|target| target.starts_with(b"/") && !target.has(" HTTP/"))?;
    let (text, rpc) = RpcFields::split(message);
    let marked = |mark: &'static str| text.lines().skip(1).filter_map(move |line| line.after(mark));
    let mut answer = marked("< ");
    let first = answer.next()?;
    let response = wire::start_line(first);
    let error = if response.is_none() { first.into() } else { Default::default() };
    let request = Part { method: method.into(), target: target.into(), ..Part::default() };
    let (request, response) = (fill(request, marked("> ")), fill(response.unwrap_or_default(), answer));
    Some(ParsedHttp { request: Some(request), response: Some(response), error, rpc, ..ParsedHttp::default() })
}

/// Headers are logged only on request, each behind `* `.
fn fill<'a>(mut part: Part<'a>, lines: impl Iterator<Item = &'a [u8]>) -> Part<'a> {
    let mut body = Vec::new();
    for line in lines {
        match line.after("* ").and_then(|header| header.cut(": ")) {
            Some((name, value)) => part.headers.push((name.into(), value.into())),
            None => body.push(line),
        }
    }
    part.body = body.join(&b'\n').into();
    part.is_truncated = part.body.contains_str(" more bytes)");
    part
}

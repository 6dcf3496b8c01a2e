//! Pairing and bodies, in the cases that the recorded logs lack.

use tfsift::Log;
use tfsift::model::{Certainty, Health};

use crate::support::{plugin, sent};

fn read(entries: &[String]) -> Log {
    Log::from_text(entries.concat()).unwrap()
}

fn pairs(log: &Log) -> Vec<(&str, Option<u16>, Option<Certainty>)> {
    log.runs[0]
        .exchanges
        .iter()
        .map(|it| (it.path(), it.status, it.pairing.map(|basis| basis.certainty)))
        .collect()
}

fn body(log: &Log, exchange: usize) -> Vec<u8> {
    log.response(&log.runs[0].exchanges[exchange]).unwrap().unwrap().body
}

fn request(millis: u32, path: &str) -> String {
    sent(
        millis,
        &format!(
            "Demo API Request Details:\n---[ REQUEST ]---\nGET {path} HTTP/1.1\nHost: x.test\n\n{}",
            "-".repeat(53)
        ),
    )
}

fn response(millis: u32, status: u16, rest: &str) -> String {
    sent(
        millis,
        &format!(
            "Demo API Response Details:\n---[ RESPONSE ]---\nHTTP/2.0 {status} X\n{rest}\n{}",
            "-".repeat(53)
        ),
    )
}

#[test]
fn with_no_id_an_echo_decides_and_neither_pair_is_exact() {
    let log = read(&[
        "2024-05-01T10:00:00.000Z [INFO]  Terraform version: 1.9.8\n".into(),
        request(1, "/things/one"),
        request(2, "/things/two"),
        response(3, 203, "A: b\n\n{\"name\":\"things/two\"}"),
        response(4, 200, "A: b\n\n{}"),
        request(5, "/things/three"),
        response(6, 200, "A: b\n"),
        request(7, "/things/four"),
    ]);
    let (exact, inferred) = (Some(Certainty::Exact), Some(Certainty::Inferred));
    let expected = [
        ("/things/one", Some(200), inferred),
        ("/things/two", Some(203), inferred),
        ("/things/three", Some(200), exact),
        ("/things/four", None, None),
    ];
    assert_eq!(pairs(&log), expected);
    assert_eq!(log.runs[0].exchanges[3].health, Health::Unanswered);
}

#[test]
fn dumps_relayed_line_by_line_need_no_tag() {
    let dump =
        ["AzureRM Request: ", "GET /a HTTP/1.1", "Host: x.test", ""].map(|line| plugin(1, line)).concat();
    let log = read(&[dump.repeat(3)]);
    assert_eq!(log.runs[0].exchanges.iter().map(|it| it.dialect).collect::<Vec<_>>(), ["azurerm"; 3]);
}

#[test]
fn chunk_sizes_are_dropped() {
    let log = read(&[
        request(1, "/a"),
        response(2, 200, "Transfer-Encoding: chunked\r\n\r\n5\r\n{\"a\":\r\n2\r\n1}\r\n0\r\n\r\n"),
    ]);
    assert_eq!(body(&log, 0), b"{\"a\":1}");
}

#[test]
fn a_binary_body_keeps_its_bytes() {
    let text = [request(1, "/a"), response(2, 200, "A: b\n\nPNG@@@")].concat();
    let bytes: Vec<u8> = text.bytes().map(|byte| if byte == b'@' { 0xff } else { byte }).collect();
    assert_eq!(body(&Log::from_text(bytes).unwrap(), 0), b"PNG\xff\xff\xff");
}

#[test]
fn a_body_cut_at_64_kib_is_joined_around_other_entries() {
    let whole = format!("{{\"list\":\"{}\"}}", "é".repeat(70_000));
    let mut text = ["[DEBUG] AzureRM Response for https://x.test/a: ", "HTTP/2.0 200 OK", "A: b", ""]
        .map(|line| plugin(1, line))
        .concat()
        .into_bytes();
    for piece in whole.as_bytes().chunks(65_536) {
        text.extend(
            [
                plugin(2, "").trim_end_matches('\n').as_bytes(),
                piece,
                b"\n2024-05-01T10:00:00.002Z [TRACE] core goes on\n",
            ]
            .concat(),
        );
    }
    assert_eq!(body(&Log::from_text(text).unwrap(), 0), whole.as_bytes());
}

#[test]
fn a_json_entry_too_long_for_core_is_parsed_after_joining() {
    let whole = "x".repeat(100_000);
    let record = format!(
        r#"{{"@level":"debug","@message":"HTTP Response Received","http.status_code":200,"http.response.body":"{whole}\n[truncated...]","tf_req_id":"1"}}"#
    );
    let log = read(&[
        sent(1, "HTTP Request Sent: http.method=GET http.url=https://x.test/a tf_req_id=1 a=b"),
        plugin(2, &record[..65_536]),
        plugin(2, &record[65_536..]),
    ]);
    assert_eq!(pairs(&log), [("/a", Some(200), Some(Certainty::Exact))]);
    assert_eq!(body(&log, 0), whole.as_bytes());
}

#[test]
fn console_output_can_land_inside_an_entry() {
    let log = read(&[
        plugin(1, "HTTP Response Received: http.status_code=400"),
        "  http.response.body=\n  | one\nx_db.a: Still creating... [10s elapsed]\n  | two\n   tf_req_id=1 timestamp=2024-05-01T10:00:00.000Z\n".into(),
    ]);
    assert_eq!(body(&log, 0), b"one\ntwo");
}

#[test]
fn a_response_quoted_in_an_error_is_no_second_exchange() {
    let log = read(&[
        request(1, "/a"),
        response(2, 503, "A: b\n"),
        sent(3, "Dismissed an error as retryable: got HTTP/1.1 503 X\nA: b"),
    ]);
    assert_eq!(log.runs[0].exchanges.len(), 1);
}

#[test]
fn a_state_backend_logs_through_core() {
    let log = read(&[
        "2024-05-01T10:00:00.001Z [DEBUG] Azure Backend Request: \nGET /state/a HTTP/1.1\nHost: x.test\n\n".into(),
        "2024-05-01T10:00:00.009Z [DEBUG] Azure Backend Response for https://x.test/state/a: \nHTTP/1.1 200 OK\nA: b\n\n{}\n".into(),
    ]);
    let exchange = &log.runs[0].exchanges[0];
    assert_eq!(
        (exchange.duration_ms, &exchange.attribution),
        (Some(8), &tfsift::model::Attribution::Other("State backend"))
    );
}

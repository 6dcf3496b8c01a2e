//! azapi, which logs each attempt as the Azure SDK's events and again as "live traffic".

use tfsift::Log;
use tfsift::model::Health;

use crate::support::{plugin, sent};

fn call(name: &str) -> String {
    format!("   PUT https://x.test/things/{name}?page=REDACTED\n   Accept: application/json")
}

fn ruled(text: &str) -> String {
    format!("   {}\n{text}", "-".repeat(80))
}

fn request(name: &str) -> String {
    let body = ruled("{\"size\":1}\n") + &ruled("");
    format!("[DEBUG] May  1 10:00:00.000000 Request: ==> OUTGOING REQUEST (Try=1)\n{}\n{body}", call(name))
}

fn ending(name: &str, took: &str, how: &str, rest: &str) -> String {
    let heading = format!("Response: ==> REQUEST/RESPONSE (Try=1/{took}, OpTime=9m0s) -- {how}");
    format!("[DEBUG] May  1 10:00:00.000000 {heading}\n{}\n{}", call(name), ruled(rest))
}

fn response(name: &str, took: &str, status: u16) -> String {
    let body = ruled("{\"error\":{\"code\":\"Busy\"}}\n") + &ruled("");
    ending(
        name,
        took,
        "RESPONSE RECEIVED",
        &format!("   RESPONSE Status: {status} X\n   Date: REDACTED\n{body}"),
    )
}

fn failure(name: &str, took: &str) -> String {
    ending(name, took, "REQUEST ERROR", "   ERROR:\ndial tcp: no such host\nruntime.Do()\n\tpolicy.go:1\n")
}

fn live(name: &str, status: u16, body: &str) -> String {
    let request = format!(r#"{{"method":"PUT","url":"https://x.test/things/{name}?page=2"}}"#);
    format!(
        r#"[DEBUG] Live traffic: {{"request":{request},"response":{{"statusCode":{status},"body":"{body}"}}}}"#
    )
}

/// The same messages as core relays them: whole, and line by line.
fn both_relays(messages: &[(u32, String)]) -> [Log; 2] {
    let whole = messages.iter().map(|(at, message)| sent(*at, message));
    let by_line = messages.iter().flat_map(|(at, message)| message.lines().map(|line| plugin(*at, line)));
    [whole.collect::<String>(), by_line.collect()].map(|text| Log::from_text(text).unwrap())
}

fn calls(log: &Log) -> Vec<(&str, Option<u16>, Option<u32>)> {
    log.runs[0].exchanges.iter().map(|it| (it.path(), it.status, it.duration_ms)).collect()
}

#[test]
fn an_attempt_counts_once_and_has_its_duration() {
    let messages = [
        (0, request("a")),
        (1, request("b")),
        (2, request("c")),
        (3, response("b", "812.5µs", 200)),
        (3, live("b", 200, "")),
        (1500, response("a", "1.499031s", 201)),
        (1500, live("a", 201, "")),
        (1600, live("d", 200, "")),
    ];
    for log in both_relays(&messages) {
        let expected = [
            ("/things/a", Some(201), Some(1499)),
            ("/things/b", Some(200), Some(0)),
            ("/things/c", None, None),
            ("/things/d", Some(200), None),
        ];
        assert_eq!(calls(&log), expected);
        let exchanges = &log.runs[0].exchanges;
        assert_eq!(exchanges[0].url.as_deref(), Some("https://x.test/things/a?page=2"));
        assert_eq!(exchanges[0].started, log.runs[0].started);
        assert_eq!(exchanges[2].health, Health::Unanswered);
    }
}

#[test]
fn the_events_alone_give_the_whole_call() {
    for log in both_relays(&[(0, request("a")), (40, response("a", "1m2s", 409))]) {
        assert_eq!(calls(&log), [("/things/a", Some(409), Some(62_000))]);
        let exchange = &log.runs[0].exchanges[0];
        assert_eq!(exchange.code(), Some("Busy"));
        let request = log.request(exchange).unwrap().unwrap();
        assert_eq!(
            (request.header("accept"), &*request.body),
            (Some("application/json"), &b"{\"size\":1}"[..])
        );
        assert_eq!(log.response(exchange).unwrap().unwrap().header("accept"), None);
    }
}

#[test]
fn attempts_with_no_response_keep_their_error() {
    let attempt =
        |at| [(at, request("a")), (at + 30, failure("a", "30ms")), (at + 30, live("a", 0, "no such host"))];
    for log in both_relays(&[attempt(0), attempt(100), attempt(200)].concat()) {
        assert_eq!(calls(&log), [("/things/a", None, Some(30)); 3]);
        let run = &log.runs[0];
        assert_eq!(run.exchanges[2].fault.as_ref().unwrap().message.as_deref(), Some("no such host"));
        assert_eq!((run.calls.len(), run.findings()[0].kind), (1, "network-unreachable"));
    }
}

#[test]
fn a_withheld_body_is_not_the_apis_message() {
    for log in both_relays(&[(40, response("a", "25ms", 400)), (40, live("a", 400, "REDACTED"))]) {
        assert_eq!(calls(&log), [("/things/a", Some(400), Some(25))]);
        let exchange = &log.runs[0].exchanges[0];
        assert_eq!((&exchange.fault, exchange.ended()), (&None, log.runs[0].ended));
        assert!(log.response(exchange).unwrap().unwrap().is_truncated);
    }
}

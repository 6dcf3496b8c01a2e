//! Writes a small log from a few short lines, so that each rule's examples can stand beside it.
//!
//! | Line | Becomes |
//! | --- | --- |
//! | `walk Plan`, `apply a.b [Delete]`, `wait 30` | a phase, a resource's start, seconds passing |
//! | `PUT /path 200 {…}` | a dumped call. Status `-` is no response; `GET host/path` names a host |
//! | `aws Op 400 Code words` | a structured AWS call |
//! | `error a.b: words` | core's error for a node |
//! | `core WARN words`, `plugin words` | any other entry |
//! | `> words` | a line of console output |
//! | `cut` | the end, without the plugin's exit |

use std::fmt::Write;

use crate::Log;

const BINARY: &str =
    ".terraform/providers/example.test/demo/NAME/1.0.0/linux_amd64/terraform-provider-NAME_v1.0.0";

pub(super) fn log(script: &str) -> String {
    let provider = ["aws", "google", "kubernetes"]
        .into_iter()
        .find(|name| script.contains(&format!("{name}_")))
        .unwrap_or("azurerm");
    let path = BINARY.replace("NAME", provider);
    let (mut log, mut millis) = (String::new(), 1);
    let begin = [
        "core INFO Terraform version: 1.9.8",
        "core INFO CLI command args: []string{\"apply\"}",
        "start",
        "walk Apply",
    ];
    let lines = script
        .lines()
        .map(str::trim)
        .flat_map(|line| if line == "again" { [&["exit"][..], &begin].concat() } else { vec![line] });
    for line in begin.into_iter().chain(lines).chain(["exit"]).take_while(|line| *line != "cut") {
        let (verb, rest) = line.split_once(' ').unwrap_or((line, ""));
        millis += 2 + if verb == "wait" { 1000 * rest.parse::<i64>().unwrap() } else { 0 };
        let time =
            format!("2024-05-01T10:{:02}:{:02}.{:03}Z", millis / 60_000, millis / 1000 % 60, millis % 1000);
        let core = |level: &str, text: &str| format!("{time} [{level}] {text}\n");
        let plugin = |text: &str| {
            core("DEBUG", &format!("provider.terraform-provider-{provider}_v1.0.0: {text}: timestamp={time}"))
        };
        let mut words = rest.splitn(3, ' ');
        let [first, second, third] = [(); 3].map(|()| words.next().unwrap_or(""));
        let entries = match verb {
            "wait" | "" => String::new(),
            ">" => format!("{rest}\n"),
            "core" => core(first, &rest[first.len() + 1..]),
            "plugin" => plugin(rest),
            "walk" => core("DEBUG", &format!("Starting graph walk: walk{rest}")),
            "start" => {
                core("DEBUG", &format!("provider: starting plugin: path={path}"))
                    + &core("DEBUG", &format!("provider: plugin started: path={path} pid=7"))
                    + &core("DEBUG", "provider: using plugin: version=5")
            }
            "exit" => core("INFO", &format!("provider: plugin process exited: plugin={path} id=7 {rest}")),
            "apply" => core(
                "DEBUG",
                &format!(
                    "{first}: applying the planned {} change",
                    if second.is_empty() { "Create" } else { second }
                ),
            ),
            "error" => core(
                "ERROR",
                &format!("vertex \"{}\" error: {}", first.trim_end_matches(':'), &rest[first.len() + 1..]),
            ),
            "aws" => {
                let (code, message) = third.split_once(' ').unwrap_or((third, ""));
                let call = format!("tf_req_id=1 tf_rpc=ApplyResourceChange rpc.method=EC2/{first}");
                let body = format!("<Error><Code>{code}</Code><Message>{message}</Message></Error>");
                plugin(&format!("HTTP Request Sent: http.method=POST http.url=https://ec2.test/ {call} a=b"))
                    + &plugin(&format!(
                        "HTTP Response Received: http.status_code={second} http.response.body=\"{body}\" {call} a=b"
                    ))
            }
            method => {
                let (host, path) = first.split_at(first.find('/').unwrap());
                let host = if host.is_empty() { "api.test" } else { host };
                let mut entries =
                    plugin(&format!("AzureRM Request: \n{method} {path} HTTP/1.1\nHost: {host}"));
                if second != "-" {
                    write!(entries, "{}", plugin(&format!("AzureRM Response for https://{host}{path}: \nHTTP/2.0 {second} X\nA: b\n\n{third}"))).unwrap();
                }
                entries
            }
        };
        log.push_str(&entries);
        if verb == "exit" && !rest.is_empty() {
            break;
        }
    }
    log
}

/// The last run's findings.
pub(super) fn findings(script: &str) -> Vec<crate::model::Finding> {
    Log::from_text(log(script)).unwrap().runs.pop().unwrap().findings().to_vec()
}

/// Declares a rule's two tests: a log in which it is the first finding, and a near miss.
macro_rules! examples {
    (fires: $fires:expr, saying: $words:expr, spares: $spares:expr $(,)?) => {
        #[test]
        fn fires() {
            let findings = crate::diagnosis::script::findings($fires);
            let first = findings.first().expect("a finding");
            let said = format!("{} {} {} {:?}", first.title, first.explanation, first.next, first.remedy);
            assert_eq!(first.kind, KIND, "{said}");
            assert!(said.contains($words), "{said}");
            assert!(!first.evidence.is_empty());
        }

        #[test]
        fn spares_a_near_miss() {
            let findings = crate::diagnosis::script::findings($spares);
            assert!(findings.iter().all(|finding| finding.kind != KIND), "{findings:#?}");
        }
    };
}
pub(super) use examples;

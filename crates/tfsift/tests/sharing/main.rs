//! What is hidden, what is left, and what the exports make of it.

mod choices;
#[cfg(feature = "cli")]
mod cli;
mod detection;
mod exports;
mod places;
mod planted;
mod recorded;
mod unmarked;
mod vendors;

use tfsift::Log;
use tfsift::export::{self, Export, Sharing};

const BANNER: &str = "2024-05-01T10:00:00.000Z [INFO]  Terraform version: 1.9.8\n";
const PLUGIN: &str = "2024-05-01T10:00:01.000Z [DEBUG] provider.terraform-provider-demo_v1.2.3: ";

fn open(text: &str) -> Log {
    Log::from_text(format!("{BANNER}{text}")).unwrap()
}

/// A message as core relays it: each line an entry.
fn relayed(message: &str) -> String {
    format!("[DEBUG] {message}").lines().map(|line| format!("{PLUGIN}{line}\n")).collect()
}

/// A request and its response, as the plugin SDK dumps them. `request` is a method, a path and any headers.
fn call(request: &str, sent: &str, status: u16, answer: &str) -> String {
    let (start, headers) = request
        .split_once('\n')
        .map_or((request, String::new()), |(start, headers)| (start, format!("{headers}\n")));
    let rule = "-".repeat(53);
    let request = format!(
        "Demo API Request Details:\n---[ REQUEST ]{}\n{start} HTTP/1.1\nHost: api.test\n{headers}\n{sent}\n{rule}",
        &rule[14..]
    );
    let response = format!(
        "Demo API Response Details:\n---[ RESPONSE ]{}\nHTTP/1.1 {status} Fine\nServer: demo\n\n{answer}\n{rule}",
        &rule[15..]
    );
    relayed(&request) + &relayed(&response)
}

fn written(log: &Log, sharing: &mut Sharing, export: Export) -> String {
    let mut out = Vec::new();
    export.write(log, sharing, &mut out).unwrap();
    String::from_utf8_lossy(&out).into_owned()
}

fn redacted(log: &Log) -> String {
    written(log, &mut Sharing::default(), Export::log(log))
}

fn har(log: &Log) -> String {
    written(log, &mut Sharing::default(), Export::har(log, export::every_call(log)))
}

fn markdown(log: &Log) -> String {
    written(log, &mut Sharing::default(), Export::markdown(log.main_run()))
}

/// What is made to be shared, each with its name.
fn shared_outputs(log: &Log) -> Vec<(&'static str, String)> {
    let mut all = vec![("redact", redacted(log)), ("har", har(log)), ("markdown", markdown(log))];
    for exchange in log.runs.iter().flat_map(|run| &run.exchanges) {
        all.push(("curl", export::curl(log, &mut Sharing::default(), exchange).unwrap().into()));
    }
    all
}

/// Everything that can be shown or saved of a log, each with its name.
fn outputs(log: &Log) -> Vec<(&'static str, String)> {
    let masker = &log.masker;
    let report = serde_json::to_string(&tfsift::export::json::json(log)).unwrap();
    let mut all = shared_outputs(log);
    all.push(("report", report));
    for entry in log.entries(0) {
        let bytes = log.read(entry.source, entry.bytes.clone()).unwrap();
        let text = log.decode(&entry, &bytes);
        all.extend([
            ("raw entry", masker.text(&String::from_utf8_lossy(&bytes)).into()),
            ("entry", masker.text(&text.message).into()),
        ]);
        all.extend(text.fields.iter().map(|(name, value)| ("field", masker.value(name, value).into())));
    }
    for exchange in log.runs.iter().flat_map(|run| &run.exchanges) {
        for side in [log.request(exchange), log.response(exchange)].into_iter().flat_map(Result::unwrap) {
            all.push(("body", masker.body(exchange, &String::from_utf8_lossy(&side.body)).into()));
            all.extend(side.headers.iter().map(|(name, value)| ("header", masker.value(name, value).into())));
        }
    }
    all
}

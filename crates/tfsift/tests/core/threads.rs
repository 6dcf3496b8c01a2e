//! Blocks are read side by side, and that never shows.

use std::sync::Arc;

use tfsift::export::{Export, Sharing};
use tfsift::{Input, Log, Reader};

use crate::support::{gzip, report, text};

const LOGS: [&str; 6] =
    ["aws-secrets", "azure-v3-apply", "provider-killed", "google-apply", "vault-apply", "kubernetes-apply"];

fn with_threads<T: Send>(count: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(count).build().unwrap().install(work)
}

/// The redacted log shows which secrets were found, and of which kind.
fn outputs(log: &Log) -> (serde_json::Value, Vec<u8>) {
    let mut redacted = Vec::new();
    Export::log(log).write(log, &mut Sharing::default(), &mut redacted).unwrap();
    (report(log)["runs"].take(), redacted)
}

#[test]
fn any_number_of_threads_gives_the_result_of_one_plain_pass() {
    let file = LOGS.map(text).concat().into_bytes();
    assert!(file.len() > 1 << 20, "it spans several blocks");
    let mut reader = Reader::default();
    reader.push(&file).unwrap();
    reader.end(Input::open("log", Arc::new(file.clone())).unwrap()).unwrap();
    let plain = reader.finish();
    let expected = outputs(&plain);
    assert!(expected.0.as_array().unwrap().len() >= LOGS.len());
    for (count, bytes) in [(1, file.clone()), (4, file.clone()), (3, gzip(&file))] {
        let log = with_threads(count, || Log::from_text(bytes).unwrap());
        assert!(log.entries(0).eq(plain.entries(0)) && outputs(&log) == expected, "with {count} threads");
    }
}

#[test]
fn a_refusal_stops_every_thread() {
    let run = "2024-05-01T10:00:00.000Z [INFO]  Terraform version: 1.9.8\n";
    let file = run.repeat(tfsift::read::limits::RUNS + 30_000);
    for bytes in [gzip(file.as_bytes()), file.into_bytes()] {
        assert!(matches!(with_threads(4, || Log::from_text(bytes)), Err(tfsift::Refusal::TooManyRuns)));
    }
}

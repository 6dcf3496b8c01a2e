//! Real programs' logs against what their mock servers recorded.

use tfsift::model::Outcome::{Failed, Succeeded};

use crate::support::{open, path};

/// `METHOD /path status` for each call, sorted: as the log has them, and as the server does.
fn calls(name: &str) -> [Vec<String>; 2] {
    let name = format!("calls/{name}");
    let log = open(&name);
    let logged = log.runs.iter().flat_map(|run| &run.exchanges).map(|call| {
        let path = call.path().split('?').next().unwrap();
        format!("{} {path} {}", call.method.as_deref().unwrap(), call.status.unwrap_or(0))
    });
    let record = std::fs::read_to_string(path(&name).to_str().unwrap().replace(".log.zst", ".txt")).unwrap();
    let mut both: [Vec<String>; 2] = [logged.collect(), record.lines().map(String::from).collect()];
    for calls in &mut both {
        calls.sort();
    }
    both
}

#[test]
fn each_call_is_listed_once_with_its_status() {
    for name in ["azure-backend-1.5", "azapi", "oci", "acceptance", "acceptance-parallel"] {
        let [logged, served] = calls(name);
        assert_eq!(logged, served, "{name}");
    }
}

#[test]
fn the_newer_azure_backend_names_each_call_and_no_status() {
    let [logged, served] = calls("azure-backend-1.15");
    let unanswered: Vec<_> =
        served.iter().map(|it| format!("{} 0", it.rsplit_once(' ').unwrap().0)).collect();
    assert_eq!(logged, unanswered);
}

#[test]
fn each_acceptance_test_has_its_own_ending() {
    for name in ["calls/acceptance", "calls/acceptance-parallel"] {
        let log = open(name);
        let endings: Vec<_> = (log.runs.iter())
            .map(|run| (run.outcome, run.errors.len(), run.findings().first().map(|it| it.kind)))
            .collect();
        let (passed, denied) = ((Succeeded, 0, None), (Failed, 1, Some("permission-denied")));
        assert_eq!(endings, [passed, denied, passed, (Failed, 1, Some("test-failed"))], "{name}");
    }
}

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

#[test]
fn a_call_is_its_tests_for_certain_only_while_no_other_runs() {
    let certain = |name| {
        let log = open(name);
        let calls = log.runs.iter().flat_map(|run| run.exchanges.iter().map(move |call| (run, call)));
        let certain = calls.filter(|(_, call)| !call.is_test_guessed);
        certain
            .map(|(run, call)| format!("{} {}", run.unit.as_ref().unwrap(), call.path()))
            .collect::<Vec<_>>()
    };
    assert_eq!(certain("calls/acceptance").len(), 10);
    assert_eq!(certain("calls/acceptance-parallel"), ["TestAccThing_update /things/update"; 5]);
}

#[test]
fn an_answer_stays_with_its_request_when_another_test_speaks_between() {
    let entry = |words: &str| format!("2025-01-01T10:00:00.000Z [DEBUG] {words}\n");
    let rpc = "tf_http_trans_id=1 tf_req_id=7 tf_provider_addr=x.test/a/demo";
    let text = [
        "=== RUN   TestAccBox_a\n".into(),
        entry(&format!("demo: Sending HTTP Request: tf_http_req_method=GET tf_http_req_uri=/a {rpc}")),
        entry("sdk.helper_resource: Starting TestCase: test_name=TestAccBox_b"),
        entry(&format!("demo: Received HTTP Response: tf_http_res_status_code=404 {rpc}")),
    ];
    let log = tfsift::Log::from_text(text.concat()).unwrap();
    let calls: Vec<Vec<_>> = log
        .runs
        .iter()
        .map(|run| run.exchanges.iter().map(|it| (it.status, it.is_test_guessed)).collect())
        .collect();
    assert_eq!(calls, [vec![(Some(404), false)], vec![]]);
}

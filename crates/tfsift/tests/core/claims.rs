//! What is said of a log is no more than its lines show, and a guess is marked.

use tfsift::Log;
use tfsift::explore::compare::{Comparison, Subject};
use tfsift::model::{PartKind, ResourceResult};
use tfsift::view::profile::TimeVerdict;
use tfsift::view::verdict::Verdict;
use tfsift::view::{Rich, RunView, changes};

const PLUGIN: &str = "provider.terraform-provider-demo_v1.2.3:";

/// Each entry is the second at which it was logged, and its text from the level on.
fn log(command: &str, entries: &[(f64, String)]) -> Log {
    let start = [
        at(0.0, "[INFO] Terraform version: 1.9.8"),
        at(0.0, &format!("[INFO] CLI command args: []string{{\"{command}\"}}")),
    ];
    let line = |(second, text): &(f64, String)| {
        format!("2024-05-01T10:{:02}:{:06.3}Z {text}\n", *second as u32 / 60, second % 60.0)
    };
    Log::from_text(start.iter().chain(entries).map(line).collect::<String>()).unwrap()
}

fn at(second: f64, text: &str) -> (f64, String) {
    (second, text.into())
}

fn request(second: f64, line: &str) -> (f64, String) {
    (
        second,
        format!(
            "[INFO] {PLUGIN} REQUEST:\n{line} HTTP/1.1\nHost: x.test\n: timestamp=2024-05-01T10:00:00.000Z"
        ),
    )
}

fn response(second: f64, status: u16, body: &str) -> (f64, String) {
    let dump = format!("RESULT:\nHTTP/1.1 {status} X\nServer: x\n\n{body}");
    (second, format!("[INFO] {PLUGIN} {dump}: timestamp=2024-05-01T10:00:00.000Z"))
}

fn call(second: f64, line: &str, status: u16) -> [(f64, String); 2] {
    [request(second, line), response(second + 0.01, status, "{}")]
}

fn handshake(second: f64) -> (f64, String) {
    (second, format!("[INFO] {PLUGIN} configuring server automatic mTLS"))
}

fn returned(second: f64, address: &str) -> (f64, String) {
    let why = "but we are tolerating it because it is using the legacy plugin SDK.";
    (second, format!("[WARN] Provider \"demo\" produced an unexpected new value for {address}, {why}"))
}

fn started(second: f64, address: &str) -> (f64, String) {
    (second, format!("[INFO] Starting apply for {address}"))
}

fn bottleneck(log: &Log) -> String {
    TimeVerdict::of(&RunView::new(log, 0)).unwrap().causes[0].title.to_string()
}

#[test]
fn a_request_that_was_given_up_takes_no_answer_that_shares_its_words() {
    let mut entries = vec![request(1.0, "POST /vm/1/status/start")];
    entries.extend(call(3.0, "POST /vm/1/status/start", 200));
    entries.extend([request(4.0, "GET /all"), response(4.1, 200, r#"{"status":"up","start":1}"#)]);
    entries.extend(call(5.0, "GET /ha", 500));
    let log = log("apply", &entries);
    let exchanges = &log.runs[0].exchanges;
    assert_eq!(Vec::from_iter(exchanges.iter().map(|it| it.status)), [None, Some(200), Some(200), Some(500)]);
    assert!(exchanges[0].is_pairing_inferred());
}

#[test]
fn a_finding_that_rests_on_a_guessed_pair_is_marked() {
    let attempts = [(2.0, 503), (3.0, 503), (4.0, 503), (5.0, 200)];
    let attempts = attempts.map(|(second, status)| call(second, "PUT /a", status)).concat();
    let lost = [request(0.1, "POST /b"), request(0.5, "POST /b"), response(0.6, 200, "{}")];
    for (before, is_inferred) in [(&[][..], false), (&lost, true)] {
        let log = log("apply", &[before, &attempts].concat());
        let finding = log.runs[0].findings().iter().find(|it| it.kind == "api-server-error").unwrap();
        assert_eq!(finding.is_inferred, is_inferred);
        // The log is at INFO, and has calls all the same.
        assert!(Verdict::of(&RunView::new(&log, 0), 9).gap.is_none());
    }
}

#[test]
fn a_read_made_again_for_other_work_is_no_poll_and_no_retry() {
    for status in [200, 500] {
        for (pause, calls) in [(2.0, 3), (40.0, 5)] {
            let read = |turn: f64| call(1.0 + turn * pause, "GET /next", status);
            let write = |turn: f64| call(2.0 + turn * pause, "POST /vms", 200);
            let log = log("apply", &[read(0.0), write(0.0), read(1.0), write(1.0), read(2.0)].concat());
            assert_eq!(log.runs[0].calls.len(), calls, "{status} {pause}");
        }
    }
    let process = |second: f64| [&[handshake(second)][..], &call(second + 0.1, "GET /users", 200)].concat();
    assert_eq!(log("plan", &[1.0, 2.0, 3.0].map(process).concat()).runs[0].calls.len(), 3);
}

#[test]
fn no_detail_is_lost_among_diagnostics_of_one_summary() {
    let diagnostic = |kind: &str, detail: &str| {
        let fields =
            format!("diagnostic_summary=\"Bad argument\" diagnostic_detail=\"{detail}\" tf_req_id=1");
        (1.0, format!("[WARN] {PLUGIN} Response contains {kind} diagnostic: {fields}"))
    };
    let warned = log("plan", &["use a", "use b", "use a"].map(|detail| diagnostic("warning", detail)));
    let rows = warned.runs[0].warnings.iter().map(|it| (it.detail.as_deref().unwrap(), it.spans.len()));
    assert_eq!(Vec::from_iter(rows), [("use a", 2), ("use b", 1)]);

    let logged =
        log("plan", &["a", "b"].map(|why| at(1.0, &format!("[WARN] {PLUGIN} lost it: error={why}"))));
    assert_eq!(logged.runs[0].warnings.len(), 2);

    let by_core = at(1.0, "[ERROR] vertex \"demo_box.a\" error: Bad argument");
    let failed = log("plan", &[diagnostic("error", "use a"), diagnostic("error", "use b"), by_core]);
    assert_eq!(failed.runs[0].errors[0].detail.as_deref(), Some("use a\n\nuse b"));
}

#[test]
fn init_lists_each_request_once_and_the_provider_that_it_fetched() {
    let url = "https://registry.test/v1/providers/acme/demo/1.2.3/download/linux/amd64";
    let entries = [
        at(1.0, &format!("[DEBUG] GET {url}")),
        at(1.0, &format!("[TRACE] HTTP client GET request to {url}")),
        at(2.0, "[TRACE] HTTP client HEAD request to https://files.test/demo.zip"),
        at(2.0, "[TRACE] HTTP client GET request to https://files.test/demo.zip"),
    ];
    let run = &log("init", &entries).runs[0];
    assert_eq!(run.exchanges.len(), 3);
    assert_eq!((&*run.providers[0].name, run.providers[0].version.as_deref()), ("demo", Some("1.2.3")));
}

#[test]
fn a_providers_answer_times_its_resource_when_another_fails() {
    let entries = [
        started(1.0, "demo_box.bad"),
        started(1.0, "demo_box.quick"),
        started(1.0, "demo_box.slow"),
        at(1.1, "[ERROR] vertex \"demo_box.bad\" error: refused"),
        returned(3.0, "demo_box.quick"),
        returned(41.0, "demo_box.slow"),
    ];
    assert_eq!(bottleneck(&log("apply", &entries)), "`demo_box.slow` took 40 s of 41 s");
}

#[test]
fn a_provisioners_error_and_its_time_go_to_the_resource_that_the_warning_names() {
    let entries = [
        started(1.0, "module.m.demo_vm.a"),
        started(1.5, "demo_disk.a"),
        returned(2.0, "demo_disk.a"),
        returned(3.0, "module.m.demo_vm.a"),
        at(50.0, "[WARN] Errors while provisioning demo_vm.a with \"remote-exec\", so aborting"),
        at(50.0, "[ERROR] eval: *terraform.EvalApplyPost, err: timeout"),
    ];
    let log = log("apply", &entries);
    assert_eq!(log.runs[0].errors[0].address.as_deref(), Some("module.m.demo_vm.a"));
    assert_eq!(log.runs[0].resources[0].result, ResourceResult::Failed);
    assert_eq!(bottleneck(&log), "`module.m.demo_vm.a` took 49 s of 50 s");
    let split = log.runs[0].profile().unwrap().path_instances().last().unwrap().1.split;
    assert_eq!(split.provisioners_ms, 47_000);
}

#[test]
fn at_info_the_time_after_a_providers_start_is_its_own_and_an_estimate() {
    let entries = [handshake(0.1), handshake(0.6), at(1.0, "[ERROR] vertex \"output.a\" error: Bad key")];
    let time = TimeVerdict::of(&RunView::new(&log("plan", &entries), 0)).unwrap();
    let part = time.parts.iter().find(|part| part.kind == PartKind::ProviderStart).unwrap();
    assert_eq!((part.time().to_string().as_str(), time.causes[0].is_inferred), ("~900 ms", true));
}

#[test]
fn an_interrupt_explains_a_cancellation_with_words_after_it() {
    let entries = [
        started(1.0, "demo_box.a"),
        at(2.0, "[WARN] terraform: Stop called, initiating interrupt sequence"),
        at(2.1, "[ERROR] vertex \"demo_box.a\" error: creating: context canceled (params: none)"),
    ];
    let log = log("apply", &entries);
    assert_eq!(
        Vec::from_iter(log.runs[0].findings().iter().map(|it| &*it.title)),
        ["The run was interrupted"]
    );
}

#[test]
fn a_comparison_keeps_the_marks_and_does_not_say_that_terraform_was_not_used() {
    let refused = at(9.0, "[ERROR] vertex \"demo_box.b\" error: refused");
    let applied = log("apply", &[started(1.0, "demo_box.a"), returned(4.0, "demo_box.a"), refused]);
    let printed = Log::from_text("Error: Unsupported argument\n\n  on main.tf line 3:\n".to_owned()).unwrap();
    let [old, new] = [&printed, &applied].map(|log| Subject { log, run: 0 });
    let comparison = Comparison::between(old, new).unwrap();
    assert_eq!(comparison.versions[0].old.as_deref(), Some("unknown"));
    let change = comparison.resources.iter().find(|it| it.address == "demo_box.a").unwrap();
    assert_eq!(Rich::series(changes::resource_side(change.new)).to_string(), "ok (inferred) · ~3.0 s");
}

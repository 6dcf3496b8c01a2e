//! The forms that people bring, each as a small log with that shape.

use tfsift::model::{Action, Outcome, ResourceResult};
use tfsift::{Level, Log};

use crate::support::{assert_same, meaning, open, open_together, plugin, report, text};

fn read(text: &str) -> Log {
    Log::from_text(text).unwrap()
}

#[test]
fn a_log_flattened_to_one_line_keeps_its_entries_and_calls() {
    let whole = open("kubernetes-apply");
    let flat = read(&format!("$ terraform apply {}", text("kubernetes-apply").replace('\n', " ")));
    let calls = |log: &Log| {
        log.runs[0]
            .exchanges
            .iter()
            .map(|it| (it.url.clone(), it.status, log.response(it).unwrap()))
            .collect::<Vec<_>>()
    };
    assert_eq!((flat.entry_count, flat.sources[0].lines), (whole.entry_count, 1));
    assert_eq!(calls(&flat), calls(&whole));
}

#[test]
fn a_log_and_its_console_output_join_into_one_run() {
    let merged = open("aws-access-denied");
    let part = |is_log: bool| -> String {
        let entries = merged.entries(0).filter(|entry| entry.level.is_some() == is_log);
        entries.map(|entry| String::from_utf8(merged.read(0, entry.bytes).unwrap()).unwrap()).collect()
    };
    let (log, console) = (part(true), part(false));
    assert_eq!(read(&log).runs[0].errors[0].position, None);
    for files in [[&*log, &*console], [&*console, &*log]] {
        let joined = open_together(&files);
        let [run] = &joined.runs[..] else { panic!("{} runs", joined.runs.len()) };
        let mut positions: Vec<_> =
            run.errors.iter().map(|error| error.position.clone().unwrap().1).collect();
        positions.sort_unstable();
        assert_eq!((positions, run.exchanges.len()), (vec![1, 6], 28));
        assert_eq!(
            run.resources.iter().filter(|it| it.result == ResourceResult::Ok && !it.result_inferred).count(),
            4
        );
        assert!(
            joined
                .entries(0)
                .filter(|entry| entry.kind == tfsift::EntryKind::Console)
                .all(|entry| entry.run == Some(0))
        );
    }
}

#[test]
fn bare_carriage_returns_end_lines() {
    assert_eq!(report(&read(&text("state-locked").replace('\n', "\r"))), report(&open("state-locked")));
}

#[test]
fn a_json_record_may_have_its_keys_in_any_order() {
    let log = read(r#"{"host":"ci","@message":"Terraform version: 1.9.8","@level":"info"}"#);
    assert_eq!(log.runs[0].version.as_deref(), Some("1.9.8"));
}

#[test]
fn many_runs_open_on_the_last_that_failed() {
    let log = read(&["aws-secrets", "info-level", "aws-secrets"].map(text).concat());
    assert_eq!(
        log.runs.iter().map(|run| run.outcome).collect::<Vec<_>>(),
        [Outcome::Succeeded, Outcome::Failed, Outcome::Succeeded]
    );
    assert_eq!(log.main_run(), 1);
    assert_eq!(
        tfsift::view::summary::later_runs(&log, 1).unwrap(),
        "1 later run in this file succeeded (inferred): apply."
    );
}

#[test]
fn terragrunts_formats_agree() {
    let formats: [fn(&str, &str, &str) -> String; 4] = [
        |level, unit, text| format!("10:00:00.001 {:<6} [{unit}] tofu: {text}", level.to_uppercase()),
        |level, unit, text| {
            format!("time=2024-05-01T10:00:00Z level={level} prefix={unit} tf-path=tofu msg={text}")
        },
        |level, unit, text| {
            format!(
                r#"{{"time":"2024-05-01T10:00:00Z", "level":"{level}", "working-dir":"{unit}", "tf-path":"tofu", "msg":{text:?}}}"#
            )
        },
        |level, unit, text| match text.strip_prefix("TF_LOG: ") {
            Some(entry) => format!("[{unit}] 2024-05-01T10:00:00.001Z [{}] {entry}", level.to_uppercase()),
            None => format!("[{unit}] {text}"),
        },
    ];
    let lines = [
        ("info", "vpc", "TF_LOG: OpenTofu version: 1.9.0"),
        ("info", "db", "TF_LOG: OpenTofu version: 1.9.0"),
        ("error", "db", "TF_LOG: vertex \"x_db.main\" error: no room"),
        ("stdout", "vpc", "x_vpc.main: Creating..."),
        ("stderr", "db", "  on two lines"),
        ("stdout", "vpc", "Apply complete! Resources: 1 added."),
    ];
    let logs = formats
        .map(|format| read(&lines.map(|(level, unit, text)| format(level, unit, text) + "\n").concat()));
    let runs: Vec<_> = logs[0].runs.iter().map(|run| (run.unit.as_deref().unwrap(), run.outcome)).collect();
    assert_eq!(runs, [("vpc", Outcome::Succeeded), ("db", Outcome::Failed)]);
    assert_eq!(logs[0].runs[1].errors[0].summary, "no room\n  on two lines");
    logs.iter().for_each(|log| assert_same(&meaning(log), &meaning(&logs[0])));
}

#[test]
fn under_terragrunt_a_commands_output_may_overtake_its_log() {
    let lines = ["OpenTofu has been successfully initialized!", "TF_LOG: OpenTofu version: 1.11.5"];
    let log = read(&lines.map(|line| format!("10:00:00.001 INFO   [a] tofu: {line}\n")).concat());
    let runs: Vec<_> = log.runs.iter().map(|run| (run.version.as_deref(), run.outcome)).collect();
    assert_eq!(runs, [(Some("1.11.5"), Outcome::Succeeded)]);
}

#[test]
fn two_time_formats_share_one_clock_and_a_provisioner_is_no_run() {
    let log = read(
        "2020/04/16 16:00:00 [INFO] Terraform version: 0.12.24\n\
         2020/04/16 16:00:00 [INFO] CLI command args: []string{\"apply\"}\n\
         2020-04-16T16:00:01.500+0200 [DEBUG] plugin: starting plugin: path=/bin/terraform args=[/bin/terraform, internal-plugin, provisioner, file]\n\
         2020/04/16 16:00:01 [INFO] Terraform version: 0.12.24\n\
         2020/04/16 16:00:01 [INFO] CLI command args: []string{\"internal-plugin\"}\n\
         2020/04/16 16:00:03 [ERROR] ignoring non-file /plugins/old\n",
    );
    let [run] = &log.runs[..] else { panic!("{} runs", log.runs.len()) };
    assert_eq!(
        (run.command.as_deref(), run.duration_ms(), run.errors.len(), run.harmless.len()),
        (Some("apply"), Some(3000), 0, 1)
    );
}

#[test]
fn the_innermost_level_counts() {
    let log = read(&plugin(0, "2024/05/01 10:00:00 [ERROR] could not reach the cache"));
    assert_eq!(
        (log.entry(0).level, log.runs[0].errors.len(), log.runs[0].warnings.len()),
        (Some(Level::Error), 0, 1)
    );
}

#[test]
fn json_ui_tells_of_resources_and_errors() {
    let record = |rest: &str| {
        format!(
            "{{\"@level\":\"info\",\"@module\":\"terraform.ui\",\"@timestamp\":\"2024-05-01T10:00:00.000001Z\",{rest}}}\n\n"
        )
    };
    let log = read(&[
        r#""@message":"Terraform 1.9.8","type":"version""#,
        r#""@message":"x","type":"apply_start","hook":{"resource":{"addr":"x_db.a"},"action":"create"}"#,
        r#""@message":"x","type":"diagnostic","diagnostic":{"severity":"error","summary":"no room","address":"x_db.a","range":{"filename":"db.tf","start":{"line":4}}}"#,
    ].map(record).concat());
    let report = report(&log);
    assert_eq!(
        (&report["runs"][0]["version"], &report["errors"][0]["position"]["line"]),
        (&"1.9.8".into(), &4.into())
    );
    assert_eq!(
        (log.runs[0].resources[0].action(), log.runs[0].resources[0].result),
        (Some(Action::Create), ResourceResult::Failed)
    );
}

#[test]
fn a_ci_job_of_console_output_is_parted_into_its_commands() {
    let log = read(
        "Initializing the backend...\n- Installed demo/x v1.2.3 (signed by a partner)\nTerraform has been successfully initialized!\n\
         x_db.a[\"a: b\"]: Creating...\nx_db.a[\"a: b\"]: Creation complete after 1m10s [id=7]\n\
         Apply complete! Resources: 1 added.\nrunning smoke tests\nError: the linter is sad\n",
    );
    let runs: Vec<_> = log.runs.iter().map(|run| (run.command.as_deref().unwrap(), run.outcome)).collect();
    assert_eq!(runs, [("init", Outcome::Succeeded), ("apply", Outcome::Succeeded)]);
    assert_eq!(&*log.runs[0].providers[0].install.as_ref().unwrap().0, "downloaded (signed by a partner)");
    assert_eq!(
        (&*log.runs[1].resources[0].address, log.runs[1].resources[0].duration_ms()),
        ("x_db.a[\"a: b\"]", Some(70_000))
    );
}

#[test]
fn a_box_garbled_by_a_code_page_is_still_a_box() {
    for side in ["│", "Γöé", "Ôöé", "â”‚"] {
        let log = read(
            &["Error: Invalid index", "", "  on a.tf line 3:", "   3: x = y[1]", "", "No such key."]
                .map(|line| format!("{side} {line}\n"))
                .concat(),
        );
        let error = &log.runs[0].errors[0];
        assert_eq!(
            (&*error.summary, error.detail.as_deref(), error.position.as_ref().unwrap().1),
            ("Invalid index", Some("No such key."), 3)
        );
    }
}

#[test]
fn atlantis_moves_the_signs_and_the_plan_still_reads() {
    let log = read(
        "Ran Plan for dir: `.`\n```diff\n  # x_db.a must be replaced\n-/+ resource \"x_db\" \"a\" {\n!       zone = \"a\" -> \"b\" # forces replacement\n```\n",
    );
    assert_eq!(log.runs[0].resources[0].forcing_changes().next().unwrap().attribute(), "zone");
}

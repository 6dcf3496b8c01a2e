//! How a run ended, by what each version of core logs at each level.

use tfsift::Log;
use tfsift::model::Outcome::{Failed, Succeeded, Unknown};
use tfsift::model::{Outcome, ResourceResult, Run};
use tfsift::view::summary::all_clear;

use crate::support::{EXIT, core_log, only_run, open_together};

const PLAN: &str = "[INFO] backend/local: plan calling Plan";
const PLAN_WALK: &str = "[DEBUG] Starting graph walk: walkPlan";
const PLAN_END: &str = "[INFO] backend/local: plan operation completed";
const CHECKED: &str = "[DEBUG] building apply graph to check for errors";
const WRITTEN: &str = "[INFO] backend/local: writing plan output to: next.plan";
const APPLY: &str = "[INFO] backend/local: apply calling Apply";
const APPLY_WALK: &str = "[DEBUG] Starting graph walk: walkApply";
const CREATE: &str = "[DEBUG] demo_box.a: applying the planned Create change";
const VISITED: &str = r#"[TRACE] vertex "demo_box.a": visit complete"#;
const SKIPPED: &str = r#"[TRACE] dag/walk: upstream of "root" errored, so skipping"#;

fn plan(version: &str, entries: &[&str]) -> Run {
    only_run(core_log(version, "plan", entries))
}

fn apply(version: &str, entries: &[&str]) -> Run {
    only_run(core_log(version, "apply", entries))
}

fn errors(run: &Run) -> Vec<(Option<&str>, &str)> {
    run.errors.iter().map(|error| (error.address.as_deref(), &*error.summary)).collect()
}

#[test]
fn a_quiet_log_is_a_success_only_where_errors_would_show() {
    let versions = [
        ("0.11.14", Unknown),
        ("0.12.17", Unknown),
        ("0.12.18", Succeeded),
        ("0.13.7", Succeeded),
        ("0.14.0", Unknown),
        ("0.15.0-beta1", Unknown),
        ("1.0.11", Unknown),
    ];
    for (version, expected) in versions {
        assert_eq!(plan(version, &[PLAN, PLAN_WALK, EXIT, PLAN_END]).outcome, expected, "{version}");
        assert_eq!(apply(version, &[APPLY, APPLY_WALK, CREATE, EXIT]).outcome, expected, "{version}");
    }
    assert_eq!(apply("1.1.0", &[APPLY, APPLY_WALK, CREATE, EXIT]).outcome, Succeeded);
    assert_eq!(apply("0.12.17", &[APPLY, APPLY_WALK, CREATE, VISITED, EXIT]).outcome, Succeeded);
    let (_, why) = all_clear(&apply("1.0.11", &[APPLY, APPLY_WALK, CREATE, EXIT]));
    assert!(why.contains("TF_LOG=TRACE"), "{why}");
}

#[test]
fn at_trace_a_skipped_node_tells_failure_from_success() {
    let seen = |run: Run| (run.outcome, run.resources[0].result);
    let healthy = apply("1.0.11", &[APPLY, APPLY_WALK, CREATE, VISITED, EXIT]);
    assert_eq!(seen(healthy), (Succeeded, ResourceResult::Ok));
    let failed = apply("1.0.11", &[APPLY, APPLY_WALK, CREATE, VISITED, SKIPPED, EXIT]);
    assert_eq!(seen(failed), (Failed, ResourceResult::Unknown));
    assert_eq!(plan("0.14.11", &[PLAN, PLAN_WALK, VISITED, PLAN_END]).outcome, Succeeded);
    assert_eq!(plan("0.14.11", &[PLAN, PLAN_WALK, VISITED, SKIPPED, PLAN_END]).outcome, Failed);
    let old_words = r#"[TRACE] dag/walk: upstream errored, not walking "root""#;
    assert_eq!(plan("0.11.14", &[PLAN, PLAN_WALK, old_words]).outcome, Failed);
}

#[test]
fn a_plan_that_ended_may_have_failed_outside_its_walk() {
    let cases: [(&str, &[&str], Outcome); 8] = [
        ("1.9.8", &[PLAN, PLAN_WALK, EXIT, CHECKED, PLAN_END], Succeeded),
        ("1.9.8", &[PLAN, PLAN_WALK, EXIT, PLAN_END], Unknown),
        ("1.9.8", &[PLAN, EXIT, PLAN_END], Unknown),
        ("1.9.8", &[PLAN, EXIT, PLAN_END, WRITTEN], Unknown),
        ("1.9.8", &[PLAN, EXIT, PLAN_END, "No changes. Your infrastructure matches."], Succeeded),
        ("1.0.11", &[PLAN, PLAN_END, WRITTEN], Succeeded),
        ("0.13.7", &[PLAN, PLAN_END], Unknown),
        ("0.13.7", &["[DEBUG] Starting graph walk: walkRefresh", EXIT], Unknown),
    ];
    for (version, entries, expected) in cases {
        assert_eq!(plan(version, entries).outcome, expected, "{version} {entries:?}");
    }
}

#[test]
fn an_apply_that_was_never_walked_is_no_success() {
    assert_eq!(apply("0.13.7", &[PLAN_WALK, APPLY, EXIT]).outcome, Unknown);
    assert_eq!(apply("0.13.7", &[PLAN_WALK, APPLY, CREATE, EXIT]).outcome, Succeeded);
}

#[test]
fn an_apply_at_info_level_is_no_success() {
    let run = apply("1.9.8", &[APPLY, "[INFO] Starting apply for demo_box.a", EXIT]);
    assert_eq!(run.outcome, Unknown);
    assert!(all_clear(&run).1.contains("TF_LOG=DEBUG"));
}

#[test]
fn an_excerpt_is_a_success_only_if_it_shows_a_recent_core() {
    let excerpt = |entries: &[&str]| {
        let log = core_log("1.9.8", "plan", entries);
        only_run(log.split_inclusive('\n').skip(2).collect()).outcome
    };
    assert_eq!(excerpt(&[PLAN_WALK, EXIT, PLAN_END]), Unknown);
    assert_eq!(excerpt(&[PLAN_WALK, EXIT, CHECKED, PLAN_END]), Succeeded);
}

#[test]
fn a_subgraph_gives_the_error_where_core_logs_no_other() {
    let told = |node| format!(r#"[TRACE] vertex "{node}": dynamic subgraph encountered errors: no such box"#);
    let (inner, outer) = (told("data.demo_box.a"), told("data.demo_box.a (expand)"));
    let run = plan("1.0.11", &[PLAN_WALK, &inner, &outer, PLAN_END]);
    assert_eq!(errors(&run), [(Some("data.demo_box.a"), "no such box")]);
    let own = r#"[ERROR] vertex "data.demo_box.b" error: no"#;
    assert_eq!(errors(&plan("1.1.0", &[PLAN_WALK, own, &inner])), [(Some("data.demo_box.b"), "no")]);
}

#[test]
fn errors_of_parallel_applies_keep_their_resources() {
    let errored = |name, words| {
        format!(
            "[DEBUG] demo_box.{name}: apply errored, but we're indicating that via the Error pointer \
             rather than returning it: {words}"
        )
    };
    let again =
        |words| format!("[ERROR] eval: *terraform.EvalApplyPost, err: 1 error occurred:\n\t* {words}");
    let entries = [errored("a", "too big"), errored("b", "too small"), again("too big"), again("too small")];
    let entries: Vec<_> = entries.iter().map(String::as_str).collect();
    let expected = [(Some("demo_box.a"), "too big"), (Some("demo_box.b"), "too small")];
    assert_eq!(errors(&apply("0.13.7", &entries)), expected);
    assert_eq!(errors(&apply("0.14.11", &entries[..2])), expected);
}

#[test]
fn a_crashed_plugin_is_the_cause_where_core_logs_no_error() {
    let crashed = format!(r#"{EXIT} error="exit status 1""#);
    let run = apply("1.0.11", &[APPLY, APPLY_WALK, CREATE, &crashed]);
    assert_eq!((run.outcome, run.findings()[0].kind), (Failed, "plugin-killed"));
}

#[test]
fn a_last_error_line_of_unknown_weight_is_only_a_sign() {
    let ending = |last| plan("0.11.14", &[PLAN, last]);
    let run = ending("[ERROR] backend gave up");
    assert_eq!((run.outcome, run.outcome_inferred), (Failed, true));
    let run = ending("[ERR] yamux: Failed to write header: use of closed network connection");
    assert_eq!((run.outcome, run.errors.len()), (Unknown, 0));
}

#[test]
fn a_plan_that_waits_for_approval_is_half_an_apply() {
    let asked = r#"[DEBUG] command: asking for input: "\nDo you want to perform these actions?""#;
    let shown = "Plan: 1 to add, 0 to change, 0 to destroy.\n";
    let waiting = format!("{shown}\nDo you want to perform these actions?\n");
    for run in [apply("1.9.8", &[PLAN_WALK, EXIT, CHECKED, asked]), only_run(waiting)] {
        assert_eq!((run.command.as_deref(), run.outcome), (Some("apply"), Unknown));
        assert!(all_clear(&run).0.contains("approval"));
    }
    assert_eq!(only_run(shown.into()).outcome, Succeeded);
    for after in [&[APPLY][..], &[APPLY_WALK, EXIT]] {
        let approved = apply("1.0.11", &[&[PLAN_WALK, asked], after].concat());
        assert!(!all_clear(&approved).0.contains("approval"));
    }
}

#[test]
fn console_output_with_old_cores_advice_still_joins_its_log() {
    let log = core_log("0.13.7", "plan", &[PLAN, PLAN_WALK, EXIT, PLAN_END]);
    let outcomes = |warning: &str| {
        let console =
            format!("2024/05/01 10:00:00 [WARN] {warning}\n\nError: Failed to write plan file\n\nNo room.\n");
        open_together(&[&log, &console]).runs.iter().map(|run| run.outcome).collect::<Vec<_>>()
    };
    assert_eq!(outcomes("Log levels other than TRACE are currently unreliable"), [Failed]);
    assert_eq!(outcomes("terraform: another run's own warning").len(), 2);
}

#[test]
fn a_refresh_joins_its_console_output() {
    let log = core_log("1.9.8", "refresh", &["[INFO] backend/local: refresh calling Refresh"]);
    let runs = open_together(&[&log, "demo_box.a: Refreshing state... [id=1]\n"]).runs;
    assert_eq!(runs.iter().map(|run| run.has_console).collect::<Vec<_>>(), [true]);
}

#[test]
fn a_partial_plan_on_standard_output_is_a_failure() {
    let text = "Terraform planned the following actions, but then encountered a problem:\n\n\
                Plan: 1 to add, 0 to change, 0 to destroy.\n";
    assert_eq!(only_run(text.into()).outcome, Failed);
}

#[test]
fn a_built_in_provisioner_is_not_a_run_of_its_own() {
    let commands = |arguments: &str| {
        let arguments = format!(r#"[INFO] CLI args: []string{{"terraform", {arguments}}}"#);
        let child = ["[INFO] Terraform version: 0.13.7", "[INFO] Go runtime version: go1.14", &arguments];
        let log = core_log(
            "0.13.7",
            "apply",
            &[&[APPLY][..], &child, &child, &["[INFO] terraform: going on"]].concat(),
        );
        Log::from_text(log)
            .unwrap()
            .runs
            .iter()
            .flat_map(|run| run.command.clone())
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(commands(r#""internal-plugin", "provisioner", "file""#), "apply");
    assert_eq!(commands(r#""output""#), "apply output output");
}

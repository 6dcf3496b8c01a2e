//! Why a resource changes, and its way through the provider.

use proptest::prelude::*;
use tfsift::Log;
use tfsift::explore::query::{Query, Search};
use tfsift::model::{Outcome, Reason, Run, TestStatus};
use tfsift::view::RunView;
use tfsift::view::detail::{Content, Detail};

use crate::support::{open, open_together, report};

fn recorded(name: &str) -> Log {
    let files = ["", ".console"].map(|kind| crate::support::text(&format!("changes/{name}{kind}")));
    open_together(&[&files[0], &files[1]])
}

fn story(log: &Log, run: usize, address: &str) -> String {
    let resource = log.runs[run].resources.iter().position(|it| it.address == address).expect(address);
    let detail = Detail::of_resource(&RunView::new(log, run), resource);
    let mut lines: Vec<_> = detail.facts.iter().map(|(name, value)| format!("{name}: {value}")).collect();
    for block in &detail.blocks {
        lines.push(format!("## {}", block.heading));
        match &block.content {
            Content::Lines(all) => lines.extend(all.iter().map(|line| line.to_rich().to_string())),
            Content::Code(text) | Content::FoldedCode(text) => lines.push(text.to_string()),
            Content::Fields(_) | Content::Body { .. } => unreachable!(),
        }
    }
    lines.join("\n")
}

fn titles(run: &Run) -> Vec<&str> {
    run.findings().iter().map(|finding| &*finding.title).collect()
}

/// An apply of one resource, after which core complains of `problem`.
fn tolerated(action: &str, problem: &str) -> Log {
    let at = "2025-01-01T10:00:00.000Z";
    Log::from_text(format!(
        "{at} [INFO]  Terraform version: 1.9.8\n\
         {at} [DEBUG] demo_box.a: applying the planned {action} change\n\
         {at} [WARN]  Provider \"p\" produced an unexpected new value for demo_box.a, but we are tolerating it\n    \
         The following problems may be the cause of any confusing errors from downstream operations:\n      - {problem}\n"
    ))
    .unwrap()
}

#[test]
fn one_apply_shows_a_diff_that_will_never_go_away() {
    let log = open("changes/api-changes-values-twice");
    assert_eq!(titles(&log.runs[0])[0], "The API did not keep the value of `log_group_class`");
    assert_eq!(titles(&log.runs[1])[0], "`aws_cloudwatch_log_group.g` is replaced on every apply");
}

#[test]
fn a_replacement_is_followed_to_the_api_and_back() {
    let log = recorded("api-changes-values-twice");
    let replacement = log.runs[1].findings().iter().find(|it| it.kind == "forces-replacement").unwrap();
    assert_eq!(replacement.address.as_deref(), Some("aws_cloudwatch_log_group.g"));
    let stories =
        ["aws_cloudwatch_log_group.g", "null_resource.follow"].map(|address| story(&log, 0, address));
    insta::assert_snapshot!(stories.join("\n\n"));
}

#[test]
fn routine_complaints_of_the_legacy_sdk_raise_no_alarm() {
    let alarms = |action, problem| {
        tolerated(action, problem).runs[0].findings().iter().any(|it| it.kind == "perpetual-diff")
    };
    assert!(alarms("Create", r#".tier: was cty.StringVal("Hot"), but now cty.StringVal("Cool")"#));
    assert!(alarms("Create", ".days: was cty.NumberIntVal(3), but now cty.NumberIntVal(30)"));
    assert!(alarms("Create", ".is_open: was cty.True, but now cty.False"));
    assert!(!alarms("Update", r#".etag: was cty.StringVal("a1"), but now cty.StringVal("b2")"#));
    for problem in [
        r#".note: was null, but now cty.StringVal("")"#,
        r#".network: was cty.StringVal("main"), but now cty.StringVal("https://api.test/networks/main")"#,
        r#".engine: was cty.StringVal("8.0"), but now cty.StringVal("8.0.35")"#,
        r#".policy: was cty.StringVal("{\"a\":1,\"b\":2}"), but now cty.StringVal("{\"b\":2,\"a\":1}")"#,
    ] {
        assert!(!alarms("Create", problem), "{problem}");
    }
}

#[test]
fn a_value_that_only_its_name_marks_as_secret_stays_hidden() {
    let warned = tolerated(
        "Create",
        r#".auth[0].password: was cty.StringVal("plum tree"), but now cty.StringVal("pear tree")"#,
    );
    let planned = Log::from_text(
        "  # demo_box.a must be replaced\n-/+ resource \"demo_box\" \"a\" {\n      ~ admin_password = \"plum tree\" -> \"pear tree\" # forces replacement\n      \
         ~ private_key = <<-EOT\n          - plum tree two\n          + pear tree two\n        EOT\n    }\n",
    )
    .unwrap();
    for log in [warned, planned] {
        let shown = story(&log, 0, "demo_box.a") + &report(&log).to_string();
        assert!(shown.contains("password") && !shown.contains("plum") && !shown.contains("pear"), "{shown}");
    }
}

#[test]
fn a_pasted_plan_reads_the_same_in_any_layout() {
    const PLAN: &str = r#"  # demo_box.a must be replaced
-/+ resource "demo_box" "a" {
      ~ id    = "box-1" -> (known after apply)
        name  = "a - b"
      ~ zones = [ # forces replacement
          - "x",
          + "y",
            # (1 unchanged element hidden)
        ]

      ~ disk {
          ~ size = 10 -> 20
        }
      + mount {
          + path = "/data"
        }
    }
"#;
    let changes = |text: String| {
        let story = story(&Log::from_text(text).unwrap(), 0, "demo_box.a");
        story.split_once("## Planned changes\n").unwrap().1.to_owned()
    };
    let expected = "zones[] loses \"x\" [forces replacement]\nzones[] gains \"y\" [forces replacement]\n\
                    disk.size 10 → 20\nmount null → { path = \"/data\" }\nid \"box-1\" → known after apply";
    assert_eq!(changes(PLAN.into()), expected);
    assert_eq!(changes(tfsift::collapse(PLAN)), expected);
    assert_eq!(changes(PLAN.lines().map(|line| format!("{}\r\n", line.trim())).collect()), expected);
    assert_eq!(changes(PLAN.replace("      ~ ", "!       ")), expected);
}

#[test]
fn a_replacement_that_keeps_the_old_object_is_not_said_to_destroy_it() {
    for heading in [
        "must be replaced - older instance will not be destroyed (lifecycle.destroy = false)",
        "must be replaced, but the existing object will not be destroyed",
    ] {
        let log = Log::from_text(format!("  # demo_database.a {heading}\n")).unwrap();
        assert_eq!(titles(&log.runs[0]), ["`demo_database.a` will be made anew, with the old object kept"]);
        assert_eq!(log.runs[0].resources[0].reason, Some(Reason::CannotUpdate));
    }
}

#[test]
fn a_resources_rpcs_are_listed_and_searched() {
    const ADDRESS: &str = "aws_verifiedpermissions_policy_store.v";
    let log = recorded("inconsistent-result");
    insta::assert_snapshot!(story(&log, 0, ADDRESS));
    let query = Query::parse(&format!("resource:{ADDRESS} rpc:PlanResourceChange"));
    let found = |query: &Query| Search::entries(&log, query, None).finish(&log).unwrap().len();
    let of_others = Query::parse(&format!("resource:{ADDRESS} tf_resource_type=aws_opensearchserverless"));
    assert!(found(&query) > 10);
    assert_eq!(found(&of_others), 0);
}

#[test]
fn acceptance_tests_are_parted_even_side_by_side() {
    let harness = |level: &str, words: &str, test: &str| {
        format!("2025-01-01T10:00:00.000Z [{level}] sdk.helper_resource: {words} test_name={test}\n")
    };
    let step =
        |test, number: u8| harness("DEBUG", &format!("Starting TestStep: test_step_number={number}"), test);
    let text = [
        "=== RUN   TestAccBox_a\n=== PAUSE TestAccBox_a\n=== RUN   TestAccBox_b\n=== CONT  TestAccBox_a\n".into(),
        step("TestAccBox_a", 1),
        step("TestAccBox_b", 1),
        step("TestAccBox_a", 2),
        harness("ERROR", r#"Unexpected error: error="Check failed: Check 1/2 error: demo_box.a: no size""#, "TestAccBox_a"),
        "=== NAME  TestAccBox_a\n    box_test.go:12: Step 2/3 error: Check failed: Check 1/2 error: demo_box.a: no size\n".into(),
        "--- PASS: TestAccBox_b (2.20s)\n--- FAIL: TestAccBox_a (3.00s)\nFAIL\n".into(),
    ];
    let log = Log::from_text(text.concat()).unwrap();
    let summary = |run: &Run| {
        let steps: Vec<_> = run.tests.iter().map(|step| step.status).collect();
        (run.unit.clone().unwrap(), run.outcome, run.outcome_inferred, steps, run.errors.len())
    };
    assert_eq!(
        log.runs.iter().map(summary).collect::<Vec<_>>(),
        [
            ("TestAccBox_a".into(), Outcome::Failed, false, vec![TestStatus::Passed, TestStatus::Failed], 1),
            ("TestAccBox_b".into(), Outcome::Succeeded, false, vec![TestStatus::Passed], 0),
        ]
    );
    assert_eq!(log.runs[0].findings()[0].kind, "test-failed");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_jumble_of_a_plans_tokens_can_be_shown(
        tokens in prop::collection::vec(
            prop::sample::select(vec![
                "\n", "\n", "\n      ", "~ ", "+ ", "- ", "a = ", "b ", "\"é", "\"", "{", "}", "[", "]", "jsonencode(", ")", ",",
                " -> ", "<<-EOT", "EOT", " # forces replacement", "(known after apply)", "null", "\\",
            ]),
            0..80,
        )
    ) {
        let log = Log::from_text(format!("  # demo_box.a must be replaced {}", tokens.concat())).unwrap();
        prop_assert!(story(&log, 0, "demo_box.a").contains("Planned: replace"));
    }
}

use tfsift::model::Outcome;

use crate::workspace::{TOOLS, Workspace};

const FAILING_SCRIPT: &str = r#"
resource "null_resource" "setup" {
  provisioner "local-exec" { command = "exit 3" }
}"#;

#[test]
fn a_failed_apply_is_failed_at_every_level() {
    for tool in TOOLS {
        let workspace = Workspace::new(tool, FAILING_SCRIPT);
        for level in ["TRACE", "DEBUG", "INFO", "JSON"] {
            let capture = workspace.capture(level, &["apply", "-auto-approve"]);
            assert_eq!(capture.exit_code, Some(1), "{}", capture.console);
            for log in [capture.read_log(), capture.read_both()] {
                assert_eq!(log.runs[log.main_run()].outcome, Outcome::Failed, "{tool} at {level}");
            }
        }
    }
}

#[test]
fn above_info_a_data_source_fails_the_run_only_outside_a_check() {
    let source = r#"data "local_file" "missing" { filename = "nothing" }"#;
    let assertion =
        "assert {\ncondition = data.local_file.missing.content != \"\"\nerror_message = \"Empty.\"\n}";
    let in_check = format!("check \"reads\" {{\n{source}\n{assertion}\n}}");
    for tool in TOOLS {
        for (configuration, code, alone) in [(source, 1, Outcome::Failed), (&in_check, 0, Outcome::Unknown)] {
            let capture = Workspace::new(tool, configuration).capture("WARN", &["apply", "-auto-approve"]);
            assert_eq!(capture.exit_code, Some(code), "{}", capture.console);
            assert_eq!(capture.read_log().runs[0].outcome, alone, "{}", capture.log);
            let outcomes: Vec<_> = capture.read_both().runs.iter().map(|run| run.outcome).collect();
            assert_eq!(outcomes, [if code == 0 { Outcome::Succeeded } else { Outcome::Failed }]);
        }
    }
}

//! Each unit's outcome, against what Terragrunt did.

use std::collections::BTreeMap;

use tfsift::Log;
use tfsift::model::Outcome;

use crate::workspace::Workspace;

const SOUND: &str = r#"resource "terraform_data" "x" {}"#;
const FAILING: &str =
    "resource \"terraform_data\" \"x\" {\n provisioner \"local-exec\" { command = \"exit 3\" }\n}";

fn hook(when: &str) -> String {
    format!(
        "terraform {{\n {when}_hook \"lint\" {{\n commands = [\"apply\"]\n execute = [\"sh\", \"-c\", \"echo untidy >&2; exit 2\"]\n }}\n}}"
    )
}

/// Standard output and standard error in one text, and whether the command succeeded.
fn run(workspace: &Workspace, command: &str, level: &str) -> (Log, bool) {
    let mut shell = workspace.program("sh");
    shell.args(["-c", &format!("terragrunt --non-interactive {command} 2>&1")]).env("TF_LOG", level);
    let output = shell.output().unwrap();
    (Log::from_text(output.stdout).unwrap(), output.status.success())
}

#[test]
fn each_unit_ends_as_it_did() {
    let units = [
        ("sound", SOUND, String::new(), "succeeded"),
        ("env/failing", FAILING, String::new(), "failed"),
        ("env/later", SOUND, r#"dependencies { paths = ["../failing"] }"#.into(), "skipped for env/failing"),
        ("before", SOUND, hook("before"), "failed"),
        ("after", SOUND, hook("after"), "failed"),
        (
            "needs-output",
            SOUND,
            "dependency \"x\" { config_path = \"../sound\" }\ninputs = dependency.x.outputs".into(),
            "failed",
        ),
    ];
    for level in ["", "DEBUG"] {
        let workspace = Workspace::empty("terragrunt");
        for (unit, resources, configuration, _) in &units {
            workspace.write(&format!("{unit}/main.tf"), resources);
            workspace.write(&format!("{unit}/terragrunt.hcl"), configuration);
        }
        let (log, has_succeeded) = run(&workspace, "run --all apply", level);
        assert!(!has_succeeded);
        let mut seen = BTreeMap::new();
        for run in &log.runs {
            let ending = match (&run.skipped, run.outcome) {
                (Some(skipped), _) => format!("skipped for {}", skipped.because_of.as_ref().unwrap()),
                // Terragrunt also asks a unit for its outputs.
                (None, Outcome::Unknown) => continue,
                (None, outcome) => format!("{outcome:?}").to_lowercase(),
            };
            seen.insert(run.unit.as_deref().unwrap_or_default(), ending);
        }
        let expected: BTreeMap<_, _> =
            units.iter().map(|(unit, .., ending)| (*unit, ending.to_string())).collect();
        assert_eq!(seen, expected, "at {level:?}");
    }
}

#[test]
fn one_unit_ends_as_its_exit_code_says() {
    let cases = [
        (SOUND, String::new()),
        (FAILING, String::new()),
        (SOUND, hook("before")),
        (SOUND, hook("after")),
        (SOUND, "inputs = {".into()),
    ];
    for (resources, configuration) in cases {
        let workspace = Workspace::empty("terragrunt");
        workspace.write("main.tf", resources);
        workspace.write("terragrunt.hcl", &configuration);
        let (log, has_succeeded) = run(&workspace, "apply -auto-approve", "");
        let last = log.runs.last().unwrap();
        let expected = if has_succeeded { (Outcome::Succeeded, 0) } else { (Outcome::Failed, 1) };
        assert_eq!((last.outcome, last.errors.len()), expected, "{configuration}: {:?}", last.errors);
        if configuration.contains("_hook") {
            assert_eq!(last.errors[0].detail.as_deref(), Some("untidy"));
            assert_eq!(last.findings()[0].kind, "terragrunt");
        }
    }
}

//! `tfsift watch` on a real apply that hangs.

use std::process::Stdio;

use crate::run::{HELD, TFSIFT, captured};
use crate::terminal::Terminal;
use crate::workspace::Workspace;

fn watch(workspace: &Workspace, arguments: &[&str]) -> Terminal {
    Terminal::start(
        workspace.program(TFSIFT).env("TERM", "xterm").env("NO_COLOR", "1").arg("watch").args(arguments),
    )
}

#[test]
fn it_names_what_a_capture_waits_for_and_ends_with_the_verdict() {
    let workspace = Workspace::new("terraform", HELD);
    let mut watching = watch(&workspace, &["capture.log"]);
    watching.wait_for("Waiting for the file to be created");
    let mut apply = Terminal::start(&captured(&workspace, &["terraform", "apply"]));
    watching.wait_for("An answer to Do you want to perform these actions?");
    apply.wait_for("Enter a value:");
    apply.type_in("yes\n");
    watching.wait_for("terraform_data.held (creating)");
    watching.wait_for("Its local-exec provisioner");
    watching.wait_for("Holds up terraform_data.last");
    workspace.write("go", "");
    watching.wait_for("Apply succeeded");
    assert!(watching.finish().0.success() && apply.finish().0.success());
}

/// Such a log has no last line, so only Terraform's closing of the file shows its end.
#[test]
#[cfg(target_os = "linux")]
fn it_follows_a_plain_log_until_terraform_has_gone() {
    let workspace = Workspace::new("tofu", &HELD.replace("done\"", "done; exit 3\""));
    let mut apply = workspace.command(&["apply", "-auto-approve"]);
    apply.env("TF_LOG", "TRACE").env("TF_LOG_PATH", "plain.log").stdout(Stdio::null()).stderr(Stdio::null());
    let mut watching = watch(&workspace, &["plain.log"]);
    let mut apply = apply.spawn().unwrap();
    watching.wait_for("Its local-exec provisioner");
    workspace.write("go", "");
    watching.wait_for("Apply failed");
    assert!(watching.finish().0.success());
    assert_eq!(apply.wait().unwrap().code(), Some(1));
}

#[test]
fn in_a_pipe_the_verdict_is_printed_once() {
    let workspace = Workspace::new("terraform", "output \"a\" { value = file(\"none\") }");
    // Just written, so that it is watched for a moment before it is believed.
    workspace.write("plain.log", &workspace.capture("DEBUG", &["apply", "-auto-approve"]).log);
    let output = workspace.program(TFSIFT).args(["watch", "plain.log"]).output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    assert_eq!(printed.matches("Apply failed").count(), 1, "{printed}");
}

//! What scripts rely on: exit codes, standard input, and output that is only ever text.

use std::io::Write;
use std::process::{Command, Output, Stdio};

use crate::support::{path, text};

fn tfsift(arguments: &[&str], input: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tfsift"));
    let mut child = command
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    child.wait_with_output().unwrap()
}

#[test]
fn a_failed_run_exits_0_unless_asked() {
    let code =
        |extra: &[&str]| tfsift(&[&["report", "-"], extra].concat(), &text("state-locked")).status.code();
    assert_eq!(code(&[]), Some(0));
    assert_eq!(code(&["--fail-on", "failed"]), Some(1));
    assert_eq!(code(&["--fail-on", "cut-off,state-locked"]), Some(1));
    assert_eq!(code(&["--fail-on", "cut-off,cycle"]), Some(0));
    assert_eq!(code(&["--run", "2"]), Some(2));
}

#[test]
fn an_empty_or_odd_console_file_does_not_block_the_log() {
    let log = path("state-locked");
    for console in ["", "answer = 42\n"] {
        let output = tfsift(&["report", log.to_str().unwrap(), "--console", "-"], console);
        assert_eq!(output.status.code(), Some(0));
        assert!(String::from_utf8(output.stdout).unwrap().contains("Left out for lack of Terraform output"));
    }
}

#[test]
fn a_folder_and_a_missing_file_exit_2_with_a_reason() {
    for (path, words) in
        [(env!("CARGO_MANIFEST_DIR"), "This is a folder"), ("no-such.log", "could not be opened")]
    {
        let output = tfsift(&["report", path], "");
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8(output.stderr).unwrap().contains(words));
    }
}

#[test]
fn a_log_cannot_send_escapes_to_the_terminal() {
    let record =
        r#"{"@level":"error","@message":"vertex \"x_y.a\" error: bad \u001b]0;title\u0007 \u009b2J"}"#;
    let mut command = Command::new(env!("CARGO_BIN_EXE_tfsift"));
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, record).unwrap();
    let shown = String::from_utf8(
        command
            .env("CLICOLOR_FORCE", "1")
            .env_remove("NO_COLOR")
            .arg("report")
            .arg(file.path())
            .output()
            .unwrap()
            .stdout,
    )
    .unwrap();
    assert!(shown.contains("\x1b[1m") && shown.contains(r"\u{1b}]0;title\u{7} \u{9b}2J"), "{shown}");
}

#[test]
fn a_closed_pipe_is_no_error() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tfsift"));
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = command.args(["report", "--json"]).arg(path("aws-apply")).stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn completions_know_the_commands() {
    assert!(String::from_utf8(tfsift(&["completions", "bash"], "").stdout).unwrap().contains("--fail-on"));
}

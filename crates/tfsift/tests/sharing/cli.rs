//! `tfsift redact` and `tfsift export`

use std::fs;
use std::process::{Command, Output};

use tempfile::TempDir;

use crate::*;

const TFSIFT: &str = env!("CARGO_BIN_EXE_tfsift");

fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let text = call("POST /acme", r#"{"password":"Tr0ub4dor-3x","to":"ann@corp.test"}"#, 200, "{}");
    fs::write(folder.path().join("in.log"), format!("{BANNER}{}", text.repeat(20))).unwrap();
    folder
}

fn run(folder: &TempDir, arguments: &str) -> Output {
    Command::new(TFSIFT).args(arguments.split(' ')).current_dir(folder).output().unwrap()
}

#[test]
fn flags_decide_what_is_left() {
    let folder = folder();
    let cases = [
        ("redact in.log", [false, false, true]),
        ("redact in.log --hide ACME --keep-identifiers", [false, true, false]),
        ("redact in.log --hide-pattern ac.e --keep Tr0ub4dor-3x", [true, false, false]),
        ("redact in.log --list", [false, true, false]),
        ("redact in.log --list --show-secrets", [true, true, false]),
        ("export har in.log --keep ann@corp.test", [false, true, true]),
        ("export har in.log --show-secrets", [true, false, true]),
        ("export curl in.log --line 4", [false, false, true]),
    ];
    for (arguments, expected) in cases {
        let output = run(&folder, arguments);
        let text = String::from_utf8(output.stdout).unwrap();
        assert!(output.status.success(), "{arguments}");
        assert_eq!(
            ["Tr0ub4dor", "ann@corp", "acme"].map(|word| text.contains(word)),
            expected,
            "{arguments}"
        );
    }
}

#[test]
fn mistakes_are_named() {
    let folder = folder();
    let cases = [
        ("redact in.log --show-secrets", "use --keep"),
        ("redact in.log --hide-pattern (", "not a valid pattern"),
        ("redact in.log --resource a.b", "has no resource a.b"),
        ("redact in.log --finding 9", "there is no finding 9"),
        ("export curl in.log --line 1", "not part of an HTTP call"),
        ("export markdown in.log -o missing/out.md", "missing/out.md was not written"),
    ];
    for (arguments, expected) in cases {
        let output = run(&folder, arguments);
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(
            output.status.code() == Some(2) && output.stdout.is_empty() && message.contains(expected),
            "{message}"
        );
    }
}

#[cfg(unix)]
#[test]
fn an_output_that_is_an_input_is_refused_under_any_name() {
    let folder = folder();
    let log = fs::read(folder.path().join("in.log")).unwrap();
    fs::write(folder.path().join("copy"), &log).unwrap();
    fs::hard_link(folder.path().join("in.log"), folder.path().join("hard")).unwrap();
    std::os::unix::fs::symlink("in.log", folder.path().join("soft")).unwrap();
    for arguments in [
        "redact in.log -o in.log",
        "export markdown in.log -o ./soft",
        "export har in.log -o hard",
        "export curl in.log --line 4 -o in.log",
        "redact copy --console in.log -o in.log",
        "redact - -o in.log < in.log",
        "redact in.log >> in.log",
    ] {
        let script = format!("exec \"$0\" {arguments}");
        let output = Command::new("sh").args(["-c", &script, TFSIFT]).current_dir(&folder).output().unwrap();
        assert_eq!(output.status.code(), Some(2), "{arguments}");
        assert_eq!(fs::read(folder.path().join("in.log")).unwrap(), log, "{arguments}");
    }
}

#[test]
fn a_dash_is_standard_output() {
    let folder = folder();
    assert_eq!(run(&folder, "redact in.log -o -").stdout, run(&folder, "redact in.log").stdout);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn redact_says_what_it_removed_and_how_to_keep_it() {
    let folder = folder();
    let text = relayed("password=hunter2 Qm2Zk4Lp0Vb6Nc8Hs1Jt Rw3Ye2Ud7x9Qm2Zk4Lp0 ann@corp.test");
    fs::write(folder.path().join("in.log"), format!("{BANNER}{text}")).unwrap();
    assert_eq!(
        String::from_utf8(run(&folder, "redact in.log --hide absent").stderr).unwrap(),
        "Hid 1 secret, 2 random-looking strings and 0 possible passwords, and replaced 1 identifier.\n\
         `absent` matched nothing.\n\
         `--list` shows each. To leave one as it is, add `--keep VALUE` or `--keep REDACTED-N`.\n"
    );
    let kept = String::from_utf8(run(&folder, "redact in.log --keep REDACTED-1").stdout).unwrap();
    assert!(kept.contains("password=REDACTED Qm2Zk4Lp0Vb6Nc8Hs1Jt REDACTED-2"), "{kept}");
}

/// A limit on file size fails a write part of the way through, as a full disk does.
#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_old_file_and_no_other() {
    let folder = folder();
    fs::write(folder.path().join("out"), "earlier").unwrap();
    for command in ["redact", "export har"] {
        let script = format!("trap '' XFSZ; ulimit -f 2; exec \"$0\" {command} in.log --output out");
        let output = Command::new("sh").args(["-c", &script, TFSIFT]).current_dir(&folder).output().unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8(output.stderr).unwrap().starts_with("tfsift: out was not written: "));
        assert_eq!(fs::read_to_string(folder.path().join("out")).unwrap(), "earlier");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
    }
}

/// Each signal comes while the output is being written, unless the export has already ended by then.
#[cfg(target_os = "linux")]
#[test]
fn a_signal_leaves_the_old_file_or_the_whole_new_one() {
    use std::os::unix::process::ExitStatusExt;
    use std::process::Stdio;

    let folder = folder();
    let is_untouched = || fs::read(folder.path().join("out")).unwrap() == b"earlier";
    fs::write(folder.path().join("out"), "earlier").unwrap();
    // The kernel sends this one at a fixed byte of the output.
    let script = "ulimit -c 0; ulimit -f 2; exec \"$0\" redact in.log -o out";
    let status = Command::new("sh").args(["-c", script, TFSIFT]).current_dir(&folder).status().unwrap();
    assert!(status.signal().is_some() && is_untouched());
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);

    fs::write(folder.path().join("in.log"), format!("{BANNER}{}", relayed("fine").repeat(5000))).unwrap();
    let whole = run(&folder, "redact in.log").stdout;
    for signal in ["INT", "TERM", "HUP"] {
        let mut tfsift = Command::new(TFSIFT);
        let mut child = tfsift
            .args(["redact", "in.log", "-o", "out"])
            .current_dir(&folder)
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let files = format!("/proc/{}/fd", child.id());
        let is_unnamed = |file: fs::DirEntry| {
            fs::read_link(file.path()).is_ok_and(|path| path.to_string_lossy().ends_with("(deleted)"))
        };
        while child.try_wait().unwrap().is_none() {
            if fs::read_dir(&files).into_iter().flatten().flatten().any(is_unnamed) {
                let script = format!("kill -{signal} {}", child.id());
                Command::new("sh").args(["-c", &script]).status().unwrap();
                child.wait().unwrap();
            }
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        assert!(is_untouched() || fs::read(folder.path().join("out")).unwrap() == whole, "{signal}");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 2, "{signal}");
    }
}

#[test]
fn a_report_hides_what_nothing_marks() {
    let folder = folder();
    let error = "\nError: rejected Nutmeg-Otter and Qm2Zk4Lp0Vb6Nc8Hs1Jt for Contoso-Phoenix01\n";
    let text = call("PUT /groups/Contoso-Phoenix01", "", 400, "{}");
    fs::write(folder.path().join("in.log"), format!("{BANNER}{text}{error}")).unwrap();
    for command in ["report in.log", "report in.log --json", "export markdown in.log"] {
        for (flag, is_shown) in [("", false), (" --show-secrets", true)] {
            let text = String::from_utf8(run(&folder, &format!("{command}{flag}")).stdout).unwrap();
            let shown = ["Otter", "Qm2Zk4Lp", "for Contoso-Phoenix01"].map(|word| text.contains(word));
            assert_eq!(shown, [is_shown, is_shown, true], "{command}{flag}: {text}");
        }
    }
}

/// `script` gives the command a terminal.
#[cfg(target_os = "linux")]
#[test]
fn a_terminal_gets_no_control_sequence() {
    let folder = folder();
    fs::write(folder.path().join("in.log"), format!("{BANNER}{}", relayed("\x1b]0;title\x07 é"))).unwrap();
    let command = format!("'{TFSIFT}' redact in.log");
    let output =
        Command::new("script").args(["-qec", &command, "/dev/null"]).current_dir(&folder).output().unwrap();
    assert!(String::from_utf8(output.stdout).unwrap().contains(r"\u{1b}]0;title\u{7} é"));
    assert!(run(&folder, "redact in.log").stdout.contains(&0x1b), "a file gets the bytes as they were");
}

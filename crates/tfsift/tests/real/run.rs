//! `tfsift run`: each scenario is played with it and without, and must end alike.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};

use rustix::process::Signal;
use tempfile::TempDir;
use tfsift::Log;
use tfsift::model::Outcome;

use crate::terminal::Terminal;
use crate::workspace::{TOOLS, Workspace};

pub const TFSIFT: &str = env!("CARGO_BIN_EXE_tfsift");

const ONE: &str = r#"resource "terraform_data" "one" { input = "a" }"#;

/// `held` waits in its provisioner until the file `go` exists.
pub const HELD: &str = r#"
resource "terraform_data" "first" {}
resource "terraform_data" "held" {
  input = terraform_data.first.id
  provisioner "local-exec" { command = "echo now $((1)) waits; until [ -e go ]; do sleep 0.05; done" }
}
resource "terraform_data" "last" { input = terraform_data.held.id }"#;
pub const IS_HELD: &str = "now 1 waits";

const FAILING: &str = r#"
resource "terraform_data" "setup" {
  provisioner "local-exec" { command = "echo '::warning::from the log'; exit 3" }
}"#;

pub fn captured(workspace: &Workspace, words: &[&str]) -> Command {
    let mut command = workspace.program(TFSIFT);
    command.args(["run", "--log", "capture.log", "--"]).args(words);
    command
}

pub fn capture(workspace: &Workspace) -> String {
    fs::read_to_string(workspace.path("capture.log")).unwrap()
}

/// Each resource in the state, and whether it is tainted.
fn state(workspace: &Workspace) -> Vec<String> {
    let text = fs::read_to_string(workspace.path("terraform.tfstate")).unwrap_or_default();
    let state: serde_json::Value = serde_json::from_str(&text).unwrap_or_default();
    let resources = state["resources"].as_array().into_iter().flatten();
    let describe = |it: &serde_json::Value| {
        let status = it["instances"][0]["status"].as_str().unwrap_or("ok");
        format!("{} {status}", it["name"].as_str().unwrap())
    };
    resources.map(describe).collect()
}

struct Ending {
    workspace: Workspace,
    status: ExitStatus,
    screen: String,
    plain_screen: String,
}

/// Returns how it ended under tfsift.
fn play_both(tool: &'static str, configuration: &str, arguments: &[&str], play: fn(&mut Terminal)) -> Ending {
    let [(plain, plain_status, plain_screen), (workspace, status, screen)] =
        [false, true].map(|is_captured| {
            let workspace = Workspace::new(tool, configuration);
            let words = [&[tool], arguments].concat();
            let command =
                if is_captured { captured(&workspace, &words) } else { workspace.command(arguments) };
            let mut terminal = Terminal::start(&command);
            play(&mut terminal);
            let (status, screen) = terminal.finish();
            (workspace, status, screen)
        });
    assert_eq!(status, plain_status, "{screen}");
    assert_eq!(state(&workspace), state(&plain), "{screen}");
    assert!(capture(&workspace).ends_with(&format!("tfsift exit| {}\n", status.code().unwrap())));
    let log = Log::from_text(capture(&workspace)).unwrap();
    let outcome = if status.code() == Some(1) { Outcome::Failed } else { Outcome::Succeeded };
    let outcomes: Vec<_> = log.runs.iter().map(|run| (run.outcome, run.outcome_inferred)).collect();
    assert_eq!(outcomes, [(outcome, false)], "{screen}");
    Ending { workspace, status, screen, plain_screen }
}

#[test]
fn answering_the_prompt() {
    for tool in TOOLS {
        let ending = play_both(tool, ONE, &["apply"], |terminal| {
            terminal.wait_for("Enter a value:");
            terminal.type_in("yes\n");
        });
        assert_eq!((ending.status.code(), state(&ending.workspace)), (Some(0), vec!["one ok".into()]));
    }
}

#[test]
fn declining() {
    let ending = play_both("terraform", ONE, &["apply"], |terminal| {
        terminal.wait_for("Enter a value:");
        terminal.type_in("no\n");
    });
    assert_eq!((ending.status.code(), state(&ending.workspace)), (Some(1), vec![]));
}

#[test]
fn a_plan_with_changes_shows_the_same_bytes_and_exits_2() {
    let ending = play_both("terraform", ONE, &["plan", "-detailed-exitcode"], |_| {});
    assert_eq!(ending.status.code(), Some(2));
    // Colours, and a rule as wide as the terminal.
    assert!(ending.plain_screen.contains("\x1b[32m") && ending.plain_screen.contains(&"─".repeat(99)));
    assert!(ending.screen.contains(&ending.plain_screen), "{}", ending.screen);
    assert!(!capture(&ending.workspace).contains(['\x1b', '\r']));
}

#[test]
fn one_interrupt_stops_an_apply_and_keeps_its_state() {
    let ways: [fn(&mut Terminal); 3] = [
        |terminal| {
            terminal.wait_for(IS_HELD);
            terminal.type_in("\x03");
        },
        |terminal| {
            terminal.wait_for(IS_HELD);
            terminal.signal_process(Signal::TERM);
        },
        |terminal| {
            terminal.wait_for(IS_HELD);
            terminal.signal_group(Signal::TERM);
        },
    ];
    for way in ways {
        let ending = play_both("terraform", HELD, &["apply", "-auto-approve"], way);
        assert_eq!(state(&ending.workspace), ["first ok", "held tainted"]);
        assert!(ending.screen.contains("Interrupt received") && !ending.screen.contains("Two interrupts"));
    }
}

/// Terraform is gone too soon after one interrupt to show a second, so a shell counts them.
#[test]
fn each_signal_arrives_exactly_once() {
    let script = r#"
        trap 'seen="$seen INT"; echo got' INT
        trap 'seen="$seen TERM"; echo got' TERM
        trap 'seen="$seen HUP"; echo got' HUP
        trap 'echo "seen:$seen."; exit 7' USR1
        echo ready
        while :; do sleep 0.02; done"#;
    let workspace = Workspace::empty("terraform");
    let mut terminal = Terminal::start(&captured(&workspace, &["sh", "-c", script]));
    terminal.wait_for("ready");
    let steps: [fn(&Terminal); 4] = [
        |terminal| terminal.type_in("\x03"),
        |terminal| terminal.type_in("\x03"),
        |terminal| terminal.signal_process(Signal::HUP),
        |terminal| terminal.signal_group(Signal::TERM),
    ];
    for step in steps {
        step(&terminal);
        terminal.wait_for("got");
    }
    // Signals are handled in turn, so anything sent twice has arrived before this one does.
    while !capture(&workspace).contains("signal| SIGTERM") {
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    terminal.signal_process(Signal::USR1);
    let (status, screen) = terminal.finish();
    assert!(screen.contains("seen: INT INT HUP TERM."), "{screen}");
    assert_eq!(status.code(), Some(7));
}

#[test]
fn an_ignored_signal_stays_ignored_and_a_fatal_one_is_ours_too() {
    let workspace = Workspace::empty("terraform");
    let mut command = workspace.program("nohup");
    command.args([TFSIFT, "run", "--", "sh", "-c", "kill -HUP $$; echo alive; kill -TERM $$"]);
    let output = command.output().unwrap();
    assert_eq!((&*output.stdout, output.status.signal()), (&b"alive\n"[..], Some(15)));
}

#[test]
fn a_full_disk_does_not_stop_the_apply() {
    // The log soon reaches this limit on a file's size, and the state does not.
    let limited = r#"ulimit -f 8; exec "$@""#;
    for (configuration, outcome) in [(HELD, Outcome::Succeeded), (FAILING, Outcome::Failed)] {
        // `/dev/full` has no room even for the first line.
        let [plain, cut, lost] = [None, Some("capture.log"), Some("/dev/full")].map(|log| {
            let workspace = Workspace::new("terraform", configuration);
            workspace.write("go", "");
            let mut command = workspace.program("sh");
            command
                .args(["-c", limited, "sh"])
                .args(log.iter().flat_map(|log| [TFSIFT, "run", "--log", log, "--"]));
            let (status, screen) =
                Terminal::start(command.args(["terraform", "apply", "-auto-approve"])).finish();
            assert_eq!(screen.contains("The command goes on."), log.is_some(), "{screen}");
            (workspace, status)
        });
        assert_eq!(plain.1.success(), outcome == Outcome::Succeeded);
        assert!(!state(&plain.0).is_empty());
        for (workspace, status) in [&cut, &lost] {
            assert_eq!((*status, state(workspace)), (plain.1, state(&plain.0)));
        }
        let log = Log::from_text(capture(&cut.0)).unwrap();
        let outcomes: Vec<_> = log.runs.iter().map(|run| (run.outcome, run.outcome_inferred)).collect();
        assert_eq!(outcomes, [(outcome, false)], "{}", capture(&cut.0));
    }
}

#[test]
fn the_apply_outlives_tfsift() {
    let workspace = Workspace::new("terraform", HELD);
    // The shell keeps the terminal open, as the user's would.
    let script =
        r#""$0" run -- terraform apply -auto-approve & read -r _; kill -9 $!; wait; : >go; read -r _"#;
    let mut terminal = Terminal::start(workspace.program("sh").args(["-c", script, TFSIFT]));
    terminal.wait_for(IS_HELD);
    terminal.type_in("\n");
    terminal.wait_for("Apply complete!");
    terminal.type_in("\n");
    terminal.finish();
    assert_eq!(state(&workspace), ["first ok", "held ok", "last ok"]);
}

#[test]
fn data_goes_to_standard_output_and_is_not_kept() {
    let configuration = "output \"key\" {\n value = \"kept-out\"\n sensitive = true\n}";
    let workspace = Workspace::new("terraform", configuration);
    workspace.must(&["apply", "-auto-approve"]);
    let output = captured(&workspace, &["terraform", "output", "-raw", "key"]).output().unwrap();
    assert_eq!(output.stdout, b"kept-out");
    assert!(!capture(&workspace).contains("kept-out"));
}

#[test]
fn the_users_own_log_is_still_written() {
    let workspace = Workspace::new("terraform", ONE);
    let mut command = captured(&workspace, &["terraform", "plan"]);
    assert!(command.env("TF_LOG", "TRACE").env("TF_LOG_PATH", "own.log").output().unwrap().status.success());
    let own = fs::read_to_string(workspace.path("own.log")).unwrap();
    let kept: Vec<_> =
        capture(&workspace).lines().filter(|it| !it.contains(" tfsift ")).map(String::from).collect();
    assert!(own.contains("[TRACE]"));
    assert_eq!(kept, own.lines().collect::<Vec<_>>());
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn captures_are_private_new_and_few() {
    let (workspace, home, temporary) = (Workspace::empty("terraform"), TempDir::new(), TempDir::new());
    let (home, temporary) = (home.unwrap(), temporary.unwrap());
    let folder = home.path().join(".local/state/tfsift");
    let run = |program: &str| {
        let mut command = workspace.program(TFSIFT);
        command.env("HOME", home.path()).env("TMPDIR", temporary.path()).args(["run", "--", program]);
        command.output().unwrap()
    };
    assert_eq!(run("no-such-program").status.code(), Some(127));
    let (renamed, running) = (folder.join("mine.log"), folder.join("20200101T000000Z-tofu-apply-1.log"));
    fs::rename(&files_in(&folder)[0], &renamed).unwrap();
    fs::write(&running, "").unwrap();
    let said: Vec<_> = (0..8).map(|_| String::from_utf8(run("true").stderr).unwrap()).collect();
    let mut kept = files_in(&folder);
    kept.retain(|path| *path != renamed && *path != running);
    assert!(renamed.exists() && running.exists());
    assert_eq!(kept.len(), 5);
    for path in kept {
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
        assert_eq!(said[3..].iter().filter(|said| said.contains(path.to_str().unwrap())).count(), 1);
    }
    assert_eq!(files_in(&workspace.path("")), [workspace.path("cli.tfrc")]);
    assert_eq!(files_in(temporary.path()), [] as [PathBuf; 0]);
}

#[test]
fn github_actions_gets_a_summary_and_an_annotation() {
    let workspace = Workspace::empty("terraform");
    workspace.write("infra/main.tf", FAILING);
    let mut command = captured(&workspace, &["terraform", "-chdir=infra", "apply", "-auto-approve"]);
    command.env("GITHUB_ACTIONS", "true").env("GITHUB_WORKSPACE", workspace.path(""));
    let output = command.env("GITHUB_STEP_SUMMARY", workspace.path("summary.md")).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    let said = String::from_utf8(output.stderr).unwrap();
    let annotations: Vec<_> = said.lines().filter(|line| line.starts_with("::error")).collect();
    assert_eq!(annotations.len(), 1, "{said}");
    assert!(annotations[0].starts_with("::error file=infra/main.tf,line=3,title="), "{said}");
    assert!(fs::read_to_string(workspace.path("summary.md")).unwrap().contains("terraform_data.setup"));
}

/// Each unit waits until the other has begun, so they do run at once.
#[test]
fn terragrunt_units_stay_apart() {
    let terraform = which::which("terraform").unwrap().display().to_string();
    for flags in [&[][..], &["--tf-path", &terraform]] {
        let workspace = Workspace::empty("terragrunt");
        for (unit, other, code) in [("good", "bad", 0), ("bad", "good", 1)] {
            let (own, other) =
                (workspace.path(format!("{unit}.began")), workspace.path(format!("{other}.began")));
            let (own, other) = (own.display(), other.display());
            let script = format!(": >{own}; until [ -e {other} ]; do sleep 0.05; done; exit {code}");
            let provisioner = format!("provisioner \"local-exec\" {{ command = {script:?} }}");
            let resource = format!("resource \"terraform_data\" \"{unit}\" {{\n{provisioner}\n}}");
            workspace.write(&format!("live/{unit}/main.tf"), &resource);
            workspace.write(&format!("live/{unit}/terragrunt.hcl"), "");
        }
        let run =
            ["terragrunt", "run", "--all", "--non-interactive", "--parallelism=2", "--working-dir=live"];
        let output = captured(&workspace, &[&run, flags, &["--", "apply"]].concat()).output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        let log = Log::from_text(capture(&workspace)).unwrap();
        let mut applies: Vec<_> = (log.runs.iter().filter(|run| run.command.as_deref() == Some("apply")))
            .map(|run| {
                let addresses: Vec<_> = run.resources.iter().map(|it| &*it.address).collect();
                assert!(run.has_core_entries && !run.outcome_inferred);
                format!("{} {:?} {}", run.unit.as_deref().unwrap(), run.outcome, addresses.join(" "))
            })
            .collect();
        applies.sort();
        assert_eq!(applies, ["bad Failed terraform_data.bad", "good Succeeded terraform_data.good"]);
    }
}

#[test]
fn a_slow_run_ends_with_one_line_on_why() {
    let slow =
        "resource \"terraform_data\" \"nap\" {\n provisioner \"local-exec\" { command = \"sleep 10\" }\n}";
    let workspace = Workspace::new("terraform", slow);
    let output = captured(&workspace, &["terraform", "apply", "-auto-approve"]).output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    let lines: Vec<_> = said.lines().filter(|line| !line.contains("capture.log")).collect();
    assert!(matches!(lines[..], [line] if line.starts_with("tfsift: the run took")), "{said}");
}

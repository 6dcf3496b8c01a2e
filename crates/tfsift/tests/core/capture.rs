//! The file that `tfsift run` writes, as each released format stored it.

use tfsift::Log;
use tfsift::export::{Export, Sharing};
use tfsift::model::{ClueKind, Outcome};

use crate::support::{self, meaning};

pub const INTERRUPTED: &str = include_str!("../captures/format-1-interrupted.log");
pub const TERRAGRUNT: &[u8] = include_bytes!("../captures/format-1-terragrunt.log.zst");

/// Each run's unit, command, exit code and outcome.
fn endings(log: &Log) -> Vec<String> {
    let describe = |run: &tfsift::model::Run| {
        assert!(!run.outcome_inferred);
        let code = run.process.as_ref()?.exit_code()?;
        Some(format!("{} {} {code}", run.unit.as_deref().unwrap_or("."), run.command.as_deref()?))
    };
    log.runs.iter().filter(|run| run.process.is_some()).filter_map(describe).collect()
}

fn redacted(log: &Log) -> String {
    let mut text = Vec::new();
    Export::log(log).write(log, &mut Sharing::default(), &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

#[test]
fn format_1_has_the_console_the_signal_and_the_exit() {
    let log = Log::from_text(INTERRUPTED).unwrap();
    assert_eq!(endings(&log), [". apply 1"]);
    let run = &log.runs[0];
    assert_eq!((run.outcome, log.sources[0].zone), (Outcome::Failed, Some(60)));
    assert_eq!(&*run.process.as_ref().unwrap().signal.as_ref().unwrap().0, "SIGINT");
    assert_eq!(&*run.clue(ClueKind::PromptShown).unwrap().text, "Enter a value:");
    assert_eq!(run.errors[0].position, Some(("main.tf".into(), 4)));
    assert!(log.sources[0].capture.as_ref().is_some_and(|it| it.format == 1 && it.has_ended));
}

#[test]
fn format_1_keeps_parallel_units_apart() {
    let log = Log::from_text(TERRAGRUNT).unwrap();
    let applies: Vec<_> = endings(&log).into_iter().filter(|it| it.contains("apply")).collect();
    assert_eq!(
        applies,
        ["prod/vpc apply 0", "stage/db apply 1", "stage/dns apply 0", "stage/vpc apply 0", "prod/db apply 1"]
    );
    for run in log.runs.iter().filter(|run| run.unit.as_deref().is_some_and(|unit| unit.ends_with("/db"))) {
        assert_eq!(run.errors.len(), usize::from(run.command.as_deref() == Some("apply")));
    }
}

#[test]
fn a_capture_survives_redaction() {
    for capture in [INTERRUPTED.as_bytes(), TERRAGRUNT] {
        let log = Log::from_text(capture).unwrap();
        let text = redacted(&log);
        assert!(!text.contains("planted"));
        let again = Log::from_text(text).unwrap();
        assert_eq!(endings(&again), endings(&log));
        let times = |log: &Log| log.runs.iter().map(|run| run.duration_ms()).collect::<Vec<_>>();
        assert_eq!(times(&again), times(&log));
    }
}

#[test]
fn a_capture_means_the_same_as_people_save_it() {
    let expected = meaning(&Log::from_text(INTERRUPTED).unwrap());
    let in_ci: String =
        INTERRUPTED.lines().map(|line| format!("2030-01-01T00:00:00.0000000Z {line}\n")).collect();
    let with_new_kind =
        INTERRUPTED.replacen("tfsift ask|", "tfsift later| x\n2027-01-04T13:30:10.897+0100 tfsift ask|", 1);
    for saved in [INTERRUPTED.replace('\n', "\r\n"), in_ci, with_new_kind] {
        assert_eq!(meaning(&Log::from_text(saved).unwrap()), expected);
    }
}

#[test]
fn console_output_inside_an_entry_is_no_part_of_it() {
    let plain = support::text("aws-access-denied");
    let lines = plain.lines().map(|line| match line.starts_with(' ') {
        true => format!("tfsift out| between\ntfsift out|\n{line}\n"),
        false => format!("{line}\n"),
    });
    let calls = |log: Log| {
        let read = |exchange| (log.request(exchange).unwrap(), log.response(exchange).unwrap());
        log.runs.iter().flat_map(|run| &run.exchanges).map(read).collect::<Vec<_>>()
    };
    let interrupted = calls(Log::from_text(lines.collect::<String>()).unwrap());
    assert!(!interrupted.is_empty());
    assert_eq!(interrupted, calls(Log::from_text(plain).unwrap()));
}

#[test]
fn the_exit_code_decides() {
    let outcome = |command: &str, end: &str| {
        let text = format!("tfsift capture| format 1\ntfsift start| {command}\n{end}");
        let log = Log::from_text(text).unwrap();
        assert!(log.runs.len() == 1 && !log.runs[0].outcome_inferred);
        log.runs[0].outcome
    };
    assert_eq!(outcome("tofu plan", "tfsift exit| 2\n"), Outcome::Succeeded);
    assert_eq!(outcome("tofu apply", "tfsift exit| 2\n"), Outcome::Failed);
    assert_eq!(outcome("tofu apply", "tfsift out| Apply complete!\ntfsift exit| SIGKILL\n"), Outcome::Failed);
    assert_eq!(outcome("tofu apply", "tfsift out| Apply complete!\n"), Outcome::CutOff);
    assert_eq!(outcome("deploy.sh", "tfsift exit| 3\n"), Outcome::Failed);
}

#[test]
fn the_hashes_in_terragrunts_cache_are_no_secrets() {
    let capture =
        std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/captures/format-1-terragrunt.log.zst"));
    assert_eq!(Log::from_text(capture.unwrap()).unwrap().masker.count(), 0);
}

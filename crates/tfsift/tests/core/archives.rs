//! A CI system's zip archive: every job is read, once, and with its own console output.

use std::sync::Arc;

use tfsift::export::{Export, Sharing};
use tfsift::model::Outcome::{self, Failed, Succeeded};
use tfsift::view::RunView;
use tfsift::view::verdict::Verdict;
use tfsift::{Input, Log, Reader, Refusal};

use crate::support::{gzip, open, text, zip};

fn runs(log: &Log) -> Vec<(&str, Outcome)> {
    log.runs.iter().map(|run| (log.sources[run.source].member.as_deref().unwrap(), run.outcome)).collect()
}

#[test]
fn every_member_with_terraform_output_is_read_and_no_other() {
    let (large, small) = (text("aws-secrets"), text("state-locked"));
    let log = Log::from_text(zip(&[
        ("10_prod.txt", &gzip(small.as_bytes())),
        ("9_stage.txt", large.as_bytes()),
        ("1_lint.txt", b"Error: a tab\n"),
        ("logo.png", b"\x89PNG\0\0"),
        ("empty.txt", b""),
        ("tfplan", &zip(&[("tfplan", b"\x08\x03"), ("tfstate", b"{}")])),
    ]))
    .unwrap();
    assert_eq!(runs(&log), [("9_stage.txt", Succeeded), ("10_prod.txt", Failed)]);
    assert_eq!((log.sources.len(), log.main_run(), log.notices().len()), (2, 1, 0));
}

#[test]
fn one_member_can_be_chosen() {
    let (locked, cycle) = (text("state-locked"), text("dependency-cycle"));
    let bytes = zip(&[("a.txt", locked.as_bytes()), ("b.txt", cycle.as_bytes())]);
    let (mut input, mut reader) = (Input::open("logs.zip", Arc::new(bytes)).unwrap(), Reader::default());
    input.choose("a.txt").unwrap();
    reader.read(input, |_| {}).unwrap();
    assert_eq!(runs(&reader.finish()), [("a.txt", Failed)]);
}

#[test]
fn a_jobs_steps_are_not_counted_again() {
    let text = text("state-locked");
    let names = ["0_deploy (prod).txt", "deploy (prod)/4_Apply.txt", "other/4_Apply.txt"];
    let log = Log::from_text(zip(&names.map(|name| (name, text.as_bytes())))).unwrap();
    assert_eq!(runs(&log), [(names[0], Failed), (names[2], Failed)]);
}

#[test]
fn a_console_joins_the_log_of_its_own_job_only() {
    let merged = open("aws-access-denied");
    let part = |is_log: bool| -> Vec<u8> {
        let entries = merged.entries(0).filter(|entry| entry.level.is_some() == is_log);
        entries.flat_map(|entry| merged.read(0, entry.bytes).unwrap()).collect()
    };
    let (log, console) = (&part(true)[..], &part(false)[..]);
    let members = [
        ("a/apply.txt", console),
        ("a/terraform.log", log),
        ("b/terraform.log", log),
        ("c.console.txt", console),
        ("c.log", log),
        ("d/apply.txt", console),
    ];
    let log = Log::from_text(zip(&members)).unwrap();
    let has_console = log.runs.iter().map(|run| run.has_console);
    assert_eq!(
        Vec::from_iter(runs(&log).into_iter().map(|run| run.0).zip(has_console)),
        [("a/terraform.log", true), ("b/terraform.log", false), ("c.log", true), ("d/apply.txt", true)]
    );
}

#[test]
fn a_member_that_cannot_be_unpacked_is_mentioned() {
    let xz = b"\xfd7zXZ\0\0\x04";
    let log = Log::from_text(zip(&[("a.log", text("aws-secrets").as_bytes()), ("b.log.xz", xz)])).unwrap();
    assert!(log.notices()[0].starts_with("1 file in this archive could not be unpacked"));
    assert!(matches!(Log::from_text(zip(&[("a", b"one"), ("b", b"two")])), Err(Refusal::NoLogInArchive)));
}

#[test]
fn a_line_is_named_with_its_member_and_stays_text_in_markdown() {
    let (good, bad) = (text("aws-secrets"), text("aws-access-denied"));
    let log =
        Log::from_text(zip(&[("stage.log", good.as_bytes()), ("prod/<b>.log", bad.as_bytes())])).unwrap();
    let verdict = Verdict::of(&RunView::new(&log, log.main_run()), 1);
    let line = &verdict.findings.items[0].evidence[0].line;
    assert_eq!(&*line.plain_name(), format!("line {} of prod/<b>.log", line.line));
    let mut markdown = Vec::new();
    Export::markdown(log.main_run()).write(&log, &mut Sharing::default(), &mut markdown).unwrap();
    let markdown = String::from_utf8(markdown).unwrap();
    assert!(markdown.contains(" of `prod/<b>.log") && !markdown.contains(" of prod/"), "{markdown}");
}

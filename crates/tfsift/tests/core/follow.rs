//! Following a growing log, what is open where a log stops, and the table of units.

use std::io;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use tfsift::view::open_work::OpenTable;
use tfsift::view::verdict::Verdict;
use tfsift::view::{Following, Item, RunView};
use tfsift::{ByteSource, Follower, Growth, Log};

use crate::capture::{INTERRUPTED, TERRAGRUNT};
use crate::support::{self, meaning, path};

/// The start of a text, which counts the bytes that are read of it.
struct Written {
    text: Arc<str>,
    size: usize,
    read: Arc<AtomicU64>,
}

impl ByteSource for Written {
    fn size(&self) -> u64 {
        self.size as u64
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        self.read.fetch_add(buffer.len() as u64, Ordering::Relaxed);
        io::Read::read_exact(&mut &self.text.as_bytes()[offset as usize..self.size], buffer)
    }
}

fn catch_up(follower: &mut Follower, file: Arc<dyn ByteSource>) -> Growth {
    let steps = std::iter::repeat_with(|| follower.read(file.clone()).unwrap());
    steps.take_while(|&growth| growth != Growth::None).max().unwrap_or(Growth::None)
}

fn bytes(text: &str) -> Arc<dyn ByteSource> {
    Arc::new(text.as_bytes().to_vec())
}

fn open_rows(view: &RunView) -> Vec<String> {
    let rows = OpenTable::of(view, 10).map(|table| table.rows.items).unwrap_or_default();
    let age = |row: &tfsift::view::open_work::OpenRow| row.age.map(|age| age.to_rich()).unwrap_or_default();
    rows.iter()
        .map(|row| format!("{}{} | {} | {} | {}", row.subject, row.doing, age(row), row.wait, row.holds_up))
        .collect()
}

#[test]
fn following_reads_each_byte_once_and_ends_like_one_pass() {
    let text: Arc<str> = support::text("azure-operation-failed").into();
    for mut follower in [Follower::new("log"), Follower::new("log").keeping_copy()] {
        let read = Arc::new(AtomicU64::new(0));
        let mut before = 0;
        for part in 1..=7 {
            let size = text.len() * part / 7;
            read.store(0, Ordering::Relaxed);
            catch_up(&mut follower, Arc::new(Written { text: text.clone(), size, read: read.clone() }));
            follower.snapshot(Vec::new()).unwrap();
            follower.recent(Vec::new()).unwrap();
            // The first read also looks at what kind of file it is.
            assert!(part == 1 || read.load(Ordering::Relaxed) <= (size - before + 2048) as u64);
            before = size;
        }
        let whole = Log::from_text(text.as_bytes()).unwrap();
        assert_eq!(meaning(&follower.finish(Vec::new()).unwrap()), meaning(&whole));
    }
}

#[test]
fn a_truncated_or_replaced_file_starts_over() {
    let (first, second) = (support::text("state-locked"), support::text("aws-access-denied"));
    let mut follower = Follower::new("log");
    assert_eq!(catch_up(&mut follower, bytes(&first)), Growth::Grew);
    assert_eq!(catch_up(&mut follower, bytes(&first)), Growth::None);
    for text in [&second, &first] {
        assert_eq!(catch_up(&mut follower, bytes(text)), Growth::Restarted);
        assert_eq!(
            meaning(&follower.snapshot(Vec::new()).unwrap()),
            meaning(&Log::from_text(&**text).unwrap())
        );
    }
}

#[test]
fn half_a_line_is_held_back() {
    let cut = INTERRUPTED.find("planted").unwrap();
    let mut follower = Follower::new("log");
    catch_up(&mut follower, bytes(&INTERRUPTED[..cut]));
    let shown = follower.snapshot(Vec::new()).unwrap().sources[0].size;
    assert_eq!(shown as usize, INTERRUPTED[..cut].rfind('\n').unwrap() + 1);
}

#[test]
fn an_update_keeps_an_old_unanswered_call_and_no_more_than_the_latest_others() {
    let hanging = support::text("facts/hanging-debug");
    let start = hanging[..hanging.rfind("HTTP Request Sent").unwrap()].rfind('\n').unwrap() + 1;
    let end = hanging[..hanging.rfind("[WARN]").unwrap()].rfind('\n').unwrap() + 1;
    let mut follower = Follower::new("log");
    for calls in [0, 2500, 2600] {
        catch_up(&mut follower, bytes(&(hanging.clone() + &hanging[start..end].repeat(calls))));
        let log = follower.recent(Vec::new()).unwrap();
        assert!(log.runs[0].exchanges.len() <= 2001);
        assert!(open_rows(&RunView::new(&log, 0))[0].contains("CreateLogGroup"));
    }
}

#[test]
fn a_selection_stays_on_its_item_as_the_log_grows() {
    let text = support::text("aws-apply");
    let (old, new) = (Log::from_text(&text[..text.len() / 2]).unwrap(), Log::from_text(&*text).unwrap());
    let [from, to] = [&old, &new].map(|log| tfsift::explore::compare::Subject { log, run: 0 });
    let mut has_moved = false;
    for (number, resource) in old.runs[0].resources.iter().enumerate() {
        let Some(Item::Resource(now)) = Item::Resource(number).carried_over(from, to) else { panic!() };
        assert_eq!(new.runs[0].resources[now].address, resource.address);
        has_moved |= now != number;
    }
    assert!(has_moved, "no resource changed its place, so this shows nothing");
}

#[test]
fn a_log_that_stops_names_what_was_open() {
    let open = |log: Log| open_rows(&RunView::new(&log, 0)).join("\n");
    let until = |name: &str, words: &str| {
        let text = support::text(name);
        let at = text.find(words).unwrap();
        open(Log::from_text(&text[..text[..at].rfind('\n').unwrap() + 1]).unwrap())
    };
    let rows = [
        open(support::open("facts/hanging-trace")),
        open(support::open("facts/hanging-debug")),
        open(support::open("facts/waiting-at-prompt")),
        until("aws-retry-loop-interrupted", "Stop called"),
        until("azure-operation-failed", "AllocationFailed"),
    ];
    insta::assert_snapshot!(rows.join("\n\n"));
}

#[test]
fn a_run_that_has_ended_has_nothing_open() {
    for name in ["aws-apply", "azure-operation-failed", "init-plan-apply", "provider-panic", "state-locked"] {
        let log = support::open(name);
        assert_eq!(log.running(Following { idle: 60_000, has_writer: false }), [0; 0], "{name}");
        assert!(log.runs.iter().all(|run| run.open.is_empty()), "{name}");
    }
}

#[test]
fn ages_go_on_by_the_clock() {
    let log = support::open("facts/hanging-trace");
    let verdict =
        |idle| Verdict::of(&RunView::new(&log, 0).following(Some(Following { idle, has_writer: false })), 5);
    let said = |verdict: Verdict| {
        assert!(verdict.findings.items.is_empty() && verdict.no_findings.is_none());
        format!("{} {}", verdict.headline, verdict.open.unwrap().rows.items[0].age.unwrap().to_rich())
    };
    assert_eq!(said(verdict(2000)), "Apply running 1 m 6 s");
    assert_eq!(said(verdict(600_000)), "Apply running or killed 11 m 4 s");
}

#[test]
fn the_report_and_markdown_lead_with_the_units() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("capture.zst"), TERRAGRUNT).unwrap();
    for (job, name) in [("dev", "state-locked"), ("stage", "aws-apply"), ("prod", "state-locked")] {
        std::fs::copy(path(name), folder.path().join(job)).unwrap();
    }
    let seven = path("facts/terragrunt-seven-units");
    let lead = |arguments: &[&str], paragraphs: usize| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tfsift"));
        let output = command.args(arguments).current_dir(folder.path()).output().unwrap().stdout;
        String::from_utf8(output).unwrap().split("\n\n").take(paragraphs).collect::<Vec<_>>().join("\n\n")
    };
    let tables = [
        lead(&["report", seven.to_str().unwrap()], 1),
        lead(&["report", "dev", "stage", "prod"], 1),
        lead(&["report", "capture.zst"], 1),
        lead(&["export", "markdown", "capture.zst"], 3),
    ];
    insta::assert_snapshot!(tables.join("\n\n"));
}

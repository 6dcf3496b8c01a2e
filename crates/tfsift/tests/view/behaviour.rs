//! Sorting, folding, seeking and masking.

use tfsift::Log;
use tfsift::secrets::Kind;
use tfsift::view::http_traffic::{self, TrafficList, TrafficRow};
use tfsift::view::log::LogList;
use tfsift::view::overview::Overview;
use tfsift::view::profile::WhatIfTable;
use tfsift::view::resources::{ResourceList, ResourcesRow};
use tfsift::view::share::{ShareChoices, ShareList};
use tfsift::view::table::Sort;
use tfsift::view::{Item, Reveal, Session, Slot, Window};

use crate::{open, print, recorded};

fn sorted_by(name: &str) -> Option<Sort> {
    let column = http_traffic::COLUMNS.iter().position(|column| column.name == name).unwrap();
    Some(Sort { column, is_descending: true })
}

#[test]
fn calls_sort_by_time_with_unknown_times_last() {
    let (mut session, run) = open("cut-off");
    let list = TrafficList { run, sort: sorted_by("Time"), ..TrafficList::default() };
    let rows = session.finished_rows(&list, &Window::whole()).unwrap().rows;
    let times = rows.iter().map(|row| match &row.content {
        TrafficRow::Call(call) => call.took.map(|took| took.millis),
        other => panic!("{other:?}"),
    });
    let times: Vec<_> = times.collect();
    assert!(times.is_sorted_by(|one, next| one >= next) && times[0] > times[times.len() - 1], "{times:?}");
}

#[test]
fn a_folded_call_shows_sorts_by_and_opens_one_attempt() {
    let (mut session, run) = open("aws-throttled");
    let list = TrafficList { run, sort: sorted_by("Status"), ..TrafficList::default() };
    let mut statuses = Vec::new();
    for row in session.finished_rows(&list, &Window::whole()).unwrap().rows {
        let TrafficRow::Call(call) = &row.content else { panic!("{row:?}") };
        let title = session.detail(run, row.item().unwrap(), None).unwrap().title.to_string();
        assert!(title.starts_with(&call.status.to_string()), "{title}");
        statuses.push(call.status.to_string());
    }
    statuses.dedup();
    // The log gives no status for one attempt that was retried.
    assert_eq!(statuses, ["400", "200", "–"]);
}

#[test]
fn an_attempt_is_found_in_its_fold_whether_that_is_open_or_not() {
    let (mut session, run) = open("aws-throttled");
    let calls = &session.log(Slot::Main).runs[run].calls;
    let call = calls.iter().position(|call| call.exchanges.len() > 1).unwrap();
    let attempt = Item::Exchange(calls[call].exchanges[1]);
    let list = TrafficList { run, ..TrafficList::default() };
    let mut found = |toggled| {
        let rows = session
            .finished_rows(&list, &Window { seek: Some(attempt), toggled, ..Window::whole() })
            .unwrap();
        rows.rows[rows.found.unwrap() as usize].clone()
    };
    let fold = found(Vec::new());
    assert_eq!((fold.item(), fold.fold), (Some(Item::Call(call)), Some(false)));
    assert_eq!(found(vec![fold.key]).item(), Some(attempt));
}

/// Every row of the log and of the review, and the details of every call.
fn everything(session: &mut Session, run: usize) -> String {
    let exchanges = session.log(Slot::Main).runs[run].exchanges.len();
    let details: String = (0..exchanges).map(|it| print::detail(session, run, Item::Exchange(it))).collect();
    let review = print::list(session, &ShareList { choices: ShareChoices::default() });
    details + &review + &print::list(session, &LogList { run, ..LogList::default() })
}

#[test]
fn no_secret_is_in_any_row_until_it_is_revealed() {
    let (mut session, run) = open("aws-secrets");
    let (log, mut sharing) = (session.log(Slot::Main), tfsift::export::Sharing::default());
    let mut review = tfsift::export::Review::new(log);
    while !review.step(log, &mut sharing).unwrap().is_done() {}
    let groups = review.finish().groups.into_iter().filter(|group| !Kind::is_identifier(group.kind));
    let secrets: Vec<_> = groups.flat_map(|group| group.items).map(|item| item.value).collect();
    assert!(!secrets.is_empty());

    let hidden = everything(&mut session, run);
    session.reveal(Reveal::All(true));
    let shown = everything(&mut session, run);
    for secret in &secrets {
        assert!(!hidden.contains(secret) && shown.contains(secret), "{secret}");
    }
}

/// A destroy as a CI job stamps it: one resource goes at once, and the other fails after 30 s.
const TIMED_CONSOLE: &str = "\
2025-03-01T12:00:00.0000000Z aws_route.a: Destroying... [id=r-1]
2025-03-01T12:00:00.4000000Z aws_route.a: Destruction complete after 0s
2025-03-01T12:00:01.0000000Z aws_subnet.a: Destroying... [id=subnet-1]
2025-03-01T12:00:31.0000000Z aws_subnet.a: Still destroying... [id=subnet-1, 30s elapsed]
2025-03-01T12:00:32.0000000Z ╷
2025-03-01T12:00:32.0000000Z │ Error: deleting EC2 Subnet (subnet-1): DependencyViolation
2025-03-01T12:00:32.0000000Z ╵
";

#[test]
fn times_from_the_console_are_no_more_exact_than_it_gave_them() {
    let untimed: String =
        TIMED_CONSOLE.split_inclusive('\n').map(|line| line.split_once(' ').unwrap().1).collect();
    let mut session = Session::new(Log::from_text(untimed).unwrap());
    let rows = session.finished_rows(&ResourceList { run: 0, sort: None }, &Window::whole()).unwrap().rows;
    let times = rows.iter().map(|row| match &row.content {
        ResourcesRow::Resource(resource) => resource.took.unwrap().to_rich().to_string(),
        other => panic!("{other:?}"),
    });
    assert_eq!(times.collect::<Vec<_>>(), ["~30 s", "<1 s"]);
    let story = Overview::of(&session.view(0)).sections.resources.story;
    assert_eq!(story.last().unwrap().to_string(), "slowest aws_subnet.a, ~30 s");
}

#[test]
fn a_step_that_was_still_going_when_it_failed_accounts_for_its_time() {
    let session = Session::new(Log::from_text(TIMED_CONSOLE).unwrap());
    let time = Overview::of(&session.view(0)).verdict.time.unwrap();
    assert_eq!(time.causes[0].title.to_string(), "`aws_subnet.a` took 31 s of 32 s");
}

#[test]
fn console_output_is_not_asked_for_when_the_errors_were_printed_into_the_log() {
    let logged = "2025-03-01T12:00:00.000Z [INFO]  Terraform version: 1.9.8\n\
                  2025-03-01T12:00:01.000Z [ERROR] vertex \"null_resource.a\" error: it broke\n";
    let asks = |text: String| {
        let verdict = Overview::of(&Session::new(Log::from_text(text).unwrap()).view(0)).verdict;
        assert!(verdict.takes_console);
        verdict.wants_console
    };
    assert!(asks(logged.into()));
    assert!(!asks(format!("{logged}╷\n│ Error: it broke\n│ \n│   with null_resource.a,\n╵\n")));
    assert!(!asks(format!("{logged}panic: no such key\n\ngoroutine 6 [running]:\nmain.main()\n")));
}

#[test]
fn a_parallelism_that_the_log_does_not_state_is_marked() {
    let words = |log: &Log| {
        let table = WhatIfTable::of(log.runs[0].profile().unwrap(), &[10]).unwrap();
        table.rows[0].change.to_string()
    };
    assert_eq!(words(&Log::from_text(TIMED_CONSOLE).unwrap()), "assumed");
    assert_eq!(words(&recorded("azure-apply")), "as it ran");
    for (log, is_assumed) in
        [(Log::from_text(TIMED_CONSOLE).unwrap(), true), (recorded("azure-apply"), false)]
    {
        let json =
            serde_json::to_value(tfsift::export::profile_json(&Session::new(log).view(0), &[])).unwrap();
        assert_eq!(json["parallelism_assumed"], is_assumed);
    }
}

#[test]
fn the_slowest_resource_is_named_with_its_ties_and_among_those_timed() {
    let slowest = |text: &str| {
        let overview = Overview::of(&Session::new(Log::from_text(text).unwrap()).view(0));
        overview.sections.resources.story.last().unwrap().to_string()
    };
    let tie = "x_a.b: Creation complete after 43s [id=1]\nx_a.a: Creation complete after 43s [id=2]\n";
    assert_eq!(slowest(tie), "slowest x_a.a, 43 s, tied with 1 other");
    let untimed = "x_a.b: Refreshing state... [id=1]\nx_a.a: Creation complete after 43s [id=2]\n";
    assert_eq!(slowest(untimed), "of those timed, slowest x_a.a, 43 s");
}

#[test]
fn a_log_that_lacks_its_start_gives_no_exact_time() {
    let took = |level: &str, first: &str| {
        let text = format!(
            "2025-03-01T12:00:00.000Z [{level}] {first}\n\
             2025-03-01T12:00:02.000Z [ERROR] vertex \"null_resource.a\" error: it broke\n"
        );
        let session = Session::new(Log::from_text(text).unwrap());
        Overview::of(&session.view(0)).verdict.took.map(|took| took.to_string())
    };
    assert_eq!(took("INFO", "Terraform version: 1.9.8").unwrap(), "after 2.0 s");
    assert_eq!(took("INFO", "Starting apply for null_resource.a").unwrap(), "after at least 2.0 s");
    assert_eq!(took("ERROR", "vertex \"null_resource.b\" error: so did this"), None);
}

#[test]
fn a_chain_does_not_run_from_the_plan_into_the_apply() {
    let console = "\
2025-03-01T12:00:00.0000000Z data.http.a: Reading...
2025-03-01T12:00:10.0000000Z data.http.a: Read complete after 10s [id=a]
2025-03-01T12:00:11.0000000Z aws_vpc.b: Creating...
2025-03-01T12:00:21.0000000Z aws_vpc.b: Creation complete after 10s [id=b]
2025-03-01T12:00:21.0100000Z aws_subnet.c: Creating...
2025-03-01T12:00:31.0100000Z aws_subnet.c: Creation complete after 10s [id=c]
2025-03-01T12:00:31.1000000Z Apply complete! Resources: 2 added, 0 changed, 0 destroyed.
";
    let session = Session::new(Log::from_text(console).unwrap());
    let story = Overview::of(&session.view(0)).verdict.time.unwrap().causes[0].explanation.to_string();
    assert!(story.contains("Plan: `data.http.a`. Apply: `aws_vpc.b` → `aws_subnet.c`."), "{story}");
}

#[test]
fn an_early_log_that_names_no_resource_does_not_deny_a_change() {
    let log = "2018/10/18 13:40:33 [INFO] Terraform version: 0.11.7\n\
               2018/10/18 13:40:37 [DEBUG] Starting graph walk: walkApply\n";
    let overview = Overview::of(&Session::new(Log::from_text(log).unwrap()).view(0));
    assert!(overview.sections.resources.why_empty.unwrap().to_string().contains("may have been changed"));
}

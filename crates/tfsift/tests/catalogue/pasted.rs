//! One error, in each form that people paste.

use tfsift::Log;
use tfsift::model::Outcome;

const PLACE: &str = "on main.tf line 4, in resource \"demo_box\" \"a\":";

#[test]
fn every_form_gives_the_same_verdict() {
    let error = "creating box: 502 Bad Gateway";
    for text in [
        format!("╷\n│ Error: {error}\n│ \n│   with demo_box.a,\n│   {PLACE}\n╵\n"),
        format!("Error: {error}\n│ \n│   with demo_box.a,\n│   {PLACE}\n╵\n"),
        format!("│ \n│   with demo_box.a,\n│   {PLACE}\n│    4: resource {{\n│ \n│ error {error}\n"),
        format!("Error: {error}\n\n  {PLACE}\n   4: resource {{\n"),
        format!("Error: {error}\n\nwith demo_box.a,\n{PLACE}\n4: resource {{\n"),
        format!("Error: demo_box.a: {error}\n"),
        format!("demo_box.a: {error}\n"),
        format!("0Z Error: {error}\n\n  {PLACE}\n"),
        format!("│ Error: demo_box.a: {}\n{error}\n", "calling one thing after another: ".repeat(3)),
        format!("* demo_box.a: 1 error(s) occurred:\n\n* demo_box.a: {error}\n"),
        format!("Error: Error applying plan:\n\n1 error occurred:\n\t* demo_box.a: {error}\n"),
        format!("Error refreshing state: 1 error(s) occurred:\n\n* demo_box.a: demo_box.a: {error}\n"),
    ] {
        let run = Log::from_text(text.as_str()).expect(&text).runs.remove(0);
        let findings: Vec<_> = run.findings().iter().map(|it| (it.kind, it.address.as_deref())).collect();
        assert_eq!(findings, [("api-server-error", Some("demo_box.a"))], "{text}");
        assert_eq!(run.outcome, Outcome::Failed, "{text}");
    }
}

#[test]
fn values_are_kept_with_and_without_a_box() {
    let plain = "Error: Invalid index\n\n  on a.tf line 2, in locals:\n   2:   a = var.b[0]\n    ├──────\n    \
                 │ var.b is empty list of string\n\nThe given key does not identify an element.";
    for text in [format!("{plain}\n"), crate::check::input(plain)] {
        let run = Log::from_text(text).unwrap().runs.remove(0);
        assert_eq!(run.errors[0].values, ["var.b is empty list of string"]);
        assert_eq!(run.findings()[0].title, "The collection is empty, in `a = var.b[0]`");
    }
}

#[test]
fn a_piece_of_an_error_counts_only_in_a_short_paste() {
    let piece = "Name: \"a\"): performing Create: unexpected status 502 (502 Bad Gateway)\n";
    assert_eq!(Log::from_text(piece).unwrap().runs[0].findings()[0].kind, "api-server-error");
    assert!(Log::from_text(format!("{piece}{}", "and so on\n".repeat(50))).is_err());
    assert!(Log::from_text("Dear all,\nsee you on Monday.\n").is_err());
}

#[test]
fn a_table_is_no_error() {
    let log =
        Log::from_text("│ name │ errors │\n│ a │ failed │\nApply complete! Resources: 0 added.\n").unwrap();
    assert!(log.runs[0].errors.is_empty());
}

#[test]
fn a_jobs_own_time_limit_is_named() {
    for limit in [
        "##[error]The action 'Apply' has timed out after 10 minutes.",
        "ERROR: Job failed: execution took longer than 1h0m0s seconds",
    ] {
        let log = Log::from_text(format!("demo_box.a: Creating...\n{limit}\n")).unwrap();
        let finding = &log.runs[0].findings()[0];
        assert_eq!(finding.kind, "job-timeout", "{limit}");
        assert!(finding.explanation.contains("`demo_box.a`"), "{limit}");
    }
}

#[test]
fn every_item_of_a_list_of_errors_is_quoted() {
    let text = "Error: demo_box.a: waiting: last error: 2 errors occurred:\n\t* one: 502 Bad Gateway\n\t* two: it did not join\n";
    let run = Log::from_text(text).unwrap().runs.remove(0);
    let explanation = &run.findings()[0].explanation;
    assert!(explanation.contains("“one: 502 Bad Gateway; two: it did not join”"), "{explanation}");
}

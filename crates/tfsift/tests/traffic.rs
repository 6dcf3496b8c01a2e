mod script;

use script::Script;
use tfsift::Log;
use tfsift::explore::body::Purpose;
use tfsift::explore::traffic::{self, GroupBy, Pair};

/// Exchanges: 0 creates a queue; 1 and 2 poll it; 3 lists; 4 and 5 are a throttled PUT; 6 reads that.
fn sample() -> Log {
    let mut script = Script::new("1.9.8", "5.80.0");
    script.create("aws_sqs_queue.jobs");
    script.call(
        "POST https://sqs.test/ SQS/CreateQueue",
        r#"{"QueueName":"jobs","Delay":5}"#,
        300,
        200,
        "{}",
    );
    for delay in [0, 5] {
        let answer = format!(r#"{{"Attributes":{{"Delay":"{delay}"}}}}"#);
        script.call(
            "POST https://sqs.test/ SQS/GetQueueAttributes",
            r#"{"QueueName":"jobs"}"#,
            20,
            200,
            &answer,
        );
    }
    script.call("POST https://sqs.test/ SQS/ListQueueTags", r#"{"QueueName":"jobs"}"#, 10, 200, "{}");
    script.console("aws_sqs_queue.jobs: Creation complete after 0s [id=jobs]").create("aws_thing.a");
    script.call("PUT https://api.test/things/a", r#"{"size":2}"#, 10, 429, "{}");
    script.call("PUT https://api.test/things/a", r#"{"size":2}"#, 3000, 200, "{}");
    script.call("GET https://api.test/things/a", "", 5, 200, r#"{"size":1}"#);
    script.open()
}

#[test]
fn quick_filters_count_attempts() {
    let log = sample();
    let run = &log.runs[0];
    assert_eq!(traffic::quick_counts(run), [0, 1, 0, 0, 2, 3, 0]);
}

#[test]
fn groups_have_counts_and_latency() {
    let log = sample();
    let groups = |by| traffic::groups(&log.runs[0], &[0, 1, 2, 3, 4], by);
    let hosts: Vec<_> = groups(GroupBy::Host)
        .into_iter()
        .map(|it| (it.name, it.calls, it.requests, it.throttled, it.total_ms, it.median_ms, it.p95_ms))
        .collect();
    assert_eq!(hosts[0], ("api.test".into(), vec![3, 4], 3, 1, 3015, Some(10), Some(3000)));
    assert_eq!(hosts[1], ("sqs.test".into(), vec![0, 1, 2], 4, 0, 350, Some(20), Some(300)));
    assert_eq!(groups(GroupBy::Resource)[1].name, "aws_sqs_queue.jobs");
    assert_eq!(groups(GroupBy::Endpoint).len(), 5);
}

#[test]
fn a_write_pairs_with_its_read_and_a_poll_with_the_one_before() {
    let log = sample();
    let run = &log.runs[0];
    let (written, polled) = (Purpose::SentAndRead, Purpose::Polls);
    let pair = |purpose, old, new| Pair { purpose, old, new };
    assert_eq!(traffic::pairs(run, 0), [pair(written, 0, 1)]);
    assert_eq!(traffic::pairs(run, 2), [pair(polled, 1, 2), pair(written, 0, 2)]);
    assert_eq!(traffic::pairs(run, 3), []);
    assert_eq!(traffic::pairs(run, 4), []);
    assert_eq!(traffic::pairs(run, 6), [pair(written, 5, 6)]);
    let paths = |pair: Pair| {
        pair.diff(&log, run).unwrap().unwrap().changes().map(|it| it.path.clone()).collect::<Vec<_>>()
    };
    assert_eq!(paths(pair(polled, 1, 2)), ["Attributes.Delay"]);
    assert_eq!(paths(pair(written, 0, 2)), ["QueueName"]);
    assert_eq!(paths(pair(written, 5, 6)), ["size"]);
}

#[test]
fn tolerated_warnings_fold_by_type_and_attribute() {
    let mut script = Script::new("1.9.8", "5.80.0");
    for (address, attributes) in
        [("aws_a.x", &["p"][..]), ("aws_b.x", &["q", "r"]), ("module.m.aws_b.y", &["r"])]
    {
        script.log("WARN", &format!(
            "Provider \"aws\" produced an invalid plan for {address}, but we are tolerating it because it is using the legacy plugin SDK."
        ));
        script.console(
            "    The following problems may be the cause of any confusing errors from downstream operations:",
        );
        for attribute in attributes {
            script.console(&format!(
                "      - .{attribute}: planned value cty.False for a non-computed attribute"
            ));
        }
    }
    let log = script.open();
    let groups = traffic::tolerated(&log.runs[0]);
    assert_eq!(groups.iter().map(|it| it.resource_type).collect::<Vec<_>>(), ["aws_b", "aws_a"]);
    assert_eq!(groups[0].attributes, [("r", vec![1, 2]), ("q", vec![1])]);
}

//! What a user calls a thing must not change the verdict.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::check::{read, strings};

/// `NAME` is a name with no spaces, and `TITLE` one that may have some.
const ERRORS: [&str; 12] = [
    "aws_cloudwatch_metric_alarm.NAME: creating CloudWatch Metric Alarm (TITLE): operation error CloudWatch: \
     PutMetricAlarm, https response error StatusCode: 403, api error AccessDenied: User: \
     arn:aws:iam::1:user/NAME is not authorized to perform: cloudwatch:PutMetricAlarm on resource: arn:aws:x:NAME",
    "aws_sqs_queue.a: creating SQS Queue (NAME): InvalidParameterValue: The value is too small.",
    "aws_x.a: creating alarm NAME: api error InternalFailure: sorry",
    "azurerm_x.a: creating Thing (Subscription: \"s\" Resource Group Name: \"NAME\" Thing Name: \"TITLE\"): \
     unexpected status 400 with error: BadRequest: The value for 'NAME' is odd.",
    "google_x.a: Error creating Thing \"TITLE\": googleapi: Error 404: The resource \
     'projects/NAME/things/NAME' was not found, notFound",
    "kubernetes_x.a: things \"NAME\" already exists",
    "module.NAME.demo_box.a: painting box 'TITLE': the lid and the hinge disagree",
    "demo_box.a: POST https://api.test/NAME/boxes: 502 Bad Gateway",
    "demo_box.a: Get \"https://api.test/NAME\": dial tcp 192.0.2.1:443: i/o timeout",
    "demo_box.a: waiting for Box (NAME) create: timeout while waiting for state to become 'UP'",
    "Error: Unsupported argument\n\n  on NAME.tf line 1, in resource \"demo_box\" \"NAME\":\n   1: NAME = 1\n\n\
     An argument named \"NAME\" is not expected here.",
    "Error: Reference to undeclared input variable\n\nAn input variable with the name \"NAME\" has not been declared.",
];

/// Every code, and every phrase of a few plain words, that the catalogue reacts to.
fn keywords() -> Vec<String> {
    let folder = crate::catalogue();
    let listed = folder.codes.values().chain(folder.phrases.values()).flatten().filter_map(|it| it.as_str());
    let conditions = folder.entries.iter().filter_map(|entry| entry["when"].as_object());
    let matched = conditions.flat_map(|when| ["says", "summary", "code"].map(|field| strings(when, field)));
    let keywords = listed.chain(matched.flatten().flat_map(|phrases| phrases.split('|')));
    let is_plain =
        |it: &&str| it.split(' ').count() <= 6 && it.bytes().all(|it| it.is_ascii_alphabetic() || it == b' ');
    keywords
        .map(|it| it.trim_matches('*').trim())
        .filter(is_plain)
        .filter(|it| !it.is_empty())
        .map(Into::into)
        .collect()
}

fn verdict(error: &str, title: &str) -> Option<&'static str> {
    read(&error.replace("TITLE", title).replace("NAME", &title.replace(' ', "_")))?.findings()[0].entry
}

#[test]
fn renaming_things_to_keywords_keeps_the_verdict() {
    let config =
        Config { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let cases = (select(&ERRORS[..]), select(keywords()));
    let outcome = TestRunner::new(config).run(&cases, |(error, keyword)| {
        prop_assert_eq!(verdict(error, &keyword), Some(verdict(error, "plain").unwrap()));
        Ok(())
    });
    outcome.unwrap();
}

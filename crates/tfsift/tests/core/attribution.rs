//! Attribution's weights, against the mock servers' record of which resource made each call.

use std::collections::HashMap;
use std::fmt::Write;

use tfsift::model::{Attribution, Certainty, Exchange};

use crate::support::{core_log, only_run, open, path, sent};

#[derive(Debug, Default)]
struct Tally {
    right: usize,
    among_candidates: usize,
    unknown: usize,
    wrong: usize,
}

fn tally(name: &str, truth: &str) -> Tally {
    let owners: HashMap<_, _> = truth.lines().map(|line| line.split_once('\t').unwrap()).collect();
    let log = open(name);
    let run = &log.runs[log.main_run()];
    let mut tally = Tally::default();
    for exchange in &run.exchanges {
        let Some(response) = log.response(exchange).unwrap() else { continue };
        let Some(owner) = response.headers.iter().find_map(|(_, value)| owners.get(value.as_str())) else {
            continue;
        };
        let is_owner = |resource: &usize| run.resources[*resource].address == *owner;
        match &exchange.attribution {
            Attribution::Resource(resource, _) if is_owner(resource) => tally.right += 1,
            Attribution::Resource(_, basis) => {
                assert_eq!(basis.certainty, Certainty::Inferred, "{name}: a call of {owner}");
                tally.wrong += 1;
            }
            Attribution::Candidates(all) if all.iter().any(is_owner) => tally.among_candidates += 1,
            Attribution::Candidates(_) => tally.wrong += 1,
            Attribution::Unknown | Attribution::Other(_) => tally.unknown += 1,
        }
    }
    tally
}

#[test]
fn calls_go_to_the_resources_that_made_them() {
    let folder = std::fs::read_dir(path("").with_file_name("owners")).unwrap();
    let mut files: Vec<_> = folder.map(|file| file.unwrap().path()).collect();
    files.sort();
    let mut table = String::new();
    for file in files {
        let name = file.file_stem().unwrap().to_str().unwrap();
        let truth = std::fs::read_to_string(&file).unwrap();
        let (calls, tally) = (truth.lines().count(), tally(name, &truth));
        writeln!(table, "{name}: {calls} calls, {tally:?}").unwrap();
    }
    insta::assert_snapshot!(table);
}

/// The owner of each call, in a log of AWS's older form. A line is an entry of core's, or an operation and its body.
fn owners(script: &[&str]) -> Vec<Option<String>> {
    let entry = |(line, second): (&&str, u32)| match line.split_once(' ').filter(|_| !line.starts_with('[')) {
        Some((operation, body)) => {
            let dump = |side, dump: &str| {
                sent(second * 1000, &format!("[aws-sdk-go] DEBUG: {side} {operation} Details:\n{dump}"))
            };
            dump(
                "Request",
                &format!("---[ REQUEST POST-SIGN ]---\nPOST / HTTP/1.1\nHost: x.test\n\n{body}\n-----"),
            ) + &dump("Response", "---[ RESPONSE ]---\nHTTP/1.1 200 OK\nServer: x\n\n-----")
        }
        None => format!("2024-05-01T10:00:{second:02}.000Z {line}\n"),
    };
    let entries: String = script.iter().zip(1..).map(entry).collect();
    let run = only_run((core_log("1.1.8", "apply", &[]) + &entries).replace("provider-demo", "provider-aws"));
    let owner =
        |exchange: &Exchange| Some(run.resources[exchange.attribution.resource()?].address.to_string());
    run.exchanges.iter().map(owner).collect()
}

#[test]
fn a_groups_own_calls_are_not_those_of_its_rule() {
    let script = [
        "[DEBUG] aws_security_group_rule.a: applying the planned Delete change",
        "ec2/RevokeSecurityGroupEgress Action=RevokeSecurityGroupEgress&GroupId=sg-1234",
        "[DEBUG] aws_security_group.b: applying the planned Delete change",
        "ec2/DeleteSecurityGroup Action=DeleteSecurityGroup&GroupId=sg-1234",
    ];
    assert_eq!(
        owners(&script),
        ["aws_security_group_rule.a", "aws_security_group.b"].map(|it| Some(it.into()))
    );
}

#[test]
fn one_name_in_two_services_is_two_objects() {
    let script = [
        "[DEBUG] Starting graph walk: walkPlan",
        r#"logs/ListTagsLogGroup {"logGroupName":"shop"}"#,
        "[DEBUG] Starting graph walk: walkApply",
        "[DEBUG] aws_ecs_service.a: applying the planned Create change",
        r#"ecs/CreateService {"serviceName":"shop"}"#,
    ];
    assert_eq!(owners(&script), [None, Some("aws_ecs_service.a".into())]);
}

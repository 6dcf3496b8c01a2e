mod script;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use script::Script;
use tfsift::explore::query::{self, Hits, Query, Search, Vocabulary};
use tfsift::{Log, Span};

fn sample() -> Script {
    let mut script = Script::new("1.9.8", "5.80.0");
    script.create("aws_iam_role.ci");
    let sent = "Action=CreateRole&RoleName=ci&Boundary=arn%3Aaws%3Aiam%3A%3A1%3Apolicy%2Fedge";
    script.call("POST https://iam.example.test/ IAM/CreateRole", sent, 40, 200, "<RoleId>AROA1</RoleId>");
    script.console("aws_iam_role.ci: Creation complete after 0s [id=ci]").wait(60_000);
    script.create("aws_iam_role.ci2");
    let put = "PUT https://ssm.example.test/flags SSM/PutParameter";
    script.call(put, r#"{"Name":"/app/flag"}"#, 30, 400, r#"{"__type":"ThrottlingException"}"#);
    script.call(put, r#"{"Name":"/app/flag"}"#, 2500, 200, r#"{"Version":1}"#);
    script.log("WARN", "slow \u{1b}[1mdi\u{1b}[0msk, \u{1b}[31mnearly\u{1b}[0m full");
    script.log("ERROR", "lost: password=hunter2hunter2 region=eu-west-1");
    script
}

fn lines(log: &Log, query: &str) -> Vec<u64> {
    let hits = Search::entries(log, &Query::parse(query), None).finish(log).unwrap();
    hits.iter().map(|id| log.entry(id).line).collect()
}

fn exchanges(log: &Log, query: &str) -> Vec<u32> {
    Search::exchanges(log, &Query::parse(query), 0).finish(log).unwrap().iter().collect()
}

#[test]
fn keys_find_entries() {
    let log = sample().open();
    for (query, expected) in [
        ("level:error", &[18][..]),
        ("level:>=warn", &[17, 18]),
        ("level:warn,error -lost", &[17]),
        ("provider:aws status:4xx", &[13, 14]),
        ("provider:aw", &[]),
        ("method:post", &[7, 8]),
        ("op:CreateRole response", &[8]),
        ("host:ssm is:throttled", &[13, 14]),
        ("req:rpc-0001", &[7, 8]),
        ("rpc:apply -req:rpc-0002", &[7, 8]),
        (r#"resource:"aws_iam_role.ci" level:info"#, &[5]),
        ("resource:aws_iam_role.ci level:info", &[5, 11]),
        ("time:12:00 level:info", &[1, 2, 5]),
        ("time:>12:00 level:info", &[11]),
        ("time:+30s..+61s level:info", &[11]),
        ("time:2025-03-01T12:01:02Z", &[16, 17, 18]),
        ("time:23:00..12:00:30 level:info", &[1, 2, 5]),
        ("region:eu-west", &[18]),
        (r#"region:"eu-west""#, &[]),
        ("region:/west-\\d/", &[18]),
        ("http.duration:>100", &[16]),
    ] {
        assert_eq!(lines(&log, query), expected, "{query}");
    }
}

#[test]
fn text_is_found_as_a_person_sees_it() {
    let log = sample().open();
    for (query, expected) in [
        ("DISK", &[17][..]),
        ("\"nearly full\"", &[17]),
        ("/^slow disk/", &[17]),
        (r#""Version":1"#, &[16]),
        (r#""\"Version\": 1""#, &[16]),
        ("arn:aws:iam::1:policy/edge", &[7]),
        ("/app/flag", &[13, 15]),
        ("https://iam.example.test", &[7]),
        ("hunter2", &[18]),
        (r#""received http.status_code=400""#, &[14]),
        ("/d[a-z]sk/", &[17]),
        ("/AROA\\d|throttlingexc/", &[8, 14]),
    ] {
        assert_eq!(lines(&log, query), expected, "{query}");
    }
}

#[test]
fn json_escapes_do_not_hide_text() {
    let record = r#"{"@level":"info","@message":"a \u003cb\u003e \"c\"","@timestamp":"2025-03-01T12:00:00.000000Z","k":"v w"}"#;
    let log = Log::from_text(format!("{}{record}\n", Script::new("1.9.8", "5.0.0").text)).unwrap();
    for query in ["<b>", r#""<b> \"c\"""#, "k=v", r#"k:"v w""#] {
        assert_eq!(lines(&log, query), [4], "{query}");
    }
}

#[test]
fn the_escapes_of_a_body_or_a_url_do_not_hide_text() {
    let mut script = Script::new("1.9.8", "5.0.0");
    script.log("DEBUG", r#"got {"who":"AT\u0026T","where":"caf\u00e9"}"#);
    script.log("DEBUG", "got <who>AT&amp;T</who> from https://api.test/?q=blue+whale%2Fcalf");
    script.log("DEBUG", "all done: count=2");
    let log = script.open();
    for (query, expected) in [
        ("AT&T", &[4, 5][..]),
        ("/AT&T/", &[4, 5]),
        ("café", &[4]),
        ("\"blue whale\"", &[5]),
        ("\"blue whale/calf\"", &[5]),
        ("/^all done$/", &[6]),
    ] {
        assert_eq!(lines(&log, query), expected, "{query}");
    }
}

#[test]
fn calls_are_found_by_model_and_by_body() {
    let log = sample().open();
    for (query, expected) in [
        ("", &[0, 1, 2][..]),
        ("status:>=400", &[1]),
        ("took:>2s", &[1, 2]),
        ("is:retried,throttled", &[1]),
        ("aroa1", &[0]),
        ("/app/flag version", &[2]),
        ("-throttling", &[0, 2]),
        ("url:/flags time:>12:01:00.060", &[2]),
    ] {
        assert_eq!(exchanges(&log, query), expected, "{query}");
    }
}

#[test]
fn what_is_not_understood_is_text_with_a_note() {
    assert_eq!(Query::parse("/(/ status:bad arn:aws").notes().len(), 2);
    assert_eq!(Query::parse("/(/ status:bad").highlights("a /(/ with status:bad"), [2..5, 11..21]);
    assert!(Query::parse("  \"\" ").is_empty());
}

#[test]
fn index_terms_read_no_text() {
    let log = sample().open();
    let wanted = |query| Search::entries(&log, &Query::parse(query), None).wanted(&log);
    assert_eq!(wanted("level:warn provider:aws time:>12:00 status:200"), None);
    assert_eq!(wanted("word"), Some((0, 0..log.sources[0].size)));
}

#[test]
fn an_entry_past_the_limit_is_searched_whole() {
    let mut script = sample();
    let filler = "x".repeat(tfsift::read::limits::ENTRY_BYTES - 40);
    script.log("DEBUG", &format!("alpha {filler}straddling-the-cut {filler} omega")).log("DEBUG", "omega");
    let log = script.open();
    assert_eq!(lines(&log, "alpha straddling-the-cut omega"), [19]);
    assert_eq!(lines(&log, "omega -alpha"), [20]);
}

#[test]
fn a_match_in_a_hidden_value_marks_its_mask() {
    let (text, hidden) = ("a=0123456789abc b=12 c", [2..15, 18..20]);
    let masked = tfsift::secrets::mask(text, &hidden);
    let marks = Query::parse("345 /c$/").highlights_masked(text, &hidden);
    assert_eq!(marks.into_iter().map(|it| &masked[it]).collect::<Vec<_>>(), [tfsift::secrets::MASK, "c"]);
}

#[test]
fn keys_and_values_complete_from_the_log() {
    let log = sample().open();
    let vocabulary = Vocabulary::gather(&log, 0).unwrap();
    let complete = |query: &str| -> Vec<String> {
        vocabulary.complete(&log, query, query.len()).suggestions.into_iter().map(|it| it.text).collect()
    };
    assert_eq!(complete("a -sta"), ["status:", "http.status_code:"]);
    assert_eq!(complete("status:200,4"), ["status:200,400", "status:200,4xx"]);
    assert_eq!(complete("op:put"), [r#"op:"SSM/PutParameter""#]);
    assert_eq!(complete("region:"), [r#"region:"eu-west-1""#]);
    assert_eq!(complete("password:"), [""; 0]);
    assert_eq!(vocabulary.complete(&log, "a -sta b", 5).replace, 3..6);
}

#[test]
fn going_to_a_time() {
    let log = sample().open();
    let run = &log.runs[0];
    for text in ["12:01:30", "+90s", "+1m30s", "2025-03-01T12:01:30Z"] {
        assert_eq!(query::time_in(run, text), Some(run.started.unwrap() + 90_000), "{text}");
    }
    assert_eq!(query::time_in(run, "1200"), None);
}

#[cfg(feature = "cli")]
#[test]
fn the_command_has_greps_habits() {
    let mut script = sample();
    script.log("DEBUG", "title \u{1b}]0;owned\u{7} and a \u{8}bell\u{9b}");
    let search =
        |arguments: &[&str]| script::tfsift(&[&["search"], arguments, &["0.log"]].concat(), &[&script.text]);
    assert_eq!(search(&["absent"]), (1, String::new()));
    assert_eq!(search(&["-c", "-level:debug level:info"]), (0, "4\n".into()));
    let (_, shown) = search(&["-C1", "/walkApply|hunter2/"]);
    let starts: Vec<_> = shown.lines().map(|line| line.split_inclusive([':', '-']).next().unwrap()).collect();
    assert_eq!(starts, ["2-", "3:", "4-", "-", "17-", "18:", "19-"]);
    assert!(
        !shown.contains("hunter2") && !shown.contains(|it: char| it.is_control() && it != '\n'),
        "{shown}"
    );
    assert_eq!(search(&["-m1", "level:info"]).1.lines().count(), 1);
    assert!(
        search(&["--calls", "is:throttled"])
            .1
            .starts_with("13:400    30 ms  PUT https://ssm.example.test/flags")
    );
}

fn seeded() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default() }
}

/// A word or a regex, as a query and as the regex that a plain scan would use.
fn terms() -> impl Strategy<Value = (String, String)> {
    let word = "[abAB1é_.][abAB1é_.<-]{0,3}".prop_map(|word| (word.clone(), regex::escape(&word)));
    let phrase = "[ab1]{1,2} [abé]{1,2}".prop_map(|words| (query::phrase(&words), words));
    let part = prop::sample::select(vec![
        "a", "B", "ab", "é", "1+", "b?", "(a1|bb)", "(ab)*", "[ab]", r"\.", r"\s", "_{2}",
    ]);
    let regex =
        prop::collection::vec(part, 1..4).prop_map(|parts| (format!("/{}/", parts.concat()), parts.concat()));
    prop_oneof![word, phrase, regex]
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn search_finds_what_a_plain_scan_finds(
        messages in prop::collection::vec("x[abAB1éÉ_.< -]{0,30}x(\n  x[abAB1 ]{1,9}x)?", 1..40),
        terms in prop::collection::vec((terms(), any::<bool>()), 1..3),
        chunk in 1..400usize,
    ) {
        let mut script = Script::new("1.9.8", "5.0.0");
        messages.iter().for_each(|message| _ = script.log("DEBUG", message));
        let (log, text) = (script.open(), script.text.as_bytes());
        let scans: Vec<_> = terms.iter().map(|((_, it), not)| (regex::Regex::new(&format!("(?i){it}")).unwrap(), *not)).collect();
        let expected: Vec<_> = log.entries(0).filter(|entry| {
            let text = &script.text[entry.bytes.start as usize..entry.bytes.end as usize];
            scans.iter().all(|(regex, not)| regex.is_match(text) != *not)
        }).map(|entry| entry.id).collect();

        let typed: Vec<_> = terms.iter().map(|((it, _), not)| format!("{}{it}", if *not { "-" } else { "" })).collect();
        let query = Query::parse(&typed.join(" "));
        let mut pushed = Search::entries(&log, &query, None);
        text.chunks(chunk).for_each(|chunk| pushed.push(&log, chunk));
        prop_assert!(pushed.is_done());
        prop_assert_eq!(&pushed.hits().iter().collect::<Vec<_>>(), &expected);
        let pulled = Search::entries(&log, &query, None).finish(&log).unwrap();
        prop_assert_eq!(&pulled.iter().collect::<Vec<_>>(), &expected);
    }

    #[test]
    fn any_query_parses_and_any_value_can_be_quoted(text in r#"[-a-z:"\\/ é.*<>+=,0-9(]{0,16}|(time|took|status|level):[-<>=+.:0-9é,sTx]{0,12}"#) {
        let query = Query::parse(&text);
        prop_assert!(query.highlights(&text).into_iter().all(|range| text.get(range).is_some()));
        let marks = Query::parse(&query::phrase(&text)).highlights(&text);
        prop_assert_eq!(marks.last().map_or(0, |mark| mark.len()), text.len());
        let marks = Query::parse(&query::term("key", &text)).highlights_in_field("key", &text);
        prop_assert_eq!(marks.last().map_or(0, |mark| mark.len()), text.len());
    }

    #[test]
    fn hits_behave_as_a_sorted_list(ids in prop::collection::btree_set(0..900u32, 0..60), id in 0..1000u32) {
        let (mut hits, list) = (Hits::default(), Vec::from_iter(ids));
        list.iter().for_each(|&id| hits.push(id));
        prop_assert_eq!(hits.rank(id) as usize, list.partition_point(|&it| it < id));
        prop_assert_eq!(hits.get(id % 70), list.get(id as usize % 70).copied());
        prop_assert_eq!(hits.after(id), list.iter().copied().find(|&it| it > id));
        prop_assert_eq!(hits.before(id), list.iter().copied().rfind(|&it| it < id));
        let strip = query::strip(&[], Some(&hits), Span { first: 0, last: 899 }, id + 1);
        prop_assert_eq!(strip.iter().map(|it| it.hits).sum::<u32>(), hits.len());
    }
}

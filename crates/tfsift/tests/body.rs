mod script;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use script::Script;
use tfsift::explore::body::{Body, Diff, Format, Purpose};
use tfsift::explore::query::Query;
use tfsift::model::{Exchange, HttpMessage};

fn body(bytes: impl Into<Vec<u8>>) -> Body {
    let log = Script::new("1.9.8", "5.0.0").open();
    Body::of(&log.masker, &Exchange::default(), &HttpMessage { body: bytes.into(), ..HttpMessage::default() })
}

fn changes(old: &str, new: &str, purpose: Purpose) -> Vec<String> {
    let diff = Diff::between(&body(old), &body(new), purpose);
    let side = |value: &Option<String>| value.clone().unwrap_or("-".into());
    diff.changes().map(|row| format!("{}: {} > {}", row.path, side(&row.old), side(&row.new))).collect()
}

#[test]
fn json_keeps_its_order_and_folds() {
    let body = body(r#"{"z":[1,{"a":null}],"e":{ },"s":"x\"}"}"#);
    insta::assert_snapshot!(body.pretty(), @r#"
    {
      "z": [
        1,
        {
          "a": null
        }
      ],
      "e": {},
      "s": "x\"}"
    }
    "#);
    assert_eq!(body.line(1, &[]).fold_end, Some(6));
    assert_eq!(body.visible_lines(|line| line == 1), [0, 1, 7, 8, 9]);
    assert_eq!(body.folds_around(4).collect::<Vec<_>>(), [3, 1, 0]);
}

#[test]
fn a_body_that_is_cut_short_is_laid_out_as_far_as_it_goes() {
    let json = body(r#"{"a":{"b":"unfinis"#);
    assert_eq!(json.pretty(), "{\n  \"a\": {\n    \"b\": \"unfinis");
    assert_eq!(json.line(0, &[]).fold_end, Some(2));
    assert_eq!(body("<a><b>1</b><c x=\"").pretty(), "<a>\n  <b>1</b>\n  <c x=\"");
}

#[test]
fn xml_forms_text_and_binary() {
    insta::assert_snapshot!(body("<?xml version=\"1.0\"?>\n<a n=\"1\"> <b>x &amp; y</b><c/><d></d></a>").pretty(), @r#"
    <?xml version="1.0"?>
    <a n="1">
      <b>x &amp; y</b>
      <c/>
      <d></d>
    </a>
    "#);
    assert_eq!(body("Action=Put&Arn=a%3Ab+c&Flag").pretty(), "Action=Put\nArn=a:b c\nFlag");
    assert_eq!(body("[core]\n\nok").pretty(), "[core]\n\nok");
    assert_eq!(body("aGVsbG8=").format, Format::Text);
    assert_eq!(body(&b"\x1f\x8b\x08\0\0\xff"[..]).format, Format::Binary);
}

#[test]
fn a_secret_is_masked_and_still_found() {
    let body = body(r#"{"user":"hunter","password":"hunter2hunter2"}"#);
    assert!(!body.pretty().contains("hunter2"));
    let found = body.find(&Query::parse("unter"));
    assert_eq!(found.iter().map(|it| body.line_of(it)).collect::<Vec<_>>(), [1, 2]);
    let marked = |line| body.line(line, &found).tokens.into_iter().find(|token| token.is_match).unwrap();
    assert_eq!(marked(1).text, "unter");
    assert_eq!(marked(2).text, tfsift::secrets::MASK);
    assert_eq!(body.secret(marked(2).secret.unwrap()), Some("hunter2hunter2"));
}

#[test]
fn a_long_value_wraps_and_is_still_one_value() {
    let text = format!("[\"{}\"]", "é ".repeat(3000));
    assert!(body(&*text).line_count() > 5);
    assert_eq!(body(&*text).pretty().lines().count(), 3);
    assert_eq!(Diff::between(&body(&*text), &body("[1]"), Purpose::Polls).rows.len(), 1);
}

#[test]
fn diffs_ignore_order_and_follow_lists() {
    let old = r#"{"state":"Creating","tags":{"a":1,"b":2},"ports":[80,443],"gone":[]}"#;
    let new = r#"{"ports":[22,80,443],"tags":{"b":2,"a":1},"state":"Ready"}"#;
    let expected = ["gone: [] > -", "ports[0]: - > 22", r#"state: "Creating" > "Ready""#];
    assert_eq!(changes(old, new, Purpose::Polls), expected);
    assert_eq!(changes("a\nb\nc", "a\nx\nc", Purpose::Polls), [": b > x"]);
}

#[test]
fn a_read_is_held_against_the_write_inside_its_envelope() {
    let read = "<GetRoleResponse xmlns=\"u\"><Role><Path>/</Path><RoleName>CI</RoleName><Id>7</Id></Role></GetRoleResponse>";
    assert_eq!(
        changes("RoleName=ci&Path=%2F", read, Purpose::SentAndRead),
        ["Id: - > 7", "RoleName: ci > CI"]
    );
}

#[test]
fn between_runs_a_list_in_another_order_is_one_change() {
    let zones = |zones: [&str; 2]| {
        let member = |zone| format!("<member><Id>subnet-0a1b2c3d</Id><Zone>{zone}</Zone></member>");
        format!("<Lb><Zones>{}</Zones></Lb>", zones.map(member).concat())
    };
    let reordered = |list, items| format!("{list}: {items} items > the same, in another order");
    assert_eq!(
        changes(&zones(["a", "b"]), &zones(["b", "a"]), Purpose::Runs),
        [reordered("Lb.Zones.member", 2)]
    );
    let form = |[one, two]: [u32; 2]| {
        format!("Action=Open&Rule.1.From={one}&Rule.1.To={one}&Rule.2.From={two}&Rule.2.To={two}")
    };
    assert_eq!(changes(&form([80, 22]), &form([22, 80]), Purpose::Runs), [reordered("Rule", 2)]);
    assert_eq!(
        changes(r#"{"ports":[1,2,3,4]}"#, r#"{"ports":[3,2,1,5]}"#, Purpose::Runs),
        [reordered("ports", 3), "ports[3]: 4 > 5".into()]
    );
    // Values that change places between items are no reordering.
    let (old, new) = (r#"[{"a":1,"b":1},{"a":2,"b":2}]"#, r#"[{"a":1,"b":2},{"a":2,"b":1}]"#);
    assert!(changes(old, new, Purpose::Runs).iter().all(|change| !change.contains("order")));
    assert_eq!(changes(r#"{"ports":[1,2]}"#, r#"{"ports":[7,1,2]}"#, Purpose::Runs), ["ports[0]: - > 7"]);
}

#[test]
fn between_runs_ids_and_times_do_not_count() {
    let old = r#"{"id":"/x/0b9d7c2e-1111-4222-8333-444455556666","vpc":"vpc-0a1b2c3d","at":"2025-03-01T12:00:00Z",
        "epoch":1740830400.25,"etag":"W/a","bytes":10737418240,"sku":"Standard2"}"#;
    let new = r#"{"id":"/x/ffffffff-aaaa-4222-8333-444455556666","vpc":"vpc-12345678","at":"2025-03-02T09:10:11.5+01:00",
        "epoch":1740916800,"etag":"W/b","bytes":21474836480,"sku":"Standard3"}"#;
    let expected = ["bytes: 10737418240 > 21474836480", r#"sku: "Standard2" > "Standard3""#];
    assert_eq!(changes(old, new, Purpose::Runs), expected);
}

#[test]
fn deep_nesting_needs_no_stack() {
    let deep = body("[1,".repeat(100_000));
    assert_eq!(Diff::between(&deep, &deep, Purpose::SentAndRead).changes().count(), 0);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6), failure_persistence: None, cases: 1000, ..ProptestConfig::default() })]

    #[test]
    fn no_text_is_lost(text in r#"[{<\[]([{}\[\]<>/",:\\ aé1&;!?=\n-]|<a>|</a>|"k":){0,30}"#) {
        let body = body(&*text);
        let solid = |text: &str| text.split_whitespace().collect::<String>();
        prop_assert_eq!(solid(&body.pretty()), solid(&text));
        let found = body.find(&Query::parse("a é"));
        for line in 0..body.line_count() {
            prop_assert!(body.line(line, &found).fold_end.is_none_or(|end| (line + 1..body.line_count()).contains(&(end as usize))));
        }
        prop_assert_eq!(Diff::between(&body, &body, Purpose::Runs).changes().count(), 0);
    }
}

//! The review before sharing, and what the user can change in it.

use tfsift::export::Review;
use tfsift::secrets::{Choices, Found, Kind, OwnWord};

use crate::*;

const TEXT: &str = "Acme ticket-4711 password=Tr0ub4dor-3x&token=abc123 ann@corp.test\n\
                    Tr0ub4dor-3x blob=aB3dE6gH9jK2mN5pQ8sT request_id=zB3dE6gH9jK2mN5pQ8sZ";

fn review(log: &Log, sharing: &mut Sharing) -> Found {
    let mut review = Review::new(log);
    while !review.step(log, sharing).unwrap().is_done() {}
    review.finish()
}

#[test]
fn a_review_counts_by_kind_and_shows_no_secret_unasked() {
    let found = review(&open(&relayed(TEXT)), &mut Sharing::default());
    let counts: Vec<_> =
        found.groups.iter().map(|group| (group.kind, group.distinct, group.places)).collect();
    assert_eq!(
        counts,
        [(Kind::Password, 1, 2), (Kind::Token, 1, 1), (Kind::Random, 1, 1), (Kind::Email, 1, 1)]
    );
    let token = &found.groups[1].items[0];
    assert!(token.lead.ends_with("password=REDACTED&token="), "{token:?}");
    assert_eq!(
        [&*token.hint, &token.value, &token.replacement, &token.tail],
        ["••••••", "abc123", "REDACTED", " user1@example.com"]
    );
    assert_eq!(
        [&found.groups[2].items[0].value, &*found.groups[2].items[0].replacement],
        ["aB3dE6gH9jK2mN5pQ8sT", "REDACTED-1"]
    );
}

#[test]
fn an_item_can_be_kept_and_words_and_patterns_added() {
    let (log, mut sharing) = (open(&relayed(TEXT)), Sharing::default());
    let found = review(&log, &mut sharing);
    let choices = Choices {
        keep: vec![found.groups[0].items[0].id],
        keep_identifiers: true,
        keep_secrets: false,
        own_words: vec![
            OwnWord::parse("ACME"),
            OwnWord::parse("dact"),
            OwnWord::Capture(r"ticket-(\d+)".into()),
        ],
    };
    sharing.choose(&choices).unwrap();
    let expected = relayed(
        "REDACTED ticket-REDACTED password=Tr0ub4dor-3x&token=REDACTED ann@corp.test\n\
         Tr0ub4dor-3x blob=REDACTED-1 request_id=zB3dE6gH9jK2mN5pQ8sZ",
    );
    let mut again = Sharing::default();
    again.choose(&choices).unwrap();
    for (log, mut sharing) in [(log, sharing), (open(&expected), again)] {
        assert_eq!(written(&log, &mut sharing, Export::log(&log)), format!("{BANNER}{expected}"));
    }
}

#[test]
fn keeping_secrets_still_hides_words_and_identifiers() {
    let mut sharing = Sharing::default();
    sharing
        .choose(&Choices {
            keep_secrets: true,
            own_words: vec![OwnWord::parse("acme")],
            ..Choices::default()
        })
        .unwrap();
    let log = open(&relayed("Acme password=hunter2 ann@corp.test"));
    let expected = relayed("REDACTED password=hunter2 user1@example.com");
    assert_eq!(written(&log, &mut sharing, Export::log(&log)), format!("{BANNER}{expected}"));
}

#[test]
fn a_bad_pattern_is_named() {
    let error =
        Sharing::default().choose(&Choices { own_words: vec![OwnWord::parse("/a(/")], ..Choices::default() });
    assert_eq!(error.unwrap_err().to_string(), "`a(` is not a valid pattern: unclosed group");
}

#[test]
fn showing_secrets_unmasks_text_and_not_the_exports() {
    let log = open(&relayed(TEXT));
    assert_eq!((log.masker.text("is Tr0ub4dor-3x"), log.masker.count()), ("is REDACTED".into(), 2));
    log.masker.show_secrets(true);
    assert_eq!(log.masker.text("is Tr0ub4dor-3x"), "is Tr0ub4dor-3x");
    assert!(!redacted(&log).contains("Tr0ub4dor"));
}

fn without(words: &[&str], text: &str) -> (String, Vec<u64>) {
    let (log, mut sharing) = (open(text), Sharing::default());
    let own_words = words.iter().map(|word| OwnWord::parse(word)).collect();
    sharing.choose(&Choices { own_words, ..Choices::default() }).unwrap();
    let counts = review(&log, &mut sharing).own_words.iter().map(|word| word.places).collect();
    (written(&log, &mut sharing, Export::log(&log)).replace(BANNER, ""), counts)
}

#[test]
fn own_words_go_in_any_spelling_and_over_a_wrap() {
    let text = "M%C3%BCller M\\u00fcller MÜLLER AT\\u0026T AT&amp;T AT%26T Acme+Corp acme%20corp acme-corp\n\
                \x1b[31m│\x1b[0m our customer Acme\n\x1b[31m│\x1b[0m \x1b[0mCorp is missing\n";
    let expected = format!(
        "{}\n\x1b[31m│\x1b[0m our customer REDACTED\n\x1b[31m│\x1b[0m \x1b[0mREDACTED is missing\n",
        ["REDACTED"; 9].join(" ")
    );
    assert_eq!(without(&["Müller", "AT&T", "acme corp", "absent"], text), (expected, vec![3, 3, 4, 0]));
}

#[test]
fn own_words_never_cut_into_terraforms() {
    let (text, _) = without(
        &["prod", "provider", "info"],
        "Provider produced inconsistent result for name=stprod01, ProdDb and provider-x\n",
    );
    assert_eq!(
        text,
        "Provider produced inconsistent result for name=stREDACTED01, REDACTEDDb and REDACTED-x\n"
    );
}

#[test]
fn a_pattern_in_the_dialog_hides_its_whole_match_in_any_case() {
    assert_eq!(
        without(&[r"/db-(\d+)\.internal/"], "DB-12.INTERNAL db-13.internal\n"),
        ("REDACTED REDACTED\n".into(), vec![2])
    );
}

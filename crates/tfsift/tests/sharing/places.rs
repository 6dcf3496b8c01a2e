//! Secrets of several kinds in each of the places of `places.txt`, and in any syntax at any width.

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{RngSeed, TestRunner};

use crate::*;

const MEMORABLE: [&str; 2] = ["Winterjacket7", "kiwi42x"];
const PLAIN: [&str; 3] = ["sunflower", "Marmalade", "dragon7"];
const CHOSEN: [&str; 12] = [
    "Nutmeg-Otter",
    "Oktoberfest24",
    "Wombat.Jam3",
    "velvet_Badger77",
    "bluewhale2019",
    "rustybicycle",
    "Gl4cierMuffin",
    "Maple&Syrup77",
    "Summer2024",
    "Open4Business",
    "correct-horse-battery-staple",
    "Grüße2024",
];
const GENERATED: [&str; 3] = ["Qm2Zk4Lp0Vb6Nc8Hs1Jt", "k3$Lp(9x]Q_v{2Zm", "9f8c1b7e3a5d4c2f6e0b8a7d5c3e1f94"];

fn places(section: &str) -> impl Iterator<Item = String> {
    let lines = include_str!("places.txt").lines().skip_while(move |line| *line != section).skip(1);
    lines
        .take_while(|line| !["[text]", "[near]", "[anywhere]"].contains(line))
        .map(|line| line.replace('⏎', "\n"))
}

/// A diagnostic as Terraform prints it: wrapped between words, in a coloured box.
fn diagnostic(detail: &str, width: usize) -> String {
    let mut lines = vec!["Error: local-exec provisioner error".to_owned(), String::new()];
    lines.extend(["  with terraform_data.a,".to_owned(), String::new()]);
    for line in detail.lines() {
        if line.starts_with(' ') {
            lines.push(line.into());
            continue;
        }
        let mut words = line.split(' ');
        lines.push(words.next().unwrap_or("").into());
        for word in words {
            match lines.last_mut().filter(|last| last.len() + word.len() < width) {
                Some(last) => last.extend([" ", word]),
                None => lines.push(word.into()),
            }
        }
    }
    let boxed: String = lines.iter().map(|line| format!("\x1b[31m│\x1b[0m \x1b[0m{line}\n")).collect();
    format!("\x1b[31m╷\x1b[0m\n{boxed}\x1b[31m╵\x1b[0m\n")
}

fn failed(command: &str, width: usize) -> String {
    diagnostic(&format!("Error running command '{command}': exit status 1. Output: failed"), width)
}

fn in_body(text: &str) -> String {
    call("PUT /things/a", &serde_json::json!({ "data": text }).to_string(), 200, "{}")
}

/// The outputs that hold five characters in a row of `secret`.
fn leaks(text: &str, secret: &str, is_marked: bool) -> Vec<&'static str> {
    let is_own = |piece: &&[u8]| {
        text.as_bytes().windows(5).filter(|other| other == piece).count()
            <= text.matches(secret).count().max(1)
    };
    let pieces: Vec<_> = secret.as_bytes().windows(5).filter(is_own).map(String::from_utf8_lossy).collect();
    let outputs = if is_marked { outputs(&open(text)) } else { shared_outputs(&open(text)) };
    let mut names: Vec<_> = outputs
        .into_iter()
        .filter(|(_, output)| pieces.iter().any(|piece| output.contains(&**piece)))
        .map(|(name, _)| name)
        .collect();
    names.dedup();
    names
}

fn assert_hidden(section: &str, secrets: &[&str], forms: &[fn(&str) -> String]) {
    let mut wrong = String::new();
    for place in places(section) {
        for secret in secrets {
            for (number, form) in forms.iter().enumerate() {
                let names = leaks(
                    &form(&place.replace('§', secret)),
                    secret,
                    !["[near]", "[anywhere]"].contains(&section),
                );
                if !names.is_empty() {
                    wrong += &format!("{place:?} with {secret} in form {number}: {names:?}\n");
                }
            }
        }
    }
    assert!(wrong.is_empty(), "\n{wrong}");
}

#[test]
fn commands_lose_their_secrets() {
    let forms = [
        |command: &str| failed(command, 76),
        |command: &str| failed(command, 30),
        |command: &str| in_body(&format!("#!/bin/sh\n{command}\nexit\n")),
    ];
    assert_hidden("[commands]", &[MEMORABLE[0], MEMORABLE[1], GENERATED[1]], &forms);
}

#[test]
fn marked_secrets_go_from_every_output() {
    assert_hidden(
        "[text]",
        &[MEMORABLE[0], GENERATED[0], GENERATED[1]],
        &[|text| format!("{PLUGIN}Sent:\n{text}\n"), in_body],
    );
}

#[test]
fn generated_strings_go_from_exports_wherever_they_are() {
    assert_hidden("[anywhere]", &GENERATED, &[relayed, in_body]);
}

#[test]
fn chosen_passwords_go_from_exports_wherever_they_are() {
    assert_hidden("[anywhere]", &CHOSEN, &[relayed, in_body]);
}

#[test]
fn even_a_plain_word_goes_from_exports_near_a_cue() {
    let secrets = [&PLAIN[..], &CHOSEN[..3], &GENERATED[..1]].concat();
    assert_hidden("[near]", &secrets, &[|text| format!("{PLUGIN}Sent:\n{text}\n"), in_body]);
}

#[test]
fn a_suppressed_command_loses_all_its_arguments() {
    let notice = "terraform_data.a (local-exec): (output suppressed due to sensitive value in config)\n";
    for width in [24, 40, 76] {
        let error = failed("./bootstrap.sh --tenant northern sunshine ok", width);
        for word in ["northern", "sunshine"] {
            assert_eq!(leaks(&format!("{notice}{error}"), word, true), [""; 0], "{word} at {width}");
        }
        assert!(redacted(&open(&format!("{notice}{error}"))).contains("./bootstrap.sh"));
        assert!(redacted(&open(&format!("{}{error}", notice.replace(".a", ".b")))).contains("sunshine"));
    }
}

const NAMES: [&str; 12] = [
    "password",
    "admin_password",
    "DB_PASSWD",
    "passphrase",
    "client_secret",
    "secretKey",
    "api_key",
    "access_token",
    "db_pwd",
    "private_key",
    "psk",
    "TF_VAR_x",
];
/// A name for each stem in `detect/names.rs`.
const EVERY_NAME: &str = "password passwd passphrase passcode storepass keypass requirepass sshpass masterauth \
    bindpw rootpw mnemonic access_code recovery_code activation_code card_pin db_pass pwd db_pw private_key \
    secret_key access_key api_key auth_key shared_key key_string psk key client_secret token jwt assertion \
    session_id credential creds signature sig authorization authentication auth cookie plaintext user_data \
    custom_data kube_config dockerconfigjson webhook_url webhook_uri webhook sensitive snmp_community pat sas \
    bearer totp otp hmac salt pepper seed pfx pkcs12 keystore keytab vendor_api";
const SYNTAXES: [&str; 9] = [
    "the call with N=V failed",
    "the call with N = \"V\" failed",
    "the call with {\"N\": \"V\"} failed",
    "the call with N: 'V' failed",
    "Error running command 'tool --N=V --force': exit status 1",
    "Error running command 'tool --N V --force': exit status 1",
    "N: V",
    "Server=a;N=V;Encrypt=True",
    "so var.N is \"V\" here",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(12), failure_persistence: None, ..ProptestConfig::default() })]

    /// The alphabet is `random_password`'s.
    #[test]
    fn a_generated_password_goes_under_any_name_in_any_syntax_at_any_width(
        password in r"[A-Za-z0-9!@#$%&*()_=+\[\]{}<>:?-]{12,40}".no_shrink(),
        name in prop::sample::select(&NAMES[..]),
        syntax in prop::sample::select(&SYNTAXES[..]),
        width in 10..100usize,
    ) {
        prop_assume!(name != "TF_VAR_x" || !syntax.contains("N V") && !syntax.contains(" is "));
        let parts: Vec<_> = syntax.split('V').map(|part| part.replace('N', name)).collect();
        let text = diagnostic(&parts.join(&password), width);
        prop_assert_eq!(leaks(&text, &password, true), [""; 0], "{}", text);
    }

    #[test]
    fn a_password_that_a_fixed_column_cuts_goes_from_exports(password in "[A-Za-z0-9]{16,40}".no_shrink(), column in 60..120usize, lead in 0..60usize) {
        let line = format!("{PLUGIN}{} password={password} {}", "a".repeat(lead), "b ".repeat(90));
        let rows: Vec<_> = line.as_bytes().chunks(column).map(String::from_utf8_lossy).collect();
        prop_assert_eq!(leaks(&(rows.join("\n") + "\n"), &password, false), [""; 0]);
    }
}

#[test]
fn a_generated_password_goes_under_every_listed_name_in_every_syntax() {
    let source = include_str!("../../src/secrets/detect/names.rs").lines();
    let stems: Vec<_> =
        source.filter_map(|line| line.trim().strip_prefix("(\"")?.split_once("\", Kind::")).collect();
    assert!(stems.len() > 60);
    for (stem, _) in stems {
        assert!(EVERY_NAME.split(' ').any(|name| name.replace('_', "").contains(stem)), "no name has {stem}");
    }
    let (mut runner, mut wrong) = (TestRunner::deterministic(), String::new());
    let cases = (r"[A-Za-z0-9!@#$%&*()_=+\[\]{}<>:?-]{12,40}", 10..100usize);
    for (name, syntax) in EVERY_NAME.split(' ').flat_map(|name| SYNTAXES.map(|syntax| (name, syntax))) {
        let (password, width) = cases.new_tree(&mut runner).unwrap().current();
        let parts: Vec<_> = syntax.split('V').map(|part| part.replace('N', name)).collect();
        if !leaks(&diagnostic(&parts.join(&password), width), &password, false).is_empty() {
            wrong += &format!("{} at {width}\n", parts.join(&password));
        }
    }
    assert!(wrong.is_empty(), "\n{wrong}");
}

#[test]
fn passwords_that_share_a_prefix_are_all_hidden_where_they_recur() {
    for prefix in ["Correct-Horse-Battery-", "Sup3r$ecretValue!"] {
        let text: String = (0..400)
            .map(|number| format!("password={prefix}{number:03}\nsent {prefix}{number:03} again\n"))
            .collect();
        assert!(!redacted(&open(&relayed(&text))).contains(prefix));
    }
}

#[test]
fn a_secret_in_appended_utf16_does_not_pass() {
    let utf16: String = "\u{feff}password=Winterjacket7\r\nmore words\r\n"
        .chars()
        .flat_map(|letter| [letter, '\0'])
        .collect();
    let text = redacted(&open(&format!("{}{utf16}", relayed(&"fine\n".repeat(200)))));
    assert!(!text.replace('\0', "").contains("Winterjacket7") && text.contains("more words"), "{text:?}");
}

#[test]
fn random_strings_get_numbers_and_ids_stay() {
    let (first, second, id) = ("Qm2Zk4Lp0Vb6Nc8Hs1Jt", "Rw3Ye2Ud7x9Qm2Zk4Lp0", "0oa1b2c3d4e5f6g7h8i9");
    let kept = format!(
        "see {id} id={id} GET /v1/apps/Zk4Lp0Vb6Nc8Hs1Jt5Rw vpc-0a1b2c3d4e5f67890 getting token: AADSTS7000215: no\n\
         etag=\"Hs1Jt5Rw3Ye2Ud7x9Qm2\" RequestID: 7QW2ZK4LP0VB6NC8 h1:Vb6Nc8Hs1Jt5Rw3Ye2Ud7x9Qm2Zk4Lp0+Vb6Nc8Hs1J=\n\
         must match ^[a-zA-Z0-9_-]{{1,64}}$ Standard_D2s_v3 d1x7k2m9q4w8e1r5.cloudfront.net"
    );
    let text = redacted(&open(&relayed(&format!("a {first} b {second} c {first}\n{kept}"))));
    assert_eq!(
        text,
        format!("{BANNER}{}", relayed(&format!("a REDACTED-1 b REDACTED-2 c REDACTED-1\n{kept}")))
    );
}

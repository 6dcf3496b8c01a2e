//! A token of each vendor's form, with nothing around it to mark it.

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::*;

fn token(form: &str, chance: &mut TestRng) -> String {
    const CHARACTERS: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
    let mut token = String::new();
    for (number, part) in form.split(['{', '}']).enumerate() {
        if number % 2 == 0 {
            token += part;
            continue;
        }
        let alphabet = match &part[..1] {
            "a" => CHARACTERS,
            "A" => &CHARACTERS[26..],
            "l" => &CHARACTERS[..52],
            "d" => &CHARACTERS[52..],
            _ => "0123456789abcdef",
        };
        let letter = |_| char::from(alphabet.as_bytes()[chance.next_u32() as usize % alphabet.len()]);
        token.extend((0..part[1..].parse::<usize>().unwrap()).map(letter));
    }
    token
}

#[test]
fn each_vendors_token_goes_from_every_output() {
    let mut chance = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let lines = include_str!("vendors.txt").lines().filter(|line| !line.starts_with('#'));
    let tokens: Vec<_> =
        lines.flat_map(|line| line.split(' ')).map(|form| (form, token(form, &mut chance))).collect();
    assert!(tokens.len() > 150);
    let text: String = tokens.iter().map(|(_, token)| format!("got {token} back\n")).collect();
    let body = serde_json::json!({ "note": text }).to_string();
    for text in [relayed(&text), call("PUT /things/a", &body, 200, "{}")] {
        for (name, output) in outputs(&open(&text)) {
            let is_left = |token: &str| {
                // The last characters of some forms are fixed.
                [&token[token.len() - 12..token.len() - 4], &token[token.len() / 2 + 1..][..8]]
                    .iter()
                    .any(|piece| output.contains(piece))
            };
            let left: Vec<_> =
                tokens.iter().filter(|(_, token)| is_left(token)).map(|(form, _)| form).collect();
            assert!(left.is_empty(), "{name} has {left:?}");
        }
    }
}

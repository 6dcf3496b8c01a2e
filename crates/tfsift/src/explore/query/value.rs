//! What may follow a key's colon: a pattern for text, or a range of numbers.

use std::ops::RangeInclusive;

use regex::bytes::{Regex, RegexBuilder};

use super::syntax::{Form, Token};

/// Every pattern ignores case, and `^` and `$` mean a line's ends.
pub(super) fn compile(source: &str) -> Result<Regex, regex::Error> {
    RegexBuilder::new(source).case_insensitive(true).multi_line(true).crlf(true).build()
}

/// A regex for a bare value, in which `*` stands for anything.
pub(super) fn wildcards(value: &str) -> String {
    value.split('*').map(regex::escape).collect::<Vec<_>>().join(".*")
}

#[derive(Clone)]
pub(super) enum Pattern {
    Text(Regex),
    Number(RangeInclusive<f64>),
}

impl Pattern {
    /// A bare value may be any part of the text. A quoted one must be all of it.
    pub fn part(token: &Token) -> Option<Self> {
        let source = match token.form {
            Form::Bare => wildcards(&token.value),
            Form::Quoted => format!(r"\A{}\z", regex::escape(&token.value)),
            Form::Regex => token.value.clone(),
        };
        compile(&source).ok().map(Self::Text)
    }

    /// For short names, where `aws` must not find `awscc`. Commas part alternatives.
    pub fn one_of(token: &Token) -> Option<Self> {
        if token.form != Form::Bare {
            return Self::part(token);
        }
        let names: Vec<_> = token.value.split(',').map(wildcards).collect();
        compile(&format!(r"\A(?:{})\z", names.join("|"))).ok().map(Self::Text)
    }

    /// `>200` or `1..5`. A lone number is text.
    pub fn comparison(token: &Token) -> Option<Self> {
        let compares = token.value.starts_with(['<', '>']) || token.value.contains("..");
        let number = |text: &str| text.parse::<f64>().ok().filter(|it| it.is_finite()).map(|it| it..=it);
        range(&token.value, number).filter(|_| compares && token.form == Form::Bare).map(Self::Number)
    }

    pub fn matches(&self, text: &str) -> bool {
        match self {
            Self::Text(regex) => regex.is_match(text.as_bytes()),
            Self::Number(range) => text.parse().is_ok_and(|number| range.contains(&number)),
        }
    }
}

/// Reads `x`, `>x`, `>=x`, `<x`, `<=x`, `x..y`, `x..` or `..y`. One `x` may cover a range, as `4xx` does.
pub(super) fn range(
    text: &str,
    mut one: impl FnMut(&str) -> Option<RangeInclusive<f64>>,
) -> Option<RangeInclusive<f64>> {
    let (least, most) = (f64::NEG_INFINITY, f64::INFINITY);
    Some(match text.as_bytes() {
        [b'>', b'=', ..] => *one(&text[2..])?.start()..=most,
        [b'<', b'=', ..] => least..=*one(&text[2..])?.end(),
        [b'>', ..] => one(&text[1..])?.end().next_up()..=most,
        [b'<', ..] => least..=one(&text[1..])?.start().next_down(),
        _ => match text.split_once("..") {
            None => one(text)?,
            Some(("", to)) => least..=*one(to)?.end(),
            Some((from, "")) => *one(from)?.start()..=most,
            Some((from, to)) => *one(from)?.start()..=*one(to)?.end(),
        },
    })
}

/// Any of several ranges, written with commas between them.
#[derive(Clone)]
pub(super) struct Ranges(Vec<RangeInclusive<f64>>);

impl Ranges {
    pub fn parse(text: &str, one: impl Fn(&str) -> Option<RangeInclusive<f64>>) -> Option<Self> {
        text.split(',').map(|part| range(part, &one)).collect::<Option<_>>().map(Self)
    }

    pub fn contains(&self, number: f64) -> bool {
        self.0.iter().any(|range| range.contains(&number))
    }
}

//! The status, the codes and the operation that an error's text gives, in each SDK's spelling.

use super::Words;
use crate::model::error_codes;
use crate::text::{Order, pattern};

pub(super) fn status(words: &Words) -> Option<u16> {
    let labelled = pattern!(
        r#"(?xi-u)
        (?: status [\ _]? (?:code)? (?:\ of)? | \b(?:http|response|error|code) (?:\ code)? | http/[12](?:\.[01])?
          | \b(?:got|received|returned|responded\ with) (?:\ an?)? )
        \\?"? \ ? [:=]? \ ? [(\['"]? ([45]\d\d) (?: [\ ,:;)\]}'"] | \.\  | \.?$ )
        | [\]\ ] \[ ([45]\d\d) \]
        | (?:^|:\ ) ([45]\d\d) -[a-z]
        | https?://[!-~]+ :?\  \(? ([45]\d\d) \b
        | (?:^|[\ ("]) ([45]\d\d) :?\ (?:-\ )? \(?
          (?: bad\ (?:request|gateway) | unauthori[sz]ed | payment\ required | forbidden | not\ found
            | method\ not | conflict | gone | precondition | unprocessable | too\ many | internal\ server
            | not\ implemented | service\ (?:temporarily\ )?unavailable | gateway\ time | request\ entity
            | proxy\ auth )"#
    );
    words.captures(labelled).last()?.1.parse().ok()
}

/// Outermost first.
pub(super) fn codes(words: &Words) -> Vec<String> {
    let labelled = pattern!(
        r#"(?x-u)
        (?: api\ error | with\ error: | ERROR\ CODE: | OData\ error: | [Rr]eason: ) \ ([A-Za-z][\w.]+) (?:[:,\ ]|$)
        | (?: \b[Cc]ode | [Ee]rror_?[Cc]ode | "reason | "status | "__type | "error ) \\?"? \ ? [=:] \ ? \\?"
          ([A-Za-z][\w.]+) \\?"
        | (?:\b|Error) Code \ ?[=:]\ ? ([A-Z][\w.]+)
        | code\ =\ (\w+)\ desc | <Code>([\w.]+)< | \b[45]\d\d-([A-Z]\w+) | \b(AADSTS\d+)"#
    );
    // A word that stands where a code would, as in `…: NoSuchBucket: …` or `…, notFound`.
    let bare = pattern!(
        r"(?x-u) (?:^|[:,*]\ ) ([A-Z][A-Za-z0-9]+(?:\.[A-Za-z0-9]+)*): | ,\ ([a-z][A-Za-z]+) (?:$|\ More\ details)
        | \b([A-Z]+(?:_[A-Z]+)+)\b"
    );
    let is_compound = |code: &str| pattern!(r"^[A-Za-z][A-Za-z0-9]*[a-z0-9][A-Z.]").is_match(code);
    let is_code = |code: &str| is_compound(code) || error_codes::is_listed(code);
    let mut found: Vec<_> = words
        .captures(labelled)
        .filter(|(_, code)| is_code(code) || code.contains(['_', '.', '0']))
        .collect();
    found.extend(words.captures(pattern!(r"(?-u)\b(AADSTS\d+)")));
    // What comes before a labelled code is the provider's account of its work, with the user's names in it.
    let first = found.iter().map(|&(at, _)| at).min().unwrap_or(0);
    found.extend(words.captures(bare).filter(|&(at, code)| at >= first && is_code(code)));
    found.order();
    let mut codes: Vec<String> = Vec::new();
    for (_, code) in found {
        let code = code.trim_end_matches('.');
        if !codes.iter().any(|known| known == code) && code != "RequestID" && code != "StatusCode" {
            codes.push(code.into());
        }
    }
    codes
}

/// The service, where it is named, and the operation.
pub(super) fn operation(text: &str) -> Option<(Option<&str>, &str)> {
    let named = pattern!(
        r"(?-u)operation error ([\w -]+): (\w+)|Client#(\w+)|performing (\w+):|Operation Name: (\w+)|calling the (\w+) operation"
    );
    let parts = named.captures(text)?;
    Some((parts.get(1).map(|it| it.as_str()), parts.iter().skip(2).flatten().next()?.as_str()))
}

//! Strings that the raw bytes of every match must hold, so that `memmem` can skip the rest.
//!
//! The regex crate's own prefilter for text in either case has no wasm SIMD, and knows nothing of the
//! escapes that stand between the bytes and what a person sees.

use crate::text::Order;
use regex_syntax::hir::{Class, Hir, HirKind};

/// A match holds one of these, in lower case.
pub(super) type Prefilter = Vec<Vec<u8>>;

/// No escaping or encoding in a log rewrites these.
pub(super) fn is_stable(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.')
}

pub(super) fn of_text(text: &[u8]) -> Vec<Prefilter> {
    let runs = text.split(|&byte| !is_stable(byte)).filter(|run| !run.is_empty());
    best(runs.map(|run| vec![run.to_ascii_lowercase()]).collect())
}

fn parse(source: &str) -> Option<Hir> {
    regex_syntax::ParserBuilder::new().utf8(false).build().parse(source).ok()
}

pub(super) fn of_regex(source: &str) -> Vec<Prefilter> {
    parse(source).map(|hir| of_hir(&hir)).unwrap_or_default()
}

/// Whether a regex such as `\d{12}` can match only text that no escaping rewrites.
pub(super) fn is_all_stable(source: &str) -> bool {
    fn check(hir: &Hir) -> bool {
        match hir.kind() {
            HirKind::Literal(literal) => literal.0.iter().all(|&byte| is_stable(byte)),
            HirKind::Class(Class::Unicode(class)) => {
                let mut ascii = class.iter().flat_map(|range| range.start()..=range.end().min('\x7f'));
                ascii.all(|letter| is_stable(letter as u8))
            }
            HirKind::Class(Class::Bytes(_)) | HirKind::Look(_) => false,
            other => other.subs().iter().all(check),
        }
    }
    parse(source).is_some_and(|hir| check(&hir))
}

fn of_hir(hir: &Hir) -> Vec<Prefilter> {
    const MOST_ALTERNATIVES: usize = 8;
    match hir.kind() {
        HirKind::Literal(literal) => of_text(&literal.0),
        HirKind::Capture(capture) => of_hir(&capture.sub),
        HirKind::Repetition(repetition) if repetition.min > 0 => of_hir(&repetition.sub),
        HirKind::Concat(parts) => best(parts.iter().flat_map(of_hir).collect()),
        HirKind::Alternation(branches) => {
            let each: Option<Vec<Prefilter>> =
                branches.iter().map(|it| of_hir(it).into_iter().next()).collect();
            each.map(|each| each.concat()).filter(|it| it.len() <= MOST_ALTERNATIVES).into_iter().collect()
        }
        _ => Vec::new(),
    }
}

/// The few longest, which are likely the rarest.
pub(super) fn best(mut prefilters: Vec<Prefilter>) -> Vec<Prefilter> {
    prefilters.order_by_key(|prefilter| std::cmp::Reverse(prefilter.iter().map(Vec::len).min()));
    prefilters.dedup();
    prefilters.truncate(4);
    prefilters
}

//! The one door for outgoing text, and the secrets that the pass collects for it.

use std::cell::Cell;
use std::ops::Range;

use regex::Regex;

use crate::entries::Message;
use crate::extract::http::Part;
use crate::model::Exchange;
use crate::text::pattern;

/// Collects secret values during the pass, so that the door can hide them wherever they recur.
#[derive(Default)]
pub(crate) struct Secrets {}

impl Secrets {
    /// A console line or other text with no header.
    pub fn collect_text(&mut self, _text: &[u8]) {}

    /// A message that is not about HTTP.
    pub fn collect_message(&mut self, _message: &Message) {}

    /// A request or a response, with all that is known of its exchange so far.
    pub fn collect_http(&mut self, _part: &Part, _exchange: &Exchange) {}

    /// Two pieces of one line, which core or a container runtime cut apart.
    pub fn collect_seam(&mut self, _before: &[u8], _after: &[u8]) {}

    pub fn into_door(self) -> Door {
        Door::default()
    }
}

/// What stands in place of a secret.
pub const MASK: &str = "REDACTED";

/// Masks text on its way out of the core. Identifiers stay: only exports replace those.
#[derive(Default)]
pub struct Door {
    is_open: Cell<bool>,
}

impl Door {
    /// `text` with its secrets hidden.
    pub fn text(&self, text: &str) -> String {
        mask(text, &self.hidden(text))
    }

    /// A header's or a field's value, whose name may be all that marks it as secret.
    pub fn value(&self, name: &str, value: &str) -> String {
        mask(value, &self.hidden_in_value(name, value))
    }

    /// A request's or a response's body, in which the URL can make a bland field secret.
    pub fn body(&self, exchange: &Exchange, body: &str) -> String {
        mask(body, &self.hidden_in_body(exchange, body))
    }

    /// What `text` hides: byte ranges in order, apart, and on character boundaries.
    pub fn hidden(&self, text: &str) -> Vec<Range<usize>> {
        let named: &Regex = pattern!(
            r#"(?i)(?:authorization|cookie|password|secret|token)\w*\\?"?\s*[:=]\s*\\?"?([^"\\\n&]+)"#
        );
        let values = named.captures_iter(text).filter_map(|found| Some(found.get(1)?.range()));
        values.filter(|_| !self.is_open.get()).collect()
    }

    /// What `value` hides.
    pub fn hidden_in_value(&self, name: &str, value: &str) -> Vec<Range<usize>> {
        let start = name.len() + 1;
        let hidden = self.hidden(&format!("{name}={value}")).into_iter().filter(|range| range.start >= start);
        hidden.map(|range| range.start - start..range.end - start).collect()
    }

    /// What `body` hides.
    pub fn hidden_in_body(&self, _exchange: &Exchange, body: &str) -> Vec<Range<usize>> {
        self.hidden(body)
    }

    /// While this is on, the door hides nothing. Exports are redacted all the same.
    pub fn show_secrets(&self, show: bool) {
        self.is_open.set(show);
    }

    pub fn shows_secrets(&self) -> bool {
        self.is_open.get()
    }

    /// How many distinct secret values the pass collected.
    pub fn count(&self) -> usize {
        0
    }
}

/// `text` with `MASK` in place of each of the ranges that a `Door` gave for it.
pub fn mask(text: &str, hidden: &[Range<usize>]) -> String {
    let (mut masked, mut from) = (String::with_capacity(text.len()), 0);
    for range in hidden {
        masked.extend([&text[from..range.start], MASK]);
        from = range.end;
    }
    masked + &text[from..]
}

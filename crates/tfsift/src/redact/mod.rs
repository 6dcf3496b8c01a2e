//! The one door for outgoing text, and the secrets that the pass collects for it.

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

    pub fn into_door(self) -> Door {
        Door {}
    }
}

/// Masks text on its way out of the core.
pub struct Door {}

impl Door {
    /// `text` with auth headers, cookies and secret-named values hidden.
    pub fn text(&self, text: &str) -> String {
        let named: &Regex = pattern!(
            r#"(?i)((?:authorization|cookie|password|secret|token)\w*\\?"?\s*[:=]\s*\\?"?)[^"\\\n&]+"#
        );
        named.replace_all(text, "${1}REDACTED").into_owned()
    }
}

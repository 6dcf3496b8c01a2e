//! The values of a Kubernetes Secret, in YAML, JSON or Go's own printing.

use std::ops::Range;

use bstr::ByteSlice;

use super::names::is_name_byte;
use super::stores::CERTAIN;
use super::{Search, value};
use crate::secrets::escape;
use crate::text::Scan;

impl Search<'_> {
    /// Takes the values under `data` and `stringData` in the YAML document around `at`.
    pub(super) fn manifest(&mut self, at: usize) {
        const DISTANCE: usize = 16 << 10;
        let text = self.text.head(at + DISTANCE);
        if at < self.kubernetes_until || !value::ends_line(text, at + "kind: Secret".len()) {
            return;
        }
        let from = at.saturating_sub(DISTANCE).max(self.kubernetes_until);
        let from = ["---", "apiVersion:"]
            .iter()
            .filter_map(|start| text[from..at].rfind(start))
            .max()
            .map_or(at, |start| from + start);
        let mut data_indent = None;
        for line in escape::lines(text, from..text.len()).filter(|line| !line.is_empty()) {
            let said = text[line.clone()].trim_ascii_start();
            let indent = line.len() - said.len();
            if line.start > at && said.starts_with_any(&["---", "apiVersion:", "kind:"]) {
                break;
            }
            self.kubernetes_until = line.end;
            if data_indent.is_none_or(|data| indent <= data) {
                data_indent = said.starts_with_any(&["data:", "stringData:"]).then_some(indent);
                continue;
            }
            // A quote that opens no value ends the string that the document is in.
            let rest = said.cut(": ").map_or(said, |(_, value)| value);
            let start = line.end - rest.len();
            let bare = rest.split_str("\"").next().unwrap_or(rest).trim_end_with(|letter| letter == '\\');
            let value = value::quoted(text, start).map_or(start..start + bare.len(), |string| string.inside);
            if !bare.starts_with_any(&["|", ">"]) {
                self.take(value, CERTAIN, Some(line.start + indent));
            }
            if bare.len() < rest.len() && !bare.is_empty() {
                break;
            }
        }
    }

    pub(super) fn kubernetes_near(&mut self, at: usize) {
        const DISTANCE: usize = 1 << 16;
        if at < self.kubernetes_until {
            return;
        }
        let text = self.within_reach(at).head(at + DISTANCE);
        let from = at.saturating_sub(DISTANCE).max(self.kubernetes_until);
        let line_start = memchr::memrchr(b'\n', &text[from..at]).map(|found| from + found);
        let from = line_start.filter(|_| self.reach == super::Reach::Line).unwrap_or(from);
        self.kubernetes_until = text.len();
        if ["\"Secret\"", "\"Secret\\", "v1.Secret{"].iter().any(|kind| text[from..].contains_str(kind)) {
            self.kubernetes(from..text.len());
        }
    }

    pub(super) fn kubernetes(&mut self, range: Range<usize>) {
        let (text, walked_until) = (self.text, std::mem::take(&mut self.walked_until));
        let within = &text[range.clone()];
        let mut names: Vec<_> = within.find_iter("data").chain(within.find_iter("Data")).collect();
        names.sort_unstable();
        for found in names {
            let name = escape::word(text, range.start + found, 12, is_name_byte);
            if text[name.clone()].eq_ignore_ascii_case(b"data")
                && let Some(separator) = value::separator(text, name.end)
            {
                self.object(separator.end, |_| true);
            }
        }
        self.walked_until = walked_until;
    }
}

//! Files that do not hold the log one line to a line: CSV and JSON exports, and wrapped text.
//!
//! The layout is told from a sample of the file's start, and the log is then written out as plain text.
//! Every later step sees only that text, so redaction needs no knowledge of a layout's quoting.

mod backwards;
mod cell;
mod columns;
mod json;
mod json_walk;
mod lines;
mod parts;
mod quoted;
mod rows;
mod table;
mod terragrunt;
mod time;
mod wraps;

use std::io::{self, BufRead, Write};

use crate::read::notice::FormNotice;

pub(crate) const SAMPLE_BYTES: usize = 1 << 20;

#[derive(Clone)]
pub(crate) enum Layout {
    /// One line to a line, though perhaps damaged in a way that cannot be undone.
    Lines(Option<FormNotice>),
    Table(table::Table),
    Json(json::Export),
    Quoted(quoted::QuotedField),
    Terragrunt(terragrunt::Records),
    Wrapped(wraps::Width),
    Parts,
    Backwards,
}

impl Layout {
    /// `sample` is the first `SAMPLE_BYTES` of the text, or all of it.
    pub fn detect(sample: &[u8]) -> Self {
        let sample = lines::Sample::new(sample, sample.len() >= SAMPLE_BYTES);
        if parts::detect(sample) {
            return Self::Parts;
        }
        if let Some(records) = terragrunt::Records::detect(sample) {
            return Self::Terragrunt(records);
        }
        if let Some(export) = json::Export::detect(sample) {
            return Self::Json(export);
        }
        if let Some(table) = table::Table::detect(sample) {
            return Self::Table(table);
        }
        if let Some(field) = quoted::QuotedField::detect(sample) {
            return Self::Quoted(field);
        }
        if backwards::detect(sample) {
            return Self::Backwards;
        }
        match wraps::detect(sample) {
            Some(wraps::Damage::Joinable(width)) => Self::Wrapped(width),
            Some(wraps::Damage::Lost(notice)) => Self::Lines(Some(notice)),
            None => Self::Lines(None),
        }
    }

    /// Writes the log in `file` to `log`. What was written before an error stays valid.
    pub fn extract(
        &self,
        file: &mut dyn BufRead,
        log: &mut dyn Write,
        notices: &mut Vec<FormNotice>,
    ) -> io::Result<()> {
        if !matches!(self, Self::Lines(_)) && file.fill_buf()?.starts_with(lines::BYTE_ORDER_MARK) {
            file.consume(lines::BYTE_ORDER_MARK.len());
        }
        match self {
            Self::Lines(notice) => {
                notices.extend(notice.clone());
                io::copy(file, log).map(drop)
            }
            Self::Table(table) => table.extract(file, log, notices),
            Self::Json(export) => export.extract(file, log, notices),
            Self::Quoted(field) => field.extract(file, log, notices),
            Self::Terragrunt(records) => {
                notices.push(FormNotice::TerragruntJson);
                records.extract(file, log)
            }
            Self::Parts => {
                notices.push(FormNotice::PartsJoined);
                parts::join(file, log)
            }
            Self::Backwards => {
                notices.push(FormNotice::Reversed);
                backwards::reverse(file, log)
            }
            Self::Wrapped(width) => {
                notices.push(FormNotice::WrapsJoined(width.columns));
                width.join(file, log)
            }
        }
    }
}

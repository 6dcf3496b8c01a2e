//! CSV and TSV exports.

use std::borrow::Cow;
use std::io::{self, BufRead, Read, Write};

use bstr::ByteSlice;
use csv::ByteRecord;
use serde_json::Value;

use super::cell;
use super::columns::Columns;
use super::lines::Sample;
use super::rows::Rows;
use crate::read::entries::recognise;
use crate::read::notice::{ExportFormat, FormNotice};

const DELIMITERS: [u8; 3] = [b',', b';', b'\t'];
/// A spreadsheet may have a title above its table.
const MOST_TITLE_ROWS: usize = 5;
const SAMPLED_ROWS: usize = 5000;

#[derive(Clone)]
pub(crate) struct Table {
    delimiter: u8,
    width: usize,
    names: Option<ByteRecord>,
    columns: Columns,
}

fn reader<R: Read>(file: R, delimiter: u8) -> csv::Reader<R> {
    csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(file)
}

impl Table {
    /// Prefers the delimiter that gives most columns, since any of them gives one.
    pub(super) fn detect(sample: Sample) -> Option<Self> {
        DELIMITERS.into_iter().filter_map(|it| Self::detect_with(sample, it)).max_by_key(|table| table.width)
    }

    fn detect_with(sample: Sample, delimiter: u8) -> Option<Self> {
        let mut rows = rows_of_one_width(sample, delimiter)?;
        let width = rows[0].len();
        let title_count = rows.iter().take(MOST_TITLE_ROWS).position(is_header);
        let names = title_count.and_then(|count| rows.drain(..=count).next_back());
        if width == 1 && !is_quoted(sample, &rows, 0) {
            return None;
        }
        let records: Vec<Value> =
            rows.iter().map(|row| row.iter().map(|it| it.to_str_lossy()).collect()).collect();
        let name_of = |keys: &cell::Keys| {
            Some(names.as_ref().filter(|_| sample.is_partial)?[position(keys)].to_str_lossy().into())
        };
        let mut columns = Columns::choose(&records, name_of)?;
        columns.log.truncate(1);
        let column = position(&columns.log[0]);
        let is_between_others = column > 0 && column + 1 < width;
        // Otherwise it is a plain log, or one behind a prefix that happens to hold the delimiter.
        let is_table = width > 1 && names.is_some() || is_between_others || is_quoted(sample, &rows, column);
        is_table.then_some(Self { delimiter, width, names, columns })
    }

    pub(super) fn extract(
        &self,
        file: &mut dyn BufRead,
        log: &mut dyn Write,
        notices: &mut Vec<FormNotice>,
    ) -> io::Result<()> {
        let mut rows = Rows::new(&self.columns, log);
        let read = self.read_rows(file, &mut rows);
        let name = self.names.as_ref().and_then(|names| names[position(&self.columns.log[0])].to_str().ok());
        rows.finish(ExportFormat::Csv, name, notices)?;
        read
    }

    fn read_rows(&self, file: &mut dyn BufRead, rows: &mut Rows) -> io::Result<()> {
        let (mut reader, mut row) = (reader(file, self.delimiter), ByteRecord::new());
        let time_column = self.columns.time.as_ref().filter(|_| rows.wants_times());
        while reader.read_byte_record(&mut row).map_err(into_io_error)? {
            if row.len() != self.width {
                rows.add_other(&bstr::join([self.delimiter], &row))?;
            } else if self.names.as_ref() != Some(&row) {
                let time = time_column.map(|keys| value(&row, keys));
                rows.add(&value(&row, &self.columns.log[0]), time.as_ref().and_then(|it| it.to_str().ok()))?;
            }
        }
        Ok(())
    }
}

fn into_io_error(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        _ => io::ErrorKind::InvalidData.into(),
    }
}

/// The sample's rows, if all after the titles have one width. A plain log fails this within a few lines.
fn rows_of_one_width(sample: Sample, delimiter: u8) -> Option<Vec<ByteRecord>> {
    let mut reader = reader(sample.bytes, delimiter);
    let mut rows: Vec<ByteRecord> = Vec::new();
    for number in 0..SAMPLED_ROWS {
        let mut row = ByteRecord::new();
        if !reader.read_byte_record(&mut row).ok()? {
            break;
        }
        let is_last = reader.position().byte() >= sample.bytes.trim_ascii_end().len() as u64;
        let has_other_width = rows.first().is_some_and(|first| first.len() != row.len());
        if is_last && (sample.is_partial || has_other_width && rows.len() > 1) {
            break;
        }
        if has_other_width {
            let is_log_line = |row: &ByteRecord| row.iter().any(recognise::has_terraform_phrase);
            if number > MOST_TITLE_ROWS || rows.iter().any(is_log_line) {
                return None;
            }
            rows.clear();
        }
        // One column is a table only if its cells are quoted, so a log with no delimiter need not be read on.
        if number == MOST_TITLE_ROWS + 1 && row.len() == 1 && !has_line_in_quotes(sample) {
            return None;
        }
        rows.push(row);
    }
    (rows.len() > 1).then_some(rows)
}

fn has_line_in_quotes(sample: Sample) -> bool {
    sample.bytes.starts_with(b"\"") || sample.bytes.contains_str("\n\"")
}

fn is_header(row: &ByteRecord) -> bool {
    let is_name = |name: &[u8]| {
        name.len() <= 64
            && name.first().is_some_and(|first| {
                first.is_ascii_alphabetic() || b"@_".contains(first) || !first.is_ascii()
            })
            && name.find_byteset(":={\n").is_none()
            && !recognise::has_terraform_phrase(name)
    };
    row.iter().all(is_name)
}

/// Whether the file has one of the log's lines in CSV's quotes, which no plain log has.
fn is_quoted(sample: Sample, rows: &[ByteRecord], column: usize) -> bool {
    const TRIES: usize = 5;
    let lines = || rows.iter().map(|row| &row[column]).filter(|cell| recognise::has_terraform_phrase(cell));
    // Some programs quote every cell, and others only those that need it.
    let likely =
        lines().take(TRIES).chain(lines().filter(|cell| cell.find_byteset("\",;").is_some()).take(TRIES));
    likely
        .map(|cell| [b"\"", &cell.replace("\"", "\"\"")[..], b"\""].concat())
        .any(|quoted| sample.bytes.contains_str(quoted))
}

fn position(keys: &cell::Keys) -> usize {
    keys[0].parse().expect("a row's first key is a position")
}

fn value<'a>(row: &'a ByteRecord, keys: &cell::Keys) -> Cow<'a, [u8]> {
    let bytes = &row[position(keys)];
    let text = bytes.to_str().ok().filter(|_| keys.len() > 1);
    match text.and_then(|text| cell::get_within(text, &keys[1..])) {
        Some(Cow::Owned(inner)) => inner.into_bytes().into(),
        _ => bytes.into(),
    }
}

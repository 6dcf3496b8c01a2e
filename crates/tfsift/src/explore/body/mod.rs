//! A request's or a response's body as flat lines that a list can show a window of, and diffs of two.

mod diff;
mod form;
mod json;
mod layout;
mod leaves;
mod reorder;
mod volatile;
mod xml;

use std::ops::Range;

pub use diff::{Change, Diff, DiffRow, Purpose};
pub use leaves::Field;
pub(crate) use volatile::stable;

use crate::explore::query::Query;
use crate::model::{Exchange, HttpMessage};
use crate::secrets::Masker;
use layout::Layout;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Format {
    #[default]
    Empty,
    Json,
    Xml,
    Form,
    Text,
    /// It has no lines: a hex dump would show secrets that the masker cannot see.
    Binary,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum TokenKind {
    /// A JSON key with its quotes, an XML element's name, or a form field's.
    Key,
    String,
    Number,
    /// `true`, `false` or `null`.
    Literal,
    Punctuation,
    /// All of an XML element's attributes.
    Attributes,
    /// An XML comment or declaration, or a closing tag's name.
    Aside,
    Text,
}

#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Token {
    pub kind: TokenKind,
    pub text: String,
    /// It is a mask, and `Body::secret` gives what it hides.
    pub secret: Option<u32>,
    pub is_match: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Line {
    pub depth: u16,
    /// If it opens an object, an array or an element: the last line of that.
    pub fold_end: Option<u32>,
    pub tokens: Vec<Token>,
}

/// A body, masked and laid out in its own order. One that is cut short is laid out as far as it goes.
#[derive(Clone, Default)]
pub struct Body {
    pub format: Format,
    /// In bytes, as logged.
    pub size: usize,
    /// Every line, without indentation.
    text: String,
    rows: Vec<Row>,
    pieces: Vec<Piece>,
    secrets: Vec<String>,
}

#[derive(Clone, Copy)]
struct Row {
    first_piece: u32,
    fold_end: Option<u32>,
    depth: u16,
    /// It is more of the row before, which grew too long to draw.
    is_continued: bool,
}

#[derive(Clone, Copy)]
struct Piece {
    start: u32,
    end: u32,
    secret: Option<u32>,
    kind: TokenKind,
}

impl Body {
    pub fn of(masker: &Masker, exchange: &Exchange, message: &HttpMessage) -> Self {
        Self::masked_by(message, |text| masker.hidden_in_body(exchange, text))
    }

    /// `hide` is given the body as logged, since laying it out could part a secret from its name.
    pub(crate) fn masked_by(message: &HttpMessage, hide: impl FnOnce(&str) -> Vec<Range<usize>>) -> Self {
        let text = String::from_utf8_lossy(&message.body);
        let (format, size) = (format_of(&text, message.header("content-type")), message.body.len());
        if matches!(format, Format::Empty | Format::Binary) {
            return Self { format, size, ..Self::default() };
        }
        let hidden = hide(&text);
        let mut layout = Layout::new(&text, &hidden);
        match format {
            Format::Json => json::lay_out(&mut layout),
            Format::Xml => xml::lay_out(&mut layout),
            Format::Form => form::lay_out(&mut layout),
            _ => layout.lines(0..text.trim_end().len(), TokenKind::Text),
        }
        Self { format, size, ..layout.finish() }
    }

    pub fn line_count(&self) -> usize {
        self.rows.len()
    }

    /// Panics unless `number` is below `line_count`. `matches` are those that `find` gave, or none.
    pub fn line(&self, number: usize, matches: &[Range<usize>]) -> Line {
        let mut tokens = Vec::new();
        for piece in self.pieces_of(number) {
            let (mut at, end) = (piece.start as usize, piece.end as usize);
            while at < end {
                let next =
                    matches.get(matches.partition_point(|it| it.end <= at)).filter(|it| it.start < end);
                let (until, is_match) = match next {
                    _ if piece.secret.is_some() => (end, next.is_some()),
                    Some(next) if next.start <= at => (next.end.min(end), true),
                    Some(next) => (next.start, false),
                    None => (end, false),
                };
                let text = self.text[at..until].into();
                tokens.push(Token { kind: piece.kind, text, secret: piece.secret, is_match });
                at = until;
            }
        }
        Line { depth: self.rows[number].depth, fold_end: self.rows[number].fold_end, tokens }
    }

    /// The lines on show while those that pass `is_folded` are folded. A fold hides its closing line too.
    pub fn visible_lines(&self, is_folded: impl Fn(u32) -> bool) -> Vec<u32> {
        let next = |&line: &u32| {
            Some(self.rows.get(line as usize)?.fold_end.filter(|_| is_folded(line)).unwrap_or(line) + 1)
        };
        std::iter::successors(Some(0), next).take_while(|&line| (line as usize) < self.rows.len()).collect()
    }

    /// The lines that fold `line` away, innermost first.
    pub fn folds_around(&self, line: u32) -> impl Iterator<Item = u32> {
        (0..line).rev().filter(move |&it| self.rows[it as usize].fold_end.is_some_and(|end| end >= line))
    }

    /// Every match of the query's words, in order. One inside a secret is that secret's mask.
    pub fn find(&self, query: &Query) -> Vec<Range<usize>> {
        let holds_match = |secret: u32| !query.highlights(&self.secrets[secret as usize]).is_empty();
        let masks = self.pieces.iter().filter(|piece| piece.secret.is_some_and(holds_match));
        let masks = masks.map(|piece| piece.start as usize..piece.end as usize);
        crate::explore::query::merged(query.highlights(&self.text).into_iter().chain(masks).collect())
    }

    /// The line on which a match begins.
    pub fn line_of(&self, found: &Range<usize>) -> u32 {
        let is_before = |row: &Row| self.pieces[row.first_piece as usize].start as usize <= found.start;
        self.rows.partition_point(is_before).saturating_sub(1) as u32
    }

    /// The **unmasked** value behind a token's mask.
    pub fn secret(&self, secret: u32) -> Option<&str> {
        self.secrets.get(secret as usize).map(String::as_str)
    }

    /// The whole body, masked and indented, to copy.
    pub fn pretty(&self) -> String {
        const DEEPEST_INDENT: u16 = 64;
        let mut pretty = String::new();
        for (number, row) in self.rows.iter().enumerate() {
            if number > 0 && !row.is_continued {
                pretty.push('\n');
                pretty.extend((0..row.depth.min(DEEPEST_INDENT)).map(|_| "  "));
            }
            pretty.extend(self.pieces_of(number).iter().map(|piece| self.text_of(piece)));
        }
        pretty
    }

    fn pieces_of(&self, row: usize) -> &[Piece] {
        let end = self.rows.get(row + 1).map_or(self.pieces.len(), |next| next.first_piece as usize);
        &self.pieces[self.rows[row].first_piece as usize..end]
    }

    fn text_of(&self, piece: &Piece) -> &str {
        &self.text[piece.start as usize..piece.end as usize]
    }
}

/// By shape first: many dialects log no headers, and servers mislabel their errors.
fn format_of(text: &str, content_type: Option<&str>) -> Format {
    let text = text.trim_start_matches('\u{feff}').trim();
    let is_odd = |letter: &char| *letter == '\u{fffd}' || letter.is_control() && !letter.is_whitespace();
    let (letters, odd) =
        text.chars().take(1024).fold((0, 0), |(all, odd), it| (all + 1, odd + u32::from(is_odd(&it))));
    let starts_value = |rest: &[u8]| {
        let rest = rest.trim_ascii_start();
        rest.first().is_none_or(|it| b"{[]\"-0123456789".contains(it))
            || [&b"true"[..], b"false", b"null"].iter().any(|word| rest.starts_with(word))
    };
    match text.as_bytes() {
        [] => Format::Empty,
        _ if odd > 1 && odd * 20 > letters => Format::Binary,
        [b'{', ..] => Format::Json,
        [b'[', rest @ ..] if starts_value(rest) => Format::Json,
        [b'<', ..] => Format::Xml,
        _ if content_type.is_some_and(|it| it.contains("form-urlencoded")) || form::looks_like_one(text) => {
            Format::Form
        }
        _ => Format::Text,
    }
}

//! A body as a list of values with their paths, in an order that does not depend on the keys'.

use foldhash::HashMap;

use super::{Body, Format, TokenKind};
use crate::text::{Order, fingerprint};

/// Deeper names are left out of a path, which keeps the work linear.
const DEEPEST_PATH: usize = 24;

/// A name, empty in an array, and how many siblings had it before.
pub(super) type Step<'a> = (&'a str, u32);

pub(super) struct Leaf<'a> {
    pub path: Vec<Step<'a>>,
    /// Masked, and as written: a JSON string has its quotes.
    pub value: String,
    /// A fingerprint of what its masks hide.
    pub secrets: u64,
}

impl Leaf<'_> {
    /// `properties.rules[2].name`
    pub fn path_text(&self) -> String {
        let mut text = String::new();
        for &(name, index) in &self.path {
            text.extend([if text.is_empty() || name.is_empty() { "" } else { "." }, name]);
            if name.is_empty() || index > 0 {
                text += &format!("[{index}]");
            }
        }
        text
    }
}

/// One value of a body, masked.
pub struct Field {
    pub path: String,
    /// The last name in the path.
    pub name: String,
    /// As written: a JSON string has its quotes.
    pub value: String,
}

impl Body {
    pub fn fields(&self) -> Vec<Field> {
        let field = |leaf: Leaf| {
            let name = leaf.path.iter().map(|step| step.0).rfind(|name| !name.is_empty()).unwrap_or_default();
            Field { path: leaf.path_text(), name: name.into(), value: leaf.value }
        };
        leaves(self).into_iter().map(field).collect()
    }
}

pub(super) fn leaves(body: &Body) -> Vec<Leaf<'_>> {
    let mut leaves = Vec::new();
    let mut path: Vec<Step> = Vec::new();
    // For each depth, how often each name has occurred under the current parent.
    let mut seen: Vec<HashMap<&str, u32>> = Vec::new();
    let mut row = 0;
    while let Some(first) = body.rows.get(row) {
        let end =
            (row + 1..body.rows.len()).find(|&it| !body.rows[it].is_continued).unwrap_or(body.rows.len());
        let (mut name, mut value, mut punctuation, mut secrets) = (None, String::new(), String::new(), 0);
        for piece in (row..end).flat_map(|row| body.pieces_of(row)) {
            let text = body.text_of(piece);
            match piece.kind {
                TokenKind::Key => name = name.or(Some(text.trim_matches('"')).filter(|it| !it.is_empty())),
                TokenKind::Punctuation => punctuation += text,
                TokenKind::Aside => {}
                TokenKind::Attributes if text.trim_start().starts_with("xmlns") => {}
                _ => value += text,
            }
            secrets = piece.secret.map_or(secrets, |it| fingerprint((secrets, body.secret(it))));
        }
        let is_parent = body.rows[end - 1].fold_end.is_some();
        row = end;
        if let Some(empty) = ["{}", "[]"].into_iter().find(|it| value.is_empty() && punctuation.contains(it))
        {
            value = empty.into();
        }
        if name.is_none() && value.is_empty() && !is_parent {
            continue;
        }
        // An empty name must point at real memory: glibc is many times slower to compare a dangling one.
        let name = name.unwrap_or(&body.text[..0]);
        let depth = usize::from(first.depth).min(DEEPEST_PATH).min(path.len());
        seen.resize_with(depth + 1, HashMap::default);
        let count = seen[depth].entry(name).or_default();
        path.truncate(depth);
        path.push((name, std::mem::replace(count, *count + 1)));
        if !is_parent || !value.is_empty() {
            // The document itself has no name, and nor have the lines of a text.
            let is_nameless = body.format == Format::Text || path[0] == ("", 0);
            leaves.push(Leaf { path: path[usize::from(is_nameless)..].to_vec(), value, secrets });
        }
    }
    leaves.order_by(|a, b| a.path.cmp(&b.path));
    leaves
}

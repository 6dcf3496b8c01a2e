//! Learns an unknown prefix from the place in a line where Terraform's own text starts.
//!
//! A log can also quote such text, in a body or a script's output. So once lines are being
//! understood, a new prefix counts only if the line before had it too.

use super::console::{self, Console, Notice};
use super::{flattened, recognise};
use crate::read::lines::prefix::{self, Prefix};
use crate::read::lines::wrappers::{self, Layers, WrapperSet};
use crate::text::Scan;

/// A prefix, and enough after it to hold a phrase with a long address in front.
const SEARCHED: usize = prefix::LONGEST + 300;

/// The latest line that was known to be Terraform's.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum LastKnown {
    #[default]
    None,
    Entry,
    Console,
    /// It stood behind a learned prefix.
    Prefixed,
}

#[derive(Clone, Default)]
pub(super) struct Learner {
    last_known: LastKnown,
    /// The start of the previous line, if that was not understood.
    previous: Vec<u8>,
}

impl Learner {
    pub fn note_known(&mut self, line: LastKnown) {
        self.last_known = line;
        self.previous.clear();
    }

    /// Looks at a line that was not understood. `layers` says what came off it, which left `inside`.
    pub fn learn(&mut self, line: &[u8], inside: &[u8], layers: &Layers) -> Option<Prefix> {
        let is_form_known = match self.last_known {
            LastKnown::None => false,
            LastKnown::Prefixed => layers.prefix_end > 0,
            LastKnown::Entry | LastKnown::Console => true,
        };
        // Bodies, blocks and plans start so, and are most of the lines that come here.
        let is_quoted = inside.first().is_none_or(|first| b" \t\"{}|<".contains(first));
        if layers.captured.is_some() || is_form_known && (is_quoted || layers.own.is_some()) {
            return None;
        }
        let start = inside.head(SEARCHED);
        let is_worth_trying = match self.last_known {
            LastKnown::Entry => flattened::inner_starts(start).next().is_some(),
            _ => recognise::has_terraform_phrase(start),
        };
        let prefix = if is_worth_trying { self.shortest_prefix(line, layers.own.is_some()) } else { None };
        let prefix = prefix.filter(|prefix| !is_form_known || self.previous_has(prefix, line));
        self.previous.clear();
        self.previous.extend_from_slice(line.head(prefix::LONGEST));
        prefix
    }

    /// The framer may show one line twice, which must not confirm itself.
    fn previous_has(&self, prefix: &Prefix, line: &[u8]) -> bool {
        self.previous != line.head(prefix::LONGEST)
            && prefix.length_in(within_wrappers(&self.previous)).is_some()
    }

    /// `seems_own` says that the line looks like one of Terragrunt's own messages.
    fn shortest_prefix(&self, line: &[u8], seems_own: bool) -> Option<Prefix> {
        let text = within_wrappers(line);
        let prefix_to = |end: usize| Prefix::from_example(&text[..end], text.len() < line.len());
        let mut layers = Layers::default();
        let end = prefix::possible_ends(text).find(|&end| {
            layers.clear();
            let inside =
                wrappers::peel_all(&text[end..], WrapperSet::NONE, &mut layers, recognise::has_header);
            match console::read(inside) {
                _ if layers.captured.is_some() => true,
                _ if layers.own.is_some() => false,
                _ if layers.lifted_time.is_some() => true,
                // Other programs write `Error: ` too. Terraform leaves an empty line above it.
                Some(Console::Diagnostic) => {
                    let previous = within_wrappers(&self.previous);
                    let is_wordless = !text[..end].iter().any(u8::is_ascii_alphabetic);
                    is_wordless
                        || !previous.is_empty() && prefix_to(end).length_in(previous) == Some(previous.len())
                }
                Some(console) => is_distinctive(console, inside),
                // Terragrunt passes on what its libraries log, with Go's `2024/05/01` header. With no
                // level after it, that is any Go program's time, and so part of the prefix.
                None if inside.after_shape("9999/").is_some() => {
                    !seems_own && recognise::header(inside).is_some_and(|header| header.level.is_some())
                }
                None => recognise::has_header(inside),
            }
        })?;
        let prefix = prefix_to(end);
        // A carriage return is a spinner's, and in front of one line only.
        (!text[..end].contains(&b'\r') && prefix.length_in(text) == Some(end)).then_some(prefix)
    }
}

/// Where a prefix may start: inside any known wrappers, unless those turned out to be the whole of it.
fn within_wrappers(line: &[u8]) -> &[u8] {
    let mut layers = Layers::default();
    let inside = wrappers::peel_all(line, WrapperSet::ANY, &mut layers, recognise::has_header);
    if layers.is_innermost() { line } else { inside }
}

/// Whether a console line is Terraform's even where it was found in mid-line.
fn is_distinctive(console: Console, line: &[u8]) -> bool {
    match console {
        // Other programs draw boxes too.
        Console::BoxTop => line == "╷".as_bytes(),
        Console::Boxed(text) => text.starts_with_any(&["Error: ", "Warning: "]),
        Console::BoxEnd | Console::Notice(Notice::Command) => false,
        other => other.starts_at_margin(),
    }
}

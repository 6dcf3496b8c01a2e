//! Takes colour and wrappers off one line until a header shows or nothing is left to take.

use std::sync::Arc;

use super::header::Header;
use super::learner::{LastKnown, Learner};
use super::{recognise, spinner};
use crate::read::lines::colour::{self, Cleaner};
use crate::read::lines::prefix;
use crate::read::lines::wrappers::{self, Layers, UnitNames, WrapperSet, Wrappers};
use crate::text::Scan;

/// Terragrunt and Markdown indent a log by this much at most.
const DEEPEST_INDENT: usize = 8;

/// Container runtimes cut lines at 16 KiB, and core at 64 KiB.
const SHORTEST_PIECE: usize = 16_000;

pub(super) fn is_indentation(byte: u8) -> bool {
    byte == b' ' || byte == b'\t'
}

pub(super) struct Unwrapped<'a> {
    /// What the tool wrote.
    pub text: &'a [u8],
    pub header: Option<Header<'a>>,
    /// Spaces before the header. The entry's other lines have them too.
    pub indent: usize,
    pub layers: &'a Layers,
}

#[derive(Clone, Default)]
pub(super) struct Unwrapper {
    cleaner: Cleaner,
    peeler: Peeler,
}

#[derive(Clone, Default)]
struct Peeler {
    /// The ambiguous wrappers that were around the last line known to be Terraform's.
    confirmed: WrapperSet,
    /// All that ever were, and the learned prefixes.
    wrappers: Wrappers,
    learner: Learner,
    /// Part of a file is being read again, so there is nothing to learn.
    is_rereading: bool,
    /// The writer that a prefix last named. A line that names none is taken to be the same one's.
    writer: u32,
    unit_names: UnitNames,
    layers: Layers,
    /// The last line was an entry with no wrapper, so another such changes nothing here.
    follows_bare_entry: bool,
}

impl Unwrapper {
    pub fn trusting(wrappers: &Wrappers) -> Self {
        let (confirmed, wrappers) = (wrappers.confirmed, wrappers.clone());
        Self {
            peeler: Peeler { confirmed, wrappers, is_rereading: true, ..Peeler::default() },
            ..Self::default()
        }
    }

    pub fn wrappers(&self) -> &Wrappers {
        &self.peeler.wrappers
    }

    #[inline(always)]
    pub fn unwrap<T>(&mut self, line: &[u8], needs_cleaning: bool, then: impl FnOnce(Unwrapped) -> T) -> T {
        // White space at the end is noise, unless the line is one piece of a longer one.
        let line = if line.len() < SHORTEST_PIECE {
            line.trim_ascii_end()
        } else {
            line.before("\r").unwrap_or(line)
        };
        let peeler = &mut self.peeler;
        if !needs_cleaning && let Some(header) = recognise::header(line) {
            peeler.note_bare_entry();
            return then(Unwrapped { text: line, header: Some(header), indent: 0, layers: &peeler.layers });
        }
        let is_erased = needs_cleaning && colour::erases_line(line);
        let text = peeler.peel(self.cleaner.clean(line, needs_cleaning), is_erased);
        let layers = &peeler.layers;
        let indent = text.head(DEEPEST_INDENT).take_while(is_indentation).0.len();
        let header = match layers.lifted_level {
            _ if layers.own.is_some() => None,
            Some(level) => Some(Header::named(None, Some(level), text)),
            None => recognise::header(&text[indent..]),
        };
        then(Unwrapped { text, header, indent, layers })
    }
}

impl Peeler {
    fn note_bare_entry(&mut self) {
        if std::mem::replace(&mut self.follows_bare_entry, true) {
            return;
        }
        self.layers.clear();
        self.layers.writer = self.writer;
        self.confirmed = WrapperSet::NONE;
        self.learner.note_known(LastKnown::Entry);
    }

    fn peel<'a>(&mut self, line: &'a [u8], is_erased: bool) -> &'a [u8] {
        self.follows_bare_entry = false;
        let mut inside = self.peel_only(line, WrapperSet::ANY, is_erased);
        let mut is_known = self.confirm(inside);
        if !is_known && !self.layers.ambiguous.is_within(self.confirmed) {
            inside = self.peel_only(line, self.confirmed, is_erased);
            is_known = self.confirm(inside);
        }
        if !is_known
            && !self.is_rereading
            && let Some(prefix) = self.learner.learn(line, inside, &self.layers)
            && self.wrappers.learned.has_room_for(&prefix)
        {
            Arc::make_mut(&mut self.wrappers.learned).add_prefix(prefix);
            inside = self.peel_only(line, WrapperSet::ANY, is_erased);
            self.confirm(inside);
        }
        if self.layers.prefix_end > 0 {
            self.note_writer(&line[..self.layers.prefix_end], inside);
        }
        self.layers.writer = self.writer;
        self.unit_names.complete(&mut self.layers);
        inside
    }

    /// Takes off the wrappers that need no confirming, and those in `allowed`.
    fn peel_only<'a>(&mut self, line: &'a [u8], allowed: WrapperSet, is_erased: bool) -> &'a [u8] {
        let layers = &mut self.layers;
        layers.clear();
        let learned = WrapperSet::LEARNED.is_within(allowed).then_some(&*self.wrappers.learned);
        let prefix_in = |text: &[u8], is_inner| {
            learned?.prefix_length(text, is_inner).filter(|_| !recognise::is_terraform(text))
        };
        let mut inside = line;
        let mut length = prefix_in(line, false);
        if length.is_none() {
            inside = wrappers::peel_all(line, allowed, layers, recognise::has_header);
            if inside.len() < line.len() && !layers.is_innermost() {
                length = prefix_in(inside, true);
            }
        }
        if let Some(length) = length {
            // What looked like a unit's name was only the start of this prefix.
            if layers.ambiguous != WrapperSet::NONE {
                layers.forget_names();
            }
            layers.ambiguous = layers.ambiguous.with(WrapperSet::LEARNED);
            layers.prefix_end = inside.as_ptr().addr() - line.as_ptr().addr() + length;
            layers.arrived = layers.arrived.or_else(|| prefix::time_in(&inside[..length]));
            inside = wrappers::peel_all(&inside[length..], allowed, layers, recognise::has_header);
        }
        match spinner::visible_part(inside, is_erased) {
            Some(visible) => wrappers::peel_all(visible, allowed, layers, recognise::has_header),
            None => inside,
        }
    }

    /// Returns whether Terraform's own text was inside. If so, the wrappers that came off are real.
    fn confirm(&mut self, inside: &[u8]) -> bool {
        let found = self.layers.ambiguous;
        let is_entry = self.layers.lifted_level.is_some() || recognise::has_header(inside);
        let is_known = is_entry
            || self.layers.lifted_time.is_some() && self.layers.own.is_none()
            || recognise::is_terraform(inside);
        if !found.is_within(self.confirmed) && (is_known || self.layers.own.is_some()) {
            self.confirmed = found;
        }
        self.wrappers.confirmed = self.wrappers.confirmed.with(self.confirmed);
        if self.layers.prefix_end > 0 && is_known {
            self.learner.note_known(LastKnown::Prefixed);
        } else if is_entry {
            self.confirmed = self.confirmed.without(WrapperSet::LEARNED);
            self.learner.note_known(LastKnown::Entry);
        } else if is_known {
            self.learner.note_known(LastKnown::Console);
        }
        is_known
    }

    fn note_writer(&mut self, prefix: &[u8], inside: &[u8]) {
        if !self.is_rereading && recognise::is_banner(inside) {
            Arc::make_mut(&mut self.wrappers.learned).add_writer(prefix);
        }
        self.writer = self.wrappers.learned.writer(prefix).unwrap_or(self.writer);
    }
}

//! Collects secret values during the pass, so that the masker can hide them wherever they recur.

use std::ops::Range;

use bstr::ByteSlice;
use foldhash::HashSet;

use super::detect::{self, Detection, Reach, Scope};
use super::known::{Extent, KnownValues};
use super::masker::{Masker, TextKind};
use super::scanner::{self, Find, LONGEST_LEAD, Scanner};
use super::suppressed::{Command, SuppressedCommands};
use super::wrapping::Joined;
use super::{Kind, classify, escape, identity, spellings};
use crate::model::{Exchange, Level, Origin};
use crate::text::{Scan, fingerprint};

/// Longer values are known in pieces, so that what is kept of a cut line always holds a whole one.
const PIECE: usize = 1024;
const SEAM: usize = PIECE + 256;
/// Console lines are searched together, since a plan sets a name and its value on lines of their own.
const CONSOLE_BATCH: usize = 64 << 10;

#[derive(Clone)]
struct Value {
    bytes: Box<[u8]>,
    kind: Kind,
    /// If the value is secret only at one place: its range in `bytes`, whose rest is the text around it there.
    part: Option<Range<u16>>,
}

#[derive(Clone, Default)]
pub(crate) struct Collector {
    values: Vec<Value>,
    seen: HashSet<u64>,
    identities: HashSet<u64>,
    /// The text on both sides of each cut, and where the cut is.
    seams: Vec<(Vec<u8>, usize)>,
    console: Vec<u8>,
    suppressed: SuppressedCommands,
    /// Lines that may still be part of a private key that began in an earlier message.
    pem_lines: u8,
    detections: Vec<Detection>,
}

impl Collector {
    /// A console line or other text with no header.
    pub fn collect_text(&mut self, text: &[u8]) {
        if text.len() > CONSOLE_BATCH {
            return self.search(text, Scope::Ordinary);
        }
        self.console.extend_from_slice(text);
        self.console.push(b'\n');
        // A diagnostic is kept in one batch, unless it is huge.
        let starts_diagnostic = || text.starts_with_any(&["╷", "Error: "]) || text.ends_with(b"...");
        if self.console.len() > CONSOLE_BATCH
            && (starts_diagnostic() || self.console.len() > 8 * CONSOLE_BATCH)
        {
            self.search_console();
        }
    }

    fn search_console(&mut self) {
        const OVERLAP: usize = 4096;
        let mut console = std::mem::take(&mut self.console);
        self.search(&console, Scope::Ordinary);
        self.search_joined(&console, &Joined::at_spaces(&console));
        self.search_joined(&console, &Joined::at_column(&console));
        self.suppressed.read(&console);
        let kept = console[..console.len().saturating_sub(OVERLAP)].rfind_byte(b'\n');
        console.drain(..kept.filter(|kept| console.len() - kept < 4 * OVERLAP).unwrap_or(console.len()));
        self.console = console;
    }

    /// Finds the secrets that a line break parts from their name, or cuts in two.
    pub(super) fn search_joined(&mut self, text: &[u8], joined: &Joined) {
        let mut detections = Vec::new();
        detect::find(&joined.text, Scope::Ordinary, Reach::Message, &mut detections);
        for Detection { range, kind, spreads, .. } in &detections {
            let pieces: Vec<_> = joined.originals(range.clone()).collect();
            if *spreads && pieces.len() == 1 && range.len() >= classify::SHORTEST_SPREAD {
                continue;
            }
            // A line may be shown alone, so each piece is known by the text beside it on its own line.
            for (line, piece) in pieces {
                self.remember_in_line(text, line, piece, *kind);
            }
        }
        self.remember_all(&joined.text, detections, 0);
    }

    fn remember_in_line(&mut self, text: &[u8], line: Range<usize>, piece: Range<usize>, kind: Kind) {
        const CONTEXT: usize = 32;
        let around = line.start.max(piece.start.saturating_sub(CONTEXT))..line.end.min(piece.end + CONTEXT);
        if piece.len() >= PIECE || around.len() < classify::SHORTEST_SPREAD && piece.len() > 3 {
            self.add(&text[piece], kind, None);
        } else {
            self.add(&text[around.clone()], kind, Some(piece.start - around.start..piece.end - around.start));
        }
    }

    /// Each argument is known by the words before it, so that it is hidden however the command is wrapped or cut.
    fn remember_command(&mut self, Command { text, start: opening, arguments }: Command) {
        const CONTEXT: usize = 40;
        let mut start = 0;
        for line in text.split(|&byte| byte == b'\n') {
            let indent = line.len() - line.trim_ascii_start().len();
            let piece =
                arguments.start.max(start + indent)..arguments.end.min(start + line.trim_ascii_end().len());
            if piece.start < piece.end && line.trim_ascii().len() >= classify::SHORTEST_SPREAD {
                self.remember_in_line(&text, start + indent..start + line.len(), piece, Kind::Argument);
            }
            start += line.len() + 1;
        }

        let (mut said, mut is_first) =
            (bstr::join(" ", text[opening..arguments.start].fields_with(char::is_whitespace)), true);
        for word in text[arguments.clone()].fields_with(char::is_whitespace) {
            let gap = said.len();
            if !is_first || text[..arguments.start].last().is_some_and(u8::is_ascii_whitespace) {
                said.push(b' ');
            }
            // The space goes too, so that all the arguments make one mask.
            let start = if std::mem::take(&mut is_first) { said.len() } else { gap };
            said.extend_from_slice(word);
            let from = start.saturating_sub(CONTEXT);
            if word.len() < PIECE {
                self.add(&said[from..], Kind::Argument, Some(start - from..said.len() - from));
            }
            let value = word
                .rsplit_str("=")
                .find(|value| !value.is_empty())
                .unwrap_or(word)
                .trim_with(|letter| "\"';".contains(letter));
            if classify::may_be_password(value) {
                self.remember(value, Kind::Argument, 0);
            }
        }
    }

    /// Takes some of what a `Scanner` found.
    pub fn add_finds(&mut self, scanner: &Scanner, finds: Range<usize>) {
        for find in &scanner.finds[finds] {
            match find {
                Find::Detected(detection) => self.remember_detected(&scanner.excerpts, detection.clone(), 0),
                Find::Stored(range) => self.remember_stored(&scanner.excerpts[range.clone()]),
            }
        }
    }

    /// Looks for what spans several messages. `json` is the message's whole record, in a JSON log.
    pub fn follow(&mut self, origin: Origin, level: Option<Level>, text: &[u8], json: Option<&[u8]>) {
        match (origin, json) {
            (Origin::Plugin, _) if scanner::is_bookkeeping(origin, level, text) => {}
            (Origin::Plugin, _) => self.follow_private_key(text),
            (Origin::Ui, Some(record)) => self.suppressed.read_record(text, record),
            // Before 0.15, a provisioner's error was logged too.
            _ if level >= Some(Level::Warn) => self.suppressed.read(text),
            _ => {}
        }
    }

    /// Core relays each line that a provider prints with no tag as a message of its own.
    fn follow_private_key(&mut self, text: &[u8]) {
        if text.ends_with(b"PRIVATE KEY-----") {
            self.pem_lines = if text.contains_str("-----END") { 0 } else { u8::MAX };
        } else if self.pem_lines > 0 {
            self.pem_lines -= 1;
            if detect::pem_line(text).is_some_and(|body| body.len() == text.len()) {
                self.remember(text, Kind::PrivateKey, 0);
            }
        }
    }

    /// A body that was scanned before its request was known. Some requests make more of it secret.
    pub fn collect_answer(&mut self, body: &[u8], status: Option<u16>, exchange: &Exchange) {
        let is_error = status.is_some_and(|status| status >= 400);
        let scope = if is_error || body.is_empty() { Scope::Ordinary } else { Scope::of(exchange) };
        if scope != Scope::Ordinary {
            self.search(body, scope);
        }
    }

    /// As much of the two pieces as `collect_seam` looks at.
    pub fn around_seam<'a>(before: &'a [u8], after: &'a [u8]) -> (&'a [u8], &'a [u8]) {
        (&before[before.len().saturating_sub(SEAM)..], after.head(SEAM))
    }

    /// Two pieces of one line, which core or a container runtime cut apart.
    pub fn collect_seam(&mut self, before: &[u8], after: &[u8]) {
        let (before, after) = Self::around_seam(before, after);
        let before = before.rsplit_once_str("\n").map_or(before, |(_, line)| line);
        self.seams.push(([before, after].concat(), before.len()));
    }

    fn search(&mut self, text: &[u8], scope: Scope) {
        let mut detections = std::mem::take(&mut self.detections);
        detect::find(text, scope, Reach::Message, &mut detections);
        self.remember_all(text, detections, 0);
    }

    pub(super) fn remember_all(&mut self, text: &[u8], mut detections: Vec<Detection>, depth: u8) {
        for detection in detections.drain(..) {
            self.remember_detected(text, detection, depth);
        }
        self.detections = detections;
    }

    fn remember_detected(&mut self, text: &[u8], detection: Detection, depth: u8) {
        let Detection { range, kind, spreads, lead } = detection;
        match lead {
            _ if spreads => self.remember(&text[range], kind, depth),
            Some(start) if depth == 0 && range.len() < PIECE => {
                // Its name, if that is on the same line.
                let lead = &text[start..range.start];
                let lead = if lead.len() > LONGEST_LEAD || lead.contains(&b'\n') { 0 } else { lead.len() };
                if lead > 0 || !classify::is_common(&text[range.clone()]) {
                    self.identities.insert(identity(&text[range.clone()]));
                    self.add(&text[range.start - lead..range.end], kind, Some(lead..lead + range.len()));
                }
            }
            _ if kind == Kind::Signature || depth > 0 => {}
            _ => _ = self.identities.insert(identity(&text[range])),
        }
    }

    /// A value that a state file marks as sensitive.
    fn remember_stored(&mut self, value: &[u8]) {
        if !classify::is_common(value) && !classify::is_placeholder(value) {
            self.remember(value, Kind::Secret, 0);
        }
    }

    /// A value that is secret wherever it recurs. `depth` is how many others it is inside.
    fn remember(&mut self, value: &[u8], kind: Kind, depth: u8) {
        if !self.add(value, kind, None) {
            return;
        }
        if depth == 0 {
            self.identities.insert(identity(value));
        }
        if depth < 3 {
            self.remember_inner(value, kind, depth + 1);
        }
    }

    /// Returns whether it is new.
    fn add(&mut self, bytes: &[u8], kind: Kind, part: Option<Range<usize>>) -> bool {
        let part = part.map(|part| part.start as u16..part.end as u16);
        let is_new = self.seen.insert(fingerprint((bytes, &part)));
        if is_new {
            self.values.push(Value { bytes: bytes.into(), kind, part });
        }
        is_new
    }

    /// What is inside a secret can recur alone: the text of base64, the password in JSON, a key's lines.
    fn remember_inner(&mut self, value: &[u8], kind: Kind, depth: u8) {
        let plain =
            || spellings::from_base64(&escape::unescape_once(&escape::unescape_once(value, b'%'), b'\\'));
        let listed = value.starts_with(b"0x").then(|| spellings::from_byte_list(value).0);
        if let Some(decoded) = listed.or_else(plain) {
            let is_login = kind == Kind::Authorization;
            let inner = decoded
                .cut(":")
                .filter(|_| is_login)
                .map_or(&decoded[..], |(_, password)| password)
                .trim_ascii();
            if (!classify::is_common(inner) || is_login && classify::may_be_password(inner))
                && (is_login || !classify::is_wordy(inner) || inner.iter().any(u8::is_ascii_digit))
            {
                self.remember(inner, kind, depth);
            }
        } else if value.find_byteset(":= \n%").is_some_and(|at| at + 2 < value.len()) {
            let mut detections = Vec::new();
            detect::find(
                value,
                if value.starts_with(b"{") { Scope::Generated } else { Scope::Ordinary },
                Reach::Message,
                &mut detections,
            );
            self.remember_all(value, detections, depth);
            // `user!name=secret`, `account:signature`
            let last =
                value.rsplit(|byte| b":=".contains(byte)).find(|part| !part.is_empty()).unwrap_or(value);
            if kind == Kind::Authorization && (classify::is_uuid(last) || classify::is_generated(last)) {
                self.remember(last, kind, depth);
            }
        }
    }

    pub fn into_masker(mut self) -> Masker {
        self.search_console();
        std::mem::take(&mut self.suppressed).finish().for_each(|command| self.remember_command(command));
        Masker::new(self)
    }

    pub(super) fn count(&self) -> usize {
        self.identities.len()
    }

    /// Whether the value with this id is a secret.
    pub(super) fn has(&self, id: u64) -> bool {
        self.identities.contains(&id)
    }

    /// Takes the values of `other` that are new here.
    pub(super) fn without(mut self, other: &Self) -> Self {
        self.values.retain(|value| !other.seen.contains(&fingerprint((&*value.bytes, &value.part))));
        self
    }

    /// Adds every value, in every spelling.
    pub(super) fn add_to(&self, known: &mut KnownValues) {
        for Value { bytes, kind, part } in &self.values {
            match part {
                Some(part) => {
                    let id = identity(&bytes[part.start.into()..part.end.into()]);
                    known.add(bytes, Extent::Part(part.clone()), *kind, id)
                }
                None => add_spellings(bytes, *kind, identity(bytes), known),
            }
        }
        for (text, cut) in &self.seams {
            add_halves(text, *cut, known);
        }
    }
}

fn add_spellings(value: &[u8], kind: Kind, id: u64, known: &mut KnownValues) {
    let mut readings = spellings::readings(value);
    for reading in readings.iter().filter(|reading| reading.len() >= classify::SHORTEST_SPREAD) {
        spellings::encoded_cores(reading).iter().for_each(|core| known.add(core, Extent::Run, kind, id));
    }
    let beyond_ascii = readings.iter().filter(|reading| !reading.is_ascii());
    readings.extend(beyond_ascii.map(|reading| spellings::ascii_json(reading)).collect::<Vec<_>>());
    for reading in &readings {
        // A match must not take a line break with it.
        let is_lines = reading.contains(&b'\n');
        for line in reading.lines().filter(|line| !is_lines || classify::is_generated(line.trim_ascii())) {
            let line = line.trim_ascii();
            if (4..classify::SHORTEST_SPREAD).contains(&line.len()) {
                known.add_short(line, kind, id);
            }
            for start in (0..line.len()).step_by(PIECE) {
                let start = start.min(line.len().saturating_sub(PIECE));
                known.add(line[start..].head(PIECE), Extent::Whole, kind, id);
            }
        }
    }
}

/// Makes each half of a secret that was cut in two known, with enough of the text beside it to be sure of.
fn add_halves(text: &[u8], cut: usize, known: &mut KnownValues) {
    const CONTEXT: usize = 24;
    let places = super::masker::find(text, TextKind::Message, known);
    // A name may be cut from its value, too.
    for place in places.iter().filter(|place| place.range.start < cut + 100 && place.range.end > cut) {
        let Range { start, end } = place.range;
        let mut add = |around: Range<usize>, half: Range<usize>| {
            let part = (half.start - around.start) as u16..(half.end - around.start) as u16;
            known.add(&text[around], Extent::Part(part), place.kind, place.id);
        };
        if start < cut {
            add(start.min(cut.saturating_sub(CONTEXT))..cut, start..cut);
        }
        add(cut..end.max(escape::line_end(text, cut).min(cut + CONTEXT)), start.max(cut)..end);
    }
}

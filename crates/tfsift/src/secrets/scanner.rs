//! Searches messages for secrets. It knows nothing of earlier ones, so several can work at once.

use std::ops::Range;

use foldhash::HashMap;

use super::detect::{self, Detection, Reach, Scope};
use super::{classify, state};
use crate::model::{Exchange, Level, Origin};
use crate::text::{Scan, fingerprint};

/// How the plugin SDKs begin their tracing of each call. These have fixed fields, and no values.
const SDK_TRACING: [&str; 11] = [
    "Received request",
    "Served request",
    "Received downstream response",
    "Sending request downstream",
    "calling downstream server",
    "Calling downstream",
    "Called downstream",
    "Calling provider defined ",
    "Called provider defined ",
    "Announced client capabilities",
    "Found ",
];

/// A name that stands further than this before its value is not kept with it.
pub(super) const LONGEST_LEAD: usize = 200;

/// Its ranges are in `Scanner::excerpts`.
pub(super) enum Find {
    Detected(Detection),
    /// A value that a state file marks as sensitive.
    Stored(Range<usize>),
}

#[derive(Default)]
pub(crate) struct Scanner {
    pub(super) finds: Vec<Find>,
    pub(super) excerpts: Vec<u8>,
    detections: Vec<Detection>,
    /// Whether a header of this name is worth a look.
    header_names: HashMap<Box<[u8]>, bool>,
    recent_headers: [u64; 32],
}

impl Scanner {
    /// How many finds wait for the `Collector`.
    pub fn count(&self) -> usize {
        self.finds.len()
    }

    pub fn clear(&mut self) {
        self.finds.clear();
        self.excerpts.clear();
    }

    /// A message that is not about HTTP. `json` is its whole record, in a JSON log.
    pub fn scan_logged(&mut self, origin: Origin, level: Option<Level>, text: &[u8], json: Option<&[u8]>) {
        if !is_bookkeeping(origin, level, text) {
            self.search(json.unwrap_or(text), Scope::Ordinary);
        }
    }

    pub fn scan_headers<'a>(&mut self, headers: impl IntoIterator<Item = (&'a [u8], &'a [u8])>) {
        for (name, value) in headers.into_iter().filter(|(_, value)| value.len() >= classify::SHORTEST_SPREAD)
        {
            if self.is_secret_header(name) {
                // The same credentials come with call after call.
                let print = fingerprint((name, value));
                if std::mem::replace(&mut self.recent_headers[print as usize % 32], print) != print {
                    detect::find_named(name, value, &mut self.detections);
                    self.keep_detections(value);
                }
            } else if value.starts_with(b"http") {
                self.scan_url(value);
            }
        }
    }

    pub fn scan_url(&mut self, url: &[u8]) {
        if let Some(at) = memchr::memchr2(b'?', b'@', url) {
            self.search(if url[at] == b'?' { &url[at..] } else { url }, Scope::Ordinary);
        }
    }

    /// `request` is the body's own exchange. A response does not know its request yet, so
    /// `Collector::collect_answer` adds what depends on that.
    pub fn scan_body(&mut self, body: &[u8], request: Option<&Exchange>) {
        if body.is_empty() {
            return;
        }
        self.search(body, request.map_or(Scope::Ordinary, Scope::of));
        state::sensitive_values(body, |value| {
            let start = self.excerpts.len();
            self.excerpts.extend_from_slice(value.as_bytes());
            self.finds.push(Find::Stored(start..self.excerpts.len()));
        });
    }

    fn is_secret_header(&mut self, header: &[u8]) -> bool {
        const MOST_NAMES: usize = 1000;
        self.header_names.get(header).copied().unwrap_or_else(|| {
            let is_secret_header = detect::names::rule_for(header).is_some();
            if self.header_names.len() < MOST_NAMES {
                self.header_names.insert(header.into(), is_secret_header);
            }
            is_secret_header
        })
    }

    fn search(&mut self, text: &[u8], scope: Scope) {
        detect::find(text, scope, Reach::Message, &mut self.detections);
        self.keep_detections(text);
    }

    fn keep_detections(&mut self, text: &[u8]) {
        for detection in self.detections.drain(..) {
            let Range { start, end } = detection.range;
            let from = detection.lead.filter(|&lead| start - lead <= LONGEST_LEAD).unwrap_or(start);
            let kept = self.excerpts.len();
            self.excerpts.extend_from_slice(&text[from..end]);
            self.finds.push(Find::Detected(Detection {
                range: kept + start - from..self.excerpts.len(),
                lead: detection.lead.and(Some(kept)),
                ..detection
            }));
        }
    }
}

/// Whether a message holds only names of Terraform's own.
pub(super) fn is_bookkeeping(origin: Origin, level: Option<Level>, text: &[u8]) -> bool {
    match (origin, level) {
        (Origin::Core, Some(Level::Trace)) => true,
        (Origin::Core, Some(Level::Debug)) => {
            text.starts_with(b"ReferenceTransformer: ") || text.starts_with(b"ProviderTransformer: ")
        }
        (Origin::Plugin, Some(Level::Trace)) => text.starts_with_any(&SDK_TRACING),
        // The AWS provider says this before each call.
        (Origin::Plugin, Some(Level::Debug)) => text.starts_with(b"setting endpoint"),
        _ => false,
    }
}

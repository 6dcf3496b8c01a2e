//! An entry's header: time, level and logger, and the second set that a relayed line may carry.

use std::borrow::Cow;

use crate::model::{Level, Origin};
use crate::read::lines::stamp::Stamp;
use crate::text::Scan;

pub(super) struct Header<'a> {
    pub stamp: Option<Stamp>,
    /// The innermost level: an outer DEBUG can hide an error.
    pub level: Option<Level>,
    pub origin: Origin,
    pub logger: Cow<'a, [u8]>,
    /// Everything after the logger's name.
    pub payload: Cow<'a, [u8]>,
    /// How much of `payload` is the provider's own header.
    pub inner_header: usize,
    /// The whole line, if it is a JSON record.
    pub json: Option<&'a [u8]>,
    /// A JSON record that a plugin sent as JSON, so that no later line belongs to it.
    pub is_complete: bool,
}

impl<'a> Header<'a> {
    /// An hclog header, or one from Go's `log`.
    #[inline(always)]
    pub fn parse(line: &'a [u8]) -> Option<Self> {
        let (stamp, level, rest) = time_and_level(line)?;
        Some(Self::named(Some(stamp), level, rest))
    }

    /// A header that lost its start: the file begins inside it, or Terraform 0.12 tore it.
    pub fn torn(line: &'a [u8]) -> Option<Self> {
        let (time, rest) = line.take_while(|byte| matches!(byte, b'-'..=b':' | b'+' | b'T' | b'Z' | b' '));
        let (level, rest) = Level::from_tag(rest).filter(|_| (3..30).contains(&time.trim_ascii().len()))?;
        Some(Self::named(None, Some(level), rest))
    }

    /// From the point where a logger's name may stand.
    #[inline(always)]
    pub fn named(stamp: Option<Stamp>, level: Option<Level>, rest: &'a [u8]) -> Self {
        let (origin, logger, payload) = logger(rest).unwrap_or((Origin::Core, b"", rest));
        Self::new(stamp, level, origin, logger.into(), payload.into())
    }

    #[inline(always)]
    pub fn new(
        stamp: Option<Stamp>,
        mut level: Option<Level>,
        origin: Origin,
        logger: Cow<'a, [u8]>,
        payload: Cow<'a, [u8]>,
    ) -> Self {
        let mut text = &*payload;
        if origin == Origin::Plugin {
            if let Some((_, inner, rest)) = time_and_level(text) {
                (level, text) = (inner.or(level), rest);
            }
            while let Some((inner, rest)) = Level::from_tag(text) {
                (level, text) = (Some(inner), rest);
            }
        }
        let inner_header = payload.len() - text.len();
        Self { stamp, level, origin, logger, payload, inner_header, json: None, is_complete: false }
    }

    /// Whether this is the entry that a run starts with.
    #[inline(always)]
    pub fn is_banner(&self) -> bool {
        self.text().starts_with_any(&["Terraform version: ", "OpenTofu version: "])
    }

    pub fn text(&self) -> &[u8] {
        &self.payload[self.inner_header..]
    }
}

#[inline(always)]
pub(super) fn time_and_level(line: &[u8]) -> Option<(Stamp, Option<Level>, &[u8])> {
    let (stamp, decimals, rest) = Stamp::parse(line)?;
    let rest = rest.after(" ")?;
    let is_go_log = line[4] == b'/';
    match Level::from_tag(rest) {
        // Other numbers of decimals are a wrapper's, in front of text that happens to have a tag.
        Some((level, rest)) if is_go_log || decimals == 3 => Some((stamp, Some(level), rest)),
        None if is_go_log => Some((stamp, None, rest)),
        _ => None,
    }
}

/// Loggers are known by name, because core's own messages often begin `word: ` too.
#[inline(always)]
fn logger(rest: &[u8]) -> Option<(Origin, &[u8], &[u8])> {
    if !matches!(rest.first(), Some(b'p' | b'b' | b'u')) {
        return None;
    }
    let (name, payload) = name_and_rest(rest)?;
    let origin = origin_of(name)?;
    // Until 0.10 the plugin's name followed as part of the message.
    if name == b"plugin"
        && payload.starts_with(b"terraform")
        && let Some((binary, payload)) = name_and_rest(payload)
    {
        return Some((Origin::Plugin, binary, payload));
    }
    Some((origin, name, payload))
}

#[inline(always)]
fn name_and_rest(text: &[u8]) -> Option<(&[u8], &[u8])> {
    // Newer hclog writes no colon after the name when the message is empty.
    let (name, rest) = text.split_at(text.find_near(*b": ").unwrap_or(text.len()));
    let payload = if rest.len() > 1 { rest.after(": ")? } else { b"" };
    Some((name, payload))
}

#[inline(always)]
pub(super) fn origin_of(name: &[u8]) -> Option<Origin> {
    let name = name.after("unmanaged.").unwrap_or(name);
    match name.after("provider").or_else(|| name.after("plugin")) {
        Some(b"" | b".stdio") => Some(Origin::Launcher),
        Some(binary) if binary.starts_with(b".terraform") || binary.starts_with(b".tofu") => {
            Some(Origin::Plugin)
        }
        _ => name.starts_with(b"backend-").then_some(Origin::Backend),
    }
}

//! Terragrunt's default format: the time of day, a level, the unit, and the tool if it spoke.

use super::layers::Layers;
use super::wrapper::{Wrapper, after_space};
use crate::model::Level;
use crate::read::lines::stamp::Stamp;
use crate::text::Scan;

pub(super) const WRAPPER: Wrapper =
    Wrapper { peel, is_ambiguous: false, sample: "10:00:00.123 STDOUT [vpc] tofu: inside" };

fn peel<'a>(line: &'a [u8], layers: &mut Layers) -> Option<&'a [u8]> {
    let (stamp, rest) = Stamp::parse_time_of_day(line)?;
    let (level, rest) = rest.after(" ")?.take_while(|byte| byte.is_ascii_uppercase());
    if !is_level(level) {
        return None;
    }
    let rest = rest.trim_ascii_start();
    let (unit, rest) = rest
        .after("[")
        .and_then(|unit| unit.cut("]"))
        .map_or((&b""[..], rest), |(unit, rest)| (unit, after_space(rest).unwrap_or(rest)));
    let (word, after_word) = rest.take_while(|byte| byte != b':' && byte != b' ');
    let is_tool =
        [&b"tofu"[..], b"terraform"].iter().any(|tool| word.before(".exe").unwrap_or(word).ends_with(tool));
    let from_tool = after_word.after(":").and_then(after_space).filter(|_| is_tool);
    let parts = TerragruntLine { stamp: Some(stamp), level, unit, is_from_tool: from_tool.is_some() };
    Some(parts.note(from_tool.unwrap_or(rest), layers))
}

fn is_stream(level: &[u8]) -> bool {
    level.eq_ignore_ascii_case(b"stdout") || level.eq_ignore_ascii_case(b"stderr")
}

pub(crate) fn is_level(word: &[u8]) -> bool {
    is_stream(word) || Level::from_name(word).is_some()
}

/// The parts that all of Terragrunt's formats have.
pub(super) struct TerragruntLine<'a> {
    pub stamp: Option<Stamp>,
    pub level: &'a [u8],
    pub unit: &'a [u8],
    pub is_from_tool: bool,
}

impl TerragruntLine<'_> {
    pub fn note<'a>(&self, message: &'a [u8], layers: &mut Layers) -> &'a [u8] {
        (layers.is_terragrunt, layers.lifted_time) = (true, self.stamp);
        layers.unit.extend_from_slice(self.unit);
        let level = Level::from_name(self.level);
        if let Some(entry) = message.after("TF_LOG: ") {
            layers.lifted_level = level.or(Some(Level::Debug));
            return entry;
        }
        if !self.is_from_tool && !is_stream(self.level) {
            layers.own = level;
        }
        message
    }
}

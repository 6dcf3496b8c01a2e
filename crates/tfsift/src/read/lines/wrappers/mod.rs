//! What CI systems, containers and web pages put around each line.
//!
//! A wrapper has a file here only if it does more than stand in front: it names a unit, joins lines or
//! changes them. Any other prefix is learned from the log.

mod arrival_time;
mod capture;
mod ci_annotation;
mod compose;
mod gist;
mod kubectl;
mod layers;
mod learned;
mod powershell;
mod terragrunt;
mod terragrunt_key_value;
mod terragrunt_legacy;
mod unit_names;
mod wrapper;

use std::sync::Arc;

pub(crate) use layers::{Layers, WrapperSet};
use learned::Learned;
pub(crate) use terragrunt::is_level as is_terragrunt_level;
pub(crate) use unit_names::UnitNames;
use wrapper::Wrapper;

use crate::read::limits::WRAPPER_DEPTH;
use crate::text::Scan;

/// Tried in this order, again and again, since wrappers stack.
const ALL: &[Wrapper] = &[
    capture::WRAPPER,
    arrival_time::WRAPPER,
    terragrunt::WRAPPER,
    terragrunt_key_value::WRAPPER,
    kubectl::WRAPPER,
    terragrunt_legacy::WRAPPER,
    ci_annotation::WRAPPER,
    gist::WRAPPER,
    compose::WRAPPER,
    powershell::WRAPPER,
];

/// What a file turned out to be wrapped in. Any part of it can be read again with this.
#[derive(Clone, Default)]
pub(crate) struct Wrappers {
    /// The ambiguous wrappers that were seen around Terraform's lines.
    pub confirmed: WrapperSet,
    pub learned: Arc<Learned>,
}

/// Takes off wrappers until none is left or `is_entry` says that a header shows.
pub(crate) fn peel_all<'a>(
    mut line: &'a [u8],
    allowed: WrapperSet,
    layers: &mut Layers,
    is_entry: impl Fn(&[u8]) -> bool,
) -> &'a [u8] {
    for _ in 0..WRAPPER_DEPTH {
        // Logs that were put together from several files have each one's byte order mark.
        line = line.after("\u{feff}").unwrap_or(line);
        // No wrapper begins as the lines of a body do.
        if matches!(line.first(), Some(b' ' | b'\t' | b'"' | b'{' | b'}' | b'<'))
            || layers.is_innermost()
            || is_entry(line)
        {
            break;
        }
        let Some(inside) = peel(line, allowed, layers) else { break };
        line = inside;
    }
    line
}

/// Takes off one wrapper. Of the ambiguous ones, only those in `allowed`, and each once.
fn peel<'a>(line: &'a [u8], allowed: WrapperSet, layers: &mut Layers) -> Option<&'a [u8]> {
    ALL.iter().enumerate().find_map(|(index, wrapper)| {
        let this = WrapperSet(u32::from(wrapper.is_ambiguous) << index);
        if wrapper.is_ambiguous && (!this.is_within(allowed) || this.is_within(layers.ambiguous)) {
            return None;
        }
        let inside = (wrapper.peel)(line, layers)?;
        layers.ambiguous = layers.ambiguous.with(this);
        Some(inside)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_sample_is_taken_by_its_own_wrapper() {
        for (index, wrapper) in ALL.iter().enumerate() {
            let line = wrapper.sample.as_bytes();
            let first = ALL.iter().position(|other| (other.peel)(line, &mut Layers::default()).is_some());
            assert_eq!(first, Some(index), "{}", wrapper.sample);
            let inside = peel(line, WrapperSet::ANY, &mut Layers::default());
            assert_eq!(inside, Some(&b"inside"[..]), "{}", wrapper.sample);
        }
    }
}

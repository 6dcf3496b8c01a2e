//! What `tfsift run` puts before each line that is not the command's own log.

use super::layers::Layers;
use super::wrapper::Wrapper;
use crate::model::Level;
use crate::read::capture::{Captured, Kind, Line};

pub(super) const WRAPPER: Wrapper =
    Wrapper { peel, is_ambiguous: false, sample: "2024-05-01T10:00:00.123+0100 tfsift[vpc#7] out| inside" };

fn peel<'a>(line: &'a [u8], layers: &mut Layers) -> Option<&'a [u8]> {
    let (time, parts) = Line::parse_timed(line).filter(|_| layers.captured.is_none())?;
    layers.captured = Some(Captured { kind: parts.kind, time, is_nested: !parts.process.is_empty() });
    layers.forget_names();
    layers.unit.extend_from_slice(parts.process);
    if parts.kind == Kind::Log || parts.kind.is_printed() {
        return Some(parts.text);
    }
    // `exit| 1` says more than `1`, wherever it is shown.
    layers.own = Some(Level::Info);
    let bar = line[..line.len() - parts.text.len()].iter().rposition(|&byte| byte == b'|')?;
    Some(&line[line[..bar].iter().rposition(|&byte| byte == b' ')? + 1..])
}

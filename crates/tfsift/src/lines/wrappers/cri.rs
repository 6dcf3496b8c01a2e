//! A container runtime's log file: the time, the stream, and `F` for a full line or `P` for a part.

use std::borrow::Cow;

use super::{Layers, Wrapper, after_space};
use crate::lines::stamp::Stamp;
use crate::text::Scan;

pub(super) const WRAPPER: Wrapper =
    Wrapper { peel, is_ambiguous: false, sample: "2024-05-01T10:00:00.123456789Z stderr F inside" };

fn peel<'a>(line: &'a [u8], layers: &mut Layers) -> Option<Cow<'a, [u8]>> {
    // Lines of other CI systems start with a time too, which is dear to parse.
    line.get(memchr::memchr(b' ', line)?..)?.after(" std")?;
    let (stamp, _, rest) = Stamp::parse(line)?;
    let [flag @ (b'F' | b'P'), rest @ ..] = rest.after(" stderr ").or_else(|| rest.after(" stdout "))? else {
        return None;
    };
    let inside = after_space(rest)?;
    layers.arrived_at(stamp);
    layers.joins_next = *flag == b'P';
    Some(inside.into())
}

//! The arrival time that GitHub Actions, Azure DevOps, `docker logs -t` and `kubectl logs` add.

use std::borrow::Cow;

use super::{Layers, Wrapper, after_space};
use crate::lines::stamp::Stamp;

pub(super) const WRAPPER: Wrapper =
    Wrapper { peel, is_ambiguous: false, sample: "2024-05-01T10:00:00.1234567Z inside" };

fn peel<'a>(line: &'a [u8], layers: &mut Layers) -> Option<Cow<'a, [u8]>> {
    let (stamp, _, rest) = Stamp::parse(line).filter(|(stamp, ..)| stamp.zone.is_some())?;
    let inside = after_space(rest)?;
    layers.arrived_at(stamp);
    Some(inside.into())
}

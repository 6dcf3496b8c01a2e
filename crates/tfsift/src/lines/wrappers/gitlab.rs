//! GitLab's timestamped job log: the time, a stream number, `O` or `E`, and `+` to append.

use std::borrow::Cow;

use super::{Layers, Wrapper};
use crate::lines::stamp::Stamp;

pub(super) const WRAPPER: Wrapper =
    Wrapper { peel, is_ambiguous: false, sample: "2024-05-01T10:00:00.123456Z 01E inside" };

fn peel<'a>(line: &'a [u8], layers: &mut Layers) -> Option<Cow<'a, [u8]>> {
    // Lines of other CI systems start with a time too, which is dear to parse.
    line.get(26..28).filter(|end| *end == b"Z ")?;
    let (stamp, 6, [b' ', high, low, b'O' | b'E', rest @ ..]) = Stamp::parse(line)? else { return None };
    let (flag, inside) = rest.split_first().unwrap_or((&b' ', rest));
    if !(high.is_ascii_hexdigit() && low.is_ascii_hexdigit() && matches!(flag, b' ' | b'+')) {
        return None;
    }
    layers.arrived_at(stamp);
    layers.joins_previous = *flag == b'+';
    Some(inside.into())
}

//! `kubectl logs --prefix`.

use super::layers::Layers;
use super::wrapper::{Wrapper, after_space};
use crate::text::Scan;

pub(super) const WRAPPER: Wrapper =
    Wrapper { peel, is_ambiguous: false, sample: "[pod/runner-0/terraform] inside" };

fn peel<'a>(line: &'a [u8], layers: &mut Layers) -> Option<&'a [u8]> {
    let (pod, rest) = line.after("[pod/")?.cut("]")?;
    let inside = after_space(rest)?;
    layers.container.extend_from_slice(pod);
    Some(inside)
}

//! `docker compose logs`: the service, padded, then a bar.

use super::layers::Layers;
use super::wrapper::{Wrapper, after_space, is_unit_name};
use crate::text::Scan;

pub(super) const WRAPPER: Wrapper = Wrapper { peel, is_ambiguous: true, sample: "terraform-1  | inside" };

fn peel<'a>(line: &'a [u8], layers: &mut Layers) -> Option<&'a [u8]> {
    let (service, rest) = line.take_while(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte));
    let inside = after_space(rest.after(" ")?.trim_ascii_start().after("|")?)?;
    if !is_unit_name(service) {
        return None;
    }
    layers.container.extend_from_slice(service);
    Some(inside)
}

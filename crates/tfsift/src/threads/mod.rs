//! Spreads work over the cores. A page has no threads, so there the same calls do it in turn.
//!
//! Results always come in order, so none depends on how many threads there are.

#[cfg_attr(target_family = "wasm", path = "single.rs")]
mod several;
#[cfg(not(target_family = "wasm"))]
mod stages;

pub(crate) use several::*;
#[cfg(not(target_family = "wasm"))]
pub(crate) use stages::in_stages;

/// Takes a full buffer and leaves a used one in its place. Returns whether more are wanted.
pub(crate) type HandOver<'a, B> = &'a mut dyn FnMut(&mut B) -> bool;

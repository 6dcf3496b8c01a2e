//! Spreads work over the cores. A page has no threads, so there the same calls do it in turn.
//!
//! Results always come in order, so none depends on how many threads there are.

#[cfg_attr(target_family = "wasm", path = "single.rs")]
mod several;

pub(crate) use several::*;

pub(crate) const ARE_AVAILABLE: bool = cfg!(not(target_family = "wasm"));

/// Takes a full buffer and leaves a used one in its place. Returns whether more are wanted.
pub(crate) type HandOver<'a, B> = &'a mut dyn FnMut(&mut B) -> bool;

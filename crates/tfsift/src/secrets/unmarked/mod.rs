//! Secrets that nothing marks. Here the default is turned around: what could be one goes, unless some place
//! shows it to be harmless.
//!
//! `random` finds generated strings, and `chosen` the words that a person could have chosen as a password.

mod chosen;
mod cue;
mod label;
mod likeness;
mod notable;
mod place;
pub(super) mod random;
mod suspects;
mod words;

pub(super) use suspects::{Harmless, Sighting};

/// What one place says of a string.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Standing {
    /// It is an id, a name or public, and so it stays everywhere.
    Harmless,
    /// It goes, unless another place shows it to be harmless.
    Suspect,
    /// Its place is a secret's own, whatever others say. It goes everywhere.
    Secret,
}

impl Standing {
    /// Makes a suspect harmless.
    fn unless(self, is_harmless: bool) -> Self {
        if is_harmless && self == Self::Suspect { Self::Harmless } else { self }
    }
}

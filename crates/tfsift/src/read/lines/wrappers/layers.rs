//! What was learned from the wrappers around a line.

use crate::model::Level;
use crate::read::capture::Captured;
use crate::read::lines::stamp::Stamp;

/// A set of wrappers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct WrapperSet(pub(super) u32);

impl WrapperSet {
    pub const NONE: Self = Self(0);
    pub const ANY: Self = Self(u32::MAX);
    /// Any of the learned prefixes.
    pub const LEARNED: Self = Self(1 << 31);

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn is_within(self, other: Self) -> bool {
        self.0 & !other.0 == 0
    }
}

/// What the wrappers around one line said about it.
#[derive(Clone, Default)]
pub(crate) struct Layers {
    /// The ambiguous wrappers that came off.
    pub ambiguous: WrapperSet,
    /// Where in the line the learned prefix ended, if one came off.
    pub prefix_end: usize,
    /// Which of several jobs or tests the learned prefix names.
    pub writer: u32,
    /// When the line arrived, by the outermost wrapper's clock.
    pub arrived: Option<Stamp>,
    /// Terragrunt's time, which replaces the entry's own.
    pub lifted_time: Option<Stamp>,
    /// Terragrunt took this entry's header apart, and this was its level.
    pub lifted_level: Option<Level>,
    /// The Terragrunt unit that wrote the line, and after `UnitNames::complete` its container too.
    pub unit: Vec<u8>,
    pub container: Vec<u8>,
    pub is_terragrunt: bool,
    /// The line is the wrapper's own message, at this level.
    pub own: Option<Level>,
    /// The line goes on from the previous one, with no line break between them.
    pub joins_previous: bool,
    pub joins_next: bool,
    /// `tfsift run` wrote the line.
    pub captured: Option<Captured>,
}

impl Layers {
    pub fn clear(&mut self) {
        self.forget_names();
        let (unit, container) = (std::mem::take(&mut self.unit), std::mem::take(&mut self.container));
        *self = Self { unit, container, ..Self::default() };
    }

    pub fn forget_names(&mut self) {
        self.unit.clear();
        self.container.clear();
    }

    /// What is left cannot be in another wrapper.
    pub fn is_innermost(&self) -> bool {
        self.own.is_some() || self.lifted_level.is_some() || self.captured.is_some_and(Captured::is_innermost)
    }

    pub(super) fn arrived_at(&mut self, stamp: Stamp) {
        self.arrived.get_or_insert(stamp);
    }
}

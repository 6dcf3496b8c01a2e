//! One file for each tab, and for the larger parts of the overview.

mod compare;
mod log;
mod overview;
mod timeline;
mod traffic;
mod verdict;

pub use compare::CompareView;
pub use log::LogView;
pub use overview::OverviewView;
pub use timeline::TimelineView;

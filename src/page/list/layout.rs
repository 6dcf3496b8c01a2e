//! The columns of each kind of list. Their widths are in the stylesheet, under `class`.

#[derive(PartialEq)]
pub struct Layout {
    pub class: &'static str,
    /// With none, the list has no header.
    pub columns: &'static [&'static str],
    /// The cell that is indented and holds the fold's arrow.
    pub tree_column: usize,
    /// Bars are drawn in a last cell.
    pub has_lane: bool,
    /// Its rows are running text, which can take several lines.
    pub wraps: bool,
    /// It scrolls to whatever is selected elsewhere.
    pub follows_selection: bool,
}

impl Layout {
    const fn new(class: &'static str, columns: &'static [&'static str]) -> Self {
        Self { class, columns, tree_column: 0, has_lane: false, wraps: false, follows_selection: false }
    }

    /// The usual height of a row.
    pub fn row_px(&self) -> u32 {
        if self.wraps { 20 } else { 27 }
    }

    pub const ERRORS: Self = Self::new("errors", &[]);
    pub const TRAFFIC: Self = Self {
        tree_column: 2,
        follows_selection: true,
        has_lane: true,
        ..Self::new("traffic", &["Status", "Method", "Path", "Resource", "Time", "Waterfall"])
    };
    pub const RESOURCES: Self =
        Self::new("resources", &["Address", "Planned", "Applied", "Result", "Calls", "Time"]);
    pub const PROVIDERS: Self = Self::new("providers", &[]);
    pub const LOG: Self = Self { tree_column: 4, wraps: true, ..Self::new("log", &[]) };
    pub const TIMELINE: Self = Self { has_lane: true, follows_selection: true, ..Self::new("lanes", &[]) };
    pub const RANKING: Self = Self { has_lane: true, ..Self::new("ranking", &[]) };
    pub const RUNS: Self = Self::new("run-list", &["Run", "Command", "Outcome", "Started", "Time"]);
    pub const BODY: Self = Self { wraps: true, ..Self::new("body", &[]) };
    pub const CHANGES: Self = Self::new("changes", &["What", "Before", "After"]);
    pub const SHARE: Self = Self { wraps: true, ..Self::new("review", &[]) };
}

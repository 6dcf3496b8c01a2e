//! What the log says of one run, before `analysis` draws any conclusion from it.

use std::collections::BTreeMap;

use super::state_updates::StateUpdates;
use crate::model::event::{Report, ResourceEvent};
use crate::model::*;
use crate::text::Text;

/// Analysis only reads the facts. It writes into the exchanges, which are too many to copy.
#[derive(Default)]
pub(crate) struct AssembledRun {
    pub facts: Facts,
    pub exchanges: Vec<Exchange>,
}

/// Fields that `Run` has too mean the same there.
#[derive(Clone, Default)]
pub(crate) struct Facts {
    pub source: usize,
    pub unit: Option<Text>,
    pub span: Span,
    pub started: Option<Millis>,
    pub ended: Option<Millis>,
    pub tool: Option<Tool>,
    pub version: Option<Text>,
    /// The command, as the logged arguments give it.
    pub command: Option<Text>,
    /// The command, as the backend's or the console's words give it.
    pub operation: Option<Text>,
    pub level_counts: [u32; 5],
    pub has_banner: bool,
    pub has_core_entries: bool,
    pub has_console: bool,
    pub has_untimed_console: bool,
    pub process: Option<Process>,
    /// Something in it can only have come from Terraform.
    pub is_terraform: bool,
    /// Core logged each node that it visited, and so also any that it skipped.
    pub is_traced: bool,
    /// The console printed a command's last words, so whatever starts next is another run.
    pub has_concluded: bool,
    pub has_succeeded: bool,
    /// The last of `Plan`, `Apply` and the like that began.
    pub stage: Option<(Text, EntryId)>,
    pub phases: Vec<Phase>,
    pub clues: Vec<Clue>,
    pub resources: Vec<ResourceFact>,
    /// Where `moved` blocks lead.
    pub moved: Vec<Text>,
    /// The sum of the plan's last line.
    pub plan_total: Option<usize>,
    /// Each `check` block whose last evaluation failed.
    pub failed_checks: BTreeMap<Text, Mark>,
    /// Run blocks as the console printed them, and as the log named them.
    pub tests: Vec<TestRun>,
    pub logged_tests: Vec<TestRun>,
    pub is_acceptance_test: bool,
    /// In order, the entries that name no test and were logged while others ran too.
    pub guessed_entries: Vec<EntryId>,
    pub lacks_old_calls: bool,
    pub state_updates: StateUpdates,
    pub has_remote_state: bool,
    /// A line that a run logs only once came a second time.
    pub repeated_stage: Option<Mark>,
    /// Its last entry began inside a line.
    pub is_last_mid_line: bool,
    /// The next run began before its last line had ended.
    pub is_cut_by_next: bool,
    pub skipped: Option<Skipped>,
    /// Some report is of an error.
    pub has_error: bool,
    pub reports: Vec<Report>,
    /// Logged warnings, with repeats folded.
    pub warnings: Vec<Diagnostic>,
    pub harmless: Vec<Harmless>,
    pub providers: Vec<Provider>,
    pub azure_registration: AzureRegistration,
    pub timing: timing::Timing,
}

/// Something that the log says of a resource.
#[derive(Clone)]
pub(crate) struct ResourceFact {
    pub address: Text,
    pub at: Mark,
    pub is_console: bool,
    pub what: ResourceEvent,
}

impl Facts {
    /// The entries with a header. Console output alone has none.
    pub fn log_entries(&self) -> u32 {
        self.level_counts.iter().sum()
    }

    pub fn release(&self) -> Option<Release> {
        release(self.version.as_deref()?)
    }
}

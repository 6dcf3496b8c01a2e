use super::*;
use crate::text::{Scan, Text};

/// One resource instance in one run.
#[derive(Clone, Debug, Default)]
pub struct Resource {
    pub address: Text,
    pub first_entry: EntryId,
    pub planned: Option<(Action, EntryId)>,
    /// What was done to it, in order. A replacement is a delete and a create.
    pub steps: Vec<Step>,
    pub result: ResourceResult,
    /// No line says that it finished, but the run went on as it only does after success.
    pub result_inferred: bool,
    /// The attributes that forced a replacement.
    pub forced_by: Vec<(Text, EntryId)>,
    /// The attributes that a planned update changes.
    pub changes: Vec<Change>,
    pub drift: Option<Drift>,
    /// It was not tried, because something that it needs failed.
    pub skipped: Option<EntryId>,
    pub exchanges: Vec<usize>,
    pub errors: Vec<usize>,
}

impl Resource {
    /// Many are only named by a graph line. Lists leave those out.
    pub fn has_story(&self) -> bool {
        let has_events = !self.steps.is_empty()
            || self.planned.is_some()
            || self.drift.is_some()
            || self.skipped.is_some();
        has_events || !self.errors.is_empty() || !self.exchanges.is_empty()
    }

    /// What was applied, if anything was.
    pub fn applied(&self) -> Option<Action> {
        let mut changes = self.steps.iter().filter(|step| !step.is_refresh).filter_map(|step| step.action);
        let first = changes.next()?;
        let is_other_half = |action| {
            matches!((first, action), (Action::Create, Action::Delete) | (Action::Delete, Action::Create))
        };
        let was_to_be_replaced = self.planned.is_some_and(|(action, _)| action == Action::Replace);
        Some(if was_to_be_replaced || changes.any(is_other_half) { Action::Replace } else { first })
    }

    /// What was applied, or else planned. A resource that was only refreshed was read.
    pub fn action(&self) -> Option<Action> {
        let was_only_read = !self.steps.is_empty() && self.steps.iter().all(|step| step.is_refresh);
        self.applied().or(self.planned.map(|(action, _)| action)).or(was_only_read.then_some(Action::Read))
    }

    /// The time spent changing it, where every step's end is known or estimated.
    pub fn duration_ms(&self) -> Option<Millis> {
        let mut changes = self.steps.iter().filter(|step| !step.is_refresh).peekable();
        changes.peek()?;
        changes.map(|step| step.duration_ms).sum()
    }

    pub fn id(&self) -> Option<&Text> {
        self.steps.iter().rev().find_map(|step| step.id.as_ref())
    }

    /// `module.a["x"].module.b`, or nothing in the root module.
    pub fn module(&self) -> &str {
        split_address(&self.address).0
    }

    pub fn resource_type(&self) -> &str {
        split_address(&self.address).1
    }
}

/// An address's module path and its type.
pub fn split_address(address: &str) -> (&str, &str) {
    let mut rest = address;
    while let Some(name) = rest.strip_prefix("module.") {
        let after_name = name.as_bytes().take_while(|byte| byte != b'.' && byte != b'[').1;
        let next = if after_name.starts_with(b"[\"") { after_name.cut("\"].") } else { after_name.cut(".") };
        rest = &rest[rest.len() - next.map_or(0, |(_, next)| next.len())..];
    }
    let module = address[..address.len() - rest.len()].trim_end_matches('.');
    let rest = rest.strip_prefix("data.").or_else(|| rest.strip_prefix("ephemeral.")).unwrap_or(rest);
    (module, rest.split('.').next().unwrap_or_default())
}

#[derive(Clone, Debug, Default)]
pub struct Step {
    /// Unknown at INFO, which says only that an apply began.
    pub action: Option<Action>,
    /// The read before planning, which changes nothing.
    pub is_refresh: bool,
    pub start: Mark,
    pub end: Option<Mark>,
    pub duration_ms: Option<Millis>,
    /// The log has no line for the end, so it is taken from the last call.
    pub is_end_estimated: bool,
    pub id: Option<Text>,
    /// The last "Still creating…" line, and the time that it gave.
    pub still_going: Option<(EntryId, Millis)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Create,
    Update,
    Delete,
    Replace,
    Read,
}

impl Action {
    pub fn name(self) -> &'static str {
        ["create", "update", "delete", "replace", "read"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ResourceResult {
    Ok,
    Failed,
    Unfinished,
    #[default]
    Unknown,
}

#[derive(Clone, Debug)]
pub struct Change {
    pub attribute: Text,
    pub entry: EntryId,
    /// A fingerprint of the plan's whole line, values included.
    pub(crate) print: u64,
}

/// A difference between the state and the real object.
#[derive(Clone, Debug)]
pub struct Drift {
    pub is_deleted: bool,
    pub entry: EntryId,
    pub attributes: Vec<Text>,
}

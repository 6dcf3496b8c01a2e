//! Before 0.12, only the lines around each node's "eval tree" say when its work began and ended.

use super::Output;
use crate::model::event::{Event, TreeEvent};
use crate::text::Scan;

const EXPANDING: &str = "': expanding/walking dynamic subgraph";
const EARLY_EXIT: &str = ", err: early exit";

#[inline]
pub(super) fn is_wanted_at_trace(line: &[u8]) -> bool {
    line.starts_with(b"[walk")
        || line.ends_with(EXPANDING.as_bytes())
        || line.ends_with(EARLY_EXIT.as_bytes())
}

pub(super) fn read(text: &[u8], output: &mut Output) -> Option<()> {
    let line = text.first_line();
    let (what, node) = if let Some(rest) = line.after("[walk") {
        let (walk, rest) = rest.cut("] ")?;
        match rest.after("Entering eval tree: ") {
            Some(node) => (TreeEvent::Entered { walk: output.text(walk) }, node),
            None => (TreeEvent::Exited, rest.after("Exiting eval tree: ")?),
        }
    } else if let Some(rest) = line.after("vertex 'root.") {
        (TreeEvent::Expanded, rest.before(EXPANDING)?)
    } else if let Some(rest) = line.after("Resource state not found for \"") {
        (TreeEvent::HasNoState, rest.cut("\": ")?.0)
    } else {
        line.before(EARLY_EXIT)?;
        (TreeEvent::EarlyExit, &b""[..])
    };
    let node = output.text(node);
    output.push(Event::Tree(node, what));
    Some(())
}

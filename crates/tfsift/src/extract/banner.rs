//! The line with which a run names its tool and version.

use std::sync::LazyLock;

use bstr::ByteSlice;

use crate::model::Tool;
use crate::text::{Scan, Starts};

/// The tool and its version, from the first line of a run.
pub(crate) fn in_log(text: &[u8]) -> Option<(Tool, Vec<u8>)> {
    let (tool, rest) = tool(text)?;
    let mut words = rest.after(" version: ")?.fields_with(|it| it == ' ');
    let mut version = words.next()?.to_vec();
    // A prerelease tag follows after a space, as does the commit in old builds.
    if let Some(tag) = words.next().filter(|tag| tag.len() < 20) {
        version.extend([b"-", tag].concat());
    }
    Some((tool, version))
}

/// Whether a process can log this before all else. Only from OpenTofu 1.12 on is `Stdout is` above the banner.
pub(crate) fn is_opening(text: &[u8]) -> bool {
    const OPENINGS: [&str; 6] = [
        "Adding temp file log sink",
        "Could not open temp log file",
        "OpenTelemetry: OTEL_",
        "OpenTelemetry: enabled",
        "OpenTelemetry: tracing enabled",
        "Stdout is ",
    ];
    static BY_START: LazyLock<Starts<()>> = LazyLock::new(|| Starts::new(OPENINGS.map(|start| (start, ()))));
    BY_START.find(text).is_some()
}

/// Whether a line can stand above the banner.
pub(crate) fn is_prelude(text: &[u8]) -> bool {
    is_opening(text) || text.starts_with_any(&["OpenTelemetry", "Stderr is ", "Stdin is "])
}

/// The tool and its version, from `-json` output.
pub(crate) fn in_ui(text: &[u8]) -> Option<(Tool, &[u8])> {
    let (tool, rest) = tool(text)?;
    Some((tool, rest.after(" ").filter(|version| version.first().is_some_and(u8::is_ascii_digit))?))
}

pub(super) fn tool(text: &[u8]) -> Option<(Tool, &[u8])> {
    [Tool::Terraform, Tool::OpenTofu].into_iter().find_map(|tool| Some((tool, text.after(tool.name())?)))
}

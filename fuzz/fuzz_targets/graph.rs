//! Any graph, and any order of visits to its nodes, gives a profile that can be shown and exported.

#![no_main]

use tfsift::Log;
use tfsift::export::profile_json;
use tfsift::export::{Export, Sharing};
use tfsift::view::RunView;
use tfsift::view::profile::TimeVerdict;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let input = String::from_utf8_lossy(bytes);
    let (dump, steps) = input.split_once("\n\n").unwrap_or((&input, ""));
    let (mut text, mut seconds) = (String::new(), 0);
    let mut entry = |later: u8, message: &str| {
        seconds = (seconds + u32::from(later % 16)).min(3599);
        text += &format!("2024-05-01T10:{:02}:{:02}.000Z {message}\n", seconds / 60, seconds % 60);
    };
    entry(0, "[INFO]  Terraform version: 1.9.8");
    entry(0, "[INFO]  backend/local: apply calling Apply");
    entry(0, &format!("[TRACE] Completed graph transform:\n{dump}"));
    entry(0, "[DEBUG] Starting graph walk: walkApply");
    // Each step is a kind, a delay and a node.
    for step in steps.lines() {
        let (&[kind, later, ..], Some(node)) = (step.as_bytes(), step.get(2..)) else { continue };
        let message = match kind % 6 {
            0 => format!(
                "[TRACE] vertex \"{node}\": starting visit (*terraform.NodeApplyableResourceInstance)"
            ),
            1 => format!("[TRACE] vertex \"{node}\": visit complete"),
            2 => format!("[INFO]  Starting apply for {node}"),
            3 => format!("[DEBUG] ReferenceTransformer: {node}"),
            4 => format!("[TRACE] readResourceInstanceState: reading state for {node}"),
            _ => node.to_owned(),
        };
        entry(later, &message);
    }
    let Ok(log) = Log::from_text(text) else { return };
    for number in 0..log.runs.len() {
        let view = RunView::new(&log, number);
        TimeVerdict::of(&view);
        serde_json::to_writer(std::io::sink(), &profile_json(&view, &[1, 30])).unwrap();
        if view.run.profile().is_some() {
            let mut trace = Vec::new();
            Export::trace(number).write(&log, &mut Sharing::default(), &mut trace).unwrap();
            serde_json::from_slice::<serde_json::Value>(&trace).unwrap();
        }
    }
});

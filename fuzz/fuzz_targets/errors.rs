//! Any text is survived as an error, wherever one can stand, and each error's finding can be worded.

#![no_main]

use tfsift::Log;
use tfsift::view::RunView;
use tfsift::view::verdict::Verdict;

const BANNER: &str = "2024-05-01T10:00:00.000Z [INFO]  Terraform version: 1.9.8\n";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&place, error)) = bytes.split_first() else { return };
    let error = String::from_utf8_lossy(error);
    let text = match place % 5 {
        0 => format!("╷\n│ Error: {}\n╵\n", error.replace('\n', "\n│ ")),
        1 => format!("\nError: {error}\n"),
        2 => format!("{BANNER}2024-05-01T10:00:01.000Z [ERROR] vertex \"x_db.a\" error: {error}\n"),
        3 => {
            let (summary, detail) = error.split_once('\n').unwrap_or((&error, ""));
            let diagnostic = serde_json::json!({"severity": "error", "summary": summary, "detail": detail});
            let record = serde_json::json!({
                "@level": "error", "@message": summary, "@module": "terraform.ui",
                "@timestamp": "2024-05-01T10:00:01.000000Z", "diagnostic": diagnostic, "type": "diagnostic",
            });
            format!("{record}\n")
        }
        _ => error.into_owned(),
    };
    let Ok(log) = Log::from_text(text) else { return };
    for (number, run) in log.runs.iter().enumerate() {
        for finding in run.findings() {
            assert!(
                finding.errors.iter().chain(&finding.consequences).all(|&error| error < run.errors.len())
            );
            assert!(!finding.title.is_empty());
        }
        Verdict::of(&RunView::new(&log, number), 10);
    }
});

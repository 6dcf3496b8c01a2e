//! The job summary and the annotations of GitHub Actions.

use std::env;
use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tfsift::Log;
use tfsift::export::{Export, Sharing};
use tfsift::model::{Outcome, Run};

use tfsift::text::words::printable;

/// GitHub shows no more error annotations for a step.
const MOST_ANNOTATIONS: usize = 10;

/// GitHub drops the whole of a step's summary if it is larger.
const LARGEST_SUMMARY: u64 = 1 << 20;

pub fn is_running() -> bool {
    env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true")
}

/// The runner obeys commands that it finds in a step's output, and this text quotes a log.
pub fn as_plain_text(text: String) -> String {
    if !is_running() {
        return text;
    }
    let token = RandomState::new().hash_one(0);
    format!("\n::stop-commands::{token:016x}\n{text}\n::{token:016x}::\n")
}

/// Redacted like any export, since anyone who can see the repository can see it.
pub fn write_summary(log: &Log) -> io::Result<()> {
    let Some(path) = env::var_os("GITHUB_STEP_SUMMARY") else { return Ok(()) };
    let mut summary = b"\n".to_vec();
    Export::markdown(log.main_run()).write(log, &mut Sharing::default(), &mut summary)?;
    let mut file = File::options().append(true).create(true).open(path)?;
    if file.metadata()?.len() + summary.len() as u64 > LARGEST_SUMMARY {
        return Err(io::Error::other("the step's summary has no room for the verdict"));
    }
    file.write_all(&summary)
}

/// One line for each error, at its place in the configuration where it names one.
pub fn annotations(log: &Log, root: &Path) -> String {
    let mut lines = Vec::new();
    for run in log.runs.iter().filter(|run| run.outcome == Outcome::Failed) {
        for (number, error) in run.errors.iter().enumerate().take(MOST_ANNOTATIONS) {
            let finding = run.findings().iter().find(|finding| finding.errors.contains(&number));
            let title = finding.map_or(&error.summary, |finding| &finding.title);
            let subject = [run.unit.as_deref(), error.address.as_deref(), Some(&error.summary)];
            let mut message = subject.into_iter().flatten().collect::<Vec<_>>().join(": ");
            if let Some(finding) = finding {
                message += &format!("\n\n{}\n\nNext: {}", finding.explanation, finding.next);
            }
            let mut line = "::error ".to_owned();
            if let Some((file, number)) = &error.position
                && let Some(file) = in_repository(root, run, file)
            {
                line += &format!("file={},line={number},", property(&file));
            }
            let (title, message) = (log.masker.text(title), log.masker.text(&message));
            line += &format!("title={}::{}\n", property(&tfsift::shorten(&title, 200)), data(&message));
            if !lines.contains(&line) {
                lines.push(line);
            }
        }
    }
    lines.truncate(MOST_ANNOTATIONS);
    // The command's last output may have had no line break, and a command must start its line.
    lines.iter().fold(if lines.is_empty() { "" } else { "\n" }.to_owned(), |all, line| all + line)
}

/// The file's path from the top of the checkout, if it is there. A downloaded module's files are not.
fn in_repository(root: &Path, run: &Run, file: &str) -> Option<String> {
    let top =
        env::var_os("GITHUB_WORKSPACE").map_or_else(|| ".".into(), PathBuf::from).canonicalize().ok()?;
    let path = root.join(run.unit.as_deref().unwrap_or("")).join(file).canonicalize().ok()?;
    let parts: Vec<_> = path.strip_prefix(top).ok()?.iter().map(|part| part.to_string_lossy()).collect();
    parts.iter().all(|part| part != ".terraform").then(|| parts.join("/"))
}

fn data(text: &str) -> String {
    printable(text).replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

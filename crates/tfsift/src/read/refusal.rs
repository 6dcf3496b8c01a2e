//! Why a file was not opened, in words that say what to do about it.

use crate::read::limits;

const CAPTURE: &str = "Capture a log with TF_LOG=DEBUG and TF_LOG_PATH=terraform.log, then open that file.";

/// A file that tfsift does not read. `Display` gives the whole message, with no text from the file.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("This file is empty. {CAPTURE}")]
    Empty,
    #[error("This is a folder. Open the log file inside it.")]
    Folder,
    #[error("This is a saved plan, not a log. `terraform show` prints a plan. {CAPTURE}")]
    PlanFile,
    #[error("This is a state file, not a log, and it holds secrets: do not share it. {CAPTURE}")]
    StateFile,
    #[error("This is a plan or state as `terraform show -json` prints it, not a log. {CAPTURE}")]
    ShowJson,
    #[error("This is binary data, not text. tfsift reads text, .gz, .zst and .zip. {CAPTURE}")]
    Binary,
    #[error(
        "This file is packed with {format}. tfsift reads .gz, .zst and .zip. Unpack it first: `{command} FILE`."
    )]
    OtherPacking { format: &'static str, command: &'static str },
    #[error("This text holds no Terraform or OpenTofu output. {CAPTURE}")]
    NotALog,
    #[error("This archive holds no files.")]
    EmptyArchive,
    #[error("No file in this archive holds Terraform or OpenTofu output. {CAPTURE}")]
    NoLogInArchive,
    #[error("This archive holds more than {} files. Unpack it and open the log.", limits::ARCHIVE_MEMBERS)]
    TooManyMembers,
    #[error("This archive has no member of that name.")]
    NoSuchMember,
    #[error(
        "This archive cannot be unpacked: it is damaged, cut short, encrypted or packed in a rare way ({0})."
    )]
    BadArchive(String),
    #[error("Archives are nested more than {} deep here. Unpack the log first.", limits::ARCHIVE_DEPTH)]
    TooDeep,
    #[error("This log is larger than {} GiB. Split it at the start of a run.", limits::FILE_BYTES >> 30)]
    TooLarge,
    #[error("This log is too large to unpack in memory. Unpack it to UTF-8 text first, then open that.")]
    TooLargeUnpacked,
    #[error("This export is newest first, and too large to reorder in memory. Export it oldest first.")]
    TooLargeReordered,
    #[error(
        "This archive expands more than {} times, as a decompression bomb does. \
         If it really is a log, unpack it first.",
        limits::SUSPECT_RATIO
    )]
    Bomb,
    #[error("This log has more than {} million entries. Split it.", limits::ENTRIES / 1_000_000)]
    TooManyEntries,
    #[error("This log has more than {} runs. Split it.", limits::RUNS)]
    TooManyRuns,
    #[error("The file could not be opened: {0}.")]
    Unopened(std::io::Error),
    #[error("The file could not be read. It may have changed or moved since it was opened ({0}).")]
    Unreadable(#[from] std::io::Error),
}

impl Refusal {
    /// Whether the file could not be looked into, as opposed to being known for something else.
    pub(crate) fn may_hide_a_log(&self) -> bool {
        use Refusal::*;
        !matches!(self, Empty | PlanFile | StateFile | ShowJson | Binary | NotALog)
    }

    pub(crate) fn bad_archive(cause: impl ToString) -> Self {
        Self::BadArchive(cause.to_string())
    }
}

//! How a place in the log is named.

use super::{Action, Rich, RunView, rich};
use crate::model::{EntryId, Span};
use crate::secrets::{Masked, masked};
use crate::text::words;

plain_data! {
    /// A line of the log, and the entry that it is part of.
    pub struct LineLink {
        pub entry: EntryId,
        pub line: u64,
        file: File,
    }

    enum File {
        /// The only log, which needs no name.
        Log,
        /// The console output that was opened with a log.
        Console,
        /// One of several logs.
        Named(Masked),
    }
}

impl LineLink {
    /// `line 201,195`, `console line 12` or `line 7 of prod/apply.log`
    pub fn name(&self) -> Masked {
        self.file.line(Masked::number(self.line, words::number))
    }

    /// The same with bare digits, which can be pasted into an editor or `sed`.
    pub fn plain_name(&self) -> Masked {
        self.file.line(masked!("{}", self.line))
    }

    pub fn to_rich(&self) -> Rich {
        rich![self.name()].link(Action::ShowInLog(self.entry))
    }
}

impl File {
    fn line(&self, number: Masked) -> Masked {
        match self {
            Self::Log => masked!("line {}", number),
            Self::Console => masked!("console line {}", number),
            Self::Named(name) => masked!("line {} of {}", number, name),
        }
    }
}

impl RunView<'_> {
    /// An entry's first line.
    pub fn line(&self, id: EntryId) -> LineLink {
        let entry = self.log.entry(id);
        LineLink { entry: id, line: entry.line, file: self.file(entry.source) }
    }

    /// `201,195 – 201,209`, as a link.
    pub(super) fn lines(&self, span: Span) -> Rich {
        let lines = self.log.lines(span);
        let number = |line| Masked::number(line, words::number);
        let last = (lines.end_line > lines.line).then(|| masked!(" – {}", number(lines.end_line)));
        let file = match self.file(lines.source) {
            File::Log => None,
            File::Console => Some(Masked::from(" of the console")),
            File::Named(name) => Some(masked!(" of {}", name)),
        };
        rich![number(lines.line), last, file].link(Action::ShowInLog(span.first))
    }

    /// Files can be chosen in any order, so their content tells the log from the console output.
    fn file(&self, source: usize) -> File {
        if self.log.sources.len() == 1 {
            return File::Log;
        }
        let logs = self.log_sources.get_or_init(|| {
            let runs = self.log.runs.iter().filter(|run| run.lowest_level().is_some());
            runs.map(|run| run.source).collect()
        });
        match logs.len() {
            1 if logs.contains(&source) => File::Log,
            1 => File::Console,
            _ => File::Named(self.masked(self.file_name(source)).map(words::printable)),
        }
    }

    /// An archive's member has its path. A file has its folder only if another has the same name.
    fn file_name(&self, source: usize) -> &str {
        fn last_part(path: &str) -> &str {
            path.rsplit(['/', '\\']).next().unwrap_or(path)
        }
        let own = &self.log.sources[source];
        let namesakes = || self.log.sources.iter().filter(|it| last_part(&it.name) == last_part(&own.name));
        if own.member.is_none() && namesakes().count() == 1 { last_part(&own.name) } else { own.label() }
    }
}

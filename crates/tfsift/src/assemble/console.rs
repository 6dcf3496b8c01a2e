//! Follows console output from line to line: which lines make up one diagnostic, and which resource
//! the plan is listing. `extract` parses the parts.

use bstr::ByteSlice;

use super::facts::Facts;
use crate::extract::console_diagnostic::{self, LONGEST_BLOCK};
use crate::extract::{Output, acceptance, console_output, panic, plan, test_output};
use crate::model::event::{Event, Report, Reporter};
use crate::model::{Diagnostic, DiagnosticKind, EntryId, EntryKind, Mark, Span};
use crate::read::entries::console::{Console, Notice};
use crate::read::entries::{Arrival, is_last_words};
use crate::text::Scan;

/// No terminal or web page wraps a shorter line.
const NARROWEST_WRAP: usize = 60;

/// An `Error:` line in running text waits this long for its source position or the rest of its box.
const MOST_HELD: usize = 20;

#[derive(Clone, Default)]
pub(super) struct ConsoleReader {
    open: Option<OpenDiagnostic>,
    listing: Option<plan::Listing>,
    /// The next stack is a copy of the one that a plugin logged.
    is_plugin_stack: bool,
    /// A line other than a box's top or an empty side has been read.
    has_begun: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Boxed,
    /// A paste that begins inside a box, after its heading.
    Headless,
    /// With `-no-color`, and before 0.15. Nothing marks its end.
    Unboxed,
    /// An `Error:` line in running text, which has a body only if a source position follows.
    Quoted,
    Stack,
}

#[derive(Clone)]
struct OpenDiagnostic {
    form: Form,
    start: Mark,
    span: Span,
    text: Vec<u8>,
    /// The plain lines right after a quoted heading. They are its own only if more of it follows.
    held: Vec<Vec<u8>>,
}

impl ConsoleReader {
    pub fn read(&mut self, entry: &Arrival, at: Mark, facts: &mut Facts, output: &mut Output) {
        if entry.console.is_some_and(|line| line.is_unmistakable()) {
            facts.is_terraform = true;
            facts.has_console |= !matches!(
                entry.console,
                Some(
                    Console::BoxTop | Console::Boxed(_) | Console::BoxEnd | Console::Notice(Notice::Command)
                )
            );
        }
        if self.read_diagnostic(entry, at, facts, output) {
            return;
        }
        match entry.console {
            Some(Console::Progress { address, event }) => {
                console_output::read_progress(entry.text, address, event, output)
            }
            Some(Console::Planned { address, verdict }) => {
                self.close_listing(output);
                self.listing = plan::read_heading(entry.text, address, verdict, at.entry, output);
            }
            Some(Console::Notice(notice)) if notice != Notice::Foreign => {
                self.close_listing(output);
                console_output::read_notice(notice, entry.text, output);
            }
            Some(Console::GoTest) => acceptance::read_console(entry.text, at, output),
            Some(Console::Test) => test_output::read_console(entry.text, output),
            _ if entry.kind == EntryKind::Wrapper => {}
            _ => {
                if let Some(listing) = &mut self.listing {
                    // They count inside a heredoc.
                    for _ in 0..entry.blank_lines_before.min(3) {
                        listing.add(b"", at.entry);
                    }
                    listing.add(entry.text, at.entry);
                }
                console_output::read_foreign(entry.text, output);
            }
        }
    }

    pub fn close_listing(&mut self, output: &mut Output) {
        if let Some(listing) = self.listing.take() {
            listing.close(output);
        }
    }

    /// Returns whether the line was part of a diagnostic.
    fn read_diagnostic(&mut self, entry: &Arrival, at: Mark, facts: &mut Facts, output: &mut Output) -> bool {
        let line = if let Some(Console::Boxed(inside)) = entry.console { inside } else { entry.text };
        let is_heading = line.starts_with(b"Error: ") || line.starts_with(b"Warning: ");
        let is_first = !self.has_begun && facts.log_entries() == 0;
        self.has_begun |= entry.console != Some(Console::BoxTop) && !line.trim_ascii().is_empty();
        if let Some(open) = &mut self.open {
            // A selection that starts at the word "Error" leaves out the first bar.
            let is_side =
                matches!(entry.console, Some(Console::Boxed(_))) && !entry.text.starts_with(b"    ");
            let is_next = at.entry == open.span.last + 1 + open.held.len() as EntryId;
            // A CI system can take the bars off a whole summary, which an empty side then ends.
            let ends_summary = open.span.first + 1 == at.entry || is_next && line.trim_ascii().is_empty();
            if is_side && !is_heading && ends_summary && open.form != Form::Stack && !open.is_boxed() {
                open.form = Form::Boxed;
            }
            // Outside a box, a bar marks a value.
            let line = if open.is_boxed() { line } else { entry.text };
            // The AWS provider's detail quotes an inner error after this sentence.
            let is_inner_error = is_heading && open.text.ends_with(b"providing credentials.");
            // In a paste, a long line of a box can be wrapped with no bar before the rest.
            let is_wrapped = open.form == Form::Boxed
                && facts.log_entries() == 0
                && is_plain(entry)
                && entry.blank_lines_before == 0
                && at.entry == open.span.last + 1
                && open.text.rsplit_str("\n").next().is_some_and(|last| last.len() >= NARROWEST_WRAP);
            if is_inner_error
                || is_wrapped
                || open.takes(entry, at) && (!is_heading || open.form == Form::Boxed)
            {
                open.append(line, entry.blank_lines_before, at);
                return true;
            }
            if open.form == Form::Quoted
                && is_next
                && is_plain(entry)
                && entry.blank_lines_before == 0
                && open.held.len() < MOST_HELD
            {
                open.held.push(entry.text.head(LONGEST_BLOCK / MOST_HELD).trim_ascii_end().to_vec());
                return false;
            }
            // A box marks its own lines, so other output may cut through it.
            let may_interrupt = entry.console.is_none_or(|line| line.may_interrupt());
            if open.form == Form::Boxed && may_interrupt && at.entry - open.span.last < 50 {
                return false;
            }
        }
        if let Some(report) = self.close_diagnostic(facts) {
            output.push(Event::Report(Box::new(report)));
        }
        let opens_paragraph = entry.blank_lines_before > 0 || entry.line == 1 || entry.is_from_tool;
        let form = match entry.console {
            Some(Console::Boxed(_)) if is_heading => Form::Boxed,
            Some(Console::Boxed(_)) if is_first && self.has_begun && !line.contains_str("│") => {
                Form::Headless
            }
            Some(Console::Bullet) => Form::Unboxed,
            Some(Console::Diagnostic) if console_diagnostic::is_old_heading(line) => Form::Unboxed,
            Some(Console::Diagnostic) if console_diagnostic::is_from_wrapper(line) => {
                console_output::read_foreign(line, output);
                return true;
            }
            Some(Console::Diagnostic) if opens_paragraph => Form::Unboxed,
            Some(Console::Diagnostic) => Form::Quoted,
            Some(Console::Notice(Notice::Crash)) if line.starts_with(b"Stack trace") => {
                self.is_plugin_stack = true;
                return true;
            }
            Some(Console::Notice(Notice::Crash)) if is_last_words(line) => Form::Stack,
            None if entry.kind == EntryKind::Text && console_diagnostic::is_bare_detail(line) => {
                Form::Unboxed
            }
            _ => return false,
        };
        self.open = Some(OpenDiagnostic {
            form,
            start: at,
            span: Span::of(at.entry),
            text: line.trim_ascii_start().to_vec(),
            held: Vec::new(),
        });
        true
    }

    pub fn close_diagnostic(&mut self, facts: &mut Facts) -> Option<Report> {
        let OpenDiagnostic { form, start, span, text, .. } = self.open.take()?;
        let blank = Diagnostic { time: start.time, spans: vec![span], ..Diagnostic::default() };
        let diagnostic = if form != Form::Stack {
            console_diagnostic::parse(&text.to_str_lossy(), blank)
        } else if std::mem::take(&mut self.is_plugin_stack) {
            panic::read(&text, DiagnosticKind::PluginPanic, blank)
        } else {
            panic::read(&text, DiagnosticKind::CorePanic, blank)
        };
        if form == Form::Headless && !console_diagnostic::tells_of_failure(&text.to_str_lossy()) {
            return None;
        }
        let is_own = matches!(form, Form::Boxed | Form::Headless)
            || console_diagnostic::is_old_heading(&text)
            || diagnostic.position.is_some()
            || diagnostic.address.is_some()
            || console_diagnostic::is_bare_detail(&text);
        facts.is_terraform |=
            is_own || !facts.is_terraform && (text.has("Terraform") || text.has("terraform"));
        let reporter = if is_own { Reporter::Console } else { Reporter::AnyProgram };
        Some(Report { reporter, is_error: !text.starts_with(b"Warning: "), diagnostic })
    }
}

fn is_plain(entry: &Arrival) -> bool {
    entry.kind == EntryKind::Text && entry.console.is_none()
}

impl OpenDiagnostic {
    fn is_boxed(&self) -> bool {
        matches!(self.form, Form::Boxed | Form::Headless)
    }

    fn takes(&self, entry: &Arrival, at: Mark) -> bool {
        let is_plain = is_plain(entry);
        let is_position = || console_diagnostic::is_position(entry.text);
        // Standard output and the log can cut in, but not before an indented part or in mid-paragraph.
        let is_next = at.entry == self.span.last + 1;
        match self.form {
            Form::Boxed | Form::Headless => matches!(entry.console, Some(Console::Boxed(_))),
            Form::Quoted => is_plain && is_position(),
            Form::Stack => is_plain,
            Form::Unboxed if self.text.ends_with(b"issue tracker.") => false,
            // 0.13 leaves two empty lines before this detail.
            Form::Unboxed if entry.text.starts_with(b"Plugin reinitialization required") => true,
            Form::Unboxed => {
                let is_value =
                    entry.text.starts_with(b"    ") && matches!(entry.console, Some(Console::Boxed(_)));
                // An old heading is also how a newer error quotes its cause.
                let is_cause =
                    self.span.first == self.span.last && console_diagnostic::is_old_heading(entry.text);
                (is_plain || is_value || is_cause)
                    && (is_position() || (is_next || entry.stream > 0) && entry.blank_lines_before < 2)
            }
        }
    }

    fn append(&mut self, line: &[u8], blank_lines_before: u32, at: Mark) {
        if self.form == Form::Quoted {
            self.form = Form::Unboxed;
        }
        for held in self.held.drain(..) {
            self.text.push(b'\n');
            self.text.extend(held);
        }
        if self.text.len() < LONGEST_BLOCK {
            let blanks = if self.is_boxed() { 0 } else { blank_lines_before.min(3) as usize };
            self.text.extend(std::iter::repeat_n(b'\n', blanks + 1));
            self.text.extend_from_slice(line.trim_ascii_end());
        }
        self.span.last = at.entry;
    }
}

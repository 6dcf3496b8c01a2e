//! Shows the state of a followed log: in place on a terminal, and elsewhere each time that it changes.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use tfsift::Log;
use tfsift::secrets::Masked;
use tfsift::view::verdict::Verdict;
use tfsift::view::{Following, RunView};

use crate::report_text;
use crate::terminal::{DIM, Terminal};

const MOST_RUNS: usize = 8;
const MOST_FINDINGS: usize = 2;

/// In a pipe or a file, a state in which only numbers have changed is repeated this often.
const REPEAT: Duration = Duration::from_secs(10);

pub struct Screen {
    /// It is hidden unless standard output is a terminal.
    area: ProgressBar,
    shown: Option<(String, Instant)>,
}

impl Screen {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{msg}").expect("a valid template");
        Self {
            area: ProgressBar::with_draw_target(None, ProgressDrawTarget::stdout()).with_style(style),
            shown: None,
        }
    }

    pub fn show_log(&mut self, log: &Log, following: Following) -> io::Result<()> {
        let view = |run| RunView::new(log, run).following(Some(following));
        let mut out = Terminal::default();
        let mut running = log.running(following);
        // The last verdict is about to be printed, and a pipe cannot take back a first copy of it.
        if running.is_empty() && self.area.is_hidden() {
            return Ok(());
        }
        // Between one process and the next, the last one stays in sight.
        if !report_text::units(&mut out, &view(0)) && running.is_empty() {
            running.push(log.runs.len() - 1);
        }
        for (place, &run) in running.iter().take(MOST_RUNS).enumerate() {
            if place > 0 {
                out.blank_line();
            }
            report_text::verdict(&mut out, &Verdict::of(&view(run), MOST_FINDINGS));
        }
        self.show(out.into())
    }

    pub fn show_line(&mut self, line: Masked) -> io::Result<()> {
        let mut out = Terminal::default();
        out.line(0, [(DIM, line)]);
        self.show(out.into())
    }

    pub fn announce(&mut self, news: &'static str) -> io::Result<()> {
        self.area.suspend(|| writeln!(io::stdout(), "{news}"))
    }

    pub fn clear(&mut self) -> io::Result<()> {
        self.area.finish_and_clear();
        io::stdout().flush()
    }

    fn show(&mut self, text: String) -> io::Result<()> {
        let plain = || anstream::adapter::strip_str(&text).to_string();
        if !self.area.is_hidden() {
            let has_colour = anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never;
            self.area.set_message(if has_colour { text.clone() } else { plain() });
            return Ok(());
        }
        let words: String = plain().split_whitespace().filter(|word| !is_measure(word)).collect();
        if self.shown.as_ref().is_none_or(|(shown, at)| *shown != words || at.elapsed() >= REPEAT) {
            self.shown = Some((words, Instant::now()));
            writeln!(anstream::stdout(), "{text}")?;
        }
        Ok(())
    }
}

/// A part of `1 m 10 s`, or a count.
fn is_measure(word: &str) -> bool {
    let word = word.trim_matches(|letter: char| letter.is_ascii_digit() || ".,()".contains(letter));
    ["", "ms", "s", "m", "h"].contains(&word)
}

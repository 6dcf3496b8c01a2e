//! Reads what has been added to the open files. The page hands them over afresh with each question.
//!
//! A whole analysis takes longer as the log grows. So for a large log only the verdict is kept up to date, from
//! `Follower::recent`, and the lists wait until that is worth its time.

use std::sync::Arc;

use js_sys::Date;
use tfsift::explore::compare::Subject;
use tfsift::view::overview::{LogSummary, Overview};
use tfsift::view::units::Units;
use tfsift::view::verdict::Verdict;
use tfsift::view::{Following, Session, Slot, overview};
use tfsift::{ByteSource, EntryId, Follower, Growth, Input, Log, Refusal, whole_lines};
use web_sys::File;

use super::file::FileSource;
use super::port::Turn;
use super::protocol::{Grown, Refresh, Refreshed};

/// A file that has been still for longer is no longer shown as going on.
const LONGEST_SILENCE_MS: i64 = 24 * 3_600_000;

/// A new analysis starts each search again, so none is made this soon after a turn of searching.
const SEARCH_PAUSE_MS: f64 = 300.0;

const LONGEST_PAUSE_MS: f64 = 400.0;

/// From this size on, the lists may lag.
const LARGE_BYTES: u64 = 16 << 20;

/// They catch up once the file has grown by one part in so many, which keeps the total time linear.
const LAG_PARTS: u64 = 16;

/// The first file is followed. The other is console output, which is read whole when it changes.
#[derive(Default)]
pub struct Follow {
    follower: Option<Follower>,
    console: Option<Console>,
    has_grown: bool,
    has_restarted: bool,
    next_analysis: f64,
    /// The run that was last chosen for the user. While they stay on it, the next is chosen too.
    chosen_run: Option<usize>,
    following: Option<Following>,
    listed: Listed,
    /// What is going on now, while the lists lag.
    ahead: Option<Log>,
}

/// Where the log stood when the lists were made.
#[derive(Default)]
struct Listed {
    bytes: u64,
    running: Vec<EntryId>,
}

struct Console {
    name: String,
    /// The size of the file, and when it was last written.
    stamp: (f64, f64),
    bytes: Arc<dyn ByteSource>,
}

impl Follow {
    pub fn note_search(&mut self) {
        // While the lists lag, a search is left alone.
        if self.listed.bytes < LARGE_BYTES {
            self.next_analysis = self.next_analysis.max(Date::now() + SEARCH_PAUSE_MS);
        }
    }

    pub fn refresh(
        &mut self,
        session: &mut Session,
        asked: &Refresh,
        files: &[File],
    ) -> Result<Refreshed, Refusal> {
        let old = session.log(Slot::Main);
        self.chosen_run.get_or_insert_with(|| old.main_run());
        let following = following(old, &files[0], asked.has_changed);
        let is_running = following.is_some_and(|following| !old.running(following).is_empty());
        // The copy is made at once for a run that goes on, so that it is ready when the file changes.
        if asked.has_changed || is_running {
            match self.read(files) {
                Ok(true) => {}
                // The file changed under the read, and the page will hand it over again.
                Ok(false) | Err(Refusal::Unreadable(_)) => {
                    let position = self.follower.as_ref().map_or(0, Follower::position);
                    return Ok(Refreshed::Behind(position as f64 / files[0].size().max(1.0)));
                }
                Err(refusal) => return Err(refusal),
            }
        }
        self.following = following;
        let new = self.analyse(asked.update.is_some())?;
        let old = session.log(Slot::Main);
        let behind = self.ahead.as_ref().filter(|_| new.is_none()).zip(following);
        session.set_following(behind.map(|(ahead, now)| old.following_behind(ahead, now)).or(following));
        let Some(new) = new else {
            let verdict = Box::new(self.verdict(session, asked.run));
            let units = Units::of(&session.view(asked.run), overview::MOST_UNITS);
            // Never 0 while the verdict is from `ahead`, whose calls have other numbers.
            let unlisted_bytes =
                self.ahead.as_ref().map_or(0, |ahead| size(ahead).saturating_sub(self.listed.bytes).max(1));
            return Ok(Refreshed::Same { is_running, unlisted_bytes, verdict, units });
        };
        let ahead = self.ahead.take();
        let old = session.log(Slot::Main);
        // The page may still be asking about runs that the new log does not have.
        if self.has_restarted || new.runs.len() < old.runs.len() {
            return Ok(Refreshed::Replaced);
        }
        let [from, to] = [old, &new].map(|log| Subject { log, run: asked.run });
        let selection = asked.selection.and_then(|item| item.carried_over(from, to));
        let then = asked.update.as_ref().and_then(|update| update.then.clone());
        let then =
            then.and_then(|action| action.carried_over(run_in(ahead.as_ref(), from).unwrap_or(from), to));
        let mut run = asked.run;
        let is_looking_on = selection.is_none() && then.is_none() && self.chosen_run == Some(run);
        if let Some(following) = following.filter(|_| is_looking_on) {
            run = new.run_to_follow(following, run);
            self.chosen_run = Some(run);
        }
        let is_running = following.is_some_and(|following| !new.running(following).is_empty());
        let summary = LogSummary::of(&new);
        session.replace_main(new);
        let overview = Overview::of(&session.view(run));
        Ok(Refreshed::Grown(Box::new(Grown { is_running, summary, overview, selection, then })))
    }

    pub fn overview(&self, session: &Session, run: usize) -> Overview {
        let mut overview = Overview::of(&session.view(run));
        if self.ahead.is_some() {
            overview.verdict = self.verdict(session, run);
        }
        overview
    }

    fn verdict(&self, session: &Session, run: usize) -> Verdict {
        let listed = Subject { log: session.log(Slot::Main), run };
        // Of a run that has ended, the whole analysis knows more.
        let is_running = |it: &Subject| self.listed.running.contains(&it.log.runs[it.run].span.first);
        let view = match run_in(self.ahead.as_ref(), listed).filter(is_running) {
            Some(ahead) => session.view_ahead(ahead, self.following),
            None => session.view(run),
        };
        Verdict::of(&view, overview::MOST_FINDINGS)
    }

    /// Returns whether all has been read.
    fn read(&mut self, files: &[File]) -> Result<bool, Refusal> {
        let follower = self.follower.get_or_insert_with(|| Follower::new(files[0].name()).keeping_copy());
        let (log, turn) = (Arc::new(FileSource(files[0].clone())), Turn::start());
        loop {
            let growth = follower.read(log.clone())?;
            self.has_grown |= growth != Growth::None;
            self.has_restarted |= growth == Growth::Restarted;
            if follower.position() == log.size() {
                break;
            } else if turn.is_over() {
                return Ok(false);
            }
        }
        let stamp = |file: &File| (file.size(), file.last_modified());
        let is_new = |file: &&File| self.console.as_ref().is_none_or(|known| known.stamp != stamp(file));
        if let Some(file) = files.get(1).filter(is_new) {
            let mut bytes = vec![0; file.size() as usize];
            FileSource(file.clone()).read_at(0, &mut bytes)?;
            let (name, stamp) = (file.name(), stamp(file));
            self.console = Some(Console { name, stamp, bytes: Arc::new(whole_lines(bytes)) });
            self.has_grown = true;
        }
        Ok(true)
    }

    /// Returns a whole analysis if one is due or `is_wanted`, and else keeps `ahead` up to date.
    fn analyse(&mut self, is_wanted: bool) -> Result<Option<Log>, Refusal> {
        let began = Date::now();
        let has_news = self.has_grown && began >= self.next_analysis;
        let Some(follower) = self.follower.as_mut().filter(|_| has_news || self.ahead.is_some()) else {
            return Ok(None);
        };
        let console =
            || self.console.iter().filter_map(|it| Input::open(&it.name, it.bytes.clone()).ok()).collect();
        let listed = self.listed.bytes;
        let may_lag = !is_wanted
            && !self.has_restarted
            && listed >= LARGE_BYTES
            && follower.position() < listed + listed / LAG_PARTS
            && !self.listed.running.is_empty();
        let mut whole = None;
        let recent = if may_lag && has_news { Some(follower.recent(console())?) } else { None };
        let latest = recent.as_ref().or(self.ahead.as_ref());
        // A run that begins or ends changes more than the verdict.
        if may_lag && latest.is_some_and(|log| running(log, self.following) == self.listed.running) {
            if !has_news {
                return Ok(None);
            }
            self.ahead = recent;
        } else {
            match follower.snapshot(console()) {
                // The file has just been emptied. What was open stays until its replacement can be shown.
                Err(Refusal::Empty | Refusal::NotALog) => self.ahead = None,
                analysed => whole = Some(analysed?),
            }
        }
        if let Some(log) = &whole {
            self.listed = Listed { bytes: size(log), running: running(log, self.following) };
        }
        // Most of the worker's time stays free for the user's questions.
        let pause = (2.0 * (Date::now() - began)).min(LONGEST_PAUSE_MS);
        (self.has_grown, self.next_analysis) = (false, Date::now() + pause);
        Ok(whole)
    }
}

fn size(log: &Log) -> u64 {
    log.sources.iter().map(|source| source.size).sum()
}

/// The first entry of each run that is going on.
fn running(log: &Log, following: Option<Following>) -> Vec<EntryId> {
    let runs = following.map(|following| log.running(following)).unwrap_or_default();
    runs.into_iter().map(|run| log.runs[run].span.first).collect()
}

fn run_in<'a>(log: Option<&'a Log>, run: Subject) -> Option<Subject<'a>> {
    Some(Subject { log: log?, run: log?.same_run(run)? })
}

/// A log that was downloaded is as new as a live one, but its last line is older than the file.
fn following(log: &Log, file: &File, has_changed: bool) -> Option<Following> {
    let idle = (Date::now() - file.last_modified()).max(0.0) as i64;
    let is_live = has_changed || idle < LONGEST_SILENCE_MS && log.was_written_at(file.last_modified() as i64);
    is_live.then_some(Following { idle, has_writer: false })
}

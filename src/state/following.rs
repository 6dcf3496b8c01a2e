//! Keeps an eye on the open files: follows them where there are handles, and else notices a change.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use futures::channel::oneshot;
use gloo::timers::callback::Timeout;
use js_sys::Array;
use tfsift::text::Order;
use tfsift::view::Action;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{File, FileSystemFileHandle};
use yew::Callback;

use super::{Change, Msg, State, Store, handles};
use crate::worker::protocol::{ListUpdate, Purpose, Refresh, Refreshed};

const FOLLOW_EVERY_MS: u32 = 400;
const CHECK_EVERY_MS: u32 = 2000;

/// Enough to open on, and little enough to be read between two writes.
const FIRST_BYTES: i32 = 1 << 20;

#[derive(Clone, PartialEq)]
pub enum FileStatus {
    Still,
    /// There is no handle to read it with again.
    CannotFollow,
    Changed,
    /// The share that has been read.
    CatchingUp(f64),
    Following,
    Stopped(String),
}

/// Goes on until the caller drops `latest`, which it keeps up to date.
pub fn watch_files(latest: &Rc<RefCell<Rc<State>>>, status: Callback<FileStatus>) {
    let (files, latest) = (latest.borrow().files.clone(), Rc::downgrade(latest));
    spawn_local(async move {
        let is_one_log = files.members.is_empty() && files.files.len() <= 2;
        let mut files = files.files;
        // The log is larger than its console output.
        files.order_by(|one, other| other.size().total_cmp(&one.size()));
        match handles::of(&files).await.filter(|_| is_one_log) {
            Some(handles) => follow(&files, &handles, &latest, &status).await,
            None => notice_change(&files, &latest, &status).await,
        };
    });
}

async fn follow(
    opened: &[File],
    handles: &[FileSystemFileHandle],
    latest: &Weak<RefCell<Rc<State>>>,
    status: &Callback<FileStatus>,
) -> Option<()> {
    let stamp = |file: &File| (file.size(), file.last_modified());
    let (mut has_changed, mut pause, mut tab) = (false, 0, None);
    loop {
        sleep(std::mem::replace(&mut pause, FOLLOW_EVERY_MS)).await;
        latest.upgrade()?;
        // The file may be gone for a moment, while another takes its place.
        let Some(files) = handles::read(handles).await else { continue };
        has_changed |= files.iter().map(stamp).ne(opened.iter().map(stamp));
        let state = latest.upgrade()?.borrow().clone();
        // Whoever turns to another tab wants to see it as it is now.
        let has_turned = tab.replace(state.place.tab).is_some_and(|tab| tab != state.place.tab);
        let update = state.list_update.clone().or(has_turned.then_some(ListUpdate { then: None }));
        let asked = Refresh { run: state.place.run, selection: state.place.selection, has_changed, update };
        let (reply, answer) = oneshot::channel();
        state.client.ask_with(asked.clone(), &Array::from_iter(&files), |answer| drop(reply.send(answer)));
        let answer = answer.await.ok()?;
        latest.upgrade()?;
        let is_running = match &answer {
            Ok(Refreshed::Same { is_running, .. }) => *is_running,
            Ok(Refreshed::Grown(grown)) => grown.is_running,
            Ok(Refreshed::Behind(share)) => {
                status.emit(if *share < 0.9 {
                    FileStatus::CatchingUp(*share)
                } else {
                    FileStatus::Following
                });
                pause = 0;
                continue;
            }
            Ok(Refreshed::Replaced) => {
                state.send.emit(Msg::Reopen(files));
                return None;
            }
            Err(why) => {
                status.emit(FileStatus::Stopped(why.clone()));
                return None;
            }
        };
        status.emit(if is_running || has_changed { FileStatus::Following } else { FileStatus::Still });
        state.send.emit(Msg::Refreshed(asked, answer.ok()?));
    }
}

/// A browser refuses to read a `File` once the file has changed.
async fn notice_change(
    files: &[File],
    latest: &Weak<RefCell<Rc<State>>>,
    status: &Callback<FileStatus>,
) -> Option<()> {
    status.emit(FileStatus::CannotFollow);
    loop {
        sleep(CHECK_EVERY_MS).await;
        latest.upgrade()?;
        for file in files {
            if JsFuture::from(file.slice_with_i32(-1).ok()?.array_buffer()).await.is_err() {
                status.emit(FileStatus::Changed);
                return None;
            }
        }
    }
}

async fn sleep(millis: u32) {
    let (wake, woken) = oneshot::channel();
    let _timer = Timeout::new(millis, move || _ = wake.send(()));
    let _ = woken.await;
}

/// Asks for files through the picker that gives handles.
pub fn pick_to_follow(send: &Callback<Msg>) {
    let send = send.clone();
    spawn_local(async move {
        if let Some(files) = handles::pick().await {
            send.emit(Msg::Reopen(files));
        }
    });
}

/// For files that changed as they were read: opens a copy of their start, from which following goes on.
pub(super) fn open_start(files: Vec<File>, refusal: String, send: Callback<Msg>) {
    const TRIES: usize = 100;
    spawn_local(async move {
        let handles = handles::of(&files).await.unwrap_or_default();
        for _ in 0..if handles.is_empty() { 0 } else { TRIES } {
            if let Some(copies) = copy_starts(&handles).await {
                return send.emit(Msg::Reopen(copies));
            }
            sleep(20).await;
        }
        send.emit(Msg::Refuse(refusal));
    });
}

async fn copy_starts(handles: &[FileSystemFileHandle]) -> Option<Vec<File>> {
    let mut copies = Vec::new();
    for (file, handle) in handles::read(handles).await?.iter().zip(handles) {
        let bytes =
            JsFuture::from(file.slice_with_i32_and_i32(0, FIRST_BYTES).ok()?.array_buffer()).await.ok()?;
        let bytes = tfsift::whole_lines(js_sys::Uint8Array::new(&bytes).to_vec());
        let parts = Array::of1(&js_sys::Uint8Array::from(&bytes[..]));
        let copy = File::new_with_u8_array_sequence(&parts, &file.name()).ok()?;
        handles::remember_handle(&copy, handle);
        copies.push(copy);
    }
    Some(copies)
}

impl Store {
    pub(super) fn reopen(&mut self, files: Vec<File>) {
        self.open(Purpose::Replace, files.into());
    }

    /// Returns whether anything on the page has changed.
    pub(super) fn refreshed(&mut self, asked: Refresh, answer: Refreshed) -> bool {
        let Some(state) = &self.state else { return false };
        let has_stayed = (state.place.run, state.place.selection) == (asked.run, asked.selection);
        let is_update_done = asked.update.is_some() && state.list_update == asked.update;
        let then = match answer {
            Refreshed::Same { verdict, units, unlisted_bytes, .. } => {
                let shown = &state.overview;
                let is_same = shown.verdict == *verdict && shown.units == units;
                if shown.run != asked.run
                    || is_same && state.unlisted_bytes == unlisted_bytes && !is_update_done
                {
                    return false;
                }
                self.adjust(|state| {
                    let overview = Rc::make_mut(&mut state.overview);
                    (overview.verdict, overview.units, state.unlisted_bytes) =
                        (*verdict, units, unlisted_bytes);
                });
                asked.update.and_then(|update| update.then)
            }
            Refreshed::Grown(grown) => {
                let grown = *grown;
                self.adjust(|state| {
                    (state.summary, state.unlisted_bytes) = (Rc::new(grown.summary), 0);
                    state.epoch += 1;
                    if has_stayed {
                        state.apply(Change::Run(grown.overview.run));
                        (state.place.selection, state.overview) = (grown.selection, Rc::new(grown.overview));
                    } else {
                        state.load_overview();
                    }
                });
                grown.then
            }
            Refreshed::Behind(_) | Refreshed::Replaced => return false,
        };
        if is_update_done {
            self.adjust(|state| state.list_update = None);
            if let Some(action) = then.filter(|_| has_stayed) {
                self.act(action);
            }
        }
        true
    }
}

impl State {
    /// What the verdict's links do. While the lists lag, those may point past them.
    pub fn act_in_verdict(&self) -> Callback<Action> {
        if self.unlisted_bytes == 0 {
            return self.act.clone();
        }
        self.changing(|action| Change::UpdateLists(Some(action)))
    }
}

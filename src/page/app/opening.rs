//! From chosen files to an open log, and back.

use std::rc::Rc;

use js_sys::Array;
use web_sys::File;
use yew::prelude::*;

use super::App;
use crate::page::link::Link;
use crate::page::state::{Change, Msg, Place, State, Tab};
use crate::page::welcome;
use crate::protocol::*;

pub struct Opening {
    slot: Slot,
    files: Vec<File>,
    chosen: Vec<usize>,
    /// While not empty, reading waits for one of them to be chosen.
    members: Vec<Member>,
    question: u32,
}

impl App {
    pub(super) fn open(&mut self, slot: Slot, files: Vec<File>) {
        if files.is_empty() {
            return;
        }
        match slot {
            Slot::Main => self.close(None),
            Slot::Other => self.cancel(),
        }
        self.read(Opening { slot, files, chosen: Vec::new(), members: Vec::new(), question: 0 });
    }

    pub(super) fn choose_member(&mut self, member: usize) {
        if let Some(mut opening) = self.opening.take() {
            opening.members.clear();
            opening.chosen.push(member);
            self.read(opening);
        }
    }

    fn read(&mut self, mut opening: Opening) {
        let then = self.send.reform(Msg::Opened);
        let run = self.state.as_ref().map_or(0, |state| state.place.run);
        let open = Open { slot: opening.slot, members: opening.chosen.clone(), run };
        opening.question =
            self.link.ask_with(open, &Array::from_iter(&opening.files), move |it| then.emit(it));
        (self.is_link_used, self.progress, self.opening) = (true, Progress::default(), Some(opening));
    }

    pub(super) fn opened(&mut self, answer: Result<Opened, String>) {
        let Some(opening) = self.opening.take() else { return };
        match (answer, opening.slot) {
            (Ok(Opened::Members(members)), _) => self.opening = Some(Opening { members, ..opening }),
            (Ok(Opened::Log(summary, overview)), Slot::Main) => self.show(summary, overview),
            (Ok(Opened::Log(summary, _)), Slot::Other) => {
                self.dialog = None;
                self.change(|state| {
                    state.apply(Change::Compare(Comparison {
                        slot: Slot::Other,
                        run: summary.main_run,
                        is_newer: false,
                    }));
                    state.other = Some(Rc::new(summary));
                });
            }
            (Err(message), Slot::Main) => self.close(Some(message)),
            (Err(message), Slot::Other) => self.toast(Some(Err(message))),
        }
    }

    fn show(&mut self, summary: Summary, overview: Box<Overview>) {
        let place = Place { run: summary.main_run, tab: Tab::Overview, selection: None };
        self.history.restart(place);
        self.state = Some(Rc::new(State {
            link: self.link.clone(),
            send: self.send.clone(),
            act: self.send.reform(Msg::Act),
            summary: Rc::new(summary),
            overview: overview.into(),
            place,
            traffic_query: AttrValue::default(),
            log_query: AttrValue::default(),
            log_options: LogOptions::default(),
            jump: None,
            is_all_revealed: false,
            epoch: 0,
            sharing: Sharing::default(),
            other: None,
            comparison: None,
        }));
    }

    pub(super) fn cancel(&mut self) {
        if self.state.is_none() {
            return self.close(None);
        }
        // The worker also holds the open log, so it is asked to stop, not ended.
        self.link.ask(Cancel {}, drop);
        if let Some(opening) = self.opening.take() {
            self.link.forget(opening.question);
        }
        if let Some((question, destination)) = self.export.take() {
            self.link.forget(question);
            destination.abandon();
        }
    }

    /// Wasm memory never shrinks, so each log gets a worker of its own.
    pub(super) fn close(&mut self, refusal: Option<String>) {
        if std::mem::take(&mut self.is_link_used) {
            self.link.close();
            self.link = Link::start(&self.host, &self.send);
        }
        self.export.take().into_iter().for_each(|(_, destination)| destination.abandon());
        (self.state, self.opening, self.dialog, self.toast, self.refusal) = (None, None, None, None, refusal);
    }

    pub(super) fn crashed(&mut self, cause: Option<String>) {
        let cause = cause.unwrap_or(OUT_OF_MEMORY.into());
        self.close(Some(format!(
            "The part of this page that reads the log has stopped: {cause}. \
             Open the log again, or try `tfsift report`, which can use more memory than a browser allows."
        )));
        // If the new worker dies while it waits, it is replaced when needed, not in an endless loop.
        self.link.close();
        self.is_link_used = true;
    }

    pub(super) fn opening_view(&self, opening: &Opening) -> Html {
        if opening.members.is_empty() {
            let names: Vec<_> = opening.files.iter().map(File::name).collect();
            welcome::progress(&format!("Reading {}", names.join(" and ")), self.progress, &self.send)
        } else {
            welcome::members(&opening.members, &self.send)
        }
    }
}

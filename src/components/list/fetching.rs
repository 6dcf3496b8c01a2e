//! Keeps the window of rows over the part of the list that is on screen.

use std::rc::Rc;

use tfsift::view::{Rows, Window};
use yew::prelude::*;

use super::{Goal, ListView, Msg, VirtualList};
use crate::worker::protocol::GetRows;

/// Rows kept beyond each edge of the visible part.
const MARGIN: u32 = 24;
const SHORTEST_ROW_PX: f64 = 20.0;

impl<L: ListView> VirtualList<L> {
    pub(super) fn fetch(&mut self, ctx: &Context<Self>) {
        self.is_outdated = self.is_waiting;
        if std::mem::replace(&mut self.is_waiting, true) {
            return;
        }
        let half_screen = f64::from(gloo::utils::document_element().client_height()) / 2.0;
        let height = self.scroller().map(|it| it.height()).filter(|&it| it > 0.0).unwrap_or(half_screen);
        let on_screen = (height / SHORTEST_ROW_PX) as u32 + 1;
        let goal = self.goal.take();
        self.is_seeking = matches!(goal, Some(Goal::Item(_)));
        let top = match goal {
            Some(Goal::Share(share)) => (share * f64::from(self.total().saturating_sub(on_screen))) as u32,
            Some(Goal::Cursor(row)) => row.saturating_sub(on_screen / 2),
            _ => self.scroller().map_or(0, |scroller| scroller.visible().start as u32),
        };
        let selection = if ctx.props().list.counts_selection() {
            self.app.place.selection
        } else {
            Self::followed(&self.app)
        };
        let window = Window {
            start: top.saturating_sub(MARGIN),
            count: on_screen + 2 * MARGIN,
            seek: if let Some(Goal::Item(item) | Goal::Selection(item)) = goal { Some(item) } else { None },
            selection,
            toggled: self.toggled.clone(),
            zoom: ctx.props().zoom,
        };
        let then = ctx.link().callback(move |rows| Msg::Rows(goal, selection, rows));
        self.app.client.ask(GetRows { list: ctx.props().list.clone(), window }, move |rows| then.emit(rows));
    }

    pub(super) fn receive(
        &mut self,
        ctx: &Context<Self>,
        goal: Option<Goal>,
        answer: Result<Rows<L::Row>, String>,
    ) {
        self.failure = answer.as_ref().err().cloned();
        let mut answer = answer.unwrap_or_default();
        (self.is_waiting, self.is_seeking) = (false, false);
        self.reached = goal;
        self.is_outdated |= answer.is_partial;
        // An item that a search has not reached yet is sought again.
        if self.is_outdated && self.goal.is_none() && answer.found.is_none() {
            self.goal = goal.filter(|goal| matches!(goal, Goal::Item(_)));
        }
        self.cursor = answer.found.or(self.cursor);
        self.anchor = self.scroller().and_then(|scroller| {
            let row = scroller.visible().start as u32;
            Some((row, scroller.edges(row)?.0))
        });
        ctx.props().on_status.emit(answer.status.clone());
        self.rows = answer.rows.drain(..).map(Rc::new).collect();
        self.answer = Some(answer);
    }

    pub(super) fn follow_scroll(&mut self, ctx: &Context<Self>) {
        let Some(scroller) = self.scroller() else { return };
        let (visible, window, near) = (scroller.visible(), self.window(), f64::from(MARGIN / 2));
        self.scrollbar.show(visible.clone(), self.total());
        let is_near_edge = window.start > 0 && visible.start < f64::from(window.start) + near
            || window.end < self.total() && visible.end > f64::from(window.end) - near;
        if !self.is_waiting && (self.is_outdated || is_near_edge && scroller.height() > 0.0) {
            self.fetch(ctx);
        }
    }
}

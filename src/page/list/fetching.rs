//! Keeps the window of rows over the part of the list that is on screen.

use yew::prelude::*;

use super::{Goal, Msg, VirtualList};
use crate::protocol::{GetRows, List, Piece, Rows, Tone};

/// Rows kept beyond each edge of the visible part.
const MARGIN: u32 = 24;
const SHORTEST_ROW_PX: f64 = 20.0;

impl VirtualList {
    pub(super) fn fetch(&mut self, ctx: &Context<Self>) {
        self.is_outdated = self.is_waiting;
        if std::mem::replace(&mut self.is_waiting, true) {
            return;
        }
        let tallest = gloo::utils::document_element().client_height();
        let height =
            self.scroller().map(|it| it.height()).filter(|&it| it > 0.0).unwrap_or(f64::from(tallest) / 2.0);
        let on_screen = (height / SHORTEST_ROW_PX) as u32 + 1;
        let total = self.rows.as_ref().map_or(0, |rows| rows.total);
        let goal = self.goal.take();
        let top = match goal {
            Some(Goal::Share(share)) => (share * f64::from(total.saturating_sub(on_screen))) as u32,
            Some(Goal::Cursor(row)) => row.saturating_sub(on_screen / 2),
            _ => self.scroller().map_or(0, |scroller| scroller.visible().start as u32),
        };
        let question = GetRows {
            list: List { toggled: self.toggled.clone(), ..ctx.props().list.clone() },
            start: top.saturating_sub(MARGIN),
            count: on_screen + 2 * MARGIN,
            seek: if let Some(Goal::Item(item)) = goal { Some(item) } else { None },
            zoom: ctx.props().zoom,
        };
        let then = ctx.link().callback(move |rows| Msg::Rows(goal, rows));
        self.app.link.ask(question, move |rows| then.emit(rows));
    }

    pub(super) fn receive(
        &mut self,
        ctx: &Context<Self>,
        goal: Option<Goal>,
        rows: Result<Rows, String>,
    ) -> bool {
        let failure = |message| Rows { status: vec![Piece::new(message).tone(Tone::Bad)], ..Rows::default() };
        let rows = rows.unwrap_or_else(failure);
        self.is_waiting = false;
        self.reached = goal;
        self.is_outdated |= rows.is_partial;
        if self.is_outdated && self.goal.is_none() && rows.found.is_none() {
            self.goal = goal.filter(|goal| matches!(goal, Goal::Item(_)));
        }
        self.cursor = rows.found.or(self.cursor);
        self.anchor = self.scroller().and_then(|scroller| {
            let row = scroller.visible().start as u32;
            Some((row, scroller.edges(row)?.0))
        });
        ctx.props().on_status.emit(rows.status.clone());
        self.rows = Some(rows);
        true
    }

    pub(super) fn follow_scroll(&mut self, ctx: &Context<Self>) {
        let Some((scroller, rows)) = self.scroller().zip(self.rows.as_ref()) else { return };
        let visible = scroller.visible();
        self.scrollbar.show(visible.clone(), rows.total);
        let (end, near) = (rows.window().end, f64::from(MARGIN / 2));
        let is_near_edge = rows.start > 0 && visible.start < f64::from(rows.start) + near
            || end < rows.total && visible.end > f64::from(end) - near;
        if !self.is_waiting && (self.is_outdated || is_near_edge && scroller.height() > 0.0) {
            self.fetch(ctx);
        }
    }
}

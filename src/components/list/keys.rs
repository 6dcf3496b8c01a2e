//! Moving through a list with the keyboard.

use web_sys::Element;
use yew::prelude::*;

use super::{Goal, ListView, VirtualList};
use crate::state::focus;

impl<L: ListView> VirtualList<L> {
    /// Returns whether the key was one of the list's.
    pub(super) fn key(&mut self, ctx: &Context<Self>, event: &KeyboardEvent) -> bool {
        let is_on_button = event.target_unchecked_into::<Element>().tag_name() == "BUTTON";
        if event.alt_key() || is_on_button {
            return false;
        }
        if !self.is_ready_for_keys() {
            // A key that is held down would go on moving long after it was let go.
            if !event.repeat() {
                self.early_keys.push(event.clone());
            }
            return false;
        }
        let Some(scroller) = self.scroller().filter(|_| self.total() > 0) else { return false };
        let visible = scroller.visible();
        let page = ((visible.end - visible.start) as u32).max(1);
        let step =
            |by: i32| self.cursor.map_or(visible.start.ceil() as u32, |row| row.saturating_add_signed(by));
        let fold = self.cursor.and_then(|row| self.row(row)?.fold);
        let row = match (event.key().as_str(), fold) {
            ("ArrowDown" | "j", _) => Some(step(1)),
            ("ArrowUp" | "k", _) => Some(step(-1)),
            ("PageDown", _) => Some(step(page as i32)),
            ("PageUp", _) => Some(step(-(page as i32))),
            ("Home", _) => Some(0),
            ("End", _) => Some(u32::MAX),
            ("ArrowRight", Some(false)) | ("ArrowLeft", Some(true)) | ("Enter" | " ", _) => None,
            _ => return false,
        };
        event.prevent_default();
        match row.map(|row| row.min(self.total() - 1)) {
            None if event.key() == "Enter" && self.is_cursor_on_selection() => focus::to_details(),
            None => self.activate(ctx, event.key().starts_with("Arrow")),
            Some(row) if self.row(row).is_some() => {
                (self.cursor, self.reached) = (Some(row), Some(Goal::Cursor(row)))
            }
            Some(row) => {
                (self.cursor, self.goal) = (Some(row), Some(Goal::Cursor(row)));
                self.fetch(ctx);
            }
        }
        true
    }

    pub(super) fn is_ready_for_keys(&self) -> bool {
        self.answer.is_some() && !self.is_seeking && !matches!(self.goal, Some(Goal::Item(_)))
    }

    fn is_cursor_on_selection(&self) -> bool {
        let item = self.cursor.and_then(|number| self.row(number)?.item());
        item.is_some() && item == self.app.place.selection
    }
}

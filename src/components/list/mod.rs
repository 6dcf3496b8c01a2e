//! A list of any length, with rows of any height.
//!
//! Browsers cap an element's height, so there is no spacer as tall as the list. Only a window of rows
//! is in the document. It scrolls natively between two blank stretches and slides along as its edge
//! comes near, while a scrollbar of our own stands for the whole list.

mod cells;
mod fetching;
mod keys;
mod row;
mod scrollbar;
mod scroller;
mod view;

use std::ops::Range;
use std::rc::Rc;
use std::sync::atomic::{AtomicU32, Ordering};

use gloo::events::EventListener;
use gloo::utils::window;
use tfsift::view::timeline::Zoom;
use tfsift::view::{Action, Item, Rich, Row, Rows, toggle};
use yew::prelude::*;

use super::rich::rich;
use crate::state::{self, State, use_app};
pub use cells::Cells;
use row::RowView;
use scrollbar::Scrollbar;
use scroller::Scroller;
pub use view::{Continuity, Layout, ListView};

#[derive(PartialEq, Properties)]
pub struct Props<L: ListView> {
    pub list: L,
    pub label: AttrValue,
    /// The cells of a header row.
    #[prop_or_default]
    pub header: Option<Html>,
    #[prop_or_default]
    pub zoom: Zoom,
    /// The list scrolls to this item whenever the pair changes.
    #[prop_or_default]
    pub jump: Option<(Item, u32)>,
    /// Handles the rows' actions in place of the app.
    #[prop_or_default]
    pub act: Option<Callback<Action>>,
    /// The row to start on, and to show as chosen.
    #[prop_or_default]
    pub current: Option<u32>,
    #[prop_or_default]
    pub on_status: Callback<Rich>,
}

/// A list's status, to show outside it, and the `on_status` that keeps it current.
#[hook]
pub fn use_status() -> (Html, Callback<Rich>) {
    let (app, status) = (use_app(), use_state_eq(Rich::new));
    (rich(&status, &app.act), use_callback(status.setter(), |status, setter| setter.set(status)))
}

/// Where to scroll once the rows for it are there.
#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    Share(f64),
    Item(Item),
    /// The selected item, which stays where it is if it is in view.
    Selection(Item),
    /// The keyboard moved to this row.
    Cursor(u32),
}

/// A struct component, because it measures the document between one drawing and the next.
pub struct VirtualList<L: ListView> {
    app: Rc<State>,
    /// The last answer, less its rows, which are in `rows` to be shared with their components.
    answer: Option<Rows<L::Row>>,
    rows: Vec<Rc<Row<L::Row>>>,
    /// Why there are no rows, if the worker could not make them.
    failure: Option<String>,
    /// The selection that the last answer's `selected` is for.
    answered_selection: Option<Item>,
    toggled: Vec<u64>,
    cursor: Option<u32>,
    cursor_id: AttrValue,
    goal: Option<Goal>,
    /// One question is out at a time, so a slow worker never builds up a queue.
    is_waiting: bool,
    is_outdated: bool,
    /// The question that is out will put the cursor on an item.
    is_seeking: bool,
    /// Keys that were pressed before there was a row to move from.
    early_keys: Vec<KeyboardEvent>,
    /// A row and its distance from the top, to be restored after the window has slid.
    anchor: Option<(u32, f64)>,
    /// The goal that the rows now being drawn were fetched for.
    reached: Option<Goal>,
    scroller: NodeRef,
    scrollbar: Scrollbar,
    on_click: Callback<(u32, bool)>,
    _subscriptions: (ContextHandle<Rc<State>>, EventListener),
}

pub enum Msg<R> {
    App(Rc<State>),
    /// The answer to a question that had this goal and this selection.
    Rows(Option<Goal>, Option<Item>, Result<Rows<R>, String>),
    Scrolled,
    Pointer(PointerEvent),
    Click(u32, bool),
    Key(KeyboardEvent),
}

impl<L: ListView> Component for VirtualList<L> {
    type Message = Msg<L::Row>;
    type Properties = Props<L>;

    fn create(ctx: &Context<Self>) -> Self {
        static LISTS: AtomicU32 = AtomicU32::new(0);
        let (props, link) = (ctx.props(), ctx.link());
        let (app, subscription) = link.context::<Rc<State>>(link.callback(Msg::App)).expect("a log is open");
        let on_resize = link.callback(|()| Msg::Scrolled);
        let jump = props.jump.map(|(item, _)| Goal::Item(item));
        let selection = Self::followed(&app).map(Goal::Selection);
        let mut list = Self {
            app,
            answer: None,
            rows: Vec::new(),
            failure: None,
            answered_selection: None,
            toggled: Vec::new(),
            cursor: props.current,
            cursor_id: format!("cursor-{}", LISTS.fetch_add(1, Ordering::Relaxed)).into(),
            goal: jump.or(props.current.map(Goal::Cursor)).or(selection),
            is_waiting: false,
            is_outdated: false,
            is_seeking: false,
            early_keys: Vec::new(),
            anchor: None,
            reached: None,
            scroller: NodeRef::default(),
            scrollbar: Scrollbar::default(),
            on_click: link.callback(|(row, is_arrow)| Msg::Click(row, is_arrow)),
            _subscriptions: (
                subscription,
                EventListener::new(&window(), "resize", move |_| on_resize.emit(())),
            ),
        };
        list.fetch(ctx);
        list
    }

    fn changed(&mut self, ctx: &Context<Self>, old: &Props<L>) -> bool {
        let new = ctx.props();
        let continuity =
            if new.list == old.list { Continuity::SamePosition } else { new.list.continuity(&old.list) };
        if continuity == Continuity::None {
            self.toggled.clear();
        }
        if let Some((item, _)) = new.jump.filter(|_| new.jump != old.jump) {
            self.goal = Some(Goal::Item(item));
        } else if continuity != Continuity::SamePosition {
            let kept = self.item_in_view().filter(|_| continuity == Continuity::SameItem);
            (self.goal, self.cursor) = (Some(kept.map_or(Goal::Share(0.0), Goal::Item)), None);
        }
        if (&new.list, new.zoom, new.jump) != (&old.list, old.zoom, old.jump) {
            self.fetch(ctx);
        }
        true
    }

    fn update(&mut self, ctx: &Context<Self>, message: Self::Message) -> bool {
        match message {
            Msg::App(app) => {
                let old = std::mem::replace(&mut self.app, app);
                let is_reselected = old.place.selection != self.app.place.selection;
                let mut is_stale =
                    old.epoch != self.app.epoch || is_reselected && ctx.props().list.counts_selection();
                if let Some(item) = Self::followed(&self.app).filter(|_| is_reselected) {
                    match self.selected_row() {
                        Some(row) => (self.cursor, self.reached) = (Some(row), Some(Goal::Selection(item))),
                        None => (self.goal, is_stale) = (Some(Goal::Selection(item)), true),
                    }
                }
                if is_stale {
                    self.fetch(ctx);
                }
                is_reselected || is_stale
            }
            Msg::Rows(goal, selection, rows) => {
                self.answered_selection = selection;
                self.receive(ctx, goal, rows);
                true
            }
            Msg::Scrolled => {
                self.follow_scroll(ctx);
                false
            }
            Msg::Pointer(event) => {
                if let Some(share) = self.scrollbar.drag(&event) {
                    self.goal = Some(Goal::Share(share));
                    self.fetch(ctx);
                }
                false
            }
            Msg::Click(number, is_arrow) => {
                self.cursor = Some(number);
                self.activate(ctx, is_arrow);
                true
            }
            Msg::Key(event) => self.key(ctx, &event),
        }
    }

    fn view(&self, ctx: &Context<Self>) -> Html {
        let (props, link, nothing) = (ctx.props(), ctx.link(), Rows::default());
        let answer = self.answer.as_ref().unwrap_or(&nothing);
        let (act, has_header) = (props.act.as_ref().unwrap_or(&self.app.act), props.header.is_some());
        let selected = props.current.or_else(|| self.selected_row());
        let row = |(number, row): (u32, &Rc<Row<L::Row>>)| {
            let is_selected = selected == Some(number);
            let cursor_id = (self.cursor == Some(number)).then(|| self.cursor_id.clone());
            html! {
                <RowView<L> key={row.key} row={row.clone()} {number} {has_header} {is_selected} {cursor_id} {act}
                    on_click={&self.on_click} />
            }
        };
        let blanks = scroller::blank_style(self.window(), answer.total, L::LAYOUT.row_px());
        let is_empty = self.answer.is_some() && answer.total == 0;
        let active = self.cursor.and_then(|number| self.row(number)).map(|_| self.cursor_id.clone());
        html! {
            <div class={classes!("list", L::LAYOUT.class)}>
                <div ref={&self.scroller} role="treegrid" hidden={is_empty} aria-label={&props.label}
                    tabindex="0" aria-rowcount={(answer.total + u32::from(has_header)).to_string()}
                    aria-busy={(self.is_waiting || self.is_outdated).to_string()} aria-activedescendant={active}
                    onkeydown={link.callback(Msg::Key)} onscroll={link.callback(|_| Msg::Scrolled)}>
                    if let Some(header) = &props.header {
                        <div role="row" class="row head" aria-rowindex="1">{ header.clone() }</div>
                    }
                    <div role="rowgroup" class="rows" style={blanks}>
                        { for self.window().zip(&self.rows).map(row) }
                    </div>
                </div>
                { self.scrollbar.view(&answer.matches, &answer.errors, link.callback(Msg::Pointer)) }
                if let Some(failure) = &self.failure {
                    <p class="nothing bad">{ failure }</p>
                } else if is_empty {
                    <p class="nothing">{ rich(&answer.status, act) }</p>
                }
            </div>
        }
    }

    fn rendered(&mut self, ctx: &Context<Self>, _: bool) {
        let Some(scroller) = self.scroller() else { return };
        if let Some((row, y)) = self.anchor.take() {
            scroller.place(row, y);
        }
        match self.reached.take() {
            Some(Goal::Share(share)) => scroller.show_share(share),
            Some(Goal::Item(_)) => {
                if let Some(row) = self.answer.as_ref().and_then(|answer| answer.found) {
                    scroller.place(row, scroller.height() / 3.0);
                }
            }
            Some(Goal::Selection(_)) => {
                if let Some(row) = self.selected_row() {
                    scroller.bring_into_view(row);
                }
            }
            Some(Goal::Cursor(row)) => {
                scroller.reveal(row);
                if let Some(item) = self.row(row).and_then(|row| row.item()) {
                    self.app.send.emit(state::Msg::Glance(item));
                }
            }
            None => {}
        }
        self.follow_scroll(ctx);
        if self.is_ready_for_keys() && !self.early_keys.is_empty() {
            ctx.link().send_message_batch(self.early_keys.drain(..).map(Msg::Key).collect());
        }
    }
}

impl<L: ListView> VirtualList<L> {
    fn total(&self) -> u32 {
        self.answer.as_ref().map_or(0, |answer| answer.total)
    }

    /// The numbers of the rows that are in the document.
    fn window(&self) -> Range<u32> {
        let start = self.answer.as_ref().map_or(0, |answer| answer.start);
        start..start + self.rows.len() as u32
    }

    fn scroller(&self) -> Option<Scroller> {
        self.answer.as_ref()?;
        Scroller::new(self.scroller.cast()?, self.window(), self.total(), L::LAYOUT.row_px())
    }

    fn row(&self, number: u32) -> Option<&Rc<Row<L::Row>>> {
        self.rows.get(number.checked_sub(self.window().start)? as usize)
    }

    fn followed(app: &State) -> Option<Item> {
        // Until a new run's overview comes, lists show the last run, which may not have this item.
        app.place.selection.filter(|_| L::LAYOUT.follows_selection && app.overview.run == app.place.run)
    }

    /// The row that selects the selected item, or else the closed fold or the lane that holds it.
    fn selected_row(&self) -> Option<u32> {
        let item = Some(self.app.place.selection?);
        let selects = |&number: &u32| self.row(number).is_some_and(|row| row.item() == item);
        let holder = self.answer.as_ref()?.selected.filter(|_| self.answered_selection == item);
        self.cursor.filter(selects).or_else(|| self.window().find(selects)).or(holder)
    }

    fn items_in_view(&self) -> Vec<Item> {
        let visible = self.scroller().map_or(0.0..0.0, |scroller| scroller.visible());
        (visible.start as u32..=visible.end as u32).filter_map(|row| self.row(row)?.item()).collect()
    }

    /// The selected item if it is on screen, or else the one a third of the way down.
    fn item_in_view(&self) -> Option<Item> {
        let items = self.items_in_view();
        self.app.place.selection.filter(|item| items.contains(item)).or(items.get(items.len() / 3).copied())
    }

    /// Does what the row under the cursor does, or folds it if it does nothing else.
    fn activate(&mut self, ctx: &Context<Self>, only_fold: bool) {
        let Some(row) = self.cursor.and_then(|number| self.row(number)).cloned() else { return };
        match &row.action {
            Some(action) if !only_fold => {
                ctx.props().act.as_ref().unwrap_or(&self.app.act).emit(action.clone())
            }
            _ if row.fold.is_some() => {
                toggle(&mut self.toggled, row.key);
                self.fetch(ctx);
            }
            _ => {}
        }
    }
}

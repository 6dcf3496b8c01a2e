//! A list of any length, with rows of any height.
//!
//! Browsers cap an element's height, so there is no spacer as tall as the list. Only a window of rows
//! is in the document. It scrolls natively between two blank stretches and slides along as its edge
//! comes near, while a scrollbar of our own stands for the whole list.

mod fetching;
mod keys;
mod lane;
mod layout;
mod row;
mod scrollbar;
mod scroller;

use std::rc::Rc;
use std::sync::atomic::{AtomicU32, Ordering};

use gloo::events::EventListener;
use gloo::utils::window;
use yew::prelude::*;

use super::rich::rich;
use super::state::{self, State};
use crate::protocol::{Action, Item, List, ListKind, Rich, Row, Rows, Sort, Zoom, toggle};
pub use layout::Layout;
use row::RowView;
use scrollbar::Scrollbar;
use scroller::Scroller;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub list: List,
    pub layout: &'static Layout,
    pub label: AttrValue,
    #[prop_or_default]
    pub sorting: Option<(Sort, Callback<Sort>)>,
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

/// Where to scroll once the rows for it are there.
#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    Share(f64),
    Item(Item),
    /// The keyboard moved to this row.
    Cursor(u32),
}

pub struct VirtualList {
    app: Rc<State>,
    rows: Option<Rows>,
    toggled: Vec<u64>,
    cursor: Option<u32>,
    cursor_id: AttrValue,
    goal: Option<Goal>,
    /// One question is out at a time, so a slow worker never builds up a queue.
    is_waiting: bool,
    is_outdated: bool,
    /// A row and its distance from the top, to be restored after the window has slid.
    anchor: Option<(u32, f64)>,
    /// The goal that the rows now being drawn were fetched for.
    reached: Option<Goal>,
    scroller: NodeRef,
    row_px: u32,
    scrollbar: Scrollbar,
    on_click: Callback<(u32, bool)>,
    _subscriptions: (ContextHandle<Rc<State>>, EventListener),
}

pub enum Msg {
    App(Rc<State>),
    Rows(Option<Goal>, Result<Rows, String>),
    Scrolled,
    Pointer(PointerEvent),
    Click(u32, bool),
    Key(KeyboardEvent),
}

impl Component for VirtualList {
    type Message = Msg;
    type Properties = Props;

    fn create(ctx: &Context<Self>) -> Self {
        static LISTS: AtomicU32 = AtomicU32::new(0);
        let (app, subscription) = ctx.link().context(ctx.link().callback(Msg::App)).expect("a log is open");
        let on_resize = ctx.link().callback(|()| Msg::Scrolled);
        let mut list = Self {
            app,
            rows: None,
            toggled: Vec::new(),
            cursor: ctx.props().current,
            cursor_id: format!("cursor-{}", LISTS.fetch_add(1, Ordering::Relaxed)).into(),
            goal: ctx
                .props()
                .jump
                .map(|(item, _)| Goal::Item(item))
                .or(ctx.props().current.map(Goal::Cursor)),
            is_waiting: false,
            is_outdated: false,
            anchor: None,
            reached: None,
            scroller: NodeRef::default(),
            row_px: ctx.props().layout.row_px(),
            scrollbar: Scrollbar::default(),
            on_click: ctx.link().callback(|(row, is_arrow)| Msg::Click(row, is_arrow)),
            _subscriptions: (
                subscription,
                EventListener::new(&window(), "resize", move |_| on_resize.emit(())),
            ),
        };
        list.fetch(ctx);
        list
    }

    fn changed(&mut self, ctx: &Context<Self>, old: &Props) -> bool {
        let new = ctx.props();
        let is_other_body = matches!(new.list.kind, ListKind::Body(..)) && new.list.kind != old.list.kind;
        if is_other_body || new.list.run != old.list.run {
            self.toggled.clear();
        }
        if new.jump != old.jump
            && let Some((item, _)) = new.jump
        {
            self.goal = Some(Goal::Item(item));
        } else if new.list != old.list && !matches!(new.list.kind, ListKind::Share(_)) {
            // With other options the Log view stays on its entry. Any other change starts at the top.
            let is_same_log = matches!(new.list.kind, ListKind::Log(_)) && new.list.run == old.list.run;
            let kept = self
                .entry_in_view()
                .filter(|_| is_same_log && (new.list.query == old.list.query || new.list.query.is_empty()));
            (self.goal, self.cursor) = (Some(kept.map_or(Goal::Share(0.0), Goal::Item)), None);
        }
        if (&new.list, new.zoom, new.jump) != (&old.list, old.zoom, old.jump) {
            self.fetch(ctx);
        }
        true
    }

    fn update(&mut self, ctx: &Context<Self>, message: Msg) -> bool {
        match message {
            Msg::App(app) => {
                let old = std::mem::replace(&mut self.app, app);
                let selection = self.app.place.selection;
                let is_reselected = old.place.selection != selection;
                let followed = selection.filter(|_| is_reselected && ctx.props().layout.follows_selection);
                let unseen = followed.filter(|item| !self.items_in_view().contains(item));
                self.goal = unseen.map(Goal::Item).or(self.goal);
                let is_stale = old.epoch != self.app.epoch || unseen.is_some();
                if is_stale {
                    self.fetch(ctx);
                }
                is_reselected || is_stale
            }
            Msg::Rows(goal, rows) => self.receive(ctx, goal, rows),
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
        let props = ctx.props();
        let nothing = Rows::default();
        let rows = self.rows.as_ref().unwrap_or(&nothing);
        let act = props.act.as_ref().unwrap_or(&self.app.act);
        let row = |(number, row): (u32, &Rc<Row>)| {
            html! {
                <RowView key={row.key} row={row.clone()} {number} layout={props.layout} act={act.clone()}
                    is_selected={props.current == Some(number) || row.item().is_some() && row.item() == self.app.place.selection}
                    cursor_id={(self.cursor == Some(number)).then(|| self.cursor_id.clone())}
                    on_click={&self.on_click} />
            }
        };
        html! {
                    <div class={classes!("list", props.layout.class)}>
                        <div ref={&self.scroller} role="treegrid" hidden={rows.total == 0} aria-label={&props.label} tabindex="0"
                            aria-rowcount={(rows.total + u32::from(!props.layout.columns.is_empty())).to_string()}
                            aria-busy={(self.is_waiting || self.is_outdated).to_string()}
                            aria-activedescendant={self.cursor.and_then(|it| self.row(it)).map(|_| self.cursor_id.clone())}
                            onkeydown={ctx.link().callback(Msg::Key)} onscroll={ctx.link().callback(|_| Msg::Scrolled)}>
                            { row::header(props.layout, props.sorting.as_ref()) }
                            <div role="rowgroup" class="rows" style={scroller::blank_style(rows, self.row_px)}>
        { for (rows.start..).zip(&rows.rows).map(row) }
                            </div>
                        </div>
                        { self.scrollbar.view(rows, ctx.link().callback(Msg::Pointer)) }
                        if self.rows.is_some() && rows.total == 0 {
                            <p class="nothing">{ rich(&rows.status, act) }</p>
                        }
                    </div>
                }
    }

    fn rendered(&mut self, ctx: &Context<Self>, _: bool) {
        let Some((scroller, rows)) = self.scroller().zip(self.rows.as_ref()) else { return };
        if let Some((row, y)) = self.anchor.take() {
            scroller.place(row, y);
        }
        match self.reached.take() {
            Some(Goal::Share(share)) => scroller.show_share(share),
            Some(Goal::Item(_)) => {
                rows.found.into_iter().for_each(|row| scroller.place(row, scroller.height() / 3.0))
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
    }
}

impl VirtualList {
    fn scroller(&self) -> Option<Scroller> {
        Scroller::new(self.scroller.cast()?, self.rows.as_ref()?, self.row_px)
    }

    fn row(&self, number: u32) -> Option<&Rc<Row>> {
        let rows = self.rows.as_ref()?;
        rows.rows.get(number.checked_sub(rows.start)? as usize)
    }

    fn items_in_view(&self) -> Vec<Item> {
        let visible = self.scroller().map_or(0.0..0.0, |scroller| scroller.visible());
        (visible.start as u32..=visible.end as u32).filter_map(|row| self.row(row)?.item()).collect()
    }

    /// The selected item if it is on screen, or else the one a third of the way down.
    fn entry_in_view(&self) -> Option<Item> {
        let items = self.items_in_view();
        self.app.place.selection.filter(|it| items.contains(it)).or(items.get(items.len() / 3).copied())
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

//! A list with folds, made from the model. Every row is known, but only those asked for are drawn.

use std::rc::Rc;

use crate::protocol::{Action, GetRows, Item, Rich, Row, Rows};
use crate::worker::scene::Scene;

type Draw = Box<dyn Fn(&Scene) -> Row>;

#[derive(Default)]
pub struct Outline {
    toggled: Vec<u64>,
    nodes: Vec<Node>,
    pub status: Rich,
}

struct Node {
    key: u64,
    depth: u8,
    item: Option<Item>,
    fold: Option<bool>,
    draw: Draw,
}

/// A letter for the kind of row, and two numbers that tell it from others of its kind.
#[derive(Clone, Copy)]
pub struct Key(pub u8, pub usize, pub usize);

impl Outline {
    pub fn new(toggled: &[u64]) -> Self {
        Self { toggled: toggled.to_vec(), ..Self::default() }
    }

    pub fn leaf(&mut self, key: Key, depth: u8, item: Option<Item>, draw: impl Fn(&Scene) -> Row + 'static) {
        self.push(key, depth, item, None, Box::new(draw));
    }

    /// A row that folds, if it has a state to start in. Returns whether its children are to follow.
    pub fn branch(
        &mut self,
        key: Key,
        depth: u8,
        item: Option<Item>,
        starts_open: Option<bool>,
        draw: impl Fn(&Scene) -> Row + 'static,
    ) -> bool {
        self.push(key, depth, item, starts_open, Box::new(draw))
    }

    pub fn heading(
        &mut self,
        key: Key,
        depth: u8,
        starts_open: bool,
        text: impl Fn(&Scene) -> Rich + 'static,
    ) -> bool {
        self.branch(key, depth, None, Some(starts_open), move |scene| Row {
            is_heading: true,
            ..cells([text(scene)])
        })
    }

    fn push(
        &mut self,
        Key(kind, one, other): Key,
        depth: u8,
        item: Option<Item>,
        starts_open: Option<bool>,
        draw: Draw,
    ) -> bool {
        let key = u64::from(kind) << 56 | (one as u64) << 28 | other as u64;
        let fold = starts_open.map(|is_open| is_open != self.toggled.binary_search(&key).is_ok());
        self.nodes.push(Node { key, depth, item, fold, draw });
        fold == Some(true)
    }

    pub fn rows(&self, scene: &Scene, question: &GetRows) -> Rows {
        let found = question.seek.and_then(|item| self.nodes.iter().position(|node| node.item == Some(item)));
        let (mut rows, range) = super::window(question, self.nodes.len() as u32, found.map(|row| row as u32));
        let draw = |Node { key, depth, item, fold, draw }: &Node| {
            let row = draw(scene);
            Rc::new(Row {
                key: *key,
                depth: *depth,
                fold: *fold,
                action: item.map(Action::Select).or(row.action),
                ..row
            })
        };
        rows.rows = self.nodes[range.start as usize..range.end as usize].iter().map(draw).collect();
        Rows { status: self.status.clone(), ..rows }
    }
}

pub fn cells(cells: impl Into<Vec<Rich>>) -> Row {
    Row { cells: cells.into(), ..Row::default() }
}

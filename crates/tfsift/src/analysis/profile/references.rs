//! The graph as far as DEBUG shows it: which blocks refer to which.
//!
//! A resource block is two nodes, its start and its end, and its instances are put between them.

use foldhash::HashMap;

use super::names;
use crate::extract::address::is_resource;
use crate::model::timing::LoggedGraph;
use crate::model::{Node, NodeKind};
use crate::text::{Order as _, Text};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Order {
    /// A block comes after those that it refers to.
    Create,
    /// It comes before them. Core logs these edges only at TRACE.
    Destroy,
}

#[derive(Clone, Copy)]
struct Block {
    start: usize,
    end: usize,
}

#[derive(Default)]
pub(super) struct BlockGraph {
    pub nodes: Vec<Node>,
    blocks: [HashMap<Text, Block>; 2],
}

impl BlockGraph {
    pub fn add_edges(&mut self, logged: &LoggedGraph, order: Order) {
        for (node, list) in &logged.references {
            let name = names::unquote(node);
            let block = self.block(&names::block(&name), order);
            for other in list.iter().flat_map(|list| names::split_list(list)) {
                let other = self.block(&names::block(other), order);
                self.connect(block, other, order);
            }
        }
        for (node, provider) in &logged.providers {
            let block = self.block(&names::block(&names::unquote(node)), order);
            let provider = self.block(provider, order);
            self.connect(block, provider, order);
        }
        for node in &mut self.nodes {
            node.needs.order();
            node.needs.dedup();
        }
    }

    pub fn add_instance(&mut self, mut instance: Node, order: Order) -> usize {
        let (block, number) = (self.block(&instance.block, order), self.nodes.len());
        instance.needs.push(block.start);
        self.nodes[block.end].needs.push(number);
        self.nodes.push(instance);
        number
    }

    /// `block` refers to `other`.
    fn connect(&mut self, block: Block, other: Block, order: Order) {
        let (later, earlier) = if order == Order::Create { (block, other) } else { (other, block) };
        if later.start != earlier.start {
            self.nodes[later.start].needs.push(earlier.end);
        }
    }

    /// No line says that a block lies between the start and the end of its module.
    fn block(&mut self, name: &str, order: Order) -> Block {
        /// Far deeper than any configuration.
        const MOST_MODULES: usize = 100;
        if let Some(&known) = self.blocks[order as usize].get(name) {
            return known;
        }
        let node = Node { kind: NodeKind::Other, ..names::node(name, false) };
        let start = self.nodes.len();
        if is_resource(name) {
            self.nodes.push(node.clone());
            self.nodes.push(Node { needs: vec![start], ..node });
        } else {
            self.nodes.push(node);
        }
        let block = Block { start, end: self.nodes.len() - 1 };
        self.blocks[order as usize].insert(name.into(), block);
        let module = names::split_module(name).0;
        if !module.is_empty() && !names::is_provider(name) && module.matches('.').count() < 2 * MOST_MODULES {
            let (start, end) = (self.block(module, order), self.block(&names::module_end(module), order));
            self.connect(block, start, order);
            self.connect(end, block, order);
        }
        block
    }
}

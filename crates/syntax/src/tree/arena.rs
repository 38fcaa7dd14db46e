//! The nodes of one kind in a tree, or in one of the parts of it that are parsed later.

use std::marker::PhantomData;

use cranelift_entity::EntityRef;

/// The ids of a later part have this bit, then the number of the part, and then that of the node.
const LATER_PART: usize = 1 << 31;
const NODE_BITS: u32 = 18;

#[derive(Debug)]
pub struct Arena<Id, Node> {
    first_id: usize,
    nodes: Vec<Node>,
    ids: PhantomData<Id>,
}

impl<Id: EntityRef, Node> Arena<Id, Node> {
    pub(super) fn new(part: Option<usize>) -> Self {
        let first_id = part.map_or(0, |part| LATER_PART | part << NODE_BITS);
        Self { first_id, nodes: Vec::new(), ids: PhantomData }
    }

    pub fn push(&mut self, node: Node) -> Id {
        self.nodes.push(node);
        Id::new(self.first_id + self.nodes.len() - 1)
    }

    pub fn keys(&self) -> impl Iterator<Item = Id> + use<Id, Node> {
        (self.first_id..self.first_id + self.nodes.len()).map(Id::new)
    }

    pub fn values(&self) -> std::slice::Iter<'_, Node> {
        self.nodes.iter()
    }

    pub(super) fn get(&self, id: Id) -> Option<&Node> {
        self.nodes.get(id.index().wrapping_sub(self.first_id))
    }

    pub(super) fn get_mut(&mut self, id: Id) -> Option<&mut Node> {
        self.nodes.get_mut(id.index().wrapping_sub(self.first_id))
    }
}

pub(super) fn part_of(id: impl EntityRef) -> usize {
    (id.index() & !LATER_PART) >> NODE_BITS
}

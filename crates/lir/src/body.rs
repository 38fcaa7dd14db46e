//! The blocks and values of one function.

use cranelift_entity::{EntitySet, PrimaryMap, entity_impl};
use smallvec::SmallVec;

use crate::debug::{InlinedCallId, Variable};
use crate::{FileId, Instruction, Symbol, Target, Terminator, Type};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(u32);
entity_impl!(Value, "v");

pub type Values = SmallVec<[Value; 4]>;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Block(u32);
entity_impl!(Block, "b");

impl Block {
    /// The entry block. Its parameters are the function's, and nothing may jump to it.
    pub const ENTRY: Block = Block(0);

    /// An edge to this block that passes `arguments`.
    pub fn with(self, arguments: &[Value]) -> Target {
        Target { block: self, arguments: arguments.into() }
    }
}

/// A place in a source file. Lines and columns start at 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    pub file: FileId,
    pub line: u32,
    pub column: u32,
    /// The call whose callee this is in, if that was inlined before the code became LIR.
    pub call: Option<InlinedCallId>,
}

impl Location {
    /// Orders the places of a file.
    pub fn position(self) -> (FileId, u32, u32) {
        (self.file, self.line, self.column)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StackSlot {
    pub size: u64,
    pub alignment: u32,
}

/// Where a value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueKind {
    /// A block's parameter or an instruction's result.
    Computed,
    /// These bits, zero-extended, whatever the type.
    Constant(u128),
    /// Bits that may differ at each use.
    Undefined,
    Address(Symbol),
    StackSlot(StackSlot),
}

#[derive(Clone, Debug)]
pub struct Statement {
    pub instruction: Instruction,
    pub results: Values,
    pub location: Option<Location>,
}

#[derive(Clone, Debug, Default)]
pub struct BlockData {
    pub params: Values,
    pub statements: Vec<Statement>,
    pub terminator: Option<Terminator>,
}

impl BlockData {
    pub(crate) fn for_each_operand(&mut self, visit: &mut dyn FnMut(&mut Value)) {
        self.statements.iter_mut().for_each(|statement| statement.instruction.for_each_operand(visit));
        self.terminator.iter_mut().for_each(|terminator| terminator.for_each_operand(visit));
    }
}

#[derive(Clone, Debug, Default)]
pub struct Body {
    pub blocks: PrimaryMap<Block, BlockData>,
    pub values: PrimaryMap<Value, (Type, ValueKind)>,
    /// The first location that was set. `None` means that no statement has one.
    pub location: Option<Location>,
    pub variables: Vec<Variable>,
}

impl Body {
    pub fn type_of(&self, value: Value) -> Type {
        self.values[value].0
    }

    pub fn kind_of(&self, value: Value) -> ValueKind {
        self.values[value].1
    }

    pub fn successors(&self, block: Block) -> Vec<Block> {
        self.blocks[block]
            .terminator
            .iter()
            .flat_map(Terminator::targets)
            .map(|target| target.block)
            .collect()
    }

    /// The blocks that the entry reaches, in reverse postorder: each comes after its dominators.
    pub fn reachable_blocks(&self) -> Vec<Block> {
        let targets =
            |block: Block| self.blocks[block].terminator.as_ref().map_or(Vec::new(), Terminator::targets);
        let mut seen = EntitySet::new();
        seen.insert(Block::ENTRY);
        let mut path = vec![(Block::ENTRY, targets(Block::ENTRY))];
        let mut order = Vec::new();
        while let Some((block, pending)) = path.last_mut() {
            match pending.pop() {
                Some(target) if seen.insert(target.block) => path.push((target.block, targets(target.block))),
                Some(_) => {}
                None => {
                    order.push(*block);
                    path.pop();
                }
            }
        }
        order.reverse();
        order
    }
}

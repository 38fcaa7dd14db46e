//! Functions, blocks and values.

use std::sync::Arc;

use apus_source::{Name, Span};
use apus_types::{Convention, Environment, Inline, Type};
use cranelift_entity::{PrimaryMap, entity_impl};
use serde::{Deserialize, Serialize};

use crate::{Inst, Instance, Terminator};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Value(u32);
entity_impl!(Value, "%");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Block(u32);
entity_impl!(Block, "bb");

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Function {
    /// Readable, such as `Array.append(_:)`; unique within a module once it is specialized.
    pub name: String,
    /// What it was made from: the symbol, with the generic arguments if it is a specialization.
    pub origin: Option<Instance>,
    /// Gives meaning to the generic parameters in its types.
    pub environment: Environment,
    pub signature: Signature,
    pub inline: Inline,
    /// Whether its source is in the library, so that a trap in it is reported at the caller's line.
    pub is_library: bool,
    pub span: Span,
    /// Blocks that the entry does not reach are ignored.
    pub blocks: PrimaryMap<Block, BlockData>,
    pub values: PrimaryMap<Value, ValueData>,
}

impl Function {
    /// Its parameters are the function's. Nothing jumps to it.
    pub const ENTRY: Block = Block(0);
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Signature {
    pub params: Vec<Param>,
    /// Returned owned. `Void` for a coroutine.
    pub result: Type,
    pub throws: Option<Type>,
    /// What a coroutine yields, exactly once on each path: an address or a borrowed value.
    pub yields: Option<Param>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Param {
    pub ty: Type,
    /// `Inout` makes it an address.
    pub convention: Convention,
    /// An address that others may use during the call, as that of a captured variable.
    pub may_alias: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BlockData {
    /// Only the entry block has addresses. A borrowed parameter of another block is a view of each argument.
    pub params: Vec<Value>,
    pub insts: Vec<Inst>,
    pub terminator: Terminator,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ValueData {
    /// For an address, the type of what is stored there.
    pub ty: Type,
    pub ownership: Ownership,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Ownership {
    Owned,
    Borrowed,
    Address,
}

/// Where an instruction was written, and the calls through which it was inlined, innermost first.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Location {
    pub span: Span,
    pub inlined_at: Option<Arc<Location>>,
    /// In one of those calls, the function that it called, unless that is the library's.
    pub callee: Option<Name>,
}

impl Location {
    pub const NONE: Location = Location::at(Span::NONE);

    pub const fn at(span: Span) -> Location {
        Location { span, inlined_at: None, callee: None }
    }

    /// Its own span, then that of each call.
    pub fn spans(&self) -> impl Iterator<Item = Span> {
        std::iter::successors(Some(self), |location| location.inlined_at.as_deref())
            .map(|location| location.span)
    }
}

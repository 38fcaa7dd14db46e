//! The whole program after specialization.

use apus_source::activity;
use apus_types::{DeclId, Type};
use cranelift_entity::{PrimaryMap, entity_impl};
use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};

use crate::{Function, Location, SharedCode, Signature};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct FunctionId(u32);
entity_impl!(FunctionId, "function");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct SlotId(u32);
entity_impl!(SlotId, "slot");

#[derive(Clone, Debug, Default)]
pub struct Module {
    /// `None` once a function has been removed.
    pub functions: PrimaryMap<FunctionId, Option<Function>>,
    pub main: Option<FunctionId>,
    pub globals: IndexMap<DeclId, Global>,
    pub slots: PrimaryMap<SlotId, Slot>,
    /// Every class that is allocated or whose metatype is made, with its destructor if it is allocated.
    pub classes: IndexMap<Type, Option<FunctionId>>,
    /// Every type that may be inside an existential or existential metatype.
    pub dynamic_types: IndexSet<Type>,
    /// The dynamic types whose fields or payloads reflection may read; those types are dynamic too.
    pub reflected_types: IndexSet<Type>,
    /// The protocols that a cast, or a conversion between existentials, looks up at run time.
    pub cast_protocols: IndexSet<DeclId>,
    /// The library's `_castInLibrary`, if a cast can need it.
    pub cast_hook: Option<FunctionId>,
    pub shared: SharedCode,
    pub remarks: Vec<Remark>,
}

/// Why a pass left a cost in place.
#[derive(Clone, Debug)]
pub struct Remark {
    pub pass: &'static str,
    pub location: Location,
    pub reason: String,
}

#[derive(Clone, Debug)]
pub struct Global {
    /// The stored type.
    pub ty: Type,
    /// `None` for the variables of top-level code.
    pub initializer: Option<FunctionId>,
}

/// One position in every vtable under a class, or in every witness table of a protocol. A generic member has
/// a slot for each list of arguments that it is called with.
#[derive(Clone, Debug)]
pub struct Slot {
    pub name: String,
    pub table: Table,
    /// The operand that selects the entry: an object, an existential, its address, or a metatype of either.
    pub receiver: u32,
    /// Of every entry: one for an existential takes the whole container, and unwraps it.
    pub signature: Signature,
    /// By dynamic type, for every type that can occur. Empty once nothing calls through the slot.
    pub entries: IndexMap<Type, FunctionId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Table {
    Class(Type),
    /// A protocol that the receiver's existential type names or inherits.
    Protocol(DeclId),
    /// The receiver's existential type names no protocol, so the entry is found from the type's metadata.
    Metadata,
    /// The receiver is a context, whose first word is the code. Entries are keyed as [`crate::SiteTarget`] says.
    Shared,
}

impl Module {
    /// Whether shared code can make types, objects and existentials that these tables do not list.
    pub fn is_open(&self) -> bool {
        !self.shared.functions.is_empty()
    }

    /// Panics if it has been removed, or taken out by a pass.
    pub fn function(&self, id: FunctionId) -> &Function {
        self.functions[id].as_ref().expect("the function is in the module")
    }

    pub fn live_functions(&self) -> impl Iterator<Item = (FunctionId, &Function)> {
        self.functions.iter().filter_map(|(id, function)| Some((id, function.as_ref()?)))
    }

    /// Takes a function out while `rewrite` changes it with the rest of the module in view.
    pub fn rewrite<T>(&mut self, id: FunctionId, rewrite: impl FnOnce(&mut Function, &mut Module) -> T) -> T {
        let mut function = self.functions[id].take().expect("the function is in the module");
        let _note = activity::function(&function.name);
        let result = rewrite(&mut function, self);
        self.functions[id] = Some(function);
        result
    }
}

//! Names for the entry points that declarations have, and the source of their bodies.

use apus_types::tree::ClosureId;
use apus_types::{BodyOwner, DeclId, Type, Types};

use crate::{Function, Signature};

/// One way into a declaration. Parameters are the declared ones (a setter's new value first), then `self`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Entry {
    /// A function, a written accessor, an enum case, or an initializer that takes a metatype and returns the instance.
    Call,
    /// A class's designated initializer on an object that is already allocated.
    Initialize,
    /// These three exist for every variable and subscript, however it is written. `Modify` is a coroutine.
    Get,
    Set,
    Modify,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Symbol {
    /// Takes and returns nothing.
    Main,
    Decl(DeclId, Entry),
    /// A closure or local function. Its captures follow its parameters.
    Closure(BodyOwner, ClosureId),
    InitialValue(DeclId),
    DefaultArgument(DeclId, u32),
    /// Stores a lazily initialized global's first value.
    GlobalInitializer(DeclId),
    /// Borrows an object of this class: runs each `deinit` up the hierarchy and destroys the properties.
    Destructor(DeclId),
    /// Has the signature of the requirement. Thunks are not generic: `args` is a pack of the member's concrete
    /// generic arguments.
    WitnessThunk {
        requirement: DeclId,
        entry: Entry,
        args: Type,
    },
    /// Has the signature of `base`, and calls what overrides it in `class`.
    OverrideThunk {
        base: DeclId,
        entry: Entry,
        args: Type,
        class: Type,
    },
}

/// A symbol with arguments for its generic parameters.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Instance {
    pub symbol: Symbol,
    pub args: Types,
}

/// Makes generic SIL on demand.
pub trait FunctionSource {
    /// `None` where its body has errors, which are then reported.
    fn function(&self, symbol: Symbol) -> Option<&Function>;

    /// Also of requirements, which have no body.
    fn signature(&self, symbol: Symbol) -> &Signature;

    /// What implements a requirement whose `Self` is known, with the signature that the requirement has there.
    fn resolve_witness(&self, requirement: &Instance) -> Option<Instance>;

    /// What implements a class member for objects of exactly `class`, with the signature of `member`.
    fn resolve_override(&self, member: &Instance, class: Type) -> Instance;
}

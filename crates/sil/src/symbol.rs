//! Names for the entry points that declarations have, and the source of their bodies.

use apus_types::tree::ClosureId;
use apus_types::{BodyOwner, DeclId, Type, TypeKind, Types};
use serde::{Deserialize, Serialize};

use crate::{Function, Signature};

/// One way into a declaration. Parameters are the declared ones (a setter's new value first), then `self`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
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

impl Entry {
    /// What follows the declaration's name in that of the function.
    pub fn suffix(self) -> &'static str {
        match self {
            Entry::Call => "",
            Entry::Initialize => ".initialize",
            Entry::Get => ".get",
            Entry::Set => ".set",
            Entry::Modify => ".modify",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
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
    /// A function whose instructions depend on its generic arguments, which are its caller's. `shape` is its
    /// signature as a function type. Only once `args` holds those arguments, as a pack, does it have a body.
    Derived {
        derivation: Derivation,
        shape: Type,
        args: Option<Type>,
    },
}

/// What a derived function does. A parameter that is a pack expansion is passed as a tuple.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Derivation {
    /// Calls `element` for each position in the generic parameters whose bits are set in `over`.
    Expand { owner: BodyOwner, element: ClosureId, over: u64 },
    /// Makes one tuple of its parameters and their elements.
    Spread,
    /// Calls its last parameter with the others and their elements.
    Scatter,
    /// Takes the elements of packs one by one, and calls a closure that takes them as tuples.
    Gather { owner: BodyOwner, closure: ClosureId },
    /// Returns the argument of this integer parameter.
    Integer(Type),
    /// Destroys a noncopyable value, running each `deinit` in it.
    Destroy,
}

impl Derivation {
    pub fn name(self) -> &'static str {
        match self {
            Derivation::Expand { .. } => "expand pack",
            Derivation::Spread => "spread packs",
            Derivation::Scatter => "scatter arguments",
            Derivation::Gather { .. } => "gather arguments",
            Derivation::Integer(_) => "generic value",
            Derivation::Destroy => "destroy value",
        }
    }
}

/// A symbol with arguments for its generic parameters.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Instance {
    pub symbol: Symbol,
    pub args: Types,
}

impl Instance {
    /// Moves the concrete arguments of a derived function into its symbol. Leaves any other as it is.
    pub fn settled(self) -> Instance {
        let Symbol::Derived { derivation, shape, args: None } = self.symbol else { return self };
        let args = Some(Type::new(TypeKind::Pack(self.args)));
        Instance { symbol: Symbol::Derived { derivation, shape, args }, args: Types::new() }
    }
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

    /// What consumes a value of a concrete noncopyable type in place of `Destroy`; `None` if it is copyable.
    fn value_destructor(&self, ty: Type) -> Option<Instance>;
}

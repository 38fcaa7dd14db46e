//! What the runtime must know to run generic code that is compiled once for all types.
//!
//! Such a function is ordinary concrete SIL by the time it is in a module. A value whose type depends on a generic
//! parameter is a pointer to its bytes, and what is done to it is a call of a [`Service`] with its type's metadata.
//! Generic parameters remain only in the *patterns* of this file, which the runtime evaluates: `Param` is an
//! argument by index, and `Member` is an associated type of whatever its base turns out to be.
//!
//! The hidden argument is a *context*: the runtime's record of one shared function with one list of arguments. Its
//! first word is the function's code. It keeps the metadata that the body needs, and each callee's context once
//! that has been asked for, witnesses included.
//!
//! Whatever is called through a context has the *universal* signature: pointers to the memory for the result and
//! for the error, a pointer to each argument, and the context. It returns whether it threw. A coroutine yields a
//! pointer instead.

use apus_source::Name;
use apus_types::{Type, TypeKind};
use indexmap::IndexMap;

use crate::{FunctionId, SlotId};

#[derive(Clone, Debug, Default)]
pub struct SharedCode {
    /// [`Service::Root`] takes a position in this.
    pub functions: IndexMap<FunctionId, SharedFunction>,

    /// Its entries take an object that [`Service::Allocate`] made, and do what its class's destructor does.
    pub destructors: Option<SlotId>,
}

#[derive(Clone, Debug, Default)]
pub struct SharedFunction {
    /// How many generic arguments its context has.
    pub arity: u32,
    /// One for each word of a frame.
    pub locals: Vec<Local>,
    pub sites: Vec<Site>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Local {
    /// The metadata of the pattern.
    Metadata(Type),
    /// A pointer to uninitialized memory for one value of the pattern, which lasts as long as the frame.
    Buffer(Type),
}

/// How to make a callee's context from the caller's.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Site {
    pub target: SiteTarget,
    /// In these the parameter after the caller's last one is the type that [`Service::Callee`] is given.
    pub args: Vec<Type>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SiteTarget {
    Function(FunctionId),
    /// The entry that the first argument selects: that of the type itself, or of one with the same `unadorned` form;
    /// or else that of its declaration, keyed by `declared_type`, which gets that type's generic arguments; or else
    /// that of [`unknown_type`]. The other arguments follow.
    Entry(SlotId),
}

/// In the entries of any slot, stands for every type that has no entry of its own.
pub fn unknown_type() -> Type {
    Type::new(TypeKind::Param { index: 0, name: Name::from("Unknown") })
}

macro_rules! services {
    ($($(#[$doc:meta])* $variant:ident = $name:literal,)*) => {
        /// The C functions of the runtime that shared code calls. Numbers are `Int`, and all else is a raw pointer:
        /// `type` to metadata, and `value`, `source` and `target` to the bytes of a value.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Service {
            $($(#[$doc])* $variant,)*
        }

        impl Service {
            pub fn name(self) -> &'static str {
                match self {
                    $(Service::$variant => concat!("apus_shared_", $name),)*
                }
            }

            /// Whether a C function is one of these, and so may read, write, release or keep anything.
            pub fn includes(name: &str) -> bool {
                name.starts_with("apus_shared_")
            }
        }
    };
}

services! {
    /// `(position) -> context` of a shared function without generic arguments.
    Root = "root",
    /// `(context) -> frame`: a word for each [`Local`]. Frames may end in any order.
    Enter = "enter",
    /// `(frame)`.
    Leave = "leave",
    /// `(context, site, type or null) -> context`.
    Callee = "callee",

    /// `(type) -> Int`, as are the next two.
    Size = "size",
    Stride = "stride",
    Alignment = "alignment",
    /// `(type) -> Bool`.
    IsTrivial = "is_trivial",

    /// `(target, source, type)`.
    Copy = "copy",
    /// `(target, source, type)`: copies the bytes. The two may be the same.
    Move = "move",
    /// `(value, type)`.
    Destroy = "destroy",
    /// `(value, type, index) -> pointer` to a field of a struct or tuple.
    Field = "field",
    /// `(value, type, spare) -> pointer` by which an access to the value is known: `spare` if the value has no size,
    /// since it then shares its address with its neighbour.
    Accessed = "accessed",
    /// `(value, type) -> Int`.
    CaseIndex = "case_index",
    /// `(target, type, case, source or null)`: moves the stored payload in.
    MakeCase = "make_case",
    /// `(target, source, type, case)`: the bytes of the stored payload of the enum `source`.
    Payload = "payload",
    /// `(target, type, low 64 bits, high 64 bits)`: a signed literal as a primitive integer, float or Bool.
    Integer = "integer",
    /// `(target, type, Double)`: a literal as a primitive float.
    Float = "float",
    /// `(target, type)`: the value that a metatype names.
    Metatype = "metatype",

    /// `(type, bytes) -> object`: a box, or an instance of a class with a tail of `bytes`, all zero but the tail.
    Allocate = "allocate",
    /// `(object)`, as the instruction.
    Deallocate = "deallocate",
    /// `(object, type, index) -> pointer` to one of the class's own stored properties, or the content of a box.
    Property = "property",
    /// `(object, type, element type) -> pointer`.
    Tail = "tail",

    /// `(target, its type, source, its type)`. This and the next five do what their instructions do.
    MakeReference = "make_reference",
    LoadReference = "load_reference",
    /// Consumes the source. The two types may be the same.
    MakeExistential = "make_existential",
    TypeOf = "type_of",
    /// The target's type is the optional.
    Cast = "cast",
    ForcedCast = "forced_cast",
    /// `(target, its type, source, its type)`: as the builtin, between primitives.
    Convert = "convert",
    /// `(value, type) -> type`: what an existential holds, the dynamic class of an object, or the instance type of
    /// either kind of metatype.
    ContentType = "content_type",
    /// `(value, type, Bool) -> pointer` to the content of an existential, made unique first if asked. The content of
    /// an existential metatype is at its start.
    Content = "content",
}

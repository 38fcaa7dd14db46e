//! Declarations, as far as they are known without resolving a type.

use apus_source::{Name, Span};
use cranelift_entity::entity_impl;
use serde::{Deserialize, Serialize};

use crate::{Convention, FunctionParam, Type};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct DeclId(u32);
entity_impl!(DeclId, "decl");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ModuleId(u32);
entity_impl!(ModuleId, "module");

#[derive(Clone, Debug)]
pub struct Module {
    pub name: Name,
    /// Whether it ships with the compiler.
    pub is_library: bool,
}

#[derive(Clone, Debug)]
pub struct Decl {
    /// The base name; `init`, `deinit` and `subscript` for those, and the storage's name for an accessor.
    pub name: Name,
    /// The argument labels of a function, initializer, subscript or case with a payload.
    pub labels: Vec<Option<Name>>,
    pub kind: DeclKind,
    /// The type, extension, storage or function that it is written in.
    pub parent: Option<DeclId>,
    pub module: ModuleId,
    /// Of its name.
    pub span: Span,
    pub access: Access,
    /// `static` or `class`. Enum cases are static.
    pub is_static: bool,
    /// Marked `final`, or a `static` member of a class.
    pub is_final: bool,
    /// Declared among statements.
    pub is_local: bool,
    pub attributes: Attributes,
}

#[derive(Clone, Debug)]
pub enum DeclKind {
    Struct,
    Enum,
    Class,
    Protocol,
    Extension,
    TypeAlias,
    AssociatedType,
    GenericParam,
    Function,
    Initializer(Initializer),
    Deinitializer,
    /// A child of a variable or subscript.
    Accessor(AccessorKind),
    /// A global, static or instance variable. Locals are part of a body, not declarations.
    Variable(Storage),
    Subscript(Storage),
    /// `index` is its position among the enum's cases.
    EnumCase {
        index: u32,
        has_payload: bool,
        is_indirect: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Access {
    Private,
    FilePrivate,
    Internal,
    Package,
    Public,
    Open,
}

#[derive(Clone, Debug, Default)]
pub struct Attributes {
    pub inline: Inline,
    pub is_inlinable: bool,
    pub is_usable_from_inline: bool,
    /// Marked `@available(*, unavailable)`, or unavailable on this platform.
    pub is_unavailable: bool,
    pub is_discardable_result: bool,
    pub is_disfavored: bool,
    pub is_marker: bool,
    pub is_dynamic_member_lookup: bool,
    pub is_dynamic_callable: bool,
    /// The variable's type, or the function's result, is written `T!`.
    pub is_implicitly_unwrapped: bool,
    /// Has no body: the compiler implements it, by name.
    pub is_builtin: bool,
    /// From `@_silgen_name`: the C function that a declaration without a body stands for.
    pub external_name: Option<Name>,
    pub primitive: Option<Primitive>,
    /// A struct that is aligned to its size, up to 16 bytes.
    pub is_vector: bool,
    /// A struct that holds its one property as many times as its first generic argument says.
    pub is_fixed_array: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Inline {
    #[default]
    Default,
    Never,
    Always,
    /// Inlined at every optimization level.
    Transparent,
}

/// What a struct marked `@_primitive` is to the machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Primitive {
    Integer { bits: u8, is_signed: bool },
    Float { bits: u8 },
    Bool,
    Pointer,
    TaggedObject,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Initializer {
    pub is_failable: bool,
    pub is_convenience: bool,
    pub is_required: bool,
    pub source: InitializerSource,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum InitializerSource {
    /// It has a body, or is a requirement.
    #[default]
    Written,
    /// Each parameter initializes the stored property that its label names, and the other properties get
    /// their initial values. This is also the implicit `init()` of a struct or a root class.
    Memberwise,
    /// A subclass inherits this designated initializer: it sets the subclass's initial values and passes
    /// its arguments on. Default arguments are those of the inherited one.
    Inherited(DeclId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum AccessorKind {
    Get,
    Set,
    Read,
    Modify,
    WillSet,
    DidSet,
    Address,
    MutableAddress,
    Init,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Reference {
    #[default]
    Strong,
    Weak,
    Unowned,
    /// `unowned(unsafe)`.
    Unmanaged,
}

#[derive(Clone, Debug)]
pub struct Storage {
    pub is_let: bool,
    /// Has memory of its own. It may have observers or be lazy as well.
    pub is_stored: bool,
    pub is_lazy: bool,
    /// Declared by top-level code, which initializes it in order. Other globals are initialized on first use.
    pub is_top_level: bool,
    /// Written with one, or an optional `var`, which starts as `nil`.
    pub has_initial_value: bool,
    pub is_settable: bool,
    pub setter_access: Access,
    /// Whether reading, and writing, take a value type's `self` as `inout`.
    pub getter_mutates: bool,
    pub setter_mutates: bool,
    pub reference: Reference,
    /// Those that are written with a body, and the getter of a requirement if it throws.
    pub accessors: Vec<(AccessorKind, DeclId)>,
}

impl Storage {
    pub fn accessor(&self, kind: AccessorKind) -> Option<DeclId> {
        self.accessors.iter().find(|(written, _)| *written == kind).map(|&(_, decl)| decl)
    }

    pub fn has_observers(&self) -> bool {
        self.accessor(AccessorKind::WillSet).is_some() || self.accessor(AccessorKind::DidSet).is_some()
    }
}

impl Decl {
    pub fn storage(&self) -> Option<&Storage> {
        match &self.kind {
            DeclKind::Variable(storage) | DeclKind::Subscript(storage) => Some(storage),
            _ => None,
        }
    }

    pub fn initializer(&self) -> Option<Initializer> {
        match self.kind {
            DeclKind::Initializer(initializer) => Some(initializer),
            _ => None,
        }
    }

    pub fn case_index(&self) -> Option<u32> {
        match self.kind {
            DeclKind::EnumCase { index, .. } => Some(index),
            _ => None,
        }
    }

    pub fn is_class(&self) -> bool {
        matches!(self.kind, DeclKind::Class)
    }

    pub fn is_protocol(&self) -> bool {
        matches!(self.kind, DeclKind::Protocol)
    }

    /// Whether it names a type.
    pub fn is_type(&self) -> bool {
        use DeclKind::{AssociatedType, Class, Enum, GenericParam, Protocol, Struct, TypeAlias};
        matches!(self.kind, Struct | Enum | Class | Protocol | TypeAlias | AssociatedType | GenericParam)
    }
}

/// How a function, initializer, deinitializer, accessor, subscript or enum case is called, in terms of its
/// own generic signature.
///
/// An accessor's parameters are the new or old value, if it takes one, then the subscript's indices; a
/// `didSet` takes the old value only if its body mentions it. `_read` and `_modify` have the storage's type
/// as their result, and yield it. An initializer's result is its type, optional if it is failable. The
/// parameters of initializers and enum cases, and a setter's new value, are owned.
#[derive(Clone, Debug)]
pub struct Callable {
    /// `self`: a metatype for static members, initializers and enum cases. A subscript's is borrowed.
    pub receiver: Option<(Type, Convention)>,
    pub params: Vec<Parameter>,
    pub result: Type,
    /// `any Error` for `throws` and `rethrows`.
    pub throws: Option<Type>,
    pub rethrows: bool,
    pub is_async: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub label: Option<Name>,
    pub name: Name,
    pub span: Span,
    pub passing: FunctionParam,
    pub has_default: bool,
    /// Passed as its property wrapper, which the caller makes: `passing.ty` is the wrapper's type.
    pub is_wrapped: bool,
    /// Written `T!`.
    pub is_implicitly_unwrapped: bool,
}

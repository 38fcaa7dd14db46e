//! Interned types. There is no sugar: `[Int]`, `Int?` and aliases are their underlying nominal types.

use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};

use apus_source::Name;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::{DeclId, Reference};

pub type Types = SmallVec<[Type; 3]>;

/// Equal types are the same pointer. The hash follows the content, so it is the same on every run.
#[derive(Clone, Copy)]
pub struct Type(&'static Interned);

struct Interned {
    kind: TypeKind,
    hash: u64,
    contains: u8,
    depth: u32,
    parts: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum TypeKind {
    /// A struct, enum or class. `args` are for every parameter of its signature, outer types' first.
    Nominal {
        decl: DeclId,
        args: Types,
    },
    /// Never has exactly one element.
    Tuple(Vec<TupleElement>),
    Function(FunctionType),
    /// `T.Type`. Where `T` is an existential this is `(any P).Type`.
    Metatype(Type),
    /// `any P & Q`, `Any` and `AnyObject`.
    Existential(Existential),
    /// `any P.Type`. Holds the existential.
    ExistentialMetatype(Type),
    /// Parameters are numbered through the whole signature, outer ones first. A protocol's `Self` is 0.
    Param {
        index: u32,
        name: Name,
    },
    /// An associated type of an abstract type. Those of one name on one base are one type.
    Member {
        base: Type,
        name: Name,
    },
    /// The `ordinal`th `some` in the type of `decl`, given that declaration's generic arguments.
    Opaque {
        decl: DeclId,
        ordinal: u32,
        args: Types,
    },
    /// The unknown type inside one value of `existential`, for the length of one call. A class there stands for
    /// its subclasses.
    Opened {
        existential: Type,
        id: u32,
    },
    /// `Self` in a member of a class. Only in the types of declarations; typed trees have the class.
    DynamicSelf(Type),
    /// The argument of a parameter pack.
    Pack(Types),
    /// `repeat pattern`, once for each element of the pack `count`.
    PackExpansion {
        pattern: Type,
        count: Type,
    },
    /// The argument of an integer generic parameter.
    Integer(i64),
    /// A counted heap cell: a captured variable or an indirect payload. Only in SIL.
    Box(Type),
    /// How a `weak` or `unowned` variable of type `strong` (optional, if it is declared so) is stored.
    Reference {
        kind: Reference,
        strong: Type,
    },
    /// Pairs the two ends of an access or of a coroutine call. Only in SIL.
    Token,
    /// An unknown of the expression solver.
    Variable(u32),
    /// Stands for a type whose mistake has been reported.
    Error,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TupleElement {
    pub label: Option<Name>,
    pub ty: Type,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct FunctionType {
    pub params: Vec<FunctionParam>,
    pub result: Type,
    /// The thrown type: `any Error` for plain `throws`. `Never` is written as `None`.
    pub throws: Option<Type>,
    pub is_async: bool,
    pub isolation: Isolation,
    /// `@convention(c)`: a bare code pointer, called as C calls.
    pub is_c: bool,
    pub is_sendable: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct FunctionParam {
    /// The type inside the function: an array if variadic, a function if an autoclosure.
    pub ty: Type,
    pub convention: Convention,
    pub is_variadic: bool,
    pub is_autoclosure: bool,
    /// Written as a function type without `@escaping`. Function types elsewhere always escape.
    pub is_non_escaping: bool,
    /// The function runs on the actor that is passed here.
    pub is_isolated: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Convention {
    /// The caller keeps the value alive for the call.
    Borrowed,
    /// The callee consumes the value.
    Owned,
    /// Passed by address, with exclusive access.
    Inout,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Isolation {
    #[default]
    None,
    GlobalActor(Type),
    /// `@isolated(any)`.
    Erased,
    /// `nonisolated(nonsending)`.
    Caller,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Existential {
    /// Sorted by name, without those that another one inherits, and without marker protocols.
    pub protocols: Vec<DeclId>,
    pub superclass: Option<Type>,
    /// Whether anything in it, a protocol included, requires a class.
    pub is_class_bound: bool,
    /// Primary associated types that are fixed, as in `any Collection<Int>`.
    pub constraints: Vec<(Name, Type)>,
}

const PARAM: u8 = 1;
const MEMBER: u8 = 1 << 1;
const OPAQUE: u8 = 1 << 2;
const OPENED: u8 = 1 << 3;
const DYNAMIC_SELF: u8 = 1 << 4;
const VARIABLE: u8 = 1 << 5;
const ERROR: u8 = 1 << 6;

impl Type {
    pub fn new(kind: TypeKind) -> Type {
        let hash = FxBuildHasher.hash_one(&kind);
        crate::interner::intern(kind, hash, |kind| Type::allocate(kind, hash))
    }

    fn allocate(mut kind: TypeKind, hash: u64) -> Type {
        let mut contains = match kind {
            TypeKind::Param { .. } => PARAM,
            TypeKind::Member { .. } => MEMBER,
            TypeKind::Opaque { .. } => OPAQUE,
            TypeKind::Opened { .. } => OPENED,
            TypeKind::DynamicSelf(_) => DYNAMIC_SELF,
            TypeKind::Variable(_) => VARIABLE,
            TypeKind::Error => ERROR,
            _ => 0,
        };
        let (mut depth, mut parts) = (0, 1u32);
        kind.update_children(&mut |child| {
            contains |= child.0.contains;
            depth = depth.max(child.0.depth + 1);
            parts = parts.saturating_add(child.0.parts);
        });
        Type(Box::leak(Box::new(Interned { kind, hash, contains, depth, parts })))
    }

    pub(crate) fn content_hash(self) -> u64 {
        self.0.hash
    }

    pub fn kind(self) -> &'static TypeKind {
        &self.0.kind
    }

    pub fn nominal(decl: DeclId, args: impl IntoIterator<Item = Type>) -> Type {
        Type::new(TypeKind::Nominal { decl, args: args.into_iter().collect() })
    }

    /// A tuple, or the element itself where there is just one.
    pub fn tuple(elements: impl IntoIterator<Item = TupleElement>) -> Type {
        let elements: Vec<TupleElement> = elements.into_iter().collect();
        match elements[..] {
            [only] if !matches!(only.ty.kind(), TypeKind::PackExpansion { .. }) => only.ty,
            _ => Type::new(TypeKind::Tuple(elements)),
        }
    }

    pub fn unlabelled_tuple(types: impl IntoIterator<Item = Type>) -> Type {
        Type::tuple(types.into_iter().map(|ty| TupleElement { label: None, ty }))
    }

    pub fn void() -> Type {
        Type::new(TypeKind::Tuple(Vec::new()))
    }

    pub fn any() -> Type {
        Type::new(TypeKind::Existential(Existential::default()))
    }

    pub fn any_object() -> Type {
        Type::new(TypeKind::Existential(Existential { is_class_bound: true, ..Existential::default() }))
    }

    pub fn error() -> Type {
        Type::new(TypeKind::Error)
    }

    pub fn function(params: Vec<FunctionParam>, result: Type, throws: Option<Type>) -> Type {
        Type::new(TypeKind::Function(FunctionType::plain(params, result, throws)))
    }

    /// Without what its function types say about isolation and sendability, which no value records.
    pub fn without_isolation(self) -> Type {
        let inner = self.map_children(&mut Type::without_isolation);
        let Some(mut function) = inner.as_function().cloned() else { return inner };
        (function.isolation, function.is_sendable) = (Isolation::None, false);
        function.params.iter_mut().for_each(|param| param.is_isolated = false);
        Type::new(TypeKind::Function(function))
    }

    /// Without all that its function types say beyond how they are called. A value converts between types that
    /// agree in this just as it is.
    pub fn unadorned(self) -> Type {
        let inner = self.map_children(&mut Type::unadorned);
        let Some(mut function) = inner.as_function().cloned() else { return inner };
        (function.isolation, function.is_sendable) = (Isolation::None, false);
        for param in &mut function.params {
            *param = FunctionParam { convention: param.convention, ..FunctionParam::plain(param.ty) };
        }
        Type::new(TypeKind::Function(function))
    }

    pub fn metatype(self) -> Type {
        Type::new(TypeKind::Metatype(self))
    }

    pub fn member(self, name: Name) -> Type {
        Type::new(TypeKind::Member { base: self, name })
    }

    pub fn boxed(self) -> Type {
        Type::new(TypeKind::Box(self))
    }

    pub fn as_nominal(self) -> Option<(DeclId, &'static [Type])> {
        match self.kind() {
            TypeKind::Nominal { decl, args } => Some((*decl, args)),
            _ => None,
        }
    }

    pub fn as_tuple(self) -> Option<&'static [TupleElement]> {
        match self.kind() {
            TypeKind::Tuple(elements) => Some(elements),
            _ => None,
        }
    }

    pub fn as_function(self) -> Option<&'static FunctionType> {
        match self.kind() {
            TypeKind::Function(function) => Some(function),
            _ => None,
        }
    }

    pub fn as_existential(self) -> Option<&'static Existential> {
        match self.kind() {
            TypeKind::Existential(existential) => Some(existential),
            _ => None,
        }
    }

    /// The `T` of `T.Type`, or the `any P` of `any P.Type`.
    pub fn instance_type(self) -> Option<Type> {
        match self.kind() {
            TypeKind::Metatype(instance) | TypeKind::ExistentialMetatype(instance) => Some(*instance),
            _ => None,
        }
    }

    pub fn is_void(self) -> bool {
        self.as_tuple().is_some_and(<[TupleElement]>::is_empty)
    }

    /// Whether only requirements say what this type is.
    pub fn is_abstract(self) -> bool {
        use TypeKind::{Member, Opaque, Opened, Param};
        matches!(self.kind(), Param { .. } | Member { .. } | Opaque { .. } | Opened { .. })
    }

    pub fn has_param(self) -> bool {
        self.0.contains & PARAM != 0
    }

    pub fn has_member(self) -> bool {
        self.0.contains & MEMBER != 0
    }

    pub fn has_opaque(self) -> bool {
        self.0.contains & OPAQUE != 0
    }

    pub fn has_opened(self) -> bool {
        self.0.contains & OPENED != 0
    }

    pub fn has_dynamic_self(self) -> bool {
        self.0.contains & DYNAMIC_SELF != 0
    }

    pub fn has_variable(self) -> bool {
        self.0.contains & VARIABLE != 0
    }

    pub fn has_error(self) -> bool {
        self.0.contains & ERROR != 0
    }

    /// Whether nothing in it is left to substitute, reveal or solve.
    pub fn is_concrete(self) -> bool {
        self.0.contains == 0
    }

    /// How deeply it nests: 0 for `Int`, 2 for `[[Int]]`.
    pub fn depth(self) -> u32 {
        self.0.depth
    }

    /// How many types it has when written out, itself included: 1 for `Int`, 3 for `(Int, Int)`.
    pub fn parts(self) -> u32 {
        self.0.parts
    }

    pub fn for_each_child(self, visit: &mut dyn FnMut(Type)) {
        self.kind().for_each_child(visit);
    }

    /// The same form of type over transformed children.
    pub fn map_children(self, map: &mut dyn FnMut(Type) -> Type) -> Type {
        if self.0.depth == 0 {
            return self;
        }
        let mut kind = self.kind().clone();
        let mut changed = false;
        kind.update_children(&mut |child| {
            let mapped = map(*child);
            changed |= mapped != *child;
            *child = mapped;
        });
        if changed { Type::new(kind) } else { self }
    }

    /// Replaces each outermost part for which `replace` has an answer.
    pub fn transform(self, replace: &mut dyn FnMut(Type) -> Option<Type>) -> Type {
        replace(self).unwrap_or_else(|| self.map_children(&mut |child| child.transform(replace)))
    }

    /// Puts `args` for the parameters and leaves associated types unresolved, unlike `Program::substitute`.
    pub fn replace_params(self, args: &[Type]) -> Type {
        self.transform(&mut |part| match part.kind() {
            _ if !part.has_param() => Some(part),
            TypeKind::Param { index, .. } => Some(args.get(*index as usize).copied().unwrap_or(part)),
            _ => None,
        })
    }
}

impl TypeKind {
    fn for_each_child(&self, visit: &mut dyn FnMut(Type)) {
        self.clone().update_children(&mut |child| visit(*child));
    }

    fn update_children(&mut self, update: &mut dyn FnMut(&mut Type)) {
        match self {
            TypeKind::Nominal { args, .. } | TypeKind::Opaque { args, .. } | TypeKind::Pack(args) => {
                args.iter_mut().for_each(update);
            }
            TypeKind::Tuple(elements) => elements.iter_mut().for_each(|element| update(&mut element.ty)),
            TypeKind::Function(function) => {
                function.params.iter_mut().for_each(|param| update(&mut param.ty));
                update(&mut function.result);
                function.throws.iter_mut().for_each(update);
            }
            TypeKind::Existential(existential) => {
                existential.constraints.iter_mut().for_each(|(_, ty)| update(ty));
                existential.superclass.iter_mut().for_each(update);
            }
            TypeKind::Metatype(child)
            | TypeKind::ExistentialMetatype(child)
            | TypeKind::Member { base: child, .. }
            | TypeKind::Opened { existential: child, .. }
            | TypeKind::DynamicSelf(child)
            | TypeKind::Box(child)
            | TypeKind::Reference { strong: child, .. } => update(child),
            TypeKind::PackExpansion { pattern, count } => {
                update(pattern);
                update(count);
            }
            TypeKind::Param { .. }
            | TypeKind::Integer(_)
            | TypeKind::Token
            | TypeKind::Variable(_)
            | TypeKind::Error => {}
        }
    }
}

impl FunctionType {
    pub fn plain(params: Vec<FunctionParam>, result: Type, throws: Option<Type>) -> FunctionType {
        let isolation = Isolation::None;
        FunctionType { params, result, throws, is_async: false, isolation, is_c: false, is_sendable: false }
    }
}

impl FunctionParam {
    pub fn plain(ty: Type) -> FunctionParam {
        let convention = Convention::Borrowed;
        FunctionParam {
            ty,
            convention,
            is_variadic: false,
            is_autoclosure: false,
            is_non_escaping: false,
            is_isolated: false,
        }
    }

    pub fn is_inout(&self) -> bool {
        self.convention == Convention::Inout
    }
}

impl PartialEq for Type {
    fn eq(&self, other: &Type) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Type {}

impl Hash for Type {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.kind().fmt(formatter)
    }
}

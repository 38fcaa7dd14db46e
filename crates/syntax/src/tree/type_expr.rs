//! Types as they are written.

use apus_source::Span;

use super::{Attribute, Ident, TypeExprId};

#[derive(Clone, Debug)]
pub struct TypeExpr {
    pub kind: TypeExprKind,
    pub span: Span,
}

/// Plain parentheses leave no node.
#[derive(Clone, Debug)]
pub enum TypeExprKind {
    /// Stands in for what could not be parsed; the error is already reported.
    Error,
    /// `Name<Arguments>`, also `Self`, `Any` and `AnyObject` (which `protocol P: class` becomes).
    Named {
        name: Ident,
        arguments: Vec<TypeExprId>,
    },
    /// `Base.Name<Arguments>`
    Member {
        base: TypeExprId,
        name: Ident,
        arguments: Vec<TypeExprId>,
    },
    /// `_`
    Placeholder,
    Tuple(Vec<TupleTypeElement>),
    Function(Box<FunctionTypeExpr>),
    Array(TypeExprId),
    Dictionary {
        key: TypeExprId,
        value: TypeExprId,
    },
    /// `[count of Element]`
    InlineArray {
        count: TypeExprId,
        element: TypeExprId,
    },
    Optional(TypeExprId),
    ImplicitlyUnwrapped(TypeExprId),
    /// `T.Type`
    Metatype(TypeExprId),
    /// `P.Protocol`
    ProtocolMetatype(TypeExprId),
    /// `P & Q`
    Composition(Vec<TypeExprId>),
    /// `any P`. In `any P.Type` it wraps the metatype.
    Existential(TypeExprId),
    /// `some P`
    Opaque(TypeExprId),
    /// `~Copyable`
    Suppressed(TypeExprId),
    /// `repeat Pattern`
    PackExpansion(TypeExprId),
    /// `each T`
    PackElement(TypeExprId),
    /// An integer generic argument.
    Integer(i128),
    /// `@escaping`, `@autoclosure`, `@Sendable`, `@convention(c)`, `@unchecked` and the like. The words
    /// `sending`, `isolated` and `nonisolated` before a type are recorded as attributes too.
    Attributed {
        attributes: Vec<Attribute>,
        base: TypeExprId,
    },
}

#[derive(Clone, Copy, Debug)]
pub struct TupleTypeElement {
    pub label: Option<Ident>,
    pub ty: TypeExprId,
}

#[derive(Clone, Debug)]
pub struct FunctionTypeExpr {
    pub parameters: Vec<FunctionTypeParameter>,
    pub effects: Effects,
    pub result: TypeExprId,
}

#[derive(Clone, Copy, Debug)]
pub struct FunctionTypeParameter {
    pub ownership: Ownership,
    pub ty: TypeExprId,
    pub is_variadic: bool,
}

/// How a parameter is passed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Ownership {
    #[default]
    Default,
    InOut,
    Borrowing,
    Consuming,
    /// `__shared`: borrowed, and still copied implicitly.
    Shared,
    /// `__owned`: consumed, and still copied implicitly.
    Owned,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effects {
    pub is_async: bool,
    pub throws: Throws,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Throws {
    #[default]
    No,
    Untyped,
    /// `throws(E)`
    Typed(TypeExprId),
    Rethrows,
}

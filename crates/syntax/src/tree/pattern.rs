//! Patterns.

use apus_source::Span;

use super::{ExprId, Ident, PatternId, TypeExprId};

#[derive(Clone, Debug)]
pub struct Pattern {
    pub kind: PatternKind,
    pub span: Span,
}

/// `let` and `var` leave no node: the names under them are bindings. Nor do plain parentheses.
#[derive(Clone, Debug)]
pub enum PatternKind {
    /// Stands in for what could not be parsed; the error is already reported.
    Error,
    Wildcard,
    Binding {
        name: Ident,
        is_mutable: bool,
    },
    /// No element, several, or one with a label.
    Tuple(Vec<PatternElement>),
    /// `.name`, `.name(payload)`, `T.name` or `T.name(payload)`.
    ///
    /// Only name lookup can tell a case from a static member, as in `Int.max` or `.seconds(1)`. So where the
    /// pattern binds nothing, `as_expr` is the same source read as an expression, to be matched with `~=`.
    EnumCase {
        qualifier: Option<TypeExprId>,
        name: Ident,
        payload: Option<Vec<PatternElement>>,
        as_expr: Option<ExprId>,
    },
    /// `pattern?`
    Optional(PatternId),
    /// `is T`
    Is(TypeExprId),
    /// `pattern as T`
    As {
        pattern: PatternId,
        ty: TypeExprId,
    },
    /// `pattern: T` inside a tuple pattern of a declaration, as in `let (a: Int, b) = pair`.
    Typed {
        pattern: PatternId,
        ty: TypeExprId,
    },
    /// Matched with `~=`. Includes `true`, `false`, `nil`, and a bare name outside `let` and `var`.
    Expr(ExprId),
}

#[derive(Clone, Copy, Debug)]
pub struct PatternElement {
    pub label: Option<Ident>,
    pub pattern: PatternId,
}

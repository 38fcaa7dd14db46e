//! Statements.

use apus_source::Span;

use super::{ExprId, Ident, ItemId, PatternId, StmtId, Throws, TypeExprId};
use crate::Lines;

#[derive(Clone, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum StmtKind {
    Expr(ExprId),
    Item(ItemId),
    Return(Option<ExprId>),
    Throw(ExprId),
    Break(Option<Ident>),
    Continue(Option<Ident>),
    Fallthrough,
    /// `yield value` or `yield &place`, in a `_read` or `_modify` accessor.
    Yield(ExprId),
    /// `discard self`
    Discard(ExprId),
    Defer(Block),
    If {
        conditions: Vec<Condition>,
        then: Block,
        otherwise: Option<Else>,
    },
    Guard {
        conditions: Vec<Condition>,
        otherwise: Block,
    },
    While {
        conditions: Vec<Condition>,
        body: Block,
    },
    Repeat {
        body: Block,
        condition: ExprId,
    },
    For(Box<ForLoop>),
    Switch {
        subject: ExprId,
        cases: Vec<SwitchCase>,
    },
    /// `throws` is `Throws::No` unless the statement is spelled `do throws(E)`.
    Do {
        throws: Throws,
        body: Block,
        catches: Vec<CatchClause>,
    },
    /// `label: statement`
    Labeled {
        label: Ident,
        statement: StmtId,
    },
}

#[derive(Clone, Debug)]
pub struct Block {
    pub statements: Lines<StmtId>,
    /// Includes the braces.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Else {
    /// `else if`: a `StmtKind::If`.
    If(StmtId),
    Block(Block),
}

#[derive(Clone, Copy, Debug)]
pub struct Condition {
    pub kind: ConditionKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum ConditionKind {
    Bool(ExprId),
    /// `let pattern: T = value`: the pattern matches what the optional wraps, and `ty` is the wrapped type.
    /// The shorthand `if let x` arrives as `if let x = x`.
    OptionalBinding {
        pattern: PatternId,
        ty: Option<TypeExprId>,
        value: ExprId,
    },
    /// `case pattern: T = value`
    Case {
        pattern: PatternId,
        ty: Option<TypeExprId>,
        value: ExprId,
    },
    /// `#available` (true) or `#unavailable` (false), already decided for the target.
    Availability(bool),
}

#[derive(Clone, Debug)]
pub struct ForLoop {
    pub is_try: bool,
    pub is_await: bool,
    /// `for case`: elements that do not match are skipped.
    pub is_case: bool,
    pub pattern: PatternId,
    pub ty: Option<TypeExprId>,
    pub sequence: ExprId,
    /// The `where` clause.
    pub guard: Option<ExprId>,
    pub body: Block,
}

#[derive(Clone, Debug)]
pub struct SwitchCase {
    /// Never empty: `default` is one wildcard pattern.
    pub labels: Vec<CaseLabel>,
    pub is_default: bool,
    /// Marked `@unknown`.
    pub is_unknown: bool,
    pub body: Block,
    /// From `case` to the colon.
    pub span: Span,
}

/// `pattern where guard`
#[derive(Clone, Copy, Debug)]
pub struct CaseLabel {
    pub pattern: PatternId,
    pub guard: Option<ExprId>,
}

#[derive(Clone, Debug)]
pub struct CatchClause {
    /// Never empty: a bare `catch` arrives as `catch let error`.
    pub labels: Vec<CaseLabel>,
    pub body: Block,
    pub span: Span,
}

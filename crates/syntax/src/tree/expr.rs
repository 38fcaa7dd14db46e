//! Expressions.

use apus_source::{Name, Span};

use super::{Attribute, Block, Effects, ExprId, Ident, Parameter, StmtId, TypeExprId};

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    /// Stands in for what could not be parsed; the error is already reported.
    Error,
    /// A `-` directly before a number is part of the literal.
    Integer {
        magnitude: u128,
        negative: bool,
    },
    /// An integer whose magnitude needs more than 128 bits.
    BigInteger(BigInteger),
    Float(f64),
    Bool(bool),
    Nil,
    /// Unescaped, and without the indentation of a multi-line literal.
    String(String),
    /// A string literal with at least one interpolation. Empty text segments are left out.
    Interpolation(Vec<StringSegment>),
    /// The text between the slashes.
    Regex(String),
    SourceLocation(SourceLocationLiteral),
    Array(Vec<ExprId>),
    Dictionary(Vec<(ExprId, ExprId)>),
    /// An identifier, `self`, `Self`, `$0`, `$projection`, or an operator used as a value.
    Name(NameRef),
    Super,
    /// `_`
    Discard,
    /// `.name`, looked up in the contextual type.
    ImplicitMember(NameRef),
    /// `base.name`, also `.init`, `.Type` and `.Protocol`.
    Member {
        base: ExprId,
        name: NameRef,
    },
    /// `base.0`
    TupleIndex {
        base: ExprId,
        index: u32,
    },
    /// `base.self`
    DotSelf(ExprId),
    /// `base<Int>`, where `base` is a `Name`, `Member` or `ImplicitMember`.
    Specialize {
        base: ExprId,
        arguments: Vec<TypeExprId>,
    },
    /// What can only be a type: `Any`, `any P`, `some P`, a function type, `[3 of Int]`.
    /// `[Int]`, `(A, B)`, `T?` and `P & Q` arrive as the expressions that they look like.
    Type(TypeExprId),
    Paren(ExprId),
    /// No element, several, or one with a label.
    Tuple(Vec<Argument>),
    Call {
        callee: ExprId,
        arguments: Arguments,
    },
    Subscript {
        base: ExprId,
        arguments: Arguments,
    },
    /// The extent of a postfix chain that contains `BindOptional`. In `a?.b = c` it wraps only `a?.b`.
    OptionalChain(ExprId),
    /// `base?`
    BindOptional(ExprId),
    /// `base!`
    ForceUnwrap(ExprId),
    Prefix {
        operator: Ident,
        operand: ExprId,
    },
    Postfix {
        operator: Ident,
        operand: ExprId,
    },
    /// Also the compound assignments, such as `+=`.
    Binary {
        operator: Ident,
        left: ExprId,
        right: ExprId,
    },
    Assign {
        target: ExprId,
        value: ExprId,
    },
    Ternary {
        condition: ExprId,
        then: ExprId,
        otherwise: ExprId,
    },
    Cast {
        kind: CastKind,
        operand: ExprId,
        ty: TypeExprId,
    },
    /// Operands and operators in source order. None is left after `fold_operators`.
    Sequence {
        first: ExprId,
        rest: Vec<SequenceStep>,
    },
    /// `&place`
    InOut(ExprId),
    Try {
        kind: TryKind,
        operand: ExprId,
    },
    Await(ExprId),
    Unsafe(ExprId),
    Consume(ExprId),
    Copy(ExprId),
    /// `repeat pattern`
    PackExpansion(ExprId),
    /// `each pack`
    PackElement(ExprId),
    Closure(Box<Closure>),
    /// An `if` or `switch` in expression position. At the start of a statement they are plain statements.
    Statement(StmtId),
    KeyPath {
        root: Option<TypeExprId>,
        components: Vec<KeyPathComponent>,
    },
    Macro(Box<MacroExpansion>),
}

/// `name` or the compound `name(a:_:)`.
#[derive(Clone, Debug)]
pub struct NameRef {
    pub name: Name,
    pub span: Span,
    /// The labels of a compound name; `None` inside stands for `_`.
    pub labels: Option<Box<[Option<Name>]>>,
}

impl From<Ident> for NameRef {
    fn from(ident: Ident) -> Self {
        Self { name: ident.name, span: ident.span, labels: None }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Argument {
    /// None where there is no label, or it is `_`.
    pub label: Option<Ident>,
    pub value: ExprId,
}

#[derive(Clone, Debug, Default)]
pub struct Arguments {
    /// Those between the parentheses or square brackets.
    pub list: Vec<Argument>,
    /// The trailing closures. The first has no label.
    pub trailing: Vec<Argument>,
}

impl Arguments {
    pub fn iter(&self) -> impl Iterator<Item = &Argument> {
        self.list.iter().chain(&self.trailing)
    }
}

#[derive(Clone, Debug)]
pub enum StringSegment {
    Text(String),
    /// `\(value, label: other)`
    Interpolation {
        arguments: Vec<Argument>,
        span: Span,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SourceLocationLiteral {
    File,
    FileId,
    FilePath,
    Line,
    Column,
    Function,
    DsoHandle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CastKind {
    /// `as`
    Coerce,
    /// `as?`
    Conditional,
    /// `as!`
    Forced,
    /// `is`
    Is,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TryKind {
    Plain,
    Optional,
    Forced,
}

/// An operator of a flat `Sequence`, with what follows it. `span` is the operator's.
#[derive(Clone, Copy, Debug)]
pub enum SequenceStep {
    Binary { operator: Ident, right: ExprId },
    Assign { span: Span, value: ExprId },
    Ternary { span: Span, then: ExprId, otherwise: ExprId },
    Cast { span: Span, kind: CastKind, ty: TypeExprId },
}

#[derive(Clone, Debug)]
pub struct Closure {
    pub attributes: Vec<Attribute>,
    pub captures: Vec<Capture>,
    /// None where no parameter list is written. Labels are always none.
    pub parameters: Option<Vec<Parameter>>,
    pub effects: Effects,
    pub result: Option<TypeExprId>,
    /// One more than the highest `$n` that this closure, not one inside it, uses; or 0.
    pub anonymous_parameter_count: u32,
    pub body: Block,
}

/// An entry of a capture list.
#[derive(Clone, Copy, Debug)]
pub struct Capture {
    pub strength: CaptureStrength,
    pub name: Ident,
    /// For the shorthand `[x]`, the expression `x`.
    pub value: ExprId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CaptureStrength {
    Strong,
    Weak,
    Unowned,
    UnownedUnsafe,
}

#[derive(Clone, Debug)]
pub struct KeyPathComponent {
    pub kind: KeyPathComponentKind,
    pub span: Span,
}

/// The root of `\A.B.c` is `A`: only name lookup can tell whether the member `B` is a nested type.
#[derive(Clone, Debug)]
pub enum KeyPathComponentKind {
    Member(NameRef),
    TupleIndex(u32),
    Subscript(Vec<Argument>),
    /// `?`
    OptionalChain,
    /// `!`
    ForceUnwrap,
    /// `.self`
    Identity,
}

/// `#name<T>(arguments) { trailing }`
#[derive(Clone, Debug)]
pub struct MacroExpansion {
    pub name: Ident,
    pub generic_arguments: Vec<TypeExprId>,
    pub arguments: Arguments,
}

#[derive(Clone, Copy, Debug)]
pub struct BigInteger {
    pub digits: Name,
    pub radix: u32,
    pub negative: bool,
}

//! The typed tree: a checked body, with every implicit step made explicit.
//!
//! Every operand already has exactly the type that its user needs. The checker has rewritten into the forms
//! below: operators, `for`, literals of non-primitive types, interpolation, autoclosures, variadics, key paths,
//! capture lists, `if` and `switch` expressions, implicit returns, functions used as values (wrapped in a
//! closure), and conversions of functions, tuples, optionals and collections. It has written out the hops between
//! actors, and checked mutability, `try` and `await`; initialization, missing returns and what may be captured are left to the flow checks.
//!
//! `Local`, `Storage`, `TupleElement`, `ForceUnwrap` and `BindOptional` denote places where their user needs
//! one: as the target of an assignment, an `inout` argument, or the receiver of something that mutates it.

use apus_source::{Name, Span};
use cranelift_entity::{PrimaryMap, entity_impl};
use serde::{Deserialize, Serialize};

use crate::{DeclId, Reference, Type, Types};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ExprId(u32);
entity_impl!(ExprId, "expr");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PatternId(u32);
entity_impl!(PatternId, "pattern");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LocalId(u32);
entity_impl!(LocalId, "local");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ClosureId(u32);
entity_impl!(ClosureId, "closure");

/// Names a loop, `switch`, `if`, `do` or optional chain as the target of a jump. Unique in a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label(pub u32);

/// The arenas may hold nodes that nothing refers to: walk from [`Body::ROOT`].
#[derive(Debug, Default)]
pub struct Body {
    pub closures: PrimaryMap<ClosureId, Closure>,
    pub locals: PrimaryMap<LocalId, Local>,
    pub exprs: PrimaryMap<ExprId, Expr>,
    pub patterns: PrimaryMap<PatternId, Pattern>,
    /// Whether the root may suspend.
    pub is_async: bool,
}

impl Body {
    /// The function itself; the other closures are nested in it.
    pub const ROOT: ClosureId = ClosureId(0);
}

/// A function body, closure or local function. It captures the locals that it uses and does not own.
#[derive(Debug)]
pub struct Closure {
    pub kind: ClosureKind,
    /// Only a root has one. In an initializer it is the instance being made: a `Var` for value types and
    /// protocols, a `Let` for classes. In a static member it is the metatype.
    pub receiver: Option<LocalId>,
    pub params: Vec<LocalId>,
    /// `Void` in an initializer and in `_read` and `_modify`. Other bodies return only through `Return`,
    /// unless the result is `Void`.
    pub result: Type,
    pub throws: Option<Type>,
    pub block: Block,
    /// Its end is where a missing return is reported.
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClosureKind {
    Root,
    Escaping,
    /// Written directly as a non-escaping argument, or called on the spot.
    NonEscaping,
    /// Only ever called directly. The declaration has its name and generic signature.
    LocalFunction(DeclId),
}

#[derive(Clone, Debug)]
pub struct Local {
    pub name: Name,
    /// As its users see it, also when it is weak.
    pub ty: Type,
    pub kind: LocalKind,
    pub reference: Reference,
    pub owner: ClosureId,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LocalKind {
    Let,
    /// Also a `consuming` parameter, which its function may change.
    Var,
    Inout,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    /// The type of these three is a primitive, or an abstract type that is always one, such as
    /// `T.IntegerLiteralType`. An integer literal may have a floating type.
    Integer {
        magnitude: u128,
        is_negative: bool,
    },
    Float(f64),
    Bool(bool),
    /// Of type `String`.
    String(Name),
    /// Of type `Array`.
    Array(Vec<ExprId>),
    Tuple(Vec<ExprId>),
    /// `Optional.none` and `Optional.some`.
    Nil,
    Some(ExprId),
    /// The metatype value that its type names.
    Metatype,
    /// The dynamic type of a value. An existential gives an existential metatype.
    TypeOf(ExprId),
    /// Of a `@convention(c)` type, it must capture nothing.
    Closure(ClosureId),
    /// The value of an integer generic parameter, an `Int`.
    GenericValue(Type),
    /// `repeat pattern`, of type `(repeat R)`. Calls the local function `element` once for each position in
    /// order, with that element of each of `packs`, and with each pack parameter in `over` standing for its own
    /// type at that position.
    Expansion {
        element: ClosureId,
        packs: Vec<ExprId>,
        over: Vec<u32>,
    },
    /// A tuple in which the marked operands, of type `(repeat T)`, give all their elements.
    Spread(Vec<(ExprId, bool)>),

    Local(LocalId),
    /// A global, static or instance variable, or a subscript with its arguments.
    Storage(Box<Use>),
    TupleElement(ExprId, u32),
    /// Traps on `nil`, with another message if the unwrapping is implicit.
    ForceUnwrap {
        value: ExprId,
        is_implicit: bool,
    },
    /// On `nil`, leaves the chain with that label, which is then `nil` itself.
    BindOptional(ExprId, Label),
    /// The operand has the chain's optional type.
    OptionalChain(ExprId, Label),
    /// `consume`: the value of a variable, which is left without one.
    Consume(ExprId),
    /// `_` as the target of an assignment.
    Discard,
    /// The target is a place, `Discard`, or a tuple of targets. Its operands are evaluated before the value,
    /// and it is accessed afterwards. An assignment may be what initializes a local or a stored property.
    Assign {
        target: ExprId,
        value: ExprId,
    },

    /// Calls a function, an initializer (through a metatype), or an enum case (with or without a payload).
    Call(Box<Use>),
    CallValue {
        callee: ExprId,
        arguments: Vec<Argument>,
    },
    /// The generic arguments are for the local function's whole signature.
    CallLocal {
        function: ClosureId,
        generic_args: Types,
        arguments: Vec<Argument>,
        /// The positions of the arguments that are defaults, which are evaluated after the others.
        defaults: Box<[usize]>,
        opened: Vec<(Operand, Type)>,
    },
    /// `self.init` or `super.init` (`Dispatch::Super`), also the implicit `super.init()`, which ends the block
    /// and must also run before each `return`. It has no receiver and is `Void`. If the callee fails, so does
    /// this initializer, or it traps if `traps_on_nil`.
    Delegate {
        call: Box<Use>,
        traps_on_nil: bool,
        is_implicit: bool,
    },

    /// The same bits as another type: a class or class metatype as a superclass or a known subclass, an
    /// abstract type as the class that bounds it, a tuple with other labels, a function with other parameter
    /// attributes, or a value as the opaque type that hides it.
    Reinterpret(ExprId),
    /// Any value into an existential or existential metatype. An existential operand gives up its content,
    /// also to a class that it is known to hold.
    Erase(ExprId),
    /// `as?` has the optional of `target` as its type.
    Cast {
        value: ExprId,
        target: Type,
        kind: CastKind,
    },

    Ternary {
        condition: ExprId,
        then: ExprId,
        otherwise: ExprId,
    },
    /// `try?`. The operand has the optional type already.
    TryOptional(ExprId),
    /// `try!`.
    TryForced(ExprId),
    /// Runs the statements, then gives the value, all in one scope.
    Block(Block, ExprId),
    /// Gives the value, after running the statements. They also run if it throws or jumps.
    Finally(ExprId, Block),
    /// Stands for a reported mistake. Later stages never see one.
    Error,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CastKind {
    Is,
    Conditional,
    Forced,
}

/// A use of a declaration.
///
/// Where an existential is opened, its `Opened` type is among `generic_args`, and the operand keeps its
/// existential type. The type of the whole expression has opened types erased to their bounds. `Self` in a
/// class member's result is the declaring class here; a `Reinterpret` follows.
#[derive(Clone, Debug)]
pub struct Use {
    pub decl: DeclId,
    /// For the declaration's whole signature. The first one of a protocol's member is `Self`.
    pub generic_args: Types,
    /// Of exactly the declaration's `self` type: a metatype for static members, initializers and cases.
    pub receiver: Option<ExprId>,
    /// One for each parameter.
    pub arguments: Vec<Argument>,
    pub dispatch: Dispatch,
    pub opened: Vec<(Operand, Type)>,
    /// False where the callee is declared to throw but cannot here, as with `rethrows`.
    pub can_throw: bool,
}

impl Use {
    /// Of a declaration that takes no arguments and cannot throw.
    pub fn plain(decl: DeclId, generic_args: Types, receiver: Option<ExprId>) -> Use {
        let (arguments, opened) = Default::default();
        Use {
            decl,
            generic_args,
            receiver,
            arguments,
            dispatch: Dispatch::Ordinary,
            opened,
            can_throw: false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    Receiver,
    Argument(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dispatch {
    /// Through a witness for a requirement, through the vtable for an overridable member, otherwise direct.
    Ordinary,
    /// Exactly this declaration, through `super`.
    Super,
    /// The memory of a stored variable, past its observers: in its type's initializers, its own observers, and deinit.
    Direct,
}

#[derive(Clone, Copy, Debug)]
pub enum Argument {
    Value(ExprId),
    Inout(ExprId),
    /// Evaluated after all written arguments.
    Default,
}

pub type Block = Vec<Stmt>;

#[derive(Clone, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum StmtKind {
    Expr(ExprId),
    /// The pattern always matches. Without a value, assignments initialize its variables later.
    Let {
        pattern: PatternId,
        value: Option<ExprId>,
    },
    /// Where a local function is written. It may be called earlier in the block.
    LocalFunction(ClosureId),
    If {
        label: Option<Label>,
        conditions: Vec<Condition>,
        then: Block,
        otherwise: Block,
    },
    Guard {
        conditions: Vec<Condition>,
        otherwise: Block,
    },
    While {
        label: Label,
        conditions: Vec<Condition>,
        body: Block,
    },
    Repeat {
        label: Label,
        body: Block,
        condition: ExprId,
    },
    /// The cases are exhaustive.
    Switch {
        label: Label,
        subject: ExprId,
        cases: Vec<Case>,
    },
    /// What the body throws is converted to `thrown`, which the clauses match. What none matches is thrown on.
    Do {
        label: Option<Label>,
        body: Block,
        thrown: Option<Type>,
        catches: Vec<Case>,
    },
    Defer(Block),
    Return(Option<ExprId>),
    /// `return nil` in an initializer.
    FailInitializer,
    /// `discard self`: ends the life of `self` without its `deinit`.
    DiscardSelf,
    /// A thrown value, here or from a call, is erased to `any Error` if that is what the handler takes.
    Throw(ExprId),
    Break(Label),
    Continue(Label),
    /// Variables of the next case take the values of those with the same names in this one.
    Fallthrough,
    /// `Inout` in `_modify`.
    Yield(Argument),
}

#[derive(Clone, Copy, Debug)]
pub enum Condition {
    Bool(ExprId),
    Case { pattern: PatternId, value: ExprId },
}

#[derive(Clone, Debug)]
pub struct Case {
    /// Each pattern with its `where`. All bind the same locals. `default` is a wildcard.
    pub alternatives: Vec<(PatternId, Option<ExprId>)>,
    pub body: Block,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Pattern {
    pub kind: PatternKind,
    /// Of the value that it is matched against.
    pub ty: Type,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum PatternKind {
    Wildcard,
    Bind(LocalId),
    /// Initializes a variable of top-level code.
    BindGlobal(DeclId),
    Tuple(Vec<PatternId>),
    /// The payload pattern matches the case's `payload_type`. Optional patterns are cases too.
    Case {
        case: DeclId,
        payload: Option<PatternId>,
    },
    Bool(bool),
    /// Matches if the value can be cast to the inner pattern's type, and then matches that.
    Cast(PatternId),
    /// Binds the value to `subject`, and matches if `condition`, a call of `~=`, holds.
    Test {
        subject: LocalId,
        condition: ExprId,
    },
}

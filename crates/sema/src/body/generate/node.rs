//! An expression between generation and solving: names are looked up, and types may hold unknowns.

use std::cell::Cell;
use std::rc::Rc;

use apus_source::{Name, Span};
use apus_syntax::{self as syntax, TryKind};
use apus_types::tree::{self, CastKind, Label, LocalId};
use apus_types::{ModuleId, Type};

use crate::body::packs::Walked;
use crate::body::scope::Locals;
use crate::body::solver::{ClosureShape, KeyPathShape, SiteId};

pub(crate) struct Node {
    pub kind: NodeKind,
    pub ty: Type,
    pub span: Span,
}

pub(crate) enum NodeKind {
    Error,
    /// Already checked.
    Typed(tree::ExprId),
    Integer {
        magnitude: u128,
        is_negative: bool,
    },
    BigInteger(syntax::BigInteger),
    Float(f64),
    Bool(bool),
    Nil,
    String(Name),
    /// Its segments are checked after the expression around it, with these locals in scope.
    Interpolation(syntax::ExprId, Locals),
    /// The elements are converted to the element type, which follows them.
    Array(Vec<Node>, Type),
    Dictionary(Vec<[Node; 2]>, [Type; 2]),
    Tuple(Vec<Node>),
    /// The name of a type, without `.self`.
    Type(Type),
    Metatype,
    Module(ModuleId),
    TypeOf(Box<Node>),
    Local(LocalId),
    Super(LocalId),
    Discard,
    /// A name, member, subscript, call or operator. The base of a call of a value is that value.
    Use {
        site: SiteId,
        base: Option<Box<Node>>,
        args: Vec<Node>,
    },
    Delegate {
        site: SiteId,
        args: Vec<Node>,
        is_super: bool,
        traps_on_nil: bool,
    },
    InOut(Box<Node>),
    Convert(Box<Node>),
    /// The target, then the value.
    Assign(Box<[Node; 2]>),
    Ternary(Box<[Node; 3]>),
    /// A cast to `Self` in a class also has that metatype.
    Cast {
        value: Box<Node>,
        target: Type,
        dynamic_self: Option<Box<Node>>,
        kind: CastKind,
    },
    Try(TryKind, Box<Node>),
    Await(Box<Node>),
    Force(Box<Node>),
    Consume(Box<Node>),
    Bind(Box<Node>, Label),
    Chain(Box<Node>, Label),
    Closure(Box<ClosureNode>),
    /// An `if` or `switch` expression.
    Statement(syntax::StmtId, Locals),
    /// `repeat`: its pattern, and what that walks. Its type is the expansion, not a tuple of it.
    Expansion(Box<(Node, Walked)>),
    /// An integer generic parameter.
    GenericValue(Type),
    KeyPath(Box<KeyPathNode>),
    KeyPathRoot,
    /// An index in a key path: evaluated once, into this local.
    Hoisted(Box<Node>, Cell<Option<LocalId>>),
}

pub(crate) struct ClosureNode {
    pub shape: Rc<ClosureShape>,
    /// The capture list: each local, with its value.
    pub captures: Vec<(LocalId, Node)>,
    pub params: Vec<LocalId>,
    pub body: ClosureBody,
}

pub(crate) enum ClosureBody {
    Expr(Node),
    /// The closure expression, whose statements are checked with these locals in scope.
    Statements(syntax::ExprId, Locals),
}

pub(crate) struct KeyPathNode {
    pub shape: Rc<KeyPathShape>,
    /// The components, applied to `KeyPathRoot`.
    pub path: Node,
    /// The components as they are written.
    pub text: String,
}

impl Node {
    pub(crate) fn of_type(ty: Type, span: Span) -> Node {
        Node { kind: NodeKind::Type(ty), ty: ty.metatype(), span }
    }

    pub(crate) fn named_type(&self) -> Option<Type> {
        match self.kind {
            NodeKind::Type(ty) => Some(ty),
            _ => None,
        }
    }

    pub(super) fn site(&self) -> Option<SiteId> {
        match self.kind {
            NodeKind::Use { site, .. } => Some(site),
            _ => None,
        }
    }

    /// A postfix expression, then its base, and so on.
    pub(crate) fn spine(&self) -> impl Iterator<Item = &Node> {
        std::iter::successors(Some(self), |node| match &node.kind {
            NodeKind::Use { base, .. } => base.as_deref(),
            NodeKind::Force(base) | NodeKind::Bind(base, _) | NodeKind::Chain(base, _) => Some(base),
            _ => None,
        })
    }

    /// Whether a `?` in this postfix expression unwraps a value, rather than naming an optional type.
    pub(super) fn binds_optional(&self) -> bool {
        match &self.kind {
            NodeKind::Bind(..) => true,
            NodeKind::Use { base: Some(inner), .. } | NodeKind::Force(inner) | NodeKind::Convert(inner) => {
                inner.binds_optional()
            }
            NodeKind::Use { args, .. } => args.first().is_some_and(Node::binds_optional),
            NodeKind::Assign(parts) => parts[0].binds_optional(),
            _ => false,
        }
    }
}

//! Places in an expression where one of several declarations must be chosen.

use std::rc::Rc;

use apus_source::{Name, Span};
use apus_syntax::Fixity;
use apus_types::{DeclId, Type, Types};

use super::{Blame, Matched, Relation, Role, Score, Solver};

/// Sites are numbered from the inside of an expression out, and from left to right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct SiteId(u32);

impl SiteId {
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone)]
pub(crate) struct Site {
    pub kind: SiteKind,
    pub name: Name,
    /// Those of a compound name.
    pub labels: Option<Box<[Option<Name>]>>,
    /// `None` where the name is not called.
    pub args: Option<Rc<[Arg]>>,
    /// Written after the name of a nested type.
    pub generic_args: Option<Types>,
    pub result: Type,
    /// It is assigned to or passed `inout`, so overloads with a setter come first.
    pub is_written: bool,
    /// It is in an async function, so async overloads come first.
    pub is_async: bool,
    /// Through `super`: the class that `Self` still means.
    pub subclass: Option<Type>,
    /// How many `subscript(dynamicMember:)`s have passed the name on to here.
    pub forwardings: u8,
    pub span: Span,
}

#[derive(Clone)]
pub(crate) enum SiteKind {
    /// A name that has been looked up already.
    Given(Rc<[Candidate]>),
    /// A member or subscript of a value or metatype.
    Member(Type),
    /// `.name` in this type.
    ImplicitMember(Type),
    /// `self.init` or `super.init` for this type.
    Delegation(Type),
    /// A call of a value of this type: a function, a metatype, or something with `callAsFunction`.
    Call(Type),
    /// An operator that is named as a function has no fixity.
    Operator(Option<Fixity>),
    OperatorValue,
}

#[derive(Clone, Copy)]
pub(crate) struct Arg {
    pub label: Option<Name>,
    pub ty: Type,
    pub is_inout: bool,
    pub is_trailing: bool,
    /// It is plainly not a variable.
    pub is_constant: bool,
    /// It is a parameter that must not escape.
    pub is_non_escaping: bool,
    /// If it is an existential, it is opened even for a generic parameter without requirements.
    pub is_opened: bool,
    /// It is written with `as`, which keeps an existential closed.
    pub is_coerced: bool,
    /// It is an operand made of literals, which some integer type may be too narrow for.
    pub is_wide_literal: bool,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Candidate {
    pub target: Target,
    /// The type that it is a member of, never a metatype. `None` leaves an operator's `Self` to be inferred.
    pub base: Option<Type>,
    /// Uses an implicitly unwrapped optional as what it wraps.
    pub unwraps: bool,
    /// Gives the trailing closure to the last parameter, as Swift 5 prefers to where that fits too.
    pub scans_backward: bool,
    pub penalty: Score,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Target {
    Decl(DeclId),
    /// An instance method named through its type, which takes the instance first.
    Unbound(DeclId),
    /// A `subscript(dynamicMember:)`.
    DynamicMember(DeclId),
    /// A `dynamicallyCall` method.
    DynamicCall(DeclId),
    TupleElement(u32),
    /// The site's operand itself, of this type.
    Value(Type),
    /// A call of a function value of this type.
    Function(Type),
    /// The choice is that of the inner site.
    Inner,
}

impl Arg {
    pub(crate) fn plain(ty: Type, span: Span) -> Arg {
        Arg {
            label: None,
            ty,
            is_inout: false,
            is_trailing: false,
            is_constant: false,
            is_non_escaping: false,
            is_opened: false,
            is_coerced: false,
            is_wide_literal: false,
            span,
        }
    }
}

impl Candidate {
    pub(crate) fn new(target: Target, base: Option<Type>) -> Candidate {
        Candidate { target, base, unwraps: false, scans_backward: false, penalty: Score::default() }
    }

    pub(crate) fn decl(&self) -> Option<DeclId> {
        match self.target {
            Target::Decl(decl)
            | Target::Unbound(decl)
            | Target::DynamicMember(decl)
            | Target::DynamicCall(decl) => Some(decl),
            _ => None,
        }
    }
}

pub(crate) struct Choice {
    pub candidate: Candidate,
    pub generic_args: Types,
    /// For each parameter; `None` where the choice is not called.
    pub matched: Option<Vec<Matched>>,
    /// The type of the chosen value, function or call, before any implicit unwrapping.
    pub ty: Type,
    /// Where the chosen thing is a value that the site's arguments are applied to, the site of that call.
    pub inner: Option<SiteId>,
}

impl Site {
    pub(crate) fn new(kind: SiteKind, name: Name, args: Option<Rc<[Arg]>>, result: Type, span: Span) -> Site {
        Site {
            kind,
            name,
            labels: None,
            args,
            generic_args: None,
            result,
            is_written: false,
            is_async: false,
            subclass: None,
            forwardings: 0,
            span,
        }
    }

    pub(super) fn base(&self) -> Option<Type> {
        match self.kind {
            SiteKind::Member(base)
            | SiteKind::ImplicitMember(base)
            | SiteKind::Delegation(base)
            | SiteKind::Call(base) => Some(base),
            SiteKind::OperatorValue => Some(self.result),
            SiteKind::Given(_) | SiteKind::Operator(_) => None,
        }
    }

    pub(super) fn arguments(&self) -> &[Arg] {
        self.args.as_deref().unwrap_or_default()
    }

    pub(super) fn inputs(&self) -> impl Iterator<Item = Type> {
        let given = match &self.kind {
            SiteKind::Given(candidates) => candidates.first().and_then(|candidate| match candidate.target {
                Target::Value(ty) => Some(ty),
                _ => candidate.base,
            }),
            _ => None,
        };
        self.base().into_iter().chain(given).chain(self.arguments().iter().map(|arg| arg.ty))
    }

    pub(crate) fn is_operator(&self) -> bool {
        matches!(self.kind, SiteKind::Operator(_))
    }

    pub(super) fn blame(&self) -> Blame {
        Blame::new(self.span, Role::Value)
    }
}

impl Solver<'_, '_, '_> {
    pub(super) fn new_site(&mut self, site: Site) -> SiteId {
        self.sites.push(Rc::new(site));
        self.choices.push(None);
        SiteId(self.sites.len() as u32 - 1)
    }

    /// Requires, while generating, that the site has a choice.
    pub(crate) fn require_site(&mut self, site: Site) -> SiteId {
        let (result, blame) = (site.result, site.blame());
        if site.inputs().any(|ty| self.resolve(ty).has_error()) {
            self.poison();
        }
        let id = self.new_site(Site { is_async: self.body.locals.is_async, ..site });
        self.require(Relation::Overload(id), result, result, blame);
        id
    }

    pub(crate) fn site(&self, id: SiteId) -> Rc<Site> {
        self.sites[id.index()].clone()
    }

    pub(crate) fn choice(&self, id: SiteId) -> Option<Rc<Choice>> {
        self.choices[id.index()].clone()
    }
}

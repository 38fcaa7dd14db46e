//! Constraints, and the loop that simplifies them until none has anything more to say.

use apus_source::{Name, Span};
use apus_types::{DeclId, Type, TypeKind, Types};
use rustc_hash::FxHashSet;

use super::{Origin, Outcome, Penalty, Problem, SiteId, Solver};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Relation {
    Equal,
    /// A value of the left type can be used as the right one.
    Convert,
    /// As `Convert`, but a closure may drop its value for `Void`, or never return.
    ClosureResult,
    Conforms(DeclId),
    Subclass,
    Class,
    /// The right type is the left one's associated type of that name.
    Associated(Name),
    /// The right type is what the left one wraps if it is optional, and otherwise the left one.
    Flatten {
        prefers_optional: bool,
    },
    /// The right type is that of `type(of:)` for a value of the left one.
    TypeOf,
    /// The left type is a tuple of the right one's elements, whatever its labels.
    Splat,
    /// An argument, `inout` or not, is passed as the pointer type on the right.
    Pointer {
        is_inout: bool,
    },
    /// Charges for a collection whose elements change from the left type to the right one.
    Upcast,
    /// The left type is the right one if nothing else decides it.
    Default,
    /// The left type must become known.
    Resolved,
    /// The left type suits the origin of this variable, which has been merged into it.
    Suits(u32),
    /// The left type is a key path class that the literal of this variable can be.
    KeyPath(u32),
    /// The left type is the site's result.
    Overload(SiteId),
    /// The left type is the result of the deferred body with this index.
    Body(u32),
    /// The statements of the deferred body with this index may say what its parameters are.
    Inputs(u32),
    /// The left type is the list that the repetition with this index gives.
    Repeat(u32),
}

/// What the constrained expression is to its surroundings, for the wording of a mistake.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    Value,
    Argument,
    Assignment,
    Initializer,
    Return,
    Condition,
    Element,
    Thrown,
    Sequence,
    Unwrap,
    Pattern,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Blame {
    pub span: Span,
    pub role: Role,
}

impl Blame {
    pub(crate) fn new(span: Span, role: Role) -> Blame {
        Blame { span, role }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Constraint {
    pub relation: Relation,
    pub left: Type,
    pub right: Type,
    pub blame: Blame,
}

impl Constraint {
    pub(crate) fn unary(relation: Relation, subject: Type, blame: Blame) -> Constraint {
        Constraint { relation, left: subject, right: subject, blame }
    }
}

impl Solver<'_, '_, '_> {
    pub(super) fn relate(&mut self, relation: Relation, left: Type, right: Type, blame: Blame) -> Outcome {
        self.add(Constraint { relation, left, right, blame })
    }

    /// Keeps a constraint until more is known.
    pub(super) fn postpone(&mut self, relation: Relation, left: Type, right: Type, blame: Blame) -> Outcome {
        self.pending.push(Constraint { relation, left, right, blame });
        Ok(())
    }

    /// Draws what follows from a constraint now, and leaves the rest of it pending.
    pub(super) fn add(&mut self, constraint: Constraint) -> Outcome {
        let Constraint { relation, blame, .. } = constraint;
        let (left, right) = (self.head(constraint.left), self.head(constraint.right));
        let is_known = self.unbound(left).is_none();
        match relation {
            Relation::Equal => self.unify(left, right, blame),
            Relation::Convert => self.convert(left, right, blame),
            Relation::ClosureResult => self.closure_result(left, right, blame),
            Relation::Overload(site) => self.narrow(site),
            Relation::Repeat(index) => self.unroll(index, left, blame),
            Relation::Pointer { is_inout } => self.pass_as_pointer(left, right, is_inout, blame),
            Relation::Body(_) if self.checks_bodies || self.resolve(left).has_variable() => {
                self.postpone(relation, left, right, blame)
            }
            Relation::Inputs(index) if self.checks_bodies || !self.are_inputs_known(index) => {
                self.postpone(relation, left, right, blame)
            }
            Relation::Inputs(_) => Ok(()),
            Relation::Upcast if self.unbound(right).is_some() => self.postpone(relation, left, right, blame),
            _ if !is_known => self.postpone(relation, left, right, blame),
            Relation::Conforms(protocol) => self.conform(left, protocol, blame),
            Relation::Subclass => self.subclass(left, right, blame),
            Relation::Class if self.program.requires_class(left, self.environment) => Ok(()),
            Relation::Class => Err(self.mismatch(left, Type::any_object(), blame)),
            Relation::Associated(name) => {
                let member = self.associated_type(left, name, blame)?;
                let labels = |ty: Type| Some(self.head(ty).as_tuple()?.iter().map(|element| element.label));
                if labels(member).zip(labels(right)).is_some_and(|(own, wanted)| !own.eq(wanted)) {
                    self.score.charge(Penalty::FunctionConversion);
                }
                self.unify(member, right, blame)
            }
            Relation::Flatten { prefers_optional } => {
                let wrapped = self.program.wrapped_type(left);
                if prefers_optional && wrapped.is_none() {
                    self.score.charge(Penalty::ValueToOptional);
                }
                self.unify(wrapped.unwrap_or(left), right, blame)
            }
            Relation::TypeOf => {
                let is_existential =
                    matches!(left.kind(), TypeKind::Existential(_) | TypeKind::ExistentialMetatype(_));
                let metatype = if is_existential {
                    Type::new(TypeKind::ExistentialMetatype(left))
                } else {
                    left.metatype()
                };
                self.unify(metatype, right, blame)
            }
            Relation::Splat => self.splat(left, right, blame),
            Relation::Upcast => {
                if self.resolve(left) != self.resolve(right) && !self.resolve(right).has_variable() {
                    self.score.charge(Penalty::CollectionUpcast);
                }
                Ok(())
            }
            Relation::Suits(variable) => self.suit_origin(variable, left),
            Relation::KeyPath(variable) => self.check_key_path(variable, left, blame),
            Relation::Default | Relation::Resolved | Relation::Body(_) => Ok(()),
        }
    }

    /// Simplifies the pending constraints until nothing changes. Each round reverses their order, so that
    /// knowledge travels both up and down a long expression in few rounds.
    pub(super) fn propagate(&mut self) -> Outcome {
        loop {
            let before = self.trail.len();
            let round = std::mem::take(&mut self.pending);
            self.steps += round.len();
            for constraint in round.into_iter().rev() {
                self.add(constraint)?;
            }
            if self.trail.len() == before {
                let mut seen = FxHashSet::default();
                self.pending.retain(|constraint| {
                    seen.insert((constraint.relation, constraint.left, constraint.right))
                });
                return Ok(());
            }
        }
    }

    /// Every type that a constraint can learn from or tell about.
    pub(super) fn types_of(&self, constraint: &Constraint) -> Types {
        let mut types: Types = [constraint.left, constraint.right].into_iter().collect();
        match constraint.relation {
            Relation::Overload(site) => types.extend(self.sites[site.index()].inputs()),
            Relation::Body(index) | Relation::Inputs(index) => {
                let body = &self.deferred_bodies[index as usize];
                types.extend(body.inputs.iter().map(|input| input.1).chain(body.builder));
            }
            Relation::Suits(variable) | Relation::KeyPath(variable) => {
                types.extend(self.variables[variable as usize].origin.parts());
            }
            Relation::Repeat(index) => types.extend(self.repetitions[index as usize].inputs()),
            Relation::Resolved => {
                types.extend(self.origin(constraint.left).map(Origin::parts).unwrap_or_default())
            }
            _ => {}
        }
        types
    }

    fn closure_result(&mut self, value: Type, result: Type, blame: Blame) -> Outcome {
        if self.program.is_uninhabited(value) {
            self.relate(Relation::Default, result, value, blame)
        } else if self.unbound(result).is_some() || (result.is_void() && self.unbound(value).is_some()) {
            self.postpone(Relation::ClosureResult, value, result, blame)
        } else if result.is_void() && !value.is_void() {
            self.score.charge(Penalty::FunctionConversion);
            Ok(())
        } else {
            self.convert(value, result, blame)
        }
    }

    fn splat(&mut self, tuple: Type, parts: Type, blame: Blame) -> Outcome {
        match (tuple.as_tuple(), parts.as_tuple()) {
            (Some(elements), Some(parts)) if elements.len() == parts.len() => elements
                .iter()
                .zip(parts)
                .try_for_each(|(element, part)| self.unify(element.ty, part.ty, blame)),
            _ if blame.role == Role::Pattern => Err(self.mismatch(tuple, parts, blame)),
            (_, parts) => {
                Err(self
                    .fail(blame, Problem::ClosureArity { expected: 1, found: parts.map_or(0, <[_]>::len) }))
            }
        }
    }
}

//! Finds the type that a struct, enum or class gives to an associated type.
//!
//! A type or alias of that name settles it. Otherwise it is inferred, from the first of these that yields a
//! type within the associated type's bounds:
//!
//! 1. the type's own members, matched against the requirements that mention it;
//! 2. a rule that equates it with another type, as in `Element == Iterator.Element`;
//! 3. a generic parameter of that name;
//! 4. members of protocol extensions whose `where` clauses hold, the most specific one first;
//! 5. its default.
//!
//! One associated type may need another, which is then inferred in turn; one that is already being inferred
//! counts as unknown.

use apus_source::Name;
use apus_types::{Callable, DeclId, DeclKind, Program, Requirement, Type, TypeKind};
use indexmap::IndexMap;

use crate::Checker;
use crate::generics::{contains, match_types, protocol_self, root_of};

impl Checker<'_> {
    /// In terms of the type's own parameters. Not reduced.
    pub(crate) fn type_witness(&self, nominal: DeclId, name: Name) -> Option<Type> {
        let tables = &self.conformances;
        if let Some(&known) = tables.type_witnesses.get((nominal, name)) {
            return known;
        }
        let found = tables.inferring.enter((nominal, name), || self.compute_type_witness(nominal, name))?;
        // A failure inside another inference may succeed once that one is done.
        if found.is_some() || tables.inferring.depth() == 0 {
            tables.type_witnesses.set((nominal, name), found);
        }
        found
    }

    fn compute_type_witness(&self, nominal: DeclId, name: Name) -> Option<Type> {
        let conformer = self.unreduced_self(nominal);
        let declares = |protocols| self.associated_types(protocols, name).next();
        if self.superclass_decl(nominal).is_some_and(|above| declares(self.all_protocols(above)).is_some()) {
            return Some(self.superclass_of_decl(nominal)?.member(name));
        }
        let member = self.member_type_decl(nominal, name)?;
        let is_generic = self.generics_syntax(member).is_some_and(|it| !it.parameters.is_empty());
        let named = match self.decl(member).kind {
            DeclKind::AssociatedType => None,
            _ => (!is_generic).then(|| self.member_decl_type(member, Some(conformer), &[], Some(nominal))),
        };
        // The library's types mean their generic parameters, and are spared the search.
        let is_inferred = match self.decl(member).kind {
            DeclKind::GenericParam => !self.program().is_library(nominal),
            // The failure of an async sequence is what it throws, whatever error type it nests under that name.
            _ if name == "Failure" && self.is_nominal(member) => {
                self.all_protocols(nominal).iter().any(|&it| self.is_async_protocol(it))
            }
            _ => named.is_none() && !is_generic,
        };
        let Some(associated) = declares(self.all_protocols(nominal)).filter(|_| is_inferred) else {
            return named;
        };
        let context = self.find_conformance(nominal, self.decl(associated).parent?)?.context;
        let protocols = self.all_protocols(nominal).iter().copied();
        let protocols =
            protocols.filter(|&protocol| declares(self.protocol_closure(protocol)).is_some()).collect();
        let inference =
            Inference { checker: self, nominal, conformer, context, name, protocols, parameter: named };
        (self.raw_type(nominal).filter(|_| name == "RawValue"))
            .or_else(|| inference.by_own_members())
            .or_else(|| inference.by_rules())
            .or(named)
            .or_else(|| inference.by_extension_members())
            .or_else(|| inference.by_default())
    }

    /// The functions, initializers, properties and subscripts that a protocol itself requires.
    pub(crate) fn value_requirements(&self, protocol: DeclId) -> &[DeclId] {
        &self.value_members(protocol).all
    }
}

struct Inference<'c, 'a> {
    checker: &'c Checker<'a>,
    nominal: DeclId,
    conformer: Type,
    /// Where the conformance is stated.
    context: DeclId,
    name: Name,
    /// Those of the type's protocols that have the associated type.
    protocols: Vec<DeclId>,
    /// The generic parameter of the same name.
    parameter: Option<Type>,
}

impl Inference<'_, '_> {
    /// `Self.Name`.
    fn wanted(&self) -> Type {
        protocol_self().member(self.name)
    }

    fn requirements(&self) -> impl Iterator<Item = DeclId> {
        self.protocols.iter().flat_map(|&protocol| self.checker.value_requirements(protocol)).copied()
    }

    fn is_candidate(&self, requirement: DeclId, member: DeclId) -> bool {
        self.checker.could_witness(requirement, member)
            && self.checker.is_in_sight(self.checker.scope_of(self.context), member)
    }

    /// The names of the associated types that a requirement mentions, if the wanted one is among them.
    fn mentioned(&self, requirement: DeclId) -> Option<Vec<Name>> {
        let mut names = Vec::new();
        let callable = self.checker.callable(requirement);
        for ty in parts(callable).chain(callable.throws) {
            ty.transform(&mut |part| {
                names.extend(associated_name(part));
                part.is_abstract().then_some(part)
            });
        }
        names.contains(&self.name).then_some(names)
    }

    /// The type that most requirements agree on. Those that mention no other associated type decide first.
    fn by_own_members(&self) -> Option<Type> {
        let checker = self.checker;
        let mut matchable = Vec::new();
        for requirement in self.requirements() {
            let name = checker.decl(requirement).name;
            let own = checker.class_chain(self.nominal).flat_map(|class| checker.own_members(class, name));
            let candidates: Vec<DeclId> = own.filter(|&it| self.is_candidate(requirement, it)).collect();
            if let Some(names) = (!candidates.is_empty()).then(|| self.mentioned(requirement)).flatten() {
                matchable.push((requirement, candidates, names.iter().all(|&it| it == self.name)));
            }
        }
        let vote = |is_alone: bool| {
            let mut votes: IndexMap<Type, usize> = IndexMap::new();
            for (requirement, candidates, _) in matchable.iter().filter(|(_, _, alone)| *alone == is_alone) {
                let mut types: Vec<Type> =
                    candidates.iter().filter_map(|&it| self.binding(*requirement, it)).collect();
                types.dedup();
                types.into_iter().for_each(|ty| *votes.entry(ty).or_default() += 1);
            }
            votes.sort_by(|_, first, _, second| second.cmp(first));
            if self.parameter.is_some_and(|parameter| votes.contains_key(&parameter)) {
                return self.parameter;
            }
            let fitting = votes.keys().copied().find(|&ty| self.is_within_bounds(ty));
            // With nothing else to go by, the unfit type makes for the clearer error.
            fitting.or_else(|| {
                votes
                    .keys()
                    .copied()
                    .next()
                    .filter(|_| is_alone && self.parameter.or_else(|| self.default()).is_none())
            })
        };
        vote(true).or_else(|| vote(false))
    }

    fn by_rules(&self) -> Option<Type> {
        let rules = self.protocols.iter().flat_map(|&protocol| self.checker.protocol_rules(protocol));
        rules
            .filter_map(|&rule| self.other_side(rule))
            .find_map(|ty| self.accept(ty.replace_params(&[self.conformer])))
    }

    /// The `T` of `Self.Name == T`, unless it mentions `Self.Name`.
    fn other_side(&self, requirement: Requirement) -> Option<Type> {
        let Requirement::SameType(left, right) = requirement else { return None };
        let other = [(left, right), (right, left)].into_iter().find(|&(side, _)| side == self.wanted())?.1;
        (!contains(other, &|part| part == self.wanted())).then_some(other)
    }

    fn by_extension_members(&self) -> Option<Type> {
        let checker = self.checker;
        let mut best: Option<(DeclId, Type)> = None;
        for requirement in self.requirements() {
            let members = checker
                .extension_members(checker.all_protocols(self.nominal), checker.decl(requirement).name);
            for candidate in members.filter(|&it| self.is_candidate(requirement, it)) {
                if self.mentioned(requirement).is_none() {
                    break;
                }
                let conditions = &checker.generics_of(checker.decl(candidate).parent).signature.requirements;
                let stated = conditions.iter().find_map(|&condition| self.other_side(condition));
                let found = match stated {
                    Some(ty) => self.accept(ty.replace_params(&[self.conformer])),
                    None => self.binding(requirement, candidate).filter(|&ty| self.is_within_bounds(ty)),
                };
                let Some(ty) = found.filter(|&ty| conditions.iter().all(|&it| self.holds_assuming(it, ty)))
                else {
                    continue;
                };
                if best.is_none_or(|(known, _)| checker.is_context_more_specific(candidate, known)) {
                    best = Some((candidate, ty));
                }
            }
        }
        best.map(|(_, ty)| ty)
    }

    fn holds_assuming(&self, condition: Requirement, assumed: Type) -> bool {
        let instantiate = |ty: Type| {
            ty.transform(&mut |part| match part.kind() {
                _ if part == self.wanted() => Some(assumed),
                TypeKind::Param { .. } => Some(self.conformer),
                _ => None,
            })
        };
        // `Body.Output == Output` holds if `Output` is itself waiting to be inferred from the same member.
        let is_waiting = |side: Type| {
            associated_name(side).is_some_and(|name| {
                name != self.name && self.checker.type_witness(self.nominal, name).is_none()
            })
        };
        if matches!(condition, Requirement::SameType(left, right) if is_waiting(left) || is_waiting(right))
            && self.checker.conformances.inferring.depth() > 1
        {
            return true;
        }
        let mut is_known = true;
        let condition = condition.map_types(|ty| {
            let reduced = self.checker.reduce(instantiate(ty), Some(self.context));
            is_known &= !reduced.has_error();
            reduced
        });
        is_known && self.checker.satisfies(condition, Some(self.context))
    }

    fn by_default(&self) -> Option<Type> {
        let checker = self.checker;
        if self.name == "AllCases" && matches!(checker.decl(self.nominal).kind, DeclKind::Enum) {
            return Some(checker.program().array(self.conformer));
        }
        Some(self.default()?.replace_params(&[self.conformer]))
    }

    /// That of the most refined protocol that has one. An alias in a protocol's extension serves as one.
    fn default(&self) -> Option<Type> {
        let checker = self.checker;
        let declared =
            checker.all_protocols(self.nominal).iter().flat_map(|&it| checker.written_types(it, self.name));
        let defaults = declared.filter_map(|decl| {
            let ty = match checker.item_kind(decl)? {
                apus_syntax::ItemKind::AssociatedType { default, .. } => {
                    checker.resolve_structurally(checker.scope_of(decl), (*default)?)
                }
                _ => checker.alias_type(decl),
            };
            Some((checker.program().owner(decl)?, ty))
        });
        defaults
            .reduce(|best, next| if checker.inherits(next.0, best.0) { next } else { best })
            .map(|(_, ty)| ty)
    }

    /// What `candidate` has where `requirement` has the wanted type, if the rest agrees.
    fn binding(&self, requirement: DeclId, candidate: DeclId) -> Option<Type> {
        let checker = self.checker;
        let outer = checker.context_args(self.conformer, candidate, Some(self.context));
        // The candidate's own parameters become unknowns.
        let unknown = Type::new(TypeKind::Variable(0));
        let own_count = checker.params(candidate).all.len().saturating_sub(outer.len());
        let args: Vec<Type> = outer.into_iter().chain(std::iter::repeat_n(unknown, own_count)).collect();
        let offered = checker.structural_callable(candidate);
        let is_initializer = checker.decl(requirement).initializer().is_some();
        let pairs =
            parts(checker.callable(requirement)).zip(parts(&offered)).skip(usize::from(is_initializer));
        let mut bound = None;
        let thrown = checker.callable(requirement).throws.filter(|thrown| thrown.has_param());
        let thrown = thrown.zip(Some(
            checker
                .rethrown_failure(candidate)
                .or(offered.throws)
                .unwrap_or_else(|| checker.program().never_type()),
        ));
        for (required, offered) in pairs.chain(thrown) {
            let offered = super::witness::without_dynamic_self(checker.apply_args(offered, &args));
            if !match_types(required, offered, &mut |required, offered| {
                self.compare(required, offered, &mut bound)
            }) {
                return None;
            }
        }
        bound
    }

    /// Decides for a part of a requirement's type, or leaves it to the structure.
    fn compare(&self, required: Type, offered: Type, bound: &mut Option<Type>) -> Option<bool> {
        let checker = self.checker;
        let resolve = |ty: Type| Some(checker.reduce(ty, Some(self.context))).filter(|ty| !ty.has_error());
        let is_own_member =
            |ty: Type| matches!(ty.kind(), TypeKind::Member { .. }) && root_of(ty) == self.conformer;
        if required == self.wanted() {
            // The mistake in the member's type has been reported, and explains whatever follows from it.
            if offered.has_error() {
                return Some(bound.get_or_insert(offered).has_error());
            }
            let Some(offered) = resolve(offered).filter(|ty| !ty.has_variable()) else { return Some(true) };
            return Some(*bound.get_or_insert(offered) == offered);
        }
        if is_own_member(offered) || matches!(root_of(offered).kind(), TypeKind::Variable(_)) {
            return Some(true);
        }
        if !required.is_abstract() {
            return offered.is_abstract().then(|| {
                resolve(offered).is_none_or(|offered| {
                    !offered.is_abstract()
                        && match_types(required, offered, &mut |required, offered| {
                            self.compare(required, offered, bound)
                        })
                })
            });
        }
        let is_comparable = required == protocol_self() || associated_name(required).is_some();
        if !is_comparable || offered.has_variable() {
            return Some(true);
        }
        let expected = resolve(required.replace_params(&[self.conformer]));
        Some(expected.zip(resolve(offered)).is_none_or(|(expected, offered)| expected == offered))
    }

    fn accept(&self, ty: Type) -> Option<Type> {
        Some(self.checker.reduce(ty, Some(self.context)))
            .filter(|&ty| !ty.has_error() && self.is_within_bounds(ty))
    }

    /// Whether it can conform to the protocols that the declarations of the associated type name.
    fn is_within_bounds(&self, ty: Type) -> bool {
        let checker = self.checker;
        let declaring = self.protocols.iter().filter(|&&protocol| {
            checker.find_conformance(self.nominal, protocol).is_some_and(|it| it.context == self.context)
        });
        declaring.flat_map(|&protocol| checker.protocol_rules(protocol)).all(|rule| match *rule {
            Requirement::Conforms(subject, protocol) if subject == self.wanted() => {
                checker.conformance(ty, protocol, Some(self.context)).is_some()
            }
            // An array named `indices` is not the `Indices` of a collection that has other indices than `Int`.
            Requirement::SameType(left, right)
                if !checker.program().is_library(self.nominal) && self.default().is_some() =>
            {
                [(left, right), (right, left)].into_iter().all(|(part, other)| match part.kind() {
                    TypeKind::Member { base, name }
                        if *base == self.wanted() && associated_name(other).is_some() =>
                    {
                        let reduced = [ty.member(*name), other.replace_params(&[self.conformer])]
                            .map(|side| checker.reduce(side, Some(self.context)));
                        reduced[0] == reduced[1] || reduced.iter().any(|side| side.has_error())
                    }
                    _ => true,
                })
            }
            _ => true,
        })
    }
}

/// The result, then the parameters.
fn parts(callable: &Callable) -> impl Iterator<Item = Type> {
    std::iter::once(callable.result).chain(callable.params.iter().map(|param| param.passing.ty))
}

/// The `Name` of `Self.Name`.
fn associated_name(ty: Type) -> Option<Name> {
    match ty.kind() {
        TypeKind::Member { base, name } if *base == protocol_self() => Some(*name),
        _ => None,
    }
}

//! The candidates of an operator.
//!
//! Operators are looked up in the types of their operands, and a protocol's operator is *pinned* to the operand
//! that gives it its `Self`. So `x * 2` has a handful of candidates with concrete types, and no unknown is made.
//! Where no operand is known, as in `1 / 2 + 0.5`, the search starts from the root of the arithmetic with a few
//! likely types; each guess then decides all the operators below it, so the work is linear.

use apus_types::{DeclId, Type, TypeKind, Types};

use super::{Candidate, Effort, Literal, Origin, Penalty, Score, Site, SiteKind, Solver, Target, same_form};

impl Solver<'_, '_, '_> {
    /// `None` where the answer needs a guess and there are no `guesses`.
    pub(super) fn operator_candidates(
        &mut self,
        site: &Site,
        guesses: Option<&[Type]>,
    ) -> Option<Vec<Candidate>> {
        let SiteKind::Operator(fixity) = site.kind else { return None };
        // The operands, then the result.
        let slots: Types = site.inputs().chain([site.result]).map(|ty| self.resolve(ty)).collect();
        let is_anything_known = slots[..slots.len() - 1].iter().any(|&ty| self.unbound(ty).is_none());
        // That `1 + 2 < 3 * 4` is a `Bool` says nothing of its operands. Those of `&&` and `||` are `Bool`s too.
        if guesses.is_none()
            && slots.last() == Some(&self.program.bool_type())
            && !matches!(&*site.name, "&&" | "||")
            && site.inputs().all(|ty| matches!(self.origin(ty), Some(Origin::Arithmetic)))
        {
            return None;
        }
        let fits = |solver: &Self, decl: DeclId| {
            let count = solver.program.decl(decl).labels.len();
            count == site.arguments().len()
                && (count == 2 || fixity.is_none_or(|fixity| solver.checker.fixity(decl) == fixity))
        };

        let mut found = Vec::new();
        let mut is_guessed = false;
        for owner in self.operator_owners(&slots, guesses.unwrap_or_default(), site) {
            for decl in self.checker.lookup_member(self.scope, owner, site.name) {
                if !fits(self, decl) {
                    continue;
                }
                let anchors = self.anchors(decl, &slots);
                let base = if self.program.signature(decl).params.is_empty() || anchors.contains(&owner) {
                    Some(owner)
                } else if !anchors.is_empty() {
                    continue;
                } else if is_anything_known || self.wraps_self(decl) {
                    None
                } else {
                    Some(owner)
                };
                is_guessed |= base.is_some() && anchors.is_empty() && !is_anything_known;
                found.push(Candidate::new(Target::Decl(decl), base));
            }
        }
        let free = self.checker.global_operators(self.scope, site.name);
        if guesses.is_none()
            && !is_anything_known
            && self.unbound(site.result).is_some()
            && (is_guessed || (found.is_empty() && free.is_empty()))
        {
            return None;
        }
        found.extend(
            free.into_iter()
                .filter(|&decl| fits(self, decl))
                .map(|decl| Candidate::new(Target::Decl(decl), None)),
        );
        if self.effort > Effort::Quick
            || slots[..slots.len() - 1].iter().any(|&ty| self.unbound(ty).is_some())
        {
            // An operand may turn out to be, or to convert to, the type that declares the operator.
            for decl in self.checker.member_operators(self.scope, site.name) {
                if fits(self, decl) && !found.iter().any(|it| it.decl() == Some(decl)) {
                    let candidate = Candidate::new(Target::Decl(decl), None);
                    found.push(Candidate {
                        penalty: candidate.penalty.with(Penalty::UnrelatedOperator),
                        ..candidate
                    });
                }
            }
        }

        let mut distinct: Vec<Candidate> = Vec::new();
        for mut candidate in found {
            if candidate.base.is_some_and(|base| self.is_too_narrow(base, &slots)) {
                candidate.base = candidate.base.map(|base| base.map_children(&mut |_| self.fresh(site.span)));
            }
            let is_same = |other: &Candidate| {
                other.target == candidate.target
                    && match other.base.zip(candidate.base) {
                        Some((first, second)) if first.has_variable() && second.has_variable() => {
                            same_form(first, second)
                        }
                        _ => other.base == candidate.base,
                    }
            };
            if !distinct.iter().any(is_same)
                && candidate.decl().is_some_and(|decl| self.checker.is_accessible(self.scope, decl))
            {
                distinct.push(candidate);
            }
        }
        let mut candidates = self.with_variants(site, distinct);
        for candidate in candidates.iter_mut().filter(|it| self.compares_with_wide_literal(site, it)) {
            candidate.penalty = Score::default();
        }
        Some(candidates)
    }

    /// In `x < 1024` with a generic `x`, the literal stays an `Int` and the library compares across types, so it
    /// need not fit. Elsewhere those comparisons are disfavored, since one within a type gives the same answer.
    pub(super) fn compares_with_wide_literal(&self, site: &Site, candidate: &Candidate) -> bool {
        site.arguments().iter().any(|arg| arg.is_wide_literal)
            && site.inputs().any(|ty| self.head(ty).is_abstract())
            && !candidate.penalty.has(Penalty::UnrelatedOperator)
            && candidate.decl().is_some_and(|decl| {
                self.program.decl(decl).attributes.is_disfavored
                    && self.program.is_library(decl)
                    && self.program.owner(decl) == self.program.library_decl("BinaryInteger")
            })
    }

    /// The types to look in: those of known operands with their superclasses, literals' defaults, and guesses.
    fn operator_owners(&mut self, slots: &[Type], guesses: &[Type], site: &Site) -> Types {
        let mut owners = Types::new();
        for &slot in slots {
            match self.origin(slot).cloned() {
                None => owners.extend(self.widenings(slot)),
                Some(Origin::Literal(literal)) => owners.push(self.default_literal_type(&literal, site.span)),
                Some(Origin::KeyPath(_)) => owners.push(self.program.library_type("AnyKeyPath", &[])),
                Some(_) => {}
            }
        }
        // In `.min ... .max`, only the bound of the wanted range says where to look.
        let result_args =
            slots.last().and_then(|result| result.as_nominal()).map_or(&[][..], |(_, args)| args);
        owners.extend(
            result_args
                .iter()
                .filter(|_| slots[..slots.len() - 1].iter().all(|&ty| self.unbound(ty).is_some()))
                .copied(),
        );
        owners.extend(guesses.iter().copied());
        if self.effort > Effort::Quick {
            owners.extend(slots.iter().filter_map(|&slot| self.program.wrapped_type(slot)));
        }
        if owners.is_empty() {
            // Enough to find the range operators, which leave their bound open.
            owners.push(self.program.int_type());
        }
        let mut distinct = Types::new();
        for owner in owners {
            if (owner.as_nominal().is_some() || owner.is_abstract()) && !distinct.contains(&owner) {
                distinct.push(owner);
            }
        }
        distinct
    }

    fn widenings(&self, ty: Type) -> Types {
        std::iter::once(ty).chain(self.class_ancestors(ty)).collect()
    }

    /// The known types in the places where the operator has the type that it is a member of.
    fn anchors(&self, operator: DeclId, slots: &[Type]) -> Types {
        let Some(context) = self.program.decl(operator).parent else { return Types::new() };
        let own = self.checker.self_type(context);
        let callable = self.program.callable(operator);
        let declared = callable.params.iter().map(|param| param.passing.ty).chain([callable.result]);
        let anchored = declared.zip(slots).filter(|&(declared, &slot)| {
            (declared == own || (own.as_nominal().is_some() && same_form(declared, own)))
                && self.unbound(slot).is_none()
        });
        anchored.flat_map(|(_, &slot)| self.widenings(slot)).collect()
    }

    /// Whether the result is generic over `Self`, as a range is, so that later uses of it may decide `Self`.
    fn wraps_self(&self, operator: DeclId) -> bool {
        let result = self.program.callable(operator).result;
        let is_protocol_member =
            self.program.owner(operator).is_some_and(|owner| self.program.decl(owner).is_protocol());
        is_protocol_member && result.has_param() && matches!(result.kind(), TypeKind::Nominal { .. })
    }

    /// Whether the operands may need a common supertype of this array or optional, as in `dogs + cats`.
    fn is_too_narrow(&self, base: Type, slots: &[Type]) -> bool {
        let agrees = |&slot: &Type| match self.origin(slot) {
            None => slot == base,
            Some(Origin::Literal(Literal::Array { .. } | Literal::Dictionary { .. }) | Origin::Plain) => {
                false
            }
            Some(_) => true,
        };
        slots.len() == 3
            && (self.is_covariant(base) || self.program.wrapped_type(base).is_some())
            && !slots[..2].iter().all(agrees)
    }
}

//! Which of two overloads is the more specialized: what decides between solutions of equal score.

use apus_source::Span;
use apus_types::{DeclId, DeclKind, FunctionParam, Parameter, Type};

use super::{Blame, Candidate, Matched, Penalty, Problem, Role, Site, Solver, Target};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rank {
    Better,
    Worse,
    Neither,
}

impl Rank {
    /// By a merit that each of the two may have.
    pub(super) fn by(first: bool, second: bool) -> Rank {
        match (first, second) {
            (true, false) => Rank::Better,
            (false, true) => Rank::Worse,
            _ => Rank::Neither,
        }
    }

    pub(super) fn or_else(self, next: impl FnOnce() -> Rank) -> Rank {
        if self == Rank::Neither { next() } else { self }
    }
}

impl Solver<'_, '_, '_> {
    pub(super) fn rank(&mut self, site: &Site, first: &Candidate, second: &Candidate) -> Rank {
        let (Some(one), Some(other)) = (first.decl(), second.decl()) else { return Rank::Neither };
        if one == other {
            return Rank::Neither;
        }
        let key = (one, other, site.args.as_ref().map(|args| args.len()));
        if let Some(&rank) = self.checker.body_caches.ranks.borrow().get(&key) {
            return rank;
        }
        let rank = self
            .rank_by_count(site, one, other)
            .or_else(|| self.rank_contexts(one, other))
            .or_else(|| self.rank_signatures(site, (one, first), (other, second)));
        self.checker.body_caches.ranks.borrow_mut().insert(key, rank);
        rank
    }

    fn has_own_parameters(&self, decl: DeclId) -> bool {
        let outer =
            self.program.decl(decl).parent.map_or(0, |parent| self.program.signature(parent).params.len());
        self.program.signature(decl).params.len() > outer
    }

    /// Such an operator yields to a more specialized one, even if that gives a literal another type than its default.
    pub(super) fn is_generic_operator(&self, site: &Site, candidate: &Candidate) -> bool {
        site.is_operator()
            && candidate.decl().is_some_and(|decl| self.has_own_parameters(decl))
            && !self.compares_with_wide_literal(site, candidate)
    }

    /// A call of a free function prefers one with a parameter for each argument, with or without those that have defaults.
    fn rank_by_count(&self, site: &Site, one: DeclId, other: DeclId) -> Rank {
        let is_free = |decl: DeclId| {
            matches!(self.program.decl(decl).kind, DeclKind::Function) && self.program.owner(decl).is_none()
        };
        if site.args.is_none() || site.is_operator() || !is_free(one) || !is_free(other) {
            return Rank::Neither;
        }
        let has_count = |decl: DeclId| {
            let params = &self.program.callable(decl).params;
            [params.len(), params.iter().filter(|param| !param.has_default).count()]
                .contains(&site.arguments().len())
        };
        Rank::by(has_count(one), has_count(other))
    }

    fn rank_contexts(&self, one: DeclId, other: DeclId) -> Rank {
        let program = self.program;
        let by = |merit: &dyn Fn(DeclId) -> bool| Rank::by(merit(one), merit(other));
        // The library's underscored protocols only share code among concrete types, so their members count as concrete.
        let is_visible_protocol = |owner: DeclId| {
            program.decl(owner).is_protocol()
                && !(program.is_library(owner) && program.decl(owner).name.starts_with('_'))
        };
        let in_any_protocol =
            |decl: DeclId| program.owner(decl).is_some_and(|owner| program.decl(owner).is_protocol());
        let in_protocol = |decl: DeclId| program.owner(decl).is_some_and(is_visible_protocol);
        by(&|decl| !self.has_own_parameters(decl))
            .or_else(|| by(&|decl| !in_protocol(decl) || program.is_requirement(decl)))
            .or_else(|| by(&|decl| !in_protocol(decl)))
            .or_else(|| by(&|decl| !in_any_protocol(decl)))
            .or_else(|| if in_any_protocol(one) { self.rank_by_context(one, other) } else { Rank::Neither })
    }

    fn rank_by_context(&self, one: DeclId, other: DeclId) -> Rank {
        if self.program.owner(one).is_none() || self.program.owner(other).is_none() {
            return Rank::Neither;
        }
        Rank::by(
            self.checker.is_context_more_specific(one, other),
            self.checker.is_context_more_specific(other, one),
        )
    }

    fn rank_signatures(
        &mut self,
        site: &Site,
        first: (DeclId, &Candidate),
        second: (DeclId, &Candidate),
    ) -> Rank {
        let program = self.program;
        let (one, other) = (first.0, second.0);
        let by = |merit: &dyn Fn(DeclId) -> bool| Rank::by(merit(one), merit(other));
        let mut rank = Rank::Neither;
        if let (Some(one_takes), Some(other_takes)) =
            (self.taking_parameters(site, first.1), self.taking_parameters(site, second.1))
        {
            let counts = (program.decl(one).labels.len(), program.decl(other).labels.len());
            rank = Rank::by(
                self.forwards((one, &one_takes), (other, &other_takes)),
                self.forwards((other, &other_takes), (one, &one_takes)),
            )
            .or_else(|| {
                by(&|decl| !program.callable(decl).params.iter().any(|param| param.passing.is_variadic))
            })
            .or_else(|| Rank::by(counts.0 < counts.1, counts.1 < counts.0));
        }
        let [own_sendable, other_sendable] =
            [one, other].map(|decl| self.checker.sendable_subjects(decl).len());
        let can_throw =
            |param: &Parameter| param.passing.ty.as_function().is_some_and(|it| it.throws.is_some());
        rank.or_else(|| self.rank_by_context(one, other))
            .or_else(|| by(&|decl| !program.callable(decl).params.iter().any(can_throw)))
            .or_else(|| Rank::by(own_sendable > other_sendable, other_sendable > own_sendable))
            .or_else(|| {
                Rank::by(self.checker.is_more_bounded(one, other), self.checker.is_more_bounded(other, one))
            })
            .or_else(|| {
                by(&|decl| {
                    matches!(program.decl(decl).kind, DeclKind::Variable(_) | DeclKind::EnumCase { .. })
                })
            })
            .or_else(|| {
                by(&|decl| {
                    !program.decl(decl).initializer().is_some_and(|initializer| initializer.is_failable)
                })
            })
            .or_else(|| {
                let (one, other) = (program.decl(one).module, program.decl(other).module);
                Rank::by(self.checker.hides(one, other), self.checker.hides(other, one))
            })
            .or_else(|| by(&|decl| self.infers_from_optional(decl)))
    }

    /// `init(_: T?)` leaves its type a narrower `T` than `init(_: T)` does for the same optional.
    fn infers_from_optional(&self, decl: DeclId) -> bool {
        let wraps_parameter =
            |param: &Parameter| self.program.wrapped_type(param.passing.ty).is_some_and(Type::is_abstract);
        self.program.decl(decl).initializer().is_some()
            && self.program.callable(decl).params.iter().any(wraps_parameter)
    }

    /// The parameter that takes each of the site's arguments, or all of them where it is not a call.
    fn taking_parameters(&self, site: &Site, candidate: &Candidate) -> Option<Vec<FunctionParam>> {
        if let Target::DynamicMember(decl) = candidate.target {
            return Some(self.program.callable(decl).params.iter().map(|param| param.passing).collect());
        }
        let params = self.parameters(candidate)?;
        let matched = match site.args {
            Some(_) => self.match_labels(site, params, candidate).ok()?,
            None => (0..params.len()).map(Matched::One).collect(),
        };
        Some(
            params
                .iter()
                .zip(&matched)
                .flat_map(|(param, matched)| matched.positions().map(|_| param.passing))
                .collect(),
        )
    }

    /// Whether the first declaration could hand its arguments on to the second.
    fn forwards(&mut self, from: (DeclId, &[FunctionParam]), to: (DeclId, &[FunctionParam])) -> bool {
        let blame = Blame::new(Span::NONE, Role::Argument);
        let mut solver = Solver::new(self.body);
        solver.environment = Some(from.0);
        let is_operator = apus_syntax::is_operator_name(&solver.program.decl(to.0).name);
        let shares_context = !is_operator
            && solver.program.owner(to.0).is_some()
            && solver.program.owner(from.0) == solver.program.owner(to.0);
        let base: Option<Type> = solver
            .program
            .decl(from.0)
            .parent
            .filter(|_| shares_context)
            .map(|it| solver.checker.reduce(solver.checker.self_type(it), solver.environment));
        let mut opening = solver.open_context(to.0, base, blame);
        let mut attempt = || {
            for &requirement in &solver.program.signature(to.0).requirements {
                solver.add_requirement(requirement, Some(&mut opening), blame)?;
            }
            for (given, taken) in from.1.iter().zip(to.1) {
                let taken = solver.open_type(solver.argument_type(taken), &mut opening, blame)?;
                solver.convert(solver.argument_type(given), taken, blame)?;
            }
            solver.solve_pending()
        };
        // The second's `Self` may stay unknown: only the parameters are compared.
        let fits = attempt().err().is_none_or(|failure| matches!(failure.problem, Problem::Unknown));
        from.1.len() == to.1.len() && fits && !solver.score.has(Penalty::ValueToOptional)
    }
}

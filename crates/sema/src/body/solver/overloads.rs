//! Narrows a site to the candidates that fit what is known, and takes one when it is the only sensible one.

use std::rc::Rc;

use apus_types::{Type, TypeKind, Types};

use super::packs::has_list_variable;
use super::{
    Arg, Candidate, Effort, Literal, Origin, Outcome, Problem, Rank, Relation, Score, Site, SiteId, SiteKind,
    Solver, Target,
};

/// A candidate that passed its trial.
#[derive(Clone)]
pub(super) struct Viable {
    pub candidate: Candidate,
    /// Its result, where that is fully known.
    result: Option<Type>,
    /// Whether it leaves no constraint open.
    is_complete: bool,
    score: Score,
}

impl Viable {
    /// Whether the two can differ only in how they read the same operands.
    pub(super) fn is_like(&self, other: &Viable) -> bool {
        (self.candidate.base.is_some() && self.candidate.base == other.candidate.base)
            || (self.result.is_some() && self.result == other.result)
    }
}

impl Solver<'_, '_, '_> {
    pub(super) fn narrow(&mut self, id: SiteId) -> Outcome {
        let site = self.site(id);
        let wait = |solver: &mut Self| {
            solver.postpone(Relation::Overload(id), site.result, site.result, site.blame())
        };
        if !self.is_base_known(&site) || (site.is_operator() && !self.are_arguments_settled(&site)) {
            return wait(self);
        }
        // In `.now() + delay`, only the wanted result says whose operator it is.
        let is_implicit = |ty: Type| matches!(self.origin(ty), Some(Origin::ImplicitMember(_)));
        if self.effort > Effort::Quick
            && site.is_operator()
            && self.unbound(site.result).is_some()
            && site.inputs().any(is_implicit)
        {
            return wait(self);
        }
        let viable = self.viable_candidates(id)?;
        let Some((best, others)) = viable.split_first() else { return wait(self) };
        if self.may_open_later(&site, &best.candidate) {
            return wait(self);
        }
        let common = best.result.filter(|_| others.iter().all(|other| other.result == best.result));
        if others.is_empty() || (common.is_some() && self.beats_all(&site, best, others)) {
            return self.choose(id, best.candidate);
        }
        // Knowing the result lets the rest of the expression go on, and makes this site a part of its own.
        if let Some(result) = common.filter(|_| site.args.is_some()) {
            self.unify(result, site.result, site.blame())?;
        }
        wait(self)
    }

    pub(super) fn is_base_known(&self, site: &Site) -> bool {
        let Some(base) = site.base().map(|base| self.head(base)) else { return true };
        let inner = match base.kind() {
            TypeKind::Metatype(instance) => Some(*instance),
            TypeKind::Function(function)
                if matches!(site.kind, SiteKind::OperatorValue) && function.params.len() == 1 =>
            {
                Some(function.params[0].ty)
            }
            _ if matches!(site.kind, SiteKind::ImplicitMember(_))
                && site.name != "some"
                && site.name != "none" =>
            {
                self.program.wrapped_type(base)
            }
            _ => None,
        };
        let is_list_open = has_list_variable(base) && has_list_variable(self.resolve(base));
        !is_list_open
            && self.unbound(base).is_none()
            && inner.is_none_or(|inner| self.unbound(inner).is_none())
    }

    /// Whether each argument has a known type or will take the one that it is given.
    pub(super) fn are_arguments_settled(&self, site: &Site) -> bool {
        site.arguments().iter().all(|arg| !matches!(self.origin(arg.ty), Some(Origin::Plain)))
    }

    /// Whether an argument that is not yet known could be an existential that the candidate would open.
    fn may_open_later(&self, site: &Site, candidate: &Candidate) -> bool {
        if self.are_arguments_settled(site) {
            return false;
        }
        let (Some(decl), Some(params)) = (candidate.decl(), self.parameters(candidate)) else { return false };
        let openable = self
            .match_labels(site, params, candidate)
            .map(|matched| self.openable_arguments(site, decl, &matched))
            .unwrap_or_default();
        openable
            .iter()
            .any(|&(_, position)| matches!(self.origin(site.arguments()[position].ty), Some(Origin::Plain)))
    }

    /// Whether nothing outside the site can make another candidate better than `best`.
    fn beats_all(&mut self, site: &Site, best: &Viable, others: &[Viable]) -> bool {
        let is_self_contained = site.inputs().all(|ty| match self.origin(ty) {
            None => !self.resolve(ty).has_variable(),
            Some(Origin::Literal(Literal::Array { .. } | Literal::Dictionary { .. })) => false,
            Some(Origin::Literal(_)) => true,
            Some(Origin::Arithmetic) => site.is_operator(),
            Some(_) => false,
        });
        self.effort == Effort::Quick
            && is_self_contained
            && best.is_complete
            && !others.iter().any(|other| self.compares_with_wide_literal(site, &other.candidate))
            && others.iter().all(|other| {
                best.score < other.score
                    || ((best.score == other.score
                        || (self.is_generic_operator(site, &other.candidate) && best.score.is_mild()))
                        && self.rank(site, &best.candidate, &other.candidate) == Rank::Better)
            })
    }

    /// The most specialized first. Empty for an operator that needs a guess.
    pub(super) fn viable_candidates(&mut self, id: SiteId) -> Outcome<Rc<[Viable]>> {
        let site = self.site(id);
        let known: Types = site.inputs().chain([site.result]).map(|ty| self.resolve(ty)).collect();
        let key = (id, known);
        if let Some(viable) = self.viable.get(&key) {
            return viable.clone();
        }
        let viable = match site.is_operator() {
            true => self
                .operator_candidates(&site, None)
                .map_or(Ok(Rc::default()), |found| self.try_candidates(id, found)),
            false => self.candidates(&site).and_then(|found| self.try_candidates(id, found)),
        };
        self.viable.insert(key, viable.clone());
        viable
    }

    pub(super) fn try_candidates(&mut self, id: SiteId, all: Vec<Candidate>) -> Outcome<Rc<[Viable]>> {
        let site = self.site(id);
        let mut label_failure = None;
        let mut candidates = all.clone();
        candidates.retain(|candidate| all.len() == 1 || !self.lacks_label(&site, candidate));
        candidates.retain(|candidate| match self.parameters(candidate).filter(|_| site.args.is_some()) {
            Some(params) => self
                .match_labels(&site, params, candidate)
                .map_err(|failure| label_failure = Some(failure))
                .is_ok(),
            None => true,
        });
        // In `static let zero = zero(scale: 1)`, the call is not one of the variable.
        let is_defining = |it: &Candidate| it.decl().is_some_and(|decl| self.checker.is_inferring_type(decl));
        if !candidates.iter().all(is_defining) {
            candidates.retain(|candidate| !is_defining(candidate));
        }
        match (&candidates[..], label_failure) {
            ([], Some(failure)) if all.len() == 1 => return Err(failure),
            (&[candidate], _) if !site.is_operator() => {
                return Ok(Rc::new([Viable {
                    candidate,
                    result: None,
                    is_complete: false,
                    score: Score::default(),
                }]));
            }
            _ => {}
        }
        let mut viable = Vec::new();
        let mut failures = Vec::new();
        for candidate in candidates {
            if !self.is_plainly_unfit(&site, &candidate) {
                self.trial(|solver| solver.try_candidate(id, candidate))
                    .map_or_else(|failure| failures.push(failure), |it| viable.push(it));
            }
        }
        if viable.is_empty() {
            return Err(self.no_overload(&site, &failures));
        }
        Ok(self.most_specialized_first(&site, viable))
    }

    fn try_candidate(&mut self, id: SiteId, candidate: Candidate) -> Outcome<Viable> {
        let before = self.score;
        self.choose(id, candidate)?;
        self.propagate()?;
        let (score, is_complete) = (self.score - before, self.pending.is_empty());
        let result =
            Some(self.resolve(self.sites[id.index()].result)).filter(|result| !result.has_variable());
        self.check_lower_bounds()?;
        Ok(Viable { candidate, result, is_complete, score })
    }

    /// A quick test that spares resolving the types of most overloads: an argument has a label that it does not.
    fn lacks_label(&self, site: &Site, candidate: &Candidate) -> bool {
        let Target::Decl(decl) = candidate.target else { return false };
        let params = self.checker.signature_syntax(decl).map(|signature| &signature.parameters);
        let Some(params) = params.filter(|_| !site.is_operator() && site.labels.is_none()) else {
            return false;
        };
        let is_unknown = |(position, arg): (usize, &Arg)| {
            // A variadic parameter takes later arguments without labels, and `$name` passes a projected value.
            let needs_own =
                !arg.is_trailing && arg.label.map_or(position == 0, |label| !label.starts_with('$'));
            needs_own && params.iter().all(|param| param.label.map(|label| label.name) != arg.label)
        };
        site.arguments().iter().enumerate().any(is_unknown)
    }

    /// A quick test that spares most trials: a struct, enum or tuple argument for a parameter of another such type.
    fn is_plainly_unfit(&self, site: &Site, candidate: &Candidate) -> bool {
        let Some(params) = self.parameters(candidate).filter(|_| site.is_operator()) else { return false };
        params.iter().zip(site.arguments()).any(|(param, arg)| {
            match (param.passing.ty.kind(), self.head(arg.ty).kind()) {
                (
                    TypeKind::Tuple(_),
                    TypeKind::Nominal { .. } | TypeKind::Param { .. } | TypeKind::Member { .. },
                ) => true,
                (TypeKind::Tuple(_), TypeKind::Variable(_)) => {
                    matches!(self.origin(arg.ty), Some(Origin::Literal(_)))
                }
                _ => false,
            }
        })
    }

    fn most_specialized_first(&mut self, site: &Site, viable: Vec<Viable>) -> Rc<[Viable]> {
        let mut ranked = Vec::with_capacity(viable.len());
        for entry in &viable {
            let betters = viable
                .iter()
                .filter(|other| self.rank(site, &other.candidate, &entry.candidate) == Rank::Better)
                .count();
            ranked.push((
                (entry.candidate.penalty, !entry.score.is_mild(), betters, entry.score),
                entry.clone(),
            ));
        }
        ranked.sort_by_key(|(order, _)| *order);
        ranked.into_iter().map(|(_, entry)| entry).collect()
    }

    pub(super) fn no_overload(&self, site: &Site, failures: &[Rc<super::Failure>]) -> Rc<super::Failure> {
        if let Some(reported) = failures.iter().find(|failure| matches!(failure.problem, Problem::Reported)) {
            return reported.clone();
        }
        // Where several overloads would do but for their result, the likeliest one shows what is wrong.
        let is_wrong_result = |failure: &&Rc<super::Failure>| {
            failure.blame == site.blame() && matches!(failure.problem, Problem::Mismatch { .. })
        };
        if let Some(failure) = failures.iter().find(is_wrong_result).filter(|_| !site.is_operator()) {
            return failure.clone();
        }
        match failures {
            [first, rest @ ..] if !site.is_operator() && rest.iter().all(|other| other.is_same_as(first)) => {
                first.clone()
            }
            _ => self.fail(site.blame(), self.overload_problem(site)),
        }
    }
}

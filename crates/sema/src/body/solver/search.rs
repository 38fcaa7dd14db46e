//! The search over what propagation leaves open.
//!
//! Each independent part is solved for its own best score, and the answer is remembered: two overloads that lead
//! to the same remaining problem share its solution. `steps` gives the order of the decisions.

use std::rc::Rc;

use apus_types::{Type, Types};
use rustc_hash::FxHashMap;

use super::overloads::Viable;
use super::steps::Step;
use super::{
    Blame, Candidate, Change, Constraint, Origin, Outcome, Problem, Rank, Relation, Role, Score, SiteId,
    Solver,
};

pub(super) type Memo = FxHashMap<Vec<(Relation, Types)>, Outcome<Rc<Solution>>>;

#[derive(Default)]
pub(super) struct Solution {
    changes: Vec<Change>,
    score: Score,
}

impl Solver<'_, '_, '_> {
    pub(super) fn solve_pending(&mut self) -> Outcome {
        self.propagate()?;
        let pending = std::mem::take(&mut self.pending);
        self.independent_parts(pending).into_iter().try_for_each(|part| self.solve_part(part))
    }

    fn independent_parts(&self, mut constraints: Vec<Constraint>) -> Vec<Vec<Constraint>> {
        constraints.sort_by_key(|constraint| (constraint.blame.span.start, constraint.blame.span.end));
        let mut leaders: Vec<usize> = (0..constraints.len()).collect();
        let find = |leaders: &mut Vec<usize>, mut index: usize| {
            while leaders[index] != index {
                leaders[index] = leaders[leaders[index]];
                index = leaders[index];
            }
            index
        };
        let mut first_use: FxHashMap<u32, usize> = FxHashMap::default();
        for (index, constraint) in constraints.iter().enumerate() {
            for ty in self.types_of(constraint) {
                self.for_each_variable(ty, &mut |variable| {
                    let earlier = find(&mut leaders, *first_use.entry(variable).or_insert(index));
                    let own = find(&mut leaders, index);
                    leaders[own.max(earlier)] = own.min(earlier);
                });
            }
        }
        let mut parts: Vec<Vec<Constraint>> = vec![Vec::new(); constraints.len()];
        for (index, constraint) in constraints.into_iter().enumerate() {
            parts[find(&mut leaders, index)].push(constraint);
        }
        parts.retain(|part| !part.is_empty());
        // A key path's class is checked after its components are chosen.
        parts.sort_by_key(|part| {
            part.iter().all(|constraint| matches!(constraint.relation, Relation::KeyPath(_)))
        });
        parts
    }

    fn solve_part(&mut self, part: Vec<Constraint>) -> Outcome {
        if self.steps > self.effort.step_budget() {
            return Err(self.fail(part[0].blame, Problem::TooComplex));
        }
        let resolved = |constraint: &Constraint| {
            self.types_of(constraint).into_iter().map(|ty| self.resolve(ty)).collect()
        };
        let key: Vec<(Relation, Types)> =
            part.iter().map(|constraint| (constraint.relation, resolved(constraint))).collect();
        let solution = self.solved.get(&key).cloned().unwrap_or_else(|| {
            let solution = self.best_solution(&part).map(Rc::new);
            self.solved.insert(key, solution.clone());
            solution
        })?;
        self.score = self.score + solution.score;
        solution.changes.iter().for_each(|change| self.record(change.clone()));
        Ok(())
    }

    fn best_solution(&mut self, part: &[Constraint]) -> Outcome<Solution> {
        if let [only @ Constraint { relation: Relation::KeyPath(_), .. }] = part {
            return self
                .attempt(&[], None, |solver| solver.add(*only).map(|()| solver.pending.clear()))
                .map(Option::unwrap_or_default);
        }
        match self.next_step(part) {
            Step::Fail(failure) => Err(failure),
            Step::Overload(site, viable) => {
                let outer = self.checks_bodies;
                self.checks_bodies |= self.takes_closure_in_several_ways(site, &viable);
                let solution = self.best_overload(part, site, &viable);
                self.checks_bodies = outer;
                solution
            }
            Step::Bind(variable, types) => self.best_binding(part, variable, &types),
            Step::Body(body @ Constraint { relation, left, blame, .. }) => {
                let rest: Vec<Constraint> =
                    part.iter().filter(|&&constraint| constraint != body).copied().collect();
                let infer = |solver: &mut Self| match relation {
                    Relation::Body(index) => solver.infer_body(index, left, blame),
                    Relation::Inputs(index) => solver.infer_inputs(index),
                    _ => Ok(()),
                };
                self.attempt(&rest, None, infer).map(Option::unwrap_or_default)
            }
        }
    }

    /// The library's overloads never differ only in what a closure returns, and are spared the cost.
    fn takes_closure_in_several_ways(&self, site: SiteId, viable: &[Viable]) -> bool {
        let is_own = |it: &&Viable| it.candidate.decl().is_some_and(|decl| !self.program.is_library(decl));
        viable.iter().filter(is_own).count() > 1
            && self.site(site).inputs().any(|ty| matches!(self.origin(ty), Some(Origin::Closure(_))))
    }

    /// Takes one decision, solves the rest, and undoes it all. `None` if it is soon worse than `to_beat`.
    fn attempt(
        &mut self,
        rest: &[Constraint],
        to_beat: Option<Score>,
        decide: impl FnOnce(&mut Self) -> Outcome,
    ) -> Outcome<Option<Solution>> {
        let mark = self.mark();
        self.pending = rest.to_vec();
        let outcome = decide(self).and_then(|()| self.propagate()).and_then(|()| {
            let is_hopeless = to_beat.is_some_and(|best| self.score - mark.score > best);
            if is_hopeless { Ok(false) } else { self.solve_pending().map(|()| true) }
        });
        self.pending.clear();
        let score = self.score - mark.score;
        let changes = self.undo(mark);
        outcome.map(|is_solved| is_solved.then_some(Solution { changes, score }))
    }

    fn best_binding(&mut self, part: &[Constraint], variable: u32, types: &[Type]) -> Outcome<Solution> {
        let blame = Blame::new(self.variables[variable as usize].span, Role::Value);
        let mut best: Option<Solution> = None;
        let mut first_failure = None;
        let mut untried: Types = types.iter().rev().copied().collect();
        while let Some(ty) = untried.pop() {
            let inner = self.program.wrapped_type(ty).unwrap_or(ty);
            let is_erased = inner == Type::any() || self.program.library_args(inner, "AnyHashable").is_some();
            // `Any` is a last resort, and no other type can do better than a perfect score.
            if best.as_ref().is_some_and(|best| best.score.is_zero() || is_erased) {
                continue;
            }
            match self.attempt(part, best.as_ref().map(|best| best.score), |solver| {
                solver.bind(variable, ty, blame)
            }) {
                Ok(Some(solution)) if best.as_ref().is_none_or(|best| solution.score < best.score) => {
                    best = Some(solution)
                }
                Ok(_) => {}
                Err(failure) => {
                    // Instances of a generic class that turn out to differ, as key paths do, may share a superclass.
                    if ty == types[0] && ty.as_nominal().is_some_and(|(_, args)| !args.is_empty()) {
                        let superclasses = self.class_ancestors(ty).into_iter().skip(1);
                        untried.extend(superclasses.filter(|class| !types.contains(class)).rev());
                    }
                    first_failure.get_or_insert(failure);
                }
            }
        }
        best.ok_or_else(|| first_failure.unwrap_or_else(|| self.fail(blame, Problem::Unknown)))
    }

    fn best_overload(&mut self, part: &[Constraint], id: SiteId, viable: &[Viable]) -> Outcome<Solution> {
        let site = self.site(id);
        let rest: Vec<Constraint> =
            part.iter().filter(|constraint| constraint.relation != Relation::Overload(id)).copied().collect();
        let mut best: Option<(&Viable, Solution)> = None;
        let mut rival = None;
        let mut failures = Vec::new();
        for entry in viable {
            let rank = best.as_ref().map(|(leader, _)| self.rank(&site, &entry.candidate, &leader.candidate));
            if let Some((leader, solution)) = &best
                && rank == Some(Rank::Worse)
                && (solution.score.is_zero()
                    || (self.is_generic_operator(&site, &entry.candidate)
                        && solution.score.is_mild()
                        && (entry.is_like(leader) || self.yields_to_concrete(entry, leader))))
            {
                continue;
            }
            let to_beat = best.as_ref().map(|(_, solution)| solution.score);
            let outcome = self.attempt(&rest, to_beat, |solver| solver.choose(id, entry.candidate));
            let rank = match (&outcome, &best) {
                (Ok(Some(solution)), Some((_, leading)))
                    if rank == Some(Rank::Neither) && solution.score == leading.score =>
                {
                    Some(self.rank_solutions(solution, leading))
                }
                _ => rank,
            };
            match outcome {
                Err(failure) => failures.push(failure),
                Ok(Some(solution))
                    if to_beat.is_none_or(|score| {
                        solution.score < score || (solution.score == score && rank == Some(Rank::Better))
                    }) =>
                {
                    (best, rival) = (Some((entry, solution)), None);
                }
                Ok(Some(solution)) if to_beat == Some(solution.score) && rank == Some(Rank::Neither) => {
                    rival = Some(entry)
                }
                Ok(_) => {}
            }
        }
        let Some((winner, mut solution)) = best else {
            let furthest = failures.iter().rev().max_by_key(|failure| failure.depth).cloned();
            return Err(furthest.unwrap_or_else(|| self.no_overload(&site, &[])));
        };
        if let (Some(one), Some(other)) =
            (winner.candidate.decl(), rival.and_then(|rival| rival.candidate.decl()))
            && one != other
            && !(self.program.is_library(one) && self.program.is_library(other))
            && !site.is_operator()
        {
            solution.changes.push(Change::Ambiguous(self.fail(site.blame(), Problem::Ambiguous(one, other))));
        }
        Ok(solution)
    }

    /// A program's generic operator is not tried once a concrete one fits, or chains of them take exponential time.
    fn yields_to_concrete(&self, generic: &Viable, leader: &Viable) -> bool {
        generic.candidate.decl().is_some_and(|decl| !self.program.is_library(decl))
            && leader.candidate.decl().is_some_and(|decl| self.program.signature(decl).params.is_empty())
    }

    /// By the overloads that two solutions choose for the same sites, and then by their concrete types.
    fn rank_solutions(&mut self, first: &Solution, second: &Solution) -> Rank {
        let choice = |change: &Change| match change {
            Change::Choose(site, choice) => Some((*site, choice.candidate)),
            _ => None,
        };
        let others: FxHashMap<SiteId, Candidate> = second.changes.iter().filter_map(choice).collect();
        let rank = |(id, own): (SiteId, Candidate)| Some(self.rank(&self.site(id), &own, others.get(&id)?));
        let ranks: Vec<Rank> = first.changes.iter().filter_map(choice).filter_map(rank).collect();
        Rank::by(ranks.contains(&Rank::Better), ranks.contains(&Rank::Worse)).or_else(|| {
            let abstract_literals = |solution: &Solution| {
                let is_abstract = |change: &&Change| {
                    matches!(**change, Change::Bind(variable, ty) if ty.is_abstract() && matches!(self.origin_of(variable), Origin::Literal(_)))
                };
                solution.changes.iter().filter(is_abstract).count()
            };
            let (first, second) = (abstract_literals(first), abstract_literals(second));
            Rank::by(first < second, second < first)
        })
    }
}

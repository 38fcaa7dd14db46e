//! The search over what propagation leaves open.
//!
//! Each independent part is solved for its own best score, and the answer is remembered: two overloads that lead
//! to the same remaining problem share its solution. Decisions are taken in the order of [`Solver::next_step`],
//! from those that lose no solution to plain guesses.

use std::cmp::Reverse;
use std::rc::Rc;

use apus_types::{Type, TypeKind, Types};
use rustc_hash::FxHashMap;

use super::bounds::{AllBounds, Bounds, distinct};
use super::overloads::Viable;
use super::{
    Blame, Candidate, Change, Constraint, Effort, Failure, Origin, Outcome, Problem, Rank, Relation, Role,
    Score, Site, SiteId, SiteKind, Solver,
};

pub(super) type Memo = FxHashMap<Vec<(Relation, Types)>, Outcome<Rc<Solution>>>;

#[derive(Default)]
pub(super) struct Solution {
    changes: Vec<Change>,
    score: Score,
}

enum Step {
    Overload(SiteId, Rc<[Viable]>),
    /// Try each type for the variable.
    Bind(u32, Types),
    Body(Constraint),
    Fail(Rc<Failure>),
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
        for &ty in types {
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
                Err(failure) => _ = first_failure.get_or_insert(failure),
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

    fn next_step(&mut self, part: &[Constraint]) -> Step {
        let all = self.collect_bounds(part);
        let mut sites: Vec<(SiteId, Rc<Site>)> = Vec::new();
        for constraint in part {
            if let Relation::Overload(id) = constraint.relation {
                sites.push((id, self.site(id)));
            }
        }
        sites.sort_by_key(|(id, _)| *id);
        let is_free = |solver: &Self, variable: u32, bounds: &Bounds| {
            !bounds.is_produced && matches!(solver.origin_of(variable), Origin::Plain)
        };
        let is_ready = |solver: &Self, index: u32| {
            let body = &solver.deferred_bodies[index as usize];
            body.builder.is_none_or(|builder| solver.unbound(builder).is_none())
                && solver.are_inputs_known(index)
        };
        let inputs_step =
            || part.iter().find(|it| matches!(it.relation, Relation::Inputs(_))).map(|&it| Step::Body(it));

        self.overload_step(&sites, |solver, site| site.args.is_some() && solver.are_arguments_settled(site))
            .or_else(|| self.context_step(part, &sites, &all))
            .or_else(|| {
                self.lower_bound_step(&all, |solver, variable, bounds| {
                    is_free(solver, variable, bounds) && solver.is_complete(variable, &all)
                })
            })
            .or_else(|| {
                part.iter()
                    .find(|it| matches!(it.relation, Relation::Body(body) if is_ready(self, body)))
                    .map(|&body| Step::Body(body))
            })
            .or_else(|| self.overload_step(&sites, |_, site| site.args.is_none()))
            .or_else(|| {
                self.origin_step(&all, |bounds, origins| {
                    !bounds.is_argument && origins.iter().any(Origin::is_structural)
                })
            })
            .or_else(|| self.overload_step(&sites, |_, site| !site.is_operator()))
            .or_else(|| {
                self.lower_bound_step(&all, |solver, variable, bounds| {
                    is_free(solver, variable, bounds) && bounds.is_awaited
                })
            })
            .or_else(|| self.origin_step(&all, |bounds, _| bounds.is_awaited))
            .or_else(|| self.lower_bound_step(&all, is_free))
            .or_else(|| {
                self.fixed_self_step(&sites, &all).filter(|_| sites.iter().any(|it| it.1.is_operator()))
            })
            .or_else(|| self.operator_step(&sites, &all))
            .or_else(|| self.protocol_member_step(&sites, &all))
            .or_else(|| self.origin_step(&all, |_, _| true))
            .or_else(|| inputs_step().filter(|_| self.effort > Effort::Quick))
            .or_else(|| self.last_resort(&all))
            .or_else(inputs_step)
            .unwrap_or_else(|| Step::Fail(self.stuck(part, &sites)))
    }

    fn context_step(
        &mut self,
        part: &[Constraint],
        sites: &[(SiteId, Rc<Site>)],
        all: &AllBounds,
    ) -> Option<Step> {
        if self.effort < Effort::ContextFirst {
            return None;
        }
        let is_anchored = |solver: &Self, site: &Site| {
            !site.is_operator() || site.inputs().any(|ty| solver.unbound(ty).is_none())
        };
        self.overload_step(sites, is_anchored)
            .or_else(|| self.wanted_result(part, all).map(|(variable, types)| Step::Bind(variable, types)))
    }

    fn overload_step(
        &mut self,
        sites: &[(SiteId, Rc<Site>)],
        is_wanted: impl Fn(&Self, &Site) -> bool,
    ) -> Option<Step> {
        sites.iter().find_map(|(id, site)| {
            if !self.is_base_known(site) || !is_wanted(self, site) {
                return None;
            }
            match self.viable_candidates(*id) {
                Ok(viable) => (!viable.is_empty()).then_some(Step::Overload(*id, viable)),
                Err(failure) => Some(Step::Fail(failure)),
            }
        })
    }

    fn lower_bound_step(
        &mut self,
        all: &AllBounds,
        is_wanted: impl Fn(&Self, u32, &Bounds) -> bool,
    ) -> Option<Step> {
        let (&variable, _) = all
            .iter()
            .find(|&(&variable, bounds)| !bounds.lower.is_empty() && is_wanted(self, variable, bounds))?;
        Some(Step::Bind(variable, self.types_by_lower_bounds(variable, all)))
    }

    /// Gives a default type to the first wanted variable that literals reach. Where it flows on into another
    /// such variable, that one goes first, since it sees all the literals that must agree.
    fn origin_step(
        &mut self,
        all: &AllBounds,
        is_wanted: impl Fn(&Bounds, &[Origin]) -> bool,
    ) -> Option<Step> {
        let is_open = |variable: u32| {
            !all[&variable].is_produced && !matches!(self.origin_of(variable), Origin::ImplicitMember(_))
        };
        // The outermost expression first, since its type may decide those inside it.
        let mut outside_in: Vec<u32> = all.keys().copied().collect();
        outside_in.sort_by_key(|&variable| {
            let span = self.variables[variable as usize].span;
            (span.start, Reverse(span.end))
        });
        let mut variable = *outside_in.iter().find(|&&variable| {
            let origins = if is_open(variable) { self.origins_into(variable, all) } else { Vec::new() };
            !origins.is_empty() && is_wanted(&all[&variable], &origins)
        })?;
        let mut visited = vec![variable];
        while let Some(&sink) =
            all[&variable].sinks.iter().find(|&&sink| is_open(sink) && !visited.contains(&sink))
        {
            visited.push(sink);
            variable = sink;
        }
        let types = if all[&variable].lower.is_empty() {
            self.types_by_origins(variable, all)
        } else {
            self.types_by_lower_bounds(variable, all)
        };
        Some(Step::Bind(variable, types))
    }

    /// Guesses the types of an operator: one with something known, or else the root of the first arithmetic.
    fn operator_step(&mut self, sites: &[(SiteId, Rc<Site>)], all: &AllBounds) -> Option<Step> {
        let operators = || sites.iter().filter(|(_, site)| site.is_operator());
        let is_root = |site: &Site| self.unbound(site.result).is_none_or(|result| !all[&result].is_argument);
        let (id, site) = operators()
            .find(|(_, site)| site.inputs().any(|ty| self.unbound(ty).is_none()))
            .or_else(|| operators().find(|(_, site)| is_root(site)))
            .or_else(|| operators().next_back())?;
        let mut guesses = Types::new();
        for variable in site.inputs().chain([site.result]).filter_map(|ty| self.unbound(ty)) {
            let beside = all[&variable].sinks.iter().flat_map(|sink| all[sink].lower.iter().copied());
            let related = self
                .upper_bounds(variable, all)
                .into_iter()
                .chain(all[&variable].lower.iter().copied())
                .chain(beside);
            guesses.extend(related.flat_map(|ty| self.unwrappings(ty)));
        }
        for &variable in all.keys() {
            if let Origin::Literal(literal) = self.origin_of(variable).clone()
                && !guesses
                    .iter()
                    .any(|&guess| self.program.library_args(guess, literal.default_name()).is_some())
            {
                guesses.push(self.default_literal_type(&literal, site.span));
            }
        }
        guesses.extend(
            operators()
                .flat_map(|(_, other)| other.inputs())
                .map(|ty| self.resolve(ty))
                .filter(|ty| !ty.has_variable()),
        );
        guesses.extend([
            self.program.bool_type(),
            self.program.int_type(),
            self.program.library_type("Double", &[]),
        ]);
        guesses.extend((self.effort > Effort::Quick).then(|| self.program.string_type()));
        let candidates = self.operator_candidates(site, Some(&distinct(guesses))).unwrap_or_default();
        Some(
            self.try_candidates(*id, candidates)
                .map_or_else(Step::Fail, |viable| Step::Overload(*id, viable)),
        )
    }

    /// `.bold` where a `T: Style` is wanted: the unknown base of the first such name, and what it may mean.
    fn protocol_members(
        &self,
        sites: &[(SiteId, Rc<Site>)],
        all: &AllBounds,
    ) -> Option<(SiteId, u32, Vec<Candidate>)> {
        sites.iter().filter(|(_, site)| matches!(site.kind, SiteKind::ImplicitMember(_))).find_map(
            |(id, site)| {
                let base = self.unbound(site.base()?)?;
                let bounded = all[&base].sinks.iter().chain([&base]);
                let protocols: Vec<_> = bounded.flat_map(|it| all[it].protocols.iter().copied()).collect();
                let candidates =
                    self.static_protocol_members(self.checker.existential_of(&protocols), site.name);
                (!candidates.is_empty()).then_some((*id, base, candidates))
            },
        )
    }

    /// Where there is one such member, and it says what its `Self` is, the rest of the expression can rely on that.
    fn fixed_self_step(&self, sites: &[(SiteId, Rc<Site>)], all: &AllBounds) -> Option<Step> {
        let (_, base, candidates) = self.protocol_members(sites, all)?;
        let [only] = candidates[..] else { return None };
        let ty = self.checker.reduce(self.checker.unreduced_self(only.decl()?), only.decl());
        ty.is_concrete().then(|| Step::Bind(base, [ty].into_iter().collect()))
    }

    fn protocol_member_step(&mut self, sites: &[(SiteId, Rc<Site>)], all: &AllBounds) -> Option<Step> {
        let (id, _, candidates) = self.protocol_members(sites, all)?;
        Some(self.try_candidates(id, candidates).map_or_else(Step::Fail, |viable| Step::Overload(id, viable)))
    }

    /// Decides a variable from nothing but its uses.
    fn last_resort(&mut self, all: &AllBounds) -> Option<Step> {
        if let Some((&variable, bounds)) =
            all.iter().find(|(_, bounds)| !bounds.is_produced && !bounds.upper.is_empty())
        {
            let mut types: Types = bounds.upper.iter().flat_map(|&upper| self.unwrappings(upper)).collect();
            if matches!(self.origin_of(variable), Origin::ImplicitMember(_)) {
                types.extend(bounds.defaults.iter().copied());
            }
            return Some(Step::Bind(variable, distinct(types)));
        }
        let with_lower = self.lower_bound_step(all, |_, _, _| true);
        with_lower
            .or_else(|| {
                all.iter()
                    .find(|&(&variable, it)| it.defaults.iter().any(|&ty| self.unbound(ty) != Some(variable)))
                    .map(|(&variable, it)| Step::Bind(variable, it.defaults.clone()))
            })
            .or_else(|| {
                let (&variable, bounds) =
                    all.iter().find(|(_, it)| !it.upper.is_empty() && self.effort > Effort::Quick)?;
                Some(Step::Bind(variable, bounds.upper.clone()))
            })
            .or_else(|| {
                let (&variable, bounds) = all.iter().find(|(_, bounds)| !bounds.sinks.is_empty())?;
                Some(Step::Bind(
                    variable,
                    [Type::new(TypeKind::Variable(bounds.sinks[0]))].into_iter().collect(),
                ))
            })
    }

    fn stuck(&self, part: &[Constraint], sites: &[(SiteId, Rc<Site>)]) -> Rc<Failure> {
        match sites.first() {
            Some((_, site)) if matches!(site.kind, SiteKind::ImplicitMember(_)) => {
                self.fail(site.blame(), Problem::NoContext(site.name))
            }
            _ => self.fail(part[0].blame, Problem::Unknown),
        }
    }
}

//! Which decision the search takes next: first those that lose no solution, and last plain guesses.

use std::cmp::Reverse;
use std::rc::Rc;

use apus_types::{Type, TypeKind, Types};

use super::bounds::{AllBounds, Bounds, distinct};
use super::overloads::Viable;
use super::{
    Candidate, Constraint, Effort, Failure, Origin, Problem, Relation, Site, SiteId, SiteKind, Solver,
};

pub(super) enum Step {
    Overload(SiteId, Rc<[Viable]>),
    /// Try each type for the variable.
    Bind(u32, Types),
    Body(Constraint),
    Fail(Rc<Failure>),
}

impl Solver<'_, '_, '_> {
    pub(super) fn next_step(&mut self, part: &[Constraint]) -> Step {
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

//! Solves an expression again, with fewer shortcuts, when the first search finds nothing.
//!
//! The first search commits early to the likeliest types, which is what makes it fast. What it misses is rare, and
//! needs an implicit conversion that swiftc too would rank below any reading that the first search can find.

use apus_types::{Requirement, Type, Types};

use super::bounds::AllBounds;
use super::{Blame, Constraint, Mark, Outcome, Problem, Relation, Score, Solver};

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Effort {
    Quick,
    /// Tries more supertypes for each variable, and converts between `Double` and `CGFloat`.
    Wide,
    /// Also lets the context of a value speak before the value does.
    ContextFirst,
}

/// What the generator has asked for.
#[derive(Clone, Copy)]
pub(super) enum Stated {
    Constraint(Constraint),
    Requirement(Requirement, Blame),
}

impl Effort {
    /// The first is far above what ordinary code needs, and reached in about a second.
    pub(super) fn step_budget(self) -> usize {
        if self == Effort::Quick { 3_000_000 } else { 50_000 }
    }
}

impl Solver<'_, '_, '_> {
    /// Adds what the generator asks for. A contradiction is kept, to be reported by `solve`.
    pub(super) fn state(&mut self, stated: Stated) {
        self.stated.push(stated);
        if !self.is_poisoned && self.failure.is_none() {
            self.failure = self.add_stated(stated).err();
        }
    }

    fn add_stated(&mut self, stated: Stated) -> Outcome {
        match stated {
            Stated::Constraint(constraint) => self.add(constraint),
            Stated::Requirement(requirement, blame) => self.add_requirement(requirement, None, blame),
        }
    }

    /// A failure is that of the first search, with the bindings that it had reached.
    pub(super) fn solve_with_growing_effort(&mut self) -> Outcome {
        let stated = self.stated.len();
        let start = Mark { trail: 0, score: Score::default() };
        let mut outcome = self.failure.take().map_or_else(|| self.solve_pending(), Err);
        if outcome.is_err() && self.early.has_decided {
            self.undo(start);
            if let Some(guesses) = self.uniform_chain() {
                if self.solve_afresh(&guesses, stated, Effort::Quick).is_ok() {
                    return Ok(());
                }
                self.undo(start);
            }
            outcome = self.solve_afresh(&[], stated, Effort::Quick);
        }
        let Err(failure) = outcome else { return Ok(()) };
        if matches!(failure.problem, Problem::TooComplex | Problem::TooLarge | Problem::Reported) {
            return Err(failure);
        }
        let reached = self.undo(start);
        for effort in [Effort::Wide, Effort::ContextFirst] {
            if self.solve_afresh(&[], stated, effort).is_ok() {
                return Ok(());
            }
            self.undo(start);
        }
        reached.into_iter().for_each(|change| self.record(change));
        Err(failure)
    }

    /// Adds `guesses`, and the first `stated` constraints again, once nothing is bound.
    fn solve_afresh(&mut self, guesses: &[Stated], stated: usize, effort: Effort) -> Outcome {
        (self.effort, self.steps) = (effort, 0);
        self.pending.clear();
        self.viable.clear();
        self.solved.clear();
        guesses.iter().try_for_each(|&guess| self.add_stated(guess))?;
        (0..stated).try_for_each(|index| self.add_stated(self.stated[index]))?;
        self.solve_pending()
    }

    /// What else a variable could be whose lower bounds are `lower`, with the join `join`.
    pub(super) fn wider_types(&mut self, variable: u32, join: Type, lower: &[Type]) -> Types {
        let span = self.variables[variable as usize].span;
        let mut types = Types::from_slice(lower);
        if self.is_covariant(join) {
            types.push(join.map_children(&mut |_| self.fresh(span)));
        }
        types.extend(self.class_ancestors(join));
        types.push(self.program.optional(join));
        types
    }

    /// A variable in the result of a deferred body, with the types that its uses ask for.
    pub(super) fn wanted_result(&self, part: &[Constraint], all: &AllBounds) -> Option<(u32, Types)> {
        let mut open = Vec::new();
        for body in part.iter().filter(|it| matches!(it.relation, Relation::Body(_))) {
            self.for_each_variable(body.left, &mut |variable| open.push(variable));
        }
        open.into_iter().map(|it| (it, self.upper_bounds(it, all))).find(|(_, wanted)| !wanted.is_empty())
    }

    /// Whether it is one of the two types that convert to each other.
    pub(super) fn is_interchangeable_float(&self, ty: Type) -> bool {
        self.effort > Effort::Quick
            && ty.as_nominal().is_some_and(|(decl, _)| {
                self.program.is_library(decl)
                    && matches!(&*self.program.decl(decl).name, "Double" | "CGFloat")
            })
    }
}

//! The expression solver: finds a type for every unknown of one expression, and the overload of every name.
//!
//! Constraints are simplified as they are added, so most expressions are solved by the time they are generated.
//! What is left is split into independent parts, and each part is searched for its best [`Score`]. An overload
//! is only ever tried after a trial has shown that it fits what is known so far. See `steps` for the order of
//! decisions, `operators` for why arithmetic on literals is not exponential, and `effort` for the second try.

mod arguments;
mod bounds;
mod candidates;
mod chains;
mod constraint;
mod dynamic;
mod effort;
mod failure;
mod opening;
mod operators;
mod origins;
mod overloads;
mod packs;
mod passing;
mod ranking;
mod relations;
mod score;
mod search;
mod site;
mod steps;

use std::rc::Rc;

use apus_source::Span;
use apus_types::tree::LocalId;
use apus_types::{Environment, Program, Type, TypeKind, Types};
use rustc_hash::FxHashMap;

pub(super) use arguments::Matched;
pub(super) use constraint::{Blame, Constraint, Relation, Role};
pub(super) use failure::{Failure, Problem};
pub(super) use origins::{
    Capability, ClosureParam, ClosureShape, DeferredBody, KeyPathShape, Literal, Origin,
};
pub(super) use packs::{expansion, expansion_parts};
pub(super) use ranking::Rank;
pub(super) use relations::{reordering, same_form};
pub(super) use score::{Penalty, Score};
pub(super) use site::{Arg, Candidate, Choice, Site, SiteId, SiteKind, Target};

use chains::Early;
use effort::{Effort, Stated};

use super::BodyChecker;
use crate::{Checker, Scope};

pub(super) type Outcome<T = ()> = Result<T, Rc<Failure>>;

struct Variable {
    value: Option<Type>,
    origin: Origin,
    span: Span,
}

/// One step of a solution, which the trail can undo and the search can replay.
#[derive(Clone)]
enum Change {
    Bind(u32, Type),
    Choose(SiteId, Rc<Choice>),
    Ambiguous(Rc<Failure>),
}

#[derive(Clone, Copy)]
struct Mark {
    trail: usize,
    score: Score,
}

pub(super) struct Solver<'s, 'c, 'a> {
    pub(super) body: &'s mut BodyChecker<'c, 'a>,
    pub(super) checker: &'c Checker<'a>,
    pub(super) program: &'c (dyn Program + 'a),
    pub(super) scope: Scope,
    pub(super) environment: Environment,
    pub(super) generation: super::generate::State,
    variables: Vec<Variable>,
    sites: Vec<Rc<Site>>,
    choices: Vec<Option<Rc<Choice>>>,
    deferred_bodies: Vec<Rc<DeferredBody>>,
    repetitions: Vec<Rc<packs::Repetition>>,
    trail: Vec<Change>,
    pending: Vec<Constraint>,
    score: Score,
    /// The overloads that fit a site, by what was known of its types.
    viable: FxHashMap<(SiteId, Types), Outcome<Rc<[overloads::Viable]>>>,
    solved: search::Memo,
    steps: usize,
    effort: Effort,
    early: Early,
    /// Set while choosing among overloads that only the statements of a closure may tell apart.
    checks_bodies: bool,
    stated: Vec<Stated>,
    /// The open locals that the expression uses, each with its type in this solver.
    opened_locals: Vec<(LocalId, Type)>,
    /// The first contradiction met while generating constraints.
    failure: Option<Rc<Failure>>,
    /// A part of the expression has a mistake that is already reported.
    is_poisoned: bool,
}

impl<'s, 'c, 'a> Solver<'s, 'c, 'a> {
    pub(super) fn new(body: &'s mut BodyChecker<'c, 'a>) -> Self {
        let (checker, scope) = (body.checker, body.scope);
        Solver {
            body,
            checker,
            program: checker.program(),
            scope,
            environment: checker.scope_decl(scope),
            generation: super::generate::State::default(),
            variables: Vec::new(),
            sites: Vec::new(),
            choices: Vec::new(),
            deferred_bodies: Vec::new(),
            repetitions: Vec::new(),
            trail: Vec::new(),
            pending: Vec::new(),
            score: Score::default(),
            viable: FxHashMap::default(),
            solved: search::Memo::default(),
            steps: 0,
            effort: Effort::Quick,
            early: Early::default(),
            checks_bodies: false,
            stated: Vec::new(),
            opened_locals: Vec::new(),
            failure: None,
            is_poisoned: false,
        }
    }

    pub(super) fn fresh(&mut self, span: Span) -> Type {
        self.variable(Origin::Plain, span)
    }

    /// A variable for an expression that takes its type from its context.
    pub(super) fn contextual(&mut self, origin: Origin, span: Span) -> Type {
        let variable = self.variable(origin, span);
        let constraint = Constraint::unary(Relation::Resolved, variable, Blame::new(span, Role::Value));
        self.stated.push(Stated::Constraint(constraint));
        self.pending.push(constraint);
        variable
    }

    pub(super) fn variable(&mut self, origin: Origin, span: Span) -> Type {
        self.variables.push(Variable { value: None, origin, span });
        Type::new(TypeKind::Variable(self.variables.len() as u32 - 1))
    }

    /// `ty` with new unknowns for those that it has from another solver.
    pub(super) fn with_own_unknowns(&mut self, ty: Type, span: Span) -> Type {
        let mut own: FxHashMap<Type, Type> = FxHashMap::default();
        ty.transform(&mut |part| {
            matches!(part.kind(), TypeKind::Variable(_))
                .then(|| *own.entry(part).or_insert_with(|| self.fresh(span)))
        })
    }

    pub(super) fn type_of_local(&mut self, local: LocalId, span: Span) -> Type {
        let declared = self.body.tree.locals[local].ty;
        if !self.body.open_locals.contains(&local) {
            return declared;
        }
        if let Some(&(_, own)) = self.opened_locals.iter().find(|it| it.0 == local) {
            return own;
        }
        let own = self.with_own_unknowns(declared, span);
        self.opened_locals.push((local, own));
        own
    }

    /// Gives the open locals the types that this expression has found, if it has found them all.
    fn close_locals(&mut self) -> bool {
        std::mem::take(&mut self.opened_locals).into_iter().all(|(local, ty)| {
            let ty = self.solved_type(ty);
            if !ty.has_error() {
                self.body.open_locals.remove(&local);
                self.body.tree.locals[local].ty = ty;
            }
            !ty.has_error()
        })
    }

    /// Follows bound variables at the top of `ty` only.
    pub(super) fn head(&self, mut ty: Type) -> Type {
        while let TypeKind::Variable(index) = ty.kind()
            && let Some(value) = self.variables[*index as usize].value
        {
            ty = value;
        }
        ty
    }

    /// The variable that `ty` still is, if it is one.
    fn unbound(&self, ty: Type) -> Option<u32> {
        match self.head(ty).kind() {
            TypeKind::Variable(index) => Some(*index),
            _ => None,
        }
    }

    /// The origin of `ty` if it is an unbound variable.
    pub(super) fn origin(&self, ty: Type) -> Option<&Origin> {
        self.unbound(ty).map(|index| &self.variables[index as usize].origin)
    }

    /// Replaces every bound variable.
    pub(super) fn resolve(&self, ty: Type) -> Type {
        if !ty.has_variable() {
            return ty;
        }
        let head = self.head(ty);
        let mut resolved = head.map_children(&mut |child| self.resolve(child));
        if packs::has_list_variable(head) {
            resolved = packs::spliced(resolved);
        }
        match resolved.as_function() {
            Some(function) if function.throws.is_some_and(|thrown| self.program.is_uninhabited(thrown)) => {
                Type::new(TypeKind::Function(apus_types::FunctionType { throws: None, ..function.clone() }))
            }
            _ => resolved,
        }
    }

    fn for_each_variable(&self, ty: Type, visit: &mut dyn FnMut(u32)) {
        let ty = self.head(ty);
        match ty.kind() {
            TypeKind::Variable(index) => visit(*index),
            _ if ty.has_variable() => ty.for_each_child(&mut |child| self.for_each_variable(child, visit)),
            _ => {}
        }
    }

    /// As `for_each_variable`, but gives up if `ty` resolves to more parts than `room`, or to more levels.
    fn fits(&self, ty: Type, room: &mut u32, levels: u32, visit: &mut dyn FnMut(u32)) -> bool {
        let ty = self.head(ty);
        let own = if ty.has_variable() { 1 } else { ty.parts() };
        let mut fits = own <= *room && ty.depth() <= levels;
        *room = room.saturating_sub(own);
        match ty.kind() {
            TypeKind::Variable(index) => visit(*index),
            _ if ty.has_variable() => {
                ty.for_each_child(&mut |child| fits = fits && self.fits(child, room, levels - 1, visit));
            }
            _ => {}
        }
        fits
    }

    fn record(&mut self, change: Change) {
        match &change {
            Change::Bind(index, ty) => self.variables[*index as usize].value = Some(*ty),
            Change::Choose(site, choice) => self.choices[site.index()] = Some(choice.clone()),
            Change::Ambiguous(_) => {}
        }
        self.trail.push(change);
    }

    fn mark(&self) -> Mark {
        Mark { trail: self.trail.len(), score: self.score }
    }

    /// Goes back to `mark`, and returns what was undone.
    fn undo(&mut self, mark: Mark) -> Vec<Change> {
        let undone = self.trail.split_off(mark.trail);
        for change in &undone {
            match change {
                Change::Bind(index, _) => self.variables[*index as usize].value = None,
                Change::Choose(site, _) => self.choices[site.index()] = None,
                Change::Ambiguous(_) => {}
            }
        }
        self.score = mark.score;
        undone
    }

    /// Runs `attempt` apart from the pending constraints, and undoes all that it did.
    fn trial<T>(&mut self, attempt: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.mark();
        let outer = std::mem::take(&mut self.pending);
        let result = attempt(self);
        self.pending = outer;
        self.undo(mark);
        result
    }

    /// Adds a constraint while generating.
    pub(super) fn require(&mut self, relation: Relation, left: Type, right: Type, blame: Blame) {
        self.is_poisoned |= left.has_error() || right.has_error();
        self.state(Stated::Constraint(Constraint { relation, left, right, blame }));
    }

    /// Gives up on the expression without a message, because one has been given.
    pub(super) fn poison(&mut self) {
        self.is_poisoned = true;
    }

    /// Solves everything that has been required, or reports why that cannot be done.
    pub(super) fn solve(&mut self) -> bool {
        if self.is_poisoned {
            return false;
        }
        let outcome = self.solve_with_growing_effort();
        let ambiguity = || {
            self.trail.iter().find_map(|change| match change {
                Change::Ambiguous(failure) => Some(failure.clone()),
                _ => None,
            })
        };
        let Some(failure) = outcome.err().or_else(ambiguity) else { return self.close_locals() };
        self.report(&failure);
        false
    }

    /// The solved form of `ty`; an error type, reported once, if a part of it is unknown.
    pub(super) fn solved_type(&mut self, ty: Type) -> Type {
        let resolved = self.resolve(ty);
        if !resolved.has_variable() {
            return resolved;
        }
        if !std::mem::replace(&mut self.is_poisoned, true) {
            let mut span = Span::NONE;
            self.for_each_variable(resolved, &mut |index| span = self.variables[index as usize].span);
            self.report(&Failure {
                blame: Blame::new(span, Role::Value),
                problem: Problem::Unknown,
                depth: 0,
            });
        }
        Type::error()
    }
}

//! Concurrency in one body.
//!
//! While the tree is built, only [`Marks`] are left. Once it is complete, `domains` works out where each closure
//! runs, `crossings` finds and checks the uses that suspend or reach into another actor, and `hops` writes the
//! moves between actors into the tree. A body that has nothing to do with concurrency skips all three.
//! In Swift 6, `sharing` and `sending` also check the values that pass between actors and tasks.

mod async_let;
mod crossings;
mod domains;
mod hops;
mod later_uses;
mod sending;
mod sharing;

use apus_source::Span;
use apus_types::tree::{Body, ClosureId, ExprId, ExprKind, LocalId};
use apus_types::{BodyOwner, DeclId, Isolation, Type};
use rustc_hash::{FxHashMap, FxHashSet};

use self::async_let::Promise;
use super::BodyChecker;

#[derive(Default)]
pub(super) struct Marks {
    /// Whether anything in the body is async or isolated.
    is_concurrent: bool,
    /// The expressions that an `await` covers.
    pub awaited: FxHashSet<ExprId>,
    /// Each `await` that is written, with the function that it is in.
    awaits: Vec<(ClosureId, Span)>,
    closures: FxHashMap<ClosureId, ClosureMarks>,
    /// Expressions that stand in for an actor until isolation is known.
    placeholders: FxHashMap<ExprId, Placeholder>,
    /// Locals that are marked `nonisolated(unsafe)`.
    pub unchecked: FxHashSet<LocalId>,
    /// Function values that are passed to a declaration which does not insist on `@Sendable`.
    trusted_arguments: FxHashSet<ExprId>,
    /// The variables of `async let`.
    promises: FxHashMap<LocalId, Promise>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct ClosureMarks {
    pub origin: ClosureOrigin,
    /// What its attributes say.
    pub isolation: Isolation,
    pub is_concurrent: bool,
    pub is_sendable: bool,
    /// For a conversion: the closure that it calls.
    pub converts: Option<ClosureId>,
    /// What the parameter that takes it says.
    pub is_sent: bool,
    pub inherits_context: bool,
    pub captures_self_implicitly: bool,
    pub predates_concurrency: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum ClosureOrigin {
    /// Made by the compiler, as for a function that is used as a value.
    #[default]
    Implied,
    Literal,
    Autoclosure,
    /// The value of an `async let`.
    ChildTask,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Placeholder {
    /// `#isolation`.
    Context,
    /// `#_closureIsolation`: that of the function which the same call passes.
    Closure,
}

impl Placeholder {
    pub fn named(name: &str) -> Option<Placeholder> {
        match name {
            "isolation" => Some(Placeholder::Context),
            "_closureIsolation" => Some(Placeholder::Closure),
            _ => None,
        }
    }
}

impl BodyChecker<'_, '_> {
    pub(super) fn note_use(&mut self, decl: DeclId) {
        self.marks.is_concurrent = self.marks.is_concurrent
            || self.checker.is_async(decl)
            || self.checker.isolation(decl).is_actor();
    }

    /// For a closure that is made, or a function value that is called.
    pub(super) fn note_function(&mut self, ty: Type) {
        self.marks.is_concurrent |= ty.as_function().is_some_and(|function| {
            function.is_async
                || function.isolation != Isolation::None
                || function.params.iter().any(|param| param.is_isolated)
        });
    }

    pub(super) fn closure_marks(&mut self, closure: ClosureId) -> &mut ClosureMarks {
        self.marks.closures.entry(closure).or_default()
    }

    pub(super) fn captures_self_implicitly(&self, closure: ClosureId) -> bool {
        self.marks.closures.get(&closure).is_some_and(|marks| marks.captures_self_implicitly)
    }

    /// The closure that an argument is, after its capture list.
    pub(super) fn closure_in(&self, value: ExprId) -> Option<ClosureId> {
        match self.tree.exprs[value].kind {
            ExprKind::Closure(closure) => Some(closure),
            ExprKind::Block(_, inner) | ExprKind::Some(inner) => self.closure_in(inner),
            _ => None,
        }
    }

    /// An async closure that only converts a function runs where that function does.
    pub(super) fn note_conversion(&mut self, function: ExprId, converted: ExprId) {
        let types = self.type_of(function).as_function().zip(self.type_of(converted).as_function());
        let (Some(closure), Some((from, to))) = (self.closure_in(converted), types) else { return };
        let converts = self.closure_in(function);
        let marks = self.closure_marks(closure);
        marks.converts = converts;
        if to.is_async {
            marks.isolation = from.isolation;
        }
    }

    /// Passes on to a closure literal what its parameter says about it.
    pub(super) fn note_argument(&mut self, callee: DeclId, index: usize, value: ExprId) {
        if matches!(self.tree.exprs[value].kind, ExprKind::Reinterpret(_)) && self.is_trusting(callee) {
            self.marks.trusted_arguments.insert(value);
        }
        let Some(outer) = self.closure_in(value) else { return };
        let closure = self.marks_of(outer).converts.unwrap_or(outer);
        let checker = self.checker;
        let is_marked = |name| checker.is_parameter_marked(callee, index, name);
        let is_trusting = self.is_trusting(callee);
        let marks = self.closure_marks(closure);
        marks.is_sent = is_marked("sending");
        marks.inherits_context = is_marked("_inheritActorContext");
        marks.captures_self_implicitly = is_marked("_implicitSelfCapture");
        marks.predates_concurrency = is_trusting;
    }

    /// Swift knows that what is given to `DispatchQueue.main` runs on the main actor.
    pub(super) fn note_main_queue(&mut self, receiver: ExprId, work: ExprId) {
        let ExprKind::Storage(queue) = &self.tree.exprs[receiver].kind else { return };
        let is_main_queue = self.program.decl(queue.decl).name == "main"
            && self.program.is_library(queue.decl)
            && self.program.owner(queue.decl).is_some_and(|it| self.program.decl(it).name == "DispatchQueue");
        if let Some(closure) = self.closure_in(work).filter(|_| is_main_queue) {
            self.closure_marks(closure).isolation = Isolation::GlobalActor(self.checker.main_actor());
        }
    }

    pub(super) fn placeholder(&mut self, placeholder: Placeholder, span: Span) -> ExprId {
        let expr = self.expr(ExprKind::Nil, self.checker.optional_actor(), span);
        self.marks.is_concurrent = true;
        self.marks.placeholders.insert(expr, placeholder);
        expr
    }

    /// Begins an `await` that is written.
    pub(super) fn begin_await(&mut self, span: Span) {
        if self.function().is_in_defer {
            self.error(span, "'await' cannot stand in a 'defer'");
        }
        self.marks.is_concurrent = true;
        self.marks.awaits.push((self.function().closure, span));
        self.function_mut().await_depth += 1;
    }

    pub(super) fn end_await(&mut self) {
        self.function_mut().await_depth -= 1;
    }

    /// Whether the statements of the body itself, outside its closures, may suspend.
    fn is_root_async(&self) -> bool {
        match self.owner {
            BodyOwner::Main => self.checker.is_main_async(),
            BodyOwner::Decl(decl) => self.checker.is_async(decl),
            BodyOwner::InitialValue(_) | BodyOwner::DefaultArgument(..) => false,
        }
    }

    /// Checks the finished tree, and adds its hops.
    pub(super) fn check_concurrency(&mut self) {
        self.tree.is_async = self.is_root_async();
        let checks_sendability =
            self.checker.language(self.scope).is_swift6 && !self.checker.is_synthesized(self.scope);
        let is_relevant = self.marks.is_concurrent || self.tree.is_async || checks_sendability;
        if self.has_errors || !is_relevant {
            return;
        }
        let contexts = self.find_contexts();
        let crossings = self.find_crossings(&contexts);
        for (closure, span) in std::mem::take(&mut self.marks.awaits) {
            if !self.has_errors && contexts.get(closure).is_some_and(|context| !context.is_async) {
                self.report_synchronous_context("'await'", closure, span);
            }
        }
        if checks_sendability && !self.has_errors {
            self.check_sharing(&contexts);
        }
        if checks_sendability && !self.has_errors {
            self.check_sending(&contexts);
        }
        if !self.has_errors {
            self.insert_hops(&contexts, crossings);
        }
    }

    fn marks_of(&self, closure: ClosureId) -> ClosureMarks {
        self.marks.closures.get(&closure).copied().unwrap_or_default()
    }

    fn own_receiver(&self) -> Option<LocalId> {
        self.tree.closures[Body::ROOT].receiver
    }
}

//! Finds the uses that suspend or reach into another actor, and checks that they may.

use apus_source::{Diagnostic, Span};
use apus_types::tree::{Argument, Body, ClosureId, ClosureKind, ExprId, ExprKind, LocalId, Use};
use apus_types::walk::{Node, inout_operands, is_struct_field, writes_to_receiver, written_argument};
use apus_types::{BodyOwner, DeclId, DeclKind, InitializerSource, Isolation, Reference, Type};
use rustc_hash::{FxHashMap, FxHashSet};

use super::domains::{Contexts, Domain};
use super::{ClosureOrigin, Placeholder};
use crate::body::BodyChecker;
use crate::isolation::DeclIsolation;

/// Where something must be used.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Target {
    Nonisolated,
    /// On whichever actor uses it.
    Anywhere,
    Global(Type),
    /// On the actor that is this operand.
    Instance(ExprId),
    /// On the actor in this local, which a local function captures.
    Captured(LocalId),
}

/// A use after which its function must go back to its own actor.
pub(super) struct Crossing {
    pub expr: ExprId,
    pub closure: ClosureId,
    /// Where to go first, for what does not go there itself.
    pub target: Option<Target>,
}

/// A call, or a use of storage.
#[derive(Clone, Copy)]
pub(super) struct Callee {
    pub decl: Option<DeclId>,
    pub target: Target,
    pub is_async: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Change {
    Written,
    /// Passed `inout` to this call.
    Lent(ExprId),
}

impl BodyChecker<'_, '_> {
    pub(super) fn find_crossings(&mut self, contexts: &Contexts) -> Vec<Crossing> {
        let mut crossings = Vec::new();
        for &closure in contexts.closures.keys() {
            let changes = self.changed_places(closure);
            for expr in self.exprs_in(closure) {
                let Some(callee) = self.callee(expr, contexts) else { continue };
                crossings.extend(self.check_use(
                    expr,
                    callee,
                    closure,
                    changes.get(&expr).copied(),
                    contexts,
                ));
            }
        }
        crossings
    }

    pub(super) fn exprs_in(&self, closure: ClosureId) -> Vec<ExprId> {
        let mut exprs = Vec::new();
        self.for_each_node_in(closure, &mut |node| {
            if let Node::Expr(expr) = node {
                exprs.push(expr);
            }
        });
        exprs
    }

    /// The places that a closure changes, itself or in the closures inside it.
    pub(super) fn changed_places_within(&self, closure: ClosureId) -> FxHashSet<ExprId> {
        let mut places: FxHashSet<ExprId> = self.changed_places(closure).into_keys().collect();
        for expr in self.exprs_in(closure) {
            if let ExprKind::Closure(inner) = self.tree.exprs[expr].kind {
                places.extend(self.changed_places_within(inner));
            }
        }
        places
    }

    fn changed_places(&self, closure: ClosureId) -> FxHashMap<ExprId, Change> {
        let mut pending = Vec::new();
        for expr in self.exprs_in(closure) {
            match &self.tree.exprs[expr].kind {
                &ExprKind::Assign { target, .. } => pending.push((target, Change::Written)),
                kind => pending.extend(
                    inout_operands(self.program, kind).into_iter().map(|it| (it, Change::Lent(expr))),
                ),
            }
        }
        let mut changes = FxHashMap::default();
        while let Some((place, change)) = pending.pop() {
            changes.insert(place, change);
            match &self.tree.exprs[place].kind {
                ExprKind::Tuple(parts) => pending.extend(parts.iter().map(|&part| (part, change))),
                &(ExprKind::TupleElement(base, _)
                | ExprKind::ForceUnwrap { value: base, .. }
                | ExprKind::BindOptional(base, _)) => pending.push((base, change)),
                ExprKind::Storage(used) if writes_to_receiver(self.program, used) => {
                    pending.extend(used.receiver.map(|base| (base, change)));
                }
                _ => {}
            }
        }
        changes
    }

    pub(super) fn callee(&self, expr: ExprId, contexts: &Contexts) -> Option<Callee> {
        let passed = |arguments: &[Argument], index: usize| {
            written_argument(&arguments[index]).map_or(Target::Anywhere, Target::Instance)
        };
        let declared = |decl: DeclId, receiver: Option<ExprId>, arguments: &[Argument]| {
            let target = match self.checker.isolation(decl) {
                DeclIsolation::Global(actor) => Target::Global(actor),
                DeclIsolation::Receiver => receiver.map_or(Target::Anywhere, Target::Instance),
                DeclIsolation::Parameter(index) => passed(arguments, index),
                DeclIsolation::Caller => Target::Anywhere,
                _ => Target::Nonisolated,
            };
            Callee { decl: Some(decl), target, is_async: self.checker.is_async(decl) }
        };
        Some(match &self.tree.exprs[expr].kind {
            ExprKind::Call(used) | ExprKind::Storage(used) | ExprKind::Delegate { call: used, .. } => {
                declared(used.decl, used.receiver, &used.arguments)
            }
            ExprKind::CallLocal { function, arguments, .. } => {
                let ClosureKind::LocalFunction(decl) = self.tree.closures[*function].kind else {
                    return None;
                };
                match contexts.get(*function)?.domain {
                    Domain::Global(actor) => {
                        Callee { target: Target::Global(actor), ..declared(decl, None, arguments) }
                    }
                    Domain::Instance(actor) if self.tree.locals[actor].owner != *function => {
                        Callee { target: Target::Captured(actor), ..declared(decl, None, arguments) }
                    }
                    _ => declared(decl, None, arguments),
                }
            }
            ExprKind::CallValue { callee, arguments } => {
                let function = self.type_of(*callee).as_function()?;
                let target = match (function.isolation, function.params.iter().position(|it| it.is_isolated))
                {
                    (Isolation::GlobalActor(actor), _) => Target::Global(actor),
                    (_, Some(index)) => passed(arguments, index),
                    _ => Target::Anywhere,
                };
                Callee { decl: None, target, is_async: function.is_async }
            }
            _ => return None,
        })
    }

    /// Whether code in `domain` is on the target's actor already.
    pub(super) fn is_on(&self, target: Target, domain: Domain, contexts: &Contexts) -> bool {
        match (target, domain) {
            (Target::Anywhere, _) | (Target::Nonisolated, Domain::Nonisolated) => true,
            (Target::Captured(wanted), Domain::Instance(held)) => {
                contexts.original(wanted) == contexts.original(held)
            }
            (Target::Global(wanted), Domain::Global(held)) => wanted == held,
            (Target::Instance(actor), _)
                if self.marks.placeholders.get(&actor) == Some(&Placeholder::Context) =>
            {
                true
            }
            (Target::Instance(actor), Domain::Instance(held)) => {
                self.local_in(actor).is_some_and(|local| contexts.original(local) == contexts.original(held))
            }
            (Target::Instance(actor), Domain::Nonisolated) => {
                matches!(self.tree.exprs[actor].kind, ExprKind::Nil)
            }
            (Target::Instance(actor), Domain::Global(held)) => self.is_shared_instance(actor, held),
            _ => false,
        }
    }

    /// Whether an expression is the `shared` of that global actor.
    fn is_shared_instance(&self, expr: ExprId, actor: Type) -> bool {
        match &self.tree.exprs[expr].kind {
            &(ExprKind::Some(inner) | ExprKind::Erase(inner)) => self.is_shared_instance(inner, actor),
            ExprKind::Storage(used) => {
                self.program.decl(used.decl).name == "shared"
                    && used.receiver.is_some_and(|it| self.type_of(it) == actor.metatype())
            }
            _ => false,
        }
    }

    fn check_use(
        &mut self,
        expr: ExprId,
        callee: Callee,
        closure: ClosureId,
        change: Option<Change>,
        contexts: &Contexts,
    ) -> Option<Crossing> {
        let (context, span) = (contexts.get(closure)?, self.span_of(expr));
        let is_there = self.is_on(callee.target, context.domain, contexts);
        let is_awaited = self.marks.awaited.contains(&expr);
        if callee.is_async {
            let what = self.describe_use(expr, callee);
            if !context.is_async {
                self.report_synchronous_context(&format!("{what} is async, and"), closure, span);
            } else if !is_awaited {
                self.report_missing_await(&format!("{what} is async"), span);
            }
            let comes_back =
                is_there && callee.decl.is_some_and(|decl| self.returns_where_declared(decl, callee.target));
            let target =
                Some(callee.target).filter(|_| !is_there && self.has_isolated_prologue(expr, callee));
            return (!comes_back).then_some(Crossing { expr, closure, target });
        }
        if callee.target == Target::Nonisolated || context.domain == Domain::Unmanaged {
            return None;
        }
        if let ExprKind::Storage(used) = &self.tree.exprs[expr].kind
            && !is_there
            && (self.is_open_to_all(used) || closure == Body::ROOT && self.is_private_phase(expr))
        {
            return None;
        }
        if is_there {
            if let Some(Change::Lent(call)) = change {
                self.check_lent_state(expr, callee, call, contexts);
            }
            return None;
        }
        let can_hop = context.is_async && change.is_none();
        if !(can_hop && is_awaited) && self.is_enforced(callee, closure, contexts) {
            self.report_isolated_use(expr, callee, can_hop, change.is_some());
        }
        (can_hop && is_awaited).then_some(Crossing { expr, closure, target: Some(callee.target) })
    }

    /// Default arguments and initial values belong to the callee's global actor, and run before its first hop.
    fn has_isolated_prologue(&self, call: ExprId, callee: Callee) -> bool {
        let (ExprKind::Call(used), Target::Global(_)) = (&self.tree.exprs[call].kind, callee.target) else {
            return false;
        };
        self.program.decl(used.decl).initializer().is_some()
            || used.arguments.iter().any(|argument| matches!(argument, Argument::Default))
    }

    /// False where another body may run in its place, or it does not keep to one actor.
    fn returns_where_declared(&self, decl: DeclId, target: Target) -> bool {
        !self.program.is_requirement(decl)
            && !self.program.is_overridable(decl)
            && self.program.decl(decl).initializer().is_none()
            && !self.program.decl(decl).is_local
            && (target != Target::Anywhere || self.checker.isolation(decl) == DeclIsolation::Caller)
            && !self.checker.has_attribute(decl, "_unsafeInheritExecutor")
    }

    /// Whether isolated storage can be read from any domain, since it cannot change under its reader.
    fn is_open_to_all(&self, used: &Use) -> bool {
        let decl = self.program.decl(used.decl);
        let Some(storage) = decl.storage().filter(|it| it.is_stored && !it.is_lazy) else { return false };
        let is_in_value = !decl.is_static
            && self.program.owner(used.decl).is_some_and(|it| !self.program.decl(it).is_class());
        let is_fixed = is_in_value && storage.reference == Reference::Strong
            || storage.is_let && !self.is_lazy_constant(used.decl);
        is_fixed
            && !(self.checker.language(self.scope).is_swift6 && self.checker.has_unsendable_value(used.decl))
    }

    /// Its first use runs its initial value, which belongs to the actor.
    fn is_lazy_constant(&self, id: DeclId) -> bool {
        let decl = self.program.decl(id);
        decl.storage().is_some_and(|it| it.is_let && !it.is_top_level)
            && (decl.is_static || decl.parent.is_none())
    }

    /// Whether it is a stored property of the `self` of an initializer or `deinit`, which nothing else has.
    pub(super) fn is_private_phase(&self, expr: ExprId) -> bool {
        let (ExprKind::Storage(used), BodyOwner::Decl(owner)) = (&self.tree.exprs[expr].kind, self.owner)
        else {
            return false;
        };
        matches!(self.program.decl(owner).kind, DeclKind::Initializer(_) | DeclKind::Deinitializer)
            && self.program.decl(used.decl).storage().is_some_and(|it| it.is_stored)
            && used.receiver.is_some_and(|receiver| self.is_own_receiver(receiver))
    }

    pub(super) fn is_own_receiver(&self, expr: ExprId) -> bool {
        self.local_in(expr).is_some_and(|local| Some(local) == self.own_receiver())
    }

    /// Another task could use the actor's state while the call that holds it is suspended.
    fn check_lent_state(&mut self, place: ExprId, state: Callee, call: ExprId, contexts: &Contexts) {
        let suspends = self.callee(call, contexts).is_some_and(|callee| callee.is_async);
        let is_in_value = matches!(&self.tree.exprs[place].kind, ExprKind::Storage(used) if is_struct_field(self.program, used));
        if suspends
            && !is_in_value
            && state.target != Target::Anywhere
            && self.is_enforced(state, Body::ROOT, contexts)
        {
            let message = format!(
                "{} belongs to {}, so an async call cannot take it 'inout'",
                self.describe_use(place, state),
                self.describe_target(state.target)
            );
            self.report(Diagnostic::error(self.span_of(place), message).with_help("work on a local copy"));
        }
    }

    /// False where Swift accepts a synchronous use from outside, with a warning at most.
    fn is_enforced(&self, callee: Callee, closure: ClosureId, contexts: &Contexts) -> bool {
        if self.checker.is_synthesized(self.scope) {
            return false;
        }
        let is_swift6 = self.checker.language(self.scope).is_swift6;
        let mut enclosing = std::iter::successors(Some(closure), |&it| contexts.get(it)?.parent);
        let is_old_closure =
            enclosing.any(|it| self.marks_of(it).predates_concurrency && contexts.closures[&it].is_sendable);
        let is_implied = closure != Body::ROOT
            && !matches!(self.tree.closures[closure].kind, ClosureKind::LocalFunction(_))
            && self.marks_of(closure).origin == ClosureOrigin::Implied;
        let is_global = matches!(callee.target, Target::Global(_));
        let Some(id) = callee.decl else { return is_swift6 || !is_implied };
        let decl = self.program.decl(id);
        if decl.initializer().is_some_and(|it| it.source == InitializerSource::Memberwise) {
            let language = self.checker.language(self.scope);
            return !language.checks_completely
                && self.program.owner(id).is_some_and(|it| self.program.decl(it).is_class());
        }
        let is_at_either_end = closure == Body::ROOT
            && matches!(self.owner, BodyOwner::Decl(owner) if self.is_actor_initializer(owner) || matches!(self.program.decl(owner).kind, DeclKind::Deinitializer))
            && matches!(callee.target, Target::Instance(actor) if self.is_own_receiver(actor));
        let was_accepted = self.checker.is_main_variable(id) && self.checker.written_isolation(id).is_none()
            || self.is_lazy_constant(id)
            || is_at_either_end
            || is_implied && is_global;
        !is_old_closure && !self.checker.predates_concurrency(id) && (is_swift6 || !was_accepted)
    }

    pub(super) fn describe_use(&self, expr: ExprId, callee: Callee) -> String {
        match (callee.decl, &self.tree.exprs[expr].kind) {
            (Some(decl), _) => format!("'{}'", self.program.full_name(decl)),
            (None, &ExprKind::CallValue { callee, .. })
                if let ExprKind::Local(local) = self.tree.exprs[callee].kind
                    && self.tree.locals[local].name != "_" =>
            {
                format!("'{}'", self.tree.locals[local].name)
            }
            (None, _) => "this function".to_owned(),
        }
    }

    pub(super) fn describe_target(&self, target: Target) -> String {
        match target {
            Target::Global(actor) => format!("'{}'", self.program.describe(actor)),
            Target::Instance(actor) => format!("the actor '{}'", self.program.describe(self.type_of(actor))),
            Target::Captured(actor) => {
                format!("the actor '{}'", self.program.describe(self.tree.locals[actor].ty))
            }
            Target::Nonisolated | Target::Anywhere => "nonisolated code".to_owned(),
        }
    }

    fn report_isolated_use(&mut self, expr: ExprId, callee: Callee, can_hop: bool, is_changed: bool) {
        let span = self.span_of(expr);
        let fact =
            format!("{} belongs to {}", self.describe_use(expr, callee), self.describe_target(callee.target));
        if can_hop {
            return self.report_missing_await(&fact, span);
        }
        let (consequence, help) = match is_changed {
            true => (
                "only code on that actor can change it",
                "change it in a function that is isolated to the actor",
            ),
            false => (
                "synchronous code outside that actor cannot use it",
                "await it in an async function or a 'Task', or isolate this code to the actor",
            ),
        };
        self.report(Diagnostic::error(span, format!("{fact}, so {consequence}")).with_help(help));
    }

    pub(super) fn report_missing_await(&mut self, fact: &str, span: Span) {
        let message = format!("{fact}, so this use may suspend, but it is not marked");
        self.report(Diagnostic::error(span, message).with_help("write 'await' before it"));
    }

    pub(super) fn report_synchronous_context(&mut self, subject: &str, closure: ClosureId, span: Span) {
        let (place, help) = match (self.marks_of(closure).origin, self.owner, closure) {
            (ClosureOrigin::Autoclosure, ..) => {
                ("an autoclosure that is not async", "compute the value first, in a statement of its own")
            }
            (_, BodyOwner::InitialValue(_) | BodyOwner::DefaultArgument(..), Body::ROOT) => {
                ("an initial or default value", "compute the value in an async function")
            }
            _ => ("a function that is not async", "declare the function 'async', or start a 'Task'"),
        };
        self.report(Diagnostic::error(span, format!("{subject} cannot be used in {place}")).with_help(help));
    }
}

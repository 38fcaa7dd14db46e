//! Works out, from the outside in, where the code of each closure runs.

use apus_types::tree::{
    Body, ClosureId, ClosureKind, ExprId, ExprKind, LocalId, LocalKind, PatternKind, Stmt, StmtKind,
};
use apus_types::walk::{Node, for_each_node};
use apus_types::{BodyOwner, DeclId, FunctionType, Isolation, Reference, Type};
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::ClosureOrigin;
use crate::body::BodyChecker;
use crate::isolation::DeclIsolation;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Domain {
    Nonisolated,
    Global(Type),
    /// The actor, perhaps optional, in this local.
    Instance(LocalId),
    /// Whichever actor made the call. The local keeps it.
    Caller(LocalId),
    /// Runs wherever it finds itself, as a function that is marked `@_unsafeInheritExecutor` does.
    Unmanaged,
}

#[derive(Clone, Copy)]
pub(super) struct Context {
    pub domain: Domain,
    pub is_async: bool,
    pub parent: Option<ClosureId>,
    pub is_sendable: bool,
}

#[derive(Default)]
pub(super) struct Contexts {
    /// The closures that the finished tree has, outer ones first.
    pub closures: IndexMap<ClosureId, Context>,
    /// For the `self` of a capture list, the local that it copies.
    aliases: FxHashMap<LocalId, LocalId>,
}

impl Contexts {
    pub fn get(&self, closure: ClosureId) -> Option<Context> {
        self.closures.get(&closure).copied()
    }

    pub fn original(&self, local: LocalId) -> LocalId {
        self.aliases.get(&local).copied().unwrap_or(local)
    }
}

impl BodyChecker<'_, '_> {
    pub(super) fn find_contexts(&mut self) -> Contexts {
        let mut contexts = Contexts::default();
        let root = Context {
            domain: self.root_domain(),
            is_async: self.tree.is_async,
            parent: None,
            is_sendable: false,
        };
        contexts.closures.insert(Body::ROOT, root);
        let mut next = 0;
        while let Some((&parent, &around)) = contexts.closures.get_index(next) {
            for (closure, function) in self.nested_closures(parent, &mut contexts) {
                let context = self.closure_context(closure, function, around, &mut contexts);
                contexts.closures.entry(closure).or_insert(Context { parent: Some(parent), ..context });
            }
            next += 1;
        }
        contexts
    }

    pub(super) fn for_each_node_in<'t>(&'t self, closure: ClosureId, visit: &mut dyn FnMut(Node<'t>)) {
        for stmt in &self.tree.closures[closure].block {
            for_each_node(&self.tree, Node::Stmt(stmt), visit);
        }
    }

    /// Those written directly in `closure`, with the types of the ones that are values.
    fn nested_closures(
        &self,
        closure: ClosureId,
        contexts: &mut Contexts,
    ) -> Vec<(ClosureId, Option<&'static FunctionType>)> {
        let mut nested = Vec::new();
        self.for_each_node_in(closure, &mut |node| match node {
            Node::Expr(expr) => match self.tree.exprs[expr].kind {
                ExprKind::Closure(inner) => nested.push((inner, self.type_of(expr).as_function())),
                ExprKind::Expansion { element, .. } => nested.push((element, None)),
                _ => {}
            },
            Node::Stmt(&Stmt { kind: StmtKind::LocalFunction(inner), .. }) => nested.push((inner, None)),
            Node::Stmt(stmt) => self.note_alias(stmt, contexts),
            Node::Pattern(_) => {}
        });
        nested
    }

    /// `[self]` keeps the isolation of `self`, and so does a receiver that the compiler sets aside.
    fn note_alias(&self, stmt: &Stmt, contexts: &mut Contexts) {
        if let StmtKind::Let { pattern, value: Some(value) } = stmt.kind
            && let PatternKind::Bind(alias) = self.tree.patterns[pattern].kind
            && let Some(source) = self.local_in(value)
        {
            let local = &self.tree.locals[alias];
            let is_copy = local.name == "_" || local.name == self.tree.locals[source].name;
            if is_copy && local.kind == LocalKind::Let && local.reference != Reference::Weak {
                contexts.aliases.insert(alias, contexts.original(source));
            }
        }
    }

    /// The local that an expression only converts.
    pub(super) fn local_in(&self, expr: ExprId) -> Option<LocalId> {
        match self.tree.exprs[expr].kind {
            ExprKind::Local(local) => Some(local),
            ExprKind::Reinterpret(inner)
            | ExprKind::Erase(inner)
            | ExprKind::Some(inner)
            | ExprKind::OptionalChain(inner, _)
            | ExprKind::BindOptional(inner, _)
            | ExprKind::ForceUnwrap { value: inner, .. } => self.local_in(inner),
            _ => None,
        }
    }

    fn root_domain(&mut self) -> Domain {
        match self.owner {
            BodyOwner::Main if self.checker.is_main_isolated(self.scope) => {
                Domain::Global(self.checker.main_actor())
            }
            BodyOwner::Main => Domain::Nonisolated,
            BodyOwner::Decl(decl) if self.checker.has_attribute(decl, "_unsafeInheritExecutor") => {
                Domain::Unmanaged
            }
            BodyOwner::Decl(decl) if self.is_actor_initializer(decl) && self.tree.is_async => {
                self.own_receiver().map_or(Domain::Nonisolated, Domain::Instance)
            }
            BodyOwner::Decl(decl) | BodyOwner::InitialValue(decl) => self.declared_domain(decl, Body::ROOT),
            BodyOwner::DefaultArgument(decl, _) => {
                self.checker.isolation(decl).global_actor().map_or(Domain::Nonisolated, Domain::Global)
            }
        }
    }

    pub(super) fn is_actor_initializer(&self, decl: DeclId) -> bool {
        self.program.decl(decl).initializer().is_some()
            && self.program.owner(decl).is_some_and(|owner| self.checker.is_actor(owner))
            && self.checker.written_isolation(decl).is_none()
    }

    fn declared_domain(&mut self, decl: DeclId, closure: ClosureId) -> Domain {
        let instance = |local: Option<LocalId>| local.map_or(Domain::Nonisolated, Domain::Instance);
        let params = &self.tree.closures[closure].params;
        match self.checker.isolation(decl) {
            DeclIsolation::Global(actor) => Domain::Global(actor),
            DeclIsolation::Receiver => instance(self.own_receiver()),
            DeclIsolation::Parameter(index) => {
                // A setter takes its new value before the indices.
                let before = params.len() - self.program.decl(self.storage_or_self(decl)).labels.len();
                instance(params.get(before + index).copied())
            }
            DeclIsolation::Caller if self.checker.is_async(decl) => self.caller_domain(closure),
            _ => Domain::Nonisolated,
        }
    }

    fn storage_or_self(&self, decl: DeclId) -> DeclId {
        let parent = self.program.decl(decl).parent.filter(|_| self.checker.accessor_syntax(decl).is_some());
        parent.unwrap_or(decl)
    }

    fn caller_domain(&mut self, closure: ClosureId) -> Domain {
        let (ty, span) = (self.checker.optional_actor(), self.tree.closures[closure].span);
        Domain::Caller(self.inside(closure, |body| body.temporary(ty, LocalKind::Let, span)))
    }

    fn closure_context(
        &mut self,
        closure: ClosureId,
        function: Option<&FunctionType>,
        around: Context,
        contexts: &mut Contexts,
    ) -> Context {
        let Some(function) = function else { return self.local_function_context(closure, around, contexts) };
        let marks = self.marks_of(closure);
        let is_sendable = marks.is_sendable || function.is_sendable;
        let is_concurrent = is_sendable || marks.is_sent || marks.origin == ClosureOrigin::ChildTask;
        let isolated_param = function.params.iter().position(|param| param.is_isolated);
        let domain = match (marks.isolation, function.isolation, isolated_param) {
            (Isolation::GlobalActor(actor), ..) | (_, Isolation::GlobalActor(actor), _) => {
                Domain::Global(actor)
            }
            (_, _, Some(index)) => Domain::Instance(self.tree.closures[closure].params[index]),
            _ if marks.origin == ClosureOrigin::Implied
                && self.only_forwards(closure, function, contexts) =>
            {
                Domain::Unmanaged
            }
            _ if marks.is_concurrent => Domain::Nonisolated,
            _ => match !is_concurrent || marks.inherits_context {
                true => self.inherited_domain(closure, around.domain, contexts),
                false => Domain::Nonisolated,
            },
        };
        let follows_caller =
            function.is_async && function.isolation == Isolation::Caller && !marks.is_concurrent;
        let domain = match domain {
            Domain::Nonisolated if follows_caller => self.caller_domain(closure),
            other => other,
        };
        Context { domain, is_async: function.is_async, is_sendable, ..around }
    }

    /// Whether a closure that the compiler made calls an async function which finds its own actor.
    fn only_forwards(&self, closure: ClosureId, function: &FunctionType, contexts: &Contexts) -> bool {
        let stays = |decl: DeclId| self.checker.isolation(decl) == DeclIsolation::Caller;
        let mut callees = self.exprs_in(closure).into_iter().filter_map(|expr| self.callee(expr, contexts));
        function.is_async
            && callees.any(|it| {
                it.is_async && (function.isolation == Isolation::Caller || !it.decl.is_some_and(stays))
            })
    }

    fn local_function_context(
        &mut self,
        closure: ClosureId,
        around: Context,
        contexts: &mut Contexts,
    ) -> Context {
        let decl = match self.tree.closures[closure].kind {
            // The pattern of a `repeat` is a part of the function around it.
            ClosureKind::LocalFunction(decl) if self.checker.item(decl).is_some() => decl,
            _ => return Context { is_sendable: false, ..around },
        };
        let is_sendable = self.checker.has_attribute(decl, "Sendable");
        let inherits = !is_sendable && self.checker.written_isolation(decl).is_none();
        let domain = match inherits.then(|| self.inherited_domain(closure, around.domain, contexts)) {
            None | Some(Domain::Nonisolated) => self.declared_domain(decl, closure),
            Some(inherited) => inherited,
        };
        Context { domain, is_async: self.checker.is_async(decl), is_sendable, ..around }
    }

    /// A closure stays on an actor instance only if it captures that instance.
    fn inherited_domain(&self, closure: ClosureId, around: Domain, contexts: &mut Contexts) -> Domain {
        match around {
            Domain::Global(_) => around,
            Domain::Instance(actor) => {
                let actor = contexts.original(actor);
                let is_actor = |&local: &LocalId| contexts.original(local) == actor;
                self.captures(closure)
                    .into_iter()
                    .map(|it| it.0)
                    .find(is_actor)
                    .map_or(Domain::Nonisolated, Domain::Instance)
            }
            Domain::Nonisolated | Domain::Caller(_) | Domain::Unmanaged => Domain::Nonisolated,
        }
    }

    /// Each use of an outer local in a closure, in those inside it, and in the local functions that it calls.
    pub(super) fn captures(&self, closure: ClosureId) -> Vec<(LocalId, ExprId)> {
        let (mut entered, mut pending, mut uses) =
            (FxHashSet::from_iter([closure]), vec![closure], Vec::new());
        while let Some(next) = pending.pop() {
            self.for_each_node_in(next, &mut |node| {
                let Node::Expr(expr) = node else { return };
                match self.tree.exprs[expr].kind {
                    ExprKind::Local(local) => uses.push((local, expr)),
                    ExprKind::Closure(inner)
                    | ExprKind::Expansion { element: inner, .. }
                    | ExprKind::CallLocal { function: inner, .. } => {
                        pending.extend(entered.insert(inner).then_some(inner));
                    }
                    _ => {}
                }
            });
        }
        uses.retain(|&(local, _)| !entered.contains(&self.tree.locals[local].owner));
        uses
    }
}

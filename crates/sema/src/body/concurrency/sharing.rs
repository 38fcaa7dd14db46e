//! In Swift 6, what is shared between tasks must be `Sendable`: what a `@Sendable` closure captures, what comes
//! out of an actor, and the arguments that a generic function asks that of.

use apus_source::{Diagnostic, Span};
use apus_types::tree::{Body, ClosureId, ClosureKind, ExprId, ExprKind, LocalId, LocalKind, StmtKind, Use};
use apus_types::walk::{Node, for_each_node};
use apus_types::{BodyOwner, DeclId, Isolation, Reference};

use super::ClosureOrigin;
use super::crossings::Target;
use super::domains::{Contexts, Domain};
use crate::body::BodyChecker;
use crate::isolation::DeclIsolation;

impl BodyChecker<'_, '_> {
    pub(super) fn check_sharing(&mut self, contexts: &Contexts) {
        self.check_actor_initializer();
        for (&closure, context) in &contexts.closures {
            if context.is_sendable && !matches!(context.domain, Domain::Global(_)) {
                self.check_sendable_captures(closure);
            }
            for expr in self.exprs_in(closure) {
                match self.tree.exprs[expr].kind.clone() {
                    ExprKind::Reinterpret(function) => self.check_conversion(function, expr, context.domain),
                    ExprKind::Call(used) => self.check_generic_arguments(&used, closure, self.span_of(expr)),
                    _ => {}
                }
                self.check_isolated_result(expr, closure, contexts);
            }
        }
    }

    /// The innermost declaration around a closure, whose generic parameters its types may mention.
    pub(super) fn environment_of(&self, closure: ClosureId) -> Option<DeclId> {
        let mut enclosing = std::iter::successors(Some(closure), |it| self.parents.get(it).copied());
        enclosing.find_map(|it| self.declaration_of(it)).or(self.owner.environment())
    }

    pub(super) fn declaration_of(&self, closure: ClosureId) -> Option<DeclId> {
        match (self.tree.closures[closure].kind, self.owner) {
            (ClosureKind::LocalFunction(decl), _) | (ClosureKind::Root, BodyOwner::Decl(decl)) => Some(decl),
            _ => None,
        }
    }

    /// The declaration that a local is a parameter of, with its position.
    pub(super) fn declared_parameter(&self, local: LocalId) -> Option<(DeclId, usize)> {
        let owner = self.tree.locals[local].owner;
        let position = self.tree.closures[owner].params.iter().position(|&it| it == local);
        self.declaration_of(owner).zip(position)
    }

    pub(super) fn is_unsendable_local(&self, id: LocalId) -> bool {
        let local = &self.tree.locals[id];
        let environment = self.environment_of(local.owner);
        match self.declared_parameter(id) {
            _ if self.marks.unchecked.contains(&id) || local.name == "_" => false,
            Some(_) => self.checker.is_written_unsendable(local.ty, environment),
            None => self.checker.is_unsendable(local.ty, environment),
        }
    }

    /// Once a synchronous initializer has given `self` to a closure, the actor's state is no longer its alone.
    fn check_actor_initializer(&mut self) {
        if self.tree.is_async
            || !matches!(self.owner, BodyOwner::Decl(decl) if self.is_actor_initializer(decl))
        {
            return;
        }
        let (mut is_shared, mut late) = (false, None);
        for stmt in &self.tree.closures[Body::ROOT].block {
            let mut exprs = Vec::new();
            for_each_node(&self.tree, Node::Stmt(stmt), &mut |node| {
                if let Node::Expr(expr) = node {
                    exprs.push(expr);
                }
            });
            let is_variable = |&&expr: &&ExprId| {
                matches!(&self.tree.exprs[expr].kind, ExprKind::Storage(used) if self.is_private_phase(expr)
                    && self.checker.isolation(used.decl) == DeclIsolation::Receiver
                    && self.program.decl(used.decl).storage().is_some_and(|it| !it.is_let))
            };
            late = late.or(exprs.iter().find(is_variable).filter(|_| is_shared).copied());
            let shares_self = |&expr: &ExprId| {
                matches!(self.tree.exprs[expr].kind, ExprKind::Closure(closure)
                    if self.captures(closure).iter().any(|&(local, _)| Some(local) == self.own_receiver()))
            };
            is_shared |= matches!(stmt.kind, StmtKind::Expr(_) | StmtKind::Let { .. })
                && exprs.iter().any(shares_self);
        }
        if let Some(expr) = late {
            let message =
                "a closure has captured 'self', so this initializer can no longer use the actor's variables";
            self.report(
                Diagnostic::error(self.span_of(expr), message)
                    .with_help("set them before making the closure"),
            );
        }
    }

    fn check_sendable_captures(&mut self, closure: ClosureId) {
        let marks = self.marks_of(closure);
        let is_written = marks.origin == ClosureOrigin::Literal || self.declaration_of(closure).is_some();
        if !is_written || marks.predates_concurrency || marks.inherits_context {
            return;
        }
        for (id, mention) in self.captures(closure) {
            let local = &self.tree.locals[id];
            let is_variable =
                local.kind != LocalKind::Let && local.reference == Reference::Strong && local.name != "_";
            let reason = if is_variable && !self.marks.unchecked.contains(&id) {
                "it is a variable".to_owned()
            } else if self.is_unsendable_local(id) {
                format!("'{}' is not 'Sendable'", self.program.describe(local.ty))
            } else {
                continue;
            };
            let message = format!("a '@Sendable' closure cannot capture '{}': {reason}", local.name);
            self.error(self.span_of(mention), message);
        }
    }

    /// A parameter's function type cannot gain `@Sendable`, nor lose its actor away from that actor.
    fn check_conversion(&mut self, function: ExprId, converted: ExprId, domain: Domain) {
        let ExprKind::Local(local) = self.tree.exprs[function].kind else { return };
        let types = self.type_of(function).as_function().zip(self.type_of(converted).as_function());
        let Some((from, to)) = types.filter(|_| self.declared_parameter(local).is_some()) else { return };
        let name = self.tree.locals[local].name;
        let message = match (from.isolation, to.isolation) {
            _ if self.marks.trusted_arguments.contains(&converted) => return,
            (Isolation::GlobalActor(actor), Isolation::None)
                if !to.is_async && domain != Domain::Global(actor) =>
            {
                format!(
                    "'{name}' belongs to '{}', and this conversion would lose that",
                    self.program.describe(actor)
                )
            }
            (Isolation::None, Isolation::None) if to.is_sendable && !from.is_sendable => {
                format!("a '@Sendable' function is needed here, and '{name}' is not one")
            }
            _ => return,
        };
        self.error(self.span_of(converted), message);
    }

    fn check_generic_arguments(&mut self, used: &Use, closure: ClosureId, span: Span) {
        if used.generic_args.is_empty() || self.is_trusting(used.decl) {
            return;
        }
        let environment = self.environment_of(closure);
        for &subject in self.checker.sendable_subjects(used.decl) {
            let argument = self.program.substitute(subject, &used.generic_args, environment);
            if self.checker.is_unsendable(argument, environment) {
                let (name, ty) = (self.program.full_name(used.decl), self.program.describe(argument));
                return self.error(span, format!("'{name}' needs a 'Sendable' type, and '{ty}' is not one"));
            }
        }
    }

    /// Whether a declaration takes what is not `Sendable` with a warning at most.
    pub(super) fn is_trusting(&self, decl: DeclId) -> bool {
        let module = self.program.module(self.program.decl(decl).module);
        let is_older_library = module.is_library && module.name != "Swift" && module.name != "Dispatch";
        is_older_library || self.checker.predates_concurrency(decl)
    }

    fn check_isolated_result(&mut self, expr: ExprId, closure: ClosureId, contexts: &Contexts) {
        let Some(callee) = self.callee(expr, contexts) else { return };
        let Some(decl) = callee.decl.filter(|&decl| !self.is_trusting(decl)) else { return };
        let leaves_actor = matches!(callee.target, Target::Global(_) | Target::Instance(_))
            && self.marks.awaited.contains(&expr)
            && !self.is_on(callee.target, contexts.closures[&closure].domain, contexts);
        let ty = self.type_of(expr);
        if leaves_actor
            && !(closure == Body::ROOT && self.is_private_phase(expr))
            && !self.checker.has_sending_result(decl)
            && self.checker.is_unsendable(ty, self.environment_of(closure))
        {
            let message = format!(
                "the value of {} cannot leave {}, since '{}' is not 'Sendable'",
                self.describe_use(expr, callee),
                self.describe_target(callee.target),
                self.program.describe(ty)
            );
            self.report(Diagnostic::error(self.span_of(expr), message));
        }
    }
}

//! In Swift 6, a value that is not `Sendable` may go to another actor or task only if the sender gives it up.
//!
//! Swift decides this by tracking regions of values. This finds just the clear failures: the value belongs to
//! the caller or to an actor, or the local that holds it is used again.

use apus_source::{Diagnostic, Span};
use apus_types::tree::{
    Argument, ClosureId, ExprId, ExprKind, LocalId, LocalKind, PatternKind, Stmt, StmtKind,
};
use apus_types::walk::Node;
use apus_types::{BodyOwner, DeclId};

use super::ClosureOrigin;
use super::crossings::{Callee, Target};
use super::domains::{Contexts, Domain};
use super::later_uses::Wanted;
use crate::body::BodyChecker;
use crate::isolation::DeclIsolation;

/// Why a value cannot be given up.
enum Obstacle {
    /// Its caller, an actor or an enclosing function still has it.
    Held,
    UsedAgain(Span),
}

impl BodyChecker<'_, '_> {
    pub(super) fn check_sending(&mut self, contexts: &Contexts) {
        for &closure in contexts.closures.keys() {
            for expr in self.exprs_in(closure) {
                if let ExprKind::Closure(inner) = self.tree.exprs[expr].kind {
                    self.check_sent_captures(expr, inner, closure, contexts);
                }
                for operand in self.sent_operands(expr, closure, contexts) {
                    if let Some(obstacle) = self.operand_obstacle(operand, expr, closure, contexts) {
                        self.report_send(operand, self.span_of(operand), obstacle);
                    }
                }
            }
        }
        if let BodyOwner::Decl(decl) = self.owner
            && self.checker.has_sending_result(decl)
        {
            self.check_sent_results(contexts);
        }
    }

    fn check_sent_results(&mut self, contexts: &Contexts) {
        let (root, mut results) = (apus_types::tree::Body::ROOT, Vec::new());
        self.for_each_node_in(root, &mut |node| {
            if let Node::Stmt(&Stmt { kind: StmtKind::Return(Some(value)), .. }) = node {
                results.push(value);
            }
        });
        for value in results {
            if self.is_unsendable_value(value, root) && self.is_held(value, root, contexts) {
                self.report_send(value, self.span_of(value), Obstacle::Held);
            }
        }
    }

    /// The operands of a call that are not `Sendable` and go to another actor or task.
    fn sent_operands(&self, call: ExprId, closure: ClosureId, contexts: &Contexts) -> Vec<ExprId> {
        let (ExprKind::Call(used), Some(callee)) = (&self.tree.exprs[call].kind, self.callee(call, contexts))
        else {
            return Vec::new();
        };
        let crosses = self.crosses(call, used.decl, callee, closure, contexts);
        let arguments = used.arguments.iter().enumerate().filter_map(|(index, argument)| match *argument {
            Argument::Value(value)
                if crosses || self.checker.is_parameter_marked(used.decl, index, "sending") =>
            {
                Some(value)
            }
            _ => None,
        });
        let receiver = used.receiver.filter(|_| crosses && !self.mutates_receiver(call));
        receiver.into_iter().chain(arguments).filter(|&it| self.is_unsendable_value(it, closure)).collect()
    }

    fn mutates_receiver(&self, call: ExprId) -> bool {
        !apus_types::walk::inout_operands(self.program, &self.tree.exprs[call].kind).is_empty()
    }

    fn crosses(
        &self,
        call: ExprId,
        decl: DeclId,
        callee: Callee,
        closure: ClosureId,
        contexts: &Contexts,
    ) -> bool {
        let domain = contexts.closures[&closure].domain;
        if self.program.is_library(decl) || self.checker.predates_concurrency(decl) {
            return false;
        }
        match callee.target {
            _ if self.is_actor_initializer(decl) => true,
            Target::Nonisolated => {
                callee.is_async && matches!(domain, Domain::Global(_) | Domain::Instance(_))
            }
            target => self.marks.awaited.contains(&call) && !self.is_on(target, domain, contexts),
        }
    }

    fn is_unsendable_value(&self, value: ExprId, closure: ClosureId) -> bool {
        match (self.local_in(value), &self.tree.exprs[value].kind) {
            (Some(local), _) => self.is_unsendable_local(local),
            (None, &(ExprKind::Erase(inner) | ExprKind::Some(inner) | ExprKind::Reinterpret(inner))) => {
                self.is_unsendable_value(inner, closure)
            }
            _ => self.checker.is_unsendable(self.type_of(value), self.environment_of(closure)),
        }
    }

    fn operand_obstacle(
        &self,
        value: ExprId,
        call: ExprId,
        closure: ClosureId,
        contexts: &Contexts,
    ) -> Option<Obstacle> {
        let ExprKind::Call(used) = &self.tree.exprs[call].kind else { return None };
        if self.is_held(value, closure, contexts) {
            return Some(Obstacle::Held);
        }
        // A nonisolated function has nowhere to keep what it is lent, so that comes back.
        let position = used.arguments.iter().position(|it| matches!(*it, Argument::Value(it) if it == value));
        let stays = self.checker.isolation(used.decl).is_actor()
            || self.is_actor_initializer(used.decl)
            || position.is_some_and(|index| self.checker.is_parameter_marked(used.decl, index, "sending"));
        let local = self.local_in(value).filter(|_| stays)?;
        self.later_use(closure, call, local, Wanted::Value).map(Obstacle::UsedAgain)
    }

    /// Whether an unsendable value is certain to be within the reach of something that outlives this use.
    fn is_held(&self, value: ExprId, closure: ClosureId, contexts: &Contexts) -> bool {
        match &self.tree.exprs[value].kind {
            &ExprKind::Local(local) => self.is_held_local(local, closure, contexts),
            &(ExprKind::Erase(inner)
            | ExprKind::Some(inner)
            | ExprKind::Reinterpret(inner)
            | ExprKind::BindOptional(inner, _)
            | ExprKind::ForceUnwrap { value: inner, .. }) => self.is_held(inner, closure, contexts),
            ExprKind::Storage(used)
                if self.program.decl(used.decl).storage().is_some_and(|it| it.is_stored) =>
            {
                match self.checker.isolation(used.decl) {
                    DeclIsolation::Unsafe => false,
                    // What comes out of another actor is reported as that.
                    isolation if isolation.is_actor() => self.callee(value, contexts).is_some_and(|it| {
                        self.is_on(it.target, contexts.closures[&closure].domain, contexts)
                    }),
                    _ => used.receiver.is_some_and(|base| {
                        self.is_unsendable_value(base, closure) && self.is_held(base, closure, contexts)
                    }),
                }
            }
            _ => false,
        }
    }

    fn is_held_local(&self, id: LocalId, closure: ClosureId, contexts: &Contexts) -> bool {
        let local = &self.tree.locals[id];
        if local.owner != closure {
            return self.may_run_again(closure, contexts);
        }
        if let Some((decl, index)) = self.declared_parameter(id) {
            return local.kind == LocalKind::Let && !self.checker.is_parameter_marked(decl, index, "sending");
        }
        if Some(id) == self.own_receiver() {
            return self
                .declaration_of(closure)
                .is_some_and(|it| self.program.decl(it).initializer().is_none());
        }
        let value = self.first_value(id).filter(|_| local.kind == LocalKind::Let);
        value.is_some_and(|value| {
            self.is_unsendable_value(value, closure) && self.is_held(value, closure, contexts)
        })
    }

    /// Whether it is an ordinary closure, which shares what it captures with the code around it.
    fn may_run_again(&self, closure: ClosureId, contexts: &Contexts) -> bool {
        let (marks, context) = (self.marks_of(closure), contexts.closures[&closure]);
        marks.origin == ClosureOrigin::Literal && !marks.is_sent && !context.is_sendable
    }

    fn first_value(&self, local: LocalId) -> Option<ExprId> {
        let mut found = None;
        self.for_each_node_in(self.tree.locals[local].owner, &mut |node| {
            if let Node::Stmt(&Stmt { kind: StmtKind::Let { pattern, value }, .. }) = node
                && matches!(self.tree.patterns[pattern].kind, PatternKind::Bind(bound) if bound == local)
            {
                found = value;
            }
        });
        found
    }

    /// A closure that runs in another task, or on another actor, takes what it captures there.
    fn check_sent_captures(&mut self, made: ExprId, inner: ClosureId, outer: ClosureId, contexts: &Contexts) {
        let (marks, here, there) =
            (self.marks_of(inner), contexts.closures[&outer], contexts.closures[&inner]);
        let is_new_task = marks.is_sent && there.domain == Domain::Nonisolated && !there.is_sendable;
        let changes_actor = matches!(there.domain, Domain::Global(_)) && here.domain == Domain::Nonisolated;
        let is_child = marks.origin == ClosureOrigin::ChildTask && here.domain == Domain::Nonisolated;
        let is_literal = marks.origin == ClosureOrigin::Literal && !marks.predates_concurrency;
        if !(is_child || is_literal && (is_new_task || changes_actor)) {
            return;
        }
        let changes = self.changed_places_within(inner);
        for (local, mention) in self.captures(inner) {
            let is_variable =
                self.tree.locals[local].kind == LocalKind::Var && !self.marks.unchecked.contains(&local);
            let is_changed = is_variable && is_new_task && changes.contains(&mention);
            let is_shared = is_changed || self.is_unsendable_local(local);
            let is_held = match is_changed {
                true => self.tree.locals[local].owner != outer && self.may_run_again(outer, contexts),
                false => is_shared && self.is_held_local(local, outer, contexts),
            };
            let wanted = match (is_changed, is_shared) {
                _ if is_child => None,
                (true, _) => Some(Wanted::Variable),
                (false, true) => Some(Wanted::Value),
                (false, false) => (is_variable && is_new_task).then_some(Wanted::Change),
            };
            let used_again = || self.later_use(outer, made, local, wanted?).map(Obstacle::UsedAgain);
            if let Some(obstacle) = is_held.then_some(Obstacle::Held).or_else(used_again) {
                let span = if is_new_task { self.span_of(made) } else { self.span_of(mention) };
                return self.report_send(mention, span, obstacle);
            }
        }
    }

    fn report_send(&mut self, value: ExprId, span: Span, obstacle: Obstacle) {
        let subject = match (self.local_in(value), &self.tree.exprs[value].kind) {
            (Some(local), _) => format!("'{}'", self.tree.locals[local].name),
            (None, ExprKind::Storage(used)) => format!("'{}'", self.program.decl(used.decl).name),
            _ => "this value".to_owned(),
        };
        let error = |reason: &str| {
            Diagnostic::error(
                span,
                format!("{subject} is not safe to share, and it goes to another task or actor here {reason}"),
            )
        };
        self.report(match obstacle {
            Obstacle::Held => {
                error("while other code still has it").with_help("make its type 'Sendable', or pass a copy")
            }
            Obstacle::UsedAgain(again) => {
                error("while it is still in use").with_note(again, "it is used again here")
            }
        });
    }
}

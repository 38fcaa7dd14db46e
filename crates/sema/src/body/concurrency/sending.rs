//! In Swift 6, a value that is not `Sendable` may go to another actor or task only if the sender gives it up.
//!
//! Swift decides this by tracking regions of values. This finds just the clear failures: the value belongs to
//! the caller or to an actor, or the local that holds it is used again.

use apus_source::{Diagnostic, Span};
use apus_types::tree::{
    Argument, Body, ClosureId, Condition, ExprId, ExprKind, LocalId, LocalKind, PatternId, PatternKind, Stmt,
    StmtKind,
};
use apus_types::walk::{Node, for_each_node, inout_operands};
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
        let (root, mut results) = (Body::ROOT, Vec::new());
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
        let (ExprKind::Call(used) | ExprKind::Storage(used), Some(callee)) =
            (&self.tree.exprs[call].kind, self.callee(call, contexts))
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
        !inout_operands(self.program, &self.tree.exprs[call].kind).is_empty()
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
            // A read leaves nothing behind.
            _ if self.program.decl(decl).storage().is_some() => false,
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
        let (ExprKind::Call(used) | ExprKind::Storage(used)) = &self.tree.exprs[call].kind else {
            return None;
        };
        if self.is_held(value, closure, contexts) {
            return Some(Obstacle::Held);
        }
        // A nonisolated function has nowhere to keep what it is lent, so that comes back.
        let position = used.arguments.iter().position(|it| matches!(*it, Argument::Value(it) if it == value));
        let stays = self.checker.isolation(used.decl).is_actor()
            || self.is_actor_initializer(used.decl)
            || position.is_some_and(|index| self.checker.is_parameter_marked(used.decl, index, "sending"));
        let local = self.local_in(value).filter(|_| stays)?;
        self.use_after(closure, call, local).map(Obstacle::UsedAgain)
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
            ExprKind::Storage(used) | ExprKind::Call(used) => {
                let is_on = |it: Callee| self.is_on(it.target, contexts.closures[&closure].domain, contexts);
                let is_fresh = self.checker.has_sending_result(used.decl)
                    || self.program.decl(used.decl).initializer().is_some();
                match self.checker.isolation(used.decl) {
                    DeclIsolation::Unsafe => false,
                    _ if is_fresh => false,
                    // What comes out of another actor is reported as that.
                    DeclIsolation::Receiver | DeclIsolation::Global(_) => {
                        self.callee(value, contexts).is_some_and(is_on)
                    }
                    _ => used.receiver.is_some_and(|base| self.is_held_source(base, closure, contexts)),
                }
            }
            _ => false,
        }
    }

    /// Whether what is taken from a value is held. The iterator of a `for` loop stands for its sequence.
    fn is_held_source(&self, value: ExprId, closure: ClosureId, contexts: &Contexts) -> bool {
        match self.tree.exprs[value].kind {
            ExprKind::Local(local)
                if self.tree.locals[local].name == "_" && self.tree.locals[local].owner == closure =>
            {
                self.first_value(local).is_some_and(|source| self.is_held(source, closure, contexts))
            }
            _ => self.is_unsendable_value(value, closure) && self.is_held(value, closure, contexts),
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

    /// The value that a local is bound to, or to a part of.
    fn first_value(&self, local: LocalId) -> Option<ExprId> {
        let mut found = None;
        let mut consider = |pattern: PatternId, value: ExprId| {
            for_each_node(&self.tree, Node::Pattern(pattern), &mut |node| {
                if matches!(node, Node::Pattern(it) if matches!(self.tree.patterns[it].kind, PatternKind::Bind(bound) if bound == local))
                {
                    found = Some(value);
                }
            });
        };
        self.for_each_node_in(self.tree.locals[local].owner, &mut |node| match node {
            Node::Stmt(&Stmt { kind: StmtKind::Let { pattern, value: Some(value) }, .. }) => {
                consider(pattern, value)
            }
            Node::Stmt(Stmt {
                kind:
                    StmtKind::If { conditions, .. }
                    | StmtKind::Guard { conditions, .. }
                    | StmtKind::While { conditions, .. },
                ..
            }) => {
                for condition in conditions {
                    if let &Condition::Case { pattern, value } = condition {
                        consider(pattern, value);
                    }
                }
            }
            _ => {}
        });
        found
    }

    /// A use after `start` of a local's value, through the local or through a constant that is a copy of it.
    fn use_after(&self, closure: ClosureId, start: ExprId, local: LocalId) -> Option<Span> {
        let is_constant = |it: LocalId| self.tree.locals[it].kind == LocalKind::Let;
        let mut names = vec![local];
        self.for_each_node_in(closure, &mut |node| {
            if let Node::Stmt(&Stmt { kind: StmtKind::Let { pattern, value: Some(value) }, .. }) = node
                && let PatternKind::Bind(copy) = self.tree.patterns[pattern].kind
                && let Some(source) = self.local_in(value)
                && is_constant(copy)
                && is_constant(source)
                && self.is_unsendable_local(copy)
                && self.is_unsendable_local(source)
            {
                names.extend((source == local).then_some(copy).or((copy == local).then_some(source)));
            }
        });
        names.into_iter().find_map(|name| self.later_use(closure, start, name, Wanted::Value))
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
            let owner = self.tree.locals[local].owner;
            let is_held = match is_variable && is_new_task && owner != outer {
                true => self.may_run_again(outer, contexts) && (is_shared || self.is_ever_changed(local)),
                false => self.is_unsendable_local(local) && self.is_held_local(local, outer, contexts),
            };
            let used_again = || match (is_changed, is_shared) {
                _ if is_child => None,
                (true, _) => self.later_use(outer, made, local, Wanted::Variable),
                (false, true) => self.use_after(outer, made, local),
                _ if is_variable && is_new_task => self.later_use(outer, made, local, Wanted::Change),
                _ => None,
            };
            if let Some(obstacle) =
                is_held.then_some(Obstacle::Held).or_else(|| used_again().map(Obstacle::UsedAgain))
            {
                let span = if is_new_task { self.span_of(made) } else { self.span_of(mention) };
                return self.report_send(mention, span, obstacle);
            }
        }
    }

    fn is_ever_changed(&self, local: LocalId) -> bool {
        let changes = self.changed_places_within(self.tree.locals[local].owner);
        changes
            .into_iter()
            .any(|place| matches!(self.tree.exprs[place].kind, ExprKind::Local(it) if it == local))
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

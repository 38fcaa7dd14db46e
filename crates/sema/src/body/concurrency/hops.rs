//! Writes the moves between actors into the tree.
//!
//! An async function goes to its own actor when it starts, and again after each call that may have left it.
//! Something synchronous on another actor is used by going there, once its operands are evaluated.

use apus_source::Span;
use apus_types::tree::{Argument, Block, Body, ClosureId, ClosureKind, ExprId, ExprKind};
use apus_types::walk::{Node, for_each_node, inout_operands, written_argument};
use apus_types::{BodyOwner, DeclId, Isolation, Type};
use rustc_hash::FxHashSet;

use super::Placeholder;
use super::crossings::{Crossing, Target};
use super::domains::{Contexts, Domain};
use crate::body::BodyChecker;

impl BodyChecker<'_, '_> {
    pub(super) fn insert_hops(&mut self, contexts: &Contexts, crossings: Vec<Crossing>) {
        let start = self.start_of_isolation(contexts);
        let mut early = FxHashSet::default();
        for stmt in &self.tree.closures[Body::ROOT].block[..start] {
            for_each_node(&self.tree, Node::Stmt(stmt), &mut |node| {
                if let Node::Expr(expr) = node {
                    early.insert(expr);
                }
            });
        }
        let domain_at = |expr: ExprId, closure: ClosureId| match early.contains(&expr) {
            true => Domain::Nonisolated,
            false => contexts.closures[&closure].domain,
        };
        for &closure in contexts.closures.keys() {
            for expr in self.exprs_in(closure) {
                self.inside(closure, |body| body.fill_placeholders(expr, domain_at(expr, closure), contexts));
            }
        }
        // An operand is rewritten before the use that has it.
        for Crossing { expr, closure, target } in crossings.into_iter().rev() {
            self.inside(closure, |body| body.cross(expr, target, domain_at(expr, closure)));
        }
        for (&closure, context) in contexts.closures.iter().filter(|(_, context)| context.is_async) {
            let span = self.tree.closures[closure].span;
            let entry = self.inside(closure, |body| body.enter_domain(context.domain, span));
            let position = if closure == Body::ROOT { start } else { 0 };
            self.tree.closures[closure].block.splice(position..position, entry);
        }
    }

    /// How many statements of an actor's async initializer run before `self` is complete.
    fn start_of_isolation(&self, contexts: &Contexts) -> usize {
        let (BodyOwner::Decl(decl), Domain::Instance(_)) =
            (self.owner, contexts.closures[&Body::ROOT].domain)
        else {
            return 0;
        };
        let Some(actor) = self.program.owner(decl).filter(|_| self.is_actor_initializer(decl)) else {
            return 0;
        };
        let needs_value = |&it: &DeclId| {
            self.program.decl(it).storage().is_some_and(|it| !it.has_initial_value && !it.is_lazy)
        };
        let mut missing: FxHashSet<DeclId> = self
            .program
            .stored_properties(actor)
            .iter()
            .copied()
            .filter(needs_value)
            .map(|it| self.checker.wrapped_property(it))
            .collect();
        let mut start = 0;
        for (position, stmt) in self.tree.closures[Body::ROOT].block.iter().enumerate() {
            for_each_node(&self.tree, Node::Stmt(stmt), &mut |node| {
                let Node::Expr(expr) = node else { return };
                let initializes = match &self.tree.exprs[expr].kind {
                    ExprKind::Storage(used) => {
                        used.receiver.is_some_and(|it| self.is_own_receiver(it)) && missing.remove(&used.decl)
                    }
                    kind => matches!(kind, ExprKind::Delegate { .. }),
                };
                if initializes {
                    start = position + 1;
                }
            });
        }
        start
    }

    fn enter_domain(&mut self, domain: Domain, span: Span) -> Block {
        let span = Span { end: span.start, ..span };
        let Domain::Caller(caller) = domain else { return self.hop(domain, span) };
        if !self.exprs_in(self.function().closure).into_iter().any(|expr| self.local_in(expr) == Some(caller))
        {
            return Block::new();
        }
        let current = self.call_library("_currentActor", &[], Vec::new(), span);
        vec![self.declare(caller, Some(current))]
    }

    fn hop(&mut self, domain: Domain, span: Span) -> Block {
        let call = match domain {
            Domain::Unmanaged => return Block::new(),
            Domain::Nonisolated => self.call_library("_leaveActor", &[], Vec::new(), span),
            Domain::Global(actor) => {
                let metatype = self.expr(ExprKind::Metatype, actor.metatype(), span);
                self.call_library("_hopToGlobalActor", &[actor], vec![Argument::Value(metatype)], span)
            }
            Domain::Instance(actor) | Domain::Caller(actor) => {
                let actor = self.read(actor, span);
                self.hop_to_instance(actor)
            }
        };
        vec![self.evaluate(call)]
    }

    fn hop_to_instance(&mut self, actor: ExprId) -> ExprId {
        let (ty, span) = (self.type_of(actor), self.span_of(actor));
        match self.program.is_class(ty) || ty.is_abstract() {
            true => self.call_library("_hopToActor", &[ty], vec![Argument::Value(actor)], span),
            false => self.call_library("_hopToOptionalActor", &[], vec![Argument::Value(actor)], span),
        }
    }

    /// Puts, in the place of a use, the same use followed by a hop back to `home`.
    fn cross(&mut self, expr: ExprId, target: Option<Target>, home: Domain) {
        let span = self.span_of(expr);
        let afterwards = match home {
            Domain::Nonisolated => {
                let call = self.call_library("_leaveCalleesActor", &[], Vec::new(), span);
                vec![self.evaluate(call)]
            }
            _ => self.hop(home, span),
        };
        if afterwards.is_empty() {
            return;
        }
        let used = self.tree.exprs.push(self.tree.exprs[expr].clone());
        let mut block = Block::new();
        if let Some(target) = target {
            let actor = self.evaluate_operands(used, target, &mut block);
            match (target, actor) {
                (Target::Global(actor), _) => block.extend(self.hop(Domain::Global(actor), span)),
                (Target::Captured(actor), _) => block.extend(self.hop(Domain::Instance(actor), span)),
                (_, Some(actor)) => {
                    let call = self.hop_to_instance(actor);
                    block.push(self.evaluate(call));
                }
                _ => {}
            }
        }
        let value = self.after(block, used);
        self.tree.exprs[expr].kind = ExprKind::Finally(value, afterwards);
    }

    /// Moves the evaluation of a use's operands into `block`. Gives the one that is the target's actor.
    fn evaluate_operands(&mut self, used: ExprId, target: Target, block: &mut Block) -> Option<ExprId> {
        let mut kind = self.tree.exprs[used].kind.clone();
        let lent = inout_operands(self.program, &kind);
        let (first, arguments) = match &mut kind {
            ExprKind::Call(used) | ExprKind::Storage(used) | ExprKind::Delegate { call: used, .. } => {
                (used.receiver.as_mut(), &mut used.arguments)
            }
            ExprKind::CallValue { callee, arguments } => (Some(callee), arguments),
            ExprKind::CallLocal { arguments, .. } => (None, arguments),
            _ => return None,
        };
        let values = arguments.iter_mut().filter_map(|argument| match argument {
            Argument::Value(value) => Some(value),
            _ => None,
        });
        let mut actor = None;
        for operand in first.into_iter().chain(values).filter(|operand| !lent.contains(operand)) {
            let is_actor = target == Target::Instance(*operand);
            *operand = self.evaluate_operand(*operand, block);
            actor = actor.or(is_actor.then_some(*operand));
        }
        self.tree.exprs[used].kind = kind;
        actor
    }

    /// What cannot be kept in a local, and runs no code, stays where it is.
    fn evaluate_operand(&mut self, operand: ExprId, block: &mut Block) -> ExprId {
        let is_copyable = self.program.is_copyable(self.type_of(operand), self.environment());
        match self.tree.exprs[operand].kind.clone() {
            ExprKind::Block(prologue, value) => {
                block.extend(prologue);
                self.evaluate_operand(value, block)
            }
            ExprKind::Closure(closure) if self.tree.closures[closure].kind == ClosureKind::NonEscaping => {
                operand
            }
            ExprKind::Reinterpret(inner)
                if self.local_in(inner).is_some_and(|it| self.non_escaping.contains(&it)) =>
            {
                operand
            }
            ExprKind::Local(_) | ExprKind::Storage(_) if !is_copyable => operand,
            _ => self.stable(operand, block),
        }
    }

    fn fill_placeholders(&mut self, expr: ExprId, domain: Domain, contexts: &Contexts) {
        let arguments: Vec<ExprId> = match &self.tree.exprs[expr].kind {
            ExprKind::Call(used) | ExprKind::Delegate { call: used, .. } => {
                used.arguments.iter().filter_map(written_argument).collect()
            }
            _ => Vec::new(),
        };
        if self.marks.placeholders.get(&expr) == Some(&Placeholder::Context) {
            self.replace_by_actor(expr, domain);
        }
        let is_about_closure = |it: &&ExprId| self.marks.placeholders.get(it) == Some(&Placeholder::Closure);
        if let Some(&placeholder) = arguments.iter().find(is_about_closure)
            && let Some(&function) = arguments.iter().find(|&&it| self.type_of(it).as_function().is_some())
        {
            let own = self.closure_in(function).and_then(|closure| contexts.get(closure)).map(|it| it.domain);
            let domain = match (own, self.unconverted_type(function).as_function().map(|it| it.isolation)) {
                (Some(Domain::Instance(_)), _) => domain,
                (Some(Domain::Global(actor)), _) | (_, Some(Isolation::GlobalActor(actor))) => {
                    Domain::Global(actor)
                }
                _ => Domain::Nonisolated,
            };
            self.replace_by_actor(placeholder, domain);
        }
    }

    fn unconverted_type(&self, value: ExprId) -> Type {
        match self.tree.exprs[value].kind {
            ExprKind::Reinterpret(inner) => self.unconverted_type(inner),
            _ => self.type_of(value),
        }
    }

    fn replace_by_actor(&mut self, placeholder: ExprId, domain: Domain) {
        let (ty, span) = (self.type_of(placeholder), self.span_of(placeholder));
        let actor = match domain {
            Domain::Nonisolated => return,
            Domain::Unmanaged => self.call_library("_currentActor", &[], Vec::new(), span),
            Domain::Instance(actor) | Domain::Caller(actor) => self.read(actor, span),
            Domain::Global(actor) => {
                let metatype = self.expr(ExprKind::Metatype, actor.metatype(), span);
                self.call_requirement("GlobalActor", "shared", metatype, &[])
            }
        };
        let actor = self.coerce(actor, ty);
        self.tree.exprs[placeholder].kind = self.tree.exprs[actor].kind.clone();
    }
}

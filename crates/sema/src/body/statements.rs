//! Blocks, conditions, branches and jumps.

use apus_source::{Name, Span};
use apus_syntax::{self as syntax, ConditionKind, Ident, ItemKind, Node};
use apus_types::tree::{
    Argument, Block, Case, ClosureId, ClosureKind, Condition, ExprKind, Label, Stmt, StmtKind,
};
use apus_types::{AccessorKind, BodyOwner, DeclId, DeclKind, Type};

use super::BodyChecker;
use super::mutability::Change;
use super::patterns::Binder;
use super::results::{Destination, mentioned_names};
use super::scope::Binding;
use super::solver::{Role, Solver};
use crate::BodySyntax;

#[derive(Clone, Copy)]
pub(super) struct JumpTarget {
    name: Option<Name>,
    label: Label,
    kind: JumpKind,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum JumpKind {
    Loop,
    Switch,
    /// An `if` or `do`, which only a `break` with its name leaves.
    Named,
    /// A `do` that a `continue` with its name starts again.
    Restartable,
}

impl BodyChecker<'_, '_> {
    pub(super) fn check_block(&mut self, statements: &[syntax::StmtId]) -> Block {
        self.in_new_scope(|body| {
            body.check_statements(statements, |body, statement, block| {
                body.check_statement(statement, None, block)
            })
        })
    }

    /// Declares and checks the local functions among `statements`, and leaves the rest to `check`.
    pub(super) fn check_statements(
        &mut self,
        statements: &[syntax::StmtId],
        mut check: impl FnMut(&mut Self, syntax::StmtId, &mut Block),
    ) -> Block {
        let mut functions = self.declare_local_items(statements).into_iter();
        let mut block = Block::new();
        let mut postponed = Vec::new();
        for (position, &statement) in statements.iter().enumerate() {
            let syntax::Stmt { kind, span } = &self.syntax()[statement];
            if let syntax::StmtKind::Item(item) = *kind
                && matches!(self.syntax()[item].kind, ItemKind::Function(_))
                && let Some((decl, closure)) = functions.next()
            {
                block.push(Stmt { kind: StmtKind::LocalFunction(closure), span: *span });
                match self.uses_later_variable(statement, &statements[position + 1..]) {
                    true => postponed.push((decl, closure)),
                    false => self.check_local_function(decl, closure),
                }
            } else {
                check(self, statement, &mut block);
            }
        }
        postponed.into_iter().for_each(|(decl, closure)| self.check_local_function(decl, closure));
        block
    }

    /// Functions and types at the top level belong to the module, and its variables are globals.
    pub(super) fn check_top_level(&mut self, statements: &[syntax::StmtId]) -> Block {
        let mut block = Block::new();
        for &statement in statements {
            let syntax::Stmt { kind, span } = &self.syntax()[statement];
            match kind {
                syntax::StmtKind::Item(item) => self.check_top_level_variables(*item, &mut block),
                syntax::StmtKind::Guard { conditions, otherwise } => {
                    block.push(Stmt { kind: self.check_guard(conditions, otherwise, true), span: *span })
                }
                _ => self.check_statement(statement, None, &mut block),
            }
        }
        block
    }

    /// Brings the functions and types of a block into scope, before any of its statements.
    fn declare_local_items(&mut self, statements: &[syntax::StmtId]) -> Vec<(DeclId, ClosureId)> {
        let syntax = self.syntax();
        let item = |&statement: &syntax::StmtId| match syntax[statement].kind {
            syntax::StmtKind::Item(item)
                if matches!(
                    syntax[item].kind,
                    ItemKind::Function(_) | ItemKind::Nominal(_) | ItemKind::TypeAlias { .. }
                ) =>
            {
                Some(item)
            }
            _ => None,
        };
        let items: Vec<syntax::ItemId> = statements.iter().filter_map(item).collect();
        if items.is_empty() {
            return Vec::new();
        }
        let (scope, decls) = self.checker.declare_locals(self.scope, &items);
        self.scope = scope;
        let mut functions = Vec::new();
        for (decl, item) in decls.into_iter().zip(items) {
            let declaration = self.program.decl(decl);
            if matches!(declaration.kind, DeclKind::Function) {
                let closure =
                    self.declared_closure(decl, ClosureKind::LocalFunction(decl), syntax[item].span);
                self.local_functions.insert(decl, closure);
                self.add_binding(declaration.name, declaration.span, Binding::Function(decl));
                functions.push((decl, closure));
            }
        }
        functions
    }

    fn uses_later_variable(&self, function: syntax::StmtId, later: &[syntax::StmtId]) -> bool {
        let syntax = self.syntax();
        let mentioned = mentioned_names(syntax, Node::Stmt(function));
        later.iter().any(|&statement| match syntax[statement].kind {
            syntax::StmtKind::Item(item) if let ItemKind::Variable { bindings, .. } = &syntax[item].kind => {
                let mut names = bindings.iter().flat_map(|binding| syntax.bindings(binding.pattern));
                names.any(|(_, ident)| {
                    mentioned.contains(&ident.name) && self.lookup_local(ident.name, ident.span).is_empty()
                })
            }
            _ => false,
        })
    }

    fn check_local_function(&mut self, decl: DeclId, closure: ClosureId) {
        let BodySyntax::Block { scope, statements, .. } = self.checker.body_syntax(BodyOwner::Decl(decl))
        else {
            return self.has_errors = true;
        };
        self.around_functions.insert(decl, self.locals.clone());
        let outer = std::mem::replace(&mut self.scope, scope);
        self.check_declared_body(decl, closure, statements);
        self.scope = outer;
    }

    fn check_statement(&mut self, statement: syntax::StmtId, name: Option<Name>, block: &mut Block) {
        let syntax::Stmt { kind, span } = &self.syntax()[statement];
        let span = *span;
        let kind = match kind {
            syntax::StmtKind::Expr(expr) => StmtKind::Expr(self.check_expr(*expr)),
            syntax::StmtKind::Item(item) => return self.check_local_item(*item, block),
            syntax::StmtKind::Return(value) => return self.check_return(*value, span, block),
            syntax::StmtKind::Throw(error) => return block.push(self.check_throw(*error, span)),
            syntax::StmtKind::Labeled { label, statement } => {
                return self.check_statement(*statement, Some(label.name), block);
            }
            syntax::StmtKind::Break(target) => {
                return block.extend(
                    self.jump_target(*target, false, span).map(|it| Stmt { kind: StmtKind::Break(it), span }),
                );
            }
            syntax::StmtKind::Continue(target) => {
                return block.extend(
                    self.jump_target(*target, true, span)
                        .map(|label| Stmt { kind: StmtKind::Continue(label), span }),
                );
            }
            syntax::StmtKind::Fallthrough
                if self.function().jumps.iter().any(|jump| jump.kind == JumpKind::Switch) =>
            {
                StmtKind::Fallthrough
            }
            syntax::StmtKind::Fallthrough => {
                return self.error(span, "'fallthrough' is only for use in a 'switch'");
            }
            syntax::StmtKind::Discard(_) => StmtKind::DiscardSelf,
            syntax::StmtKind::Yield(value) => return self.check_yield(*value, span, block),
            syntax::StmtKind::Defer(deferred) => StmtKind::Defer(self.check_defer(deferred)),
            syntax::StmtKind::If { conditions, then, otherwise } => {
                self.check_if(name, conditions, then, otherwise.as_ref(), None)
            }
            syntax::StmtKind::Guard { conditions, otherwise } => {
                self.check_guard(conditions, otherwise, false)
            }
            syntax::StmtKind::Switch { subject, cases } => self.check_switch(name, *subject, cases, None),
            syntax::StmtKind::While { conditions, body } => self.check_while(name, conditions, body),
            syntax::StmtKind::Repeat { body, condition } => self.check_repeat(name, body, *condition),
            syntax::StmtKind::For(for_loop)
                if matches!(self.syntax()[for_loop.sequence].kind, syntax::ExprKind::PackExpansion(_)) =>
            {
                self.check_pack_loop(name, for_loop, span)
            }
            syntax::StmtKind::For(for_loop) => {
                self.check_for(name, for_loop, span, |body| body.check_block(&for_loop.body.statements))
            }
            syntax::StmtKind::Do { throws, body, catches }
                if name.is_some_and(|name| self.is_continued(statement, name)) =>
            {
                self.jumpable(name, JumpKind::Restartable, |checker, label| {
                    let always = checker.bool_literal(true, checker.program.bool_type(), span);
                    let steps = [checker.check_do(None, *throws, body, catches), StmtKind::Break(label)];
                    StmtKind::While {
                        label,
                        conditions: vec![Condition::Bool(always)],
                        body: steps.map(|kind| Stmt { kind, span }).into(),
                    }
                })
            }
            syntax::StmtKind::Do { throws, body, catches } => {
                self.jumpable(name, JumpKind::Named, |checker, label| {
                    checker.check_do(name.and(Some(label)), *throws, body, catches)
                })
            }
        };
        block.push(Stmt { kind, span });
    }

    fn is_continued(&self, statement: syntax::StmtId, name: Name) -> bool {
        let mut found = false;
        self.syntax().walk(Node::Stmt(statement), |node| {
            let Node::Stmt(inner) = node else { return false };
            found |= matches!(self.syntax()[inner].kind, syntax::StmtKind::Continue(Some(label)) if label.name == name);
            true
        });
        found
    }

    /// Checks a statement that `break` or `continue` may name.
    pub(super) fn jumpable<T>(
        &mut self,
        name: Option<Name>,
        kind: JumpKind,
        check: impl FnOnce(&mut Self, Label) -> T,
    ) -> T {
        let label = self.new_label();
        self.function_mut().jumps.push(JumpTarget { name, label, kind });
        let result = self.in_new_scope(|body| check(body, label));
        self.function_mut().jumps.pop();
        result
    }

    fn jump_target(&mut self, name: Option<Ident>, is_continue: bool, span: Span) -> Option<Label> {
        let is_meant = |jump: &&JumpTarget| match name {
            Some(name) => jump.name == Some(name.name),
            None => jump.kind == JumpKind::Loop || (jump.kind == JumpKind::Switch && !is_continue),
        };
        let found = self
            .function()
            .jumps
            .iter()
            .rfind(is_meant)
            .filter(|jump| !is_continue || matches!(jump.kind, JumpKind::Loop | JumpKind::Restartable))
            .map(|jump| jump.label);
        if found.is_none() {
            let message = match (name, is_continue) {
                (Some(name), _) => format!(
                    "no enclosing {} is named '{}'",
                    if is_continue { "loop" } else { "statement" },
                    name.name
                ),
                (None, true) => "'continue' is only for use in a loop".to_owned(),
                (None, false) => "'break' is only for use in a loop or a 'switch'".to_owned(),
            };
            self.error(span, message);
        }
        found
    }

    /// Nothing jumps, returns or throws out of it.
    fn check_defer(&mut self, deferred: &syntax::Block) -> Block {
        let closure = self.function().closure;
        let throws = self.tree.closures[closure].throws.take();
        let function = self.function_mut();
        let outer = (
            std::mem::take(&mut function.jumps),
            std::mem::take(&mut function.handlers),
            std::mem::replace(&mut function.is_in_defer, true),
        );
        let block = self.check_block(&deferred.statements);
        let function = self.function_mut();
        (function.jumps, function.handlers, function.is_in_defer) = outer;
        self.tree.closures[closure].throws = throws;
        block
    }

    fn check_yield(&mut self, value: syntax::ExprId, span: Span, block: &mut Block) {
        let accessor = self.environment().map(|decl| (&self.program.decl(decl).kind, decl));
        let yielded = match (accessor, &self.syntax()[value].kind) {
            (Some((DeclKind::Accessor(AccessorKind::Read), decl)), _) => {
                Argument::Value(self.check_expr_as(value, self.program.callable(decl).result, Role::Return))
            }
            (Some((DeclKind::Accessor(AccessorKind::Modify), decl)), &syntax::ExprKind::InOut(place)) => {
                let place = self.check_expr_as(place, self.program.callable(decl).result, Role::Return);
                self.require_mutable(place, Change::Modify);
                Argument::Inout(place)
            }
            _ => {
                return self
                    .error(span, "'yield' takes a value in '_read', and a place after '&' in '_modify'");
            }
        };
        block.push(Stmt { kind: StmtKind::Yield(yielded), span });
    }

    pub(super) fn check_if(
        &mut self,
        name: Option<Name>,
        conditions: &[syntax::Condition],
        then: &syntax::Block,
        otherwise: Option<&syntax::Else>,
        destination: Option<Destination>,
    ) -> StmtKind {
        self.jumpable(name, JumpKind::Named, |body, label| {
            let (conditions, then) = body.in_new_scope(|body| {
                (body.check_conditions(conditions, false), body.check_branch(then, destination))
            });
            let mut rest = Block::new();
            match (otherwise, destination) {
                (Some(syntax::Else::Block(block)), _) => rest = body.check_branch(block, destination),
                (Some(syntax::Else::If(next)), Some(destination)) => {
                    body.check_value_statement(*next, destination, &mut rest)
                }
                (Some(syntax::Else::If(next)), None) => body.check_statement(*next, None, &mut rest),
                (None, _) => {}
            }
            StmtKind::If { label: name.and(Some(label)), conditions, then, otherwise: rest }
        })
    }

    fn check_guard(
        &mut self,
        conditions: &[syntax::Condition],
        otherwise: &syntax::Block,
        is_top_level: bool,
    ) -> StmtKind {
        let otherwise = self.check_block(&otherwise.statements);
        let conditions = self.check_conditions(conditions, is_top_level);
        self.locals = self.locals.nested();
        StmtKind::Guard { conditions, otherwise }
    }

    pub(super) fn check_condition(&mut self, value: syntax::ExprId) -> Condition {
        Condition::Bool(self.check_expr_as(value, self.program.bool_type(), Role::Condition))
    }

    /// What they bind stays in scope.
    pub(super) fn check_conditions(
        &mut self,
        conditions: &[syntax::Condition],
        binds_globals: bool,
    ) -> Vec<Condition> {
        let check = |condition: &syntax::Condition| {
            let binder = if binds_globals { Binder::guarded_globals() } else { Binder::default() };
            match condition.kind {
                ConditionKind::Bool(value) => self.check_condition(value),
                ConditionKind::Availability(holds) => Condition::Bool(self.expr(
                    ExprKind::Bool(holds),
                    self.program.bool_type(),
                    condition.span,
                )),
                ConditionKind::Case { pattern, ty, value } => {
                    let (value, ty) = self.check_annotated(value, ty);
                    self.locals = self.locals.nested();
                    Condition::Case { pattern: self.bind_pattern(pattern, ty, binder), value }
                }
                ConditionKind::OptionalBinding { pattern, ty, value } => {
                    let mut solver = Solver::new(self);
                    let node = match ty.map(|written| solver.written_type(written)) {
                        Some(wrapped) => {
                            solver.generate_as(value, solver.program.optional(wrapped), Role::Initializer)
                        }
                        None => solver.generate(value),
                    };
                    solver.wrapped_type_of(&node);
                    let value = solver.finish(&node);
                    let optional = self.type_of(value);
                    self.locals = self.locals.nested();
                    let payload = self.bind_pattern(
                        pattern,
                        self.program.wrapped_type(optional).unwrap_or(Type::error()),
                        binder,
                    );
                    Condition::Case {
                        pattern: self.optional_pattern(Some(payload), optional, condition.span),
                        value,
                    }
                }
            }
        };
        conditions.iter().map(check).collect()
    }

    pub(super) fn check_switch(
        &mut self,
        name: Option<Name>,
        subject: syntax::ExprId,
        cases: &[syntax::SwitchCase],
        destination: Option<Destination>,
    ) -> StmtKind {
        let subject = self.check_expr(subject);
        if let Some(&last) = cases.last().and_then(|case| case.body.statements.last())
            && matches!(self.syntax()[last].kind, syntax::StmtKind::Fallthrough)
        {
            self.error(self.syntax()[last].span, "there is no case after this 'fallthrough'");
        }
        self.jumpable(name, JumpKind::Switch, |body, label| {
            let ty = body.type_of(subject);
            let cases = cases
                .iter()
                .map(|case| {
                    body.check_case(&case.labels, ty, case.span, |body| {
                        body.check_branch(&case.body, destination)
                    })
                })
                .collect();
            StmtKind::Switch { label, subject, cases }
        })
    }

    /// A case of a `switch`, or a `catch` clause.
    pub(super) fn check_case(
        &mut self,
        labels: &[syntax::CaseLabel],
        subject: Type,
        span: Span,
        check_body: impl FnOnce(&mut Self) -> Block,
    ) -> Case {
        let outer = self.locals.clone();
        self.in_new_scope(|body| {
            let mut binder = Binder::default();
            let mut alternatives = Vec::new();
            for label in labels {
                let pattern = body.with_locals(outer.clone(), |body| {
                    body.check_pattern(label.pattern, subject, &mut binder)
                });
                if alternatives.is_empty() {
                    body.declare_bindings(&binder);
                }
                body.end_alternative(&mut binder, body.syntax()[label.pattern].span);
                alternatives.push((
                    pattern,
                    label
                        .guard
                        .map(|guard| body.check_expr_as(guard, body.program.bool_type(), Role::Condition)),
                ));
            }
            Case { alternatives, body: check_body(body), span }
        })
    }
}

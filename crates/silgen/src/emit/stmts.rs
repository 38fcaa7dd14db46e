//! Statements.

use apus_source::Diagnostic;
use apus_types::Type;
use apus_types::tree::{Argument, Case, Condition, ExprId, Label, Stmt, StmtKind};

use super::Emitter;
use super::names::Visibility;
use super::places::Intent;
use super::scopes::Cleanup;
use super::tracked::Root;
use crate::checks::initialization::Requirement;
use crate::facts::Effects;

impl<'a> Emitter<'a> {
    pub(super) fn block_in_scope(&mut self, block: &'a [Stmt]) {
        self.scoped(|this| this.statements(block));
    }

    /// Stops at the first one that cannot be reached.
    pub(super) fn statements(&mut self, block: &'a [Stmt]) {
        for (position, stmt) in block.iter().enumerate() {
            if !self.is_reachable() {
                return self.warn_of_dead_code(block[..position].last(), &block[position..]);
            }
            let outer = std::mem::replace(&mut self.visibility, Visibility::of_statement(stmt, block));
            self.at(stmt.span, |this| this.statement(stmt));
            self.visibility = outer;
        }
    }

    /// Only after a jump or a call that never returns, since other dead code is usually meant.
    fn warn_of_dead_code(&self, last_live: Option<&Stmt>, rest: &[Stmt]) {
        use StmtKind::{Break, Continue, Expr, FailInitializer, Fallthrough, Return, Throw};
        let has_jumped = last_live.is_some_and(|stmt| {
            matches!(
                stmt.kind,
                Break(_) | Continue(_) | Expr(_) | FailInitializer | Fallthrough | Return(_) | Throw(_)
            )
        });
        // What the checker adds has the span of the statement or function that it belongs to.
        let is_written = |stmt: &&Stmt| {
            !matches!(stmt.kind, StmtKind::LocalFunction(_))
                && last_live.is_some_and(|live| stmt.span.start >= live.span.end)
        };
        if let Some(dead) = rest.iter().find(is_written).filter(|_| has_jumped && !self.function.is_library) {
            self.program.diagnostics().report(Diagnostic::warning(dead.span, "this code never runs"));
        }
    }

    fn statement(&mut self, stmt: &'a Stmt) {
        match &stmt.kind {
            StmtKind::Expr(expr) => self.discard(*expr),
            StmtKind::Let { pattern, value } => self.let_statement(*pattern, *value),
            StmtKind::LocalFunction(_) => {}
            StmtKind::If { label, conditions, then, otherwise } => {
                self.if_statement(*label, conditions, then, otherwise)
            }
            StmtKind::Guard { conditions, otherwise } => self.guard_statement(conditions, otherwise),
            StmtKind::While { label, conditions, body } => self.while_loop(*label, conditions, body),
            StmtKind::Repeat { label, body, condition } => self.repeat_loop(*label, body, *condition),
            StmtKind::Switch { label, subject, cases } => {
                self.breakable(Some(*label), |this| this.switch(*subject, cases));
            }
            StmtKind::Do { label, body, thrown, catches } => {
                self.breakable(*label, |this| this.do_statement(body, *thrown, catches));
            }
            StmtKind::Defer(block) => self.push_cleanup(Cleanup::Defer(block)),
            StmtKind::Return(value) => self.return_statement(*value),
            StmtKind::DiscardSelf => self.discard_self(),
            StmtKind::FailInitializer => self.fail_initializer(),
            StmtKind::Throw(error) => {
                let error = self.owned(*error);
                self.throw(error);
            }
            StmtKind::Break(label) => self.exit(self.breaks[label], &[]),
            StmtKind::Continue(label) => self.exit(self.continues[label], &[]),
            StmtKind::Fallthrough => self.fall_through(),
            StmtKind::Yield(argument) => self.scoped(|this| this.yield_statement(*argument)),
        }
    }

    /// Runs `emit` in a scope that `break` leaves.
    fn breakable(&mut self, label: Option<Label>, emit: impl FnOnce(&mut Self)) {
        let Some(label) = label else { return self.scoped(emit) };
        let (after, destination) = self.destination();
        self.breaks.insert(label, destination);
        self.scoped(emit);
        self.jump(after, &[]);
        self.begin(after);
    }

    /// A chain of `else if` is a loop here, so that its length is not limited by the compiler's stack.
    fn if_statement(
        &mut self,
        label: Option<Label>,
        conditions: &'a [Condition],
        then: &'a [Stmt],
        otherwise: &'a [Stmt],
    ) {
        let (after, done) = self.destination();
        let mut link = (label, conditions, then, otherwise);
        loop {
            let (label, conditions, then, otherwise) = link;
            self.breaks.extend(label.map(|label| (label, done)));
            let (failed, if_false) = if otherwise.is_empty() { (after, done) } else { self.destination() };
            self.scoped(|this| {
                this.visibility = Visibility::of_block(then);
                this.test_all(conditions, if_false);
                this.statements(then);
            });
            self.jump(after, &[]);
            match otherwise {
                [] => break,
                [Stmt { kind: StmtKind::If { label, conditions, then, otherwise }, .. }] => {
                    self.begin(failed);
                    link = (*label, conditions, then, otherwise);
                }
                _ => {
                    self.begin(failed);
                    self.block_in_scope(otherwise);
                    self.jump(after, &[]);
                    break;
                }
            }
        }
        self.begin(after);
    }

    /// The `else` block comes first, while the scope is still as it was before the conditions bound anything.
    fn guard_statement(&mut self, conditions: &'a [Condition], otherwise: &'a [Stmt]) {
        let (failed, if_false) = self.destination();
        let start = self.block;
        self.reached.insert(failed);
        self.begin(failed);
        self.block_in_scope(otherwise);
        if self.is_reachable() {
            let error = Diagnostic::error(self.span, "the 'else' block of a 'guard' must leave the scope");
            self.report(error.with_help("end it with 'return', 'throw', 'break' or 'continue'"));
            self.unreachable();
        }
        self.block = start;
        self.test_all(conditions, if_false);
    }

    fn while_loop(&mut self, label: Label, conditions: &'a [Condition], body: &'a [Stmt]) {
        let (start, again) = self.destination();
        let (after, done) = self.destination();
        self.continues.insert(label, again);
        self.breaks.insert(label, done);
        self.jump(start, &[]);
        self.begin(start);
        self.scoped(|this| {
            this.visibility = Visibility::of_block(body);
            this.test_all(conditions, done);
            this.statements(body);
        });
        self.jump(start, &[]);
        self.begin(after);
    }

    fn repeat_loop(&mut self, label: Label, body: &'a [Stmt], condition: ExprId) {
        let start = self.function.add_block();
        let (check, again) = self.destination();
        let (after, done) = self.destination();
        self.continues.insert(label, again);
        self.breaks.insert(label, done);
        self.jump(start, &[]);
        self.begin(start);
        self.block_in_scope(body);
        self.jump(check, &[]);
        self.begin(check);
        self.test(condition, done);
        self.jump(start, &[]);
        self.begin(after);
    }

    fn do_statement(&mut self, body: &'a [Stmt], thrown: Option<Type>, catches: &'a [Case]) {
        let Some(thrown) = thrown.filter(|_| !catches.is_empty()) else { return self.statements(body) };
        let after = self.function.add_block();
        let (caught, error) = self.catching(thrown, |this| this.block_in_scope(body));
        self.jump(after, &[]);
        self.begin(caught);
        self.scoped(|this| this.catch_clauses(error, catches));
        self.jump(after, &[]);
        self.begin(after);
    }

    pub(super) fn return_statement(&mut self, value: Option<ExprId>) {
        if self.construction.is_some() {
            value.into_iter().for_each(|value| self.discard(value));
            return self.return_from_initializer();
        }
        let value = match value {
            Some(value) => self.owned(value),
            None => self.build().void(),
        };
        for root in self.required_at_return.clone() {
            self.require(root, Requirement::Return);
        }
        self.return_value(value);
    }

    fn yield_statement(&mut self, argument: Argument) {
        let yielded = match argument {
            Argument::Inout(place) => {
                let place = self.place(place, Intent::Write, self.facts.effects[place] | Effects::CALLS);
                self.modify(&place)
            }
            Argument::Value(value) => self.lend(value, Effects::CALLS),
            Argument::Default => unreachable!("a yield has an operand"),
        };
        if let Some(step) = self.tracked.get(&Root::Yield) {
            self.take_step(step.elements.clone());
        }
        self.suspend(yielded);
    }
}

//! Conditions, and the operators that evaluate their second operand only if they need it.

use apus_sil::{Op, TerminatorKind, Value};
use apus_types::tree::{Argument, Body, ClosureId, Condition, ExprId, ExprKind, Stmt, StmtKind};
use apus_types::{Program, Type};

use super::Emitter;
use super::access::SOME;
use super::scopes::Destination;

/// A call of one of the library's operators that is cheaper to build as branches than to inline later.
#[derive(Clone, Copy)]
pub enum ShortCircuit {
    And(ExprId, ExprId),
    Or(ExprId, ExprId),
    Coalesce(ExprId, ExprId),
}

/// Also gives the closure that holds the right operand, which is emitted in place and never as a function.
pub fn short_circuit(program: &dyn Program, body: &Body, id: ExprId) -> Option<(ShortCircuit, ClosureId)> {
    let ExprKind::Call(used) = &body.exprs[id].kind else { return None };
    let [Argument::Value(left), Argument::Value(deferred)] = used.arguments[..] else { return None };
    let ExprKind::Closure(closure) = body.exprs[deferred].kind else { return None };
    let [Stmt { kind: StmtKind::Return(Some(right)), .. }] = body.closures[closure].block[..] else {
        return None;
    };
    let operation = match program.decl(used.decl).name.as_str() {
        "&&" => ShortCircuit::And(left, right),
        "||" => ShortCircuit::Or(left, right),
        "??" => ShortCircuit::Coalesce(left, right),
        _ => return None,
    };
    program.is_library(used.decl).then_some((operation, closure))
}

impl Emitter<'_> {
    /// Continues where all the conditions hold, with their variables bound in the current scope.
    pub(super) fn test_all(&mut self, conditions: &[Condition], otherwise: Destination) {
        for condition in conditions {
            match *condition {
                Condition::Bool(value) => self.test(value, otherwise),
                Condition::Case { pattern, value } => self.test_pattern(pattern, value, otherwise),
            }
        }
    }

    /// Continues where the condition holds.
    pub(super) fn test(&mut self, condition: ExprId, otherwise: Destination) {
        match (&self.body.exprs[condition].kind, self.short_circuit(condition)) {
            (ExprKind::Bool(true), _) => {}
            (ExprKind::Bool(false), _) => self.exit(otherwise, &[]),
            (_, Some(ShortCircuit::And(left, right))) => {
                self.test(left, otherwise);
                self.test(right, otherwise);
            }
            (_, Some(ShortCircuit::Or(left, right))) => {
                let holds = self.function.add_block();
                let (second, if_false) = self.destination();
                self.test(left, if_false);
                self.jump(holds, &[]);
                self.begin(second);
                self.test(right, otherwise);
                self.jump(holds, &[]);
                self.begin(holds);
            }
            _ => {
                let value = self.owned(condition);
                self.expect(value, true, otherwise);
            }
        }
    }

    /// Continues where the Bool is `expected`.
    pub(super) fn expect(&mut self, value: Value, expected: bool, otherwise: Destination) {
        let [if_true, if_false] = self.fork(TerminatorKind::Branch, value);
        let (matched, failed) = if expected { (if_true, if_false) } else { (if_false, if_true) };
        self.begin(failed);
        self.exit(otherwise, &[]);
        self.begin(matched);
    }

    /// The owned value of `then` or of `otherwise`, which is where `test` may go.
    pub(super) fn select(
        &mut self,
        ty: Type,
        test: impl FnOnce(&mut Self, Destination),
        then: impl FnOnce(&mut Self) -> Value,
        otherwise: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let (if_false, destination) = self.destination();
        let (done, result) = self.block_with_param(ty);
        test(self, destination);
        let value = then(self);
        self.jump(done, &[value]);
        self.begin(if_false);
        let value = otherwise(self);
        self.jump(done, &[value]);
        self.begin(done);
        result
    }

    pub(super) fn short_circuit(&self, id: ExprId) -> Option<ShortCircuit> {
        short_circuit(self.program, self.body, id).map(|(operation, _)| operation)
    }

    pub(super) fn short_circuit_value(&mut self, operation: ShortCircuit, ty: Type) -> Value {
        match operation {
            ShortCircuit::And(left, right) => self.select(
                ty,
                |this, to| this.test(left, to),
                |this| this.owned(right),
                |this| this.bool(false),
            ),
            ShortCircuit::Or(left, right) => self.select(
                ty,
                |this, to| this.test(left, to),
                |this| this.bool(true),
                |this| this.owned(right),
            ),
            ShortCircuit::Coalesce(left, right) => {
                let (done, result) = self.block_with_param(ty);
                let optional = self.owned(left);
                let mut value = self.unwrap_owned(optional, |this| {
                    let fallback = this.owned(right);
                    this.jump(done, &[fallback]);
                });
                if self.type_of(optional) == ty {
                    value = self.build().owned(Op::Enum(SOME), &[value], ty);
                }
                self.jump(done, &[value]);
                self.begin(done);
                result
            }
        }
    }
}

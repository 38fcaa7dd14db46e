//! Reports integer arithmetic on constants that would always trap.

use apus_types::tree::{Argument, ExprId, ExprKind};
use apus_types::{Primitive, Type};

use super::BodyChecker;

impl BodyChecker<'_, '_> {
    /// Remembers the value of `expr` if it is one of the library's checked operators on constants.
    pub(super) fn fold_constant(&mut self, expr: ExprId) {
        let (ty, span) = (self.type_of(expr), self.span_of(expr));
        let (ExprKind::Call(call), Some((least, greatest))) =
            (&self.tree.exprs[expr].kind, self.integer_range(ty))
        else {
            return;
        };
        let [Argument::Value(left), Argument::Value(right)] = call.arguments[..] else { return };
        if !self.program.is_library(call.decl) {
            return;
        }
        let value = match (
            self.program.decl(call.decl).name.as_str(),
            self.constant_value(left),
            self.constant_value(right),
        ) {
            ("/" | "%", _, Some(0)) => return self.error(span, "this divides by zero"),
            ("+", Some(left), Some(right)) => left.checked_add(right),
            ("-", Some(left), Some(right)) => left.checked_sub(right),
            ("*", Some(left), Some(right)) => left.checked_mul(right),
            ("/", Some(left), Some(right)) => left.checked_div(right),
            _ => return,
        };
        match value.filter(|value| (least..=greatest).contains(value)) {
            Some(value) => _ = self.constants.insert(expr, value),
            None => self.error(
                span,
                format!("the result of this arithmetic does not fit in '{}'", self.program.describe(ty)),
            ),
        }
    }

    fn constant_value(&self, expr: ExprId) -> Option<i128> {
        let (least, greatest) = self.integer_range(self.type_of(expr))?;
        match &self.tree.exprs[expr].kind {
            &ExprKind::Integer { magnitude, is_negative } => {
                let magnitude = i128::try_from(magnitude).ok()?;
                Some(if is_negative { -magnitude } else { magnitude })
                    .filter(|value| (least..=greatest).contains(value))
            }
            ExprKind::Storage(used)
                if self.program.is_library(used.decl) && self.program.decl(used.decl).is_static =>
            {
                match self.program.decl(used.decl).name.as_str() {
                    "min" => Some(least),
                    "max" => Some(greatest),
                    _ => None,
                }
            }
            _ => self.constants.get(&expr).copied(),
        }
    }

    /// Of the integer types whose values all fit in an `i128` with room to spare.
    fn integer_range(&self, ty: Type) -> Option<(i128, i128)> {
        match self.program.primitive(ty)? {
            Primitive::Integer { bits: bits @ ..=64, is_signed: true } => {
                Some((-(1 << (bits - 1)), (1 << (bits - 1)) - 1))
            }
            Primitive::Integer { bits: bits @ ..=64, is_signed: false } => Some((0, (1 << bits) - 1)),
            _ => None,
        }
    }
}

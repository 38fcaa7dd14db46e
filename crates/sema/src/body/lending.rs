//! `withoutActuallyEscaping`. Every function value has one representation, so it just calls its body.

use apus_source::Span;
use apus_types::tree::{Argument, Block, ExprId, ExprKind, LocalId, LocalKind};
use apus_types::{Type, TypeKind};

use super::BodyChecker;
use super::calls::Usage;

impl BodyChecker<'_, '_> {
    pub(super) fn call_as_if_escaping(&mut self, usage: &Usage) -> ExprId {
        let span = usage.span;
        let [Argument::Value(closure), Argument::Value(body)] = usage.arguments[..] else {
            return self.invalid(span);
        };
        // The library keeps such closures for a while, and takes care of that itself.
        if self.owner.environment().is_some_and(|decl| self.program.is_library(decl)) {
            return self.lend_to(body, closure, span);
        }
        let (mut before, mut during) = (Block::new(), Block::new());
        let loan = self.call_library("_beginLoan", &[], Vec::new(), span);
        let loan = self.bind(loan, LocalKind::Var, &mut before);
        let closure = self.holding(loan, closure, &mut during);
        let call = self.lend_to(body, closure, span);
        let call = self.after(during, call);
        let place = self.read(loan, span);
        let check = self.call_library("_endLoan", &[], vec![Argument::Inout(place)], span);
        let checked =
            self.expr(ExprKind::Finally(call, vec![self.evaluate(check)]), self.type_of(call), span);
        self.after(before, checked)
    }

    /// A closure that calls `closure`, and keeps a reference to the value of `loan` for as long as it exists.
    fn holding(&mut self, loan: LocalId, closure: ExprId, block: &mut Block) -> ExprId {
        let (ty, span) = (self.type_of(closure), self.span_of(closure));
        let lent = self.expr(ExprKind::Reinterpret(closure), ty, span);
        let [lent, loan] = [lent, self.read(loan, span)].map(|value| self.bind(value, LocalKind::Let, block));
        let holder = self.forwarding_closure(ty, span, |body, arguments| {
            let (callee, loan) = (body.read(lent, span), body.read(loan, span));
            let keep = body.call_library("_keepLoan", &[], vec![Argument::Value(loan)], span);
            let call = body.call_value(callee, arguments, span);
            body.after(vec![body.evaluate(keep)], call)
        });
        self.note_conversion(closure, holder);
        holder
    }

    fn lend_to(&mut self, body: ExprId, closure: ExprId, span: Span) -> ExprId {
        let Some(mut function) = self.type_of(body).as_function().cloned() else { return self.invalid(span) };
        function.params.iter_mut().for_each(|param| param.is_non_escaping = true);
        let can_throw = self.is_throwing_function(body);
        let result = function.result;
        let callee = self.expr(ExprKind::Reinterpret(body), Type::new(TypeKind::Function(function)), span);
        self.begin_try(!can_throw);
        let call = self.call_value(callee, vec![Argument::Value(closure)], span);
        self.end_try(!can_throw);
        if can_throw { call } else { self.expr(ExprKind::TryForced(call), result, span) }
    }
}

//! `as?`, `as!` and `is`.

use apus_sil::{Op, TerminatorKind, Value};
use apus_types::Type;
use apus_types::tree::{CastKind, ExprId};

use super::Emitter;
use super::access::{NONE, SOME};
use crate::facts::Effects;

impl Emitter<'_> {
    pub(super) fn cast(&mut self, operand: ExprId, target: Type, kind: CastKind) -> Value {
        let value = self.lend(operand, Effects::CALLS);
        if kind == CastKind::Forced {
            return self.build().owned(Op::Cast { is_forced: true }, &[value], target);
        }
        let result = self.conditional_cast(value, target, kind);
        if kind != CastKind::Is {
            return result;
        }
        self.hold(result);
        let (done, succeeded) = self.block_with_param(self.program.bool_type());
        let targets = self.fork(TerminatorKind::SwitchEnum(vec![SOME, NONE]), result);
        for (block, answer) in targets.into_iter().zip([true, false]) {
            self.begin(block);
            let answer = self.bool(answer);
            self.jump(done, &[answer]);
        }
        self.begin(done);
        succeeded
    }

    /// Optionals that are written in both types are paired from the inside. A `nil` in a layer that has a partner
    /// stays a `nil`, and one in any other fails the cast. At run time, by contrast, every `nil` fits an optional.
    fn conditional_cast(&mut self, value: Value, target: Type, kind: CastKind) -> Value {
        let program = self.program;
        let layers = |ty| std::iter::successors(Some(ty), |&ty| program.wrapped_type(ty));
        let (from, to, ty) =
            (layers(self.type_of(value)).count(), layers(target).count(), program.optional(target));
        // `Any` can hold the layers that are left over.
        let has_extra = from > to && layers(target).last() != Some(Type::any());
        let is_paired = from == to && kind != CastKind::Is;
        let Some(inner) = program.wrapped_type(target).filter(|_| is_paired || has_extra) else {
            return self.build().owned(Op::Cast { is_forced: false }, &[value], ty);
        };
        let (done, result) = self.block_with_param(ty);
        let fail = |this: &mut Self| {
            let failure = this.nil(ty);
            this.jump(done, &[failure]);
        };
        let wrapped = self.check_some(value, |this| {
            if !is_paired {
                return fail(this);
            }
            let nil = this.nil(target);
            let success = this.some(nil);
            this.jump(done, &[success]);
        });
        let payload = self.build().borrowed(Op::Payload(SOME), &[value], wrapped);
        let mut outcome =
            self.conditional_cast(payload, if is_paired { inner } else { target }, CastKind::Conditional);
        if is_paired {
            self.check_some(outcome, |this| {
                this.destroy(outcome);
                fail(this);
            });
            outcome = self.some(outcome);
        }
        self.jump(done, &[outcome]);
        self.begin(done);
        result
    }
}

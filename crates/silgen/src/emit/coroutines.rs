//! Calling and suspending `_read` and `_modify` accessors.
//!
//! When an access ends because of an error, the accessor only runs its cleanups: a `didSet`, or whatever
//! follows the `yield`, is skipped. The caller says so in a flag that it shares with the accessor. Only a
//! modification of the user's own storage takes one, since the library always finishes its accesses.

use apus_sil::{Callee, Op, Ownership, Signature, Value, Values};
use apus_types::{Type, TypeKind};

use super::Emitter;
use super::scopes::{Cleanup, Destination};

/// The position of the parameter that tells a coroutine to abort.
pub(super) fn abort_flag_position(signature: &Signature) -> Option<usize> {
    signature.yields.and(signature.params.iter().position(|param| param.may_alias))
}

impl Emitter<'_> {
    /// Starts a coroutine, which finishes when the current scope ends, and returns what it yields.
    pub(super) fn begin_call(
        &mut self,
        mut callee: Callee,
        mut operands: Values,
        ty: Type,
        ownership: Ownership,
    ) -> Value {
        let mut abort_flag = None;
        if let Callee::Symbol(call) = &mut callee
            && let Some(position) = abort_flag_position(self.signature(call.instance.symbol))
        {
            operands.insert(position, *abort_flag.insert(self.new_flag()));
            let later = call.opened.iter_mut().filter(|(operand, _)| *operand as usize >= position);
            later.for_each(|(operand, _)| *operand += 1);
        }
        let operands = self.hand_over(&callee, operands, self.scope());
        let yielded = self.function.add_value(ty, ownership);
        let token = self.function.add_value(Type::new(TypeKind::Token), Ownership::Owned);
        self.build().push(Op::BeginCall(callee), &operands, &[yielded, token]);
        self.push_cleanup(Cleanup::EndCall { token, abort_flag });
        yielded
    }

    /// Continues where the caller has resumed this coroutine without an error.
    pub(super) fn suspend(&mut self, yielded: Value) {
        self.build().effect(Op::Yield, &[yielded]);
        if let Some(position) = abort_flag_position(&self.function.signature) {
            let is_aborted = self.peek(self.function.params()[position]);
            let abort = |this: &mut Self| {
                let void = this.build().void();
                // A written accessor ends its own accesses normally. One that only forwards passes the error on.
                if this.owner.is_some() {
                    this.return_value(void)
                } else {
                    this.exit(Destination::ABORT, &[void])
                }
            };
            self.choose(is_aborted, abort, |_| {});
        }
    }

    /// The function's parameters without its abort flag.
    pub(super) fn ordinary_params(&self) -> Values {
        let mut params = Values::from_slice(self.function.params());
        if let Some(position) = abort_flag_position(&self.function.signature) {
            params.remove(position);
        }
        params
    }
}

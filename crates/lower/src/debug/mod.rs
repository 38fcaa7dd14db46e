//! Describes variables to a debugger.

mod library;
mod types;

use apus_lir::debug::Variable;
use apus_lir::{self as lir, ValueKind};
use apus_source::{Name, Span};

use crate::context::Context;
use crate::emitter::Emitter;
use crate::values::{Form, Lowered};
pub(crate) use types::DebugTypes;

impl Context<'_> {
    /// Optimized code does not keep its variables where they were declared.
    pub fn describes_variables(&self) -> bool {
        self.options.has_debug_info && !self.options.optimize
    }
}

impl Emitter<'_, '_> {
    /// Every variable is found from a stack slot. A constant gets a copy there, and other memory a pointer.
    pub fn name_variable(&mut self, name: Name, scope: Option<Span>, value: &Lowered, is_address: bool) {
        let (slot, indirections) = match value.form {
            Form::Memory { address, .. } if is_address => match self.b.kind_of(address) {
                ValueKind::StackSlot(_) => (address, 0),
                _ => {
                    let slot = self.temporary(8, 8);
                    self.b.store(address, slot, 0, lir::Access::ANY);
                    (slot, 1)
                }
            },
            _ => {
                let slot = self.stack_slot(&value.repr);
                self.store(value, slot);
                (slot, 0)
            }
        };
        let ends = |span: Span| self.cx.locate(span).zip(self.cx.locate(Span { start: span.end, ..span }));
        let scope = scope.and_then(ends);
        let ty = self.cx.debug_type(value.repr.ty);
        self.b.add_variable(Variable { name: name.to_string(), ty, slot, indirections, scope });
    }
}

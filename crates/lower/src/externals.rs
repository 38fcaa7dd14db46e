//! Calls of C functions.

use apus_lir::{self as lir, Attributes, MemoryEffects, Values};
use apus_sil as sil;
use apus_types::Type;
use smallvec::smallvec;

use crate::emitter::Emitter;
use crate::repr::Scalar;
use crate::suspension::with_suspension;
use crate::values::Lowered;

fn attributes(name: &str, no_return: bool) -> Attributes {
    let memory = if sil::analysis::is_pure_maths(name) { MemoryEffects::None } else { MemoryEffects::Any };
    Attributes { no_return, memory, ..Attributes::default() }
}

impl Emitter<'_, '_> {
    /// Calls a C function, which takes and returns scalars.
    pub fn call_external(
        &mut self,
        name: &str,
        operands: &[(Lowered, sil::Ownership)],
        result: Type,
    ) -> Lowered {
        let result = self.repr(result);
        let mut signature = lir::Signature::c([], []);
        let mut arguments = Values::new();
        for (operand, ownership) in operands {
            let passed = match ownership {
                sil::Ownership::Address => smallvec![self.address(operand)],
                _ => self.pass(operand),
            };
            // Without facts, since shared code passes null as a raw pointer.
            let scalars: Vec<Scalar> =
                passed.iter().map(|&value| Scalar::new(0, self.b.type_of(value))).collect();
            signature.params.extend(self.cx.scalar_params(&operand.repr, &scalars));
            arguments.extend(passed);
        }
        signature.results.extend(result.scalars.iter().flatten().map(|scalar| lir::Param::from(scalar.ty)));
        let signature =
            with_suspension(signature, self.cx.suspension.of(&sil::Callee::External(name.into())));
        let attributes = attributes(name, self.cx.program.is_uninhabited(result.ty));
        let function = self
            .cx
            .lir
            .declare_function(lir::Function::import(name, signature.clone()).with_attributes(attributes));
        // One C function may be declared several times, with different types.
        let results = if self.cx.lir[function].signature == signature {
            self.call_function(function, &arguments)
        } else {
            let code = self.b.address_of(function);
            self.b.call_indirect(&signature, code, &arguments)
        };
        Lowered::registers(result, &results)
    }
}

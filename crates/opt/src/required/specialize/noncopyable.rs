//! Makes the destruction of noncopyable values explicit, so that later stages can treat them as plain data.
//!
//! ```text
//! destroy %file     =>     call @"destroy value"(%file)
//! ```
//!
//! A copy of one can only come from generic code that was given a type it was not written for.

use apus_sil::{Builtin, Callee, Function, Inst, LoadKind, Op, Ownership};
use apus_source::{Diagnostic, Span};
use apus_types::Type;

use super::Specializer;
use super::instantiate::Substitution;

impl Specializer<'_> {
    /// Runs before the copies and destroys of trivial types are dropped, since a `deinit` needs no references.
    pub(super) fn call_value_destructors(
        &mut self,
        function: &mut Function,
        substitution: &mut Substitution<'_>,
    ) {
        let own_symbol = function.origin.as_ref().map(|origin| origin.symbol);
        for block in function.blocks.keys() {
            for position in 0..function.blocks[block].insts.len() {
                let inst = &function.blocks[block].insts[position];
                let ty = match &inst.op {
                    Op::Destroy | Op::Copy | Op::Load(LoadKind::Copy) => function.type_of(inst.operands[0]),
                    Op::Builtin(Builtin::IsTrivial, args) => substitution.ty(args[0]),
                    _ => continue,
                };
                let Some(destructor) = self.source.value_destructor(ty) else { continue };
                let location = inst.location.clone();
                function.blocks[block].insts[position] = match inst.op {
                    Op::Destroy if own_symbol == Some(destructor.symbol) => continue,
                    Op::Destroy => {
                        let (value, callee) =
                            (inst.operands[0], self.instance(destructor.symbol, &destructor.args));
                        let result = function.add_value(Type::void(), Ownership::Owned);
                        Inst::new(Op::Call(Callee::Function(callee)), &[value], &[result], location)
                    }
                    Op::Builtin(..) => Inst::new(Op::Integer(0), &[], &inst.results, location),
                    _ => return self.report_copy(ty, function, location.span),
                };
            }
        }
    }

    /// A copy in the library is reported at the user's type, if there is one.
    fn report_copy(&mut self, ty: Type, function: &Function, span: Span) {
        let program = self.program;
        let mut declared = None;
        ty.transform(&mut |part| {
            let own = part
                .as_nominal()
                .filter(|&(decl, _)| !program.is_library(decl) && !program.is_copyable(part, None));
            declared = declared.or(own);
            None
        });
        let span = if function.is_library {
            declared.map_or(Span::NONE, |(decl, _)| program.decl(decl).span)
        } else {
            span
        };
        let message =
            format!("'{}' is noncopyable, but '{}' would copy it", program.describe(ty), function.name);
        self.fail(Diagnostic::error(span, message));
    }
}

//! Makes the destruction of noncopyable values explicit, so that later stages can treat them as plain data.
//!
//! ```text
//! destroy %file     =>     call @"destroy value"(%file)
//! ```
//!
//! A copy of one can only come from generic code that was given a type it was not written for.

use apus_sil::{Callee, Function, LoadKind, Op, Ownership};
use apus_source::{Diagnostic, Span};
use apus_types::Type;

use super::Specializer;

impl Specializer<'_> {
    pub(super) fn call_value_destructors(&mut self, function: &mut Function) {
        let own_symbol = function.origin.as_ref().map(|origin| origin.symbol);
        for block in function.blocks.keys() {
            for position in 0..function.blocks[block].insts.len() {
                let inst = &function.blocks[block].insts[position];
                if !matches!(inst.op, Op::Destroy | Op::Copy | Op::Load(LoadKind::Copy)) {
                    continue;
                }
                let ty = function.type_of(inst.operands[0]);
                let Some(destructor) = self.source.value_destructor(ty) else { continue };
                if self.context.facts.is_trivial(ty) || own_symbol == Some(destructor.symbol) {
                    continue;
                }
                if inst.op != Op::Destroy {
                    self.report_copy(ty, function, inst.location.span);
                    continue;
                }
                let call = Op::Call(Callee::Function(self.instance(destructor.symbol, &destructor.args)));
                let result = function.add_value(Type::void(), Ownership::Owned);
                let inst = &mut function.blocks[block].insts[position];
                inst.op = call;
                inst.results.push(result);
            }
        }
    }

    /// A copy in the library is reported at the user's type.
    fn report_copy(&mut self, ty: Type, function: &Function, span: Span) {
        let program = self.program;
        let declared =
            std::iter::successors(Some(ty), |&ty| program.wrapped_type(ty)).last().and_then(Type::as_nominal);
        let span = declared.filter(|_| function.is_library).map_or(span, |(decl, _)| program.decl(decl).span);
        let message =
            format!("'{}' is noncopyable, but '{}' would copy it", program.describe(ty), function.name);
        self.fail(Diagnostic::error(span, message));
    }
}

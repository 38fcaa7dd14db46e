//! Translates calls.

use apus_lir::{Body, Callee, FunctionId, Linkage, Value};
use cranelift_codegen::ir::{self, AbiParam, ExtFuncData, InstBuilder};
use cranelift_codegen::isa::CallConv;
use smallvec::SmallVec;

use super::{Operands, Translator};
use crate::code::Reference;
use crate::inlining::is_free;
use crate::target;

/// Bounds the growth of code where inlined functions call each other.
const DEEPEST_INLINING: usize = 6;

impl Translator<'_> {
    pub(super) fn values(&mut self, values: &[Value]) -> SmallVec<[ir::Value; 8]> {
        values.iter().map(|&value| self.value(value)).collect()
    }

    pub(super) fn call(&mut self, callee: &Callee, arguments: &[Value], results: &[Value]) -> Operands {
        self.mark_location();
        let call = match *callee {
            Callee::Direct(id) => {
                let function = &self.job.module[id];
                if let Some(body) = function.body.as_ref().filter(|body| self.should_inline(id, body)) {
                    let arguments: Operands = arguments.iter().map(|&it| self.operand(it)).collect();
                    return self.inline(id, body, &arguments);
                }
                let signature =
                    || target::signature(&function.signature, function.linkage == Linkage::Import);
                let (callee, arguments) =
                    (self.callee(Reference::Symbol(id.into()), signature), self.values(arguments));
                self.cursor.ins().call(callee, &arguments)
            }
            Callee::Indirect { code, ref signature, .. } => {
                let signature = self.cursor.func.import_signature(target::signature(signature, true));
                let (code, arguments) = (self.value(code), self.values(arguments));
                self.cursor.ins().call_indirect(signature, code, &arguments)
            }
        };
        let receive = |(index, &result): (usize, &Value)| {
            let returned = self.cursor.func.dfg.inst_results(call)[index];
            self.bitcast(returned, target::container(self.type_of(result))).into()
        };
        results.iter().enumerate().map(receive).collect()
    }

    fn should_inline(&self, callee: FunctionId, body: &Body) -> bool {
        self.job.inlining.is_candidate(callee)
            && (!self.is_cold || is_free(body))
            && self.active.len() <= DEEPEST_INLINING
            && !self.active.contains(&callee)
    }

    pub(super) fn call_library(
        &mut self,
        name: &'static str,
        arguments: &[ir::Value],
        result: ir::Type,
    ) -> ir::Value {
        let params = arguments.iter().map(|&it| AbiParam::new(self.cursor.func.dfg.value_type(it))).collect();
        let signature =
            ir::Signature { params, returns: vec![AbiParam::new(result)], call_conv: CallConv::SystemV };
        let callee = self.callee(Reference::Library(name), || signature);
        let call = self.cursor.ins().call(callee, arguments);
        self.cursor.func.dfg.first_result(call)
    }

    fn callee(&mut self, reference: Reference, signature: impl FnOnce() -> ir::Signature) -> ir::FuncRef {
        if let Some(&known) = self.callees.get(&reference) {
            return known;
        }
        let (name, signature) = (self.name(reference), self.cursor.func.import_signature(signature()));
        let callee = self.cursor.func.import_function(ExtFuncData {
            name,
            signature,
            colocated: true,
            patchable: false,
        });
        self.callees.insert(reference, callee);
        callee
    }
}

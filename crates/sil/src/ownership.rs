//! The one definition of which uses consume their operand, and of what a view depends on.
//!
//! Neither looks at whether a type is trivial; [`crate::TypeFacts`] says that.

use apus_types::Convention;

use crate::{
    Builtin, Callee, Function, FunctionSource, Inst, Module, Op, Ownership, Signature, Terminator,
    TerminatorKind, Value,
};

/// Where the signatures of callees are found.
#[derive(Clone, Copy)]
pub enum Callees<'a> {
    /// Before specialization.
    Source(&'a dyn FunctionSource),
    /// A function that is missing from the module is taken to be the caller, which a pass has taken out.
    Module(&'a Module),
}

impl<'a> Callees<'a> {
    /// `None` for a function value or a C function. That of a symbol is generic.
    pub fn signature(self, caller: &'a Function, callee: &Callee) -> Option<&'a Signature> {
        match (self, callee) {
            (Callees::Source(source), Callee::Symbol(call)) => Some(source.signature(call.instance.symbol)),
            (Callees::Module(module), Callee::Function(id)) => {
                Some(&module.functions[*id].as_ref().unwrap_or(caller).signature)
            }
            (Callees::Module(module), Callee::Table(slot)) => Some(&module.slots[*slot].signature),
            _ => None,
        }
    }

    /// How a call with these operands passes the one at `index`.
    pub fn convention(
        self,
        caller: &Function,
        callee: &Callee,
        operands: &[Value],
        index: usize,
    ) -> Convention {
        let declared = match (callee, operands.last()) {
            (Callee::Value, Some(&closure)) => {
                let function = caller.type_of(closure).as_function();
                function.and_then(|function| function.params.get(index)).map(|param| param.convention)
            }
            _ => {
                let signature = self.signature(caller, callee);
                signature.and_then(|signature| signature.params.get(index)).map(|param| param.convention)
            }
        };
        declared.unwrap_or(Convention::Borrowed)
    }
}

impl Inst {
    /// Whether it ends the life of the operand at `index`.
    pub fn consumes(&self, index: usize, function: &Function, callees: Callees<'_>) -> bool {
        match &self.op {
            Op::Destroy | Op::Destructure | Op::Deallocate | Op::MakeExistential => true,
            Op::Reinterpret | Op::Payload(_) | Op::Aggregate | Op::Enum(_) => {
                function.ownership(self.results[0]) == Ownership::Owned
            }
            Op::Store => index == 0,
            Op::MakeClosure { on_stack, .. } => !on_stack,
            Op::Call(callee) | Op::BeginCall(callee) => {
                callees.convention(function, callee, &self.operands, index) == Convention::Owned
            }
            Op::Builtin(Builtin::Initialize, _) => index == 1,
            _ => false,
        }
    }

    /// Whether its results are valid only while the operands that it does not consume are alive. Addresses and
    /// the tokens of coroutines are views too, so a use of one is a use of what it came from.
    pub fn is_view(&self, function: &Function) -> bool {
        matches!(self.op, Op::BeginCall(_))
            || self.results.first().is_some_and(|&result| function.ownership(result) != Ownership::Owned)
    }
}

impl Terminator {
    /// Whether it ends the life of the value at `index` in [`Terminator::uses`].
    pub fn consumes(&self, index: usize, function: &Function, callees: Callees<'_>) -> bool {
        match &self.kind {
            TerminatorKind::Return | TerminatorKind::Throw => true,
            TerminatorKind::Jump => {
                function.ownership(function.blocks[self.targets[0].block].params[index]) == Ownership::Owned
            }
            TerminatorKind::TryCall(callee) => {
                callees.convention(function, callee, &self.operands, index) == Convention::Owned
            }
            TerminatorKind::Branch | TerminatorKind::SwitchEnum(_) | TerminatorKind::Unreachable => false,
        }
    }
}

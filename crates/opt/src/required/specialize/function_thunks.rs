//! Converts a function value between a type that names an existential's content and the type that erases it.
//!
//! `(any Collection).map` is given an `(Any) -> String`, and the entry for `[Int]` needs an `(Int) -> String`.

use apus_sil::{
    Builder, Callee, Function, Location, Op, Ownership, Param, Signature, TerminatorKind, Value, Values,
};
use apus_source::{Diagnostic, Span};
use apus_types::{Convention, Type};

use super::{Recipe, Specializer};
use crate::transform::casts::convert;

/// A thunk has the parameters of `target`, and then the `source` that it calls.
pub(super) fn signature(source: Type, target: Type) -> Option<Signature> {
    let mut signature = Signature::of_value(target.as_function()?);
    signature.params.push(Param::new(source, Convention::Borrowed));
    Some(signature)
}

impl Specializer<'_> {
    /// Consumes `value` and gives it as a `target`, which it is known to be or, if a function, to stand in for.
    pub(super) fn convert(&mut self, builder: &mut Builder<'_>, value: Value, target: Type) -> Value {
        let source = builder.function.type_of(value);
        if source == target || source.as_function().and(target.as_function()).is_none() {
            return convert(builder, &self.context.facts, value, target);
        }
        let callee = Callee::Function(self.declare(Recipe::Thunk { source, target }));
        builder.owned(Op::MakeClosure { callee, on_stack: false }, &[value], target)
    }

    pub(super) fn build_thunk(&mut self, source: Type, target: Type) -> Option<Function> {
        let (from, to) = (source.as_function()?, target.as_function()?);
        let name =
            format!("thunk from {} to {}", self.program.describe(source), self.program.describe(target));
        if from.params.iter().zip(&to.params).any(|(a, b)| a.is_inout() && a.ty != b.ty) {
            let message = format!("a member of an existential needs a {name}, which `inout` rules out");
            self.fail(Diagnostic::error(Span::NONE, message));
            return None;
        }
        let mut function = Function::new(name, signature(source, target)?, Span::NONE);
        function.is_library = true;
        let mut operands = Values::from_slice(function.params());
        let mut builder = function.at_end(Function::ENTRY, Location::NONE);

        let facts = &self.context.facts;
        let mut temporaries = Values::new();
        for (operand, wanted) in
            operands.iter_mut().zip(&from.params).filter(|(_, wanted)| !wanted.is_inout())
        {
            let is_owned = builder.function.ownership(*operand) == Ownership::Owned;
            let owned = if is_owned { *operand } else { facts.copy(&mut builder, *operand) };
            *operand = self.convert(&mut builder, owned, wanted.ty);
            temporaries.extend((wanted.convention == Convention::Borrowed).then_some(*operand));
        }
        let mut leave = |builder: &mut Builder<'_>, kind: TerminatorKind, value: Value, ty: Type| {
            temporaries.iter().for_each(|&temporary| facts.destroy(builder, temporary));
            let value = self.convert(builder, value, ty);
            builder.terminate(kind, &[value], &[]);
        };
        let result = if let (Some(thrown), Some(wanted)) = (from.throws, to.throws) {
            let [normal, failed] = [(); 2].map(|()| builder.function.add_block());
            builder.terminate(TerminatorKind::TryCall(Callee::Value), &operands, &[normal, failed]);
            builder.block = failed;
            let error = builder.function.add_block_param(failed, thrown);
            leave(&mut builder, TerminatorKind::Throw, error, wanted);
            builder.block = normal;
            builder.function.add_block_param(normal, from.result)
        } else {
            builder.owned(Op::Call(Callee::Value), &operands, from.result)
        };
        leave(&mut builder, TerminatorKind::Return, result, to.result);
        Some(function)
    }
}

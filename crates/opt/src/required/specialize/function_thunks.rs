//! Converts a function value between a type that names an existential's content and the type that erases it.
//!
//! `(any Collection).map` is given an `(Any) -> String`, and the entry for `[Int]` needs an `(Int) -> String`.
//! A cast needs the same where it finds a function that does not throw, and is asked for one that does.

use apus_sil::{
    Builder, Callee, Function, Location, Op, Ownership, Param, Signature, TerminatorKind, Value, Values,
};
use apus_source::{Diagnostic, Span};
use apus_types::{Convention, FunctionType, Type, TypeKind};

use super::{Recipe, Specializer};
use crate::transform::casts::{NONE, SOME, convert};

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

    /// Builds a cast of `value` to a function type that throws any error, which one that throws nothing also fits.
    /// `None` for any other cast.
    pub(super) fn cast_to_throwing(
        &mut self,
        builder: &mut Builder<'_>,
        value: Value,
        result: Type,
        is_forced: bool,
    ) -> Option<Value> {
        let program = self.program;
        let target = if is_forced { result } else { program.wrapped_type(result)? };
        let function = target.as_function().filter(|_| !target.has_param())?;
        function.throws?.as_existential()?;
        let plain = Type::new(TypeKind::Function(FunctionType { throws: None, ..function.clone() }));
        let found = builder.owned(Op::Cast { is_forced: false }, &[value], program.optional(plain));
        let [some, none, done] = [(); 3].map(|()| builder.function.add_block());
        builder.terminate(TerminatorKind::SwitchEnum(vec![SOME, NONE]), &[found], &[some, none]);
        builder.block = some;
        let payload = builder.owned(Op::Payload(SOME), &[found], plain);
        let thunk = self.convert(builder, payload, target);
        let converted = if is_forced { thunk } else { builder.owned(Op::Enum(SOME), &[thunk], result) };
        builder.jump(done, &[converted]);
        builder.block = none;
        builder.destroy(found);
        let exact = builder.owned(Op::Cast { is_forced }, &[value], result);
        builder.jump(done, &[exact]);
        builder.block = done;
        Some(builder.function.add_block_param(done, result))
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

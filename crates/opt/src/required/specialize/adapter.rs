//! Functions that have one signature and call something with another.
//!
//! ```text
//! func @"table entry for Shape.scaled<Circle>(by:)"(%0: borrowed Double, %1: borrowed any Shape) -> any Shape {
//!   %2 = unwrap_existential %1 : borrowed Circle
//!   %3 = call @"Circle.scaled(by:)" %0, %2 : Circle
//!   %4 = make_existential %3 : any Shape
//!   return %4
//! }
//! ```

use apus_sil::{
    Builder, Callee, Function, LoadKind, Location, Op, Ownership, Param, Signature, SymbolCall,
    TerminatorKind, Value, Values,
};
use apus_source::Span;
use apus_types::{Convention, Type, TypeKind};

use super::Specializer;
use crate::transform::casts::{SOME, convert, is_container};

pub struct Adapter {
    pub name: String,
    pub signature: Signature,
    /// May open further operands, and is then made through another slot.
    pub call: SymbolCall,
    /// The operands that are existentials, each with the type that it holds.
    pub unwrapped: Vec<(u32, Type)>,
    /// Whether the call goes to shared code as it stands, instead of being specialized.
    pub is_bridge: bool,
}

impl Specializer<'_> {
    pub(super) fn build_adapter(&mut self, adapter: &Adapter) -> Function {
        let callee = self.callee_signature(adapter);
        let mut function = Function::new(adapter.name.clone(), adapter.signature.clone(), Span::NONE);
        function.is_library = true;
        let params = Values::from_slice(function.params());
        let mut builder = function.at_end(Function::ENTRY, Location::NONE);

        let mut temporaries = Values::new();
        let mut arguments = Values::new();
        for (index, (&param, wanted)) in (0..).zip(params.iter().zip(&callee.params)) {
            let content = adapter.unwrapped.iter().find(|(operand, _)| *operand == index).map(|&(_, ty)| ty);
            arguments.push(self.pass(&mut builder, param, content, wanted, &mut temporaries));
        }

        let target = Callee::Symbol(Box::new(adapter.call.clone()));
        let leave =
            |this: &mut Self, builder: &mut Builder<'_>, kind: TerminatorKind, value: Value, ty: Type| {
                temporaries.iter().for_each(|&temporary| builder.destroy(temporary));
                let value = this.convert(builder, value, ty);
                builder.terminate(kind, &[value], &[]);
            };
        let result = if let (Some(yielded), Some(wanted)) = (callee.yields, adapter.signature.yields) {
            let value = builder.function.values.push(yielded.value_data());
            let token = builder.function.add_value(Type::new(TypeKind::Token), Ownership::Owned);
            builder.push(Op::BeginCall(target), &arguments, &[value, token]);
            self.yield_as(&mut builder, value, wanted.ty);
            builder.effect(Op::EndCall, &[token]);
            builder.void()
        } else if let (Some(thrown), Some(wanted)) = (callee.throws, adapter.signature.throws) {
            let [normal, failed] = [(); 2].map(|()| builder.function.add_block());
            builder.terminate(TerminatorKind::TryCall(target), &arguments, &[normal, failed]);
            builder.block = failed;
            let error = builder.function.add_block_param(failed, thrown);
            leave(self, &mut builder, TerminatorKind::Throw, error, wanted);
            builder.block = normal;
            builder.function.add_block_param(normal, callee.result)
        } else {
            builder.owned(Op::Call(target), &arguments, callee.result)
        };
        leave(self, &mut builder, TerminatorKind::Return, result, adapter.signature.result);
        function
    }

    /// Where a type still depends on an operand that is to be opened, the adapter's own type stands.
    fn callee_signature(&self, adapter: &Adapter) -> Signature {
        let (mut callee, own) = (self.signature_of(&adapter.call.instance), &adapter.signature);
        let params = callee.params.iter_mut().chain(&mut callee.yields).map(|param| &mut param.ty);
        let own_params = own.params.iter().chain(&own.yields).map(|param| param.ty);
        let types = params.chain([&mut callee.result]).chain(&mut callee.throws);
        for (ty, own) in types.zip(own_params.chain([own.result]).chain(own.throws)) {
            if ty.has_opened() {
                *ty = own;
            }
        }
        callee
    }

    /// Makes an argument from a parameter. Adds what must be destroyed after the call to `temporaries`.
    fn pass(
        &mut self,
        builder: &mut Builder<'_>,
        param: Value,
        content: Option<Type>,
        wanted: &Param,
        temporaries: &mut Values,
    ) -> Value {
        let (ty, ownership) = (builder.function.type_of(param), builder.function.ownership(param));
        if ownership == Ownership::Address {
            let address =
                content.map_or(param, |content| builder.address(Op::ExistentialAddress, &[param], content));
            return self.retype_address(builder, address, wanted.ty);
        }
        let consumes = wanted.convention == Convention::Owned;
        let mut value = param;
        // A class that is opened as its subclass is only reinterpreted.
        if let Some(content) = content.filter(|_| is_container(ty)) {
            let content = if ty.instance_type().is_some() { content.metatype() } else { content };
            value = builder.borrowed(Op::UnwrapExistential, &[value], content);
        }
        if content.is_some() && self.program.wrapped_type(wanted.ty) == Some(builder.function.type_of(value))
        {
            let copy = builder.copy(value);
            let optional = builder.owned(Op::Enum(SOME), &[copy], wanted.ty);
            temporaries.extend((ownership == Ownership::Owned).then_some(param));
            temporaries.extend((!consumes).then_some(optional));
            return optional;
        }
        if content.is_none() && ty != wanted.ty && wanted.ty.as_function().is_some() {
            let owned = if ownership == Ownership::Owned { param } else { builder.copy(param) };
            let converted = self.convert(builder, owned, wanted.ty);
            temporaries.extend((!consumes).then_some(converted));
            return converted;
        }
        if builder.function.type_of(value) != wanted.ty {
            value = builder.borrowed(Op::Reinterpret, &[value], wanted.ty);
        }
        match ownership {
            Ownership::Owned if consumes && value == param => param,
            // The callee gets the only reference, as it would from a direct call.
            Ownership::Owned if consumes => {
                let copy = builder.copy(value);
                builder.destroy(param);
                copy
            }
            Ownership::Owned => {
                temporaries.push(param);
                value
            }
            _ if consumes => builder.copy(value),
            _ => value,
        }
    }

    fn retype_address(&self, builder: &mut Builder<'_>, address: Value, ty: Type) -> Value {
        if builder.function.type_of(address) == ty {
            return address;
        }
        let pointer = builder.owned(Op::AddressToPointer, &[address], self.program.raw_pointer_type());
        builder.address(Op::PointerToAddress, &[pointer], ty)
    }

    /// Yields what the callee has yielded as a `ty`; at an address, the new value is cast back.
    fn yield_as(&self, builder: &mut Builder<'_>, yielded: Value, ty: Type) {
        let (facts, own) = (&self.context.facts, builder.function.type_of(yielded));
        if own == ty {
            builder.effect(Op::Yield, &[yielded]);
        } else if builder.function.ownership(yielded) == Ownership::Address {
            let old = builder.load(LoadKind::Take, yielded);
            let erased = convert(builder, facts, old, ty);
            let temporary = builder.address(Op::AllocStack, &[], ty);
            builder.store(erased, temporary);
            builder.effect(Op::Yield, &[temporary]);
            let erased = builder.load(LoadKind::Take, temporary);
            let new = convert(builder, facts, erased, own);
            builder.store(new, yielded);
        } else {
            let copy = builder.copy(yielded);
            let erased = convert(builder, facts, copy, ty);
            builder.effect(Op::Yield, &[erased]);
            builder.destroy(erased);
        }
    }
}

//! Moving values between memory and SIL values, and calling the runtime.

use apus_sil::{Builtin, Callee, Function, LoadKind, Local, Op, Ownership, Service, Value};
use apus_source::Name;
use apus_types::{Type, Types};

use super::Eraser;

impl Eraser<'_, '_> {
    pub(super) fn int(&mut self, value: i128) -> Value {
        let ty = self.specializer.program.int_type();
        self.build().owned(Op::Integer(value), &[], ty)
    }

    pub(super) fn bool(&mut self, value: bool) -> Value {
        let ty = self.specializer.program.bool_type();
        self.build().owned(Op::Integer(value.into()), &[], ty)
    }

    pub(super) fn null(&mut self) -> Value {
        let (zero, ty) = (self.int(0), self.specializer.program.optional(self.pointer_type));
        self.builtin(Builtin::BitCast, &[self.type_of(zero), ty], &[zero], ty)
    }

    pub(super) fn builtin(
        &mut self,
        builtin: Builtin,
        args: &[Type],
        operands: &[Value],
        result: Type,
    ) -> Value {
        self.build().owned(Op::Builtin(builtin, Types::from_slice(args)), operands, result)
    }

    pub(super) fn equal(&mut self, a: Value, b: Value) -> Value {
        self.builtin(
            Builtin::Equal,
            &[self.function.type_of(a)],
            &[a, b],
            self.specializer.program.bool_type(),
        )
    }

    pub(super) fn service_as(&mut self, service: Service, operands: &[Value], result: Type) -> Value {
        self.build().owned(Op::Call(Callee::External(Name::from(service.name()))), operands, result)
    }

    /// One that gives a pointer.
    pub(super) fn service(&mut self, service: Service, operands: &[Value]) -> Value {
        self.service_as(service, operands, self.pointer_type)
    }

    pub(super) fn effect(&mut self, service: Service, operands: &[Value]) {
        self.service_as(service, operands, Type::void());
    }

    pub(super) fn metadata(&mut self, ty: Type) -> Value {
        if let Some(&known) = self.metadata.get(&ty) {
            return known;
        }
        let metadata = self.local(Local::Metadata(ty));
        self.metadata.insert(ty, metadata);
        metadata
    }

    pub(super) fn metadata_of(&mut self, value: Value) -> Value {
        self.metadata(self.type_of(value))
    }

    pub(super) fn address_at(&mut self, pointer: Value, ty: Type) -> Value {
        self.build().address(Op::PointerToAddress, &[pointer], ty)
    }

    fn pointer_to(&mut self, address: Value) -> Value {
        let ty = self.pointer_type;
        self.build().owned(Op::AddressToPointer, &[address], ty)
    }

    /// Uninitialized memory for a `ty`, and a pointer to it. Each run of the instruction gets the same memory.
    pub(super) fn buffer(&mut self, ty: Type) -> Value {
        let Some(direct) = self.direct_type(ty) else { return self.local(Local::Buffer(ty)) };
        let slot = self.build().address(Op::AllocStack, &[], direct);
        self.pointer_to(slot)
    }

    /// A pointer to the bytes of a value, or that an address is, for the length of the instruction.
    pub(super) fn lend(&mut self, value: Value) -> Value {
        if self.is_in_memory(value) {
            return self.pointers[&value];
        }
        if self.function.ownership(value) == Ownership::Address {
            return self.pointer_to(value);
        }
        let (facts, ty) = (&self.specializer.context.facts, self.function.type_of(value));
        let mut builder = self.build();
        let (copy, slot) = (facts.copy(&mut builder, value), builder.address(Op::AllocStack, &[], ty));
        builder.store(copy, slot);
        self.loans.extend((!facts.is_trivial(ty)).then_some(slot));
        self.pointer_to(slot)
    }

    pub(super) fn end_loans(&mut self, slots: &[Value]) {
        for &slot in slots {
            let mut builder = self.build();
            let copy = builder.load(LoadKind::Take, slot);
            builder.destroy(copy);
        }
    }

    /// A pointer to the bytes of a value, which whoever gets it consumes.
    pub(super) fn give(&mut self, value: Value) -> Value {
        if self.is_in_memory(value) {
            return self.pointers[&value];
        }
        let buffer = self.buffer(self.type_of(value));
        self.put(value, buffer);
        buffer
    }

    /// Consumes `value`, which initializes the memory at `target`.
    pub(super) fn put(&mut self, value: Value, target: Value) {
        if self.is_in_memory(value) {
            self.move_bytes(target, self.pointers[&value], self.type_of(value));
        } else if !self.type_of(value).is_void() {
            let address = self.address_at(target, self.function.type_of(value));
            self.build().store(value, address);
        }
    }

    pub(super) fn move_bytes(&mut self, target: Value, source: Value, ty: Type) {
        let metadata = self.metadata(ty);
        self.effect(Service::Move, &[target, source, metadata]);
    }

    /// Consumes `value`, and gives it as the concrete type that it is known to have.
    pub(super) fn take_as(&mut self, value: Value, ty: Type) -> Value {
        if self.is_in_memory(value) {
            let address = self.address_at(self.pointers[&value], ty);
            self.build().load(LoadKind::Take, address)
        } else if self.function.type_of(value) != ty {
            self.build().owned(Op::Reinterpret, &[value], ty)
        } else {
            value
        }
    }

    /// A pointer or a reference as a raw pointer, which owns nothing.
    pub(super) fn word(&mut self, value: Value) -> Value {
        if !self.is_in_memory(value) && self.specializer.program.primitive(self.type_of(value)).is_some() {
            return self.take_as(value, self.pointer_type);
        }
        let pointer = self.lend(value);
        let address = self.address_at(pointer, self.pointer_type);
        self.build().load(LoadKind::Copy, address)
    }

    /// Makes `result` what is at `pointer`: that address, a view of its value, or the owner of its value.
    pub(super) fn define(&mut self, result: Value, pointer: Value) {
        if self.is_in_memory(result) {
            self.pointers.insert(result, pointer);
            return;
        }
        let ty = self.function.type_of(result);
        let kind = match self.function.ownership(result) {
            Ownership::Address => return self.build().push(Op::PointerToAddress, &[pointer], &[result]),
            _ if ty.is_void() => return self.build().push(Op::Aggregate, &[], &[result]),
            _ if self.specializer.context.facts.is_trivial(ty) => LoadKind::Copy,
            Ownership::Owned => LoadKind::Take,
            Ownership::Borrowed => LoadKind::Borrow,
        };
        let address = self.address_at(pointer, ty);
        self.build().push(Op::Load(kind), &[address], &[result]);
    }

    /// As `define`, where the memory may change while the value lives.
    pub(super) fn define_copying_bytes(&mut self, result: Value, source: Value) {
        if !self.is_in_memory(result) && self.function.ownership(result) == Ownership::Owned {
            return self.define(result, source);
        }
        self.define_by(result, |this, buffer| this.move_bytes(buffer, source, this.type_of(result)));
    }

    /// As `define`, for a part of an operand. A trivial value outlives what it came from, and so does any a loan.
    pub(super) fn define_part(&mut self, result: Value, pointer: Value) {
        let is_trivial = self.specializer.context.facts.is_trivial(self.type_of(result));
        let outlives = if is_trivial { self.is_in_memory(result) } else { !self.loans.is_empty() };
        if outlives && self.function.ownership(result) != Ownership::Address {
            self.define_copying_bytes(result, pointer);
        } else {
            self.define(result, pointer);
        }
    }

    /// `fill` initializes the memory that it is given.
    pub(super) fn define_by(&mut self, result: Value, fill: impl FnOnce(&mut Self, Value)) {
        let buffer = self.buffer(self.type_of(result));
        fill(self, buffer);
        self.define(result, buffer);
    }

    /// Makes `result` the bytes of `value`, a concrete value of the same representation, which it consumes.
    pub(super) fn define_as(&mut self, result: Value, value: Value) {
        let buffer = self.buffer(self.function.type_of(value));
        self.put(value, buffer);
        self.define(result, buffer);
    }

    /// A stack slot that lasts for the whole function, and starts with what `make` builds.
    pub(super) fn variable(&mut self, make: impl FnOnce(&mut Self) -> Value) -> Value {
        let block = std::mem::replace(&mut self.block, Function::ENTRY);
        let value = make(self);
        let mut builder = self.build();
        let slot = builder.address(Op::AllocStack, &[], builder.function.type_of(value));
        builder.store(value, slot);
        self.block = block;
        slot
    }

    pub(super) fn case_index(&mut self, value: Value) -> Value {
        let operands = [self.lend(value), self.metadata_of(value)];
        self.service_as(Service::CaseIndex, &operands, self.specializer.program.int_type())
    }

    pub(super) fn field(&mut self, pointer: Value, ty: Type, index: u32) -> Value {
        if index == 0 {
            return pointer;
        }
        let operands = [pointer, self.metadata(ty), self.int(index.into())];
        self.service(Service::Field, &operands)
    }

    /// The metadata of the dynamic type of `value`.
    pub(super) fn content_type(&mut self, value: Value) -> Value {
        let operands = [self.lend(value), self.metadata_of(value)];
        self.service(Service::ContentType, &operands)
    }
}

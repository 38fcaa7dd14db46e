//! Hands each instruction to the subject that implements it.

use std::rc::Rc;

use apus_abi::Entry;
use apus_sil::{Callee, Inst, LoadKind, Op, Ownership, Value};
use apus_types::Type;

use super::Lowering;
use crate::enums::SOME;
use crate::objects::Placement;
use crate::repr::{Fact, Repr, Scalar};
use crate::values::Lowered;

impl Lowering<'_, '_> {
    /// `rest` follows `inst` in its block.
    pub(super) fn instruction(&mut self, inst: &Inst, rest: &[Inst]) {
        match &inst.op {
            Op::Destroy => {
                let value = self.get(inst.operands[0]);
                self.e.destroy(&value);
            }
            Op::Destructure => {
                let record = self.get(inst.operands[0]);
                for (&result, field) in inst.results.iter().zip(record.repr.fields()) {
                    let field = self.e.field(&record, field);
                    self.define(result, field);
                }
            }
            Op::Deallocate => {
                let object = self.scalar(inst.operands[0]);
                self.e.runtime(Entry::FreeAnySize, &[object]);
            }
            Op::InitializeGlobal(decl) => self.e.initialize_global(*decl),
            Op::Store => {
                let (value, place) = (self.get(inst.operands[0]), self.get(inst.operands[1]));
                let address = self.e.address(&place);
                self.e.store(&value, address);
            }
            &Op::NameVariable { name, scope } => {
                let value = self.get(inst.operands[0]);
                let is_address = self.function.ownership(inst.operands[0]) == Ownership::Address;
                self.e.name_variable(name, scope, &value, is_address);
            }
            Op::EndAccess => self.end_access(inst),
            Op::TrapIf(message) => {
                let failed = self.scalar(inst.operands[0]);
                self.e.trap_if(failed, *message);
            }
            Op::Metatype if self.dynamic_instance(inst.results[0]).is_some() => {
                self.known_types
                    .extend(self.dynamic_instance(inst.results[0]).map(|class| (inst.results[0], class)));
            }
            _ => {
                let ty =
                    inst.results.first().map_or_else(Type::void, |&result| self.function.type_of(result));
                let value = self.compute(inst, self.e.repr(ty), rest);
                if let Some(&result) = inst.results.first() {
                    self.define(result, value);
                }
            }
        }
    }

    /// The only result of `inst`, which is a `repr` or the memory of one.
    fn compute(&mut self, inst: &Inst, repr: Rc<Repr>, rest: &[Inst]) -> Lowered {
        match &inst.op {
            Op::Integer(value) => {
                let constant = self.e.b.int(repr.scalar_type(), *value);
                Lowered::registers(repr, &[constant])
            }
            Op::Float(bits) => {
                let constant = self.e.b.float(repr.scalar_type(), f64::from_bits(*bits));
                Lowered::registers(repr, &[constant])
            }
            Op::String(text) => Lowered::registers(repr, &self.e.string_literal(*text)),
            Op::Bytes(bytes) => Lowered::registers(repr, &[self.e.byte_table(bytes)]),
            Op::Strings(texts) => Lowered::registers(repr, &[self.e.string_table(texts)]),
            Op::Metatype | Op::Undefined => {
                if self.function.ownership(inst.results[0]) == Ownership::Address {
                    return Lowered::at(repr, self.e.b.undefined(apus_lir::Type::Ptr));
                }
                self.e.placeholder(repr)
            }
            Op::Aggregate => {
                let offsets = repr.fields().iter().map(|field| field.offset);
                let fields: Vec<(u64, Lowered)> = offsets.zip(self.get_all(&inst.operands)).collect();
                self.e.assemble(repr, &fields)
            }
            Op::Enum(case) => {
                let payload = inst.operands.first().map(|&payload| self.get(payload));
                self.e.make_enum(repr, *case, payload)
            }
            Op::AllocStack => {
                let slot = self.e.stack_slot(&repr);
                Lowered::at(repr, slot)
            }
            Op::AllocBox => {
                let object = self.e.allocate_cell(&self.e.cx.layouts.cell(repr.ty), self.placement(inst));
                Lowered::registers(repr, &[object])
            }
            Op::AllocObject => {
                let object = match self.exact_class(inst.operands[0]) {
                    Some(class) => self.e.allocate_object(class, self.placement(inst)),
                    None => {
                        let metadata = self.scalar(inst.operands[0]);
                        self.e.allocate_described(metadata)
                    }
                };
                Lowered::registers(repr, &[object])
            }
            Op::GlobalAddress(decl) => self.e.global(*decl),
            Op::BeginAccess { modifies, .. } => {
                Lowered::registers(repr, &[self.begin_access(inst, *modifies, rest)])
            }
            Op::MakeClosure { callee, on_stack } => {
                let captures = self.with_ownership(&inst.operands);
                let placement = if *on_stack { Placement::Stack } else { Placement::Heap };
                self.e.make_closure(repr.ty, callee, &captures, placement)
            }
            Op::Call(Callee::External(name)) => {
                let operands = self.with_ownership(&inst.operands);
                self.e.call_external(name, &operands, repr.ty)
            }
            Op::Call(callee) => {
                let operands = self.get_all(&inst.operands);
                // An override may return a subclass.
                Lowered { repr, ..self.e.call(callee, &operands, None).result }
            }
            Op::Builtin(builtin, types) => self.builtin(*builtin, types, inst, repr),
            _ => {
                let operand = self.get(inst.operands[0]);
                self.transform(inst, operand, repr)
            }
        }
    }

    /// The instructions that make one value from another.
    fn transform(&mut self, inst: &Inst, operand: Lowered, repr: Rc<Repr>) -> Lowered {
        let e = &mut self.e;
        match inst.op {
            Op::Copy | Op::Load(LoadKind::Copy) if !repr.is_trivial() => e.copy(operand),
            Op::Load(_) if self.counts.remove(&inst.results[0]) => {
                let count = Scalar { fact: Fact::Below(1 << 63), ..Scalar::new(0, repr.scalar_type()) };
                Lowered::registers(repr, &[e.read(&operand, count)])
            }
            Op::Copy | Op::Load(_) => operand,
            Op::Reinterpret => e.view(&operand, 0, repr),
            Op::Extract(index) | Op::ElementAddress(index) => {
                e.field(&operand, &operand.repr.fields()[index as usize])
            }
            Op::Payload(case) => e.payload(&operand, case),
            Op::PayloadAddress => e.payload(&operand, SOME),
            Op::BoxAddress => e.box_content(&operand),
            Op::FieldAddress(property) => e.property(&operand, property),
            Op::PointerToAddress => Lowered::at(repr, e.scalar(&operand)),
            Op::AddressToPointer => Lowered::registers(repr, &[e.address(&operand)]),
            Op::MakeReference => e.make_reference(&operand, repr),
            Op::LoadReference => e.load_reference(&operand, repr),
            Op::MakeExistential => e.make_existential(operand, repr),
            Op::UnwrapExistential => e.open(&operand, repr),
            Op::ExistentialAddress => e.open_in_place(&operand, repr),
            Op::TypeOf => e.type_of(&operand, repr),
            Op::Cast { is_forced } => e.cast(&operand, repr.ty, is_forced),
            _ => unreachable!("specialization removes {:?}", inst.op),
        }
    }

    fn with_ownership(&mut self, values: &[Value]) -> Vec<(Lowered, Ownership)> {
        values.iter().map(|&value| (self.get(value), self.function.ownership(value))).collect()
    }

    /// The class in the static type of a metatype.
    fn dynamic_instance(&self, metatype: Value) -> Option<Type> {
        self.function
            .type_of(metatype)
            .instance_type()
            .filter(|&ty| self.e.cx.program.has_dynamic_metatype(ty))
    }

    pub fn exact_class(&self, metatype: Value) -> Option<Type> {
        let only_choice = self.dynamic_instance(metatype).filter(|&class| !self.e.cx.has_subclasses(class));
        let class = self.known_types.get(&metatype).copied().or(only_choice)?;
        Some(class).filter(|&class| !self.e.cx.classes.numbers(class).is_empty())
    }

    /// An allocation whose result is borrowed is on the stack.
    pub fn placement(&self, allocation: &Inst) -> Placement {
        match self.function.ownership(allocation.results[0]) {
            Ownership::Borrowed => Placement::Stack,
            _ => Placement::Heap,
        }
    }
}

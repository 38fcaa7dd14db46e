//! The operations of the library's `Builtin`, where each is documented. This file has those on memory,
//! objects, types and control.

mod atomics;
mod numbers;

use std::rc::Rc;

use apus_abi::Entry;
use apus_lir::{self as lir, IntCondition, Value};
use apus_sil::{Builtin, Inst, Ownership};
use apus_types::Type;

use crate::counting::Count;
use crate::function::Lowering;
use crate::repr::{PartKind, Repr};
use crate::values::Lowered;

impl Lowering<'_, '_> {
    /// `types` are the generic arguments, and `repr` is that of the result.
    pub fn builtin(&mut self, builtin: Builtin, types: &[Type], inst: &Inst, repr: Rc<Repr>) -> Lowered {
        match builtin {
            Builtin::BitCast | Builtin::CastReference | Builtin::ObjectAddress | Builtin::TaggedBits => {
                let operand = self.get(inst.operands[0]);
                let view = self.e.view(&operand, 0, repr);
                self.own_if_asked(inst, view)
            }
            Builtin::TaggedImmediate => {
                let bits = self.get(inst.operands[0]);
                self.e.view(&bits, 0, repr)
            }
            Builtin::EmptyStorage => {
                let storage = self.e.b.address_of(self.e.cx.runtime.empty_storage());
                self.own_if_asked(inst, Lowered::registers(repr, &[storage]))
            }
            Builtin::Element => {
                let (array, index) = (self.get(inst.operands[0]), self.scalar(inst.operands[1]));
                let element = self.e.element(&array, index, repr);
                self.own_if_asked(inst, element)
            }
            Builtin::LoadUnaligned => {
                let source = self.scalar(inst.operands[0]);
                self.e.load_unaligned(repr, source)
            }
            Builtin::Child => {
                let (parent, index) = (self.get(inst.operands[0]), self.scalar(inst.operands[1]));
                let (parent, child) = (self.e.address(&parent), self.e.stack_slot(&repr));
                self.e.runtime(Entry::Child, &[parent, index, child]);
                Lowered::stable(repr, child)
            }
            Builtin::ThreadWords => {
                let words = self.e.runtime(Entry::ThreadWords, &[]);
                Lowered::registers(repr, &words)
            }
            _ if builtin.is_atomic() => self.atomic(builtin, inst, repr),
            _ if repr.layout.size == 0 => {
                self.effect(builtin, inst);
                self.e.undefined(repr)
            }
            _ => match self.query(builtin, types, inst) {
                Some(result) => Lowered::registers(repr, &[result]),
                None => {
                    let operands: Vec<Value> =
                        inst.operands.iter().map(|&operand| self.scalar(operand)).collect();
                    self.e.arithmetic(builtin, &operands, self.function.type_of(inst.operands[0]), repr)
                }
            },
        }
    }

    /// The optimizer makes a result borrowed where it needs no copy.
    fn own_if_asked(&mut self, inst: &Inst, view: Lowered) -> Lowered {
        let is_owned = inst.results.iter().any(|&result| self.function.ownership(result) == Ownership::Owned);
        if is_owned { self.e.copy(view) } else { view }
    }

    /// The builtins that return nothing.
    fn effect(&mut self, builtin: Builtin, inst: &Inst) {
        let operands: Vec<Lowered> = inst.operands.iter().map(|&operand| self.get(operand)).collect();
        let e = &mut self.e;
        match builtin {
            Builtin::StoreUnaligned => {
                let destination = e.scalar(&operands[0]);
                e.store_aligned(&operands[1], destination, 1);
            }
            Builtin::MoveBytes | Builtin::FillBytes => {
                let [destination, source, size] = [0, 1, 2].map(|index| e.scalar(&operands[index]));
                match builtin {
                    Builtin::MoveBytes => e.b.move_memory(destination, source, size, 1),
                    _ => e.b.fill_memory(destination, source, size, 1),
                }
            }
            Builtin::Retain => e.count(Count::Retain, &operands[0]),
            Builtin::Release => e.count(Count::Release, &operands[0]),
            Builtin::KeepAlive => {}
            Builtin::Trap => {
                let message = [e.scalar(&operands[0]), e.scalar(&operands[1])];
                e.trap(Entry::TrapWithText, &message);
            }
            Builtin::Unreachable => e.b.unreachable(),
            _ => unreachable!("specialization replaces `{}`", builtin.name()),
        }
    }

    /// The builtins with one scalar result, or `None` for arithmetic.
    fn query(&mut self, builtin: Builtin, types: &[Type], inst: &Inst) -> Option<Value> {
        if builtin == Builtin::AllocateWithTail {
            let bytes = self.scalar(inst.operands[1]);
            let (class, subclass) = match self.exact_class(inst.operands[0]) {
                Some(class) => (class, None),
                None => (types[0], Some(self.scalar(inst.operands[0]))),
            };
            return Some(self.e.allocate_with_tail(class, subclass, bytes, self.placement(inst)));
        }
        let first = self.get(inst.operands[0]);
        Some(match builtin {
            Builtin::Index => {
                let (base, index) = (self.e.scalar(&first), self.scalar(inst.operands[1]));
                self.e.element_address(base, index, &self.e.repr(types[1]))
            }
            Builtin::Tail => self.e.tail(&first, types[1]),
            Builtin::IsUnique => {
                let is_object = first.repr.parts.first().is_some_and(|part| part.kind == PartKind::Object);
                let word = self.e.pointer(&first);
                self.e.runtime(if is_object { Entry::IsUnique } else { Entry::IsUniqueIfObject }, &[word])[0]
            }
            Builtin::CaseIndex => self.e.case_index(&first),
            Builtin::DynamicType => self.e.dynamic_type(&first),
            Builtin::ChildCount => {
                let parent = self.e.address(&first);
                self.e.runtime(Entry::ChildCount, &[parent])[0]
            }
            Builtin::AssumeNonNegative => {
                let count = self.e.scalar(&first);
                // A load has taken the count off the list, and says the same at less cost.
                if self.counts.contains(&inst.operands[0]) {
                    let holds = self.e.b.compare_with(IntCondition::SignedGreaterOrEqual, count, 0);
                    self.e.b.assume(holds);
                }
                count
            }
            Builtin::Expect => {
                let expected = self.scalar(inst.operands[1]);
                self.expectations
                    .extend(self.e.b.as_constant(expected).map(|bit| (inst.results[0], bit != 0)));
                self.e.scalar(&first)
            }
            Builtin::Not if first.repr.scalar_type() == lir::Type::I1 => {
                let expected = self.expectations.get(&inst.operands[0]).copied();
                self.expectations.extend(expected.map(|expected| (inst.results[0], !expected)));
                return None;
            }
            _ => return None,
        })
    }
}

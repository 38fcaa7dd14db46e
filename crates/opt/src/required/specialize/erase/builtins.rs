//! The builtins whose generic arguments have parameters.

use apus_sil::{Builtin, Inst, LoadKind, Op, Service, Value};
use apus_types::{Type, Types};

use super::Eraser;

impl Eraser<'_, '_> {
    pub(super) fn erase_builtin(&mut self, builtin: Builtin, args: &[Type], inst: Inst) {
        let program = self.specializer.program;
        let (operands, result) = (&inst.operands, inst.results[0]);
        let (result_type, object) = (self.function.type_of(result), Type::any_object());
        let value = match builtin {
            Builtin::Size => self.ask(Service::Size, args[0], result_type),
            Builtin::Stride => self.ask(Service::Stride, args[0], result_type),
            Builtin::Alignment => self.ask(Service::Alignment, args[0], result_type),
            Builtin::IsTrivial => self.ask(Service::IsTrivial, args[0], result_type),
            Builtin::IsSameType => {
                let [a, b] = [args[0], args[1]].map(|ty| self.metadata(ty));
                self.equal(a, b)
            }
            Builtin::Index => {
                let base = self.word(operands[0]);
                self.element_pointer(base, operands[1], args[1])
            }
            Builtin::Element => {
                let base = self.lend(operands[0]);
                let (source, metadata) =
                    (self.element_pointer(base, operands[1], args[1]), self.metadata(args[1]));
                return self.define_by(result, |this, buffer| {
                    this.effect(Service::Copy, &[buffer, source, metadata])
                });
            }
            Builtin::BitCast | Builtin::CastReference
                if self.is_in_memory(operands[0]) || self.is_in_memory(result) =>
            {
                return self.copy(result, operands[0], args[1]);
            }
            Builtin::Convert if self.is_in_memory(operands[0]) || self.is_in_memory(result) => {
                return self.convert(Service::Convert, result, operands[0]);
            }
            Builtin::LoadUnaligned => {
                let source = self.word(operands[0]);
                return self.define_by(result, |this, buffer| this.move_bytes(buffer, source, args[1]));
            }
            Builtin::StoreUnaligned => {
                let (target, source) = (self.word(operands[0]), self.lend(operands[1]));
                self.move_bytes(target, source, args[1]);
                self.build().void()
            }
            Builtin::AllocateWithTail => {
                let metadata = self.content_type(operands[0]);
                self.service(Service::Allocate, &[metadata, operands[1]])
            }
            Builtin::Tail => {
                let operands = [self.word(operands[0]), self.metadata(args[0]), self.metadata(args[1])];
                self.service(Service::Tail, &operands)
            }
            Builtin::EmptyStorage => {
                let metatype = self.build().owned(Op::Metatype, &[], object.metatype());
                self.builtin(builtin, &[object], &[metatype], object)
            }
            Builtin::IsUnique => {
                let (pointer, ty) = (self.lend(operands[0]), program.optional(object));
                let address = self.address_at(pointer, ty);
                self.builtin(builtin, &[ty], &[address], result_type)
            }
            Builtin::ObjectAddress => self.word(operands[0]),
            Builtin::Retain | Builtin::Release => {
                let pointer = self.lend(operands[0]);
                let address = self.address_at(pointer, object);
                let reference = self.build().load(LoadKind::Borrow, address);
                self.builtin(builtin, &[object], &[reference], result_type)
            }
            // Nothing moves a destruction in shared code.
            Builtin::KeepAlive => self.build().void(),
            Builtin::CaseIndex => self.case_index(operands[0]),
            _ => {
                let direct: Option<Types> = args.iter().map(|&arg| self.direct_type(arg)).collect();
                return match direct
                    .filter(|_| !operands.iter().chain([&result]).any(|&value| self.is_in_memory(value)))
                {
                    Some(args) => self.keep(Inst { op: Op::Builtin(builtin, args), ..inst }),
                    None => self.unsupported(&inst, &format!("`{}` on an unknown type", builtin.name())),
                };
            }
        };
        if self.is_in_memory(result) {
            self.define_as(result, value);
        } else {
            self.build().push(Op::Reinterpret, &[value], &[result]);
        }
    }

    fn element_pointer(&mut self, base: Value, index: Value, element: Type) -> Value {
        let program = self.specializer.program;
        let (int, byte) = (program.int_type(), program.library_type("UInt8", &[]));
        let stride = self.ask(Service::Stride, element, int);
        let bytes = self.builtin(Builtin::Multiply, &[int], &[index, stride], int);
        let unit = self.build().owned(Op::Metatype, &[], byte.metatype());
        self.builtin(Builtin::Index, &[self.pointer_type, byte], &[base, bytes, unit], self.pointer_type)
    }

    fn ask(&mut self, service: Service, ty: Type, result: Type) -> Value {
        let metadata = self.metadata(ty);
        self.service_as(service, &[metadata], result)
    }
}

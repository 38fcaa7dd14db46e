//! Each instruction as calls of the runtime.

use apus_sil::{Callee, Inst, LoadKind, Op, Ownership, Service, Value};
use apus_source::Diagnostic;
use apus_types::{DeclId, Type, TypeKind};

use super::super::Recipe;
use super::super::shared::could_be_same;
use super::Eraser;
use crate::required::reach::Request;
use crate::transform::casts::are_like_collections;

/// An override may vary the classes in a function type, and each such type gets its convention by itself.
fn may_differ_in_convention(a: Type, b: Type) -> bool {
    a.as_function().and(b.as_function()).is_some() && !could_be_same(a.unadorned(), b.unadorned())
}

impl Eraser<'_, '_> {
    pub(super) fn erase_inst(&mut self, mut inst: Inst) {
        let program = self.specializer.program;
        let (operands, results) = (inst.operands.clone(), inst.results.clone());
        let is_forwarded =
            results.first().is_some_and(|&result| self.function.ownership(result) == Ownership::Owned);
        match inst.op {
            Op::Integer(value) => self.define_by(results[0], |this, buffer| {
                let halves = [value, value >> 64].map(|half| this.int((half as i64).into()));
                let metadata = this.metadata_of(results[0]);
                this.effect(Service::Integer, &[buffer, metadata, halves[0], halves[1]]);
            }),
            Op::Float(_) => self.define_by(results[0], |this, buffer| {
                let value = this.build().owned(inst.op, &[], program.library_type("Double", &[]));
                let metadata = this.metadata_of(results[0]);
                this.effect(Service::Float, &[buffer, metadata, value]);
            }),
            // Its layout is known only at run time, so a debugger cannot be told.
            Op::NameVariable { .. } => {}
            Op::Metatype => self.metatype(results[0]),
            Op::Undefined | Op::AllocStack => self.define_by(results[0], |_, _| {}),
            Op::Copy | Op::Load(LoadKind::Copy) => {
                self.copy(results[0], operands[0], self.type_of(operands[0]))
            }
            Op::Destroy => {
                let operands = [self.give(operands[0]), self.metadata_of(operands[0])];
                self.effect(Service::Destroy, &operands);
            }
            Op::Load(LoadKind::Take) => {
                let source = self.lend(operands[0]);
                self.define_copying_bytes(results[0], source);
            }
            Op::Reinterpret
                if may_differ_in_convention(self.type_of(operands[0]), self.type_of(results[0])) =>
            {
                let (source, target) = (self.type_of(operands[0]), self.type_of(results[0]));
                let thunk = Callee::Function(self.specializer.declare(Recipe::Thunk { source, target }));
                self.erase_closure(&thunk, !is_forwarded, &inst);
            }
            Op::Reinterpret if is_forwarded => {
                let source = self.give(operands[0]);
                self.define(results[0], source);
            }
            Op::Reinterpret | Op::Load(LoadKind::Borrow) | Op::PayloadAddress => {
                let source = self.lend(operands[0]);
                self.define_part(results[0], source);
            }
            Op::Store => {
                let target = self.lend(operands[1]);
                self.put(operands[0], target);
            }

            Op::Aggregate => self.define_by(results[0], |this, buffer| {
                for (index, &operand) in (0..).zip(&operands) {
                    let field = this.field(buffer, this.type_of(results[0]), index);
                    this.put(operand, field);
                }
            }),
            Op::Extract(index) | Op::ElementAddress(index) => {
                let whole = self.lend(operands[0]);
                let field = self.field(whole, self.type_of(operands[0]), index);
                self.define_part(results[0], field);
            }
            Op::Destructure => {
                let whole = self.give(operands[0]);
                for (index, &result) in (0..).zip(&results) {
                    let field = self.field(whole, self.type_of(operands[0]), index);
                    self.define_part(result, field);
                }
            }
            Op::Enum(case) => self.define_by(results[0], |this, buffer| {
                let payload =
                    operands.first().map(|&payload| this.give(payload)).unwrap_or_else(|| this.null());
                let operands = [buffer, this.metadata_of(results[0]), this.int(case.into()), payload];
                this.effect(Service::MakeCase, &operands);
            }),
            Op::Payload(case) => self.define_by(results[0], |this, buffer| {
                let source = if is_forwarded { this.give(operands[0]) } else { this.lend(operands[0]) };
                let operands = [buffer, source, this.metadata_of(operands[0]), this.int(case.into())];
                this.effect(Service::Payload, &operands);
            }),

            Op::AllocBox | Op::AllocObject => {
                let metadata = match operands.first() {
                    Some(&metatype) => self.content_type(metatype),
                    None => self.metadata_of(results[0]),
                };
                let operands = [metadata, self.int(0)];
                let object = self.service(Service::Allocate, &operands);
                self.define_as(results[0], object);
            }
            Op::Deallocate => {
                let object = self.word(operands[0]);
                self.effect(Service::Deallocate, &[object]);
            }
            Op::BoxAddress => self.property(results[0], operands[0], self.type_of(operands[0]), 0),
            Op::FieldAddress(field) => match self.find_property(self.type_of(operands[0]), field) {
                Some((class, index)) => self.property(results[0], operands[0], class, index),
                None => self.unsupported(&inst, "this access to a property"),
            },
            Op::PointerToAddress => {
                let pointer = self.word(operands[0]);
                self.define(results[0], pointer);
            }
            Op::AddressToPointer => {
                let pointer = self.lend(operands[0]);
                self.define_as(results[0], pointer);
            }
            Op::GlobalAddress(variable) => {
                let ty = program.instantiate(program.stored_type(variable), &[]);
                let address = self.build().address(inst.op, &[], ty);
                let pointer = self.lend(address);
                self.define(results[0], pointer);
            }
            Op::BeginAccess { .. } => {
                // The place keeps a type with a size, as one without is never checked.
                let byte = program.library_type("UInt8", &[]);
                let operands = [self.lend(operands[0]), self.metadata_of(operands[0]), self.buffer(byte)];
                let accessed = self.service(Service::Accessed, &operands);
                inst.operands[0] = self.address_at(accessed, byte);
                self.keep(inst);
            }

            Op::MakeReference => self.convert(Service::MakeReference, results[0], operands[0]),
            Op::LoadReference => self.convert(Service::LoadReference, results[0], operands[0]),
            Op::MakeExistential => self.convert(Service::MakeExistential, results[0], operands[0]),
            Op::TypeOf => self.convert(Service::TypeOf, results[0], operands[0]),
            Op::Cast { is_forced } => {
                if self.may_cast_in_library(self.type_of(results[0])) {
                    self.specializer.note_bound(self.type_of(results[0]));
                    self.specializer.sharing.tables.requests.push(Request::CastHook);
                }
                self.convert(
                    if is_forced { Service::ForcedCast } else { Service::Cast },
                    results[0],
                    operands[0],
                );
            }
            Op::UnwrapExistential | Op::ExistentialAddress => {
                let modifies = inst.op == Op::ExistentialAddress;
                let operands = [self.lend(operands[0]), self.metadata_of(operands[0]), self.bool(modifies)];
                let content = self.service(Service::Content, &operands);
                self.define_part(results[0], content);
            }

            Op::Builtin(builtin, ref args) => self.erase_builtin(builtin, &args.clone(), inst),
            Op::MakeClosure { ref callee, on_stack } => self.erase_closure(callee, on_stack, &inst),
            Op::Call(ref callee) => self.erase_call(callee, &inst),
            Op::BeginCall(ref callee) => self.erase_begin_call(callee, &inst),
            Op::EndCall => {
                self.keep(inst);
                self.loans = self.suspended_loans.get(&operands[0]).cloned().unwrap_or_default();
            }
            Op::Yield => {
                if matches!(self.form, super::Form::Universal(_)) {
                    inst.operands[0] = self.lend(operands[0]);
                }
                self.keep(inst);
            }
            _ => self.unsupported(&inst, "this operation"),
        }
    }

    pub(super) fn unsupported(&mut self, inst: &Inst, what: &str) {
        let message =
            format!("{what} is not supported in `{}`, which cannot be specialized", self.function.name);
        self.specializer.fail(Diagnostic::error(inst.location.span, message));
        inst.results.iter().for_each(|&result| self.define(result, self.context));
    }

    fn metatype(&mut self, result: Value) {
        let instance = self.type_of(result).instance_type();
        if instance.is_some_and(|ty| !self.specializer.program.has_dynamic_metatype(ty)) {
            // It has no bytes, so any pointer will do.
            return self.define(result, self.context);
        }
        self.define_by(result, |this, buffer| {
            let metadata = this.metadata_of(result);
            this.effect(Service::Metatype, &[buffer, metadata]);
        });
    }

    /// Makes `result` a copy of the bytes of `source`, as a `ty`.
    pub(super) fn copy(&mut self, result: Value, source: Value, ty: Type) {
        self.define_by(result, |this, buffer| {
            let operands = [buffer, this.lend(source), this.metadata(ty)];
            this.effect(Service::Copy, &operands);
        });
    }

    fn find_property(&self, object: Type, field: DeclId) -> Option<(Type, usize)> {
        let program = self.specializer.program;
        program.ancestors(object, None).find_map(|class| {
            let index =
                program.stored_properties(class.as_nominal()?.0).iter().position(|&own| own == field)?;
            Some((class, index))
        })
    }

    fn property(&mut self, result: Value, object: Value, ty: Type, index: usize) {
        let operands = [self.word(object), self.metadata(ty), self.int(index as i128)];
        let pointer = self.service(Service::Property, &operands);
        self.define(result, pointer);
    }

    pub(super) fn convert(&mut self, service: Service, result: Value, source: Value) {
        self.specializer.note_bound(self.type_of(source));
        self.define_by(result, |this, buffer| {
            let pointer =
                if service == Service::MakeExistential { this.give(source) } else { this.lend(source) };
            let operands = [buffer, this.metadata_of(result), pointer, this.metadata_of(source)];
            this.effect(service, &operands);
        });
    }

    fn may_cast_in_library(&self, target: Type) -> bool {
        let program = self.specializer.program;
        match (program.wrapped_type(target), target.kind()) {
            (Some(wrapped), _) => self.may_cast_in_library(wrapped),
            (_, TypeKind::Tuple(elements)) => {
                elements.iter().any(|element| self.may_cast_in_library(element.ty))
            }
            _ => {
                target.is_abstract()
                    || program.wraps_other_types(target)
                    || are_like_collections(program, target, target)
            }
        }
    }
}

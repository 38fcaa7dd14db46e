//! Reading, assigning and modifying places. An access lasts until the current scope ends.

use std::rc::Rc;

use apus_sil::{CallDispatch, Callee, Entry, LoadKind, Op, Ownership, Symbol, TerminatorKind, Value, Values};
use apus_source::Diagnostic;
use apus_types::{AccessorKind, Convention, DeclId, Type, TypeKind};

use super::Emitter;
use super::calls::opened_positions;
use super::places::{Accessed, Place, Source, Stability};
use super::scopes::{Cleanup, Scope};
use crate::checks::initialization::EventKind;

/// The position of `some` among the cases of `Optional`.
pub(super) const SOME: u32 = 1;
pub(super) const NONE: u32 = 0;

impl Emitter<'_> {
    /// Finds the value of a place, and copies it only if an accessor does.
    pub(super) fn locate(&mut self, place: &Place) -> Source {
        match place {
            Place::Known(source) => *source,
            Place::Exclusive(source, storage) => {
                self.scoped(|this| this.begin_access(source.value, *storage, false));
                *source
            }
            Place::Tracked(part, stability, requirement) => {
                self.record(part.elements.clone(), EventKind::Require(*requirement));
                Source {
                    value: part.value.expect("an expression names memory or an object"),
                    stability: *stability,
                }
            }
            Place::Element(base, index, ty) => {
                let base = self.locate(base);
                let value = if self.is_address(base.value) {
                    self.build().address(Op::ElementAddress(*index), &[base.value], *ty)
                } else {
                    self.build().borrowed(Op::Extract(*index), &[base.value], *ty)
                };
                Source { value, ..base }
            }
            Place::Unwrapped { optional, is_implicit } => {
                let scope = self.scope();
                let optional = self.locate(optional);
                self.unwrap(optional, scope, |this| this.trap_on_nil(*is_implicit))
            }
            Place::Referent(reference, ty) => {
                let reference = self.locate(reference);
                let reference = self.view(reference);
                let strong = self.build().owned(Op::LoadReference, &[reference], *ty);
                self.temporary(strong)
            }
            Place::Accessed(accessed) => self.read_accessed(accessed),
        }
    }

    /// Holds an owned value.
    pub(super) fn temporary(&mut self, value: Value) -> Source {
        let stability = if self.is_trivial(value) { Stability::Lasting } else { Stability::Temporary };
        Source { value: self.hold(value), stability }
    }

    /// The value itself, valid for as long as its stability says.
    pub(super) fn view(&mut self, source: Source) -> Value {
        if self.is_address(source.value) { self.peek(source.value) } else { source.value }
    }

    /// Continues with the content of an optional, after `if_nil` has left the other path.
    pub(super) fn unwrap(
        &mut self,
        optional: Source,
        scope: Scope,
        if_nil: impl FnOnce(&mut Self),
    ) -> Source {
        let value = self.view(optional);
        let wrapped = self.check_some(value, if_nil);
        if self.is_held(value, scope) {
            let value = self.claim(value, scope);
            let payload = self.build().owned(Op::Payload(SOME), &[value], wrapped);
            return self.temporary(payload);
        }
        Source { value: self.build().borrowed(Op::Payload(SOME), &[value], wrapped), ..optional }
    }

    /// Consumes an optional, and continues with its owned content.
    pub(super) fn unwrap_owned(&mut self, optional: Value, if_nil: impl FnOnce(&mut Self)) -> Value {
        let wrapped = self.check_some(optional, |this| {
            this.destroy(optional);
            if_nil(this);
        });
        self.build().owned(Op::Payload(SOME), &[optional], wrapped)
    }

    pub(super) fn unwrap_address(&mut self, address: Value, if_nil: impl FnOnce(&mut Self)) -> Value {
        let value = self.peek(address);
        let wrapped = self.check_some(value, if_nil);
        self.build().address(Op::PayloadAddress, &[address], wrapped)
    }

    /// Returns the wrapped type.
    pub(super) fn check_some(&mut self, optional: Value, if_nil: impl FnOnce(&mut Self)) -> Type {
        let [some, none] = self.fork(TerminatorKind::SwitchEnum(vec![SOME, NONE]), optional);
        self.begin(none);
        if_nil(self);
        self.begin(some);
        self.program.wrapped_type(self.type_of(optional)).expect("only an optional is unwrapped")
    }

    pub(super) fn trap_on_nil(&mut self, is_implicit: bool) {
        let how = if is_implicit { "implicitly unwrapping" } else { "unwrapping" };
        self.trap(&format!("Unexpectedly found nil while {how} an Optional value"));
    }

    /// Makes any change of the place trap, until the current scope ends.
    pub(super) fn keep_reading(&mut self, place: &Place) {
        match place {
            Place::Exclusive(source, storage) => self.begin_access(source.value, *storage, false),
            Place::Element(base, ..) | Place::Unwrapped { optional: base, .. } => self.keep_reading(base),
            _ => {}
        }
    }

    fn begin_access(&mut self, address: Value, storage: Option<DeclId>, modifies: bool) {
        let token =
            self.build().owned(Op::BeginAccess { modifies, storage }, &[address], Type::new(TypeKind::Token));
        self.push_cleanup(Cleanup::EndAccess(token));
    }

    /// The address of the place's value, which may be changed until the current scope ends.
    pub(super) fn modify(&mut self, place: &Place) -> Value {
        match place {
            Place::Known(source) if self.is_address(source.value) => source.value,
            Place::Known(source) => {
                let copy = self.copy(source.value);
                let slot = self.spill(copy);
                self.push_cleanup(Cleanup::DestroyAt(slot));
                slot
            }
            Place::Exclusive(source, storage) => {
                self.begin_access(source.value, *storage, true);
                source.value
            }
            Place::Tracked(part, ..) => {
                if part.is_constant {
                    self.report(Diagnostic::error(
                        self.span,
                        "a constant can only be given its whole value, once",
                    ));
                }
                self.end_loans(part);
                self.locate(place).value
            }
            Place::Element(base, index, ty) => {
                let base = self.modify(base);
                self.build().address(Op::ElementAddress(*index), &[base], *ty)
            }
            Place::Unwrapped { optional, is_implicit } => {
                let address = self.modify(optional);
                self.unwrap_address(address, |this| this.trap_on_nil(*is_implicit))
            }
            Place::Referent(reference, ty) => {
                let target = self.modify(reference);
                let reference = self.peek(target);
                let strong = self.build().owned(Op::LoadReference, &[reference], *ty);
                let temporary = self.spill(strong);
                self.push_cleanup(Cleanup::WriteBackReference { target, temporary });
                temporary
            }
            Place::Accessed(accessed) => self.modify_accessed(accessed),
        }
    }

    /// Consumes `value`. The old one is destroyed after the access has ended, since its `deinit` may look.
    pub(super) fn assign(&mut self, place: &Place, value: Value) {
        match place {
            Place::Tracked(part, ..) => self.assign_tracked(part, value),
            Place::Referent(reference, _) => {
                let stored = self.stored_form(value, self.place_type(reference));
                self.assign(reference, stored);
            }
            Place::Accessed(accessed) if !self.assigns_in_place(accessed) => {
                self.call_setter(accessed, value)
            }
            _ => {
                let old = self.scoped(|this| {
                    let scope = this.scope();
                    this.hold(value);
                    let address = this.modify(place);
                    this.claim(value, scope);
                    this.exchange(address, value)
                });
                old.into_iter().for_each(|old| self.destroy(old));
            }
        }
    }

    /// Stores an owned value over another.
    pub(super) fn replace(&mut self, address: Value, value: Value) {
        if let Some(old) = self.exchange(address, value) {
            self.destroy(old);
        }
    }

    /// Returns the old value, unless it is trivial.
    fn exchange(&mut self, address: Value, value: Value) -> Option<Value> {
        let old = (!self.is_trivial(address)).then(|| self.build().load(LoadKind::Take, address));
        self.build().store(value, address);
        old
    }

    pub(super) fn place_type(&self, place: &Place) -> Type {
        match place {
            Place::Known(source) | Place::Exclusive(source, _) => self.type_of(source.value),
            Place::Tracked(part, ..) => part.value.map_or_else(Type::void, |value| self.type_of(value)),
            Place::Element(_, _, ty) | Place::Referent(_, ty) => *ty,
            Place::Unwrapped { optional, .. } => {
                self.program.wrapped_type(self.place_type(optional)).unwrap_or_else(Type::error)
            }
            Place::Accessed(accessed) => accessed.ty,
        }
    }

    /// The accessor of that kind, if it is written and can be called directly.
    fn written_accessor(&self, accessed: &Accessed, kind: AccessorKind) -> Option<DeclId> {
        let is_known = accessed.dispatch == CallDispatch::Static && accessed.opened.is_empty();
        self.generator.storage(accessed.decl).accessor(kind).filter(|_| is_known)
    }

    fn assigns_in_place(&self, accessed: &Accessed) -> bool {
        let is_written = |kind| self.written_accessor(accessed, kind).is_some();
        !is_written(AccessorKind::Set)
            && (is_written(AccessorKind::Modify) || is_written(AccessorKind::MutableAddress))
    }

    fn read_accessed(&mut self, accessed: &Accessed) -> Source {
        if let Some(addressor) = self.written_accessor(accessed, AccessorKind::Address) {
            return Source { value: self.call_addressor(accessed, addressor), stability: Stability::Shared };
        }
        if let Some(reader) = self.written_accessor(accessed, AccessorKind::Read) {
            let (callee, operands) = self.accessor_call(accessed, reader, Entry::Call, None);
            let value = self.begin_call(callee, operands, accessed.ty, Ownership::Borrowed);
            return Source { value, stability: Stability::Shared };
        }
        let value = self.call_getter(accessed);
        self.temporary(value)
    }

    fn call_getter(&mut self, accessed: &Accessed) -> Value {
        self.scoped(|this| {
            let scope = this.scope();
            let (callee, operands) = this.accessor_call(accessed, accessed.decl, Entry::Get, None);
            let throws = this.thrown_by(&callee).filter(|_| accessed.can_throw);
            this.apply(callee, operands, accessed.ty, throws, scope)
        })
    }

    /// Consumes `value`.
    pub(super) fn call_setter(&mut self, accessed: &Accessed, value: Value) {
        self.scoped(|this| {
            let scope = this.scope();
            this.hold(value);
            let (callee, operands) = this.accessor_call(accessed, accessed.decl, Entry::Set, Some(value));
            this.apply(callee, operands, Type::void(), None, scope);
        });
    }

    fn call_addressor(&mut self, accessed: &Accessed, addressor: DeclId) -> Value {
        let (callee, operands) = self.accessor_call(accessed, addressor, Entry::Call, None);
        let ty = self.substitute(self.program.callable(addressor).result, &accessed.generic_args);
        let pointer = self.apply(callee, operands, ty, None, self.scope());
        self.build().address(Op::PointerToAddress, &[pointer], accessed.ty)
    }

    fn modify_accessed(&mut self, accessed: &Accessed) -> Value {
        if let Some(addressor) = self.written_accessor(accessed, AccessorKind::MutableAddress) {
            return self.call_addressor(accessed, addressor);
        }
        let storage = self.generator.storage(accessed.decl);
        let is_in_place = accessed.dispatch != CallDispatch::Static
            || !accessed.opened.is_empty()
            || storage.accessor(AccessorKind::Modify).is_some()
            || (storage.is_lazy && !storage.has_observers())
            || self.has_simple_observer(accessed.decl);
        let is_copied = accessed.copies_if_lazy && self.generator.is_lazy_in_object(accessed.decl);
        if is_in_place && !is_copied {
            let (callee, operands) = self.accessor_call(accessed, accessed.decl, Entry::Modify, None);
            return self.begin_call(callee, operands, accessed.ty, Ownership::Address);
        }
        // The getter and the setter share one access to the receiver.
        let receiver = accessed.receiver.as_ref().map(|receiver| {
            let mutates = storage.getter_mutates || storage.setter_mutates;
            let value =
                if mutates { self.modify_receiver(accessed, receiver) } else { self.lend_place(receiver) };
            Place::known(value, Stability::Lasting)
        });
        let target = Rc::new(Accessed { receiver, ..accessed.clone() });
        let scope = self.scope();
        let current = self.read_accessed(&target);
        let current = self.claim(current.value, scope);
        self.close(scope);
        let temporary = self.spill(current);
        self.push_cleanup(Cleanup::WriteBack { target, temporary });
        temporary
    }

    fn modify_receiver(&mut self, accessed: &Accessed, receiver: &Place) -> Value {
        let getter = Symbol::Decl(accessed.decl, Entry::Get);
        match self.stays_in_library(getter, accessed.decl, &accessed.generic_args) {
            true => self.modify(receiver),
            false => self.modify(&receiver.clone().copying_lazy_values()),
        }
    }

    /// The value of a place, valid during a call that changes no local.
    fn lend_place(&mut self, place: &Place) -> Value {
        let source = self.locate(place);
        if source.stability != Stability::Shared || !self.is_copyable(self.type_of(source.value)) {
            return self.view(source);
        }
        let copy = self.copy(source.value);
        self.hold(copy)
    }

    /// Begins the access to the receiver. `decl` is the storage, or one of its written accessors.
    fn accessor_call(
        &mut self,
        accessed: &Accessed,
        decl: DeclId,
        entry: Entry,
        new_value: Option<Value>,
    ) -> (Callee, Values) {
        let mut call =
            self.generator.entry_call(decl, entry, accessed.generic_args.clone(), accessed.dispatch);
        let mut operands: Values = new_value.into_iter().chain(accessed.indices.iter().copied()).collect();
        call.opened = opened_positions(&accessed.opened, new_value.iter().len(), operands.len());
        if let Some(receiver) = &accessed.receiver {
            operands.push(
                match self.signature(call.instance.symbol).params.last().map(|param| param.convention) {
                    Some(Convention::Inout) => self.modify_receiver(accessed, receiver),
                    Some(Convention::Owned) if !self.is_copyable(self.place_type(receiver)) => {
                        let value = self.move_from(receiver, self.scope());
                        self.hold(value)
                    }
                    _ => self.lend_place(receiver),
                },
            );
        }
        (Callee::Symbol(Box::new(call)), operands)
    }
}

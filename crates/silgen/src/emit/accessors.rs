//! The `Get`, `Set` and `Modify` entries of storage that has no accessor written for them, which is where
//! observers and lazy initialization happen.

use std::rc::Rc;

use apus_sil::{CallDispatch, Entry, LoadKind, Op, Ownership, Symbol, Value, Values};
use apus_types::{AccessorKind, Convention, DeclId, Inline, Reference, Type};

use super::Emitter;
use super::access::SOME;
use super::calls::direct;
use super::places::{Accessed, Place, Stability};
use crate::facts::reference_to;
use crate::signatures::static_self;

/// The parameters of an entry that say which value it accesses.
struct Operands {
    indices: Values,
    receiver: Option<Value>,
}

impl Emitter<'_> {
    pub(super) fn getter(&mut self, decl: DeclId) {
        let operands = self.enter_accessor(decl, 0);
        let value = self.current_value(decl, &operands);
        self.return_value(value);
    }

    pub(super) fn setter(&mut self, decl: DeclId) {
        let storage = self.generator.storage(decl);
        let scope = self.scope();
        let operands = self.enter_accessor(decl, 1);
        let new_value = self.function.params()[0];
        let did_set = storage.accessor(AccessorKind::DidSet);
        let old_value = did_set.filter(|&observer| self.takes_old_value(observer)).map(|_| {
            let old_value = self.current_value(decl, &operands);
            self.hold(old_value)
        });
        if let Some(observer) = storage.accessor(AccessorKind::WillSet) {
            self.notify(observer, Some(new_value), &operands);
        }
        // Nothing else may be keeping the object of a weak or unowned variable alive for `didSet`.
        let is_kept = did_set.is_some() && storage.reference != Reference::Strong;
        let mut value = if is_kept { self.copy(new_value) } else { self.claim(new_value, scope) };
        if storage.is_lazy {
            value = self.some(value);
        }
        self.scoped(|this| {
            let place = this.underlying_place(decl, &operands);
            this.assign(&place, value);
        });
        if let Some(observer) = did_set {
            self.notify(observer, old_value, &operands);
        }
        self.return_void();
    }

    pub(super) fn modifier(&mut self, decl: DeclId) {
        let storage = self.generator.storage(decl);
        let operands = self.enter_accessor(decl, 0);
        let is_simply_observed = self.has_simple_observer(decl);
        self.scoped(|this| {
            let address = if storage.has_observers() && !is_simply_observed {
                let place = this.accessed_place(decl, decl, &operands);
                this.modify(&place)
            } else if storage.is_lazy {
                let value = this.initialize_lazily(decl, &operands);
                this.destroy(value);
                let place = this.underlying_place(decl, &operands);
                let (optional, ty) = (this.modify(&place), this.value_type(decl));
                this.build().address(Op::PayloadAddress, &[optional], ty)
            } else {
                let place = this.underlying_place(decl, &operands);
                this.modify(&place)
            };
            this.suspend(address);
        });
        if let Some(observer) = storage.accessor(AccessorKind::DidSet).filter(|_| is_simply_observed) {
            self.notify(observer, None, &operands);
        }
        self.return_void();
    }

    /// Whether its only observer is a `didSet` that ignores the old value, so that it can be changed in place.
    pub(super) fn has_simple_observer(&self, decl: DeclId) -> bool {
        let storage = self.generator.storage(decl);
        storage.accessor(AccessorKind::WillSet).is_none()
            && storage.accessor(AccessorKind::DidSet).is_some_and(|observer| !self.takes_old_value(observer))
    }

    fn takes_old_value(&self, observer: DeclId) -> bool {
        !self.program.callable(observer).params.is_empty()
    }

    fn value_type(&self, decl: DeclId) -> Type {
        static_self(self.program.value_type(decl))
    }

    /// Holds the owned parameters. The indices start at `first_index`.
    fn enter_accessor(&mut self, decl: DeclId, first_index: usize) -> Operands {
        let storage = self.generator.storage(decl);
        if storage.is_stored && !storage.is_lazy && !storage.has_observers() {
            self.function.inline = Inline::Transparent;
        }
        let mut indices = self.hold_params();
        let receiver = self.program.owner(decl).and_then(|_| indices.pop());
        indices.drain(..first_index);
        Operands { indices, receiver }
    }

    /// What the entries of `decl` work on: its memory, the property that it observes, or its other accessors.
    fn underlying_place(&mut self, decl: DeclId, operands: &Operands) -> Place {
        let storage = self.generator.storage(decl);
        let ty = self.value_type(decl);
        match self.program.overridden(decl) {
            Some(base) if storage.has_observers() => self.accessed_place(decl, base, operands),
            _ if storage.is_stored => {
                let receiver = operands.receiver.map(|mut receiver| {
                    if self.is_address(receiver) && self.generator.is_class_member(decl) {
                        receiver = self.peek(receiver);
                    }
                    Place::known(receiver, Stability::Lasting)
                });
                let stored = if storage.is_lazy {
                    self.program.optional(ty)
                } else {
                    reference_to(ty, storage.reference)
                };
                self.stored_place(decl, receiver, stored).through(storage.reference, ty)
            }
            _ => self.accessed_place(decl, decl, operands),
        }
    }

    /// Exactly `target`, which is `decl` or what it overrides, through its accessors.
    fn accessed_place(&mut self, decl: DeclId, target: DeclId, operands: &Operands) -> Place {
        let mut generic_args = self.own_generic_args();
        let mut receiver = operands.receiver;
        if target != decl {
            generic_args = self.generator.inherited_args(decl, target, &generic_args, self.environment());
            let expected = self.signature(Symbol::Decl(target, Entry::Get)).params.last();
            receiver = receiver.zip(expected).map(|(object, param)| {
                self.reinterpret(object, self.substitute(param.ty, &generic_args), Ownership::Borrowed)
            });
        }
        Place::Accessed(Rc::new(Accessed {
            decl: target,
            generic_args,
            dispatch: CallDispatch::Static,
            opened: Vec::new(),
            receiver: receiver.map(|receiver| Place::known(receiver, Stability::Lasting)),
            indices: operands.indices.clone(),
            ty: self.value_type(decl),
            can_throw: true,
            copies_if_lazy: false,
        }))
    }

    fn current_value(&mut self, decl: DeclId, operands: &Operands) -> Value {
        if self.generator.storage(decl).is_lazy {
            self.initialize_lazily(decl, operands)
        } else {
            self.underlying_value(decl, operands)
        }
    }

    fn underlying_value(&mut self, decl: DeclId, operands: &Operands) -> Value {
        self.scoped(|this| {
            let scope = this.scope();
            let place = this.underlying_place(decl, operands);
            let source = this.locate(&place);
            this.claim(source.value, scope)
        })
    }

    /// The owned value of a lazy property, computed and stored if there is none yet.
    fn initialize_lazily(&mut self, decl: DeclId, operands: &Operands) -> Value {
        let ty = self.value_type(decl);
        let (done, result) = self.block_with_param(ty);
        let current = self.underlying_value(decl, operands);
        let value = self.unwrap_owned(current, |this| {
            let value = this.call_with_receiver(Symbol::InitialValue(decl), None, operands, ty);
            let (copy, optional) = (this.copy(value), this.type_of(current));
            let stored = this.build().owned(Op::Enum(SOME), &[copy], optional);
            this.scoped(|this| {
                let place = this.underlying_place(decl, operands);
                this.assign(&place, stored);
            });
            this.jump(done, &[value]);
        });
        self.jump(done, &[value]);
        self.begin(done);
        result
    }

    fn notify(&mut self, observer: DeclId, value: Option<Value>, operands: &Operands) {
        self.call_with_receiver(Symbol::Decl(observer, Entry::Call), value, operands, Type::void());
    }

    /// Calls a function that has the generic parameters and the `self` of this one.
    fn call_with_receiver(
        &mut self,
        symbol: Symbol,
        argument: Option<Value>,
        operands: &Operands,
        result: Type,
    ) -> Value {
        self.scoped(|this| {
            let scope = this.scope();
            let params = &this.signature(symbol).params;
            let mut values: Values = argument.into_iter().collect();
            if let Some((mut receiver, param)) = operands.receiver.zip(params.get(values.len())) {
                if this.is_address(receiver) && param.convention != Convention::Inout {
                    receiver = this.build().load(LoadKind::Copy, receiver);
                    this.hold(receiver);
                }
                values.push(receiver);
            }
            this.apply(direct(symbol, this.own_generic_args()), values, result, None, scope)
        })
    }
}
